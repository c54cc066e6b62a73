//! Flags and variables, resolved once. A flag overrides its variable.

mod value;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use jiff::tz::TimeZone;
use oura_api::{EndpointError, Endpoints, Http, Keeper, StoreChoice, Vault};

use oura_history::History;
use oura_history::journal::Links;
use oura_sim::Wearer;

use crate::http::TokenFile;
use crate::http::auth::GrantStore;
use crate::request::Clock;
pub use value::{Setting, SettingError, is_on, variable};
use value::{filled, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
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
    pub fn name(self) -> &'static str {
        match self {
            Self::Api => "api",
            Self::Sandbox => "sandbox",
            Self::Export => "export",
            Self::Demo => "demo",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Toolset {
    /// Answers with their uncertainty
    Insights,
    /// Oura's own documents, and the sign-in's status
    Data,
}

impl Toolset {
    pub const ALL: [Self; 2] = [Self::Insights, Self::Data];

    pub fn name(self) -> &'static str {
        match self {
            Self::Insights => "insights",
            Self::Data => "data",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum DemoWearer {
    #[default]
    Default,
    /// One with a menstrual cycle
    Cycle,
}

impl DemoWearer {
    /// In the clock's zone, and up to its moment.
    pub fn living_by(self, clock: &Clock) -> Wearer {
        match self {
            Self::Default => Wearer::demo(clock.zone.clone(), clock.now),
            Self::Cycle => Wearer::second_demo(clock.zone.clone(), clock.now),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum SessionStore {
    Auto,
    Keyring,
    File,
}

/// The flags of every command that reads data.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Data")]
pub struct DataFlags {
    /// Where the data comes from: api, export, sandbox or demo [default: api, or export if imported and signed out] [env: OURA_MCP_SOURCE]
    #[arg(long)]
    source: Option<String>,
    /// Short for --source demo: an invented wearer, with no sign-in and no network [env: OURA_MCP_DEMO]
    #[arg(long, conflicts_with = "source")]
    demo: bool,
    /// Who the demo is: default, or cycle for a wearer with a menstrual cycle [env: OURA_MCP_DEMO_WEARER]
    #[arg(long, value_name = "WEARER")]
    demo_wearer: Option<String>,
    /// The wearer's IANA time zone, such as Europe/Helsinki [default: this machine's] [env: OURA_MCP_TIMEZONE]
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
    /// The tools to offer: data, insights, or both with a comma between [default: both] [env: OURA_MCP_TOOLSETS]
    #[arg(long, value_name = "SETS")]
    toolsets: Vec<String>,
}

impl DataFlags {
    /// These flags, with `other` for the settings that they leave out.
    pub fn or(self, other: Self) -> Self {
        let (source, demo) =
            if self.source.is_some() || self.demo { (self.source, self.demo) } else { (other.source, other.demo) };
        let toolsets = if self.toolsets.is_empty() { other.toolsets } else { self.toolsets };
        Self {
            source,
            demo,
            demo_wearer: self.demo_wearer.or(other.demo_wearer),
            timezone: self.timezone.or(other.timezone),
            toolsets,
        }
    }

    /// The source, if a flag or a variable names one.
    pub fn source(&self) -> Result<Option<SourceKind>, SettingError> {
        Ok(match Setting::new("--source", self.source.as_deref(), "OURA_MCP_SOURCE") {
            _ if self.demo => Some(SourceKind::Demo),
            Some(setting) => Some(setting.choice()?),
            None if is_on("OURA_MCP_DEMO") || self.demo_wearer.is_some() => Some(SourceKind::Demo),
            None => is_on("OURA_MCP_SANDBOX").then_some(SourceKind::Sandbox),
        })
    }

    pub fn demo_wearer(&self) -> Option<Setting> {
        Setting::new("--demo-wearer", self.demo_wearer.as_deref(), "OURA_MCP_DEMO_WEARER")
    }

    pub fn zone(&self) -> Option<Setting> {
        Setting::new("--timezone", self.timezone.as_deref(), "OURA_MCP_TIMEZONE")
    }

    /// The toolsets that a flag or a variable names, which may be none.
    pub fn toolsets(&self) -> Result<Vec<Toolset>, SettingError> {
        Setting::list("--toolsets", &self.toolsets, "OURA_MCP_TOOLSETS").iter().map(Setting::choice).collect()
    }

    #[cfg(test)]
    pub fn demo() -> Self {
        Self { demo: true, ..Self::default() }
    }
}

/// What running tools needs.
pub struct Settings {
    /// The API, if none is named.
    pub source: SourceKind,
    pub names_source: bool,
    pub demo_wearer: DemoWearer,
    /// Nothing for the machine's, which is looked up at each call because a laptop travels.
    pub zone: Option<TimeZone>,
    /// At least one.
    pub toolsets: Vec<Toolset>,
    pub reply_tokens: usize,
    pub cache_life: Duration,
    pub account: Account,
}

impl Settings {
    pub fn resolve(flags: &DataFlags) -> Result<Self, SettingError> {
        let source = flags.source()?;
        let zone = flags.zone().map(|setting| {
            TimeZone::get(&setting.value).map_err(|_| setting.invalid("an IANA time zone, such as Europe/Helsinki"))
        });
        let named = flags.toolsets()?;
        Ok(Self {
            source: source.unwrap_or(SourceKind::Api),
            names_source: source.is_some(),
            demo_wearer: flags.demo_wearer().map(|setting| setting.choice()).transpose()?.unwrap_or_default(),
            zone: zone.transpose()?,
            toolsets: Toolset::ALL.into_iter().filter(|set| named.is_empty() || named.contains(set)).collect(),
            reply_tokens: number("OURA_MCP_MAX_REPLY_TOKENS", crate::reply::DEFAULT_TOKENS as u32, 1..=u32::MAX)?
                as usize,
            cache_life: Duration::from_secs(number("OURA_MCP_CACHE_SECONDS", 300, 0..=u32::MAX)?.into()),
            account: Account::resolve()?,
        })
    }
}

/// What reaching Oura, the stored sign-in and the history needs.
#[derive(Clone)]
pub struct Account {
    pub endpoints: Endpoints,
    /// How long a tool call may take. Most clients give up at 60 seconds.
    pub call_time: Duration,
    folder: Option<PathBuf>,
    store: StoreChoice,
}

impl Account {
    pub fn resolve() -> Result<Self, SettingError> {
        let names = ["OURA_MCP_API_URL", "OURA_MCP_AUTHORIZE_URL", "OURA_MCP_TOKEN_URL"];
        let [api, authorize, token] = names.map(variable);
        let endpoints = Endpoints::new(api.as_deref(), authorize.as_deref(), token.as_deref()).map_err(|error| {
            let [api, authorize, token] = names;
            let name = match error {
                EndpointError::Api => api,
                EndpointError::Authorize => authorize,
                EndpointError::Token => token,
            };
            SettingError(format!("{name} {error}."))
        })?;
        let store = match Setting::of_variable("OURA_MCP_SESSION_STORE").map(|setting| setting.choice()).transpose()? {
            None | Some(SessionStore::Auto) => StoreChoice::Auto,
            Some(SessionStore::Keyring) => StoreChoice::Keyring,
            Some(SessionStore::File) => StoreChoice::File,
        };
        Ok(Self {
            endpoints,
            call_time: Duration::from_secs(number("OURA_MCP_CALL_SECONDS", 45, 1..=86_400)?.into()),
            folder: chosen_folder().or_else(default_folder),
            store,
        })
    }

    /// One that owes nothing to the environment.
    #[cfg(any(test, feature = "fuzz"))]
    pub fn scratch(folder: PathBuf, endpoints: Endpoints) -> Self {
        Self { endpoints, call_time: Duration::from_secs(45), folder: Some(folder), store: StoreChoice::File }
    }

    /// How long one request or keyring call may stay silent: short enough to try twice within a call and still answer.
    pub fn patience(&self) -> Duration {
        self.call_time / 3
    }

    fn folder(&self) -> Result<PathBuf, SettingError> {
        self.folder.clone().ok_or_else(|| SettingError("There is no home folder. Set OURA_MCP_SESSION_DIR.".to_owned()))
    }

    pub fn keeper(&self, http: Http) -> Result<Arc<Keeper>, SettingError> {
        let vault = Vault::new(self.folder()?, default_folder(), self.store, self.patience());
        Ok(Keeper::new(vault, self.endpoints.clone(), http))
    }

    pub fn history(&self) -> Result<History, SettingError> {
        self.folder().map(History::in_folder)
    }

    pub fn journal_links(&self) -> Result<Links, SettingError> {
        self.folder().map(Links::in_folder)
    }

    pub fn token_file(&self) -> Result<TokenFile, SettingError> {
        self.folder().map(TokenFile::in_folder)
    }

    pub fn grant_store(&self) -> Result<GrantStore, SettingError> {
        self.folder().map(GrantStore::in_folder)
    }
}

fn default_folder() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".oura-mcp-server"))
}

/// The session folder, if it is not the default. An MCP client's configuration is not read by a shell, so `~` is
/// expanded.
pub fn chosen_folder() -> Option<PathBuf> {
    let path = PathBuf::from(
        std::env::var_os("OURA_MCP_SESSION_DIR").filter(|path| filled(&path.to_string_lossy()).is_some())?,
    );
    match path.strip_prefix("~") {
        Ok(rest) => Some(std::env::home_dir()?.join(rest)),
        Err(_) => Some(std::path::absolute(&path).unwrap_or(path)),
    }
}

/// A package in which the user has no `oura-mcp-server` to type. It names itself in `OURA_MCP_PACKAGE`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Package {
    /// The `.mcpb` bundle for Claude Desktop.
    Bundle,
    Container,
}

impl Package {
    pub fn current() -> Option<Self> {
        Setting::of_variable("OURA_MCP_PACKAGE")?.choice().ok()
    }
}
