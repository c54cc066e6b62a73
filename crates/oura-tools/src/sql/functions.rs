//! The functions that people expect of SQL, and that SQLite is built without. Each gives null for
//! null.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use oura_analysis::Spread;
use oura_source::Clock;
use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, Result, ffi};

use super::rows::time_text;

/// What one aggregate may hold at once, in all its uses. It lies outside SQLite's own limit on
/// memory.
const MOST_VALUES: usize = 4_000_000;

type Function = fn(f64) -> f64;

pub(super) fn add(connection: &Connection, clock: &Clock) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    let (today, zone) = (clock.today(), clock.zone.clone());
    connection.create_scalar_function("today", 0, flags, move |_| Ok(today.to_string()))?;
    connection.create_scalar_function("local_time", 1, flags, move |call| {
        Ok(local_time(call.get_raw(0), &zone))
    })?;
    let of_one: [(&str, Function); 6] = [
        ("sqrt", f64::sqrt),
        ("exp", f64::exp),
        ("ln", f64::ln),
        ("floor", f64::floor),
        ("ceil", f64::ceil),
        ("ceiling", f64::ceil),
    ];
    for (name, function) in of_one {
        connection.create_scalar_function(name, 1, flags, move |call| {
            Ok(call.get::<Option<f64>>(0)?.map(function))
        })?;
    }
    for name in ["pow", "power"] {
        connection.create_scalar_function(name, 2, flags, |call| {
            Ok(call
                .get::<Option<f64>>(0)?
                .zip(call.get::<Option<f64>>(1)?)
                .map(|(base, power)| base.powf(power)))
        })?;
    }
    for (name, ends) in [
        ("trim", [true, true]),
        ("ltrim", [true, false]),
        ("rtrim", [false, true]),
    ] {
        connection.create_scalar_function(name, 2, flags, move |call| Ok(trim(call, ends)))?;
    }
    for name in ["stdev", "stddev"] {
        connection.create_aggregate_function(
            name,
            1,
            flags,
            OfAll::new(|values| Spread::of(values)?.sd),
        )?;
    }
    connection.create_aggregate_function("median", 1, flags, OfAll::new(median))
}

fn local_time(utc: ValueRef, zone: &TimeZone) -> Option<String> {
    let utc: DateTime = utc.as_str().ok()?.parse().ok()?;
    Some(time_text(
        zone.to_datetime(Offset::UTC.to_timestamp(utc).ok()?),
    ))
}

/// SQLite's own takes the product of the two lengths, and a query cannot be stopped within a
/// function.
fn trim(call: &Context, [left, right]: [bool; 2]) -> Option<String> {
    let text = |place| match call.get_raw(place) {
        ValueRef::Null => None,
        ValueRef::Integer(whole) => Some(whole.to_string()),
        ValueRef::Real(real) => Some(format!("{real:?}")),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            Some(String::from_utf8_lossy(bytes).into_owned())
        }
    };
    let (text, unwanted): (String, BTreeSet<char>) = (text(0)?, text(1)?.chars().collect());
    let rest = text.trim_start_matches(|each| left && unwanted.contains(&each));
    Some(
        rest.trim_end_matches(|each| right && unwanted.contains(&each))
            .to_owned(),
    )
}

fn median(values: &mut [f64]) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

/// An aggregate that needs all of its values.
struct OfAll {
    compute: fn(&mut [f64]) -> Option<f64>,
    held: AtomicUsize,
}

impl OfAll {
    fn new(compute: fn(&mut [f64]) -> Option<f64>) -> Self {
        Self {
            compute,
            held: AtomicUsize::new(0),
        }
    }
}

impl Aggregate<Vec<f64>, Option<f64>> for OfAll {
    fn init(&self, _: &mut Context<'_>) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }

    fn step(&self, call: &mut Context<'_>, values: &mut Vec<f64>) -> Result<()> {
        if let Some(value) = call.get(0)? {
            values.push(value);
            if self.held.fetch_add(1, Ordering::Relaxed) >= MOST_VALUES {
                return Err(Error::SqliteFailure(
                    ffi::Error::new(ffi::SQLITE_NOMEM),
                    None,
                ));
            }
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context<'_>, values: Option<Vec<f64>>) -> Result<Option<f64>> {
        let mut values = values.unwrap_or_default();
        self.held.fetch_sub(values.len(), Ordering::Relaxed);
        Ok((self.compute)(&mut values))
    }
}
