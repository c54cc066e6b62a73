//! Columns as factors and as outcomes.

use oura_history::journal::Options;
use oura_testing::history::{
    chance, day, hrv_wearer, noise, over, sheet, sleep, tag, wearer, with,
};
use oura_testing::{Rig, assert_found, assert_near, assert_says, finding, notes, summary};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::insights::effect::{DAYS, affected, days_done};

fn mark(is_so: bool) -> String {
    if is_so { "x" } else { "" }.to_owned()
}

fn ask(rig: &Rig, tool: &str, arguments: Value) -> Value {
    rig.call(tool, over(0, DAYS - 1, arguments))
}

/// Each seed draws a habit, a companion of it, and what the habit does. One wearer tags both, and
/// one keeps a sheet.
#[test]
fn a_habit_gives_the_same_findings_as_a_tag_and_as_a_column() {
    for seed in 0..6 {
        let mut dice = Pcg64::seed_from_u64(seed);
        let (days, rate, size) = (
            dice.random_range(70..240),
            dice.random_range(0.15..0.6),
            dice.random_range(-8.0..2.0),
        );
        // Tags count from the first to the last, and a journal from its first row to its last.
        let sauna = Vec::from_iter(
            (0..days).map(|index| index == 0 || index == days - 1 || dice.random_bool(rate)),
        );
        let chess = Vec::from_iter(
            sauna
                .iter()
                .map(|with| dice.random_bool(if *with { 0.6 } else { 0.15 })),
        );
        let new_wearer = || {
            hrv_wearer(days + 1, |index| {
                Some(size * f64::from(index > 0 && sauna[index as usize - 1]))
            })
        };

        let tagging = new_wearer();
        let tags = [("sauna", &sauna), ("chess", &chess)]
            .into_iter()
            .flat_map(|(name, done)| {
                (0..days)
                    .filter(|index| done[*index as usize])
                    .map(move |index| tag(index, 20.0, name))
            });
        tagging.sim.serve("enhanced_tag", tags.collect());
        let writing = new_wearer();
        let [yes, no] = [["x", ""], ["yes", "no"], ["1", "0"]][seed as usize % 3];
        let cell = |done: &[bool], index: i64| if done[index as usize] { yes } else { no };
        let cells = |index| format!("{},{}", cell(&sauna, index), cell(&chess, index));
        writing.link_journal(writing.write("diary.csv", sheet("Sauna,Chess", 0..days, cells)));

        let both = [tagging.tools(), writing.tools()];
        for (tool, arguments) in [
            (
                "analyze_effect",
                json!({"factor": "sauna", "metrics": "hrv"}),
            ),
            (
                "analyze_effect",
                json!({"factor": "chess", "metrics": "hrv"}),
            ),
            (
                "analyze_effect",
                json!({"factor": "sauna", "metrics": "hrv", "breakdown": "lag"}),
            ),
            ("find_drivers", json!({"metric": "hrv"})),
        ] {
            let [tagged, written] = both
                .each_ref()
                .map(|tools| tools.call(tool, over(0, days, arguments.clone()))["findings"].take());
            assert!(tagged[0]["estimate"].is_number(), "seed {seed}: {tagged}");
            assert_eq!(
                tagged.to_string(),
                written.to_string().replace("journal:", ""),
                "seed {seed}: {arguments}"
            );
        }
    }
}

#[test]
fn a_morning_column_is_of_the_night_just_ended() {
    let rig = affected();
    let done = Vec::from_iter(days_done());
    let cells = |index| {
        format!(
            "{},{}",
            mark(done.contains(&index)),
            mark(done.contains(&(index - 1)))
        )
    };
    let options = Options {
        morning: vec!["baby woke".to_owned()],
        ..Options::default()
    };
    rig.link_with(
        rig.write("diary.csv", sheet("Evening,Baby woke", 0..DAYS, cells)),
        options,
    );
    for factor in ["journal:evening", "Baby woke"] {
        let reply = ask(
            &rig,
            "analyze_effect",
            json!({"factor": factor, "metrics": "hrv", "adjust": "none"}),
        );
        assert_found(finding(&reply, "hrv_ms"), "down", -10.0);
        assert_eq!(reply["findings"][0]["n_with"], done.len());
    }
}

