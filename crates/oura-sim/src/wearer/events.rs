//! What the wearer records in the app: workouts, sessions, tags and rest mode.

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::activity::KCAL_PER_MET_MINUTE;
use super::dice::shift;
use super::{Wearer, after, rounded, series, stamp};

impl Wearer {
    pub(super) fn workout_document(&self, day: Date) -> Option<Value> {
        let workout = self
            .workout(day)
            .filter(|workout| self.has_happened(&workout.end()))?;
        let minutes = workout.minutes as f64;
        let metres_a_minute = match workout.activity {
            "running" => Some(19.0 * workout.met),
            "cycling" => Some(370.0),
            "walking" => Some(88.0),
            _ => None,
        };
        let intensity = match workout.met {
            8.5.. => "hard",
            4.5.. => "moderate",
            _ => "easy",
        };
        Some(json!({
            "id": self.id("workout", day),
            "activity": workout.activity,
            "calories": rounded((workout.met - 1.0) * minutes * KCAL_PER_MET_MINUTE * 0.7, 1),
            "day": day.to_string(),
            "distance": metres_a_minute.map(|pace| pace * minutes),
            "end_datetime": stamp(&workout.end()),
            "intensity": intensity,
            "label": null,
            "source": "workout_heart_rate",
            "start_datetime": stamp(&workout.start),
        }))
    }

    pub(super) fn session_document(&self, day: Date) -> Option<Value> {
        let mut dice = self.dice("session", day);
        let start = self.clock(day, 13 * 60 + dice.between(5, 30));
        let readings = dice.between(5, 10) * 12;
        let end = after(&start, readings * 5);
        if !dice.chance(0.15) || !self.is_ordinary(day) || !self.has_happened(&end) {
            return None;
        }
        let body = self.body(day);
        let mut measured = |mean: f64, sd: f64| {
            let items: Vec<f64> = (0..readings)
                .map(|_| dice.normal(mean, sd).round().max(0.0) + 0.0)
                .collect();
            series(&start, 5.0, items)
        };
        let (pulse, hrv, motion) = (
            measured(body.pulse + 8.0, 1.5),
            measured(body.hrv, 4.0),
            measured(0.0, 3.0),
        );
        Some(json!({
            "id": self.id("session", day),
            "day": day.to_string(),
            "start_datetime": stamp(&start),
            "end_datetime": stamp(&end),
            "type": dice.pick(["meditation", "breathing", "relaxation"]),
            "heart_rate": pulse,
            "heart_rate_variability": hrv,
            "mood": dice.pick([Some("good"), Some("same"), Some("great"), None]),
            "motion_count": motion,
        }))
    }

    pub(super) fn tags(&self, day: Date) -> Vec<Value> {
        let mut dice = self.dice("tags", day);
        let habits = self.habits(day);
        let at = |hour: i64| self.clock(day, hour * 60);
        // The app stamps a tag for the whole day with 00:00:00. A last drink can fall after
        // midnight.
        let drink = match dice.between(0, 3) {
            0 => at(0),
            1 => after(&self.bedtime(shift(day, 1)).start, -20 * 60 - 1),
            _ => at(20),
        };
        let illness = self.illness(day.year());
        let recovered = self.clock(*illness.end(), 21 * 60);
        let noted = dice.chance(0.01) && self.wears_ring(day);
        let tags = [
            (
                habits.alcohol && !self.forgets_to_tag_a_drink(day),
                Some("tag_sleep_alcohol"),
                drink,
                None,
            ),
            (
                self.is_untidy && self.takes_melatonin(day),
                Some("Melatonin"),
                at(21),
                None,
            ),
            (
                habits.late_caffeine,
                Some("tag_generic_caffeine"),
                at(16),
                None,
            ),
            (habits.late_meal, Some("tag_sleep_latemeal"), at(21), None),
            (habits.sauna, Some("tag_sleep_sauna"), at(16), None),
            (habits.magnesium, Some("Magnesium"), at(0), None),
            (habits.board_games, Some("Board games"), at(19), None),
            (self.flies(day), Some("tag_generic_airplane"), at(12), None),
            (
                day == *illness.start(),
                Some("tag_generic_sick"),
                at(0),
                Some(recovered),
            ),
            (
                self.begins_a_period(day),
                Some("tag_generic_period"),
                at(0),
                None,
            ),
            (noted, None, at(19), None),
        ];
        let made = tags
            .into_iter()
            .filter(|(happens, _, start, _)| *happens && self.has_happened(start));
        made.map(|(_, name, start, end)| self.tag(day, name, &start, end.as_ref()))
            .collect()
    }

    /// `name` is one of Oura's codes, or the wearer's own word. Without one, the tag is only a
    /// comment.
    fn tag(
        &self,
        day: Date,
        name: Option<&str>,
        start: &ZonedDateTime,
        end: Option<&ZonedDateTime>,
    ) -> Value {
        let custom_name = name.filter(|name| !name.starts_with("tag_"));
        let code = if custom_name.is_some() {
            Some("custom")
        } else {
            name
        };
        json!({
            "id": self.id(name.unwrap_or("comment"), day),
            "tag_type_code": code,
            "start_time": stamp(start),
            "end_time": end.map(stamp),
            "start_day": start.date().to_string(),
            "end_day": end.map(|end| end.date().to_string()),
            "comment": code.is_none().then_some("Long day at work"),
            "custom_name": custom_name,
        })
    }

    /// Rest mode is on from the second morning of an illness to its last.
    pub(super) fn rest_mode(&self, day: Date) -> Option<Value> {
        let illness = self.illness(day.year());
        let start = self.clock(day, 11 * 60);
        let end = Some(self.clock(*illness.end(), 11 * 60)).filter(|end| self.has_happened(end));
        (day == shift(*illness.start(), 1) && self.has_happened(&start)).then(|| {
            json!({
                "id": self.id("rest_mode_period", day),
                "end_day": end.as_ref().map(|end| end.date().to_string()),
                "end_time": end.as_ref().map(stamp),
                "episodes": [{"tags": ["tag_generic_sick"], "timestamp": stamp(&start)}],
                "start_day": day.to_string(),
                "start_time": stamp(&start),
            })
        })
    }
}
