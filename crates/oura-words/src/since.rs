//! What followed the date on which something began.

use oura_analysis::Shortfall;
use oura_study::{MetricSince, SinceStudy};

use crate::calendar::Calendar;
use crate::changes::{
    BEYOND_USUAL, Move, Tense, by_how_much, how_unusual, it_or_name, lacking, largest_first,
    steady_line, told_moves, told_steady, when_it_was,
};
use crate::lacks::{nothing_told, with_lacks};
use crate::measures::noun;
use crate::prose::{number_word, so_many};
use crate::spoken;
use crate::told::Told;

pub const PAIRING: &str = "The night after that date is the first since.";

pub fn told(study: &SinceStudy, calendar: Calendar) -> Told {
    let is_present = calendar.is_present(study.after);
    let date = calendar.date(study.date);
    let when = if is_present {
        format!("since {date}")
    } else {
        format!("after {date}")
    };
    let changes = Vec::from_iter(study.metrics.iter().filter_map(|each| each.change.ok()));
    let lacking = lacking(study.metrics.iter().map(|each| (each.metric, each.change)));
    if changes.is_empty() {
        return nothing_told(&lacking, &when).with_caveats(&study.caveats);
    }
    let moves = largest_first(changes.iter().map(|change| Move {
        change: *change,
        when: when.clone(),
    }));
    let lead = moves.first().and_then(|lead| {
        study
            .metrics
            .iter()
            .find(|each| each.metric == lead.change.metric)
    });
    let steady = study.metrics.iter().filter(|each| {
        each.change.is_ok_and(|change| !change.has_moved()) && each.lately().is_none()
    });
    let steady = Vec::from_iter(steady.map(|each| each.metric));
    let tense = if is_present {
        Tense::HasBeen
    } else {
        Tense::WasAfter
    };
    let told = match told_moves(&moves, &tense).zip(lead) {
        Some((told, lead)) => told
            .must_say(few_nights(lead))
            .must_say(lately_line(study, "before"))
            .may_say(standing(lead, moves.len(), calendar))
            .may_say(steady_line(&steady)),
        None => {
            let first = study.metrics.iter().find(|each| each.change.is_ok());
            let told = told_steady(&changes, &when, "before").must_say(first.and_then(few_nights));
            match lately_line(study, &format!("before {date}")) {
                Some(lately) => told.led_by([lately]),
                None => told.may_say(small_step(study)),
            }
        }
    };
    with_lacks(told, &lacking)
        .about(study.before.hull(study.after))
        .with_caveats(&study.caveats)
}

fn few_nights(each: &MetricSince) -> Option<String> {
    let Err(Shortfall::Few { .. }) = each.since.step.estimate else {
        return None;
    };
    let nights = so_many(each.since.n_since, noun(each.metric));
    Some(format!(
        "that rests on only {nights} since and {} before",
        number_word(each.since.n_before)
    ))
}

/// The largest change that has built up.
fn lately_line(study: &SinceStudy, than: &str) -> Option<String> {
    let lately = study.metrics.iter().filter_map(MetricSince::lately);
    let largest = lately.max_by(|a, b| a.in_margins().total_cmp(&b.in_margins()))?;
    Some(format!(
        "in the latest four weeks, your {} was {} than {than}",
        spoken::name(largest.metric),
        by_how_much(&largest)
    ))
}

/// How unusual it is, and that a date shows no cause.
fn standing(lead: &MetricSince, moves: usize, calendar: Calendar) -> Vec<String> {
    let Ok(change) = lead.change else {
        return Vec::new();
    };
    let subject = it_or_name(lead.metric, moves);
    let step = lead.since.step;
    if step.verdict().is_clear()
        && step
            .estimate
            .is_ok_and(|step| step.value * change.size() < 0.0)
    {
        return vec![format!(
            "at the date itself {subject} stepped the other way, so it was already on the move"
        )];
    }
    if let Some(earlier) = lead
        .precedent
        .and_then(|precedent| precedent.last_as_large)
        .filter(|_| !lead.metric.adds_up())
    {
        let plain = format!(
            "{subject} also moved that far {}",
            when_it_was(earlier, calendar)
        );
        return vec![
            format!("{plain}, so the ring alone cannot show the cause"),
            plain,
        ];
    }
    let doubt = "anything else that began then would look the same";
    let unusual = how_unusual(
        &change,
        &subject,
        lead.precedent,
        lead.since.verdict().is_clear(),
        calendar,
    );
    let with_doubt = unusual.iter().map(|line| format!("{line}, though {doubt}"));
    with_doubt
        .chain(unusual.iter().cloned())
        .chain([doubt.to_owned()])
        .collect()
}

/// A step that the test finds, though the means are within a margin of each other.
fn small_step(study: &SinceStudy) -> Option<String> {
    let clear = study
        .metrics
        .iter()
        .find(|each| each.since.step.verdict().is_clear())?;
    let size = spoken::difference(clear.metric, clear.since.step.estimate.ok()?.value);
    Some(format!(
        "at the date itself your {} stepped {size}, which is {BEYOND_USUAL}",
        spoken::name(clear.metric)
    ))
}
