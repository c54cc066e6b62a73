//! What follows a factor. Only an experiment shows a cause, so these words say "after".

use oura_analysis::metric::{BEDTIME, Better};
use oura_analysis::{Control, Grade, Metric, Predictor, Shortfall, Timing, Wanted};
use oura_core::phrases::{listed, some_of};
use oura_core::sanitise::tag;
use oura_study::{Caveat, EffectStudy, Effects, Lack, Outcome, Surveyed};

use crate::changes::how_telling;
use crate::factor::{circumstance_at, side, side_at, subject, subjects, tends_to_follow};
use crate::grades::{TOO_EARLY, adverb, by_under, predicate, sureness};
use crate::lacks::{reason, with_lacks};
use crate::measures::noun;
use crate::prose::{as_many_as_fit, clauses, joined, so_many};
use crate::spoken;
use crate::told::Told;

pub(crate) const EVERY_LAG: &str = "for your journal, each of three days after was looked at";
const MOST_WITH_FIGURES: usize = 3;
/// With more nights than this still wanted, an experiment is the quicker way.
const MOST_NIGHTS_TO_WAIT: usize = 150;

pub fn told(study: &EffectStudy) -> Told {
    told_with(study, None)
}

/// `line` comes before those that only add detail.
pub(crate) fn told_with(study: &EffectStudy, line: Option<String>) -> Told {
    let told = told_of(&study.effects, line);
    let told = match same_bedtime(study) {
        Some((line, true)) => told.must_say([line]),
        Some((line, false)) if study.effects.first.factor.exposure.is_event() => {
            told.may_say([line])
        }
        _ => told,
    };
    let is_in_the_headline = !study.effects.has_a_finding()
        && matches!(
            Sorted::new(&study.effects).explained_away(),
            Some((_, Predictor::Control(Control::NightBefore { .. })))
        );
    told.about(study.nights.days)
        .with_caveats(&study.caveats)
        .without_caveats(|caveat| is_in_the_headline && matches!(caveat, Caveat::Follows { .. }))
}

/// The outcomes of one factor, by their grades. Within each, the largest come first.
struct Sorted<'a> {
    effects: &'a Effects,
    clear: Vec<&'a Outcome>,
    hints: Vec<&'a Outcome>,
    under_margin: Vec<&'a Outcome>,
    unclear: Vec<&'a Outcome>,
}

impl<'a> Sorted<'a> {
    fn new(effects: &'a Effects) -> Self {
        let estimated = Vec::from_iter(
            effects
                .outcomes
                .iter()
                .filter(|outcome| outcome.size().is_some()),
        );
        let having = |is_such: fn(Grade) -> bool| {
            Vec::from_iter(
                estimated
                    .iter()
                    .copied()
                    .filter(|outcome| is_such(outcome.grade())),
            )
        };
        let mut clear = having(Grade::is_clear);
        clear.sort_by(|a, b| b.in_margins().total_cmp(&a.in_margins()));
        clear.sort_by_key(|outcome| strength(outcome));
        let mut under_margin = having(|grade| grade == Grade::UnderMargin);
        under_margin.sort_by_key(|outcome| how_telling(outcome.metric));
        Self {
            effects,
            clear,
            hints: having(|grade| grade == Grade::Hint),
            under_margin,
            unclear: having(|grade| grade == Grade::Unclear),
        }
    }

    /// The factor, with any habits that cannot be told from it.
    fn circumstance(&self, outcome: &Outcome) -> String {
        let twins = self.effects.twins();
        let together = if twins.is_empty() {
            String::new()
        } else {
            format!("with {}", subjects(twins, 1))
        };
        joined([
            circumstance_at(&self.effects.factor, outcome.lag()),
            together,
        ])
    }

