//! The cases of a real life: nights that rebound, forgotten tags, a new ring and late symptoms.

use jiff::civil::Date;
use oura_analysis::metric::{BEDTIME, Definition, HRV, Kind};
use oura_analysis::{
    Candidates, Control, Controls, Dose, EffectQuestion, Exposure, Predictor, Regressor, Series,
    Shape, Spread, Timing, Trend,
};
use oura_core::{Days, shift};

use crate::cases::{Case, case, tag};
use crate::causes::{event, on, useless_habits};
use crate::journal::{rare_event, rating};
use crate::outcome::{END, Outcome, judged, outcome, planted};
use crate::wearer::{self, Dice, metric};

/// They come after the other cases, and a new one goes at the end.
pub static CASES: &[Case] = &[
    case("Useless habit after bad nights", 0.0, |dice, size| {
        foretold(dice, 0.0, -1.0, size)
    }),
    case(
        "Useless habit after bad nights, with rebound",
        0.0,
        |dice, size| foretold(dice, 0.5, -1.0, size),
    ),
    case("Training on good mornings", 0.0, |dice, size| {
        foretold(dice, 0.0, 1.0, size)
    }),
    case(
        "Training on good mornings, with rebound",
        0.0,
        |dice, size| foretold(dice, 0.5, 1.0, size),
    ),
    case(
        "More steps on good mornings, with rebound",
        0.0,
        |dice, _| foretold_amount(dice),
    ),
    case(
        "Useful habit after bad nights, with rebound",
        0.6,
        |dice, size| foretold(dice, 0.5, -1.0, size),
    )
    .at_least(0.75),
    case(
        "Companion blamed alone, 70% of the cause tagged",
        0.0,
        |dice, size| companion(dice, 0.7, 365, size),
    )
    .at_most(0.08),
    case(
        "Companion blamed alone, half of the cause tagged",
        0.0,
        |dice, size| companion(dice, 0.5, 365, size),
    )
    .at_most(0.08),
    case(
        "Companion blamed alone, tagging stops at midyear",
        0.0,
        |dice, size| companion(dice, 1.0, 182, size),
    )
    .at_most(0.08),
    case(
        "Companion with its own effect, 70% of the cause tagged",
        0.6,
        |dice, size| companion(dice, 0.7, 365, size),
    ),
    case("Trend across a new ring of 1 SD, 1 year", 0.0, |dice, _| {
        new_ring(dice, false)
    }),
    case(
        "Habit taken up with a new ring of 1 SD, 1 year",
        0.0,
        |dice, _| new_ring(dice, true),
    ),
    case(
        "Dose shape on any of six metrics, 1 year",
        0.0,
        |dice, _| six_doses(dice),
    ),
    case(
        "Screen of 8 habits at three lags, journal event",
        0.0,
        |dice, _| screen_of_lags(dice),
    ),
    case("Tag mostly at weekends, 230 days", 0.5, |dice, size| {
        tag(dice, wearer::weekend_habit, 230, size)
    })
    .at_least(0.8),
    case(
        "Journal rating two days after a habit, 1 year",
        0.8,
        late_symptom,
    )
    .at_least(0.8),
];

fn entered_by_hand(name: &str, nights: Series) -> Regressor {
    let mut definition = Definition::new(name, Kind::Event, Timing::Day);
    definition.is_habit = true;
    Regressor {
        predictor: Predictor::Event(definition.into_metric()),
        exposure: Exposure::Event(nights),
    }
}

/// Each night makes up for `rebound` of the one before. Every night is there, recorded or not.
fn rebounding(dice: &mut Dice, days: Days, rebound: f64) -> Series {
    let plain = metric(dice, days.widened(1, 0));
    let shocks: Series = days
        .widened(2, 0)
        .iter()
        .map(|day| (day, dice.normal()))
        .collect();
    plain.map(|(day, value)| {
        0.7 * value + 0.7 * (on(&shocks, day) - 2.0 * rebound * on(&shocks, shift(day, -1)))
    })
}

fn with_the_night_before(
    factor: Regressor,
    series: &Series,
    days: Days,
    truth: f64,
) -> Option<Outcome> {
    let candidates =
        Candidates::among(&[]).with(Controls::new([(&HRV, series.clone())], &[], days));
    outcome(
        judged(&[factor], &candidates, 1, series, days)[0]
            .effect
            .finding,
        truth,
    )
}

/// A habit on 60% of the days after the quarter of nights that lie furthest to `side`, and on 5% of
/// the others.
fn foretold(dice: &mut Dice, rebound: f64, side: f64, size: f64) -> Option<Outcome> {
    let days = Days::ending(END, 365);
    let plain = rebounding(dice, days, rebound);
    let spread = Spread::of(&plain.values(days))?;
    let truth = size * spread.sd?;
    let mut habit = Vec::new();
    let mut nights: Vec<(Date, f64)> = Vec::new();
    for day in days.iter() {
        let before = nights.last().filter(|(night, _)| *night == shift(day, -1));
        let is_prompted = before.is_some_and(|(_, value)| {
            Some(side * (value - spread.mean)) > spread.sd.map(|sd| 0.67 * sd)
        });
        let done = f64::from(dice.chance(if is_prompted { 0.6 } else { 0.05 }));
        habit.push((day, done));
        nights.extend(plain.get(day).map(|value| (day, value + truth * done)));
    }
    with_the_night_before(
        event(&habit.into_iter().collect()),
        &nights.into_iter().collect(),
        days,
        truth,
    )
}

