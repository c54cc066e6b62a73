//! The session as one secret in a system keyring, kept where and how Python's `keyring` keeps it,
//! so that the Python server and this program can share a sign-in.

use std::collections::HashMap;

use keyring_core::api::CredentialStoreApi;
use keyring_core::{Entry, Error};
use secrecy::zeroize::Zeroizing;

pub(super) const SERVICE: &str = "com.mcp.oura-mcp-server";
pub(super) const DEFAULT_USER: &str = "oura-oauth-session";
/// Python replaces an item of the Secret Service only if it has this attribute, and otherwise adds
/// a second one.
const PYTHONS_MARK: (&str, &str) = ("application", "Python keyring library");
const WINDOWS_SECRET_BYTES: usize = 2560;

#[derive(Clone, Copy, PartialEq)]
enum System {
    Windows,
    Keychain,
    SecretService,
}

const THIS_SYSTEM: System = if cfg!(windows) {
    System::Windows
} else if cfg!(target_os = "macos") {
    System::Keychain
} else {
    System::SecretService
};

pub(super) struct Credential {
    system: System,
    user: String,
    /// Where the secret may be, in the order in which Python looks. Only Windows has two places.
    places: Vec<Entry>,
}

impl Credential {
    pub fn open(user: &str) -> Result<Self, Error> {
        Ok(Self {
            system: THIS_SYSTEM,
            user: user.to_owned(),
            places: places(user)?,
        })
    }

    pub fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        for place in self.own_places()? {
            match without_duplicates(place, Entry::get_secret) {
                Err(Error::NoEntry) => {}
                secret => return secret.map(|secret| Some(to_utf8(secret))),
            }
        }
        Ok(None)
    }

    /// Says whether the secret can be read back, since some keyrings accept a write and keep
    /// nothing.
    pub fn write(&self, secret: &[u8]) -> Result<bool, Error> {
        let places = self.own_places()?;
        let Some((first, others)) = places.split_first() else {
            return Ok(false);
        };
        let encoded = self.encoded(secret);
        without_duplicates(first, |entry| entry.set_secret(&encoded))?;
        // The session is safe now. Neither of these two is worth failing for, as a read copes with
        // what they prevent.
        if self.system == System::SecretService {
            let _ = first.update_attributes(&HashMap::from([PYTHONS_MARK]));
        }
        for outdated in others {
            let _ = outdated.delete_credential();
        }
        Ok(Zeroizing::new(self.read()?).as_deref() == Some(secret))
    }

    /// Says whether there was a secret.
    pub fn remove(&self) -> Result<bool, Error> {
        let mut was_there = false;
        for place in self.own_places()? {
            match place.delete_credential() {
                Err(Error::NoEntry) => continue,
                Err(Error::Ambiguous(entries)) => {
                    entries.iter().try_for_each(Entry::delete_credential)?
                }
                outcome => outcome?,
            }
            was_there = true;
        }
        Ok(was_there)
    }

    /// On Windows, the first place is named after the service alone, and may hold another user's
    /// secret.
    fn own_places(&self) -> Result<Vec<&Entry>, Error> {
        let [shared, own] = &self.places[..] else {
            return Ok(self.places.iter().collect());
        };
        match shared.get_attributes() {
            Ok(attributes)
                if attributes
                    .get("username")
                    .is_some_and(|user| *user != self.user) =>
            {
                Ok(vec![own])
            }
            Ok(_) | Err(Error::NoEntry) => Ok(vec![shared, own]),
            Err(error) => Err(error),
        }
    }

    /// On Windows, Python takes a secret for UTF-16 if it can. One that fits only as UTF-8 is one
    /// that Python could not have stored either.
    fn encoded(&self, secret: &[u8]) -> Zeroizing<Vec<u8>> {
        if let (System::Windows, Ok(text)) = (self.system, str::from_utf8(secret)) {
            let wide = Zeroizing::new(Vec::from_iter(
                text.encode_utf16().flat_map(u16::to_le_bytes),
            ));
            if wide.len() <= WINDOWS_SECRET_BYTES {
                return wide;
            }
        }
        Zeroizing::new(secret.to_vec())
    }
}

/// Does `action` on the one item that counts, and deletes any others. Python only ever adds its
/// item beside an older one, so that is the newest.
fn without_duplicates<T>(
    place: &Entry,
    action: impl Fn(&Entry) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut entries = match action(place) {
        Err(Error::Ambiguous(entries)) => entries,
        outcome => return outcome,
    };
    let mut ranks = Vec::new();
    for entry in &entries {
        let is_pythons = entry
            .get_attributes()?
            .get(PYTHONS_MARK.0)
            .is_some_and(|value| value == PYTHONS_MARK.1);
        let session = super::record::Session::parse(&Zeroizing::new(entry.get_secret()?)).ok();
        ranks.push((
            session.is_some(),
            is_pythons,
            session
                .and_then(|session| session.expires_at)
                .map(|at| at as i64),
        ));
    }
    let newest = (0..entries.len())
        .max_by_key(|place| ranks[*place])
        .ok_or(Error::NoEntry)?;
    let outcome = action(&entries.swap_remove(newest))?;
    for outdated in entries {
        // Another process may have been quicker.
        let _ = outdated.delete_credential();
    }
    Ok(outcome)
}

