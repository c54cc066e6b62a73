//! One row a day, joined from seven collections. A collection that fails costs its own fields and
//! no more.

use futures::future::join_all;
use jiff::civil::Date;
use oura_analysis::{Irregularity, SleepAccount, Spo2Day, amount_recorded};
use oura_api::Error;
use oura_core::{
    Collection, Days, Document, Documents, Position, Window, collection as oura, shift,
};
use oura_source::{Reader, SourceError};
use oura_words::advice;
use serde_json::{Map, Value, json};

use super::columns;
use super::days::{
    irregularities, is_measured, of_day, parts, route_of, sleep_day, sleep_window, views,
};
use crate::ToolError;
use crate::call::Call;
use crate::reply::{Additions, Expected, List, ListFields, Named, Page, Part, Reply, Row, number};

/// Pairs of a name in the reply and the field of Oura's that it copies.
type Copied = &'static [(&'static str, &'static str)];

const MAIN_SLEEP: Copied = &[
    ("id", "id"),
    ("type", "type"),
    ("bedtime_start", "bedtime_start"),
    ("bedtime_end", "bedtime_end"),
    ("total_sleep_seconds", "total_sleep_duration"),
    ("time_in_bed_seconds", "time_in_bed"),
    ("deep_sleep_seconds", "deep_sleep_duration"),
    ("rem_sleep_seconds", "rem_sleep_duration"),
    ("efficiency", "efficiency"),
    ("average_hrv", "average_hrv"),
    ("lowest_heart_rate", "lowest_heart_rate"),
    ("average_heart_rate", "average_heart_rate"),
];

static ROUTES: [(&Collection, Copied); 7] = [
    (&oura::DAILY_SLEEP, &[("sleep_score", "score")]),
    (
        &oura::DAILY_READINESS,
        &[
            ("readiness_score", "score"),
            ("temperature_deviation_c", "temperature_deviation"),
        ],
    ),
    (
        &oura::DAILY_ACTIVITY,
        &[
            ("activity_score", "score"),
            ("steps", "steps"),
            ("active_calories", "active_calories"),
            ("total_calories", "total_calories"),
        ],
    ),
    (
        &oura::DAILY_STRESS,
        &[
            ("stress_high_seconds", "stress_high"),
            ("recovery_high_seconds", "recovery_high"),
            ("stress_summary", "day_summary"),
        ],
    ),
    (
        &oura::DAILY_SPO2,
        &[
            ("spo2_average", "spo2_percentage"),
            ("breathing_disturbance_index", "breathing_disturbance_index"),
        ],
    ),
    (&oura::DAILY_RESILIENCE, &[("resilience_level", "level")]),
    (&oura::SLEEP, MAIN_SLEEP),
];

