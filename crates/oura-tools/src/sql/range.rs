//! The days that a query's tables hold.

use oura_core::{Days, EARLIEST_DAY};
use oura_source::Limit;
use oura_study::{Caveat, QueryCaveat};

use super::contents::PULSE_TABLES;
use super::dates::named_days;
use super::needs::Needs;
use super::tables::{JOURNAL, JOURNAL_NOTES};
use crate::insights::request::Request;
use crate::request::ArgumentError;

const DEFAULT_DAYS: i64 = 365;
/// A day of heart rate is about a request to Oura.
const DEFAULT_HEART_RATE_DAYS: i64 = 31;

/// By default all of an export, since reading it costs little. On other sources the default follows
/// the query's dates.
pub(super) fn choose(
    request: &mut Request,
    sql: &str,
    needs: &Needs,
) -> Result<Days, ArgumentError> {
    let call = request.call.clone();
    let today = call.clock.today();
    let start = request.day("start_date")?;
    let end = request.day("end_date")?;
    let named = named_days(sql, today).filter(|_| !needs.tables.is_empty());
    let bounds = named
        .filter(|named| named.are_bounds)
        .map(|named| named.days);
    if let Some(named) = bounds
        && (start.is_some_and(|start| named.last < start)
            || end.is_some_and(|end| named.first > end))
    {
        return Err(ArgumentError(
            "The dates in the query lie outside start_date to end_date, which is all that the tables hold. Widen those, \
             or leave them out."
                .to_owned(),
        ));
    }
    if let Some(span) = call.source.history_with_tags() {
        let span = span.hull(
            call.journal
                .span()
                .filter(|_| needs.has(&JOURNAL) || needs.has(&JOURNAL_NOTES))
                .unwrap_or(span),
        );
        if bounds.is_some_and(|named| named.first > span.last) {
            request.add_caveat(Caveat::Limit(Limit::AfterEnd));
        }
        let last = end.unwrap_or(span.last.min(today));
        return request.range_to(
            (start.is_none() || request.ends_with_the_export()).then_some(last),
            Days { last, ..span }.count().max(1),
        );
    }
    let has_heart_rate = PULSE_TABLES.iter().any(|table| needs.has(table));
    let usual_days = if has_heart_rate {
        DEFAULT_HEART_RATE_DAYS
    } else {
        DEFAULT_DAYS
    };
    let usual = Days::ending(end.unwrap_or(today).min(today), usual_days);
    let Some(named) = named
        .map(|named| named.days)
        .filter(|named| start.is_none() && named.first < usual.first)
    else {
        let range = request.range(usual_days)?;
        if start.is_none() && bounds.is_none() && !needs.tables.is_empty() {
            request.add_caveat(Caveat::Query(QueryCaveat::TablesBegin(range.first)));
        }
        return Ok(range);
    };
    if has_heart_rate {
        return Err(ArgumentError(format!(
            "The query may mean days before {}, and older heart rate is read only when it is asked for, since each \
             day takes a request. Give start_date and end_date.",
            usual.first
        )));
    }
    request.range(
        Days {
            first: named.first.max(EARLIEST_DAY),
            last: end.unwrap_or(today),
        }
        .count(),
    )
}
