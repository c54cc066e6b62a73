//! Hands out access tokens, and renews them.
//!
//! A refresh token works once, and using it twice may revoke the grant. `Keeper` therefore renews
//! like this:
//!
//! 1. It spawns a task that, once it has the lock, no caller can cancel, and that the process waits
//!    for on end of input or a signal.
//! 2. The task takes a file lock and reads the store again. If another process has renewed, or has
//!    just failed to, that outcome is shared.
//! 3. It records the attempt in `store.json`. This proves that the folder can be written before the
//!    token is spent, and lets the next process notice a refresh that was killed.
//! 4. It sends the token once. It tries another token endpoint only if the one before refused it or
//!    never received it.
//! 5. It reads the store a last time, since the Python server takes no lock, and then saves. Tokens
//!    that cannot be saved are held in memory and offered to the store every few seconds, and
//!    `store.json` keeps other processes off the spent one.
//!
//! Only `invalid_grant` or `invalid_client` ends a session, and only from the endpoint known to
//! serve the application, or when all refuse. An endpoint that answers `invalid_request` no longer
//! counts as known. The end is recorded against the one session, so other processes report it
//! without asking Oura. It is tried again once an hour, in case the fault was Oura's. A `Retry-
//! After`, and a refresh that did not cure a 401, are recorded likewise, so that no failure turns
//! into a storm of refreshes.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use secrecy::{ExposeSecret, SecretString};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::folder::Lock;
use super::ledger::{Attempt, Ledger, Outcome};
use super::record::Session;
use super::vault::{Stored, Vault};
use super::{SessionError, fingerprint, now};
use crate::oauth::{self, RefreshError};
use crate::{Endpoints, Http, Setback, Tokens};

/// A token is renewed this many seconds before it expires, or with a quarter of its life left if
/// that is less.
const MARGIN_SECONDS: f64 = 120.0;
/// A rejected session is kept and offered again this seldom, in case the fault was Oura's.
const REJECTION_SECONDS: f64 = 3600.0;
/// After a refresh that did not cure a 401, another 401 causes no refresh for this long.
pub(super) const FUTILE_SECONDS: f64 = 300.0;
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub token: SecretString,
    expires_at: f64,
    renew_at: f64,
    login: Option<String>,
}

impl Access {
    pub(super) fn of(session: &Session, ledger: &Ledger) -> Self {
        let expires_at = session.expires_at.unwrap_or(f64::INFINITY);
        let margin = ledger
            .token_seconds
            .map_or(MARGIN_SECONDS, |seconds| MARGIN_SECONDS.min(seconds / 4.0));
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
        Arc::new(Self {
            vault,
            endpoints,
            http,
            turn,
            unsaved,
            renewals,
            closing,
        })
    }

    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    pub fn is_renewing(&self) -> bool {
        !self.renewals.is_empty()
    }

    /// Starts no more refreshes, and waits until a running one has been saved. Call it before the
    /// process ends.
    pub async fn close(&self) -> Result<(), SessionError> {
        self.closing.cancel();
        self.renewals.close();
        self.renewals.wait().await;
        self.save_unsaved().await
    }

    /// The stored access token, renewed first if it is about to expire.
    pub(crate) async fn access(self: &Arc<Self>) -> Result<Access, SessionError> {
        let Stored {
            session, ledger, ..
        } = self.load().await?;
        let access = Access::of(&session, &ledger);
        match ledger.attempt_for(&session) {
            Some(Attempt {
                outcome: Outcome::Rejected(_),
                ..
            }) => self.renew(access).await,
            _ => self.renew_if_due(access).await,
        }
    }

    /// A token that still works is used if its renewal is slow or fails.
    pub(crate) async fn renew_if_due(
        self: &Arc<Self>,
        access: Access,
    ) -> Result<Access, SessionError> {
        if now() < access.renew_at {
            return Ok(access);
        }
        if now() < access.expires_at {
            match self
                .renew_within(access.clone(), self.vault.patience() / 3)
                .await
            {
                Err(SessionError::RefreshFailed(_) | SessionError::File { .. }) => {}
                settled => return settled,
            }
            if now() < access.expires_at {
                return Ok(Access {
                    renew_at: access.expires_at,
                    ..access
                });
            }
        }
        self.renew(access).await
    }

    /// A token in place of `stale`: one that another process has stored, or else a new one. It is
    /// `stale` again if refreshing has just proved futile.
    pub(crate) async fn renew(self: &Arc<Self>, stale: Access) -> Result<Access, SessionError> {
        self.renew_within(stale, 2 * self.vault.patience()).await
    }

