//! A caveat appears when it applies, and only then.

use oura_study::Caveat;
use oura_testing::history::{daily, day, hrv_wearer, night, noise, over, time, wearer, with};
use oura_testing::{assert_says, finding, has_caveat, notes, summary};
use serde_json::json;

#[test]
fn an_answer_with_nothing_to_warn_of_has_no_warnings() {
    let rig = hrv_wearer(705, |index| Some(index as f64 / 30.0));
    rig.sim.serve(
        "ring_configuration",
        vec![json!({"id": "first", "set_up_at": time(-1, 12.0, "Z")})],
    );
    let reply = rig.call("analyze_trend", over(-10, 704, json!({"metrics": "hrv"})));
    assert_eq!(reply["notes"], json!([]));
    assert_eq!(
        [&reply["nights_asked"], &reply["nights_present"]],
        [715, 705]
    );
}

#[test]
fn a_change_of_ring_is_flagged_where_it_falls_inside_what_is_compared() {
    let rig = hrv_wearer(300, |index| Some(if index > 150 { 9.0 } else { 0.0 }));
    let rings = [
        json!({"id": "old", "set_up_at": null}),
        json!({"id": "new", "set_up_at": time(150, 12.0, "Z")}),
    ];
    rig.sim.serve("ring_configuration", rings.into());
    let hrv = || json!({"metrics": "hrv"});
    let trend = rig.call("analyze_trend", over(0, 299, hrv()));
    assert_eq!(
        finding(&trend, "hrv_ms")["change_points"][0]["at_ring_or_algorithm_change"],
        true
    );
    insta::assert_snapshot!(summary(&trend));
    insta::assert_snapshot!(summary(&rig.call("compare_periods", over(151, 180, hrv()))));
    let recovery = rig.call("get_recovery_status", json!({"date": day(155)}));
    for reply in [
        trend,
        rig.call("compare_periods", over(160, 189, hrv())),
        recovery,
        rig.call("get_metrics", over(0, 299, hrv())),
    ] {
        assert_says(
            &(summary(&reply).to_owned() + &notes(&reply)),
            &["new ring on 5 June 2025"],
        );
    }
    let has_new_ring = |first| {
        has_caveat!(
            rig.insight("analyze_trend", over(first, 299, hrv())),
            Caveat::NewRing { .. }
        )
    };
    assert_eq!([0, 160].map(has_new_ring), [true, false]);
}

#[test]
fn travel_and_a_new_algorithm_are_flagged() {
    let rig = wearer((0..120).map(|index| {
        let version = if index < 70 { "v1" } else { "v2" };
        let night = night(
            index,
            json!({"average_hrv": 50.0 + noise(0, index), "sleep_algorithm_version": version}),
        );
        if (100..105).contains(&index) {
            with(night, json!({"bedtime_end": time(index, 7.0, "-08:00")}))
        } else {
            night
        }
    }));
    let caveats_for = |last| {
        rig.insight("analyze_trend", over(0, last, json!({"metrics": "hrv"})))
            .caveats
    };
    let [
        Caveat::NewAlgorithm {
            days: changed,
            may_explain: false,
        },
        Caveat::Travel {
            nights: 5, trips, ..
        },
    ] = &caveats_for(119)[..]
    else {
        panic!("{:?}", caveats_for(119));
    };
    assert_eq!(
        (changed[0], trips[0].first, trips[0].last),
        (day(70), day(100), day(104))
    );
    assert!(caveats_for(69).is_empty());
}

#[test]
fn a_metric_or_factor_with_data_for_part_of_the_range_is_named() {
    let rig = hrv_wearer(200, |_| Some(0.0));
    let spo2 = |index| {
        daily(
            index,
            json!({"spo2_percentage": {"average": 96.0 + noise(1, index)}}),
        )
    };
    rig.sim.serve("daily_spo2", (170..200).map(spo2).collect());
    let table = rig.call("get_metrics", over(0, 199, json!({"metrics": "hrv,spo2"})));
    insta::assert_snapshot!(summary(&table));
    let trend = rig.call(
        "analyze_trend",
        over(0, 199, json!({"metrics": "hrv,spo2"})),
    );
    for reply in [
        table,
        trend,
        rig.call(
            "analyze_effect",
            over(0, 199, json!({"factor": "spo2", "metrics": "hrv"})),
        ),
    ] {
        assert_says(&notes(&reply), &["only 30 days of blood oxygen"]);
    }
}

#[test]
fn a_route_with_an_unreadable_document_is_left_out_whole() {
    let rig = hrv_wearer(100, |_| Some(0.0));
    rig.sim.serve(
        "ring_configuration",
        vec![json!({"id": "odd", "set_up_at": "soon"})],
    );
    let score = |index| {
        daily(
            index,
            json!({"score": if index == 98 { json!("high") } else { json!(80) }}),
        )
    };
    rig.sim
        .serve("daily_readiness", (0..100).map(score).collect());
    let reply = rig.call("get_recovery_status", json!({"date": day(99)}));
    assert_eq!(
        [
            &finding(&reply, "readiness_score")["n"],
            &finding(&reply, "hrv_ms")["n"]
        ],
        [0, 60]
    );
    insta::assert_snapshot!(notes(&reply));
}
