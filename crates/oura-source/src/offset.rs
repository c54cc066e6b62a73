//! The offset from UTC at which the wearer last slept. It stands in for a time zone where the
//! machine knows none.

use jiff::tz::Offset;
use oura_analysis::SleepPeriod;
use oura_api::Progress;
use oura_core::collection::SLEEP;
use oura_core::{Days, Window, shift};

use super::{Source, SourceKind};
use crate::Clock;

const SEARCHED_DAYS: i64 = 30;

impl Source {
    /// Nothing for invented data, or if no sleep with its times can be read.
    pub async fn latest_offset(&self, clock: &Clock) -> Option<Offset> {
        let last = match self.kind {
            SourceKind::Api => shift(clock.today(), 1),
            SourceKind::Export => self.export()?.coverage().records(&SLEEP)?.last,
            SourceKind::Sandbox | SourceKind::Demo => return None,
        };
        let window = Window::Days(Days {
            first: shift(last, -SEARCHED_DAYS),
            last,
        });
        let reader = self.reader(clock, Progress::default()).await.ok()?;
        let sleeps = reader
            .list(&SLEEP, window, &SleepPeriod::FIELDS)
            .await
            .ok()?;
        sleeps.iter().rev().find_map(|sleep| {
            let period: SleepPeriod = sleep.view().ok()?;
            Some(period.bedtime_end.or(period.bedtime_start)?.offset)
        })
    }
}
