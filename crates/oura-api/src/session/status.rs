//! What can be told about the session without giving away its secrets.

use std::sync::Arc;

use super::keeper::{Access, FUTILE_SECONDS, Keeper};
use super::ledger::{Outcome, Store};
use super::{SessionError, now};
use crate::{Scopes, Setback};

#[derive(Clone, Debug)]
pub struct Status {
    pub store: Store,
    /// Whether the keyring may still hold an earlier session.
    pub stray_entry: bool,
    pub client_id: String,
    /// Nothing, if Oura did not say.
    pub scopes: Option<Scopes>,
    /// Negative once the access token has expired.
    pub expires_in_seconds: Option<i64>,
    /// What went wrong with the last refresh.
    pub problem: Option<SessionError>,
}

impl Status {
    /// False once the stored tokens are known to be of no use.
    pub fn authenticated(&self) -> bool {
        !matches!(
            self.problem,
            Some(SessionError::Rejected(_) | SessionError::UnsavedElsewhere)
        )
    }
}

impl Keeper {
    /// Whether no session is stored. One that is revoked, damaged or out of reach still counts as
    /// stored.
    pub async fn is_signed_out(&self) -> bool {
        self.load().await.is_err_and(|error| error.is_signed_out())
    }

    /// Asks Oura only if a refresh was cut off, since nothing else can tell whether that spent the
    /// token.
    pub async fn status(self: &Arc<Self>) -> Result<Status, SessionError> {
        let unsaved = self.save_unsaved().await.err();
        let mut stored = self.load().await?;
        let mut unsettled = None;
        if let Some(
            Outcome::Sent
            | Outcome::Failed(Setback {
                unanswered: Some(_),
                ..
            }),
        ) = stored
            .ledger
            .attempt_for(&stored.session)
            .map(|attempt| &attempt.outcome)
        {
            unsettled = self
                .renew(Access::of(&stored.session, &stored.ledger))
                .await
                .err();
            stored = self.load().await?;
        }
        let recorded =
            stored
                .ledger
                .attempt_for(&stored.session)
                .and_then(|attempt| match &attempt.outcome {
                    Outcome::Sent => None,
                    Outcome::Failed(setback) => {
                        Some(SessionError::RefreshFailed(attempt.remaining(setback)))
                    }
                    Outcome::Rejected(reason) => Some(SessionError::Rejected(reason.clone())),
                    Outcome::Unsaved => Some(SessionError::UnsavedElsewhere),
                    Outcome::Futile => (attempt.age() < FUTILE_SECONDS)
                        .then(|| SessionError::Rejected("401 for a new token".to_owned())),
                });
        Ok(Status {
            store: stored.store,
            stray_entry: stored.ledger.stray_entry,
            scopes: stored.session.scopes(),
            expires_in_seconds: stored
                .session
                .expires_at
                .map(|expiry| (expiry - now()) as i64),
            client_id: stored.session.application.id,
            problem: unsaved.or(recorded).or(unsettled),
        })
    }
}
