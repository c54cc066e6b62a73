//! The summary of several findings: what was recorded, and then whether this wearer's usual drift
//! could explain it.

use oura_analysis::metric::YES;
use oura_analysis::{Estimate, Finding, Metric, Verdict};
use oura_core::phrases::{listed, some_of};

use super::findings;
use super::load::Loaded;
use crate::text::wording::{against, amount, are_opposed, change, interval, sentences};

const MOST_NAMED: usize = 6;
/// Where nothing stands out, so many are still given with their figures.
const BIGGEST_MOVES: usize = 2;

/// What became of one metric.
pub struct Move {
    pub metric: &'static Metric,
    pub finding: Finding,
    /// The plain figures: "42 against 33 ms".
    pub recorded: Option<String>,
    /// The difference between them.
    pub gap: f64,
    /// The estimate: "9 ms higher".
    pub size: Option<String>,
    /// Whether the estimate is at odds with the figures, and so must always be told with them.
    pub is_contrary: bool,
    /// What `size` is multiplied by, against the finding's own estimate.
    pub scale: f64,
    /// What the estimate is given for, as in " per hour".
    pub per: String,
}

impl Move {
    /// Between two means. `per` follows the size, as in " per hour".
    pub fn between(
        metric: &'static Metric,
        finding: Finding,
        means: [Option<f64>; 2],
        per: &str,
    ) -> Self {
        Self::allowing_for("weekdays and drift", metric, finding, means, per)
    }

    /// The same, naming what could set the estimate at odds with the means.
    pub fn allowing_for(
        allowed_for: &str,
        metric: &'static Metric,
        finding: Finding,
        means: [Option<f64>; 2],
        per: &str,
    ) -> Self {
        let means = means[0].zip(means[1]);
        let is_contrary =
            means
                .zip(finding.estimate.ok())
                .is_some_and(|((mean, other), estimate)| {
                    // An estimate for each step of a factor is on another scale than the means are.
                    let is_far = per.is_empty()
                        && !(estimate.interval[0]..=estimate.interval[1]).contains(&(mean - other));
                    are_opposed(metric, mean - other, estimate.value) || is_far
                });
        let size =
            finding.estimate.ok().map(|estimate| estimate.value).map(
                |estimate| match is_contrary {
                    true => format!(
                        "but {}{per} once {allowed_for} are allowed for",
                        change(metric, estimate)
                    ),
                    false => format!("{}{per}", change(metric, estimate)),
                },
            );
        let recorded = means.map(|means| against(metric, means.into()));
        let gap = means.map_or(0.0, |(mean, other)| mean - other);
        Self {
            metric,
            finding,
            recorded,
            gap,
            size,
            is_contrary,
            scale: 1.0,
            per: per.to_owned(),
        }
    }

    /// For an estimate that is not simply the difference of the figures.
    pub fn estimated(self) -> Self {
        let is_contrary = self.is_contrary;
        Self {
            size: self.size.map(|size| {
                if is_contrary {
                    size
                } else {
                    format!("an estimated {size}")
                }
            }),
            ..self
        }
    }

    /// The figures, and in brackets as much of the estimate as `detail` asks for.
    fn figures(&self, detail: Detail) -> String {
        let recorded = self.recorded.clone().unwrap_or_default();
        match (&self.size, self.finding.estimate) {
            (Some(size), Ok(mut estimate)) if detail == Detail::Interval => {
                estimate.interval = estimate.interval.map(|end| end * self.scale);
                format!("{recorded} ({size}; {})", interval(self.metric, &estimate))
            }
            (Some(size), _) if detail == Detail::Size || self.is_contrary => {
                format!("{recorded} ({size})")
            }
            _ => recorded,
        }
    }

    fn missable(&self) -> String {
        let detectable = self
            .finding
            .estimate
            .map_or(0.0, |estimate| estimate.detectable())
            * self.scale;
        if self.metric.is_event() && detectable >= YES {
            return "even a large change is easily missed".to_owned();
        }
        format!(
            "a change under {}{} is easily missed",
            amount(self.metric, detectable),
            self.per
        )
    }

    /// In widths of the interval, so that metrics of different units compare.
    fn relative_gap(&self) -> f64 {
        let width = |estimate: Estimate| (estimate.interval[1] - estimate.interval[0]) * self.scale;
        self.finding
            .estimate
            .map_or(0.0, |estimate| self.gap.abs() / width(estimate))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Recorded,
    Size,
    Interval,
}

/// The words of one kind of question.
pub struct Telling {
    /// It goes before the first figures, as in "after a workout". It may be empty.
    pub opening: String,
    pub verb: &'static str,
    /// What follows if drift could explain the figures.
    pub unsettled: &'static str,
}

impl Telling {
    pub fn of_differences(opening: String) -> Self {
        Self {
            opening,
            verb: "averaged",
            unsettled: "a real difference is neither shown nor ruled out",
        }
    }

