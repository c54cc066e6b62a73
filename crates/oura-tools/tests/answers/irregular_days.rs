//! Overlapping sleeps, a night in two parts, and two documents for one day: every tool gives one
//! account of them.

use oura_study::Caveat;
use oura_testing::documents::beat;
use oura_testing::history::{daily, day, night, over, sleep, tag, wearer, with};
use oura_testing::{Rig, assert_says, column, has_caveat, notes};
use serde_json::{Value, json};

const DAY: i64 = 40;

/// Forty ordinary nights of eight hours, and then these periods.
fn after_ordinary_nights(periods: &[Value]) -> Rig {
    let ordinary = |index: i64| {
        let readings =
            json!({"average_hrv": 50 + index % 5, "lowest_heart_rate": 50, "average_breath": 14});
        with(sleep(index, -1.0 + (index % 3) as f64 / 6.0, 7.0), readings)
    };
    wearer((0..DAY).map(ordinary).chain(periods.iter().cloned()))
}

fn short(bed: f64, wake: f64) -> Value {
    with(sleep(DAY, bed, wake), json!({"type": "sleep"}))
}

#[test]
fn sleeps_that_overlap_count_once_in_every_tool() {
    for (second, minutes) in [
        (sleep(DAY, -0.99, 7.0), 480),
        (short(1.0, 2.0), 480),
        (short(6.5, 8.0), 540),
    ] {
        let rig = after_ordinary_nights(&[night(DAY, json!({})), second]);
        let tools = rig.tools();
        let sql =
            "SELECT sleep_24h_min, (SELECT sum(counted_sleep_min) FROM sleep_periods) FROM days";
        let replies = [
            ("get_metrics", json!({"metrics": "total_sleep,sleep_24h"})),
            ("get_daily_summary", json!({})),
            ("analyze_sleep_pattern", json!({"sleep_need_hours": 10})),
            ("query_sql", json!({"sql": sql})),
            ("get_sleep_periods", json!({})),
        ]
        .map(|(tool, arguments)| tools.call(tool, over(DAY, DAY, arguments)));
        let [metrics, summary, pattern, sql, periods] = &replies;
        assert_eq!(metrics["rows"], json!([[day(DAY), 480, minutes]]));
        assert_eq!(
            column(summary, "total_sleep_24h_seconds"),
            json!([minutes * 60])
        );
        assert_eq!(pattern["sleep_debt_min"], 600 - minutes, "{pattern}");
        assert_eq!(
            (&sql["rows"], &periods["count"]),
            (&json!([[minutes, minutes]]), &json!(2))
        );
        replies
            .iter()
            .for_each(|reply| assert_says(&notes(reply), &["Sleeps that overlap count once"]));

        let schedule = tools.picture(over(DAY, DAY, json!({"kind": "schedule"})));
        assert_says(&schedule.caption, &["no naps"]);
        assert_eq!(
            schedule.caption.contains("Another 60 min of sleep"),
            minutes > 480
        );
    }
}

#[test]
fn a_night_in_two_parts_is_one_night_in_every_tool() {
    let first = json!({"average_hrv": 40, "average_heart_rate": 60, "lowest_heart_rate": 55, "average_breath": 15, "latency": 600});
    let second = json!({"average_hrv": 56, "average_heart_rate": 0, "lowest_heart_rate": 49, "average_breath": 13, "latency": 60});
    let rig = after_ordinary_nights(&[
        with(sleep(DAY, -1.0, 2.0), first),
        with(sleep(DAY, 3.0, 8.0), second),
    ]);
    rig.sim.serve(
        "heartrate",
        vec![
            beat("2025-02-15T00:00:00Z", 60, "rest"),
            beat("2025-02-15T07:00:00Z", 50, "rest"),
        ],
    );
    let tools = rig.tools();

    let names = "total_sleep,bedtime,wake,hrv,pulse,rhr,breathing_rate,latency,efficiency";
    let metrics = tools.call("get_metrics", over(DAY, DAY, json!({"metrics": names})));
    assert_eq!(
        metrics["rows"],
        json!([[day(DAY), 480, -1, 8, 50, 60, 49, 13.75, 10, 100]])
    );
    let recovery = tools.call("get_recovery_status", json!({"date": day(DAY)}));
    assert!(!has_caveat!(
        tools.insight("get_recovery_status", json!({"date": day(DAY)})),
        Caveat::AdjoiningSleep(_)
    ));
    insta::assert_snapshot!(notes(&recovery));

    let summary = tools.call("get_daily_summary", over(DAY, DAY, json!({})));
    assert_eq!(
        summary["data"][0]["main_sleep"]["total_sleep_seconds"],
        18_000.0
    );
    assert_says(
        &notes(&summary),
        &["counts as one night", "main_sleep is only the longest part"],
    );
    let roles = tools.call(
        "query_sql",
        over(
            DAY,
            DAY,
            json!({"sql": "SELECT is_main, in_night FROM sleep_periods"}),
        ),
    );
    assert_eq!(roles["rows"], json!([[0, 1], [1, 1]]));
    assert_eq!(
        column(
            &tools.call("get_heart_rate", json!({"night": day(DAY)})),
            "bpm"
        ),
        json!([60, 50])
    );

    let chart = tools.picture(json!({"kind": "night", "date": day(DAY)}));
    insta::assert_snapshot!(chart.caption);
    assert_says(
        &format!("{:?}", chart.readouts()),
        &[
            r"02:30 to 02:35\nStage: not known",
            r"07:30 to 07:35\nStage: light",
        ],
    );
}

