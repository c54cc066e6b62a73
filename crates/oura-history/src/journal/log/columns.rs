//! The log's entries as columns, and the days on which having none means that there was none.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_analysis::Series;
use oura_core::phrases::some_of;
use oura_core::{Days, days_between, shift};

use super::rows::{End, Entry, EntryKind, Rows};
use crate::journal::column::days::{OfDay, any_yes, by_day};
use crate::journal::kind::{Combine, is_felt};
use crate::journal::names::Name;
use crate::journal::{Column, Fault, Notes, Reading, Role, Scale, Table, limits};

/// A gap between entries is a pause from so many times the usual one, within these bounds.
const TIMES_THE_USUAL_GAP: i64 = 3;
const PAUSE_DAYS: [i64; 2] = [21, 90];
const LEAST_GAPS: usize = 4;
/// A longer span is told from memory, and does not show that the log was kept on its days.
const LONGEST_KEPT_SPAN: i64 = 7;
/// A name that first comes later than this was probably not being logged before.
const LONGEST_LEAD_DAYS: i64 = 14;

pub(super) fn of(rows: &Rows, today: Date) -> Result<Reading, Fault> {
    let entries = Vec::from_iter(
        rows.entries
            .iter()
            .map(|(_, entry)| entry)
            .filter(|entry| entry.date <= today),
    );
    let days: i64 = entries.iter().map(|entry| entry.days(today).count()).sum();
    limits::check(
        days as usize,
        limits::CELLS,
        "entries, with each span counted on each of its days",
    )?;
    let mut by_name: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    for entry in &entries {
        by_name.entry(entry.key()).or_default().push(entry);
    }
    limits::check(by_name.len(), limits::COLUMNS, "names")?;
    let kept = kept_days(&entries, today);
    let mut doubtful: BTreeMap<&str, Vec<Date>> = BTreeMap::new();
    for (_, name, day) in &rows.unread {
        doubtful
            .entry(name)
            .or_default()
            .extend(day.filter(|day| *day <= today));
    }
    let columns = Vec::from_iter(by_name.iter().map(|(name, entries)| {
        column(
            name,
            entries,
            &kept,
            doubtful.get(name.as_str()).map_or(&[], Vec::as_slice),
            today,
        )
    }));
    let mut notes: BTreeMap<&str, Vec<(Date, String)>> = BTreeMap::new();
    for (name, day, text) in rows.notes.iter().filter(|(_, day, _)| *day <= today) {
        notes
            .entry(if name.is_empty() { "note" } else { name })
            .or_default()
            .push((*day, text.clone()));
    }
    let spans = columns
        .iter()
        .filter_map(|column| column.values.extent(Days::ALL));
    let span = spans
        .chain(notes.values().flatten().map(|(day, _)| Days::single(*day)))
        .reduce(Days::hull);
    let skipped = some_of(rows.unread.iter().map(|(row, ..)| row), 8);
    let table = span.map(|span| Table {
        app: Some(super::APP),
        sheet: None,
        header_row: 1,
        date_heading: "date".to_owned(),
        date_order: None,
        is_long: true,
        rows: entries.len(),
        skipped_rows: rows.unread.len(),
        span,
        columns,
        left_out: Vec::new(),
        notes: notes
            .into_iter()
            .map(|(name, texts)| Notes {
                name: name.to_owned(),
                texts,
            })
            .collect(),
        remarks: Vec::from_iter(
            (!skipped.is_empty())
                .then(|| format!("Skipped, as a cell cannot be read: row {skipped}.")),
        ),
        names: Vec::new(),
    });
    Ok(Reading {
        tables: Vec::from_iter(table),
        unmatched: Vec::new(),
        known_columns: None,
    })
}

/// The days on which the log was being kept. Today is not over, and so is never among them.
fn kept_days(entries: &[&Entry], today: Date) -> Vec<Date> {
    let short = entries
        .iter()
        .filter(|entry| entry.end != End::Ongoing)
        .map(|entry| entry.days(today))
        .filter(|days| days.count() <= LONGEST_KEPT_SPAN);
    let days = Vec::from_iter(BTreeSet::from_iter(short.flat_map(Days::iter)));
    let mut gaps = Vec::from_iter(days.windows(2).map(|pair| days_between(pair[0], pair[1])));
    gaps.sort_unstable();
    let usual = if gaps.len() < LEAST_GAPS {
        0
    } else {
        gaps[gaps.len() / 2]
    };
    let longest = (TIMES_THE_USUAL_GAP * usual).clamp(PAUSE_DAYS[0], PAUSE_DAYS[1]);
    let stretches = days.chunk_by(|a, b| days_between(*a, *b) <= longest);
    stretches
        .flat_map(|days| {
            Days {
                first: days[0],
                last: days[days.len() - 1].min(shift(today, -1)),
            }
            .iter()
        })
        .collect()
}

