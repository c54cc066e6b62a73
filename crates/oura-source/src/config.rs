//! Which source a process reads, and where the account's things are.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use oura_api::{Endpoints, Http, Keeper, StoreChoice, Vault};
use oura_history::History;
use oura_history::journal::Links;
use oura_sim::Wearer;

use super::Clock;

pub const DEFAULT_CACHE_SECONDS: u32 = 300;
/// Most clients give up at 60 seconds.
pub const DEFAULT_CALL_SECONDS: u32 = 45;

pub struct SourceConfig {
    /// Nothing for the owner's own data: the API, the export, or both together.
    pub named: Option<SourceKind>,
    pub demo_wearer: DemoWearer,
    pub cache_life: Duration,
    pub account: Account,
    /// An export to import whenever it has changed.
    pub export: Option<PathBuf>,
    /// A journal to read beside those that are linked.
    pub journal: Option<PathBuf>,
}

impl SourceConfig {
    /// With the defaults for all else.
    pub fn of(named: Option<SourceKind>, account: Account) -> Self {
        let cache_life = Duration::from_secs(DEFAULT_CACHE_SECONDS.into());
        Self {
            named,
            demo_wearer: DemoWearer::Default,
            cache_life,
            account,
            export: None,
            journal: None,
        }
    }

    /// The API, if none is named.
    pub fn kind(&self) -> SourceKind {
        self.named.unwrap_or(SourceKind::Api)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// Your own account, through Oura's API
    Api,
    /// Oura's sandbox, whose values are nonsense
    Sandbox,
    /// Your own export, once it has been imported
    Export,
    /// An invented wearer, built in and offline
    Demo,
}

impl SourceKind {
    pub const ALL: [Self; 4] = [Self::Api, Self::Sandbox, Self::Export, Self::Demo];

    pub fn name(self) -> &'static str {
        match self {
            Self::Api => "api",
            Self::Sandbox => "sandbox",
            Self::Export => "export",
            Self::Demo => "demo",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DemoWearer {
    #[default]
    Default,
    /// One with a menstrual cycle
    Cycle,
    /// One who forgets tags, and whose habits follow their nights
    Untidy,
}

impl DemoWearer {
    pub const ALL: [Self; 3] = [Self::Default, Self::Cycle, Self::Untidy];

    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Cycle => "cycle",
            Self::Untidy => "untidy",
        }
    }

    /// In the clock's zone, and up to its moment.
    pub fn living_by(self, clock: &Clock) -> Wearer {
        match self {
            Self::Default => Wearer::demo(clock.zone.clone(), clock.now),
            Self::Cycle => Wearer::second_demo(clock.zone.clone(), clock.now),
            Self::Untidy => Wearer::untidy_demo(clock.zone.clone(), clock.now),
        }
    }
}

/// What reaching Oura, the stored sign-in and the history needs.
#[derive(Clone)]
pub struct Account {
    pub endpoints: Endpoints,
    /// How long a tool call may take.
    pub call_time: Duration,
    /// The session folder, if it is not the default.
    pub chosen_folder: Option<PathBuf>,
    /// Nothing on a machine without a home folder.
    pub default_folder: Option<PathBuf>,
    pub store: StoreChoice,
}

#[derive(Debug, thiserror::Error)]
#[error("There is no home folder. Set OURA_MCP_SESSION_DIR.")]
pub struct NoFolder;

impl Account {
    /// One that keeps everything in `folder`, and never touches a keyring.
    pub fn in_folder(folder: PathBuf, endpoints: Endpoints) -> Self {
        Self {
            endpoints,
            call_time: Duration::from_secs(DEFAULT_CALL_SECONDS.into()),
            chosen_folder: Some(folder),
            default_folder: None,
            store: StoreChoice::File,
        }
    }

    /// How long one request or keyring call may stay silent: short enough to try twice within a
    /// call and still answer.
    pub fn patience(&self) -> Duration {
        self.call_time / 3
    }

    pub fn folder(&self) -> Result<PathBuf, NoFolder> {
        self.chosen_folder
            .clone()
            .or_else(|| self.default_folder.clone())
            .ok_or(NoFolder)
    }

    pub fn keeper(&self, http: Http) -> Result<Arc<Keeper>, NoFolder> {
        let vault = Vault::new(
            self.folder()?,
            self.default_folder.clone(),
            self.store,
            self.patience(),
        );
        Ok(Keeper::new(vault, self.endpoints.clone(), http))
    }

    pub fn history(&self) -> Result<History, NoFolder> {
        self.folder().map(History::in_folder)
    }

    pub fn journal_links(&self) -> Result<Links, NoFolder> {
        self.folder().map(Links::in_folder)
    }
}
