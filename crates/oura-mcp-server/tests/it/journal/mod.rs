//! The journal in commands and answers. `oura-history` has the tests of its reader.

mod analyses;
mod links;
mod privacy;
mod text;

use crate::insights::history::day;

/// A CSV with a row for each of `days`, whose cells after the date are `cells` of its index.
pub fn sheet(headings: &str, days: std::ops::Range<i64>, cells: impl Fn(i64) -> String) -> String {
    format!("Date,{headings}\n{}", String::from_iter(days.map(|index| format!("{},{}\n", day(index), cells(index)))))
}
