//! The documents that analyses read, kept as parsed records.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_analysis::{Records, Route};
use oura_api::Error;
use oura_core::{Documents, EARLIEST_DAY, Unreadable};
use oura_history::HistoryError;

use super::parts::Weighed;
use crate::SourceError;

/// What a parsed document takes beside its text.
const RECORD_BYTES: usize = 400;
pub const UNEXPECTED_TYPE: &str = "a field has an unexpected type";

/// A part has the fields of every metric, whichever was asked for, so that it also serves the next
/// question.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub route: Route,
    /// Those that it has beside them, such as time series.
    pub more_fields: BTreeSet<&'static str>,
}

pub(crate) struct Part {
    pub records: Records,
    /// That of each document.
    pub days: Vec<Date>,
    bytes: usize,
}

impl Weighed for Part {
    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Part {
    /// It is only ever shared from, and so has no use for the time of day.
    pub fn empty() -> Self {
        Self {
            records: Records::new(EARLIEST_DAY.into()),
            days: Vec::new(),
            bytes: 0,
        }
    }

    pub fn add(&mut self, route: Route, day: Date, json: &str) -> Result<(), SourceError> {
        self.bytes += RECORD_BYTES + json.len();
        self.days.push(day);
        self.records
            .add(route, day, json)
            .map_err(|error| match error.is_data() {
                true => Error::Unreadable(Unreadable {
                    route: route.name(),
                    problem: UNEXPECTED_TYPE,
                })
                .into(),
                // Only the history gives text that has not been parsed before.
                false => HistoryError::Damaged(error.to_string()).into(),
            })
    }

    pub fn of(route: Route, documents: &Documents) -> Result<Self, SourceError> {
        let mut part = Self::empty();
        documents
            .iter()
            .try_for_each(|document| part.add(route, document.day(), document.json()))?;
        Ok(part)
    }
}
