//! Oura's addresses, and the rule that a replacement must not carry secrets in the clear.

use url::{Host, Url};

const API: &str = "https://api.ouraring.com";
const AUTHORIZE: &str = "https://cloud.ouraring.com/oauth/authorize";
/// Oura's documents name this one for new applications.
const NEWEST_AUTHORIZE: &str = "https://developer.ouraring.com/authorize";
/// The first is reported to serve nearly every application, and the second is the newer one. The
/// third is the documented one, and refuses many new applications.
const TOKEN: &str = "https://moi.ouraring.com/oauth/v2/ext/oauth-token,https://api.ouraring.com/v2/oauth/token,\
    https://api.ouraring.com/oauth/token";
/// This endpoint has a consent page of its own beside it, which wants a prefix on each scope.
const NEWER_TOKEN_PATH: &str = "/v2/oauth/token";
const NEWER_SCOPE_PREFIX: &str = "extapi:";

/// A replacement address that cannot be used, by the kind of address.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "must be an https:// address, or an http:// one on localhost, without a user name or password"
)]
pub enum EndpointError {
    Api,
    Authorize,
    Token,
}

#[derive(Clone, Debug)]
pub struct Endpoints {
    pub(crate) api: Url,
    pub(crate) authorize: Url,
    /// In the order to try them; never empty.
    pub(crate) token: Vec<Url>,
    /// On a replaced API's origin, the newer token endpoint. A sign-in tries it last.
    newer_token: Option<Url>,
    /// Nothing, if the consent page has been replaced.
    newest_authorize: Option<Url>,
}

/// One way to sign in. A code from its consent page is good only at its token endpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    pub authorize: Url,
    pub scope_prefix: &'static str,
    pub token: Url,
}

impl Profile {
    /// Whether it is the pair of addresses that Oura added in 2026.
    pub fn is_newer(&self) -> bool {
        !self.scope_prefix.is_empty()
    }
}

impl Endpoints {
    /// `token` is a comma-separated list. With `api` replaced, nothing defaults to Oura's hosts any
    /// more.
    pub fn new(
        api: Option<&str>,
        authorize: Option<&str>,
        token: Option<&str>,
    ) -> Result<Self, EndpointError> {
        let default = |path: &str, oura: &str| match api {
            Some(origin) => format!("{}{path}", origin.trim_end_matches('/')),
            None => oura.to_owned(),
        };
        let newest_authorize =
            safe_url(&default("/authorize", NEWEST_AUTHORIZE)).filter(|_| authorize.is_none());
        let authorize =
            authorize.map_or_else(|| default("/oauth/authorize", AUTHORIZE), str::to_owned);
        let token = token.map_or_else(|| default("/oauth/token", TOKEN), str::to_owned);
        let token: Option<Vec<Url>> = token
            .split(',')
            .filter(|url| !url.trim().is_empty())
            .map(safe_url)
            .collect();
        Ok(Self {
            api: safe_url(api.unwrap_or(API)).ok_or(EndpointError::Api)?,
            authorize: safe_url(&authorize).ok_or(EndpointError::Authorize)?,
            token: token
                .filter(|urls| !urls.is_empty())
                .ok_or(EndpointError::Token)?,
            newest_authorize,
            newer_token: api.and_then(|_| safe_url(&default(NEWER_TOKEN_PATH, ""))),
        })
    }

    /// The token endpoints, with the one that worked last time in front if it is still among them.
    pub fn token_urls(&self, remembered: Option<&str>) -> Vec<Url> {
        let mut urls = self.token.clone();
        urls.extend(
            self.newer_token
                .clone()
                .filter(|url| Some(url.as_str()) == remembered && !self.token.contains(url)),
        );
        urls.sort_by_key(|url| Some(url.as_str()) != remembered);
        urls
    }

    /// The ways to sign in, in the order to try them.
    pub fn profiles(&self, remembered: Option<&str>) -> Vec<Profile> {
        let mut urls = self.token_urls(remembered);
        urls.extend(self.newer_token.clone().filter(|url| !urls.contains(url)));
        let profile = |token: Url| match token.join("authorize") {
            Ok(authorize) if token.path().ends_with(NEWER_TOKEN_PATH) => Profile {
                authorize,
                scope_prefix: NEWER_SCOPE_PREFIX,
                token,
            },
            _ => Profile {
                authorize: self.authorize.clone(),
                scope_prefix: "",
                token,
            },
        };
        urls.into_iter()
            .map(profile)
            .chain(self.newest_profile())
            .collect()
    }

    /// With the token endpoint that serves nearly every application.
    pub fn newest_profile(&self) -> Option<Profile> {
        Some(Profile {
            authorize: self.newest_authorize.clone()?,
            scope_prefix: "",
            token: self.token.first()?.clone(),
        })
    }
}

fn safe_url(text: &str) -> Option<Url> {
    let url = Url::parse(text.trim()).ok()?;
    let protected = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url));
    (protected && url.username().is_empty() && url.password().is_none()).then_some(url)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replacing_the_api_leaves_no_default_pointing_at_oura() {
        let endpoints = Endpoints::new(Some("http://127.0.0.1:9/"), None, None).unwrap();
        assert_eq!(
            endpoints.authorize.as_str(),
            "http://127.0.0.1:9/oauth/authorize"
        );
        assert_eq!(
            endpoints.token,
            [Url::parse("http://127.0.0.1:9/oauth/token").unwrap()]
        );
        assert!(
            endpoints
                .profiles(None)
                .iter()
                .all(|each| is_loopback(&each.authorize) && is_loopback(&each.token))
        );
    }

    #[test]
    fn the_newer_token_endpoint_comes_with_its_own_consent_page_and_prefix() {
        let profiles = Endpoints::new(None, None, None).unwrap().profiles(None);
        let shown = profiles.iter().map(|each| {
            format!(
                "{} {}{}",
                each.authorize,
                each.scope_prefix,
                each.token.path()
            )
        });
        let expected = [
            "https://cloud.ouraring.com/oauth/authorize /oauth/v2/ext/oauth-token",
            "https://api.ouraring.com/v2/oauth/authorize extapi:/v2/oauth/token",
            "https://cloud.ouraring.com/oauth/authorize /oauth/token",
            "https://developer.ouraring.com/authorize /oauth/v2/ext/oauth-token",
        ];
        assert_eq!(Vec::from_iter(shown), expected);
    }

    #[test]
    fn plain_http_is_for_loopback_only() {
        for url in [
            "http://example.com",
            "http://localhost.example.com",
            "http://localhost@example.com",
            "ftp://localhost",
        ] {
            assert_eq!(
                Endpoints::new(Some(url), None, None).unwrap_err(),
                EndpointError::Api,
                "{url}"
            );
        }
        assert_eq!(
            Endpoints::new(None, None, Some("https://a.example,http://b.example")).unwrap_err(),
            EndpointError::Token
        );
        assert!(Endpoints::new(Some("http://[::1]:9"), None, None).is_ok());
    }
}
