//! `plan_experiment`: a schedule in random order, sized to the wearer's own noise.

use jiff::civil::Date;
use oura_analysis::metric::VASCULAR_AGE;
use oura_analysis::{Blocks, Experiment, Finding, Metric, Precision, Shortfall, UsualNoise};
use oura_core::phrases::counted;
use oura_core::{Days, shift};
use oura_source::compute::Job;
use serde::Serialize;
use serde_json::Value;

use super::{Outline, PAIRING, Schedule, ScheduleFields, calendar, on_or_off, result_date};
use crate::call::Call;
use crate::insights::answer::Answer;
use crate::insights::load::{Loaded, Plan};
use crate::insights::question::{Question, ask};
use crate::insights::{arguments, caveats, findings};
use crate::reply::{Block, Insight, Reply, number};
use crate::request::{ArgumentError, Kind, Param, parse_day};
use crate::text::wording::{amount, day, noun, sentences, span, tag_name};
use crate::{Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "plan_experiment",
    title: "Plan an experiment",
    description: "Tests whether a habit moves an Oura metric: evenings on and off in random order, sized to the \
        wearer's noise. Nothing is stored, so they must keep the code. Never for prescribed medication.",
    params: &[
        Param::new("metric", Kind::Text, "The one outcome, as in get_metrics").required(),
        Param::new(
            "weeks",
            Kind::Whole {
                min: 2,
                max: MOST_WEEKS,
            },
            "Default: 4, or as effect needs",
        ),
        Param::new(
            "effect",
            Kind::Number {
                min: -100_000.0,
                max: 100_000.0,
            },
            "The change to find, in the metric's unit",
        ),
        Param::new(
            "lingers",
            Kind::Flag,
            "Whether it may act for a second night",
        ),
        Param::new(
            "start_date",
            Kind::Text,
            "The first evening. Default: today",
        ),
        Param::new(
            "habit",
            Kind::Text,
            "What is done on the on days, for the calendar",
        ),
    ],
    run: ask::<Planning>,
};

const MOST_WEEKS: i64 = 26;
/// Fewer pairs leave too few nights for any verdict, once one or two are missed.
const LEAST_PAIRS: i64 = 3;
const WANTED_POWER: f64 = 0.8;
const LATEST_START_DAYS: i64 = 366;
const MEDICATION: &str =
    "Do not try this with prescribed medication: never stop or alternate that without your doctor.";

struct Planning {
    metric: &'static Metric,
    weeks: Option<i64>,
    effect: Option<f64>,
    lingers: bool,
    first_evening: Date,
    /// The last day that the noise is learnt from.
    known_to: Date,
    seed: u16,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    outline: Outline,
    weeks: i64,
    unit: &'static str,
    detectable: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    power: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weeks_needed: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more_nights_needed: Option<usize>,
    schedule: ScheduleFields,
    pairing: &'static str,
}

