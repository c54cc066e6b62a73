//! Changes single values in a configuration's text, and proves that nothing else in it changed.

use serde_json::Value;

use super::change::Change;
use super::{json, toml};

#[derive(Clone, Copy)]
pub(super) enum Syntax {
    /// With comments and trailing commas, which several clients allow.
    Json,
    Toml,
}

const BYTE_ORDER_MARK: char = '\u{feff}';

impl Syntax {
    /// Always an object. An error completes the sentence "The file was not changed, because ...".
    pub fn read(self, text: &str) -> Result<Value, String> {
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        match self {
            Self::Json => json::read(text),
            Self::Toml => toml::read(text),
        }
    }

    /// `text` with the changes, once reading it back has shown those changes and no others.
    /// `before` is what `read` gave for `text`.
    pub fn edit(self, text: &str, before: Value, changes: &[Change]) -> Result<String, String> {
        let mut expected = before;
        for Change {
            parents,
            key,
            value,
        } in changes
        {
            let mut place = &mut expected;
            for parent in parents {
                place = &mut place[parent];
                if !(place.is_object() || place.is_null()) {
                    return Err(format!("its `{parent}` does not hold named entries"));
                }
            }
            place[key] = value.clone();
        }
        let (mark, text) =
            text.split_at(text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len());
        let edited = match self {
            Self::Json => json::edit(text, changes),
            Self::Toml => toml::edit(text, changes),
        };
        match edited.filter(|edited| self.read(edited).is_ok_and(|read| read == expected)) {
            Some(edited) => Ok(format!("{mark}{edited}")),
            None => {
                Err("it cannot be edited without changing something else; look for a key that appears twice".into())
            }
        }
    }
}
