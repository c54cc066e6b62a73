//! `analyze_effect` with `since`: what followed the date on which something began.

use jiff::civil::Date;
use oura_analysis::{Metric, Since};
use oura_core::{Days, EARLIEST_DAY, shift};
use oura_study::{Adjust, MetricSince, SinceQuestion, SinceStudy};
use oura_words::grades::verdict_label;
use serde::Serialize;
use serde_json::Value;

use super::arguments;
use super::findings::{self, NightCounts, Standing, cell, rounded, secondary, secondary_remark};
use super::request::Request;
use crate::reply::{Block, Body, DateRange, Finding, InTerminal, Insight, number};
use crate::request::{ArgumentError, parse_day};

/// A small reply has room for about so many weekly means, of all metrics together.
const MOST_MEANS: i64 = 36;

#[derive(Serialize)]
struct SinceReply {
    #[serde(flatten)]
    nights: NightCounts,
    before: DateRange,
    /// What each of a finding's `weeks` is the mean of.
    weeks_start_date: Date,
    week_length_days: i64,
    pairing: &'static str,
}

#[derive(Serialize)]
struct SinceFields {
    mean_before: Value,
    mean_since: Value,
    #[serde(flatten)]
    standing: Standing,
    latest: crate::reply::Estimate,
    weeks: Vec<Option<Value>>,
}

pub(super) fn read(request: &mut Request) -> Result<SinceQuestion, ArgumentError> {
    let args = &request.call.args;
    if args.text("factor").is_some() || args.list("days").is_some() {
        return Err(ArgumentError(
            "Give only one of `factor`, `days` and `since`.".to_owned(),
        ));
    }
    if args.text("breakdown").is_some()
        || args.whole("lag").is_some()
        || matches!(arguments::adjust(args)?, Adjust::Listed(_))
    {
        return Err(ArgumentError(
            "`since` sets the time after a date against the time before, and so takes no `breakdown`, `lag` or habits \
             to `adjust` for. Leave them out, or give a `factor` in its place."
                .to_owned(),
        ));
    }
    let metrics = request.metrics(&oura_study::EffectQuestion::default_metrics())?;
    read_dates(request, metrics)
}

pub fn read_dates(
    request: &mut Request,
    metrics: Vec<&'static Metric>,
) -> Result<SinceQuestion, ArgumentError> {
    let last = request.last_day()?;
    let date =
        parse_day(&request.call.args, "since", &request.call.clock)?.map_or(last, |(day, _)| day);
    if !(EARLIEST_DAY..=last).contains(&date) {
        let end = if request.ends_with_the_export() {
            "the export's last day"
        } else {
            "the end of the range"
        };
        return Err(ArgumentError(format!(
            "`since` is {date}, but must be from {EARLIEST_DAY} to {end} ({last})."
        )));
    }
    request.echo("since", date.to_string());
    let range = request.range(
        Days {
            last,
            ..Since::days_before(date)
        }
        .count(),
    )?;
    if range.first > date {
        return Err(ArgumentError(format!(
            "`start_date` ({}) is after `since` ({date}), which leaves no days before it. Leave `start_date` out.",
            range.first
        )));
    }
    Ok(SinceQuestion {
        metrics,
        date,
        range,
    })
}

pub(super) fn reply(request: &Request, _: &SinceQuestion, study: &SinceStudy) -> Insight {
    let weeks = weeks(study);
    let figures = SinceReply {
        nights: study.nights.into(),
        before: study.before.into(),
        weeks_start_date: study.after.first,
        week_length_days: weeks.first().map_or(7, |week| week.count()),
        pairing: oura_words::since::PAIRING,
    };
    let body = Body::findings(
        study.tested,
        study
            .metrics
            .iter()
            .map(|each| describe(each, &weeks))
            .collect(),
    );
    let rows = weeks.iter().map(|week| {
        let cells = study.metrics.iter().map(|each| {
            (
                each.metric.label.to_owned(),
                cell(each.metric, each.series.mean(*week)),
            )
        });
        [("from".to_owned(), week.first.to_string().into())]
            .into_iter()
            .chain(cells)
            .collect()
    });
    request
        .reply(
            oura_words::since::told(study, request.calendar()),
            &figures,
            body,
        )
        .showing(vec![Block::Table(rows.collect())])
}

/// The days since, in weeks, or in stretches of several weeks where there would be too many.
fn weeks(study: &SinceStudy) -> Vec<Days> {
    let most = (MOST_MEANS / study.metrics.len() as i64).max(4);
    let length = 7 * ((study.after.count() - 1).max(0) / (7 * most) + 1);
    let firsts = study.after.iter().step_by(length as usize);
    firsts
        .map(|first| Days {
            first,
            last: shift(first, length - 1),
        })
        .collect()
}

fn describe(each: &MetricSince, weeks: &[Days]) -> Finding {
    let MetricSince { metric, since, .. } = each;
    let fields = SinceFields {
        mean_before: rounded(metric, since.mean_before),
        mean_since: rounded(metric, since.mean_since),
        standing: Standing::new(each.change, each.precedent),
        latest: secondary(metric, &since.latest),
        weeks: weeks
            .iter()
            .map(|week| Some(number(each.series.mean(*week)?, metric.places)))
            .collect(),
    };
    let mut shown = InTerminal::cells([
        ("mean_before", cell(metric, since.mean_before)),
        ("mean_since", cell(metric, since.mean_since)),
    ]);
    shown
        .remarks
        .extend(secondary_remark(metric, &since.latest).map(|remark| ("latest", remark)));
    // Either test can give the verdict.
    let mut finding = findings::describe(each.result()).with(&fields, shown);
    finding.verdict = since.verdict().name();
    finding.sureness = verdict_label(since.verdict()).to_owned();
    finding.borderline = since.stronger().is_borderline();
    if since.verdict().is_clear() {
        finding.detectable = None;
    }
    finding
}
