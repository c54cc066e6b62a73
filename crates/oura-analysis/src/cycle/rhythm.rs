//! Warm and cool spells that take turns about monthly, found in the temperature alone.
//!
//! Cycles vary in length, so this looks for the best run of spells of plausible lengths, and not
//! for a fixed period.
//!
//! A rhythm is looked for in 180 days of temperature. It takes at least 90, of which 70% have a
//! value.
//!
//! - The temperature is clipped to its median ± 0.6 °C. The mean of the 57 days around each night
//!   is taken off, and the rest is clipped to ± 0.3 °C. A missing night is 0.
//! - Dynamic programming cuts the days into warm spells of 10 to 16 days and cool ones of 10 to 28,
//!   so that the warm days hold the greatest sum. The spells at either end may be shorter.
//! - The rhythm is accepted if the warm median is 0.2 °C above the cool one, and the noise model
//!   puts the difference at 8 standard errors or more. The limit is that high because the spells
//!   were picked to fit.
//!
//! A longer range is searched in such windows 90 days apart, and those that are accepted and
//! overlap are cut up again as one. The last four nights have no say, so that a fever cannot become
//! a phase. The last spell is carried forward over them, and ends at the median length of its kind.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use oura_core::{Days, days_between, shift};

use crate::stats::{Fit, column, median};
use crate::{Point, Series};

pub(super) const WINDOW_DAYS: i64 = 180;
const LEAST_DAYS: i64 = 90;
const LEAST_SHARE_PRESENT: f64 = 0.7;
/// A fever counts for no more than this, against the median and then against the nights around it.
const CLIPS_C: [f64; 2] = [0.6, 0.3];
/// About two cycles, so that their mean takes out the season and leaves the cycle in.
const SMOOTHING_DAYS: usize = 57;
const COOL_DAYS: RangeInclusive<usize> = 10..=28;
pub(super) const WARM_DAYS: RangeInclusive<usize> = 10..=16;
const LEAST_RISE_C: f64 = 0.2;
/// High, since the spells are picked to fit.
const LEAST_RATIO: f64 = 8.0;

#[derive(Clone, Debug)]
pub(super) struct Rhythm {
    pub days: Days,
    /// Oldest first. The other `days` are cool.
    pub warm: Vec<Days>,
}

impl Rhythm {
    /// In the half year up to `last`.
    pub fn detect(temperature: &Series, last: Date) -> Option<Self> {
        let window = Days::ending(last, WINDOW_DAYS);
        let days = temperature.extent(window)?;
        let present = temperature.points(days).count() as f64;
        if days.count() < LEAST_DAYS || present < LEAST_SHARE_PRESENT * days.count() as f64 {
            return None;
        }
        let rhythm = Self::best(temperature, days);
        let is_clear = rhythm.rise(temperature)? >= LEAST_RISE_C - 1e-9
            && rhythm.ratio(temperature)? >= LEAST_RATIO;
        is_clear.then_some(rhythm)
    }

    /// One for each stretch of `range` in which half years, taken a quarter apart, have a rhythm.
    /// Oldest first.
    pub fn detect_over(temperature: &Series, range: Days) -> Vec<Self> {
        let lasts = (0..).map(|quarters| shift(range.last, -quarters * WINDOW_DAYS / 2));
        let reaches_new_days =
            |last: &Date| *last == range.last || days_between(range.first, *last) >= LEAST_DAYS;
        let mut stretches: Vec<Self> = Vec::new();
        for rhythm in lasts
            .take_while(reaches_new_days)
            .filter_map(|last| Self::detect(temperature, last))
        {
            match stretches.last_mut() {
                Some(later) if later.days.first <= shift(rhythm.days.last, 1) => {
                    *later = Self::best(temperature, later.days.hull(rhythm.days));
                }
                _ => stretches.push(rhythm),
            }
        }
        stretches.reverse();
        stretches
    }

