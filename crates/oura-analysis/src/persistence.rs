//! In how many months a change held. It describes, and is no test.

use oura_core::{Days, days_between, shift};

use crate::series::Series;
use crate::trend::Fifths;

const MONTH_DAYS: i64 = 30;
const LEAST_YEARLY_PAIRS: usize = 6;
const LEAST_MONTHS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Persistence {
    /// The months that were higher, and all that could be compared.
    pub higher: usize,
    pub months: usize,
    /// Whether each was set against the same month a year earlier, and not against the start.
    pub is_year_on_year: bool,
}

impl Persistence {
    /// The last twelve months of the range, or in a shorter one all that follow its first fifth.
    pub fn new(series: &Series, fifths: &Fifths) -> Option<Self> {
        let span = fifths.span;
        let mean = |days: Days| {
            let is_enough =
                span.contains(days.first) && 2 * series.points(days).count() as i64 >= MONTH_DAYS;
            series.mean(days).filter(|_| is_enough)
        };
        let months =
            || (0..12).map(|back| Days::ending(shift(span.last, -back * MONTH_DAYS), MONTH_DAYS));
        let yearly = Vec::from_iter(
            months().filter_map(|month| Some(mean(month)? - mean(month.widened(365, -365))?)),
        );
        if yearly.len() >= LEAST_YEARLY_PAIRS {
            return Some(Self::of(&yearly, true));
        }
        let later = months().filter(|month| days_between(span.first, month.first) >= fifths.length);
        let from_start =
            Vec::from_iter(later.filter_map(|month| Some(mean(month)? - fifths.first_mean)));
        (from_start.len() >= LEAST_MONTHS).then(|| Self::of(&from_start, false))
    }

    fn of(differences: &[f64], is_year_on_year: bool) -> Self {
        Self {
            higher: differences
                .iter()
                .filter(|difference| **difference > 0.0)
                .count(),
            months: differences.len(),
            is_year_on_year,
        }
    }
}
