//! Whether an export is of the same person as the history, judged by the days that both have.
//!
//! Oura reprocesses a history now and then, which changes ids, stages, HRV and scores, and hardly
//! moves a night's start or its lowest pulse. In real histories, no two people agreed in both on
//! more than 3% of their nights.
//!
//! - With shared nights: It is another person's if on most of them the bedtimes are over 10 minutes
//!   apart, or the lowest pulses over 1 bpm. A single such difference is not enough.
//! - With no nights, but five days of steps, scores or heart rate: Each of those kinds differs on
//!   most days. A steady shift counts only if it doubles or halves a number.
//! - With none of those, but five days of workouts, sessions, tags, SpO2 or stress: Likewise. A
//!   day's workouts, sessions or tags differ if none began within 10 minutes of a stored one.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::civil::Date;
use oura_core::collection::{
    DAILY_ACTIVITY, DAILY_READINESS, DAILY_SLEEP, DAILY_SPO2, DAILY_STRESS, ENHANCED_TAG,
    HEART_RATE, SESSION, SLEEP, WORKOUT,
};
use oura_core::{Collection, Document};
use rusqlite::{Connection, OptionalExtension, params};
use serde::Deserialize;
use serde_json::Value;

use super::import_scope::Export;
use super::stage::Stage;
use super::{HistoryError, lines};

const TOLERANCE_SECONDS: i64 = 10 * 60;
const PULSE_TOLERANCE_BPM: f64 = 1.0;
/// One bedtime that differs may be the owner's own correction.
const LEAST_MISMATCHES: usize = 2;
/// Each is compared with each, and no real day has so many.
const MOST_NIGHTS_A_DAY: usize = 10;
/// Without nights, it takes so many days to tell.
const LEAST_DAYS: usize = 5;
/// The numbers of a day that stand in for nights, each with how far two exports of one person may
/// differ in it.
static DAILY_NUMBERS: [(&Collection, &str, f64); 3] = [
    (&DAILY_ACTIVITY, "/steps", 500.0),
    (&DAILY_SLEEP, "/score", 3.0),
    (&DAILY_READINESS, "/score", 3.0),
];
/// These, and the times of workouts and tags, decide only where nothing else is shared. A couple
/// can agree in them.
static WEAKER_NUMBERS: [(&Collection, &str, f64); 2] = [
    (&DAILY_SPO2, "/spo2_percentage/average", 0.2),
    (&DAILY_STRESS, "/stress_high", 900.0),
];
/// So many days of heart rate are enough, and years of them would double the time of an import.
const MOST_PULSE_DAYS: usize = 30;

/// The nights or days that two sets of records share.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlap {
    pub shared: usize,
    pub differing: usize,
}

impl Overlap {
    fn count(&mut self, differs: bool) {
        self.shared += 1;
        self.differing += usize::from(differs);
    }

    fn mostly_differs(self) -> bool {
        2 * self.differing > self.shared
    }
}

/// The nights that two sets of records share.
#[derive(Default)]
struct SharedNights {
    overlap: Overlap,
    /// The bedtimes and pulses that differ in them.
    mismatches: usize,
}

impl SharedNights {
    fn add_day(&mut self, own: &[Night], others: &[Night]) {
        let pairs = own
            .iter()
            .flat_map(|own| others.iter().filter_map(|other| own.mismatches(other)));
        if let Some(fewest) = pairs.min() {
            self.overlap.count(fewest > 0);
            self.mismatches += fewest;
        }
    }

    fn are_of_one_person(&self) -> bool {
        self.overlap.shared > 0 && !self.overlap.mostly_differs()
    }

    fn are_of_two_people(&self) -> bool {
        self.overlap.mostly_differs() && self.mismatches >= LEAST_MISMATCHES
    }
}

/// The fields that [`are_sleeps_of_two_people`] reads.
pub const WEARER_FIELDS: &[&str] = &["type", "bedtime_start", "lowest_heart_rate"];

