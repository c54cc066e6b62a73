//! Hands out access tokens, and renews them.
//!
//! A refresh token works once, and using it twice may revoke the grant. So a refresh happens under the lock, after
//! reading the store again, in a task that no caller can cancel and that the process waits for before it ends.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use secrecy::{ExposeSecret, SecretString};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::folder::Lock;
use super::ledger::{Attempt, Ledger, Outcome, Store};
use super::record::Session;
use super::vault::{Stored, Vault};
use super::{SessionError, fingerprint, now};
use crate::{Endpoints, Http, Scopes, TokenError, Tokens, oauth};

/// A token is renewed this many seconds before it expires, or with a quarter of its life left if that is less.
const MARGIN_SECONDS: f64 = 120.0;
/// A rejected session is kept and offered again this seldom, in case the fault was Oura's.
const REJECTION_SECONDS: f64 = 3600.0;

#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub token: SecretString,
    expires_at: f64,
    renew_at: f64,
    login: Option<String>,
}

impl Access {
    fn of(session: &Session, ledger: &Ledger) -> Self {
        let expires_at = session.expires_at.unwrap_or(f64::INFINITY);
        let margin = ledger.token_seconds.map_or(MARGIN_SECONDS, |seconds| MARGIN_SECONDS.min(seconds / 4.0));
        Self {
            token: session.access_token.clone(),
            expires_at,
            renew_at: expires_at - margin,
            login: ledger.login.clone(),
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.token.expose_secret() == other.token.expose_secret()
    }

    pub fn fingerprint(&self) -> String {
        fingerprint(self.token.expose_secret().as_bytes())
    }
}

/// A stored session, without its secrets.
#[derive(Clone, Debug)]
pub struct Status {
    pub store: Store,
    pub client_id: String,
    /// Nothing, if Oura did not say.
    pub scopes: Option<Scopes>,
    /// Negative once the access token has expired.
    pub expires_in_seconds: Option<i64>,
    /// `Rejected`, or why an interrupted refresh could not be cleared up.
    pub problem: Option<SessionError>,
}

/// Tokens that Oura gave and the store would not take. They are all that is left of the session.
struct Unsaved {
    /// The fingerprint of the spent session that the store still holds.
    replaces: String,
    session: Session,
}

pub struct Keeper {
    vault: Vault,
    endpoints: Endpoints,
    http: Http,
    /// Queues this process's renewals, so that only one of them polls the lock.
    turn: tokio::sync::Mutex<()>,
    unsaved: Mutex<Option<Unsaved>>,
    renewals: TaskTracker,
    closing: CancellationToken,
}

impl Keeper {
    pub fn new(vault: Vault, endpoints: Endpoints, http: Http) -> Arc<Self> {
        let (turn, unsaved, renewals, closing) = Default::default();
        Arc::new(Self { vault, endpoints, http, turn, unsaved, renewals, closing })
    }

    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    /// Starts no more refreshes, and waits until a running one has been saved. Call it before the process ends.
    pub async fn close(&self) {
        self.closing.cancel();
        self.renewals.close();
        self.renewals.wait().await;
        let _ = self.save_unsaved().await;
    }

    /// Asks Oura only if a refresh was cut off, since nothing else can tell whether that spent the token.
    pub async fn status(self: &Arc<Self>) -> Result<Status, SessionError> {
        let mut stored = self.load().await?;
        let outcome =
            |stored: &Stored| stored.ledger.attempt_for(&stored.session).map(|attempt| attempt.outcome.clone());
        let mut problem = None;
        if matches!(outcome(&stored), Some(Outcome::Sent | Outcome::Inconclusive(_))) {
            problem = self.renew(Access::of(&stored.session, &stored.ledger)).await.err();
            stored = self.load().await?;
        }
        if let Some(Outcome::Rejected(reason)) = outcome(&stored) {
            problem = Some(SessionError::Rejected(reason));
        }
        Ok(Status {
            store: stored.store,
            scopes: stored.session.scopes(),
            expires_in_seconds: stored.session.expires_at.map(|expiry| (expiry - now()) as i64),
            client_id: stored.session.application.id,
            problem,
        })
    }

    /// The stored access token, renewed first if it is about to expire.
    pub(crate) async fn access(self: &Arc<Self>) -> Result<Access, SessionError> {
        let _ = self.save_unsaved().await;
        let Stored { session, ledger, .. } = self.load().await?;
        let access = Access::of(&session, &ledger);
        match ledger.attempt_for(&session) {
            Some(Attempt { outcome: Outcome::Rejected(_), .. }) => self.renew(access).await,
            _ => self.renew_if_due(access).await,
        }
    }

    pub(crate) async fn renew_if_due(self: &Arc<Self>, access: Access) -> Result<Access, SessionError> {
        if now() < access.renew_at {
            return Ok(access);
        }
        match self.renew(access.clone()).await {
            Err(SessionError::RefreshFailed(_) | SessionError::File { .. }) if now() < access.expires_at => {
                Ok(Access { renew_at: access.expires_at, ..access })
            }
            other => other,
        }
    }

