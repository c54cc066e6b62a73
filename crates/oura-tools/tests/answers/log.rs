//! `log_entry`: what it records, which days count as none, and that its file survives a spreadsheet.

use oura_study::Caveat;
use oura_testing::history::{chance, day, hrv_wearer, over, sheet, tag, with};
use oura_testing::{Rig, Tools, assert_says, has_caveat};
use serde_json::{Value, json};

/// Format 1, which every later release must read.
const SAMPLE: &str = include_str!("log-1.csv");
const FILE: &str = ".oura-mcp-server/log.csv";

fn logging(rig: Rig) -> Rig {
    rig.with("OURA_MCP_LOGGING", true)
}

fn log(tools: &Tools, index: i64, entries: &[&str]) -> Value {
    tools.call("log_entry", json!({"entries": entries, "date": day(index)}))
}

/// As SQL has them, with null for unknown.
fn values(tools: &Tools, name: &str, days: impl IntoIterator<Item = i64>) -> Value {
    let sql = format!(
        "SELECT day, value FROM journal WHERE name IN ('{name}', 'journal:{name}') AND day < '2026'"
    );
    let reply = tools.call("query_sql", json!({"sql": sql}));
    let rows = reply["rows"].as_array().unwrap();
    let of = |index| {
        rows.iter()
            .find(|row| row[0] == json!(day(index)))
            .and_then(|row| row[1].as_f64())
    };
    days.into_iter().map(of).collect()
}

#[test]
fn a_habit_has_the_same_findings_logged_tagged_and_as_a_column() {
    for seed in 1..=4 {
        let has = |index: i64| [0, 89].contains(&index) || chance(seed, index) < 0.3;
        let rig = || {
            logging(hrv_wearer(91, |index| {
                Some(if index > 0 && has(index - 1) {
                    -2.0 * seed as f64
                } else {
                    0.0
                })
            }))
        };
        let (logged, tagged, linked) = (rig(), rig(), rig());
        let tools = logged.tools();
        for index in (0..90).filter(|index| has(*index)) {
            log(&tools, index, &["sauna"]);
        }
        tagged.sim.serve(
            "enhanced_tag",
            (0..90)
                .filter(|index| has(*index))
                .map(|index| tag(index, 20.0, "sauna"))
                .collect(),
        );
        linked.link_journal(linked.write(
            "diary.csv",
            sheet("sauna", 0..90, |index| {
                if has(index) { "yes" } else { "no" }.to_owned()
            }),
        ));

        let [logged, tagged, linked] = [logged, tagged, linked].map(|rig| {
            let reply = rig.call(
                "analyze_effect",
                over(1, 90, json!({"factor": "sauna", "metrics": ["hrv"]})),
            );
            ["estimate", "interval", "grade", "n_with", "n_without"]
                .map(|field| reply["findings"][0][field].clone())
        });
        assert!(logged[0].as_f64().unwrap() < 0.0);
        assert_eq!((&logged, &logged), (&tagged, &linked), "seed {seed}");
    }
}

#[test]
fn one_call_has_an_evening_and_a_morning_and_can_be_undone_without_erasing() {
    let (rig, today) = Rig::at_noon();
    let rig = logging(rig);
    let tools = rig.tools();
    let reply = tools.call(
        "log_entry",
        json!({"entries": ["2 glasses of wine last night", "symptom: feeling awful", "mood 3"]}),
    );
    let recorded = |place: usize| {
        json!(["name", "value", "kind", "date"].map(|field| &reply["recorded"][place][field]))
    };
    assert_eq!(
        recorded(0),
        json!(["wine", 2, "habit", today.yesterday().unwrap()])
    );
    assert_eq!(
        recorded(1),
        json!(["feeling awful", null, "symptom", today])
    );
    assert_eq!(recorded(2), json!(["mood", 3, "reading", today]));
    assert_eq!(
        json!([
            reply["recorded"][0]["night"],
            reply["recorded"][0]["more_entries_needed"]
        ]),
        json!([today, 7])
    );
    insta::assert_snapshot!(reply["summary"].as_str().unwrap());

    let alike = tools.call("log_entry", json!({"entries": ["red wine"]}));
    assert!(alike["names"].as_array().unwrap().contains(&json!("wine")));
    let before = std::fs::read(rig.home().join(FILE)).unwrap();
    let undone = tools.call("log_entry", json!({"undo": reply["id"]}));
    assert_eq!(
        json!([
            undone["withdrawn"].as_array().unwrap().len(),
            undone["names"]
        ]),
        json!([3, ["red_wine"]])
    );
    assert!(
        std::fs::read(rig.home().join(FILE))
            .unwrap()
            .starts_with(&before)
    );
}

