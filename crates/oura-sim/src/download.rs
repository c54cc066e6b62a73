//! A wearer written out as Oura's downloads of 2023 and 2024: no ids, and in the CSVs no nested
//! values.

use std::io;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::export::write;
use crate::{ExportFormat, Wearer};

/// A route, and what its file is called.
const FILES: [(&str, &str); 6] = [
    ("daily_sleep", "daily-sleep"),
    ("daily_readiness", "daily-readiness"),
    ("daily_activity", "daily-activity"),
    ("daily_spo2", "daily-spo2"),
    ("sleep", "sleep"),
    ("heartrate", "heart-rate"),
];

impl Wearer {
    /// Writes the collections that those downloads had into `folder`. No file that is there is
    /// replaced.
    pub(crate) fn write_download(&self, folder: &Path, format: ExportFormat) -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        for (second, (route, kind)) in FILES.into_iter().enumerate() {
            let documents = self
                .exported(route)
                .into_iter()
                .map(|document| downloaded(route, document));
            let name = format!("oura_{kind}_{}T10-00-{second:02}", self.today());
            if format == ExportFormat::Csv2023 {
                let rows: Vec<Value> = documents.map(|document| flattened(&document)).collect();
                write(&folder.join(name + ".csv"), &rows, ExportFormat::PerType)?;
            } else {
                let file =
                    io::BufWriter::new(std::fs::File::create_new(folder.join(name + ".json"))?);
                serde_json::to_writer_pretty(
                    file,
                    &json!({kind.replace('-', "_"): Vec::from_iter(documents)}),
                )?;
            }
        }
        Ok(())
    }
}

fn downloaded(route: &str, mut document: Value) -> Value {
    if route == "daily_spo2" {
        document["spo2_percentage"] = document["spo2_percentage"]["average"].take();
    }
    if let Some(fields) = document.as_object_mut() {
        fields.retain(|name, _| name != "id" && (name != "timestamp" || route == "heartrate"));
    }
    document
}

fn flattened(document: &Value) -> Value {
    let mut cells = Map::new();
    for (name, value) in document.as_object().into_iter().flatten() {
        add_cells(&mut cells, name, value);
    }
    cells.into()
}

fn add_cells(cells: &mut Map<String, Value>, name: &str, value: &Value) {
    match value {
        Value::Object(series) if let Some(Value::Array(items)) = series.get("items") => {
            let items = items.iter().map(|item| {
                if item.is_null() {
                    "None".to_owned()
                } else {
                    item.to_string()
                }
            });
            let minutes = if name == "met" { 1 } else { 5 };
            cells.insert(
                format!("{name}_{minutes}_min"),
                items.collect::<Vec<_>>().join(";").into(),
            );
        }
        Value::Object(fields) => fields
            .iter()
            .for_each(|(inner, value)| add_cells(cells, &format!("{name}_{inner}"), value)),
        Value::Null
            if ["heart_rate", "hrv", "met", "readiness", "contributors"].contains(&name) => {}
        other => drop(cells.insert(name.to_owned(), other.clone())),
    }
}
