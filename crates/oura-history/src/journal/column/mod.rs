//! What one thing in a journal is (a reading, an amount, an event or words), and its value on each
//! day.

pub(super) mod days;
mod numbers;
mod scales;
mod times;
mod words;

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_analysis::Series;
use oura_core::phrases::counted;
use oura_core::sanitise::quoted;

use self::days::{OfDay, any_yes, by_day};
use super::dated::Dated;
use super::entry::Entry;
use super::kind::{Absent, Kind, Role, Scale, is_felt};
use super::name_of;
use super::numbers::FileMarks;
use super::shape::Shape;
use super::sheet::Sheet;
use super::things::{Item, Thing};

const MOST_EXAMPLES: usize = 3;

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
    /// Whether it is felt, and so is no habit to allow for.
    pub is_outcome: bool,
    /// Whether it is taken as a reading, though its blanks may as well mean none.
    pub is_undecided: bool,
    pub scale: Scale,
    pub unit: String,
    pub values: Series,
    /// It was logged on these, but not how much, so they have no value.
    pub days_without_amount: Vec<Date>,
    /// The cells that could not be read, and are unknown.
    pub unreadable: usize,
    pub remarks: Vec<String>,
}

/// One thing's cells, on their way to being columns.
pub(super) struct Reader<'a> {
    thing: &'a Thing<'a>,
    dated: &'a Dated<'a>,
    shape: Shape,
    entries: Vec<Entry<'a>>,
    column: Column,
}

impl<'a> Reader<'a> {
    pub fn new(thing: &'a Thing<'a>, sheet: &'a Sheet, dated: &'a Dated<'a>, shape: Shape) -> Self {
        let entry = |item: &Item<'a>| match (Entry::of(item.value), thing.unit_beside(sheet, item))
        {
            (Entry::Number { readings, unit: "" }, Some(unit)) => Entry::Number { readings, unit },
            (entry, _) => entry,
        };
        let column = Column {
            name: thing.name.name.clone(),
            label: thing.name.subject.clone(),
            alias: thing
                .alias
                .clone()
                .unwrap_or_else(|| name_of(&thing.name.subject)),
            group: None,
            role: Role::Event,
            is_blank_none: false,
            is_morning: thing.kind.is_some_and(|kind| kind.is_morning),
            is_outcome: thing.kind.is_some_and(|kind| kind.is_outcome) || is_felt(&thing.name),
            is_undecided: false,
            days_without_amount: Vec::new(),
            scale: Scale::Plain,
            unit: String::new(),
            values: Series::default(),
            unreadable: 0,
            remarks: Vec::new(),
        };
        Self {
            thing,
            dated,
            shape,
            entries: thing.items.iter().map(entry).collect(),
            column,
        }
    }

