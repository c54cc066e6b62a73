//! A menstrual cycle. These words give no day of ovulation, no fertile days and no forecast.

use oura_analysis::{CycleBasis, OneCycle, Phases};
use oura_core::phrases::{counted, some_of};
use oura_study::{Caveat, CycleStudy, NoPhases};

use crate::calendar::Calendar;
use crate::effect;
use crate::lacks::unread_reason;
use crate::prose::{self, joined, sentence, word_count};
use crate::told::Told;

const HOW_TO_RECORD: &str = "periods count if they are tagged \"period\", are in a journal's column of that name, or came with `import --cycle`";

/// With `leads_with_phases`, the question is about the metrics and not about the lengths.
pub fn told(study: &CycleStudy, leads_with_phases: bool, calendar: Calendar) -> Told {
    if let Some(no_phases) = study
        .no_phases
        .filter(|_| study.phases.basis() == CycleBasis::None)
    {
        let [what, why] = why_no_phases(&no_phases, calendar);
        return Told::new([what])
            .must_say([why])
            .must_note([HOW_TO_RECORD.to_owned()])
            .with_caveats(&study.caveats);
    }
    let lengths = lengths_clause(study, calendar);
    let now = now_clause(study, calendar);
    let told = match &study.effect {
        Some(effect) if leads_with_phases => effect::told_of(&effect.effects, None)
            .must_say(study.change_in_length().map(|_| lengths))
            .may_say([now])
            .about(study.range),
        effect => {
            let told = match word_count(&lengths) + word_count(&now) < prose::MOST_HEADLINE_WORDS {
                true => Told::new([format!("{lengths}, and {now}")]),
                false => Told::new([lengths]).must_say([now]),
            };
            told.must_say(
                effect
                    .as_ref()
                    .map(|effect| effect::in_one_line(&effect.effects))
                    .unwrap_or_default(),
            )
            .may_say(
                study
                    .no_phases
                    .map(|no_phases| why_no_phases(&no_phases, calendar).join(": ")),
            )
        }
    };
    let odd = study
        .cycles
        .iter()
        .filter(|cycle| cycle.is_recorded && !cycle.has_a_plausible_length());
    let odd = some_of(
        odd.map(|cycle| {
            format!(
                "{} days from {}",
                cycle.days.count(),
                calendar.date(cycle.days.first)
            )
        }),
        2,
    );
    told.must_note(["this is not contraception, and gives no fertile days".to_owned()])
        .must_note((!odd.is_empty()).then(|| {
            format!("a start may be missing or extra in your records, which have a cycle of {odd}")
        }))
        .with_caveats(&study.caveats)
        // The remark on how the phases are known says as much.
        .without_caveats(|caveat| matches!(caveat, Caveat::Linked { .. }))
}

/// Adds that only the latest `shown` cycles are listed.
pub fn with_cycles_cut(told: Told, shown: usize) -> Told {
    told.must_note([format!("only the latest {shown} cycles are listed")])
}

fn lengths_clause(study: &CycleStudy, calendar: Calendar) -> String {
    if let Some([first, last]) = study.change_in_length() {
        let verb = if last > first { "grew" } else { "shortened" };
        return format!(
            "your cycle {verb} from {first:.0} to {last:.0} days {}",
            calendar.during(study.nights.days)
        );
    }
    let lengths = Vec::from_iter(study.cycles.iter().map(|cycle| cycle.days.count()));
    match (
        lengths.iter().min(),
        OneCycle::median_length(&study.cycles),
        lengths.iter().max(),
    ) {
        (Some(shortest), _, Some(longest)) if shortest == longest => {
            format!("your cycle lasts {shortest} days")
        }
        (Some(shortest), Some(median), Some(longest)) => {
            format!("your cycle lasts about {median:.0} days, from {shortest} to {longest}")
        }
        _ => format!(
            "no whole cycle ended {}",
            calendar.during(study.nights.days)
        ),
    }
}

fn now_clause(study: &CycleStudy, calendar: Calendar) -> String {
    let last = study.range.last;
    let subject = if last == calendar.today() {
        "today is".to_owned()
    } else {
        format!("{} was", calendar.date(last))
    };
    let phase = study.is_warm_now().map(|is_warm| {
        format!(
            "probably in the {} phase",
            if is_warm { "warm" } else { "cool" }
        )
    });
    match (study.phases.day_of_cycle(), phase) {
        (Some(day), Some(phase)) => format!("{subject} day {day}, {phase}"),
        (Some(day), None) => format!("{subject} day {day}"),
        (None, Some(phase)) => format!("{subject} {phase}"),
        (None, None) => format!("its phase {} is not known", calendar.on(last)),
    }
}

pub fn how_phases_are_known(phases: &Phases) -> String {
    if phases.are_all_ouras() {
        "the phases are Oura's own, and rest partly on your temperature"
    } else if phases.follow_temperature() {
        "the phases are read from your temperature, so its rise is partly built in, and they can be days out"
    } else {
        "the warm phase is taken as the 13 nights before each period, which can be days out"
    }
    .to_owned()
}

/// What is not known, and why.
fn why_no_phases(no_phases: &NoPhases, calendar: Calendar) -> [String; 2] {
    let temperature = match (no_phases.temperature_unread, no_phases.too_few_nights) {
        (Some(unread), _) => format!("for your temperature {}", unread_reason(unread)),
        (None, Some(nights)) => format!("{} of temperature are too few, as a rhythm takes three months", counted(nights, "night")),
        (None, None) => "your temperature shows no monthly rhythm, though a faint or irregular one can be missed".to_owned(),
    };
    let when = calendar.during(no_phases.range);
    match no_phases.has_periods {
        true => [
            format!("your phases {when} are not known"),
            format!("no two recorded periods are 21 to 45 days apart, and {temperature}"),
        ],
        false => [
            format!("no cycle shows in your data {when}"),
            format!("no period is recorded, and {temperature}"),
        ],
    }
}

pub(crate) fn refusal(no_phases: &NoPhases, calendar: Calendar) -> String {
    joined([
        sentence(&why_no_phases(no_phases, calendar).join(": ")),
        sentence(HOW_TO_RECORD),
    ])
}
