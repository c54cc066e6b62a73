//! The things whose effect can be asked for, and the one rule that pairs them with outcomes.
//!
//! What happened in the daytime of D pairs with the night dated D+1, and with the daytime of D+1.
//! What was measured in the night dated D pairs with the rest of that night, and with the daytime
//! of D.

mod habits;
mod naps;
mod pauses;
mod predictor;
mod private;
mod sessions;
mod tag_nights;
mod tagging;
mod travel;
mod words;

use jiff::civil::Date;
use oura_core::{ACTIVITY_DAY_HOUR, Moment, shift};

use crate::records::Workout;
pub use habits::habits;
pub use predictor::{Predictor, Regressor};
pub use sessions::{Session, Sessions};
pub use tagging::{Companion, TagGroup, Tagging};
pub use travel::Travel;
pub use words::is_symptom;
pub(crate) use words::{is_aftermath, names_activity, words};

/// A workout that ends at this hour or after is late. Measuring from bedtime would make early
/// nights look like its effect.
pub const LATE_HOUR: i8 = 20;

/// The night after something that is dated `day`, and took place at `time`.
pub(crate) fn night_after(day: Date, time: Option<Moment>) -> Date {
    match time.map(Moment::local) {
        Some(time) if time.hour() < ACTIVITY_DAY_HOUR => time.date(),
        _ => shift(day, 1),
    }
}

pub(crate) fn is_late(workout: &Workout) -> bool {
    workout
        .end_datetime
        .is_some_and(|end| !(ACTIVITY_DAY_HOUR..LATE_HOUR).contains(&end.local().hour()))
}
