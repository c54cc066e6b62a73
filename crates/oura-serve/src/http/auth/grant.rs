//! One approval of one client, from its authorization code through every renewal. This is a stored
//! format.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::clients::Client;
use super::redirect::Redirect;
use super::secret::{Secret, random_bytes};
use super::{PAIRING_LIFE, PairingCode};

const CODE_LIFE: SignedDuration = SignedDuration::from_mins(2);
/// Far more than a thumb taps.
const MOST_CODES: usize = 32;
const IDLE_LIFE: SignedDuration = SignedDuration::from_hours(90 * 24);
/// How long a retired refresh token is still answered. Hosted clients renew from several machines,
/// and an honest one has been seen to come eight minutes late.
const GRACE: SignedDuration = SignedDuration::from_mins(60);
/// Renewals this close together share one record, so that a client which renews without a pause
/// cannot grow the file.
const RETIREMENT_STEP: SignedDuration = SignedDuration::from_secs(10);

/// Twelve hexadecimal digits. It is no secret: `connections` and the log show it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GrantId(String);

impl GrantId {
    const BYTES: usize = 6;

    fn random() -> Result<Self, getrandom::Error> {
        Ok(Self(
            random_bytes::<{ Self::BYTES }>()?
                .map(|byte| format!("{byte:02x}"))
                .concat(),
        ))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_id =
            text.len() == 2 * Self::BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| Self(text.to_ascii_lowercase()))
    }
}

impl fmt::Display for GrantId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Whose data a server has. An approval holds only for the data that it was given for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ServedData {
    /// Invented data, of the demo or of Oura's sandbox.
    Demo,
    Owner,
}

impl ServedData {
    pub fn name(self) -> &'static str {
        match self {
            Self::Demo => "demo",
            Self::Owner => "owner",
        }
    }
}

/// An authorization code. It is kept after the exchange, so that a replay can be noticed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Code {
    pub digest: Secret,
    pub issued_at: Timestamp,
    pub is_used: bool,
}

impl Code {
    pub fn has_expired(&self, now: Timestamp) -> bool {
        now.duration_since(self.issued_at) > CODE_LIFE
    }
}

/// What a consent page asks for.
#[derive(Clone)]
pub(super) struct Application {
    pub client: Client,
    pub code_challenge: Secret,
    pub state: Option<String>,
    pub resource: String,
    pub data: ServedData,
    /// Whether the owner ticked the box for logging.
    pub may_log: bool,
}

impl Application {
    /// The same for two forms only if they have one state and one pairing code.
    fn form_digest(&self, typed: &PairingCode) -> Secret {
        typed
            .digest()
            .sign(self.state.as_deref().unwrap_or_default())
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
    /// Nothing for a grant of format 1, until a server opens it.
    pub data: Option<ServedData>,
    #[serde(default)]
    pub may_log: bool,
    pub approved_at: Timestamp,
    /// Nothing, until the client has exchanged its code.
    pub last_used_at: Option<Timestamp>,
    /// One for each time that the form was sent, since nobody knows which reply reached the client.
    pub(super) codes: Vec<Code>,
    form_digest: Option<Secret>,
    pub(super) code_challenge: Secret,
    /// Of the current refresh token.
    pub(super) generation: i64,
    /// Oldest first.
    retirements: Vec<Retirement>,
}

impl Grant {
    pub(super) fn new(
        application: &Application,
        typed: &PairingCode,
        code: &str,
        now: Timestamp,
    ) -> Result<Self, getrandom::Error> {
        let client = &application.client;
        Ok(Self {
            id: GrantId::random()?,
            client_name: client.name.clone(),
            client_id: client.id.clone(),
            redirect_uri: client.redirect.as_str().to_owned(),
            resource: application.resource.clone(),
            data: Some(application.data),
            may_log: application.may_log,
            approved_at: now,
            last_used_at: None,
            codes: vec![Code {
                digest: Secret::digest_of(code),
                issued_at: now,
                is_used: false,
            }],
            form_digest: Some(application.form_digest(typed)),
            code_challenge: application.code_challenge.clone(),
            generation: 1,
            retirements: Vec::new(),
        })
    }

    /// Whether it came of that request. Only the client and the owner's browser have seen the
    /// challenge.
    pub(super) fn answers(&self, application: &Application) -> bool {
        self.code_challenge == application.code_challenge
            && self.client_id == application.client.id
            && self.redirect_uri == application.client.redirect.as_str()
            && self.resource == application.resource
    }

    /// Whether `other` is this approval's own form, sent once more while its pairing code would
    /// still be good.
    pub(super) fn is_repeated_by(&self, other: &Self) -> bool {
        self.form_digest == other.form_digest
            && self.code_challenge == other.code_challenge
            && self.client_id == other.client_id
            && self.redirect_uri == other.redirect_uri
            && self.resource == other.resource
            && self.data == other.data
            && self.may_log == other.may_log
            && self.codes.len() < MOST_CODES
            && other.approved_at.duration_since(self.approved_at) <= PAIRING_LIFE
    }

    /// Where its code was sent, for a person to read.
    pub fn destination(&self) -> String {
        Redirect::parse(&self.redirect_uri)
            .map(|redirect| redirect.destination().to_owned())
            .unwrap_or_default()
    }

    pub(super) fn has_lapsed(&self, now: Timestamp) -> bool {
        match self.last_used_at {
            Some(last_use) => now.duration_since(last_use) > IDLE_LIFE,
            None => self.codes.iter().all(|code| code.has_expired(now)),
        }
    }

    pub(super) fn rotate(&mut self, now: Timestamp) {
        self.retirements
            .retain(|retirement| now.duration_since(retirement.at) <= GRACE);
        if self
            .retirements
            .last()
            .is_none_or(|last| now.duration_since(last.at) >= RETIREMENT_STEP)
        {
            self.retirements.push(Retirement {
                generation: self.generation,
                at: now,
            });
        }
        self.generation += 1;
        self.last_used_at = Some(now);
    }

    pub(super) fn is_within_grace(&self, generation: i64, now: Timestamp) -> bool {
        let retirement = self
            .retirements
            .iter()
            .rfind(|retirement| retirement.generation <= generation);
        generation < self.generation
            && retirement.is_some_and(|retirement| now.duration_since(retirement.at) <= GRACE)
    }
}