    /// The headline on the strongest findings, and the findings that it leaves out.
    fn findings_headline(&self) -> (Vec<String>, Vec<&'a Outcome>) {
        let lead = self.clear[0];
        let alike = self
            .clear
            .iter()
            .take_while(|outcome| strength(outcome) == strength(lead))
            .take(if lead.threshold.is_some() {
                1
            } else {
                usize::MAX
            })
            .count();
        let (headline, left) = as_many_as_fit(&self.clear[..alike], MOST_WITH_FIGURES, |shown| {
            self.findings_sentence(shown)
        });
        let briefest = format!("your {}", findings_clause(&[lead]));
        (
            vec![headline, briefest],
            [left, &self.clear[alike..]].concat(),
        )
    }

    /// `shown` have one strength.
    fn findings_sentence(&self, shown: &[&Outcome]) -> String {
        let lead = shown[0];
        let adverb = adverb(lead.grade());
        let circumstance = self.circumstance(lead);
        if lead.graded().is_within_margin() && !is_told_by_rates(self.effects, shown) {
            return format!(
                "there is {adverb} a difference {circumstance}, but small: your {}",
                sizes(shown)
            );
        }
        match (shown, self.valence()) {
            ([only], _) => finding_sentence(self.effects, only, &circumstance),
            (_, Some(valence)) => format!(
                "your nights are {adverb} {valence} {circumstance}: {}",
                sizes(shown)
            ),
            (_, None) => format!("{circumstance}, your {}", findings_clause(shown)),
        }
    }

