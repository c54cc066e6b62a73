//! The course of a night: when the wearer woke, and how the pulse and HRV ran through it.

mod low_point;
mod profile;
mod wakings;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_core::Days;

use crate::{Need, Night, Records, Route, Stretch, side_by_side};
pub use low_point::LowPoint;
pub use profile::{HourOfNight, Profile, UsualLowPoint};
pub use wakings::Waking;

/// A mean for each tenth of the time in bed, so that nights of any length can be laid over each
/// other.
pub type Tenths = [Option<f64>; 10];

/// One night, reduced to what can be set against others.
#[derive(Clone, Debug)]
pub struct Course {
    pub day: Date,
    pub pulse: Tenths,
    pub hrv: Tenths,
    pub low_point: Option<LowPoint>,
    /// Nothing, if the night has no stages over time.
    pub wakings: Option<Vec<Waking>>,
    /// Without its samples.
    times: Night,
    zone: TimeZone,
}

impl Course {
    pub const NEEDS: [Need; 1] = [(
        Route::Sleep,
        &[
            "sleep_phase_30_sec",
            "sleep_phase_5_min",
            "heart_rate",
            "hrv",
        ],
    )];

    /// Of the night that ended on `day`, if its times are known.
    pub fn new(records: &Records, day: Date, home: &TimeZone) -> Option<Self> {
        let night = Night::without_stages(records, day)?;
        Some(Self {
            day,
            pulse: tenths(&night.pulse, night.seconds()),
            hrv: tenths(&night.hrv, night.seconds()),
            low_point: LowPoint::of(&night),
            wakings: Waking::all(records, day),
            zone: night.zone(home),
            times: Night {
                pulse: Vec::new(),
                hrv: Vec::new(),
                ..night
            },
        })
    }

    /// Of each night of `range`, oldest first.
    pub fn all(records: &Records, range: Days, home: &TimeZone) -> Vec<Self> {
        let days = Vec::from_iter(records.nights(range).map(|(day, _)| day));
        side_by_side(&days, |day| Self::new(records, *day, home))
            .into_iter()
            .flatten()
            .collect()
    }

    /// The time on the wall so many seconds after going to bed, in hours from the midnight that
    /// begins the night's day.
    pub fn hours_at(&self, seconds: f64) -> f64 {
        let local = self.zone.to_datetime(self.times.instant(seconds));
        local.duration_since(self.day.at(0, 0, 0, 0)).as_secs_f64() / 3600.0
    }
}

/// A sample counts for the tenth in which its middle lies.
fn tenths(samples: &[Stretch<f64>], seconds: f64) -> Tenths {
    let mut totals = [(0.0, 0.0); 10];
    for sample in samples {
        let (sum, count) =
            &mut totals[((10.0 * sample.from.midpoint(sample.to) / seconds) as usize).min(9)];
        *sum += sample.value;
        *count += 1.0;
    }
    totals.map(|(sum, count)| (count > 0.0).then(|| sum / count))
}
