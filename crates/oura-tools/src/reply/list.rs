//! Puts a list reply together: what was really queried, the notes, and as many rows as the budget
//! allows.
//!
//! Oura promises no order, so nothing from a request can be given out until its last page is in. A
//! range is therefore read in parts that grow in length, several side by side, and consumed oldest
//! first until the reply is full or time is up. A `next_token` holds the range and the position of
//! the first record not yet given. It needs no state in the server, and data that arrives between
//! two replies shifts nothing.

use jiff::civil::Date;
use oura_core::sanitise::visible;
use oura_core::{Days, Position, TimeRange, shift};
use oura_source::SourceKind;
use oura_words::caveats::irregular_days;
use serde_json::{Map, Value, json};

use super::cursor::{Cursor, digest};
use super::page::{Page, Row};
use super::{DateRange, Expected, ListFields, ListReply, Pick, Reply, Size, gaps};
use crate::call::Call;
use crate::request::{ArgumentError, Resolved, resolve_days};

/// The arguments that choose a range.
const RANGE_ARGS: [&str; 5] = [
    "start_date",
    "end_date",
    "start_datetime",
    "end_datetime",
    "night",
];

/// What a tool adds to the envelope about the rows that are in it.
#[derive(Default)]
pub struct Additions {
    pub fields: ListFields,
    pub notes: Vec<String>,
}

impl From<ListFields> for Additions {
    fn from(fields: ListFields) -> Self {
        Self {
            fields,
            notes: Vec::new(),
        }
    }
}

pub struct List<'a> {
    pub call: &'a Call,
    args: Map<String, Value>,
    notes: Vec<String>,
    uses_zone: bool,
    /// What a `next_token` is valid for.
    scope: String,
    /// The digest of the range arguments, and the range in Unix seconds.
    pinned: (u32, [i64; 2]),
    from: Option<Position>,
    /// The days that lie wholly within the range.
    days: Option<Days>,
    /// The days that it touches.
    touched: Option<Days>,
    /// Whether positions are instants and not days.
    timed: bool,
    expected: Option<Expected>,
    terminal_columns: &'static [Pick],
}

impl<'a> List<'a> {
    pub fn new(call: &'a Call) -> Self {
        // A token of the API's holds while the export stands in.
        let source = if call.source.stands_in_for.is_some() {
            SourceKind::Api
        } else {
            call.source.kind
        };
        Self {
            call,
            args: Map::new(),
            notes: Vec::new(),
            uses_zone: false,
            scope: format!("{} {}", call.tool, source.name()),
            pinned: (0, [0, 0]),
            from: None,
            days: None,
            touched: None,
            timed: false,
            expected: None,
            terminal_columns: &[],
        }
    }

    pub fn arg(&mut self, name: &str, value: impl Into<Value>) {
        self.args.insert(name.to_owned(), value.into());
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(visible(&note.into()));
    }

    pub fn show_in_terminal(&mut self, columns: &'static [Pick]) {
        self.terminal_columns = columns;
    }

    /// Makes the reply name the wearer's zone.
    pub fn use_zone(&mut self) {
        self.uses_zone = true;
    }

    /// Declares that rows are cut up by `rule`, so that a `next_token` made under another rule is
    /// refused.
    pub fn cut_by(&mut self, rule: &str) {
        self.scope = format!("{} {rule}", self.scope);
    }

    /// Makes the reply report the days that have no row which `fills_day`.
    pub fn expect(&mut self, expected: Expected) {
        self.expected = Some(expected).filter(|_| self.call.source.has_true_dates());
        let today = self.call.clock.today();
        self.uses_zone |= self
            .days
            .is_some_and(|days| days.first <= days.last && (self.timed || days.last >= today));
    }

    /// Where a `next_token` says to go on.
    pub fn from(&self) -> Option<&Position> {
        self.from.as_ref()
    }

    /// The days that the call asks for.
    pub fn days(&mut self) -> Result<Days, ArgumentError> {
        let Days { first, last } = self.adopt(resolve_days(&self.call.args, &self.call.clock)?);
        let [first, last] = self
            .pin([first, last].map(Position::of_day))?
            .map(|bound| bound.day());
        self.arg("start_date", first.to_string());
        self.arg("end_date", last.to_string());
        self.touched = Some(Days { first, last });
        Ok(*self.days.insert(Days { first, last }))
    }

    /// The window that the call asks for: `resolved`, unless a `next_token` has pinned an earlier
    /// reading of it.
    pub fn times(&mut self, resolved: Resolved<TimeRange>) -> Result<TimeRange, ArgumentError> {
        let TimeRange { start, end } = self.adopt(resolved);
        let [start, end] = self
            .pin([start, end].map(Position::of_instant))?
            .map(|bound| bound.instant());
        self.arg("start_datetime", self.call.clock.local(start));
        self.arg("end_datetime", self.call.clock.local(end));
        let clock = &self.call.clock;
        let touched = clock.days_touched(TimeRange { start, end });
        let whole = clock.whole_days(touched);
        let first = shift(touched.first, i64::from(whole.start < start));
        let last = shift(touched.last, -i64::from(end < whole.end.min(clock.now)));
        self.touched = Some(Days {
            first: touched.first,
            last: touched.last,
        });
        (self.days, self.timed) = (Some(Days { first, last }), true);
        Ok(TimeRange { start, end })
    }

