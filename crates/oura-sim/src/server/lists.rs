//! The data routes: which documents a query matches, and how they are projected and paged.

use jiff::civil::Date;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp, ToSpan};
use serde_json::{Value, json};

use super::reply::Reply;
use super::{Bounds, Params};
use crate::Wearer;

const TOKEN_PREFIX: &str = "oura-page-";

pub(super) struct Route {
    pub name: &'static str,
    pub scope: &'static str,
    /// The field that the date filter acts on under `Bounds::UtcInstant`.
    key: &'static str,
}

impl Route {
    pub fn is_timed(&self) -> bool {
        matches!(self.name, "heartrate" | "ring_battery_level")
    }
}

const fn route(name: &'static str, scope: &'static str, key: &'static str) -> Route {
    Route { name, scope, key }
}

static ROUTES: [Route; 18] = [
    route("daily_sleep", "daily", "day"),
    route("daily_readiness", "daily", "day"),
    route("daily_stress", "daily", "day"),
    route("sleep_time", "daily", "day"),
    route("daily_activity", "daily", "timestamp"),
    route("sleep", "daily", "bedtime_start"),
    route("rest_mode_period", "daily", "start_time"),
    route("daily_resilience", "stress", "day"),
    route("daily_spo2", "spo2", "day"),
    route("daily_cardiovascular_age", "heart_health", "day"),
    route("vO2_max", "heart_health", "timestamp"),
    route("workout", "workout", "start_datetime"),
    route("session", "session", "start_datetime"),
    route("enhanced_tag", "tag", "start_time"),
    route("heartrate", "heartrate", "timestamp"),
    route("ring_battery_level", "ring_configuration", "timestamp"),
    route("ring_configuration", "ring_configuration", ""),
    route("personal_info", "personal", ""),
];

/// The route and document id in what follows `usercollection/`.
pub(super) fn find_route(path: &str) -> Result<(&'static Route, Option<&str>), Reply> {
    let (name, id) = path
        .split_once('/')
        .map_or((path, None), |(name, id)| (name, Some(id)));
    let has_ids = |route: &Route| !route.is_timed() && route.name != "personal_info";
    let found = ROUTES
        .iter()
        .find(|route| route.name == name && (id.is_none() || has_ids(route)));
    found
        .map(|route| (route, id))
        .ok_or_else(|| Reply::detail(404, "Not Found"))
}

/// A date is 00:00, and a time without an offset is UTC.
fn instant(text: &str) -> Option<Timestamp> {
    let pieces = Pieces::parse(text).ok()?;
    let civil = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    pieces
        .to_numeric_offset()
        .unwrap_or(Offset::UTC)
        .to_timestamp(civil)
        .ok()
}

pub(super) fn utc_date(instant: Timestamp) -> Date {
    Offset::UTC.to_datetime(instant).date()
}

/// The window that a query names. It ends now and lasts a day unless told otherwise.
pub(super) fn window(route: &Route, params: &Params) -> Result<(Timestamp, Timestamp), Reply> {
    let [start, end] = if route.is_timed() {
        ["start_datetime", "end_datetime"]
    } else {
        ["start_date", "end_date"]
    };
    let read = |name: &str| {
        params
            .get(name)
            .map(|text| instant(text).ok_or_else(|| Reply::invalid(name, "invalid date format")))
            .transpose()
    };
    let end = read(end)?.unwrap_or_else(Timestamp::now);
    let start = read(start)?.unwrap_or_else(|| end.checked_sub(24.hours()).unwrap_or(end));
    if start > end {
        return Err(Reply::detail(400, "Start time is greater than end time"));
    }
    if route.is_timed() && end.duration_since(start) > SignedDuration::from_hours(30 * 24) {
        return Err(Reply::detail(
            400,
            "Timerange between start and endtime has to be less than or equal to 30 days",
        ));
    }
    Ok((start, end))
}

/// An authorised request for data, with all that answering it needs.
pub(super) struct Listing {
    pub route: &'static Route,
    pub id: Option<String>,
    pub params: Params,
    pub wearer: Wearer,
    pub fixed: Option<Vec<Value>>,
    pub bounds: Bounds,
    pub page_size: usize,
    pub newest_first: bool,
    pub omit_last_token: bool,
}

