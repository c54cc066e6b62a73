//! One approval of one client, from its authorization code through every renewal. This is a stored format.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::clients::Client;
use super::redirect::Redirect;
use super::secret::{Secret, random_bytes};

const CODE_LIFE: SignedDuration = SignedDuration::from_mins(2);
const IDLE_LIFE: SignedDuration = SignedDuration::from_hours(90 * 24);
/// How long a retired refresh token is still answered. Hosted clients renew from several machines, and an honest one has
/// been seen to come eight minutes late.
const GRACE: SignedDuration = SignedDuration::from_mins(60);
/// Renewals this close together share one record, so that a client which renews without a pause cannot grow the file.
const RETIREMENT_STEP: SignedDuration = SignedDuration::from_secs(10);

/// Twelve hexadecimal digits. It is no secret: `connections` and the log show it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GrantId(String);

impl GrantId {
    const BYTES: usize = 6;

    fn random() -> Result<Self, getrandom::Error> {
        Ok(Self(random_bytes::<{ Self::BYTES }>()?.map(|byte| format!("{byte:02x}")).concat()))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_id = text.len() == 2 * Self::BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| Self(text.to_ascii_lowercase()))
    }
}

impl fmt::Display for GrantId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The refresh tokens from this generation on were retired at this time or later.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Retirement {
    generation: i64,
    at: Timestamp,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub id: GrantId,
    pub client_name: String,
    pub(super) client_id: String,
    pub(super) redirect_uri: String,
    pub resource: String,
    pub approved_at: Timestamp,
    /// Nothing, until the client has exchanged its code.
    pub last_used_at: Option<Timestamp>,
    /// It is kept after the exchange, so that a replay can be noticed.
    pub(super) code_digest: Secret,
    pub(super) code_challenge: Secret,
    /// Of the current refresh token.
    pub(super) generation: i64,
    /// Oldest first.
    retirements: Vec<Retirement>,
}

impl Grant {
    pub(super) fn new(
        client: &Client,
        resource: String,
        code: &str,
        code_challenge: Secret,
        now: Timestamp,
    ) -> Result<Self, getrandom::Error> {
        Ok(Self {
            id: GrantId::random()?,
            client_name: client.name.clone(),
            client_id: client.id.clone(),
            redirect_uri: client.redirect.as_str().to_owned(),
            resource,
            approved_at: now,
            last_used_at: None,
            code_digest: Secret::digest_of(code),
            code_challenge,
            generation: 1,
            retirements: Vec::new(),
        })
    }

    /// Where its code was sent, for a person to read.
    pub fn destination(&self) -> String {
        Redirect::parse(&self.redirect_uri).map(|redirect| redirect.destination().to_owned()).unwrap_or_default()
    }

    pub(super) fn has_lapsed(&self, now: Timestamp) -> bool {
        match self.last_used_at {
            Some(last_use) => now.duration_since(last_use) > IDLE_LIFE,
            None => now.duration_since(self.approved_at) > CODE_LIFE,
        }
    }

    pub(super) fn rotate(&mut self, now: Timestamp) {
        self.retirements.retain(|retirement| now.duration_since(retirement.at) <= GRACE);
        if self.retirements.last().is_none_or(|last| now.duration_since(last.at) >= RETIREMENT_STEP) {
            self.retirements.push(Retirement { generation: self.generation, at: now });
        }
        self.generation += 1;
        self.last_used_at = Some(now);
    }

    pub(super) fn is_within_grace(&self, generation: i64, now: Timestamp) -> bool {
        let retirement = self.retirements.iter().rfind(|retirement| retirement.generation <= generation);
        generation < self.generation && retirement.is_some_and(|retirement| now.duration_since(retirement.at) <= GRACE)
    }
}
