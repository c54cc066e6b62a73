//! One factor's adjusted effects, as fields and in words. The tools, their charts and the report
//! all tell them from here.

use oura_analysis::{Adjusted, Effect, Finding, Metric, Predictor, Regressor};
use oura_core::phrases::{counted, listed, some_of};
use serde::Serialize;

use super::load::Loaded;
use super::summary::{Move, Telling};
use super::{factors, findings};
use crate::reply;
use crate::text::wording::{change, sentences};

/// A habit that was offered to the model.
struct Covariate {
    argument: String,
    subject: String,
}

pub struct Effects {
    pub factor: Predictor,
    pub each: Vec<(&'static Metric, Adjusted)>,
    covariates: Vec<Covariate>,
}

#[derive(Serialize)]
struct Details {
    unadjusted: reply::Estimate,
    /// The habits that cannot be told from the factor, and whose effect is part of the estimate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    together_with: Vec<String>,
}

impl Effects {
    pub fn new(
        factor: Predictor,
        covariates: &[&Regressor],
        each: Vec<(&'static Metric, Adjusted)>,
    ) -> Self {
        let covariate = |each: &&Regressor| Covariate {
            argument: factors::argument(&each.predictor),
            subject: factors::subject(&each.predictor),
        };
        Self {
            factor,
            each,
            covariates: covariates.iter().map(covariate).collect(),
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.each
            .iter()
            .map(|(_, adjusted)| adjusted.effect.finding)
    }

    /// Whether any is more than usual drift explains.
    pub fn has_a_finding(&self) -> bool {
        self.findings().any(|finding| finding.verdict().is_clear())
    }

    /// The covariates that have that part for any metric.
    fn having(&self, part: fn(&Adjusted) -> &[usize]) -> impl Iterator<Item = &Covariate> {
        let has_part = move |place: &usize| {
            self.each
                .iter()
                .any(|(_, adjusted)| part(adjusted).contains(place))
        };
        (0..self.covariates.len())
            .filter(has_part)
            .map(|place| &self.covariates[place])
    }

    pub fn adjusted_for(&self) -> Vec<String> {
        self.having(|adjusted| &adjusted.allowed_for)
            .map(|each| each.argument.clone())
            .collect()
    }

    /// As arguments: the habits that cannot be told from the factor.
    pub fn twins(&self) -> Vec<String> {
        self.having(|adjusted| &adjusted.twins)
            .map(|each| each.argument.clone())
            .collect()
    }

    /// As arguments: all habits that the answer deals with in some way.
    pub fn handled(&self) -> Vec<String> {
        [self.adjusted_for(), self.twins()].concat()
    }

    /// Those names in its sentences that may be the wearer's own text.
    pub fn own_words(&self) -> Vec<String> {
        let all = self
            .covariates
            .iter()
            .map(|each| each.subject.clone())
            .chain([factors::subject(&self.factor)]);
        all.map(|subject| subject.trim_matches('"').to_owned())
            .collect()
    }

    fn subjects(&self, part: fn(&Adjusted) -> &[usize]) -> Option<String> {
        Some(listed(self.having(part).map(|each| &each.subject), "and"))
            .filter(|subjects| !subjects.is_empty())
    }

    /// `"caffeine", workouts and step count`
    pub fn allowed_for(&self) -> Option<String> {
        self.subjects(|adjusted| &adjusted.allowed_for)
    }

    /// The habits that account for most of what adjusting changed.
    pub fn confounders(&self) -> Option<String> {
        self.subjects(|adjusted| {
            if adjusted.has_changed() {
                adjusted.confounder.as_slice()
            } else {
                &[]
            }
        })
    }

    /// `after "late meal"`, or `after "late meal" together with "alcohol"`
    pub fn nights_with(&self) -> String {
        let twins = self
            .subjects(|adjusted| &adjusted.twins)
            .map(|twins| format!(" together with {twins}"));
        factors::nights_with(&self.factor) + &twins.unwrap_or_default()
    }

    pub fn moved(&self, metric: &'static Metric, adjusted: &Adjusted) -> Move {
        let Effect {
            mean_with,
            mean_without,
            ..
        } = adjusted.effect;
        let allowed_for = match (adjusted.allowed_for.is_empty(), adjusted.confounder) {
            (true, _) => "weekdays and drift",
            (false, Some(_)) if adjusted.has_changed() => "other habits",
            (false, _) => "weekdays, drift and other habits",
        };
        let per = factors::per(&self.factor);
        Move::allowing_for(
            allowed_for,
            metric,
            adjusted.effect.finding,
            [mean_with, mean_without],
            &per,
        )
        .estimated()
    }

    /// `after "alcohol" (35 nights with, 200 without)`
    pub fn opening(&self) -> String {
        let most = self
            .each
            .iter()
            .map(|(_, adjusted)| adjusted.effect)
            .max_by_key(|effect| effect.finding.n);
        let nights = most.map(|most| {
            format!(
                " ({} with, {} without)",
                counted(most.n_with, "night"),
                most.n_without
            )
        });
        self.nights_with() + &nights.unwrap_or_default()
    }

    /// What was recorded, and how sure that is.
    pub fn figures(&self, loaded: &Loaded) -> String {
        let opening = self.opening();
        let moves = Vec::from_iter(
            self.each
                .iter()
                .map(|(metric, adjusted)| self.moved(metric, adjusted)),
        );
        let has_figures = moves.iter().any(|each| each.recorded.is_some());
        let lacking = if has_figures {
            String::new()
        } else {
            format!("There is no estimate of what happens {opening}. ")
        };
        lacking + &Telling::of_differences(opening).summary(&moves, loaded)
    }

    /// What was allowed for, and what that changed. It is empty if nothing was.
    pub fn adjustment(&self) -> String {
        let allowed_for = self
            .allowed_for()
            .map(|habits| format!("the estimates allow for {habits}"));
        let changed = self
            .change()
            .map(|change| format!("that changed the answer: {change}"));
        sentences(
            [self.inseparable(), self.opposite(), allowed_for, changed]
                .into_iter()
                .flatten(),
        )
    }

    pub fn inseparable(&self) -> Option<String> {
        let (own, twins) = (
            factors::subject(&self.factor),
            self.subjects(|adjusted| &adjusted.twins)?,
        );
        Some(format!(
            "{own} came with {twins} so nearly always that their effects cannot be told apart, and the estimate is of both \
             together. Only nights with one and not the other could part them"
        ))
    }

    fn opposite(&self) -> Option<String> {
        let opposites = self.subjects(|adjusted| &adjusted.opposites)?;
        Some(format!(
            "nearly all the other nights had {opposites}, so this sets the one against the other"
        ))
    }

    /// `taken alone, "pub" would seem to go with HRV 6 ms lower, which is mostly down to "alcohol"`
    pub fn change(&self) -> Option<String> {
        let changed = self
            .each
            .iter()
            .filter(|(_, adjusted)| adjusted.has_changed());
        let (seeming, hidden): (Vec<_>, Vec<_>) =
            changed.partition(|(_, adjusted)| adjusted.unadjusted.verdict().is_clear());
        let alone = |(metric, adjusted): &&(&Metric, Adjusted)| {
            let size = change(metric, adjusted.unadjusted.estimate.ok()?.value);
            Some(format!(
                "{} {size}{}",
                metric.label,
                factors::per(&self.factor)
            ))
        };
        let mut clauses = Vec::new();
        if !seeming.is_empty() {
            clauses.push(format!(
                "would seem to go with {}",
                some_of(seeming.iter().filter_map(alone), 3)
            ));
        }
        if !hidden.is_empty() {
            clauses.push(format!(
                "would not stand out in {}",
                some_of(hidden.iter().map(|(metric, _)| metric.label), 3)
            ));
        }
        let cause = self
            .confounders()
            .map(|habits| format!(", which is mostly down to {habits}"))
            .unwrap_or_default();
        let subject = factors::subject(&self.factor);
        (!clauses.is_empty())
            .then(|| format!("taken alone, {subject} {}{cause}", clauses.join(", and ")))
    }

    /// One estimate for a reader who sees no fields.
    pub fn in_words(&self, metric: &Metric, adjusted: &Adjusted, loaded: &Loaded) -> String {
        let both = if adjusted.twins.is_empty() {
            ""
        } else {
            "both together "
        };
        format!(
            "{both}{}",
            findings::in_words(metric, &adjusted.effect.finding, loaded)
        )
    }

    pub fn describe(
        &self,
        metric: &Metric,
        adjusted: &Adjusted,
        loaded: &Loaded,
    ) -> reply::Finding {
        let mut finding = factors::describe(metric, &self.factor, &adjusted.effect, loaded);
        let together_with = adjusted
            .twins
            .iter()
            .map(|place| self.covariates[*place].argument.clone())
            .collect();
        finding.add(&Details {
            unadjusted: findings::secondary(metric, &adjusted.unadjusted),
            together_with,
        });
        if !adjusted.twins.is_empty() {
            let twins = listed(
                adjusted
                    .twins
                    .iter()
                    .map(|place| &self.covariates[*place].subject),
                "and",
            );
            finding.in_terminal.remarks.push(("together with", twins));
        }
        if adjusted.has_changed() {
            let remark = findings::secondary_remark(metric, &adjusted.unadjusted);
            finding
                .in_terminal
                .remarks
                .extend(remark.map(|remark| ("unadjusted", remark)));
        }
        finding
    }
}