    /// "better" or "worse", if every finding is of the night and points that way.
    fn valence(&self) -> Option<&'static str> {
        let mut all = self.clear.iter().map(|outcome| {
            match (outcome.metric.better, outcome.size() > Some(0.0)) {
                _ if outcome.metric.timing != Timing::Night => None,
                (Better::Higher, true) | (Better::Lower, false) => Some("better"),
                (Better::Higher, false) | (Better::Lower, true) => Some("worse"),
                (Better::Neither, _) => None,
            }
        });
        let first = all.next()??;
        let is_amount = matches!(self.effects.factor, Predictor::Metric(_));
        (!is_amount && all.all(|other| other == Some(first))).then_some(first)
    }

    /// "nights tagged "sauna" are much like your others". With tags missing, nothing more is known.
    fn alike_opening(&self) -> String {
        let is_nightly = self
            .under_margin
            .iter()
            .any(|outcome| outcome.metric.timing == Timing::Night);
        let lag = self.effects.lag();
        // Where only a few measures were asked about, others may well differ.
        if self.effects.outcomes.len() <= MOST_WITH_FIGURES {
            let when = match &self.effects.factor {
                Predictor::Tags(group) if is_nightly && lag == 1 => {
                    format!("on nights tagged {}", tag(&group.name))
                }
                factor => side_at(factor, true, lag),
            };
            let subject = match self.under_margin[..] {
                [only] => format!("your {}", spoken::name(only.metric)),
                _ => "these measures".to_owned(),
            };
            return format!("there is no clear change in {subject} {when}");
        }
        match &self.effects.factor {
            factor if lag > 1 => format!("little changes for you {}", side_at(factor, true, lag)),
            Predictor::Tags(group) if is_nightly => format!(
                "nights tagged {} are much like your others",
                tag(&group.name)
            ),
            Predictor::Tags(group) => format!(
                "days after the tag {} are much like your others",
                tag(&group.name)
            ),
            factor if is_nightly => {
                format!("nights {} are much like your others", side(factor, true))
            }
            factor => format!("little changes for you {}", side(factor, true)),
        }
    }

    fn under_margin_line(&self, left: &[&Outcome]) -> Vec<String> {
        let counts = (1..=left.len().min(MOST_WITH_FIGURES)).rev();
        counts
            .map(|count| format!("your {}, if at all", margins(&left[..count])))
            .collect()
    }

    fn unclear_line(&self) -> Option<String> {
        let names = some_of(
            self.unclear
                .iter()
                .map(|outcome| spoken::name(outcome.metric)),
            3,
        );
        (!self.unclear.is_empty()).then(|| format!("for {names} it is {TOO_EARLY}"))
    }

    /// What would settle the first of `open`.
    fn remedy_line(&self, open: &[&Outcome]) -> Option<String> {
        let with_wait = open.iter().filter_map(|outcome| {
            Some((
                outcome,
                outcome.graded().more_nights(self.nights_so_far(outcome))?,
            ))
        });
        let (outcome, more) = with_wait.min_by_key(|(_, more)| *more)?;
        let change = format!(
            "a change of {} in {}",
            spoken::margin(outcome.metric, outcome.margin?),
            spoken::name(outcome.metric)
        );
        if more > MOST_NIGHTS_TO_WAIT {
            return Some(format!(
                "to show {change} would take many more months, or an experiment"
            ));
        }
        let kind = if matches!(self.effects.factor, Predictor::Metric(_)) {
            ""
        } else {
            " with it"
        };
        Some(format!(
            "about {} more {}s{kind} would show {change}",
            more.next_multiple_of(5),
            noun(outcome.metric)
        ))
    }

    fn nights_so_far(&self, outcome: &Outcome) -> usize {
        match self.effects.factor {
            Predictor::Metric(_) => outcome.finding().n,
            _ => outcome.adjusted.effect.n_with,
        }
    }

    /// A metric that only seems to follow the factor, and the habit that it really goes with.
    fn explained_away(&self) -> Option<(&'a Outcome, &'a Predictor)> {
        let seeming = self
            .effects
            .outcomes
            .iter()
            .filter(|outcome| outcome.is_explained_away());
        seeming
            .filter_map(|outcome| Some((outcome, outcome.confounder()?)))
            .next()
    }

    fn with_findings(&self, line: Option<String>) -> Told {
        let (headline, left) = self.findings_headline();
        let lead = self.clear[0];
        let confounder = lead.confounder().map(subject);
        let reason = confounder
            .clone()
            .unwrap_or("weekdays and other habits".to_owned());
        let contrary = self.clear.iter().find(|outcome| outcome.is_contrary());
        let is_of_the_lead = contrary.is_some_and(|outcome| outcome.metric == lead.metric);
        let contrary = contrary.map(|outcome| {
            format!(
                "the plain averages of {} point the other way, because of {reason}",
                spoken::name(outcome.metric)
            )
        });
        let is_small_rate =
            lead.graded().is_within_margin() && is_told_by_rates(self.effects, &[lead]);
        let small = is_small_rate.then(|| {
            format!(
                "that is clear but small, differing {}",
                by_under(lead.metric, &lead.graded())
            )
        });
        let adjusted = confounder
            .filter(|_| contrary.is_none())
            .map(|habit| format!("that is with {habit} allowed for, which changes the picture"));
        let seeming = self.explained_away().map(|(outcome, habit)| {
            format!(
                "the change in {} goes with {} instead",
                spoken::name(outcome.metric),
                subject(habit)
            )
        });
        Told::new(headline)
            .must_say(other_findings(&left))
            .must_say(contrary.clone().filter(|_| is_of_the_lead))
            .must_note(contrary.filter(|_| !is_of_the_lead))
            .may_say(small)
            .may_say(line)
            .may_say(adjusted)
            .may_say(seeming)
            .may_say(self.under_margin_line(&self.under_margin))
            .may_say(other_findings(&self.hints))
            .may_say(self.unclear_line())
    }

    fn without_findings(&self, line: Option<String>) -> Told {
        let factor = &self.effects.factor;
        let open = [&self.hints[..], &self.unclear].concat();
        if let Some((outcome, habit)) = self.explained_away() {
            let name = spoken::name(outcome.metric);
            let opening = format!(
                "it looks like {}, which comes with {}",
                subject(habit),
                subject(factor)
            );
            let cleared = Vec::from_iter(
                self.under_margin
                    .iter()
                    .copied()
                    .filter(|each| each.is_explained_away()),
            );
            let mut rest = self.under_margin_line(&cleared);
            if rest.is_empty() {
                rest.push(match predicate(outcome.metric, &outcome.graded()) {
                    Some(predicate) => format!("your {name} {predicate}"),
                    None => format!("it is {TOO_EARLY} whether your {name} differs"),
                });
            }
            let rest = rest
                .into_iter()
                .map(|rest| format!("with that allowed for, {rest}"));
            let name = if cleared.len() > 1 { "nights" } else { name };
            let headlines = match habit {
                Predictor::Control(Control::NightBefore { metric, is_higher }) => {
                    let seeming = format!("{} only seems to change your {name}", subject(factor));
                    [
                        format!("{seeming}, as it {}", tends_to_follow(metric, *is_higher)),
                        seeming,
                    ]
                }
                _ => [
                    format!("{opening}, is behind the change in your {name}"),
                    opening,
                ],
            };
            return Told::new(headlines).must_say(rest).may_say(line);
        }
        if let Some(hint) = self.hints.first() {
            let headline = finding_sentence(self.effects, hint, &self.circumstance(hint));
            Told::new([
                format!("{headline}, but that is only a hint"),
                headline,
                format!("your {}", findings_clause(&[hint])),
            ])
            .may_say(line)
            .may_say(self.remedy_line(&self.hints))
            .may_say(self.under_margin_line(&self.under_margin))
        } else if self.under_margin.len() >= self.unclear.len() {
            let opening = self.alike_opening();
            let (headline, left) =
                as_many_as_fit(&self.under_margin, MOST_WITH_FIGURES, |shown| match shown {
                    [only] if self.effects.outcomes.len() == 1 => format!(
                        "{opening}: it differs {}",
                        by_under(only.metric, &only.graded())
                    ),
                    _ => format!("{opening}: {}", margins(shown)),
                });
            Told::new([headline, opening])
                .must_say(self.unclear_line())
                .may_say(line)
                .may_say(self.under_margin_line(left))
                .may_say(self.remedy_line(&open))
        } else {
            let nights = so_many(
                self.nights_so_far(self.unclear[0]),
                noun(self.unclear[0].metric),
            );
            let opening = format!(
                "it is {TOO_EARLY} what changes for you {}",
                side_at(factor, true, self.effects.lag())
            );
            Told::new([format!("{opening}, with {nights} to go by"), opening])
                .must_say(self.remedy_line(&open))
                .may_say(self.under_margin_line(&self.under_margin))
                .may_say(line)
        }
    }
}

