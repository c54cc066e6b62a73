//! Metrics by day or by period: their means, totals and extremes.

use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_analysis::metric::{NAP_TIME, NAPS, STEPS};
use oura_analysis::{Group, Grouping, Metric, Partial, Point, Timing};
use oura_core::Days;
use oura_core::phrases::{listed, some_of};
use oura_source::journal::Journal;
use oura_study::{Caveat, Naps, Oddity, Overview, Statistic, TableStudy};

use crate::calendar::{Calendar, rough_length};
use crate::changes::means;
use crate::lacks::{nothing_told, with_lacks};
use crate::measures::duration;
use crate::prose::{as_many_as_fit, clauses, joined, number_word, so_many};
use crate::told::{Form, Told};
use crate::{caveats, spoken};

/// With fewer days than this, a season cannot be told from a change that happened once.
const TWO_YEARS_OF_DAYS: i64 = 700;

/// How the rows came to be as they are.
#[derive(Clone, Copy)]
pub struct Rows {
    pub by: Grouping,
    /// Whether a finer grouping would not have fitted.
    pub is_coarsened: bool,
    /// The first day that did not fit.
    pub next: Option<Date>,
}

pub fn told(study: &TableStudy, rows: Rows, calendar: Calendar) -> Told {
    let days = study.nights.days;
    let when = calendar.during(days);
    let known = Vec::from_iter(
        study
            .columns
            .iter()
            .filter_map(|column| column.overview.ok()),
    );
    let lacking = Vec::from_iter(
        study
            .columns
            .iter()
            .filter_map(|column| Some((column.metric, column.overview.err()?))),
    );
    let told = if days.count() == 1 {
        told_of_a_day(study, days.last, calendar).unwrap_or_else(|| nothing_told(&lacking, &when))
    } else if known.is_empty() {
        nothing_told(&lacking, &when)
    } else {
        with_lacks(told_of_days(study, &known, rows.by, calendar), &lacking)
    };
    let has_events = study.columns.iter().any(|column| column.metric.is_event());
    told.must_note(rows.next.map(|next| {
        format!(
            "the rows stop early, as the reply is full: ask again from {next} to {}",
            days.last
        )
    }))
    .must_note(rows.is_coarsened.then(|| {
        format!(
            "the rows are by {}, as a row a day would not fit",
            rows.by.name()
        )
    }))
    .may_note(unfinished_remark(study, calendar))
    .may_note(grouping_remark(study, rows.by))
    .may_note(has_events.then(|| "in the rows, a yes is 1 and a no is 0".to_owned()))
    .with_caveats(&study.caveats)
}

/// Its row has a value all the same. A total that leads the summary says so itself.
fn unfinished_remark(study: &TableStudy, calendar: Calendar) -> Option<String> {
    let unfinished = study.caveats.iter().find(|caveat| {
        matches!(
            caveat,
            Caveat::OddDays {
                oddity: Oddity::Partial(Partial::Unfinished),
                ..
            }
        )
    })?;
    let is_said = study.columns.first()?.metric.adds_up() && study.nights.days.count() > 1;
    caveats::in_words(unfinished, Form::Reply, calendar).filter(|_| !is_said)
}

fn told_of_a_day(study: &TableStudy, day: Date, calendar: Calendar) -> Option<Told> {
    let values = Vec::from_iter(study.columns.iter().filter_map(|column| {
        let value = spoken::value(column.metric, column.readings.get(day)?);
        let doubt = if column.series.get(day).is_none() {
            "at least"
        } else {
            ""
        };
        Some((spoken::name(column.metric), joined([doubt, &value])))
    }));
    values.first()?;
    let list = |shown: &[(&str, String)]| {
        let each = shown.iter().enumerate().map(|(place, (name, value))| {
            joined([*name, if place == 0 { "was" } else { "" }, value])
        });
        format!("your {}", listed(each, "and"))
    };
    let (headline, rest) = as_many_as_fit(&values, 4, |shown| {
        format!("{} {}", list(shown), calendar.on(day))
    });
    Some(
        Told::new([headline]).may_say(
            (1..=rest.len().min(4))
                .rev()
                .map(|count| list(&rest[..count])),
        ),
    )
}

