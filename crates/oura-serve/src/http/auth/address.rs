//! The public address. All that names this server is made from it, and nothing from a request's
//! headers.

use axum::http::HeaderValue;
use url::{Position, Url};

use super::{RESOURCE_METADATA_PATH, SCOPE};
use crate::http::AllowedHost;

/// An HTTPS origin, or a plain one on loopback.
#[derive(Clone, Debug)]
pub struct PublicAddress(Url);

impl PublicAddress {
    pub const EXPECTED: &str = "an HTTPS address without a path, not even /mcp, such as https://oura.example.com (http:// only on loopback)";

    pub fn parse(text: &str) -> Option<Self> {
        let mut url = Url::parse(text).ok()?;
        // Tailscale prints its names with the final dot of DNS, which no client sends.
        if let Some(name) = url
            .domain()
            .and_then(|name| name.strip_suffix('.'))
            .map(str::to_owned)
        {
            url.set_host(Some(&name)).ok()?;
        }
        let address = Self(url);
        let is_bare =
            address.0.as_str() == format!("{}://{}/", address.0.scheme(), address.authority());
        let is_private = address.0.scheme() == "https"
            || (address.0.scheme() == "http" && address.is_loopback());
        (is_bare && is_private && AllowedHost::parse(address.authority()).is_some())
            .then_some(address)
    }

    /// The issuer, without a trailing slash.
    pub fn origin(&self) -> &str {
        &self.0[..Position::AfterPort]
    }

    /// The host, with its port unless that is the scheme's own.
    pub fn authority(&self) -> &str {
        &self.0[Position::BeforeHost..Position::AfterPort]
    }

    pub fn host(&self) -> &str {
        &self.0[Position::BeforeHost..Position::AfterHost]
    }

    pub fn port(&self) -> u16 {
        self.0.port_or_known_default().unwrap_or_default()
    }

    pub fn is_loopback(&self) -> bool {
        AllowedHost::admits(&[], self.authority())
    }

    pub fn at(&self, path: &str) -> String {
        format!("{}{path}", self.origin())
    }

    /// What a client is given, and what tokens are bound to.
    pub fn resource(&self) -> String {
        self.at("/mcp")
    }

    /// A proxy may spell out port 443.
    pub(in crate::http) fn allowed_hosts(&self) -> impl Iterator<Item = AllowedHost> {
        let spellings = [
            self.authority().to_owned(),
            format!("{}:{}", self.host(), self.port()),
        ];
        spellings
            .into_iter()
            .filter_map(|spelling| AllowedHost::parse(&spelling))
    }

    /// Whether a client's `resource` parameter means this server.
    pub(super) fn is_named_by(&self, resource: &str) -> bool {
        let resource = resource.strip_suffix('/').unwrap_or(resource);
        match resource.split_at_checked(self.origin().len()) {
            Some((origin, "" | "/mcp")) => origin.eq_ignore_ascii_case(self.origin()),
            _ => false,
        }
    }

    /// The `WWW-Authenticate` header of a 401.
    pub(in crate::http) fn challenge(&self, error: Option<&str>) -> HeaderValue {
        let mut challenge = format!(
            r#"Bearer resource_metadata="{}", scope="{SCOPE}""#,
            self.at(RESOURCE_METADATA_PATH)
        );
        if let Some(error) = error {
            challenge += &format!(r#", error="{error}""#);
        }
        // `parse` has seen to it that the address is plain ASCII.
        HeaderValue::try_from(challenge).unwrap_or(HeaderValue::from_static("Bearer"))
    }
}
