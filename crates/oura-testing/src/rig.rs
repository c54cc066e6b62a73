//! A simulator and a scratch home.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_sim::{Behaviour, Simulator, Wearer};
use serde_json::Value;
use tempfile::TempDir;

/// The simulated wearer's history ends here, so that tests read the same data on any day.
pub const END_OF_HISTORY: &str = "2026-06-15T12:00:00Z";

pub struct Rig {
    pub sim: Simulator,
    pub wearer: Wearer,
    home: TempDir,
    variables: BTreeMap<&'static str, String>,
}

impl Default for Rig {
    fn default() -> Self {
        Self::new()
    }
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
        (
            Self::in_zone(&zone),
            Timestamp::now().in_tz(&zone).unwrap().date(),
        )
    }

    pub fn signed_out() -> Self {
        Self::signed_out_in("UTC")
    }

    fn signed_out_in(zone: &str) -> Self {
        let wearer = Wearer::new(
            1,
            TimeZone::get(zone).unwrap(),
            END_OF_HISTORY.parse().unwrap(),
        );
        Self::of_wearer(wearer).with("OURA_MCP_TIMEZONE", zone)
    }

    /// Signed in as `wearer`.
    pub fn as_wearer(wearer: Wearer) -> Self {
        let rig = Self::of_wearer(wearer);
        rig.write_session(&rig.sim.session());
        rig
    }

    fn of_wearer(wearer: Wearer) -> Self {
        let variables = [
            ("OURA_MCP_SESSION_STORE", "file"),
            ("OURA_MCP_TIMEZONE", "UTC"),
        ];
        Self {
            sim: Simulator::start(wearer.clone(), Behaviour::default(), 0).unwrap(),
            wearer,
            home: TempDir::new().unwrap(),
            variables: variables.map(|(name, value)| (name, value.into())).into(),
        }
    }

    pub fn with(mut self, variable: &'static str, value: impl ToString) -> Self {
        self.variables.insert(variable, value.to_string());
        self
    }

    pub fn with_both_token_endpoints(self) -> Self {
        let urls = self.sim.token_urls();
        self.with("OURA_MCP_TOKEN_URL", urls)
    }

    /// The settings, as the executable would get them.
    pub fn variables(&self) -> &BTreeMap<&'static str, String> {
        &self.variables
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
        Some(
            serde_json::from_slice(&std::fs::read(self.folder().join("session.json")).ok()?)
                .unwrap(),
        )
    }

    pub fn expire_session(&self) -> Value {
        let mut session = self.session().unwrap();
        session["expires_at"] = 1000.5.into();
        self.write_session(&session);
        self.sim.expire_access_tokens();
        session
    }

    pub fn refreshes(&self) -> usize {
        self.sim
            .seen("token")
            .iter()
            .filter(|seen| seen.params["grant_type"] == "refresh_token")
            .count()
    }
}
