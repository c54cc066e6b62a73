//! The things whose effect can be asked for, and the one rule that pairs them with outcomes.
//!
//! What happened in the daytime of D pairs with the night dated D+1, and with the daytime of D+1. What was measured in
//! the night dated D pairs with the rest of that night, and with the daytime of D.

mod naps;
mod predictor;
mod private;
mod sessions;
mod tag;
mod tagging;
mod travel;
mod words;

use std::collections::BTreeSet;

use jiff::civil::Date;

pub use predictor::{Predictor, Regressor};
pub(crate) use private::fit_to_show;
pub use sessions::{Session, Sessions};
pub(crate) use tag::Tag;
pub use tag::{tag_name, visible};
pub use tagging::{Companion, TagGroup, Tagging};
pub use travel::Travel;
pub(crate) use words::{is_aftermath, names_activity, words};

use crate::records::Workout;
use crate::{Days, Exposure, Metric, Moment, Need, Records, shift};

/// A workout that ends at this hour or after is late. Measuring from bedtime would make early nights look like its
/// effect.
pub const LATE_HOUR: i8 = 20;
/// Until this hour, the evening before is still going on.
const SMALL_HOURS_END: i8 = 4;

/// The factors of version 1.0. This cannot grow, so [`Predictor`] has these and the later ones.
#[derive(Clone, Debug)]
pub enum Factor {
    Tags(TagGroup),
    Workout,
    LateWorkout,
    Metric(&'static Metric),
    /// The days on which something happened.
    Days(BTreeSet<Date>),
}

impl Factor {
    /// A tag's name is the wearer's own text.
    pub fn name(&self) -> &str {
        match self {
            Self::Tags(group) => &group.name,
            Self::Workout => "workout",
            Self::LateWorkout => "late_workout",
            Self::Metric(metric) => metric.name,
            Self::Days(_) => "days",
        }
    }

    pub fn needs(&self) -> Vec<Need> {
        Predictor::from(self.clone()).needs()
    }

    /// Whether it goes with `outcome` by construction, as the two are paired.
    pub fn is_linked_to(&self, outcome: &Metric) -> bool {
        Predictor::from(self.clone()).is_linked_to(outcome)
    }

    /// Its values for the outcomes dated in `range`.
    pub fn exposure(&self, records: &Records, range: Days) -> Exposure {
        Predictor::from(self.clone()).exposure(records, range)
    }
}

/// The night after something that is dated `day`, and took place at `time`.
pub(crate) fn night_after(day: Date, time: Option<Moment>) -> Date {
    match time.map(Moment::local) {
        Some(time) if time.hour() < SMALL_HOURS_END => time.date(),
        _ => shift(day, 1),
    }
}

pub(crate) fn is_late(workout: &Workout) -> bool {
    workout.end_datetime.is_some_and(|end| !(SMALL_HOURS_END..LATE_HOUR).contains(&end.local().hour()))
}
