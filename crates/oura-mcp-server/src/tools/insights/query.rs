//! `query_sql`: loads the tables that a query names, and runs it.

use std::time::Duration;

use futures::future::try_join_all;
use futures::{StreamExt, stream};
use oura_analysis::{Days, METRICS, Metric, Partial};
use oura_api::{Collection, DayRange, MAX_REQUESTS};
use serde_json::Value;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::answer::Answer;
use super::caveats;
use super::load::{self, Plan};
use super::wording::{counted, dates, listed, some_of};
use crate::blocking::{off_thread, off_thread_now};
use crate::call::Call;
use crate::reply::{Reply, tokens};
use crate::request::parse_day;
use crate::source::Reader;
use crate::sql::{self, DAYS, Database, HEART_RATE, Needs, Outcome, Room, TABLES, Table};
use crate::tools::ToolError;

/// Once its tables are loaded.
const QUERY_TIME: Duration = Duration::from_secs(10);
const DEFAULT_DAYS: i64 = 365;
/// A day of heart rate is about a request to Oura.
const DEFAULT_HEART_RATE_DAYS: i64 = 31;
const HEART_RATE_PART_DAYS: i64 = 6;
/// The caller knows its own query, and a long one would crowd out the rows.
const ECHOED_CHARACTERS: usize = 600;
/// For the summary and the note on a cut.
const CLOSING_TOKENS: usize = 200;

/// SQLite has one limit on memory for the whole process, and a query must not fail because of another.
static TURN: Semaphore = Semaphore::const_new(1);

pub(super) async fn run(call: &Call) -> Result<Reply, ToolError> {
    let (mut answer, text, today) = (Answer::new(call), call.args.text("sql").unwrap_or_default(), call.clock.today());
    let shown = text.char_indices().nth(ECHOED_CHARACTERS).map(|(end, _)| format!("{}...", &text[..end]));
    answer.arg("sql", shown.as_deref().unwrap_or(text));
    let needs = {
        let text = text.to_owned();
        off_thread(move || Needs::of(&text, today)).await??
    };
    let range = range(&mut answer, &needs)?;
    // The schema can be asked for while signed out.
    let reader = if needs.tables.is_empty() { None } else { Some(call.reader().await?) };
    let mut filled = Vec::new();
    if let Some(reader) = &reader {
        if needs.tables.contains(&&DAYS) {
            filled.push((&DAYS, days(&mut answer, reader, &needs, range).await?));
        }
        let listing = needs.tables.iter().filter_map(|table| Some((*table, table.collection?)));
        let lists = listing.map(|(table, collection)| documents(call, reader, table, collection, range));
        filled.extend(try_join_all(lists).await?);
    }

    let turn = TURN.acquire().await;
    let mut database = off_thread_now(move || {
        let mut database = Database::new(&TABLES, today)?;
        filled.into_iter().try_for_each(|(table, rows)| database.insert(table, rows)).map(|()| database)
    })
    .await??;
    if let Some(reader) = reader.as_ref().filter(|_| needs.tables.contains(&&HEART_RATE)) {
        database = heart_rate(&mut answer, reader, database, &needs, range).await?;
    }
    let names: Vec<&str> = needs.tables.iter().map(|table| table.name).collect();
    answer.field("tables", names.clone());
    if let Some(export) = call.source.export().filter(|_| !names.is_empty()) {
        // A count of 0 reads as "none", and the query may ask for days that the range does not have.
        export.lacking(range).into_iter().for_each(|lacking| answer.qualify(lacking));
        answer.tells_end = range.last >= export.span().last;
    }
    let spent = tokens(&answer.clone().json("")) + CLOSING_TOKENS;
    let room = if call.reply_tokens == usize::MAX { usize::MAX } else { call.reply_tokens.saturating_sub(spent) };
    // A call that is cancelled takes its query with it.
    let (cancelled, text, deadline) = (CancellationToken::new(), text.to_owned(), call.deadline.into_std());
    let _guard = cancelled.clone().drop_guard();
    let Outcome { columns, rows, is_truncated } = off_thread_now(move || {
        let _turn = turn;
        let deadline = deadline.min(std::time::Instant::now() + QUERY_TIME);
        let is_out_of_time = Box::new(move || cancelled.is_cancelled() || std::time::Instant::now() > deadline);
        database.run(&text, Room { tokens: room, is_out_of_time })
    })
    .await??;

    let over = if names.is_empty() { String::new() } else { format!(", from {} for {range}", listed(names, "and")) };
    let count = counted(rows.len(), "row");
    let summary = match is_truncated {
        true => format!("These are only the first {count} of the result{over}."),
        false => format!("The query gave {count}{over}."),
    };
    answer.notes(is_truncated.then(|| {
        "The reply is full. Aggregate, select fewer columns, or page with ORDER BY, LIMIT and OFFSET.".to_owned()
    }));
    answer.field("truncated", is_truncated);
    answer.field("columns", columns);
    answer.field("rows", Value::Array(rows));
    Ok(answer.finish(&summary))
}