    /// Records that Oura refused `access` straight after a renewal, so that no process renews again
    /// for that.
    pub(crate) async fn note_futile(&self, access: &Access) {
        if let Ok(Some(lock)) = self.vault.try_lock()
            && let Ok(stored) = self.load().await
            && Access::of(&stored.session, &stored.ledger).is(access)
            && stored.ledger.attempt_for(&stored.session).is_none()
        {
            let _ = self.record(
                &lock,
                &stored.ledger,
                stored.session.fingerprint(),
                Outcome::Futile,
            );
        }
    }

    /// The caller waits no longer than `patience`. A renewal that has the lock by then goes on
    /// without it.
    async fn renew_within(
        self: &Arc<Self>,
        stale: Access,
        patience: Duration,
    ) -> Result<Access, SessionError> {
        let (keeper, asked_at, abandoned) = (self.clone(), now(), self.closing.child_token());
        let _abandon = abandoned.clone().drop_guard();
        let renewal = self
            .renewals
            .spawn(async move { keeper.renew_under_lock(&stale, asked_at, &abandoned).await });
        match tokio::time::timeout(patience, renewal).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_)) => Err(failed("This program crashed.")),
            Err(_) => Err(failed("Oura's token endpoint has not answered yet.")),
        }
    }

    async fn renew_under_lock(
        self: &Arc<Self>,
        stale: &Access,
        asked_at: f64,
        abandoned: &CancellationToken,
    ) -> Result<Access, SessionError> {
        let waiting = async {
            let turn = self.turn.lock().await;
            let lock = self.vault.lock().await?;
            Ok((turn, lock, self.load().await?))
        };
        let held = abandoned
            .run_until_cancelled(waiting)
            .await
            .filter(|_| !abandoned.is_cancelled());
        let (_turn, lock, stored) = held
            .ok_or_else(|| failed("The server is stopping."))
            .flatten()?;

        let current = Access::of(&stored.session, &stored.ledger);
        if current.login != stale.login {
            return Err(SessionError::Changed);
        }
        let replaced = !current.is(stale) && now() < current.expires_at;
        match stored
            .ledger
            .attempt_for(&stored.session)
            .map(|attempt| (&attempt.outcome, attempt))
        {
            Some((Outcome::Rejected(reason), attempt)) if attempt.age() < REJECTION_SECONDS => {
                Err(SessionError::Rejected(reason.clone()))
            }
            _ if replaced => {
                tracing::debug!("the sign-in has been renewed meanwhile");
                Ok(current)
            }
            Some((Outcome::Futile, attempt))
                if attempt.age() < FUTILE_SECONDS && now() < current.renew_at =>
            {
                Ok(current)
            }
            Some((Outcome::Unsaved, _)) => Err(SessionError::UnsavedElsewhere),
            Some((Outcome::Failed(setback), attempt)) => {
                let setback = attempt.remaining(setback);
                // Everyone who queued behind a failure shares it. After a long silence, the next
                // gets its own try.
                let shared =
                    (0.0..self.vault.patience().as_secs_f64()).contains(&(attempt.at - asked_at));
                match shared || setback.wait_seconds.is_some() {
                    true => Err(SessionError::RefreshFailed(setback)),
                    false => {
                        self.refresh(&lock, stored, setback.unanswered.as_deref())
                            .await
                    }
                }
            }
            _ => self.refresh(&lock, stored, None).await,
        }
    }

    /// `unanswered` is an endpoint that gave no clear answer last time.
    async fn refresh(
        self: &Arc<Self>,
        lock: &Lock,
        stored: Stored,
        unanswered: Option<&str>,
    ) -> Result<Access, SessionError> {
        let Stored {
            session, ledger, ..
        } = &stored;
        // This also proves that the folder can be written, while the token is still unspent.
        self.record(lock, ledger, session.fingerprint(), Outcome::Sent)?;
        let proven = ledger.token_url.as_deref();
        let mut urls = self.endpoints.token_urls(proven);
        urls.sort_by_key(|url| Some(url.as_str()) == unanswered && unanswered != proven);
        let started = std::time::Instant::now();
        let answer = oauth::refresh(
            &self.http,
            &urls,
            proven,
            &session.application,
            &session.refresh_token,
        )
        .await;
        let took = started.elapsed();
        match answer {
            Ok(_) => tracing::info!(?took, "renewed the sign-in"),
            Err(RefreshError::Rejected(_)) => {
                tracing::error!(?took, "Oura refused to renew the sign-in")
            }
            Err(RefreshError::Failed(_)) => {
                tracing::warn!(?took, "the sign-in could not be renewed for now")
            }
        }

        // The Python server takes no lock, so it may have renewed, replaced or removed the session
        // meanwhile.
        match self.load().await {
            Err(error) if error.is_signed_out() => return Err(error),
            Ok(other) if other.session.fingerprint() != session.fingerprint() => {
                return Ok(Access::of(&other.session, &other.ledger));
            }
            _ => {}
        }
        let (outcome, error) = match answer {
            Ok(tokens) => return Ok(self.keep(lock, stored, &tokens).await),
            Err(RefreshError::Rejected(why)) => (
                Outcome::Rejected(why.to_string()),
                SessionError::Rejected(why.to_string()),
            ),
            Err(RefreshError::Failed(setback)) => (
                Outcome::Failed(setback.clone()),
                SessionError::RefreshFailed(setback),
            ),
        };
        let _ = self.record(lock, ledger, session.fingerprint(), outcome);
        Err(error)
    }

    fn record(
        &self,
        lock: &Lock,
        ledger: &Ledger,
        session: String,
        outcome: Outcome,
    ) -> Result<(), SessionError> {
        self.vault.write_ledger(
            lock,
            &Ledger {
                refresh: Some(Attempt {
                    session,
                    at: now(),
                    outcome,
                }),
                ..ledger.clone()
            },
        )
    }

    /// Saves new tokens, or holds on to them until the store works again.
    async fn keep(
        self: &Arc<Self>,
        lock: &Lock,
        Stored {
            session,
            store,
            ledger,
        }: Stored,
        tokens: &Tokens,
    ) -> Access {
        let earlier = self
            .unsaved()
            .as_ref()
            .filter(|held| held.session.fingerprint() == session.fingerprint())
            .map(|held| held.replaces.clone());
        let replaces = earlier.unwrap_or_else(|| session.fingerprint());
        let (session, ledger) = (session.renewed(tokens), ledger.after_success(tokens));
        let access = Access::of(&session, &ledger);
        if self
            .vault
            .save(lock, &session, store, ledger.clone())
            .await
            .is_ok()
        {
            *self.unsaved() = None;
            return access;
        }
        tracing::error!("the renewed sign-in could not be saved, and is held in memory");
        // Keeps other processes from sending the spent token, which could revoke the one that is
        // held here.
        let _ = self.record(lock, &ledger, replaces.clone(), Outcome::Unsaved);
        if self
            .unsaved()
            .replace(Unsaved { replaces, session })
            .is_none()
        {
            let keeper = self.clone();
            tokio::spawn(async move {
                while keeper.unsaved().is_some() {
                    tokio::time::sleep(SAVE_INTERVAL).await;
                    let _ = keeper.save_unsaved().await;
                }
            });
        }
        access
    }

    pub(super) async fn save_unsaved(&self) -> Result<(), SessionError> {
        if self.unsaved().is_none() {
            return Ok(());
        }
        let _turn = self.turn.lock().await;
        let saving = async {
            let lock = self.vault.lock().await?;
            let Stored {
                session,
                store,
                ledger,
            } = self.vault.load().await?;
            match self.unsaved_after(&session) {
                Some(session) => self
                    .vault
                    .save(
                        &lock,
                        &session,
                        store,
                        Ledger {
                            refresh: None,
                            ..ledger
                        },
                    )
                    .await
                    .map(drop),
                None => Ok(()),
            }
        };
        match saving.await {
            Err(error) if !error.is_signed_out() => Err(SessionError::Unsaved(Box::new(error))),
            _ => {
                *self.unsaved() = None;
                Ok(())
            }
        }
    }

    pub(super) async fn load(&self) -> Result<Stored, SessionError> {
        let stored = self.vault.load().await?;
        Ok(Stored {
            session: self
                .unsaved_after(&stored.session)
                .unwrap_or(stored.session),
            ..stored
        })
    }

    fn unsaved_after(&self, stored: &Session) -> Option<Session> {
        self.unsaved()
            .as_ref()
            .filter(|unsaved| unsaved.replaces == stored.fingerprint())
            .map(|unsaved| unsaved.session.clone())
    }

    fn unsaved(&self) -> MutexGuard<'_, Option<Unsaved>> {
        self.unsaved.lock()
    }
}

fn failed(cause: &str) -> SessionError {
    SessionError::RefreshFailed(Setback::new(cause))
}
