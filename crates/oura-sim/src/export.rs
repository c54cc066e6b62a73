//! A wearer written out in each of the formats in which a member can download their data.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::Date;
use serde_json::Value;

use crate::Wearer;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ExportFormat {
    /// The Membership Hub's zip, unpacked: semicolons, and JSON in cells
    #[default]
    Hub,
    /// A file for each type: commas, and Python literals in cells
    PerType,
    /// One row a day
    Trends,
    /// The downloads of 2023 and 2024: a column for each nested value, and `;` between the items of
    /// a series
    #[value(name = "csv-2023")]
    Csv2023,
    /// The same downloads as JSON: one key, named for the route, over the documents
    #[value(name = "json-2023")]
    Json2023,
}

/// A route, and what its file is called in the Hub's export and in a per-type one.
const FILES: [(&str, &str, &str); 17] = [
    ("daily_sleep", "dailysleep", "dailysleep"),
    ("daily_readiness", "dailyreadiness", "dailyreadiness"),
    ("daily_activity", "dailyactivity", "dailyactivity"),
    ("daily_spo2", "dailyspo2", "dailyspo2"),
    ("daily_stress", "dailystress", "dailystress"),
    ("daily_resilience", "dailyresilience", "dailyresilience"),
    (
        "daily_cardiovascular_age",
        "dailycardiovascularage",
        "dailycardiovascularage",
    ),
    ("sleep", "sleepmodel", "sleep"),
    ("sleep_time", "sleeptime", "sleeptime"),
    ("workout", "workout", "workout"),
    ("session", "session", "session"),
    ("vO2_max", "vo2max", "vo2max"),
    ("enhanced_tag", "enhancedtag", "tag"),
    ("rest_mode_period", "restmodeperiod", "restmodeperiod"),
    (
        "ring_configuration",
        "ringconfiguration",
        "ringconfiguration",
    ),
    ("ring_battery_level", "ringbatterylevel", "ringbatterylevel"),
    ("heartrate", "heartrate", "heartrate"),
];

/// A title, with the slips of real files, and the route and field that it shows.
const TRENDS: [(&str, &str, &str); 31] = [
    ("Sleep Score", "daily_sleep", "/score"),
    (
        "Total Sleep Score",
        "daily_sleep",
        "/contributors/total_sleep",
    ),
    (
        "Restfulness Score",
        "daily_sleep",
        "/contributors/restfulness",
    ),
    ("Sleep Timin Score", "daily_sleep", "/contributors/timing"),
    ("Total Sleep Duration", "sleep", "/total_sleep_duration"),
    ("Total Bedtime ", "sleep", "/time_in_bed"),
    ("Awake Time", "sleep", "/awake_time"),
    ("REM Sleep Duration", "sleep", "/rem_sleep_duration"),
    ("Light Sleep Duration", "sleep", "/light_sleep_duration"),
    ("Deep Sleep Duration", "sleep", "/deep_sleep_duration"),
    ("Sleep Efficiency", "sleep", "/efficiency"),
    ("Sleep Latency", "sleep", "/latency"),
    ("Bedtime Start", "sleep", "/bedtime_start"),
    ("Bedtime End", "sleep", "/bedtime_end"),
    ("Average Resting Heart Rate", "sleep", "/average_heart_rate"),
    ("Lowest Resting Heart Rate", "sleep", "/lowest_heart_rate"),
    ("Average HRV", "sleep", "/average_hrv"),
    (
        "Temperature Deviation (°C)",
        "daily_readiness",
        "/temperature_deviation",
    ),
    ("Respiratory Rate", "sleep", "/average_breath"),
    ("Activity Score", "daily_activity", "/score"),
    ("Activity Burn", "daily_activity", "/active_calories"),
    ("Total Burn", "daily_activity", "/total_calories"),
    ("Steps", "daily_activity", "/steps"),
    ("Inactive Time", "daily_activity", "/sedentary_time"),
    ("Rest Time", "daily_activity", "/resting_time"),
    ("Low Activity Time", "daily_activity", "/low_activity_time"),
    (
        "Medium Activity Time",
        "daily_activity",
        "/medium_activity_time",
    ),
    (
        "High Activity Time",
        "daily_activity",
        "/high_activity_time",
    ),
    ("Non-wear Time", "daily_activity", "/non_wear_time"),
    ("Readiness Score", "daily_readiness", "/score"),
    (
        "Resting Heart Rate Score",
        "daily_readiness",
        "/contributors/resting_heart_rate",
    ),
];

