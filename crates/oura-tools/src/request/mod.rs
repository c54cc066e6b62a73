//! From the arguments that a model or a person wrote to the values that a tool works with.

mod args;
mod days;
mod param;
mod times;

pub use args::{Args, ArgumentError};
pub use days::{day_from, parse_day, parse_day_from, resolve_days, resolve_range};
pub use param::{Kind, Param, input_schema};
pub use times::resolve_times;

/// A range as it will be queried, and what the reply should say about how it was read.
pub struct Resolved<T> {
    pub range: T,
    /// Whether another time zone could have given another range.
    pub used_zone: bool,
    pub notes: Vec<String>,
}