#[test]
fn a_bare_name_gives_way_to_a_tag_or_a_metric_of_that_name() {
    let rig = affected();
    rig.sim.serve(
        "enhanced_tag",
        days_done()
            .flat_map(|index| ["sauna", "beer"].map(|name| tag(index, 20.0, name)))
            .collect(),
    );
    rig.link_journal(rig.write(
        "diary.csv",
        sheet("Sauna,Drinks,Steps,Meditation", 0..DAYS, |index| {
            vec![mark(index % 3 == 0); 4].join(",")
        }),
    ));
    let meant = |factor: &str| {
        ask(
            &rig,
            "analyze_effect",
            json!({"factor": factor, "metrics": "hrv"}),
        )
    };
    for (asked, found) in [
        ("drinks", "journal:drinks"),
        ("meditation", "journal:meditation"),
        ("steps", "steps"),
    ] {
        assert_eq!(meant(asked)["args"]["factor"], found);
    }
    insta::assert_snapshot!(notes(&meant("sauna")));
}

#[test]
fn a_column_that_was_begun_late_says_that_its_earlier_blanks_count_as_no() {
    let rig = affected();
    let cells = |index| format!("{},{}", 1 + index % 5, mark(index >= 120 && index % 3 == 0));
    rig.link_journal(rig.write("diary.csv", sheet("Mood,Zinc", 0..DAYS, cells)));
    let reply = ask(
        &rig,
        "analyze_effect",
        json!({"factor": "zinc", "metrics": "hrv"}),
    );
    insta::assert_snapshot!(notes(&reply));
}

#[test]
fn an_amount_shows_how_many_are_too_many() {
    let cups = |index: i64| (4.0 * chance(5, index)) as i64;
    let rig = hrv_wearer(DAYS, |index| {
        Some(if cups(index - 1) == 3 { -9.0 } else { 0.0 })
    });
    let cell = |index| {
        if cups(index) == 0 {
            String::new()
        } else {
            format!("{} cups", cups(index))
        }
    };
    rig.link_amounts(
        rig.write("diary.csv", sheet("Coffee", 0..DAYS, cell)),
        &["coffee"],
    );
    let reply = ask(
        &rig,
        "analyze_effect",
        json!({"factor": "coffee", "metrics": "hrv", "breakdown": "dose"}),
    );
    assert_eq!(
        [
            &reply["findings"][0]["shape"],
            &reply["findings"][0]["best_range"]
        ],
        [&json!("best_at_low_end"), &json!([0, 2])]
    );
    assert_says(summary(&reply), &["at 3 cups"]);
}

#[test]
fn a_yes_or_no_outcome_is_in_percentage_points_and_only_with_enough_events() {
    let is_short = |index: i64| chance(6, index) < 0.3;
    let rig =
        wearer((0..DAYS).map(|index| sleep(index, 0.0, if is_short(index) { 6.0 } else { 7.0 })));
    let cells = |index| {
        format!(
            "{},{}",
            mark(chance(7, index) < if is_short(index) { 0.5 } else { 0.1 }),
            mark(index % 25 == 0)
        )
    };
    rig.link_journal(rig.write("diary.csv", sheet("Migraine,Nosebleed", 0..DAYS, cells)));
    let reply = ask(
        &rig,
        "analyze_effect",
        json!({"factor": "total_sleep", "metrics": "journal"}),
    );
    let (migraine, rare) = (
        finding(&reply, "journal:migraine"),
        finding(&reply, "journal:nosebleed"),
    );
    assert_found(migraine, "down", -40.0);
    assert_eq!(
        [&migraine["unit"], &migraine["per"], &rare["verdict"]],
        ["percentage points", "60 min", "cannot_tell"]
    );
    insta::assert_snapshot!(summary(&reply));
    insta::assert_snapshot!(summary(&reply));
    for tool in ["analyze_trend", "compare_periods"] {
        let reply = rig.call(tool, over(100, DAYS - 1, json!({"metrics": "nosebleed"})));
        assert_eq!(reply["findings"][0]["verdict"], "cannot_tell", "{tool}");
    }
    let lags = ask(
        &rig,
        "analyze_effect",
        json!({"factor": "total_sleep", "metrics": "nosebleed", "breakdown": "lag"}),
    );
    insta::assert_snapshot!(summary(&lags));
    let table = ask(&rig, "get_metrics", json!({"metrics": "nosebleed"}));
    assert_eq!(
        [
            &table["rows"][25][1],
            &table["rows"][26][1],
            &table["stats"]["journal:nosebleed"]["mean"]
        ],
        [&json!(1), &json!(0), &json!(0.04)]
    );
}

