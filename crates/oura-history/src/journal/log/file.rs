//! The log's bytes with one more call in them.

use std::collections::BTreeSet;
use std::io::Read;

use jiff::civil::{Date, Time};
use jiff::{SignedDuration, Timestamp};
use oura_core::sanitise::{defused, quoted, tag};
use sha2::{Digest, Sha256};

use super::LogError;
use super::phrase::{Phrase, implied_kind};
use super::rows::{End, Entry, EntryKind, FORMAT, HEADINGS, ONGOING, Rows, UNDO, VERSION};
use crate::formats::table::text;
use crate::journal::names::name_of;
use crate::journal::numbers::are_one_unit;
use crate::journal::{Fault, Today, limits};

/// It makes a spreadsheet take the file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The date of the row that has the version. However a spreadsheet rewrites it, it shows whether
/// the day or the month comes first.
const TELLING_DATE: &str = "2024-12-31";
/// No spreadsheet makes a number, a date or a word of these.
const ID_LETTERS: &[u8; 16] = b"bcdfghjkmnpqrstv";

/// What one call adds.
pub struct Addition {
    /// Each with the kind that it was given, its day, and its end.
    pub phrases: Vec<(Phrase, Option<EntryKind>, Date, End)>,
    pub time: Option<Time>,
    /// With its day.
    pub note: Option<(String, Date)>,
    /// The id of a call to withdraw.
    pub undo: Option<String>,
    pub now: Timestamp,
}

pub struct Added {
    /// Nothing, for a call that only withdraws.
    pub id: Option<String>,
    pub entries: Vec<Entry>,
    /// Those of `entries` that keep another kind than they were given.
    pub kept_kinds: Vec<Entry>,
    /// Those of `entries` whose name was already logged for one of their days.
    pub repeats: Vec<Entry>,
    /// Those of `entries` that stop an ongoing one.
    pub stops: Vec<Entry>,
    /// Those of `entries` whose amount takes the place of an ongoing one's.
    pub replacements: Vec<Entry>,
    /// Those of `entries` whose name now has entries both with an amount and without.
    pub mixed: Vec<Entry>,
    /// The entries of the call that it withdrew. Nothing, if that was withdrawn already.
    pub withdrawn: Option<Vec<Entry>>,
}

pub(super) fn extended(
    bytes: &[u8],
    addition: Addition,
    today: &Today,
) -> Result<(Vec<u8>, Added), LogError> {
    let mut rows = Rows::read(bytes, today)?;
    let now = addition.now.to_string();
    let mut lines = Vec::new();
    let mut added = Added {
        id: None,
        entries: Vec::new(),
        kept_kinds: Vec::new(),
        repeats: Vec::new(),
        stops: Vec::new(),
        replacements: Vec::new(),
        mixed: Vec::new(),
        withdrawn: None,
    };
    if let Some(id) = addition
        .undo
        .as_ref()
        .filter(|id| !rows.withdrawn.contains(*id))
    {
        if !rows.ids.contains(id) {
            return Err(LogError::NoSuchCall(quoted(id)));
        }
        added.withdrawn = Some(
            rows.entries
                .extract_if(.., |(own, _)| own == id)
                .map(|(_, entry)| entry)
                .collect(),
        );
        lines.push(
            [
                &today.date.to_string(),
                "",
                "",
                "",
                "",
                "",
                UNDO,
                "",
                id,
                &now,
            ]
            .map(str::to_owned),
        );
    }
    if !addition.phrases.is_empty() || addition.note.is_some() {
        let id = new_id(&rows, bytes, &now);
        let time = addition
            .time
            .map(|time| time.strftime("%H:%M").to_string())
            .unwrap_or_default();
        let (mut note, noted_day) = addition.note.unwrap_or((String::new(), today.date));
        if addition.phrases.is_empty() {
            lines.push(
                [
                    &noted_day.to_string(),
                    "",
                    &time,
                    "",
                    "",
                    "",
                    "",
                    &defused(&note),
                    &id,
                    &now,
                ]
                .map(str::to_owned),
            );
        }
        for (phrase, kind, date, end) in addition.phrases {
            let entry = resolved(phrase, kind, date, end, &rows)?;
            added.kept_kinds.extend(
                kind.filter(|kind| *kind != entry.kind)
                    .map(|_| entry.clone()),
            );
            added
                .repeats
                .extend(is_a_repeat(&entry, &rows, today.date).then(|| entry.clone()));
            match (entry.value, is_ongoing(&entry, &rows)) {
                (Some(0.0), true) => added.stops.push(entry.clone()),
                (Some(_), true) if entry.end != End::Ongoing => {
                    added.replacements.push(entry.clone())
                }
                (_, false) if is_mixed(&entry, &rows) => added.mixed.push(entry.clone()),
                _ => {}
            }
            lines.push(line(&entry, &time, &std::mem::take(&mut note), &id, &now));
            rows.entries.push((id.clone(), entry.clone()));
            added.entries.push(entry);
        }
        check_room(&rows, bytes.len(), lines.len(), addition.now, today.date)?;
        added.id = Some(id);
    }
    Ok((with_lines(bytes, &rows, lines)?, added))
}

