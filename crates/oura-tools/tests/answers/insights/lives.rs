//! Causes in a real life: habits that follow a bad night, forgotten tags, a new ring and delays.

use oura_study::Caveat;
use oura_testing::demo::untidy_demo;
use oura_testing::history::{
    chance, daily, day, hrv_wearer, night, noise, over, sheet, sleep, tag, time, wearer, with,
};
use oura_testing::{
    Rig, assert_found, assert_near, assert_says, column, finding, has_caveat, notes, summary,
};
use serde_json::{Value, json};

fn two_years(arguments: Value) -> Value {
    with(
        json!({"start_date": "2024-06-15", "end_date": "2026-06-10"}),
        arguments,
    )
}

#[test]
fn the_untidy_wearer_gets_the_true_causes() {
    let rig = untidy_demo();
    let tools = rig.tools();
    let ask = |tool, arguments| tools.call(tool, two_years(arguments));

    let pill = ask(
        "analyze_effect",
        json!({"factor": "melatonin", "metrics": "sleep"}),
    );
    assert_found(&pill["findings"][0], "within_noise", 0.0);
    assert_eq!(pill["findings"][0]["unadjusted"]["verdict"], "up");

    let games = ask(
        "analyze_effect",
        json!({"factor": "board games", "metrics": "hrv"}),
    );
    assert_eq!(games["findings"][0]["together_with"], json!(["alcohol"]));
    let screen = ask("find_drivers", json!({"metric": "hrv"}));
    assert_eq!(screen["findings"][0]["factor"], "alcohol");

    let ring = tools.call(
        "analyze_trend",
        json!({"metrics": "hrv", "start_date": "2025-01-01", "end_date": "2025-11-30"}),
    );
    assert_found(&ring["findings"][0], "within_noise", 3.5 / 12.0);

    let crashes = ask("find_drivers", json!({"metric": "crash"}));
    let steps = finding(&crashes, "steps");
    assert_eq!(
        [&steps["lag"], &steps["threshold"]["factor"]],
        [&json!(2), &json!("steps>12000")]
    );
    let dose = ask(
        "analyze_effect",
        json!({"factor": "steps", "metrics": "crash", "breakdown": "dose"}),
    );
    assert_eq!(dose["findings"][0]["threshold"], steps["threshold"]);
    let limit = ask(
        "analyze_effect",
        json!({"factor": "steps>12000", "metrics": "crash", "lag": 2}),
    );
    assert_found(&limit["findings"][0], "up", 89.0);
    let first_day = ask(
        "analyze_effect",
        json!({"factor": "steps>12000", "metrics": "crash", "lag": 1}),
    );
    assert_found(&first_day["findings"][0], "within_noise", 0.0);
    let lags = ask(
        "analyze_effect",
        json!({"factor": "steps", "metrics": "crash", "breakdown": "lag"}),
    );

    let all = [
        pill, games, screen, ring, crashes, dose, limit, first_day, lags,
    ];
    insta::assert_snapshot!(
        all.map(|reply| format!("{}\n{}", summary(&reply), notes(&reply)))
            .join("\n\n")
    );
}

#[test]
fn nights_after_one_tag_stopped_are_unknown_though_other_tags_go_on() {
    let drank = |index: i64| chance(1, index) < 0.25;
    let rig = hrv_wearer(300, |index| Some(-8.0 * f64::from(drank(index - 1))));
    let drinks = (0..150)
        .filter(|index| drank(*index))
        .map(|index| tag(index, 20.0, "wine"));
    rig.sim.serve(
        "enhanced_tag",
        drinks
            .chain((0..300).step_by(3).map(|index| tag(index, 9.0, "tea")))
            .collect(),
    );
    let asked = over(0, 299, json!({"factor": "wine", "metrics": "hrv"}));
    let reply = rig.call("analyze_effect", asked.clone());
    assert_found(&reply["findings"][0], "down", -8.0);
    assert_near(&reply["findings"][0]["n"], 148.0, 4.0);
    assert!(has_caveat!(
        rig.insight("analyze_effect", asked),
        Caveat::Pauses { .. }
    ));
}

#[test]
fn one_symptom_is_not_allowed_for_in_another() {
    let rig = hrv_wearer(200, |_| Some(0.0));
    let ran = |index: i64| chance(2, index) < 0.3;
    let mark = |is_so: bool| if is_so { "x" } else { "" };
    let cells = |index| {
        format!(
            "{},{},{},{:.1}",
            mark(ran(index)),
            mark(ran(index - 1)),
            mark(chance(3, index) < 0.2),
            3.0 + 2.0 * f64::from(ran(index - 1)) + noise(4, index)
        )
    };
    rig.link_journal(rig.write(
        "days.csv",
        sheet("Gym,Crash,Brain fog,Fatigue", 0..200, cells),
    ));
    let reply = rig.call(
        "analyze_effect",
        over(0, 199, json!({"factor": "gym", "metrics": "fatigue"})),
    );
    assert_eq!(reply["adjusted_for"], json!([]));
    assert_found(&reply["findings"][0], "up", 2.0);
}

