//! Who may get in, as the settings have it. The `layers` enforce it.

use std::sync::Arc;

use secrecy::ExposeSecret;

use super::auth::{Issuer, Secret};
use super::{AllowedHost, AllowedOrigin, TokenFile, TokenFileError};

/// Hosted clients call from their own servers, and yet may send these as their `Origin`.
const HOSTED_ORIGINS: [&str; 3] = [CLAUDE_ORIGIN, "https://claude.com", "https://chatgpt.com"];
pub const CLAUDE_ORIGIN: &str = "https://claude.ai";

/// The static bearer token. Only its digest is kept, so comparing takes the same time whatever the
/// length of a guess.
pub struct Token {
    digest: Secret,
    /// Whether it is the one that the `token` command prints, and not the owner's own.
    pub is_generated: bool,
}

impl Token {
    /// Nothing, for text that a client could not send in a header.
    pub fn new(text: &str) -> Option<Self> {
        let is_sendable = text.bytes().all(|byte| byte.is_ascii_graphic());
        is_sendable.then(|| Self {
            digest: Secret::digest_of(text),
            is_generated: false,
        })
    }

    pub fn from_file(file: &TokenFile) -> Result<Self, TokenFileError> {
        Ok(Self {
            digest: Secret::digest_of(file.read_or_make()?.expose_secret()),
            is_generated: true,
        })
    }

    pub(super) fn is(&self, guess: &str) -> bool {
        self.digest == Secret::digest_of(guess)
    }
}

/// Loopback hosts and plain-HTTP loopback origins are allowed without being listed.
#[derive(Default)]
pub struct Access {
    pub hosts: Vec<AllowedHost>,
    pub origins: Vec<AllowedOrigin>,
    pub token: Option<Token>,
    /// The authorization server, if there is a public address.
    pub issuer: Option<Arc<Issuer>>,
    /// Whether other machines may be served without a token: the data is the demo's, or the owner
    /// gave `--no-auth`.
    pub is_open_to_others: bool,
}

impl Access {
    /// With OAuth at the issuer's address, whose Host and Origin are then allowed, as are the
    /// origins of hosted clients.
    pub fn with_issuer(mut self, issuer: Issuer) -> Self {
        self.hosts.extend(issuer.address().allowed_hosts());
        let origins = HOSTED_ORIGINS
            .into_iter()
            .chain([issuer.address().origin()]);
        self.origins
            .extend(origins.filter_map(AllowedOrigin::parse));
        Self {
            issuer: Some(Arc::new(issuer)),
            ..self
        }
    }

    /// On a loopback address, that means a proxy or a tunnel.
    pub fn allows_another_host(&self) -> bool {
        self.hosts.iter().any(|host| !host.is_loopback())
    }

    pub fn needs_token(&self) -> bool {
        self.token.is_some() || self.issuer.is_some()
    }
}
