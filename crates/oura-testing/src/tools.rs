//! The tools, called in the test's own process.

use std::sync::LazyLock;
use std::time::Duration;

use oura_api::{Endpoints, Progress};
use oura_source::{Account, DemoWearer, SourceConfig, SourceKind};
use oura_tools::reply::{Insight, Reply};
use oura_tools::{Tool, Toolbox, ToolboxConfig, Toolset, report};
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::{Picture, Rig, assert_no_secret, data};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// One toolbox, which keeps what it has read between calls as a server does.
pub struct Tools(Toolbox);

impl Tools {
    /// The reply, or the text of the error.
    fn run(&self, tool: &'static Tool, arguments: Value) -> Result<Reply, String> {
        let arguments = serde_json::from_value(arguments).unwrap();
        let outcome = RUNTIME.block_on(self.0.run_tool(tool, arguments, Progress::default()));
        outcome.map_err(|error| error.to_string())
    }

    #[track_caller]
    fn reply(&self, tool: &str, arguments: Value) -> Reply {
        match self.run(self.0.find(tool).unwrap(), arguments.clone()) {
            Ok(reply) => reply,
            Err(error) => panic!("{tool} failed on {arguments}: {error}"),
        }
    }

    /// The object that a client gets.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        let reply = self
            .reply(tool, arguments)
            .json()
            .expect("the reply is no object");
        assert_no_secret(&reply.to_string());
        reply
    }

    /// The object that a client gets, or the text of the error.
    pub fn try_call(&self, tool: &str, arguments: Value) -> Result<Value, String> {
        let reply = self.run(self.0.find(tool).unwrap(), arguments)?;
        Ok(reply.json().expect("the reply is no object"))
    }

    /// An object as its text, or a chart's caption and picture; or else the text of the error.
    pub fn outcome(&self, tool: &str, arguments: Value) -> Result<String, String> {
        Ok(match self.run(self.0.find(tool).unwrap(), arguments)? {
            Reply::Picture(picture) => format!("{}\n{}", picture.caption, picture.svg),
            reply => reply.json().expect("the reply is no object").to_string(),
        })
    }

    /// The text of the error.
    #[track_caller]
    pub fn fail(&self, tool: &str, arguments: Value) -> String {
        let found = self.0.find(tool).map_err(|error| error.to_string());
        let error = found
            .and_then(|tool| self.run(tool, arguments))
            .expect_err("the call succeeded");
        assert_no_secret(&error);
        assert!(error.chars().count() < 500, "a long error: {error}");
        error
    }

    #[track_caller]
    pub fn insight(&self, tool: &str, arguments: Value) -> Insight {
        match self.reply(tool, arguments) {
            Reply::Insight(insight) => *insight,
            other => panic!("{tool} gave no insight: {other:?}"),
        }
    }

    #[track_caller]
    pub fn picture(&self, arguments: Value) -> Picture {
        match self.reply("render_chart", arguments) {
            Reply::Picture(picture) => {
                Picture::checked(picture.caption, picture.png, &picture.view)
            }
            other => panic!("no picture: {other:?}"),
        }
    }

    /// The page of the report.
    #[track_caller]
    pub fn report(&self, arguments: Value) -> String {
        match self.run(&report::TOOL, arguments) {
            Ok(Reply::Report(report)) => report.html,
            other => panic!("no report: {other:?}"),
        }
    }
}

impl Rig {
    pub fn tools(&self) -> Tools {
        Tools(Toolbox::new(self.config()).unwrap())
    }

    fn config(&self) -> ToolboxConfig {
        let token_urls = self
            .variables()
            .get("OURA_MCP_TOKEN_URL")
            .map(String::as_str);
        let endpoints = Endpoints::new(Some(&self.sim.origin()), None, token_urls).unwrap();
        let mut config = ToolboxConfig::of(SourceConfig::of(
            None,
            Account::in_folder(self.folder(), endpoints),
        ));
        for (variable, value) in self.variables() {
            let source = &mut config.source;
            match *variable {
                "OURA_MCP_TOKEN_URL" => {}
                "OURA_MCP_EXPORT" => source.export = Some(self.home().join(value)),
                "OURA_MCP_JOURNAL" => source.journal = Some(self.home().join(value)),
                "OURA_MCP_LOGGING" => config.toolsets.push(Toolset::Log),
                "OURA_MCP_SESSION_STORE" => assert_eq!(value, "file"),
                "OURA_MCP_TIMEZONE" => config.zone = Some(jiff::tz::TimeZone::get(value).unwrap()),
                "OURA_MCP_MAX_REPLY_TOKENS" => config.reply_tokens = value.parse().unwrap(),
                "OURA_MCP_CACHE_SECONDS" => {
                    source.cache_life = Duration::from_secs(value.parse().unwrap())
                }
                "OURA_MCP_CALL_SECONDS" => {
                    source.account.call_time = Duration::from_secs(value.parse().unwrap())
                }
                "OURA_MCP_SOURCE" => {
                    source.named = SourceKind::ALL
                        .into_iter()
                        .find(|kind| kind.name() == value)
                }
                "OURA_MCP_DEMO_WEARER" => {
                    source.demo_wearer = DemoWearer::ALL
                        .into_iter()
                        .find(|each| each.name() == value)
                        .unwrap();
                }
                _ => panic!("only the executable reads {variable}"),
            }
        }
        config
    }

    /// One successful call, with nothing in memory.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.tools().call(tool, arguments)
    }

    /// The text of one failed call.
    #[track_caller]
    pub fn fail(&self, tool: &str, arguments: Value) -> String {
        self.tools().fail(tool, arguments)
    }

    #[track_caller]
    pub fn insight(&self, tool: &str, arguments: Value) -> Insight {
        self.tools().insight(tool, arguments)
    }

    #[track_caller]
    pub fn picture(&self, arguments: Value) -> Picture {
        self.tools().picture(arguments)
    }

    /// Every reply to a call, following `next_token` through two toolboxes in turn.
    pub fn pages(&self, tool: &str, mut arguments: Value) -> Vec<Value> {
        let toolboxes = [self.tools(), self.tools()];
        let mut replies: Vec<Value> = Vec::new();
        while replies
            .last()
            .is_none_or(|reply| reply["truncated"] == true)
        {
            let reply = toolboxes[replies.len() % 2].call(tool, arguments.clone());
            assert_eq!(reply["truncated"] == true, reply["next_token"].is_string());
            assert_eq!(reply["count"], data(&reply).len());
            arguments["next_token"] = reply["next_token"].clone();
            replies.push(reply);
            assert!(replies.len() < 1000, "the replies do not end");
        }
        replies
    }

    pub fn all_rows(&self, tool: &str, arguments: Value) -> Vec<Value> {
        self.pages(tool, arguments)
            .iter()
            .flat_map(data)
            .cloned()
            .collect()
    }
}
