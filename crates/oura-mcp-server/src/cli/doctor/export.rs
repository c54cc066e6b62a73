//! The doctor's findings on an imported history. They give its age, and never a date or a
//! measurement.

use oura_analysis::SleepPeriod;
use oura_api::Progress;
use oura_core::collection::{self, SLEEP};
use oura_core::phrases::{counted, listed};
use oura_core::{Days, Window, days_between, shift};
use oura_source::{Clock, Source};
use oura_words::advice::explain_source;

use super::data;
use super::finding::Finding;
use super::finding::Grade::{Failure, Fine, Skipped, Warning};
use super::probes::RECENT_DAYS;

/// An export can take days to arrive.
const STALE_DAYS: i64 = 14;

pub(super) async fn examine(source: &Source, clock: &Clock, is_zone_set: bool) -> Vec<Finding> {
    let why = if source.gives_way {
        ", since no sign-in is stored"
    } else {
        ""
    };
    let mut findings = vec![
        Fine.of(
            "source",
            format!("Your own export{why}. To check your account, add --source api."),
        ),
        Skipped.of("reachability", "An export needs no network and no sign-in."),
    ];
    let (export, reader) = match (
        source.export(),
        source.reader(clock, Progress::default()).await,
    ) {
        (Some(export), Ok(reader)) => (export, reader),
        (_, reader) => {
            findings.extend(
                reader
                    .err()
                    .map(|error| Failure.of("history", explain_source(&error))),
            );
            return findings;
        }
    };
    if let Err(error) = export.check().await {
        findings.push(Failure.of("history", explain_source(&error)));
        return findings;
    }
    let (last, length) = (
        export.span().last,
        counted(export.span().count() as usize, "day"),
    );
    let age = days_between(last, clock.today()).max(0);
    let state = format!(
        "It spans {length}, and ends {} ago.",
        counted(age as usize, "day")
    );
    findings.push(match age > STALE_DAYS {
        true => Warning.of(
            "history",
            format!("{state} For recent days, import a newer export or sign in."),
        ),
        false => Fine.of("history", state),
    });
    let lacking = collection::ALL
        .into_iter()
        .filter(|each| export.coverage().extent(each).is_none())
        .map(|each| each.name());
    findings.push(match listed(lacking, "or") {
        lacking if lacking.is_empty() => Fine.of("collections", "The export has them all."),
        lacking => Warning.of("collections", format!("The export has no {lacking}.")),
    });
    let recent = Window::Days(Days {
        first: shift(last, -RECENT_DAYS),
        last,
    });
    findings.push(data::zone(
        clock,
        is_zone_set,
        reader
            .list(&SLEEP, recent, &SleepPeriod::FIELDS)
            .await
            .ok()
            .as_ref(),
    ));
    findings
}
