//! Which column a name means, or why there is none.

use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;
use oura_history::journal::{LeftOut, name_of};

use super::{Column, Journal};
use crate::request::{ArgumentError, nearest};
use crate::text::advice::Command;

pub const PREFIX: &str = "journal:";

/// Nothing, if it does not have it.
pub fn without_prefix(text: &str) -> Option<&str> {
    let (prefix, rest) = text.split_once(':')?;
    prefix.trim().eq_ignore_ascii_case("journal").then_some(rest)
}

fn key(asked: &str) -> String {
    name_of(without_prefix(asked).unwrap_or(asked))
}

impl Journal {
    /// By its whole name, with the prefix or without.
    pub fn named(&self, asked: &str) -> Option<&Column> {
        let key = key(asked);
        self.columns.iter().find(|column| column.read.name == key).map(|column| &**column)
    }

    /// The same, or by a shorter name that only one column has: its heading without the unit, its word, or the
    /// heading over its word.
    pub fn find(&self, asked: &str) -> Option<&Column> {
        let key = key(asked);
        let is_short_name = |name: Option<&String>| !key.is_empty() && name == Some(&key);
        let mut others = self
            .columns
            .iter()
            .filter(|column| is_short_name(Some(&column.read.alias)) || is_short_name(column.read.group.as_ref()));
        let only = others.next().filter(|_| others.next().is_none());
        self.named(asked).or(only.map(|column| &**column))
    }

    /// The events that a column of words has become.
    pub fn words_of(&self, asked: &str) -> Vec<&Column> {
        let key = Some(key(asked));
        self.columns.iter().filter(|column| column.read.group == key).map(|column| &**column).collect()
    }

    pub fn left_out(&self) -> impl Iterator<Item = &LeftOut> {
        let tables = self.files.iter().flat_map(|file| &file.reading).flat_map(|reading| &reading.tables);
        tables.flat_map(|table| &table.left_out)
    }

    pub fn require(&self, asked: &str) -> Result<&Column, ArgumentError> {
        self.find(asked).ok_or_else(|| {
            ArgumentError(self.why_not(asked).unwrap_or_else(|| match self.require_whole() {
                Err(ArgumentError(nothing_linked)) => nothing_linked,
                Ok(()) => {
                    let near = nearest(&key(asked), self.columns.iter().map(|column| column.metric.name));
                    let near = near.map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default();
                    format!("The journal has no column {}.{near} It has {}.", quoted(&key(asked)), self.names(12))
                }
            }))
        })
    }

    /// Fails if there is no journal, or one cannot be read.
    pub fn require_whole(&self) -> Result<(), ArgumentError> {
        match self.faults() {
            faults if !faults.is_empty() => Err(ArgumentError(faults.join(" "))),
            _ if self.files.is_empty() => Err(ArgumentError(format!(
                "No journal is linked. The wearer can link a CSV or an .xlsx of their own in a terminal, with `{}`.",
                Command("journal add FILE")
            ))),
            _ if self.columns.is_empty() => Err(ArgumentError(format!(
                "No column of the journal can be used. `{}` says why.",
                Command("journal list")
            ))),
            _ => Ok(()),
        }
    }

    /// Why a column of that name cannot be had, if the journal has one, or may have.
    pub fn why_not(&self, asked: &str) -> Option<String> {
        let (key, words) = (key(asked), self.words_of(asked));
        if !words.is_empty() {
            let names = some_of(words.iter().map(|column| column.metric.name), 8);
            Some(format!(
                "The journal's column {key} holds words, and each is an event of its own. Give one of {names}."
            ))
        } else if let Some(LeftOut { reason, .. }) = self.left_out().find(|column| column.name == key) {
            Some(format!("The journal's column {key} is left out: {reason}."))
        } else {
            let faults = self.faults();
            (!faults.is_empty())
                .then(|| format!("{} may be in a journal that cannot be read. {}", quoted(asked), faults.join(" ")))
        }
    }

    pub fn names(&self, most: usize) -> String {
        some_of(self.columns.iter().map(|column| column.metric.name), most)
    }
}
