//! A cycle in words. They give no day of ovulation, no fertile days and no forecast.

use oura_analysis::metric::TEMPERATURE;
use oura_analysis::{CycleBasis, Days, OneCycle, Phases, period_starts};

use super::CycleStudy;
use crate::text::wording::{counted, sentences, some_of};
use crate::tools::insights::load::Loaded;

const NO_CONTRACEPTION: &str = "This is not contraception, and gives no fertile days.";
const HOW_TO_RECORD: &str = "Periods count if they are tagged \"period\", are in a journal's column of that name, or came with `import --cycle`.";
/// Seven tenths of the three months that a rhythm takes.
const LEAST_NIGHTS: usize = 63;

pub fn how_phases_are_known(phases: &Phases) -> String {
    if phases.are_all_ouras() {
        return "The phases are Oura's own. They rest on the temperature, so the rise in that is partly by construction."
            .to_owned();
    }
    let method = match phases.follow_temperature() {
        true => "the phases are read from the temperature, so the rise in that is partly by construction",
        false => "the warm phase is taken to be the 13 nights before each recorded period",
    };
    let limit = if phases.follow_oura() { "where Oura gives no phase, " } else { "" };
    sentences([format!("{limit}{method}"), "such phases have differed from Oura's own on about a third of days".into()])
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
        0 => format!("No cycle was found for {range}: no period is recorded, and {temperature}. {HOW_TO_RECORD}"),
        _ => format!(
            "The phases of {range} are not known: no two recorded periods are 21 to 45 days apart, and {temperature}."
        ),
    }
}

impl CycleStudy<'_> {
    pub fn summary(&self) -> String {
        if self.phases.basis() == CycleBasis::None {
            return why_there_are_no_phases(self.loaded, self.range);
        }
        let differences = match &self.study {
            Some(study) => study.summary(),
            None if self.phases.nights().extent(self.range).is_none() => {
                why_there_are_no_phases(self.loaded, self.range)
            }
            None => "The source has none of the metrics to compare the phases by.".to_owned(),
        };
        let own = sentences([self.lengths(), self.odd_lengths(), self.now()]);
        format!("{own} {differences} {NO_CONTRACEPTION}")
    }

    fn lengths(&self) -> String {
        let Some(median) = OneCycle::median_length(&self.cycles) else {
            return format!("no whole cycle ended in {}", self.range);
        };
        let lengths = || self.cycles.iter().map(|cycle| cycle.days.count());
        let (shortest, longest) = (lengths().min().unwrap_or_default(), lengths().max().unwrap_or_default());
        let lasting = match shortest == longest {
            true => format!("{shortest} days"),
            false => format!("{shortest} to {longest} days, with a median of {median}"),
        };
        let basis = match self.cycles.iter().filter(|cycle| cycle.is_recorded).count() {
            0 => "going by the temperature alone, which can be a few days out",
            recorded if recorded == self.cycles.len() => "going by the recorded periods",
            _ => "going by the recorded periods, and by the temperature where there are none",
        };
        format!("{} ended in {}, lasting {lasting}, {basis}", counted(self.cycles.len(), "cycle"), self.range)
    }

    fn odd_lengths(&self) -> String {
        let odd = self.cycles.iter().filter(|cycle| cycle.is_recorded && !cycle.has_a_plausible_length());
        match some_of(odd.map(|cycle| format!("{} days from {}", cycle.days.count(), cycle.days.first)), 3) {
            none if none.is_empty() => none,
            odd => format!("that includes {odd}, where a start may be missing or extra in the records"),
        }
    }

    fn now(&self) -> String {
        let last = self.range.last;
        let day = self.phases.day_of_cycle().zip(self.phases.last_start());
        let day = day.map(|(day, start)| format!("is day {day} since the last recorded period began ({start})"));
        match (day, self.phase_now()) {
            (Some(day), Some(phase)) => format!("{last} {day}, and is probably in the {phase} phase"),
            (Some(day), None) => format!("{last} {day}, and its phase is not known"),
            (None, Some(phase)) => format!("{last} is probably in the {phase} phase"),
            (None, None) => format!("the phase on {last} is not known"),
        }
    }
}
