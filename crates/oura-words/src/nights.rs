//! When the owner wakes, and how the pulse runs through a night.

use oura_analysis::metric::{BEDTIME, SLEEP_SCORE, TOTAL_SLEEP, WAKE_TIME, clock};
use oura_analysis::{Course, Profile, UsualLowPoint, Waking};
use oura_study::{Compared, NightStudy, NightsStudy, PulseShape, busiest_hour};

use crate::calendar::Calendar;
use crate::effect;
use crate::lacks::no_night;
use crate::measures::duration;
use crate::prose::{self, times, word_count};
use crate::told::Told;

const NO_PULSE: &str = "the data has no pulse through the night";
const NO_STAGES: &str = "the data has no stages over time, so wakings are not known";

pub fn told(study: &NightsStudy, calendar: Calendar) -> Told {
    match &study.compared {
        Compared::All(_) if study.nights.present == 0 => Told::new([format!(
            "there is no night with known times {}",
            calendar.during(study.nights.days)
        )])
        .with_caveats(&study.caveats),
        Compared::All(profile) => told_usual(profile)
            .about(study.nights.days)
            .with_caveats(&study.caveats),
        Compared::One {
            day,
            night,
            absence,
            usual,
        } => {
            let told = match (night, absence) {
                (Some(night), _) => told_night(night, usual, calendar),
                (None, Some(absence)) => no_night(absence, calendar),
                (None, None) => Told::new([format!(
                    "the times of your sleep {} are missing or implausible",
                    calendar.night(*day)
                )]),
            };
            told.with_caveats(&study.caveats)
        }
        Compared::ByFactor {
            study,
            with,
            without,
        } => {
            let times = with
                .low_point
                .zip(without.low_point)
                .and_then(|(with, without)| with.hours.zip(without.hours));
            let line = times.map(|(with, without)| {
                format!(
                    "by the clock, your pulse is lowest at about {} against {}",
                    clock(with),
                    clock(without)
                )
            });
            effect::told_with(study, line)
        }
    }
}

fn told_usual(profile: &Profile) -> Told {
    let wakings = profile.wakings.map(|count| {
        let hour = busiest_hour(profile)
            .map(|hour| format!(", most often in the hour from {:02}:00", hour.hour));
        format!(
            "you wake {} a night{}",
            how_many_times(count),
            hour.unwrap_or_default()
        )
    });
    let pulse = pulse_clause(profile);
    let told = match (wakings, pulse) {
        (Some(wakings), Some(pulse))
            if word_count(&wakings) + word_count(&pulse) < prose::MOST_HEADLINE_WORDS =>
        {
            Told::new([format!("{wakings}, and {pulse}")])
        }
        (Some(wakings), pulse) => {
            Told::new([wakings]).must_say([pulse.unwrap_or(NO_PULSE.to_owned())])
        }
        (None, Some(pulse)) => Told::new([pulse]).must_say([NO_STAGES.to_owned()]),
        (None, None) => {
            Told::new(["the data has neither stages nor a pulse through these nights".to_owned()])
        }
    };
    let awake = profile
        .minutes_awake
        .filter(|minutes| *minutes >= 0.5)
        .map(|minutes| {
            let spread = if busiest_hour(profile).is_none() {
                ", with no hour that stands out"
            } else {
                ""
            };
            format!(
                "your wakings add up to {} a night{spread}",
                duration(minutes)
            )
        });
    let dip = profile
        .low_point
        .zip(profile.pulse[0])
        .filter(|_| PulseShape::of(&profile.pulse) == PulseShape::Dip);
    let dip = dip.map(|(point, start)| {
        format!(
            "your pulse starts at {start:.0} bpm and reaches {:.0}, {}",
            point.bpm,
            place_in_the_night(point.percent)
        )
    });
    told.may_say(awake).may_say(dip)
}

fn how_many_times(mean: f64) -> String {
    if mean < 0.75 {
        "less than once".to_owned()
    } else {
        format!("about {}", times(mean.round() as usize))
    }
}

