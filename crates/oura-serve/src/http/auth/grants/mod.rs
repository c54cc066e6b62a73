//! All that the authorization server remembers, and each rule that changes it. The time is an
//! argument.
//!
//! - If the owner sends the approved form again within ten minutes, by a second tap or after Back:
//!   The client gets another code for the same grant. The request, its `state` and the pairing code
//!   must all be the same, and 32 codes are the most.
//! - If they press Deny after Allow: The grant with that client, redirect and challenge ends.
//! - If they mistype the code: A browser is sent back to the form, so that Back keeps working. What
//!   was typed travels in the page's only cookie, which lasts ten minutes, and never in an address.
//!   A program gets the form with a 400.

#[cfg(test)]
mod tests;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::grant::Application;
use super::secret::Secret;
use super::tokens::{Claims, TokenKind, UnverifiedToken};
use super::{Grant, GrantId, PAIRING_LIFE, PairingCode, ServedData};

pub(super) const ACCESS_LIFE: SignedDuration = SignedDuration::from_hours(1);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Pairing {
    digest: Secret,
    made_at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Revocation {
    ByClient,
    Denied,
    CodeReplayed,
    LateRefreshToken,
}

/// Why a code or a token is of no use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GrantError {
    Unknown,
    OtherClient,
    OtherRedirect,
    WrongVerifier,
    /// It had been used before, so its grant is now revoked.
    Reused,
}

/// Who shows a code or a token, where and when.
pub(super) struct Presenter {
    pub client_id: String,
    pub resource: String,
    pub data: ServedData,
    pub now: Timestamp,
}

pub(super) struct CodeExchange {
    pub code: String,
    pub verifier: String,
    /// OAuth 2.1 lets a client leave it out.
    pub redirect_uri: Option<String>,
}

pub(super) struct Tokens {
    pub access: String,
    pub refresh: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Grants {
    key: Secret,
    /// Of the server that is running, or that ran last, for `pair` and `doctor`.
    pub public_url: Option<String>,
    pairing: Option<Pairing>,
    grants: Vec<Grant>,
    /// Those that a rule has just made, for the log.
    #[serde(skip)]
    pub(super) revocations: Vec<(GrantId, Revocation)>,
}

impl Grants {
    pub(super) fn new() -> Result<Self, getrandom::Error> {
        let key = Secret::random()?;
        Ok(Self {
            key,
            public_url: None,
            pairing: None,
            grants: Vec::new(),
            revocations: Vec::new(),
        })
    }

    /// Those that have not lapsed, oldest first.
    pub fn standing(&self, now: Timestamp) -> impl Iterator<Item = &Grant> {
        self.grants
            .iter()
            .filter(move |grant| !grant.has_lapsed(now))
    }

    /// The code takes the place of any other.
    pub(super) fn offer(&mut self, code: &PairingCode, now: Timestamp) {
        self.pairing = Some(Pairing {
            digest: code.digest(),
            made_at: now,
        });
    }

    pub fn disconnect(&mut self, id: &GrantId) -> Option<Grant> {
        let index = self.grants.iter().position(|grant| grant.id == *id)?;
        Some(self.grants.remove(index))
    }

    /// Withdraws any pairing code too, and says how many were standing.
    pub(super) fn disconnect_every_client(&mut self, now: Timestamp) -> usize {
        let count = self.standing(now).count();
        self.grants.clear();
        self.pairing = None;
        count
    }

    /// Grants of format 1 do not say what they were given for, and take what is served when they
    /// are first opened.
    pub(super) fn bind_unbound(&mut self, served: ServedData) {
        for grant in &mut self.grants {
            grant.data.get_or_insert(served);
        }
    }

    pub(super) fn forget_lapsed(&mut self, now: Timestamp) {
        self.grants.retain(|grant| !grant.has_lapsed(now));
    }

    /// Spends the pairing code on a new grant, if it is the right one. A repeat of a form that was
    /// just approved only adds its authorization code to that grant. A wrong code changes nothing.
    pub(super) fn approve(&mut self, typed: &PairingCode, grant: &Grant) -> bool {
        let is_right = |pairing: &mut Pairing| {
            pairing.digest == typed.digest()
                && grant.approved_at.duration_since(pairing.made_at) <= PAIRING_LIFE
        };
        if self.pairing.take_if(is_right).is_some() {
            self.grants.push(grant.clone());
            return true;
        }
        let Some(approved) = self
            .grants
            .iter_mut()
            .find(|approved| approved.is_repeated_by(grant))
        else {
            return false;
        };
        approved.codes.extend_from_slice(&grant.codes);
        true
    }

    /// A client that is told no must not keep what an earlier Allow on the same page gave it.
    pub(super) fn deny(&mut self, application: &Application) {
        let approved = self
            .grants
            .iter()
            .filter(|grant| grant.answers(application));
        for id in Vec::from_iter(approved.map(|grant| grant.id.clone())) {
            self.revoke(id, Revocation::Denied);
        }
    }

