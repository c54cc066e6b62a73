//! Records laid out as rows and columns, with nested objects spread into dotted names.

use std::collections::{HashMap, HashSet};

use oura_tools::reply::OMITTED_SERIES;
use serde_json::{Map, Value};

pub struct Grid<'a> {
    pub columns: Vec<String>,
    /// Each as long as `columns`, with null where a record has nothing.
    pub rows: Vec<Vec<&'a Value>>,
}

impl<'a> Grid<'a> {
    /// Rows that are arrays already. Two columns may have one name.
    pub fn of_rows(columns: &[String], rows: &'a [Vec<Value>]) -> Self {
        Self {
            columns: columns.to_vec(),
            rows: rows.iter().map(|row| row.iter().collect()).collect(),
        }
    }

    pub fn new(records: &'a [Value]) -> Self {
        let mut columns = Columns::default();
        records.iter().for_each(|record| columns.learn(record));
        Self::with_columns(columns.names(), records)
    }

    pub fn with_columns(columns: Vec<String>, records: &'a [Value]) -> Self {
        let places: HashMap<&str, usize> = columns.iter().map(String::as_str).zip(0..).collect();
        let row = |record: &'a Value| {
            let mut row = vec![&Value::Null; columns.len()];
            spread("", record, &mut |name, value| {
                places
                    .get(&*name)
                    .into_iter()
                    .for_each(|place| row[*place] = value)
            });
            row
        };
        Self {
            rows: records.iter().map(row).collect(),
            columns,
        }
    }
}

/// The columns that records have, in the order in which they first appear, and whether each ever
/// has a value.
#[derive(Default)]
pub struct Columns {
    seen: Map<String, Value>,
    /// The series that were left out. Where one was null it is still there, and would read as "not
    /// measured".
    omitted: HashSet<String>,
}

impl Columns {
    pub fn learn(&mut self, record: &Value) {
        self.omitted.extend(
            record[OMITTED_SERIES]
                .as_array()
                .into_iter()
                .flatten()
                .map(text),
        );
        spread("", record, &mut |name, value| {
            let is_filled = self.seen.entry(name).or_insert(false.into());
            *is_filled = (*is_filled == true || !value.is_null()).into();
        });
    }

    pub fn names(&self) -> Vec<String> {
        // An object that is null in one record would otherwise be an empty column beside its own
        // fields.
        let is_parent = |name: &str| {
            self.seen.keys().any(|other| {
                other
                    .strip_prefix(name)
                    .is_some_and(|rest| rest.starts_with('.'))
            })
        };
        self.seen
            .iter()
            .filter(|(name, is_filled)| {
                **is_filled == true || !(is_parent(name) || self.omitted.contains(*name))
            })
            .map(|(name, _)| name.clone())
            .collect()
    }
}

fn spread<'a>(prefix: &str, record: &'a Value, add: &mut impl FnMut(String, &'a Value)) {
    for (name, value) in record.as_object().into_iter().flatten() {
        match value {
            Value::Object(_) => spread(&format!("{prefix}{name}."), value, add),
            _ if name == OMITTED_SERIES => {}
            _ => add(format!("{prefix}{name}"), value),
        }
    }
}

/// A cell as text: nothing for null, and JSON for a list.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
