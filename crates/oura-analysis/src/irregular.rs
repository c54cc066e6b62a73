//! Days whose documents cannot be taken as they stand, so that a reply should say what was made of
//! them.

use jiff::civil::Date;

use crate::{Route, SleepAccount};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Irregularity {
    OverlappingSleeps,
    SplitNight,
    /// The day has documents of that route with different values.
    Disagreement(Route),
}

/// A day, and what is irregular about it.
pub type IrregularDay = (Irregularity, Date);

impl SleepAccount {
    pub fn irregularities(&self) -> impl Iterator<Item = Irregularity> + use<> {
        let overlap = self.has_overlap.then_some(Irregularity::OverlappingSleeps);
        overlap
            .into_iter()
            .chain((self.night.len() > 1).then_some(Irregularity::SplitNight))
    }
}

/// Ranks the documents that one day has of `route`, given each one's `number` by field. The one
/// that recorded most counts, and of equals the later. A change of time zone or of ring can leave a
/// second document with an hour in it.
pub fn amount_recorded(route: Route, number: impl Fn(&str) -> Option<f64>) -> [i64; 2] {
    let whole = |field| number(field).unwrap_or_default() as i64;
    match route {
        Route::DailyActivity => [whole("steps"), whole("active_calories")],
        Route::DailyStress => [
            whole("stress_high").saturating_add(whole("recovery_high")),
            0,
        ],
        _ => [0, 0],
    }
}

/// Whether `values` are not all the same.
pub(crate) fn disagree(mut values: impl Iterator<Item = f64>) -> bool {
    values
        .next()
        .is_some_and(|first| values.any(|other| other != first))
}