pub(crate) fn told_of(effects: &Effects, line: Option<String>) -> Told {
    let lacking = Vec::from_iter(
        effects
            .outcomes
            .iter()
            .filter_map(|outcome| Some((outcome.metric, outcome.result().lack?))),
    );
    if !effects.has_an_estimate() {
        return without_an_estimate(effects, &lacking);
    }
    let sorted = Sorted::new(effects);
    let told = if sorted.clear.is_empty() {
        sorted.without_findings(line)
    } else {
        sorted.with_findings(line)
    };
    let twins = effects.twins();
    let opposites = effects.opposites();
    let is_of_every_lag = sorted.clear.is_empty()
        && effects
            .outcomes
            .iter()
            .any(|outcome| outcome.is_of_every_lag);
    let told = told
        .must_say((!twins.is_empty()).then(|| match effects.is_of_a_pair() {
            true => format!(
                "all of that may be {}, on nights when you did not record it",
                subjects(twins, 2)
            ),
            false => format!(
                "it comes with {} so often that the two cannot be told apart",
                subjects(twins, 2)
            ),
        }))
        .must_note(is_of_every_lag.then(|| EVERY_LAG.to_owned()))
        .must_note((!opposites.is_empty()).then(|| {
            format!(
                "nearly all your other nights had {}, so this sets the one against the other",
                subjects(opposites, 2)
            )
        }));
    with_lacks(told, &lacking)
}

/// For a report, which tells several factors with one list of caveats each.
pub fn told_surveyed(surveyed: &Surveyed) -> Told {
    told_of(&surveyed.effects, None).with_caveats(&surveyed.caveats)
}

