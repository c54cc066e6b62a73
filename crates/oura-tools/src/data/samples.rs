//! The rows of a time series as they are: all of a window, or only the newest.

use oura_api::MAX_REQUESTS;
use oura_core::{Collection, Position, TimeRange, Window, collection};
use oura_source::Reader;

use crate::ToolError;
use crate::call::Call;
use crate::reply::{Additions, List, Page, Part, Reply, Row, growing};
use crate::request::resolve_times;

/// With a clock change, 30 local days would be an hour more than Oura allows in one request.
pub(super) const LONGEST_PART_DAYS: i64 = 29;
const STALE_HOURS: i64 = 12;

pub(super) async fn battery(call: &Call) -> Result<Reply, ToolError> {
    let mut list = List::new(call);
    let windowed = has_window(call);
    let latest = call.args.flag("latest").unwrap_or(!windowed);
    let range = if latest && !windowed {
        None
    } else {
        Some(list.times(resolve_times(&call.args, &call.clock)?)?)
    };
    let (reader, collection) = (call.reader().await?, &collection::RING_BATTERY_LEVEL);
    match range {
        Some(range) if !latest => all(call, list, &reader, collection, range).await,
        _ => newest(call, list, &reader, collection, range).await,
    }
}

pub(super) fn has_window(call: &Call) -> bool {
    ["start_datetime", "end_datetime", "next_token"]
        .iter()
        .any(|name| call.args.text(name).is_some())
}

pub(super) async fn all(
    call: &Call,
    list: List<'_>,
    reader: &Reader<'_>,
    collection: &'static Collection,
    range: TimeRange,
) -> Result<Reply, ToolError> {
    let read = |part: TimeRange| async move {
        let documents = reader.list(collection, Window::Times(part), &[]).await?;
        Ok(Part::from(
            documents
                .iter()
                .map(Row::of)
                .collect::<Result<Vec<_>, _>>()?,
        ))
    };
    let parts = parts(
        call,
        range,
        list.from(),
        growing(2, MAX_REQUESTS, LONGEST_PART_DAYS),
    );
    let parts = parts
        .into_iter()
        .map(|part| (Position::of_instant(part.start), read(part)))
        .collect();
    let page = Page::read(call, list.from(), 1, parts).await?;
    Ok(list.finish_with(page, |page| note_if_empty(call, page)))
}

/// The newest row in `range`, or of all.
pub(super) async fn newest(
    call: &Call,
    mut list: List<'_>,
    reader: &Reader<'_>,
    collection: &'static Collection,
    range: Option<TimeRange>,
) -> Result<Reply, ToolError> {
    list.arg("latest", true);
    // Oura's own `latest` takes no window, so a window is searched from its end.
    let windows = range.map_or_else(
        || vec![Window::Latest],
        |range| {
            parts(call, range, None, std::iter::repeat(14))
                .into_iter()
                .rev()
                .map(Window::Times)
                .collect()
        },
    );
    let mut rows = Vec::new();
    for window in windows {
        if let Some(document) = reader.list(collection, window, &[]).await?.last() {
            let age = call
                .clock
                .now
                .duration_since(document.position().instant())
                .as_hours();
            if range.is_none() && age >= STALE_HOURS {
                let why = if call.source.may_sync() {
                    "the ring has sent"
                } else {
                    "the export has"
                };
                list.note(format!("This is {age} hours old: {why} nothing newer."));
            }
            rows.push(Row::of(document)?);
            break;
        }
    }
    Ok(list.finish_with(Page::from(rows), |page| note_if_empty(call, page)))
}

pub(super) fn note_if_empty(call: &Call, page: &Page) -> Additions {
    let note = match call.source.may_sync() {
        false => "The export has no samples for that time.",
        true => {
            "There are no samples: the ring was not worn, or they have not reached Oura, which can take days."
        }
    };
    Additions {
        notes: Vec::from_iter(
            (page.rows.is_empty() && page.next.is_none()).then(|| note.to_owned()),
        ),
        ..Additions::default()
    }
}

/// What remains of `range` after `from`, cut at the wearer's midnights so that no hour or day is in
/// two parts.
pub(super) fn parts(
    call: &Call,
    range: TimeRange,
    from: Option<&Position>,
    days: impl Iterator<Item = i64>,
) -> Vec<TimeRange> {
    if !call.source.has_true_dates() {
        return vec![range];
    }
    let start = from.map_or(range.start, |from| {
        from.instant().clamp(range.start, range.end)
    });
    let touched = call.clock.days_touched(TimeRange { start, ..range });
    let clip = |whole: TimeRange| TimeRange {
        start: whole.start.max(start),
        end: whole.end.min(range.end),
    };
    touched
        .split(days)
        .map(|part| clip(call.clock.whole_days(part)))
        .collect()
}