/// With the name, the kind and the unit that the log already has for it.
fn resolved(
    phrase: Phrase,
    kind: Option<EntryKind>,
    date: Date,
    end: End,
    rows: &Rows,
) -> Result<Entry, LogError> {
    let Phrase {
        text,
        mut name,
        mut value,
        mut unit,
    } = phrase;
    let named = |key: &str| {
        rows.entries
            .iter()
            .map(|(_, entry)| entry)
            .find(|entry| entry.key() == key)
    };
    if named(&name_of(&text)).is_some() {
        (name, value, unit) = (text, None, String::new());
    } else if let Some((denial, rest)) = name_of(&text).split_once('_')
        && ["no", "stopped"].contains(&denial)
        && let Some(known) = named(rest).filter(|known| known.kind != EntryKind::Reading)
    {
        (name, value, unit) = (known.name.clone(), Some(0.0), String::new());
    }
    let key = name_of(&name);
    let first = named(&key)
        .or_else(|| named(key.strip_suffix('s')?))
        .or_else(|| named(&format!("{key}s")));
    let kind = first
        .map(|first| first.kind)
        .or(kind)
        .unwrap_or_else(|| implied_kind(&name, value, &unit));
    let name = first.map_or(name, |first| first.name.clone());
    let refuse = |cause: String| Err(LogError::Entry(format!("{} {cause}", tag(&name))));
    let key = name_of(&name);
    let measured = Vec::from_iter(
        rows.entries
            .iter()
            .map(|(_, entry)| entry)
            .filter(|entry| entry.has_an_amount() && entry.key() == key),
    );
    let with_a_unit = measured.iter().find(|entry| !entry.unit.is_empty());
    let earlier = with_a_unit.or(measured.first());
    match (earlier, value) {
        (_, None) if kind == EntryKind::Reading => {
            return refuse("is a reading, and needs a number, as in `mood 3`.".to_owned());
        }
        (_, Some(..0.0)) if kind != EntryKind::Reading => {
            return refuse(
                "cannot be less than none. To take an entry back, give its id as `undo`."
                    .to_owned(),
            );
        }
        (Some(earlier), Some(_))
            if !earlier.unit.is_empty()
                && (unit.is_empty() || are_one_unit(&unit, &earlier.unit)) =>
        {
            unit.clone_from(&earlier.unit)
        }
        (Some(earlier), Some(_)) if !earlier.unit.is_empty() => {
            return refuse(format!(
                "has the unit `{}`. Give it in that, or under another name.",
                earlier.unit
            ));
        }
        (
            Some(Entry {
                value: Some(bare), ..
            }),
            Some(own),
        ) if !unit.is_empty() && own > 10.0 * bare.abs() => {
            return refuse(format!(
                "is kept as a plain number, such as {bare}. Give it on that scale, or under another name."
            ));
        }
        _ => {}
    }
    // Plain numbers that were logged before it had a scale are taken to be on that scale.
    let plain = measured.iter().filter(|entry| entry.unit.is_empty());
    let mut ratings = plain.filter_map(|entry| entry.value).chain(value);
    if let Some(Ok(top)) = unit.strip_prefix("out of ").map(str::parse::<f64>)
        && let Some(rating) = ratings.find(|rating| *rating > top)
    {
        return refuse(format!(
            "would have {rating} {unit}. Keep to one scale, or give another name."
        ));
    }
    Ok(Entry {
        name,
        value,
        unit,
        kind,
        date,
        end,
    })
}

fn is_a_repeat(entry: &Entry, rows: &Rows, today: Date) -> bool {
    namesakes(entry, rows).any(|other| {
        other.end != End::Ongoing && other.days(today).overlap(entry.days(today)).count() > 0
    })
}

fn namesakes<'a>(entry: &Entry, rows: &'a Rows) -> impl Iterator<Item = &'a Entry> {
    let key = entry.key();
    rows.entries
        .iter()
        .map(|(_, other)| other)
        .filter(move |other| other.key() == key)
}

