//! The reply of a tool that lists documents.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{DateRange, Named, Pick, SourceDays, fields_of};

#[derive(Debug, Serialize)]
pub struct ListReply {
    pub(super) tool: &'static str,
    pub(super) args: Map<String, Value>,
    pub(super) source: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) sources: Vec<SourceDays>,
    pub(super) count: usize,
    pub(super) truncated: bool,
    pub next_token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) history: Option<DateRange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) timezone: Option<String>,
    #[serde(flatten)]
    pub fields: ListFields,
    /// In a truncated reply, the last says so.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) notes: Vec<String>,
    /// It comes last, so that a reader meets the caveats first.
    pub data: Vec<Value>,
    #[serde(skip)]
    pub(super) is_past_the_export: bool,
    #[serde(skip)]
    pub terminal_columns: &'static [Pick],
}

impl ListReply {
    /// The notes that still hold for a reader who follows `next_token` to the end.
    pub fn lasting_notes(&self) -> &[String] {
        &self.notes[..self.notes.len() - usize::from(self.truncated)]
    }

    /// Without copying the documents.
    pub fn into_json(mut self) -> Value {
        let data = std::mem::take(&mut self.data);
        let mut fields = fields_of(&self);
        fields.insert("data".to_owned(), data.into());
        fields.into()
    }
}

/// The fields that only some lists have.
#[derive(Debug, Default, Serialize)]
pub struct ListFields {
    /// For each route that failed, the reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unavailable: Option<Named<String>>,
    /// The routes that were read only in part, for programs written against the Python server. Here
    /// a route is read whole or is `unavailable`, so there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub truncated_sources: Option<Vec<&'static str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub omitted_time_series: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample_count: Option<usize>,
    /// Of the ring in use; null if that cannot be told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current_id: Option<Option<String>>,
}