    pub(super) fn exchange(
        &mut self,
        exchange: &CodeExchange,
        by: &Presenter,
    ) -> Result<Tokens, GrantError> {
        let (key, digest) = (self.key.clone(), Secret::digest_of(&exchange.code));
        let grant = self.presented(by, |grant| {
            grant.codes.iter().any(|code| code.digest == digest)
        })?;
        if exchange
            .redirect_uri
            .as_ref()
            .is_some_and(|redirect| *redirect != grant.redirect_uri)
        {
            return Err(GrantError::OtherRedirect);
        }
        if grant.code_challenge != Secret::digest_of(&exchange.verifier) {
            return Err(GrantError::WrongVerifier);
        }
        let code = grant
            .codes
            .iter_mut()
            .find(|code| code.digest == digest)
            .ok_or(GrantError::Unknown)?;
        // Only a replay that is right in every other way revokes, or whoever saw the code could end
        // the grant.
        if code.is_used {
            let id = grant.id.clone();
            self.revoke(id, Revocation::CodeReplayed);
            return Err(GrantError::Reused);
        }
        if code.has_expired(by.now) {
            return Err(GrantError::Unknown);
        }
        code.is_used = true;
        grant.last_used_at = Some(by.now);
        Ok(current_tokens(grant, &key, by.now))
    }

    pub(super) fn renew(
        &mut self,
        token: &UnverifiedToken,
        by: &Presenter,
    ) -> Result<Tokens, GrantError> {
        let claims = self
            .verify(token, TokenKind::Refresh, &by.resource)
            .ok_or(GrantError::Unknown)?;
        let key = self.key.clone();
        let grant = self.presented(by, |grant| grant.id == claims.grant)?;
        if claims.number == grant.generation {
            grant.rotate(by.now);
        } else if !grant.is_within_grace(claims.number, by.now) {
            self.revoke(claims.grant.clone(), Revocation::LateRefreshToken);
            return Err(GrantError::Reused);
        }
        Ok(current_tokens(grant, &key, by.now))
    }

    /// The grant of either kind of token, however old.
    pub(super) fn grant_of(&self, token: &UnverifiedToken, resource: &str) -> Option<&Grant> {
        let claims = token.verify(&self.key, resource)?;
        self.grants.iter().find(|grant| grant.id == claims.grant)
    }

    /// The grant of an access token that is good now, and for this data.
    pub(super) fn admit(
        &self,
        token: &UnverifiedToken,
        resource: &str,
        data: ServedData,
        now: Timestamp,
    ) -> Option<&Grant> {
        let claims = self.verify(token, TokenKind::Access, resource)?;
        let grant = self.standing(now).find(|grant| grant.id == claims.grant)?;
        (grant.data == Some(data) && now.as_microsecond() < claims.number).then_some(grant)
    }

    pub(super) fn note_use(&mut self, id: &GrantId, now: Timestamp) {
        if let Some(grant) = self.grants.iter_mut().find(|grant| grant.id == *id) {
            grant.last_used_at = Some(now);
        }
    }

    pub(super) fn revoke(&mut self, id: GrantId, why: Revocation) {
        if self.disconnect(&id).is_some() {
            self.revocations.push((id, why));
        }
    }

    fn verify<'a>(
        &self,
        token: &'a UnverifiedToken,
        kind: TokenKind,
        resource: &str,
    ) -> Option<&'a Claims> {
        token
            .verify(&self.key, resource)
            .filter(|claims| claims.kind == kind)
    }

    /// The grant that is meant, if it stands at this address for this data, and is the presenter's
    /// own.
    fn presented(
        &mut self,
        by: &Presenter,
        is_meant: impl Fn(&Grant) -> bool,
    ) -> Result<&mut Grant, GrantError> {
        match self.grants.iter_mut().find(|grant| is_meant(grant)) {
            Some(grant) if grant.has_lapsed(by.now) || grant.resource != by.resource => {
                Err(GrantError::Unknown)
            }
            Some(grant) if grant.data != Some(by.data) => Err(GrantError::Unknown),
            Some(grant) if grant.client_id != by.client_id => Err(GrantError::OtherClient),
            Some(grant) => Ok(grant),
            None => Err(GrantError::Unknown),
        }
    }
}

fn current_tokens(grant: &Grant, key: &Secret, now: Timestamp) -> Tokens {
    let sign = |kind, number| {
        Claims {
            kind,
            grant: grant.id.clone(),
            number,
        }
        .sign(key, &grant.resource)
    };
    Tokens {
        access: sign(TokenKind::Access, (now + ACCESS_LIFE).as_microsecond()),
        refresh: sign(TokenKind::Refresh, grant.generation),
    }
}