fn foretold_amount(dice: &mut Dice) -> Option<Outcome> {
    let days = Days::ending(END, 365);
    let nights = rebounding(dice, days, 0.5);
    let steps = days
        .iter()
        .map(|day| (day, 0.4 * on(&nights, shift(day, -1)) + dice.normal()));
    with_the_night_before(
        Regressor::of_days(Exposure::Amount(steps.collect())),
        &nights,
        days,
        0.0,
    )
}

/// A cause of 1 SD is tagged on `share` of its nights, for so many days. A companion with an effect
/// of `size` comes on three in five of its nights. Being told as one of a pair is not being found.
fn companion(dice: &mut Dice, share: f64, tagged_days: i64, size: f64) -> Option<Outcome> {
    let days = Days::ending(END, 365);
    let cause = wearer::weekend_habit(dice, days);
    let companion: Series = days
        .iter()
        .map(|day| {
            (
                day,
                dice.chance(if on(&cause, day) > 0.0 { 0.6 } else { 0.04 })
                    .into(),
            )
        })
        .collect();
    let stop = shift(days.first, tagged_days);
    let tagged = days.iter().map(|day| {
        (
            day,
            on(&cause, day) * f64::from(dice.chance(share) && day < stop),
        )
    });
    let habits = [entered_by_hand("cause", tagged.collect())];
    let (series, _) = planted(dice, metric, days, 1.0, |day| {
        on(&cause, day) + size * on(&companion, day)
    })?;
    let found = judged(
        &[entered_by_hand("companion", companion)],
        &Candidates::among(&habits),
        1,
        &series,
        days,
    )
    .pop()?;
    found.effect.finding.estimate.ok()?;
    Some(Outcome {
        found: found.effect.finding.verdict().is_clear() && found.twins.is_empty(),
        covered: None,
    })
}

fn new_ring(dice: &mut Dice, is_of_a_habit: bool) -> Option<Outcome> {
    let days = Days::ending(END, 365);
    let change = shift(days.first, dice.between(60.0, 305.0) as i64);
    let (series, _) = planted(dice, metric, days, 1.0, |day| f64::from(day >= change))?;
    if !is_of_a_habit {
        return outcome(Trend::new(&series, days, &[change]).finding, 0.0);
    }
    let habit = days.iter().map(|day| {
        (
            day,
            dice.chance(if day >= change { 0.7 } else { 0.05 }).into(),
        )
    });
    let candidates =
        Candidates::among(&[]).with(Controls::new([], &[Control::NewRing(change)], days));
    outcome(
        judged(&[event(&habit.collect())], &candidates, 1, &series, days)[0]
            .effect
            .finding,
        0.0,
    )
}

fn six_doses(dice: &mut Dice) -> Option<Outcome> {
    let days = Days::ending(END, 365);
    let bedtimes = metric(dice, days).map(|(_, late)| 0.75 * late - 1.0);
    let factor = Regressor {
        predictor: Predictor::Metric(&BEDTIME),
        exposure: Exposure::Amount(bedtimes),
    };
    let doses = (0..6).map(|_| {
        Dose::new(
            &EffectQuestion::new(&factor, &[], &HRV, &metric(dice, days), days),
            1,
        )
        .ok()
    });
    let mut doses: Vec<Dose> = doses.collect::<Option<_>>()?;
    Dose::judge_together(&mut doses);
    Some(Outcome {
        found: doses.iter().any(|dose| dose.shape != Shape::NoDifference),
        covered: None,
    })
}

fn screen_of_lags(dice: &mut Dice) -> Option<Outcome> {
    let days = Days::ending(END, 365);
    let habits = useless_habits(dice, 8, days);
    let all = judged(
        &habits,
        &Candidates::among(&[]),
        3,
        &rare_event(dice, days),
        days,
    );
    all[0].effect.finding.estimate.ok()?;
    Some(Outcome {
        found: all
            .iter()
            .any(|each| each.effect.finding.verdict().is_clear()),
        covered: None,
    })
}

fn late_symptom(dice: &mut Dice, size: f64) -> Option<Outcome> {
    let days = Days::ending(END, 365);
    let habit = wearer::weekend_habit(dice, days);
    let (series, truth) = planted(dice, rating, days, size, |day| on(&habit, shift(day, -1)))?;
    outcome(
        judged(&[event(&habit)], &Candidates::among(&[]), 3, &series, days)[1]
            .effect
            .finding,
        truth,
    )
}