    fn adopt<T>(&mut self, resolved: Resolved<T>) -> T {
        self.uses_zone |= resolved.used_zone;
        self.notes.extend(resolved.notes);
        resolved.range
    }

    /// A token goes with the arguments as first written, with the `args` of its reply, or with no
    /// range at all.
    fn pin(&mut self, bounds: [Position; 2]) -> Result<[Position; 2], ArgumentError> {
        let written = RANGE_ARGS.map(|name| self.call.args.text(name));
        self.pinned = (
            digest(json!(written).to_string().as_bytes()),
            bounds.each_ref().map(|bound| bound.instant().as_second()),
        );
        let Some(token) = self.call.args.text("next_token") else {
            return Ok(bounds);
        };
        let Cursor(first_written, seconds, from) = Cursor::decode(token, &self.scope)?;
        if first_written != self.pinned.0
            && seconds != self.pinned.1
            && written.iter().any(Option::is_some)
        {
            return Err(Cursor::mismatch());
        }
        (self.pinned, self.from) = ((first_written, seconds), Some(from));
        Ok(seconds.map(|second| {
            Position::of_instant(jiff::Timestamp::from_second(second).unwrap_or_default())
        }))
    }

    /// The reply for `page`, less any rows that do not fit.
    pub fn finish<X>(self, page: Page<X>) -> Reply {
        self.finish_with(page, |_| Additions::default())
    }

    /// `additions` is asked again whenever rows are left out, so that it never speaks of one that
    /// is not there.
    pub fn finish_with<X>(
        self,
        mut page: Page<X>,
        additions: impl Fn(&Page<X>) -> Additions,
    ) -> Reply {
        let cuts = self.call.takes("next_token");
        loop {
            let mut reply = self.envelope(&page, additions(&page));
            let excess =
                (Size::of(&reply) + page.size).saturating_sub(Size::limit(self.call.reply_tokens));
            if excess == Size::default() || !cuts || !page.shed(excess) {
                reply.data = page.rows.into_iter().map(|row| row.value).collect();
                return Reply::List(Box::new(reply));
            }
        }
    }

    /// Everything but the rows.
    fn envelope<X>(&self, page: &Page<X>, additions: Additions) -> ListReply {
        let mut notes = [
            self.call.source_notes(self.touched),
            self.notes.clone(),
            additions.notes,
        ]
        .concat();
        let irregular = page.rows.iter().flat_map(|row| {
            row.irregularities
                .iter()
                .map(|kind| (*kind, row.position.day()))
        });
        notes.extend(irregular_days(
            irregular.filter(|_| self.call.source.has_true_dates()),
            self.call.clock.today(),
        ));
        notes.extend(self.gap_notes(page));
        notes.extend(self.zone_note(&page.rows));
        if page.next.is_some() {
            let why = match (page.out_of_time, self.call.source.client()) {
                (true, Some(_)) => "Oura is slow",
                (true, None) => "time ran out",
                (false, _) => "the reply is full",
            };
            notes.push(format!("Partial, as {why}. The newest records are still to come: call again with next_token."));
        }
        let (written, seconds) = self.pinned;
        let of_rows = page
            .rows
            .iter()
            .map(|row| Days::single(self.day_of(&row.position)))
            .reduce(Days::hull);
        let days = of_rows
            .filter(|_| self.from.is_some() || page.next.is_some())
            .or(self.touched);
        let (source, sources) = self.call.sources(days);
        ListReply {
            tool: self.call.tool,
            args: self.args.clone(),
            source,
            sources,
            count: page.rows.len(),
            truncated: page.next.is_some(),
            next_token: page
                .next
                .clone()
                .map(|next| Cursor(written, seconds, next).encode(&self.scope)),
            history: self.call.source.history().map(DateRange::from),
            timezone: self.uses_zone.then(|| self.call.clock.zone_name()),
            fields: additions.fields,
            notes,
            data: Vec::new(),
            is_past_the_export: self
                .touched
                .is_none_or(|days| days.first > self.call.source.known_days().last),
            terminal_columns: self.terminal_columns,
        }
    }

    /// Each day is reported by the one reply that finishes it.
    fn gap_notes<X>(&self, page: &Page<X>) -> Vec<String> {
        let (Some(expected), Some(days)) = (self.expected, self.days) else {
            return Vec::new();
        };
        let filled = page
            .rows
            .iter()
            .filter(|row| row.fills_day)
            .map(|row| self.day_of(&row.position))
            .collect();
        gaps::notes(self.call, expected, self.of_this_reply(days, page), &filled)
    }

    fn day_of(&self, position: &Position) -> Date {
        if self.timed {
            self.call.clock.day_of(position.instant())
        } else {
            position.day()
        }
    }

    /// Those of `days` that this reply finishes.
    fn of_this_reply<X>(&self, days: Days, page: &Page<X>) -> Days {
        days.overlap(Days {
            first: self
                .from
                .as_ref()
                .map_or(days.first, |from| self.day_of(from)),
            last: page
                .next
                .as_ref()
                .map_or(days.last, |next| shift(self.day_of(next), -1)),
        })
    }

    fn zone_note(&self, rows: &[Row]) -> Option<String> {
        rows.iter()
            .rev()
            .filter(|_| self.uses_zone)
            .find_map(|row| self.call.zone_disagreement(row.local_moment?))
    }
}
