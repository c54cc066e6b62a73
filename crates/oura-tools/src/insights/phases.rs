//! How the phases of a cycle are known, or why they are not.

use oura_analysis::metric::TEMPERATURE;
use oura_analysis::{Phases, period_starts};
use oura_core::Days;
use oura_core::phrases::counted;

use crate::insights::load::Loaded;
use crate::text::wording::sentences;

pub const HOW_TO_RECORD: &str = "Periods count if they are tagged \"period\", are in a journal's column of that name, or came with `import --cycle`.";

/// Seven tenths of the three months that a rhythm takes.
const LEAST_NIGHTS: usize = 63;

pub fn how_phases_are_known(phases: &Phases) -> String {
    if phases.are_all_ouras() {
        return "The phases are Oura's own. They rest on the temperature, so the rise in that is partly by construction."
            .to_owned();
    }
    let method = match phases.follow_temperature() {
        true => {
            "the phases are read from the temperature, so the rise in that is partly by construction"
        }
        false => "the warm phase is taken to be the 13 nights before each recorded period",
    };
    let limit = if phases.follow_oura() {
        "where Oura gives no phase, "
    } else {
        ""
    };
    sentences([
        format!("{limit}{method}"),
        "such phases have differed from Oura's own on about a third of days".into(),
    ])
}

pub fn why_there_are_no_phases(loaded: &Loaded, range: Days) -> String {
    let nights = loaded.values(&TEMPERATURE, Phases::reads(range)).len();
    let temperature = match loaded.lack(TEMPERATURE.needs()) {
        Some(lack) => format!("the temperature cannot be looked at, as {lack}"),
        None if nights < LEAST_NIGHTS => {
            format!(
                "there are {} of temperature, and a monthly rhythm takes most nights of three months",
                counted(nights, "night")
            )
        }
        None => {
            "the temperature shows no regular monthly rhythm, though a faint or irregular one can be missed".to_owned()
        }
    };
    match period_starts(&loaded.records, Phases::reads(range)).len() {
        0 => format!(
            "No cycle was found for {range}: no period is recorded, and {temperature}. {HOW_TO_RECORD}"
        ),
        _ => format!(
            "The phases of {range} are not known: no two recorded periods are 21 to 45 days apart, and {temperature}."
        ),
    }
}