    /// A token in place of `stale`: one that another process has stored, or else a new one.
    pub(crate) async fn renew(self: &Arc<Self>, stale: Access) -> Result<Access, SessionError> {
        let (keeper, asked_at) = (self.clone(), now());
        let renewal = self.renewals.spawn(async move { keeper.renew_under_lock(&stale, asked_at).await });
        renewal.await.unwrap_or_else(|_| Err(SessionError::RefreshFailed("This program failed.".to_owned())))
    }

    async fn renew_under_lock(&self, stale: &Access, asked_at: f64) -> Result<Access, SessionError> {
        let waiting = async {
            let turn = self.turn.lock().await;
            let lock = self.vault.lock().await?;
            Ok((turn, lock, self.load().await?))
        };
        let stopping = || SessionError::RefreshFailed("The server is stopping.".to_owned());
        let held = self.closing.run_until_cancelled(waiting).await.filter(|_| !self.closing.is_cancelled());
        let (_turn, lock, stored) = held.ok_or_else(stopping).flatten()?;

        let current = Access::of(&stored.session, &stored.ledger);
        if current.login != stale.login {
            return Err(SessionError::Changed);
        }
        match stored.ledger.attempt_for(&stored.session).map(|attempt| (&attempt.outcome, attempt.at)) {
            Some((Outcome::Rejected(reason), at)) if (now() - at).abs() < REJECTION_SECONDS => {
                Err(SessionError::Rejected(reason.clone()))
            }
            _ if !current.is(stale) && now() < current.expires_at => Ok(current),
            // Whoever held the lock has just tried. Everyone who queued behind them shares their answer.
            Some((Outcome::Unreachable(cause) | Outcome::Inconclusive(cause), at))
                if (asked_at..=now()).contains(&at) =>
            {
                Err(SessionError::RefreshFailed(cause.clone()))
            }
            _ => self.refresh(&lock, stored).await,
        }
    }

    async fn refresh(&self, lock: &Lock, stored: Stored) -> Result<Access, SessionError> {
        let Stored { session, ledger, .. } = &stored;
        let record = |outcome| {
            let refresh = Some(Attempt { session: session.fingerprint(), at: now(), outcome });
            self.vault.write_ledger(lock, &Ledger { refresh, ..ledger.clone() })
        };
        // This also proves that the folder can be written, while the token is still unspent.
        record(Outcome::Sent)?;
        let proven = ledger.token_url.as_deref();
        let urls = self.endpoints.token_urls(proven);
        let answer = oauth::refresh(&self.http, &urls, proven, &session.application, &session.refresh_token).await;

        // The Python server takes no lock, so it may have renewed, replaced or removed the session meanwhile.
        match self.load().await {
            Err(SessionError::SignedOut) => return Err(SessionError::SignedOut),
            Ok(other) if other.session.fingerprint() != session.fingerprint() => {
                return Ok(Access::of(&other.session, &other.ledger));
            }
            _ => {}
        }
        let (outcome, error) = match answer {
            Ok(tokens) => return Ok(self.keep(lock, stored, &tokens).await),
            Err(TokenError::Refused(why)) => {
                (Outcome::Rejected(why.to_string()), SessionError::Rejected(why.to_string()))
            }
            Err(TokenError::Unreachable(why)) => (Outcome::Unreachable(why.clone()), SessionError::RefreshFailed(why)),
            Err(TokenError::Inconclusive(why)) => {
                (Outcome::Inconclusive(why.clone()), SessionError::RefreshFailed(why))
            }
        };
        let _ = record(outcome);
        Err(error)
    }

    /// Saves new tokens, or holds on to them until the store works again.
    async fn keep(&self, lock: &Lock, Stored { session, store, ledger }: Stored, tokens: &Tokens) -> Access {
        let replaces = self.unsaved().take().map_or_else(|| session.fingerprint(), |earlier| earlier.replaces);
        let session = session.renewed(tokens);
        let access = Access::of(&session, &Ledger { token_seconds: Some(tokens.seconds), ..ledger.clone() });
        *self.unsaved() = Some(Unsaved { replaces, session: session.clone() });
        if let Ok((store, _)) = self.vault.save(lock, &session, store).await {
            *self.unsaved() = None;
            let _ = self.vault.record_success(lock, ledger, store, tokens);
        }
        access
    }

    async fn save_unsaved(&self) -> Result<(), SessionError> {
        if self.unsaved().is_none() {
            return Ok(());
        }
        let _turn = self.turn.lock().await;
        let lock = self.vault.lock().await?;
        let stored = self.vault.load().await?;
        if let Some(session) = self.unsaved_after(&stored.session) {
            self.vault.save(&lock, &session, stored.store).await?;
        }
        *self.unsaved() = None;
        Ok(())
    }

    async fn load(&self) -> Result<Stored, SessionError> {
        let stored = self.vault.load().await?;
        Ok(Stored { session: self.unsaved_after(&stored.session).unwrap_or(stored.session), ..stored })
    }

    fn unsaved_after(&self, stored: &Session) -> Option<Session> {
        self.unsaved()
            .as_ref()
            .filter(|unsaved| unsaved.replaces == stored.fingerprint())
            .map(|unsaved| unsaved.session.clone())
    }

    fn unsaved(&self) -> MutexGuard<'_, Option<Unsaved>> {
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
