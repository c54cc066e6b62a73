//! A time as the ring recorded it, with the wearer's offset then.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Moment {
    pub instant: Timestamp,
    pub offset: Offset,
}

impl Moment {
    /// A time without an offset is taken as UTC.
    pub fn parse(text: &str) -> Result<Self, jiff::Error> {
        let pieces = Pieces::parse(text)?;
        let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
        Ok(Self {
            instant: offset
                .to_timestamp(pieces.date().to_datetime(pieces.time().unwrap_or_default()))?,
            offset,
        })
    }

    /// What the clock on the wall showed.
    pub fn local(self) -> DateTime {
        self.offset.to_datetime(self.instant)
    }

    /// The day that it begins, if it is midnight on its own clock or on the wearer's. Oura stamps a
    /// tag for a whole day with midnight, and an export can write that instant with another offset:
    /// 01:00-07:00 for 00:00-08:00.
    pub fn midnight_of(self, wearers_offset: Option<Offset>) -> Option<Date> {
        let mut clocks = [self.offset]
            .into_iter()
            .chain(wearers_offset)
            .map(|offset| offset.to_datetime(self.instant));
        clocks
            .find(|clock| clock.time() == Time::midnight())
            .map(DateTime::date)
    }

    /// From the midnight that begins `day`, on that clock: 23:30 the evening before is -0.5.
    pub fn hours_from(self, day: Date) -> f64 {
        self.local()
            .duration_since(day.at(0, 0, 0, 0))
            .as_secs_f64()
            / 3600.0
    }
}

impl TryFrom<String> for Moment {
    type Error = jiff::Error;

    fn try_from(text: String) -> Result<Self, jiff::Error> {
        Self::parse(&text)
    }
}
