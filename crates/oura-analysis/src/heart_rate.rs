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

#[derive(Clone, Debug)]
pub struct Beat {
    pub instant: Timestamp,
    pub bpm: f64,
    pub source: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bucket {
    pub start: Timestamp,
    /// The wearer's offset at the start.
    pub offset: Offset,
    pub samples: usize,
    pub min_bpm: f64,
    /// The mean of five-minute means. A workout is sampled 60 times as densely as rest, and would swamp a plain mean.
    pub avg_bpm: f64,
    pub max_bpm: f64,
    /// Samples by source.
    pub sources: BTreeMap<String, usize>,
}

/// `beats` must be oldest first. An hour or day without any has no bucket.
pub fn buckets(beats: &[Beat], span: Span, zone: &TimeZone) -> Vec<Bucket> {
    // Every zone is a whole number of five minutes from UTC, so no slot straddles two buckets.
    let slot = |beat: &Beat| beat.instant.as_second().div_euclid(300);
    let mut slots: BTreeMap<Timestamp, Vec<&[Beat]>> = BTreeMap::new();
    for beats in beats.chunk_by(|a, b| slot(a) == slot(b)) {
        slots.entry(span.start(beats[0].instant, zone)).or_default().push(beats);
    }
    let bucket = |(start, slots): (Timestamp, Vec<&[Beat]>)| {
        let all = || slots.iter().copied().flatten();
        let mean = |beats: &&[Beat]| beats.iter().map(|beat| beat.bpm).sum::<f64>() / beats.len() as f64;
        let mut sources = BTreeMap::new();
        all().for_each(|beat| *sources.entry(beat.source.as_str()).or_default() += 1);
        Bucket {
            start,
            offset: zone.to_offset(start),
            samples: all().count(),
            min_bpm: all().map(|beat| beat.bpm).fold(f64::INFINITY, f64::min),
            avg_bpm: slots.iter().map(mean).sum::<f64>() / slots.len() as f64,
            max_bpm: all().map(|beat| beat.bpm).fold(f64::NEG_INFINITY, f64::max),
            sources: sources.into_iter().map(|(source, count)| (source.to_owned(), count)).collect(),
        }
    };
    slots.into_iter().map(bucket).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(zone: &str, span: Span, instant: &str, expected: &str) {
        let beat = Beat { instant: instant.parse().unwrap(), bpm: 60.0, source: "rest".to_owned() };
        let bucket = buckets(&[beat], span, &TimeZone::get(zone).unwrap()).remove(0);
        assert_eq!(bucket.start.display_with_offset(bucket.offset).to_string(), expected);
    }

    #[test]
    fn buckets_start_on_the_local_clock() {
        check("Asia/Kathmandu", Span::Hour, "2026-03-01T00:14:59.5Z", "2026-03-01T05:00:00+05:45");
        check("Asia/Kathmandu", Span::Day, "2026-03-01T18:15:00Z", "2026-03-02T00:00:00+05:45");
        check("America/New_York", Span::Hour, "2026-11-01T05:30:00Z", "2026-11-01T01:00:00-04:00");
        check("America/New_York", Span::Hour, "2026-11-01T06:30:00Z", "2026-11-01T01:00:00-05:00");
        check("America/New_York", Span::Day, "2026-11-02T04:59:00Z", "2026-11-01T00:00:00-04:00");
        // A day that has no midnight.
        check("America/Santiago", Span::Day, "2025-09-07T12:00:00Z", "2025-09-07T01:00:00-03:00");
    }
}
