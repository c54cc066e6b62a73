//! Oura's side of OAuth: consent, codes and refresh tokens that work once, and the grants they
//! belong to.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use super::reply::Reply;
use super::{Behaviour, Params};

/// The one application that the simulator knows.
pub const CLIENT_ID: &str = "sim-client";
pub const CLIENT_SECRET: &str = "sim-secret-client";

const SCOPES: &str = "email personal daily heartrate workout tag session spo2 stress heart_health ring_configuration";
const CODE_LIFE: Duration = Duration::from_secs(600);

struct Grant {
    scopes: Vec<String>,
    revoked: bool,
}

struct Code {
    grant: usize,
    /// That of the consent page which gave it.
    prefix: &'static str,
    redirect_uri: String,
    challenge: Option<String>,
    issued: Instant,
    spent: bool,
}

pub(super) struct Grants {
    /// Keeps the tokens of two simulators apart.
    port: u16,
    minted: u64,
    grants: Vec<Grant>,
    codes: HashMap<String, Code>,
    /// Each with its grant and its expiry.
    access_tokens: HashMap<String, (usize, Instant)>,
    /// Each with its grant and whether it is spent.
    refresh_tokens: HashMap<String, (usize, bool)>,
}

fn refusal(status: u16, error: &str, description: &str) -> Reply {
    Reply::json(
        status,
        &json!({"error": error, "error_description": description}),
    )
}

impl Grants {
    pub fn new(port: u16) -> Self {
        let (codes, access_tokens, refresh_tokens) = Default::default();
        Self {
            port,
            minted: 0,
            grants: Vec::new(),
            codes,
            access_tokens,
            refresh_tokens,
        }
    }

    /// The scopes of an access token that still works.
    pub fn scopes(&self, token: &str) -> Option<&[String]> {
        let (grant, expiry) = self.access_tokens.get(token)?;
        let grant = &self.grants[*grant];
        (!grant.revoked && Instant::now() < *expiry).then_some(&grant.scopes)
    }

    pub fn expire_access_tokens(&mut self) {
        self.access_tokens.clear();
    }

    pub fn revoke_all(&mut self) {
        self.grants
            .iter_mut()
            .for_each(|grant| grant.revoked = true);
    }

    pub fn session(&mut self, behaviour: &Behaviour) -> Value {
        let grant = self.grant(behaviour, SCOPES);
        let tokens = self.tokens(behaviour, grant);
        json!({
            "client_id": CLIENT_ID,
            "client_secret": CLIENT_SECRET,
            "access_token": tokens["access_token"],
            "refresh_token": tokens["refresh_token"],
            "expires_at": jiff::Timestamp::now().as_millisecond() as f64 / 1000.0 + behaviour.token_seconds as f64,
            "scope": tokens["scope"],
            "token_type": tokens["token_type"],
        })
    }

    /// The consent page, on which the wearer answers at once. A scope without that page's `prefix`
    /// is not granted.
    pub fn consent(
        &mut self,
        behaviour: &Behaviour,
        params: &Params,
        prefix: &'static str,
    ) -> Reply {
        let param = |name: &str| params.get(name).map_or("", String::as_str);
        let redirect_uri = param("redirect_uri");
        let allowed = |url: &Url| match &behaviour.redirect_uri {
            Some(registered) => registered == redirect_uri,
            None => url.scheme() == "https" || url.host_str() == Some("localhost"),
        };
        // With a wrong client or address there is nowhere safe to redirect to.
        let Some(mut target) = Url::parse(redirect_uri).ok().filter(allowed) else {
            return Reply::page(400, "Invalid redirect_uri");
        };
        if param("client_id") != CLIENT_ID {
            return Reply::page(400, "Invalid client_id");
        }
        let challenge = params.get("code_challenge").cloned();
        let (name, value) = if param("response_type") != "code" {
            ("error", "unsupported_response_type".to_owned())
        } else if challenge.is_some() && param("code_challenge_method") != "S256" {
            ("error", "invalid_request".to_owned())
        } else if behaviour.denies_consent {
            ("error", "access_denied".to_owned())
        } else {
            let asked: Vec<&str> = param("scope")
                .split(' ')
                .filter_map(|scope| scope.strip_prefix(prefix))
                .collect();
            let (grant, code) = (self.grant(behaviour, &asked.join(" ")), self.mint("code"));
            let redirect_uri = redirect_uri.to_owned();
            self.codes.insert(
                code.clone(),
                Code {
                    grant,
                    prefix,
                    redirect_uri,
                    challenge,
                    issued: Instant::now(),
                    spent: false,
                },
            );
            ("code", code)
        };
        target
            .query_pairs_mut()
            .append_pair(name, &value)
            .append_pair("state", param("state"));
        Reply::redirect(target.into())
    }

