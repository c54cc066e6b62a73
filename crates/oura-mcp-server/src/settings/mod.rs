//! Flags and variables, resolved once. A flag overrides its variable.

mod value;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use jiff::tz::TimeZone;
use oura_api::{EndpointError, Endpoints, StoreChoice};
use oura_source::{
    Account, DEFAULT_CACHE_SECONDS, DEFAULT_CALL_SECONDS, DemoWearer, SourceConfig, SourceKind,
};
use oura_tools::{ToolboxConfig, Toolset};
use oura_words::package::Package;

pub use value::{Setting, SettingError, is_on, variable};
use value::{filled, number};

/// The flags of every command that reads data.
#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Data")]
pub struct DataFlags {
    /// Where the data comes from: api, export, sandbox or demo
    /// [default: your sign-in and your export together] [env: OURA_MCP_SOURCE]
    #[arg(long)]
    source: Option<String>,
    /// Short for --source demo: an invented wearer, with no sign-in and no network
    /// [env: OURA_MCP_DEMO]
    #[arg(long, conflicts_with = "source")]
    demo: bool,
    /// Who the demo is: default, cycle (with a menstrual cycle) or untidy (who forgets tags)
    /// [env: OURA_MCP_DEMO_WEARER]
    #[arg(long, value_name = "WEARER")]
    demo_wearer: Option<String>,
    /// The wearer's IANA time zone, such as Europe/Helsinki [default: this machine's]
    /// [env: OURA_MCP_TIMEZONE]
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
    /// The tools to offer, with commas between: data, insights, log [default: data,insights]
    /// [env: OURA_MCP_TOOLSETS]
    #[arg(long, value_name = "SETS")]
    toolsets: Vec<String>,
}

impl DataFlags {
    /// These flags, with `other` for the settings that they leave out.
    pub fn or(self, other: Self) -> Self {
        let (source, demo) = if self.source.is_some() || self.demo {
            (self.source, self.demo)
        } else {
            (other.source, other.demo)
        };
        let toolsets = if self.toolsets.is_empty() {
            other.toolsets
        } else {
            self.toolsets
        };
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
        Ok(
            match Setting::new("--source", self.source.as_deref(), "OURA_MCP_SOURCE") {
                _ if self.demo => Some(SourceKind::Demo),
                Some(setting) => {
                    Some(setting.one_of(&SourceKind::ALL.map(|kind| (kind.name(), kind)))?)
                }
                None if is_on("OURA_MCP_DEMO") || self.demo_wearer.is_some() => {
                    Some(SourceKind::Demo)
                }
                None => is_on("OURA_MCP_SANDBOX").then_some(SourceKind::Sandbox),
            },
        )
    }

    pub fn demo_wearer(&self) -> Option<Setting> {
        Setting::new(
            "--demo-wearer",
            self.demo_wearer.as_deref(),
            "OURA_MCP_DEMO_WEARER",
        )
    }

    pub fn zone(&self) -> Option<Setting> {
        Setting::new("--timezone", self.timezone.as_deref(), "OURA_MCP_TIMEZONE")
    }

    /// The toolsets that a flag or a variable names, which may be none.
    pub fn toolsets(&self) -> Result<Vec<Toolset>, SettingError> {
        let choices = Toolset::ALL.map(|set| (set.name(), set));
        let named = Setting::list("--toolsets", &self.toolsets, "OURA_MCP_TOOLSETS");
        named
            .iter()
            .map(|setting| setting.one_of(&choices))
            .collect()
    }

    /// With the variables, and the defaults.
    pub fn resolve(&self) -> Result<ToolboxConfig, SettingError> {
        let named = self.source()?;
        let mut toolsets = self.toolsets()?;
        if toolsets.is_empty() {
            toolsets.extend(Toolset::DEFAULT);
        }
        // A switch in the bundle can only say true or false.
        toolsets.extend(is_on("OURA_MCP_LOGGING").then_some(Toolset::Log));
        let wearers = DemoWearer::ALL.map(|wearer| (wearer.name(), wearer));
        let demo_wearer = self
            .demo_wearer()
            .map(|setting| setting.one_of(&wearers))
            .transpose()?;
        let zone = self.zone().map(|setting| {
            TimeZone::get(&setting.value)
                .map_err(|_| setting.invalid("an IANA time zone, such as Europe/Helsinki"))
        });
        let cache_seconds = number(
            "OURA_MCP_CACHE_SECONDS",
            DEFAULT_CACHE_SECONDS,
            0..=u32::MAX,
        )?;
        Ok(ToolboxConfig {
            zone: zone.transpose()?,
            toolsets: Toolset::ALL
                .into_iter()
                .filter(|set| toolsets.contains(set))
                .collect(),
            reply_tokens: number(
                "OURA_MCP_MAX_REPLY_TOKENS",
                oura_tools::reply::DEFAULT_TOKENS as u32,
                1..=u32::MAX,
            )? as usize,
            source: SourceConfig {
                named,
                demo_wearer: demo_wearer.unwrap_or_default(),
                cache_life: Duration::from_secs(cache_seconds.into()),
                account: account()?,
                export: path("OURA_MCP_EXPORT"),
                journal: path("OURA_MCP_JOURNAL"),
            },
        })
    }
}

/// What reaching Oura, the stored sign-in and the history needs.
pub fn account() -> Result<Account, SettingError> {
    let names = [
        "OURA_MCP_API_URL",
        "OURA_MCP_AUTHORIZE_URL",
        "OURA_MCP_TOKEN_URL",
    ];
    let [api, authorize, token] = names.map(variable);
    let endpoints = Endpoints::new(api.as_deref(), authorize.as_deref(), token.as_deref())
        .map_err(|error| {
            let [api, authorize, token] = names;
            let name = match error {
                EndpointError::Api => api,
                EndpointError::Authorize => authorize,
                EndpointError::Token => token,
            };
            SettingError(format!("{name} {error}."))
        })?;
    let stores = [
        ("auto", StoreChoice::Auto),
        ("keyring", StoreChoice::Keyring),
        ("file", StoreChoice::File),
    ];
    let store = Setting::of_variable("OURA_MCP_SESSION_STORE")
        .map(|setting| setting.one_of(&stores))
        .transpose()?;
    Ok(Account {
        endpoints,
        call_time: Duration::from_secs(
            number("OURA_MCP_CALL_SECONDS", DEFAULT_CALL_SECONDS, 1..=86_400)?.into(),
        ),
        chosen_folder: chosen_folder(),
        default_folder: default_folder(),
        store: store.unwrap_or(StoreChoice::Auto),
    })
}

/// The package that has named itself in `OURA_MCP_PACKAGE`.
pub fn package() -> Option<Package> {
    let packages = [
        ("bundle", Package::Bundle),
        ("container", Package::Container),
    ];
    Setting::of_variable("OURA_MCP_PACKAGE")?
        .one_of(&packages)
        .ok()
}

fn default_folder() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".oura-mcp-server"))
}

/// The session folder, if it is not the default.
pub fn chosen_folder() -> Option<PathBuf> {
    path("OURA_MCP_SESSION_DIR")
}

/// An MCP client's configuration is not read by a shell, so `~` is expanded.
fn path(variable: &str) -> Option<PathBuf> {
    let path = PathBuf::from(
        std::env::var_os(variable).filter(|path| filled(&path.to_string_lossy()).is_some())?,
    );
    match path.strip_prefix("~") {
        Ok(rest) => Some(std::env::home_dir()?.join(rest)),
        Err(_) => Some(std::path::absolute(&path).unwrap_or(path)),
    }
}