#[test]
fn one_nights_reply_names_a_shorter_sleep_that_adjoins_it() {
    let rig = after_ordinary_nights(&[sleep(DAY, -1.0, 4.0), short(5.0, 7.5), short(14.0, 15.0)]);
    let tools = rig.tools();
    let recovery = tools.call("get_recovery_status", json!({"date": day(DAY)}));
    insta::assert_snapshot!(recovery["summary"].as_str().unwrap());
    assert!(has_caveat!(
        tools.insight("get_recovery_status", json!({"date": day(DAY)})),
        Caveat::AdjoiningSleep(_)
    ));
    insta::assert_snapshot!(
        tools
            .picture(json!({"kind": "night", "date": day(DAY)}))
            .caption
    );
    assert_says(
        &notes(&tools.call("get_heart_rate", json!({"night": day(DAY)}))),
        &["adjoins this night", "150 min"],
    );
}

#[test]
fn no_day_of_the_simulated_wearer_holds_more_sleep_than_time() {
    // The time in bed is counted anew here, as the part of each period that lies after all earlier
    // ones.
    let sql = "WITH sleeps AS (
            SELECT day, type, in_night, total_sleep_min, unixepoch(start_utc) AS began, unixepoch(end_utc) AS ended,
                max(unixepoch(end_utc)) OVER (PARTITION BY day ORDER BY start_utc ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reached
            FROM sleep_periods WHERE type NOT IN ('rest', 'deleted')),
        by_day AS (
            SELECT day, sum(max(0, ended - max(began, coalesce(reached, 0)))) / 60.0 AS in_bed, sum(total_sleep_min) AS listed,
                max(total_sleep_min) AS longest, sum(in_night) AS parts, sum(ended <= reached AND type = 'long_sleep') AS duplicates,
                sum(ended <= reached AND type = 'sleep') AS inside, sum(began < reached AND ended > reached) AS overlaps
            FROM sleeps GROUP BY day)
        SELECT sum(sleep_24h_min > in_bed OR sleep_24h_min < longest), sum(listed > in_bed), sum(parts > 1), sum(duplicates),
            sum(inside), sum(overlaps) FROM by_day JOIN days USING (day)";
    let reply = Rig::new().call(
        "query_sql",
        json!({"sql": sql, "start_date": "2023-07-01", "end_date": "2026-06-14"}),
    );
    let counts = reply["rows"][0].as_array().unwrap();
    assert!(
        counts[0] == 0 && counts[1..].iter().all(|count| count.as_u64() > Some(1)),
        "{reply}"
    );
}

#[test]
fn of_two_documents_for_a_day_the_one_with_more_steps_counts_whichever_is_later() {
    for offsets in [["+01:00", "-08:00"], ["-08:00", "+01:00"]] {
        let rig = wearer([]);
        let document = |id: &str, steps: u32, offset: &str| {
            daily(
                0,
                json!({"id": id, "steps": steps, "active_calories": steps / 20, "timestamp": format!("2025-01-06T04:00:00{offset}")}),
            )
        };
        let agreeing = [
            daily(1, json!({"steps": 7})),
            daily(1, json!({"id": "again", "steps": 7})),
        ];
        rig.sim.serve(
            "daily_activity",
            [
                [
                    document("a", 9000, offsets[0]),
                    document("b", 500, offsets[1]),
                ],
                agreeing,
            ]
            .concat(),
        );
        let tools = rig.tools();
        let metrics = tools.call(
            "get_metrics",
            over(0, 1, json!({"metrics": "steps,active_kcal"})),
        );
        let summary = tools.call("get_daily_summary", over(0, 1, json!({})));
        assert_eq!(
            (&metrics["rows"][0], column(&summary, "steps")),
            (&json!([day(0), 9000, 450]), json!([9000, 7]))
        );
        for reply in [
            metrics,
            summary,
            tools.call("get_daily_activity", over(0, 1, json!({}))),
        ] {
            assert_says(
                &notes(&reply),
                &["disagree, the one with more steps counts"],
            );
        }
    }
}

#[test]
fn a_factor_is_linked_by_construction_only_as_it_is_paired() {
    let rig = Rig::new();
    let tools = rig.tools();
    let over_a_year = |arguments| {
        with(
            json!({"start_date": "2025-06-01", "end_date": "2026-06-01"}),
            arguments,
        )
    };
    for (factor, metric, is_linked) in [
        ("steps", "active_kcal", false),
        ("workout", "workout_min", false),
        ("readiness", "steps", false),
        ("total_sleep", "sleep_score", true),
        // Oura's readiness rates the activity of the day before.
        ("steps", "readiness", true),
    ] {
        let reply = tools.call(
            "analyze_effect",
            over_a_year(json!({"factor": factor, "metrics": metric})),
        );
        assert_eq!(
            reply["findings"][0]["by_construction"] == true,
            is_linked,
            "{factor} and {metric}"
        );
    }
    let (tested, _) = oura_analysis::habits(&oura_analysis::metric::ACTIVE_KCAL);
    assert!(tested.iter().any(|factor| factor.name() == "steps"));
}

#[test]
fn a_cold_is_sickness_and_a_vaccine_is_not() {
    let rig = after_ordinary_nights(&[]);
    let codes = [
        (2, "tag_generic_cold"),
        (9, "tag_generic_covid_19_vaccine"),
        (10, "tag_generic_covid_19_vaccine"),
        (30, "tag_generic_beer"),
    ];
    rig.sim.serve(
        "enhanced_tag",
        codes.map(|(index, code)| tag(index, 12.0, code)).into(),
    );
    let reply = rig.call(
        "analyze_effect",
        over(0, DAY, json!({"factor": "sick", "metrics": "hrv"})),
    );
    assert_eq!(reply["findings"][0]["n_with"], 1, "{reply}");
}