fn told_of_days(study: &TableStudy, known: &[Overview], by: Grouping, calendar: Calendar) -> Told {
    let days = study.nights.days;
    let when = calendar.during(days);
    let is_totalled = |metric: &Metric| metric.adds_up() || study.statistic == Statistic::Sum;
    let (totalled, averaged): (Vec<&Overview>, Vec<&Overview>) =
        known.iter().partition(|each| is_totalled(each.metric));
    let averaged = Vec::from_iter(averaged.iter().map(|each| (each.metric, each.mean)));
    let totals = Vec::from_iter(totalled.iter().map(|each| total_clause(each, study.naps)));
    let first = &known[0];
    let groups = group_extremes(study, first.metric, by, calendar).unwrap_or_default();
    let means_line = |means_left: &[(&Metric, f64)]| -> Vec<String> {
        (1..=means_left.len().min(4))
            .rev()
            .map(|count| format!("your {}", means(&means_left[..count])))
            .collect()
    };
    let totals_line = |totals_left: &[String]| -> Vec<String> {
        (1..=totals_left.len().min(3))
            .rev()
            .map(|count| clauses(totals_left[..count].to_vec()))
            .collect()
    };

    if by.is_pooled() && !groups.is_empty() {
        return Told::new(groups)
            .may_say(means_line(&averaged))
            .may_say(totals_line(&totals))
            .about(days);
    }
    let told = if is_totalled(first.metric) {
        let plain = format!("{} {when}", totals[0]);
        let fullest = rate(first, study.naps).map(|rate| format!("{plain}, {rate}"));
        Told::new(fullest.into_iter().chain([plain]))
            .may_say(unrecorded_line(first, days, calendar))
            .must_say(totals_line(&totals[1..]))
            .may_say(means_line(&averaged))
    } else {
        let (headline, rest) = as_many_as_fit(&averaged, 4, |shown| match shown {
            [_] => format!("your {} {when}", means(shown)),
            _ => format!("{when}, your {}", means(shown)),
        });
        Told::new([headline])
            .must_say(totals_line(&totals))
            .may_say(means_line(rest))
    };
    let has_extremes = known.len() == 1
        && by == Grouping::Day
        && !first.metric.is_event()
        && *first.metric != NAPS
        && first.lowest.1 < first.highest.1;
    let days_line = has_extremes.then(|| {
        format!(
            "it {}",
            extremes(first.metric, first.lowest, first.highest, calendar)
        )
    });
    told.may_say(groups).may_say(days_line)
}

/// "you took 61,204 steps", "your workout time came to 5 h 10 min"
fn total_clause(overview: &Overview, naps: Option<Naps>) -> String {
    let metric = overview.metric;
    let total = spoken::total(metric, overview.total());
    match naps {
        Some(naps) if *metric == NAPS => format!("you took {}", so_many(naps.count, "nap")),
        _ if *metric == STEPS => format!("you took {total}"),
        _ if metric.is_event() => format!(
            "you recorded {} on {total} of {}",
            metric.label, overview.count
        ),
        _ => format!("your {} came to {total}", spoken::name(metric)),
    }
}

/// What a total comes to day by day, or how often it was.
fn rate(overview: &Overview, naps: Option<Naps>) -> Option<String> {
    let metric = overview.metric;
    match naps.filter(|_| [&NAPS, &NAP_TIME].contains(&metric)) {
        Some(Naps { count: 0, .. }) => None,
        Some(naps) => {
            let length = duration(naps.minutes / naps.count as f64);
            match *metric == NAPS {
                true => Some(format!(
                    "{}, of {length} on average",
                    how_often(naps.count, naps.known_days)
                )),
                false => Some(format!(
                    "with {} of {length} on average",
                    so_many(naps.count, "nap")
                )),
            }
        }
        None if metric.is_event() || (metric.is_sporadic() && overview.count < 14) => None,
        None if metric.is_sporadic() => {
            Some(format!("about {}", spoken::mean(metric, overview.mean)))
        }
        None if metric.is_supplied() => {
            Some(format!("over {} with data", so_many(overview.count, "day")))
        }
        None => Some(format!(
            "about {} a day",
            spoken::mean(metric, overview.mean)
        )),
    }
}

/// "about one in three weeks", "about two a week"
fn how_often(count: usize, days: usize) -> String {
    let days_apart = days as f64 / count as f64;
    match days_apart {
        ..1.2 => format!(
            "about {} a day",
            number_word((1.0 / days_apart).round() as usize)
        ),
        ..10.0 => format!(
            "about {} a week",
            number_word((7.0 / days_apart).round() as usize)
        ),
        _ => format!("about one in {}", rough_length(days_apart.round() as i64)),
    }
}

/// A total is of the days that were recorded. Today's is still growing, and is not missed.
fn unrecorded_line(overview: &Overview, days: Days, calendar: Calendar) -> Option<String> {
    let has_today = days.contains(calendar.today());
    let missing = days.count() - overview.count as i64;
    if overview.metric.is_supplied() || missing == 0 {
        None
    } else if has_today && missing == 1 {
        Some("today is not counted yet".to_owned())
    } else {
        Some(format!(
            "that counts the {} of {} days that were fully recorded",
            overview.count,
            days.count()
        ))
    }
}

