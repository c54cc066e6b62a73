//! When the owner sleeps, how regularly, and how much of late.

use oura_analysis::metric::{BEDTIME, MIDSLEEP, TOTAL_SLEEP, clock};
use oura_analysis::{FreeDays, LEAST_PAIRED_DAYS, Times};
use oura_core::phrases::{counted, listed};
use oura_study::{Lack, PatternStudy, ScheduleStudy};

use crate::calendar::Calendar;
use crate::lacks::{no_usual_time, reason, unread_reason};
use crate::measures::{duration, signed, signed_interval};
use crate::prose::{clauses, so_many};
use crate::told::Told;

/// The median and the quartiles of the Sleep Regularity Index in the UK Biobank (Windred and
/// others, 2024).
const TYPICAL_REGULARITY: f64 = 81.0;
const REGULARITY_QUARTILES: [f64; 2] = [74.0, 86.0];
/// The middle of sleep on free days lies between these hours for about half of adults.
const MIDDLE_CHRONOTYPES: [f64; 2] = [3.0, 5.0];
/// A smaller difference in sleep or in its timing is told as none.
const LEAST_MINUTES: f64 = 15.0;

pub fn told(study: &PatternStudy, calendar: Calendar) -> Told {
    let times = &study.times;
    let Some(usual) = times.schedule.usual else {
        return told_schedule(times, calendar).may_say(recent_line(study));
    };
    let regularity = study
        .regularity
        .index
        .map(|index| format!("your sleep is {}", how_regular(index)));
    let kind = times
        .schedule
        .chronotype
        .map(|midsleep| format!("you are {}", chronotype(midsleep)));
    let habit = match kind {
        Some(kind) if !usual.is_scattered() => format!(
            "{kind}, {}",
            usual_times(usual).trim_start_matches("you are ")
        ),
        _ => usual_times(usual),
    };
    let both = clauses(regularity.into_iter().chain([habit.clone()]).collect());
    let told = match debt_line(study) {
        Some(debt) => Told::new([debt]).must_say([both]),
        None => Told::new([both, habit]),
    };
    told.must_say(study.regularity.index.map(|index| {
        format!(
            "your regularity is {index:.0} of 100, and most people's about {TYPICAL_REGULARITY}"
        )
    }))
    .must_say(free_days_line(times))
    .may_say(recent_line(study).filter(|_| study.need_hours.is_none()))
    .must_note(regularity_remark(study))
    .must_note(travel_remark(times, calendar))
    .may_note(shifts_remark(times))
    .may_note((study.debt.doubtful > 0).then(|| {
        format!(
            "the amount of sleep leaves out {} with only short sleeps",
            so_many(study.debt.doubtful, "day")
        )
    }))
    .about(times.nights.days)
    .with_caveats(&times.caveats)
}

/// The times alone, as a chart of the schedule has them.
pub fn told_schedule(study: &ScheduleStudy, calendar: Calendar) -> Told {
    let Some(usual) = study.schedule.usual else {
        let timed = if study.is_of_trends {
            " with bedtimes"
        } else {
            ""
        };
        return Told::new([format!(
            "there is no night{timed} {}",
            calendar.during(study.nights.days)
        )])
        .with_caveats(&study.caveats);
    };
    let naps = study.naps.map(|naps| match naps.count {
        0 => "you took no naps".to_owned(),
        1 => format!("you took one nap, of {}", duration(naps.minutes)),
        count => format!(
            "you took {}, of {} on average",
            so_many(count, "nap"),
            duration(naps.minutes / count as f64)
        ),
    });
    Told::new([usual_times(usual)])
        .may_say(free_days_line(study))
        .may_say(naps)
        .must_note(travel_remark(study, calendar))
        .about(study.nights.days)
        .with_caveats(&study.caveats)
}

fn how_regular(index: f64) -> &'static str {
    let [low, high] = REGULARITY_QUARTILES;
    match index.round() {
        index if index > high => "very regular",
        index if index >= low => "fairly regular",
        _ => "irregular",
    }
}

/// "you are usually in bed from 23:10 to 07:02"
fn usual_times(usual: Times) -> String {
    let span = format!(
        "in bed from {} to {}",
        clock(usual.bedtime),
        clock(usual.waking)
    );
    match usual.nights {
        1 => format!("on the one night, you were {span}"),
        _ if usual.is_scattered() => no_usual_time(&BEDTIME, usual.two_bedtimes),
        _ => format!("you are usually {span}"),
    }
}

/// "before free days you sleep 55 min later and 40 min longer"
fn free_days_line(study: &ScheduleStudy) -> Option<String> {
    let schedule = &study.schedule;
    let (free, work) = schedule
        .free_days
        .zip(schedule.workdays)
        .filter(|(free, work)| free.nights > 1 && work.nights > 1)?;
    let later = schedule
        .social_jetlag
        .estimate
        .ok()
        .map(|estimate| estimate.value);
    let longer = free
        .minutes_asleep
        .zip(work.minutes_asleep)
        .map(|(free, work)| free - work);
    let mut parts = Vec::new();
    for (minutes, [less, more], same) in [
        (later, ["earlier", "later"], "at much the same time"),
        (longer, ["less", "longer"], "for about as long"),
    ] {
        parts.extend(minutes.map(|minutes| match minutes.abs() < LEAST_MINUTES {
            true => same.to_owned(),
            false => format!(
                "{} {}",
                duration(minutes),
                if minutes > 0.0 { more } else { less }
            ),
        }));
    }
    (!parts.is_empty()).then(|| format!("before free days you sleep {}", listed(parts, "and")))
}

