//! The cycle: `analyze_cycle`, `luteal`, shaded timelines, and who is told nothing of it.

use oura_testing::history::{daily, day, night, noise, over, sheet, tag, wearer};
use oura_testing::{
    Rig, assert_near, assert_only_first_says, assert_says, finding, notes, summary,
};
use serde_json::{Value, json};

const DAYS: i64 = 300;

fn is_warm(index: i64) -> bool {
    index % 28 >= 15
}

/// A period begins on every 28th day. The 13 nights before it are `rise` warmer, with 5 ms less HRV
/// and 3 bpm more.
fn wearer_with(rise: f64, illness: impl Fn(i64) -> f64) -> Rig {
    let of_night = |index| {
        let (warm, ill) = (f64::from(is_warm(index)), illness(index));
        let hrv = 60.0 + 3.0 * noise(0, index) - 5.0 * warm;
        night(
            index,
            json!({"average_hrv": hrv, "average_heart_rate": 55.0 + noise(1, index) + 3.0 * warm + 3.0 * ill}),
        )
    };
    let rig = wearer((0..DAYS).map(of_night));
    let temperature =
        |index| 0.08 * noise(2, index) + rise * f64::from(is_warm(index)) + 0.3 * illness(index);
    rig.sim.serve(
        "daily_readiness",
        (0..DAYS)
            .map(|index| daily(index, json!({"temperature_deviation": temperature(index)})))
            .collect(),
    );
    rig
}

fn tag_periods(rig: &Rig) {
    let days = (0..DAYS).filter(|index| index % 28 < 4);
    rig.sim.serve(
        "enhanced_tag",
        days.map(|index| tag(index, 9.0, "tag_generic_period"))
            .collect(),
    );
}

fn ask(rig: &Rig, last: i64) -> Value {
    rig.call(
        "analyze_cycle",
        over(0, last, json!({"metrics": "temperature,hrv"})),
    )
}

#[track_caller]
fn assert_recorded_cycles(reply: &Value) {
    assert_eq!(
        reply["cycles"][1],
        json!({"start_date": day(28), "end_date": day(55), "length_days": 28}),
        "{reply}"
    );
    assert_eq!(
        [&reply["cycle_count"], &reply["cycle_day"], &reply["phase"]],
        [&json!(10), &json!(20), &json!("warm")]
    );
}

#[test]
fn the_temperature_alone_gives_cycles_phases_and_their_differences() {
    let rig = wearer_with(0.3, |_| 0.0);
    let reply = ask(&rig, DAYS - 1);
    assert_eq!(
        [&reply["basis"], &reply["phase"], &ask(&rig, 286)["phase"]],
        ["temperature", "warm", "cool"]
    );
    assert_eq!(
        [&reply["median_length_days"], &reply["cycle_day"]],
        [&json!(28.0), &Value::Null]
    );
    assert_near(&finding(&reply, "hrv_ms")["estimate"], -5.0, 1.0);
    assert_eq!(
        finding(&reply, "temperature_deviation_c")["by_construction"],
        true
    );
    assert_says(&notes(&reply), &["not contraception"]);

    let luteal = rig.call(
        "analyze_effect",
        over(
            0,
            DAYS - 1,
            json!({"factor": "luteal", "metrics": "temperature,hrv"}),
        ),
    );
    assert_eq!(
        luteal["findings"][1]["interval"],
        reply["findings"][1]["interval"]
    );
    assert_eq!(
        rig.call("find_drivers", over(0, DAYS - 1, json!({"metric": "hrv"})))["findings"][0]["factor"],
        "luteal"
    );
    let picture = rig.picture(over(
        200,
        DAYS - 1,
        json!({"kind": "timeline", "metrics": "hrv"}),
    ));
    assert_says(&picture.labels(), &["Warm phase"]);
    // Nobody asked about a cycle here, so the words must not name one.
    let recovery = rig.call("get_recovery_status", json!({"date": day(299)}));
    insta::assert_snapshot!(
        "unasked",
        [&picture.caption, summary(&recovery), &notes(&recovery)].join("\n\n")
    );
}

#[test]
fn period_starts_come_from_tags_or_a_journal_and_serve_without_a_rise() {
    let tagging = wearer_with(0.3, |_| 0.0);
    tag_periods(&tagging);
    let reply = ask(&tagging, DAYS - 1);
    assert_recorded_cycles(&reply);
    assert_eq!(
        [&reply["basis"], &ask(&tagging, 280)["phase"]],
        ["both", "cool"]
    );
    insta::assert_snapshot!(notes(
        &tagging.call("get_recovery_status", json!({"date": day(299)}))
    ));

    type CellOfDay = fn(i64) -> String;
    let columns: [(&str, CellOfDay); 4] = [
        ("Period", |index| {
            if index % 28 < 5 { "x" } else { "" }.to_owned()
        }),
        ("Periode", |index| {
            ["heavy", "light", ""][(index % 28).min(2) as usize].to_owned()
        }),
        ("Flow", |index| {
            ["heavy", "light", "no"][(index % 28).min(2) as usize].to_owned()
        }),
        ("Cycle day", |index| (index % 28 + 1).to_string()),
    ];
    let writing = wearer_with(0.0, |_| 0.0);
    for (heading, cell) in columns {
        writing.link_journal(writing.write("diary.csv", sheet(heading, 0..DAYS, cell)));
        let reply = ask(&writing, DAYS - 1);
        assert_recorded_cycles(&reply);
        assert_eq!(reply["basis"], "period_starts");
        assert_near(&finding(&reply, "hrv_ms")["estimate"], -5.0, 1.0);
    }
}