/// The collections that failed for one part of the range.
struct Failures(Days, Vec<(&'static Collection, SourceError)>);

pub(super) async fn list(call: &Call) -> Result<Reply, ToolError> {
    let mut list = List::new(call);
    list.show_in_terminal(columns::SUMMARY);
    let range = list.days()?;
    let reader = &call.reader().await?;
    let parts = parts(call, range, list.from(), 92);
    let parts = parts
        .into_iter()
        .map(|part| (Position::of_day(part.first), read(reader, part)))
        .collect();
    let page = Page::read(call, list.from(), 1, parts).await?;

    let failed = |collection: &Collection, part: &Failures| {
        part.1.iter().any(|(failed, _)| *failed == collection)
    };
    // With neither sleep periods nor sleep scores, nothing can be said about which nights are
    // missing.
    if !page
        .extras
        .iter()
        .any(|part| failed(&oura::SLEEP, part) && failed(&oura::DAILY_SLEEP, part))
    {
        list.expect(Expected::Nightly("main sleep"));
    }
    let today = call.clock.today();
    Ok(list.finish_with(page, |page| {
        let mut additions = Additions::from(ListFields {
            unavailable: Some(unavailable(page)),
            truncated_sources: Some(Vec::new()),
            ..ListFields::default()
        });
        if page.rows.iter().any(|row| row.position.day() == today && !row.value["steps"].is_null()) {
            additions.notes.push(format!("Today ({today}) is unfinished, so its activity and stress will grow."));
        }
        if page.rows.iter().any(|row| row.irregularities.contains(&Irregularity::SplitNight)) {
            let note = "main_sleep is only the longest part of a night in parts. get_metrics gives the whole night.";
            additions.notes.push(note.to_owned());
        }
        additions
    }))
}

async fn read(reader: &Reader<'_>, range: Days) -> Result<Part<Failures>, SourceError> {
    let lists = join_all(ROUTES.iter().map(|(collection, copied)| async move {
        let fields: Vec<&str> = copied
            .iter()
            .map(|(_, field)| *field)
            .chain(collection.moment)
            .collect();
        let window = if **collection == oura::SLEEP {
            sleep_window(range)
        } else {
            Window::Days(range)
        };
        reader.list(collection, window, &fields).await
    }));
    let lists: Vec<Result<Documents, SourceError>> = lists.await;
    let failed = ROUTES
        .iter()
        .zip(&lists)
        .filter_map(|((collection, _), list)| Some((*collection, list.clone().err()?)));
    let failures: Vec<(&Collection, SourceError)> = failed.collect();
    let errors = || failures.iter().map(|(_, error)| error);
    let shared = errors().find(|error| error.is_of_every_route());
    let commonest = errors()
        .rev()
        .max_by_key(|error| errors().filter(|other| other == error).count());
    if let Some(error) = shared.or(commonest.filter(|_| failures.len() == ROUTES.len())) {
        return Err(error.clone());
    }
    let rows = range
        .iter()
        .filter_map(|day| row(day, &lists).transpose())
        .collect::<Result<_, _>>()?;
    Ok(Part {
        rows,
        extra: Failures(range, failures),
    })
}

/// Nothing for a day without a single document.
fn row(day: Date, lists: &[Result<Documents, SourceError>]) -> Result<Option<Row>, Error> {
    let mut row = Row::new(Position::of_day(day), json!({"day": day.to_string()}));
    let mut any = false;
    for ((collection, copied), list) in ROUTES.iter().zip(lists) {
        let documents = list
            .as_ref()
            .map_or(&[][..], |documents| of_day(documents, day));
        any |= !documents.is_empty();
        row.irregularities
            .extend(irregularities(collection, documents)?);
        row.local_moment = documents
            .iter()
            .rev()
            .find_map(Document::local_moment)
            .or(row.local_moment);
        if **collection == oura::SLEEP {
            let account = SleepAccount::new(&sleep_day(list.as_deref().unwrap_or_default(), day)?);
            row.irregularities.extend(account.irregularities());
            // Where the periods could not be read, a sleep score shows that there was a night.
            row.fills_day = if list.is_ok() {
                account.main.is_some()
            } else {
                !row.value["sleep_score"].is_null()
            };
            row.value["total_sleep_24h_seconds"] = account
                .total_seconds
                .map(|seconds| number(seconds, 0))
                .into();
            row.value["main_sleep"] = account
                .main_or_longest
                .map(|index| main_sleep(&documents[index]))
                .transpose()?
                .into();
        } else if **collection == oura::DAILY_SPO2 {
            let spo2 = Spo2Day(views(documents)?);
            row.value["spo2_average"] = spo2.average().map(|average| number(average, 3)).into();
            row.value["breathing_disturbance_index"] = spo2
                .breathing_disturbance_index()
                .map(|index| number(index, 1))
                .into();
        } else {
            copy(collection, copied, documents)?
                .into_iter()
                .for_each(|(name, value)| row.value[name] = value);
        }
    }
    Ok(any.then_some(row))
}

/// Should a day have two documents, each field comes from the one that counts, if that has a
/// measurement in it.
fn copy(
    collection: &Collection,
    copied: Copied,
    documents: &[Document],
) -> Result<Map<String, Value>, Error> {
    let mut documents: Vec<Value> = views(documents)?;
    if let (true, Some(route)) = (documents.len() > 1, route_of(collection)) {
        documents.sort_by_key(|document| amount_recorded(route, |field| document[field].as_f64()));
    }
    let value = |field: &str| {
        let mut values = documents.iter().rev().map(|document| &document[field]);
        values.find(|value| is_measured(collection, field, value))
    };
    Ok(copied
        .iter()
        .map(|(name, field)| ((*name).to_owned(), value(field).cloned().into()))
        .collect())
}

fn main_sleep(document: &Document) -> Result<Value, Error> {
    copy(&oura::SLEEP, MAIN_SLEEP, std::slice::from_ref(document)).map(Value::Object)
}

/// Route to reason, with the days concerned where a route failed for only some of them.
fn unavailable(page: &Page<Failures>) -> Named<String> {
    // Parts, and days of a part, can have been read that the reply has no room for.
    let end = page
        .next
        .as_ref()
        .filter(|_| page.extras.len() > 1)
        .map_or(Date::MAX, |next| shift(next.day(), -1));
    let parts: Vec<&Failures> = page
        .extras
        .iter()
        .filter(|part| part.0.first <= end)
        .collect();
    let reason = |collection: &Collection| {
        let failed = parts.iter().filter_map(|Failures(range, failures)| {
            failures
                .iter()
                .find(|(failed, _)| *failed == collection)
                .map(|(_, error)| (range, error))
        });
        let failed: Vec<(&Days, &SourceError)> = failed.collect();
        let explained = advice::explain_source(failed.first()?.1);
        let days: Vec<String> = failed
            .iter()
            .map(|(range, _)| format!("{} to {}", range.first, range.last.min(end)))
            .collect();
        Some(if failed.len() == parts.len() {
            explained
        } else {
            format!("For {}: {explained}", days.join(", "))
        })
    };
    ROUTES
        .iter()
        .filter_map(|(collection, _)| Some((collection.route, reason(collection)?)))
        .collect()
}
