//! When in a night the pulse was lowest. A running mean decides, since one low sample can fall
//! anywhere.

use crate::Night;

const WINDOW_SECONDS: f64 = 30.0 * 60.0;
/// Four of a window's six samples.
const LEAST_MEASURED_SECONDS: f64 = 20.0 * 60.0;
/// With less of the night measured, the low point may well lie in the rest.
const LEAST_SHARE_OF_NIGHT: f64 = 0.5;

/// The middle of the half hour with the lowest mean pulse, and of equal ones the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LowPoint {
    /// From going to bed.
    pub seconds: f64,
    /// How far through the time in bed, from 0 to 100.
    pub percent: f64,
    /// The mean of that half hour.
    pub bpm: f64,
}

impl LowPoint {
    pub fn of(night: &Night) -> Option<Self> {
        let measured: f64 = night
            .pulse
            .iter()
            .map(|sample| sample.to - sample.from)
            .sum();
        if measured < LEAST_SHARE_OF_NIGHT * night.seconds() {
            return None;
        }
        let mut lowest: Option<Self> = None;
        for (place, first) in night.pulse.iter().enumerate() {
            let end = first.from + WINDOW_SECONDS;
            let (mut sum, mut count, mut measured) = (0.0, 0.0, 0.0);
            for sample in night.pulse[place..]
                .iter()
                .take_while(|sample| sample.from.midpoint(sample.to) < end)
            {
                sum += sample.value;
                count += 1.0;
                measured += sample.to - sample.from;
            }
            let (bpm, seconds) = (sum / count, first.from.midpoint(end));
            let counts = measured >= LEAST_MEASURED_SECONDS && end <= night.seconds();
            if counts && lowest.is_none_or(|lowest| bpm < lowest.bpm - 1e-9) {
                lowest = Some(Self {
                    seconds,
                    percent: 100.0 * seconds / night.seconds(),
                    bpm,
                });
            }
        }
        lowest
    }
}
