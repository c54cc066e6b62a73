//! The rows under the header, each with its day.

use std::collections::BTreeSet;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_core::phrases::{counted, some_of};
use oura_core::sanitise::quoted;
use oura_core::{Days, EARLIEST_DAY, shift};

use super::entry::UNCOMPUTED;
use super::layout::Layout;
use super::sheet::{Cell, Row, Sheet, Value, is_date};
use super::span::Span;
use super::time::Clock;
use super::{DateOrder, Fault, Today, limits};
use crate::formats::table::LastCells;
use crate::formats::table::cell::Misread;
use crate::formats::table::cell::date::Orders;

/// A row without a date is taken to be of a day between its neighbours, if they are this close.
const NEIGHBOURING_DAYS: i64 = 31;
const MOST_EXAMPLES: usize = 5;
const STILL_ON: [&str; 7] = [
    "ongoing", "now", "present", "current", "today", "still", "-",
];
const TOTALS: [&str; 9] = [
    "total", "totals", "subtotal", "sum", "summe", "gesamt", "average", "avg", "mean",
];

pub(super) struct Dated<'a> {
    pub rows: Vec<(Date, &'a Row)>,
    /// The rows that could not be read, each with the days that it may have been about.
    pub lost: Vec<(Days, &'a Row)>,
    /// The numbers of the rows that were made in the small hours, and are dated the evening before.
    pub late_rows: BTreeSet<u64>,
    pub skipped: usize,
    pub span: Span,
    /// Nothing, where the dates leave no room for doubt.
    pub order: Option<DateOrder>,
    pub remarks: Vec<String>,
}

/// What a row turns out to be.
enum Verdict {
    Day(Date),
    /// A total, a note, the name of a month, or the header again.
    Aside,
    /// It has values beside a word, such as "Tuesday", or a range of dates. It may be of days that
    /// have no other row.
    Labelled,
    BeforeAnyRing,
    Lost {
        cause: String,
        day: Option<Date>,
    },
}

impl<'a> Dated<'a> {
    pub fn new(
        sheet: &'a Sheet,
        layout: &Layout,
        order: Option<DateOrder>,
        now: &Today,
    ) -> Result<Self, Fault> {
        let today = now.date;
        let rows = &sheet.rows[layout.first_entry..];
        // A sheet may have its dates filled in for years ahead.
        let possible = Days {
            first: EARLIEST_DAY,
            last: shift(today, 2 * 366),
        };
        let mut orders = order.map_or_else(
            || Orders::new(possible),
            |order| Orders::given(possible, order == DateOrder::Dmy),
        );
        // A file of names and values has each date on many rows in a run, and it is read once for
        // all of them.
        let date_of = |row: &Row| sheet.get(row, layout.date_column);
        let runs = Vec::from_iter(rows.chunk_by(|a, b| date_of(a) == date_of(b)));
        for run in &runs {
            if let Some(Cell::Text(text)) = date_of(&run[0]) {
                orders.learn(text);
            }
        }
        for row in rows {
            if let Some(Cell::Text(text)) =
                layout.end_column.and_then(|column| sheet.get(row, column))
            {
                orders.learn(text);
            }
        }
        refuse_half_converted_dates(sheet, layout, &orders)?;
        let judge = Judge {
            sheet,
            layout,
            orders,
            last_dated: rows
                .iter()
                .rposition(|row| date_of(row).is_some_and(is_date)),
        };
        let mut verdicts = Vec::with_capacity(rows.len());
        for run in runs {
            let mut day_of_run = None;
            for row in run {
                let verdict = match day_of_run {
                    Some(day) => judge.of_dated_row(row, day),
                    None => judge.verdict(verdicts.len(), row)?,
                };
                if let Verdict::Day(day) = verdict {
                    day_of_run = Some(day);
                }
                verdicts.push(verdict);
            }
        }
        let order = judge.orders.is_day_first().map(|is_day_first| {
            if is_day_first {
                DateOrder::Dmy
            } else {
                DateOrder::Mdy
            }
        });
        let mut dated = Self {
            rows: Vec::new(),
            lost: Vec::new(),
            late_rows: BTreeSet::new(),
            skipped: 0,
            span: Span::default(),
            order,
            remarks: Vec::new(),
        };
        dated.sort_out(sheet, layout, &verdicts)?;
        dated.place_in_time(sheet, layout, &now.zone);
        dated.spread_over_spans(&judge, today)?;
        dated.span = Span::new(sheet, layout, &dated.rows, today)?;
        let [first, last] = [dated.span.with_a_row.first(), dated.span.with_a_row.last()];
        dated
            .rows
            .retain(|(day, _)| (first..=last).contains(&Some(day)));
        dated.remarks.append(&mut dated.span.remarks);
        Ok(dated)
    }

    /// Moves each row that has a time to the owner's day.
    fn place_in_time(&mut self, sheet: &Sheet, layout: &Layout, zone: &TimeZone) {
        for (day, row) in &mut self.rows {
            let text = sheet.text(row, layout.date_column);
            let apart = || Clock::parse(&sheet.text(row, layout.time_column?).to_lowercase());
            if let Some(clock) = Clock::after_a_date(text).or_else(apart) {
                let (own, is_late) = layout.stamp.day(*day, clock, text, zone);
                *day = own;
                self.late_rows.extend(is_late.then_some(row.number));
            }
        }
    }

    /// Repeats each row that has an end for each of its days.
    fn spread_over_spans(&mut self, judge: &Judge, today: Date) -> Result<(), Fault> {
        let Some(column) = judge.layout.end_column else {
            return Ok(());
        };
        for (first, row) in std::mem::take(&mut self.rows) {
            let last = match judge.sheet.get(row, column) {
                Some(Cell::Date(day)) => Some(day),
                Some(Cell::Text(text)) if is_date(Cell::Text(text)) => judge.orders.read(text).ok(),
                // An app leaves it blank for one day, and a person for what still goes on.
                None if judge.layout.app.is_some() => Some(first),
                None => Some(today.max(first)),
                Some(Cell::Text(text)) if STILL_ON.contains(&text.to_lowercase().as_str()) => {
                    Some(today.max(first))
                }
                Some(_) => None,
            };
            match last.filter(|last| *last >= first) {
                Some(last) => self.rows.extend(
                    Days {
                        first,
                        last: last.min(today).max(first),
                    }
                    .iter()
                    .map(|day| (day, row)),
                ),
                None => {
                    self.skipped += 1;
                    self.lost.push((Days { first, last: today }, row));
                    self.remarks
                        .extend((self.skipped <= MOST_EXAMPLES).then(|| {
                            format!(
                                "Row {} was skipped: its end is no date, or lies before its start.",
                                row.number
                            )
                        }));
                }
            }
            let width = judge.layout.names.len();
            limits::check(
                (self.rows.len() + 366 * self.lost.len()) * width,
                limits::CELLS,
                "cells, with each span counted on each of its days",
            )?;
        }
        Ok(())
    }

    fn sort_out(
        &mut self,
        sheet: &'a Sheet,
        layout: &Layout,
        verdicts: &[Verdict],
    ) -> Result<(), Fault> {
        let (mut asides, mut too_early, mut misdated) = (Vec::new(), 0, 0);
        let (mut before, mut undated): (Option<Date>, Vec<&Row>) = (None, Vec::new());
        for (row, verdict) in sheet.rows[layout.first_entry..].iter().zip(verdicts) {
            match verdict {
                Verdict::Day(day) => {
                    for row in undated.drain(..) {
                        let between = before.map(|before| Days {
                            first: before.min(*day),
                            last: before.max(*day),
                        });
                        let between = between
                            .filter(|days| days.count() <= NEIGHBOURING_DAYS)
                            .unwrap_or(Days::ending(*day, 0));
                        // Some people write the date only on the first row of a day.
                        let continues = sheet.get(row, layout.date_column).is_none();
                        self.lost.extend(
                            before
                                .filter(|_| continues)
                                .map(|before| (Days::ending(before, 1), row)),
                        );
                        self.lost.push((between.widened(-1, -1), row));
                    }
                    before = Some(*day);
                    self.rows.push((*day, row));
                }
                Verdict::Aside => asides.push(row.number),
                Verdict::Labelled => {
                    asides.push(row.number);
                    undated.push(row);
                }
                Verdict::BeforeAnyRing => too_early += 1,
                Verdict::Lost { cause, day } => {
                    self.skipped += 1;
                    if self.skipped <= MOST_EXAMPLES {
                        self.remarks
                            .push(format!("Row {} was skipped: {cause}.", row.number));
                    }
                    misdated += usize::from(
                        day.is_none() && sheet.get(row, layout.date_column).is_some_and(is_date),
                    );
                    match day {
                        Some(day) => self.lost.push((Days::ending(*day, 1), row)),
                        None => undated.push(row),
                    }
                }
            }
        }
        let first = self.remarks.first().cloned().unwrap_or_default();
        if self.skipped > self.rows.len() && misdated == 0 {
            return Err(Fault::BadRows(first));
        } else if misdated > 1 && 10 * misdated > self.rows.len() {
            // The others may well have been read the wrong way round too.
            return Err(Fault::BadDates(format!(
                "{first} Write all dates one way, or give the right --date-order."
            )));
        }
        if self.skipped > MOST_EXAMPLES {
            self.remarks.push(format!(
                "In all, {} could not be read.",
                counted(self.skipped, "row")
            ));
        }
        if !asides.is_empty() {
            self.remarks.push(format!(
                "Passed over as a total or a note, having no date of its own: row {}.",
                some_of(asides, 8)
            ));
        }
        if too_early > 0 {
            self.remarks.push(format!(
                "Left out, as dated before {EARLIEST_DAY}: {}.",
                counted(too_early, "row")
            ));
        }
        Ok(())
    }
}

struct Judge<'a> {
    sheet: &'a Sheet,
    layout: &'a Layout,
    orders: Orders,
    /// Its place among the rows under the header.
    last_dated: Option<usize>,
}

