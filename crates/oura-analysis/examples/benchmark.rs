//! Times the analyses on a simulated wearer:
//! `cargo run --release --package oura-analysis --example benchmark`.
//!
//! Each time runs from documents that are already read to the finished result, and is the median of
//! several runs.

// Printing is its job.
#![allow(clippy::print_stdout)]

use std::collections::BTreeSet;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use oura_analysis::metric::HRV;
use oura_analysis::{
    Adjusted, Candidates, Comparison, Course, EffectQuestion, FreeDays, LEAST_NIGHTS, Predictor,
    Profile, Records, Recovery, Regressor, Regularity, Review, Route, Schedule, Signals, Since,
    Tagging, Trend, habits,
};
use oura_core::{Days, shift};
use oura_sim::Wearer;

const END: Date = date(2026, 6, 14);
const YEARS: [i64; 4] = [1, 3, 10, 30];
const RUNS: usize = 21;

type Analysis = fn(&Records, Days);

const ANALYSES: [(&str, Analysis); 10] = [
    ("Trend and change points, one metric", |records, range| {
        black_box(Trend::new(
            &HRV.series(records, Trend::reads(range)),
            range,
            &[],
        ));
    }),
    ("Effect of a tag, one metric", |records, range| {
        let tags = Tagging::new(records, range).find("alcohol");
        let factor = tags.map(|tags| Regressor::new(Predictor::Tags(tags), records, range));
        let outcome = HRV.series(records, range);
        let question = factor
            .as_ref()
            .map(|factor| EffectQuestion::new(factor, &[], &HRV, &outcome, range));
        assert!(
            Adjusted::all(question.as_slice())[0]
                .effect
                .finding
                .estimate
                .is_ok()
        );
    }),
    (
        "Second half against the first, one metric",
        |records, range| {
            let later = Days::ending(range.last, range.count() / 2);
            let earlier = Days {
                last: shift(later.first, -1),
                ..range
            };
            black_box(Comparison::new(
                &HRV.series(records, Comparison::reads(later, earlier)),
                later,
                earlier,
            ));
        },
    ),
    ("Driver screen, adjusted", |records, range| {
        let tags = Tagging::new(records, range)
            .groups()
            .into_iter()
            .filter(|tags| tags.nights.len() >= LEAST_NIGHTS);
        let factors = tags.map(Predictor::Tags).chain(habits(&HRV).0);
        let factors = Vec::from_iter(factors.map(|factor| Regressor::new(factor, records, range)));
        let outcome = HRV.series(records, range);
        let days = Vec::from_iter(outcome.points(range).map(|(day, _)| day));
        let candidates = Candidates::among(&factors);
        let designs = Vec::from_iter(
            factors
                .iter()
                .map(|factor| candidates.design(factor, 1, &days, range)),
        );
        let questions = Vec::from_iter(
            designs
                .iter()
                .map(|design| design.question(&HRV, &outcome, range)),
        );
        assert!(Adjusted::all(&questions).len() >= 13);
    }),
    (
        "Since a date near the start, one metric",
        |records, range| {
            let before = Since::days_before(shift(range.first, 119));
            black_box(Since::new(
                &HRV.series(records, Since::reads(before, range.last)),
                before,
                range.last,
            ));
        },
    ),
    ("Review, one metric", |records, range| {
        black_box(Review::new(
            &HRV,
            &HRV.series(records, range.hull(Review::previous(range))),
            range,
            Days::ALL,
        ));
    }),
    ("Spells of strain", |records, range| {
        assert!(!Signals::new(records, range).spells().is_empty());
    }),
    ("Course of the nights", |records, range| {
        assert!(
            Profile::of(&Course::all(records, range, &TimeZone::UTC))
                .low_point
                .is_some()
        );
    }),
    ("Sleep pattern", |records, range| {
        black_box(Regularity::new(records, range));
        black_box(Schedule::new(
            records,
            range,
            &FreeDays::default(),
            &BTreeSet::new(),
        ));
    }),
    (
        "Recovery, which reads a fixed 425 days",
        |records, range| {
            black_box(Recovery::new(records, range.last));
        },
    ),
];

fn records() -> Result<Records, Box<dyn Error>> {
    use Route::{DailyActivity, DailyReadiness, DailySleep, DailyStress, Sleep, Tag, Workout};
    let (now, first) = (shift(END, 1).at(12, 0, 0, 0), shift(END, -31 * 365));
    let wearer = Wearer::demo(TimeZone::UTC, TimeZone::UTC.to_timestamp(now)?).since(first);
    let mut records = Records::new(now);
    for route in [
        Sleep,
        DailySleep,
        DailyReadiness,
        DailyActivity,
        DailyStress,
        Workout,
        Tag,
    ] {
        for document in wearer.documents(route.name(), first, END) {
            let day = document["day"]
                .as_str()
                .or(document["start_day"].as_str())
                .ok_or("no day")?;
            records.add(route, day.parse()?, &document.to_string())?;
        }
    }
    Ok(records)
}

fn main() -> Result<(), Box<dyn Error>> {
    let records = records()?;
    println!("| Computation | 1 year | 3 years | 10 years | 30 years |\n|---|---:|---:|---:|---:|");
    for (name, analysis) in ANALYSES {
        let median = |years: i64| {
            let mut times = [(); RUNS].map(|()| {
                let start = Instant::now();
                analysis(&records, Days::ending(END, years * 365));
                start.elapsed()
            });
            times.sort();
            format!("{:.1} ms", times[RUNS / 2].as_secs_f64() * 1000.0)
        };
        println!("| {name} | {} |", YEARS.map(median).join(" | "));
    }
    Ok(())
}
