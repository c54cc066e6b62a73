//! The one phrase for each grade.

use oura_analysis::{Grade, Graded, Metric, Verdict};
use oura_study::Outcome;

use crate::lacks::reason;
use crate::spoken;

/// For the grades that say that there is an effect.
pub(crate) fn adverb(grade: Grade) -> &'static str {
    match grade {
        Grade::AlmostCertain => "almost certainly",
        Grade::Likely => "probably",
        Grade::UnderMargin | Grade::Hint | Grade::Unclear => "possibly",
    }
}

/// The same as an adjective.
pub(crate) fn sureness(grade: Grade) -> &'static str {
    if grade == Grade::AlmostCertain {
        "almost certain"
    } else {
        "probable"
    }
}

pub(crate) const TOO_EARLY: &str = "too early to say";

/// "by under 5 ms"
pub(crate) fn by_under(metric: &Metric, graded: &Graded) -> String {
    format!(
        "by under {}",
        spoken::margin(metric, graded.margin.unwrap_or_default())
    )
}

/// For a cell or a label: "probably", "under 5 ms".
pub fn label(metric: &Metric, graded: &Graded) -> String {
    match graded.grade() {
        Grade::UnderMargin => format!(
            "under {}",
            spoken::margin(metric, graded.margin.unwrap_or_default())
        ),
        Grade::Unclear => TOO_EARLY.to_owned(),
        grade if grade.is_clear() && graded.is_within_margin() => {
            format!("{}, but small", adverb(grade))
        }
        grade => adverb(grade).to_owned(),
    }
}

/// What follows the name of its metric: "is probably 9 ms lower", "differs by under 5 ms". Nothing,
/// if it is too early to say.
pub(crate) fn predicate(metric: &Metric, graded: &Graded) -> Option<String> {
    let size = spoken::difference(metric, graded.finding.estimate.ok()?.value);
    match graded.grade() {
        Grade::Unclear => None,
        Grade::UnderMargin => Some(format!("differs {}", by_under(metric, graded))),
        grade => Some(format!("is {} {size}", adverb(grade))),
    }
}

/// One outcome for a reader who sees no fields: "probably 9 ms lower".
pub fn outcome_label(outcome: &Outcome) -> String {
    let metric = outcome.metric;
    let graded = outcome.graded();
    match (outcome.size(), graded.grade()) {
        (None, _) => format!(
            "{TOO_EARLY}: {}",
            outcome
                .result()
                .lack
                .map(|lack| reason(metric, lack))
                .unwrap_or_default()
        ),
        (_, Grade::Unclear) => TOO_EARLY.to_owned(),
        (_, Grade::UnderMargin) => format!("differs {}", by_under(metric, &graded)),
        (Some(size), grade) => {
            let small = if grade.is_clear() && graded.is_within_margin() {
                ", but small"
            } else {
                ""
            };
            format!(
                "{} {}{small}",
                adverb(grade),
                spoken::difference(metric, size)
            )
        }
    }
}

/// What a test adds to a change that is a fact: whether it is beyond the owner's usual.
pub fn verdict_label(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Up | Verdict::Down => "beyond usual",
        Verdict::WithinNoise => "within usual",
        Verdict::CannotTell => "too few days",
    }
}

/// The same for one reading of one night.
pub fn night_label(is_unusual: bool) -> &'static str {
    if is_unusual { "unusual" } else { "normal" }
}
