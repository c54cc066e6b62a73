//! One period of sleep, and whether it counts as sleep at all. `sleep_account` adds up a day's, and
//! finds the night.

use jiff::Timestamp;
use jiff::civil::Date;
use oura_core::Moment;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::fields::{Fields, Numbers};
use crate::Route;

/// A night, a nap or a fragment: one `sleep` document.
#[derive(Clone, Debug, Default)]
pub struct SleepPeriod {
    /// Oura's `type`.
    pub kind: Option<String>,
    pub bedtime_start: Option<Moment>,
    pub bedtime_end: Option<Moment>,
    pub(crate) sleep_algorithm_version: Option<String>,
    pub(crate) sleep_phase_30_sec: Option<String>,
    pub(crate) sleep_phase_5_min: Option<String>,
    /// These two stay text, since few questions need them.
    pub(crate) heart_rate: Option<Box<RawValue>>,
    pub(crate) hrv: Option<Box<RawValue>>,
    pub(crate) numbers: Numbers,
}

impl SleepPeriod {
    /// The fields that choosing among periods needs.
    pub const FIELDS: [&str; 5] = [
        "type",
        "bedtime_start",
        "bedtime_end",
        "total_sleep_duration",
        "time_in_bed",
    ];

    pub(crate) fn read(json: &str) -> serde_json::Result<Self> {
        let mut fields = Fields::of(json)?;
        Ok(Self {
            kind: fields.take("type")?,
            bedtime_start: fields.take("bedtime_start")?,
            bedtime_end: fields.take("bedtime_end")?,
            sleep_algorithm_version: fields.take("sleep_algorithm_version")?,
            sleep_phase_30_sec: fields.take("sleep_phase_30_sec")?,
            sleep_phase_5_min: fields.take("sleep_phase_5_min")?,
            heart_rate: fields.take("heart_rate")?,
            hrv: fields.take("hrv")?,
            numbers: fields.into_numbers(Route::Sleep)?,
        })
    }

    pub fn seconds_asleep(&self) -> Option<f64> {
        self.numbers.get("total_sleep_duration")
    }

    pub fn minutes_asleep(&self) -> Option<f64> {
        Some(self.numbers.get("total_sleep_duration")? / 60.0)
    }

    /// The share of the total sleep that the stage in `field` took.
    pub fn percent_of_sleep(&self, field: &str) -> Option<f64> {
        let total = self
            .numbers
            .get("total_sleep_duration")
            .filter(|seconds| *seconds > 0.0)?;
        Some(100.0 * self.numbers.get(field)? / total)
    }

    /// From falling asleep to getting up.
    pub fn hours_from_onset(&self) -> Option<f64> {
        let in_bed = self
            .bedtime_end?
            .instant
            .duration_since(self.bedtime_start?.instant)
            .as_secs_f64();
        Some((in_bed - self.numbers.get("latency")?).max(0.0) / 3600.0)
    }

    /// Halfway through those hours, from the midnight that begins `day`.
    pub fn midsleep(&self, day: Date) -> Option<f64> {
        Some(self.bedtime_end?.hours_from(day) - self.hours_from_onset()? / 2.0)
    }

    /// The finest string of stages, and the seconds that each stands for.
    pub fn phases(&self) -> Option<(&str, i64)> {
        let strings = [
            (&self.sleep_phase_30_sec, 30),
            (&self.sleep_phase_5_min, 300),
        ];
        strings.into_iter().find_map(|(phases, step)| {
            Some((phases.as_deref().filter(|text| !text.is_empty())?, step))
        })
    }

    /// From going to bed to getting up; nothing for an unfinished period.
    pub fn bedtimes(&self) -> Option<(Timestamp, Timestamp)> {
        Some((self.bedtime_start?.instant, self.bedtime_end?.instant))
    }

    /// Finished, and neither rejected nor deleted by the wearer. A Trends file can have a night
    /// with neither time.
    pub(crate) fn stands(&self) -> bool {
        (self.bedtime_end.is_some() || self.bedtime_start.is_none())
            && !matches!(self.kind.as_deref(), Some("rest" | "deleted"))
    }

    /// A night, a nap or a late nap.
    pub(crate) fn counts_as_sleep(&self) -> bool {
        self.is(&["long_sleep", "sleep", "late_nap"])
    }

    pub fn is_long_sleep(&self) -> bool {
        self.is(&["long_sleep"])
    }

    /// The seconds asleep and, to tell equals apart, in bed.
    pub(crate) fn length(&self) -> (i64, i64) {
        (
            self.seconds_asleep().unwrap_or(0.0) as i64,
            self.numbers.get("time_in_bed").unwrap_or(0.0) as i64,
        )
    }

    fn is(&self, kinds: &[&str]) -> bool {
        self.stands()
            && self
                .kind
                .as_deref()
                .is_some_and(|kind| kinds.contains(&kind))
    }
}

impl<'de> Deserialize<'de> for SleepPeriod {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(<&RawValue>::deserialize(deserializer)?.get()).map_err(serde::de::Error::custom)
    }
}

/// The periods that Oura dates to one day, and those of the days on either side, which can overlap
/// them. Each list is oldest first.
#[derive(Clone, Debug, Default)]
pub struct SleepDay {
    pub before: Vec<SleepPeriod>,
    pub periods: Vec<SleepPeriod>,
    pub after: Vec<SleepPeriod>,
}

/// Whether a number is a pulse. Oura writes 0, and sometimes 255, where it measured none.
pub fn measured_pulse(bpm: f64) -> bool {
    bpm > 0.0 && bpm < 255.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(
        periods: &[(Option<&str>, f64, bool)],
        main: Option<usize>,
        fallback: Option<usize>,
        total: Option<f64>,
    ) {
        let period = |(hour, (kind, seconds, finished)): (usize, &(Option<&str>, f64, bool))| {
            let document = serde_json::json!({
                "type": kind,
                "bedtime_start": format!("2026-01-01T0{hour}:00:00Z"),
                "bedtime_end": finished.then(|| format!("2026-01-01T0{hour}:30:00Z")),
                "total_sleep_duration": seconds,
            });
            SleepPeriod::read(&document.to_string()).unwrap()
        };
        let day = SleepDay {
            periods: periods.iter().enumerate().map(period).collect(),
            ..SleepDay::default()
        };
        let account = crate::SleepAccount::new(&day);
        let found = (account.main, account.main_or_longest, account.total_seconds);
        assert_eq!(found, (main, fallback, total), "{periods:?}");
    }

    #[test]
    fn the_main_sleep_is_the_longest_part_of_the_night() {
        let long = Some("long_sleep");
        check(&[], None, None, None);
        check(
            &[
                (long, 100.0, true),
                (long, 200.0, true),
                (long, 200.0, true),
            ],
            Some(1),
            Some(1),
            Some(500.0),
        );
        check(
            &[(Some("sleep"), 900.0, true), (long, 100.0, true)],
            Some(1),
            Some(1),
            Some(1000.0),
        );
        check(
            &[(long, 900.0, false), (Some("late_nap"), 100.0, true)],
            None,
            Some(1),
            Some(100.0),
        );
        check(
            &[(Some("rest"), 900.0, true), (Some("deleted"), 900.0, true)],
            None,
            None,
            None,
        );
        check(&[(None, 900.0, true)], None, Some(0), None);
    }
}