/// False, too, if they share no nights to tell by.
pub fn are_sleeps_of_two_people(own: &[Document], others: &[Document]) -> bool {
    let mut by_day: BTreeMap<Date, [Vec<Night>; 2]> = BTreeMap::new();
    for (side, sleeps) in [own, others].into_iter().enumerate() {
        for sleep in sleeps {
            let nights = &mut by_day.entry(sleep.day()).or_default()[side];
            nights.extend(sleep.view().ok().filter(Night::may_be_one));
            nights.truncate(MOST_NIGHTS_A_DAY);
        }
    }
    let mut shared = SharedNights::default();
    for [own, others] in by_day.values() {
        shared.add_day(own, others);
    }
    shared.are_of_two_people()
}

pub(super) struct Comparison<'a> {
    pub export: &'a Export<'a>,
    pub stage: &'a Stage,
    pub draft: &'a Connection,
}

impl Comparison<'_> {
    /// The evidence, if the export is another person's.
    pub fn conflict(&self) -> Result<Option<Overlap>, HistoryError> {
        let nights = self.nights()?;
        if nights.are_of_one_person() {
            return Ok(None);
        } else if nights.are_of_two_people() {
            return Ok(Some(nights.overlap));
        }
        let mut overlaps = vec![self.pulse()?];
        for (collection, field, tolerance) in DAILY_NUMBERS {
            overlaps.push(self.daily_number(collection, field, tolerance)?);
        }
        overlaps.retain(|overlap| overlap.shared >= LEAST_DAYS);
        if overlaps.is_empty() {
            for collection in [&WORKOUT, &SESSION, &ENHANCED_TAG] {
                overlaps.push(self.start_times(collection)?);
            }
            for (collection, field, tolerance) in WEAKER_NUMBERS {
                overlaps.push(self.daily_number(collection, field, tolerance)?);
            }
            overlaps.retain(|overlap| overlap.shared >= LEAST_DAYS);
        }
        // Any one kind of record that agrees shows it to be the same person.
        Ok(overlaps
            .first()
            .copied()
            .filter(|_| overlaps.iter().all(|overlap| overlap.mostly_differs())))
    }

    /// A day differs if none of its records began when a stored one did.
    fn start_times(&self, collection: &Collection) -> Result<Overlap, HistoryError> {
        let start = |line: &str| {
            let fields: Value = serde_json::from_str(line).ok()?;
            let time = fields["start_datetime"]
                .as_str()
                .or(fields["start_time"].as_str())?;
            Some(time.parse::<Timestamp>().ok()?.as_second())
        };
        let mut overlap = Overlap::default();
        self.each_shared_day(collection, usize::MAX, |offered, stored| {
            let offered = Vec::from_iter(offered.lines().filter_map(start));
            let stored = BTreeSet::from_iter(stored.lines().filter_map(start));
            let is_stored = |time: &i64| {
                stored
                    .range(time - TOLERANCE_SECONDS..=time + TOLERANCE_SECONDS)
                    .next()
                    .is_some()
            };
            if !offered.is_empty() && !stored.is_empty() {
                overlap.count(!offered.iter().any(is_stored));
            }
            Ok(())
        })?;
        Ok(overlap)
    }

    fn nights(&self) -> Result<SharedNights, HistoryError> {
        let mut shared = SharedNights::default();
        self.each_shared_day(&SLEEP, usize::MAX, |offered, stored| {
            shared.add_day(&Night::all(offered)?, &Night::all(stored)?);
            Ok(())
        })?;
        Ok(shared)
    }

    /// Reprocessing can move every day by about the same amount, though not double it. Two people's
    /// days differ at random.
    fn daily_number(
        &self,
        collection: &Collection,
        field: &str,
        tolerance: f64,
    ) -> Result<Overlap, HistoryError> {
        let number = |lines: &str| {
            serde_json::from_str::<Value>(lines.lines().next()?)
                .ok()?
                .pointer(field)?
                .as_f64()
        };
        let mut pairs = Vec::new();
        self.each_shared_day(collection, usize::MAX, |offered, stored| {
            pairs.extend(number(offered).zip(number(stored)));
            Ok(())
        })?;
        let mut differences =
            Vec::from_iter(pairs.iter().map(|(offered, stored)| offered - stored));
        differences.sort_by(f64::total_cmp);
        let mut overlap = Overlap::default();
        for (offered, stored) in pairs {
            let is_out_of_step =
                (offered - stored - differences[differences.len() / 2]).abs() > tolerance;
            overlap.count(
                is_out_of_step || offered.max(stored) > 2.0 * offered.min(stored) + tolerance,
            );
        }
        Ok(overlap)
    }

    /// One ring gives the same samples in every export.
    fn pulse(&self) -> Result<Overlap, HistoryError> {
        let samples = |lines: &str| -> Result<BTreeSet<(u32, Option<u64>)>, HistoryError> {
            let read = lines::samples(lines);
            read.map(|sample| sample.map(|sample| (sample.0 / 1000, sample.1.map(f64::to_bits))))
                .collect()
        };
        let mut overlap = Overlap::default();
        self.each_shared_day(&HEART_RATE, MOST_PULSE_DAYS, |offered, stored| {
            let offered = samples(offered)?;
            let stored = samples(stored)?;
            overlap
                .count(2 * offered.intersection(&stored).count() < offered.len().min(stored.len()));
            Ok(())
        })?;
        Ok(overlap)
    }

    /// Gives `compare` the offered and the stored lines of each day that has both, up to `most`
    /// days.
    fn each_shared_day(
        &self,
        collection: &Collection,
        most: usize,
        mut compare: impl FnMut(&str, &str) -> Result<(), HistoryError>,
    ) -> Result<(), HistoryError> {
        let mut select = self.draft.prepare_cached(
            "SELECT coalesce(brief, lines) FROM days WHERE route = ? AND day = ? AND lines != ''",
        )?;
        let mut compared = 0;
        for batch in self
            .export
            .parts
            .iter()
            .map(|part| &part.batch)
            .filter(|batch| batch.collection == collection)
        {
            for day in batch.days.keys() {
                let key = params![collection.route, day.to_string()];
                let Some(stored) = select
                    .query_one(key, |row| row.get::<_, String>(0))
                    .optional()?
                else {
                    continue;
                };
                compare(&self.stage.lines(batch, *day)?, &stored)?;
                compared += 1;
                if compared == most {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Night {
    #[serde(rename = "type")]
    kind: Option<String>,
    bedtime_start: Option<Timestamp>,
    lowest_heart_rate: Option<f64>,
}

impl Night {
    /// A sleep of unknown type may be one.
    fn may_be_one(&self) -> bool {
        self.kind.as_deref().is_none_or(|kind| kind == "long_sleep")
    }

    fn all(lines: &str) -> Result<Vec<Self>, HistoryError> {
        let sleeps = lines
            .lines()
            .map(|line| serde_json::from_str(line).map_err(lines::damaged));
        let mut sleeps: Vec<Self> = sleeps.collect::<Result<_, _>>()?;
        sleeps.retain(Self::may_be_one);
        sleeps.truncate(MOST_NIGHTS_A_DAY);
        Ok(sleeps)
    }

    /// In how many of bedtime and lowest pulse the two differ. Nothing, if neither can be compared.
    fn mismatches(&self, other: &Self) -> Option<usize> {
        let bedtimes = self.bedtime_start.zip(other.bedtime_start);
        let in_bedtime = bedtimes
            .map(|(own, other)| own.duration_since(other).as_secs().abs() > TOLERANCE_SECONDS);
        let pulses = self.lowest_pulse().zip(other.lowest_pulse());
        let in_pulse = pulses.map(|(own, other)| (own - other).abs() > PULSE_TOLERANCE_BPM);
        [in_bedtime, in_pulse]
            .into_iter()
            .flatten()
            .map(usize::from)
            .reduce(|sum, each| sum + each)
    }

    fn lowest_pulse(&self) -> Option<f64> {
        self.lowest_heart_rate
            .filter(|bpm| oura_analysis::measured_pulse(*bpm))
    }
}