fn to_utf8(secret: Vec<u8>) -> Vec<u8> {
    if !secret.starts_with(b"{\0") {
        return secret;
    }
    let units: Vec<u16> = secret
        .as_chunks()
        .0
        .iter()
        .map(|pair| u16::from_le_bytes(*pair))
        .collect();
    String::from_utf16_lossy(&units).into_bytes()
}

#[cfg(target_os = "macos")]
fn places(user: &str) -> Result<Vec<Entry>, Error> {
    Ok(vec![
        apple_native_keyring_store::keychain::Store::new()?.build(SERVICE, user, None)?,
    ])
}

#[cfg(windows)]
fn places(user: &str) -> Result<Vec<Entry>, Error> {
    let store = windows_native_keyring_store::Store::new()?;
    // Python names a credential after its service, and moves it to the second name when it saves
    // another.
    let targets = (user == DEFAULT_USER)
        .then(|| SERVICE.to_owned())
        .into_iter()
        .chain([format!("{user}@{SERVICE}")]);
    // `Local` keeps the session from roaming to a machine where its single-use token would be spent
    // again.
    let entry = |target: String| {
        store.build(
            SERVICE,
            user,
            Some(&[("target", &*target), ("persistence", "Local")].into()),
        )
    };
    targets.map(entry).collect()
}

#[cfg(all(unix, not(target_os = "macos")))]
fn places(user: &str) -> Result<Vec<Entry>, Error> {
    Ok(vec![
        zbus_secret_service_keyring_store::Store::new()?.build(SERVICE, user, None)?,
    ])
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use keyring_core::api::CredentialApi;

    use super::*;

    const SESSION: &str = r#"{"name":"é"}"#;

    /// Stands in for one target of the Credential Manager: a user and a secret.
    #[derive(Default)]
    struct Target(Mutex<Option<(&'static str, Vec<u8>)>>);

    impl Target {
        fn content(&self) -> Option<(&'static str, Vec<u8>)> {
            self.0.lock().unwrap().clone()
        }
    }

    impl CredentialApi for Target {
        fn set_secret(&self, secret: &[u8]) -> Result<(), Error> {
            *self.0.lock().unwrap() = Some((DEFAULT_USER, secret.to_vec()));
            Ok(())
        }

        fn get_secret(&self) -> Result<Vec<u8>, Error> {
            Ok(self.content().ok_or(Error::NoEntry)?.1)
        }

        fn get_attributes(&self) -> Result<HashMap<String, String>, Error> {
            Ok([(
                "username".to_owned(),
                self.content().ok_or(Error::NoEntry)?.0.to_owned(),
            )]
            .into())
        }

        fn delete_credential(&self) -> Result<(), Error> {
            self.0
                .lock()
                .unwrap()
                .take()
                .map(drop)
                .ok_or(Error::NoEntry)
        }

        fn get_credential(&self) -> Result<Option<Arc<keyring_core::Credential>>, Error> {
            Ok(None)
        }

        fn get_specifiers(&self) -> Option<(String, String)> {
            None
        }

        fn as_any(&self) -> &dyn std::any::Any {
            self
        }
    }

    fn wide(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    /// With this under the service's name, and under the compound one.
    fn on_windows(
        contents: [Option<(&'static str, Vec<u8>)>; 2],
    ) -> (Credential, [Arc<Target>; 2]) {
        let targets = contents.map(|content| Arc::new(Target(Mutex::new(content))));
        let places = targets
            .iter()
            .map(|target| Entry::new_with_credential(target.clone()))
            .collect();
        (
            Credential {
                system: System::Windows,
                user: DEFAULT_USER.to_owned(),
                places,
            },
            targets,
        )
    }

    #[test]
    fn on_windows_the_session_is_found_and_removed_under_either_name_and_in_either_encoding() {
        let (ours, older) = (
            Some((DEFAULT_USER, wide(SESSION))),
            Some((DEFAULT_USER, wide("{}"))),
        );
        let others = Some(("probe", wide("x")));
        for contents in [
            [ours.clone(), None],
            [Some((DEFAULT_USER, SESSION.into())), None],
            [None, ours.clone()],
            [ours.clone(), older],
            [others.clone(), ours],
        ] {
            let left = [
                contents[0]
                    .clone()
                    .filter(|(user, _)| *user != DEFAULT_USER),
                None,
            ];
            let (credential, targets) = on_windows(contents);
            assert_eq!(
                credential.read().unwrap().as_deref(),
                Some(SESSION.as_bytes())
            );
            assert!(credential.remove().unwrap() && !credential.remove().unwrap());
            assert_eq!(targets.map(|target| target.content()), left);
        }
    }

    #[test]
    fn on_windows_one_copy_is_written_as_python_reads_it() {
        let (credential, targets) = on_windows([None, Some((DEFAULT_USER, wide("{}")))]);
        assert!(credential.write(SESSION.as_bytes()).unwrap());
        assert_eq!(
            [targets[0].content(), targets[1].content()],
            [Some((DEFAULT_USER, wide(SESSION))), None]
        );

        let long = format!("{{\"a\":\"{}\"}}", "x".repeat(2000));
        assert!(credential.write(long.as_bytes()).unwrap());
        assert_eq!(targets[0].content().unwrap().1, long.as_bytes());

        let (credential, targets) = on_windows([Some(("probe", wide("x"))), None]);
        assert!(credential.write(SESSION.as_bytes()).unwrap());
        assert_eq!(
            targets.map(|target| target.content().unwrap().0),
            ["probe", DEFAULT_USER]
        );
    }
}
