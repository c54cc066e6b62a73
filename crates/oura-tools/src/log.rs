//! `log_entry`, the one tool that writes. It only ever adds rows to the owner's log.

use std::sync::Arc;

use jiff::civil::{Date, Time};
use oura_core::sanitise::{is_active, quoted, visible};
use oura_core::{ACTIVITY_DAY_HOUR, EARLIEST_DAY, shift};
use oura_history::journal::limits;
use oura_history::journal::log::{Addition, End, Entry, EntryKind, Phrase};
use oura_source::journal::today_of;
use oura_source::{Clock, SourceKind, compute};
use oura_study::{Caveat, LogStudy, NameProgress};
use serde::Serialize;
use serde_json::Value;

use crate::call::Call;
use crate::insights::request::Request;
use crate::reply::{Body, Reply, number};
use crate::request::{Args, ArgumentError, Kind, Param, day_from};
use crate::tool::{Tool, ToolError};

const MOST_NAMES: usize = 60;
const EVENING_BEFORE: [&str; 3] = ["last night", "last evening", "yesterday evening"];
const OTHER_DAYS: [&str; 4] = ["yesterday", "today", "tonight", "this morning"];

pub static TOOL: Tool = Tool {
    name: "log_entry",
    title: "Log a habit or a symptom",
    description: "Adds what the user says they did, took or felt to their own log, and never to Oura. Analyses then know each \
        name as journal:NAME. Log only what the user tells you, and reuse the `names` of earlier replies. An entry may have \
        its own kind, and end in `last night` or `today`: [\"wine 2 glasses last night\", \"symptom: hangover today\"]. For \"I started X\", give \
        end_date=ongoing; `X 0` on a later day ends it.",
    params: &[
        Param::new(
            "entries",
            Kind::Phrases,
            "Each a name with an optional value and unit: wine 2 glasses, migraine, mood 3",
        ),
        Param::new(
            "date",
            Kind::Text,
            "Default: today. `last night` is the evening before",
        ),
        Param::new(
            "end_date",
            Kind::Text,
            "For each day up to this one, or `ongoing`",
        ),
        Param::new("time", Kind::Text, "HH:MM"),
        Param::new(
            "kind",
            Kind::Choice(|| EntryKind::ALL.map(|kind| kind.name().to_owned()).into()),
            "A day without a habit or symptom is none; without a reading, unknown. Default: habit, unless the name shows another",
        ),
        Param::new("note", Kind::Text, "The user's own words"),
        Param::new("undo", Kind::Text, "The id of an earlier call to withdraw"),
    ],
    run: |call| Box::pin(run(call)),
};

#[derive(Serialize)]
struct LogReply<'a> {
    id: Option<&'a str>,
    recorded: Vec<Recorded<'a>>,
    withdrawn: Vec<EntryFields<'a>>,
    names: &'a [String],
}

#[derive(Serialize)]
struct EntryFields<'a> {
    name: &'a str,
    value: Option<Value>,
    unit: &'a str,
    kind: &'static str,
    date: Date,
    end_date: String,
}

#[derive(Serialize)]
struct Recorded<'a> {
    #[serde(flatten)]
    entry: EntryFields<'a>,
    metric: Option<&'static str>,
    /// The morning of the first night that it bears on.
    night: Date,
    days_logged: usize,
    more_entries_needed: usize,
}

impl<'a> From<&'a Entry> for EntryFields<'a> {
    fn from(entry: &'a Entry) -> Self {
        Self {
            name: &entry.name,
            value: entry.value.map(|value| number(value, 6)),
            unit: &entry.unit,
            kind: entry.kind.name(),
            date: entry.date,
            end_date: match entry.end {
                End::On(last) => last.to_string(),
                End::Ongoing => "ongoing".to_owned(),
            },
        }
    }
}

async fn run(call: &Arc<Call>) -> Result<Reply, ToolError> {
    let Some(log) = call.journals.log.clone() else {
        return Err(ArgumentError(
            "The sandbox has no log. To try logging, start the server with --demo.".to_owned(),
        )
        .into());
    };
    let (addition, today, path) = (
        read(&call.args, &call.clock)?,
        today_of(&call.clock),
        log.path(),
    );
    let added = compute::unqueued(move || log.add(addition, &today)).await??;
    let journal = call.journals.current(&call.clock).await?;
    let study = LogStudy::new(added, journal.columns_from(&path));
    let figures = LogReply {
        id: study.added.id.as_deref(),
        recorded: study.progress.iter().map(recorded).collect(),
        withdrawn: study
            .added
            .withdrawn
            .iter()
            .flatten()
            .map(EntryFields::from)
            .collect(),
        names: &study.names[..study.names.len().min(MOST_NAMES)],
    };
    let mut request = Request::new(call);
    request.uses_zone = true;
    let caveats = Vec::from_iter((call.source.kind == SourceKind::Demo).then_some(Caveat::DemoLog));
    let told = oura_words::log::told(&study, request.calendar()).with_caveats(&caveats);
    Ok(request
        .reply_as_told(&told, &figures, Body::records(&figures.recorded))
        .into())
}

fn recorded(progress: &NameProgress) -> Recorded<'_> {
    Recorded {
        entry: (&progress.entry).into(),
        metric: progress.metric.map(|metric| metric.name),
        night: progress.entry.night(),
        days_logged: progress.days,
        more_entries_needed: progress.more_entries,
    }
}

