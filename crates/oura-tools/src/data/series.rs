//! The time series embedded in documents, which are most of their size and seldom wanted.

use serde_json::Value;

use crate::reply::{Additions, ListFields, OMITTED_SERIES, Page};

fn is_series(name: &str, value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.contains_key("interval") && fields.contains_key("items"),
        Value::String(_) => {
            matches!(name, "class_5_min" | "movement_30_sec") || name.contains("sleep_phase_")
        }
        _ => false,
    }
}

/// Replaces the series in a document with a list of their names.
pub(super) fn leave_out(document: &mut Value) {
    let Some(fields) = document.as_object_mut() else {
        return;
    };
    let mut names = Vec::new();
    fields.retain(|name, value| {
        let series = is_series(name, value);
        names.extend(series.then(|| name.clone()));
        !series
    });
    if !names.is_empty() {
        fields.insert(OMITTED_SERIES.to_owned(), names.into());
    }
}

/// The envelope's field that names every series left out of `page`, if there are any.
pub(super) fn left_out(page: &Page) -> Additions {
    let names = page
        .rows
        .iter()
        .filter_map(|row| row.value[OMITTED_SERIES].as_array())
        .flatten()
        .filter_map(Value::as_str);
    let names: std::collections::BTreeSet<&str> = names.collect();
    ListFields {
        omitted_time_series: names.into_iter().map(str::to_owned).collect(),
        ..ListFields::default()
    }
    .into()
}