/// "was highest on 13 April, at 95, and lowest on 7 August, at 59"
pub(crate) fn extremes(
    metric: &Metric,
    lowest: Point,
    highest: Point,
    calendar: Calendar,
) -> String {
    let calendar = calendar.for_all([lowest.0, highest.0]);
    let end = |(day, value): Point, is_high: bool| {
        format!(
            "{} {}, at {}",
            spoken::superlative(metric, is_high),
            calendar.on(day),
            spoken::value(metric, value)
        )
    };
    if metric.is_sporadic() {
        format!("was {}", end(highest, true))
    } else {
        format!("was {}, and {}", end(highest, true), end(lowest, false))
    }
}

fn group_extremes(
    study: &TableStudy,
    metric: &Metric,
    by: Grouping,
    calendar: Calendar,
) -> Option<Vec<String>> {
    let column = study
        .columns
        .iter()
        .find(|column| column.metric == metric)
        .filter(|_| by != Grouping::Day)?;
    let groups = by.groups(study.nights.days);
    let [lowest, highest] = column.extremes(&groups, study.statistic)?;
    let calendar = calendar.for_all([lowest.0.days[0], highest.0.days[0]]);
    let average = if study.statistic == Statistic::Mean {
        "on average, "
    } else {
        ""
    };
    let end = |(group, value): (&Group, f64), is_high: bool| {
        let figure = match study.statistic {
            Statistic::Sum => spoken::total(metric, value),
            Statistic::Mean if by == Grouping::Weekday && metric.is_sporadic() => {
                spoken::value(metric, value)
            }
            Statistic::Mean => spoken::mean(metric, value),
        };
        let when = format!(
            "{} {}",
            spoken::superlative(metric, is_high),
            during_group(metric, group, by, calendar)
        );
        [format!("{when}, at {figure}"), when]
    };
    let [high, low] = [end(highest, true), end(lowest, false)];
    let wordings = [
        (&high[0], &low[0]),
        (&high[0], &low[1]),
        (&high[1], &low[1]),
    ];
    Some(
        wordings
            .map(|(high, low)| {
                format!(
                    "{average}your {} was {high}, and {low}",
                    spoken::name(metric)
                )
            })
            .into(),
    )
}

fn during_group(metric: &Metric, group: &Group, by: Grouping, calendar: Calendar) -> String {
    let first = group.days[0];
    match by {
        Grouping::Day => calendar.on(first),
        Grouping::Week => format!("in the week from {}", calendar.date(first)),
        Grouping::Month => format!("in {}", calendar.month(first)),
        Grouping::Weekday if metric.timing == Timing::Night => {
            format!("on the night before {}", group.label)
        }
        Grouping::Weekday => format!("on {}s", group.label),
        Grouping::Year | Grouping::Season | Grouping::MonthOfYear => format!("in {}", group.label),
    }
}

fn grouping_remark(study: &TableStudy, by: Grouping) -> Option<String> {
    let days = study.nights.days;
    let ends = match (by, by.cuts(days)) {
        (Grouping::Season | Grouping::MonthOfYear, _) if days.count() < TWO_YEARS_OF_DAYS => {
            return Some(
                "under two years, a season cannot be told from a change that happened once"
                    .to_owned(),
            );
        }
        (_, [false, false]) | (Grouping::Day, _) => return None,
        _ if by.is_pooled() => return None,
        (_, [true, true]) => "first and the last",
        (_, [true, false]) => "first",
        (_, [false, true]) => "last",
    };
    Some(format!(
        "the rows cover only part of the {ends} {}",
        by.name()
    ))
}

/// For a call that lists the whole journal: what it holds, and the columns that cannot be used.
pub fn told_journal(study: &TableStudy, journal: &Journal, rows: Rows, calendar: Calendar) -> Told {
    let labels = Vec::from_iter(journal.columns.iter().map(|column| column.metric.label));
    let span = journal
        .span()
        .map(|span| format!(", from {}", calendar.span(span)))
        .unwrap_or_default();
    let opening = format!("your journal has {}{span}", so_many(labels.len(), "column"));
    let named = (1..=labels.len().min(6))
        .rev()
        .map(|count| format!("{opening}: {}", some_of(&labels, count)));
    let told = told(study, rows, calendar).led_by(named.chain([opening.clone()]));
    let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for column in journal.left_out() {
        by_reason
            .entry(&column.reason)
            .or_default()
            .push(&column.name);
    }
    let remarks = by_reason.into_iter().map(|(reason, names)| {
        format!(
            "your journal's column {} is left out, as {reason}",
            some_of(names, 8)
        )
    });
    told.must_note(remarks.take(8))
}
