//! `analyze_sleep_pattern`: regularity, timing and the amount of sleep.

use oura_analysis::{FreeDays, Times, WEEKDAYS, WEEKEND};
use oura_study::{PatternQuestion, PatternStudy, ScheduleQuestion};
use oura_words::measures::{clock, duration, hours_and_minutes};
use oura_words::pattern::no_jetlag;
use oura_words::prose::sentence;
use serde::Serialize;
use serde_json::Value;

use super::arguments::{self, END_OR_EXPORT, start_date};
use super::ask::ask;
use super::findings::{NightCounts, describe_plain};
use super::request::Request;
use crate::reply::{Block, Body, Findings, Insight, number};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;

pub static TOOL: Tool = Tool {
    name: "analyze_sleep_pattern",
    title: "Sleep pattern",
    description: "From Oura's nights: regularity, usual times, weekends against workdays, chronotype and sleep debt.",
    params: &[
        start_date("Default: 28 days"),
        END_OR_EXPORT,
        Param::new(
            "free_days",
            Kind::List,
            "Weekdays with no alarm, dates or A..B. Default: sat, sun",
        ),
        Param::new(
            "sleep_need_hours",
            Kind::Number {
                min: 3.0,
                max: 14.0,
            },
            "Only if the user gives it",
        ),
    ],
    run: |call| ask(call, read, reply),
};

#[derive(Serialize)]
struct PatternReply {
    #[serde(flatten)]
    nights: NightCounts,
    regularity_index: Option<Value>,
    regularity_paired_days: Value,
    sleep_debt_min: Option<Value>,
    sleep_debt_days: usize,
    recent_sleep_min: Option<Value>,
    earlier_sleep_min: Option<Value>,
    chronotype_midsleep: Option<String>,
    social_jetlag_min: Option<Value>,
    usual: Option<UsualTimes>,
    workdays: Option<UsualTimes>,
    free_days: Option<UsualTimes>,
}

#[derive(Serialize)]
struct UsualTimes {
    nights: usize,
    /// These three are null where the mean times may be ones at which the owner never slept.
    bedtime: Option<String>,
    wake_time: Option<String>,
    midsleep: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    two_bedtimes: Option<[String; 2]>,
    bedtime_sd_min: Option<Value>,
    wake_time_sd_min: Option<Value>,
    total_sleep_min: Option<Value>,
}

fn read(request: &mut Request) -> Result<PatternQuestion, ArgumentError> {
    let times = ScheduleQuestion {
        range: request.range(28)?,
        free: read_free_days(request)?,
    };
    let question = PatternQuestion {
        times,
        need_hours: request.call.args.number("sleep_need_hours"),
    };
    request.echo("sleep_need_hours", number(question.need_or_default(), 2));
    Ok(question)
}

fn read_free_days(request: &mut Request) -> Result<FreeDays, ArgumentError> {
    let call = request.call.clone();
    let weekdays = match call.args.list("free_days") {
        Some(items)
            if items.iter().all(|item| {
                item.contains(|each: char| each.is_ascii_digit()) && item.len() > 2
            }) =>
        {
            let dates = arguments::days("free_days", &items, &call.clock)?;
            request.echo("free_days", arguments::as_spans(&dates));
            return Ok(FreeDays::Dates(dates));
        }
        Some(items) => arguments::weekdays(&items)?,
        None => WEEKEND.into(),
    };
    request.echo(
        "free_days",
        Value::from_iter(
            weekdays
                .iter()
                .map(|day| WEEKDAYS[day.to_monday_zero_offset() as usize]),
        ),
    );
    Ok(FreeDays::Weekdays(weekdays))
}

fn reply(request: &Request, question: &PatternQuestion, study: &PatternStudy) -> Insight {
    let schedule = &study.times.schedule;
    let figures = PatternReply {
        nights: study.times.nights.into(),
        regularity_index: study.regularity.index.map(|index| number(index, 2)),
        regularity_paired_days: number(study.regularity.paired_days, 1),
        sleep_debt_min: whole(study.debt.minutes),
        sleep_debt_days: study.debt.recorded,
        recent_sleep_min: whole(study.recent.map(|recent| recent.mean)),
        earlier_sleep_min: whole(study.recent.and_then(|recent| recent.usual)),
        chronotype_midsleep: schedule.chronotype.map(clock),
        social_jetlag_min: whole(
            schedule
                .social_jetlag
                .estimate
                .ok()
                .map(|estimate| estimate.value.abs()),
        ),
        usual: schedule.usual.map(describe_times),
        workdays: schedule.workdays.map(describe_times),
        free_days: schedule.free_days.map(describe_times),
    };
    let mut jetlag = describe_plain("social_jetlag_min", "min", 0, &schedule.social_jetlag);
    if let Some((reason, more_would_help)) = no_jetlag(&study.times, &question.times.free) {
        jetlag.reason = Some(sentence(&reason));
        jetlag.more_nights_needed = jetlag.more_nights_needed.filter(|_| more_would_help);
    }
    let body = Body::Findings(Findings {
        tested: None,
        findings: vec![jetlag],
        repeats_figures: true,
        parts: Vec::new(),
    });
    request
        .reply(
            oura_words::pattern::told(study, request.calendar()),
            &figures,
            body,
        )
        .showing(blocks(study))
}

fn whole(minutes: Option<f64>) -> Option<Value> {
    minutes.map(|minutes| number(minutes, 0))
}

fn mean_time(times: Times, hours: f64) -> Option<String> {
    (!times.is_scattered()).then(|| clock(hours))
}

fn describe_times(times: Times) -> UsualTimes {
    UsualTimes {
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
    }
}

fn blocks(study: &PatternStudy) -> Vec<Block> {
    let schedule = &study.times.schedule;
    let kinds = [
        ("all", schedule.usual),
        ("before workdays", schedule.workdays),
        ("before free days", schedule.free_days),
    ];
    let rows = kinds.into_iter().filter_map(|(name, times)| {
        let times = times?;
        Some([
            name.into(),
            times.nights.into(),
            mean_time(times, times.bedtime).into(),
            times.bedtime_sd_minutes.map(duration).into(),
            mean_time(times, times.waking).into(),
            times.waking_sd_minutes.map(duration).into(),
            times.minutes_asleep.map(hours_and_minutes).into(),
        ])
    });
    let debt = study.debt.minutes.filter(|_| study.need_hours.is_some());
    let debt = debt.map(|minutes| {
        format!(
            "{} {}",
            duration(minutes),
            if minutes > 0.0 { "short" } else { "over" }
        )
    });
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
            rows,
        ),
        Block::lines([
            (
                "regularity",
                study
                    .regularity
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
            ("sleep debt", debt.unwrap_or_default()),
        ]),
    ]
}
