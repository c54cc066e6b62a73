//! The offset from UTC at which the wearer last slept. It stands in for a time zone where the machine knows none.

use jiff::tz::Offset;
use oura_analysis::SleepPeriod;
use oura_api::collection::SLEEP;
use oura_api::{DayRange, Progress, Window, add_days};

use super::{Source, SourceKind};
use crate::request::Clock;

const SEARCHED_DAYS: i64 = 30;

impl Source {
    /// Nothing for invented data, or if no sleep with its times can be read.
    pub async fn latest_offset(&self, clock: &Clock) -> Option<Offset> {
        let last = match self.kind {
            SourceKind::Api => add_days(clock.today(), 1),
            SourceKind::Export => self.export()?.coverage().records(&SLEEP)?.last,
            SourceKind::Sandbox | SourceKind::Demo => return None,
        };
        let window = Window::Days(DayRange { first: add_days(last, -SEARCHED_DAYS), last });
        let reader = self.reader(clock, Progress::default()).await.ok()?;
        let sleeps = reader.list(&SLEEP, window, &SleepPeriod::FIELDS).await.ok()?;
        sleeps.iter().rev().find_map(|sleep| {
            let period: SleepPeriod = sleep.view().ok()?;
            Some(period.bedtime_end.or(period.bedtime_start)?.offset)
        })
    }
}
