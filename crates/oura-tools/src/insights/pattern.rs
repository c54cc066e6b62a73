//! `analyze_sleep_pattern`: regularity, timing and debt.

use std::collections::BTreeSet;

use jiff::civil::Date;
use oura_analysis::metric::BEDTIME;
use oura_analysis::{
    FreeDays, LEAST_PAIRED_DAYS, Schedule, Shortfall, SleepPattern, Times, WEEKDAYS, WEEKEND,
    around_trips, nights_away,
};
use oura_core::Days;
use oura_core::phrases::{counted, dates};
use oura_source::compute::Job;
use serde::Serialize;
use serde_json::Value;

use super::answer::Answer;
use super::arguments::{self, END_OR_EXPORT, start_date};
use super::caveats::{self, Nights};
use super::findings;
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use crate::reply::{Block, Body, Finding, Findings, Reply, number};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::wording::{clock, duration, hours_and_minutes, sentence, sentences};
use crate::{Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "analyze_sleep_pattern",
    title: "Sleep pattern",
    description: "From Oura's nights: sleep regularity, usual times, chronotype, social jetlag and sleep debt.",
    params: &[
        start_date("YYYY-MM-DD or like -90d. Default: 28 days up to end_date"),
        END_OR_EXPORT,
        Param::new(
            "free_days",
            Kind::List,
            "Weekdays with no alarm, or dates and spans A..B. Default: sat, sun",
        ),
        Param::new(
            "sleep_need_hours",
            Kind::Number {
                min: 3.0,
                max: 14.0,
            },
            "Default: 8",
        ),
    ],
    run: ask::<SleepHabits>,
};

/// The middle of the 7 to 9 hours that are commonly advised for adults.
pub const DEFAULT_NEED_HOURS: f64 = 8.0;
fn free_days(answer: &mut Answer) -> Result<FreeDays, ArgumentError> {
    let call = answer.call.clone();
    let weekdays = match call.args.list("free_days") {
        Some(items)
            if items.iter().all(|item| {
                item.contains(|each: char| each.is_ascii_digit()) && item.len() > 2
            }) =>
        {
            let dates = arguments::days("free_days", &items, &call.clock)?;
            answer.arg("free_days", arguments::as_spans(&dates));
            return Ok(FreeDays::Dates(dates));
        }
        Some(items) => arguments::weekdays(&items)?,
        None => WEEKEND.into(),
    };
    answer.arg(
        "free_days",
        Value::from_iter(
            weekdays
                .iter()
                .map(|day| WEEKDAYS[day.to_monday_zero_offset() as usize]),
        ),
    );
    Ok(FreeDays::Weekdays(weekdays))
}

struct SleepHabits {
    range: Days,
    free: FreeDays,
    need_hours: f64,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    nights: Nights,
    regularity_index: Option<Value>,
    regularity_paired_days: Value,
    sleep_debt_min: Option<Value>,
    sleep_debt_days: usize,
    chronotype_midsleep: Option<String>,
    social_jetlag_min: Option<Value>,
    usual: Option<UsualTimes>,
    workdays: Option<UsualTimes>,
    free_days: Option<UsualTimes>,
}

#[derive(Serialize)]
struct UsualTimes {
    nights: usize,
    /// These three are null where the mean times may be ones at which the wearer never slept.
    bedtime: Option<String>,
    wake_time: Option<String>,
    midsleep: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    two_bedtimes: Option<[String; 2]>,
    bedtime_sd_min: Option<Value>,
    wake_time_sd_min: Option<Value>,
    total_sleep_min: Option<Value>,
}