impl Judge<'_> {
    fn verdict(&self, place: usize, row: &Row) -> Result<Verdict, Fault> {
        let lost = |cause: String| Verdict::Lost { cause, day: None };
        let Some(value) = self.sheet.get(row, self.layout.date_column) else {
            let is_aside = Some(place) > self.last_dated
                || self.sheet.cells(row).any(|(_, value)| is_total(value));
            return Ok(if is_aside {
                Verdict::Aside
            } else {
                lost("it has no date".to_owned())
            });
        };
        if is_range_or_total(value) {
            return Ok(self.without_a_day(row, value));
        }
        let read = match value {
            Cell::Date(day) => Ok(day),
            Cell::Text(text) => self.orders.read(text),
            _ => Err(Misread::Unreadable("")),
        };
        let text = || quoted(&value.shown());
        Ok(match read {
            Ok(day) if day < EARLIEST_DAY => Verdict::BeforeAnyRing,
            Ok(day) => self.of_dated_row(row, day),
            Err(Misread::Ambiguous(_)) => return Err(Fault::DateOrder(text())),
            Err(_) if value == Cell::Uncomputed => {
                lost(format!("its date is a formula that {UNCOMPUTED}"))
            }
            Err(_) if is_before_any_ring(value) => Verdict::BeforeAnyRing,
            Err(_) if is_date(value) => lost(format!(
                "{} is not written as the other dates are, or lies years ahead",
                text()
            )),
            Err(_) if is_label(value, Some(place) > self.last_dated) => {
                self.without_a_day(row, value)
            }
            Err(_) => lost(format!(
                "{} is no date with a day, a month and a year",
                text()
            )),
        })
    }

    fn of_dated_row(&self, row: &Row, day: Date) -> Verdict {
        let is_last = std::ptr::eq(row, &self.sheet.rows[self.sheet.rows.len() - 1]);
        match self.damage(row, is_last && self.sheet.is_open_ended) {
            Some(cause) => Verdict::Lost {
                cause: cause.to_owned(),
                day: Some(day),
            },
            None => Verdict::Day(day),
        }
    }

    fn without_a_day(&self, row: &Row, label: Value) -> Verdict {
        let is_the_header = self.sheet.get(
            &self.sheet.rows[self.layout.header],
            self.layout.date_column,
        ) == Some(label);
        let has_values = self.sheet.cells(row).count() > 1;
        if has_values && !is_the_header && !is_total(label) {
            Verdict::Labelled
        } else {
            Verdict::Aside
        }
    }

    /// Why the cells of a CSV's row may not be under their own headings, or not whole.
    fn damage(&self, row: &Row, is_open_ended: bool) -> Option<&'static str> {
        let width = self.sheet.rows[self.layout.header].width;
        let (last_column, last_value) = self.sheet.cells(row).next_back()?;
        if width > 0 && last_column >= width {
            return Some(
                "it has more cells than the header, as when a number has a comma and no quotes around it",
            );
        } else if !is_open_ended {
            return None;
        }
        let earlier = &self.sheet.rows[self.layout.first_entry..self.sheet.rows.len() - 1];
        let is_unusually_short =
            row.width < width && earlier.iter().all(|other| other.width >= width);
        let mut cells = LastCells::default();
        for value in earlier
            .iter()
            .filter_map(|other| self.sheet.get(other, last_column))
        {
            cells.learn(&value.shown());
        }
        let is_cut_number =
            last_column + 1 == row.width && cells.is_too_short_a_number(&last_value.shown());
        (is_unusually_short || is_cut_number)
            .then_some("it ends the file with no line end, and seems half saved (if it is whole, add a line end)")
    }
}

