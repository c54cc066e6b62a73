//! One visit to Oura's consent page, protected by `state` and PKCE.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use url::Url;

use super::{Application, TokenError, Tokens, error_code, token};
use crate::{Endpoints, Http, Profile, SCOPES};

/// An authorization code. It is consumed by its one exchange: sent twice, it would revoke the
/// tokens it had bought.
#[derive(Debug)]
pub struct Code(SecretString);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RedirectError {
    #[error("That address holds no answer from Oura: it has no `code` in it.")]
    NoAnswer,
    #[error("That address belongs to another sign-in attempt: its `state` does not match.")]
    WrongState,
    #[error("Consent was denied on Oura's page.")]
    Denied,
    #[error("Oura does not accept the redirect URI.")]
    RedirectMismatch,
    #[error("Oura's consent page reported an error ({0}).")]
    Other(String),
}

#[derive(Debug)]
pub struct Consent {
    /// Sent exactly as given, because Oura compares it character by character.
    redirect_uri: String,
    state: String,
    verifier: SecretString,
}

impl Consent {
    pub fn new(redirect_uri: &str) -> Result<Self, getrandom::Error> {
        Ok(Self {
            redirect_uri: redirect_uri.to_owned(),
            state: random_text()?,
            verifier: random_text()?.into(),
        })
    }

    /// The address for the wearer to open, on the older consent page.
    pub fn address(&self, endpoints: &Endpoints, application: &Application) -> Url {
        self.address_on(endpoints.authorize.clone(), "", application)
    }

    /// The address for the wearer to open, on the consent page of `profile`.
    pub fn address_for(&self, profile: &Profile, application: &Application) -> Url {
        self.address_on(profile.authorize.clone(), profile.scope_prefix, application)
    }

    fn address_on(&self, mut url: Url, scope_prefix: &str, application: &Application) -> Url {
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &application.id),
            ("redirect_uri", &self.redirect_uri),
            (
                "scope",
                &SCOPES
                    .map(|scope| format!("{scope_prefix}{scope}"))
                    .join(" "),
            ),
            ("state", &self.state),
            (
                "code_challenge",
                &URL_SAFE_NO_PAD.encode(Sha256::digest(self.verifier.expose_secret())),
            ),
            ("code_challenge_method", "S256"),
        ]);
        url
    }

    /// Reads the address that Oura redirected to, or just its query.
    pub fn read_redirect(&self, address: &str) -> Result<Code, RedirectError> {
        let address = address.trim().trim_matches(['"', '\'', '<', '>']);
        let query = address.split_once('?').map_or(address, |(_, query)| query);
        let query = query.split_once('#').map_or(query, |(query, _)| query);
        let params: HashMap<_, _> = url::form_urlencoded::parse(query.as_bytes()).collect();
        let param = |name: &str| {
            params
                .get(name)
                .map(AsRef::as_ref)
                .filter(|value: &&str| !value.is_empty())
        };
        let about_redirect = ["error", "error_description"]
            .into_iter()
            .filter_map(param)
            .any(token::mentions_redirect);
        match (param("error"), param("code")) {
            (None, None) => Err(RedirectError::NoAnswer),
            _ if param("state") != Some(&self.state) => Err(RedirectError::WrongState),
            (Some("access_denied"), _) => Err(RedirectError::Denied),
            (Some(_), _) if about_redirect => Err(RedirectError::RedirectMismatch),
            (Some(error), _) => Err(RedirectError::Other(
                error_code(error).unwrap_or_else(|| "unknown".to_owned()),
            )),
            (None, Some(code)) => Ok(Code(code.into())),
        }
    }

    pub async fn exchange(
        &self,
        http: &Http,
        url: &Url,
        application: &Application,
        code: Code,
    ) -> Result<Tokens, TokenError> {
        let grant = [
            ("grant_type", "authorization_code"),
            ("code", code.0.expose_secret()),
            ("redirect_uri", &self.redirect_uri),
            ("code_verifier", self.verifier.expose_secret()),
        ];
        token::request(http, url, application, &grant).await
    }
}

fn random_text() -> Result<String, getrandom::Error> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)?;
    Ok(URL_SAFE_NO_PAD.encode(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_redirect_is_read_however_it_was_copied() {
        let consent = Consent::new("http://localhost:8765/callback").unwrap();
        let check = |text: &str, expected: Result<&str, RedirectError>| {
            let code = consent.read_redirect(&text.replace("STATE", &consent.state));
            assert_eq!(
                code.as_ref()
                    .map(|code| code.0.expose_secret())
                    .map_err(Clone::clone),
                expected,
                "{text}"
            );
        };
        check(
            "http://localhost:8765/callback?code=a%2Fb&state=STATE",
            Ok("a/b"),
        );
        check(
            " \"localhost:8765/callback?state=STATE&code=abc#_\"\r\n",
            Ok("abc"),
        );
        check("code=abc&state=STATE", Ok("abc"));
        check("abc", Err(RedirectError::NoAnswer));
        check("?code=&state=STATE", Err(RedirectError::NoAnswer));
        check("?code=abc", Err(RedirectError::WrongState));
        check(
            "?error=access_denied&state=other",
            Err(RedirectError::WrongState),
        );
        check(
            "?error=access_denied&state=STATE",
            Err(RedirectError::Denied),
        );
        check(
            "?error=redirect_uri_mismatch&state=STATE",
            Err(RedirectError::RedirectMismatch),
        );
        check(
            "?error=%1B%5B2J&state=STATE",
            Err(RedirectError::Other("unknown".to_owned())),
        );
    }
}
