//! Refusals in the log, by the run, so that a flood of them cannot fill a disk.
//!
//! The first refusal for each reason is logged at once. The rest are counted, and summed up at intervals that double.
//! An interval without a refusal ends the run.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const FIRST_INTERVAL: Duration = Duration::from_secs(60);
const LONGEST_INTERVAL: Duration = Duration::from_secs(3600);

/// Marks a response as a refusal. The reason is a fixed text, so nothing that a stranger sent reaches the log.
#[derive(Clone, Copy)]
pub(super) struct Refused(pub &'static str);

struct Run {
    /// For each reason, the refusals that are not in the log yet.
    untold: BTreeMap<&'static str, u64>,
    interval_start: Instant,
    interval: Duration,
}

#[derive(Default)]
pub struct RefusalLog(Mutex<Option<Run>>);

impl RefusalLog {
    pub(super) fn record(&self, Refused(reason): Refused) {
        if self.begins_with(reason, Instant::now()) {
            tracing::warn!(reason, "refused an HTTP request; more like it will be counted");
        }
    }

    /// To be called every few seconds.
    pub(super) fn tell_if_due(&self) {
        tell(&self.take_if_due(Instant::now()));
    }

    pub(super) fn tell_the_rest(&self) {
        let run = self.run().take();
        tell(&run.map(|mut run| run.take_counts()).unwrap_or_default());
    }

    /// Counts a refusal, unless it is the first of its run for that reason.
    fn begins_with(&self, reason: &'static str, now: Instant) -> bool {
        let mut run = self.run();
        let run = run.get_or_insert(Run { untold: BTreeMap::new(), interval_start: now, interval: FIRST_INTERVAL });
        *run.untold.entry(reason).and_modify(|count| *count += 1).or_default() == 0
    }

    fn take_if_due(&self, now: Instant) -> Vec<(&'static str, u64)> {
        let mut current = self.run();
        let Some(mut run) = current.take_if(|run| now >= run.interval_start + run.interval) else { return Vec::new() };
        let counts = run.take_counts();
        if !counts.is_empty() {
            *current = Some(Run { interval_start: now, interval: LONGEST_INTERVAL.min(2 * run.interval), ..run });
        }
        counts
    }

    fn run(&self) -> MutexGuard<'_, Option<Run>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Run {
    fn take_counts(&mut self) -> Vec<(&'static str, u64)> {
        let counts = self.untold.iter_mut().map(|(reason, count)| (*reason, std::mem::take(count)));
        counts.filter(|(_, count)| *count > 0).collect()
    }
}

fn tell(counts: &[(&'static str, u64)]) {
    if !counts.is_empty() {
        let counts: Vec<String> = counts.iter().map(|(reason, count)| format!("{count} for {reason}")).collect();
        tracing::warn!("refused more HTTP requests: {}", counts.join(", "));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_of_refusals_is_a_few_lines_that_count_them_all() {
        let (log, start) = (RefusalLog::default(), Instant::now());
        let (mut lines, mut told) = (0, 0);
        for second in 0..86_400 + 2 * 3600 {
            let now = start + Duration::from_secs(second);
            if second < 86_400 && log.begins_with("no token", now) {
                (lines, told) = (lines + 1, told + 1);
            }
            for (_, count) in log.take_if_due(now) {
                (lines, told) = (lines + 1, told + count);
            }
        }
        assert_eq!((lines, told), (30, 86_400));
        assert!(log.begins_with("no token", start + Duration::from_secs(100_000)), "the run has ended");
    }
}
