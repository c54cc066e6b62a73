//! Strava and Garmin Connect. A row is a workout, so a day without one is a day of rest.

use super::{App, Line, Rows};
use crate::journal::Fault;
use crate::journal::kind::{Absent, Kind, Scale};
use crate::journal::things::Things;
use crate::journal::time::Stamp;

const DISTANCE: &[&str] = &["distance", "distanz", "afstand"];
const CALORIES: &[&str] = &["calories", "kalorien", "calorieën"];

pub(super) static STRAVA: App = App {
    name: "Strava",
    date: &["activity_date", "aktivitätsdatum"],
    marks: &[
        &["activity_type", "aktivitätsart"],
        &["activity_id", "aktivitäts_id"],
    ],
    stamp: Stamp::Utc,
    read: strava,
};

fn strava<'a>(rows: &Rows<'a, '_>, things: &mut Things<'a>) -> Result<(), Fault> {
    let types = rows.column(STRAVA.marks[0]);
    let metres = column_of_metres(rows);
    let distance = metres.or(rows.column(DISTANCE));
    let moving = rows
        .column(&["moving_time", "bewegungszeit"])
        .or(rows.column(&["elapsed_time", "verstrichene_zeit"]));
    let calories = rows.column(CALORIES);
    let effort = rows.column(&["relative_effort", "relative_leistung"]);
    for line in rows.lines() {
        workout(line, types, things)?;
        if metres.is_some() || !is_a_swim(line.text(types)) {
            line.copy(
                distance,
                "Distance",
                Kind::AMOUNT.in_unit("km", if metres.is_some() { 0.001 } else { 1.0 }),
                things,
            )?;
        }
        line.copy(
            moving,
            "Moving time",
            Kind::AMOUNT.in_unit("min", 1.0 / 60.0),
            things,
        )?;
        line.copy(
            calories,
            "Calories",
            Kind::AMOUNT.in_unit("kcal", 1.0),
            things,
        )?;
        line.copy(effort, "Relative effort", Kind::AMOUNT, things)?;
    }
    Ok(())
}

/// Strava has two columns of distance. One is in kilometres but for swims, and the other, which
/// comes second unless it was moved, is always in metres.
fn column_of_metres(rows: &Rows) -> Option<usize> {
    let mut columns = rows.layout.columns(DISTANCE);
    let (first, second) = (columns.next()?, columns.next()?);
    let times_larger = |one: usize, other: usize| {
        let pairs = rows
            .lines()
            .filter_map(|line| line.number(Some(one)).zip(line.number(Some(other))));
        pairs.filter(|(one, other)| one > other).count()
    };
    Some(
        if times_larger(first, second) > times_larger(second, first) {
            first
        } else {
            second
        },
    )
}

pub(super) static GARMIN: App = App {
    name: "Garmin Connect",
    date: &["date", "datum"],
    marks: &[
        &["activity_type", "aktivitätstyp", "activiteittype"],
        &["favorite", "favorit", "favoriet"],
    ],
    stamp: Stamp::Local,
    read: garmin,
};

fn garmin<'a>(rows: &Rows<'a, '_>, things: &mut Things<'a>) -> Result<(), Fault> {
    let types = rows.column(GARMIN.marks[0]);
    let [distance, calories, time] =
        [DISTANCE, CALORIES, &["time", "zeit", "tijd"]].map(|heading| rows.column(heading));
    for line in rows.lines() {
        workout(line, types, things)?;
        // The file does not say whether they are kilometres and metres, or miles and yards.
        line.copy(
            distance,
            if is_a_swim(line.text(types)) {
                "Swim distance"
            } else {
                "Distance"
            },
            Kind::AMOUNT,
            things,
        )?;
        line.copy(time, "Time", Kind::AMOUNT.on(Scale::Minutes), things)?;
        line.copy(
            calories,
            "Calories",
            Kind::AMOUNT.in_unit("kcal", 1.0),
            things,
        )?;
    }
    Ok(())
}

fn workout<'a>(line: Line<'a>, types: Option<usize>, things: &mut Things<'a>) -> Result<(), Fault> {
    for name in ["Active", line.text(types)]
        .into_iter()
        .filter(|name| !name.is_empty())
    {
        things.add(name, Kind::EVENT.absent(Absent::None), line.yes())?;
    }
    Ok(())
}

fn is_a_swim(activity: &str) -> bool {
    let activity = activity.to_lowercase();
    ["swim", "schwimm", "zwem"]
        .iter()
        .any(|word| activity.contains(word))
}
