//! One night as it unfolded. Its totals are the metrics', and never counted again from its stages.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use oura_analysis::metric::{
    AWAKE, BEDTIME, DEEP_SLEEP, HRV, LIGHT_SLEEP, LOWEST_HR, REM_SLEEP, SLEEP_EFFICIENCY, SLEEP_HR,
    SLEEP_LATENCY, SLEEP_SCORE, TOTAL_SLEEP, WAKE_TIME,
};
use oura_analysis::{Course, InBed, LowPoint, Metric, Night, Profile};
use oura_core::{Days, shift};
use oura_source::compute::Job;

use crate::caveat::Caveat;
use crate::coverage::{NoNight, odd_days, unread};
use crate::error::StudyError;
use crate::loaded::Loaded;
use crate::nights::NightsQuestion;
use crate::plan::Plan;
use crate::{Question, circumstances};

/// The mean of fewer nights is no usual course.
const LEAST_USUAL_NIGHTS: usize = 7;

pub struct NightQuestion {
    pub day: Date,
}

pub struct NightStudy {
    pub day: Date,
    pub absence: Option<NoNight>,
    /// Nothing, if its times are missing or implausible.
    pub night: Option<Night>,
    /// The clock that it is told by.
    pub zone: TimeZone,
    pub low_point: Option<LowPoint>,
    pub usual: Option<Profile>,
    /// The day's other sleeps.
    pub other_sleeps: usize,
    pub caveats: Vec<Caveat>,
    values: Vec<(&'static Metric, f64)>,
}

impl NightStudy {
    /// In the order of `Stage::ALL`.
    pub const STAGES: [&'static Metric; 4] = [&AWAKE, &REM_SLEEP, &LIGHT_SLEEP, &DEEP_SLEEP];
    pub const READINGS: [&'static Metric; 5] = [
        &SLEEP_LATENCY,
        &SLEEP_EFFICIENCY,
        &SLEEP_HR,
        &LOWEST_HR,
        &HRV,
    ];

    fn metrics() -> Vec<&'static Metric> {
        [
            &Self::STAGES[..],
            &Self::READINGS,
            &[&TOTAL_SLEEP, &SLEEP_SCORE, &BEDTIME, &WAKE_TIME],
        ]
        .concat()
    }

    pub fn value(&self, metric: &Metric) -> Option<f64> {
        self.values
            .iter()
            .find(|(own, _)| *own == metric)
            .map(|(_, value)| *value)
    }
}

impl Question for NightQuestion {
    type Study = NightStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let night = Days::single(self.day);
        plan.need(Night::NEEDS, night.widened(NightsQuestion::USUAL_DAYS, 0))
            .metrics(&NightStudy::metrics(), night)
    }

    fn study(&self, loaded: &Loaded, _: &Job) -> Result<NightStudy, StudyError> {
        let day = self.day;
        let home = &loaded.clock.zone;
        loaded.require(Night::NEEDS)?;
        let absence = NoNight::on(loaded, day);
        let mut caveats = unread(loaded);
        if absence.is_none() {
            caveats.extend(odd_days(loaded, &NightStudy::READINGS, Days::single(day)));
            caveats.extend(circumstances::zone(loaded, Days::single(day)));
            caveats.push(Caveat::StagesUncertain);
        }
        let night = Night::new(&loaded.records, day);
        let before = Days::ending(shift(day, -1), NightsQuestion::USUAL_DAYS);
        let usual = Profile::of(&Course::all(&loaded.records, before, home));
        let values = NightStudy::metrics()
            .into_iter()
            .filter_map(|metric| Some((metric, loaded.reading(metric, day)?.value)));
        Ok(NightStudy {
            day,
            absence,
            zone: night
                .as_ref()
                .map_or_else(|| home.clone(), |night| night.zone(home)),
            low_point: night.as_ref().and_then(LowPoint::of),
            night,
            usual: (usual.measured_nights >= LEAST_USUAL_NIGHTS).then_some(usual),
            other_sleeps: InBed::all(&loaded.records, day)
                .iter()
                .filter(|sleep| !sleep.is_main)
                .count(),
            caveats,
            values: values.collect(),
        })
    }
}