/// By default all of an export, since reading it costs little.
fn range(answer: &mut Answer, needs: &Needs) -> Result<Days, ToolError> {
    let (call, names) = (answer.call, ["start_date", "end_date"]);
    let has_start = call.args.text(names[0]).is_some();
    if let Some(export) = call.source.export() {
        let (span, end) = (export.reach(), parse_day(&call.args, names[1], &call.clock)?);
        let last = end.map_or(span.last.min(call.clock.today()), |(day, _)| day);
        return Ok(answer.range_between(names, (!has_start).then_some(last), Days { last, ..span }.count().max(1))?);
    }
    let range =
        answer.range(if needs.tables.contains(&&HEART_RATE) { DEFAULT_HEART_RATE_DAYS } else { DEFAULT_DAYS })?;
    if !has_start && !needs.tables.is_empty() {
        answer.note(format!(
            "The tables begin on {}, whatever WHERE says. For earlier days, give start_date.",
            range.first
        ));
    }
    Ok(range)
}

async fn days(
    answer: &mut Answer<'_>,
    reader: &Reader<'_>,
    needs: &Needs,
    range: Days,
) -> Result<Vec<sql::Row>, ToolError> {
    let metrics: Vec<&Metric> = METRICS.into_iter().filter(|metric| needs.reads(&DAYS, metric.name)).collect();
    let loaded = Plan::default().metrics(&metrics, range).load_from(answer.call, reader).await?;
    loaded.require_any(&metrics)?;
    caveats::failures(answer, &loaded);
    let unread = some_of(metrics.iter().filter(|metric| !loaded.has(metric)).map(|metric| metric.name), 4);
    if !unread.is_empty() {
        answer.qualify(format!("Null, as their data could not be read: {unread}."));
    }
    for (kind, what) in [
        (Partial::Unfinished, "totals of an unfinished day"),
        (Partial::Unworn, "activity of days with the ring off for over 12 hours"),
        (Partial::NoNight, "sleep_24h_min of days with only short sleeps"),
    ] {
        let days = caveats::partly(&loaded, &metrics, range, kind);
        answer.notes(
            (!days.is_empty()).then(|| format!("`days` includes {what}, which lower a mean ({}).", dates(days))),
        );
    }
    Ok(sql::of_days(range, |metric, day| {
        Some(loaded.reading(metric, day).filter(|_| metrics.contains(&metric))?.value)
    }))
}

async fn documents(
    call: &Call,
    reader: &Reader<'_>,
    table: &'static Table,
    collection: &'static Collection,
    range: Days,
) -> Result<(&'static Table, Vec<sql::Row>), ToolError> {
    let parts = load::read(call, reader, collection, &table.fields(), range).await?;
    Ok((table, parts.iter().map(|part| sql::of_documents(table, part)).collect::<Result<Vec<_>, _>>()?.concat()))
}

/// Years of it go in part by part, and are never all in memory twice.
async fn heart_rate(
    answer: &mut Answer<'_>,
    reader: &Reader<'_>,
    mut database: Database,
    needs: &Needs,
    range: Days,
) -> Result<Database, ToolError> {
    let call = answer.call;
    database.index_samples(needs)?;
    let length = if call.source.has_true_dates() { HEART_RATE_PART_DAYS } else { range.count() };
    let parts = DayRange { first: range.first, last: range.last }.split(std::iter::repeat(length));
    let reads: Vec<_> = parts.map(|part| reader.beats(call.clock.whole_days(part))).collect();
    let mut parts = stream::iter(reads).buffered(MAX_REQUESTS);
    while let Some(beats) = parts.next().await {
        let rows = sql::of_beats(beats?, call.clock.zone.clone(), needs);
        database = off_thread_now(move || database.insert(&HEART_RATE, rows).map(|()| database)).await??;
    }
    answer.uses_zone = true;
    Ok(database)
}
