//! Finds a tool, checks its arguments, and runs it so that it always ends in an answer.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use jiff::tz::{Offset, TimeZone};
use oura_api::{Error, Progress};
use oura_core::sanitise::quoted;
use oura_source::journal::Journals;
use oura_source::{Clock, NoFolder, SourceError, Sources};
use oura_words::spelling::nearest;
use serde_json::{Map, Value};
use tokio::time::Instant;

use super::{Tool, ToolError, data};
use crate::call::Call;
use crate::reply::{Reply, RowSink};
use crate::request::{Args, ArgumentError};
use crate::{ToolboxConfig, Toolset, insights};

/// Lets a list that has met its deadline still put its reply together.
const GRACE: Duration = Duration::from_secs(2);

pub struct Toolbox {
    pub tools: Vec<&'static Tool>,
    pub sources: Sources,
    /// Where the rows of a long table go as they come. Without it, they all go into the reply.
    pub sink: Option<RowSink>,
    journals: Journals,
    config: ToolboxConfig,
}

impl Toolbox {
    pub fn new(config: ToolboxConfig) -> Result<Self, NoFolder> {
        Ok(Self {
            tools: tools_of(&config.toolsets),
            sources: Sources::new(&config.source)?,
            sink: None,
            journals: Journals::new(&config.source),
            config,
        })
    }

    pub fn toolsets(&self) -> &[Toolset] {
        &self.config.toolsets
    }

    /// In the zone that is set, or else the machine's.
    pub fn clock(&self) -> Clock {
        Clock::read(self.config.zone.as_ref())
    }

    /// The same, but with no zone set and the machine in UTC, the wearer's latest night gives the
    /// zone.
    pub async fn wearers_clock(&self) -> Clock {
        let clock = self.clock();
        if self.config.zone.is_some() || !clock.is_placeless() {
            return clock;
        }
        let latest = async {
            self.sources
                .choose(&clock)
                .await
                .latest_offset(&clock)
                .await
        };
        match tokio::time::timeout(self.config.source.account.patience(), latest).await {
            Ok(Some(offset)) if offset != Offset::UTC => Clock {
                zone: TimeZone::fixed(offset),
                ..clock
            },
            _ => clock,
        }
    }

    pub fn find(&self, name: &str) -> Result<&'static Tool, ArgumentError> {
        self.tools.iter().copied().find(|tool| tool.name == name).ok_or_else(|| {
            let holds = |set: &Toolset| tools_of(&[*set]).iter().any(|tool| tool.name == name);
            if let Some(set) = Toolset::ALL.into_iter().find(holds) {
                let set = set.name();
                return ArgumentError(format!(
                    "`{name}` is in the `{set}` toolset, which is turned off. Add it to --toolsets or OURA_MCP_TOOLSETS."
                ));
            }
            let hint = nearest(name, self.tools.iter().map(|tool| tool.name)).map_or_else(
                || "List the tools to see their names.".to_owned(),
                |near| format!("Did you mean `{near}`?"),
            );
            ArgumentError(format!("There is no tool {}. {hint}", quoted(name)))
        })
    }

    /// Dropping the future cancels the call, though never a refresh that it started.
    pub async fn run(
        &self,
        name: &str,
        arguments: Map<String, Value>,
        progress: Progress,
    ) -> Result<Reply, ToolError> {
        self.run_tool(self.find(name)?, arguments, progress).await
    }

    pub async fn run_tool(
        &self,
        tool: &'static Tool,
        arguments: Map<String, Value>,
        progress: Progress,
    ) -> Result<Reply, ToolError> {
        let started = Instant::now();
        let outcome = self.run_guarded(tool, arguments, progress).await;
        match &outcome {
            Ok(_) => tracing::info!(tool = tool.name, took = ?started.elapsed(), "answered"),
            Err(error) => {
                tracing::warn!(tool = tool.name, cause = error.kind(), took = ?started.elapsed(), "failed")
            }
        }
        outcome
    }

    async fn run_guarded(
        &self,
        tool: &'static Tool,
        arguments: Map<String, Value>,
        progress: Progress,
    ) -> Result<Reply, ToolError> {
        let args = Args::check(tool.params, arguments)?;
        let reply_tokens = self.config.reply_tokens;
        let cache_life = self.config.source.cache_life;
        let account = &self.config.source.account;
        let deadline = Instant::now() + account.call_time;
        let mut is_remote = true;
        let guarded = AssertUnwindSafe(async {
            let clock = if tool.has_dates() {
                self.wearers_clock().await
            } else {
                self.clock()
            };
            let source = self.sources.choose(&clock).await;
            tracing::debug!(tool = tool.name, source = source.kind.name(), "called");
            is_remote = source.client().is_some();
            let Tool {
                name, params, run, ..
            } = tool;
            let is_a_list = data::TOOLS.iter().any(|other| other.name == *name);
            let mut journal = if is_a_list || tool.writes() {
                Arc::default()
            } else {
                self.journals.current(&clock).await?
            };
            if self.toolsets().contains(&Toolset::Log) {
                Arc::make_mut(&mut journal).takes_entries = true;
            }
            let call = Call {
                tool: name,
                params,
                args,
                clock,
                source: Arc::new(source),
                journal,
                journals: self.journals.clone(),
                reply_tokens,
                cache_life,
                deadline,
                progress,
                sink: self.sink,
            };
            run(&Arc::new(call)).await
        });
        // A sink may be slow to take its rows, as a pager is. Each step before it has a deadline of
        // its own.
        let longest = if self.sink.is_some() {
            Duration::MAX
        } else {
            account.call_time + GRACE
        };
        let outcome = match tokio::time::timeout(longest, guarded.catch_unwind()).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_panic)) => Err(ToolError::Crashed),
            Err(_elapsed) => Err(Error::TimedOut.into()),
        };
        match outcome {
            Err(ToolError::Source(SourceError::Oura(Error::TimedOut))) if !is_remote => {
                Err(ToolError::OutOfTime)
            }
            outcome => outcome,
        }
    }
}

/// The tools of those sets.
pub fn tools_of(toolsets: &[Toolset]) -> Vec<&'static Tool> {
    let mut tools = Vec::new();
    for toolset in toolsets {
        match toolset {
            Toolset::Insights => tools.extend(insights::TOOLS),
            Toolset::Data => tools.extend(&data::TOOLS),
            Toolset::Log => tools.push(&crate::log::TOOL),
        }
    }
    tools
}