fn read(args: &Args, clock: &Clock) -> Result<Addition, ArgumentError> {
    let texts = args.list("entries").unwrap_or_default();
    if texts.is_empty() && args.text("note").is_none() && args.text("undo").is_none() {
        return Err(ArgumentError("Give `entries`, such as [\"wine 2 glasses\"], a `note`, or the id of a call to `undo`.".to_owned()));
    } else if texts.len() > limits::LOG_ENTRIES_A_CALL {
        return Err(ArgumentError(format!(
            "One call takes at most {} `entries`. Make several.",
            limits::LOG_ENTRIES_A_CALL
        )));
    }
    let time = args.text("time").map(read_time).transpose()?;
    let mut phrases = Vec::new();
    for text in texts {
        let (own_kind, rest) = match text
            .split_once(':')
            .map(|(kind, rest)| (EntryKind::named(kind.trim()), rest))
        {
            Some((Some(kind), rest)) => (Some(kind), rest),
            _ => (None, text),
        };
        let (rest, own_day) = split_day(rest);
        let phrase = Phrase::parse(rest).map_err(|error| {
            ArgumentError(format!(
                "The entry {} {error} Nothing was logged.",
                quoted(text)
            ))
        })?;
        let kind = own_kind.or_else(|| EntryKind::named(args.text("kind")?));
        let day = own_day.or(args.text("date"));
        let date = match phrase.is_of_a_night() {
            true => read_morning(day, clock)?,
            false => read_day(day, time, clock)?,
        };
        phrases.push((phrase, kind, date, read_end(args, date, clock)?));
    }
    let note = match args.text("note") {
        Some(note) if note.chars().count() > limits::LOG_NOTE_CHARACTERS => {
            return Err(ArgumentError(format!(
                "`note` is over {} characters long. Shorten it. Nothing was logged.",
                limits::LOG_NOTE_CHARACTERS
            )));
        }
        Some(note) => Some((
            visible(note).replace(is_active, " "),
            read_day(args.text("date"), time, clock)?,
        )),
        None => None,
    };
    Ok(Addition {
        phrases,
        time,
        note,
        undo: args.text("undo").map(str::to_lowercase),
        now: clock.now,
    })
}

/// An entry without the day that it ends in, and that day.
fn split_day(text: &str) -> (&str, Option<&'static str>) {
    let split = |day: &'static str| {
        let (rest, end) = text.split_at_checked(text.len().checked_sub(day.len())?)?;
        (end.eq_ignore_ascii_case(day) && rest.ends_with(' ')).then_some((rest, Some(day)))
    };
    EVENING_BEFORE
        .into_iter()
        .chain(OTHER_DAYS)
        .find_map(split)
        .unwrap_or((text, None))
}

fn read_time(text: &str) -> Result<Time, ArgumentError> {
    let formats = ["%H:%M", "%H:%M:%S", "%I:%M%p", "%I%p"];
    let time = formats
        .into_iter()
        .find_map(|format| Time::strptime(format, text.replace(' ', "")).ok());
    time.ok_or_else(|| ArgumentError::invalid("time", text, "a time of day, such as 21:30"))
}

/// For an entry on how a night went. That is the latest night, unless a day is given.
fn read_morning(text: Option<&str>, clock: &Clock) -> Result<Date, ArgumentError> {
    let word = text.map(|text| text.to_lowercase().replace('_', " "));
    match word.as_deref() {
        None | Some("tonight") => Ok(clock.today()),
        Some(word) if EVENING_BEFORE.contains(&word) => Ok(clock.today()),
        Some(_) => read_day(text, Some(Time::constant(12, 0, 0, 0)), clock),
    }
}

/// As in any journal, the small hours belong to the evening before.
fn read_day(text: Option<&str>, time: Option<Time>, clock: &Clock) -> Result<Date, ArgumentError> {
    let today = clock.today();
    let word = text.map(|text| text.to_lowercase().replace('_', " "));
    let (day, time) = match word.as_deref() {
        Some(word) if EVENING_BEFORE.contains(&word) => return Ok(shift(today, -1)),
        Some("this morning") => return Ok(today),
        None | Some("tonight") => {
            let now = clock.zone.to_datetime(clock.now).time();
            (today, Some(time.map_or(now, |time| time.min(now))))
        }
        Some(_) => {
            let text = text.unwrap_or_default();
            let own = text
                .parse::<jiff::civil::DateTime>()
                .ok()
                .map(|moment| moment.time())
                .filter(|time| *time != Time::midnight());
            (day_from("date", text, clock)?.0, time.or(own))
        }
    };
    let day = shift(
        day,
        -i64::from(time.is_some_and(|time| time.hour() < ACTIVITY_DAY_HOUR)),
    );
    match (EARLIEST_DAY..=today).contains(&day) {
        true => Ok(day),
        false => Err(ArgumentError(format!(
            "`date` is {day}, but must be from {EARLIEST_DAY} to today ({today}). Nothing was logged."
        ))),
    }
}

fn read_end(args: &Args, first: Date, clock: &Clock) -> Result<End, ArgumentError> {
    let last = match args.text("end_date") {
        None => first,
        Some(text) if text.eq_ignore_ascii_case("ongoing") => return Ok(End::Ongoing),
        Some(text) if EVENING_BEFORE.contains(&text.to_lowercase().as_str()) => {
            shift(clock.today(), -1)
        }
        Some(text) => day_from("end_date", text, clock)?.0,
    };
    match (first..=clock.today()).contains(&last) {
        true => Ok(End::On(last)),
        false => Err(ArgumentError(format!(
            "`end_date` is {last}, but must be from {first} to today, or `ongoing`. Nothing was logged."
        ))),
    }
}
