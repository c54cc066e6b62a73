//! Samples of heart rate, packed by UTC day, at twelve bytes each.

use std::ops::Range;
use std::sync::Arc;

use jiff::tz::TimeZone;

use crate::heart_rate::{Bucket, Span, Summary};

const DAY_SECONDS: i64 = 86_400;

/// Samples to the second, oldest first. Its parts can be taken and joined without copying a sample.
#[derive(Clone, Debug, Default)]
pub struct Pulse(Vec<Slice>);

#[derive(Clone, Debug)]
struct Slice {
    day: Arc<Day>,
    samples: Range<usize>,
}

#[derive(Debug, Default)]
struct Day {
    /// In Unix seconds.
    midnight: i64,
    /// After midnight.
    seconds: Vec<u32>,
    bpm: Vec<f64>,
    /// For each run of samples from one source, the index after its last.
    sources: Vec<(usize, Arc<str>)>,
}

/// Consecutive samples from one source.
pub struct PulseRun<'a> {
    pub source: &'a str,
    midnight: i64,
    seconds: &'a [u32],
    bpm: &'a [f64],
}

impl PulseRun<'_> {
    /// The Unix second and the pulse of each.
    pub fn samples(&self) -> impl Iterator<Item = (i64, f64)> {
        self.seconds
            .iter()
            .zip(self.bpm)
            .map(|(second, bpm)| (self.midnight + i64::from(*second), *bpm))
    }
}

impl Pulse {
    /// How many samples it has.
    pub fn count(&self) -> usize {
        self.0.iter().map(|slice| slice.samples.len()).sum()
    }

    /// Roughly the memory that it keeps in use.
    pub fn bytes(&self) -> usize {
        let of_day = |day: &Day| size_of::<Day>() + 12 * day.seconds.len() + 24 * day.sources.len();
        self.0.iter().map(|slice| of_day(&slice.day)).sum()
    }

    /// Appends the samples that `later` has from the Unix second `first` to `last`.
    pub fn append(&mut self, later: &Self, first: i64, last: i64) {
        for Slice { day, samples } in &later.0 {
            let before = |limit: i64| {
                day.seconds
                    .partition_point(|second| day.midnight + i64::from(*second) < limit)
            };
            let samples =
                samples.start.max(before(first))..samples.end.min(before(last.saturating_add(1)));
            if !samples.is_empty() {
                self.0.push(Slice {
                    day: day.clone(),
                    samples,
                });
            }
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = PulseRun<'_>> {
        self.0.iter().flat_map(|Slice { day, samples }| {
            let mut start = samples.start;
            day.sources.iter().filter_map(move |(end, source)| {
                let run = start..samples.end.min(*end);
                if run.is_empty() {
                    return None;
                }
                start = run.end;
                Some(PulseRun {
                    source,
                    midnight: day.midnight,
                    seconds: &day.seconds[run.clone()],
                    bpm: &day.bpm[run],
                })
            })
        })
    }

    /// What [`buckets`](crate::buckets) gives for the same samples.
    pub fn buckets(&self, span: Span, zone: &TimeZone) -> Vec<Bucket> {
        let mut summary = Summary::new(span, zone);
        self.runs()
            .for_each(|run| summary.add(run.source, run.samples()));
        summary.finish()
    }
}

/// Packs samples as they are read.
#[derive(Debug, Default)]
pub struct PulseBuilder {
    finished: Vec<Slice>,
    day: Day,
    /// Each name is held once.
    sources: Vec<Arc<str>>,
}

impl PulseBuilder {
    /// Samples must come oldest first. One that holds no pulse is left out.
    pub fn push(&mut self, unix_second: i64, bpm: Option<f64>, source: Option<&str>) {
        let Some(bpm) = bpm.filter(|bpm| crate::measured_pulse(*bpm)) else {
            return;
        };
        let second = unix_second.rem_euclid(DAY_SECONDS);
        if unix_second - second != self.day.midnight {
            self.finish_day();
            self.day.midnight = unix_second - second;
        }
        self.day.seconds.push(second as u32);
        self.day.bpm.push(bpm);
        let source = source.unwrap_or("unknown");
        match self.day.sources.last_mut() {
            Some((end, last)) if **last == *source => *end += 1,
            _ => {
                let source = self.shared(source);
                self.day.sources.push((self.day.seconds.len(), source));
            }
        }
    }

    pub fn finish(mut self) -> Pulse {
        self.finish_day();
        Pulse(self.finished)
    }

    /// Oura has six sources. Only the latest few are searched, so that a file with a million is
    /// still read quickly.
    fn shared(&mut self, source: &str) -> Arc<str> {
        if let Some(known) = self
            .sources
            .iter()
            .rev()
            .take(16)
            .find(|known| ***known == *source)
        {
            return known.clone();
        }
        let source = Arc::<str>::from(source);
        self.sources.push(source.clone());
        source
    }

    fn finish_day(&mut self) {
        let mut day = std::mem::take(&mut self.day);
        if !day.seconds.is_empty() {
            day.seconds.shrink_to_fit();
            day.bpm.shrink_to_fit();
            self.finished.push(Slice {
                samples: 0..day.seconds.len(),
                day: Arc::new(day),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(pulse: &Pulse) -> Vec<(i64, f64, &str)> {
        pulse
            .runs()
            .flat_map(|run| Vec::from_iter(run.samples().map(|(at, bpm)| (at, bpm, run.source))))
            .collect()
    }

    #[test]
    fn any_cut_joins_up_to_the_samples_that_went_in() {
        let given = [
            (86_398, 60.0, "rest"),
            (86_399, 61.3, "rest"),
            (86_399, 62.0, "awake"),
            (86_400, 63.0, "awake"),
            (86_402, 64.0, "rest"),
        ];
        let mut builder = PulseBuilder::default();
        builder.push(86_390, Some(0.0), Some("rest"));
        builder.push(86_391, None, Some("rest"));
        given
            .iter()
            .for_each(|(second, bpm, source)| builder.push(*second, Some(*bpm), Some(source)));
        let whole = builder.finish();
        assert_eq!(samples(&whole), given);

        for cut in 86_396..86_404 {
            let mut joined = Pulse::default();
            joined.append(&whole, 0, cut);
            assert_eq!(
                joined.count(),
                given.iter().filter(|(second, ..)| *second <= cut).count()
            );
            joined.append(&whole, cut + 1, i64::MAX);
            assert_eq!(samples(&joined), given);
            assert_eq!(
                joined.buckets(Span::Hour, &TimeZone::UTC),
                whole.buckets(Span::Hour, &TimeZone::UTC)
            );
        }
    }
}
