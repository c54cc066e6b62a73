//! Replies that fit: the token budget, reading a range in parts, and continuing where a reply ended.

mod budget;
mod cursor;
mod gaps;
mod list;
mod page;

pub use budget::tokens;
pub use gaps::{Expected, notes as gap_notes};
pub use list::{Additions, List, MORE_TO_COME};
pub use page::{Page, Part, Row, growing};
use serde_json::Value;

/// The field that names the series left out of a document, or of a list.
pub const OMITTED_SERIES: &str = "omitted_time_series";

/// What a tool answers with.
#[derive(Debug)]
pub enum Reply {
    /// Always an object.
    Json(Value),
    Prose(String),
}

/// A computed number to `places` decimals, written as an integer when it is one.
pub fn number(value: f64, places: i32) -> Value {
    let scale = 10f64.powi(places);
    let rounded = (value * scale).round() / scale;
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 { (rounded as i64).into() } else { rounded.into() }
}