/// Whether an earlier entry of that name still counts on its day.
fn is_ongoing(entry: &Entry, rows: &Rows) -> bool {
    let earlier = namesakes(entry, rows)
        .filter(|other| other.ends_an_ongoing_one() && other.date < entry.date);
    earlier
        .max_by_key(|other| other.date)
        .is_some_and(|latest| latest.value != Some(0.0))
}

fn is_mixed(entry: &Entry, rows: &Rows) -> bool {
    match entry.value {
        None => namesakes(entry, rows).any(Entry::has_an_amount),
        Some(_) => {
            entry.has_an_amount() && namesakes(entry, rows).any(|other| other.value.is_none())
        }
    }
}

fn line(entry: &Entry, time: &str, note: &str, id: &str, now: &str) -> [String; 10] {
    let end = match entry.end {
        End::On(last) if last == entry.date => String::new(),
        End::On(last) => last.to_string(),
        End::Ongoing => ONGOING.to_owned(),
    };
    let value = entry
        .value
        .map(|value| value.to_string())
        .unwrap_or_default();
    [
        &entry.date.to_string(),
        &end,
        time,
        &defused(&entry.name),
        &value,
        &entry.unit,
        entry.kind.name(),
        &defused(note),
        id,
        now,
    ]
    .map(str::to_owned)
}

fn new_id(rows: &Rows, bytes: &[u8], now: &str) -> String {
    let mut digest = Sha256::digest(format!("{now} {}", bytes.len()));
    loop {
        let id = String::from_iter(
            digest[..6]
                .iter()
                .map(|byte| char::from(ID_LETTERS[usize::from(byte % 16)])),
        );
        if !rows.ids.contains(&id) && !rows.withdrawn.contains(&id) {
            return id;
        }
        digest = Sha256::digest(digest);
    }
}

/// `rows` have the new entries already. Withdrawing is never refused.
fn check_room(
    rows: &Rows,
    size: usize,
    new_rows: usize,
    now: Timestamp,
    today: Date,
) -> Result<(), LogError> {
    let recent = rows
        .times
        .iter()
        .filter(|time| now.duration_since(**time).abs() < SignedDuration::from_hours(24));
    let names = BTreeSet::from_iter(rows.entries.iter().map(|(_, entry)| entry.key()));
    let days: i64 = rows
        .entries
        .iter()
        .map(|(_, entry)| entry.days(today).count())
        .sum();
    if recent.count() + new_rows > limits::LOG_ENTRIES_A_DAY {
        Err(LogError::TooFast)
    } else if size > limits::LOG_BYTES {
        Err(LogError::Full(format!(
            "over {} MiB",
            limits::LOG_BYTES >> 20
        )))
    } else if names.len() > limits::LOG_NAMES {
        Err(LogError::Full(format!("over {} names", limits::LOG_NAMES)))
    } else if days as usize > limits::LOG_DAYS {
        Err(LogError::Full(format!(
            "over {} entries, with each span counted on each of its days",
            limits::LOG_DAYS
        )))
    } else {
        Ok(())
    }
}

/// The text that is there, in UTF-8, and then `lines` with its separator and in its columns.
fn with_lines(bytes: &[u8], rows: &Rows, mut lines: Vec<[String; 10]>) -> Result<Vec<u8>, Fault> {
    let mut all = Vec::from(BYTE_ORDER_MARK);
    if rows.columns.is_some() {
        text::lines(bytes)?.read_to_end(&mut all)?;
        all.extend((!all.ends_with(b"\n")).then_some(b'\n'));
    } else {
        let format = [
            TELLING_DATE,
            "",
            "",
            "",
            &VERSION.to_string(),
            "",
            FORMAT,
            "Keep this row. It tells how the file is written.",
            "",
            "",
        ];
        lines.splice(..0, [HEADINGS, format].map(|line| line.map(str::to_owned)));
    }
    let (columns, width) = rows
        .columns
        .unwrap_or((std::array::from_fn(|place| place), HEADINGS.len()));
    let mut writer = csv::WriterBuilder::new()
        .delimiter(rows.separator.unwrap_or(b','))
        .from_writer(all);
    for line in &lines {
        let cell = |column| {
            columns
                .iter()
                .position(|own| *own == column)
                .map_or("", |place| &line[place])
        };
        writer
            .write_record((0..width).map(cell))
            .map_err(std::io::Error::from)?;
    }
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
}
