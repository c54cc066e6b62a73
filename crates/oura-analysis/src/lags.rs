//! How many nights an effect lasts.
//!
//! The nights are fitted together. Fitted alone, the second would take on the first one's effect of
//! any habit that comes in runs.

use crate::adjust::{Columns, filled};
use crate::effect::{amounts, outcomes};
use crate::metric::READINESS_SCORE;
use crate::stats::Fit;
use crate::{
    Effect, EffectQuestion, Finding, Metric, Pair, Predictor, Regression, Shortfall, Timing,
};

const NIGHTS: usize = 3;
/// A covariate that goes with the factor this much may linger in its place, and so has its own
/// later nights.
const LEAST_CORRELATION: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Lags {
    /// The night after the factor, and the two after that.
    pub nights: [Finding; NIGHTS],
    /// The night before the factor. If that stands out, the wearer does this in answer to it.
    /// Nothing, unless the metric is of the night and the factor of the day.
    pub night_before: Option<Finding>,
}

impl Lags {
    pub fn new(question: &EffectQuestion) -> Self {
        let is_of_night = question
            .factor
            .predictor
            .metric()
            .is_some_and(|of| of.timing == Timing::Night);
        let has_night_before = question.metric.timing == Timing::Night && !is_of_night;
        let (n, model) = fit(question, &[1, 2]);
        let nights = std::array::from_fn(|night| finding(n, &model, night));
        let night_before = (has_night_before && model.is_ok()).then(|| {
            let (n, model) = fit(question, &[1, 2, -1]);
            finding(n, &model, NIGHTS)
        });
        Self {
            nights,
            night_before,
        }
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

fn finding(n: usize, model: &Result<Fit, Shortfall>, place: usize) -> Finding {
    let estimate = model
        .as_ref()
        .map_err(|lack| *lack)
        .and_then(|model| model.coefficient(place).ok_or(Shortfall::UNFIT));
    Finding { n, estimate }
}

/// The factor on its own night and at each of `lags`, on the nights for which all are known. It
/// also gives their number.
fn fit(question: &EffectQuestion, lags: &[i64]) -> (usize, Result<Fit, Shortfall>) {
    let EffectQuestion {
        factor,
        covariates,
        outcome,
        range,
        ..
    } = *question;
    let lagged = Vec::from_iter(
        lags.iter()
            .map(|lag| factor.exposure.series().shifted(*lag)),
    );
    let known = outcome
        .only(|day| range.contains(day) && lagged.iter().all(|series| series.get(day).is_some()));
    let (effect, pairs) = Effect::unfitted(&known, &factor.exposure, range);
    let with_pairs = |pairs: Vec<Pair>| {
        let mut columns = Columns::new(question, &pairs);
        let likest = columns
            .covariates
            .iter()
            .filter(|covariate| covariate.correlation.abs() >= LEAST_CORRELATION);
        for place in Vec::from_iter(likest.map(|covariate| covariate.place)) {
            for lag in lags {
                if let Some(values) = filled(
                    &covariates[place].exposure.series().shifted(*lag),
                    &columns.days,
                ) {
                    columns.add(place, values);
                }
            }
        }
        let mut own = vec![amounts(&pairs)];
        own.extend(
            lagged
                .iter()
                .filter_map(|series| filled(series, &columns.days)),
        );
        Fit::of_regression(&Regression::new(outcomes(&pairs), columns.after(own)))
    };
    (
        effect.finding.n,
        pairs
            .and_then(with_pairs)
            .ok_or(effect.finding.estimate.err().unwrap_or(Shortfall::UNFIT)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::HRV;
    use crate::stats::vectors::{assert_estimate, event, habit, nights, series};
    use crate::{Verdict, judge_together};

    fn lags(planted: impl Fn(usize) -> f64) -> Lags {
        let mut lags = Lags::new(&EffectQuestion::new(
            &event(habit),
            &[],
            &HRV,
            &series(planted),
            nights(),
        ));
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
    fn it_lasts_only_while_the_sign_holds_and_a_bad_night_before_is_seen() {
        // The habit repeats every 13 nights, so 12 later is 1 earlier.
        assert_eq!(
            lags(|index| -8.0 * habit(index) + 8.0 * habit(index + 12)).lasts(),
            1
        );
        assert_eq!(lags(|index| -8.0 * habit(index + 12)).lasts(), 0);
        assert_eq!(
            lags(|index| -9.0 * habit(index + 1))
                .night_before
                .unwrap()
                .verdict(),
            Verdict::Down
        );
    }
}
