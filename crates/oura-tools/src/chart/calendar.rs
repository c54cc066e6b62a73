//! The calendar: the values of `get_metrics`, as a heat map.

use oura_analysis::Metric;
use oura_chart::Body;
use oura_core::Days;
use oura_study::{Loaded, Statistic, TableQuestion, TableStudy};
use oura_words::measures::short_date;
use oura_words::prose::capital;
use oura_words::{Calendar, charts};

use super::{Figure, NO_DATA, read_metrics};
use crate::insights::request::Request;
use crate::request::ArgumentError;

pub(super) fn read(request: &mut Request) -> Result<TableQuestion, ArgumentError> {
    let metrics = read_metrics(
        &request.call,
        &[],
        1..=1,
        "exactly one of `metrics`, such as sleep_score",
    )?;
    Ok(TableQuestion {
        metrics,
        range: request.range(365)?,
        statistic: Statistic::Mean,
    })
}

pub(super) fn figure(study: &TableStudy, loaded: &Loaded, calendar: Calendar) -> Figure {
    let days = study.nights.days;
    let column = &study.columns[0];
    let has_values = column.series.extent(days).is_some();
    Figure {
        words: charts::of_calendar(study, calendar),
        body: if has_values {
            Body::Calendar(heat_map(loaded, column.metric, days))
        } else {
            NO_DATA
        },
        days,
        names: Vec::new(),
    }
}

pub fn heat_map(loaded: &Loaded, metric: &'static Metric, range: Days) -> oura_chart::Calendar {
    let readouts = range.iter().map(|day| {
        format!(
            "{}\n{}: {}",
            short_date(day),
            capital(metric.label),
            charts::readout(loaded, metric, day)
        )
    });
    oura_chart::Calendar {
        range,
        metric,
        values: loaded.series(metric, range),
        readouts: readouts.collect(),
    }
}
