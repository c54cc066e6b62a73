//! Replies as types, and how they are made to fit: the token budget, reading a range in parts, and
//! continuing where a reply ended.

mod blocks;
mod budget;
mod columns;
mod cursor;
mod fields;
mod gaps;
mod insight;
mod list;
mod list_reply;
mod page;
mod picture;

use oura_source::{Limit, SourceKind};
use oura_study::Caveat;
use serde_json::{Map, Value};

pub use blocks::Block;
pub use budget::{DEFAULT_TOKENS, Size};
pub use columns::{Pick, Shown};
pub use cursor::seal;
pub use fields::{DateRange, Named, SourceDays, fields_of, number, to_tenths};
pub use gaps::{Expected, notes as gap_notes};
pub use insight::{
    Body, Estimate, Finding, Findings, InTerminal, Insight, Records, RowSink, Stats, Table,
};
pub use list::{Additions, List};
pub use list_reply::{ListFields, ListReply};
pub use page::{Page, Part, Row, growing};
pub use picture::Picture;

/// The field that names the series left out of a document, or of a list.
pub const OMITTED_SERIES: &str = "omitted_time_series";

/// What a tool answers with.
#[derive(Debug)]
pub enum Reply {
    List(Box<ListReply>),
    Insight(Box<Insight>),
    /// One of Oura's documents, or the fields of a status.
    Record(Map<String, Value>),
    Prose(String),
    Picture(Picture),
    Report(Report),
}

impl From<Insight> for Reply {
    fn from(insight: Insight) -> Self {
        Self::Insight(Box::new(insight))
    }
}

impl Reply {
    /// Whether the export that it is from lacks all that was asked for.
    pub(crate) fn has_nothing_of_an_export(&self) -> bool {
        match self {
            Self::List(list) => list.count == 0 && list.is_past_the_export,
            Self::Insight(insight) => insight
                .caveats
                .iter()
                .any(|caveat| matches!(caveat, Caveat::Limit(Limit::AfterEnd))),
            _ => false,
        }
    }

    /// The object that a client gets, if it gets one.
    pub fn json(&self) -> Option<Value> {
        match self {
            Self::List(list) => Some(fields_of(list).into()),
            Self::Insight(insight) => Some(fields_of(insight).into()),
            Self::Record(fields) => Some(fields.clone().into()),
            Self::Prose(_) | Self::Picture(_) | Self::Report(_) => None,
        }
    }
}

/// A whole HTML page, and what to tell the one who asked for it.
#[derive(Debug)]
pub struct Report {
    pub html: String,
    /// Its dates, and how many of them have data.
    pub extent: String,
    /// Sentences on what is in it beside the ring's readings, and what was left out as private.
    pub contents: Vec<String>,
    pub notes: Vec<String>,
    pub source: SourceKind,
}
