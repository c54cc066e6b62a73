//! A column that a table may have.

use super::cell::Kind;
use crate::formats::names::squashed;

pub struct Column {
    /// Its name in the API, or its path for a Trends column.
    pub field: &'static str,
    pub kind: Kind,
    /// What headers call it, if not `field`. The first is used in messages.
    pub titles: &'static [&'static str],
}

impl Column {
    pub fn title(&self) -> &'static str {
        self.titles.first().unwrap_or(&self.field)
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.titles.iter().chain([&self.title()]).any(|title| squashed(title) == name)
    }
}