#[test]
fn an_illness_as_mild_as_the_warm_phase_is_caught_in_either_phase() {
    for ill in [285, 299] {
        let rig = wearer_with(0.3, |index| 1.5 * f64::from(index == ill));
        let status =
            |index| rig.call("get_recovery_status", json!({"date": day(index)}))["status"].take();
        assert!(
            status(ill) == "strain" && status(ill - 1) != "strain",
            "{ill}"
        );
    }
    let episodes = wearer_with(0.3, |_| 0.0).call("find_episodes", over(100, DAYS - 1, json!({})));
    assert_eq!(episodes["counts"]["strain"], 0);
}

/// The report's test shows that an answer about the cycle has each of these.
const CYCLE_WORDS: [&str; 4] = ["luteal", "phase", "cycle", "menstrual"];

fn words_about_the_cycle(text: &str) -> Vec<&'static str> {
    let text = text.to_lowercase();
    CYCLE_WORDS
        .into_iter()
        .filter(|word| text.contains(word))
        .collect()
}

#[test]
fn a_wearer_without_a_cycle_hears_of_none() {
    let rig = Rig::new();
    let year = |mut arguments: Value| {
        arguments["end_date"] = "2026-06-14".into();
        arguments
    };
    let reply = rig.call("analyze_cycle", year(json!({})));
    assert_eq!(
        [&reply["basis"], &reply["cycles"], &reply["findings"]],
        [&json!("none"), &json!([]), &json!([])]
    );
    insta::assert_snapshot!(rig.fail("analyze_effect", year(json!({"factor": "luteal"}))));
    let said = [
        rig.call("find_drivers", year(json!({"metric": "temperature"})))
            .to_string(),
        rig.call("find_episodes", year(json!({}))).to_string(),
        rig.picture(year(json!({"kind": "timeline", "metrics": "temperature"})))
            .caption,
    ];
    assert_says(&said.concat(), &["temperature"]);
    assert_eq!(words_about_the_cycle(&said.concat()), [""; 0]);
}

#[test]
fn an_estimated_cycle_ends_where_a_recorded_one_begins() {
    for days_off in [-5, 5] {
        let rig = wearer_with(0.3, |_| 0.0);
        let starts =
            [196, 224, 252, 280].map(|index| tag(index + days_off, 9.0, "tag_generic_period"));
        rig.sim.serve("enhanced_tag", starts.into());
        let reply = ask(&rig, DAYS - 1);
        let cycles = reply["cycles"].as_array().unwrap();
        let date = |cycle: &Value, end: &str| {
            cycle[end]
                .as_str()
                .unwrap()
                .parse::<jiff::civil::Date>()
                .unwrap()
        };
        assert!(
            cycles.len() >= 9 && cycles[0]["estimated"] == true,
            "{reply}"
        );
        for pair in cycles.windows(2) {
            assert_eq!(
                date(&pair[0], "end_date").tomorrow().unwrap(),
                date(&pair[1], "start_date"),
                "{reply}"
            );
        }
    }
}

#[test]
fn the_report_tells_of_the_cycle_only_when_asked() {
    let rig = wearer_with(0.3, |index| 4.0 * f64::from((280..283).contains(&index)));
    tag_periods(&rig);
    let cells = |index: i64| format!("{},{}", u8::from(index % 28 > 24), 1 + index % 5);
    rig.link_journal(rig.write("diary.csv", sheet("PMS,Mood", 0..DAYS, cells)));
    let report = |cycle: bool| {
        let page = rig
            .tools()
            .report(json!({"end_date": day(DAYS - 1), "journal": true, "cycle": cycle}));
        page.replace("earlier periods", "")
            .replace("periods of its length", "")
    };
    let asked = report(true);
    let unasked = report(false);
    assert_says(
        &asked,
        &[
            "<h2>Menstrual cycle</h2>",
            "Luteal phase",
            "not contraception",
        ],
    );
    assert_eq!(words_about_the_cycle(&asked), CYCLE_WORDS);
    assert_says(&unasked, &["Mood"]);
    assert_eq!(words_about_the_cycle(&unasked), [""; 0]);
    assert_only_first_says(&asked, &unasked, "period");
    assert_only_first_says(&asked, &unasked, "PMS");
}
