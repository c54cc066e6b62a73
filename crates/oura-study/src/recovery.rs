//! One night against the owner's own baseline.

use jiff::civil::Date;
use oura_analysis::metric::{HRV, TRAINING_LOAD};
use oura_analysis::{
    Contributor, Cycle, Departure, HrvWeek, LastingShift, LoadRatio, Metric, RECOVERY_METRICS,
    Recovery, Route, Series, Signal, Spread, Strain, baseline_days, contributors, low_contributors,
};
use oura_core::{Days, shift};
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::change::Change;
use crate::circumstances::{self, Equipment, travel};
use crate::coverage::{Nights, NoNight, odd_days, unread};
use crate::error::StudyError;
use crate::loaded::{Loaded, MetricFinding};
use crate::plan::Plan;

const MOST_TAGS: usize = 6;
/// The shortest of fewer nights is no record.
const LEAST_NIGHTS_FOR_A_RECORD: usize = 30;
/// A week's HRV is low if no more than this share of weeks was as far off.
const RARE_WEEK_SHARE: f64 = 0.1;

pub struct RecoveryQuestion {
    /// The morning on which the night ended.
    pub day: Date,
}

pub struct RecoveryStudy {
    pub day: Date,
    pub status: RecoveryStatus,
    /// No other night stands in for a missing one, though Oura may still have scored it.
    pub absence: Option<NoNight>,
    pub baseline: Nights,
    /// One for each of `RECOVERY_METRICS`.
    pub readings: Vec<NightReading>,
    pub strain: Option<Strain>,
    pub lasting: Vec<LastingShift>,
    pub hrv_week: Option<HrvWeek>,
    pub cycle: Option<Cycle>,
    pub readiness_reasons: ScoreReasons,
    pub sleep_reasons: ScoreReasons,
    /// Nothing, if tags could not be read.
    pub tags: Option<Vec<String>>,
    /// Of the seven days before that morning.
    pub load: Option<LoadRatio>,
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecoveryStatus {
    NoStrain,
    OneSignal,
    Strain,
    Recurring,
    Lasting,
    CannotTell,
}

pub struct NightReading {
    pub departure: Departure,
    pub result: MetricFinding,
    pub record: Option<Record>,
    margin: Option<f64>,
}

/// A value beyond that of every other night of the past year.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub is_highest: bool,
    /// With this one.
    pub nights: usize,
    /// Whether they reach back that far.
    pub is_of_a_year: bool,
}

/// Oura's own ratings behind a score.
pub struct ScoreReasons {
    /// Those that are furthest from their usual.
    pub moved: Vec<Contributor>,
    /// Those that Oura rates poorly, which need no baseline.
    pub low: Vec<(String, f64)>,
}

impl Question for RecoveryQuestion {
    type Study = RecoveryStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let night = Days::single(self.day);
        plan.need(Recovery::needs(), Recovery::reads(self.day))
            .circumstances(&[&HRV], night)
            .tags(night.widened(1, 0), night)
            .phases(Cycle::phased_days(self.day))
            .may_use(TRAINING_LOAD.needs(), LoadRatio::reads(shift(self.day, -1)))
    }

    fn study(&self, loaded: &Loaded, _: &Job) -> Result<RecoveryStudy, StudyError> {
        let day = self.day;
        let eve = shift(day, -1);
        let night = Days::single(day);
        let baseline = baseline_days(day);
        loaded.require(HRV.needs())?;
        let recovery = Recovery::new(&loaded.records, day);
        let absence = NoNight::on(loaded, day);
        let mut caveats = unread(loaded);
        let mut lasting = Vec::new();
        let mut status = RecoveryStatus::CannotTell;
        if absence.is_none() {
            lasting = LastingShift::all(&loaded.records, day, &recovery);
            status = RecoveryStatus::of(&recovery, lasting.iter().any(|shift| shift.is_fresh(day)));
            caveats.extend(odd_days(loaded, &RECOVERY_METRICS, night));
            caveats.extend(
                Equipment::within(loaded, &RECOVERY_METRICS, baseline.hull(night)).caveats(&[]),
            );
            caveats.extend(travel(loaded, &[Days::ending(day, 4)]));
            caveats.extend(circumstances::zone(loaded, night));
        }
        let tagging = loaded.tagging(night);
        Ok(RecoveryStudy {
            day,
            status,
            absence,
            baseline: Nights {
                days: baseline,
                present: loaded.records.night_count(baseline),
            },
            readings: recovery
                .departures
                .iter()
                .map(|each| NightReading::new(loaded, *each, day))
                .collect(),
            strain: recovery.strain,
            lasting,
            hrv_week: recovery.hrv_week,
            cycle: recovery.cycle,
            readiness_reasons: ScoreReasons::new(loaded, Route::DailyReadiness, day),
            sleep_reasons: ScoreReasons::new(loaded, Route::DailySleep, day),
            tags: tagging.map(|tags| {
                tags.telling_first()
                    .take(MOST_TAGS)
                    .map(str::to_owned)
                    .collect()
            }),
            load: LoadRatio::new(&loaded.series(&TRAINING_LOAD, LoadRatio::reads(eve)), eve),
            caveats,
        })
    }
}

