//! Travel: the nights in another time zone, and those that the wearer tagged as travel.

use std::collections::BTreeSet;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_core::Days;

use super::{Predictor, TagGroup, Tagging, words};
use crate::{Records, Series, nights_away};

#[derive(Clone, Debug)]
pub struct Travel {
    pub tags: Option<TagGroup>,
    pub away: BTreeSet<Date>,
}

impl Travel {
    /// Whether `asked` is a word for travel of any kind.
    pub fn is_meant_by(asked: &str) -> bool {
        words::family_name(asked) == Some("travel")
    }

    /// It is only the tags if the wearer never changed time zone, and nothing if there are none
    /// either.
    pub fn find(
        records: &Records,
        tagging: Option<&Tagging>,
        range: Days,
        home: &TimeZone,
    ) -> Option<Predictor> {
        let tags = tagging.and_then(|tagging| tagging.find("travel"));
        let away = nights_away(records, range, home);
        if away.is_empty() {
            tags.map(Predictor::Tags)
        } else {
            Some(Predictor::Travel(Self { tags, away }))
        }
    }

    pub(super) fn series(&self, records: &Records, range: Days) -> Series {
        let value = |day: Date| {
            let is_with = self.away.contains(&day)
                || self
                    .tags
                    .as_ref()
                    .is_some_and(|tags| tags.nights.contains(&day));
            let has_zone = records
                .night(day)
                .is_some_and(|night| night.bedtime_end.is_some());
            (is_with || has_zone).then_some((day, is_with.into()))
        };
        range.iter().filter_map(value).collect()
    }
}