#[test]
fn one_unbroken_trip_has_no_lags() {
    let rig = hrv_wearer(200, |index| {
        Some(-9.0 * f64::from((101..=120).contains(&index)))
    });
    let days = format!("{}..{}", day(100), day(119));
    let reply = rig.call(
        "analyze_effect",
        over(
            0,
            199,
            json!({"days": days, "metrics": "hrv", "breakdown": "lag"}),
        ),
    );
    assert!(
        reply["findings"][0]["lags"]
            .as_array()
            .unwrap()
            .iter()
            .all(|night| night["verdict"] == "cannot_tell")
    );
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn the_days_around_a_single_race_are_described() {
    let rig = hrv_wearer(200, |index| {
        Some(match index {
            101 => -25.0,
            102 => -14.0,
            _ => 0.0,
        })
    });
    let asked = json!({"days": day(100), "metrics": "hrv"});
    let reply = rig.call(
        "analyze_effect",
        with(asked.clone(), json!({"breakdown": "around"})),
    );
    let days = reply["findings"][0]["days_around"].as_array().unwrap();
    assert_eq!(
        [
            &days[0]["offset"],
            &days[8]["offset"],
            &days[14]["offset"],
            &days[8]["n"]
        ],
        [-7, 1, 7, 1]
    );
    assert_near(&days[8]["mean"], 35.0 + 3.0 * noise(0, 101), 0.01);
    assert_near(&reply["findings"][0]["usual"], 60.0, 1.0);
    insta::assert_snapshot!(summary(&reply));
    assert_says(
        &rig.picture(with(asked, json!({"kind": "around"}))).caption,
        &[summary(&reply)],
    );
    assert_says(
        &rig.fail(
            "analyze_effect",
            json!({"factor": "bedtime", "breakdown": "around"}),
        ),
        &["is an amount"],
    );
}

#[test]
fn jet_lag_is_seen_in_sleep_though_the_pulse_is_calm() {
    let one = |index: i64| {
        let offset = if (80..90).contains(&index) {
            "+09:00"
        } else {
            "+00:00"
        };
        let wake = if [80, 81, 82, 90, 91].contains(&index) {
            2.5
        } else {
            7.0 + noise(1, index) / 4.0
        };
        let times = json!({"bedtime_start": time(index, -1.0, offset), "bedtime_end": time(index, wake, offset), "average_heart_rate": 55});
        with(sleep(index, -1.0, wake), times)
    };
    let reply = wearer((0..110).map(one)).call("find_episodes", over(70, 109, json!({})));
    let trip = &reply["episodes"][0];
    assert_eq!(
        [&trip["jet_lag_nights"], &trip["nights_to_usual"]],
        [&json!({"out": 3, "home": 2}), &json!(2)]
    );
    insta::assert_snapshot!(summary(&reply));
}

#[test]
fn weekends_sleeps_by_day_and_limits_are_factors() {
    let is_by_day = |index: i64| chance(5, index) < 0.2;
    let one = |index: i64| {
        let hrv = 60.0 + 3.0 * noise(0, index)
            - 5.0 * f64::from(index % 7 >= 5)
            - 7.0 * f64::from(is_by_day(index));
        let fields = json!({"average_hrv": hrv});
        if is_by_day(index) {
            with(sleep(index, 8.0, 14.0), fields)
        } else {
            night(index, fields)
        }
    };
    let rig = wearer((0..210).map(one));
    rig.sim.serve(
        "daily_activity",
        (0..210)
            .map(|index| daily(index, json!({"steps": 4000 + 1000 * (index % 5)})))
            .collect(),
    );
    let tools = rig.tools();
    let ask = |factor| {
        tools.call(
            "analyze_effect",
            over(0, 209, json!({"factor": factor, "metrics": "hrv"})),
        )["findings"][0]
            .take()
    };
    assert_found(&ask("weekend"), "down", -5.0);
    assert_eq!(ask("weekend")["n_with"], 60);
    assert_found(&ask("day_sleep"), "down", -7.0);
    assert_eq!(
        [
            &ask("steps>6000")["n_with"],
            &ask("steps >= 6000")["n_with"]
        ],
        [83, 125]
    );
    assert_says(
        &tools.fail("analyze_effect", json!({"factor": "steps>lots"})),
        &["steps>=8000"],
    );
}

#[test]
fn minutes_above_a_pulse_are_about_those_of_the_days_run() {
    let rig = Rig::new();
    let workouts = rig.call(
        "get_workouts",
        json!({"start_date": "2026-03-01", "end_date": "2026-03-31"}),
    );
    let run = oura_testing::data(&workouts)
        .iter()
        .find(|each| each["activity"] == "running")
        .unwrap();
    let [start, end] = ["start_datetime", "end_datetime"].map(|name| {
        run[name]
            .as_str()
            .unwrap()
            .parse::<jiff::Timestamp>()
            .unwrap()
    });
    let asked = json!({"start_datetime": run["day"], "end_datetime": run["day"], "above": 115});
    let reply = rig.call(
        "get_heart_rate",
        with(asked.clone(), json!({"aggregate": "day"})),
    );
    assert_near(
        &column(&reply, "minutes_above")[0],
        (end.as_second() - start.as_second()) as f64 / 60.0,
        8.0,
    );
    assert_says(&rig.fail("get_heart_rate", asked), &["aggregate=day"]);
}