impl Question for SleepHabits {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let range = answer.range(28)?;
        let free = free_days(answer)?;
        let need_hours = answer
            .call
            .args
            .number("sleep_need_hours")
            .unwrap_or(DEFAULT_NEED_HOURS);
        answer.arg("sleep_need_hours", number(need_hours, 2));
        Ok(Self {
            range,
            free,
            need_hours,
        })
    }

    fn plan(&self) -> Plan {
        plan(Plan::default(), self.range)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, _: &Job) -> Result<Reply, ToolError> {
        let Self {
            range,
            free,
            need_hours,
        } = self;
        loaded.require(BEDTIME.needs())?;
        let nights = caveats::coverage(&mut answer, loaded, &[&BEDTIME], range);
        caveats::equipment(&mut answer, loaded, &[&BEDTIME], range);
        let (pattern, lacks) = study(&mut answer, loaded, range, &free, need_hours);
        explain_regularity(&mut answer, &pattern, lacks);
        explain_debt(&mut answer, &pattern, need_hours);
        let jetlag = explain_schedule(&mut answer, &pattern, &free);
        let body = Body::Findings(Findings {
            tested: None,
            findings: vec![jetlag],
            repeats_figures: true,
            parts: Vec::new(),
        });
        let insight = answer.finish(
            &summary(&pattern, need_hours, lacks),
            &figures(nights, &pattern),
            body,
        );
        Ok(insight.showing(blocks(&pattern)).into())
    }
}

fn figures(
    nights: Nights,
    SleepPattern {
        regularity,
        schedule,
        debt,
    }: &SleepPattern,
) -> Figures {
    let whole = |minutes: Option<f64>| minutes.map(|minutes| number(minutes, 0));
    let describe = |times: Times| UsualTimes {
        nights: times.nights,
        bedtime: mean_time(times, times.bedtime),
        wake_time: mean_time(times, times.waking),
        midsleep: times
            .midsleep
            .and_then(|midsleep| mean_time(times, midsleep)),
        two_bedtimes: times.two_bedtimes.map(|both| both.map(clock)),
        bedtime_sd_min: whole(times.bedtime_sd_minutes),
        wake_time_sd_min: whole(times.waking_sd_minutes),
        total_sleep_min: whole(times.minutes_asleep),
    };
    Figures {
        nights,
        regularity_index: regularity.index.map(|index| number(index, 2)),
        regularity_paired_days: number(regularity.paired_days, 1),
        sleep_debt_min: whole(debt.minutes),
        sleep_debt_days: debt.recorded,
        chronotype_midsleep: schedule.chronotype.map(clock),
        social_jetlag_min: whole(
            schedule
                .social_jetlag
                .estimate
                .ok()
                .map(|estimate| estimate.value.abs()),
        ),
        usual: schedule.usual.map(describe),
        workdays: schedule.workdays.map(describe),
        free_days: schedule.free_days.map(describe),
    }
}

fn mean_time(times: Times, hours: f64) -> Option<String> {
    (!times.is_scattered()).then(|| clock(hours))
}

fn blocks(
    SleepPattern {
        regularity,
        schedule,
        debt,
    }: &SleepPattern,
) -> Vec<Block> {
    let kinds = [
        ("all", schedule.usual),
        ("before workdays", schedule.workdays),
        ("before free days", schedule.free_days),
    ];
    let row = |(name, times): (&str, Option<Times>)| {
        let times = times?;
        let spread = |minutes: Option<f64>| minutes.map(duration).into();
        Some([
            name.into(),
            times.nights.into(),
            mean_time(times, times.bedtime).into(),
            spread(times.bedtime_sd_minutes),
            mean_time(times, times.waking).into(),
            spread(times.waking_sd_minutes),
            times.minutes_asleep.map(hours_and_minutes).into(),
        ])
    };
    let owed = |minutes: f64| {
        format!(
            "{} {}",
            duration(minutes),
            if minutes > 0.0 { "short" } else { "over" }
        )
    };
    vec![
        Block::table(
            [
                "",
                "nights",
                "bedtime",
                "bedtime_sd",
                "wake_time",
                "wake_time_sd",
                "asleep",
            ],
            kinds.into_iter().filter_map(row),
        ),
        Block::lines([
            (
                "regularity_index",
                regularity
                    .index
                    .map(|index| format!("{index:.0}"))
                    .unwrap_or_default(),
            ),
            (
                "chronotype",
                schedule
                    .chronotype
                    .map(|hours| format!("midsleep at {}", clock(hours)))
                    .unwrap_or_default(),
            ),
            ("sleep debt", debt.minutes.map(owed).unwrap_or_default()),
        ]),
    ]
}

