//! An experiment's plan, progress and result. Only these words may name a cause.

use jiff::civil::Date;
use oura_analysis::{Grade, Shortfall, Status};
use oura_core::phrases::counted;
use oura_study::{Lack, MOST_WEEKS, Outcome, PlanStudy, TrialStudy, evenings, result_date};

use crate::calendar::Calendar;
use crate::grades::{TOO_EARLY, adverb, by_under};
use crate::lacks::reason;
use crate::measures::noun;
use crate::prose::so_many;
use crate::spoken;
use crate::told::Told;

pub const PAIRING: &str = "An evening goes with the next night and day.";

pub fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

/// "with the habit"
fn assignment(is_on: bool) -> &'static str {
    if is_on {
        "on (with the habit)"
    } else {
        "off (without the habit)"
    }
}

/// With `gives_command`, it says how to get the calendar file.
pub fn told_plan(
    study: &PlanStudy,
    habit: Option<&str>,
    gives_command: bool,
    calendar: Calendar,
) -> Told {
    let experiment = &study.experiment;
    let metric = experiment.metric;
    let name = spoken::name(metric);
    let days = experiment.evenings();
    let start = if days.first == calendar.today() {
        "tonight".to_owned()
    } else {
        calendar.date(days.first)
    };
    let opening = format!(
        "keep to {} on {} of the {} evenings from {start}",
        habit.map_or("the habit".to_owned(), oura_core::sanitise::tag),
        evenings(experiment).filter(|(_, is_on)| *is_on).count(),
        days.count()
    );
    let told = match (study.precision, study.effect) {
        (Ok(precision), None) => Told::new([
            format!(
                "{opening}, to show any change of {} or more in {name}",
                spoken::size(metric, precision.detectable())
            ),
            opening,
        ]),
        (Ok(precision), Some(effect)) => {
            let chance = (100.0 * precision.power(effect)).clamp(1.0, 99.0);
            let advice = study.weeks_needed.filter(|needed| *needed > study.weeks).map(|needed| match needed > MOST_WEEKS {
                true => format!("to count on it would take about {needed} weeks, over the longest plan of {MOST_WEEKS}"),
                false => format!("to count on it takes {needed} weeks"),
            });
            Told::new([
                format!(
                    "{opening}, with a {chance:.0}% chance of finding a change of {} in {name}",
                    spoken::size(metric, effect)
                ),
                opening,
            ])
            .must_say(advice)
        }
        (Err(lack), _) => Told::new([
            format!("{opening}, though how small a change it would find is not known"),
            opening,
        ])
        .must_note([format!("to size it, {}", reason(metric, lack))]),
    };
    let first = evenings(experiment)
        .next()
        .map(|(_, is_on)| format!("the first evening is {}", assignment(is_on)));
    let command = format!(
        "for a calendar file, run `oura-mcp-server call analyze_experiment code={} --out plan.ics`",
        experiment.code
    );
    told.must_say([format!(
        "keep the code {}, which gets the result from {}",
        experiment.code,
        calendar.date(result_date(experiment))
    )])
    .must_say(["never do this with prescribed medication".to_owned()])
    .may_say(first)
    .must_note(gives_command.then_some(command))
    .may_note((experiment.blocks.washout_nights > 0).then(|| {
        "the first night of each block does not count, so that the one before can wear off"
            .to_owned()
    }))
    .with_caveats(&study.caveats)
}

/// `shown_to` is the last evening of the schedule that the reply has.
pub fn told_trial(study: &TrialStudy, shown_to: Date, calendar: Calendar) -> Told {
    let missed = &study.trial.missed;
    let noun = noun(study.experiment.metric);
    let told = match &study.outcome {
        Some(outcome) => told_result(study, outcome, calendar),
        None => told_progress(study, calendar).must_note(
            (shown_to < study.experiment.evenings().last)
                .then(|| format!("the schedule goes on after {}", calendar.date(shown_to))),
        ),
    };
    let left_out = format!(
        "this leaves out {} without a reading ({})",
        so_many(missed.len(), noun),
        calendar.dates(missed.iter().copied())
    );
    told.must_note((!missed.is_empty()).then_some(left_out))
        .with_caveats(&study.caveats)
}

