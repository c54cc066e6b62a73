//! Heart rate over a window or one night, as samples or by the wearer's hours and days.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use oura_analysis::{Bucket, Night, Pulse, PulseBuilder, SleepAccount, SleepPeriod, Span};
use oura_api::{Error, MAX_REQUESTS};
use oura_core::collection::{HEART_RATE, SLEEP};
use oura_core::{Days, Document, EARLIEST_DAY, Position, TimeRange, Unreadable, shift};
use oura_source::{Reader, compute, whole_second};
use oura_study::Plan;
use oura_words::caveats::irregular_days;
use serde::Serialize;
use serde_json::Value;

use super::days::{of_day, sleep_day, sleep_window};
use super::samples::{self, LONGEST_PART_DAYS};
use crate::ToolError;
use crate::call::Call;
use crate::reply::{
    Additions, Expected, List, ListFields, Page, Part, Reply, Row, fields_of, growing, number,
    to_tenths,
};
use crate::request::{ArgumentError, Resolved, parse_day, resolve_times};

const SERIES_SOURCE: &str = "night_series";

pub(super) fn spans() -> Vec<String> {
    vec!["hour".to_owned(), "day".to_owned()]
}

pub(super) async fn list(call: &Call) -> Result<Reply, ToolError> {
    let mut list = List::new(call);
    let latest = call.args.flag("latest").unwrap_or(false);
    let mut aggregate = call.args.text("aggregate");
    if latest && aggregate.take().is_some() {
        list.note("aggregate was ignored, because latest gives one sample.");
    }
    if let Some(aggregate) = aggregate {
        list.arg("aggregate", aggregate);
        list.use_zone();
        list.cut_by(&format!("{aggregate} {}", call.clock.zone_name()));
    }
    if let Some(above) = call.args.whole("above") {
        if aggregate.is_none() {
            return Err(ArgumentError("`above` counts minutes in each hour or day, so add aggregate=hour or aggregate=day.".to_owned()).into());
        }
        list.arg("above", above);
    }
    let night = parse_day(&call.args, "night", &call.clock)?;
    let mut asked = resolve_times(&call.args, &call.clock)?;
    let reader = call.reader().await?;

    if let Some((day, relative)) = night {
        list.arg("night", day.to_string());
        let Some(range) = night_range(call, &mut list, &reader, day).await? else {
            list.use_zone();
            let page = Page::from(Vec::new());
            return Ok(if aggregate.is_some() {
                list.finish_with(page, sample_count)
            } else {
                list.finish(page)
            });
        };
        // The `args` of an earlier reply hold both, and may be passed back.
        if asked.range != range
            && ["start_datetime", "end_datetime"]
                .iter()
                .any(|name| call.args.text(name).is_some())
        {
            return Err(ArgumentError(
                "Give either `night` or `start_datetime` and `end_datetime`.".to_owned(),
            )
            .into());
        }
        asked = Resolved {
            range,
            used_zone: relative,
            notes: Vec::new(),
        };
        if let Some(pulse) = series_in_place_of_samples(call, &reader, day, range).await? {
            list.times(asked)?;
            return Ok(of_series(call, list, &pulse, aggregate, latest));
        }
    } else if latest && !samples::has_window(call) {
        return samples::newest(call, list, &reader, &HEART_RATE, None).await;
    }
    let range = list.times(asked)?;
    if !latest {
        reader.expect_pulse_of(call.clock.days_touched(range));
        list.expect(Expected::Samples("heart rate"));
    }
    match aggregate {
        Some("hour") => by(Span::Hour, call, list, &reader, range).await,
        Some(_) => by(Span::Day, call, list, &reader, range).await,
        None if latest => samples::newest(call, list, &reader, &HEART_RATE, Some(range)).await,
        None => samples::all(call, list, &reader, &HEART_RATE, range).await,
    }
}

/// The pulse that is part of the night's own document, if an export has that and no samples for the
/// time.
async fn series_in_place_of_samples(
    call: &Call,
    reader: &Reader<'_>,
    day: Date,
    range: TimeRange,
) -> Result<Option<Pulse>, ToolError> {
    if call.source.may_sync()
        || (call.source.extent(&HEART_RATE).is_some() && reader.pulse(range).await?.count() > 0)
    {
        return Ok(None);
    }
    let loaded = Plan::default()
        .need(Night::NEEDS, Days::ending(day, 1))
        .load_from(&call.access(), reader)
        .await?;
    let Some(night) = Night::new(&loaded.records, day).filter(|night| !night.pulse.is_empty())
    else {
        return Ok(None);
    };
    let mut pulse = PulseBuilder::default();
    for sample in &night.pulse {
        pulse.push(
            night.instant(sample.from).as_second(),
            Some(sample.value),
            Some(SERIES_SOURCE),
        );
    }
    Ok(Some(pulse.finish()))
}