/// Each day of each entry, with its value if it has one. An ongoing entry lasts until the next, or
/// until an entry of 0. Another amount on one of its days takes its place for that day.
fn by_entry(entries: &[&Entry], today: Date) -> Vec<OfDay> {
    let (ongoing, others): (Vec<&Entry>, Vec<&Entry>) =
        entries.iter().partition(|entry| entry.end == End::Ongoing);
    let ends = BTreeSet::from_iter(
        entries
            .iter()
            .filter(|entry| entry.ends_an_ongoing_one())
            .map(|entry| entry.date),
    );
    let mut standing = Vec::new();
    for entry in ongoing {
        let next = ends.range(shift(entry.date, 1)..).next();
        let days = Days {
            first: entry.date,
            last: next.map_or(today, |next| shift(*next, -1)),
        };
        standing.extend(days.iter().map(|day| (day, entry.value)));
    }
    let standing_days = BTreeSet::from_iter(standing.iter().map(|(day, _)| *day));
    let mut all = Vec::from_iter(
        others
            .iter()
            .flat_map(|entry| entry.days(today).iter().map(|day| (day, entry.value))),
    );
    all.retain(|(day, value)| value.is_some() || !standing_days.contains(day));
    let replaced = BTreeSet::from_iter(all.iter().map(|(day, _)| *day));
    all.extend(
        standing
            .into_iter()
            .filter(|(day, _)| !replaced.contains(day)),
    );
    all
}

/// `entries` are all of one name, the first logged first.
fn column(name: &str, entries: &[&Entry], kept: &[Date], doubtful: &[Date], today: Date) -> Column {
    let first = entries[0];
    let mut values = by_entry(entries, today);
    let has_a_standing_amount = entries
        .iter()
        .any(|entry| entry.end == End::Ongoing && entry.has_an_amount());
    let bare = entries
        .iter()
        .filter(|entry| entry.value.is_none() && !has_a_standing_amount)
        .count();
    let measured = Vec::from_iter(entries.iter().filter(|entry| entry.has_an_amount()));
    let (role, combine) = match first.kind {
        EntryKind::Reading => (Role::Reading, Combine::Mean),
        _ if measured.len() <= bare => (Role::Event, Combine::Highest),
        EntryKind::Habit => (Role::Amount, Combine::Sum),
        EntryKind::Symptom => (Role::Reading, Combine::Highest),
    };
    if role == Role::Event {
        values = values
            .into_iter()
            .map(|(day, value)| (day, Some(f64::from(value != Some(0.0)))))
            .collect();
    }
    let without_an_amount = values.iter().filter(|(_, value)| value.is_none());
    let without_an_amount = BTreeSet::from_iter(without_an_amount.map(|(day, _)| *day));
    values.extend(doubtful.iter().map(|day| (*day, None)));
    let is_blank_none = first.kind != EntryKind::Reading;
    let mut nones = BTreeSet::from_iter(days_of_none(entries, kept).iter().copied());
    nones.extend(stopped_days(entries, today));
    let nones = nones.into_iter().filter(|_| is_blank_none);
    let values: Series = by_day(values, nones, |of_day| {
        if role == Role::Event {
            any_yes(of_day)
        } else {
            combine.of(of_day)
        }
    });
    let unit = measured
        .iter()
        .find(|entry| !entry.unit.is_empty())
        .filter(|_| role != Role::Event)
        .map(|entry| entry.unit.clone())
        .unwrap_or_default();
    Column {
        name: name.to_owned(),
        label: first.name.clone(),
        alias: name.to_owned(),
        group: None,
        role,
        is_blank_none,
        is_morning: first.is_of_a_night(),
        is_outcome: first.is_of_a_night()
            || first.kind == EntryKind::Symptom
            || first.kind == EntryKind::Reading && is_felt(&Name::new(name, 0)),
        is_undecided: false,
        scale: if unit == "min" {
            Scale::Minutes
        } else {
            Scale::Plain
        },
        unit,
        days_without_amount: without_an_amount
            .into_iter()
            .filter(|day| values.get(*day).is_none())
            .collect(),
        values,
        unreadable: doubtful.len(),
        remarks: Vec::new(),
    }
}

/// Whoever has stopped an ongoing habit is without it from then on, as they were with it before.
fn stopped_days(entries: &[&Entry], today: Date) -> impl Iterator<Item = Date> {
    let ongoing = entries.iter().filter(|entry| entry.end == End::Ongoing);
    let began = ongoing.map(|entry| entry.date).min();
    let stops = entries
        .iter()
        .filter(|entry| entry.value == Some(0.0) && began.is_some_and(|began| began < entry.date));
    let stopped = stops.map(|entry| entry.date).min();
    let last = shift(today, -1);
    stopped
        .into_iter()
        .flat_map(move |first| Days { first, last }.iter())
}

/// Those of `kept` on which this name was being logged. Whoever says when something began has
/// also said that it was not so before.
fn days_of_none<'a>(entries: &[&Entry], kept: &'a [Date]) -> &'a [Date] {
    let Some(earliest) = entries.iter().min_by_key(|entry| entry.date) else {
        return &[];
    };
    let earlier = kept.partition_point(|day| *day < earliest.date);
    let is_from_the_start = kept
        .first()
        .is_some_and(|first| days_between(*first, earliest.date) <= LONGEST_LEAD_DAYS);
    if is_from_the_start || earliest.end != End::On(earliest.date) {
        kept
    } else {
        &kept[earlier..]
    }
}
