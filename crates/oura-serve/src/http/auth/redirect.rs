//! Redirect URIs: where the consent page may send a browser, with a code.

use url::{Position, Url};

use crate::http::AllowedHost;

const MAX_BYTES: usize = 512;
/// A browser would run these, open them from the device, or send them unencrypted.
const UNFIT_SCHEMES: [&str; 9] = [
    "http",
    "ws",
    "wss",
    "ftp",
    "file",
    "javascript",
    "vbscript",
    "data",
    "blob",
];

/// An HTTPS address, a plain one on loopback, or one in an application's own scheme. It keeps its
/// exact spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Redirect {
    text: String,
    url: Url,
}

impl Redirect {
    pub fn parse(text: &str) -> Option<Self> {
        let is_plain = text
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && !b"#\\".contains(&byte));
        if !is_plain || text.len() > MAX_BYTES {
            return None;
        }
        let redirect = Self {
            text: text.to_owned(),
            url: Url::parse(text).ok()?,
        };
        (redirect.is_loopback() || !UNFIT_SCHEMES.contains(&redirect.url.scheme()))
            .then_some(redirect)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_loopback(&self) -> bool {
        around_loopback_port(&self.text).is_some()
    }

    /// Whether it is exactly `allowed`. A program on the device takes any port that is free, so
    /// that may differ.
    pub fn matches(&self, allowed: &str) -> bool {
        match around_loopback_port(&self.text) {
            Some(ours) => around_loopback_port(allowed) == Some(ours),
            None => self.text == allowed,
        }
    }

    /// Where it leads, for a person to read: `claude.ai`, or `cursor://anysphere.cursor-mcp`.
    pub fn destination(&self) -> &str {
        match self.url.scheme() {
            "http" | "https" => &self.url[Position::BeforeHost..Position::AfterPort],
            _ => &self.url[..Position::AfterPort],
        }
    }

    /// With these parameters after any of its own.
    pub fn with_query(&self, parameters: &[(&str, &str)]) -> String {
        let query = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(parameters)
            .finish();
        let separator = if self.url.query().is_some() { '&' } else { '?' };
        format!("{}{separator}{query}", self.text)
    }
}

/// For a plain-HTTP loopback address, its host and all that follows its port.
fn around_loopback_port(text: &str) -> Option<(&str, &str)> {
    let after_scheme = text.strip_prefix("http://")?;
    let (authority, rest) =
        after_scheme.split_at(after_scheme.find(['/', '?']).unwrap_or(after_scheme.len()));
    let host = match authority.rsplit_once(':') {
        Some((host, _)) if !authority.ends_with(']') => host,
        _ => authority,
    };
    AllowedHost::admits(&[], authority).then_some((host, rest))
}
