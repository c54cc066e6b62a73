//! Many nights laid over each other. Each night counts once, however many samples it has.

use std::collections::BTreeSet;

use super::{Course, Tenths, Waking};
use crate::stats::{circular_mean, mean, quantile};

/// An hour in which the wearer is seldom in bed would get a share from a night or two.
const LEAST_SHARE_IN_BED: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Profile {
    /// The nights with a pulse or HRV through them, and those with stages.
    pub measured_nights: usize,
    pub staged_nights: usize,
    pub pulse: Tenths,
    pub hrv: Tenths,
    pub low_point: Option<UsualLowPoint>,
    /// Means for a night.
    pub wakings: Option<f64>,
    pub minutes_awake: Option<f64>,
    /// In the order of the night.
    pub hours: Vec<HourOfNight>,
}

/// Means over the nights that have a low point.
#[derive(Clone, Copy, Debug)]
pub struct UsualLowPoint {
    pub percent: f64,
    /// The percentages between which half of the nights have theirs.
    pub middle_half: [f64; 2],
    /// The time of day, from 0 to 24. Nothing where those times are too scattered for a mean.
    pub hours: Option<f64>,
    pub bpm: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HourOfNight {
    /// On the clock, from 0 to 23.
    pub hour: usize,
    /// The nights in bed for any of it.
    pub nights: usize,
    /// Those of them with a waking that began in it.
    pub woken: usize,
}

impl HourOfNight {
    pub fn percent_woken(&self) -> f64 {
        100.0 * self.woken as f64 / self.nights as f64
    }
}

impl Profile {
    pub fn of<'a>(courses: impl IntoIterator<Item = &'a Course>) -> Self {
        let courses = Vec::from_iter(courses);
        let by_tenth = |of: fn(&Course) -> &Tenths| {
            std::array::from_fn(|tenth| {
                mean(&Vec::from_iter(
                    courses.iter().filter_map(|course| of(course)[tenth]),
                ))
            })
        };
        let wakings = Vec::from_iter(
            courses
                .iter()
                .filter_map(|course| course.wakings.as_deref()),
        );
        let is_measured =
            |course: &&&Course| course.pulse.iter().chain(&course.hrv).any(Option::is_some);
        Self {
            measured_nights: courses.iter().filter(is_measured).count(),
            staged_nights: wakings.len(),
            pulse: by_tenth(|course| &course.pulse),
            hrv: by_tenth(|course| &course.hrv),
            low_point: usual_low_point(&courses),
            wakings: mean(&Vec::from_iter(
                wakings.iter().map(|night| night.len() as f64),
            )),
            minutes_awake: mean(&Vec::from_iter(
                wakings.iter().map(|night| Waking::minutes_in(night)),
            )),
            hours: hours(&courses, wakings.len()),
        }
    }
}

fn usual_low_point(courses: &[&Course]) -> Option<UsualLowPoint> {
    let points = Vec::from_iter(
        courses
            .iter()
            .filter_map(|course| Some((course, course.low_point?))),
    );
    let percents = Vec::from_iter(points.iter().map(|(_, point)| point.percent));
    let times = Vec::from_iter(
        points
            .iter()
            .map(|(course, point)| course.hours_at(point.seconds)),
    );
    let bedtimes = Vec::from_iter(points.iter().map(|(course, _)| course.hours_at(0.0)));
    Some(UsualLowPoint {
        percent: mean(&percents)?,
        middle_half: [quantile(&percents, 0.25)?, quantile(&percents, 0.75)?],
        hours: (!crate::metric::BEDTIME.is_scattered(&bedtimes)).then(|| circular_mean(&times)),
        bpm: mean(&Vec::from_iter(points.iter().map(|(_, point)| point.bpm)))?,
    })
}

fn hours(courses: &[&Course], staged_nights: usize) -> Vec<HourOfNight> {
    let mut hours = Vec::from_iter((0..24).map(|hour| HourOfNight {
        hour,
        nights: 0,
        woken: 0,
    }));
    let on_clock = |hour: i64| hour.rem_euclid(24) as usize;
    for course in courses {
        let Some(wakings) = &course.wakings else {
            continue;
        };
        let hour_at = |seconds: f64| course.hours_at(seconds).floor() as i64;
        let in_bed = BTreeSet::from_iter(
            (hour_at(0.0)..=hour_at(course.times.seconds() - 1.0)).map(on_clock),
        );
        let woken =
            BTreeSet::from_iter(wakings.iter().map(|waking| on_clock(hour_at(waking.from))));
        for hour in in_bed {
            hours[hour].nights += 1;
            hours[hour].woken += usize::from(woken.contains(&hour));
        }
    }
    // The wearer's day begins at the hour that is least often spent in bed.
    let emptiest = hours
        .iter()
        .min_by_key(|each| each.nights)
        .map_or(0, |each| each.hour);
    hours.rotate_left(emptiest);
    hours.retain(|each| {
        each.nights > 0 && each.nights as f64 >= LEAST_SHARE_IN_BED * staged_nights as f64
    });
    hours
}
