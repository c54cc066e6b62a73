//! The report's sleep pattern: the schedule, the usual times and how regular they are.

use maud::{Markup, html};
use oura_analysis::metric::{BEDTIME, TOTAL_SLEEP};
use oura_analysis::{FreeDays, SleepPattern, Times};
use oura_chart::Body;
use oura_core::Days;
use oura_core::phrases::counted;

use super::page::{Section, dated, figure};
use crate::chart::schedule;
use crate::insights::answer::Answer;
use crate::insights::caveats;
use crate::insights::load::Loaded;
use crate::insights::pattern::{self, DEFAULT_NEED_HOURS};
use crate::text::wording::{clock, duration, signed_interval};

pub(super) fn section(answer: &mut Answer, loaded: &Loaded, range: Days) -> Section {
    let (title, mut own) = ("Sleep pattern", Answer::new(&answer.call));
    if !loaded.has(&BEDTIME) {
        return Section {
            title,
            summary: Vec::new(),
            body: html! { p { "The source did not give the nights." } },
        };
    }
    let (found, lacks) = pattern::study(
        &mut own,
        loaded,
        range,
        &FreeDays::default(),
        DEFAULT_NEED_HOURS,
    );
    let notes = own.take_notes();
    pattern::explain_debt(&mut own, &found, DEFAULT_NEED_HOURS);
    let summary = [pattern::summary(&found, DEFAULT_NEED_HOURS, lacks)]
        .into_iter()
        .chain(own.caveats().0);
    let summary = summary.collect::<Vec<_>>().join(" ");

    let SleepPattern {
        regularity,
        schedule,
        ..
    } = &found;
    let has_travel = schedule
        .usual
        .is_some_and(|usual| usual.nights < caveats::present(loaded, &[&BEDTIME], range).len());
    let kinds = [
        (
            if has_travel {
                "Nights at home"
            } else {
                "All nights"
            },
            schedule.usual,
        ),
        ("Before weekdays", schedule.workdays),
        ("Before Sat and Sun", schedule.free_days),
    ];
    let jetlag = schedule
        .social_jetlag
        .estimate
        .ok()
        .zip(pattern::jetlag(schedule));
    let body = html! {
        @if let Some(body) = schedule::body(loaded, schedule, range) {
            (figure(&answer.call, Body::Schedule(body), schedule::METHOD))
        }
        @if schedule.usual.is_none() { p { (summary) } } @else {
            table {
                thead { tr { th {} th { "Bedtime" } th { "Up" } th { "Asleep" } } }
                tbody { @for (name, times) in kinds { @if let Some(times) = times { (row(name, times)) } } }
            }
        }
        ul {
            @if let Some(index) = regularity.index {
                li {
                    strong { "Regularity" } " is " (format!("{index:.0}")) " on the Sleep Regularity Index, where 100 is the \
                    same times every day and 0 is chance. It has no medical threshold."
                }
            }
            @if let Some((estimate, words)) = jetlag {
                li {
                    strong { "Social jetlag:" } " " (words) " (95% interval "
                    (signed_interval(&TOTAL_SLEEP, &estimate)) "), taking those to be Saturday and Sunday."
                }
            }
            @if let Some(midsleep) = schedule.chronotype {
                li {
                    strong { "Chronotype:" } " the middle of sleep on free days is " (clock(midsleep))
                    ", corrected for catching up (MSFsc) and assuming no alarm."
                }
            }
            @if found.debt.minutes.is_some() {
                li {
                    strong { "The need of " (DEFAULT_NEED_HOURS) " h a day" } " in the summary is an assumption. Needs \
                    differ, and no formula for sleep debt is validated."
                }
            }
            @for note in notes { li { (dated(&note)) } }
        }
    };
    Section {
        title,
        summary: vec![summary],
        body,
    }
}

fn row(name: &str, times: Times) -> Markup {
    let time = |hours: f64, sd: Option<f64>| {
        html! { td { @if times.is_scattered() { "scattered" } @else { (clock(hours)) } @if let Some(sd) = sd { span { "SD " (duration(sd)) } } } }
    };
    html! {
        tr {
            th scope="row" { (name) span { (counted(times.nights, "night")) } }
            (time(times.bedtime, times.bedtime_sd_minutes))
            (time(times.waking, times.waking_sd_minutes))
            td { (times.minutes_asleep.map_or("unknown".to_owned(), duration)) }
        }
    }
}
