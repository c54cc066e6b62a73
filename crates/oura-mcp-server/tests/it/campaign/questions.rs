//! Questions with their true answers, and the judging of any other answer against those.

use jiff::ToSpan;
use jiff::civil::date;
use oura_testing::{Rig, data, notes};
use rand::RngExt;
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::rig::Executable;

/// The fields of a summary's row that begin so, and the route that they come from.
const SUMMARY: [(&str, &str); 13] = [
    ("sleep_score", "daily_sleep"),
    ("readiness", "daily_readiness"),
    ("temperature", "daily_readiness"),
    ("activ", "daily_activity"),
    ("steps", "daily_activity"),
    ("total_calories", "daily_activity"),
    ("stress", "daily_stress"),
    ("recovery", "daily_stress"),
    ("spo2", "daily_spo2"),
    ("breathing", "daily_spo2"),
    ("resilience", "daily_resilience"),
    ("total_sleep", "sleep"),
    ("main_sleep", "sleep"),
];

pub struct Question {
    pub tool: &'static str,
    pub arguments: Value,
    /// What Oura without faults leads to. The other tests hold that to the wearer's own documents.
    truth: Value,
    /// For a list, the rows of all its replies.
    rows: Vec<Value>,
}

/// At least one of each kind.
pub fn ask_in_calm(rig: &Rig, dice: &mut Pcg64, count: u64) -> Vec<Question> {
    let mut server = rig.server();
    let mut questions = Vec::new();
    while questions.len() < count.max(1) as usize {
        for (tool, arguments) in invent(dice) {
            let id = server.begin(tool, arguments.clone());
            let truth = content(&server.receive(id)["result"]).unwrap();
            let is_cut = truth["next_token"].is_string();
            let mut rows = if is_cut {
                rig.all_rows(tool, arguments.clone())
            } else {
                rows_of(&truth)
            };
            settle_ties(&mut rows);
            questions.push(Question {
                tool,
                arguments,
                truth,
                rows,
            });
        }
    }
    questions
}

fn invent(dice: &mut Pcg64) -> Vec<(&'static str, Value)> {
    let mut within = |names: [&str; 2], days: std::ops::Range<i64>, mut arguments: Value| {
        let last = date(2026, 6, 10) - dice.random_range(0..400).days();
        arguments[names[0]] = (last - dice.random_range(days).days()).to_string().into();
        arguments[names[1]] = last.to_string().into();
        arguments
    };
    let (dates, times) = (
        ["start_date", "end_date"],
        ["start_datetime", "end_datetime"],
    );
    let joined =
        "SELECT activity, count(*), avg(hrv_ms) FROM workouts JOIN days USING (day) GROUP BY 1";
    vec![
        ("get_daily_summary", within(dates, 0..30, json!({}))),
        ("get_daily_summary", within(dates, 90..130, json!({}))),
        ("get_daily_readiness", within(dates, 0..200, json!({}))),
        ("get_sleep_periods", within(dates, 0..60, json!({}))),
        ("get_workouts", within(dates, 0..300, json!({}))),
        ("get_enhanced_tags", within(dates, 0..60, json!({}))),
        ("get_heart_rate", within(times, 0..1, json!({}))),
        (
            "get_heart_rate",
            within(times, 0..4, json!({"aggregate": "hour"})),
        ),
        (
            "get_heart_rate",
            within(times, 0..14, json!({"aggregate": "day"})),
        ),
        ("get_ring_configuration", json!({})),
        ("get_personal_info", json!({})),
        (
            "get_metrics",
            within(
                dates,
                0..30,
                json!({"metrics": "hrv,readiness,steps,workout_min"}),
            ),
        ),
        (
            "get_recovery_status",
            json!({"date": within(dates, 0..1, json!({}))["end_date"]}),
        ),
        (
            "analyze_trend",
            within(dates, 60..450, json!({"metrics": "hrv,readiness"})),
        ),
        (
            "compare_periods",
            within(dates, 13..30, json!({"metrics": "rhr,steps"})),
        ),
        (
            "analyze_effect",
            within(
                dates,
                100..200,
                json!({"factor": "alcohol", "metrics": "hrv,readiness"}),
            ),
        ),
        ("find_episodes", within(dates, 30..90, json!({}))),
        ("analyze_nights", within(dates, 10..40, json!({}))),
        (
            "find_drivers",
            within(dates, 60..120, json!({"metric": "hrv"})),
        ),
        ("analyze_sleep_pattern", within(dates, 14..40, json!({}))),
        ("query_sql", within(dates, 30..90, json!({"sql": joined}))),
        (
            "render_chart",
            within(
                dates,
                20..60,
                json!({"kind": "timeline", "metrics": "hrv,steps"}),
            ),
        ),
    ]
}

/// A tool's object, or a chart's caption and picture; or else the text of the error.
pub fn content(result: &Value) -> Result<Value, String> {
    let text = result["content"][0]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("no text in {result}"));
    match &result["structuredContent"] {
        _ if result["isError"] == true => Err(text.to_owned()),
        Value::Null => Ok(json!({"notes": [text], "png": result["content"][1]["data"]})),
        structured => {
            let mut reply = structured.clone();
            reply
                .get_mut("data")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|rows| settle_ties(rows));
            Ok(reply)
        }
    }
}

/// Samples of one second come in the order in which Oura sent them.
fn settle_ties(rows: &mut [Value]) {
    let ties = rows.chunk_by_mut(|a, b| a["bpm"].is_number() && a["timestamp"] == b["timestamp"]);
    ties.for_each(|ties| ties.sort_by_key(Value::to_string));
}

fn rows_of(reply: &Value) -> Vec<Value> {
    reply["data"].as_array().cloned().unwrap_or_default()
}

