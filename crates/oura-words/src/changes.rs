//! What happened: the largest move first, then every other, and how unusual it is for this owner.

use oura_analysis::metric::{HRV, READINESS_SCORE, TOTAL_SLEEP};
use oura_analysis::{Metric, Precedent};
use oura_core::phrases::listed;
use oura_core::{Days, shift};
use oura_study::{Change, ComparedMetric, Lack};

use crate::calendar::{Calendar, rough_length};
use crate::measures::decimal;
use crate::prose::{as_many_as_fit, clauses, joined, so_many, was, word_count};
use crate::spoken;
use crate::told::Told;

const MOST_WITH_FIGURES: usize = 3;
/// More names than this would not fit beside a headline.
const MOST_NAME_WORDS: usize = 30;
/// From this ratio on, a change is said as a multiple.
const LEAST_MULTIPLE: f64 = 1.9;
const RARE_PERCENT: f64 = 10.0;
const COMMON_PERCENT: f64 = 30.0;
pub(crate) const BEYOND_USUAL: &str = "beyond your usual ups and downs";

/// A change that has reached its margin.
pub(crate) struct Move {
    pub change: Change,
    /// As in "in May" or "around 8 April".
    pub when: String,
}

/// How the two times are set against each other.
pub(crate) enum Tense {
    /// "fell in May, from 42 to 34 ms"
    Rose,
    /// "was 8 ms lower in May than in 2024", with the words after "than".
    Was(String),
    /// "has been 8 ms lower since 1 March"
    HasBeen,
    /// The same for a range that is over: "was 8 ms lower after 1 March".
    WasAfter,
}

/// Of the changes that have moved, the largest first.
pub(crate) fn largest_first(moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
    let mut moves = Vec::from_iter(moves.into_iter().filter(|each| each.change.has_moved()));
    moves.sort_by(|a, b| b.change.in_margins().total_cmp(&a.change.in_margins()));
    moves
}

/// A headline, and a line that names the rest. Nothing, without any move.
pub(crate) fn told_moves(moves: &[Move], tense: &Tense) -> Option<Told> {
    let lead = moves.first()?;
    let (fullest, rest) = as_many_as_fit(moves, 2, |shown| {
        let second = shown.get(1).map(|second| beside(&second.change, tense));
        clauses([in_full(lead, tense)].into_iter().chain(second).collect())
    });
    let name = spoken::name(lead.change.metric);
    let briefest = format!("your {name} was {}", by_how_much(&lead.change));
    let dated = format!("{briefest} {}", lead.when);
    let told = Told::new([
        fullest,
        format!("{dated}, {}", spoken::against(&lead.change)),
        dated,
        briefest,
    ]);
    Some(with_other_moves(
        told,
        rest,
        MOST_WITH_FIGURES - (moves.len() - rest.len()),
    ))
}

/// Adds a line that names each of `moves`, and gives the first few their figures.
pub(crate) fn with_other_moves(told: Told, moves: &[Move], with_figures: usize) -> Told {
    if moves.is_empty() {
        return told;
    }
    let changes = Vec::from_iter(moves.iter().map(|each| each.change));
    let named = clauses(by_direction(&changes));
    if word_count(&named) > MOST_NAME_WORDS {
        return told
            .must_say([format!(
                "{} moved too",
                so_many(moves.len(), "more measure")
            )])
            .must_note([named]);
    }
    let wordings = (0..=with_figures.min(changes.len())).rev().map(|count| {
        let figured = changes[..count].iter().map(|change| {
            format!(
                "your {} was {}",
                spoken::name(change.metric),
                by_how_much(change)
            )
        });
        clauses(figured.chain(by_direction(&changes[count..])).collect())
    });
    told.must_say(wordings)
}

/// "your readiness and sleep score were lower", "your step count was higher"
fn by_direction(changes: &[Change]) -> Vec<String> {
    let mut groups: Vec<(&str, Vec<&Metric>)> = Vec::new();
    for change in changes {
        let direction = spoken::comparative(change.metric, change.size());
        match groups.iter_mut().find(|(own, _)| *own == direction) {
            Some((_, metrics)) => metrics.push(change.metric),
            None => groups.push((direction, vec![change.metric])),
        }
    }
    let each = groups.into_iter().map(|(direction, metrics)| {
        format!(
            "your {} {} {direction}",
            spoken::names(metrics.iter().copied(), "and"),
            was(metrics.len())
        )
    });
    each.collect()
}

