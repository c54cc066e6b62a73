//! Replies that fit: the token budget, reading a range in parts, and continuing where a reply ended.

mod budget;
mod cursor;
mod gaps;
mod list;
mod page;
mod picture;

pub use budget::tokens;
#[cfg(any(test, feature = "fuzz"))]
pub use cursor::seal;
pub use gaps::{Expected, notes as gap_notes};
pub use list::{Additions, List, MORE_TO_COME};
pub use page::{Page, Part, Row, growing};
pub use picture::Picture;
use serde_json::Value;

use crate::settings::SourceKind;

/// The field that names the series left out of a document, or of a list.
pub const OMITTED_SERIES: &str = "omitted_time_series";

/// What a tool answers with.
#[derive(Debug)]
pub enum Reply {
    /// Always an object.
    Json(Value),
    Prose(String),
    Picture(Picture),
    Report(Report),
}

/// A whole HTML page, and what to tell the one who asked for it.
#[derive(Debug)]
pub struct Report {
    pub html: String,
    /// Its dates, and how many of them have data.
    pub extent: String,
    pub notes: Vec<String>,
    pub source: SourceKind,
}

/// A computed number to `places` decimals, written as an integer when it is one.
pub fn number(value: f64, places: i32) -> Value {
    let scale = 10f64.powi(places);
    let rounded = (value * scale).round() / scale;
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 { (rounded as i64).into() } else { rounded.into() }
}
