//! How often each thing happened, so that a run shows what it has put to the test.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use parking_lot::Mutex;

#[derive(Default)]
pub struct Tally {
    counts: Mutex<BTreeMap<&'static str, u64>>,
    slowest: Mutex<Duration>,
}

impl Tally {
    pub fn count(&self, what: &'static str) {
        *self.counts.lock().entry(what).or_default() += 1;
    }

    pub fn of(&self, what: &str) -> u64 {
        self.counts.lock().get(what).copied().unwrap_or(0)
    }

    pub fn waited(&self, time: Duration) {
        let mut slowest = self.slowest.lock();
        *slowest = time.max(*slowest);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.counts
            .lock()
            .iter()
            .try_for_each(|(what, count)| writeln!(formatter, "{count:6} {what}"))?;
        writeln!(
            formatter,
            "{:6.1} seconds, the longest wait for a reply",
            self.slowest.lock().as_secs_f64()
        )
    }
}
