//! Which `Host` and `Origin` headers are accepted. Nothing here matches by prefix or suffix.

use std::net::{Ipv4Addr, Ipv6Addr};

/// A name or an IP address with perhaps a port, in one spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Authority {
    name: String,
    port: Option<u16>,
}

impl Authority {
    /// Stricter than a URL parser, which would skip a user name, or read `2130706433` as 127.0.0.1.
    fn parse(text: &str) -> Option<Self> {
        let (name, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((name, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => {
                (name, Some(port.parse().ok()?))
            }
            Some(_) => return None,
            None => (text, None),
        };
        let plain = !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
        let name = match name.strip_prefix('[') {
            Some(address) => format!("[{}]", address.strip_suffix(']')?.parse::<Ipv6Addr>().ok()?),
            None => plain.then(|| name.to_ascii_lowercase())?,
        };
        Some(Self { name, port })
    }

    fn is_loopback(&self) -> bool {
        matches!(self.name.as_str(), "localhost" | "[::1]")
            || self.name.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback())
    }
}

/// An entry of `--allowed-host`.
#[derive(Clone, Debug)]
pub struct AllowedHost {
    authority: Authority,
    any_port: bool,
}

impl AllowedHost {
    pub fn parse(text: &str) -> Option<Self> {
        let (text, any_port) = without_wildcard(text);
        Self::new(Authority::parse(text)?, any_port)
    }

    fn new(authority: Authority, any_port: bool) -> Option<Self> {
        (!any_port || authority.port.is_none()).then_some(Self {
            authority,
            any_port,
        })
    }

    pub(super) fn is_loopback(&self) -> bool {
        self.authority.is_loopback()
    }

    fn matches(&self, other: &Authority) -> bool {
        self.authority.name == other.name && (self.any_port || self.authority.port == other.port)
    }

    pub(super) fn admits(allowed: &[Self], header: &str) -> bool {
        Authority::parse(header).is_some_and(|host| {
            host.is_loopback() || allowed.iter().any(|each| each.matches(&host))
        })
    }
}

/// An entry of `--allowed-origin`. It cannot be `null`, which any page can make its origin.
#[derive(Clone, Debug)]
pub struct AllowedOrigin {
    scheme: String,
    host: AllowedHost,
}

impl AllowedOrigin {
    pub fn parse(text: &str) -> Option<Self> {
        // An address bar adds the slash.
        let (text, any_port) = without_wildcard(text.strip_suffix('/').unwrap_or(text));
        let (scheme, authority) = origin(text)?;
        Some(Self {
            scheme,
            host: AllowedHost::new(authority, any_port)?,
        })
    }

    pub(super) fn admits(allowed: &[Self], header: &str) -> bool {
        let is_local = origin(header)
            .is_some_and(|(scheme, authority)| scheme == "http" && authority.is_loopback());
        is_local || Self::lists(allowed, header)
    }

    pub(super) fn lists(allowed: &[Self], header: &str) -> bool {
        origin(header).is_some_and(|(scheme, authority)| {
            allowed
                .iter()
                .any(|each| each.scheme == scheme && each.host.matches(&authority))
        })
    }
}

fn without_wildcard(text: &str) -> (&str, bool) {
    text.strip_suffix(":*")
        .map_or((text, false), |rest| (rest, true))
}

/// The scheme and the rest, without a default port, as browsers write it.
fn origin(text: &str) -> Option<(String, Authority)> {
    let (scheme, authority) = text.split_once("://")?;
    let (scheme, mut authority) = (scheme.to_ascii_lowercase(), Authority::parse(authority)?);
    authority
        .port
        .take_if(|port| matches!((scheme.as_str(), *port), ("http", 80) | ("https", 443)));
    let plain = scheme
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    (plain && !scheme.is_empty()).then_some((scheme, authority))
}