fn in_full(Move { change, when }: &Move, tense: &Tense) -> String {
    let name = spoken::name(change.metric);
    let size = by_how_much(change);
    let figures = spoken::against(change);
    match tense {
        Tense::Rose => format!(
            "your {name} {} {when}, {}",
            moved_by_a_share(change),
            spoken::from_to(change)
        ),
        Tense::Was(baseline) => {
            let than = if spoken::ratio(change) >= Some(LEAST_MULTIPLE) {
                "as"
            } else {
                "than"
            };
            format!("your {name} was {size} {when} {than} {baseline}, {figures}")
        }
        Tense::HasBeen => format!("your {name} has been {size} {when}, {figures}"),
        Tense::WasAfter => format!("your {name} was {size} {when}, {figures}"),
    }
}

/// The second clause of a headline.
fn beside(change: &Change, tense: &Tense) -> String {
    let name = spoken::name(change.metric);
    match tense {
        Tense::Rose if spoken::ratio(change).is_some() || is_a_time(change.metric) => {
            format!("your {name} {}", moved_by_a_share(change))
        }
        Tense::Rose => format!(
            "your {name} {} by {}",
            spoken::verb(change),
            spoken::size_of(change)
        ),
        Tense::Was(_) | Tense::HasBeen | Tense::WasAfter => {
            format!("your {name} {}", by_how_much(change))
        }
    }
}

/// Two of its values are hard to subtract in the head.
fn is_a_time(metric: &Metric) -> bool {
    matches!(
        metric.kind,
        oura_analysis::metric::Kind::Minutes | oura_analysis::metric::Kind::TimeOfDay
    )
}

/// "fell by a fifth", "doubled", "rose by 33 min", or only "fell" where the two ends say enough.
fn moved_by_a_share(change: &Change) -> String {
    match spoken::ratio(change) {
        Some(LEAST_MULTIPLE..=2.1) => "doubled".to_owned(),
        Some(ratio @ 2.1..) => format!("rose to {} times as much", decimal(ratio, 1)),
        Some(ratio) => format!("{} by {}", spoken::verb(change), spoken::fraction(ratio)),
        None if is_a_time(change.metric) => {
            format!("{} by {}", spoken::verb(change), spoken::size_of(change))
        }
        None => spoken::verb(change).to_owned(),
    }
}

/// "a fifth lower", "3 bpm higher", "2.1 times as high"
pub(crate) fn by_how_much(change: &Change) -> String {
    let direction = spoken::comparative(change.metric, change.size());
    match spoken::ratio(change) {
        Some(ratio @ LEAST_MULTIPLE..) => format!("{} times as high", decimal(ratio, 1)),
        Some(ratio) if spoken::fraction(ratio) == "half" => {
            format!("{:.0}% {direction}", 100.0 * (ratio - 1.0).abs())
        }
        Some(ratio) => format!("{} {direction}", spoken::fraction(ratio)),
        None => format!("{} {direction}", spoken::size_of(change)),
    }
}

/// Where there is room for only some metrics, these come first.
pub(crate) fn how_telling(metric: &Metric) -> usize {
    [&TOTAL_SLEEP, &READINESS_SCORE, &HRV]
        .iter()
        .position(|telling| *telling == metric)
        .unwrap_or(usize::MAX)
}

/// Whether a change under its margin is still worth its direction.
pub(crate) fn is_slight(change: &Change) -> bool {
    change.in_margins() >= 0.5 && staying_at(change).is_none()
}

/// ", staying at about 48 ms", for a change whose ends are said alike.
pub(crate) fn staying_at(change: &Change) -> Option<String> {
    let [from, to] = [change.from, change.to].map(|end| spoken::mean(change.metric, end));
    (from == to).then(|| format!(", staying at about {to}"))
}

/// The headline when nothing has moved. `than` follows the figures of a single metric.
pub(crate) fn told_steady(changes: &[Change], when: &str, than: &str) -> Told {
    if let [only] = changes {
        let name = spoken::name(only.metric);
        let opening = match is_slight(only) {
            true => format!(
                "your {name} was a little {} {when}",
                spoken::comparative(only.metric, only.size())
            ),
            false => format!("your {name} changed little {when}"),
        };
        let figures = staying_at(only)
            .unwrap_or_else(|| joined([&format!(": {}", spoken::against(only)), than]));
        return Told::new([format!("{opening}{figures}"), opening]);
    }
    let opening = format!("little changed {when}");
    let (headline, _) = as_many_as_fit(changes, MOST_WITH_FIGURES, |shown| match than {
        "" => format!(
            "{opening}: at the end your {}, much as at the start",
            averaged(shown)
        ),
        _ => format!("{opening}: your {}, much as {than}", averaged(shown)),
    });
    Told::new([headline, opening])
}

