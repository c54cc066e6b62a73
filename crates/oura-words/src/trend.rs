//! How each metric moved over a range.

use oura_analysis::{Persistence, Verdict};
use oura_core::phrases::listed;
use oura_core::{Days, days_between};
use oura_study::{Change, MetricTrend, TrendStudy};

use crate::calendar::{Calendar, rough_length};
use crate::changes::{
    BEYOND_USUAL, Move, Tense, by_how_much, is_slight, it_or_name, lacking, largest_first,
    staying_at, steady_line, told_moves, told_steady,
};
use crate::lacks::{nothing_told, with_lacks};
use crate::prose::number_word;
use crate::spoken;
use crate::told::Told;

pub fn told(study: &TrendStudy, calendar: Calendar) -> Told {
    let spells = study
        .metrics
        .iter()
        .find_map(|each| spells_line(each, calendar));
    told_with(study, spells, calendar)
}

/// For a page that dates the spells elsewhere, by another method.
pub fn told_without_spells(study: &TrendStudy, calendar: Calendar) -> Told {
    told_with(study, None, calendar)
}

fn told_with(study: &TrendStudy, spells: Option<String>, calendar: Calendar) -> Told {
    let whole = calendar.during(study.nights.days);
    let lacking = lacking(study.metrics.iter().map(|each| (each.metric, each.change)));
    let changes = Vec::from_iter(study.metrics.iter().filter_map(|each| each.change.ok()));
    if changes.is_empty() {
        return nothing_told(&lacking, &whole).with_caveats(&study.caveats);
    }
    let moves = largest_first(study.metrics.iter().filter_map(|each| {
        let (date, change) = each.main_move()?;
        let when = date.map_or_else(
            || when_recorded(each, study.nights.days, calendar),
            |date| match each.has_a_step_near(date) {
                true => format!(
                    "when your ring or its software changed, around {}",
                    calendar.date(date)
                ),
                false => format!("around {}", calendar.date(date)),
            },
        );
        Some(Move { change, when })
    }));
    let lead = moves.first().and_then(|lead| {
        study
            .metrics
            .iter()
            .find(|each| each.metric == lead.change.metric)
    });
    let steady = Vec::from_iter(
        study
            .metrics
            .iter()
            .filter(|each| each.change.is_ok() && each.main_move().is_none()),
    );
    let told = match told_moves(&moves, &Tense::Rose).zip(lead) {
        Some((told, lead)) if is_no_trend_apart_from_steps(lead) => told
            .must_say([format!(
                "with the change of ring or software allowed for, your {} has no clear trend",
                spoken::name(lead.metric)
            )])
            .must_say(spells),
        Some((told, lead)) => told
            .must_say(overall_line(lead, &whole))
            .may_say(shifts_line(lead, calendar))
            .may_say(standing(lead, moves.len(), study.nights.days, calendar))
            .must_say(spells),
        None => {
            let flat = told_flat(&changes, &whole)
                .may_say(steady.iter().find_map(|each| slow_slope(each)));
            match spells {
                Some(spell) => flat.led_by([spell]),
                None => flat,
            }
        }
    };
    let steady = Vec::from_iter(
        steady
            .iter()
            .map(|each| each.metric)
            .filter(|_| lead.is_some()),
    );
    with_lacks(told.may_say(steady_line(&steady)), &lacking).with_caveats(&study.caveats)
}

/// The range, or the part of it in which this metric has values.
fn when_recorded(trend: &MetricTrend, range: Days, calendar: Calendar) -> String {
    calendar.during(trend.trend.fifths.map_or(range, |fifths| fifths.span))
}

/// Whether its move may be no more than the jump of a new ring or algorithm.
fn is_no_trend_apart_from_steps(trend: &MetricTrend) -> bool {
    let is_elsewhere =
        matches!(trend.main_move(), Some((Some(date), _)) if !trend.has_a_step_near(date));
    let share = trend
        .trend
        .change()
        .zip(trend.main_move())
        .map(|(line, (_, moved))| line.value / moved.size());
    !trend.steps.is_empty()
        && !is_elsewhere
        && trend.trend.finding.verdict() == Verdict::WithinNoise
        && share < Some(2.0 / 3.0)
}

fn told_flat(changes: &[Change], when: &str) -> Told {
    let [only] = changes else {
        return told_steady(changes, when, "");
    };
    let verb = if is_slight(only) {
        format!("{} a little", spoken::verb(only))
    } else {
        "changed little".to_owned()
    };
    let opening = format!("your {} {verb} {when}", spoken::name(only.metric));
    let figures = staying_at(only).unwrap_or_else(|| format!(", going {}", spoken::from_to(only)));
    Told::new([format!("{opening}{figures}"), opening])
}