/// "your pulse is lowest at about 03:10"
pub(crate) fn pulse_clause(profile: &Profile) -> Option<String> {
    let point = profile.low_point?;
    Some(match (PulseShape::of(&profile.pulse), point.hours) {
        (PulseShape::FallsAllNight { from, to }, _) => {
            format!("your pulse falls all night, from {from:.0} to {to:.0} bpm")
        }
        (PulseShape::RisesAllNight { from, to }, _) => {
            format!("your pulse rises all night, from {from:.0} to {to:.0} bpm")
        }
        (PulseShape::Dip, Some(hours)) => format!("your pulse is lowest at about {}", clock(hours)),
        (PulseShape::Dip, None) => {
            format!("your pulse is lowest {}", place_in_the_night(point.percent))
        }
    })
}

fn place_in_the_night(percent: f64) -> &'static str {
    match percent {
        ..35.0 => "early in the night",
        35.0..=65.0 => "around the middle of the night",
        _ => "late in the night",
    }
}

/// Against the usual low point, for a night whose own is at `percent`.
pub(crate) fn against_usual(percent: f64, usual: &UsualLowPoint) -> String {
    let [early, late] = usual.middle_half;
    let side = match percent {
        _ if percent < early.min(usual.percent - 10.0) => "earlier in the night than usual",
        _ if percent > late.max(usual.percent + 10.0) => "later in the night than usual",
        _ => return "about when it usually is".to_owned(),
    };
    format!(
        "{side}, {percent:.0}% of the way through against {:.0}%",
        usual.percent
    )
}

fn told_night(night: &Course, usual: &Profile, calendar: Calendar) -> Told {
    let when = calendar.night(night.day);
    let woke = night.wakings.as_ref().map(|wakings| match wakings.len() {
        0 => format!("you did not wake {when}"),
        count => format!("you woke {} {when}", times(count)),
    });
    let lowest = night.low_point.map(|point| {
        format!(
            "your pulse was lowest at {}, at {:.0} bpm",
            clock(night.hours_at(point.seconds)),
            point.bpm
        )
    });
    let told = match (woke, lowest) {
        (Some(woke), Some(lowest)) => Told::new([format!("{woke}, and {lowest}")]),
        (Some(woke), None) => Told::new([woke]).must_say([NO_PULSE.to_owned()]),
        (None, Some(lowest)) => {
            Told::new([format!("{when}, {lowest}")]).must_say([NO_STAGES.to_owned()])
        }
        (None, None) => Told::new([format!("the data has neither stages nor a pulse {when}")]),
    };
    let timing = night
        .low_point
        .zip(usual.low_point)
        .map(|(point, usual)| format!("that was {}", against_usual(point.percent, &usual)));
    let awake = night.wakings.as_ref().and_then(|wakings| {
        let longest = wakings
            .iter()
            .max_by(|a, b| (a.to - a.from).total_cmp(&(b.to - b.from)))?;
        let usually = usual
            .minutes_awake
            .map(|minutes| format!(" against a usual {}", duration(minutes)));
        Some(format!(
            "you were awake for {}{}, longest from {}",
            duration(Waking::minutes_in(wakings)),
            usually.unwrap_or_default(),
            clock(night.hours_at(longest.from))
        ))
    });
    told.may_say(timing).may_say(awake)
}

/// One night's totals, as its chart has them.
pub fn told_totals(study: &NightStudy, calendar: Calendar) -> Told {
    if let Some(absence) = &study.absence {
        return no_night(absence, calendar);
    }
    let when = calendar.night(study.day);
    let mut headline = match study.value(&TOTAL_SLEEP) {
        Some(minutes) => format!("you slept {} {when}", duration(minutes)),
        None => format!("you were in bed {when}"),
    };
    if let (Some(_), Some(from), Some(to)) =
        (&study.night, study.value(&BEDTIME), study.value(&WAKE_TIME))
    {
        headline += &format!(", between {} and {}", clock(from), clock(to));
    }
    if let Some(score) = study.value(&SLEEP_SCORE) {
        headline += &format!(", for a sleep score of {score:.0}");
    }
    let low_point = study
        .night
        .as_ref()
        .zip(study.low_point)
        .map(|(night, point)| {
            let nearest_minute = night.instant(point.seconds + 30.0);
            let time = study.zone.to_datetime(nearest_minute).strftime("%H:%M");
            let usual = study
                .usual
                .as_ref()
                .and_then(|usual| usual.low_point)
                .map(|usual| format!(", {}", against_usual(point.percent, &usual)));
            format!(
                "your pulse was lowest around {time}{}",
                usual.unwrap_or_default()
            )
        });
    Told::new([headline])
        .may_say(low_point)
        .with_caveats(&study.caveats)
}
