//! A simulator, a scratch home, and the executables pointed at both. Nothing here can reach Oura or a real keyring.
//!
//! Every byte that a process writes is searched for the simulator's secrets, so every test is also a test for leaks.

pub mod documents;
mod files;
pub mod http;
mod picture;
mod process;
mod server;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_sim::{Behaviour, Simulator, Wearer};
use serde_json::Value;
use tempfile::TempDir;

pub use picture::{Picture, assert_tidy, labels};
pub use process::{Ended, Process};
pub use server::Server;

/// The simulated wearer's history ends here, so that tests read the same data on any day.
pub const END_OF_HISTORY: &str = "2026-06-15T12:00:00Z";

pub struct Rig {
    pub sim: Simulator,
    pub wearer: Wearer,
    executable: String,
    home: TempDir,
    variables: BTreeMap<&'static str, String>,
}

impl Rig {
    pub fn new() -> Self {
        Self::in_zone("UTC")
    }

    /// Signed in, as a wearer who lives in `zone`.
    pub fn in_zone(zone: &str) -> Self {
        let rig = Self::signed_out_in(zone);
        rig.write_session(&rig.sim.session());
        rig
    }

    /// In a zone where it is about noon, so that "today" cannot change during a test.
    pub fn at_noon() -> (Self, Date) {
        let offset = 12 - TimeZone::UTC.to_datetime(Timestamp::now()).hour();
        let zone = format!("Etc/GMT{:+}", -offset);
        (Self::in_zone(&zone), Timestamp::now().in_tz(&zone).unwrap().date())
    }

    pub fn signed_out() -> Self {
        Self::signed_out_in("UTC")
    }

    fn signed_out_in(zone: &str) -> Self {
        let wearer = Wearer::new(1, TimeZone::get(zone).unwrap(), END_OF_HISTORY.parse().unwrap());
        Self::of_wearer(wearer).with("OURA_MCP_TIMEZONE", zone)
    }

    /// Signed in as `wearer`.
    pub fn as_wearer(wearer: Wearer) -> Self {
        let rig = Self::of_wearer(wearer);
        rig.write_session(&rig.sim.session());
        rig
    }

    fn of_wearer(wearer: Wearer) -> Self {
        let variables = [("OURA_MCP_SESSION_STORE", "file"), ("OURA_MCP_TIMEZONE", "UTC")];
        Self {
            sim: Simulator::start(wearer.clone(), Behaviour::default(), 0).unwrap(),
            wearer,
            executable: env!("CARGO_BIN_EXE_oura-mcp-server").to_owned(),
            home: TempDir::new().unwrap(),
            variables: variables.map(|(name, value)| (name, value.into())).into(),
        }
    }

    /// With another build of the server.
    pub fn with_executable(self, executable: &str) -> Self {
        Self { executable: executable.to_owned(), ..self }
    }

    pub fn executable(&self) -> &str {
        &self.executable
    }

    pub fn with(mut self, variable: &'static str, value: impl ToString) -> Self {
        self.variables.insert(variable, value.to_string());
        self
    }

    pub fn with_both_token_endpoints(self) -> Self {
        let urls = self.sim.token_urls();
        self.with("OURA_MCP_TOKEN_URL", urls)
    }

    pub fn zone(&self) -> &str {
        &self.variables["OURA_MCP_TIMEZONE"]
    }

    pub fn home(&self) -> &std::path::Path {
        self.home.path()
    }

    pub fn folder(&self) -> PathBuf {
        self.home().join(".oura-mcp-server")
    }

    /// As the Python server left it: the file, with nothing beside it.
    pub fn write_session(&self, session: &Value) {
        std::fs::create_dir_all(self.folder()).unwrap();
        let draft = self.home().join("draft");
        std::fs::write(&draft, session.to_string()).unwrap();
        std::fs::rename(draft, self.folder().join("session.json")).unwrap();
    }

    pub fn session(&self) -> Option<Value> {
        Some(serde_json::from_slice(&std::fs::read(self.folder().join("session.json")).ok()?).unwrap())
    }

    pub fn expire_session(&self) -> Value {
        let mut session = self.session().unwrap();
        session["expires_at"] = 1000.5.into();
        self.write_session(&session);
        self.sim.expire_access_tokens();
        session
    }

    pub fn refreshes(&self) -> usize {
        self.sim.seen("token").iter().filter(|seen| seen.params["grant_type"] == "refresh_token").count()
    }

    pub fn command(&self, executable: &str, args: &[&str]) -> Command {
        let mut command = Command::new(executable);
        // Windows cannot open a socket without SYSTEMROOT.
        command.args(args).env_clear().envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command.env("HOME", self.home()).env("USERPROFILE", self.home()).current_dir(self.home());
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.home().join("bus").display()));
        command.env("OURA_MCP_API_URL", self.sim.origin()).envs(&self.variables);
        command
    }

    pub fn spawn(&self, args: &[&str]) -> Process {
        Process::spawn(self.command(&self.executable, args))
    }

    pub fn run(&self, args: &[&str]) -> Ended {
        self.spawn(args).finish()
    }

    pub fn server(&self) -> Server {
        Server::initialize(self.spawn(&[]))
    }

    /// One successful call, to a server of its own.
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.server().call(tool, arguments)
    }

    /// The text of one failed call, to a server of its own.
    pub fn fail(&self, tool: &str, arguments: Value) -> String {
        self.server().fail(tool, arguments)
    }

    /// Every reply to a call, following `next_token` through two servers in turn.
    pub fn pages(&self, tool: &str, mut arguments: Value) -> Vec<Value> {
        let mut servers = [self.server(), self.server()];
        let mut replies: Vec<Value> = Vec::new();
        while replies.last().is_none_or(|reply| reply["truncated"] == true) {
            let reply = servers[replies.len() % 2].call(tool, arguments.clone());
            assert_eq!(reply["truncated"] == true, reply["next_token"].is_string());
            assert_eq!(reply["count"], data(&reply).len());
            arguments["next_token"] = reply["next_token"].clone();
            replies.push(reply);
            assert!(replies.len() < 1000, "the replies do not end");
        }
        replies
    }

    pub fn all_rows(&self, tool: &str, arguments: Value) -> Vec<Value> {
        self.pages(tool, arguments).iter().flat_map(data).cloned().collect()
    }
}

pub fn data(reply: &Value) -> &[Value] {
    reply["data"].as_array().unwrap_or_else(|| panic!("no data in {reply}"))
}

/// One field of every row.
pub fn column(reply: &Value, field: &str) -> Value {
    data(reply).iter().map(|row| row[field].clone()).collect()
}

pub fn notes(reply: &Value) -> String {
    reply["notes"].as_array().into_iter().flatten().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
