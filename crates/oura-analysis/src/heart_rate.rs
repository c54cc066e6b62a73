//! Heart rate summed up by the wearer's local hours or days.

use std::collections::BTreeMap;

use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Hour,
    Day,
}

impl Span {
    /// The start of the local hour or day that holds `instant`.
    pub fn start(self, instant: Timestamp, zone: &TimeZone) -> Timestamp {
        let local = zone.to_datetime(instant);
        let start = match self {
            // Counting back from the instant keeps the two 01:00 hours of a clock change apart.
            Self::Hour => {
                let seconds = i64::from(local.minute()) * 60 + i64::from(local.second());
                instant.checked_sub(SignedDuration::new(seconds, local.subsec_nanosecond()))
            }
            Self::Day => zone.to_timestamp(local.start_of_day()),
        };
        start.unwrap_or(instant)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bucket {
    pub start: Timestamp,
    /// The wearer's offset at the start.
    pub offset: Offset,
    pub samples: usize,
    pub min_bpm: f64,
    /// The mean of five-minute means. A workout is sampled 60 times as densely as rest, and would
    /// swamp a plain mean.
    pub avg_bpm: f64,
    pub max_bpm: f64,
    /// Samples by source.
    pub sources: BTreeMap<String, usize>,
}

/// Every zone is a whole number of these from UTC, so no slot straddles two buckets.
const SLOT_SECONDS: i64 = 300;

/// Sums samples up as they come, oldest first.
pub(crate) struct Summary<'a> {
    span: Span,
    zone: &'a TimeZone,
    /// Where a clock is put back over midnight, a day can be met twice.
    earlier: BTreeMap<Timestamp, Tally<'a>>,
    start: Timestamp,
    tally: Tally<'a>,
    /// The Unix second before which a sample surely belongs to `tally`. It saves asking the zone
    /// about each.
    certain_until: i64,
    slot: Slot,
}

#[derive(Default)]
struct Tally<'a> {
    samples: usize,
    lowest_and_highest: Option<(f64, f64)>,
    slots: usize,
    sum_of_slot_means: f64,
    sources: BTreeMap<&'a str, usize>,
}

#[derive(Default)]
struct Slot {
    end: i64,
    samples: usize,
    sum: f64,
}

impl<'a> Summary<'a> {
    pub fn new(span: Span, zone: &'a TimeZone) -> Self {
        Self {
            span,
            zone,
            earlier: BTreeMap::new(),
            start: Timestamp::MIN,
            tally: Tally::default(),
            certain_until: i64::MIN,
            slot: Slot {
                end: i64::MIN,
                ..Slot::default()
            },
        }
    }

    /// Each sample is a Unix second and a pulse.
    pub fn add(&mut self, source: &'a str, samples: impl Iterator<Item = (i64, f64)>) {
        let mut counted = self.tally.samples;
        for (second, bpm) in samples {
            if second >= self.slot.end {
                self.close_slot();
                self.slot.end = second - second.rem_euclid(SLOT_SECONDS) + SLOT_SECONDS;
                if second >= self.certain_until {
                    self.count_source(source, counted);
                    self.move_to(second);
                    counted = self.tally.samples;
                }
            }
            self.slot.samples += 1;
            self.slot.sum += bpm;
            self.tally.samples += 1;
            let (lowest, highest) = self.tally.lowest_and_highest.unwrap_or((bpm, bpm));
            self.tally.lowest_and_highest = Some((lowest.min(bpm), highest.max(bpm)));
        }
        self.count_source(source, counted);
    }

    pub fn finish(mut self) -> Vec<Bucket> {
        self.close_slot();
        self.earlier.insert(self.start, self.tally);
        let bucket = |(start, tally): (Timestamp, Tally)| {
            let (min_bpm, max_bpm) = tally.lowest_and_highest?;
            Some(Bucket {
                start,
                offset: self.zone.to_offset(start),
                samples: tally.samples,
                min_bpm,
                avg_bpm: tally.sum_of_slot_means / tally.slots as f64,
                max_bpm,
                sources: tally
                    .sources
                    .into_iter()
                    .map(|(source, count)| (source.to_owned(), count))
                    .collect(),
            })
        };
        self.earlier.into_iter().filter_map(bucket).collect()
    }

    fn close_slot(&mut self) {
        let Slot { samples, sum, .. } = std::mem::take(&mut self.slot);
        if samples > 0 {
            self.tally.slots += 1;
            self.tally.sum_of_slot_means += sum / samples as f64;
        }
    }

