//! The tools, and the running of one. MCP and the `call` command both come through `Toolbox`.

mod data;
mod insights;
mod toolbox;

use futures::future::BoxFuture;

pub use data::auth::{SignInStatus, sign_in_status};
pub use insights::{CHART_TOOL, REPORT};
pub use toolbox::Toolbox;

use crate::advice;
use crate::call::Call;
use crate::reply::Reply;
use crate::request::{ArgumentError, Kind, Param};
use crate::settings::Toolset;
use crate::source::SourceError;
use crate::sql::QueryError;

const END_DATE: Param = Param::new("end_date", Kind::Text, "Inclusive. Default: today");

/// Every tool only reads.
pub struct Tool {
    pub name: &'static str,
    pub title: &'static str,
    /// Short, since every conversation pays for it. It teaches what a model would otherwise get wrong.
    pub description: &'static str,
    pub params: &'static [Param],
    pub run: for<'a> fn(&'a Call) -> BoxFuture<'a, Result<Reply, ToolError>>,
}

impl Tool {
    pub fn takes(&self, argument: &str) -> bool {
        Param::is_among(argument, self.params)
    }
}

/// The message says what happened and what to do.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error(transparent)]
    Argument(#[from] ArgumentError),
    #[error("{}", advice::explain_source(.0))]
    Source(#[from] SourceError),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error("The chart could not be drawn ({0}), which is a fault in oura-mcp-server. Please report it.")]
    Raster(#[from] oura_chart::RasterError),
    /// For a source that is not Oura.
    #[error("The call ran out of time. Try again with a shorter range.")]
    OutOfTime,
    #[error("This tool crashed, which is a fault in oura-mcp-server. Other calls still work. Please report it.")]
    Crashed,
}

impl From<oura_api::Error> for ToolError {
    fn from(error: oura_api::Error) -> Self {
        Self::Source(error.into())
    }
}

/// The tools of those sets.
pub fn of(toolsets: &[Toolset]) -> Vec<&'static Tool> {
    let table = |toolset: &Toolset| -> &'static [Tool] {
        match toolset {
            Toolset::Insights => &insights::TOOLS,
            Toolset::Data => &data::TOOLS,
        }
    };
    toolsets.iter().flat_map(table).collect()
}
