//! Who may get in, as the settings have it. The `layers` enforce it.

use std::sync::Arc;

use super::auth::{Issuer, Secret};
use super::{AllowedHost, AllowedOrigin};

/// The static bearer token. Only its digest is kept, so comparing takes the same time whatever the length of a guess.
pub struct Token(Secret);

impl Token {
    /// Nothing, for text that a client could not send in a header.
    pub fn new(text: &str) -> Option<Self> {
        text.bytes().all(|byte| byte.is_ascii_graphic()).then(|| Self(Secret::digest_of(text)))
    }

    pub(super) fn is(&self, guess: &str) -> bool {
        self.0 == Secret::digest_of(guess)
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
}

impl Access {
    /// With OAuth at the issuer's address, whose Host and Origin are then allowed.
    pub fn with_issuer(mut self, issuer: Issuer) -> Self {
        self.hosts.extend(issuer.address().allowed_hosts());
        self.origins.extend(AllowedOrigin::parse(issuer.address().origin()));
        Self { issuer: Some(Arc::new(issuer)), ..self }
    }

    pub fn needs_token(&self) -> bool {
        self.token.is_some() || self.issuer.is_some()
    }
}
