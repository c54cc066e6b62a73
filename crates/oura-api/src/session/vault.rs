//! Keeps exactly one copy of the session: in the system keyring, or else in `session.json`.

use std::path::PathBuf;
use std::time::Duration;

use secrecy::zeroize::Zeroizing;

use super::credential::DEFAULT_USER;
use super::folder::{Folder, Lock};
use super::keyring::Keyring;
use super::ledger::{Ledger, Store};
use super::record::Session;
use super::{SessionError, fingerprint};
use crate::{AccountMark, Application, Scopes, Tokens};

const SESSION_FILE: &str = "session.json";
const LEDGER_FILE: &str = "store.json";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StoreChoice {
    /// The keyring if it works, and otherwise the file.
    #[default]
    Auto,
    Keyring,
    File,
}

/// How a sign-in was stored.
#[derive(Debug)]
pub struct Saved {
    pub store: Store,
    /// Why the keyring was passed over.
    pub keyring_failure: Option<SessionError>,
    /// Whether the keyring may still hold an earlier session.
    pub stray_entry: bool,
    pub scopes: Option<Scopes>,
}

/// What signing out did.
#[derive(Debug)]
pub struct SignedOut {
    pub removed: bool,
    /// Why an earlier session that the keyring may hold is still there.
    pub stray_entry: Option<SessionError>,
}

pub(super) struct Stored {
    pub session: Session,
    pub store: Store,
    pub ledger: Ledger,
}

pub struct Vault {
    folder: Folder,
    choice: StoreChoice,
    keyring: Keyring,
}

impl Vault {
    /// A keyring call is given up after `patience`.
    pub fn new(
        folder: PathBuf,
        default_folder: Option<PathBuf>,
        choice: StoreChoice,
        patience: Duration,
    ) -> Self {
        let folder = Folder::new(folder);
        let identity = folder.identity();
        // The lock lives in the folder, so two folders must never share an entry.
        let user = match default_folder
            .is_some_and(|default| Folder::new(default).identity() == identity)
        {
            true => DEFAULT_USER.to_owned(),
            false => format!(
                "{DEFAULT_USER}-{}",
                fingerprint(identity.as_os_str().as_encoded_bytes())
            ),
        };
        Self {
            folder,
            choice,
            keyring: Keyring::new(user, patience),
        }
    }

    pub fn session_file(&self) -> PathBuf {
        self.folder.path().join(SESSION_FILE)
    }

    /// The token endpoint that worked last time.
    pub fn token_url(&self) -> Option<String> {
        self.ledger().token_url
    }

    /// Whose the last sign-in was, if that is on record.
    pub fn account(&self) -> Option<AccountMark> {
        self.ledger().account
    }

    /// The application of the stored sign-in, if there is one that can be read.
    pub async fn application(&self) -> Option<Application> {
        Some(self.load().await.ok()?.session.application)
    }

    /// Fails if a session could not be stored, which is better learnt before consent than after.
    pub async fn check_writable(&self) -> Result<(), SessionError> {
        self.folder.try_lock()?;
        if self.choice == StoreChoice::Keyring {
            self.keyring.read().await?.map(Zeroizing::new);
        }
        Ok(())
    }

    /// Stores a new sign-in in place of any other.
    pub async fn sign_in(
        &self,
        application: Application,
        tokens: &Tokens,
        account: Option<AccountMark>,
    ) -> Result<Saved, SessionError> {
        self.store_new(&self.lock().await?, application, tokens, account)
            .await
    }

    /// The same, but nothing is stored if there is a sign-in already.
    pub async fn sign_in_if_signed_out(
        &self,
        application: Application,
        tokens: &Tokens,
        account: Option<AccountMark>,
    ) -> Result<Option<Saved>, SessionError> {
        let lock = self.lock().await?;
        match self.load().await {
            Err(error) if error.is_signed_out() => self
                .store_new(&lock, application, tokens, account)
                .await
                .map(Some),
            _ => Ok(None),
        }
    }

    async fn store_new(
        &self,
        lock: &Lock,
        application: Application,
        tokens: &Tokens,
        account: Option<AccountMark>,
    ) -> Result<Saved, SessionError> {
        let session = Session::new(application, tokens);
        let wanted = if self.choice == StoreChoice::File {
            Store::File
        } else {
            Store::Keyring
        };
        let ledger = Ledger {
            login: Some(session.fingerprint()),
            account,
            ..self.ledger()
        }
        .after_success(tokens);
        self.save(lock, &session, wanted, ledger).await
    }

    /// Removes the session. It waits for a running refresh, which would write it back.
    pub async fn sign_out(&self) -> Result<SignedOut, SessionError> {
        let lock = self.lock().await?;
        let ledger = self.ledger();
        let in_file = self.folder.remove(&lock, SESSION_FILE)?;
        let in_keyring = match self.choice == StoreChoice::File && !ledger.has_entry() {
            true => None,
            false => Some(self.keyring.remove().await),
        };
        let stray_entry = match in_keyring {
            Some(Ok(in_keyring)) => {
                self.folder.remove(&lock, LEDGER_FILE)?;
                return Ok(SignedOut {
                    removed: in_file || in_keyring,
                    stray_entry: None,
                });
            }
            Some(Err(error)) if ledger.has_entry() || self.may_hide_a_session(&error) => {
                Some(error)
            }
            _ => None,
        };
        match stray_entry {
            Some(error) if !in_file => Err(error),
            None if !in_file => Ok(SignedOut {
                removed: false,
                stray_entry,
            }),
            // Whatever lies in a keyring that was not cleared must not come back to life later.
            _ => {
                let ledger = Ledger {
                    store: Some(Store::File),
                    stray_entry: ledger.has_entry(),
                    ..Ledger::default()
                };
                self.write_ledger(&lock, &ledger).map(|()| SignedOut {
                    removed: true,
                    stray_entry,
                })
            }
        }
    }

