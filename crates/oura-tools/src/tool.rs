//! What a tool is, and how it can fail.

use std::sync::Arc;

use futures::future::BoxFuture;
use oura_core::Unreadable;
use oura_source::SourceError;
use oura_source::compute::Stopped;
use oura_words::advice;

use crate::call::Call;
use crate::insights::experiment;
use crate::reply::Reply;
use crate::request::{ArgumentError, Kind, Param};
use crate::sql::QueryError;

pub const END_DATE: Param = Param::new("end_date", Kind::Text, "Default: today");

/// Every tool only reads, but for `log_entry`.
pub struct Tool {
    pub name: &'static str,
    pub title: &'static str,
    /// Short, since every conversation pays for it. It teaches what a model would otherwise get
    /// wrong.
    pub description: &'static str,
    pub params: &'static [Param],
    pub run: for<'a> fn(&'a Arc<Call>) -> BoxFuture<'a, Result<Reply, ToolError>>,
}

impl Tool {
    pub fn takes(&self, argument: &str) -> bool {
        Param::is_among(argument, self.params)
    }

    pub fn writes(&self) -> bool {
        self.name == crate::log::TOOL.name
    }

    /// Whether it answers from the wearer's data.
    pub(crate) fn reads_the_source(&self) -> bool {
        !self.writes() && self.name != "setup_authentication"
    }

    /// Whether its reply can be saved as a calendar.
    pub fn has_calendar(&self) -> bool {
        [experiment::plan::TOOL.name, experiment::result::TOOL.name].contains(&self.name)
    }

    /// Whether its answer can depend on the wearer's zone.
    pub(crate) fn has_dates(&self) -> bool {
        !self.params.is_empty() && !self.takes("document_id")
    }
}

/// The message says what happened and what to do.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error(transparent)]
    Argument(#[from] ArgumentError),
    #[error("{}", advice::explain_source(.0))]
    Source(#[from] SourceError),
    #[error("{0} Nothing was logged.")]
    Log(#[from] oura_history::journal::log::LogError),
    #[error("{}", advice::explain_intake(.0))]
    Intake(oura_source::IntakeError),
    /// The API failed, and the export ends before the days that were asked for.
    #[error("{} Your export has nothing for these days: it ends on {}.", advice::explain_beside_an_export(.0), .1)]
    PastTheExport(oura_api::Error, jiff::civil::Date),
    #[error("{0}")]
    SignIn(String),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(
        "The chart could not be drawn ({0}), which is a fault in oura-mcp-server. Please report it."
    )]
    Raster(#[from] oura_chart::RasterError),
    /// For work of our own. Oura's silence is a `Source` error.
    #[error("The call ran out of time. Try again with a shorter range.")]
    OutOfTime,
    #[error(
        "This tool crashed, which is a fault in oura-mcp-server. Other calls still work. Please report it."
    )]
    Crashed,
}

impl ToolError {
    /// For the log. The message may quote an argument.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Argument(_) => "argument",
            Self::Source(SourceError::Oura(error)) => error.kind(),
            Self::PastTheExport(error, _) => error.kind(),
            Self::SignIn(_) => "sign-in",
            Self::Source(_) | Self::Intake(_) => "history",
            Self::Log(_) => "log",
            Self::Query(_) => "query",
            Self::Raster(_) | Self::Crashed => "crash",
            Self::OutOfTime => "out of time",
        }
    }
}

impl From<oura_api::Error> for ToolError {
    fn from(error: oura_api::Error) -> Self {
        Self::Source(error.into())
    }
}

impl From<Stopped> for ToolError {
    fn from(_: Stopped) -> Self {
        Self::OutOfTime
    }
}

impl From<Unreadable> for ToolError {
    fn from(unreadable: Unreadable) -> Self {
        Self::Source(unreadable.into())
    }
}
