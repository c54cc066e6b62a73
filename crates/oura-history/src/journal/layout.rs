//! Where the table lies in a sheet: its row of headings under any title, and its column of dates.

use std::collections::{BTreeMap, BTreeSet};

use oura_analysis::names_a_period;
use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;

use super::apps::{self, App};
use super::entry::{Entry, UNCOMPUTED};
use super::names::{Name, is_unit};
use super::options::Named;
use super::sheet::{Cell, Row, Sheet, Value, is_date};
use super::time::Stamp;
use super::{Fault, limits};

const SAMPLE_ROWS: usize = limits::TITLE_ROWS + 100;
/// Details above a table can have a date or two. With more, those rows are the table.
const MOST_DATES_ABOVE: usize = 2;
#[rustfmt::skip]
const DATE_HEADINGS: [&str; 22] = [
    "date", "day", "datum", "tag", "fecha", "día", "dia", "data", "dato", "jour", "giorno", "dag", "päivä", "päivämäärä",
    "pvm", "tarih", "дата", "день", "日付", "日期", "날짜", "full_date",
];

const STARTS: &[&str] = &[
    "start", "started", "from", "begin", "began", "von", "beginn",
];
const ENDS: &[&str] = &[
    "end", "ended", "to", "until", "stop", "stopped", "bis", "ende",
];
const TIME_HEADINGS: [&str; 5] = ["time", "time_of_day", "uhrzeit", "heure", "hora"];

pub(super) struct Layout {
    pub app: Option<&'static App>,
    /// The last day of a row that spans several.
    pub end_column: Option<usize>,
    /// The time of each row, where that is not in its date's cell.
    pub time_column: Option<usize>,
    pub stamp: Stamp,
    /// Places among the sheet's rows.
    pub header: usize,
    pub first_entry: usize,
    pub date_column: usize,
    /// By column.
    pub names: BTreeMap<usize, Name>,
    /// Those that a row under the header gives.
    pub units: BTreeMap<usize, String>,
}

impl Layout {
    /// So many rows show whether a sheet is like a journal.
    pub const ROWS_TO_FIT: usize = limits::TITLE_ROWS + 30;

    /// How much the sheet's first rows are like a journal: the dated rows that are as wide as their
    /// header, and all of them.
    pub fn fit(sheet: &Sheet) -> Option<(usize, usize)> {
        let (date_column, _) = date_counts(sheet)
            .into_iter()
            .max_by_key(|(column, count)| (*count, !*column))?;
        let header = header(sheet, date_column)?;
        let dated = sheet.rows[header..]
            .iter()
            .filter(|row| sheet.get(row, date_column).is_some_and(is_date));
        let width = sheet.rows[header].width;
        Some((
            dated.clone().filter(|row| row.width == width).count(),
            dated.count(),
        ))
    }

    pub fn find(sheet: &Sheet, ignored: &Named) -> Result<Self, Fault> {
        if let Some(layout) = apps::by_headings(sheet) {
            return Ok(layout);
        }
        let mut layout = Self::of_any_sheet(sheet, ignored)?;
        layout.app = apps::by_cells(sheet, &layout);
        Ok(layout)
    }

    /// With its headings in the row at that place, and nothing else known.
    pub fn headed_at(sheet: &Sheet, header: usize, date_column: usize) -> Self {
        let name = |(column, value): (usize, Value)| (column, Name::new(&value.shown(), column));
        Self {
            app: None,
            end_column: None,
            time_column: None,
            stamp: Stamp::Local,
            header,
            first_entry: header + 1,
            date_column,
            names: sheet.cells(&sheet.rows[header]).map(name).collect(),
            units: BTreeMap::new(),
        }
    }

