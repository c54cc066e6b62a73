//! What one thing in a journal is (a reading, an amount, an event or words), and its value on each
//! day.

mod days;
mod numbers;
mod words;

use jiff::civil::Date;
use oura_analysis::Series;
use oura_core::phrases::counted;
use oura_core::sanitise::quoted;

use self::days::{any_yes, by_day};
use super::dated::Dated;
use super::entry::Entry;
use super::name_of;
use super::numbers::FileMarks;
use super::sheet::Sheet;
use super::things::{Item, Thing};

const MOST_EXAMPLES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The rows of one day are averaged.
    Reading,
    /// They add up.
    Amount,
    /// Its values are 1 and 0.
    Event,
}

#[derive(Clone, Debug)]
pub struct Column {
    /// What follows `journal:`.
    pub name: String,
    /// Its heading without a unit, and with the word if it is one of a column's words.
    pub label: String,
    /// A shorter name: that of its heading without the brackets, or of its word alone.
    pub alias: String,
    /// The name of the column of words that it is one of.
    pub group: Option<String>,
    pub role: Role,
    /// Whether a day without an entry is 0 or no, and not unknown.
    pub is_blank_none: bool,
    pub is_morning: bool,
    pub unit: String,
    pub values: Series,
    /// The cells that could not be read, and are unknown.
    pub unreadable: usize,
    pub remarks: Vec<String>,
}

/// One thing's cells, on their way to being columns.
pub(super) struct Reader<'a> {
    thing: &'a Thing<'a>,
    dated: &'a Dated<'a>,
    entries: Vec<Entry<'a>>,
    column: Column,
}

impl<'a> Reader<'a> {
    pub fn new(
        thing: &'a Thing<'a>,
        sheet: &'a Sheet,
        dated: &'a Dated<'a>,
        is_morning: bool,
    ) -> Self {
        let entry = |item: &Item<'a>| match (Entry::of(item.value), thing.unit_beside(sheet, item))
        {
            (Entry::Number { readings, unit: "" }, Some(unit)) => Entry::Number { readings, unit },
            (entry, _) => entry,
        };
        let column = Column {
            name: thing.name.name.clone(),
            label: thing.name.subject.clone(),
            alias: name_of(&thing.name.subject),
            group: None,
            role: Role::Event,
            is_blank_none: false,
            is_morning,
            unit: String::new(),
            values: Series::default(),
            unreadable: 0,
            remarks: Vec::new(),
        };
        Self {
            thing,
            dated,
            entries: thing.items.iter().map(entry).collect(),
            column,
        }
    }

    /// Or why it is left out.
    pub fn read(self, is_amount: bool, marks: &FileMarks) -> Result<Vec<Column>, String> {
        let count =
            |is_so: fn(&Entry) -> bool| self.entries.iter().filter(|entry| is_so(entry)).count();
        let telling = count(|entry| {
            !matches!(
                entry,
                Entry::Blank | Entry::None | Entry::Unknown | Entry::Unreadable(_)
            )
        });
        let (flags, numbers) = (
            count(|entry| entry.as_flag(true).is_some() && *entry != Entry::None),
            count(|entry| matches!(entry, Entry::Number { .. })),
        );
        let other_numbers =
            count(|entry| matches!(entry, Entry::Number { .. }) && entry.as_flag(true).is_none());
        // In a column of no, mild and severe, the words are what happened.
        let yeses = count(|entry| entry.as_flag(true) == Some(true));
        let has_words_for_yes = count(|entry| matches!(entry, Entry::Words(_))) > yeses.max(1);
        if telling == 0 {
            let cause = self.entries.iter().find_map(|entry| {
                if let Entry::Unreadable(cause) = entry {
                    Some(cause)
                } else {
                    None
                }
            });
            Err(cause.map_or("it has no values".to_owned(), |cause| {
                format!("each of its cells {cause}")
            }))
        } else if 2 * count(|entry| *entry == Entry::DateOrTime) >= telling {
            Err("it holds dates or times. Write a time or a length of time as a number of hours, such as 7.5"
                .to_owned())
        } else if is_amount && 2 * (flags + other_numbers) >= telling {
            self.numbers(Role::Amount, marks).map(|column| vec![column])
        } else if other_numbers > 0 && 2 * numbers >= telling {
            self.numbers(Role::Reading, marks)
                .map(|column| vec![column])
        } else if 4 * flags >= 3 * telling && !has_words_for_yes {
            Ok(vec![self.event()])
        } else if is_amount {
            Err("--amount names it, but it does not hold numbers".to_owned())
        } else {
            self.words()
        }
    }

    /// Remarks on a cell that has no reading. Its value is unknown.
    fn refuse(&mut self, place: usize, otherwise: &str) {
        let cause = match self.entries[place] {
            Entry::Unknown => return,
            Entry::Unreadable(cause) => cause,
            _ => otherwise,
        };
        self.column.unreadable += 1;
        if self.column.unreadable <= MOST_EXAMPLES {
            let Item { row, value, .. } = self.thing.items[place];
            self.column.remarks.push(format!(
                "Row {} has {}, which {cause}. It counts as unknown.",
                row.number,
                quoted(&value.shown())
            ));
        }
    }

    fn finish(mut self, values: Series) -> Column {
        if self.column.unreadable > MOST_EXAMPLES {
            self.column.remarks.push(format!(
                "In all, {} could not be read.",
                counted(self.column.unreadable, "cell")
            ));
        }
        Column {
            values,
            ..self.column
        }
    }

    fn kept_days(&self) -> impl Iterator<Item = Date> + use<'a> {
        self.dated.span.kept.iter().flat_map(|days| days.iter())
    }

    fn event(mut self) -> Column {
        let cross = !self.entries.contains(&Entry::Tick);
        if !cross && self.entries.contains(&Entry::Cross) {
            self.column
                .remarks
                .push("It has both ticks and crosses, so a cross is read as no.".to_owned());
        }
        let mut values = Vec::from_iter(self.thing.doubtful_days.iter().map(|day| (*day, None)));
        for (place, item) in self.thing.items.iter().enumerate() {
            match self.entries[place].as_flag(cross) {
                Some(flag) => values.push((item.day, Some(f64::from(flag)))),
                None if self.entries[place] == Entry::Blank => {}
                None => {
                    self.refuse(place, "is neither yes nor no");
                    values.push((item.day, None));
                }
            }
        }
        let only_says_yes = self
            .entries
            .iter()
            .all(|entry| entry.as_flag(cross) != Some(false) || *entry == Entry::None);
        self.column.is_blank_none = only_says_yes;
        let series = by_day(values, self.kept_days().filter(|_| only_says_yes), any_yes);
        self.finish(series)
    }
}