impl Listing {
    pub fn reply(mut self, loops: bool) -> Reply {
        let Some(id) = self.id.take() else {
            return self.page(loops).unwrap_or_else(|refusal| refusal);
        };
        let found = match self.fixed {
            Some(documents) => documents.into_iter().find(|document| document["id"] == *id),
            None => self.wearer.document(self.route.name, &id),
        };
        found.map_or_else(
            || Reply::detail(404, "Document not found."),
            |document| Reply::json(200, &document),
        )
    }

    fn page(mut self, loops: bool) -> Result<Reply, Reply> {
        let skipped: usize = match self.params.get("next_token") {
            None => 0,
            Some(token) => (token
                .strip_prefix(TOKEN_PREFIX)
                .and_then(|offset| offset.parse().ok()))
            .ok_or_else(|| Reply::invalid("next_token", "invalid token"))?,
        };
        let projects = !matches!(self.route.name, "daily_resilience" | "enhanced_tag");
        let fields = self.params.get("fields").filter(|_| projects).cloned();
        let kept: Vec<&str> = fields
            .iter()
            .flat_map(|fields| fields.split(',').chain(["id", "day"]))
            .collect();
        self.wearer = self.wearer.for_fields(&kept);
        // A month of heart rate, made into JSON for each of its pages, would take longer than the
        // latency.
        let (mut page, count) =
            if self.route.name == "heartrate" && self.fixed.is_none() && !self.wants_latest() {
                let (start, end) = window(self.route, &self.params)?;
                let mut pulses = self.wearer.pulses(start, end);
                pulses.retain(|pulse| self.admits(start, pulse.instant, end));
                self.cut(pulses, skipped)
            } else {
                let documents = self.matching()?;
                self.cut(documents, skipped)
            };
        let next = skipped.saturating_add(self.page_size);
        let next = if loops {
            Some(0)
        } else {
            (next < count).then_some(next)
        };
        if !kept.is_empty() {
            for document in page.iter_mut().filter_map(Value::as_object_mut) {
                document.retain(|name, _| kept.contains(&name.as_str()));
            }
        }
        let mut body = json!({"data": page});
        if next.is_some() || !self.omit_last_token {
            body["next_token"] = next.map(|offset| format!("{TOKEN_PREFIX}{offset}")).into();
        }
        Ok(Reply::json(200, &body))
    }

    /// One page, and the count of all rows.
    fn cut(&self, mut rows: Vec<impl Into<Value>>, skipped: usize) -> (Vec<Value>, usize) {
        if self.newest_first {
            rows.reverse();
        }
        let count = rows.len();
        (
            rows.into_iter()
                .skip(skipped)
                .take(self.page_size)
                .map(Into::into)
                .collect(),
            count,
        )
    }

    fn wants_latest(&self) -> bool {
        self.route.is_timed()
            && self
                .params
                .get("latest")
                .is_some_and(|latest| latest.eq_ignore_ascii_case("true"))
    }

    fn admits(&self, start: Timestamp, key: Timestamp, end: Timestamp) -> bool {
        match self.bounds {
            Bounds::UtcInstant | Bounds::Inclusive => start <= key && key <= end,
            Bounds::EndExclusive => start <= key && key < end,
            Bounds::StartExclusive => start < key && key <= end,
        }
    }

    fn matching(&mut self) -> Result<Vec<Value>, Reply> {
        let (name, fixed) = (self.route.name, self.fixed.take());
        if self.wants_latest() {
            let newest = match fixed {
                Some(rows) => rows.into_iter().max_by_key(|row| self.key(row)),
                None => self.wearer.latest_sample(name),
            };
            return Ok(newest.into_iter().collect());
        }
        let (start, end) = window(self.route, &self.params)?;
        let mut documents = fixed.unwrap_or_else(|| match self.route.is_timed() {
            true => self.wearer.samples(name, start, end),
            false => {
                let (first, last) = (
                    utc_date(start).saturating_sub(2.days()),
                    utc_date(end).saturating_add(2.days()),
                );
                self.wearer.documents(name, first, last)
            }
        });
        documents.retain(|document| {
            self.key(document)
                .is_none_or(|key| self.admits(start, key, end))
        });
        Ok(documents)
    }

    /// What the bounds are compared with; nothing, for a document without a date.
    fn key(&self, document: &Value) -> Option<Timestamp> {
        let field = |name: &str| instant(document[name].as_str()?);
        let by_instant = self.bounds == Bounds::UtcInstant || self.route.is_timed();
        by_instant
            .then(|| field(self.route.key))
            .flatten()
            .or_else(|| field("day"))
            .or_else(|| field("start_day"))
    }
}