pub fn plan(plan: Plan, range: Days) -> Plan {
    plan.need(SleepPattern::NEEDS, range.widened(1, 1))
        .need(BEDTIME.needs(), around_trips(range))
}

/// What the source does not have of the nights.
#[derive(Clone, Copy)]
pub struct Lacks {
    /// Any of the range is from a Trends file, which need not have bedtimes either.
    is_of_trends: bool,
    stages: bool,
}

pub fn study(
    answer: &mut Answer,
    loaded: &Loaded,
    range: Days,
    free: &FreeDays,
    need: f64,
) -> (SleepPattern, Lacks) {
    let away = away(answer, loaded, range, "regularity and debt count them");
    // Without the activity documents, hours with the ring off would count as awake.
    if let Some(lack) = loaded.lack(SleepPattern::NEEDS) {
        answer.note(format!(
            "Regularity takes the ring as worn all day, since {lack} on when it was off."
        ));
    }
    let is_of_trends = answer.call.source.has_trends_sleep(range);
    let has_nights = range.iter().any(|day| loaded.records.has_night(day));
    let lacks = Lacks {
        is_of_trends,
        stages: is_of_trends || (has_nights && !loaded.records.has_stages(range)),
    };
    (
        SleepPattern::new(&loaded.records, range, free, need, &away),
        lacks,
    )
}

/// The nights of travel that usual times leave out, with a note that ends in `or_else`. A range
/// spent wholly away is described as it is.
pub fn away(answer: &mut Answer, loaded: &Loaded, range: Days, or_else: &str) -> BTreeSet<Date> {
    let mut away = nights_away(&loaded.records, range, &answer.call.clock.zone);
    if away.len() == caveats::present(loaded, &[&BEDTIME], range).len() {
        caveats::travel(answer, loaded, &[range]);
        away.clear();
    }
    if !away.is_empty() {
        let nights = counted(away.len(), "night");
        answer.note(format!(
            "Times leave out {nights} of travel ({}); {or_else}.",
            dates(away.clone())
        ));
    }
    away
}

fn explain_regularity(
    answer: &mut Answer,
    SleepPattern { regularity, .. }: &SleepPattern,
    lacks: Lacks,
) {
    answer.note(match regularity.index {
        Some(_) => "regularity_index is 100 if the wearer is asleep and awake at the same times every day, and 0 for chance. \
                    It has no medical threshold."
            .to_owned(),
        None if lacks.is_of_trends => "Regularity takes each night's stages over time, which a Trends file lacks.".to_owned(),
        None if lacks.stages => "Regularity takes each night's stages over time, which this data lacks.".to_owned(),
        None => format!(
            "Regularity takes {LEAST_PAIRED_DAYS} pairs of finished days in a row, with sleep stages: at least {} more.",
            (LEAST_PAIRED_DAYS - regularity.paired_days).ceil()
        ),
    });
}

pub fn explain_debt(answer: &mut Answer, SleepPattern { debt, .. }: &SleepPattern, need: f64) {
    if debt.doubtful > 0 {
        answer.qualify(format!(
            "The debt leaves out {} with only short sleeps, when the ring may have been off; if it was not, it is larger.",
            counted(debt.doubtful, "day")
        ));
    }
    if debt.minutes.is_some() {
        answer.note(format!(
            "Sleep debt is an assumed need of {} h a day less sleep and naps, over {} in {}; negative is a surplus. No \
             formula for it is validated, and needs differ.",
            number(need, 2),
            counted(debt.recorded, "recorded day"),
            debt.days
        ));
    }
}