    /// The columns whose name is one of `names`, from the left.
    pub fn columns<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = usize> + 'a {
        self.names
            .iter()
            .filter(|(_, name)| names.contains(&name.name.as_str()) || name.is_among(names))
            .map(|(column, _)| *column)
    }

    /// Whether that column says when a row was, and so holds no thing.
    pub fn is_of_time(&self, column: usize) -> bool {
        [Some(self.date_column), self.end_column, self.time_column].contains(&Some(column))
    }

    fn of_any_sheet(sheet: &Sheet, ignored: &Named) -> Result<Self, Fault> {
        let counts = date_counts(sheet);
        let (&likeliest, &most) = counts
            .iter()
            .max_by_key(|(column, count)| (**count, !**column))
            .ok_or_else(|| no_dates(sheet))?;
        let header = header(sheet, likeliest).ok_or_else(|| {
            if most > 1 {
                Fault::NoHeader
            } else {
                no_dates(sheet)
            }
        })?;
        let mut layout = Self::headed_at(sheet, header, likeliest);
        layout.read_second_header(sheet);
        if let Some([start, end]) = layout.start_and_end(sheet, &counts, ignored) {
            layout.date_column = start;
            layout.end_column = Some(end);
            return Ok(layout);
        }
        let others = counts
            .into_iter()
            .filter(|(_, count)| 2 * count > most)
            .map(|(column, _)| column);
        layout.date_column = layout.choose_dates(sheet, others.collect(), ignored)?;
        let holds_times = |column: &usize| {
            layout
                .first_cells(sheet, *column)
                .all(|value| matches!(Entry::of(value), Entry::Time(_)))
        };
        // Beside a distance, a time is how long it took.
        let has_distances = layout
            .names
            .values()
            .any(|name| name.mentions(&["distance", "km", "mile", "pace"]));
        let time_column = layout
            .columns(&TIME_HEADINGS)
            .find(holds_times)
            .filter(|column| *column != layout.date_column && !has_distances);
        Ok(Self {
            time_column,
            ..layout
        })
    }

    fn first_cells<'a>(&self, sheet: &'a Sheet, column: usize) -> impl Iterator<Item = Value<'a>> {
        sheet.rows[self.first_entry..]
            .iter()
            .take(SAMPLE_ROWS)
            .filter_map(move |row| sheet.get(row, column))
    }

    fn has_plain_dates(&self, sheet: &Sheet, column: usize) -> bool {
        self.first_cells(sheet, column)
            .all(|value| !matches!(Entry::of(value), Entry::Time(_)))
    }

    /// The two columns of a sheet in which each row spans some days, as a course of medicine does.
    fn start_and_end(
        &self,
        sheet: &Sheet,
        counts: &BTreeMap<usize, usize>,
        ignored: &Named,
    ) -> Option<[usize; 2]> {
        let headed = |words: &'static [&str]| {
            let columns = self.names.iter().filter(move |(_, name)| {
                name.mentions(words) && !ignored.has(name) && !starts_periods(name)
            });
            columns
                .map(|(column, _)| *column)
                .filter(|column| self.has_plain_dates(sheet, *column))
        };
        let start = headed(STARTS).find(|column| counts.contains_key(column))?;
        let end = headed(ENDS).find(|column| {
            *column != start
                && (counts.contains_key(column)
                    || self.first_cells(sheet, *column).next().is_none())
        })?;
        let has_a_date_too = counts.keys().any(|column| {
            ![start, end].contains(column)
                && self
                    .names
                    .get(column)
                    .is_some_and(|name| name.is_among(&DATE_HEADINGS))
        });
        (!has_a_date_too).then_some([start, end])
    }

    /// Whether its dates are headed "Period start" or the like, and so are entries themselves.
    pub fn lists_periods(&self) -> bool {
        self.names
            .get(&self.date_column)
            .is_some_and(starts_periods)
    }

    /// A row of words right under the header has the headings under a group's name, or units.
    fn read_second_header(&mut self, sheet: &Sheet) {
        let Some(row) = sheet.rows.get(self.first_entry) else {
            return;
        };
        let others = || {
            sheet
                .cells(row)
                .filter(|(column, _)| *column != self.date_column)
        };
        let has_digits = |value: Value| value.shown().contains(char::is_numeric);
        if sheet.get(row, self.date_column).is_some_and(has_digits)
            || !others().all(|(_, value)| is_words(value))
        {
            return;
        }
        self.first_entry += 1;
        let has_headings = others().any(|(column, _)| !self.names.contains_key(&column));
        let groups = self.names.clone();
        for (column, value) in Vec::from_iter(others()) {
            let text = value.shown();
            let unit = text.trim_matches(['(', ')', '[', ']']);
            if has_headings {
                // "AM" alone would not say whether it is the mood's or the pain's.
                let is_repeated = sheet
                    .cells(row)
                    .filter(|(_, other)| *other == value)
                    .count()
                    > 1;
                let group = groups.range(..=column).next_back().filter(|_| is_repeated);
                let heading = group.map_or(text.clone(), |(_, group)| {
                    format!("{} {text}", group.subject)
                });
                self.names.insert(column, Name::new(&heading, column));
            } else if is_unit(unit) {
                self.units.insert(column, unit.to_owned());
            }
        }
    }

    /// A form has both the time at which it was sent and the date that it is about.
    fn choose_dates(
        &self,
        sheet: &Sheet,
        mut columns: Vec<usize>,
        ignored: &Named,
    ) -> Result<usize, Fault> {
        columns.retain(|column| !self.names.get(column).is_some_and(|name| ignored.has(name)));
        for is_wanted in [|name: &Name| name.is_among(&DATE_HEADINGS), starts_periods] {
            let is_named = |column: &usize| self.names.get(column).is_some_and(is_wanted);
            if columns.iter().any(is_named) {
                columns.retain(is_named);
            }
        }
        if columns
            .iter()
            .any(|column| self.has_plain_dates(sheet, *column))
        {
            columns.retain(|column| self.has_plain_dates(sheet, *column));
        }
        let first = *columns
            .first()
            .ok_or_else(|| Fault::NoDates(" but one that --ignore names".to_owned()))?;
        let day = |row: &Row, column: usize| {
            Some(
                sheet
                    .get(row, column)?
                    .shown()
                    .split([' ', 'T'])
                    .next()?
                    .to_owned(),
            )
        };
        let agrees = |column: &usize| {
            sheet.rows[self.first_entry..]
                .iter()
                .all(|row| day(row, *column) == day(row, first))
        };
        if columns[1..].iter().all(agrees) {
            return Ok(first);
        }
        let heading =
            |column: &usize| quoted(self.names.get(column).map_or("", |name| &name.heading));
        Err(Fault::SeveralDates(some_of(columns.iter().map(heading), 4)))
    }
}

