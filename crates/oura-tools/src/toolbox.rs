//! Finds a tool, checks its arguments, and runs it so that it always ends in an answer.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use jiff::tz::{Offset, TimeZone};
use oura_api::{Error, Progress};
use oura_core::sanitise::quoted;
use oura_source::journal::Journals;
use oura_source::{Clock, Intake, NoFolder, Source, SourceError, Sources};
use oura_words::spelling::nearest;
use serde_json::{Map, Value};
use tokio::time::Instant;

use super::{Tool, ToolError, data};
use crate::call::Call;
use crate::reply::{Reply, RowSink};
use crate::request::{Args, ArgumentError};
use crate::{ChatSignIn, ToolboxConfig, Toolset, insights};

/// Lets a list that has met its deadline still put its reply together.
const GRACE: Duration = Duration::from_secs(2);

/// For the export, once the API has used up a call's time.
const LEAST_STAND_IN_TIME: Duration = Duration::from_secs(8);

pub struct Toolbox {
    pub tools: Vec<&'static Tool>,
    pub sources: Sources,
    /// Where the rows of a long table go as they come. Without it, they all go into the reply.
    pub sink: Option<RowSink>,
    /// For a server that can sign its owner in by a link.
    pub chat_sign_in: Option<Arc<dyn ChatSignIn>>,
    intake: Option<Intake>,
    journals: Journals,
    config: ToolboxConfig,
}

impl Toolbox {
    pub fn new(config: ToolboxConfig) -> Result<Self, NoFolder> {
        Ok(Self {
            tools: tools_of(&config.toolsets),
            sources: Sources::new(&config.source)?,
            sink: None,
            chat_sign_in: None,
            intake: Intake::new(&config.source),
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
        self.clock_by(async |clock| self.sources.choose(clock).await.latest_offset(clock).await)
            .await
    }

    async fn clock_by(&self, latest_offset: impl AsyncFnOnce(&Clock) -> Option<Offset>) -> Clock {
        let clock = self.clock();
        if self.config.zone.is_some() || !clock.is_placeless() {
            return clock;
        }
        match tokio::time::timeout(self.config.source.account.patience(), latest_offset(&clock))
            .await
        {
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
        let deadline = Instant::now() + self.config.source.account.call_time;
        let mut losses = None;
        if let Some(intake) = self.intake.as_ref().filter(|_| tool.reads_the_source()) {
            losses = intake
                .ready(self.clock().today(), &progress, deadline)
                .await
                .map_err(ToolError::Intake)?;
        }
        let mut used = None;
        let first = async {
            let clock = if tool.has_dates() {
                self.wearers_clock().await
            } else {
                self.clock()
            };
            let mut source = self.sources.choose(&clock).await;
            source.losses = losses;
            let source = used.insert(Arc::new(source)).clone();
            self.run_on(
                tool,
                args.clone(),
                (source, clock),
                deadline,
                progress.clone(),
            )
            .await
        };
        let outcome = self.guarded(deadline, first).await;
        let failure = match (&outcome, used) {
            (Err(ToolError::Source(SourceError::Oura(Error::TimedOut))), Some(source))
                if source.client().is_none() =>
            {
                return Err(ToolError::OutOfTime);
            }
            (Err(ToolError::Source(SourceError::Oura(error))), Some(source))
                if source.may_need_its_spare() =>
            {
                Some(error.clone())
            }
            // The rows that have gone to a sink cannot be taken back.
            (Ok(_), Some(source)) if self.sink.is_none() => source.total_failure(),
            _ => None,
        };
        let Some(failure) = failure else {
            return outcome;
        };
        let deadline = deadline.max(Instant::now() + LEAST_STAND_IN_TIME);
        self.guarded(
            deadline,
            self.run_on_the_export(tool, args, failure, deadline, progress),
        )
        .await
    }

    /// The whole call once more, so that its dates and notes are those of an export.
    async fn run_on_the_export(
        &self,
        tool: &'static Tool,
        args: Args,
        failure: Error,
        deadline: Instant,
        progress: Progress,
    ) -> Result<Reply, ToolError> {
        let open = async |clock: &Clock| {
            self.sources
                .in_place_of_the_api(clock, failure.clone())
                .await
        };
        let clock = self
            .clock_by(async |clock| open(clock).await?.latest_offset(clock).await)
            .await;
        let source = open(&clock).await.ok_or_else(|| failure.clone())?;
        let past_its_end = ToolError::PastTheExport(failure.clone(), source.known_days().last);
        match self
            .run_on(tool, args, (Arc::new(source), clock), deadline, progress)
            .await
        {
            Ok(reply) if reply.has_nothing_of_an_export() => Err(past_its_end),
            Err(ToolError::Source(_)) => Err(failure.into()),
            outcome => outcome,
        }
    }

    async fn run_on(
        &self,
        tool: &'static Tool,
        args: Args,
        (source, clock): (Arc<Source>, Clock),
        deadline: Instant,
        progress: Progress,
    ) -> Result<Reply, ToolError> {
        tracing::debug!(tool = tool.name, source = source.kind.name(), "called");
        let is_a_list = data::TOOLS.iter().any(|other| other.name == tool.name);
        let mut journal = if is_a_list || tool.writes() {
            Arc::default()
        } else {
            self.journals.current(&clock).await?
        };
        if self.toolsets().contains(&Toolset::Log) {
            Arc::make_mut(&mut journal).takes_entries = true;
        }
        let call = Call {
            tool: tool.name,
            params: tool.params,
            args,
            clock,
            source,
            journal,
            journals: self.journals.clone(),
            chat_sign_in: self.chat_sign_in.clone(),
            reply_tokens: self.config.reply_tokens,
            cache_life: self.config.source.cache_life,
            deadline,
            progress,
            sink: self.sink,
        };
        (tool.run)(&Arc::new(call)).await
    }

    async fn guarded(
        &self,
        deadline: Instant,
        work: impl Future<Output = Result<Reply, ToolError>>,
    ) -> Result<Reply, ToolError> {
        // A sink may be slow to take its rows, as a pager is. Each step before it has a deadline of
        // its own.
        let longest = if self.sink.is_some() {
            Duration::MAX
        } else {
            deadline.duration_since(Instant::now()) + GRACE
        };
        match tokio::time::timeout(longest, AssertUnwindSafe(work).catch_unwind()).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_panic)) => Err(ToolError::Crashed),
            Err(_elapsed) => Err(Error::TimedOut.into()),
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