    /// Or why it is left out. `flagged` is the kind of numbers that its owner has said it holds.
    pub fn read(mut self, flagged: Option<Kind>, marks: &FileMarks) -> Result<Vec<Column>, String> {
        let known = self.thing.kind;
        if known.is_none() {
            self.convert_numbers_that_are_times()?;
        }
        let tally = Tally::of(&self.entries);
        if tally.telling == 0 {
            let cause = self.entries.iter().find_map(|entry| {
                if let Entry::Unreadable(cause) = entry {
                    Some(cause)
                } else {
                    None
                }
            });
            return Err(cause.map_or("it has no values".to_owned(), |cause| {
                format!("each of its cells {cause}")
            }));
        }
        let is_most = |count: usize| 2 * count >= tally.telling;
        let kind = match (known, flagged) {
            (Some(kind), _) if kind.role == Role::Event => return Ok(vec![self.event()]),
            (Some(kind), flagged) => kind.as_flagged(flagged),
            _ if is_most(tally.dates) => return Err("it holds dates".to_owned()),
            _ if is_most(tally.times) => self.kind_of_times()?.as_flagged(flagged),
            (_, Some(kind)) if is_most(tally.flags + tally.other_numbers) => kind,
            _ if tally.other_numbers > 0 && is_most(tally.numbers) => {
                return Ok(vec![self.numbers(None, marks)?]);
            }
            _ if 4 * tally.flags >= 3 * tally.telling && !tally.has_words_for_yes() => {
                return Ok(vec![self.event()]);
            }
            // Only its words show that a flow is that of a period.
            _ if !self.thing.name.is_among(&["flow"])
                && let Some(kind) = self.graded() =>
            {
                kind.as_flagged(flagged)
            }
            (_, Some(_)) => {
                return Err("a flag says that it holds numbers, but it does not".to_owned());
            }
            _ => return self.words(),
        };
        if kind.scale != Scale::Plain {
            self.convert_times(kind.scale);
        }
        Ok(vec![self.numbers(Some(kind), marks)?])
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

    /// The days on which it is none without an entry.
    fn days_of_none(&self, absent: Absent) -> Vec<Date> {
        let span = &self.dated.span;
        match absent {
            Absent::Unknown => Vec::new(),
            Absent::None => span.kept.iter().flat_map(|days| days.iter()).collect(),
            Absent::NoneIfRow => self
                .thing
                .answered_days
                .as_deref()
                .unwrap_or(&span.with_a_row)
                .to_vec(),
        }
    }

    /// A blank is no, unless the owner writes no for most days without it.
    fn absent_of_an_event(&self, entries: &[OfDay], cross: bool) -> Absent {
        let days = BTreeSet::from_iter(entries.iter().map(|(day, _)| *day));
        let noes = self
            .entries
            .iter()
            .filter(|entry| entry.as_flag(cross) == Some(false) && **entry != Entry::None)
            .count();
        let empty_rows = self
            .dated
            .span
            .with_a_row
            .iter()
            .filter(|day| (days.first()..=days.last()).contains(&Some(day)) && !days.contains(day))
            .count();
        if noes == 0 || empty_rows >= 2 * noes {
            Absent::None
        } else {
            Absent::Unknown
        }
    }

    fn is_cross_a_yes(&self) -> bool {
        !self
            .entries
            .iter()
            .any(|entry| matches!(entry, Entry::Tick | Entry::Flag(true)))
    }

    fn event(mut self) -> Column {
        let cross = self.is_cross_a_yes();
        if !cross && self.entries.contains(&Entry::Cross) {
            self.column
                .remarks
                .push("It has another mark for yes, so a cross is read as no.".to_owned());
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
        let absent = self.thing.kind.map_or_else(
            || self.absent_of_an_event(&values, cross),
            |kind| kind.absent,
        );
        self.column.is_blank_none = absent != Absent::Unknown;
        let series = by_day(values, self.days_of_none(absent).into_iter(), any_yes);
        self.finish(series)
    }
}

/// How many of a column's cells are of each sort.
#[derive(Default)]
struct Tally {
    /// Those that show what the column holds, which a dash does not.
    telling: usize,
    flags: usize,
    yeses: usize,
    numbers: usize,
    /// Those that are neither 0 nor 1.
    other_numbers: usize,
    words: usize,
    times: usize,
    dates: usize,
}

impl Tally {
    fn of(entries: &[Entry]) -> Self {
        let mut tally = Self::default();
        for entry in entries {
            let flag = entry.as_flag(true);
            match entry {
                Entry::Blank | Entry::None | Entry::Unknown | Entry::Unreadable(_) => continue,
                Entry::Number { .. } => {
                    tally.numbers += 1;
                    tally.other_numbers += usize::from(flag.is_none());
                }
                Entry::Words(_) => tally.words += 1,
                Entry::Time(_) => tally.times += 1,
                Entry::Date => tally.dates += 1,
                Entry::Flag(_) | Entry::Tick | Entry::Cross => {}
            }
            tally.telling += 1;
            tally.flags += usize::from(flag.is_some());
            tally.yeses += usize::from(flag == Some(true));
        }
        tally
    }

    /// In a column of no, mild and severe, the words are what happened.
    fn has_words_for_yes(&self) -> bool {
        self.words > self.yeses.max(1)
    }
}
