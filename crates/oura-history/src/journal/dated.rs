//! The rows under the header, each with its day, and the days that the file speaks for.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_analysis::{Days, days_between, shift};
use oura_api::EARLIEST_DAY;

use super::entry::UNCOMPUTED;
use super::layout::{Layout, is_date};
use super::sheet::{Cell, Row, Sheet, Value};
use super::{DateOrder, Fault};
use crate::formats::table::LastCells;
use crate::formats::table::cell::Misread;
use crate::formats::table::cell::date::Orders;
use crate::phrases::{counted, quoted, some_of};

/// After so long without a row, the journal was not being kept. It also keeps a mistyped year from adding years of zeros.
const LONGEST_PAUSE_DAYS: i64 = 180;
/// A row without a date is taken to be of a day between its neighbours, if they are this close.
const NEIGHBOURING_DAYS: i64 = 31;
const MOST_EXAMPLES: usize = 5;

pub(super) struct Dated<'a> {
    pub rows: Vec<(Date, &'a Row)>,
    /// The rows that could not be read, each with the days that it may have been about.
    pub lost: Vec<(Days, &'a Row)>,
    pub skipped: usize,
    /// The days that have a row.
    pub with_a_row: Vec<Date>,
    /// Those, and the days between them. Only on these can the lack of an entry mean "none".
    pub kept: Vec<Days>,
    /// Nothing, where the dates leave no room for doubt.
    pub order: Option<DateOrder>,
    pub remarks: Vec<String>,
}

/// What a row turns out to be.
enum Verdict {
    Day(Date),
    /// A total, a note, the name of a month, or the header again.
    Aside,
    BeforeAnyRing,
    Lost {
        cause: String,
        day: Option<Date>,
    },
}

impl<'a> Dated<'a> {
    pub fn new(sheet: &'a Sheet, layout: &Layout, order: Option<DateOrder>, today: Date) -> Result<Self, Fault> {
        let rows = &sheet.rows[layout.first_entry..];
        // A sheet may have its dates filled in for years ahead.
        let possible = Days { first: EARLIEST_DAY, last: shift(today, 2 * 366) };
        let mut orders =
            order.map_or_else(|| Orders::new(possible), |order| Orders::given(possible, order == DateOrder::Dmy));
        for row in rows {
            if let Some(Cell::Text(text)) = sheet.get(row, layout.date_column) {
                orders.learn(text);
            }
        }
        refuse_half_converted_dates(sheet, layout, &orders)?;
        let judge = Judge {
            sheet,
            layout,
            orders,
            last_dated: rows.iter().rposition(|row| sheet.get(row, layout.date_column).is_some_and(is_date)),
        };
        let verdicts =
            rows.iter().enumerate().map(|(place, row)| judge.verdict(place, row)).collect::<Result<Vec<_>, _>>()?;
        let order =
            judge.orders.is_day_first().map(|is_day_first| if is_day_first { DateOrder::Dmy } else { DateOrder::Mdy });
        let (rows_of_days, lost, with_a_row, kept, remarks) = Default::default();
        let mut dated = Self { rows: rows_of_days, lost, skipped: 0, with_a_row, kept, order, remarks };
        dated.sort_out(sheet, layout, &verdicts, today)?;
        dated.find_the_span(sheet, today)?;
        Ok(dated)
    }

    fn sort_out(&mut self, sheet: &'a Sheet, layout: &Layout, verdicts: &[Verdict], today: Date) -> Result<(), Fault> {
        let (mut asides, mut too_early, mut plans, mut misdated) = (Vec::new(), 0, 0, 0);
        let (mut before, mut undated): (Option<Date>, Vec<&Row>) = (None, Vec::new());
        for (row, verdict) in sheet.rows[layout.first_entry..].iter().zip(verdicts) {
            match verdict {
                Verdict::Day(day) => {
                    let between = before.map(|before| Days { first: before.min(*day), last: before.max(*day) });
                    let between =
                        between.filter(|days| days.count() <= NEIGHBOURING_DAYS).unwrap_or(Days::ending(*day, 0));
                    for row in undated.drain(..) {
                        // Some people write the date only on the first row of a day.
                        let continues = sheet.get(row, layout.date_column).is_none();
                        self.lost.extend(before.filter(|_| continues).map(|before| (Days::ending(before, 1), row)));
                        self.lost.push((between.widened(-1, -1), row));
                    }
                    before = Some(*day);
                    plans += usize::from(*day > today && sheet.cells(row).count() > 1);
                    self.rows.push((*day, row));
                }
                Verdict::Aside => asides.push(row.number),
                Verdict::BeforeAnyRing => too_early += 1,
                Verdict::Lost { cause, day } => {
                    self.skipped += 1;
                    if self.skipped <= MOST_EXAMPLES {
                        self.remarks.push(format!("Row {} was skipped: {cause}.", row.number));
                    }
                    misdated += usize::from(day.is_none() && sheet.get(row, layout.date_column).is_some_and(is_date));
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
            return Err(Fault::BadDates(format!("{first} Write all dates one way, or give the right --date-order.")));
        }
        if self.skipped > MOST_EXAMPLES {
            self.remarks.push(format!("In all, {} could not be read.", counted(self.skipped, "row")));
        }
        if !asides.is_empty() {
            self.remarks.push(format!("Passed over as a total or a note, having no date: row {}.", some_of(asides, 8)));
        }
        for (count, when) in [(too_early, format!("before {EARLIEST_DAY}")), (plans, "after today".to_owned())] {
            if count > 0 {
                self.remarks.push(format!("Left out, as dated {when}: {}.", counted(count, "row")));
            }
        }
        Ok(())
    }

    fn find_the_span(&mut self, sheet: &Sheet, today: Date) -> Result<(), Fault> {
        let is_filled_ahead =
            self.rows.iter().any(|(day, row)| *day > shift(today, 1) && sheet.cells(row).count() == 1);
        self.rows.retain(|(day, _)| *day <= today);
        let filled = self.rows.iter().filter(|(_, row)| sheet.cells(row).count() > 1);
        let filled = Vec::from_iter(BTreeSet::from_iter(filled.map(|(day, _)| *day)));
        let (&first, &last) = filled.first().zip(filled.last()).ok_or(Fault::NoRows)?;
        // Rows with only a date are days of "none", unless they are a calendar that was given up or not yet begun.
        let pauses = filled.windows(2).map(|pair| days_between(pair[0], pair[1]));
        let slack = pauses.max().unwrap_or_default().max(NEIGHBOURING_DAYS);
        let mut days = BTreeSet::from_iter(self.rows.iter().map(|(day, _)| *day));
        let is_given_up = is_filled_ahead || days.last().is_some_and(|end| days_between(last, *end) > slack);
        let began_late = days.first().is_some_and(|start| days_between(*start, first) > slack);
        days.retain(|day| (*day <= last || !is_given_up) && (*day >= first || !began_late));
        self.with_a_row = days.into_iter().collect();
        let stretches = self.with_a_row.chunk_by(|a, b| days_between(*a, *b) <= LONGEST_PAUSE_DAYS);
        self.kept = stretches.map(|days| Days { first: days[0], last: days[days.len() - 1] }).collect();
        if self.kept.len() > 1 {
            let pauses =
                self.kept.windows(2).map(|pair| Days { first: pair[0].last, last: pair[1].first }.widened(-1, -1));
            self.remarks
                .push(format!("There is no row for {}, so those days are unknown, not none.", some_of(pauses, 3)));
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
        let is_last = std::ptr::eq(row, &self.sheet.rows[self.sheet.rows.len() - 1]);
        let Some(value) = self.sheet.get(row, self.layout.date_column) else {
            let is_total = |(_, value): (usize, Value)| value.shown().to_lowercase().contains("total");
            let is_aside = Some(place) > self.last_dated || self.sheet.cells(row).any(is_total);
            return Ok(if is_aside { Verdict::Aside } else { lost("it has no date".to_owned()) });
        };
        let read = match value {
            Cell::Date(day) => Ok(day),
            Cell::Text(text) => self.orders.read(text),
            _ => Err(Misread::Unreadable("")),
        };
        let text = || quoted(&value.shown());
        Ok(match read {
            Ok(day) if day < EARLIEST_DAY => Verdict::BeforeAnyRing,
            Ok(day) => match self.damage(row, is_last && self.sheet.is_open_ended) {
                Some(cause) => Verdict::Lost { cause: cause.to_owned(), day: Some(day) },
                None => Verdict::Day(day),
            },
            Err(Misread::Ambiguous(_)) => return Err(Fault::DateOrder(text())),
            Err(_) if value == Cell::Uncomputed => lost(format!("its date is a formula that {UNCOMPUTED}")),
            Err(_) if is_before_any_ring(value) => Verdict::BeforeAnyRing,
            Err(_) if is_date(value) => {
                lost(format!("{} is not written as the other dates are, or lies years ahead", text()))
            }
            Err(_) if is_label(value, Some(place) > self.last_dated) => Verdict::Aside,
            Err(_) => lost(format!("{} is no date with a day, a month and a year", text())),
        })
    }

    /// Why the cells of a CSV's row may not be under their own headings, or not whole.
    fn damage(&self, row: &Row, is_open_ended: bool) -> Option<&'static str> {
        let width = self.sheet.rows[self.layout.header].width;
        let (last_column, last_value) = self.sheet.cells(row).last()?;
        if width > 0 && last_column >= width {
            return Some("it has more cells than the header, as when a number has a comma and no quotes around it");
        } else if !is_open_ended {
            return None;
        }
        let earlier = &self.sheet.rows[self.layout.first_entry..self.sheet.rows.len() - 1];
        let is_unusually_short = row.width < width && earlier.iter().all(|other| other.width >= width);
        let mut cells = LastCells::default();
        for value in earlier.iter().filter_map(|other| self.sheet.get(other, last_column)) {
            cells.learn(&value.shown());
        }
        let is_cut_number = last_column + 1 == row.width && cells.is_too_short_a_number(&last_value.shown());
        (is_unusually_short || is_cut_number)
            .then_some("it ends the file with no line end, and seems half saved (if it is whole, add a line end)")
    }
}

/// A spreadsheet that expects the month first turns 03/04/2026 into the 4th of March, and leaves 13/04/2026 as text.
fn refuse_half_converted_dates(sheet: &Sheet, layout: &Layout, orders: &Orders) -> Result<(), Fault> {
    let values = || sheet.rows[layout.first_entry..].iter().filter_map(|row| sheet.get(row, layout.date_column));
    let converted =
        Vec::from_iter(values().filter_map(|value| if let Cell::Date(day) = value { Some(day) } else { None }));
    let months = BTreeSet::from_iter(converted.iter().map(|day| day.month())).len();
    if orders.is_day_first().is_none() || months < 2 || converted.iter().any(|day| day.day() > 12) {
        return Ok(());
    }
    Err(Fault::BadDates(
        "Some are text, and the spreadsheet seems to have swapped the day and the month of the rest. Correct those, and \
         write all as 2026-03-31."
            .to_owned(),
    ))
}

fn is_before_any_ring(value: Value) -> bool {
    let text = value.shown();
    let mut years = text.split(|each: char| !each.is_ascii_digit()).filter(|digits| digits.len() == 4);
    is_date(value) && years.any(|year| year.parse().is_ok_and(|year: i16| year < EARLIEST_DAY.year()))
}

/// Among the dated rows, "Mar 3" is a date without its year, and "March 2026" a subheading.
fn is_label(value: Value, is_below_all_dates: bool) -> bool {
    let Cell::Text(text) = value else { return false };
    let has_a_day = text.split(|each: char| !each.is_ascii_digit()).any(|digits| matches!(digits.len(), 1 | 2));
    !text.starts_with(char::is_numeric) && (is_below_all_dates || !has_a_day || text.to_lowercase().contains("week"))
}
