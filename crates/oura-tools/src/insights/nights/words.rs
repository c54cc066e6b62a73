//! The course of the nights in words.

use oura_analysis::{Course, Profile};
use oura_core::phrases::{counted, some_of};

use super::{Compared, NightsStudy};
use crate::text::wording::{clock, duration, sentences};

pub const METHOD: &str = "The night runs from bedtime (0%) to getting up (100%), and the low point is its lowest half \
    hour of pulse. A waking is five minutes or more awake between two of sleep, and counts for the hour in which it \
    begins. Brief ones are normal, and mostly forgotten.";
const NO_PULSE: &str = "the data has no pulse through the night";
const NO_STAGES: &str = "the data has no stages over time, so wakings are not known";

/// "lowest at about 03:10, 52% of the way through the night"
pub fn low_point_in_words(profile: &Profile) -> Option<String> {
    let point = profile.low_point?;
    let time = point
        .hours
        .map(|hours| format!("at about {}, ", clock(hours)))
        .unwrap_or_default();
    Some(format!(
        "lowest {time}{:.0}% of the way through the night",
        point.percent
    ))
}

/// "2.1 wakings a night, for 18 min in all"
pub fn wakings_in_words(profile: &Profile) -> Option<String> {
    let (wakings, minutes) = profile.wakings.zip(profile.minutes_awake)?;
    Some(format!(
        "{wakings:.1} wakings a night, for {} in all",
        duration(minutes)
    ))
}

impl NightsStudy<'_> {
    pub fn summary(&self) -> String {
        match &self.compared {
            Compared::All(_) if self.nights.nights_present == 0 => {
                format!(
                    "There is no night with known times in {}.",
                    self.nights.days
                )
            }
            Compared::All(profile) => {
                let nights = counted(profile.measured_nights.max(profile.staged_nights), "night");
                let mut said = usual(profile);
                if profile.measured_nights + profile.staged_nights > 0 {
                    said[0] = format!("over {nights} from {}, {}", self.nights.days, said[0]);
                }
                sentences(said)
            }
            Compared::One {
                night: Ok(night),
                others,
                usual,
                ..
            } => sentences([low_point(night, others, usual), wakings(night, usual)]),
            Compared::One {
                night: Err(why),
                usual: profile,
                ..
            } => {
                let [pulse, wakings] = usual(profile);
                sentences([
                    why.clone(),
                    format!("on the other nights, {pulse}"),
                    wakings,
                ])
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
                let times = times.map(|(with, without)| {
                    format!(
                        " By the clock, the pulse was lowest at about {} against {}.",
                        clock(with),
                        clock(without)
                    )
                });
                study.summary() + &times.unwrap_or_default()
            }
        }
    }
}

fn usual(profile: &Profile) -> [String; 2] {
    let pulse = profile
        .low_point
        .zip(low_point_in_words(profile))
        .map(|(point, when)| {
            let start = profile.pulse[0]
                .map(|bpm| format!("began at {bpm:.0} bpm and "))
                .unwrap_or_default();
            format!("the pulse {start}was {when}, at {:.0} bpm", point.bpm)
        });
    let wakings = wakings_in_words(profile).map(|words| {
        format!(
            "there were {words}{}",
            commonest_hour(profile).unwrap_or_default()
        )
    });
    [
        pulse.unwrap_or(NO_PULSE.to_owned()),
        wakings.unwrap_or(NO_STAGES.to_owned()),
    ]
}

/// Some hour is always the commonest, so this says whether it stands out from the others.
fn commonest_hour(profile: &Profile) -> Option<String> {
    // An hour that is in bed on few nights can have any share.
    let mut hours = Vec::from_iter(
        profile
            .hours
            .iter()
            .filter(|hour| hour.woken > 0 && 2 * hour.nights >= profile.staged_nights),
    );
    hours.sort_by(|a, b| b.percent_woken().total_cmp(&a.percent_woken()));
    let commonest = hours.first()?;
    let (hour, percent) = (commonest.hour, commonest.percent_woken());
    let typical = hours[1..]
        .get(hours.len() / 3)
        .map_or(0.0, |other| other.percent_woken());
    let standard_error = (percent * (100.0 - percent) / commonest.nights as f64).sqrt();
    Some(match percent - typical > 2.0 * standard_error {
        true => format!(", most often in the hour from {hour:02}:00 ({percent:.0}% of nights)"),
        false => format!(
            ", spread over the night with no hour that stands out (at most {percent:.0}% of nights, from {hour:02}:00)"
        ),
    })
}

fn low_point(night: &Course, others: &[Course], usual: &Profile) -> String {
    let Some(point) = night.low_point else {
        return format!(
            "the night that ended on {} has too little pulse through it to tell a low point",
            night.day
        );
    };
    let opening = format!(
        "in the night that ended on {}, the pulse was lowest at {} ({:.0} bpm), {:.0}% of the way through",
        night.day,
        clock(night.hours_at(point.seconds)),
        point.bpm,
        point.percent
    );
    let Some(usually) = usual.low_point else {
        return opening;
    };
    let percents = Vec::from_iter(
        others
            .iter()
            .filter_map(|other| Some(other.low_point?.percent)),
    );
    let (side, beyond) = match point.percent > usually.percent {
        true => (
            "late",
            percents
                .iter()
                .filter(|other| **other >= point.percent)
                .count(),
        ),
        false => (
            "early",
            percents
                .iter()
                .filter(|other| **other <= point.percent)
                .count(),
        ),
    };
    format!(
        "{opening}, against a usual {:.0}% and {:.0} bpm. It came at least as {side} on {beyond} of {}",
        usually.percent,
        usually.bpm,
        counted(percents.len(), "other night")
    )
}

fn wakings(night: &Course, usual: &Profile) -> String {
    let Some(wakings) = &night.wakings else {
        return NO_STAGES.to_owned();
    };
    let each = wakings.iter().map(|waking| {
        format!(
            "{} for {}",
            clock(night.hours_at(waking.from)),
            duration((waking.to - waking.from) / 60.0)
        )
    });
    let own = match wakings.len() {
        0 => "there was no waking".to_owned(),
        count => format!(
            "it had {} (at {})",
            counted(count, "waking"),
            some_of(each, 5)
        ),
    };
    own + &wakings_in_words(usual)
        .map(|words| format!(", against a usual {words}"))
        .unwrap_or_default()
}
