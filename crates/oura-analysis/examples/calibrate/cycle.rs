//! Wearers with a cycle and without: whether it is found, and whether an illness is caught in spite
//! of it.

use jiff::civil::Date;
use oura_analysis::{CycleBasis, Phases, Records, Recovery, Route, Series};
use oura_core::{Days, shift};
use serde_json::json;

use crate::outcome::{END, Outcome};
use crate::wearer::{Dice, metric};

const RISE_C: f64 = 0.3;
const NOISE_C: f64 = 0.15;
const HISTORY_DAYS: i64 = 200;

/// Cool spells of 13 to 18 days, and warm ones of 13.
fn warm_nights(dice: &mut Dice, days: Days) -> Vec<Date> {
    let (mut nights, mut start) = (
        Vec::new(),
        shift(days.first, -(dice.between(0.0, 29.0) as i64)),
    );
    while start <= days.last {
        nights.extend(Days::ending(shift(start, 12), 13).iter());
        start = shift(start, 13 + dice.between(13.0, 19.0) as i64);
    }
    nights
}

/// In `length` days of temperature, which is raised by `rise` in the warm phase.
pub fn found(dice: &mut Dice, length: i64, rise: f64) -> Option<Outcome> {
    let days = Days::ending(END, length);
    let (warm, noise) = (warm_nights(dice, days), metric(dice, days));
    let mut records = Records::new(END.at(12, 0, 0, 0));
    for (day, noise) in noise.points(days) {
        let temperature = NOISE_C * noise + rise * f64::from(warm.contains(&day));
        records
            .add(
                Route::DailyReadiness,
                day,
                &json!({"temperature_deviation": temperature}).to_string(),
            )
            .ok()?;
    }
    Some(Outcome {
        found: Phases::new(&records, days).basis() != CycleBasis::None,
        covered: None,
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Night {
    WithoutACycle,
    Cool,
    Warm,
}

/// Whether the last night shows strain. An illness of `size` 1 is in its second night, with +0.4
/// °C, +4 bpm, 15% less HRV and half a breath more. The warm phase brings 0.3 °C, +3 bpm and 10%
/// less HRV.
pub fn strain(dice: &mut Dice, night: Night, size: f64) -> Option<Outcome> {
    let days = Days::ending(END, HISTORY_DAYS);
    let warm = if night == Night::WithoutACycle {
        Vec::new()
    } else {
        warm_nights(dice, days)
    };
    if warm.contains(&END) != (night == Night::Warm) {
        return None;
    }
    let noises: [Series; 4] = std::array::from_fn(|_| metric(dice, days));
    // One ring records all four, so they are missing on the same nights.
    noises[0].get(END)?;
    let mut records = Records::new(END.at(12, 0, 0, 0));
    for (day, _) in noises[0].points(days) {
        let [temperature, pulse, hrv, breaths] = noises
            .each_ref()
            .map(|noise| noise.get(day).unwrap_or_default());
        let phase = f64::from(warm.contains(&day));
        let illness = size * (f64::from(day == END) + 0.5 * f64::from(day == shift(END, -1)));
        let readiness = json!({"temperature_deviation": NOISE_C * temperature + RISE_C * phase + 0.4 * illness});
        let sleep = json!({
            "type": "long_sleep", "bedtime_start": format!("{day}T00:00:00Z"), "bedtime_end": format!("{day}T07:00:00Z"),
            "total_sleep_duration": 24_000,
            "average_heart_rate": 58.0 + 2.5 * pulse + 3.0 * phase + 4.0 * illness,
            "average_hrv": 50.0 * (0.15 * hrv - 0.105 * phase - 0.16 * illness).exp(),
            "average_breath": 14.5 + 0.4 * breaths + 0.5 * illness,
        });
        records
            .add(Route::DailyReadiness, day, &readiness.to_string())
            .ok()?;
        records.add(Route::Sleep, day, &sleep.to_string()).ok()?;
    }
    Some(Outcome {
        found: Recovery::new(&records, END).strain?.weight() >= 2,
        covered: None,
    })
}
