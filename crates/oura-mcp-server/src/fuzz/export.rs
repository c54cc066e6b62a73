//! The files of an export: each one's name on a line, then its bytes, and a form feed before the
//! next.

use std::path::Path;

use jiff::ToSpan;
use oura_core::Document;
use oura_history::formats::{self, Fault, Name};
use oura_history::{History, ImportError};
use oura_sim::ExportFormat;
use oura_source::SourceError;
use oura_tools::{ToolError, Toolbox};
use serde_json::Value;
use tempfile::TempDir;

use super::scene::{self, CALLS, LAST_DAY};
use super::{headed, verdict};

const BETWEEN_FILES: u8 = 0x0c;

/// One file, as far as its entries. This tries far more inputs than whole imports can.
pub(super) fn check_rows(input: &[u8]) -> bool {
    let Some((Name::Table(name), bytes)) =
        headed(input).map(|(name, bytes)| (Name::of(name), bytes))
    else {
        return false;
    };
    let mut entries = Vec::new();
    let outcome = formats::read::<Fault>(bytes, &name, LAST_DAY, &mut |entry| {
        entries.push(entry);
        Ok(())
    });
    for entry in entries.iter().filter(|entry| entry.collection.has_ids()) {
        let fields = entry
            .fields
            .iter()
            .map(|(name, value)| ((*name).to_owned(), value.clone()));
        let document =
            Document::from_value(entry.collection, &Value::Object(fields.collect())).unwrap();
        assert!(
            entry.day.is_none_or(|day| day == document.day()),
            "{}",
            document.json()
        );
    }
    outcome.is_ok()
}

/// An import is all or nothing, changes nothing when it is repeated, and leaves a history that
/// every tool can read.
pub(super) fn check_import(input: &[u8]) -> bool {
    let folder = TempDir::new().unwrap();
    let mut paths = Vec::new();
    for (name, bytes) in input
        .split(|byte| *byte == BETWEEN_FILES)
        .filter_map(headed)
    {
        let path = Path::new(name)
            .file_name()
            .map(|name| folder.path().join(name));
        paths.extend(path.filter(|path| std::fs::write(path, bytes).is_ok()));
    }
    let home = TempDir::new().unwrap();
    let history = History::in_folder(home.path().into());
    let import = || history.import(&paths, LAST_DAY, &|_| true);
    let report = match import() {
        Ok(report) if report.is_changed => report,
        Err(ImportError::History(error)) => panic!("{error}"),
        _ => {
            assert!(!history.exists());
            return false;
        }
    };
    assert!(
        !import().unwrap().is_changed,
        "the same files changed the history"
    );
    let toolbox = Toolbox::new(scene::export_settings(home.path())).unwrap();
    for tally in &report.tallies {
        let (_, calls) = CALLS
            .iter()
            .find(|(route, _)| *route == tally.collection.route)
            .unwrap();
        let lists = calls.iter().filter(|call| !call.starts_with("re"));
        for outcome in lists.map(|call| scene::ask(&toolbox, call)) {
            if let Err(ToolError::Source(
                error @ (SourceError::History(_) | SourceError::Oura(_)),
            )) = &outcome
            {
                panic!("what was imported cannot be read: {error:?}");
            }
            verdict::judge(&outcome, input);
        }
    }
    true
}

/// The first lines of each file in each format.
pub(super) fn files() -> Vec<Vec<u8>> {
    let folder = TempDir::new().unwrap();
    for format in [
        ExportFormat::Hub,
        ExportFormat::PerType,
        ExportFormat::Trends,
    ] {
        scene::wearer()
            .since(LAST_DAY - 3.days())
            .without_series()
            .write_export(folder.path(), format)
            .unwrap();
    }
    let wearer = scene::wearer().since(LAST_DAY - 3.days()).without_series();
    wearer
        .write_export(folder.path(), ExportFormat::Csv2023)
        .unwrap();
    let entries = walkdir::WalkDir::new(folder.path())
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let seed = |entry: walkdir::DirEntry| {
        let text = std::fs::read_to_string(entry.path()).ok()?;
        let lines: Vec<&str> = text.lines().take(3).collect();
        (lines.len() > 1)
            .then(|| format!("{}\n{}\n", entry.file_name().display(), lines.join("\n")))
    };
    let written = entries
        .filter_map(seed)
        .filter(|seed| !seed.starts_with("ringconfiguration"));
    written
        .chain(RESAVED.into_iter().chain(OTHER_FORMATS).map(str::to_owned))
        .map(Into::into)
        .collect()
}

/// As a spreadsheet leaves them.
const RESAVED: [&str; 2] = [
    "dailyspo2.csv\n\u{feff}sep=;\r\nid;day;spo2_percentage;breathing_disturbance_index\r\na;13.06.2026;\"{'average': 96.5}\";1,5\r\n",
    "oura_trends.tsv\nTitle\ndate\tSleep Score\tSteps\tAverage HRV\n6/13/26\t81\t\"12,345\"\t40.5\n46187\t7E1\t900\tNone\n",
];

/// The JSON of 2023, its series and bedtime advice, a renamed file, and the Hub's rarer files.
const OTHER_FORMATS: [&str; 8] = [
    "oura_daily-spo2.json\n{\"daily_spo2\": [{\"day\": \"2026-06-13\", \"spo2_percentage\": 96.5}]}",
    "oura_sleep.json\n{\"sleep\": [{\"day\": \"2026-06-13\", \"type\": \"long_sleep\", \"hrv\": {\"interval\": 300, \"items\": [null, 40]}}]}",
    "oura_sleep.csv\nday,bedtime_start,hrv_5_min,readiness_score\n2026-06-13,2026-06-12T23:00:00Z,None;40.0,80\n",
    "oura_bedtime.csv\ndate,status,bedtime_window_start,bedtime_window_end\n2026-06-13,NOT_ENOUGH_DATA,-3600,0\n",
    "renamed\nid;contributors;day;score\na;{'hrv_balance': 1};2026-06-13;80\n",
    "tag.csv\nid;day;tags;text;timestamp\na;2026-06-13;['tag_generic_beer'];two;2026-06-13T20:00:00Z\n",
    "enhancedtag.csv\nid;start_day;start_time;end_time;tag_type_code\na;2026-06-13;21:00:00Z;01:00:00Z;custom\n",
    "dailyvo2maxestimate.csv\nid;day;vo2max\na;2026-06-13;41.5\n",
];

/// Each file alone, and with the next one beside it.
pub(super) fn exports() -> Vec<Vec<u8>> {
    let files = files();
    let pairs = files
        .iter()
        .zip(files.iter().cycle().skip(files.len() / 2))
        .step_by(3);
    pairs
        .map(|(one, other)| [&one[..], &[BETWEEN_FILES], other].concat())
        .chain(files.clone())
        .collect()
}
