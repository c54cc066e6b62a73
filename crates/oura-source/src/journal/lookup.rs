//! Which column a name means, or why there is none.

use oura_history::journal::{LeftOut, name_of};

use super::{Column, Journal};

/// Nothing, if it does not have it.
pub fn without_prefix(text: &str) -> Option<&str> {
    let (prefix, rest) = text.split_once(':')?;
    prefix
        .trim()
        .eq_ignore_ascii_case("journal")
        .then_some(rest)
}

/// As a column has it, without the prefix.
pub fn column_name(asked: &str) -> String {
    name_of(without_prefix(asked).unwrap_or(asked))
}

impl Journal {
    /// By its whole name, with the prefix or without.
    pub fn named(&self, asked: &str) -> Option<&Column> {
        let key = column_name(asked);
        self.columns
            .iter()
            .find(|column| column.read.name == key)
            .map(|column| &**column)
    }

    /// The same, or by a shorter name that only one column has: its heading without the unit, its
    /// word, or the heading over its word.
    pub fn find(&self, asked: &str) -> Option<&Column> {
        let key = column_name(asked);
        let is_short_name = |name: Option<&String>| !key.is_empty() && name == Some(&key);
        let mut others = self.columns.iter().filter(|column| {
            is_short_name(Some(&column.read.alias)) || is_short_name(column.read.group.as_ref())
        });
        let only = others.next().filter(|_| others.next().is_none());
        self.named(asked).or(only.map(|column| &**column))
    }

    /// The events that a column of words has become.
    pub fn words_of(&self, asked: &str) -> Vec<&Column> {
        let key = Some(column_name(asked));
        self.columns
            .iter()
            .filter(|column| column.read.group == key)
            .map(|column| &**column)
            .collect()
    }

    pub fn left_out(&self) -> impl Iterator<Item = &LeftOut> {
        let tables = self
            .files
            .iter()
            .flat_map(|file| &file.reading)
            .flat_map(|reading| &reading.tables);
        tables.flat_map(|table| &table.left_out)
    }
}
