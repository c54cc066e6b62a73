//! Why a journal, or one of its columns, cannot be had, and what to do about it.

use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;
use oura_history::journal::{Fault, LeftOut, LinksError};
use oura_source::journal::{Column, File, Journal, column_name};

use crate::request::{ArgumentError, nearest};
use crate::text::advice::Command;

pub trait JournalAdvice {
    fn require(&self, asked: &str) -> Result<&Column, ArgumentError>;

    /// Fails if there is no journal, or one cannot be read.
    fn require_whole(&self) -> Result<(), ArgumentError>;

    /// Why a column of that name cannot be had, if the journal has one, or may have.
    fn why_not(&self, asked: &str) -> Option<String>;

    fn names(&self, most: usize) -> String;

    /// Sentences on each journal that cannot be read, with the cure.
    fn faults(&self) -> Vec<String>;
}

impl JournalAdvice for Journal {
    fn require(&self, asked: &str) -> Result<&Column, ArgumentError> {
        self.find(asked).ok_or_else(|| {
            ArgumentError(
                self.why_not(asked)
                    .unwrap_or_else(|| match self.require_whole() {
                        Err(ArgumentError(nothing_linked)) => nothing_linked,
                        Ok(()) => {
                            let near = nearest(
                                &column_name(asked),
                                self.columns.iter().map(|column| column.metric.name),
                            );
                            let near = near
                                .map(|name| format!(" Did you mean `{name}`?"))
                                .unwrap_or_default();
                            format!(
                                "The journal has no column {}.{near} It has {}.",
                                quoted(&column_name(asked)),
                                self.names(12)
                            )
                        }
                    }),
            )
        })
    }

    fn require_whole(&self) -> Result<(), ArgumentError> {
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

    fn why_not(&self, asked: &str) -> Option<String> {
        let (key, words) = (column_name(asked), self.words_of(asked));
        if !words.is_empty() {
            let names = some_of(words.iter().map(|column| column.metric.name), 8);
            Some(format!(
                "The journal's column {key} holds words, and each is an event of its own. Give one of {names}."
            ))
        } else if let Some(LeftOut { reason, .. }) =
            self.left_out().find(|column| column.name == key)
        {
            Some(format!("The journal's column {key} is left out: {reason}."))
        } else {
            let faults = self.faults();
            (!faults.is_empty()).then(|| {
                format!(
                    "{} may be in a journal that cannot be read. {}",
                    quoted(asked),
                    faults.join(" ")
                )
            })
        }
    }

    fn names(&self, most: usize) -> String {
        some_of(self.columns.iter().map(|column| column.metric.name), most)
    }

    fn faults(&self) -> Vec<String> {
        let of_file = |file: &File| {
            let (name, fault) = (quoted(&file.name()), file.reading.as_ref().err()?);
            let cure = match fault {
                Fault::Missing => {
                    format!(" `{}` drops the old link.", Command("journal remove FILE"))
                }
                _ => String::new(),
            };
            Some(format!("The journal {name} {fault}{cure}"))
        };
        self.links_error
            .iter()
            .map(LinksError::to_string)
            .chain(self.files.iter().filter_map(of_file))
            .collect()
    }
}