impl RecoveryStudy {
    pub fn reading(&self, metric: &Metric) -> Option<&NightReading> {
        self.readings
            .iter()
            .find(|reading| reading.departure.metric == metric)
    }

    /// The signals of strain that are out, and not just for the phase of a cycle. Those of a
    /// lasting shift come last, and otherwise the furthest first.
    pub fn signals(&self) -> Vec<&Signal> {
        let out = self.strain.iter().flat_map(|strain| &strain.out);
        let mut signals = Vec::from_iter(out.filter(|signal| !signal.recurring));
        signals.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()));
        signals.sort_by_key(|signal| self.is_lasting(signal.metric));
        signals
    }

    pub fn is_lasting(&self, metric: &Metric) -> bool {
        self.lasting.iter().any(|shift| shift.metric == metric)
    }

    /// The week's HRV, if it is lower than nearly any week's.
    pub fn low_hrv_week(&self) -> Option<HrvWeek> {
        self.hrv_week.filter(|week| {
            // The band of very even nights is too narrow to matter.
            week.mean < 0.95 * week.band[0]
                && week
                    .share_as_far
                    .is_some_and(|share| share <= RARE_WEEK_SHARE)
        })
    }
}

impl RecoveryStatus {
    fn of(recovery: &Recovery, has_fresh_shift: bool) -> Self {
        let Some(strain) = &recovery.strain else {
            return Self::CannotTell;
        };
        match strain.weight() {
            0 | 1 if has_fresh_shift => Self::Lasting,
            0 if recovery
                .cycle
                .as_ref()
                .is_some_and(|cycle| cycle.is_warm_now) =>
            {
                Self::Recurring
            }
            0 => Self::NoStrain,
            1 => Self::OneSignal,
            _ => Self::Strain,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::NoStrain => "no_strain",
            Self::OneSignal => "one_signal",
            Self::Strain => "strain",
            Self::Recurring => "recurring_pattern",
            Self::Lasting => "lasting_shift",
            Self::CannotTell => "cannot_tell",
        }
    }
}

impl NightReading {
    fn new(loaded: &Loaded, departure: Departure, day: Date) -> Self {
        let metric = departure.metric;
        let year = Days::ending(day, 365);
        let series = loaded.series(metric, year);
        Self {
            departure,
            result: loaded.finding(metric, departure.finding, year),
            record: Record::of(&series, year),
            margin: metric.margin(&series.values(baseline_days(day))),
        }
    }

    /// From the usual value to this night's.
    pub fn change(&self) -> Option<Change> {
        let Departure {
            metric,
            value,
            usual,
            ..
        } = self.departure;
        Some(Change {
            metric,
            from: usual?,
            to: value?,
            margin: self.margin?,
        })
    }

    /// Whether it lies a margin or more from the usual, and outside the range of ordinary nights or
    /// beyond all those of the year.
    pub fn is_unusual(&self) -> bool {
        let is_outside = self
            .departure
            .finding
            .estimate
            .is_ok_and(|estimate| estimate.is_clear_alone());
        (is_outside || self.record.is_some())
            && self.change().is_some_and(|change| change.has_moved())
    }
}

impl Record {
    /// Of the last day of `year`.
    fn of(series: &Series, year: Days) -> Option<Self> {
        let value = series.get(year.last)?;
        let others = series.values(year.widened(0, -1));
        let spread = Spread::of(&others).filter(|_| others.len() >= LEAST_NIGHTS_FOR_A_RECORD)?;
        (value > spread.max || value < spread.min).then(|| Self {
            is_highest: value > spread.max,
            nights: others.len() + 1,
            is_of_a_year: series.extent(year).is_some_and(|days| days.count() > 350),
        })
    }
}

impl ScoreReasons {
    fn new(loaded: &Loaded, route: Route, day: Date) -> Self {
        Self {
            moved: contributors(&loaded.records, route, day),
            low: low_contributors(&loaded.records, route, day),
        }
    }

    /// The contributor that did most to move the score that way. Without a baseline, it is the one
    /// that Oura rates lowest.
    pub fn main(&self, is_up: bool) -> Option<&str> {
        let moved = self
            .moved
            .iter()
            .find(|each| (each.rating > each.usual) == is_up);
        let low = self
            .low
            .first()
            .filter(|_| !is_up)
            .map(|(name, _)| name.as_str());
        moved.map(|each| each.name.as_str()).or(low)
    }
}
