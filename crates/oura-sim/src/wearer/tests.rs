//! The wearer agrees with itself, and has the life that `docs/reference/demo.md` promises.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::date;

use super::*;

fn wearer(zone: &str, now: &str) -> Wearer {
    Wearer::demo(TimeZone::get(zone).unwrap(), now.parse().unwrap())
}

fn demo() -> Wearer {
    wearer("Europe/Helsinki", "2026-06-15T12:00:00Z")
}

fn all(wearer: &Wearer, route: &str) -> Vec<Value> {
    wearer.documents(route, Date::MIN, Date::MAX)
}

fn number(document: &Value, field: &str) -> f64 {
    document[field].as_f64().unwrap()
}

fn instant(value: &Value) -> Timestamp {
    value.as_str().unwrap().parse().unwrap()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn sleep_periods_add_up_and_seldom_overlap_in_any_zone() {
    for zone in ["Europe/Helsinki", "America/Los_Angeles", "Pacific/Auckland"] {
        let periods = all(&wearer(zone, "2026-06-15T12:00:00Z"), "sleep");
        for period in &periods {
            let seconds = |field| number(period, field);
            let stages = seconds("deep_sleep_duration")
                + seconds("light_sleep_duration")
                + seconds("rem_sleep_duration");
            let span = instant(&period["bedtime_end"])
                .duration_since(instant(&period["bedtime_start"]))
                .as_secs_f64();
            assert_eq!(
                (stages, stages + seconds("awake_time"), span),
                (
                    seconds("total_sleep_duration"),
                    span,
                    seconds("time_in_bed")
                )
            );
            assert_eq!(
                period["sleep_phase_5_min"].as_str().unwrap().len() as f64,
                (span / 300.0).ceil()
            );
        }
        let overlaps = |pair: &&[Value]| {
            instant(&pair[0]["bedtime_end"]) >= instant(&pair[1]["bedtime_start"])
        };
        assert!(
            (10..35).contains(&periods.windows(2).filter(overlaps).count()),
            "{zone}"
        );
    }
}

#[test]
fn the_collections_tell_one_story() {
    let wearer = demo();
    let (first, last) = (date(2026, 1, 1), date(2026, 3, 31));
    let mut nights: Vec<Value> = wearer
        .documents("sleep", first, last)
        .into_iter()
        .filter(|each| each["type"] == "long_sleep")
        .collect();
    nights.dedup_by_key(|night| night["day"].clone());
    let readiness = wearer.documents("daily_readiness", first, last);
    assert_eq!(
        (nights.len(), nights.len()),
        (
            readiness.len(),
            wearer.documents("daily_sleep", first, last).len()
        )
    );
    for (night, readiness) in nights.iter().zip(&readiness) {
        assert_eq!(
            (&night["day"], &night["readiness"]["score"]),
            (&readiness["day"], &readiness["score"])
        );
        let beats = wearer.samples(
            "heartrate",
            instant(&night["bedtime_start"]),
            instant(&night["bedtime_end"]),
        );
        assert!(beats.iter().all(|beat| beat["source"] == "rest"));
        assert_eq!(
            beats.iter().filter_map(|beat| beat["bpm"].as_i64()).min(),
            night["lowest_heart_rate"].as_i64()
        );
        assert_eq!(
            wearer
                .document("sleep", night["id"].as_str().unwrap())
                .as_ref(),
            Some(night)
        );
    }
    for day in wearer.documents("daily_activity", first, last) {
        let kinds = [
            "non_wear",
            "resting",
            "sedentary",
            "low_activity",
            "medium_activity",
            "high_activity",
        ];
        assert_eq!(
            kinds
                .iter()
                .map(|kind| number(&day, &format!("{kind}_time")))
                .sum::<f64>(),
            86_400.0
        );
    }
}

#[test]
fn the_wearer_has_a_life() {
    let periods = all(&demo(), "sleep");
    let mut kinds = BTreeMap::new();
    periods
        .iter()
        .for_each(|period| *kinds.entry(period["type"].as_str().unwrap()).or_insert(0) += 1);
    assert_eq!(
        kinds.keys().copied().collect::<Vec<_>>(),
        ["deleted", "late_nap", "long_sleep", "rest", "sleep"]
    );
    assert!(
        (1000..1070).contains(&kinds["long_sleep"]),
        "some nights of 1097 are missing: {kinds:?}"
    );
    assert!(
        periods
            .iter()
            .any(|period| period["average_heart_rate"] == 0.0)
    );

    let offset = |period: &Value, field: &str| period[field].as_str().unwrap()[19..].to_owned();
    let offsets: BTreeSet<String> = periods
        .iter()
        .map(|period| offset(period, "bedtime_end"))
        .collect();
    assert_eq!(
        Vec::from_iter(offsets),
        ["+02:00", "+03:00", "+05:45", "-04:00", "-05:00"]
    );
    assert!(
        periods
            .iter()
            .any(|period| offset(period, "bedtime_start") != offset(period, "bedtime_end"))
    );

    let fevers = all(&demo(), "daily_readiness")
        .into_iter()
        .filter(|day| number(day, "temperature_deviation") > 0.9);
    let months: BTreeSet<String> = fevers
        .map(|day| day["day"].as_str().unwrap()[..7].to_owned())
        .collect();
    assert_eq!(Vec::from_iter(months), ["2024-02", "2025-02", "2026-02"]);
}

#[test]
fn alcohol_costs_readiness_the_night_after_and_magnesium_does_nothing() {
    let wearer = demo();
    let scores = all(&wearer, "daily_readiness");
    let difference = |habit: fn(life::Habits) -> bool| {
        let eve = |day: &Value| shift(day["day"].as_str().unwrap().parse().unwrap(), -1);
        let of = |with| {
            mean(
                scores
                    .iter()
                    .filter(|day| habit(wearer.habits(eve(day))) == with)
                    .map(|day| number(day, "score")),
            )
        };
        of(true) - of(false)
    };
    assert!((-12.0..-7.0).contains(&difference(|habits| habits.alcohol)));
    assert!(difference(|habits| habits.magnesium).abs() < 1.5);
}

#[test]
fn the_past_stays_as_it_was_and_nothing_lies_in_the_future() {
    let (earlier, later) = (
        wearer("UTC", "2026-03-04T03:00:00Z"),
        wearer("UTC", "2026-09-01T00:00:00Z"),
    );
    for route in [
        "sleep",
        "daily_activity",
        "daily_readiness",
        "enhanced_tag",
        "workout",
    ] {
        let february =
            |wearer: &Wearer| wearer.documents(route, date(2026, 2, 1), date(2026, 2, 28));
        assert_eq!(february(&earlier), february(&later), "{route}");
        assert_eq!(
            earlier
                .documents(route, date(2026, 3, 4), Date::MAX)
                .iter()
                .find(|each| each["day"].is_string()),
            None
        );
    }
    assert!(instant(&earlier.latest_sample("heartrate").unwrap()["timestamp"]) <= earlier.now);
}