fn chronotype(midsleep: f64) -> &'static str {
    let [early, late] = MIDDLE_CHRONOTYPES;
    match midsleep {
        hour if hour < early || hour >= 18.0 => "an early type",
        hour if hour > late => "a late type",
        _ => "neither an early nor a late type",
    }
}

/// Against the owner's own mean, since a need that they have not given is not held against them.
fn recent_line(study: &PatternStudy) -> Option<String> {
    let recent = study.recent?;
    let against = match recent.usual.map(|usual| recent.mean - usual) {
        None => String::new(),
        Some(minutes) if minutes.abs() < LEAST_MINUTES => ", about your usual".to_owned(),
        Some(minutes) => format!(
            ", {} {} than usual",
            duration(minutes),
            if minutes > 0.0 { "more" } else { "less" }
        ),
    };
    Some(format!(
        "lately you slept {} a day{against}",
        duration(recent.mean)
    ))
}

fn debt_line(study: &PatternStudy) -> Option<String> {
    let need = duration(60.0 * study.need_hours?);
    let minutes = study.debt.minutes?;
    let side = if minutes > 0.0 { "short of" } else { "over" };
    Some(format!(
        "in all, you are {} {side} your need of {need} a day, over the latest {}",
        duration(minutes),
        so_many(study.debt.recorded, "recorded day")
    ))
}

fn regularity_remark(study: &PatternStudy) -> Option<String> {
    match (study.regularity.index, study.wear_unread) {
        (Some(_), Some(unread)) => Some(format!(
            "regularity takes the ring as worn all day, since {} on when it was off",
            unread_reason(unread)
        )),
        (Some(_), None) => None,
        (None, _) if study.times.is_of_trends => {
            Some("regularity takes each night's stages, which a Trends file lacks".to_owned())
        }
        (None, _) if study.lacks_stages => {
            Some("regularity takes each night's stages, which this data lacks".to_owned())
        }
        (None, _) => {
            let more = (LEAST_PAIRED_DAYS - study.regularity.paired_days).ceil() as usize;
            Some(format!(
                "regularity takes at least {} in a row",
                counted(more, "more day")
            ))
        }
    }
}

fn travel_remark(study: &ScheduleStudy, calendar: Calendar) -> Option<String> {
    let nights = counted(study.away.len(), "night");
    (!study.away.is_empty()).then(|| {
        format!(
            "the usual times leave out {nights} of travel ({})",
            calendar.dates(study.away.iter().copied())
        )
    })
}

fn shifts_remark(study: &ScheduleStudy) -> Option<String> {
    study.is_of_shifts().then(|| "your bedtimes do not follow these free days, as in shift work: give your days off as dates".to_owned())
}

/// Why social jetlag has no estimate, and whether more nights would help.
pub fn no_jetlag(study: &ScheduleStudy, free: &FreeDays) -> Option<(String, bool)> {
    let shortfall = study.schedule.social_jetlag.estimate.err()?;
    if matches!(free, FreeDays::Weekdays(weekdays) if weekdays.len() == 7) {
        return Some((
            "every day is free, so there are no workdays to compare".to_owned(),
            false,
        ));
    } else if let Some(remark) = shifts_remark(study) {
        return Some((remark, false));
    } else if study
        .schedule
        .usual
        .is_some_and(|usual| usual.midsleep.is_none())
    {
        return Some((
            "the middle of sleep takes the time to fall asleep, which these nights lack".to_owned(),
            false,
        ));
    }
    Some((reason(&MIDSLEEP, Lack::Short(shortfall)), true))
}

/// The measures by the names that a clinician knows them by.
pub fn measures_explained(study: &PatternStudy) -> Vec<String> {
    let schedule = &study.times.schedule;
    let regularity = study.regularity.index.map(|index| {
        format!("The Sleep Regularity Index is {index:.0}, where 100 is the same times every day. It has no medical threshold.")
    });
    let jetlag = schedule.social_jetlag.estimate.ok().map(|estimate| {
        format!(
            "Social jetlag is {} (95% interval {}).",
            signed(&TOTAL_SLEEP, estimate.value),
            signed_interval(&TOTAL_SLEEP, &estimate)
        )
    });
    let chronotype = schedule.chronotype.map(|midsleep| {
        format!("The middle of sleep on free days is {}, corrected for catching up (MSFsc) and assuming no alarm.", clock(midsleep))
    });
    [regularity, jetlag, chronotype]
        .into_iter()
        .flatten()
        .collect()
}
