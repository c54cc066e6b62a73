//! Runs of nights that stand out, as in a fever. A trend says nothing of them, and a doctor would ask first.

use std::cmp::Reverse;

use jiff::civil::Date;
use oura_analysis::metric::{BREATHS, HRV, LOWEST_HR, TEMPERATURE};
use oura_analysis::{Days, Metric, side_by_side, usual_ranges};

use crate::text::wording::{level, listed};
use crate::tools::chart::timeline;
use crate::tools::insights::load::Loaded;

/// One or two such nights are what a weekend's drinking does.
const LEAST_NIGHTS: i64 = 3;
const LEAST_SIGNALS: usize = 2;
const MOST_TOLD: usize = 3;
/// Each with whether strain raises it.
static SIGNALS: [(&Metric, bool); 4] = [(&TEMPERATURE, true), (&LOWEST_HR, true), (&BREATHS, true), (&HRV, false)];

/// A sentence for each of the longest runs in which several signals were beyond their usual range on every night.
pub(super) fn spells(loaded: &Loaded, range: Days) -> Vec<String> {
    let beyond = side_by_side(&SIGNALS, |(metric, rises)| {
        let series = loaded.series(metric, timeline::reads(range));
        let out = |(day, [low, high]): (Date, [f64; 2])| {
            Some((day, series.get(day).filter(|value| if *rises { *value > high } else { *value < low })?))
        };
        usual_ranges(metric, &series, range).into_iter().filter_map(out).collect::<oura_analysis::Series>()
    });
    let is_out = |day: &Date| beyond.iter().filter(|values| values.get(*day).is_some()).count() >= LEAST_SIGNALS;
    let mut runs = Days::runs(range.iter().filter(is_out));
    runs.retain(|run| run.count() >= LEAST_NIGHTS);
    runs.sort_by_key(|run| Reverse((run.count(), run.last)));
    let tell = |run: &Days| {
        let furthest = SIGNALS.iter().zip(&beyond).filter_map(|((metric, rises), values)| {
            let value = values.values(*run).into_iter().reduce(if *rises { f64::max } else { f64::min })?;
            let scale = if **metric == TEMPERATURE { " over baseline" } else { "" };
            Some(format!("{} {} to {}{scale}", metric.label, if *rises { "up" } else { "down" }, level(metric, value)))
        });
        format!(
            "On each night from {run}, two or more signals were beyond their usual range: {}.",
            listed(furthest, "and")
        )
    };
    let mut told: Vec<String> = runs.iter().take(MOST_TOLD).map(tell).collect();
    if let Some(last) = told.last_mut() {
        let more = if runs.len() > MOST_TOLD {
            format!(" These are the longest of {} such runs.", runs.len())
        } else {
            String::new()
        };
        *last += &format!("{more} Illness, alcohol, hard training, travel and the menstrual cycle can each do this.");
    }
    told
}
