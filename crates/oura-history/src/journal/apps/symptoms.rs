//! Bearable and Visible.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::civil::Date;

use super::{App, Line, Rows, parts};
use crate::journal::Fault;
use crate::journal::kind::{Absent, Combine, Kind, Scale};
use crate::journal::sheet::Cell;
use crate::journal::things::Things;
use crate::journal::time::Stamp;

pub(super) static BEARABLE: App = App {
    name: "Bearable",
    date: &["date_formatted", "date"],
    marks: &[&["category"], &["rating_amount"], &["detail"]],
    stamp: Stamp::Ignored,
    read: bearable,
};

const LEVELS: [&str; 5] = ["none", "little", "moderate", "a lot", "a little"];

fn bearable<'a>(rows: &Rows<'a, '_>, things: &mut Things<'a>) -> Result<(), Fault> {
    let [categories, ratings, details] = [0, 1, 2].map(|place| rows.column(BEARABLE.marks[place]));
    let mut days: BTreeMap<&str, BTreeSet<Date>> = BTreeMap::new();
    // The category of each thing, by its place.
    let mut of_things: Vec<&str> = Vec::new();
    for line in rows.lines() {
        let category = line.text(categories);
        let detail = line.text(details);
        match category {
            // Its last bracket is the rating again, as in "Knee (left) pain (Mild)".
            "Symptom" => {
                let name = detail.rsplit_once(" (").map_or(detail, |(name, _)| name);
                line.copy(
                    ratings,
                    name,
                    Kind::READING
                        .combined(Combine::Highest)
                        .absent(Absent::NoneIfRow)
                        .outcome(),
                    things,
                )?;
            }
            "Mood" | "Energy" => line.copy(ratings, category, Kind::READING.outcome(), things)?,
            "Sleep" => line.copy(
                ratings,
                category,
                Kind::READING.on(Scale::Minutes).morning().outcome(),
                things,
            )?,
            "Sleep quality" => {
                line.copy(ratings, category, Kind::READING.morning().outcome(), things)?
            }
            "Meds/Supplements" => line.copy(
                ratings,
                detail,
                Kind::TOTAL.absent(Absent::NoneIfRow),
                things,
            )?,
            "Health measurements" => line.copy(ratings, detail, Kind::READING, things)?,
            "Food Diary" | "Gratitudes" | "" => {}
            _ if line.get(ratings).is_none() => {
                factors(line, detail, category == "Sleep factors", things)?
            }
            _ => line.copy(ratings, category, Kind::READING, things)?,
        }
        days.entry(category).or_default().insert(line.day);
        of_things.resize(things.each.len(), category);
    }
    // A day without any symptom's row may be a day on which none was rated.
    let days = BTreeMap::from_iter(
        days.into_iter()
            .map(|(category, days)| (category, Arc::<[Date]>::from_iter(days))),
    );
    for (thing, category) in things.each.iter_mut().zip(of_things) {
        thing.answered_days = days.get(category).cloned();
    }
    Ok(())
}

/// "🌱 Gardening - A lot | Choir"
fn factors<'a>(
    line: Line<'a>,
    detail: &str,
    is_morning: bool,
    things: &mut Things<'a>,
) -> Result<(), Fault> {
    let kind = Kind {
        is_morning,
        ..Kind::EVENT.absent(Absent::NoneIfRow)
    };
    for factor in parts(detail) {
        let graded = factor
            .rsplit_once(" - ")
            .filter(|(_, level)| LEVELS.contains(&level.to_lowercase().as_str()));
        let (name, level) = graded.unwrap_or((factor, ""));
        let name = name.trim_start_matches(|first: char| !first.is_alphanumeric());
        let value = Cell::Number(f64::from(!level.eq_ignore_ascii_case("none")));
        things.add(
            if name.is_empty() { factor } else { name },
            kind,
            line.item(value),
        )?;
    }
    Ok(())
}

pub(super) static VISIBLE: App = App {
    name: "Visible",
    date: &["observation_date"],
    marks: &[
        &["tracker_name"],
        &["tracker_category"],
        &["observation_value"],
    ],
    stamp: Stamp::Ignored,
    read: visible,
};

fn visible<'a>(rows: &Rows<'a, '_>, things: &mut Things<'a>) -> Result<(), Fault> {
    let [names, categories, values] = [0, 1, 2].map(|place| rows.column(VISIBLE.marks[place]));
    for line in rows.lines() {
        let kind = match (line.text(names), line.text(categories)) {
            ("", _) | (_, "Note") => continue,
            // A monthly questionnaire.
            (_, category) if category.starts_with("Funcap") => continue,
            ("Sleep" | "HR Variability" | "Resting HR" | "Stability Score", _) => {
                Kind::READING.morning().outcome()
            }
            ("Crash", _) => Kind::EVENT.outcome(),
            ("Infection" | "Period", _) => Kind::EVENT,
            (
                _,
                "Physical" | "Cognitive" | "Emotional" | "Social" | "Measurement" | "Medication",
            ) => Kind::READING,
            _ => Kind::READING.outcome(),
        };
        line.copy(values, line.text(names), kind, things)?;
    }
    Ok(())
}
