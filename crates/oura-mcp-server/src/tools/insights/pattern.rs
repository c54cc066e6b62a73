//! `analyze_sleep_pattern`: regularity, timing and debt.

use std::collections::BTreeSet;

use jiff::civil::{Date, Weekday};
use oura_analysis::metric::BEDTIME;
use oura_analysis::{
    Days, LEAST_PAIRED_DAYS, Schedule, Shortfall, SleepPattern, Times, WEEKDAYS, around_trips, nights_away,
};
use serde::Serialize;
use serde_json::Value;

use super::answer::Answer;
use super::arguments::{self, start_date};
use super::caveats::{self, Nights};
use super::findings;
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use crate::compute::Job;
use crate::reply::{Body, Finding, Findings, Reply, number};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::wording::{clock, counted, dates, duration, sentence, sentences};
use crate::tools::{END_DATE, Tool, ToolError};

pub static TOOL: Tool = Tool {
    name: "analyze_sleep_pattern",
    title: "Sleep pattern",
    description: "Sleep regularity, usual times, chronotype, social jetlag and sleep debt.",
    params: &[
        start_date("YYYY-MM-DD or like -90d. Default: 28 days up to end_date"),
        END_DATE,
        Param::new("free_days", Kind::List, "Weekdays with no alarm. Default: sat, sun"),
        Param::new("sleep_need_hours", Kind::Number { min: 3.0, max: 14.0 }, "Default: 8"),
    ],
    run: ask::<SleepHabits>,
};

/// The middle of the 7 to 9 hours that are commonly advised for adults.
pub const DEFAULT_NEED_HOURS: f64 = 8.0;
pub const WEEKEND: [Weekday; 2] = [Weekday::Saturday, Weekday::Sunday];

struct SleepHabits {
    range: Days,
    free: Vec<Weekday>,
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
    bedtime: String,
    wake_time: String,
    midsleep: String,
    bedtime_sd_min: Option<Value>,
    wake_time_sd_min: Option<Value>,
    total_sleep_min: Option<Value>,
}

impl Question for SleepHabits {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let range = answer.range(28)?;
        let free =
            answer.call.args.list("free_days").map_or(Ok(WEEKEND.into()), |names| arguments::weekdays(&names))?;
        answer
            .arg("free_days", free.iter().map(|day| WEEKDAYS[day.to_monday_zero_offset() as usize]).collect::<Value>());
        let need_hours = answer.call.args.number("sleep_need_hours").unwrap_or(DEFAULT_NEED_HOURS);
        answer.arg("sleep_need_hours", number(need_hours, 2));
        Ok(Self { range, free, need_hours })
    }

    fn plan(&self) -> Plan {
        plan(Plan::default(), self.range)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, _: &Job) -> Result<Reply, ToolError> {
        let Self { range, free, need_hours } = self;
        loaded.require(BEDTIME.needs())?;
        let nights = caveats::coverage(&mut answer, loaded, &[&BEDTIME], range);
        caveats::equipment(&mut answer, loaded, &[&BEDTIME], range);
        let (pattern, is_of_trends) = study(&mut answer, loaded, range, &free, need_hours);
        explain_regularity(&mut answer, &pattern, is_of_trends);
        explain_debt(&mut answer, &pattern, need_hours);
        let jetlag = explain_schedule(&mut answer, &pattern, free.len());
        let body = Body::Findings(Findings { tested: None, findings: vec![jetlag], repeats_figures: true });
        Ok(answer.finish(&summary(&pattern, need_hours, is_of_trends), &figures(nights, &pattern), body).into())
    }
}

fn figures(nights: Nights, SleepPattern { regularity, schedule, debt }: &SleepPattern) -> Figures {
    let whole = |minutes: Option<f64>| minutes.map(|minutes| number(minutes, 0));
    let describe = |times: Times| UsualTimes {
        nights: times.nights,
        bedtime: clock(times.bedtime),
        wake_time: clock(times.waking),
        midsleep: clock(times.midsleep),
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
        social_jetlag_min: whole(schedule.social_jetlag.estimate.ok().map(|estimate| estimate.value.abs())),
        usual: schedule.usual.map(describe),
        workdays: schedule.workdays.map(describe),
        free_days: schedule.free_days.map(describe),
    }
}

pub fn plan(plan: Plan, range: Days) -> Plan {
    plan.need(SleepPattern::NEEDS, range.widened(1, 1)).need(BEDTIME.needs(), around_trips(range))
}