#[test]
fn a_dose_of_0_or_100_is_analysed_as_one_of_0_or_200_is_and_not_as_a_yes_or_no() {
    let rig = hrv_wearer(DAYS, |_| Some(0.0));
    let doses = |index| {
        let (rare, begun) = (
            i64::from(index % 40 == 7),
            i64::from(chance(3, index) < if index < 120 { 0.05 } else { 0.95 }),
        );
        format!(
            "{},{},{},{}",
            100 * rare,
            200 * rare,
            100 * begun,
            200 * begun
        )
    };
    rig.link_journal(rig.write(
        "diary.csv",
        sheet("A (mg),B (mg),C (mg),D (mg)", 0..DAYS, doses),
    ));
    let trend = ask(&rig, "analyze_trend", json!({"metrics": "a,b,c,d"}));
    let [a, b, c, d] =
        ["a", "b", "c", "d"].map(|name| finding(&trend, &format!("journal:{name}_mg")));
    assert_eq!([&a["verdict"], &b["verdict"]], ["within_noise"; 2]);
    let shifts = |finding: &Value| {
        Vec::from_iter(
            finding["change_points"]
                .as_array()
                .unwrap()
                .iter()
                .map(|shift| shift["date"].clone()),
        )
    };
    assert_eq!((shifts(c).len(), shifts(c)), (1, shifts(d)));
}

#[test]
fn a_reading_has_trends_reviews_charts_and_a_place_in_the_report() {
    let rig = hrv_wearer(DAYS, |_| Some(0.0));
    let weight = |index| {
        format!(
            "{:.1},{}",
            80.0 - index as f64 / 30.0 + 0.3 * noise(8, index),
            mark(index % 4 == 0)
        )
    };
    rig.link_journal(rig.write("diary.csv", sheet("Weight (kg),Yoga", 0..DAYS, weight)));
    let trend = ask(&rig, "analyze_trend", json!({"metrics": "weight"}));
    assert_found(finding(&trend, "journal:weight_kg"), "down", -1.0);
    assert_eq!(trend["findings"][0]["unit"], "kg");

    let review = rig.call(
        "review_period",
        over(
            160,
            199,
            json!({"metrics": "weight", "goals": "yoga>=1,weight<90kg"}),
        ),
    );
    assert_near(&review["metrics"][0]["mean"], 74.0, 0.2);
    assert_eq!(
        [
            &review["goals"][0]["days_met"],
            &review["goals"][1]["days_met"]
        ],
        [10, 40]
    );
    assert_eq!(review["journal"], json!({"journal:yoga": "25% of days"}));

    for (arguments, label) in [
        (
            json!({"kind": "timeline", "metrics": "journal"}),
            "% of days",
        ),
        (json!({"kind": "calendar", "metrics": "yoga"}), "Yes"),
        (
            json!({"kind": "scatter", "metrics": "hrv,weight"}),
            "Weight",
        ),
        (
            json!({"kind": "effect", "factor": "yoga", "metrics": "weight"}),
            "Yoga",
        ),
        (
            json!({"kind": "lag", "factor": "yoga", "metrics": "hrv"}),
            "Yoga",
        ),
    ] {
        assert_says(
            &rig.picture(over(0, DAYS - 1, arguments)).labels(),
            &[label],
        );
    }
    let effect = rig.picture(over(
        0,
        DAYS - 1,
        json!({"kind": "effect", "factor": "total_sleep", "metrics": "weight"}),
    ));
    assert_says(
        &effect.labels().replace('\n', " "),
        &["From your journal: \"Weight\""],
    );
    let page = rig
        .tools()
        .report(json!({"end_date": day(DAYS - 1), "journal": true}));
    assert_says(&page, &["<h2>Journal</h2>", "Weight", "Yoga"]);
}

