//! One edit of a client's configuration, whatever its syntax.

use serde_json::Value;

/// A value to put under `key` in the object that `parents` lead to. Missing parents are made.
pub(super) struct Change {
    pub parents: Vec<String>,
    pub key: String,
    pub value: Value,
}