    /// Gives `source` the samples of the tally after the first `counted`.
    fn count_source(&mut self, source: &'a str, counted: usize) {
        if self.tally.samples > counted {
            *self.tally.sources.entry(source).or_default() += self.tally.samples - counted;
        }
    }

    /// Makes `tally` that of the bucket which holds `second`.
    fn move_to(&mut self, second: i64) {
        let instant = Timestamp::from_second(second).unwrap_or(Timestamp::MAX);
        self.earlier
            .insert(self.start, std::mem::take(&mut self.tally));
        self.start = self.span.start(instant, self.zone);
        self.tally = self.earlier.remove(&self.start).unwrap_or_default();

        let length = match self.span {
            Span::Hour => 3_600,
            Span::Day => 86_400,
        };
        let on_the_clock = second + i64::from(self.zone.to_offset(instant).seconds());
        let next_change = self
            .zone
            .following(instant)
            .next()
            .map_or(i64::MAX, |change| change.timestamp().as_second());
        self.certain_until = next_change.min(second + length - on_the_clock.rem_euclid(length));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a pulse of 60 at each instant, from its source.
    fn buckets(beats: &[(Timestamp, &str)], span: Span, zone: &TimeZone) -> Vec<Bucket> {
        let mut pulse = crate::PulseBuilder::default();
        for (instant, source) in beats {
            pulse.push(instant.as_second(), Some(60.0), Some(source));
        }
        pulse.finish().buckets(span, zone)
    }

    fn check(zone: &str, span: Span, instant: &str, expected: &str) {
        let beat = (instant.parse().unwrap(), "rest");
        let bucket = buckets(&[beat], span, &TimeZone::get(zone).unwrap()).remove(0);
        assert_eq!(
            bucket.start.display_with_offset(bucket.offset).to_string(),
            expected
        );
    }

    #[test]
    fn buckets_start_on_the_local_clock() {
        check(
            "Asia/Kathmandu",
            Span::Hour,
            "2026-03-01T00:14:59.5Z",
            "2026-03-01T05:00:00+05:45",
        );
        check(
            "Asia/Kathmandu",
            Span::Day,
            "2026-03-01T18:15:00Z",
            "2026-03-02T00:00:00+05:45",
        );
        check(
            "America/New_York",
            Span::Hour,
            "2026-11-01T05:30:00Z",
            "2026-11-01T01:00:00-04:00",
        );
        check(
            "America/New_York",
            Span::Hour,
            "2026-11-01T06:30:00Z",
            "2026-11-01T01:00:00-05:00",
        );
        check(
            "America/New_York",
            Span::Day,
            "2026-11-02T04:59:00Z",
            "2026-11-01T00:00:00-04:00",
        );
        // A day that has no midnight.
        check(
            "America/Santiago",
            Span::Day,
            "2025-09-07T12:00:00Z",
            "2025-09-07T01:00:00-03:00",
        );
    }

    #[test]
    fn around_a_clock_change_each_sample_is_in_the_bucket_that_it_would_have_alone() {
        for (zone, day_before) in [
            ("America/New_York", "2026-10-31T00:00:00Z"),
            ("America/Santiago", "2025-09-06T00:00:00Z"),
            ("Australia/Lord_Howe", "2026-04-03T12:00:00Z"),
            // The clock went back from 00:01 to 23:01.
            ("America/St_Johns", "2010-11-06T00:00:00Z"),
        ] {
            let (zone, first) = (
                TimeZone::get(zone).unwrap(),
                day_before.parse::<Timestamp>().unwrap(),
            );
            let beat = |index: i64| {
                (
                    first + SignedDuration::from_secs(index * 300),
                    ["rest", "awake"][index as usize / 7 % 2],
                )
            };
            let beats = Vec::from_iter((0..900).map(beat));
            for span in [Span::Hour, Span::Day] {
                let mut expected: BTreeMap<Timestamp, BTreeMap<String, usize>> = BTreeMap::new();
                for (instant, source) in &beats {
                    *expected
                        .entry(span.start(*instant, &zone))
                        .or_default()
                        .entry((*source).to_owned())
                        .or_default() += 1;
                }
                let found = buckets(&beats, span, &zone)
                    .into_iter()
                    .map(|bucket| (bucket.start, bucket.sources));
                assert_eq!(BTreeMap::from_iter(found), expected);
            }
        }
    }
}