#[derive(Serialize)]
struct SeriesRow {
    timestamp: String,
    timestamp_unix: i64,
    bpm: Value,
    source: &'static str,
}

fn of_series(
    call: &Call,
    mut list: List<'_>,
    pulse: &Pulse,
    aggregate: Option<&str>,
    latest: bool,
) -> Reply {
    list.note(format!(
        "The export has no heart rate samples for this night. These are the night's own five-minute series, marked \
         with the source {SERIES_SOURCE}."
    ));
    let sample = |(second, bpm): (i64, f64)| {
        let instant = Timestamp::from_second(second).ok()?;
        let timestamp = instant.display_with_offset(Offset::UTC).to_string();
        let row = SeriesRow {
            timestamp,
            timestamp_unix: instant.as_millisecond(),
            bpm: number(bpm, 1),
            source: SERIES_SOURCE,
        };
        Some(Row::new(
            Position::of_instant(instant),
            fields_of(&row).into(),
        ))
    };
    let mut rows: Vec<Row> = match aggregate {
        Some(span) => rows_by(
            if span == "hour" {
                Span::Hour
            } else {
                Span::Day
            },
            pulse,
            &call.clock.zone,
            call.args.whole("above"),
        ),
        None => pulse
            .runs()
            .flat_map(|run| Vec::from_iter(run.samples()))
            .filter_map(sample)
            .collect(),
    };
    if latest {
        list.arg("latest", true);
        rows.drain(..rows.len().saturating_sub(1));
    }
    rows.retain(|row| list.from().is_none_or(|from| row.position >= *from));
    if aggregate.is_some() {
        list.finish_with(Page::from(rows), sample_count)
    } else {
        list.finish(Page::from(rows))
    }
}

/// The bedtimes of the night that ended on `day`. Without one, the list gets a note on why.
async fn night_range(
    call: &Call,
    list: &mut List<'_>,
    reader: &Reader<'_>,
    day: Date,
) -> Result<Option<TimeRange>, ToolError> {
    let today = call.clock.today();
    // Abroad, the wearer can be a day ahead of their zone.
    if day < EARLIEST_DAY || day > shift(today, 1) {
        return Err(ArgumentError(format!(
            "`night` is {day}, but must be from {EARLIEST_DAY} to today ({today})."
        ))
        .into());
    }
    let documents = reader
        .list(
            &SLEEP,
            sleep_window(Days::single(day)),
            &SleepPeriod::FIELDS,
        )
        .await?;
    let periods = sleep_day(&documents, day)?;
    let documents = of_day(&documents, day);
    let account = SleepAccount::new(&periods);
    let Some(&main) = account.night.first() else {
        list.note(no_night(call, day, documents)?);
        return Ok(None);
    };
    if let Some(note) = documents[main]
        .local_moment()
        .and_then(|moment| call.zone_disagreement(moment))
    {
        list.note(note);
    }
    let unreadable = Error::Unreadable(Unreadable {
        route: SLEEP.route,
        problem: "a night has no readable bedtimes",
    });
    let bedtimes = account
        .night
        .iter()
        .filter_map(|part| periods.periods[*part].bedtimes());
    let night = bedtimes.reduce(|(start, end), (_, later_end)| (start, end.max(later_end)));
    let (start, end) = night
        .filter(|(start, end)| start <= end)
        .ok_or(unreadable)?;
    irregular_days(
        account.irregularities().map(|kind| (kind, day)),
        list.call.clock.today(),
    )
    .into_iter()
    .for_each(|note| list.note(note));
    for place in account.adjoining.iter().take(3) {
        list.note(format!(
            "A shorter sleep adjoins this night, and is not included: {}.",
            describe(&documents[*place])?
        ));
    }
    Ok(Some(TimeRange {
        start: whole_second(start),
        end: whole_second(end),
    }))
}

