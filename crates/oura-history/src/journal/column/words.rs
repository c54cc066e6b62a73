//! A column of a few repeated words, as an event for each.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_analysis::{Series, WEEKDAYS, is_symptom};

use super::days::{any_yes, by_day};
use super::{Column, Reader};
use crate::journal::entry::Entry;
use crate::journal::kind::Absent;
use crate::journal::name_of;

/// More different words than this, or longer ones, are notes.
const MOST_WORDS: usize = 20;
const LONGEST_PHRASE_WORDS: usize = 3;

impl Reader<'_> {
    pub(super) fn words(mut self) -> Result<Vec<Column>, String> {
        let shown = Vec::from_iter(self.thing.items.iter().map(|item| item.value.shown()));
        // By its name: how it was first written, and its days.
        let mut words: BTreeMap<String, (&str, Vec<Date>)> = BTreeMap::new();
        let (mut unknown, mut too_long) = (self.thing.doubtful_days.clone(), 0);
        for (place, (item, text)) in self.thing.items.iter().zip(&shown).enumerate() {
            let phrases = text
                .split([',', ';', '|', '+', '、'])
                .map(str::trim)
                .filter(|phrase| !phrase.is_empty());
            let is_short = phrases
                .clone()
                .all(|phrase| phrase.split(' ').count() <= LONGEST_PHRASE_WORDS);
            match self.entries[place] {
                Entry::Blank | Entry::None => {}
                Entry::Words(_) | Entry::Flag(_) | Entry::Tick | Entry::Cross if is_short => {
                    for phrase in phrases {
                        let key = Some(name_of(phrase))
                            .filter(|name| !name.is_empty())
                            .unwrap_or_else(|| code_points(phrase));
                        words
                            .entry(key)
                            .or_insert((phrase.trim_end_matches('.'), Vec::new()))
                            .1
                            .push(item.day);
                    }
                }
                entry if entry.as_flag(true) == Some(false) => {}
                entry => {
                    too_long +=
                        usize::from(!matches!(entry, Entry::Unknown | Entry::Unreadable(_)));
                    self.refuse(place, "is not one of the column's words");
                    unknown.push(item.day);
                }
            }
            if words.len() > MOST_WORDS {
                break;
            }
        }
        let uses = |least: usize| {
            words
                .values()
                .map(|(_, days)| days.len())
                .filter(|uses| *uses >= least)
                .sum::<usize>()
        };
        let has_letters = words.values().all(|(phrase, _)| {
            phrase.contains(|each: char| each.is_alphabetic() || !each.is_ascii())
        });
        if !words.is_empty()
            && words
                .values()
                .all(|(phrase, _)| phrase.starts_with(|first: char| first.is_ascii_digit()))
        {
            return Err(
                "it holds text that is not one plain number. Write 5000 for 5k, and 120/80 in two columns".to_owned()
            );
        }
        if !words.is_empty() && words.keys().all(|word| is_a_weekday(word)) {
            return Err("it follows from the date".to_owned());
        }
        if words.is_empty()
            || words.len() > MOST_WORDS
            || 2 * uses(2) < uses(1)
            || 5 * too_long > shown.len()
            || !has_letters
        {
            return Err("it holds free text".to_owned());
        }
        let none = self.days_of_none(if self.shape.is_a_log {
            Absent::None
        } else {
            Absent::NoneIfRow
        });
        let unknown = BTreeSet::from_iter(unknown);
        let of_all = self.finish(Series::default());
        let event = |(key, (phrase, days)): (String, (&str, Vec<Date>))| {
            let values = days
                .into_iter()
                .map(|day| (day, Some(1.0)))
                .chain(unknown.iter().map(|day| (*day, None)));
            Column {
                name: name_of(&format!(
                    "{}_{key}",
                    of_all.name.chars().take(40).collect::<String>()
                )),
                label: format!("{}: {phrase}", of_all.label),
                is_outcome: of_all.is_outcome || is_symptom(phrase),
                alias: key,
                group: Some(of_all.name.clone()),
                is_blank_none: true,
                values: by_day(values.collect(), none.iter().copied(), any_yes),
                ..of_all.clone()
            }
        };
        Ok(words.into_iter().map(event).collect())
    }
}

fn is_a_weekday(word: &str) -> bool {
    word.len() >= 3
        && WEEKDAYS
            .iter()
            .any(|weekday| weekday.to_lowercase().starts_with(word))
        && word != "sun"
}

/// A name for what has no letters, such as an emoji.
fn code_points(phrase: &str) -> String {
    phrase
        .chars()
        .take(4)
        .map(|each| format!("u{:x}", u32::from(each)))
        .collect()
}
