//! Daylio, Loop Habit Tracker and Whoop's journal.

use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;

use super::{App, Line, Rows, parts};
use crate::journal::Fault;
use crate::journal::kind::{Absent, Kind};
use crate::journal::layout::Layout;
use crate::journal::names::name_of;
use crate::journal::sheet::{Cell, Sheet, Value};
use crate::journal::things::Things;
use crate::journal::time::Stamp;

pub(super) static DAYLIO: App = App {
    name: "Daylio",
    date: &["full_date", "date"],
    marks: &[&["weekday"], &["mood"], &["activities"]],
    // An entry for an earlier day keeps the time at which it was typed.
    stamp: Stamp::Ignored,
    read: daylio,
};

/// From the worst to the best.
const MOODS: [[&str; 5]; 3] = [
    ["awful", "bad", "meh", "good", "rad"],
    ["malissimo", "male", "così così", "bene", "alla grande"],
    ["horrible", "mauvais", "mouais", "bien", "super"],
];

fn daylio<'a>(rows: &Rows<'a, '_>, things: &mut Things<'a>) -> Result<(), Fault> {
    let [moods, activities, scales] =
        [&["mood"], &["activities"], &["scales"]].map(|heading| rows.column(heading));
    let noted = Kind::EVENT.absent(Absent::NoneIfRow);
    let rank = |mood: &str, language: &[&str; 5]| {
        language.iter().position(|own| *own == mood.to_lowercase())
    };
    // "super" is the best mood in French, and anyone's own in another language.
    let language = MOODS.iter().rev().max_by_key(|language| {
        rows.lines()
            .filter(|line| rank(line.text(moods), language).is_some())
            .count()
    });
    let mut unscored = Vec::new();
    for line in rows.lines() {
        let mood = line.text(moods);
        match language.and_then(|language| rank(mood, language)) {
            Some(rank) => drop(things.add(
                "Mood",
                Kind::READING.outcome(),
                line.item(Cell::Number(rank as f64 + 1.0)),
            )?),
            None if mood.is_empty() => {}
            None => {
                things
                    .add(&format!("Mood: {mood}"), noted.outcome(), line.yes())?
                    .alias = Some(name_of(mood));
                unscored.extend((!unscored.contains(&mood)).then_some(mood));
            }
        }
        for activity in parts(line.text(activities)) {
            things.add(activity, noted, line.yes())?;
        }
        for (name, value) in parts(line.text(scales)).filter_map(|scale| scale.rsplit_once(':')) {
            let value = value.split('/').next().unwrap_or_default().trim();
            things.add(name.trim(), Kind::READING, line.item(Cell::Text(value)))?;
        }
    }
    if !unscored.is_empty() {
        things.remarks.push(format!("Daylio does not export the rank of a mood of your own, so these are unscored, and each is an event: {}.", some_of(unscored.into_iter().map(quoted), 8)));
    }
    Ok(())
}

pub(super) static WHOOP: App = App {
    name: "Whoop",
    date: &["cycle_start_time", "startzeit_des_zyklus"],
    marks: &[
        &["question_text", "fragetext"],
        &["answered_yes", "beantwortet_mit_ja"],
    ],
    stamp: Stamp::SleepOnset,
    read: whoop,
};

const FILLERS: [&str; 12] = [
    "have",
    "had",
    "any",
    "a",
    "did",
    "you",
    "take",
    "consume",
    "consumed",
    "feel",
    "felt",
    "experience",
];

fn whoop<'a>(rows: &Rows<'a, '_>, things: &mut Things<'a>) -> Result<(), Fault> {
    let [questions, answers] = [0, 1].map(|place| rows.column(WHOOP.marks[place]));
    for line in rows.lines().filter(|line| !line.text(questions).is_empty()) {
        let question = line.text(questions);
        let is_felt = ["Feel", "Felt", "Experienc"]
            .iter()
            .any(|start| question.starts_with(start));
        line.copy(
            answers,
            question,
            if is_felt {
                Kind::EVENT.outcome()
            } else {
                Kind::EVENT
            },
            things,
        )?;
    }
    for thing in &mut things.each {
        let words = Vec::from_iter(
            thing
                .name
                .name
                .split('_')
                .skip_while(|word| FILLERS.contains(word)),
        );
        thing.alias = Some(words.join("_").replace("alcoholic_drinks", "alcohol"));
    }
    Ok(())
}

