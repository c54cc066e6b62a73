//! The days that a file speaks for. Only on these can the lack of an entry mean "none".

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_core::phrases::{counted, some_of};
use oura_core::{Days, days_between, shift};

use super::Fault;
use super::layout::Layout;
use super::sheet::{Cell, Row, Sheet, Value};

/// After so long without a row, the journal was not being kept. It also keeps a mistyped year from
/// adding years of zeros.
const LONGEST_PAUSE_DAYS: i64 = 180;
/// Empty rows may always run on for so long before the first entry, or after the last.
const LEAST_SLACK_DAYS: i64 = 31;
/// So many rows in the future are a calendar, and not plans.
const CALENDAR_ROWS: usize = 7;
#[rustfmt::skip]
pub(super) const CALENDAR_HEADINGS: [&str; 14] = [
    "day", "weekday", "day_of_week", "dow", "week", "wk", "week_no", "week_number", "month", "year", "kw", "woche",
    "wochentag", "monat",
];
const UNTICKED_BOXES: [&str; 4] = ["FALSE", "FALSCH", "FAUX", "☐"];

#[derive(Default)]
pub(super) struct Span {
    /// The days that have a row, in order.
    pub with_a_row: Vec<Date>,
    /// Those, and the days between them.
    pub kept: Vec<Days>,
    pub remarks: Vec<String>,
}

impl Span {
    pub fn new(
        sheet: &Sheet,
        layout: &Layout,
        rows: &[(Date, &Row)],
        today: Date,
    ) -> Result<Self, Fault> {
        let template = Template::new(sheet, layout, rows, today);
        let future = Vec::from_iter(rows.iter().filter(|(day, _)| *day > today));
        let past = Vec::from_iter(
            rows.chunk_by(|a, b| a.0 == b.0)
                .filter(|of_day| of_day[0].0 <= today),
        );
        let filled = past
            .iter()
            .filter(|of_day| of_day.iter().any(|(_, row)| template.is_filled_in(row)));
        let filled = Vec::from_iter(BTreeSet::from_iter(filled.map(|of_day| of_day[0].0)));
        let (&first, &last) = filled.first().zip(filled.last()).ok_or(Fault::NoRows)?;
        // Empty rows are days of "none", unless they are a calendar that was given up or not yet
        // begun.
        let pauses = filled.windows(2).map(|pair| days_between(pair[0], pair[1]));
        let slack = pauses.max().unwrap_or_default().max(LEAST_SLACK_DAYS);
        let mut days = BTreeSet::from_iter(past.iter().map(|of_day| of_day[0].0));
        let is_filled_ahead = future
            .iter()
            .any(|(day, row)| *day > shift(today, 1) && !template.is_filled_in(row));
        let is_given_up = is_filled_ahead
            || days
                .last()
                .is_some_and(|end| days_between(last, *end) > slack);
        let began_late = days
            .first()
            .is_some_and(|start| days_between(*start, first) > slack);
        let all_days = days.len();
        days.retain(|day| (*day <= last || !is_given_up) && (*day >= first || !began_late));

        let with_a_row = Vec::from_iter(days);
        let stretches = with_a_row.chunk_by(|a, b| days_between(*a, *b) <= LONGEST_PAUSE_DAYS);
        let kept = Vec::from_iter(stretches.map(|days| Days {
            first: days[0],
            last: days[days.len() - 1],
        }));
        let mut remarks = Vec::new();
        let plans = future
            .iter()
            .filter(|(_, row)| template.is_filled_in(row))
            .count();
        if plans > 0 {
            remarks.push(format!(
                "Left out, as dated after today: {}.",
                counted(plans, "row")
            ));
        }
        if with_a_row.len() < all_days {
            remarks.push(format!(
                "It was filled in for {}. The rows of {} outside that have no entry, and are unknown.",
                Days { first, last },
                counted(all_days - with_a_row.len(), "day")
            ));
        }
        if kept.len() > 1 {
            let pauses = kept.windows(2).map(|pair| {
                Days {
                    first: pair[0].last,
                    last: pair[1].first,
                }
                .widened(-1, -1)
            });
            remarks.push(format!(
                "There is no row for {}, so those days are unknown, not none.",
                some_of(pauses, 3)
            ));
        }
        Ok(Self {
            with_a_row,
            kept,
            remarks,
        })
    }
}

/// What a row holds before its owner has entered anything: its date and week, unticked boxes, and
/// formulas' zeros.
struct Template<'a> {
    sheet: &'a Sheet,
    /// The columns that follow from the date.
    calendar: Vec<usize>,
    /// The last row, in a sheet that was made ready for days to come.
    unused_row: Option<&'a Row>,
    /// In a file of nothing but TRUE and FALSE, a FALSE is an entry.
    has_boxes: bool,
}

impl<'a> Template<'a> {
    fn new(sheet: &'a Sheet, layout: &Layout, rows: &[(Date, &'a Row)], today: Date) -> Self {
        let named = layout
            .names
            .iter()
            .filter(|(_, name)| name.is_among(&CALENDAR_HEADINGS));
        let mut calendar = Vec::from_iter(named.map(|(column, _)| *column));
        calendar.extend(layout.time_column);
        // In a list of periods, a date is itself the entry.
        calendar.extend((!layout.lists_periods()).then_some(layout.date_column));
        let future = || rows.iter().filter(|(day, _)| *day > today);
        let last = future()
            .max_by_key(|(day, _)| *day)
            .filter(|_| future().count() >= CALENDAR_ROWS);
        let is_other = |(column, value): (usize, Value)| {
            !calendar.contains(&column) && !is_unticked(value) && value != Cell::Text("TRUE")
        };
        let has_boxes = rows.iter().any(|(_, row)| sheet.cells(row).any(is_other));
        Self {
            sheet,
            calendar,
            unused_row: last.map(|(_, row)| *row),
            has_boxes,
        }
    }

    fn is_filled_in(&self, row: &Row) -> bool {
        let is_ready_made = |column: usize, value: Value| {
            let is_nil = is_unticked(value)
                || matches!(value, Cell::Number(0.0) | Cell::Text("0") | Cell::Error);
            self.calendar.contains(&column)
                || (self.has_boxes && is_unticked(value))
                || (is_nil
                    && self
                        .unused_row
                        .is_some_and(|unused| self.sheet.get(unused, column) == Some(value)))
        };
        self.sheet
            .cells(row)
            .any(|(column, value)| !is_ready_made(column, value))
    }
}

fn is_unticked(value: Value) -> bool {
    matches!(value, Cell::Text(text) if UNTICKED_BOXES.contains(&text))
}
