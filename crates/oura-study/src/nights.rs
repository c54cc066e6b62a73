//! When the owner wakes, and how the pulse and HRV run through a night.

use std::collections::BTreeMap;

use jiff::civil::Date;
use oura_analysis::metric::{AWAKE_AFTER_ONSET, BEDTIME, LOWEST_HR_AT, WAKINGS};
use oura_analysis::{Course, HourOfNight, Profile, Series, Tenths};
use oura_core::Days;
use oura_source::compute::Job;

use crate::Question;
use crate::caveat::Caveat;
use crate::circumstances::equipment_and_travel;
use crate::coverage::{Nights, NoNight, coverage, odd_days};
use crate::effect::{Adjust, EffectQuestion, EffectStudy};
use crate::error::StudyError;
use crate::habits::Asked;
use crate::loaded::Loaded;
use crate::plan::Plan;

/// A curve that ends within so many beats of its lowest tenth has not turned.
const LEVEL_BPM: f64 = 0.5;

pub enum NightsQuestion {
    All(Days),
    One { day: Date, usual: Days },
    ByFactor(EffectQuestion),
}

pub struct NightsStudy {
    pub nights: Nights,
    pub compared: Compared,
    pub caveats: Vec<Caveat>,
}

/// The nights, laid over each other.
pub enum Compared {
    All(Box<Profile>),
    One {
        day: Date,
        /// Nothing without a night, or if its times are missing or implausible.
        night: Option<Box<Course>>,
        absence: Option<NoNight>,
        usual: Box<Profile>,
    },
    ByFactor {
        study: Box<EffectStudy>,
        with: Box<Profile>,
        without: Box<Profile>,
    },
}

impl NightsQuestion {
    /// The usual course of a night is that of so many days.
    pub const USUAL_DAYS: i64 = 90;

    pub fn by_factor(asked: Asked, range: Days) -> Self {
        let metrics = vec![&LOWEST_HR_AT, &WAKINGS, &AWAKE_AFTER_ONSET];
        Self::ByFactor(EffectQuestion::new(asked, Adjust::Auto, metrics, range).without_bedtime())
    }
}

impl Question for NightsQuestion {
    type Study = NightsStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        match self {
            Self::All(range) => plan
                .need(Course::NEEDS, *range)
                .circumstances(&[&BEDTIME], *range),
            Self::One { day, usual } => plan
                .need(Course::NEEDS, usual.hull(Days::single(*day)))
                .circumstances(&[&BEDTIME], *usual),
            Self::ByFactor(question) => question.add_to(plan).need(Course::NEEDS, question.range),
        }
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<NightsStudy, StudyError> {
        loaded.require(Course::NEEDS)?;
        let study = match self {
            Self::All(range) => of_all(loaded, *range),
            Self::One { day, usual } => of_one(loaded, *day, *usual),
            Self::ByFactor(question) => by_factor(loaded, question.study(loaded, job)?),
        };
        job.checkpoint()?;
        Ok(study)
    }
}

fn of_all(loaded: &Loaded, range: Days) -> NightsStudy {
    let (nights, mut caveats) = coverage(loaded, &[&BEDTIME], range);
    caveats.extend(equipment_and_travel(loaded, &[&BEDTIME], range));
    let profile = Profile::of(&Course::all(&loaded.records, range, &loaded.clock.zone));
    NightsStudy {
        nights,
        compared: Compared::All(Box::new(profile)),
        caveats,
    }
}

fn of_one(loaded: &Loaded, day: Date, usual: Days) -> NightsStudy {
    let zone = &loaded.clock.zone;
    let mut caveats = odd_days(loaded, &[&BEDTIME], Days::single(day));
    let (nights, of_the_others) = coverage(loaded, &[&BEDTIME], usual);
    caveats.extend(of_the_others);
    caveats.extend(equipment_and_travel(loaded, &[&BEDTIME], usual));
    let mut others = Course::all(&loaded.records, usual, zone);
    others.retain(|course| course.day != day);
    let compared = Compared::One {
        day,
        night: Course::new(&loaded.records, day, zone).map(Box::new),
        absence: NoNight::on(loaded, day),
        usual: Box::new(Profile::of(&others)),
    };
    NightsStudy {
        nights,
        compared,
        caveats,
    }
}

fn by_factor(loaded: &Loaded, study: EffectStudy) -> NightsStudy {
    let courses = Course::all(&loaded.records, study.range, &loaded.clock.zone);
    let exposure = &study.effects.first.factor.exposure;
    let pairs = exposure.pairs(
        &Series::from_iter(courses.iter().map(|course| (course.day, 0.0))),
        study.range,
    );
    let sides = BTreeMap::from_iter(pairs.iter().map(|pair| (pair.day, pair.is_with)));
    let [with, without] = [true, false].map(|side| {
        Box::new(Profile::of(
            courses
                .iter()
                .filter(|course| sides.get(&course.day) == Some(&side)),
        ))
    });
    NightsStudy {
        nights: study.nights,
        caveats: study.caveats.clone(),
        compared: Compared::ByFactor {
            study: Box::new(study),
            with,
            without,
        },
    }
}

/// How the pulse runs through a night, going by its tenths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PulseShape {
    /// It is lowest somewhere within the night.
    Dip,
    FallsAllNight {
        from: f64,
        to: f64,
    },
    RisesAllNight {
        from: f64,
        to: f64,
    },
}

impl PulseShape {
    pub fn of(tenths: &Tenths) -> Self {
        let [Some(from), .., Some(ninth), Some(last)] = *tenths else {
            return Self::Dip;
        };
        let lowest = tenths.iter().flatten().copied().fold(f64::MAX, f64::min);
        // Getting up can lift the last tenth of any night.
        let end = ninth.min(last);
        let middle = tenths[3..6]
            .iter()
            .flatten()
            .copied()
            .fold(f64::MAX, f64::min);
        if end <= lowest + LEVEL_BPM && middle > end + LEVEL_BPM && from > middle {
            Self::FallsAllNight { from, to: end }
        } else if from <= lowest + LEVEL_BPM && middle > from + LEVEL_BPM && last > middle {
            Self::RisesAllNight { from, to: last }
        } else {
            Self::Dip
        }
    }
}

/// The hour with the most wakings, if it stands out. Some hour is always the commonest.
pub fn busiest_hour(profile: &Profile) -> Option<HourOfNight> {
    // An hour that is in bed on few nights can have any share.
    let hours = profile
        .hours
        .iter()
        .filter(|hour| hour.woken > 0 && 2 * hour.nights >= profile.staged_nights);
    let mut hours = Vec::from_iter(hours.copied());
    hours.sort_by(|a, b| b.percent_woken().total_cmp(&a.percent_woken()));
    let busiest = *hours.first()?;
    let percent = busiest.percent_woken();
    let typical = hours[1..]
        .get(hours.len() / 3)
        .map_or(0.0, HourOfNight::percent_woken);
    let standard_error = (percent * (100.0 - percent) / busiest.nights as f64).sqrt();
    (percent - typical > 2.0 * standard_error).then_some(busiest)
}