impl Question for Planning {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let call = answer.call.clone();
        let metric =
            arguments::metric(&call.journal, call.args.text("metric").unwrap_or_default())?;
        if !metric.is_supplied() && (!metric.is_daily() || *metric == VASCULAR_AGE) {
            return Err(ArgumentError(format!(
                "Oura estimates {} over weeks, so a few days of a habit cannot move it. Choose a nightly metric, or keep the \
                 habit up and ask analyze_effect with `since`.",
                metric.label
            )));
        }
        let (weeks, lingers) = (
            call.args.whole("weeks"),
            call.args.flag("lingers").unwrap_or(false),
        );
        if weeks.is_some_and(|weeks| Blocks::within(weeks, lingers).pairs < LEAST_PAIRS) {
            return Err(ArgumentError(
                "A habit that lingers needs longer blocks, so `weeks` must be 4 or more."
                    .to_owned(),
            ));
        }
        let (effect, first_evening) = (effect(&call, metric)?, first_evening(&call)?);
        let known_to = call.known_to(metric);
        (answer.days, answer.uses_zone, answer.tells_end) = (
            Some(UsualNoise::reads(known_to)),
            true,
            !metric.is_supplied(),
        );
        answer.arg("metric", metric.name);
        answer.arg("lingers", lingers);
        answer.arg("start_date", first_evening.to_string());
        if let Some(effect) = effect {
            answer.arg("effect", number(effect, 4));
        }
        let seed = getrandom::u32().map_err(|error| {
            ArgumentError(format!(
                "This machine gave no random number ({error}). Try again."
            ))
        })?;
        Ok(Self {
            metric,
            weeks,
            effect,
            lingers,
            first_evening,
            known_to,
            seed: seed as u16,
        })
    }

    fn plan(&self) -> Plan {
        Plan::default().metrics(&[self.metric], UsualNoise::reads(self.known_to))
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, _: &Job) -> Result<Reply, ToolError> {
        let metric = self.metric;
        loaded.require(metric.needs())?;
        let learnt = UsualNoise::reads(self.known_to);
        let noise = UsualNoise::new(&loaded.series(metric, learnt), self.known_to);
        caveats::qualify_if_scattered(&mut answer, loaded, &[metric], learnt);
        let weeks_needed = noise
            .as_ref()
            .ok()
            .zip(self.effect)
            .map(|(noise, effect)| self.weeks_needed(noise, effect));
        let usual_weeks = if self.lingers { 8 } else { 4 };
        let weeks = self
            .weeks
            .or(weeks_needed)
            .unwrap_or(usual_weeks)
            .min(MOST_WEEKS);
        answer.arg("weeks", weeks);
        let experiment = self.experiment(weeks);
        let precision = noise
            .as_ref()
            .map(|noise| noise.precision(&experiment))
            .map_err(|lack| *lack);
        if let Ok(noise) = &noise {
            answer.note(format!(
                "The size rests on {} up to {}, and expects {} on {:.0}% of them, as it was then.",
                counted(noise.nights, noun(metric)),
                self.known_to,
                if metric.is_supplied() {
                    "an entry"
                } else {
                    "the ring to be worn"
                },
                100.0 * noise.share_worn
            ));
        }
        explain(&mut answer, &experiment, weeks);

        let schedule = Schedule::of(&experiment, Days::ALL);
        let figures = Figures {
            outline: Outline::of(&experiment),
            weeks,
            unit: metric.unit_of_a_change(),
            detectable: precision
                .ok()
                .map(|precision| number(precision.detectable(), metric.places + 1)),
            power: precision
                .ok()
                .zip(self.effect)
                .map(|(precision, effect)| number(precision.power(effect), 2)),
            weeks_needed,
            more_nights_needed: if let Err(Shortfall::Few { more, .. }) = precision {
                Some(more)
            } else {
                None
            },
            schedule: schedule.fields(),
            pairing: PAIRING,
        };
        let size = match precision {
            Ok(precision) => self.size(precision, weeks, weeks_needed),
            Err(lack) => {
                let reason = findings::reason(
                    metric,
                    &Finding {
                        n: 0,
                        estimate: Err(lack),
                    },
                    loaded,
                )
                .unwrap_or_default();
                format!(
                    "the last 90 days cannot show how small a change it would find: {reason}. It can be run all the same"
                )
            }
        };
        let summary = sentences([outline(&experiment, &schedule), size, keeping(&experiment)])
            + " "
            + MEDICATION;
        let calendar = Some(calendar::of(
            &experiment,
            answer.call.args.text("habit").map(tag_name).as_deref(),
        ));
        let blocks = vec![
            schedule.for_people(),
            Block::lines([("code", experiment.code.clone())]),
        ];
        Ok(Insight {
            calendar,
            ..answer
                .finish(&summary, &figures, schedule.as_body())
                .showing(blocks)
        }
        .into())
    }
}

impl Planning {
    fn experiment(&self, weeks: i64) -> Experiment {
        Experiment::draw(
            self.metric,
            shift(self.first_evening, 1),
            Blocks::within(weeks, self.lingers),
            self.seed,
        )
    }

    /// It may be more than the longest plan.
    fn weeks_needed(&self, noise: &UsualNoise, effect: f64) -> i64 {
        let is_enough = |weeks: &i64| {
            let experiment = self.experiment(*weeks);
            experiment.blocks.pairs >= LEAST_PAIRS
                && noise.precision(&experiment).power(effect) >= WANTED_POWER
        };
        (2..=MOST_WEEKS).find(is_enough).unwrap_or_else(|| {
            // Precision grows with the square root of the length.
            let shortfall = noise.precision(&self.experiment(MOST_WEEKS)).detectable() / effect;
            ((MOST_WEEKS as f64 * shortfall * shortfall).ceil() as i64)
                .clamp(MOST_WEEKS + 1, 99_999)
        })
    }

