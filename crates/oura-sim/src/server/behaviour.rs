//! The ways in which the simulator can be told to differ: Oura's open questions, and faults.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How `start_date` and `end_date` are read. Reports from real accounts disagree, so a client must
/// suit all four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Bounds {
    /// A date is 00:00 UTC, compared with an instant in the document. This fits most reports.
    #[default]
    UtcInstant,
    Inclusive,
    EndExclusive,
    StartExclusive,
}

/// Which of the two older token endpoints knows the application. The other answers 400
/// `invalid_request`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum TokenEndpoints {
    #[default]
    Both,
    /// Only `/oauth/v2/ext/oauth-token`.
    New,
    /// Only `/oauth/token`.
    Documented,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Behaviour {
    pub bounds: Bounds,
    /// Documents on a page of a day route.
    pub page_size: usize,
    /// Rows on a page of a time route.
    pub sample_page_size: usize,
    /// Oura promises no order.
    pub newest_first: bool,
    /// Leave `next_token` out of the last page, in place of sending null.
    pub omit_last_token: bool,
    pub gzip: bool,
    pub latency_ms: u64,
    /// Passes after the token has been spent, which is when a client must not give up.
    pub token_latency_ms: u64,
    pub token_endpoints: TokenEndpoints,
    pub token_seconds: u64,
    /// Using a refresh token twice ends the whole grant.
    pub reuse_revokes: bool,
    /// Whether token responses name the granted scopes.
    pub reports_scope: bool,
    /// Scopes that the wearer unticks on the consent page.
    pub withheld_scopes: Vec<String>,
    /// 401 is what accounts see; 403 is what the specification says.
    pub missing_scope_status: u16,
    pub denies_consent: bool,
    /// The application's registered redirect URI. Without one, any on `localhost` or HTTPS will do.
    pub redirect_uri: Option<String>,
    pub membership_lapsed: bool,
    /// Requests allowed in five minutes.
    pub rate_limit: usize,
    /// Documents by route, served in place of the wearer's.
    pub documents: BTreeMap<String, Vec<Value>>,
    pub faults: Vec<Fault>,
}

impl Default for Behaviour {
    fn default() -> Self {
        Self {
            bounds: Bounds::default(),
            page_size: 2500,
            sample_page_size: 1000,
            newest_first: false,
            omit_last_token: false,
            gzip: false,
            latency_ms: 0,
            token_latency_ms: 0,
            token_endpoints: TokenEndpoints::default(),
            token_seconds: 86_400,
            reuse_revokes: true,
            reports_scope: true,
            withheld_scopes: Vec::new(),
            missing_scope_status: 401,
            denies_consent: false,
            redirect_uri: None,
            membership_lapsed: false,
            rate_limit: 5000,
            documents: BTreeMap::new(),
            faults: Vec::new(),
        }
    }
}

impl Behaviour {
    /// The failure due for a request to `path`, if any, counting the request against every fault
    /// that it matches.
    pub(super) fn take_failure(&mut self, path: &str) -> Option<Failure> {
        let matching = self
            .faults
            .iter_mut()
            .filter(|fault| path.contains(&fault.path));
        matching
            .filter_map(Fault::strike)
            .collect::<Vec<_>>()
            .into_iter()
            .next()
    }
}

/// A failure for some of the requests whose path contains `path`.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    #[serde(default)]
    pub path: String,
    pub failure: Failure,
    /// Requests to let through first.
    #[serde(default)]
    pub after: usize,
    /// Requests to fail; all of them if absent.
    pub times: Option<usize>,
}

impl Fault {
    pub fn always(path: &str, failure: Failure) -> Self {
        Self {
            path: path.to_owned(),
            failure,
            after: 0,
            times: None,
        }
    }

    pub fn once(path: &str, failure: Failure) -> Self {
        Self {
            times: Some(1),
            ..Self::always(path, failure)
        }
    }

    pub fn after(self, requests: usize) -> Self {
        Self {
            after: requests,
            ..self
        }
    }

    fn strike(&mut self) -> Option<Failure> {
        if self.after > 0 {
            self.after -= 1;
            return None;
        }
        if let Some(times) = &mut self.times {
            *times = times.checked_sub(1)?;
        }
        Some(self.failure.clone())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    /// This status, with a short JSON body.
    Status(u16),
    /// This status and body.
    Reply(u16, String),
    /// This status, with 96 KB of HTML.
    Html(u16),
    /// 429, with this many seconds in `Retry-After`.
    RateLimit(u64),
    /// The connection breaks, and the request is not acted on.
    Drop,
    /// The request is acted on, and then the connection breaks.
    LostReply,
    /// No answer ever comes.
    Stall,
    /// A body without end.
    Flood,
    /// The real page, with a `next_token` that leads back to the first page.
    Loop,
}