#[test]
fn an_entry_is_read_as_it_was_meant_or_refused() {
    let rig = logging(Rig::signed_out());
    let tools = rig.tools();
    for (entry, expected) in [
        ("Mood 3 out of 5", json!(["Mood", 3, "out of 5", "reading"])),
        ("focus 7 of 10", json!(["focus", 7, "out of 10", "reading"])),
        ("yoga for 30 min", json!(["yoga", 30, "min", "habit"])),
        (
            "omega 3 2 capsules",
            json!(["omega 3", 2, "capsules", "habit"]),
        ),
        ("Sunday roast", json!(["Sunday roast", null, "", "habit"])),
        ("feel awful", json!(["feel awful", null, "", "symptom"])),
        (
            "migraine 7/10",
            json!(["migraine", 7, "out of 10", "symptom"]),
        ),
        ("pain 4/10", json!(["pain", 4, "out of 10", "reading"])),
        ("no screens", json!(["no screens", null, "", "habit"])),
        ("no yoga", json!(["yoga", 0, "min", "habit"])),
    ] {
        let recorded = log(&tools, 1, &[entry])["recorded"][0].take();
        assert_eq!(
            json!(["name", "value", "unit", "kind"].map(|field| &recorded[field])),
            expected
        );
    }
    for (entry, cause) in [
        ("beer 2 on Friday", "`date`"),
        ("sauna 2 days ago", "`date`"),
        ("wine 2 or 3 glasses", "one number"),
        ("calm 3 out of 7", "one number"),
        ("beer 2 with dinner", "one number"),
        ("coffee at 3", "one number"),
        ("mood 8", "8 out of 5"),
    ] {
        assert_says(
            &tools.fail("log_entry", json!({"entries": [entry]})),
            &[cause],
        );
    }
}

#[test]
fn an_ongoing_habit_outlasts_another_dose_and_ends_when_it_is_stopped() {
    let rig = logging(Rig::signed_out());
    let tools = rig.tools();
    tools.call(
        "log_entry",
        json!({"entries": ["creatine 5 g"], "date": day(0), "end_date": "ongoing"}),
    );
    let other = log(&tools, 1, &["creatine 10 g"]);
    log(&tools, 2, &["creatine"]);
    log(&tools, 3, &["creatine"]);
    let stopped = log(&tools, 5, &["stopped creatine"]);
    assert_eq!(
        values(&tools, "creatine", 0..=6),
        json!([5.0, 10.0, 5.0, 5.0, 5.0, 0.0, 0.0])
    );

    log(&tools, 1, &["wine 2 glasses", "tea 1 cup"]);
    log(&tools, 2, &["wine 1"]);
    let bare = log(&tools, 3, &["wine", "tea"]);
    insta::assert_snapshot!(format!(
        "{}\n{}\n{}",
        other["notes"], stopped["summary"], bare["notes"]
    ));
}

#[test]
fn what_is_logged_joins_a_journals_column_of_that_name() {
    let rig = logging(Rig::signed_out());
    rig.link_journal(rig.write(
        "diary.csv",
        sheet("mood", 0..5, |index| {
            ["4", ""][index as usize % 2].to_owned()
        }),
    ));
    let tools = rig.tools();
    log(&tools, 1, &["mood 1"]);
    log(&tools, 2, &["mood 2"]);
    assert_eq!(
        values(&tools, "mood", 0..=4),
        json!([4.0, 1.0, 3.0, null, 4.0])
    );
}

#[test]
fn days_before_the_log_and_in_a_long_pause_are_unknown() {
    let rig = logging(Rig::signed_out());
    let tools = rig.tools();
    for index in [10, 12, 14, 100, 102] {
        log(&tools, index, &["tea 2 cups"]);
    }
    log(&tools, 12, &["mood 4"]);
    log(&tools, 14, &["mood 2"]);
    assert_eq!(
        values(&tools, "tea", [9, 10, 11, 50, 101, 103]),
        json!([null, 2.0, 0.0, null, 0.0, null])
    );
    assert_eq!(values(&tools, "mood", 12..=14), json!([4.0, null, 2.0]));
}

