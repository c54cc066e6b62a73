//! Outcomes as people keep them in a journal. None is anything like the normal noise of the model.

use oura_analysis::metric::YES;
use oura_analysis::{Exposure, Series};
use oura_core::Days;

use crate::outcome::{END, Kind, Outcome, effect, outcome};
use crate::wearer::{Dice, is_weekend, metric};

/// A mood from 1 to 5, which wanders, and is mostly one or two of those values. One day in seven is
/// not filled in.
pub fn rating(dice: &mut Dice, days: Days) -> Series {
    let (centre, spread) = (dice.between(2.8, 4.3), dice.between(0.5, 1.1));
    let felt = metric(dice, days);
    let rated = felt.points(days).filter(|_| !dice.chance(0.05));
    rated
        .map(|(day, feeling)| (day, (centre + spread * feeling).round().clamp(1.0, 5.0)))
        .collect::<Series>()
        .supplied()
}

/// A migraine on 3 to 12% of days, more often in some months than in others. It lasts a second day
/// one time in three.
pub fn rare_event(dice: &mut Dice, days: Days) -> Series {
    let (rate, proneness) = (dice.between(0.02, 0.08), dice.wander(0.97, days));
    let mut is_on = false;
    let day = |(day, proneness): (_, f64)| {
        is_on = dice.chance(if is_on {
            1.0 / 3.0
        } else {
            rate * (0.4 * proneness).exp()
        });
        (day, if is_on { YES } else { 0.0 })
    };
    days.iter()
        .zip(proneness)
        .map(day)
        .collect::<Series>()
        .supplied()
        .of_an_event()
}

/// Kilograms, which wander over many months and far more than from day to day. Water stays for a
/// day or two, weekends add a little, and the scales are used on half of the days or more.
pub fn weight(dice: &mut Dice, days: Days) -> Series {
    let (size, persistence, weighed) = (
        dice.between(0.8, 2.0),
        dice.between(0.99, 0.998),
        dice.between(0.5, 1.0),
    );
    let (slow, water) = (dice.wander(persistence, days), dice.wander(0.5, days));
    let day = |(place, day)| {
        let kilograms: f64 =
            72.0 + size * slow[place] + 0.35 * water[place] + 0.2 * f64::from(is_weekend(day));
        dice.chance(weighed)
            .then_some((day, (10.0 * kilograms).round() / 10.0))
    };
    days.iter()
        .enumerate()
        .filter_map(day)
        .collect::<Series>()
        .supplied()
}

pub fn after_a_metric(dice: &mut Dice, kind: Kind) -> Option<Outcome> {
    let days = Days::ending(END, 365);
    outcome(
        effect(
            &kind(dice, days),
            Exposure::Amount(metric(dice, days)),
            days,
        ),
        0.0,
    )
}

/// A habit makes the event `points` more likely.
pub fn event_after_a_habit(dice: &mut Dice, habit: Kind, points: f64) -> Option<Outcome> {
    let days = Days::ending(END, 365);
    let (habit, usual) = (habit(dice, days), rare_event(dice, days));
    let day = |(day, value)| {
        (
            day,
            if habit.get(day) == Some(1.0) && dice.chance(points / YES) {
                YES
            } else {
                value
            },
        )
    };
    let events = Series::from_iter(usual.points(days).map(day)).of_an_event();
    let truth = points * (1.0 - usual.mean(days)? / YES);
    outcome(effect(&events, Exposure::Event(habit), days), truth)
}
