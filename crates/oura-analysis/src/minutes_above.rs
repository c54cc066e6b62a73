//! The time that the pulse spent above a limit.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::{Pulse, Span};

/// The ring samples at least this often while it measures, so a longer gap is time unknown.
const LONGEST_SECONDS: i64 = 300;
/// These sample every few seconds, and their last sample says nothing of the minutes after it.
const DENSE_SOURCES: [&str; 3] = ["workout", "live", "session"];

impl Pulse {
    /// By the start of each hour or day that has any. A sample stands for the time until the next.
    pub fn minutes_above(
        &self,
        limit: f64,
        span: Span,
        zone: &TimeZone,
    ) -> BTreeMap<Timestamp, f64> {
        let runs = Vec::from_iter(self.runs());
        let mut samples = runs
            .iter()
            .flat_map(|run| run.samples().map(|(second, bpm)| (second, bpm, run.source)))
            .peekable();
        let mut minutes = BTreeMap::new();
        let mut interval = LONGEST_SECONDS;
        while let Some((second, bpm, source)) = samples.next() {
            interval = match samples.peek() {
                Some((next, _, own)) if *own == source && next - second <= LONGEST_SECONDS => {
                    next - second
                }
                next if DENSE_SOURCES.contains(&source) => {
                    interval.min(next.map_or(interval, |(next, ..)| next - second))
                }
                next => next.map_or(LONGEST_SECONDS, |(next, ..)| {
                    (next - second).min(LONGEST_SECONDS)
                }),
            };
            if bpm > limit
                && let Ok(instant) = Timestamp::from_second(second)
            {
                *minutes.entry(span.start(instant, zone)).or_default() += interval as f64 / 60.0;
            }
        }
        minutes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PulseBuilder;

    #[test]
    fn a_dense_workout_and_sparse_samples_count_by_their_time() {
        let mut pulse = PulseBuilder::default();
        for (second, bpm) in [(0, 70.0), (300, 120.0), (600, 120.0), (7200, 70.0)] {
            pulse.push(second, Some(bpm), Some("awake"));
        }
        for second in (10_000..10_600).step_by(5) {
            pulse.push(second, Some(150.0), Some("workout"));
        }
        pulse.push(10_890, Some(80.0), Some("awake"));
        let minutes = pulse
            .finish()
            .minutes_above(100.0, Span::Hour, &TimeZone::UTC);
        assert_eq!(
            Vec::from_iter(minutes.values().map(|minutes| minutes.round())),
            [10.0, 10.0]
        );
    }
}