impl Wearer {
    /// Writes the whole history into `folder`. No file that is there is replaced.
    pub fn write_export(&self, folder: &Path, format: ExportFormat) -> io::Result<()> {
        if let ExportFormat::Csv2023 | ExportFormat::Json2023 = format {
            return self.write_download(folder, format);
        }
        let (first, last) = (self.first_day(), self.today());
        let folder = if format == ExportFormat::Hub {
            folder.join("App Data")
        } else {
            folder.to_owned()
        };
        std::fs::create_dir_all(&folder)?;
        if format == ExportFormat::Trends {
            return write(
                &folder.join(format!("oura_{first}_{last}_trends.csv")),
                &self.trends(),
                format,
            );
        }
        for (route, in_hub, per_type) in FILES {
            let name = if format == ExportFormat::Hub {
                in_hub.to_owned()
            } else {
                format!("{per_type}_{first}_{last}")
            };
            write(&folder.join(name + ".csv"), &self.exported(route), format)?;
        }
        Ok(())
    }

    pub(crate) fn exported(&self, route: &str) -> Vec<Value> {
        let mut samples = self.samples(route, Timestamp::UNIX_EPOCH, Timestamp::MAX);
        for sample in samples.iter_mut().filter_map(Value::as_object_mut) {
            sample.shift_remove("timestamp_unix");
            sample["timestamp"] = sample["timestamp"]
                .as_str()
                .map(|time| time.replace("+00:00", ".000Z"))
                .into();
        }
        samples.extend(self.documents(route, Date::MIN, Date::MAX));
        samples
    }

    fn trends(&self) -> Vec<Value> {
        let routes = ["daily_sleep", "sleep", "daily_readiness", "daily_activity"];
        let documents = routes.map(|route| (route, self.exported(route)));
        let days: BTreeSet<&str> = documents
            .iter()
            .flat_map(|(_, all)| all)
            .filter_map(|each| each["day"].as_str())
            .collect();
        let row = |day: &str| {
            let of_day = documents.each_ref().map(|(route, all)| {
                let is_meant = |each: &&Value| {
                    each["day"] == day && (*route != "sleep" || each["type"] == "long_sleep")
                };
                (
                    *route,
                    all.iter()
                        .filter(is_meant)
                        .max_by_key(|each| each["total_sleep_duration"].as_i64()),
                )
            });
            let cell = |route, field| {
                of_day
                    .iter()
                    .find(|(own, _)| *own == route)?
                    .1?
                    .pointer(field)
                    .cloned()
            };
            let cells =
                TRENDS.map(|(title, route, field)| (title, Value::from(cell(route, field))));
            [("date", day.into())].into_iter().chain(cells).collect()
        };
        days.into_iter().map(row).collect()
    }
}

pub(crate) fn write(path: &Path, rows: &[Value], format: ExportFormat) -> io::Result<()> {
    let separator = if format == ExportFormat::Hub {
        b';'
    } else {
        b','
    };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .from_writer(std::fs::File::create_new(path)?);
    let mut names: Vec<&str> = Vec::new();
    for name in rows
        .iter()
        .filter_map(Value::as_object)
        .flat_map(|fields| fields.keys())
    {
        names.extend((!names.contains(&name.as_str())).then_some(name.as_str()));
    }
    if rows.is_empty() {
        names = vec!["id", "day", "start_day"];
    }
    writer.write_record(&names)?;
    for row in rows {
        writer.write_record(names.iter().map(|name| match &row[name] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            nested @ (Value::Array(_) | Value::Object(_)) if format == ExportFormat::Hub => {
                nested.to_string()
            }
            other => python(other),
        }))?;
    }
    writer.flush()
}

fn python(value: &Value) -> String {
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'")),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(python).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(name, value)| format!("'{name}': {}", python(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
    }
}
