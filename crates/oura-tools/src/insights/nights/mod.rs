//! `analyze_nights`: when the wearer wakes, and how the pulse and HRV run through a night.

mod figures;
mod words;

use jiff::civil::Date;
use oura_analysis::metric::{AWAKE_AFTER_ONSET, BEDTIME, LOWEST_HR_AT, WAKINGS};
use oura_analysis::{Course, Profile, Series};
use oura_core::{Days, shift};
use oura_source::compute::Job;

use super::answer::Answer;
use super::arguments::{END_OR_EXPORT, start_date};
use super::caveats::{self, Nights};
use super::findings;
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use super::study::{Study, StudyQuestion, asked};
use crate::reply::Reply;
use crate::request::{ArgumentError, Kind, Param};
use crate::{Tool, ToolError};
pub use words::{low_point_in_words, wakings_in_words};

pub static TOOL: Tool = Tool {
    name: "analyze_nights",
    title: "Inside the night",
    description: "\"When do I wake, and when does my pulse settle?\" Oura's wakings by clock hour, pulse and HRV by tenth of the \
        night, and the pulse's low point.",
    params: &[
        start_date("YYYY-MM-DD or like -1y. Default: 90 days, or a year with factor"),
        END_OR_EXPORT,
        Param::new(
            "date",
            Kind::Text,
            "Sets the night that ended then against the usual",
        ),
        Param::new(
            "factor",
            Kind::Text,
            "As in analyze_effect: nights with against without",
        ),
    ],
    run: ask::<NightsQuestion>,
};

/// The usual course of a night is that of so many days.
pub const USUAL_DAYS: i64 = 90;

pub enum NightsQuestion {
    All(Days),
    One { day: Date, usual: Days },
    ByFactor(StudyQuestion),
}

/// The nights, laid over each other. The chart draws the same ones that the tool tells.
pub struct NightsStudy<'a> {
    pub compared: Compared<'a>,
    nights: Nights,
}

pub enum Compared<'a> {
    All(Profile),
    One {
        day: Date,
        night: Result<Box<Course>, String>,
        others: Vec<Course>,
        usual: Profile,
    },
    ByFactor {
        study: Box<Study<'a>>,
        with: Box<Profile>,
        without: Box<Profile>,
    },
}

impl NightsQuestion {
    pub fn study<'a>(
        self,
        answer: &mut Answer,
        loaded: &'a Loaded,
        job: &Job,
    ) -> Result<NightsStudy<'a>, ToolError> {
        loaded.require(Course::NEEDS)?;
        let home = answer.call.clock.zone.clone();
        let courses = |range: Days| Course::all(&loaded.records, range, &home);
        let (nights, compared) = match self {
            Self::All(range) => (
                coverage(answer, loaded, range),
                Compared::All(Profile::of(&courses(range))),
            ),
            Self::One { day, usual } => {
                let nights = coverage(answer, loaded, usual);
                caveats::irregular_days(answer, loaded, &[&BEDTIME], Days::ending(day, 1));
                let night = Course::new(&loaded.records, day, &home)
                    .map(Box::new)
                    .ok_or_else(|| match loaded.records.has_night(day) {
                        true => format!(
                            "the times of the night that ended on {day} are missing or implausible"
                        ),
                        false => caveats::no_night(answer, loaded, day),
                    });
                let mut others = courses(usual);
                others.retain(|course| course.day != day);
                (
                    nights,
                    Compared::One {
                        day,
                        night,
                        usual: Profile::of(&others),
                        others,
                    },
                )
            }
            Self::ByFactor(question) => {
                let study = Study::new(answer, question, loaded, job)?;
                study.explain_factor(answer);
                let courses = courses(study.range);
                let pairs = study.factor.exposure.pairs(
                    &Series::from_iter(courses.iter().map(|course| (course.day, 0.0))),
                    study.range,
                );
                let [with, without] = [true, false].map(|side| {
                    let is_on_side = |course: &&Course| {
                        pairs
                            .binary_search_by_key(&course.day, |pair| pair.day)
                            .is_ok_and(|place| pairs[place].is_with == side)
                    };
                    Box::new(Profile::of(courses.iter().filter(is_on_side)))
                });
                (
                    study.nights,
                    Compared::ByFactor {
                        study: Box::new(study),
                        with,
                        without,
                    },
                )
            }
        };
        job.checkpoint()?;
        Ok(NightsStudy { compared, nights })
    }
}

fn coverage(answer: &mut Answer, loaded: &Loaded, range: Days) -> Nights {
    let nights = caveats::coverage(answer, loaded, &[&BEDTIME], range);
    caveats::equipment(answer, loaded, &[&BEDTIME], range);
    caveats::travel(answer, loaded, &[range]);
    nights
}

impl Question for NightsQuestion {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let call = answer.call.clone();
        match (call.args.text("date"), call.args.text("factor")) {
            (Some(_), Some(_)) => Err(ArgumentError(
                "Give `date` or `factor`, but not both.".to_owned(),
            )),
            (Some(_), None) => {
                let day = answer.date()?;
                let eve = shift(day, -1).max(oura_core::EARLIEST_DAY);
                Ok(Self::One {
                    day,
                    usual: answer.range_between(
                        ["start_date", "end_date"],
                        Some(eve),
                        USUAL_DAYS,
                    )?,
                })
            }
            (None, Some(_)) => {
                let metrics = vec![&LOWEST_HR_AT, &WAKINGS, &AWAKE_AFTER_ONSET];
                Ok(Self::ByFactor(
                    StudyQuestion::new(answer, asked(&call)?, metrics)?.without_bedtime(),
                ))
            }
            (None, None) => Ok(Self::All(answer.range(USUAL_DAYS)?)),
        }
    }

    fn plan(&self) -> Plan {
        match self {
            Self::All(range) => Plan::default()
                .need(Course::NEEDS, *range)
                .circumstances(&[&BEDTIME], *range),
            Self::One { day, usual } => Plan::default()
                .need(Course::NEEDS, usual.hull(Days::ending(*day, 1)))
                .circumstances(&[&BEDTIME], *usual),
            Self::ByFactor(question) => question.reads().need(Course::NEEDS, question.range()),
        }
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let found = self.study(&mut answer, loaded, job)?;
        if let Compared::ByFactor { study, .. } = &found.compared {
            findings::explain_verdicts(&mut answer, study.effects.findings(), study.tested);
            answer.note("Associations, not causes.");
        }
        answer.note(words::METHOD);
        let insight = answer.finish(&found.summary(), &found.figures(), found.body());
        Ok(insight.showing(found.for_people()).into())
    }
}
