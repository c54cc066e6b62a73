//! For how many nights a change of time zone upset sleep: its timing, its length or its wakings.

use oura_core::{Days, days_between, shift};

use crate::metric::{AWAKE, MIDSLEEP, TOTAL_SLEEP};
use crate::stats::{median, robust_sd};
use crate::{Metric, Need, Records, Series};

const USUAL_DAYS: i64 = 60;
const LEAST_USUAL_NIGHTS: usize = 14;
const FOLLOWED_DAYS: i64 = 14;
/// In robust standard deviations.
const OUT_AT: f64 = 2.5;
/// Each with the side on which it is upset, if it has one, and the least that counts.
static SIGNS: [(&Metric, Option<f64>, f64); 3] = [
    (&MIDSLEEP, None, 1.5),
    (&TOTAL_SLEEP, Some(-1.0), 60.0),
    (&AWAKE, Some(1.0), 30.0),
];

/// Each count runs to the last upset night before two that were not. Nothing, without nights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JetLag {
    pub out: Option<i64>,
    pub home: Option<i64>,
}

struct Sign {
    values: Series,
    usual: f64,
    side: Option<f64>,
    limit: f64,
    is_clock: bool,
}

impl Sign {
    fn is_out(&self, value: f64) -> bool {
        let mut departure = value - self.usual;
        if self.is_clock {
            departure = (departure + 12.0).rem_euclid(24.0) - 12.0;
        }
        self.side.map_or(departure.abs(), |side| side * departure) >= self.limit
    }
}

impl JetLag {
    pub fn needs() -> Vec<Need> {
        SIGNS
            .iter()
            .flat_map(|(metric, ..)| metric.needs())
            .collect()
    }

    /// Nothing, without enough nights before the trip.
    pub fn new(records: &Records, trip: Days) -> Option<Self> {
        let before = Days::ending(shift(trip.first, -2), USUAL_DAYS);
        let home = Days::ending(shift(trip.last, FOLLOWED_DAYS), FOLLOWED_DAYS);
        let signs = Vec::from_iter(SIGNS.iter().filter_map(|(metric, side, least)| {
            let values = metric.series(records, before.hull(home));
            let earlier = Some(values.values(before))
                .filter(|earlier| earlier.len() >= LEAST_USUAL_NIGHTS)?;
            let usual = median(&earlier)?;
            let limit = (OUT_AT * robust_sd(&earlier, usual)?).max(*least);
            Some(Sign {
                values,
                usual,
                side: *side,
                limit,
                is_clock: metric.is_clock(),
            })
        }));
        (!signs.is_empty()).then(|| Self {
            out: upset_nights(&signs, trip),
            home: upset_nights(&signs, home),
        })
    }
}

fn upset_nights(signs: &[Sign], days: Days) -> Option<i64> {
    let mut count = None;
    let mut calm = 0;
    for day in days.iter() {
        let judged = Vec::from_iter(
            signs
                .iter()
                .filter_map(|sign| Some(sign.is_out(sign.values.get(day)?))),
        );
        if judged.contains(&true) {
            count = Some(days_between(days.first, day) + 1);
            calm = 0;
        } else if !judged.is_empty() {
            count = count.or(Some(0));
            calm += 1;
        }
        if calm == 2 {
            break;
        }
    }
    count
}
