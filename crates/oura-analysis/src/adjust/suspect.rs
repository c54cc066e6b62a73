//! The test of a finding that missing tags cannot fool.
//!
//! If half of the drinks are untagged, their effect goes to whatever comes with them. But on the
//! nights that are tagged, the drink is certain, so a companion must show its own effect there.
//!
//! Missing tags give a habit's effect to its companion, so a clear finding is checked. A suspect is
//! a covariate that is entered by hand, correlates with the factor by 2/√n or more, and leans the
//! same way (p < 0.5). Its own lapses are left out. On the nights that have the suspect it is
//! certain, so the factor must show its effect there (p < 0.1, with four nights each way).
//! Otherwise the finding is of the pair. Its size cannot be repaired, and every result is still an
//! association.

use super::{Adjusted, Columns, EffectQuestion};
use crate::effect::amounts;
use crate::stats::Fit;
use crate::{Estimate, Pair};

/// Its correlation with the factor, times the root of the number of nights.
const LEAST_LIKENESS: f64 = 2.0;
/// The suspect's own effect need only lean the same way.
const SUSPECT_LEVEL: f64 = 0.5;
const STANDS_LEVEL: f64 = 0.1;
const LEAST_NIGHTS: usize = 4;

/// What becomes of a clear finding. Nothing, if no other habit is suspect.
pub(super) fn rechecked(question: &EffectQuestion, found: &Adjusted) -> Option<Adjusted> {
    let sign = found.effect.finding.estimate.ok()?.value.signum();
    if !question.factor.exposure.is_event() || !found.twins.is_empty() {
        return None;
    }
    let suspect = suspect(question, sign)?;
    let pauses = question.covariates[suspect].pauses(question.range);
    let known = question
        .outcome
        .only(|day| !pauses.iter().any(|pause| pause.contains(day)));
    let narrowed = EffectQuestion {
        outcome: &known,
        ..*question
    };
    let own = if pauses.is_empty() {
        found.clone()
    } else {
        Adjusted::all(&[narrowed]).pop()?
    };
    let as_a_pair = |question| {
        Adjusted::all(&[EffectQuestion {
            twin: Some(suspect),
            ..question
        }])
        .pop()
    };
    let (last, pauses) = match own.effect.finding.estimate {
        Ok(estimate) if !estimate.is_clear_alone() || stands(&narrowed, suspect, sign) => {
            (own, pauses)
        }
        Ok(_) => (as_a_pair(narrowed)?, pauses),
        Err(_) => (as_a_pair(*question)?, Vec::new()),
    };
    Some(Adjusted {
        unadjusted: found.unadjusted,
        suspect: Some(suspect),
        pauses,
        ..last
    })
}

fn pairs_of(question: &EffectQuestion) -> Vec<Pair> {
    question
        .factor
        .exposure
        .pairs(question.outcome, question.range)
}

fn leans(estimate: Option<Estimate>, sign: f64, level: f64) -> bool {
    estimate.is_some_and(|estimate| estimate.value * sign > 0.0 && estimate.p_value < level)
}

/// Its place among the question's covariates.
fn suspect(question: &EffectQuestion, sign: f64) -> Option<usize> {
    let pairs = pairs_of(question);
    let mut columns = Columns::new(question, &pairs);
    let regressors = columns.after(vec![amounts(&pairs)]);
    let mut companions = Vec::from_iter(columns.covariates.iter().enumerate().filter(
        |(_, covariate)| {
            question.covariates[covariate.place]
                .predictor
                .is_entered_by_hand()
                && covariate.correlation * (pairs.len() as f64).sqrt() >= LEAST_LIKENESS
        },
    ));
    companions.first()?;
    let model = Fit::of_regression(&question.regression(&pairs, regressors))?;
    companions.retain(|(column, _)| leans(model.coefficient(column + 1), sign, SUSPECT_LEVEL));
    let (_, likest) = companions
        .into_iter()
        .max_by(|a, b| a.1.correlation.total_cmp(&b.1.correlation))?;
    Some(likest.place)
}

fn stands(question: &EffectQuestion, suspect: usize, sign: f64) -> bool {
    leans(beside_the_suspect(question, suspect), sign, STANDS_LEVEL)
}

/// The factor's effect on the nights that have the suspect.
fn beside_the_suspect(question: &EffectQuestion, suspect: usize) -> Option<Estimate> {
    let pairs = pairs_of(question);
    let recorded = question.covariates[suspect]
        .exposure
        .series()
        .on(pairs.iter().map(|pair| pair.day));
    let nights = Vec::from_iter(
        pairs
            .iter()
            .zip(recorded)
            .map(|(pair, amount)| [pair.is_with, amount > Some(0.0)]),
    );
    let [both, only_factor, only_suspect] = [[true, true], [true, false], [false, true]]
        .map(|kind| Vec::from_iter(nights.iter().map(|night| f64::from(*night == kind))));
    if [&both, &only_suspect]
        .iter()
        .any(|column| column.iter().sum::<f64>() < LEAST_NIGHTS as f64)
    {
        return None;
    }
    let mut own = vec![both];
    own.extend(only_factor.contains(&1.0).then_some(only_factor));
    let regressors = Columns::new(question, &pairs).after(own);
    Fit::of_regression(&question.regression(&pairs, regressors))?.coefficient(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::{Definition, HRV, Kind};
    use crate::stats::vectors::{assert_estimate, companion, event, habit, nights, series};
    use crate::{Finding, Predictor, Regressor, Timing};

    #[test]
    fn a_companion_of_a_half_tagged_habit_is_told_as_a_pair_with_it() {
        let mut definition = Definition::new("drink", Kind::Event, Timing::Day);
        definition.is_habit = true;
        let tagged = [Regressor {
            predictor: Predictor::Event(definition.into_metric()),
            ..event(|index| habit(index) * f64::from(index % 2 == 0))
        }];
        let outcome = series(|index| -9.0 * habit(index));
        let factor = event(companion);
        let question = EffectQuestion::new(&factor, &tagged, &HRV, &outcome, nights()).plain();
        let found = Adjusted::all(&[question]).remove(0);
        assert_estimate(&found.effect.finding, [-4.509, -7.850, -1.196]);
        assert_estimate(
            &Finding {
                n: 0,
                estimate: Ok(beside_the_suspect(&question, 0).unwrap()),
            },
            [0.565, -4.729, 5.853],
        );
        assert_eq!(rechecked(&question, &found).unwrap().twins, [0]);
    }
}
