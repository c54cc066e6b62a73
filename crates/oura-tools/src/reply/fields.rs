//! The pieces that typed replies are built from.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

/// A computed number to `places` decimals, written as an integer when it is one.
pub fn number(value: f64, places: i32) -> Value {
    let scale = 10f64.powi(places);
    let rounded = (value * scale).round() / scale;
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 {
        (rounded as i64).into()
    } else {
        rounded.into()
    }
}

/// A pulse as `get_heart_rate` and SQL both give it.
pub fn to_tenths(bpm: f64) -> f64 {
    (bpm * 10.0).round() / 10.0
}

/// A struct as its fields, in their order. `()` has none.
pub fn fields_of(record: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(record) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

/// An object whose names are data, such as those of metrics or routes. They keep their order.
#[derive(Clone, Debug)]
pub struct Named<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<N: ToString, T> FromIterator<(N, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(entries: I) -> Self {
        Self(
            entries
                .into_iter()
                .map(|(name, value)| (name.to_string(), value))
                .collect(),
        )
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct DateRange {
    pub start_date: jiff::civil::Date,
    pub end_date: jiff::civil::Date,
}

impl From<oura_core::Days> for DateRange {
    fn from(days: oura_core::Days) -> Self {
        Self {
            start_date: days.first,
            end_date: days.last,
        }
    }
}

/// The days that one of two sources gave.
#[derive(Debug, Serialize)]
pub struct SourceDays {
    pub source: &'static str,
    #[serde(flatten)]
    pub days: DateRange,
}
