//! Access and refresh tokens. None is stored: each names its grant and a number, and is signed for
//! one address.

use super::GrantId;
use super::secret::Secret;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// Its number is its expiry, in microseconds since 1970.
    Access,
    /// Its number is its generation.
    Refresh,
}

impl TokenKind {
    /// It begins the token, and is signed, so that neither kind can stand in for the other.
    fn label(self) -> &'static str {
        match self {
            Self::Access => "oura-mcp-access-1",
            Self::Refresh => "oura-mcp-refresh-1",
        }
    }
}

pub(super) struct Claims {
    pub kind: TokenKind,
    pub grant: GrantId,
    pub number: i64,
}

impl Claims {
    pub fn sign(&self, key: &Secret, resource: &str) -> String {
        format!(
            "{}.{}",
            self.text(),
            String::from(self.signature(key, resource))
        )
    }

    fn signature(&self, key: &Secret, resource: &str) -> Secret {
        key.sign(&format!("{} {resource}", self.text()))
    }

    fn text(&self) -> String {
        format!("{}.{}.{}", self.kind.label(), self.grant, self.number)
    }
}

/// What has the form of a token, and may be anybody's work.
pub(super) struct UnverifiedToken {
    claims: Claims,
    signature: Secret,
}

impl UnverifiedToken {
    pub fn parse(text: &str) -> Option<Self> {
        let (signed, signature) = text.rsplit_once('.')?;
        let mut parts = signed.split('.');
        let label = parts.next()?;
        let claims = Claims {
            kind: [TokenKind::Access, TokenKind::Refresh]
                .into_iter()
                .find(|kind| kind.label() == label)?,
            grant: GrantId::parse(parts.next()?)?,
            number: parts.next()?.parse().ok()?,
        };
        // A token has one spelling.
        (claims.text() == signed).then_some(Self {
            claims,
            signature: Secret::parse(signature)?,
        })
    }

    pub fn verify(&self, key: &Secret, resource: &str) -> Option<&Claims> {
        (self.claims.signature(key, resource) == self.signature).then_some(&self.claims)
    }
}
