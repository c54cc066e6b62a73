//! Refusals in the log, by the run, so that a flood of them cannot fill a disk.
//!
//! The first refusal for each reason is logged at once. The rest are counted, and summed up at
//! intervals that double. An hour without a refusal ends the run.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

const FIRST_INTERVAL: Duration = Duration::from_secs(60);
const LONGEST_INTERVAL: Duration = Duration::from_secs(3600);

/// Marks a response as a refusal. The reason is a fixed text, so nothing that a stranger sent
/// reaches the log.
#[derive(Clone, Copy)]
pub(super) struct Refused(pub &'static str);

struct Run {
    /// For each reason, the refusals that are not in the log yet.
    untold: BTreeMap<&'static str, u64>,
    interval_start: Instant,
    interval: Duration,
    last_refusal: Instant,
}

#[derive(Default)]
pub struct RefusalLog(Mutex<Option<Run>>);

impl RefusalLog {
    pub(super) fn record(&self, Refused(reason): Refused) {
        if self.is_first_of_run(reason, Instant::now()) {
            tracing::warn!(
                reason,
                "refused an HTTP request; more like it will be counted"
            );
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

    /// If it is not, it is counted for later.
    fn is_first_of_run(&self, reason: &'static str, now: Instant) -> bool {
        let mut current = self.run();
        let new_run = Run {
            untold: BTreeMap::new(),
            interval_start: now,
            interval: FIRST_INTERVAL,
            last_refusal: now,
        };
        let run = current.get_or_insert(new_run);
        run.last_refusal = now;
        match run.untold.entry(reason) {
            Entry::Vacant(entry) => {
                entry.insert(0);
                true
            }
            Entry::Occupied(mut count) => {
                *count.get_mut() += 1;
                false
            }
        }
    }

    fn take_if_due(&self, now: Instant) -> Vec<(&'static str, u64)> {
        let mut current = self.run();
        let Some(mut run) = current.take_if(|run| now >= run.interval_start + run.interval) else {
            return Vec::new();
        };
        let counts = run.take_counts();
        if now < run.last_refusal + LONGEST_INTERVAL {
            let interval = if counts.is_empty() {
                run.interval
            } else {
                LONGEST_INTERVAL.min(2 * run.interval)
            };
            *current = Some(Run {
                interval_start: now,
                interval,
                ..run
            });
        }
        counts
    }

    fn run(&self) -> MutexGuard<'_, Option<Run>> {
        self.0.lock()
    }
}

impl Run {
    fn take_counts(&mut self) -> Vec<(&'static str, u64)> {
        let counts = self
            .untold
            .iter_mut()
            .map(|(reason, count)| (*reason, std::mem::take(count)));
        counts.filter(|(_, count)| *count > 0).collect()
    }
}

fn tell(counts: &[(&'static str, u64)]) {
    if !counts.is_empty() {
        let counts: Vec<String> = counts
            .iter()
            .map(|(reason, count)| format!("{count} for {reason}"))
            .collect();
        tracing::warn!("refused more HTTP requests: {}", counts.join(", "));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_of_refusals_is_a_few_lines_that_count_them_all_however_they_are_spaced() {
        for spacing in [1, 64, 200, 1800, 4000] {
            let (log, start) = (RefusalLog::default(), Instant::now());
            let (mut lines, mut told) = (0, 0);
            for second in 0..86_400 + 2 * 3600 {
                let now = start + Duration::from_secs(second);
                if second < 86_400 && second % spacing == 0 && log.is_first_of_run("no token", now)
                {
                    (lines, told) = (lines + 1, told + 1);
                }
                for (_, count) in log.take_if_due(now) {
                    (lines, told) = (lines + 1, told + count);
                }
            }
            assert!(
                lines <= 31 && told == 86_400_u64.div_ceil(spacing),
                "{spacing}: {lines} lines, {told} told"
            );
            assert!(
                log.is_first_of_run("no token", start + Duration::from_secs(100_000)),
                "the run has ended"
            );
        }
    }
}