pub(super) static LOOP: App = App {
    name: "Loop Habit Tracker",
    date: &[],
    marks: &[],
    stamp: Stamp::Ignored,
    read: loop_habits,
};

const NO_ENTRY: i64 = -1;
const LAPSE: i64 = 0;
/// Not done, and not due either.
const NOT_DUE: i64 = 1;
const DONE: i64 = 2;
const SKIPPED: i64 = 3;

/// Above these codes, it is a number in thousandths.
fn code(value: Value) -> Option<i64> {
    let text = match value {
        Cell::Number(number) if number.fract() == 0.0 => return Some(number as i64),
        Cell::Text(text) => text,
        _ => return None,
    };
    let worded = ["UNKNOWN", "NO", "YES_AUTO", "YES_MANUAL", "SKIP"]
        .iter()
        .position(|word| *word == text);
    worded.map(|place| place as i64 - 1).or_else(|| {
        text.rsplit("value=")
            .next()?
            .trim_end_matches(')')
            .parse()
            .ok()
    })
}

/// Every cell is one of its codes, and some can be nothing else.
pub(super) fn is_of_loop(sheet: &Sheet, layout: &Layout) -> bool {
    let mut has_no_entry = false;
    let mut has_done = false;
    for row in &sheet.rows[layout.first_entry..] {
        for (_, value) in sheet.cells(row).filter(|(column, _)| {
            *column != layout.date_column
                && layout
                    .names
                    .get(column)
                    .is_none_or(|name| name.name != "notes")
        }) {
            match code(value) {
                Some(NO_ENTRY) => has_no_entry = true,
                Some(DONE) if value == Cell::Text("YES_MANUAL") => return true,
                Some(DONE) => has_done = true,
                Some(LAPSE..=SKIPPED) => {}
                Some(thousandths @ 100..) if thousandths % 10 == 0 => has_done = true,
                _ => return false,
            }
        }
    }
    // A rating of -1 to 2 has gaps, where the app writes every cell of every day.
    let cells = sheet.rows[layout.first_entry..]
        .iter()
        .map(|row| sheet.cells(row).count());
    has_no_entry && has_done && cells.min() >= Some(layout.names.len())
}

fn loop_habits<'a>(rows: &Rows<'a, '_>, things: &mut Things<'a>) -> Result<(), Fault> {
    let habits = Vec::from_iter(
        rows.layout
            .names
            .iter()
            .filter(|(column, name)| **column != rows.layout.date_column && name.name != "notes"),
    );
    let codes = |column: usize| {
        Vec::from_iter(
            rows.lines()
                .filter_map(|line| Some((line, code(line.get(Some(column))?)?))),
        )
    };
    let entered = |codes: &[(Line, i64)]| {
        Vec::from_iter(
            codes
                .iter()
                .filter(|(_, code)| *code != NO_ENTRY)
                .map(|(line, _)| line.day),
        )
    };
    // The file goes on until the day of its export, whenever its owner stopped.
    let last = habits
        .iter()
        .filter_map(|(column, _)| entered(&codes(**column)).into_iter().max())
        .max();
    for (column, name) in habits {
        let codes = codes(*column);
        let first = entered(&codes).into_iter().min();
        let count = |wanted: i64| codes.iter().filter(|(_, code)| *code == wanted).count();
        let is_numeric = codes.iter().any(|(_, code)| *code > SKIPPED);
        let records_lapses = 4 * count(LAPSE) > count(DONE);
        things.place_of(&name.heading)?;
        for &(line, code) in &codes {
            let value = match code {
                NO_ENTRY
                    if is_numeric
                        || records_lapses
                        || first.is_none()
                        || !(first..=last).contains(&Some(line.day)) =>
                {
                    continue;
                }
                SKIPPED => continue,
                NO_ENTRY | LAPSE | NOT_DUE => 0.0,
                DONE if !is_numeric => 1.0,
                thousandths => thousandths as f64 / 1000.0,
            };
            things.add(
                &name.heading,
                if is_numeric {
                    Kind::READING
                } else {
                    Kind::EVENT
                },
                line.item(Cell::Number(value)),
            )?;
        }
    }
    Ok(())
}
