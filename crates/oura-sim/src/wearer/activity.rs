//! The activity day, which runs from 04:00 to 04:00, built minute by minute around sleep and
//! workouts.

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::dice::{shift, wander};
use super::life::is_weekend;
use super::{Wearer, rating, rounded, series, stamp};

const MINUTES: i64 = 24 * 60;
/// Kilocalories for one minute at one MET, for the wearer's weight.
pub(super) const KCAL_PER_MET_MINUTE: f64 = 1.24;
const NOT_WORN: f64 = 0.1;
const RESTING: f64 = 0.9;

/// The digit of `class_5_min` for an effort in METs.
fn class(met: f64) -> u8 {
    [0.5, 1.0, 2.0, 3.5, 7.0]
        .iter()
        .filter(|floor| met >= **floor)
        .count() as u8
}

impl Wearer {
    /// The effort in METs for each five minutes that have passed.
    fn efforts(&self, day: Date, start: &ZonedDateTime) -> Vec<f64> {
        let mut dice = self.dice("activity", day);
        let slot = |moment: &ZonedDateTime| {
            (moment.timestamp().as_second() - start.timestamp().as_second()).div_euclid(300)
        };
        let asleep = |day| {
            if self.wears_ring_at_night(day) {
                RESTING
            } else {
                NOT_WORN
            }
        };
        let tomorrow = shift(day, 1);
        let mut planned = vec![
            (0..slot(&self.bedtime(day).end()), asleep(day)),
            (
                slot(&self.bedtime(tomorrow).start)..MINUTES,
                asleep(tomorrow),
            ),
        ];
        planned.extend(
            self.short_sleeps(day)
                .iter()
                .map(|nap| (slot(&nap.start)..slot(&nap.end()), RESTING)),
        );
        planned.extend(
            self.workout(day)
                .map(|workout| (slot(&workout.start)..slot(&workout.end()), workout.met)),
        );
        let weekend = f64::from(is_weekend(day));
        let keenness = dice.normal(
            0.22 + 0.05 * weekend + 0.025 * wander(self.seed, "keenness", day, 16),
            0.05,
        );
        let on_the_move = keenness.max(0.05) * (1.0 - 0.8 * self.sickness(day));
        let passed =
            ((self.now.as_second() - start.timestamp().as_second()) / 300).min(MINUTES / 5);
        (0..passed)
            .map(
                |index| match planned.iter().find(|(slots, _)| slots.contains(&index)) {
                    Some((_, met)) => *met,
                    None if dice.chance(on_the_move) => dice.pick([2.1, 2.3, 2.5, 2.8, 3.1, 3.8]),
                    None => dice.pick([1.1, 1.2, 1.3]),
                },
            )
            .collect()
    }

    pub(super) fn daily_activity(&self, day: Date) -> Option<Value> {
        let start = self.clock(day, 4 * 60);
        let efforts = self.efforts(day, &start);
        if !self.wears_ring(day) || efforts.is_empty() {
            return None;
        }
        let of_class = |wanted| efforts.iter().filter(move |met| class(**met) == wanted);
        let seconds = |wanted| of_class(wanted).count() as i64 * 300;
        let met_minutes =
            |wanted| (of_class(wanted).map(|met| met - 1.0).sum::<f64>() * 5.0) as i64;
        let active =
            (met_minutes(3) + met_minutes(4) + met_minutes(5)) as f64 * KCAL_PER_MET_MINUTE * 0.7;
        let resting = efforts.len() as f64 * 5.0 * KCAL_PER_MET_MINUTE * 1.1;
        let steps = (seconds(3) * 26 + seconds(4) * 62 + seconds(5) * 130) / 60;
        let alerts = efforts
            .chunks_exact(12)
            .filter(|hour| hour.iter().all(|met| class(*met) == 2))
            .count();
        let workouts = (0..7_i64)
            .filter(|back| self.workout(shift(day, -back)).is_some())
            .count() as f64;
        let contributors = [
            ("meet_daily_targets", rating(45.0 + active / 10.0)),
            ("move_every_hour", rating(100.0 - 11.0 * alerts as f64)),
            (
                "recovery_time",
                rating(100.0 - 12.0 * (workouts - 4.0).max(0.0)),
            ),
            ("stay_active", rating(135.0 - seconds(2) as f64 / 650.0)),
            ("training_frequency", rating(40.0 + 18.0 * workouts)),
            ("training_volume", rating(52.0 + 13.0 * workouts)),
        ];
        let per_minute: Vec<f64> = efforts.iter().flat_map(|met| [*met; 5]).collect();
        let distance = (active * 17.0) as i64;
        Some(json!({
            "id": self.id("daily_activity", day),
            "class_5_min": efforts.iter().map(|met| char::from(b'0' + class(*met))).collect::<String>(),
            "score": contributors.iter().map(|(_, rating)| rating).sum::<i64>() / 6,
            "active_calories": active as i64,
            "average_met_minutes": rounded(efforts.iter().sum::<f64>() / efforts.len() as f64, 3),
            "contributors": contributors.into_iter().collect::<Value>(),
            "equivalent_walking_distance": distance,
            "high_activity_met_minutes": met_minutes(5),
            "high_activity_time": seconds(5),
            "inactivity_alerts": alerts,
            "low_activity_met_minutes": met_minutes(3),
            "low_activity_time": seconds(3),
            "medium_activity_met_minutes": met_minutes(4),
            "medium_activity_time": seconds(4),
            "met": self.has_series.then(|| series(&start, 60.0, per_minute)),
            "meters_to_target": 7650 - distance,
            "non_wear_time": seconds(0),
            "resting_time": seconds(1),
            "sedentary_met_minutes": met_minutes(2),
            "sedentary_time": seconds(2),
            "steps": steps,
            "target_calories": 450,
            "target_meters": 7650,
            "total_calories": (active + resting) as i64,
            "day": day.to_string(),
            "timestamp": stamp(&start),
        }))
    }
}