    pub fn summary(&self, moves: &[Move], loaded: &Loaded) -> String {
        let having = |keep: fn(&Finding) -> bool| {
            Vec::from_iter(
                moves
                    .iter()
                    .filter(|each| each.recorded.is_some() && keep(&each.finding)),
            )
        };
        let clear = having(|finding| finding.verdict().is_clear());
        let borderline = having(Finding::is_borderline);
        let mut unclear =
            having(|finding| finding.verdict() == Verdict::WithinNoise && !finding.is_borderline());
        unclear.sort_by(|a, b| b.relative_gap().total_cmp(&a.relative_gap()));
        let untested = having(|finding| finding.estimate.is_err());

        let mut said = Vec::new();
        if !clear.is_empty() {
            said.push(self.list(
                &clear,
                if clear.len() == 1 {
                    Detail::Interval
                } else {
                    Detail::Size
                },
            ));
            said.push("that is more than this wearer's usual drift explains".to_owned());
        }
        if !borderline.is_empty() {
            let figures = self.list(&borderline, Detail::Size);
            said.push(format!(
                "{figures}, which is borderline: that stands out, but so does one of this many tests now and then"
            ));
        }
        if said.is_empty() {
            said.extend(self.without_a_finding(&unclear));
        } else if unclear.len() > BIGGEST_MOVES {
            said.push(format!(
                "the other {} moved by amounts that usual drift could explain",
                unclear.len()
            ));
        } else if !unclear.is_empty() {
            said.push(format!(
                "{}, which usual drift could explain",
                self.list(&unclear, Detail::Recorded)
            ));
        }
        if !untested.is_empty() {
            said.push(self.list(&untested, Detail::Recorded));
        }
        if let Some(first) = said.first_mut().filter(|_| !self.opening.is_empty()) {
            *first = format!("{}, {first}", self.opening);
        }
        said.extend(untold(moves, loaded));
        sentences(said)
    }

    /// "HRV averaged 42 against 33 ms and sleep score 80 against 85"
    fn list(&self, moves: &[&Move], detail: Detail) -> String {
        let item = |(place, each): (usize, &&Move)| match place {
            0 => format!(
                "{} {} {}",
                each.metric.label,
                self.verb,
                each.figures(detail)
            ),
            _ => format!("{} {}", each.metric.label, each.figures(detail)),
        };
        some_of(moves.iter().enumerate().map(item), MOST_NAMED)
    }

    /// `unclear` has the biggest moves first.
    fn without_a_finding(&self, unclear: &[&Move]) -> Vec<String> {
        let unsettled = self.unsettled;
        match unclear {
            [] => Vec::new(),
            [only] => {
                let distance = if only.is_contrary {
                    "as far as that estimate"
                } else {
                    "that far"
                };
                vec![
                    self.list(unclear, Detail::Recorded),
                    format!(
                        "this wearer's {} also drifts {distance} by itself, so {unsettled}; {}",
                        only.metric.label,
                        only.missable()
                    ),
                ]
            }
            _ => {
                let (biggest, rest) = unclear.split_at(if unclear.len() > BIGGEST_MOVES + 1 {
                    BIGGEST_MOVES
                } else {
                    unclear.len()
                });
                let rest = match rest.len() {
                    0 => String::new(),
                    count => format!(", and the other {count} moved less"),
                };
                let distance = if biggest.iter().any(|each| each.is_contrary) {
                    "as far as those estimates"
                } else {
                    "that far"
                };
                vec![
                    format!("{}{rest}", self.list(biggest, Detail::Recorded)),
                    format!(
                        "this wearer's readings also drift {distance} by themselves, so {unsettled}; in {}, {}",
                        biggest[0].metric.label,
                        biggest[0].missable()
                    ),
                ]
            }
        }
    }
}

/// A sentence on the metrics that have no estimate, with the reason if they share one.
fn untold(moves: &[Move], loaded: &Loaded) -> Option<String> {
    let untold = Vec::from_iter(moves.iter().filter(|each| each.finding.estimate.is_err()));
    let labels = match untold.len() {
        0 => return None,
        1..=4 => listed(untold.iter().map(|each| each.metric.label), "or"),
        all if all == moves.len() => format!("any of the {all} metrics"),
        many => format!("{many} of the {} metrics", moves.len()),
    };
    let opening = match untold.iter().any(|each| each.recorded.is_some()) {
        true => format!("chance cannot be told from a real change in {labels}"),
        false => format!("nothing can be told about {labels}"),
    };
    let mut reasons = Vec::from_iter(
        untold
            .iter()
            .filter_map(|each| findings::reason(each.metric, &each.finding, loaded)),
    );
    reasons.dedup();
    Some(match &reasons[..] {
        [only] => format!("{opening}: {only}"),
        [first, ..] => format!("{opening}. For {}, {first}", untold[0].metric.label),
        [] => opening,
    })
}
