//! The key, and the digests that stand in for codes and for the static token. None can be printed,
//! and all compare in constant time.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// 256 bits, which are written as unpadded base64url.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(in crate::http) struct Secret([u8; 32]);

impl Secret {
    pub fn random() -> Result<Self, getrandom::Error> {
        random_bytes().map(Self)
    }

    /// Its SHA-256. Of a PKCE verifier, this is the challenge.
    pub fn digest_of(text: &str) -> Self {
        Self(Sha256::digest(text).into())
    }

    pub fn parse(text: &str) -> Option<Self> {
        BASE64_URL_SAFE_NO_PAD
            .decode(text)
            .ok()?
            .try_into()
            .ok()
            .map(Self)
    }

    /// The HMAC-SHA-256 of a message, with this as the key.
    pub fn sign(&self, message: &str) -> Self {
        // HMAC pads a key with zeros to the length of a block in any case.
        let mut block = [0; 64];
        block[..32].copy_from_slice(&self.0);
        Self(
            Hmac::<Sha256>::new(&block.into())
                .chain_update(message)
                .finalize()
                .into_bytes()
                .into(),
        )
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl From<Secret> for String {
    fn from(secret: Secret) -> Self {
        BASE64_URL_SAFE_NO_PAD.encode(secret.0)
    }
}

impl TryFrom<String> for Secret {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("not 256 bits in base64url")
    }
}

pub(super) fn random_bytes<const N: usize>() -> Result<[u8; N], getrandom::Error> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}

/// So many random bytes, in base64url.
pub(super) fn random_text<const N: usize>() -> Result<String, getrandom::Error> {
    Ok(BASE64_URL_SAFE_NO_PAD.encode(random_bytes::<N>()?))
}
