//! A cycle in words. They give no day of ovulation, no fertile days and no forecast.

use oura_analysis::{CycleBasis, OneCycle};
use oura_core::phrases::{counted, some_of};

use super::CycleStudy;
use crate::insights::phases::why_there_are_no_phases;
use crate::text::wording::sentences;

const NO_CONTRACEPTION: &str = "This is not contraception, and gives no fertile days.";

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
        let (shortest, longest) = (
            lengths().min().unwrap_or_default(),
            lengths().max().unwrap_or_default(),
        );
        let lasting = match shortest == longest {
            true => format!("{shortest} days"),
            false => format!("{shortest} to {longest} days, with a median of {median}"),
        };
        let basis = match self.cycles.iter().filter(|cycle| cycle.is_recorded).count() {
            0 => "going by the temperature alone, which can be a few days out",
            recorded if recorded == self.cycles.len() => "going by the recorded periods",
            _ => "going by the recorded periods, and by the temperature where there are none",
        };
        format!(
            "{} ended in {}, lasting {lasting}, {basis}",
            counted(self.cycles.len(), "cycle"),
            self.range
        )
    }

    fn odd_lengths(&self) -> String {
        let odd = self
            .cycles
            .iter()
            .filter(|cycle| cycle.is_recorded && !cycle.has_a_plausible_length());
        match some_of(
            odd.map(|cycle| format!("{} days from {}", cycle.days.count(), cycle.days.first)),
            3,
        ) {
            none if none.is_empty() => none,
            odd => {
                format!("that includes {odd}, where a start may be missing or extra in the records")
            }
        }
    }

    fn now(&self) -> String {
        let last = self.range.last;
        let day = self.phases.day_of_cycle().zip(self.phases.last_start());
        let day = day.map(|(day, start)| {
            format!("is day {day} since the last recorded period began ({start})")
        });
        match (day, self.phase_now()) {
            (Some(day), Some(phase)) => {
                format!("{last} {day}, and is probably in the {phase} phase")
            }
            (Some(day), None) => format!("{last} {day}, and its phase is not known"),
            (None, Some(phase)) => format!("{last} is probably in the {phase} phase"),
            (None, None) => format!("the phase on {last} is not known"),
        }
    }
}
