//! The cases of adjusted effects, lags, doses and experiments.

use jiff::civil::Date;
use oura_analysis::metric::{BEDTIME, HRV};
use oura_analysis::{
    Adjusted, Blocks, Dose, EffectQuestion, Experiment, Exposure, Lags, Predictor, Regressor,
    Series, Shape, Trial, UsualNoise, judge_together,
};
use oura_core::{Days, shift};

use crate::outcome::{END, Kind, Outcome, outcome, planted};
use crate::wearer::{self, Dice, is_weekend, metric};

pub fn event(series: &Series) -> Regressor {
    Regressor::of_days(Exposure::Event(series.clone()))
}

pub fn on(series: &Series, day: Date) -> f64 {
    series.get(day).unwrap_or(0.0)
}

fn adjusted(
    factor: &Regressor,
    covariates: &[Regressor],
    outcome: &Series,
    days: Days,
) -> Option<Adjusted> {
    Adjusted::all(&[EffectQuestion::new(factor, covariates, &HRV, outcome, days)]).pop()
}

pub fn useless_habits(dice: &mut Dice, count: usize, days: Days) -> Vec<Regressor> {
    let kinds = [
        wearer::weekend_habit,
        wearer::habit_in_runs,
        wearer::rare_habit,
    ];
    (0..count)
        .map(|index| event(&kinds[index % 3](dice, days)))
        .collect()
}

pub fn among_useless_covariates(dice: &mut Dice, size: f64) -> Option<Outcome> {
    let days = Days::ending(END, 240);
    let habit = wearer::weekend_habit(dice, days);
    let (series, truth) = planted(dice, metric, days, size, |day| on(&habit, day))?;
    outcome(
        adjusted(
            &event(&habit),
            &useless_habits(dice, 8, days),
            &series,
            days,
        )?
        .effect
        .finding,
        truth,
    )
}

/// A harmful habit of 1 SD, and a harmless one on `share` of its nights and one in twenty of the
/// others. With a `size`, the harmful one is asked about. Two that cannot be told apart count as
/// not found.
pub fn with_a_companion(dice: &mut Dice, share: f64, size: f64) -> Option<Outcome> {
    let days = Days::ending(END, 240);
    let harmful = wearer::weekend_habit(dice, days);
    let follows = |day| {
        (
            day,
            dice.chance(if on(&harmful, day) > 0.0 { share } else { 0.05 })
                .into(),
        )
    };
    let harmless: Series = days.iter().map(follows).collect();
    let (series, amount) = planted(dice, metric, days, 1.0, |day| on(&harmful, day))?;
    let (asked, other, truth) = if size > 0.0 {
        (&harmful, &harmless, amount)
    } else {
        (&harmless, &harmful, 0.0)
    };
    let covariates = [vec![event(other)], useless_habits(dice, 3, days)].concat();
    let found = adjusted(&event(asked), &covariates, &series, days)?;
    let own = outcome(found.effect.finding, truth)?;
    Some(if found.twins.is_empty() {
        own
    } else {
        Outcome {
            found: false,
            covered: None,
        }
    })
}

/// A habit of 1 SD on its first night, and of `size` on its second. With none there, either later
/// night counts as found.
pub fn lag(dice: &mut Dice, habit: Kind, size: f64) -> Option<Outcome> {
    let days = Days::ending(END, 240);
    let habit = habit(dice, days);
    let (series, amount) = planted(dice, metric, days, 1.0, |day| {
        on(&habit, day) + size * on(&habit, shift(day, -1))
    })?;
    let mut lags = Lags::new(&EffectQuestion::new(
        &event(&habit),
        &[],
        &HRV,
        &series,
        days,
    ));
    judge_together(&mut lags.nights);
    let second = outcome(lags.nights[1], size * amount)?;
    let found = if size > 0.0 {
        lags.lasts() >= 2
    } else {
        second.found || lags.nights[2].verdict().is_clear()
    };
    Some(Outcome { found, ..second })
}

/// The shape that a year of bedtimes shows. `curve` is in standard deviations, by hours from the
/// usual bedtime.
pub fn dose(dice: &mut Dice, curve: impl Fn(f64) -> f64) -> Option<Shape> {
    let days = Days::ending(END, 365);
    let lateness = metric(dice, days);
    let bedtimes = lateness
        .points(days)
        .map(|(day, late)| (day, 0.75 * late + 0.5 * f64::from(is_weekend(day)) - 1.0));
    let bedtimes: Series = bedtimes.collect();
    let (series, _) = planted(dice, metric, days, 1.0, |day| {
        bedtimes.get(day).map_or(0.0, |hour| curve(hour + 0.85))
    })?;
    let mut factor = Regressor::of_days(Exposure::Amount(bedtimes));
    factor.predictor = Predictor::Metric(&BEDTIME);
    Some(
        Dose::new(&EffectQuestion::new(&factor, &[], &HRV, &series, days), 1)
            .ok()?
            .shape,
    )
}

pub fn optimum(dice: &mut Dice, curve: impl Fn(f64) -> f64) -> Option<Outcome> {
    Some(Outcome {
        found: dose(dice, curve)? == Shape::Optimum,
        covered: None,
    })
}

/// `size` is a multiple of what the plan says that it can detect. The wearer looks every day, and
/// stops if told to.
pub fn experiment(dice: &mut Dice, blocks: Blocks, size: f64) -> Option<Outcome> {
    let experiment = Experiment::draw(
        &HRV,
        shift(END, 1),
        blocks,
        dice.between(0.0, 65_536.0) as u16,
    );
    let (days, last) = (Trial::reads(&experiment), experiment.mornings.last);
    let plain = metric(dice, days);
    let truth = size
        * UsualNoise::new(&plain, END)
            .ok()?
            .precision(&experiment)
            .detectable();
    let is_on = |day| experiment.assignment(day).is_some_and(|night| night.is_on);
    let series = plain
        .points(days)
        .map(|(day, value)| (day, value + truth * f64::from(is_on(day))))
        .collect();
    let trial = Trial::new(&experiment, &series, shift(last, 1), shift(last, 1));
    // Too many missed nights for a verdict is a promise broken, and no reason to draw again.
    let at_end = outcome(trial.effect?.finding, truth).unwrap_or(Outcome {
        found: false,
        covered: None,
    });
    Some(Outcome {
        found: at_end.found || (size == 0.0 && trial.early.is_some()),
        ..at_end
    })
}
