//! Makes one day of one collection out of two versions of it. The winner's values stand. What it
//! does not know is taken from the loser, and whatever else of the loser is dropped is counted.

use std::collections::BTreeSet;

use oura_core::{Collection, Dating};
use serde_json::Value;

use super::HistoryError;
use super::lines::{self, damaged};
use super::pairing::{agreement, counterparts};

/// What is taken from the loser. A value for which the winner has no column always is.
pub(super) struct Keep<'a> {
    /// The records that the winner lacks.
    pub records: bool,
    /// Whether the winner's empty cell in that field means "unknown", and not "none".
    pub where_empty: &'a dyn Fn(&str) -> bool,
    /// The field whose cell ended the winner's file, and so may have lost its last characters.
    pub open_field: Option<&'a str>,
    /// For a time series: the samples before the winner's first, and after its last. An export can
    /// begin or end in the middle of a UTC day.
    pub edges: [bool; 2],
}

/// What became of the loser's data.
#[derive(Clone, Default)]
pub(super) struct Outcome {
    pub removed_records: usize,
    pub removed_fields: BTreeSet<String>,
    pub kept_records: usize,
    pub kept_fields: BTreeSet<String>,
    /// Whether the two have different values for anything.
    pub disagree: bool,
}

impl Outcome {
    pub fn is_empty(&self) -> bool {
        self.removed_records + self.kept_records == 0
            && self.removed_fields.is_empty()
            && self.kept_fields.is_empty()
    }

    pub fn add(&mut self, other: Self) {
        self.removed_records += other.removed_records;
        self.removed_fields.extend(other.removed_fields);
        self.kept_records += other.kept_records;
        self.kept_fields.extend(other.kept_fields);
    }
}

pub(super) fn combined(
    collection: &Collection,
    winner: &str,
    loser: &str,
    keep: &Keep,
) -> Result<(String, Outcome), HistoryError> {
    let mut outcome = Outcome::default();
    let lines = if loser.is_empty() || winner == loser {
        winner.to_owned()
    } else if collection.dating == Dating::Instant {
        samples(winner, loser, keep, &mut outcome)?
    } else {
        documents(collection, winner, loser, keep, &mut outcome)?
    };
    Ok((lines, outcome))
}

fn parsed(line: &str) -> Result<Value, HistoryError> {
    serde_json::from_str(line).map_err(damaged)
}

fn documents(
    collection: &Collection,
    winner: &str,
    loser: &str,
    keep: &Keep,
    outcome: &mut Outcome,
) -> Result<String, HistoryError> {
    let ours: Vec<Value> = winner.lines().map(parsed).collect::<Result<_, _>>()?;
    let theirs: Vec<Value> = loser.lines().map(parsed).collect::<Result<_, _>>()?;
    let their_lines: Vec<&str> = loser.split_inclusive('\n').collect();
    let paired = counterparts(collection, &ours, &theirs);
    let mut result = String::new();
    for (mut document, counterpart) in ours.into_iter().zip(&paired) {
        if let Some(place) = *counterpart {
            outcome.disagree |= agreement(&document, &theirs[place]).1 > 0;
            complete(&mut document, &theirs[place], keep, outcome);
            // The same fields in another order are no change.
            if document == theirs[place] {
                result.push_str(their_lines[place]);
                continue;
            }
        }
        result.push_str(&format!("{document}\n"));
    }
    let paired = BTreeSet::from_iter(paired.into_iter().flatten());
    for place in (0..theirs.len()).filter(|place| !paired.contains(place)) {
        if keep.records {
            outcome.kept_records += 1;
            result.push_str(their_lines[place]);
        } else {
            outcome.removed_records += 1;
        }
    }
    Ok(lines::tidied(collection, &result))
}

fn complete(document: &mut Value, other: &Value, keep: &Keep, outcome: &mut Outcome) {
    let (Some(fields), Some(others)) = (document.as_object_mut(), other.as_object()) else {
        return;
    };
    // A Trends file's sleep of unknown length is only assumed to be a night.
    let has_length = ["time_in_bed", "total_sleep_duration"]
        .iter()
        .any(|name| fields.get(*name).is_some_and(has_value));
    if is_of_trends(fields.get("id")) && !has_length && others.contains_key("type") {
        fields.shift_remove("type");
    }
    for (name, theirs) in others {
        match fields.get_mut(name) {
            _ if name == "id" && is_of_trends(Some(theirs)) => {}
            Some(ours) => complete_value(ours, theirs, [name, name], keep, outcome),
            None if has_value(theirs) || !is_of_trends(others.get("id")) => {
                fields.insert(name.clone(), theirs.clone());
                if has_value(theirs) {
                    outcome.kept_fields.insert(name.clone());
                }
            }
            None => {}
        }
    }
}

