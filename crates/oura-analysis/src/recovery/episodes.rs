//! Spells of strain, and how the body fared in them and in other stretches, such as trips. Each
//! night is judged as [`Recovery`](super::Recovery) judges it, except that the phases of a cycle
//! are known with hindsight.
//!
//! Each night is judged as in recovery, though the phases of a cycle are known with hindsight. A
//! spell is two or more nights of strain, or five on which one signal is out. One other recorded
//! night between two of them does not end it, and neither do two missing ones. Things are usual
//! again on the first night with no signal out, by the baseline from before the episode. After a
//! spell the next night must be so too, and a spell that begins before then is part of the same
//! one. Episodes are descriptions, and have no rate of false alarms.

use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use super::baseline::Baseline;
use super::cycle::levelled;
use super::strain::{OUT_AT_Z, SIGNALS, strains, weight_of};
use crate::{Metric, Need, Phases, Records, Series, side_by_side};

/// One night of strain is what a late dinner does.
const LEAST_STRAINED_NIGHTS: usize = 2;
/// A single signal makes a spell if it is out on so many nights.
const LEAST_NIGHTS_OF_ONE_SIGNAL: usize = 5;
/// Nights further apart than this are not of one spell, whatever was recorded between them.
const LONGEST_STEP_DAYS: i64 = 3;
/// How long the return to usual is looked for, and how far beyond a range the edges of a spell are.
const FOLLOWED_DAYS: i64 = 60;

/// A signal on its furthest night in an episode.
#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub metric: &'static Metric,
    pub day: Date,
    pub value: f64,
    /// The median of the baseline before the episode.
    pub usual: f64,
    /// On the side of strain, in robust standard deviations from that night's own baseline.
    pub z: f64,
}

#[derive(Clone, Debug)]
pub struct Episode {
    pub days: Days,
    /// Those of its nights that could be judged, and those that showed strain.
    pub judged_nights: usize,
    pub strained_nights: usize,
    /// The night on which the signals that were out were furthest out together.
    pub peak: Option<Date>,
    /// The signals that were out on any of its nights, the furthest first.
    pub out: Vec<Peak>,
    /// All of its signals that were out, added up. It ranks episodes by length and depth together.
    pub burden: f64,
    /// The first recorded night after it with no signal out, by the baseline from before it. After
    /// a spell, the next must have none either, since a signal that is near its limit comes and
    /// goes.
    pub usual_again: Option<Date>,
}

struct Track {
    metric: &'static Metric,
    direction: f64,
    recorded: Series,
    /// The same, with any cycle taken out.
    values: Series,
}

/// The four signals of strain over a range, night by night.
pub struct Signals {
    range: Days,
    tracks: Vec<Track>,
    /// For each night that could be judged, how far each signal is out. It is 0 for one that is
    /// not.
    nights: BTreeMap<Date, [f64; 4]>,
}

impl Signals {
    pub fn needs() -> Vec<Need> {
        SIGNALS
            .iter()
            .flat_map(|(metric, _)| metric.needs())
            .collect()
    }

    /// With the days that baselines and a cycle are learnt from, and those on which a spell may
    /// end.
    pub fn reads(range: Days) -> Days {
        range.widened(FOLLOWED_DAYS + 150, FOLLOWED_DAYS)
    }

    pub fn new(records: &Records, range: Days) -> Self {
        let last = records
            .nights(Self::reads(range))
            .next_back()
            .map_or(range.last, |(day, _)| day);
        let phases = Phases::new(
            records,
            Days {
                last,
                ..range.widened(2 * FOLLOWED_DAYS, 0)
            },
        );
        let judged = side_by_side(&SIGNALS, |(metric, direction)| {
            let recorded = metric.series(records, Self::reads(range));
            let mut values = recorded.clone();
            if phases.follow_temperature() {
                values = levelled(&phases, metric, values, false);
            }
            let strains = strains(
                metric,
                *direction,
                &values,
                range.widened(FOLLOWED_DAYS, FOLLOWED_DAYS),
            );
            (
                Track {
                    metric,
                    direction: *direction,
                    recorded,
                    values,
                },
                strains,
            )
        });
        let mut nights: BTreeMap<Date, [f64; 4]> = BTreeMap::new();
        for (place, (_, strains)) in judged.iter().enumerate() {
            for (day, z) in strains
                .points(Days::ALL)
                .filter(|(day, _)| records.has_night(*day))
            {
                nights.entry(day).or_default()[place] = if z >= OUT_AT_Z { z } else { 0.0 };
            }
        }
        Self {
            range,
            tracks: judged.into_iter().map(|(track, _)| track).collect(),
            nights,
        }
    }

    /// The nights of the range that have a value and a baseline.
    pub fn judged_nights(&self) -> usize {
        self.within(self.range).count()
    }

    /// The nights of the range that show strain, the heaviest first.
    pub fn strained_nights(&self) -> Vec<Date> {
        let mut nights = Vec::from_iter(self.within(self.range).filter(|(_, out)| is_strain(out)));
        nights.sort_by(|a, b| burden(b.1).total_cmp(&burden(a.1)));
        nights.into_iter().map(|(day, _)| *day).collect()
    }

