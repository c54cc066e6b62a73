//! How a week, a month or a year went.

use oura_analysis::LoadRatio;
use oura_analysis::metric::{TRAINING_LOAD, YES};
use oura_core::Days;
use oura_core::phrases::{counted, listed};
use oura_study::{Change, KeptGoal, ReviewStudy, ReviewedMetric};

use crate::calendar::{Calendar, period_noun, rough_length};
use crate::changes::{
    Move, Tense, by_how_much, how_telling, lacking, largest_first, steady_line, told_moves,
    told_steady, totals_line, with_other_moves,
};
use crate::comparison::{small_but_clear, standing, steady, with_totals, without_a_change};
use crate::lacks::{reason, with_lacks};
use crate::measures::{decimal, noun};
use crate::prose::{as_many_as_fit, clauses, joined, number_word};
use crate::told::Told;
use crate::{spoken, table};

/// A week's load is worth a line from this ratio on.
pub(crate) const STEEP_LOAD_RATIO: f64 = 1.5;

pub fn told(study: &ReviewStudy, calendar: Calendar) -> Told {
    let compared = Vec::from_iter(study.metrics.iter().map(|each| each.compared));
    let when = calendar.during(study.nights.days);
    let changes = Vec::from_iter(compared.iter().filter_map(|each| each.change.ok()));
    let moves = largest_first(changes.iter().map(|change| Move {
        change: *change,
        when: when.clone(),
    }));
    let lead = moves.first().and_then(|lead| {
        study
            .metrics
            .iter()
            .find(|each| each.compared.metric == lead.change.metric)
    });
    let is_asked_first = compared
        .first()
        .is_some_and(|first| *first.metric == TRAINING_LOAD);
    let is_the_only_news = moves.is_empty() && !steep_load_line(study, calendar).is_empty();
    let is_about_load = (is_asked_first || is_the_only_news) && study.range.count() <= 32;

    let told = if !study.goals.is_empty() {
        with_other_moves(told_goals(&study.goals, &when), &moves, 3)
    } else if let Some(load) = load_line(study, calendar).filter(|_| is_about_load) {
        let than = format!("{when}, against the {} before", period_noun(study.range));
        let whole = moves
            .iter()
            .find(|each| *each.change.metric == TRAINING_LOAD);
        let whole = whole.map(|each| format!("it was {} {than}", by_how_much(&each.change)));
        let others = Vec::from_iter(
            moves
                .into_iter()
                .filter(|each| *each.change.metric != TRAINING_LOAD),
        );
        with_other_moves(Told::new(load).must_say(whole), &others, 2).may_say(
            steady_line(&steady(&compared))
                .into_iter()
                .filter(|_| !is_asked_first),
        )
    } else if changes.is_empty() {
        return without_a_change(&compared, &when).with_caveats(&study.caveats);
    } else if let Some((told, lead)) = told_moves(&moves, &Tense::Rose).zip(lead) {
        let record = record_line(lead, study.range).filter(|_| !lead.compared.metric.adds_up());
        told.may_say(record.map_or_else(
            || standing(&lead.compared, moves.len(), calendar),
            |record| vec![record],
        ))
        .may_say(steep_load_line(study, calendar))
        .may_say(steady_record(study))
        .may_say(steady_line(&steady(&compared)))
    } else {
        told_ordinary(study, &changes, calendar)
            .may_say(
                study
                    .metrics
                    .iter()
                    .find_map(|each| record_line(each, study.range)),
            )
            .may_say(year_line(study))
            .may_say(small_but_clear(&compared))
    };
    let told = match compared.first().filter(|_| is_about_load && is_asked_first) {
        // Its first sentence was about another span.
        Some(load) => told.may_say(totals_line(load, Some(&when))),
        None => with_totals(told, &compared, lead.map(|lead| lead.compared.metric)),
    };
    let extremes = study
        .metrics
        .first()
        .and_then(|first| extremes_line(first, calendar));
    let lacking = lacking(compared.iter().map(|each| (each.metric, each.change)));
    with_lacks(told.may_say(extremes), &lacking).with_caveats(&study.caveats)
}

fn told_ordinary(study: &ReviewStudy, changes: &[Change], calendar: Calendar) -> Told {
    let noun = period_noun(study.range);
    let before = format!("the {noun} before");
    if changes.len() == 1 {
        return told_steady(changes, &calendar.during(study.nights.days), &before);
    }
    let mut telling = changes.to_vec();
    telling.sort_by_key(|change| how_telling(change.metric));
    let opening = match calendar.is_present(study.range) {
        true => format!("this was an ordinary {noun} for you"),
        false => format!(
            "{} was ordinary for you",
            calendar.period(study.nights.days)
        ),
    };
    let (headline, _) = as_many_as_fit(&telling, 3, |shown| {
        let each = shown.iter().map(|change| {
            format!(
                "{} {}",
                spoken::name(change.metric),
                spoken::mean(change.metric, change.to)
            )
        });
        format!("{opening}: {}, much as before", listed(each, "and"))
    });
    Told::new([headline, opening])
}

