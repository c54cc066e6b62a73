//! A column that a table may have.

use super::cell::Kind;
use crate::formats::names::squashed;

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
        [self.title()].into_iter().chain(self.titles.iter().skip(1).copied()).map(squashed)
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}
