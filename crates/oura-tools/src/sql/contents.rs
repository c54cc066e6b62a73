//! Loads what a query's tables are to hold, and notes what its reader should know about them.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::try_join_all;
use futures::{StreamExt, stream};
use oura_analysis::{
    Bucket, Course, Irregularity, Metric, Night, Partial, Pulse, Route, Span, metric,
};
use oura_api::MAX_REQUESTS;
use oura_core::{Days, Documents};
use oura_source::compute::{self, Job};
use oura_source::journal::Journal;
use oura_source::{Clock, Reader, SourceError};
use oura_study::{
    Caveat, Loaded, Plan, QueryCaveat, Unread, journal_caveats, odd_days, partial_days, unread,
};

use super::QueryError;
use super::engine::Database;
use super::needs::Needs;
use super::rows::{self, Row};
use super::tables::{
    DAYS, HEART_RATE, HEART_RATE_DAYS, HEART_RATE_HOURS, JOURNAL, JOURNAL_NOTES, NIGHT_SAMPLES,
    TABLES, Table,
};
use crate::ToolError;
use crate::call::Call;

pub(super) static PULSE_TABLES: [&Table; 3] = [&HEART_RATE, &HEART_RATE_HOURS, &HEART_RATE_DAYS];
/// More than this could never fit in SQLite's memory, and would meanwhile fill ours.
const MOST_SAMPLES: usize = 20_000_000;

#[derive(Default)]
pub(super) struct Contents {
    rows: Vec<(&'static Table, Vec<Row>)>,
    samples: Vec<Pulse>,
    /// Their rows are made as they are inserted, since years of them would take much memory.
    nights: Option<(Loaded, Days)>,
    journal: Option<(Arc<Journal>, Days)>,
}

#[derive(Default)]
struct HeartRate {
    samples: Vec<Pulse>,
    hours: Vec<Bucket>,
    days: Vec<Bucket>,
}

impl Contents {
    pub async fn load(
        call: &Arc<Call>,
        needs: &Needs,
        range: Days,
    ) -> Result<(Self, Vec<Caveat>), ToolError> {
        let call = call.clone();
        let mut caveats = Vec::new();
        let journal = (needs.has(&JOURNAL) || needs.has(&JOURNAL_NOTES))
            .then(|| (call.journal.clone(), range));
        if needs.has(&JOURNAL) {
            let metrics = Vec::from_iter(call.journal.columns.iter().map(|column| column.metric));
            caveats.extend(journal_caveats(&call.journal, &metrics));
        }
        // The schema and the journal can be asked for while signed out.
        if needs
            .tables
            .iter()
            .all(|table| [&JOURNAL, &JOURNAL_NOTES].contains(table))
        {
            return Ok((
                Self {
                    journal,
                    ..Self::default()
                },
                caveats,
            ));
        }
        let reader = call.in_time(call.reader()).await?;
        let mut daily = None;
        if needs.has(&DAYS) {
            let metrics: Vec<&Metric> = metric::all()
                .filter(|metric| needs.reads(&DAYS, metric.name))
                .collect();
            let loaded = Plan::default()
                .metrics(&metrics, range)
                .load_from(&call.access(), &reader)
                .await?;
            loaded.require_any(&metrics)?;
            daily = Some((metrics, loaded));
        }
        let mut nights = None;
        if needs.has(&NIGHT_SAMPLES) {
            let loaded = Plan::default()
                .need(Course::NEEDS, range)
                .load_from(&call.access(), &reader)
                .await?;
            loaded.require(Course::NEEDS)?;
            nights = Some((loaded, range));
        }
        let documents = call.in_time(documents(&reader, needs, range)).await?;
        let mut heart = HeartRate::default();
        if PULSE_TABLES.iter().any(|table| needs.has(table)) {
            heart = heart_rate(&call, &reader, needs, range).await?;
            let today = call.clock.today();
            if heart
                .days
                .last()
                .is_some_and(|bucket| call.clock.day_of(bucket.start) == today)
            {
                caveats.push(Caveat::Query(QueryCaveat::PartOfToday));
            }
        }

        let deadline = call.computing_deadline();
        let make_rows = move |job: &Job| {
            let mut rows = Vec::new();
            if let Some((metrics, loaded)) = daily {
                caveats.extend(caveats_on_days(&loaded, &metrics, range));
                rows.push((
                    &DAYS,
                    rows::of_days(range, &metrics, |metric, day| {
                        Some(
                            loaded
                                .reading(metric, day)
                                .filter(|reading| reading.partial.is_none())?
                                .value,
                        )
                    }),
                ));
            }
            let mut irregularities = rows::Irregularities::default();
            let zone = call.clock.zone.clone();
            // The sandbox's dates may lie outside the range, and its documents count all the same.
            let listed = if call.source.has_true_dates() {
                range
            } else {
                Days::ALL
            };
            for (table, documents) in documents {
                job.checkpoint()?;
                rows.push((
                    table,
                    rows::of_documents(table, &documents, listed, &zone, &mut irregularities)?,
                ));
            }
            let oddities = [
                (
                    irregularities.has_repeated_workouts,
                    QueryCaveat::RepeatedWorkouts,
                ),
                (
                    irregularities
                        .of_sleep
                        .contains(&Irregularity::OverlappingSleeps),
                    QueryCaveat::OverlappingSleeps,
                ),
                (
                    irregularities.of_sleep.contains(&Irregularity::SplitNight),
                    QueryCaveat::SplitNights,
                ),
            ];
            caveats.extend(
                oddities
                    .into_iter()
                    .filter(|(applies, _)| *applies)
                    .map(|(_, caveat)| Caveat::Query(caveat)),
            );
            rows.push((
                &HEART_RATE_HOURS,
                rows::of_buckets(&HEART_RATE_HOURS, &heart.hours),
            ));
            rows.push((
                &HEART_RATE_DAYS,
                rows::of_buckets(&HEART_RATE_DAYS, &heart.days),
            ));
            rows.retain(|(_, rows)| !rows.is_empty());
            Ok((
                Self {
                    rows,
                    samples: heart.samples,
                    nights,
                    journal,
                },
                caveats,
            ))
        };
        compute::job(Some(deadline), make_rows).await?
    }

