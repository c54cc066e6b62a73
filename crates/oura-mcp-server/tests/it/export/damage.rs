//! Whatever damaged copy is imported over a whole export, each value afterwards is the old one, the
//! new one, or reported as removed. It runs in process, and reads the stored documents directly.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use oura_history::{History, Report};
use oura_sim::{ExportFormat, Wearer};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value;
use tempfile::TempDir;

const TODAY: Date = date(2025, 5, 20);

#[derive(Clone, Debug)]
enum Damage {
    DeleteColumn(Index),
    ClearColumn(Index),
    /// Keeps the rows whose bit is set.
    Filter(u64),
    SpoilCell(Index, Index, &'static str),
    Reverse,
}

fn damages() -> impl Strategy<Value = Vec<Damage>> {
    let spoilt = proptest::sample::select(&["", "#VALUE!", "x y"][..]);
    let damage = prop_oneof![
        3 => any::<Index>().prop_map(Damage::DeleteColumn),
        1 => any::<Index>().prop_map(Damage::ClearColumn),
        1 => any::<u64>().prop_map(Damage::Filter),
        1 => (any::<Index>(), any::<Index>(), spoilt).prop_map(|(row, cell, text)| Damage::SpoilCell(row, cell, text)),
        1 => Just(Damage::Reverse),
    ];
    proptest::collection::vec(damage, 0..4)
}

/// The first row is the header.
fn apply(damage: &Damage, rows: &mut Vec<Vec<String>>) {
    let width = rows[0].len();
    match damage {
        Damage::DeleteColumn(place) if width > 2 => rows
            .iter_mut()
            .for_each(|row| drop(row.remove(place.index(width)))),
        Damage::DeleteColumn(_) => {}
        Damage::ClearColumn(place) => rows[1..]
            .iter_mut()
            .for_each(|row| row[place.index(width)].clear()),
        Damage::Filter(bits) => {
            let mut places = 0..;
            rows.retain(|_| {
                places
                    .next()
                    .is_some_and(|place| place == 0 || (bits >> (place % 64)) & 1 == 1)
            });
        }
        Damage::SpoilCell(row, place, text) if rows.len() > 1 => {
            let row = 1 + row.index(rows.len() - 1);
            rows[row][place.index(width)] = (*text).to_owned();
        }
        Damage::SpoilCell(..) => {}
        Damage::Reverse => rows[1..].reverse(),
    }
}

fn damaged(text: &str, damages: &[Damage], cut: Option<Index>) -> Vec<u8> {
    let separator = if text.lines().next().unwrap().contains(';') {
        b';'
    } else {
        b','
    };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .from_reader(text.as_bytes());
    let mut rows: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();
    damages.iter().for_each(|damage| apply(damage, &mut rows));
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .from_writer(Vec::new());
    rows.iter()
        .for_each(|row| writer.write_record(row).unwrap());
    let mut bytes = writer.into_inner().unwrap();
    if let Some(cut) = cut {
        bytes.truncate(cut.index(bytes.len()));
    }
    bytes
}

/// By route, day and field, the values of that day's documents, in no order.
type Values = BTreeMap<(String, Date, String), Vec<String>>;

fn values(history: &History) -> Values {
    fn add(values: &mut Values, key: (String, Date, String), value: &Value) {
        let inner = |name: &str| (key.0.clone(), key.1, format!("{}/{name}", key.2));
        match value {
            Value::Object(fields) => fields
                .iter()
                .for_each(|(name, value)| add(values, inner(name), value)),
            Value::Null => {}
            _ if key.2 == "/id" => {}
            value => values.entry(key).or_default().push(value.to_string()),
        }
    }
    let mut values = Values::new();
    let database = rusqlite::Connection::open(history.file()).unwrap();
    let mut select = database
        .prepare("SELECT route, day, lines FROM days")
        .unwrap();
    for row in select
        .query_map([], |row| <(String, String, String)>::try_from(row))
        .unwrap()
    {
        let (route, day, lines) = row.unwrap();
        for line in lines.lines() {
            let mut document: Value = serde_json::from_str(line).unwrap();
            if let Value::Array(sample) = &document {
                document = ["timestamp", "bpm", "source"]
                    .into_iter()
                    .zip(sample.iter().cloned())
                    .collect();
            }
            add(
                &mut values,
                (route.clone(), day.parse().unwrap(), String::new()),
                &document,
            );
        }
    }
    values
}

fn is_reported(report: &Report, (route, day, path): &(String, Date, String)) -> bool {
    let field = path.split('/').nth(1).unwrap();
    report
        .tallies
        .iter()
        .filter(|tally| tally.collection.route == route)
        .any(|tally| {
            let (records, values) = (&tally.removed_records, &tally.removed_values);
            let is_undated = route == "ring_configuration"
                && (records.records > 0 || values.fields.contains(field));
            is_undated
                || records.days.contains(day)
                || (values.days.contains(day) && values.fields.contains(field))
        })
}

/// Another wearer's values on the same days stand for those of a newer export.
fn write(folder: &Path, seed: u64, is_download: bool) -> Vec<std::path::PathBuf> {
    let wearer = Wearer::new(seed, TimeZone::UTC, "2025-05-12T15:00:00Z".parse().unwrap());
    let wearer = wearer
        .since(date(2025, 5, 1))
        .without_series()
        .with_even_pulse(Some(6));
    if is_download {
        wearer
            .write_export(&folder.join("App Data"), ExportFormat::Csv2023)
            .unwrap();
    } else {
        wearer.write_export(folder, ExportFormat::Hub).unwrap();
    }
    let files = std::fs::read_dir(folder.join("App Data"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = files
        .filter(|path| std::fs::read_to_string(path).unwrap().lines().count() > 2)
        .collect();
    files.sort();
    files
}

#[test]
fn each_value_is_the_old_one_the_new_one_or_reported_as_removed_and_the_original_restores_it() {
    let folder = TempDir::new().unwrap();
    let exports = [(1, false), (2, false), (1, true), (2, true)].map(|(seed, is_download)| {
        write(
            &folder.path().join(format!("{seed}-{is_download}")),
            seed,
            is_download,
        )
    });
    let import =
        |history: &History, path: &Path| history.import(&[path.to_owned()], TODAY, &|_| true);
    let removals = std::cell::Cell::new(0);
    let check = |(is_download, is_newer, file, damages, cut): (
        bool,
        bool,
        Index,
        Vec<Damage>,
        Option<Index>,
    )| {
        let scratch = TempDir::new().unwrap();
        let old_file = file.get(&exports[2 * usize::from(is_download)]);
        let sources = &exports[2 * usize::from(is_download) + usize::from(is_newer)];
        let new_file = sources
            .iter()
            .find(|path| path.file_name() == old_file.file_name())
            .unwrap_or(old_file);
        let [history, other] =
            ["history", "other"].map(|name| History::in_folder(scratch.path().join(name)));
        let copy = scratch.path().join(old_file.file_name().unwrap());
        std::fs::write(
            &copy,
            damaged(&std::fs::read_to_string(new_file).unwrap(), &damages, cut),
        )
        .unwrap();
        if !(import(&history, old_file).unwrap().is_changed
            && import(&other, new_file).unwrap().is_changed)
        {
            return Ok(());
        }
        let (old, new) = (values(&history), values(&other));

        let report = import(&history, &copy).unwrap_or_default();
        let after = values(&history);
        let none = Vec::new();
        for (key, values) in &after {
            let is_known = |value: &String| {
                [&old, &new]
                    .iter()
                    .any(|known| known.get(key).unwrap_or(&none).contains(value))
                    || value.to_lowercase().contains("x y")
                    || value.to_lowercase().contains("#value!")
            };
            // Without a stored value to compare it with, the start of a word or of a row of digits
            // cannot be told.
            let is_untellable = |value: &String| {
                let is_start = |whole: &String| whole.starts_with(value.trim_end_matches('"'));
                cut.is_some() && is_newer && new.get(key).unwrap_or(&none).iter().any(is_start)
            };
            prop_assert!(
                values
                    .iter()
                    .all(|value| is_known(value) || is_untellable(value)),
                "{key:?} is {values:?}"
            );
        }
        for (key, values) in &old {
            if after.get(key).unwrap_or(&none).len() < values.len() {
                prop_assert!(
                    is_reported(&report, key),
                    "{key:?} was {values:?}, and is {:?}",
                    after.get(key)
                );
                removals.set(removals.get() + 1);
            }
        }

        if !is_newer {
            import(&history, old_file).unwrap();
            let cured = values(&history);
            for (key, values) in &old {
                prop_assert!(
                    values
                        .iter()
                        .all(|value| cured.get(key).unwrap_or(&none).contains(value)),
                    "{key:?}"
                );
            }
        }
        Ok(())
    };
    let cases = (
        any::<bool>(),
        any::<bool>(),
        any::<Index>(),
        damages(),
        proptest::option::weighted(0.4, any::<Index>()),
    );
    let count = std::env::var("PROPTEST_CASES").map_or(150, |count| count.parse().unwrap());
    let config = Config {
        cases: count,
        max_shrink_iters: 60,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[16; 32]))
        .run(&cases, check)
        .unwrap();
    assert!(removals.get() > 0, "no case removed anything");
}
