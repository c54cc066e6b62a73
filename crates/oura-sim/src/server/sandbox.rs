//! Oura's sandbox: one made-up record a day, whatever is asked, with the oddities that users have
//! seen.

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use super::Params;
use super::lists::{self, Route, utc_date};
use super::reply::Reply;
use crate::Wearer;

/// It ignores `fields`, `latest` and `next_token`, and leaves out the end day.
pub(super) fn reply(path: &str, params: &Params) -> Result<Reply, Reply> {
    let (route, id) = lists::find_route(path)?;
    if route.name == "personal_info" {
        return Err(Reply::detail(404, "Not Found"));
    }
    if id.is_some() {
        return Err(Reply::page(500, "Internal Server Error"));
    }
    let (start, end) = lists::window(route, params)?;
    let template = template(route);
    let days = utc_date(start)
        .series(1.day())
        .take_while(|day| *day < utc_date(end));
    let data: Vec<Value> = days
        .enumerate()
        .map(|(index, day)| record(route, template.clone(), index, day))
        .collect();
    Ok(Reply::json(200, &json!({"data": data, "next_token": null})))
}

/// Any one document of the route's shape.
fn template(route: &Route) -> Value {
    let wearer = Wearer::new(0, TimeZone::UTC, Timestamp::constant(1_700_000_000, 0));
    let document = match route.is_timed() {
        true => wearer.latest_sample(route.name),
        false => wearer
            .documents(route.name, date(2023, 2, 1), date(2023, 2, 28))
            .into_iter()
            .next(),
    };
    document.unwrap_or_else(|| json!({}))
}

fn record(route: &Route, mut document: Value, index: usize, day: Date) -> Value {
    let stuck = matches!(route.name, "vO2_max" | "daily_cardiovascular_age");
    let dated = if stuck { date(2021, 1, 1) } else { day };
    for (name, value) in document.as_object_mut().into_iter().flatten() {
        match name.as_str() {
            "id" => *value = format!("{}-{index}-{day}", route.name).into(),
            "day" | "start_day" | "end_day" => *value = dated.to_string().into(),
            "timestamp" | "bedtime_start" | "start_datetime" | "start_time" => {
                *value = format!("{dated}T00:00:00.000+00:00").into();
            }
            "bedtime_end" | "end_datetime" | "end_time" => {
                *value = format!("{dated}T08:00:00.000+00:00").into()
            }
            _ => {}
        }
    }
    document
}