#[test]
fn the_stored_format_reads_alike_however_a_spreadsheet_has_saved_it_and_takes_more() {
    let with_dates = |text: &str, format: &str| {
        (-6..7).fold(text.to_owned(), |text, index| {
            text.replace(
                &format!("{},", day(index)),
                &format!("{},", day(index).strftime(format)),
            )
        })
    };
    let (header, rows) = SAMPLE.split_once('\n').unwrap();
    let german = with_dates(SAMPLE, "%d.%m.%y")
        .replace(',', ";")
        .replace("1.5", "1,5")
        .replace('\n', "\r\n");
    let saves = [
        SAMPLE.as_bytes().to_vec(),
        with_dates(SAMPLE, "%-m/%-d/%Y").trim_end().into(),
        with_dates(SAMPLE, "%d/%m/%Y").into(),
        german.into(),
        format!(
            "{header}\n{}",
            Vec::from_iter(rows.lines().rev()).join("\n")
        )
        .into(),
        format!("\u{feff}{}", SAMPLE.replace(',', "\t"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
    ];
    for (place, save) in saves.into_iter().enumerate() {
        let rig = logging(Rig::signed_out());
        rig.write(FILE, save);
        let tools = rig.tools();
        log(&tools, 6, &["wine 0.5"]);
        assert_eq!(
            values(&tools, "wine", 0..=6),
            json!([1.5, 0.0, 0.0, 0.0, 2.0, 2.0, 0.5]),
            "save {place}"
        );
        assert_eq!(values(&tools, "zinc", 1..=4), json!([0.0, 1.0, 1.0, 0.0]));
        assert_eq!(values(&tools, "übelkeit", 0..=1), json!([0.0, 1.0]));
        let notes = tools.call(
            "query_sql",
            json!({"sql": "SELECT text FROM journal_notes WHERE day < '2026'"}),
        );
        assert_eq!(notes["rows"], json!([["=with Ana"]]));
    }
}

#[test]
fn in_the_small_hours_a_late_time_is_of_the_evening_before() {
    let now = jiff::Timestamp::now();
    let mut zones = (-14..=12).map(|hours| format!("Etc/GMT{hours:+}"));
    let zone = zones
        .find(|zone| now.in_tz(zone).unwrap().hour() == 1)
        .unwrap();
    let rig = logging(Rig::signed_out().with("OURA_MCP_TIMEZONE", &zone));
    let reply = rig.call("log_entry", json!({"entries": ["rum"], "time": "23:00"}));
    assert_eq!(
        reply["recorded"][0]["night"],
        json!(now.in_tz(&zone).unwrap().date())
    );
}

#[test]
fn what_cannot_be_logged_is_refused_and_leaves_the_file_as_it_was() {
    let rig = logging(Rig::signed_out());
    rig.write(FILE, SAMPLE);
    let refusals = [
        (json!({"entries": ["tea", "wine 300 ml"]}), "glasses"),
        (json!({"entries": ["mood"]}), "needs a number"),
        (
            json!({"entries": ["tea"], "date": "2099-01-01"}),
            "to today",
        ),
        (json!({"entries": vec!["tea"; 21]}), "at most 20"),
        (json!({"entries": ["a".repeat(61)]}), "60 characters"),
        (json!({"note": "a".repeat(501)}), "500 characters"),
        (json!({"undo": "zzzzzz"}), "No call has"),
    ];
    for (arguments, cause) in refusals {
        assert_says(&rig.fail("log_entry", arguments), &[cause]);
    }
    rig.write(".oura-mcp-server/.~lock.log.csv#", "");
    assert_says(
        &rig.fail("log_entry", json!({"entries": ["tea"]})),
        &["open in a spreadsheet"],
    );
    assert_eq!(
        std::fs::read_to_string(rig.home().join(FILE)).unwrap(),
        SAMPLE
    );

    let rig = logging(Rig::signed_out());
    rig.write(
        FILE,
        SAMPLE.to_owned()
            + &format!(
                "2025-01-06,,,tea,,,habit,,bbbbbb,{}\n",
                jiff::Timestamp::now()
            )
            .repeat(2000),
    );
    assert_says(
        &rig.fail("log_entry", json!({"entries": ["tea"]})),
        &["2000 entries in 24 hours"],
    );
}

#[test]
fn no_cell_of_the_file_is_a_formula() {
    let rig = logging(Rig::signed_out());
    let note = "@SUM(A1);=1+1";
    rig.call(
        "log_entry",
        json!({"entries": ["=cmd(calc)"], "note": note}),
    );
    let file = std::fs::read_to_string(rig.home().join(FILE)).unwrap();
    assert!(
        file.split([',', ';', '\n'])
            .all(|cell| !cell.trim_start_matches('"').starts_with(['=', '@'])),
        "{file}"
    );
    assert_eq!(
        rig.call(
            "query_sql",
            json!({"sql": "SELECT text FROM journal_notes"})
        )["rows"],
        json!([[note]])
    );
}

#[test]
fn the_demo_logs_in_memory_and_by_default_nothing_does() {
    let rig = logging(Rig::signed_out().with("OURA_MCP_SOURCE", "demo"));
    let tools = rig.tools();
    log(&tools, 3, &["kombucha 2"]);
    assert_eq!(values(&tools, "kombucha", [3]), json!([2.0]));
    assert!(!rig.folder().exists());

    let rig = hrv_wearer(40, |_| Some(0.0));
    assert_says(
        &rig.fail("log_entry", json!({"entries": ["tea"]})),
        &["turned off"],
    );
    assert_says(
        &rig.fail("analyze_effect", over(0, 39, json!({"factor": "wine"}))),
        &["--log"],
    );
}

#[test]
fn how_a_night_went_is_of_that_night_and_what_led_to_it_of_its_evening() {
    let (rig, today) = Rig::at_noon();
    let said = [
        "wine",
        "sleep mask",
        "insomnia pill",
        "insomnia",
        "night sweats",
        "sleep quality 2/5",
    ];
    let entries = said.map(|entry| format!("{entry} last night"));
    let reply = logging(rig).call("log_entry", json!({"entries": entries}));
    for (place, entry) in reply["recorded"].as_array().unwrap().iter().enumerate() {
        let date = if place < 3 {
            today.yesterday().unwrap()
        } else {
            today
        };
        assert_eq!(
            json!([entry["date"], entry["night"]]),
            json!([date, today]),
            "{entry}"
        );
    }

    let rig = logging(hrv_wearer(61, |_| Some(0.0)));
    let tools = rig.tools();
    for index in (0..60).filter(|index| chance(1, *index) < 0.3) {
        log(&tools, index, &["wine"]);
        log(&tools, index + 1, &["insomnia"]);
    }
    let asked = json!({"factor": "wine", "metrics": "journal:insomnia"});
    let finding = tools.call("analyze_effect", over(0, 60, asked))["findings"][0].take();
    assert_eq!(
        json!([finding["mean_with"], finding["mean_without"]]),
        json!([100, 0])
    );
}

#[test]
fn a_name_keeps_the_first_scale_that_it_is_given() {
    let rig = logging(Rig::signed_out());
    let tools = rig.tools();
    log(&tools, 1, &["mood 3", "calm 7"]);
    log(&tools, 2, &["mood 8 out of 10"]);
    for (entry, cause) in [("mood 4/5", "`out of 10`"), ("calm 4/5", "7 out of 5")] {
        assert_says(
            &tools.fail("log_entry", json!({"entries": [entry]})),
            &[cause],
        );
    }
}

#[test]
fn a_day_without_an_amount_still_counts_as_a_day_with_the_habit() {
    let rig = logging(hrv_wearer(10, |_| Some(0.0)));
    let tools = rig.tools();
    for (index, entry) in (1..).zip(["wine", "wine", "wine 3", "wine 2", "wine 2"]) {
        log(&tools, index, &[entry]);
    }
    let asked = || over(0, 9, json!({"metrics": "journal:wine"}));
    assert!(has_caveat!(
        tools.insight("get_metrics", asked()),
        Caveat::NoAmount(_, 2)
    ));
    let brief = tools.picture(with(asked(), json!({"kind": "brief"})));
    assert_says(&brief.labels(), &["On 5 of 5 days"]);
}