    pub(super) fn patience(&self) -> Duration {
        self.keyring.patience
    }

    pub(super) fn try_lock(&self) -> Result<Option<Lock>, SessionError> {
        self.folder.try_lock()
    }

    pub(super) async fn lock(&self) -> Result<Lock, SessionError> {
        self.folder.lock().await
    }

    /// The file comes first: choosing the keyring removes it, so a file that exists is the newer of
    /// the two.
    pub(super) async fn load(&self) -> Result<Stored, SessionError> {
        let file = self.folder.read(SESSION_FILE)?;
        let Ledger {
            store: recorded,
            stray_entry,
            ..
        } = self.ledger();
        let (bytes, store) = match (file, self.choice, recorded) {
            (Some(_), StoreChoice::Keyring, Some(Store::File)) => {
                return Err(SessionError::Elsewhere(Store::File));
            }
            (None, StoreChoice::File, Some(Store::Keyring)) => {
                return Err(SessionError::Elsewhere(Store::Keyring));
            }
            (Some(bytes), StoreChoice::Auto | StoreChoice::File, _) => (bytes, Store::File),
            (None, StoreChoice::File, _) | (None, StoreChoice::Auto, Some(Store::File)) => {
                return Err(SessionError::SignedOut);
            }
            _ if stray_entry => return Err(SessionError::SignedOut),
            _ => match self.keyring.read().await {
                Ok(entry) => (entry.ok_or(SessionError::SignedOut)?, Store::Keyring),
                Err(error)
                    if recorded == Some(Store::Keyring) || self.may_hide_a_session(&error) =>
                {
                    return Err(error);
                }
                Err(_) => return Err(SessionError::NoneInSight),
            },
        };
        let session = Session::parse(&Zeroizing::new(bytes))?;
        // An entry that the Python server made is not on record yet.
        if store == Store::Keyring
            && recorded.is_none()
            && let Ok(Some(lock)) = self.folder.try_lock()
            && self.ledger().store.is_none()
        {
            let _ = self.write_ledger(
                &lock,
                &Ledger {
                    store: Some(store),
                    ..self.ledger()
                },
            );
        }
        Ok(Stored {
            session,
            store,
            ledger: self.ledger(),
        })
    }

    /// Writes to `wanted`, or to the file if the keyring fails and the user has not insisted on it.
    /// Then it removes the other copy, and records in `ledger` what it did.
    pub(super) async fn save(
        &self,
        lock: &Lock,
        session: &Session,
        wanted: Store,
        ledger: Ledger,
    ) -> Result<Saved, SessionError> {
        let keyring_failure = if wanted == Store::Keyring {
            self.keyring.write(session.to_bytes()).await.err()
        } else {
            None
        };
        let (store, stray_entry) = match (wanted, &keyring_failure) {
            (Store::Keyring, None) => self
                .folder
                .remove(lock, SESSION_FILE)
                .map(|_| (Store::Keyring, false))?,
            (_, Some(error)) if self.choice == StoreChoice::Keyring => return Err(error.clone()),
            (_, failure) => {
                self.folder.write(lock, SESSION_FILE, &session.to_bytes())?;
                let stray_entry = match failure {
                    // The write may yet go through, whenever someone answers the prompt.
                    Some(SessionError::KeyringTimedOut(_)) => true,
                    Some(SessionError::KeyringUnreachable(_)) => {
                        self.keyring.remove().await.is_err()
                    }
                    _ => ledger.has_entry() && self.keyring.remove().await.is_err(),
                };
                (Store::File, stray_entry)
            }
        };
        // The session is safe now, and works without a ledger.
        let _ = self.write_ledger(
            lock,
            &Ledger {
                store: Some(store),
                stray_entry,
                ..ledger
            },
        );
        Ok(Saved {
            store,
            keyring_failure,
            stray_entry,
            scopes: session.scopes(),
        })
    }

    pub(super) fn write_ledger(&self, lock: &Lock, ledger: &Ledger) -> Result<(), SessionError> {
        self.folder.write(
            lock,
            LEDGER_FILE,
            &serde_json::to_vec_pretty(ledger).unwrap_or_default(),
        )
    }

    fn ledger(&self) -> Ledger {
        let bytes = self.folder.read(LEDGER_FILE).ok().flatten();
        bytes
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// A keyring that is there but locked may hold the Python server's session. On a machine
    /// without one, nothing does.
    fn may_hide_a_session(&self, error: &SessionError) -> bool {
        self.choice == StoreChoice::Keyring || !matches!(error, SessionError::NoKeyring(_))
    }
}
