//! Cronometer and MyFitnessPal. A day without a row is a day that was not logged, and not a fast.

use super::{App, Line, Rows};
use crate::journal::Fault;
use crate::journal::kind::Kind;
use crate::journal::sheet::Cell;
use crate::journal::things::Things;
use crate::journal::time::Stamp;

const KILOGRAMS_IN_A_POUND: f64 = 0.453_592_37;
const NUTRIENTS: &[&str] = &[
    "energy",
    "calories",
    "protein",
    "carbs",
    "carbohydrates",
    "fat",
    "fiber",
    "sugars",
    "sugar",
    "sodium",
    "caffeine",
    "alcohol",
];

pub(super) static CRONOMETER_SERVINGS: App = App {
    name: "Cronometer",
    date: &["day"],
    marks: &[&["food_name"], &["energy_kcal"]],
    stamp: Stamp::Ignored,
    read: nutrients,
};

pub(super) static CRONOMETER_DAYS: App = App {
    name: "Cronometer",
    date: &["date"],
    marks: &[&["energy_kcal"], &["completed"]],
    stamp: Stamp::Ignored,
    read: nutrients,
};

pub(super) static MY_FITNESS_PAL: App = App {
    name: "MyFitnessPal",
    date: &["date"],
    marks: &[&["meal"], &["calories"], &["saturated_fat"]],
    stamp: Stamp::Ignored,
    read: nutrients,
};

fn nutrients<'a>(rows: &Rows<'a, '_>, things: &mut Things<'a>) -> Result<(), Fault> {
    let groups = rows.column(&["group"]);
    let is_a_total = |line: &Line| line.text(groups) == "Total";
    let has_totals = rows.lines().any(|line| is_a_total(&line));
    for column in rows.layout.columns(NUTRIENTS) {
        let heading = &rows.layout.names[&column].heading;
        let kind = if heading == "Calories" {
            Kind::TOTAL.in_unit("kcal", 1.0)
        } else {
            Kind::TOTAL
        };
        for line in rows.lines().filter(|line| !has_totals || is_a_total(line)) {
            line.copy(Some(column), heading, kind, things)?;
        }
    }
    Ok(())
}

pub(super) static CRONOMETER_BIOMETRICS: App = App {
    name: "Cronometer",
    date: &["day"],
    marks: &[&["metric"], &["unit"], &["amount"], &["group"]],
    stamp: Stamp::Ignored,
    read: biometrics,
};

fn biometrics<'a>(rows: &Rows<'a, '_>, things: &mut Things<'a>) -> Result<(), Fault> {
    let [metrics, units, amounts] =
        [0, 1, 2].map(|place| rows.column(CRONOMETER_BIOMETRICS.marks[place]));
    let has_kilograms = rows.lines().any(|line| line.text(units) == "kg");
    for line in rows.lines().filter(|line| !line.text(metrics).is_empty()) {
        // What a scale of another app sent, as "Weight (Google Fit)", stays apart.
        let name = line.text(metrics).replace(['(', ')'], "");
        let unit = line.text(units);
        let values = match (line.text(amounts).split_once('/'), line.number(amounts)) {
            (Some((high, low)), _) => vec![
                (format!("{name} systolic"), Cell::Text(high)),
                (format!("{name} diastolic"), Cell::Text(low)),
            ],
            (_, Some(pounds)) if unit == "lbs" && has_kilograms => {
                let kilograms = (pounds * KILOGRAMS_IN_A_POUND * 10.0).round() / 10.0;
                things
                    .add(&name, Kind::READING, line.item(Cell::Number(kilograms)))?
                    .unit = Some("kg".to_owned());
                continue;
            }
            _ => Vec::from_iter(line.get(amounts).map(|value| (name, value))),
        };
        for (name, value) in values {
            let thing = things.add(&name, Kind::READING, line.item(value))?;
            thing.unit_column = units.filter(|_| !has_kilograms || unit != "kg");
            if unit == "kg" {
                thing.unit = Some(unit.to_owned());
            }
        }
    }
    Ok(())
}
