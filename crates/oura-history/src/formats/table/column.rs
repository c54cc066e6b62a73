//! A column that a table may have.

use super::cell::Kind;

pub struct Column {
    /// Its name in the API, or its path, with points between, within an object.
    pub field: &'static str,
    pub kind: Kind,
    /// What headers call it, if not `field`. The first is used in messages.
    pub titles: &'static [&'static str],
}

impl Column {
    pub fn title(&self) -> &'static str {
        self.titles.first().unwrap_or(&self.field)
    }

    /// Each title, squashed.
    pub fn names(&self) -> impl Iterator<Item = String> {
        [self.title()]
            .into_iter()
            .chain(self.titles.iter().skip(1).copied())
            .map(squashed)
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}

/// Lower-case ASCII letters and digits, so that `Daily-Sleep` and `daily_sleep` are one name.
pub fn squashed(name: &str) -> String {
    name.chars()
        .filter(char::is_ascii_alphanumeric)
        .map(|each| each.to_ascii_lowercase())
        .collect()
}
