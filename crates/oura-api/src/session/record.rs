//! The session as it is stored: one JSON object, in the format of the Python server that this
//! program replaces.

use std::fmt;

use secrecy::zeroize::Zeroizing;
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Map, Value};

use super::{SessionError, fingerprint, now};
use crate::{Application, Scopes, Tokens};

#[derive(Clone)]
pub(super) struct Session {
    pub application: Application,
    pub access_token: SecretString,
    pub refresh_token: SecretString,
    /// Unix seconds. A session without it is used until Oura refuses it.
    pub expires_at: Option<f64>,
    /// `scope`, `token_type`, and whatever else the writer stored, which may be secret too.
    rest: Map<String, Value>,
}

impl fmt::Debug for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Session")
            .field("client_id", &self.application.id)
            .finish_non_exhaustive()
    }
}

impl Session {
    pub fn new(application: Application, tokens: &Tokens) -> Self {
        let (access_token, refresh_token) = Default::default();
        Self {
            application,
            access_token,
            refresh_token,
            expires_at: None,
            rest: Map::new(),
        }
        .renewed(tokens)
    }

    /// Read field by field, because serde's messages quote the value that they stumble on.
    pub fn parse(bytes: &[u8]) -> Result<Self, SessionError> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut rest: Map<String, Value> = serde_json::from_slice(bytes)
            .map_err(|_| SessionError::Damaged("it is not a JSON object".to_owned()))?;
        let mut take = |name: &str| match rest.shift_remove(name) {
            Some(Value::String(text)) => Ok(text),
            _ => Err(SessionError::Damaged(format!("it has no `{name}`"))),
        };
        Ok(Self {
            application: Application {
                id: take("client_id")?,
                secret: take("client_secret")?.into(),
            },
            access_token: take("access_token")?.into(),
            refresh_token: take("refresh_token")?.into(),
            expires_at: rest
                .shift_remove("expires_at")
                .and_then(|value| value.as_f64()),
            rest,
        })
    }

    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut object = Map::from_iter([
            ("client_id".to_owned(), self.application.id.as_str().into()),
            (
                "client_secret".to_owned(),
                self.application.secret.expose_secret().into(),
            ),
            (
                "access_token".to_owned(),
                self.access_token.expose_secret().into(),
            ),
            (
                "refresh_token".to_owned(),
                self.refresh_token.expose_secret().into(),
            ),
            ("expires_at".to_owned(), self.expires_at.into()),
        ]);
        object.extend(self.rest.clone());
        Zeroizing::new(Value::Object(object).to_string().into_bytes())
    }

    /// What `tokens` leaves out stays as it was.
    pub fn renewed(mut self, tokens: &Tokens) -> Self {
        self.access_token = tokens.access.clone();
        self.refresh_token = tokens.refresh.clone().unwrap_or(self.refresh_token);
        self.expires_at = Some(now() + tokens.seconds);
        for (name, value) in [("scope", &tokens.scope), ("token_type", &tokens.token_type)] {
            if let Some(value) = value {
                self.rest.insert(name.to_owned(), value.as_str().into());
            }
        }
        self
    }

    pub fn scopes(&self) -> Option<Scopes> {
        match self.rest.get("scope")? {
            Value::Array(names) => Scopes::parse(
                &names
                    .iter()
                    .filter_map(Value::as_str)
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
            other => Scopes::parse(other.as_str()?),
        }
    }

    /// Changes with every refresh and every sign-in.
    pub fn fingerprint(&self) -> String {
        fingerprint(
            [
                self.access_token.expose_secret(),
                self.refresh_token.expose_secret(),
            ]
            .join(" ")
            .as_bytes(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &str = r#"{"client_id":"app","client_secret":"hush-1","access_token":"hush-2","refresh_token":"hush-3","expires_at":1.5,"scope":"extapi:daily spo2Daily","extra":{"id_token":"hush-4"}}"#;

    #[test]
    fn a_session_is_written_back_whole() {
        let session = Session::parse(STORED.as_bytes()).unwrap();
        assert_eq!(String::from_utf8_lossy(&session.to_bytes()), STORED);
        assert_eq!(session.scopes().unwrap().granted(), ["daily", "spo2"]);
    }

    #[test]
    fn neither_debug_output_nor_errors_hold_a_secret() {
        let session = Session::parse(STORED.as_bytes()).unwrap();
        let damaged = [
            r#""hush-5""#,
            &STORED[..90],
            &STORED.replace(r#""hush-2""#, r#"["hush-2"]"#),
        ];
        let errors = damaged.map(|text| Session::parse(text.as_bytes()).unwrap_err());
        let shown = format!(
            "{session:?} {:?} {:?} {errors:?}",
            session.application, session.access_token
        );
        assert!(shown.contains("app") && !shown.contains("hush"), "{shown}");
    }
}
