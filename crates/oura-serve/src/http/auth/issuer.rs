//! The running authorization server: its address and clients, and its way to the stored grants.

use std::sync::{Arc, OnceLock};

use jiff::{SignedDuration, Timestamp};
use oura_core::private_folder::Lock;
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::grants::Grants;
use super::roster::Roster;
use super::tokens::UnverifiedToken;
use super::{Clients, GrantId, GrantStore, PublicAddress, ServedData, StoreError};

/// A grant's last use is written no more often than this.
const LAST_USE_STEP: SignedDuration = SignedDuration::from_mins(1);

pub struct Issuer {
    address: PublicAddress,
    pub(super) clients: Clients,
    pub(super) served: ServedData,
    /// Whether the consent page asks about logging.
    pub(super) offers_log: bool,
    pub(super) store: GrantStore,
    /// Whoever holds it has the turn to write, so writers wait here and not each on a thread.
    write_turn: Arc<Mutex<Roster>>,
    /// Empty while another server has it, as one that is still stopping may.
    serving_lock: OnceLock<Lock>,
}

impl Issuer {
    /// Fails unless the grants can be both read and written.
    pub fn start(
        address: PublicAddress,
        clients: Clients,
        served: ServedData,
        store: GrantStore,
    ) -> Result<Self, StoreError> {
        let write_turn = Arc::new(Mutex::new(Roster::of(&*store.read()?, Timestamp::now())));
        let issuer = Self {
            address,
            clients,
            served,
            offers_log: false,
            store,
            write_turn,
            serving_lock: OnceLock::new(),
        };
        issuer.store.change(|grants| {
            grants.bind_unbound(served);
            if issuer.is_announced() {
                grants.public_url = Some(issuer.address.origin().to_owned());
            }
        })?;
        Ok(issuer)
    }

    pub fn offering_log(self, offers_log: bool) -> Self {
        Self { offers_log, ..self }
    }

    pub(in crate::http) fn may_log(&self, id: &GrantId) -> bool {
        self.store.read().is_ok_and(|grants| {
            grants
                .standing(Timestamp::now())
                .any(|grant| grant.id == *id && grant.may_log)
        })
    }

    pub fn address(&self) -> &PublicAddress {
        &self.address
    }

    /// The grant of an access token, if the token is good.
    pub(in crate::http) fn admit(
        self: &Arc<Self>,
        token: &str,
    ) -> Result<Option<GrantId>, StoreError> {
        let Some(token) = UnverifiedToken::parse(token) else {
            return Ok(None);
        };
        let (grants, now) = (self.store.read()?, Timestamp::now());
        let Some(grant) = grants.admit(&token, &self.address.resource(), self.served, now) else {
            return Ok(None);
        };
        // The call does not wait for this, and does not fail with it.
        if grant
            .last_used_at
            .is_none_or(|last_use| now.duration_since(last_use) >= LAST_USE_STEP)
            && let Ok(turn) = self.write_turn.clone().try_lock_owned()
        {
            let (issuer, id) = (self.clone(), grant.id.clone());
            tokio::task::spawn_blocking(move || {
                issuer.write(turn, |grants| grants.note_use(&id, now))
            });
        }
        Ok(Some(grant.id.clone()))
    }

    pub(in crate::http) fn has_grant(&self, id: &GrantId) -> Result<bool, StoreError> {
        Ok(self
            .store
            .read()?
            .standing(Timestamp::now())
            .any(|grant| grant.id == *id))
    }

    /// Sees to it that `pair` and `doctor` find this server. To be called every few seconds.
    pub(in crate::http) async fn stay_findable(self: &Arc<Self>) {
        if self.is_announced() && self.store.exists() {
            let origin = self.address.origin().to_owned();
            // The next request that needs the file reports what is wrong with it.
            let _ = self
                .apply(move |grants| grants.public_url = Some(origin.clone()))
                .await;
        }
    }

    /// Whether it has the lock of the running server, which it takes if that is free.
    fn is_announced(&self) -> bool {
        self.serving_lock.get().is_some()
            || self
                .store
                .announce_server()
                .is_some_and(|lock| self.serving_lock.set(lock).is_ok())
    }

    /// Logs what other processes and the passing of time have done. To be called every few seconds.
    pub(in crate::http) fn log_outside_changes(&self) {
        if let Ok(mut roster) = self.write_turn.try_lock()
            && let Ok(grants) = self.store.read()
        {
            roster.log_changes(&grants, Timestamp::now());
        }
    }

    /// Applies a rule. It is tried on a copy first, so a request that changes nothing waits for no
    /// lock and no disk. Once a write has begun, it is finished and logged even if the client
    /// leaves.
    pub(super) async fn apply<T: Send + 'static>(
        self: &Arc<Self>,
        rule: impl Fn(&mut Grants) -> T + Send + 'static,
    ) -> Result<T, StoreError> {
        let current = self.store.read()?;
        let mut copy = Grants::clone(&current);
        let outcome = rule(&mut copy);
        if copy == *current {
            return Ok(outcome);
        }
        let (issuer, turn) = (self.clone(), self.write_turn.clone().lock_owned().await);
        let written = tokio::task::spawn_blocking(move || issuer.write(turn, rule)).await;
        written.map_err(|error| StoreError::Unusable(error.to_string()))?
    }

    fn write<T>(
        &self,
        mut turn: OwnedMutexGuard<Roster>,
        rule: impl Fn(&mut Grants) -> T,
    ) -> Result<T, StoreError> {
        let (outcome, after) = self.store.change(|grants| (rule(grants), grants.clone()))?;
        turn.log_changes(&after, Timestamp::now());
        Ok(outcome)
    }
}