/// It says nothing of the readings, since looking early makes false findings likelier.
fn told_progress(study: &TrialStudy, calendar: Calendar) -> Told {
    let experiment = &study.experiment;
    let name = spoken::name(experiment.metric);
    let first = experiment.evenings().first;
    let result = format!(
        "the result comes {}, and no readings are shown before then",
        calendar.on(result_date(experiment))
    );
    if study.trial.status == Status::NotStarted {
        let when = if first == study.today {
            "tonight".to_owned()
        } else {
            calendar.on(first)
        };
        let opening = study.is_on(first).map(assignment).unwrap_or_default();
        return Told::new([format!(
            "your experiment on {name} starts {when}, with an evening {opening}"
        )])
        .may_say([result]);
    }
    let recorded = format!(
        "{} of {} recorded",
        study.nights_recorded(),
        counted(study.nights_planned(), noun(experiment.metric))
    );
    let cure = (study.known_to < study.today)
        .then(|| "import a newer export to bring it up to date".to_owned());
    match study.is_on(study.today) {
        Some(is_on) => Told::new([format!(
            "this evening is {}, and your experiment on {name} has {recorded}",
            assignment(is_on)
        )])
        .must_say([result])
        .must_say(cure),
        None => Told::new([format!(
            "your experiment on {name} is waiting for its last readings, with {recorded}"
        )])
        .must_say([cure.unwrap_or("sync the ring, or ask again tomorrow".to_owned())]),
    }
}

fn told_result(study: &TrialStudy, outcome: &Outcome, calendar: Calendar) -> Told {
    let metric = outcome.metric;
    let name = spoken::name(metric);
    let graded = outcome.graded();
    let Some(size) = outcome.size() else {
        let why = match outcome.result().lack {
            Some(Lack::Short(Shortfall::Few { .. })) | None => {
                format!("too few {}s were recorded, so plan a new one", noun(metric))
            }
            Some(lack) => reason(metric, lack),
        };
        return Told::new([format!("your experiment on {name} ended without a result")])
            .must_say([why]);
    };
    let headline = match graded.grade() {
        Grade::UnderMargin => format!(
            "the habit moves your {name} {}, if at all",
            by_under(metric, &graded)
        ),
        Grade::Unclear | Grade::Hint => format!(
            "it is {TOO_EARLY} whether the habit moves your {name}, though your experiment has ended"
        ),
        grade => {
            let small = if graded.is_within_margin() {
                ", but small"
            } else {
                ""
            };
            format!(
                "the habit {} made your {name} {}{small}",
                adverb(grade),
                spoken::difference(metric, size)
            )
        }
    };
    let means = outcome.means().map(|[on, off]| {
        let figures = format!(
            "it averaged {} on and {} off",
            spoken::mean(metric, on),
            spoken::mean(metric, off)
        );
        if outcome.is_contrary() && graded.grade().is_clear() {
            format!("{figures}, but the weekdays differed")
        } else {
            figures
        }
    });
    let longer = graded
        .more_nights(study.nights_planned())
        .zip(outcome.margin)
        .filter(|_| graded.grade() == Grade::Unclear);
    let longer = longer.map(|(more, margin)| {
        let weeks = (study.nights_planned() + more).div_ceil(7);
        format!(
            "one of about {weeks} weeks would show a change of {}",
            spoken::margin(metric, margin)
        )
    });
    let early = study.trial.early.map(|(morning, effect)| {
        match (study.trial.status, effect.finding.estimate) {
            (Status::Finished, Ok(early)) => format!(
                "up to {} it was {}, enough to stop early: if you stopped then, that result stands",
                calendar.date(morning),
                spoken::difference(metric, early.value)
            ),
            _ => {
                "you can stop early, though an early result tends to overstate the size".to_owned()
            }
        }
    });
    Told::new([headline])
        .must_say(early)
        .may_say(means)
        .may_say(longer)
        .may_note(
            graded
                .grade()
                .is_clear()
                .then(|| "it was not blind, so expecting the effect is part of it".to_owned()),
        )
        .about(study.experiment.mornings)
}

/// The title and the description of an evening in the calendar file. `habit` is the owner's text.
pub fn calendar_evening(is_on: bool, habit: Option<&str>) -> [String; 2] {
    let (state, verb) = if is_on {
        ("ON", "do")
    } else {
        ("OFF", "do not do")
    };
    [
        calendar_title(state, habit),
        format!("Today, {verb} what you are testing, and wear the ring tonight."),
    ]
}

pub fn calendar_result(habit: Option<&str>) -> [String; 2] {
    [
        calendar_title("result", habit),
        "Sync the ring, and ask analyze_experiment.".to_owned(),
    ]
}

fn calendar_title(state: &str, habit: Option<&str>) -> String {
    format!(
        "Experiment {state}{}",
        habit.map(|habit| format!(": {habit}")).unwrap_or_default()
    )
}