#[test]
fn an_experiment_can_be_on_a_column() {
    use oura_analysis::metric::{Definition, Kind};
    use oura_analysis::{Blocks, Experiment, Timing};

    let metric = Definition::new("journal:übelkeit", Kind::Count, Timing::Day).into_metric();
    let experiment = Experiment::draw(metric, day(100), Blocks::within(8, false), 1);
    let is_on = |index| {
        experiment
            .assignment(day(index))
            .is_some_and(|night| night.is_on)
    };
    let rig = hrv_wearer(DAYS, |_| Some(0.0));
    assert_says(
        &rig.fail("analyze_experiment", json!({"code": experiment.code})),
        &["No journal is linked"],
    );
    let rating = |index| {
        (5.0 + noise(9, index) - 2.0 * f64::from(is_on(index)))
            .round()
            .to_string()
    };
    rig.link_journal(rig.write("diary.csv", sheet("Übelkeit", 0..DAYS, rating)));
    let found =
        rig.call("analyze_experiment", json!({"code": experiment.code}))["findings"][0].take();
    assert_eq!(
        [&found["verdict"], &found["n_with"]],
        [&json!("down"), &json!(28)]
    );
    assert_near(&found["estimate"], -2.0, 0.8);
    let planned = rig.call("plan_experiment", json!({"metric": "Übelkeit"}));
    assert_eq!(
        rig.call("analyze_experiment", json!({"code": planned["code"]}))["metric"],
        "journal:übelkeit"
    );
}
#[test]
fn journal_columns_alone_are_answered_while_signed_out() {
    let rig = oura_testing::Rig::signed_out();
    let cups = |index: i64| (4.0 * chance(1, index)) as i64;
    let cells = |index| {
        format!(
            "{},{:.1},Day {index}",
            cups(index),
            5.0 - cups(index - 1) as f64 + noise(2, index) / 2.0
        )
    };
    let options = Options {
        notes: vec!["diary".to_owned()],
        ..Options::default()
    };
    rig.link_with(
        rig.write(
            "days.csv",
            sheet("Coffees,Calm\u{fffe},Diary", 0..100, cells),
        ),
        options,
    );
    let asked = over(0, 99, json!({"factor": "coffees", "metrics": "calm"}));
    assert_found(
        &rig.call("analyze_effect", asked.clone())["findings"][0],
        "down",
        -1.0,
    );
    assert_says(
        &rig.picture(with(asked, json!({"kind": "effect"}))).labels(),
        &["Coffees"],
    );
    let query = json!({"sql": "SELECT name, text FROM journal_notes WHERE day = '2025-01-08'"});
    assert_eq!(
        rig.call("query_sql", over(0, 99, query))["rows"],
        json!([["diary", "Day 2"]])
    );
    assert_says(
        &rig.fail("analyze_effect", over(0, 99, json!({"factor": "coffees"}))),
        &["Not signed in"],
    );
}

#[test]
fn the_time_of_the_last_coffee_has_a_best_range() {
    let hour = |index: i64| 9 + (10.0 * chance(1, index)) as i64;
    let rig = hrv_wearer(300, |index| {
        Some(if hour(index - 1) >= 15 { -9.0 } else { 0.0 })
    });
    rig.link_journal(rig.write(
        "days.csv",
        sheet("Last coffee", 0..300, |index| format!("{}:10", hour(index))),
    ));
    let reply = rig.call(
        "analyze_effect",
        over(
            0,
            299,
            json!({"factor": "last coffee", "metrics": "hrv", "breakdown": "dose"}),
        ),
    );
    assert_eq!(reply["findings"][0]["shape"], "best_at_low_end");
    insta::assert_snapshot!(summary(&reply));
}
