//! The `next_token` of a truncated reply. It holds all that continuing needs, so any process can
//! take it.
//!
//! It names a position and not a count of records, so data that arrives in between shifts nothing.
//! It also pins the range, because "the last 24 hours" moves between two calls. Oura's own tokens
//! are no part of it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use oura_core::Position;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::request::ArgumentError;

const CHECK_BYTES: usize = 4;
/// 2014-12-30 to 2200, in Unix seconds. The checksum is no secret, so the bounds in a token are not
/// trusted.
const PLAUSIBLE: std::ops::Range<i64> = 1_419_897_600..7_258_118_400;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Cursor(
    /// The digest of the range arguments as they were first written.
    pub u32,
    /// The range that they meant then, in Unix seconds.
    pub [i64; 2],
    /// The first record that has not been given yet.
    pub Position,
);

pub(super) fn digest(bytes: &[u8]) -> u32 {
    let hash = Sha256::digest(bytes);
    u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]])
}

/// `scope` is whatever else must be the same for the token to make sense, such as the tool.
fn checksum(scope: &str, content: &[u8]) -> [u8; CHECK_BYTES] {
    digest(&[scope.as_bytes(), content].concat()).to_le_bytes()
}

pub fn seal(scope: &str, content: &[u8]) -> String {
    URL_SAFE_NO_PAD.encode([&checksum(scope, content)[..], content].concat())
}

impl Cursor {
    pub fn encode(&self, scope: &str) -> String {
        seal(scope, &serde_json::to_vec(self).unwrap_or_default())
    }

    pub fn decode(token: &str, scope: &str) -> Result<Self, ArgumentError> {
        let read = || {
            let bytes = URL_SAFE_NO_PAD.decode(token).ok()?;
            let (check, content) = bytes.split_at_checked(CHECK_BYTES)?;
            let cursor: Self = serde_json::from_slice(content)
                .ok()
                .filter(|_| check == checksum(scope, content))?;
            let [start, end] = cursor.1;
            (start <= end && PLAUSIBLE.contains(&start) && PLAUSIBLE.contains(&end))
                .then_some(cursor)
        };
        read().ok_or_else(Self::mismatch)
    }

    pub fn mismatch() -> ArgumentError {
        ArgumentError(
            "`next_token` does not belong to this call. Pass it exactly as given, to the same tool with the same \
             arguments, or leave it out to start again."
                .to_owned(),
        )
    }
}