    /// A token endpoint. One that does not know the application still burns a code, but spends no
    /// refresh token. It takes only codes from the consent page with the same `prefix`.
    pub fn token(
        &mut self,
        behaviour: &Behaviour,
        params: &Params,
        knows_application: bool,
        prefix: &str,
    ) -> Reply {
        let param = |name: &str| params.get(name).map_or("", String::as_str);
        if !knows_application
            || self
                .codes
                .get(param("code"))
                .is_some_and(|code| code.prefix != prefix)
        {
            self.codes.remove(param("code"));
            return refusal(400, "invalid_request", "The request is not valid.");
        }
        if (param("client_id"), param("client_secret")) != (CLIENT_ID, CLIENT_SECRET) {
            return refusal(401, "invalid_client", "Client authentication failed.");
        }
        let grant = match param("grant_type") {
            "authorization_code" => {
                self.redeem_code(param("code"), param("redirect_uri"), param("code_verifier"))
            }
            "refresh_token" => {
                self.redeem_refresh_token(param("refresh_token"), behaviour.reuse_revokes)
            }
            _ => return refusal(400, "unsupported_grant_type", "Unknown grant type."),
        };
        match grant {
            Ok(grant) if !self.grants[grant].revoked => {
                Reply::json(200, &self.tokens(behaviour, grant))
            }
            Ok(_) => refusal(400, "invalid_grant", "The grant was revoked."),
            Err(reason) => refusal(400, "invalid_grant", reason),
        }
    }

    fn redeem_code(
        &mut self,
        code: &str,
        redirect_uri: &str,
        verifier: &str,
    ) -> Result<usize, &'static str> {
        let code = self
            .codes
            .get_mut(code)
            .filter(|code| code.issued.elapsed() < CODE_LIFE)
            .ok_or("Unknown code.")?;
        if std::mem::replace(&mut code.spent, true) {
            self.grants[code.grant].revoked = true;
            return Err("The code was already used.");
        }
        if code.redirect_uri != redirect_uri {
            return Err("The redirect_uri does not match.");
        }
        let answer = URL_SAFE_NO_PAD.encode(Sha256::digest(verifier));
        if code
            .challenge
            .as_ref()
            .is_some_and(|challenge| *challenge != answer)
        {
            return Err("The code_verifier does not match.");
        }
        Ok(code.grant)
    }

    fn redeem_refresh_token(
        &mut self,
        token: &str,
        reuse_revokes: bool,
    ) -> Result<usize, &'static str> {
        let (grant, spent) = self
            .refresh_tokens
            .get_mut(token)
            .ok_or("Unknown refresh token.")?;
        if std::mem::replace(spent, true) {
            self.grants[*grant].revoked |= reuse_revokes;
            return Err("The refresh token was already used.");
        }
        Ok(*grant)
    }

    fn grant(&mut self, behaviour: &Behaviour, asked: &str) -> usize {
        let asked = asked
            .split(' ')
            .map(|scope| if scope == "spo2Daily" { "spo2" } else { scope }.to_owned());
        let known = |scope: &String| SCOPES.split(' ').any(|known| known == scope);
        let scopes = asked
            .filter(|scope| known(scope) && !behaviour.withheld_scopes.contains(scope))
            .collect();
        self.grants.push(Grant {
            scopes,
            revoked: false,
        });
        self.grants.len() - 1
    }

    fn tokens(&mut self, behaviour: &Behaviour, grant: usize) -> Value {
        let (access, refresh) = (self.mint("access"), self.mint("refresh"));
        self.access_tokens.insert(
            access.clone(),
            (
                grant,
                Instant::now() + Duration::from_secs(behaviour.token_seconds),
            ),
        );
        self.refresh_tokens.insert(refresh.clone(), (grant, false));
        let mut tokens = json!({
            "access_token": access,
            "refresh_token": refresh,
            "token_type": "bearer",
            "expires_in": behaviour.token_seconds,
        });
        if behaviour.reports_scope {
            let scopes: Vec<String> = self.grants[grant]
                .scopes
                .iter()
                .map(|scope| format!("extapi:{scope}"))
                .collect();
            tokens["scope"] = scopes.join(" ").into();
        }
        tokens
    }

    /// Every secret begins with `sim-secret-`, so that one search finds a leak of any of them.
    fn mint(&mut self, kind: &str) -> String {
        self.minted += 1;
        format!("sim-secret-{kind}-{}-{}", self.port, self.minted)
    }
}
