//! A document as Oura sent it, with just enough read out of it to place it in time.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Collection, Dating, Moment};

/// What is wrong with a document, or with a page of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Oura's answer for {route} is unusable: {problem}.")]
pub struct Unreadable {
    pub route: &'static str,
    pub problem: &'static str,
}

/// Documents, oldest first.
pub type Documents = Arc<[Document]>;

/// An id that is safe as a segment of a path: `..`, `a/b` or an empty one would reach another
/// route.
#[derive(Clone, Copy, Debug)]
pub struct DocumentId<'a>(&'a str);

impl<'a> DocumentId<'a> {
    pub fn new(text: &'a str) -> Option<Self> {
        let plain = text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte));
        (plain && text.len() <= 200 && text.bytes().any(|byte| byte.is_ascii_alphanumeric()))
            .then_some(Self(text))
    }

    pub fn as_str(self) -> &'a str {
        self.0
    }
}

/// A place in the order of a collection. It is the same in every process, whatever order Oura
/// answers in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position(
    /// Unix seconds: of the instant, or of 00:00 UTC on the day.
    i64,
    /// The order within that second or day.
    i64,
    /// The id, if there is one.
    String,
);

impl Position {
    /// Before every document of `day`.
    pub fn of_day(day: Date) -> Self {
        Self::of_second(day.duration_since(jiff::civil::date(1970, 1, 1)).as_secs())
    }

    /// Before every row from that second on.
    pub fn of_instant(instant: Timestamp) -> Self {
        Self::of_second(instant.as_second())
    }

    /// The `index`th of a list whose own dates and ids cannot be relied on.
    pub fn of_index(index: usize) -> Self {
        Self(0, index as i64, String::new())
    }

    fn of_second(second: i64) -> Self {
        Self(second, 0, String::new())
    }

    /// The earliest position on this one's day or second that still comes after `previous`.
    ///
    /// A list that goes on from there finds a document even if it has since come back with a new id
    /// or time.
    pub fn boundary_after(self, previous: &Self) -> Self {
        let coarser = [Self::of_second(self.0), Self(self.0, self.1, String::new())];
        coarser
            .into_iter()
            .find(|position| position > previous)
            .unwrap_or(self)
    }

    pub fn instant(&self) -> Timestamp {
        Timestamp::from_second(self.0).unwrap_or(Timestamp::UNIX_EPOCH)
    }

    pub fn day(&self) -> Date {
        Offset::UTC.to_datetime(self.instant()).date()
    }
}

#[derive(Clone, Debug)]
pub struct Document {
    collection: &'static Collection,
    /// Kept as text: a tenth of the memory of a parsed tree, and nothing can be lost.
    json: Box<RawValue>,
    position: Position,
    end_day: Option<Date>,
    moment: Option<Moment>,
}

impl Document {
    /// Fails for a document that cannot be dated: leaving it out would make a reply silently
    /// partial.
    pub fn new(collection: &'static Collection, json: Box<RawValue>) -> Result<Self, Unreadable> {
        let unreadable = |problem| Unreadable {
            route: collection.route,
            problem,
        };
        let fields: HashMap<&str, &RawValue> = serde_json::from_str(json.get())
            .map_err(|_| unreadable("a document is not a JSON object"))?;
        let text = |name: &str| serde_json::from_str::<String>(fields.get(name)?.get()).ok();
        let date = |name: &str| Pieces::parse(&text(name)?).ok().map(|pieces| pieces.date());
        let moment = collection
            .moment
            .and_then(text)
            .and_then(|text| Moment::parse(&text).ok());
        let start = match collection.dating {
            Dating::Day => date("day").map(Position::of_day),
            Dating::Span { .. } => date("start_day").map(Position::of_day),
            Dating::Instant => moment.map(|moment| Position::of_instant(moment.instant)),
            Dating::Undated => Some(Position::default()),
        };
        let Position(second, ..) =
            start.ok_or_else(|| unreadable("a document has no readable date"))?;
        let order = moment.map_or(0, |moment| moment.instant.as_millisecond().max(0));
        let (position, end_day) = (
            Position(second, order, text("id").unwrap_or_default()),
            date("end_day"),
        );
        Ok(Self {
            collection,
            json,
            position,
            end_day,
            moment,
        })
    }

    /// A document that was made here and not received.
    pub fn from_value(
        collection: &'static Collection,
        value: &serde_json::Value,
    ) -> Result<Self, Unreadable> {
        let unreadable = |_| Unreadable {
            route: collection.route,
            problem: "a document is not JSON",
        };
        Self::new(
            collection,
            serde_json::value::to_raw_value(value).map_err(unreadable)?,
        )
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn id(&self) -> Option<&str> {
        Some(self.position.2.as_str()).filter(|id| !id.is_empty())
    }

    /// Its `day`, or the `start_day` of a span.
    pub fn day(&self) -> Date {
        self.position.day()
    }

    pub fn end_day(&self) -> Option<Date> {
        self.end_day
    }

    /// The time in the collection's `moment` field.
    pub fn instant(&self) -> Option<Timestamp> {
        self.moment.map(|moment| moment.instant)
    }

    /// That time with the wearer's offset, where the collection records one.
    pub fn local_moment(&self) -> Option<Moment> {
        self.moment.filter(|_| self.collection.local_moment)
    }

    /// As it was received.
    pub fn json(&self) -> &str {
        self.json.get()
    }

    /// Reads the whole document as a `Value`, or some of its fields as a struct.
    pub fn view<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Unreadable> {
        serde_json::from_str(self.json.get()).map_err(|_| Unreadable {
            route: self.collection.route,
            problem: "a field has an unexpected type",
        })
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.json.get().len() + self.position.2.len()
    }
}