    /// The spells that fit `days` best, however badly.
    fn best(temperature: &Series, days: Days) -> Self {
        let spells = warm_spells(&detrended(temperature, days));
        let date = |place: usize| shift(days.first, place as i64);
        Self {
            days,
            warm: spells
                .into_iter()
                .map(|(first, last)| Days {
                    first: date(first),
                    last: date(last),
                })
                .collect(),
        }
    }

    pub fn is_warm(&self, day: Date) -> bool {
        self.warm.iter().any(|spell| spell.contains(day))
    }

    fn rise(&self, temperature: &Series) -> Option<f64> {
        let middle = |is_warm: bool| {
            let own = temperature
                .points(self.days)
                .filter(|(day, _)| self.is_warm(*day) == is_warm);
            median(&Vec::from_iter(own.map(|(_, value)| value)))
        };
        Some(middle(true)? - middle(false)?)
    }

    /// The warmth of the warm spells, in its own standard errors.
    fn ratio(&self, temperature: &Series) -> Option<f64> {
        let all = self.days.iter().zip(detrended(temperature, self.days));
        let points: Vec<Point> = all
            .filter(|(day, _)| temperature.get(*day).is_some())
            .collect();
        let is_warm = column(&points, |day| self.is_warm(day).into());
        let effect = Fit::new(&points, vec![vec![1.0; points.len()]], is_warm)?.effect()?;
        Some(effect.centre() / effect.standard_error())
    }

    /// Goes on until `last`. Each spell ends when it has the median length of its kind.
    pub fn carry_forward(&mut self, last: Date) {
        let whole = self
            .warm
            .iter()
            .filter(|spell| self.days.first < spell.first && spell.last < self.days.last);
        let warm_days = median(&Vec::from_iter(whole.map(|spell| spell.count() as f64)));
        let between = self
            .warm
            .windows(2)
            .map(|pair| (days_between(pair[0].last, pair[1].first) - 1) as f64);
        let Some((warm_days, cool_days)) = warm_days.zip(median(&Vec::from_iter(between))) else {
            return;
        };
        for day in (Days {
            first: shift(self.days.last, 1),
            last,
        })
        .iter()
        {
            let Some(latest) = self.warm.last_mut() else {
                return;
            };
            let cool_so_far = days_between(latest.last, day) - 1;
            if cool_so_far == 0 && (latest.count() as f64) < warm_days {
                latest.last = day;
            } else if cool_so_far as f64 >= cool_days {
                self.warm.push(Days::ending(day, 1));
            }
            self.days.last = day;
        }
    }
}

/// Each day's temperature less that of the weeks around it. A missing night is 0, and so sways no
/// spell.
fn detrended(temperature: &Series, days: Days) -> Vec<f64> {
    let [wide, narrow] = CLIPS_C;
    let middle = median(&temperature.values(days)).unwrap_or_default();
    let clip = |value: f64| value.clamp(middle - wide, middle + wide);
    let clipped = Vec::from_iter(temperature.on(days.iter()).map(|value| value.map(clip)));
    let length = SMOOTHING_DAYS.min(clipped.len());
    let less_the_mean = |(place, value): (usize, &Option<f64>)| {
        let Some(value) = value else { return 0.0 };
        let start = place.saturating_sub(length / 2).min(clipped.len() - length);
        let around = clipped[start..start + length].iter().flatten();
        let (sum, count) =
            around.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        (value - sum / count).clamp(-narrow, narrow)
    };
    clipped.iter().enumerate().map(less_the_mean).collect()
}