/// A spreadsheet that expects the month first turns 03/04/2026 into the 4th of March, and leaves
/// 13/04/2026 as text.
fn refuse_half_converted_dates(
    sheet: &Sheet,
    layout: &Layout,
    orders: &Orders,
) -> Result<(), Fault> {
    if orders.is_day_first().is_none() {
        return Ok(());
    }
    let values = sheet.rows[layout.first_entry..]
        .iter()
        .filter_map(|row| sheet.get(row, layout.date_column));
    let converted = Vec::from_iter(values.filter_map(|value| {
        if let Cell::Date(day) = value {
            Some(day)
        } else {
            None
        }
    }));
    let months = BTreeSet::from_iter(converted.iter().map(|day| day.month())).len();
    if months < 2 || converted.iter().any(|day| day.day() > 12) {
        return Ok(());
    }
    Err(Fault::BadDates(
        "Some are text, and the spreadsheet seems to have swapped the day and the month of the rest. Correct those, and \
         write all as 2026-03-31."
            .to_owned(),
    ))
}

fn is_total(value: Value) -> bool {
    let is_such = |word: &str| TOTALS.iter().any(|total| word.eq_ignore_ascii_case(total));
    matches!(value, Cell::Text(text) if text.split(|each: char| !each.is_alphabetic()).any(is_such))
}