    /// The spells that touch the range, whole and oldest first.
    pub fn spells(&self) -> Vec<Episode> {
        let mut runs = self.runs(LEAST_STRAINED_NIGHTS, is_strain);
        for place in 0..self.tracks.len() {
            runs.extend(self.runs(LEAST_NIGHTS_OF_ONE_SIGNAL, |out| out[place] > 0.0));
        }
        runs.sort_by_key(|run| run.first);
        let mut spells: Vec<Days> = Vec::new();
        for run in runs {
            match spells.last_mut() {
                Some(spell) if run.first <= self.usual_again(*spell, 2).unwrap_or(spell.last) => {
                    *spell = spell.hull(run)
                }
                _ => spells.push(run),
            }
        }
        spells.retain(|spell| spell.overlap(self.range).count() > 0);
        spells
            .into_iter()
            .map(|days| Episode {
                usual_again: self.usual_again(days, 2),
                ..self.during(days)
            })
            .collect()
    }

    /// How the nights of `days` went, whatever made them an episode.
    pub fn during(&self, days: Days) -> Episode {
        let burdened = self.within(days).filter(|(_, out)| weight(out) > 0);
        let peak = burdened.max_by(|a, b| burden(a.1).total_cmp(&burden(b.1)));
        let peak_of = |(place, track): (usize, &Track)| {
            let (day, out) = self
                .within(days)
                .max_by(|a, b| a.1[place].total_cmp(&b.1[place]))?;
            let before = |day| Baseline::before(track.metric, &track.values, day);
            let value = track.recorded.get(*day)?;
            let of_phase = value - track.values.get(*day)?;
            let usual = before(days.first).or_else(|| before(*day))?.usual() + of_phase;
            let peak = Peak {
                metric: track.metric,
                day: *day,
                value,
                usual,
                z: out[place],
            };
            (peak.z > 0.0).then_some(peak)
        };
        let mut out = Vec::from_iter(self.tracks.iter().enumerate().filter_map(peak_of));
        out.sort_by(|a, b| b.z.total_cmp(&a.z));
        Episode {
            days,
            judged_nights: self.within(days).count(),
            strained_nights: self.within(days).filter(|(_, out)| is_strain(out)).count(),
            peak: peak.map(|(day, _)| *day),
            out,
            burden: self.within(days).map(|(_, out)| burden(out)).sum(),
            usual_again: self.usual_again(days, 1),
        }
    }

    fn within(&self, days: Days) -> impl Iterator<Item = (&Date, &[f64; 4])> {
        self.nights
            .range(days.first..)
            .take_while(move |(day, _)| **day <= days.last)
    }

    /// The runs of `least` such nights or more. One other recorded night between two of them does
    /// not end a run.
    fn runs(&self, least: usize, is_such: impl Fn(&[f64; 4]) -> bool) -> Vec<Days> {
        let numbered = self
            .nights
            .iter()
            .enumerate()
            .filter(|(_, (_, out))| is_such(out));
        let nights = Vec::from_iter(numbered.map(|(number, (day, _))| (number, *day)));
        let runs =
            nights.chunk_by(|a, b| b.0 - a.0 <= 2 && days_between(a.1, b.1) <= LONGEST_STEP_DAYS);
        runs.filter(|run| run.len() >= least)
            .map(|run| Days {
                first: run[0].1,
                last: run[run.len() - 1].1,
            })
            .collect()
    }

    fn usual_again(&self, days: Days, nights_running: usize) -> Option<Date> {
        let baseline = |track: &Track| Baseline::before(track.metric, &track.values, days.first);
        let baselines = Vec::from_iter(
            self.tracks
                .iter()
                .filter_map(|track| Some((track, baseline(track)?))),
        );
        let is_usual = |day: Date| {
            let is_out = |(track, baseline): &(&Track, Baseline)| {
                track
                    .values
                    .get(day)
                    .is_some_and(|value| track.direction * baseline.z(value) >= OUT_AT_Z)
            };
            !baselines.is_empty() && !baselines.iter().any(is_out)
        };
        let after = Days::ending(shift(days.last, FOLLOWED_DAYS), FOLLOWED_DAYS);
        let mut reached = days.last;
        let mut usual_nights = Vec::new();
        for (day, _) in self.within(after) {
            // After a long gap nobody can say when it was.
            if usual_nights.is_empty() && days_between(reached, *day) > LONGEST_STEP_DAYS + 1 {
                return None;
            }
            reached = *day;
            if is_usual(*day) {
                usual_nights.push(*day);
            } else {
                usual_nights.clear();
            }
            if usual_nights.len() == nights_running {
                return usual_nights.first().copied();
            }
        }
        None
    }
}

fn burden(out: &[f64; 4]) -> f64 {
    out.iter().sum()
}

fn weight(out: &[f64; 4]) -> usize {
    out.iter().map(|z| weight_of(*z)).sum()
}

fn is_strain(out: &[f64; 4]) -> bool {
    weight(out) >= 2
}