/// The first and last place of each warm spell, where spells of the allowed lengths take turns and
/// the warm ones hold the greatest sum of `values`. The spells at either end may be shorter.
fn warm_spells(values: &[f64]) -> Vec<(usize, usize)> {
    const COOL: usize = 0;
    const WARM: usize = 1;
    /// Sums that differ by less are equal, and then the shorter spell stands.
    const TIE: f64 = 1e-12;
    let count = values.len();
    let mut sums = vec![0.0];
    values
        .iter()
        .for_each(|value| sums.push(sums[sums.len() - 1] + value));
    // For the days before each place, ending in a spell of each kind: the best sum, and where that
    // spell begins.
    let mut best = vec![[(f64::NEG_INFINITY, 0); 2]; count + 1];
    best[0] = [(0.0, 0); 2];
    for end in 1..=count {
        for (kind, lengths) in [(COOL, COOL_DAYS), (WARM, WARM_DAYS)] {
            for length in 1..=end.min(*lengths.end()) {
                let start = end - length;
                if length < *lengths.start() && start > 0 && end < count {
                    continue;
                }
                let sum = best[start][1 - kind].0
                    + if kind == WARM {
                        sums[end] - sums[start]
                    } else {
                        0.0
                    };
                if sum > best[end][kind].0 + TIE {
                    best[end][kind] = (sum, start);
                }
            }
        }
    }
    let mut kind = if best[count][WARM].0 > best[count][COOL].0 + TIE {
        WARM
    } else {
        COOL
    };
    let (mut spells, mut end) = (Vec::new(), count);
    while end > 0 {
        let start = best[end][kind].1;
        if kind == WARM {
            spells.push((start, end - 1));
        }
        (end, kind) = (start, 1 - kind);
    }
    spells.reverse();
    spells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::vectors::{day, noise};

    fn temperature(rise: f64) -> Series {
        let night = |(index, noise): (usize, f64)| {
            (
                day(index),
                rise * f64::from(index % 28 >= 15) + 0.04 * (noise - 5.0),
            )
        };
        noise().take(180).enumerate().map(night).collect()
    }

    #[test]
    fn a_planted_cycle_has_the_known_spells_and_figures() {
        let temperature = temperature(0.3);
        let rhythm = Rhythm::detect(&temperature, day(179)).unwrap();
        let known = [
            (15, 26),
            (40, 55),
            (71, 83),
            (100, 111),
            (127, 140),
            (155, 167),
            (179, 179),
        ];
        assert_eq!(
            rhythm.warm,
            known.map(|(first, last)| Days {
                first: day(first),
                last: day(last)
            })
        );
        assert!((rhythm.rise(&temperature).unwrap() - 0.26).abs() < 0.005);
        let ratio = rhythm.ratio(&temperature).unwrap();
        assert!((ratio - 13.97).abs() < 0.011, "{ratio}");
    }

    #[test]
    fn the_same_noise_alone_is_rejected() {
        let temperature = temperature(0.0);
        let best = Rhythm::best(&temperature, Days::ending(day(179), 180));
        assert!((best.rise(&temperature).unwrap() - 0.16).abs() < 0.005);
        let ratio = best.ratio(&temperature).unwrap();
        assert!((ratio - 5.90).abs() < 0.011, "{ratio}");
        assert!(Rhythm::detect(&temperature, day(179)).is_none());
    }

    #[test]
    fn under_three_months_or_with_many_gaps_nothing_is_found() {
        let temperature = temperature(0.6);
        assert!(
            Rhythm::detect(&temperature, day(89)).is_some()
                && Rhythm::detect(&temperature, day(88)).is_none()
        );
        let thinned = temperature
            .points(Days::ALL)
            .enumerate()
            .filter(|(index, _)| index % 3 > 0);
        assert!(Rhythm::detect(&thinned.map(|(_, point)| point).collect(), day(179)).is_none());
    }

    #[test]
    fn a_spell_is_carried_forward_to_the_usual_length_of_its_kind() {
        let spell = |first, last| Days {
            first: day(first),
            last: day(last),
        };
        let mut rhythm = Rhythm {
            days: spell(0, 80),
            warm: vec![spell(15, 27), spell(43, 55), spell(71, 80)],
        };
        rhythm.carry_forward(day(100));
        assert_eq!(rhythm.warm[2..], [spell(71, 83), spell(99, 100)]);
    }
}
