//! How MCP is served: the transport, and for HTTP the address and who may reach it.

use clap::{Args, ValueEnum};
use oura_serve::http::auth::{Clients, ExtraClient, PublicAddress};
use oura_serve::http::{Access, AllowedHost, AllowedOrigin, Token};

use crate::settings::{Setting, SettingError, is_on, variable};

/// Anybody can guess at a public server's static token, as often as they like.
const SHORTEST_PUBLIC_TOKEN: usize = 32;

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
    /// A Host header to accept beside loopback: NAME, NAME:PORT or NAME:* (repeats)
    /// [env: OURA_MCP_ALLOWED_HOSTS]
    #[arg(long, value_name = "HOST")]
    allowed_host: Vec<String>,
    /// A web page's origin to accept beside loopback, such as https://app.example.com (repeats)
    /// [env: OURA_MCP_ALLOWED_ORIGINS]
    #[arg(long, value_name = "ORIGIN")]
    allowed_origin: Vec<String>,
    /// Serve other machines without a token, for when your own proxy does the sign-in
    /// [env: OURA_MCP_NO_AUTH]
    #[arg(long)]
    no_auth: bool,
    /// The HTTPS address of your tunnel, at which claude.ai and ChatGPT can then sign in with OAuth
    /// [env: OURA_MCP_PUBLIC_URL]
    #[arg(long, value_name = "URL")]
    pub public_url: Option<String>,
    /// An OAuth client beyond the built-in ones, with its redirect address (repeats)
    /// [env: OURA_MCP_OAUTH_CLIENTS]
    #[arg(long, value_name = "ID=REDIRECT")]
    oauth_client: Vec<String>,
}

pub struct HttpSettings {
    /// An IP address, without brackets, or a name.
    pub host: String,
    pub port: u16,
    /// As yet without its issuer.
    pub access: Access,
    pub public: Option<(PublicAddress, Clients)>,
}

impl ServingFlags {
    pub fn transport(&self) -> Result<Transport, SettingError> {
        let setting = Setting::new(
            "--transport",
            self.transport.as_deref(),
            "OURA_MCP_TRANSPORT",
        );
        setting.map_or(Ok(Transport::Stdio), |setting| setting.choice())
    }

    /// Whether a flag was given that only HTTP has a use for.
    pub fn mention_http(&self) -> bool {
        let values = [&self.host, &self.port, &self.public_url];
        let lists = [&self.allowed_host, &self.allowed_origin, &self.oauth_client];
        self.no_auth
            || values.iter().any(|value| value.is_some())
            || lists.iter().any(|list| !list.is_empty())
    }

    /// Whether it is to serve HTTP at a public address. A wrong setting is reported later.
    pub fn is_public(&self) -> bool {
        matches!(self.transport(), Ok(Transport::Http))
            && matches!(public_address(self.public_url.as_deref()), Ok(Some(_)))
    }

    pub fn port(&self) -> Result<u16, SettingError> {
        Setting::new("--port", self.port.as_deref(), "OURA_MCP_PORT").map_or(Ok(8000), |setting| {
            setting
                .value
                .parse()
                .map_err(|_| setting.invalid("a port number from 0 to 65535"))
        })
    }

    pub fn http(&self) -> Result<HttpSettings, SettingError> {
        let hosts = each(
            Setting::list(
                "--allowed-host",
                &self.allowed_host,
                "OURA_MCP_ALLOWED_HOSTS",
            ),
            AllowedHost::parse,
            "a Host header such as oura.example.com, oura.example.com:8443 or, for any port, oura.example.com:*",
        )?;
        let origins = each(
            Setting::list(
                "--allowed-origin",
                &self.allowed_origin,
                "OURA_MCP_ALLOWED_ORIGINS",
            ),
            AllowedOrigin::parse,
            "one origin, with its scheme and without a path, such as https://app.example.com",
        )?;
        let public = self.public()?;
        let no_auth = self.no_auth || is_on("OURA_MCP_NO_AUTH");
        if no_auth && public.is_some() {
            return Err(SettingError(
                "--no-auth and OURA_MCP_NO_AUTH cannot go with --public-url, which always needs a sign-in.".into(),
            ));
        }
        let token = static_token(public.is_some())?;
        let access = Access {
            hosts,
            origins,
            token,
            issuer: None,
            is_open_to_others: no_auth,
        };
        Ok(HttpSettings {
            host: self.host()?,
            port: self.port()?,
            access,
            public,
        })
    }

    fn public(&self) -> Result<Option<(PublicAddress, Clients)>, SettingError> {
        let clients = Setting::list(
            "--oauth-client",
            &self.oauth_client,
            "OURA_MCP_OAUTH_CLIENTS",
        );
        let clients = each(clients, ExtraClient::parse, ExtraClient::EXPECTED)?;
        match public_address(self.public_url.as_deref())? {
            Some(address) => Ok(Some((address, Clients(clients)))),
            None if clients.is_empty() => Ok(None),
            // Whoever names a client believes that the server asks for a sign-in.
            None => Err(SettingError(
                "--oauth-client and OURA_MCP_OAUTH_CLIENTS need --public-url, without which there is no OAuth.".into(),
            )),
        }
    }

    fn host(&self) -> Result<String, SettingError> {
        let Some(setting) = Setting::new("--host", self.host.as_deref(), "OURA_MCP_HOST") else {
            return Ok("127.0.0.1".to_owned());
        };
        let host = setting.value.trim_matches(['[', ']']);
        match host.parse::<std::net::IpAddr>().is_ok() || url::Host::parse(host).is_ok() {
            true => Ok(host.to_owned()),
            false => Err(setting.invalid(
                "an address of this machine without a port, such as 127.0.0.1 or 0.0.0.0",
            )),
        }
    }
}

pub fn public_address(flag: Option<&str>) -> Result<Option<PublicAddress>, SettingError> {
    let Some(setting) = Setting::new("--public-url", flag, "OURA_MCP_PUBLIC_URL") else {
        return Ok(None);
    };
    PublicAddress::parse(&setting.value)
        .map(Some)
        .ok_or_else(|| setting.invalid(PublicAddress::EXPECTED))
}

/// Its errors must not quote the value.
fn static_token(is_public: bool) -> Result<Option<Token>, SettingError> {
    let Some(text) = variable("OURA_MCP_HTTP_TOKEN") else {
        return Ok(None);
    };
    match Token::new(&text) {
        None => Err(SettingError(
            "OURA_MCP_HTTP_TOKEN must be printable ASCII without spaces.".to_owned(),
        )),
        Some(_) if is_public && text.len() < SHORTEST_PUBLIC_TOKEN => Err(SettingError(format!(
            "With a public address, OURA_MCP_HTTP_TOKEN must have at least {SHORTEST_PUBLIC_TOKEN} characters. Make one \
             with `openssl rand -hex 32`, or unset it and use OAuth alone."
        ))),
        token => Ok(token),
    }
}

fn each<T>(
    settings: Vec<Setting>,
    parse: fn(&str) -> Option<T>,
    expected: &str,
) -> Result<Vec<T>, SettingError> {
    settings
        .iter()
        .map(|setting| parse(&setting.value).ok_or_else(|| setting.invalid(expected)))
        .collect()
}