/// "Period" alone may head a column of weeks or months.
fn starts_periods(name: &Name) -> bool {
    names_a_period(&name.subject) && name.name.contains('_')
}

pub(super) fn heads_dates(heading: Value) -> bool {
    Name::new(&heading.shown(), 0).is_among(&DATE_HEADINGS)
}

fn is_words(value: Value) -> bool {
    matches!(value, Cell::Text(_))
        && !is_date(value)
        && !matches!(Entry::of(value), Entry::Number { .. })
}

/// For each column that has any, the dates among its first cells.
pub(super) fn date_counts(sheet: &Sheet) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    for row in sheet.rows.iter().take(SAMPLE_ROWS) {
        for (column, _) in sheet.cells(row).filter(|(_, value)| is_date(*value)) {
            *counts.entry(column).or_default() += 1;
        }
    }
    counts
}

/// Of the rows above the dates, one that says "date" there, or else the one with the most words.
fn header(sheet: &Sheet, date_column: usize) -> Option<usize> {
    let is_dated = |row: &Row| sheet.get(row, date_column).is_some_and(is_date);
    let (mut best, mut dates_above, mut is_over_dates) = (None, 0, false);
    for (place, row) in sheet.rows.iter().enumerate().take(limits::TITLE_ROWS + 1) {
        if is_dated(row) {
            (dates_above, is_over_dates) = (dates_above + 1, true);
            continue;
        } else if dates_above > MOST_DATES_ABOVE {
            break;
        }
        let words = sheet
            .cells(row)
            .filter(|(column, value)| *column != date_column && is_words(*value));
        let words = BTreeSet::from_iter(words.map(|(_, value)| value.shown())).len();
        let own = sheet.get(row, date_column);
        let is_named = own.is_some_and(heads_dates);
        let lists_periods = own.is_some_and(|value| starts_periods(&Name::new(&value.shown(), 0)));
        let rank = (is_named, words + usize::from(own.is_some_and(is_words)));
        let is_better =
            best.is_none_or(|(_, other)| rank > other || (rank == other && !is_over_dates));
        if (words > 0 || lists_periods)
            && is_better
            && sheet.rows[place..].iter().take(SAMPLE_ROWS).any(is_dated)
        {
            (best, is_over_dates) = (Some((place, rank)), false);
        }
    }
    best.map(|(place, _)| place)
}

/// With the likeliest cause.
fn no_dates(sheet: &Sheet) -> Fault {
    let rows = &sheet.rows[..sheet.rows.len().min(SAMPLE_ROWS)];
    if rows.is_empty() {
        return Fault::Empty;
    }
    let has = |row: &Row, heading: &str| {
        sheet
            .cells(row)
            .any(|(_, value)| value.shown().eq_ignore_ascii_case(heading))
    };
    if rows.iter().any(|row| has(row, "month") && has(row, "day")) {
        return Fault::NoDates(
            ": the day and the month are apart. Add a column that joins them with =DATE()"
                .to_owned(),
        );
    }
    let is_named = |(_, value): &(usize, Value)| heads_dates(*value);
    let named = rows
        .iter()
        .enumerate()
        .find_map(|(place, row)| Some((place, sheet.cells(row).find(is_named)?.0)));
    let (place, column) = named.unwrap_or((0, 0));
    let Some(first) = rows[place + 1..]
        .iter()
        .find_map(|row| sheet.get(row, column))
    else {
        return if named.is_some() {
            Fault::NoRows
        } else {
            Fault::NoDates(String::new())
        };
    };
    let text = first.shown();
    let cause = match text.parse::<f64>() {
        _ if first == Cell::Uncomputed => UNCOMPUTED,
        Ok(40_000.0..70_000.0) => "is a spreadsheet's serial number. Format the column as dates",
        _ if named.is_some() => "is no date with a day, a month and a year",
        _ => return Fault::NoDates(String::new()),
    };
    Fault::NoDates(format!(": {} {cause}", quoted(&text)))
}
