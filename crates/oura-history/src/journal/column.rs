//! What one thing in a journal is (a reading, an amount, an event or words), and its value on each day.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_analysis::Series;

use super::dated::Dated;
use super::entry::Entry;
use super::name_of;
use super::names::is_unit;
use super::numbers::{FileMarks, are_one_unit, common_unit};
use super::sheet::Sheet;
use super::things::{Item, Thing};
use crate::formats::table::cell::number::Marks;
use crate::phrases::{counted, quoted};

/// More different words than this, or longer ones, are notes.
const MOST_WORDS: usize = 20;
const LONGEST_PHRASE_WORDS: usize = 3;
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
    pub fn new(thing: &'a Thing<'a>, sheet: &'a Sheet, dated: &'a Dated<'a>, is_morning: bool) -> Self {
        let entry = |item: &Item<'a>| match (Entry::of(item.value), thing.unit_beside(sheet, item)) {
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
        Self { thing, dated, entries: thing.items.iter().map(entry).collect(), column }
    }

    /// Or why it is left out.
    pub fn read(self, is_amount: bool, marks: &FileMarks) -> Result<Vec<Column>, String> {
        let count = |is_so: fn(&Entry) -> bool| self.entries.iter().filter(|entry| is_so(entry)).count();
        let telling = count(|entry| !matches!(entry, Entry::Blank | Entry::Unknown | Entry::Unreadable(_)));
        let (flags, numbers) =
            (count(|entry| entry.as_flag(true).is_some()), count(|entry| matches!(entry, Entry::Number { .. })));
        let other_numbers = count(|entry| matches!(entry, Entry::Number { .. }) && entry.as_flag(true).is_none());
        if telling == 0 {
            let cause = self
                .entries
                .iter()
                .find_map(|entry| if let Entry::Unreadable(cause) = entry { Some(cause) } else { None });
            Err(cause.map_or("it has no values".to_owned(), |cause| format!("each of its cells {cause}")))
        } else if 2 * count(|entry| *entry == Entry::DateOrTime) >= telling {
            Err("it holds dates or times. Write a time or a length of time as a number of hours, such as 7.5"
                .to_owned())
        } else if is_amount && 2 * (flags + other_numbers) >= telling {
            self.numbers(Role::Amount, marks).map(|column| vec![column])
        } else if other_numbers > 0 && 2 * numbers >= telling {
            self.numbers(Role::Reading, marks).map(|column| vec![column])
        } else if 4 * flags >= 3 * telling {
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
            self.column.remarks.push(format!("In all, {} could not be read.", counted(self.column.unreadable, "cell")));
        }
        Column { values, ..self.column }
    }

    fn kept_days(&self) -> impl Iterator<Item = Date> + use<'a> {
        self.dated.kept.iter().flat_map(|days| days.iter())
    }

    fn numbers(mut self, role: Role, file_marks: &FileMarks) -> Result<Column, String> {
        let (mut marks, mut units) = (Marks::default(), Vec::new());
        for entry in &self.entries {
            if let Entry::Number { readings, unit } = entry {
                marks.count(*readings);
                units.push(*unit);
            }
        }
        let of_cells = common_unit(units.into_iter())?;
        let of_heading =
            self.thing.unit.as_deref().or(self.thing.name.bracketed.as_deref().filter(|text| is_unit(text)));
        let with_unit =
            self.entries.iter().filter(|entry| matches!(entry, Entry::Number { unit, .. } if !unit.is_empty()));
        let is_mostly_bare = 2 * with_unit.count() < self.entries.len();
        let unit = if is_mostly_bare { of_heading.or(of_cells) } else { of_cells }.unwrap_or_default();
        (self.column.role, self.column.unit) = (role, unit.to_owned());
        self.column.is_blank_none = role == Role::Amount;

        let mut values = Vec::from_iter(self.thing.doubtful_days.iter().map(|day| (*day, None)));
        let bare_range = self.range_of_bare_numbers().filter(|_| is_mostly_bare && of_heading.is_none());
        // Each mark counts once, where a column has no numbers that a "yes" could fall short of.
        let counts_marks =
            self.entries.iter().all(|entry| !matches!(entry, Entry::Number { .. }) || entry.as_flag(true).is_some());
        let mut is_unit_used = of_heading.is_some();
        for (place, item) in self.thing.items.iter().enumerate() {
            let value = match self.entries[place] {
                Entry::Blank => continue,
                Entry::Number { readings, unit: own } => {
                    let number = file_marks.choose(&marks, readings).ok_or_else(|| two_readings(item))?;
                    let is_plausible = || bare_range.is_none_or(|[low, high]| (low..=high).contains(&number));
                    let is_of_column = own.is_empty() || (are_one_unit(own, unit) && is_plausible());
                    is_unit_used |= is_of_column && !own.is_empty();
                    is_of_column.then_some(number).ok_or("seems to be in another unit than the rest")
                }
                entry if role == Role::Amount && entry.as_flag(true) == Some(false) => Ok(0.0),
                entry if role == Role::Amount && entry.as_flag(true).is_some() && counts_marks => Ok(1.0),
                _ => Err("is not a number"),
            };
            values.push((item.day, value.inspect_err(|cause| self.refuse(place, cause)).ok()));
        }
        if !is_unit_used {
            self.column.unit.clear();
        }
        let series = match role {
            Role::Amount => by_day(values, self.kept_days(), |all| all.iter().map(|(_, value)| *value).sum()),
            _ => by_day(values, std::iter::empty(), mean_of_the_known),
        };
        if role == Role::Amount
            && series.points(oura_analysis::Days::ALL).all(|(_, total)| total == 0.0 || total == 1.0)
        {
            (self.column.role, self.column.unit) = (Role::Event, String::new());
        }
        Ok(self.finish(series))
    }

    /// Where a number with a unit must lie, to be in the unit of those without: "158 lb" is not, among weights near 72.
    fn range_of_bare_numbers(&self) -> Option<[f64; 2]> {
        let bare = self.entries.iter().filter_map(|entry| match entry {
            Entry::Number { readings: [point, comma], unit: "" } => point.or(*comma),
            _ => None,
        });
        let (low, high) = (bare.clone().reduce(f64::min)?, bare.reduce(f64::max)?);
        let margin = (high - low).max(high.abs() / 4.0).max(2.0);
        Some([low - margin, high + margin])
    }

    fn event(mut self) -> Column {
        let cross = !self.entries.contains(&Entry::Tick);
        if !cross && self.entries.contains(&Entry::Cross) {
            self.column.remarks.push("It has both ticks and crosses, so a cross is read as no.".to_owned());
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
        let only_says_yes = values.iter().all(|(_, value)| *value != Some(0.0));
        self.column.is_blank_none = only_says_yes;
        let series = by_day(values, self.kept_days().filter(|_| only_says_yes), any_yes);
        self.finish(series)
    }

    fn words(mut self) -> Result<Vec<Column>, String> {
        let shown = Vec::from_iter(self.thing.items.iter().map(|item| item.value.shown()));
        // By its name: how it was first written, and its days.
        let mut words: BTreeMap<String, (&str, Vec<Date>)> = BTreeMap::new();
        let (mut unknown, mut too_long) = (self.thing.doubtful_days.clone(), 0);
        for (place, (item, text)) in self.thing.items.iter().zip(&shown).enumerate() {
            let phrases = text.split([',', ';', '|', '+', '、']).map(str::trim).filter(|phrase| !phrase.is_empty());
            let is_short = phrases.clone().all(|phrase| phrase.split(' ').count() <= LONGEST_PHRASE_WORDS);
            match self.entries[place] {
                Entry::Blank => {}
                Entry::Words(_) | Entry::Flag(_) | Entry::Tick | Entry::Cross if is_short => {
                    for phrase in phrases {
                        let key = Some(name_of(phrase))
                            .filter(|name| !name.is_empty())
                            .unwrap_or_else(|| code_points(phrase));
                        words.entry(key).or_insert((phrase.trim_end_matches('.'), Vec::new())).1.push(item.day);
                    }
                }
                entry => {
                    too_long += usize::from(!matches!(entry, Entry::Unknown | Entry::Unreadable(_)));
                    self.refuse(place, "is not one of the column's words");
                    unknown.push(item.day);
                }
            }
            if words.len() > MOST_WORDS {
                break;
            }
        }
        let uses =
            |least: usize| words.values().map(|(_, days)| days.len()).filter(|uses| *uses >= least).sum::<usize>();
        let has_letters =
            words.values().all(|(phrase, _)| phrase.contains(|each: char| each.is_alphabetic() || !each.is_ascii()));
        if words.is_empty()
            || words.len() > MOST_WORDS
            || 2 * uses(2) < uses(1)
            || 5 * too_long > shown.len()
            || !has_letters
        {
            return Err("it holds text, and neither numbers, yes and no, nor a few repeated words".to_owned());
        }
        let with_a_row = &self.dated.with_a_row;
        let unknown = BTreeSet::from_iter(unknown);
        let of_all = self.finish(Series::default());
        let event = |(key, (phrase, days)): (String, (&str, Vec<Date>))| {
            let values = days.into_iter().map(|day| (day, Some(1.0))).chain(unknown.iter().map(|day| (*day, None)));
            Column {
                name: name_of(&format!("{}_{key}", of_all.name.chars().take(40).collect::<String>())),
                label: format!("{}: {phrase}", of_all.label),
                alias: key,
                group: Some(of_all.name.clone()),
                is_blank_none: true,
                values: by_day(values.collect(), with_a_row.iter().copied(), any_yes),
                ..of_all.clone()
            }
        };
        Ok(words.into_iter().map(event).collect())
    }
}

