//! The doctor's findings on the time zone and on how fresh the data is. They give ages, and never a
//! measurement.

use oura_analysis::SleepPeriod;
use oura_core::{Document, Documents, Moment};
use oura_source::Clock;

use super::finding::Finding;
use super::finding::Grade::{Fine, Skipped, Warning};
use super::probes::RECENT_DAYS;

/// Heart rate syncs in the background, but can reach Oura late.
const STALE_HOURS: i64 = 48;

/// `is_set` says whether the zone comes from a setting, and not from the machine.
pub(super) fn zone(clock: &Clock, is_set: bool, sleeps: Option<&Documents>) -> Finding {
    let subject = "time zone";
    let zone = format!(
        "{} ({})",
        clock.zone_name(),
        if is_set { "as set" } else { "this machine's" }
    );
    let cure = "set OURA_MCP_TIMEZONE to your zone";
    match sleeps.and_then(|sleeps| sleeps.iter().rev().find_map(Document::local_moment)) {
        Some(Moment { instant, offset }) if clock.zone.to_offset(instant) == offset => {
            Fine.of(subject, format!("{zone}, which agrees with the newest sleep."))
        }
        Some(Moment { offset, .. }) if !is_set && clock.is_placeless() => Warning.of(
            subject,
            format!(
                "{zone}, so answers take UTC{offset} from the newest sleep. To follow daylight saving too, {cure}."
            ),
        ),
        Some(Moment { offset, .. }) => Warning
            .of(subject, format!("{zone}, but the newest sleep was at UTC{offset}. Unless that was a trip, {cure}.")),
        None if !is_set && clock.is_placeless() => {
            Warning.of(subject, format!("{zone}, as on most servers and in containers. If that is wrong, {cure}."))
        }
        None => Skipped.of(subject, format!("{zone}; no sleep of yours was read to compare it with.")),
    }
}

pub(super) fn newest_night(clock: &Clock, sleeps: Option<&Documents>) -> Finding {
    let subject = "freshness of sleep";
    let Some(sleeps) = sleeps else {
        return Skipped.of(subject, "Not checked.");
    };
    let is_night = |sleep: &&Document| {
        sleep
            .view::<SleepPeriod>()
            .is_ok_and(|period| period.is_long_sleep())
    };
    let age = match sleeps
        .iter()
        .rfind(is_night)
        .map(|night| clock.today().duration_since(night.day()).as_hours() / 24)
    {
        Some(..=0) => return Fine.of(subject, "The night that ended today has synced."),
        Some(1) => "The newest night ended yesterday".to_owned(),
        Some(days) => format!("The newest night ended {days} days ago"),
        None => format!("There is no night in the last {RECENT_DAYS} days"),
    };
    Warning.of(
        subject,
        format!("{age}. Sleep syncs only when the Oura app is opened: open it with the ring near."),
    )
}

pub(super) fn newest_pulse(clock: &Clock, samples: Option<&Documents>) -> Finding {
    let subject = "freshness of heart rate";
    let Some(samples) = samples else {
        return Skipped.of(subject, "Not checked.");
    };
    let cure = "Charge and wear the ring, and open the Oura app.";
    match samples
        .last()
        .and_then(Document::instant)
        .map(|instant| clock.now.duration_since(instant).as_hours())
    {
        Some(..2) => Fine.of(subject, "The newest sample is less than two hours old."),
        Some(hours @ ..STALE_HOURS) => {
            Fine.of(subject, format!("The newest sample is {hours} hours old."))
        }
        Some(hours) => Warning.of(
            subject,
            format!("The newest sample is {} days old. {cure}", hours / 24),
        ),
        None => Warning.of(subject, format!("There is no sample. {cure}")),
    }
}
