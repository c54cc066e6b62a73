//! What every case shares: the planting of a truth, and the judging of a finding against it.

use jiff::civil::{Date, date};
use oura_analysis::metric::HRV;
use oura_analysis::{
    Adjusted, Candidates, EffectQuestion, Exposure, Finding, Regressor, Series, Spread,
};
use oura_core::Days;

use crate::wearer::Dice;

pub const END: Date = date(2026, 6, 14);

/// What one draw came to. A draw that ends in `cannot_tell` has none, and is not counted.
pub struct Outcome {
    /// With nothing planted, any finding. Otherwise the planted one, in its direction.
    pub found: bool,
    pub covered: Option<bool>,
}

pub type Kind = fn(&mut Dice, Days) -> Series;

/// A new wearer's metric with `size` standard deviations times `shape` added, and that amount in
/// its own unit.
pub fn planted(
    dice: &mut Dice,
    kind: Kind,
    days: Days,
    size: f64,
    shape: impl Fn(Date) -> f64,
) -> Option<(Series, f64)> {
    let plain = kind(dice, days);
    let amount = size * Spread::of(&plain.values(days))?.sd?;
    Some((
        plain.map(|(day, value)| value + amount * shape(day)),
        amount,
    ))
}

pub fn outcome(finding: Finding, truth: f64) -> Option<Outcome> {
    let estimate = finding.estimate.ok()?;
    let found = finding.verdict().is_clear() && estimate.value * truth >= 0.0;
    Some(Outcome {
        found,
        covered: Some((estimate.interval[0]..=estimate.interval[1]).contains(&truth)),
    })
}

/// As `analyze_effect` estimates it for a wearer without other habits.
pub fn effect(outcome: &Series, exposure: Exposure, days: Days) -> Finding {
    let factor = Regressor::of_days(exposure);
    Adjusted::all(&[EffectQuestion::new(&factor, &[], &HRV, outcome, days)])[0]
        .effect
        .finding
}
/// Each of `factors` at each lag up to `lags`, as the tools judge them.
pub fn judged(
    factors: &[Regressor],
    candidates: &Candidates,
    lags: usize,
    outcome: &Series,
    days: Days,
) -> Vec<Adjusted> {
    let recorded = Vec::from_iter(outcome.points(days).map(|(day, _)| day));
    let designs = factors
        .iter()
        .flat_map(|factor| (1..=lags).map(move |lag| (factor, lag)));
    let designs = Vec::from_iter(
        designs.map(|(factor, lag)| candidates.design(factor, lag, &recorded, days)),
    );
    let questions = Vec::from_iter(
        designs
            .iter()
            .map(|design| design.question(&HRV, outcome, days)),
    );
    let Ok((all, _)) = Adjusted::judged(&questions, || Ok::<(), std::convert::Infallible>(()));
    all
}