/// The pattern, and whether any of it rests on a Trends file.
pub fn study(answer: &mut Answer, loaded: &Loaded, range: Days, free: &[Weekday], need: f64) -> (SleepPattern, bool) {
    let away = away(answer, loaded, range, "regularity and debt count them");
    // Without the activity documents, hours with the ring off would count as awake.
    if loaded.require(SleepPattern::NEEDS).is_err() {
        answer.note("Regularity takes the ring as worn all day, since the times when it was off could not be read.");
    }
    let is_of_trends = answer.call.source.has_trends_sleep(range);
    (SleepPattern::new(&loaded.records, range, free, need, &away), is_of_trends)
}

/// The nights of travel that usual times leave out, with a note that ends in `or_else`. A range spent
/// wholly away is described as it is.
pub fn away(answer: &mut Answer, loaded: &Loaded, range: Days, or_else: &str) -> BTreeSet<Date> {
    let mut away = nights_away(&loaded.records, range, &answer.call.clock.zone);
    if away.len() == caveats::present(loaded, &[&BEDTIME], range).len() {
        caveats::travel(answer, loaded, &[range]);
        away.clear();
    }
    if !away.is_empty() {
        let nights = counted(away.len(), "night");
        answer.note(format!("Times leave out {nights} of travel ({}); {or_else}.", dates(away.clone())));
    }
    away
}

fn explain_regularity(answer: &mut Answer, SleepPattern { regularity, .. }: &SleepPattern, is_of_trends: bool) {
    answer.note(match regularity.index {
        Some(_) => "regularity_index is 100 if the wearer is asleep and awake at the same times every day, and 0 for chance. \
                    It has no medical threshold."
            .to_owned(),
        None if is_of_trends => "Regularity takes each night's stages over time, which a Trends file lacks.".to_owned(),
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
fn explain_schedule(answer: &mut Answer, SleepPattern { schedule, .. }: &SleepPattern, free_days: usize) -> Finding {
    let jetlag = schedule.social_jetlag;
    let mut finding = findings::describe("social_jetlag_min", "min", 0, &jetlag);
    match jetlag.estimate {
        Err(_) if free_days == 7 => {
            finding.reason = Some("Every day is free, so there are no workdays to compare.".to_owned())
        }
        Err(Shortfall::Few { of, more }) => finding.reason = Some(sentence(&findings::wanted(of, more, "night"))),
        _ => answer.note("The finding is midsleep on free days less that on workdays: up is later."),
    }
    if schedule.usual.is_some_and(|usual| usual.is_scattered()) {
        answer.note(
            "Bedtimes are scattered, as in shift work, so the mean times may be ones at which the wearer never slept.",
        );
    }
    if schedule.chronotype.is_some() {
        answer.note(
            "The ring cannot see alarms: chronotype assumes none on free days. Set free_days if they are others.",
        );
    }
    finding
}

/// "over 28 nights, time in bed ran from about 23:10 to 07:02"
pub fn usual_times(usual: Times) -> String {
    let (nights, bedtime, waking) = (counted(usual.nights, "night"), clock(usual.bedtime), clock(usual.waking));
    match usual.is_scattered() {
        _ if usual.nights == 1 => format!("on the one night, time in bed ran from {bedtime} to {waking}"),
        true => format!("over {nights}, bedtimes varied too widely to have a usual one"),
        false => format!("over {nights}, time in bed ran from about {bedtime} to {waking}"),
    }
}

/// "sleep falls 55 min later on free days"
pub fn jetlag(Schedule { social_jetlag, .. }: &Schedule) -> Option<String> {
    let minutes = social_jetlag.estimate.ok()?.value;
    let side = if minutes > 0.0 { "later" } else { "earlier" };
    Some(match social_jetlag.verdict().is_clear() {
        true => format!("sleep falls {} {side} on free days", duration(minutes)),
        false => "sleep does not clearly move on free days".to_owned(),
    })
}

pub fn summary(SleepPattern { regularity, schedule, debt }: &SleepPattern, need: f64, is_of_trends: bool) -> String {
    let (timed, unrated) = match is_of_trends {
        true => (" with bedtimes", "no stages to rate regularity by"),
        false => ("", "too few days in a row to rate regularity"),
    };
    let Some(usual) = schedule.usual else { return format!("There is no night{timed} in this range to describe.") };
    let regular = regularity.index.map_or(unrated.to_owned(), |index| format!("a regularity of {index:.0} out of 100"));
    let owed = debt.minutes.map(|minutes| {
        let (days, side) = (counted(debt.recorded, "recorded day"), if minutes > 0.0 { "short of" } else { "above" });
        format!("the last {days} came to {} {side} an assumed need of {} h a day", duration(minutes), number(need, 2))
    });
    let second = jetlag(schedule).into_iter().chain(owed).collect::<Vec<_>>().join(", and ");
    sentences([format!("{}, with {regular}", usual_times(usual)), second])
}