/// For a headline that tells a shift: how the range ended, if that is another story.
fn overall_line(trend: &MetricTrend, when: &str) -> Option<String> {
    let (Some(_), shift) = trend.main_move()? else {
        return None;
    };
    let overall = trend.change.ok()?;
    let is_another_story = (overall.size() - shift.size()).abs() >= overall.margin;
    is_another_story.then(|| {
        format!(
            "from end to end {when}, it went {}",
            spoken::from_to(&overall)
        )
    })
}

/// The shifts that the headline does not tell.
fn shifts_line(trend: &MetricTrend, calendar: Calendar) -> Vec<String> {
    let told_date = trend.main_move().and_then(|(date, _)| date);
    let mut shifts = trend.shifts();
    shifts.retain(|(date, shift)| shift.has_moved() && Some(*date) != told_date);
    let each = Vec::from_iter(shifts.iter().rev().map(|(date, shift)| {
        format!(
            "{} by {} around {}",
            spoken::verb(shift),
            spoken::size_of(shift),
            calendar.date(*date)
        )
    }));
    let opening = if told_date.is_some() { "it also" } else { "it" };
    (1..=each.len().min(2))
        .rev()
        .map(|count| format!("{opening} {}", listed(&each[..count], "and")))
        .collect()
}

/// Whether the move has held.
fn standing(trend: &MetricTrend, moves: usize, range: Days, calendar: Calendar) -> Vec<String> {
    let subject = it_or_name(trend.metric, moves);
    let name = spoken::name(trend.metric);
    let Some((date, change)) = trend.main_move() else {
        return Vec::new();
    };
    if let Some(date) = date {
        let is_the_last = trend
            .trend
            .change_points
            .last()
            .is_some_and(|point| point.date == date);
        let held = match calendar.is_present(range) {
            true => format!(
                "{subject} has stayed there for the {} since",
                rough_length(days_between(date, range.last)).trim_start_matches("a ")
            ),
            false => format!("{subject} stayed there up to {}", calendar.date(range.last)),
        };
        return Vec::from_iter(is_the_last.then_some(held));
    }
    let finding = trend.trend.finding;
    let agrees = finding
        .estimate
        .is_ok_and(|slope| slope.value * change.size() > 0.0);
    if finding.verdict().is_clear() && !agrees {
        return vec![format!(
            "a line through all your days of {name} points the other way, so the change was not steady"
        )];
    }
    let is_beyond_usual = finding.verdict().is_clear() && !trend.metric.adds_up();
    let Some(Persistence {
        higher,
        months,
        is_year_on_year,
    }) = trend.persistence
    else {
        return Vec::from_iter(is_beyond_usual.then(|| format!("{subject} moved {BEYOND_USUAL}")));
    };
    let held = if change.size() > 0.0 {
        higher
    } else {
        months - higher
    };
    if is_year_on_year && 3 * held < 2 * months {
        return vec![format!(
            "in the last {} months {subject} has been much as a year before",
            number_word(months)
        )];
    }
    let direction = spoken::comparative(trend.metric, change.size());
    let than = if is_year_on_year {
        "a year before"
    } else {
        "at the start"
    };
    let count = if held == months {
        "all".to_owned()
    } else {
        number_word(held)
    };
    let plain = format!(
        "{subject} was {direction} than {than} in {count} of the last {} months",
        number_word(months)
    );
    let beyond = is_beyond_usual.then(|| format!("{plain}, and the change is {BEYOND_USUAL}"));
    beyond.into_iter().chain([plain]).collect()
}

/// A slope that the test finds, though the two ends are within a margin of each other.
fn slow_slope(trend: &MetricTrend) -> Option<String> {
    let change = trend
        .trend
        .change()
        .filter(|_| trend.trend.finding.verdict().is_clear())?;
    let size = spoken::difference(trend.metric, change.value);
    Some(format!(
        "a line through all your days of {} ends {size}, which is {BEYOND_USUAL}",
        spoken::name(trend.metric)
    ))
}

/// The furthest spell that came back.
fn spells_line(trend: &MetricTrend, calendar: Calendar) -> Option<String> {
    let overall = trend.change.ok()?;
    let furthest = trend.spells.iter().max_by(|a, b| {
        (a.mean - a.usual)
            .abs()
            .total_cmp(&(b.mean - b.usual).abs())
    })?;
    let change = Change {
        from: furthest.usual,
        to: furthest.mean,
        ..overall
    };
    let count = if trend.spells.len() > 1 {
        format!(", one of {} such spells", number_word(trend.spells.len()))
    } else {
        String::new()
    };
    Some(format!(
        "your {} was {} from {} and then came back{count}",
        spoken::name(trend.metric),
        by_how_much(&change),
        calendar.span(furthest.days)
    ))
}