/// "it was your second lowest month for HRV in three years"
fn record_line(reviewed: &ReviewedMetric, range: Days) -> Option<String> {
    let (is_high, place) = reviewed.record()?;
    let metric = reviewed.compared.metric;
    let (_, periods) = reviewed.review.rank?;
    let ordinal = ["", "second", "third"].get(place - 1)?;
    let extreme = if metric.is_clock() {
        spoken::superlative(metric, is_high)
    } else if is_high {
        "highest"
    } else {
        "lowest"
    };
    let among = match period_noun(range) {
        "period" => format!("of {periods} such periods for {}", spoken::name(metric)),
        noun => format!(
            "{noun} for {} in {}",
            spoken::name(metric),
            rough_length(periods as i64 * range.count())
        ),
    };
    Some(joined(["it was your", ordinal, extreme, &among]))
}

/// A record of a metric that has not moved, since it was already that far off.
fn steady_record(study: &ReviewStudy) -> Option<String> {
    let mut steady = study
        .metrics
        .iter()
        .filter(|each| each.compared.change.is_ok_and(|change| !change.has_moved()));
    steady.find_map(|each| record_line(each, study.range))
}

/// The largest move from the same days a year earlier. For a year, those are the period before.
fn year_line(study: &ReviewStudy) -> Option<String> {
    let changes = study
        .metrics
        .iter()
        .filter_map(ReviewedMetric::since_last_year)
        .filter(|_| study.range.count() <= 330);
    let largest = changes
        .filter(Change::has_moved)
        .max_by(|a, b| a.in_margins().total_cmp(&b.in_margins()))?;
    Some(format!(
        "against a year earlier, your {} was {}",
        spoken::name(largest.metric),
        by_how_much(&largest)
    ))
}

fn extremes_line(reviewed: &ReviewedMetric, calendar: Calendar) -> Option<String> {
    let metric = reviewed.compared.metric;
    let (lowest, highest) = reviewed.review.lowest.zip(reviewed.review.highest)?;
    let has_extremes =
        !metric.is_event() && lowest.1 < highest.1 && reviewed.compared.change.is_ok();
    has_extremes.then(|| {
        format!(
            "your {} {}",
            spoken::name(metric),
            table::extremes(metric, lowest, highest, calendar)
        )
    })
}

/// "your training load in the last week was 2.1 times your average for the four weeks before"
pub(crate) fn load_sentence(load: &LoadRatio, calendar: Calendar) -> String {
    let size = match load.ratio {
        0.85..=1.15 => "about the same as".to_owned(),
        ratio @ ..0.85 => format!("{:.0}% of", 100.0 * ratio),
        ratio @ 1.15..1.7 => format!("{} above", spoken::fraction(ratio)),
        1.95..2.05 => "twice".to_owned(),
        ratio => format!("{} times", decimal(ratio, 1)),
    };
    format!(
        "your training load {} was {size} your average for the four weeks before",
        calendar.during(load.week)
    )
}

fn load_line(study: &ReviewStudy, calendar: Calendar) -> Option<Vec<String>> {
    let (load, steepest_in) = study.load?;
    let plain = load_sentence(&load, calendar);
    let steepest = (load.ratio > 1.15 && steepest_in >= 60).then(|| {
        format!(
            "{plain}, the steepest rise in {}",
            rough_length(steepest_in)
        )
    });
    Some(steepest.into_iter().chain([plain]).collect())
}

fn steep_load_line(study: &ReviewStudy, calendar: Calendar) -> Vec<String> {
    let is_steep = study
        .load
        .is_some_and(|(load, _)| load.ratio >= STEEP_LOAD_RATIO)
        && study.range.count() <= 32;
    load_line(study, calendar)
        .filter(|_| is_steep)
        .unwrap_or_default()
}

fn told_goals(goals: &[KeptGoal], when: &str) -> Told {
    let first = kept(&goals[0]);
    let streak = goals[0]
        .streaks
        .ok()
        .and_then(|streaks| streaks.longest)
        .filter(|days| days.count() > 1);
    let with_streak = streak.map(|days| {
        format!(
            "{first} {when}, at most {} in a row",
            number_word(days.count() as usize)
        )
    });
    let told = Told::new(
        with_streak
            .into_iter()
            .chain([format!("{first} {when}"), first]),
    );
    let others = Vec::from_iter(goals[1..].iter().map(kept));
    told.may_say(
        (1..=others.len().min(3))
            .rev()
            .map(|count| clauses(others[..count].to_vec())),
    )
}

/// "your total sleep was 7 h or more on 20 of 30 nights"
fn kept(KeptGoal { goal, streaks }: &KeptGoal) -> String {
    let metric = goal.metric;
    let name = spoken::name(metric);
    let limit = spoken::value(metric, goal.limit);
    let bound = match (metric.is_clock(), goal.is_floor, goal.is_inclusive) {
        _ if metric.is_event() => match [0.0, YES].map(|value| goal.is_met_by(value)) {
            [false, true] => "a yes",
            [true, false] => "a no",
            _ => "within its goal",
        }
        .to_owned(),
        (true, true, _) => format!("after {limit}"),
        (true, false, _) => format!("by {limit}"),
        (false, true, true) => format!("{limit} or more"),
        (false, true, false) => format!("over {limit}"),
        (false, false, true) => format!("{limit} or less"),
        (false, false, false) => format!("under {limit}"),
    };
    match streaks {
        Ok(streaks) => format!(
            "your {name} was {bound} on {} of {}",
            streaks.days_met,
            counted(streaks.days, noun(metric))
        ),
        Err(lack) => format!(
            "your goal for {name} cannot be checked, as {}",
            reason(metric, *lack)
        ),
    }
}