/// The wordings of one sentence on the findings, for an answer that leads with something else.
pub(crate) fn in_one_line(effects: &Effects) -> Vec<String> {
    let mut sorted = Sorted::new(effects);
    sorted.clear.sort_by_key(|outcome| outcome.is_linked);
    let side = side_at(&effects.factor, true, effects.lag());
    if let Some(lead) = sorted.clear.first() {
        let circumstance = sorted.circumstance(lead);
        let alike = sorted
            .clear
            .iter()
            .take_while(|outcome| strength(outcome) == strength(lead))
            .count();
        let counts = (1..=alike.min(MOST_WITH_FIGURES)).rev();
        counts
            .map(|count| {
                format!(
                    "{circumstance}, your {}",
                    findings_clause(&sorted.clear[..count])
                )
            })
            .collect()
    } else if sorted.under_margin.is_empty() {
        vec![format!("it is {TOO_EARLY} what changes {side}")]
    } else {
        sorted
            .under_margin_line(&sorted.under_margin)
            .into_iter()
            .map(|line| format!("{side}, {line}"))
            .collect()
    }
}

fn without_an_estimate(effects: &Effects, lacking: &[(&Metric, Lack)]) -> Told {
    let side = side_at(&effects.factor, true, effects.lag());
    let nearest = lacking.iter().min_by_key(|(_, lack)| match lack {
        Lack::Short(Shortfall::Few { more, .. }) => *more,
        _ => usize::MAX,
    });
    let Some((metric, lack)) = nearest else {
        return Told::new([format!("there is nothing to tell of what changes {side}")]);
    };
    let reason = reason(metric, *lack);
    match lack {
        Lack::Short(Shortfall::Few { of, .. }) => {
            let is_unvaried = matches!(of, Wanted::WithoutFactor | Wanted::UnusualFactor)
                && matches!(effects.factor, Predictor::Metric(habit) if habit.is_supplied());
            let other_way = "if you began it on a known day, ask what has changed since then";
            let opening = format!("it is {TOO_EARLY} what changes for you {side}");
            let (with, _) = effects.sides();
            let so_far = (with > 0 && !matches!(effects.factor, Predictor::Metric(_)))
                .then(|| format!("{opening}, with {} to go by", so_many(with, noun(metric))));
            Told::new(so_far.into_iter().chain([opening]))
                .must_say([format!("for a first estimate {reason}")])
                .must_say(is_unvaried.then(|| other_way.to_owned()))
        }
        _ => Told::new([format!(
            "there is nothing to tell of your {} {side}",
            spoken::name(metric)
        )])
        .must_say([reason]),
    }
}

/// The stronger sorts first. A difference that is surely small comes after any that may not be.
/// Those that are equal can share a sentence.
fn strength(outcome: &Outcome) -> (bool, Grade, usize) {
    (
        outcome.grade().is_clear() && outcome.graded().is_within_margin(),
        outcome.grade(),
        outcome.lag(),
    )
}

/// A single event is told by how often it was, if that agrees with the estimate.
fn is_told_by_rates(effects: &Effects, shown: &[&Outcome]) -> bool {
    matches!(shown, [only] if only.threshold.is_some() || (only.metric.is_event() && only.means_agree()))
        && effects.twins().is_empty()
}

/// "your HRV is probably 9 ms lower after a workout"
pub(crate) fn finding_sentence(effects: &Effects, outcome: &Outcome, circumstance: &str) -> String {
    let metric = outcome.metric;
    let adverb = adverb(outcome.grade());
    if let Some(threshold) = outcome.threshold {
        let side = side_at(&Predictor::Threshold(threshold.goal), true, outcome.lag());
        let figures = match metric.is_event() {
            true => format!(
                "on {:.0}% of {}s, against {:.0}%",
                threshold.mean_with,
                noun(metric),
                threshold.mean_without
            ),
            false => format!(
                "{} against {}",
                spoken::mean(metric, threshold.mean_with),
                spoken::mean(metric, threshold.mean_without)
            ),
        };
        return format!(
            "your {} is {adverb} {} {side}: {figures}",
            metric.label,
            spoken::comparative(metric, 1.0)
        );
    }
    match outcome
        .means()
        .filter(|_| is_told_by_rates(effects, &[outcome]))
    {
        Some([with, without]) => {
            let is_flipped = matches!(effects.factor, Predictor::Metric(_)) && with < without;
            let (own, others) = if is_flipped {
                (without, with)
            } else {
                (with, without)
            };
            let direction = spoken::comparative(metric, own - others);
            let side = side_at(&effects.factor, !is_flipped, outcome.lag());
            format!(
                "your {} is {adverb} {direction} {side}: on {own:.0}% of {}s, against {others:.0}%",
                metric.label,
                noun(metric)
            )
        }
        None => format!("your {} {circumstance}", findings_clause(&[outcome])),
    }
}