/// "2026-03-01 - 2026-03-07" and "Total 2026-03-07" are no day's entries, though a date can be read
/// from each.
fn is_range_or_total(value: Value) -> bool {
    let Cell::Text(text) = value else {
        return false;
    };
    let is_an_end = |text: &str| text.contains(char::is_numeric) && !text.contains(':');
    let mut parts = [" - ", "–", " to ", " bis ", "..", "~"]
        .into_iter()
        .filter_map(|mark| text.split_once(mark));
    text.len() > "2026-03-01".len()
        && (is_total(value)
            || parts.any(|(start, end)| is_date(Cell::Text(start.trim())) && is_an_end(end)))
}

fn is_before_any_ring(value: Value) -> bool {
    let text = value.shown();
    let mut years = text
        .split(|each: char| !each.is_ascii_digit())
        .filter(|digits| digits.len() == 4);
    is_date(value)
        && years.any(|year| {
            year.parse()
                .is_ok_and(|year: i16| year < EARLIEST_DAY.year())
        })
}

/// Among the dated rows, "Mar 3" is a date without its year, and "March 2026" a subheading.
fn is_label(value: Value, is_below_all_dates: bool) -> bool {
    let Cell::Text(text) = value else {
        return false;
    };
    let has_a_day = text
        .split(|each: char| !each.is_ascii_digit())
        .any(|digits| matches!(digits.len(), 1 | 2));
    !text.starts_with(char::is_numeric)
        && (is_below_all_dates || !has_a_day || text.to_lowercase().contains("week"))
}
