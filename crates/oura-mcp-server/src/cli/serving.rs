//! How MCP is served: the transport, and for HTTP the address and who may reach it.

use clap::{Args, ValueEnum};

use crate::http::{AllowedHost, AllowedOrigin, Guard, Token};
use crate::settings::{Setting, SettingError, variable};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Transport {
    Stdio,
    #[value(alias = "streamable-http")]
    Http,
}

#[derive(Args, Debug, Default)]
#[command(next_help_heading = "Serving")]
pub struct ServingFlags {
    /// stdio, or http to serve at /mcp [default: stdio] [env: OURA_MCP_TRANSPORT]
    #[arg(long)]
    transport: Option<String>,
    /// The address to listen on [default: 127.0.0.1] [env: OURA_MCP_HOST]
    #[arg(long)]
    host: Option<String>,
    /// The port to listen on; 0 for any that is free [default: 8000] [env: OURA_MCP_PORT]
    #[arg(long, allow_negative_numbers = true)]
    port: Option<String>,
    /// A Host header to accept beside loopback: NAME, NAME:PORT or NAME:* (repeats) [env: OURA_MCP_ALLOWED_HOSTS]
    #[arg(long, value_name = "HOST")]
    allowed_host: Vec<String>,
    /// A web page's origin to accept beside loopback, such as https://app.example.com (repeats) [env: OURA_MCP_ALLOWED_ORIGINS]
    #[arg(long, value_name = "ORIGIN")]
    allowed_origin: Vec<String>,
}

pub struct HttpSettings {
    /// An IP address, without brackets, or a name.
    pub host: String,
    pub port: u16,
    pub guard: Guard,
}

impl ServingFlags {
    pub fn transport(&self) -> Result<Transport, SettingError> {
        let setting = Setting::new("--transport", self.transport.as_deref(), "OURA_MCP_TRANSPORT");
        setting.map_or(Ok(Transport::Stdio), |setting| setting.choice())
    }

    /// Whether a flag was given that only HTTP has a use for.
    pub fn mention_http(&self) -> bool {
        self.host.is_some() || self.port.is_some() || !self.allowed_host.is_empty() || !self.allowed_origin.is_empty()
    }

    pub fn port(&self) -> Result<u16, SettingError> {
        Setting::new("--port", self.port.as_deref(), "OURA_MCP_PORT").map_or(Ok(8000), |setting| {
            setting.value.parse().map_err(|_| setting.invalid("a port number from 0 to 65535"))
        })
    }

    pub fn http(&self) -> Result<HttpSettings, SettingError> {
        let hosts = each(
            Setting::list("--allowed-host", &self.allowed_host, "OURA_MCP_ALLOWED_HOSTS"),
            AllowedHost::parse,
            "a Host header such as oura.example.com, oura.example.com:8443 or, for any port, oura.example.com:*",
        )?;
        let origins = each(
            Setting::list("--allowed-origin", &self.allowed_origin, "OURA_MCP_ALLOWED_ORIGINS"),
            AllowedOrigin::parse,
            "one origin, with its scheme and without a path, such as https://app.example.com",
        )?;
        // This error must not quote the value.
        let unfit = || SettingError("OURA_MCP_HTTP_TOKEN must be printable ASCII without spaces.".to_owned());
        let token = variable("OURA_MCP_HTTP_TOKEN").map(|token| Token::new(&token).ok_or_else(unfit)).transpose()?;
        Ok(HttpSettings { host: self.host()?, port: self.port()?, guard: Guard { hosts, origins, token } })
    }

    fn host(&self) -> Result<String, SettingError> {
        let Some(setting) = Setting::new("--host", self.host.as_deref(), "OURA_MCP_HOST") else {
            return Ok("127.0.0.1".to_owned());
        };
        let host = setting.value.trim_matches(['[', ']']);
        match host.parse::<std::net::IpAddr>().is_ok() || url::Host::parse(host).is_ok() {
            true => Ok(host.to_owned()),
            false => Err(setting.invalid("an address of this machine without a port, such as 127.0.0.1 or 0.0.0.0")),
        }
    }
}

fn each<T>(settings: Vec<Setting>, parse: fn(&str) -> Option<T>, expected: &str) -> Result<Vec<T>, SettingError> {
    settings.iter().map(|setting| parse(&setting.value).ok_or_else(|| setting.invalid(expected))).collect()
}
