//! Oura's daily scores and estimates. Its formulas are not public: these only move the way the real
//! ones do.

use jiff::civil::{Date, Weekday};
use serde_json::{Value, json};

use super::dice::{shift, wander};
use super::life::{is_weekend, years_of_training};
use super::sleep::{DEEP, Period, REM};
use super::{Wearer, rating, rounded, stamp};

/// Real daily scores are stamped with midnight UTC wherever the wearer is.
fn utc_midnight(day: Date) -> String {
    format!("{day}T00:00:00+00:00")
}

impl Wearer {
    pub(super) fn daily_sleep(&self, day: Date) -> Option<Value> {
        let night = self.night(day)?;
        let minutes = |seconds: i64| seconds as f64 / 60.0;
        let restfulness = self
            .dice("restfulness", day)
            .normal(80.0 - 25.0 * self.sickness(day), 7.0);
        let contributors = [
            (
                "deep_sleep",
                0.1,
                rating(minutes(night.seconds(DEEP)) * 1.05),
            ),
            (
                "efficiency",
                0.1,
                rating(100.0 - 2.2 * (96.0 - night.efficiency())),
            ),
            (
                "latency",
                0.1,
                rating(98.0 - 1.6 * (minutes(night.latency()) - 14.0).abs()),
            ),
            ("rem_sleep", 0.1, rating(minutes(night.seconds(REM)) * 0.85)),
            ("restfulness", 0.15, rating(restfulness)),
            (
                "timing",
                0.1,
                rating(100.0 - 22.0 * (self.bedtime(day).hour + 0.7).max(0.0)),
            ),
            (
                "total_sleep",
                0.35,
                rating(100.0 - 0.3 * (510.0 - minutes(night.asleep()))),
            ),
        ];
        let score: f64 = contributors
            .iter()
            .map(|(_, weight, rating)| weight * *rating as f64)
            .sum();
        Some(json!({
            "id": self.id("daily_sleep", day),
            "contributors": contributors.iter().map(|(name, _, rating)| (*name, *rating)).collect::<Value>(),
            "day": day.to_string(),
            "score": rating(score),
            "timestamp": utc_midnight(day),
        }))
    }

    /// The part of readiness that a sleep period repeats.
    pub(super) fn readiness(&self, day: Date, night: &Period) -> Value {
        let mut dice = self.dice("readiness", day);
        let body = self.body(day);
        let hrv = (body.hrv / body.usual_hrv).ln();
        let pulse = body.pulse - body.usual_pulse;
        let extra_hours = night.asleep() as f64 / 3600.0 - 7.2;
        let fever = (body.temperature.abs() - 0.25).max(0.0);
        let score = dice.normal(
            82.0 + 20.0 * hrv - 1.2 * pulse + 2.5 * extra_hours - 12.0 * fever,
            2.0,
        );
        let recent_temperature = (0..3)
            .map(|back| self.body(shift(day, -back)).temperature)
            .sum::<f64>()
            / 3.0;
        let trained = f64::from(self.workout(shift(day, -1)).is_some());
        json!({
            "contributors": {
                "activity_balance": rating(82.0 + 6.0 * wander(self.seed, "load", day, 9)),
                "body_temperature": rating(100.0 - 70.0 * fever),
                "hrv_balance": rating(82.0 + 45.0 * hrv),
                "previous_day_activity": rating(dice.normal(88.0 - 8.0 * trained, 5.0)),
                "previous_night": rating(80.0 + 14.0 * extra_hours),
                "recovery_index": rating(dice.normal(84.0 - 3.0 * pulse, 9.0)),
                "resting_heart_rate": rating(90.0 - 5.0 * pulse),
                "sleep_balance": rating(83.0 + 5.0 * wander(self.seed, "balance", day, 12) + 3.0 * extra_hours),
            },
            "score": rating(score),
            "temperature_deviation": rounded(body.temperature, 2),
            "temperature_trend_deviation": rounded(recent_temperature, 2),
        })
    }

    pub(super) fn daily_readiness(&self, day: Date) -> Option<Value> {
        let mut document = self.readiness(day, &self.night(day)?);
        document["id"] = self.id("daily_readiness", day).into();
        document["day"] = day.to_string().into();
        document["timestamp"] = utc_midnight(day).into();
        Some(document)
    }

