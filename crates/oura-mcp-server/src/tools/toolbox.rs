//! Finds a tool, checks its arguments, and runs it so that it always ends in an answer.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use oura_api::Progress;
use serde_json::{Map, Value};
use tokio::time::Instant;

use super::{Call, Tool, ToolError};
use crate::reply::Reply;
use crate::request::{Args, ArgumentError, Clock, nearest, quoted};
use crate::settings::{SettingError, Settings, Toolset};
use crate::source::Source;

/// Lets a list that has met its deadline still put its reply together.
const GRACE: Duration = Duration::from_secs(2);

pub struct Toolbox {
    pub tools: Vec<&'static Tool>,
    pub source: Arc<Source>,
    settings: Settings,
}

impl Toolbox {
    pub fn new(settings: Settings) -> Result<Self, SettingError> {
        Ok(Self { tools: super::of(&settings.toolsets), source: Arc::new(Source::new(&settings)?), settings })
    }

    #[cfg(test)]
    pub fn with_tools(tools: &'static [Tool], settings: Settings) -> Self {
        Self { tools: tools.iter().collect(), ..Self::new(settings).unwrap() }
    }

    pub fn toolsets(&self) -> &[Toolset] {
        &self.settings.toolsets
    }

    pub fn clock(&self) -> Clock {
        Clock::read(self.settings.zone.as_ref())
    }

    fn find(&self, name: &str) -> Result<&'static Tool, ArgumentError> {
        self.tools.iter().copied().find(|tool| tool.name == name).ok_or_else(|| {
            let holds = |set: &Toolset| super::of(&[*set]).iter().any(|tool| tool.name == name);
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
    pub async fn run(&self, name: &str, arguments: Map<String, Value>, progress: Progress) -> Result<Reply, ToolError> {
        let tool = self.find(name)?;
        let call = Call {
            tool,
            args: Args::check(tool.params, arguments)?,
            clock: self.clock(),
            source: self.source.clone(),
            reply_tokens: self.settings.reply_tokens,
            cache_life: self.settings.cache_life,
            deadline: Instant::now() + self.settings.account.call_time,
            progress,
        };
        let guarded = AssertUnwindSafe(async { (tool.run)(&call).await }).catch_unwind();
        match tokio::time::timeout_at(call.deadline + GRACE, guarded).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_panic)) => Err(ToolError::Crashed),
            Err(_elapsed) => Err(oura_api::Error::TimedOut.into()),
        }
    }
}