/// "HRV is probably 9 ms lower and readiness 10 points lower". They have one grade.
fn findings_clause(outcomes: &[&Outcome]) -> String {
    list_of(
        outcomes,
        &format!("is {}", adverb(outcomes[0].grade())),
        difference_of,
    )
}

/// "HRV is 9 ms lower and readiness 10 points lower"
fn sizes(outcomes: &[&Outcome]) -> String {
    list_of(outcomes, "is", difference_of)
}

/// "HRV differs by under 5 ms and total sleep by under 30 min"
fn margins(outcomes: &[&Outcome]) -> String {
    list_of(outcomes, "differs", |outcome| {
        by_under(outcome.metric, &outcome.graded())
    })
}

pub(crate) fn difference_of(outcome: &Outcome) -> String {
    spoken::difference(outcome.metric, outcome.size().unwrap_or_default())
}

fn list_of(outcomes: &[&Outcome], verb: &str, figure: impl Fn(&Outcome) -> String) -> String {
    let each = outcomes.iter().enumerate().map(|(place, outcome)| {
        joined([
            spoken::name(outcome.metric),
            if place == 0 { verb } else { "" },
            &figure(outcome),
        ])
    });
    listed(each, "and")
}

/// The wordings of a line that names each of `outcomes`, which are sorted by strength.
fn other_findings(outcomes: &[&Outcome]) -> Vec<String> {
    let Some(weakest) = outcomes.iter().map(|outcome| outcome.grade()).max() else {
        return Vec::new();
    };
    let groups = outcomes
        .chunk_by(|a, b| strength(a) == strength(b))
        .map(|alike| {
            let factor = &alike[0].design.factor.predictor;
            let when = if alike[0].metric.is_supplied() {
                circumstance_at(factor, alike[0].lag())
            } else {
                String::new()
            };
            match strength(alike[0]) {
                (true, ..) => joined([
                    format!(
                        "another difference is {}, but small: your {}",
                        sureness(alike[0].grade()),
                        sizes(alike)
                    ),
                    when,
                ]),
                (false, ..) => joined([format!("your {}", findings_clause(alike)), when]),
            }
        });
    let names = some_of(
        outcomes.iter().map(|outcome| spoken::name(outcome.metric)),
        8,
    );
    let verb = if outcomes.len() == 1 {
        "differs"
    } else {
        "differ"
    };
    vec![
        clauses(groups.collect()),
        format!("your {names} {} {verb} too", adverb(weakest)),
    ]
}

/// A line on the effect at the same bedtime, and whether that changes the answer.
fn same_bedtime(study: &EffectStudy) -> Option<(String, bool)> {
    let later = spoken::difference(&BEDTIME, study.bedtime_later_by?);
    let sorted = Sorted::new(&study.effects);
    let held = sorted
        .clear
        .iter()
        .filter_map(|outcome| Some((outcome.metric, outcome.grading(outcome.at_same_bedtime?))));
    let (metric, graded) = held.max_by_key(|(_, graded)| !graded.grade().is_clear())?;
    let name = spoken::name(metric);
    let rest = match predicate(metric, &graded) {
        Some(predicate) => format!("at the same bedtime your {name} {predicate}"),
        None => format!("that may be what moves your {name}"),
    };
    Some((
        format!("your bedtime is also {later} then, and {rest}"),
        !graded.grade().is_clear(),
    ))
}
