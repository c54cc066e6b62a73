//! How many nights an effect lasts.
//!
//! The nights are fitted together. Fitted alone, the second would take on the first one's effect of
//! any habit that comes in runs.
//!
//! The factor on its own night and on the two calendar days before is fitted together. Fitted
//! alone, a later night would take on the first one's effect of any habit that comes in runs. A
//! covariate whose correlation with the factor is 0.2 or more gets the same lags. All nights of all
//! metrics are judged together. Only the first night allows for the night before. An event needs
//! four separate spells.

use crate::adjust::{Columns, filled};
use crate::effect::{amounts, supported};
use crate::metric::READINESS_SCORE;
use crate::stats::Fit;
use crate::{Control, Design, Effect, EffectQuestion, Finding, Metric, Pair, Predictor, Series};

const NIGHTS: usize = Design::LONGEST_LAG;
/// A covariate that goes with the factor this much may linger in its place, and so has its own
/// later nights.
const LEAST_CORRELATION: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Lags {
    /// The night after the factor, and the two after that.
    pub nights: [Finding; NIGHTS],
}

impl Lags {
    pub fn new(question: &EffectQuestion) -> Self {
        // The night before lies between the factor and its later nights, and would hide their effect.
        let mut others = question.covariates.to_vec();
        others.retain(|each| {
            !matches!(
                each.predictor,
                Predictor::Control(Control::NightBefore { .. } | Control::DayBefore)
            )
        });
        let mut nights = fit(&question.with_covariates(&others));
        if others.len() < question.covariates.len() {
            nights[0] = fit(question)[0];
        }
        Self { nights }
    }

    /// How many nights stand out in a row from the first, with its sign.
    pub fn lasts(&self) -> usize {
        let first = self.nights[0].verdict();
        self.nights
            .iter()
            .take_while(|night| first.is_clear() && night.verdict() == first)
            .count()
    }

    /// Whether `factor` goes with `metric` by construction on that night, of which the first is 0.
    /// Only readiness looks further back than a day, at the balance of sleep, HRV and activity.
    pub fn is_linked(factor: &Predictor, metric: &Metric, night: usize) -> bool {
        factor.is_linked_to(metric) && (night == 0 || *metric == READINESS_SCORE)
    }
}

/// The factor on its own night and the two before, on the nights for which all are known.
fn fit(question: &EffectQuestion) -> [Finding; NIGHTS] {
    let EffectQuestion {
        factor,
        outcome,
        range,
        ..
    } = *question;
    let lagged = [1, 2].map(|lag| factor.exposure.series().shifted(lag));
    let known = outcome
        .only(|day| range.contains(day) && lagged.iter().all(|series| series.get(day).is_some()));
    let (effect, pairs) = Effect::unfitted(&known, factor, range);
    let Some(pairs) = pairs else {
        return [effect.finding; NIGHTS];
    };
    let model = question
        .has_spells()
        .map(|()| model(question, &pairs, &lagged));
    std::array::from_fn(|night| Finding {
        n: effect.finding.n,
        estimate: model.as_ref().map_err(|lack| *lack).and_then(|model| {
            supported(
                model.as_ref().and_then(|model| model.coefficient(night)),
                effect.contrast,
                &pairs,
            )
        }),
    })
}

fn model(question: &EffectQuestion, pairs: &[Pair], lagged: &[Series]) -> Option<Fit> {
    let mut columns = Columns::new(question, pairs);
    let likest = columns
        .covariates
        .iter()
        .filter(|covariate| covariate.correlation.abs() >= LEAST_CORRELATION);
    for place in Vec::from_iter(likest.map(|covariate| covariate.place)) {
        let covariate = &question.covariates[place];
        for lag in [1, 2] {
            if !matches!(covariate.predictor, Predictor::Control(_))
                && let Some(values) =
                    filled(&covariate.exposure.series().shifted(lag), &columns.days)
            {
                columns.add(place, values);
            }
        }
    }
    let mut own = vec![amounts(pairs)];
    own.extend(
        lagged
            .iter()
            .filter_map(|series| filled(series, &columns.days)),
    );
    Fit::of_regression(&question.regression(pairs, columns.after(own)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge_together;
    use crate::metric::HRV;
    use crate::stats::vectors::{assert_estimate, event, habit, nights, series};

    fn lags(planted: impl Fn(usize) -> f64) -> Lags {
        let mut lags = Lags::new(
            &EffectQuestion::new(&event(habit), &[], &HRV, &series(planted), nights()).plain(),
        );
        judge_together(&mut lags.nights);
        lags
    }

    #[test]
    fn an_effect_of_two_nights_gives_the_known_estimates() {
        let found = lags(|index| -6.0 * habit(index) - 3.0 * habit(index + 12));
        assert_estimate(&found.nights[0], [-7.320, -9.380, -5.259]);
        assert_estimate(&found.nights[1], [-2.607, -4.971, -0.241]);
        assert_estimate(&found.nights[2], [0.663, -1.458, 2.778]);
        assert_eq!((found.nights[0].n, found.lasts()), (82, 2));
    }

    #[test]
    fn it_lasts_only_while_the_sign_holds() {
        // The habit repeats every 13 nights, so 12 later is 1 earlier.
        assert_eq!(
            lags(|index| -8.0 * habit(index) + 8.0 * habit(index + 12)).lasts(),
            1
        );
        assert_eq!(lags(|index| -8.0 * habit(index + 12)).lasts(), 0);
    }

    #[test]
    fn one_unbroken_spell_has_no_lags() {
        let trip = event(|index| f64::from((30..50).contains(&index)));
        let found = Lags::new(&EffectQuestion::new(
            &trip,
            &[],
            &HRV,
            &series(|_| 0.0),
            nights(),
        ));
        assert_eq!(
            found.nights[1].estimate,
            Err(crate::Shortfall::Few {
                of: crate::Wanted::Spells,
                more: 3
            })
        );
    }
}