/// Gives the finding on social jetlag.
fn explain_schedule(
    answer: &mut Answer,
    SleepPattern { schedule, .. }: &SleepPattern,
    free: &FreeDays,
) -> Finding {
    let jetlag = schedule.social_jetlag;
    let mut finding = findings::describe("social_jetlag_min", "min", 0, &jetlag);
    match jetlag.estimate {
        Err(_) if matches!(free, FreeDays::Weekdays(weekdays) if weekdays.len() == 7) => {
            finding.reason =
                Some("Every day is free, so there are no workdays to compare.".to_owned())
        }
        Err(_) if is_of_shifts(schedule) => {
            finding.more_nights_needed = None;
            finding.reason = Some(
                "Bedtimes do not follow these free days, as in shift work. Give the days off as dates in free_days."
                    .to_owned(),
            );
        }
        Err(_) if schedule.usual.is_some_and(|usual| usual.midsleep.is_none()) => {
            finding.more_nights_needed = None;
            finding.reason = Some(
                "The middle of sleep takes the time to fall asleep, which these nights lack."
                    .to_owned(),
            );
        }
        Err(Shortfall::Few { of, more }) => {
            finding.reason = Some(sentence(&findings::wanted(of, more, "night")))
        }
        _ => {
            answer.note("The finding is midsleep on free days less that on workdays: up is later.")
        }
    }
    if schedule.usual.is_some_and(|usual| usual.is_scattered()) {
        answer.note(
            "Bedtimes are scattered, as in shift work, so no mean times are given for such nights.",
        );
    }
    if schedule.chronotype.is_some() {
        answer.note(
            "The ring cannot see alarms: chronotype assumes none on free days. Set free_days if they are others.",
        );
    }
    finding
}

/// Whether the nights before workdays, or those before free days, have no one usual time.
fn is_of_shifts(schedule: &Schedule) -> bool {
    [schedule.workdays, schedule.free_days]
        .iter()
        .flatten()
        .any(Times::is_scattered)
}

/// "over 28 nights, time in bed ran from about 23:10 to 07:02"
pub fn usual_times(usual: Times) -> String {
    let (nights, bedtime, waking) = (
        counted(usual.nights, "night"),
        clock(usual.bedtime),
        clock(usual.waking),
    );
    match usual.is_scattered() {
        _ if usual.nights == 1 => {
            format!("on the one night, time in bed ran from {bedtime} to {waking}")
        }
        _ if let Some([commoner, other]) = usual.two_bedtimes => {
            format!(
                "over {nights}, bedtime was either about {} or about {}",
                clock(commoner),
                clock(other)
            )
        }
        true => format!("over {nights}, bedtimes varied too widely to have a usual one"),
        false => format!("over {nights}, time in bed ran from about {bedtime} to {waking}"),
    }
}

/// "the middle of sleep is 55 min later on free days"
pub fn jetlag(Schedule { social_jetlag, .. }: &Schedule) -> Option<String> {
    let minutes = social_jetlag.estimate.ok()?.value;
    let side = if minutes > 0.0 { "later" } else { "earlier" };
    Some(match social_jetlag.verdict().is_clear() {
        true => format!(
            "the middle of sleep is {} {side} on free days",
            duration(minutes)
        ),
        false => format!(
            "the middle of sleep is {} {side} on free days, which may be chance",
            duration(minutes)
        ),
    })
}

pub fn summary(
    SleepPattern {
        regularity,
        schedule,
        debt,
    }: &SleepPattern,
    need: f64,
    lacks: Lacks,
) -> String {
    let timed = if lacks.is_of_trends {
        " with bedtimes"
    } else {
        ""
    };
    let unrated = if lacks.stages {
        "no stages to rate regularity by"
    } else {
        "too few days in a row to rate regularity"
    };
    let Some(usual) = schedule.usual else {
        return format!("There is no night{timed} in this range to describe.");
    };
    let regular = regularity.index.map_or(unrated.to_owned(), |index| {
        format!("a regularity of {index:.0} out of 100")
    });
    let owed = debt.minutes.map(|minutes| {
        let (days, side) = (
            counted(debt.recorded, "recorded day"),
            if minutes > 0.0 { "short of" } else { "above" },
        );
        format!(
            "the last {days} came to {} {side} an assumed need of {} h a day",
            duration(minutes),
            number(need, 2)
        )
    });
    let second = jetlag(schedule)
        .into_iter()
        .chain(owed)
        .collect::<Vec<_>>()
        .join(", and ");
    sentences([format!("{}, with {regular}", usual_times(usual)), second])
}