const NO_RINGS: &str = "A change of ring could not be checked for";

impl Question {
    /// Panics unless `reply` is true, or says what it lacks and is true in the rest. `after` is the
    /// last earlier reply that had rows. Gives the kind of answer that it is.
    pub fn judge(&self, reply: &Value, after: Option<&Value>) -> &'static str {
        let fault = |what: &str| -> ! {
            panic!(
                "{what}: {} {}\n{reply}\nin place of\n{}",
                self.tool, self.arguments, self.truth
            )
        };
        if after.is_none() && *reply == self.truth {
            return "answers, whole";
        }
        if reply["data"].is_array() && reply["args"] == self.truth["args"] {
            return self
                .judge_list(reply, after)
                .unwrap_or_else(|what| fault(what));
        }
        let admissions = [
            "This lacks",
            NO_RINGS,
            "cannot allow for",
            "could not be read",
            "does not grant",
        ];
        let said = format!("{} {}", reply["summary"], notes(reply));
        if !admissions.iter().any(|words| said.contains(words)) {
            fault("it differs, and does not say why");
        }
        if !self.has_true_figures(reply) {
            fault("a figure is wrong");
        }
        "answers that name a route which they lack"
    }

    fn judge_list(
        &self,
        reply: &Value,
        after: Option<&Value>,
    ) -> Result<&'static str, &'static str> {
        let (rows, is_cut, lacking) = (
            data(reply),
            reply["truncated"] == true,
            &reply["unavailable"],
        );
        if is_cut != reply["next_token"].is_string() || is_cut != notes(reply).contains("Partial") {
            return Err("it is unclear whether there is more");
        }
        let is_same = |own: &Value, other: &Value| {
            own == other || (self.is_summary() && own["day"] == other["day"])
        };
        let start = after.map_or(Some(0), |after| {
            Some(
                self.rows
                    .iter()
                    .rposition(|row| is_same(row, data(after).last().unwrap()))?
                    + 1,
            )
        });
        let mut due = self.rows[start.ok_or("the last reply ended nowhere")?..].iter();
        // With a route gone, a day that has nothing else has no row. That may be the last day of
        // the reply before.
        let is_excused = |row: &Value, lacking: &Value| {
            !lacking.is_null() && is_within(&json!({"day": row["day"]}), row, lacking)
        };
        let may_skip = |row: &&Value| is_excused(row, lacking);
        for (index, row) in rows.iter().enumerate() {
            let was_skipped = |truth: &Value| {
                index == 0 && after.is_some_and(|it| is_excused(truth, &it["unavailable"]))
            };
            let is_due =
                |truth: &&Value| is_same(row, truth) || !(may_skip(truth) || was_skipped(truth));
            let truth = due.find(is_due).ok_or("a row too many")?;
            if row != truth && !(self.is_summary() && is_within(row, truth, lacking)) {
                return Err("a row is wrong, or one before it is missing");
            }
        }
        match (is_cut, lacking.is_null()) {
            (false, _) if !due.all(|row| may_skip(&row)) => Err("the last rows are missing"),
            (_, false) => Ok("answers that name a route which they lack"),
            (true, _) if notes(reply).contains("Oura is slow") => {
                Ok("answers cut by the deadline, with a next_token")
            }
            _ if after.is_none() && rows == data(&self.truth) => {
                Err("the rows are right, and the rest is not")
            }
            _ => Ok("answers, whole"),
        }
    }

    fn is_summary(&self) -> bool {
        self.tool == "get_daily_summary"
    }

    fn has_true_figures(&self, reply: &Value) -> bool {
        let list = |reply: &Value, name: &str| reply[name].as_array().cloned().unwrap_or_default();
        let is_true = |finding: &Value| {
            let same = |other: &Value| {
                ["metric", "factor"]
                    .iter()
                    .all(|name| other[name] == finding[name])
            };
            let truth = list(&self.truth, "findings").into_iter().find(same);
            // With a habit unread, the others are allowed for without it. Only the unadjusted
            // estimate must then stand. Without the rings, only the plain means must.
            let lacks_a_habit = finding["unadjusted"].is_object()
                && ["cannot allow for", "This lacks"]
                    .iter()
                    .any(|words| notes(reply).contains(words))
                && reply["adjusted_for"] != self.truth["adjusted_for"];
            let estimate = |of: &Value| {
                if notes(reply).contains(NO_RINGS) {
                    return ["first_mean", "mean_with"].map(|name| of[name].clone());
                }
                let of = if lacks_a_habit { &of["unadjusted"] } else { of };
                [of["estimate"].clone(), of["interval"].clone()]
            };
            let agrees =
                |truth: Value| truth["n"] == finding["n"] && estimate(&truth) == estimate(finding);
            finding["estimate"].is_null() || truth.is_none_or(agrees)
        };
        let cells = |reply| {
            list(reply, "rows")
                .into_iter()
                .flat_map(|row| row.as_array().unwrap().clone())
        };
        list(reply, "findings").iter().all(is_true)
            && cells(reply).count() == cells(&self.truth).count()
            && cells(reply)
                .zip(cells(&self.truth))
                .all(|(own, truth)| own.is_null() || own == truth)
    }
}

/// Whether a summary's row is `truth`, but for nulls from the routes that are `lacking`.
fn is_within(row: &Value, truth: &Value, lacking: &Value) -> bool {
    let is_lacking = |name: &str| {
        SUMMARY
            .iter()
            .any(|(start, route)| name.starts_with(start) && lacking[route].is_string())
    };
    truth
        .as_object()
        .unwrap()
        .iter()
        .all(|(name, value)| row[name] == *value || (row[name].is_null() && is_lacking(name)))
}
