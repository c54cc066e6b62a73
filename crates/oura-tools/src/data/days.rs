//! Lists the documents of one collection over a range of days.

use jiff::civil::Date;
use oura_analysis::{Irregularity, Metric, Route, SleepAccount, SleepDay, Spo2Day, metric};
use oura_api::Error;
use oura_core::collection::{
    DAILY_CARDIOVASCULAR_AGE, DAILY_READINESS, DAILY_SLEEP, DAILY_SPO2, SLEEP,
};
use oura_core::{Collection, Dating, Days, Document, Position, Window, shift};
use oura_source::SourceError;
use serde::Deserialize;
use serde_json::Value;

use super::{columns, series};
use crate::ToolError;
use crate::call::Call;
use crate::reply::{Expected, List, Page, Part, Reply, Row, growing};

pub(super) async fn list(
    call: &Call,
    collection: &'static Collection,
    expected: Option<Expected>,
) -> Result<Reply, ToolError> {
    let mut list = List::new(call);
    list.show_in_terminal(columns::of(collection));
    let range = list.days()?;
    let has_series = call.takes("include_time_series");
    let with_series = call.args.flag("include_time_series").unwrap_or(false);
    if has_series {
        list.arg("include_time_series", with_series);
    }
    if let Some(expected) = expected {
        list.expect(expected);
    }
    let reader = &call.reader().await?;
    let read = |part: Days| async move {
        let documents = reader.list(collection, Window::Days(part), &[]).await?;
        let mut rows = Vec::new();
        for day in documents.chunk_by(|a, b| a.day() == b.day()) {
            let (fills_day, irregularities) = if *collection == SLEEP {
                let account = SleepAccount::new(&sleep_day(&documents, day[0].day())?);
                (account.main.is_some(), account.irregularities().collect())
            } else {
                (
                    has_reading(collection, day)?,
                    irregularities(collection, day)?,
                )
            };
            for document in day {
                let mut row = Row {
                    fills_day,
                    irregularities: irregularities.clone(),
                    ..Row::of(document)?
                };
                if has_series && !with_series {
                    series::leave_out(&mut row.value);
                }
                rows.push(row);
            }
        }
        Ok::<_, SourceError>(Part::from(rows))
    };
    // A span could overlap two parts, and would then be listed twice.
    let parts = match collection.dating {
        Dating::Span { .. } => vec![range],
        _ => parts(call, range, list.from(), if with_series { 14 } else { 92 }),
    };
    let parts = parts
        .into_iter()
        .map(|part| (Position::of_day(part.first), read(part)))
        .collect();
    let page = Page::read(call, list.from(), 1, parts).await?;
    Ok(list.finish_with(page, series::left_out))
}

/// Whether `value`, from `field` of a document, says anything. Where a metric copies that field,
/// its rule decides.
pub(super) fn is_measured(collection: &Collection, field: &str, value: &Value) -> bool {
    let copies = |metric: &&Metric| {
        metric
            .field()
            .is_some_and(|(route, own)| own == field && route.name() == collection.route)
    };
    match metric::all().find(copies) {
        Some(metric) => value
            .as_f64()
            .is_some_and(|number| metric.is_measured(number)),
        None => !value.is_null(),
    }
}

/// The route of `collection`, if metrics copy its fields.
pub(super) fn route_of(collection: &Collection) -> Option<Route> {
    metric::all()
        .flat_map(Metric::needs)
        .map(|(route, _)| route)
        .find(|route| route.name() == collection.route)
}

/// What keeps one day's documents from being read as they stand. Of sleep, its account tells.
pub(super) fn irregularities(
    collection: &Collection,
    day: &[Document],
) -> Result<Vec<Irregularity>, Error> {
    let Some(route) = (day.len() > 1).then(|| route_of(collection)).flatten() else {
        return Ok(Vec::new());
    };
    let disagree = match route {
        Route::Sleep | Route::Workout => false,
        Route::DailySpo2 => Spo2Day(views(day)?).disagrees(),
        _ => {
            let documents: Vec<Value> = views(day)?;
            route.metric_fields().iter().any(|field| {
                let values = documents.iter().map(|document| &document[field]);
                let mut numbers = values
                    .filter(|value| is_measured(collection, field, value))
                    .filter_map(Value::as_f64);
                numbers
                    .next()
                    .is_some_and(|first| numbers.any(|other| other != first))
            })
        }
    };
    Ok(Vec::from_iter(
        disagree.then_some(Irregularity::Disagreement(route)),
    ))
}

/// Whether one day's documents hold what they are for. Oura also sends documents whose reading is
/// null or 0.
fn has_reading(collection: &Collection, day: &[Document]) -> Result<bool, Error> {
    Ok(if *collection == DAILY_SPO2 {
        Spo2Day(views(day)?).average().is_some()
    } else if [&DAILY_SLEEP, &DAILY_READINESS, &DAILY_CARDIOVASCULAR_AGE].contains(&collection) {
        let field = if *collection == DAILY_CARDIOVASCULAR_AGE {
            "vascular_age"
        } else {
            "score"
        };
        views::<Value>(day)?
            .iter()
            .any(|document| is_measured(collection, field, &document[field]))
    } else {
        !day.is_empty()
    })
}

/// What remains of `range` after `from`, in parts of which the first is `first_days` long.
pub(super) fn parts(
    call: &Call,
    range: Days,
    from: Option<&Position>,
    first_days: i64,
) -> Vec<Days> {
    if !call.source.has_true_dates() {
        return vec![range];
    }
    let first = from.map_or(range.first, |from| from.day().max(range.first));
    Days { first, ..range }
        .split(growing(first_days, 1, 366))
        .collect()
}

/// Those of `documents`, which are oldest first, that are dated `day`.
pub(super) fn of_day(documents: &[Document], day: Date) -> &[Document] {
    let rest = &documents[documents.partition_point(|document| document.day() < day)..];
    &rest[..rest.partition_point(|document| document.day() == day)]
}

/// The window in which to list sleeps for the accounts of `days`.
pub(super) fn sleep_window(days: Days) -> Window {
    let Days { first, last } = Route::Sleep.reads(Days {
        first: days.first,
        last: days.last,
    });
    Window::Days(Days { first, last })
}

/// `documents` are sleeps, oldest first, of `day` and of the days around it.
pub(crate) fn sleep_day(documents: &[Document], day: Date) -> Result<SleepDay, Error> {
    let periods = |step: i64| views(of_day(documents, shift(day, step)));
    Ok(SleepDay {
        before: periods(-1)?,
        periods: periods(0)?,
        after: periods(1)?,
    })
}

pub(super) fn views<'a, T: Deserialize<'a>>(documents: &'a [Document]) -> Result<Vec<T>, Error> {
    Ok(documents
        .iter()
        .map(Document::view)
        .collect::<Result<_, _>>()?)
}