    pub fn database(
        &self,
        needs: &Needs,
        clock: &Clock,
        job: &Job,
    ) -> Result<Database, QueryError> {
        let mut database = Database::new(&TABLES, clock)?;
        for (table, rows) in &self.rows {
            job.checkpoint()?;
            database.insert(table, rows)?;
        }
        if let Some((loaded, range)) = &self.nights {
            for day in range.iter() {
                let Some(night) = Night::in_five_minute_steps(&loaded.records, day) else {
                    continue;
                };
                job.checkpoint()?;
                database.insert(&NIGHT_SAMPLES, &rows::of_night(day, &night, &clock.zone))?;
            }
        }
        if let Some((journal, range)) = &self.journal {
            for notes in journal.notes().filter(|_| needs.has(&JOURNAL_NOTES)) {
                job.checkpoint()?;
                let texts = notes.texts.iter().filter(|(day, _)| range.contains(*day));
                let rows = texts.map(|(day, text)| {
                    vec![
                        day.to_string().into(),
                        notes.name.clone().into(),
                        text.clone().into(),
                    ]
                });
                database.insert(&JOURNAL_NOTES, &Vec::from_iter(rows))?;
            }
            for column in journal.columns.iter().filter(|_| needs.has(&JOURNAL)) {
                job.checkpoint()?;
                database.insert(&JOURNAL, &rows::of_column(column, *range))?;
            }
        }
        if needs.has(&HEART_RATE) {
            database.insert_samples(&self.samples, needs, &clock.zone, job)?;
        }
        Ok(database)
    }
}

async fn documents(
    reader: &Reader<'_>,
    needs: &Needs,
    range: Days,
) -> Result<Vec<(&'static Table, Documents)>, SourceError> {
    let mut reads = Vec::new();
    for table in needs.tables.iter().copied() {
        let Some(collection) = table.collection else {
            continue;
        };
        reads.push(async move {
            let route = [Route::Sleep, Route::Workout]
                .into_iter()
                .find(|route| route.name() == collection.route);
            let days = route.map_or(range, |route| route.reads(range));
            let parts = reader.list_days(collection, &table.fields(), days).await?;
            Ok::<_, SourceError>((table, Documents::from(parts.concat())))
        });
    }
    try_join_all(reads).await
}

/// Part by part, so that hours and days are summed up without all of their samples being in memory.
async fn heart_rate(
    call: &Call,
    reader: &Reader<'_>,
    needs: &Needs,
    range: Days,
) -> Result<HeartRate, ToolError> {
    reader.expect_pulse_of(range);
    let wanted = PULSE_TABLES.map(|table| needs.has(table));
    let read = |part: Days| async move {
        let (pulse, zone) = (
            reader.pulse(call.clock.whole_days(part)).await?,
            call.clock.zone.clone(),
        );
        let [has_samples, has_hours, has_days] = wanted;
        let sum_up = move |_: &Job| HeartRate {
            hours: if has_hours {
                pulse.buckets(Span::Hour, &zone)
            } else {
                Vec::new()
            },
            days: if has_days {
                pulse.buckets(Span::Day, &zone)
            } else {
                Vec::new()
            },
            samples: if has_samples { vec![pulse] } else { Vec::new() },
        };
        Ok::<_, ToolError>(compute::job(None, sum_up).await?)
    };
    let length = call.source.heart_rate_part_days().unwrap_or(range.count());
    let reads: Vec<_> = Days {
        first: range.first,
        last: range.last,
    }
    .split(std::iter::repeat(length))
    .map(read)
    .collect();
    let mut parts = stream::iter(reads).buffered(MAX_REQUESTS);
    let (mut all, mut count) = (HeartRate::default(), 0);
    while let Some(part) = call.in_time(async { Ok(parts.next().await) }).await? {
        let mut part = part?;
        count += part.samples.iter().map(Pulse::count).sum::<usize>();
        if count > MOST_SAMPLES {
            return Err(QueryError::TooMuchMemory.into());
        }
        all.samples.append(&mut part.samples);
        all.hours.append(&mut part.hours);
        all.days.append(&mut part.days);
    }
    Ok(all)
}

fn caveats_on_days(loaded: &Loaded, metrics: &[&Metric], range: Days) -> Vec<Caveat> {
    let mut caveats = unread(loaded);
    let mut null_columns: BTreeMap<Unread, Vec<&str>> = BTreeMap::new();
    for metric in metrics {
        if let Some(unread) = loaded.unread(metric.needs()) {
            null_columns.entry(unread).or_default().push(metric.name);
        }
    }
    caveats.extend(
        null_columns
            .into_iter()
            .map(|(unread, names)| Caveat::Query(QueryCaveat::NullColumns(unread, names))),
    );
    for partial in [Partial::Unfinished, Partial::Unworn, Partial::NoNight] {
        let days = partial_days(loaded, metrics, range, partial);
        caveats.extend(
            (!days.is_empty()).then_some(Caveat::Query(QueryCaveat::NullDays(partial, days))),
        );
    }
    caveats.extend(odd_days(loaded, metrics, range));
    caveats
}
