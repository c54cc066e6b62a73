//! The cases of grades, where the margin is half a standard deviation.

use oura_analysis::{Exposure, Grade, Graded, Spread, judge_together};
use oura_core::Days;

use crate::outcome::{END, Outcome, effect};
use crate::wearer::{self, Dice};

const MARGIN_SD: f64 = 0.5;

/// Whether a habit of `size` over `length` days gets `grade`, when it is judged together with
/// `others` that have no effect.
pub fn graded_as(
    dice: &mut Dice,
    grade: Grade,
    length: i64,
    others: usize,
    size: f64,
) -> Option<Outcome> {
    let days = Days::ending(END, length);
    let habit = wearer::weekend_habit(dice, days);
    let plain = wearer::metric(dice, days);
    let spread = Spread::of(&plain.values(days))?.sd?;
    let series = plain.map(|(day, value)| value + size * spread * habit.get(day).unwrap_or(0.0));
    let mut findings = vec![effect(&series, Exposure::Event(habit), days)];
    for _ in 0..others {
        findings.push(effect(
            &series,
            Exposure::Event(wearer::weekend_habit(dice, days)),
            days,
        ));
    }
    judge_together(&mut findings);
    findings[0].estimate.ok()?;
    let graded = Graded {
        finding: findings[0],
        margin: Some(MARGIN_SD * spread),
        contrast: 1.0,
    };
    Some(Outcome {
        found: graded.grade() == grade,
        covered: None,
    })
}
