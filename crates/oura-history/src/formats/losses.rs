//! The days on which a file had rows that could not be read, or may have had rows before it was cut
//! short.

use std::collections::BTreeSet;

use jiff::civil::Date;

/// Rows of unknown days, between the readable rows before and after them.
#[derive(Clone, Copy, PartialEq)]
struct Gap {
    before: Option<Date>,
    after: Option<Date>,
}

#[derive(Clone, Default)]
pub struct Losses {
    days: BTreeSet<Date>,
    gaps: Vec<Gap>,
    latest_row: Option<Date>,
    /// Whether any row is dated after the one before it, and whether any is dated before.
    rises: bool,
    falls: bool,
    /// The day and the field of the file's last cell, if no line end follows it. The cell looks
    /// whole, but only the history could show otherwise.
    pub open_end: Option<(Date, &'static str)>,
}

impl Losses {
    pub(super) fn note_readable_row(&mut self, day: Date) {
        if let Some(before) = self.latest_row.replace(day) {
            self.rises |= day > before;
            self.falls |= day < before;
        }
        if let Some(gap) = self.gaps.last_mut() {
            gap.after.get_or_insert(day);
        }
    }

    pub(super) fn lose_row_of(&mut self, day: Date) {
        self.days.insert(day);
    }

    /// Rows are lost at this place in the file.
    pub(super) fn lose_undated_rows(&mut self) {
        self.gaps.dedup();
        if self.gaps.last().is_none_or(|gap| gap.after.is_some())
            && !(self.rises && self.falls && self.has_undated())
        {
            self.gaps.push(Gap {
                before: self.latest_row,
                after: None,
            });
        }
    }

    pub fn has_undated(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// Whether a row of `day` may have been lost. In a file that is not in order, an undated row
    /// can be of any day.
    pub fn may_include(&self, day: Date) -> bool {
        let is_between = |first: Option<Date>, last: Option<Date>| {
            first.is_none_or(|first| first <= day) && last.is_none_or(|last| day <= last)
        };
        let spans_day = |gap: &Gap| match (self.rises, self.falls) {
            (true, false) => is_between(gap.before, gap.after),
            (false, true) => is_between(gap.after, gap.before),
            _ => true,
        };
        self.days.contains(&day) || self.gaps.iter().any(spans_day)
    }
}