/// `field` is that of the document, and `name` the value's own within it.
fn complete_value(
    ours: &mut Value,
    theirs: &Value,
    [field, name]: [&str; 2],
    keep: &Keep,
    outcome: &mut Outcome,
) {
    if let (Some(own), Some(others)) = (ours.as_object_mut(), theirs.as_object()) {
        for (name, theirs) in others {
            match own.get_mut(name) {
                Some(ours) => complete_value(ours, theirs, [field, name], keep, outcome),
                None => drop(own.insert(name.clone(), theirs.clone())),
            }
        }
        return;
    }
    let may_be_cut = keep
        .open_field
        .is_some_and(|open| open == field || open.rsplit('.').next() == Some(name));
    if !has_value(theirs) {
        // Nothing to keep or to lose.
    } else if (ours.is_null() && (may_be_cut || (keep.where_empty)(field)))
        || (may_be_cut && is_start_of(ours, theirs))
    {
        *ours = theirs.clone();
        outcome.kept_fields.insert(field.to_owned());
    } else if ours.is_null() {
        outcome.removed_fields.insert(field.to_owned());
    }
}

/// Whether `short` could be what is left of a value like `long`.
fn is_start_of(short: &Value, long: &Value) -> bool {
    match (short, long) {
        (Value::String(short), Value::String(long)) => {
            long.len() > short.len() && long.starts_with(short.as_str())
        }
        (Value::Array(short), Value::Array(long)) => long.len() >= short.len() && long != short,
        _ => short
            .as_f64()
            .zip(long.as_f64())
            .is_some_and(|(short, long)| {
                let whole_digits = |number: f64| number.abs().trunc().to_string().len();
                short != long
                    && (whole_digits(short) < whole_digits(long)
                        || long.to_string().starts_with(&short.to_string()))
            }),
    }
}

fn has_value(value: &Value) -> bool {
    value
        .as_object()
        .map_or(!value.is_null(), |fields| fields.values().any(has_value))
}

fn is_of_trends(id: Option<&Value>) -> bool {
    id.and_then(Value::as_str)
        .is_some_and(|id| id.starts_with("trends-"))
}

/// Samples are the same if they are of one second. A winner that has no sample which the loser
/// lacks is a filtered copy of it, since Oura withdraws none.
fn samples(
    winner: &str,
    loser: &str,
    keep: &Keep,
    outcome: &mut Outcome,
) -> Result<String, HistoryError> {
    let timed = |lines| {
        Vec::from_iter(
            str::split_inclusive(lines, '\n').map(|line| (lines::milliseconds(line) / 1000, line)),
        )
    };
    let (ours, theirs) = (timed(winner), timed(loser));
    let mut is_paired = vec![false; theirs.len()];
    let mut result: Vec<(i64, std::borrow::Cow<str>)> = Vec::with_capacity(theirs.len());
    let mut is_subset = true;
    for (second, line) in &ours {
        let first = theirs.partition_point(|(other, _)| other < second);
        let same_second = (first..theirs.len())
            .take_while(|place| theirs[*place].0 == *second)
            .take(100);
        let mut free = same_second.filter(|place| !is_paired[*place]);
        let counterpart = free
            .clone()
            .find(|place| theirs[*place].1 == *line)
            .or_else(|| free.next());
        let mut line = std::borrow::Cow::from(*line);
        match counterpart {
            Some(place) => {
                is_paired[place] = true;
                if line != theirs[place].1 {
                    line = completed_sample(&line, theirs[place].1, keep, outcome)?.into();
                }
            }
            None => is_subset = false,
        }
        result.push((lines::milliseconds(&line), line));
    }
    for ((second, line), _) in theirs
        .iter()
        .zip(is_paired)
        .filter(|(_, is_paired)| !is_paired)
    {
        let is_edge = (keep.edges[0] && ours.first().is_some_and(|(first, _)| second < first))
            || (keep.edges[1] && ours.last().is_some_and(|(last, _)| second > last));
        if is_edge || is_subset || keep.records {
            outcome.kept_records += usize::from(!is_edge);
            result.push((lines::milliseconds(line), (*line).into()));
        } else {
            outcome.removed_records += 1;
        }
    }
    result.sort_by_key(|(milliseconds, _)| *milliseconds);
    Ok(result.into_iter().map(|(_, line)| line).collect())
}

/// A sample's line does not show whether a cell was empty or its column gone, so both count as
/// unknown.
fn completed_sample(
    ours: &str,
    theirs: &str,
    keep: &Keep,
    outcome: &mut Outcome,
) -> Result<String, HistoryError> {
    let (mut ours, theirs) = (parsed(ours)?, parsed(theirs)?);
    let keep = Keep {
        where_empty: &|_| true,
        ..*keep
    };
    let values = ours
        .as_array_mut()
        .into_iter()
        .flatten()
        .zip(theirs.as_array().into_iter().flatten());
    for ((ours, theirs), name) in values.zip(["timestamp", "bpm", "source"]) {
        if ours.is_object() {
            complete(ours, theirs, &keep, outcome);
        } else {
            complete_value(ours, theirs, [name, name], &keep, outcome);
        }
    }
    Ok(format!("{ours}\n"))
}