fn no_night(call: &Call, day: Date, documents: &[Document]) -> Result<String, Error> {
    let why = match day.cmp(&call.clock.today()) {
        _ if !call.source.may_sync() => " in the export",
        Ordering::Less if documents.is_empty() => ": the ring was probably not worn",
        Ordering::Less => "",
        Ordering::Equal => {
            ": probably not synced yet. Opening the Oura app syncs it. No earlier night is last night"
        }
        Ordering::Greater => {
            ": that night is still to come, since a night is dated by the morning it ends"
        }
    };
    let others: Vec<String> = documents
        .iter()
        .take(10)
        .map(describe)
        .collect::<Result<_, _>>()?;
    let others = if others.is_empty() {
        String::new()
    } else {
        format!(" Other periods: {}.", others.join("; "))
    };
    Ok(format!("No main sleep ended on {day}{why}.{others}"))
}

/// With its start as Oura wrote it.
fn describe(document: &Document) -> Result<String, Error> {
    let period: SleepPeriod = document.view()?;
    let fields: Value = document.view()?;
    let minutes = period
        .minutes_asleep()
        .map_or_else(|| "?".to_owned(), |minutes| format!("{minutes:.0}"));
    let kind = period.bedtime_end.map_or("unfinished", |_| {
        period.kind.as_deref().unwrap_or("no type")
    });
    Ok(format!(
        "{minutes} min from {} ({kind})",
        fields["bedtime_start"].as_str().unwrap_or("?")
    ))
}

async fn by(
    span: Span,
    call: &Call,
    list: List<'_>,
    reader: &Reader<'_>,
    range: TimeRange,
) -> Result<Reply, ToolError> {
    let read = |part: TimeRange| async move {
        let (pulse, zone) = (reader.pulse(part).await?, call.clock.zone.clone());
        let above = call.args.whole("above");
        let rows = compute::light(move || rows_by(span, &pulse, &zone, above)).await?;
        Ok(Part::from(rows))
    };
    // Pages of one part must be read in turn, and the parts in flight are all in memory, so they
    // are kept to a few pages each. They grow only past what one reply holds, where the range must
    // be mostly empty.
    let lengths = match span {
        Span::Hour => growing(2, MAX_REQUESTS, LONGEST_PART_DAYS),
        Span::Day => growing(6, 8 * MAX_REQUESTS, LONGEST_PART_DAYS),
    };
    let parts = samples::parts(call, range, list.from(), lengths);
    let parts = parts
        .into_iter()
        .map(|part| (Position::of_instant(part.start), read(part)))
        .collect();
    let page = Page::read(call, list.from(), MAX_REQUESTS, parts).await?;

    let clock = &call.clock;
    Ok(list.finish_with(page, |page| {
        let days = page
            .rows
            .iter()
            .filter(|_| span == Span::Day)
            .map(|row| clock.day_of(row.position.instant()));
        let is_cut = |day: &Date| {
            let whole = clock.whole_days(Days::single(*day));
            whole.start < range.start || whole.end > range.end.min(clock.now)
        };
        let cut = days.filter(is_cut).map(|day| {
            format!("Only part of {day} is covered, so it does not compare with whole days.")
        });
        Additions {
            notes: samples::note_if_empty(call, page)
                .notes
                .into_iter()
                .chain(cut)
                .collect(),
            ..sample_count(page)
        }
    }))
}

fn sample_count(page: &Page) -> Additions {
    let count = page
        .rows
        .iter()
        .filter_map(|row| row.value["samples"].as_u64())
        .sum::<u64>();
    ListFields {
        sample_count: Some(count as usize),
        ..ListFields::default()
    }
    .into()
}

#[derive(Serialize)]
struct BucketRow {
    start: String,
    samples: usize,
    min_bpm: Value,
    avg_bpm: f64,
    max_bpm: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    minutes_above: Option<Value>,
    sources: BTreeMap<String, usize>,
}

fn rows_by(span: Span, pulse: &Pulse, zone: &TimeZone, above: Option<i64>) -> Vec<Row> {
    let minutes = above.map(|limit| pulse.minutes_above(limit as f64, span, zone));
    let rows = pulse.buckets(span, zone).into_iter().map(|bucket| {
        let own = minutes
            .as_ref()
            .map(|minutes| minutes.get(&bucket.start).copied().unwrap_or(0.0));
        row(bucket, own)
    });
    rows.collect()
}

fn row(bucket: Bucket, minutes_above: Option<f64>) -> Row {
    let row = BucketRow {
        start: bucket.start.display_with_offset(bucket.offset).to_string(),
        samples: bucket.samples,
        min_bpm: number(bucket.min_bpm, 1),
        avg_bpm: to_tenths(bucket.avg_bpm),
        max_bpm: number(bucket.max_bpm, 1),
        minutes_above: minutes_above.map(|minutes| number(minutes, 1)),
        sources: bucket.sources,
    };
    Row::new(Position::of_instant(bucket.start), fields_of(&row).into())
}
