//! Each caveat in words. One that changes the answer is a single sentence.

mod days;
mod factors;
mod source;

use jiff::civil::Date;
use oura_core::phrases::{counted, some_of};
use oura_core::sanitise::tag;
use oura_study::Caveat;

use crate::advice::Command;
use crate::calendar::Calendar;
use crate::factor::{subject, tags_with_nights};
use crate::lacks::unread_reason;
use crate::measures::duration;
use crate::prose::sentence;
use crate::told::Form;
use crate::{journal, query, spoken};
pub use days::irregular_days;
pub(crate) use factors::covariates;

/// Without its capital and its full stop. Nothing, if that form of answer has no use for it.
pub fn in_words(caveat: &Caveat, form: Form, calendar: Calendar) -> Option<String> {
    Some(match caveat {
        Caveat::Demo => "demo data: an invented wearer, not the user".to_owned(),
        Caveat::DemoLog => {
            "this is the demo, whose log is kept only until the server stops".to_owned()
        }
        Caveat::Sandbox => {
            "Oura's sandbox: these values and dates are made up, and mean nothing".to_owned()
        }
        Caveat::ExportEnds { last, is_passed } => source::export_end(*last, *is_passed, calendar),
        Caveat::Limit(limit) => source::limit(limit, calendar),
        Caveat::AnotherPersonsExport if form == Form::Report => return None,
        Caveat::AnotherPersonsExport => {
            "the imported export was not used, as its nights do not match this sign-in's: it seems to be another person's".to_owned()
        }
        Caveat::Lent(loan) => source::lent(loan, calendar),
        Caveat::Refused(refusal) => source::refused(refusal, form, calendar),
        Caveat::StandsIn(error) => {
            source::with_cause("your export stands in for Oura's API", error, form)
        }
        Caveat::ImportLosses(losses) => source::import_losses(*losses),

        Caveat::InTheFuture => format!(
            "these days are in the future: today is {}",
            calendar.date(calendar.today())
        ),
        Caveat::EndsToday => "the days after today are left out".to_owned(),
        Caveat::BeginsWithTheFirstRings => {
            "the days before 2015 are left out, as no ring has older data".to_owned()
        }
        Caveat::DataBegins(first) => format!("your data begins on {}", calendar.date(*first)),
        Caveat::OutsideTheRange(days) => {
            format!(
                "this leaves out {}, as the night after is not in the range",
                calendar.dates(days.iter().copied())
            )
        }
        Caveat::ZoneDisagrees { .. } | Caveat::JournalFault(_) | Caveat::ColumnRenamed(_)
            if form == Form::Report =>
        {
            return None;
        }
        Caveat::ZoneDisagrees { moment, zone } => format!(
            "the ring recorded {}, an offset that {zone} did not have then. Unless you were travelling, set OURA_MCP_TIMEZONE",
            moment.instant.display_with_offset(moment.offset)
        ),

        Caveat::NotExported(routes) => format!(
            "this lacks {}, which your export does not have for these days",
            source::routes(routes)
        ),
        Caveat::Unread { routes, error } => source::unread(routes, error, form),
        Caveat::RingUnchecked(error) => source::ring_unchecked(error, form),
        Caveat::RestModeUndated => {
            "this lacks rest mode, as one of its periods has no readable dates".to_owned()
        }
        Caveat::NotAllowedFor(unread, habits) => format!(
            "this cannot allow for {}, as {}",
            covariates(habits),
            unread_reason(*unread)
        ),
        Caveat::JournalFault(fault) => format!(
            "this lacks a journal. {}",
            journal::fault(fault).trim_end_matches('.')
        ),
        Caveat::JournalUnread { cells, rows } => source::journal_unread(cells, *rows, form),
        Caveat::ColumnRenamed(flag) => format!(
            "your journal no longer has a column that {flag} named. If you renamed it, run `{}` again",
            Command("journal add FILE")
        ),

        Caveat::Sparse { present, range } => {
            format!(
                "only {present} of the {} days {} have data",
                range.count(),
                calendar.during(*range)
            )
        }
        Caveat::Gaps { missing, range } => days::gaps(missing, *range, calendar),
        Caveat::OddDays { oddity, days, .. } => days::odd(*oddity, days, calendar),
        Caveat::NoNightToday { may_sync: true, .. } => {
            "last night is missing, and has probably not synced yet".to_owned()
        }
        Caveat::NoNightToday { .. } => "last night is not in your export".to_owned(),
        Caveat::Thin(metrics) => days::thin(metrics),
        Caveat::NightInParts(parts) => {
            format!(
                "the night was in parts, which are added up: {}",
                some_of(parts.iter().map(days::times), 3)
            )
        }
        Caveat::AdjoiningSleep(sleep) => format!(
            "another {} of sleep, {}, is not counted in the night",
            duration(sleep.minutes_asleep.unwrap_or_default()),
            days::times(sleep)
        ),
        Caveat::NoAmount(metric, days) => format!(
            "the log has {} of {} without an amount, which its means and totals leave out",
            counted(*days, "day"),
            metric.label
        ),
        Caveat::DoubtfulBlanks { metric, entered } => {
            journal::doubtful_blanks(metric, *entered, calendar)
        }

        Caveat::NewRing { days, may_explain } => days::equipment(
            "a new ring",
            calendar.dates(days.iter().copied()),
            *may_explain,
        ),
        Caveat::NewAlgorithm { days, may_explain } => days::equipment(
            "Oura's new sleep algorithm",
            calendar.dates(days.iter().copied()),
            *may_explain,
        ),
        Caveat::Travel { nights, trips, .. } => days::travel(*nights, trips, calendar),
        Caveat::Season => {
            "with under two years of data, the season may be part of the change".to_owned()
        }
        Caveat::DifferentSeasons => {
            "the two periods are in different seasons, which may play a part".to_owned()
        }
        Caveat::StagesUncertain => "sleep stages are the ring's least certain readings".to_owned(),
        Caveat::Scattered(metric) => format!(
            "your {} varied widely, as in shift work, so its average may be a time that never occurred",
            metric.label
        ),

        Caveat::Definition(factor) => factors::definition(factor)?,
        Caveat::TagsMerged(group) => format!(
            "{} stands for {}",
            tag(&group.name),
            tags_with_nights(&group.members, 4)
        ),
        Caveat::Companions {
            companions,
            may_explain,
        } => factors::companions(companions, *may_explain),
        Caveat::TaggedOnly { span, nights } => {
            format!(
                "tags count only while you were tagging: {} of {}",
                counted(*nights, "night"),
                calendar.span(*span)
            )
        }
        Caveat::AlwaysTagged => {
            "to set it against the time without any tags, give its dates instead".to_owned()
        }
        Caveat::NoTags { takes_entries } => format!(
            "you have no tags on these days, so only habits that the ring sees were tested; {}",
            crate::log::how_to_start(*takes_entries)
        ),
        Caveat::WorkoutMix(activities) => factors::workout_mix(activities),
        Caveat::Namesake(metric) => format!(
            "your journal has a column of that name too: ask for {}",
            metric.name
        ),
        Caveat::AlsoRecorded { word, nights } => {
            format!(
                "the ring itself recorded that before {nights} nights: ask for ring:{}",
                oura_core::sanitise::tag_name(word)
            )
        }
        Caveat::BlankIsNone(metric) => {
            format!("a day without an entry for {} counts as none", metric.label)
        }
        Caveat::MedianAtTheTop { metric, value } => format!(
            "most days had {} at its highest, {}, and are set against the rest",
            metric.label,
            spoken::value(metric, *value)
        ),
        Caveat::Linked { factor, metrics } => format!(
            "the link between {} and {} is partly built into how they are measured",
            subject(factor),
            some_of(metrics.iter().map(|metric| spoken::name(metric)), 2)
        ),
        Caveat::Follows { metric, is_higher } => format!(
            "it {}, which is allowed for",
            crate::factor::tends_to_follow(metric, *is_higher)
        ),
        Caveat::Pauses { habit, pauses } => format!(
            "this leaves out {}, when you seem not to have recorded {}",
            some_of(pauses.iter().map(|pause| calendar.span(*pause)), 2),
            subject(habit)
        ),

        Caveat::ClockNotation if form != Form::Reply => return None,
        Caveat::ClockNotation => {
            "in the fields, times are hours from midnight: -0.5 is 23:30".to_owned()
        }
        Caveat::Query(caveat) => query::caveat(caveat, calendar),
    })
}

/// Each as a sentence, for a reply that lists documents and has no summary.
pub fn as_notes(caveats: impl IntoIterator<Item = Caveat>, today: Date) -> Vec<String> {
    let words = caveats
        .into_iter()
        .filter_map(|caveat| in_words(&caveat, Form::Reply, Calendar::iso(today)));
    words.map(|words| sentence(&words)).collect()
}
