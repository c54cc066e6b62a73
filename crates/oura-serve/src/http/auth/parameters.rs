//! The parameters of a query or a form, by OAuth's rules: an empty one is absent, and an unknown
//! one is ignored.

use super::PublicAddress;
use super::endpoints::OAuthError;

pub(super) struct Parameters(Vec<(String, String)>);

impl Parameters {
    pub fn parse(encoded: &[u8]) -> Self {
        Self(
            url::form_urlencoded::parse(encoded)
                .into_owned()
                .filter(|(_, value)| !value.is_empty())
                .collect(),
        )
    }

    /// Of two values, a proxy and this server might each believe a different one.
    pub fn optional(&self, name: &'static str) -> Result<Option<&str>, OAuthError> {
        let mut values = self.all(name);
        match (values.next(), values.next()) {
            (value, None) => Ok(value),
            _ => Err(OAuthError::Repeated(name)),
        }
    }

    pub fn required(&self, name: &'static str) -> Result<&str, OAuthError> {
        self.optional(name)?.ok_or(OAuthError::Missing(name))
    }

    /// There may be any number of `resource`, if each means this server.
    pub fn check_resource(&self, address: &PublicAddress) -> Result<(), OAuthError> {
        match self
            .all("resource")
            .all(|resource| address.is_named_by(resource))
        {
            true => Ok(()),
            false => Err(OAuthError::OtherResource),
        }
    }

    fn all(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(move |(each, _)| each == name)
            .map(|(_, value)| value.as_str())
    }
}
