//! Records laid out as rows and columns, with nested objects spread into dotted names.

use std::collections::HashMap;

use serde_json::Value;

pub(super) struct Grid<'a> {
    pub columns: Vec<String>,
    /// Each as long as `columns`, with null where a record has nothing.
    pub rows: Vec<Vec<&'a Value>>,
}

impl<'a> Grid<'a> {
    /// Rows that are arrays already. Two columns may have one name.
    pub fn of_arrays(columns: &[Value], rows: &'a [Value]) -> Self {
        let cells = |row: &'a Value| row.as_array().into_iter().flatten().collect();
        Self { columns: columns.iter().map(text).collect(), rows: rows.iter().map(cells).collect() }
    }

    pub fn new(records: &'a [Value]) -> Self {
        let mut columns: Vec<String> = Vec::new();
        let mut places = HashMap::new();
        let mut rows = Vec::new();
        for record in records {
            let mut row = Vec::new();
            spread("", record, &mut |name, value| {
                let place = *places.entry(name).or_insert_with_key(|name: &String| {
                    columns.push(name.clone());
                    columns.len() - 1
                });
                row.resize(row.len().max(place + 1), &Value::Null);
                row[place] = value;
            });
            rows.push(row);
        }
        // An object that is null in one record would otherwise be an empty column beside its own fields.
        let is_parent = |place: usize| {
            let prefix = format!("{}.", columns[place]);
            columns.iter().any(|other| other.starts_with(&prefix))
                && rows.iter().all(|row| row.get(place).is_none_or(|value| value.is_null()))
        };
        let kept: Vec<usize> = (0..columns.len()).filter(|place| !is_parent(*place)).collect();
        let pick = |row: &Vec<&'a Value>| kept.iter().map(|place| *row.get(*place).unwrap_or(&&Value::Null)).collect();
        Self {
            rows: rows.iter().map(pick).collect(),
            columns: kept.iter().map(|place| columns[*place].clone()).collect(),
        }
    }
}

fn spread<'a>(prefix: &str, record: &'a Value, add: &mut impl FnMut(String, &'a Value)) {
    for (name, value) in record.as_object().into_iter().flatten() {
        match value {
            Value::Object(_) => spread(&format!("{prefix}{name}."), value, add),
            _ if name == "omitted_time_series" => {}
            _ => add(format!("{prefix}{name}"), value),
        }
    }
}

/// A cell as text: nothing for null, and JSON for a list.
pub(super) fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