fn two_readings(item: &Item) -> String {
    format!(
        "{} in row {} may have decimals or thousands, and no other number shows which. Say which mark parts the decimals, \
         with --decimal point or --decimal comma",
        quoted(&item.value.shown()),
        item.row.number
    )
}

/// A name for what has no letters, such as an emoji.
fn code_points(phrase: &str) -> String {
    phrase.chars().take(4).map(|each| format!("u{:x}", u32::from(each))).collect()
}

/// What was entered for one day, which is nothing where that could not be read.
type OfDay = (Date, Option<f64>);

/// `combine` of each day's entries, and 0 on those of `none_by_default` that have no entry.
fn by_day(
    mut entries: Vec<OfDay>,
    none_by_default: impl Iterator<Item = Date>,
    combine: fn(&[OfDay]) -> Option<f64>,
) -> Series {
    entries.sort_by_key(|(day, _)| *day);
    let (mut defaults, mut points) = (none_by_default.peekable(), Vec::new());
    for of_day in entries.chunk_by(|a, b| a.0 == b.0) {
        let day = of_day[0].0;
        while let Some(default) = defaults.next_if(|default| *default <= day) {
            if default < day {
                points.push((default, 0.0));
            }
        }
        points.extend(combine(of_day).map(|value| (day, value)));
    }
    points.into_iter().chain(defaults.map(|day| (day, 0.0))).collect()
}

fn mean_of_the_known(entries: &[OfDay]) -> Option<f64> {
    let known = entries.iter().filter_map(|(_, value)| *value);
    let count = known.clone().count();
    (count > 0).then(|| known.sum::<f64>() / count as f64)
}

/// One yes settles it. A no does only if nothing of that day is unknown.
fn any_yes(entries: &[OfDay]) -> Option<f64> {
    let has = |value: Option<f64>| entries.iter().any(|(_, own)| *own == value);
    if has(Some(1.0)) { Some(1.0) } else { (!has(None)).then_some(0.0) }
}
