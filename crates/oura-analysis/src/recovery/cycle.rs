//! A rise in temperature that comes back about monthly, as in a menstrual cycle. One night of it looks like strain.
//!
//! Cycles vary in length, so this looks for warm spells and checks their spacing, not for a fixed period.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use jiff::civil::Date;

use crate::stats::{Fit, column, mean, median, quantile};
use crate::{Days, Point, Series, days_between, shift};

const SEARCHED_DAYS: i64 = 150;
const SPELL_DAYS: RangeInclusive<i64> = 7..=19;
const CYCLE_DAYS: RangeInclusive<i64> = 21..=38;
const LEAST_SPELLS: usize = 3;
const LEAST_RISE_C: f64 = 0.2;
/// Low, because the period and the phase are picked to fit.
const RHYTHM_LEVEL: f64 = 0.002;

#[derive(Clone, Debug)]
pub struct Cycle {
    pub every_days: f64,
    pub lasting_days: f64,
    pub rise_c: f64,
    /// The regular warm spells, oldest first.
    pub spells: Vec<Days>,
    /// Whether the night in question is in such a spell, or is warm when one is due.
    pub is_warm_now: bool,
    day: Date,
}

impl Cycle {
    pub(super) fn find(temperature: &Series, day: Date) -> Option<Self> {
        let searched = temperature.extent(Days::ending(day, SEARCHED_DAYS))?;
        let around =
            |day: Date| Some((day, median(&temperature.values(Days { first: day, last: day }.widened(2, 2)))?));
        let smooth: Series = searched.iter().filter_map(around).collect();
        let levels = smooth.values(searched);
        let divide = quantile(&levels, 0.2)?.midpoint(quantile(&levels, 0.8)?);
        let spells =
            regular_spells(smooth.points(searched).filter(|(_, level)| *level > divide).map(|(day, _)| day), day);
        let (first, last) = (*spells.first()?, *spells.last()?);
        let since_start = days_between(last.first, day);
        if spells.len() < LEAST_SPELLS || since_start > *CYCLE_DAYS.end() {
            return None;
        }

        let (warm, cool): (Vec<_>, Vec<_>) =
            temperature.points(first.hull(last)).partition(|(day, _)| spells.iter().any(|spell| spell.contains(*day)));
        let level = |points: Vec<(Date, f64)>| median(&points.iter().map(|(_, value)| *value).collect::<Vec<_>>());
        let rise_c = level(warm)? - level(cool)?;
        let every_days = days_between(first.first, last.first) as f64 / (spells.len() - 1) as f64;
        let finished = spells.iter().filter(|spell| spell.last < day);
        let lasting_days = mean(&finished.map(|spell| spell.count() as f64).collect::<Vec<_>>())?;
        let is_due = since_start as f64 >= every_days - 5.0 || (since_start as f64) < lasting_days + 3.0;
        let is_warm_now = last.contains(day) || (is_due && temperature.get(day) > Some(divide));
        (rise_c >= LEAST_RISE_C && has_rhythm(&temperature.points(searched).collect::<Vec<_>>())).then_some(Self {
            every_days,
            lasting_days,
            rise_c,
            spells,
            is_warm_now,
            day,
        })
    }

    /// A metric's values in the spells that were over a week ago.
    pub(super) fn earlier_warm_values(&self, series: &Series) -> Vec<f64> {
        self.spells
            .iter()
            .filter(|spell| spell.last < shift(self.day, -7))
            .flat_map(|spell| series.values(*spell))
            .collect()
    }
}

/// Chance makes a few evenly spaced spells quite often. So the best-fitting monthly wave must also stand out from the
/// noise.
fn has_rhythm(points: &[Point]) -> bool {
    let centre = mean(&points.iter().map(|(_, value)| *value).collect::<Vec<_>>()).unwrap_or_default();
    let angle = |day: Date, period: i64| TAU * days_between(points[0].0, day) as f64 / period as f64;
    let wave = |period: i64| {
        let part = |of: fn(f64) -> f64| {
            points.iter().map(|(day, value)| (value - centre) * of(angle(*day, period))).sum::<f64>()
        };
        (period, part(f64::sin), part(f64::cos))
    };
    let strongest = CYCLE_DAYS.map(wave).max_by(|a, b| a.1.hypot(a.2).total_cmp(&b.1.hypot(b.2)));
    let effect = strongest.and_then(|(period, sine, cosine)| {
        let regressor = column(points, |day| (angle(day, period) - sine.atan2(cosine)).cos());
        Fit::new(points, vec![column(points, |_| 1.0)], regressor)?.effect()
    });
    effect.is_some_and(|effect| effect.p_value() < RHYTHM_LEVEL)
}

/// The latest spells that follow one another at a cycle's distance. One that lasts until `today` may still be short.
fn regular_spells(warm_days: impl Iterator<Item = Date>, today: Date) -> Vec<Days> {
    let mut spells: Vec<Days> = Vec::new();
    for run in Days::runs(warm_days) {
        match spells.last_mut() {
            Some(spell) if days_between(spell.last, run.first) <= 3 => spell.last = run.last,
            _ => spells.push(run),
        }
    }
    let mut regular: Vec<Days> = Vec::new();
    for spell in spells {
        let follows =
            regular.last().is_some_and(|before| CYCLE_DAYS.contains(&days_between(before.first, spell.first)));
        if spell.count() < *SPELL_DAYS.start() && !(follows && spell.last == today) {
            continue;
        }
        let too_long = spell.count() > *SPELL_DAYS.end();
        if too_long || !follows {
            regular.clear();
        }
        regular.extend((!too_long).then_some(spell));
    }
    regular
}