    fn size(&self, precision: Precision, weeks: i64, weeks_needed: Option<i64>) -> String {
        let metric = self.metric;
        let detectable = format!(
            "given how much this wearer's {} varies, it would find a change of {} four times in five",
            metric.label,
            amount(metric, precision.detectable())
        );
        let Some(effect) = self.effect else {
            return format!(
                "{detectable}. A smaller one is easily missed, and half the size takes four times as long"
            );
        };
        let (size, power) = (
            amount(metric, effect),
            (100.0 * precision.power(effect)).clamp(1.0, 99.0),
        );
        let advice = match weeks_needed {
            Some(needed) if needed > MOST_WEEKS => {
                format!(
                    ": to count on that would take about {needed} weeks, and the longest plan has {MOST_WEEKS}"
                )
            }
            Some(needed) if needed > weeks => format!(": to count on that takes {needed} weeks"),
            _ => String::new(),
        };
        let warning = if power < 50.0 {
            ". As it stands it would probably settle nothing, so consider a larger effect"
        } else {
            ""
        };
        format!("{detectable}. For a change of {size}, its chance is {power:.0}%{advice}{warning}")
    }
}

fn effect(call: &Call, metric: &Metric) -> Result<Option<f64>, ArgumentError> {
    match call.args.number("effect") {
        Some(0.0) => Err(ArgumentError(format!(
            "`effect` is 0. Give the smallest change that would matter, in {}.",
            metric.unit_of_a_change()
        ))),
        Some(effect) if metric.is_clock() && effect.abs() > 4.0 => Err(ArgumentError(format!(
            "`effect` is {effect}, but {} is in hours: 0.5 is 30 minutes.",
            metric.name
        ))),
        effect => Ok(effect),
    }
}

fn first_evening(call: &Call) -> Result<Date, ArgumentError> {
    let today = call.clock.today();
    let day = match call.args.text("start_date") {
        Some(text) if text.eq_ignore_ascii_case("tomorrow") => shift(today, 1),
        _ => parse_day(&call.args, "start_date", &call.clock)?.map_or(today, |(day, _)| day),
    };
    if day < today {
        return Err(ArgumentError(format!(
            "`start_date` is {day}, which is past: an experiment must be planned before it begins. Give today ({today}) or a \
             later day. For what has happened already, use analyze_effect."
        )));
    }
    if day > shift(today, LATEST_START_DAYS) {
        return Err(ArgumentError(format!(
            "`start_date` is {day}, but must be within a year of today ({today})."
        )));
    }
    Ok(day)
}

fn outline(experiment: &Experiment, schedule: &Schedule) -> String {
    let evenings = experiment.evenings();
    format!(
        "this experiment on {} takes the {} evenings from {}: half with the habit (on) and half without (off), in blocks of {} \
         days in random order. The first is {}",
        experiment.metric.label,
        evenings.count(),
        span(evenings),
        experiment.blocks.days,
        on_or_off(schedule.0.first().is_some_and(|(_, is_on)| *is_on))
    )
}

fn keeping(experiment: &Experiment) -> String {
    format!(
        "nothing is stored, so keep the code {} and give it to analyze_experiment, which has the verdict from {}",
        experiment.code,
        day(result_date(experiment))
    )
}

fn explain(answer: &mut Answer, experiment: &Experiment, weeks: i64) {
    if experiment.mornings.count() < 7 * weeks {
        answer.note(format!(
            "It is a few days short of {weeks} weeks, since it takes whole pairs of blocks."
        ));
    }
    if experiment.blocks.washout_nights > 0 {
        answer.note(
            "The first night of each block does not count, so that the block before can wear off.",
        );
    }
    answer.note(
        "Days count as they were assigned, whatever was done. Skipping a fifth of the on days cuts a chance of 80% to about 60%.",
    );
    answer.note("It is not blind, so expecting an effect can make one. It cannot test what builds up over weeks.");
    answer.note(
        "Planning again gives another order and another code. Keep to one, and do not pick the order that suits best.",
    );
    if answer.has_budget() {
        answer.note(format!(
            "For a calendar file, run: oura-mcp-server call analyze_experiment code={} --out plan.ics",
            experiment.code
        ));
    }
}