/// "HRV averaged 48 ms and readiness 80"
pub(crate) fn averaged(changes: &[Change]) -> String {
    means(&Vec::from_iter(
        changes.iter().map(|change| (change.metric, change.to)),
    ))
}

pub(crate) fn means(means: &[(&Metric, f64)]) -> String {
    let each = means.iter().enumerate().map(|(place, (metric, mean))| {
        joined([
            spoken::name(metric),
            if place == 0 { "averaged" } else { "" },
            &spoken::mean(metric, *mean),
        ])
    });
    listed(each, "and")
}

/// A line on the metrics that did not move, for an answer in which others did.
pub(crate) fn steady_line(steady: &[&Metric]) -> Vec<String> {
    let named = format!(
        "your {} changed little",
        spoken::names(steady.iter().copied(), "and")
    );
    match steady.len() {
        0 => Vec::new(),
        1..=3 => vec![named],
        _ => vec!["the rest changed little".to_owned()],
    }
}

/// What the sentence after a headline calls the metric that led it, among so many `moves`.
pub(crate) fn it_or_name(metric: &Metric, moves: usize) -> String {
    match moves {
        1 => "it".to_owned(),
        _ => format!("your {}", spoken::name(metric)),
    }
}

/// How often the owner's other periods moved as far. What the owner did needs no such thing.
pub(crate) fn how_unusual(
    change: &Change,
    subject: &str,
    precedent: Option<Precedent>,
    is_beyond_usual: bool,
    calendar: Calendar,
) -> Vec<String> {
    if change.metric.adds_up() {
        return Vec::new();
    }
    let Some(precedent) = precedent else {
        return Vec::from_iter(is_beyond_usual.then(|| format!("{subject} moved {BEYOND_USUAL}")));
    };
    let last = precedent
        .last_as_large
        .map(|days| when_it_was(days, calendar));
    let rare = match (precedent.percent_as_large, last) {
        (0.0, _) => format!(
            "{subject} has not moved that far in {}",
            rough_length(precedent.history.count().min(3 * 365))
        ),
        (..=RARE_PERCENT, Some(last)) => {
            format!("{subject} seldom moves that far, and last did {last}")
        }
        (..=RARE_PERCENT, None) => format!("{subject} seldom moves that far"),
        (..COMMON_PERCENT, Some(last)) => {
            return vec![format!("{subject} has moved that far before, last {last}")];
        }
        (_, Some(last)) => {
            return vec![format!(
                "{subject} often moves that far, and last did {last}"
            )];
        }
        (_, None) => return Vec::new(),
    };
    Vec::from_iter(
        is_beyond_usual
            .then(|| format!("{rare}, so this is {BEYOND_USUAL}"))
            .into_iter()
            .chain([rare.clone()]),
    )
}

/// "in October", "around 3 December"
pub(crate) fn when_it_was(days: Days, calendar: Calendar) -> String {
    let middle = shift(days.first, days.count() / 2);
    if days.count() < 28 {
        format!("around {}", calendar.date(middle))
    } else if days.count() < 75 {
        format!("in {}", calendar.month(middle))
    } else {
        format!("around {}", calendar.month(middle))
    }
}

/// The totals of something that adds up, which a mean of the days with an entry would hide. `when`
/// names their days, where the sentences before are of others.
pub(crate) fn totals_line(compared: &ComparedMetric, when: Option<&str>) -> Option<String> {
    let ComparedMetric {
        metric, comparison, ..
    } = *compared;
    let change = compared.change.ok().filter(|_| metric.adds_up())?;
    let total = spoken::total(metric, change.to * comparison.n_range as f64);
    let earlier = spoken::total(metric, change.from * comparison.n_baseline as f64);
    // The ring's totals over unequal numbers of days would contradict its means.
    Some(
        match metric.is_supplied() || comparison.n_range == comparison.n_baseline {
            true => format!(
                "{}, your {} came to {total}, against {earlier}",
                when.unwrap_or("in all"),
                spoken::name(metric)
            ),
            false => format!(
                "{}your {} came to {total} over {}",
                when.map(|when| format!("{when}, ")).unwrap_or_default(),
                spoken::name(metric),
                so_many(comparison.n_range, "recorded day")
            ),
        },
    )
}

/// The metrics without a change, each with the reason.
pub(crate) fn lacking<'a>(
    all: impl IntoIterator<Item = (&'a Metric, Result<Change, Lack>)>,
) -> Vec<(&'a Metric, Lack)> {
    all.into_iter()
        .filter_map(|(metric, change)| Some((metric, change.err()?)))
        .collect()
}