    pub(super) fn daily_resilience(&self, day: Date) -> Option<Value> {
        self.has_woken(day)?;
        let part = |topic| {
            rounded(
                (55.0 + 9.0 * wander(self.seed, topic, day, 25)).clamp(5.0, 95.0),
                1,
            )
        };
        let parts = [
            part("sleep recovery"),
            part("day recovery"),
            part("stress load"),
        ];
        let levels = [
            (45.0, "limited"),
            (52.0, "adequate"),
            (59.0, "solid"),
            (66.0, "strong"),
        ];
        let level = levels
            .iter()
            .find(|(below, _)| parts.iter().sum::<f64>() / 3.0 < *below);
        Some(json!({
            "id": self.id("daily_resilience", day),
            "day": day.to_string(),
            "contributors": {"sleep_recovery": parts[0], "daytime_recovery": parts[1], "stress": parts[2]},
            "level": level.map_or("exceptional", |(_, name)| name),
        }))
    }

    pub(super) fn daily_spo2(&self, day: Date) -> Option<Value> {
        self.has_woken(day)?;
        let mut dice = self.dice("spo2", day);
        let average = dice.normal(97.2 - 1.8 * self.sickness(day), 0.5).min(99.6);
        let measured = !dice.chance(0.03);
        Some(json!({
            "id": self.id("daily_spo2", day),
            "breathing_disturbance_index": measured.then(|| dice.normal(1.0, 0.6).exp().min(60.0) as i64),
            "day": day.to_string(),
            "spo2_percentage": measured.then(|| json!({"average": rounded(average, 3)})),
        }))
    }

    pub(super) fn daily_stress(&self, day: Date) -> Option<Value> {
        let elapsed = self
            .now
            .duration_since(self.bedtime(day).end().timestamp())
            .as_secs_f64();
        let share_of_day = (elapsed / (15.0 * 3600.0)).min(1.0);
        if !self.wears_ring(day) || share_of_day <= 0.0 {
            return None;
        }
        let mut dice = self.dice("stress", day);
        let pressure =
            if is_weekend(day) { -0.4 } else { 0.15 } + 0.2 * wander(self.seed, "work", day, 14);
        let mut quarters =
            |centre: f64| (dice.normal(centre, 0.5).exp().min(30.0) * share_of_day) as i64;
        let (stress, recovery) = (quarters(1.7 + pressure), quarters(1.5 - pressure));
        let summary = match stress - recovery {
            7.. => "stressful",
            ..=-5 => "restored",
            _ => "normal",
        };
        Some(json!({
            "id": self.id("daily_stress", day),
            "day": day.to_string(),
            "stress_high": stress * 900,
            "recovery_high": recovery * 900,
            "day_summary": (share_of_day >= 1.0).then_some(summary),
        }))
    }

    pub(super) fn cardiovascular_age(&self, day: Date) -> Option<Value> {
        self.has_woken(day)?;
        let age = self
            .dice("arteries", day)
            .normal(36.0 + wander(self.seed, "arteries drift", day, 40), 0.8);
        Some(json!({
            "id": self.id("daily_cardiovascular_age", day),
            "day": day.to_string(),
            "pulse_wave_velocity": rounded(6.6 + 0.07 * (age - 36.0), 2),
            "vascular_age": age.round() as i64,
        }))
    }

    /// Estimated once a week.
    pub(super) fn vo2_max(&self, day: Date) -> Option<Value> {
        let moment = self.clock(day, 13 * 60);
        (day.weekday() == Weekday::Sunday && self.wears_ring(day) && self.has_happened(&moment)).then(|| {
            json!({
                "id": self.id("vO2_max", day),
                "day": day.to_string(),
                "timestamp": stamp(&moment),
                "vo2_max": self.dice("vo2", day).normal(43.0 + 0.9 * years_of_training(day), 0.7).round() as i64,
            })
        })
    }

    pub(super) fn sleep_time(&self, day: Date) -> Option<Value> {
        self.has_woken(day)?;
        let found = self.zone(day) == self.home && self.dice("advice", day).chance(0.7);
        let offset = self.clock(day, 12 * 60).offset().seconds();
        Some(json!({
            "id": self.id("sleep_time", day),
            "day": day.to_string(),
            "optimal_bedtime": found.then(|| json!({"day_tz": offset, "end_offset": -1800, "start_offset": -5400})),
            "recommendation": if found { "follow_optimal_bedtime" } else { "earlier_bedtime" },
            "status": if found { "optimal_found" } else { "only_recommended_found" },
        }))
    }

    /// `Some` once the ring has recorded a whole night ending on `day`.
    fn has_woken(&self, day: Date) -> Option<()> {
        (self.wears_ring_at_night(day) && self.has_happened(&self.bedtime(day).end())).then_some(())
    }
}
