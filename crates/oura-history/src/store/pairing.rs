//! Which documents of one day, from two exports, are the same document. An id may have changed, or
//! its column be gone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::Timestamp;
use oura_core::collection::{SESSION, SLEEP, WORKOUT};
use oura_core::{Collection, Dating};
use serde_json::Value;

/// Each is compared with each, and no real day has more documents than this.
const MOST_COMPARED: usize = 100;
/// Documents that differ in one of these are about different things, unless they share an id or a
/// time.
const KINDS: [&str; 2] = ["type", "activity"];
/// Two tags can be of one moment.
const TAG_NAMES: [&str; 2] = ["tag_type_code", "custom_name"];

/// For each of `ours`, the place of its counterpart among `theirs`.
pub(super) fn counterparts(
    collection: &Collection,
    ours: &[Value],
    theirs: &[Value],
) -> Vec<Option<usize>> {
    let id = |document: &Value| document["id"].as_str().map(str::to_owned);
    let mut by_id: BTreeMap<String, usize> = theirs
        .iter()
        .enumerate()
        .filter_map(|(place, document)| Some((id(document)?, place)))
        .collect();
    let mut paired: Vec<Option<usize>> = ours
        .iter()
        .map(|document| by_id.remove(&id(document)?))
        .collect();
    let mut is_taken = vec![false; theirs.len()];
    paired
        .iter()
        .flatten()
        .for_each(|place| is_taken[*place] = true);

    let are_alone = ours.len() == 1 && theirs.len() == 1;
    let mut candidates = Vec::new();
    for our in (0..ours.len())
        .filter(|our| paired[*our].is_none())
        .take(MOST_COMPARED)
    {
        for their in (0..theirs.len())
            .filter(|their| !is_taken[*their])
            .take(MOST_COMPARED)
        {
            let (agreeing, _) = agreement(&ours[our], &theirs[their]);
            if may_be_one(
                collection,
                &ours[our],
                &theirs[their],
                are_alone || agreeing > 0,
            ) {
                candidates.push((Reverse(agreeing), our, their));
            }
        }
    }
    candidates.sort_unstable();
    for (_, our, their) in candidates {
        if paired[our].is_none() && !is_taken[their] {
            paired[our] = Some(their);
            is_taken[their] = true;
        }
    }
    paired
}

/// The number of measurements in which two documents agree, and in which they differ. An empty
/// field is neither.
pub(super) fn agreement(one: &Value, other: &Value) -> (usize, usize) {
    let (mut agreeing, mut differing) = (0, 0);
    for (name, value) in one.as_object().into_iter().flatten() {
        if ["id", "day", "start_day"].contains(&name.as_str())
            || value.is_null()
            || other[name].is_null()
        {
            continue;
        } else if value.is_object() {
            let (same, different) = agreement(value, &other[name]);
            agreeing += same;
            differing += different;
        } else if *value == other[name] {
            agreeing += 1;
        } else {
            differing += 1;
        }
    }
    (agreeing, differing)
}

fn may_be_one(collection: &Collection, one: &Value, other: &Value, is_likely: bool) -> bool {
    let differ_in = |names: &[&str]| {
        names
            .iter()
            .any(|name| !one[name].is_null() && !other[name].is_null() && one[name] != other[name])
    };
    let comes_once_a_day =
        collection.dating == Dating::Day && ![&SLEEP, &WORKOUT, &SESSION].contains(&collection);
    if comes_once_a_day {
        return true;
    } else if differ_in(&TAG_NAMES) {
        return false;
    }
    match span(one).zip(span(other)) {
        Some(((start, end), (other_start, other_end))) => {
            start == other_start || end == other_end || (start < other_end && other_start < end)
        }
        None => is_likely && !differ_in(&KINDS),
    }
}

/// From its start to its end, as far as they are known.
fn span(document: &Value) -> Option<(Timestamp, Timestamp)> {
    let instant = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| document[name].as_str()?.parse::<Timestamp>().ok())
    };
    let start = instant(&["bedtime_start", "start_datetime", "start_time", "set_up_at"]);
    let end = instant(&["bedtime_end", "end_datetime", "end_time"]);
    start.or(end).zip(end.or(start))
}
