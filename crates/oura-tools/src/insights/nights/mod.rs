//! `analyze_nights`: when the owner wakes, and how the pulse and HRV run through a night.

mod figures;

use oura_core::{EARLIEST_DAY, shift};
use oura_study::{Asked, NightsQuestion, NightsStudy};

use super::arguments::{END_OR_EXPORT, start_date};
use super::ask::ask;
use super::request::Request;
use crate::reply::Insight;
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;
pub use figures::profiles;

pub static TOOL: Tool = Tool {
    name: "analyze_nights",
    title: "Inside the night",
    description: "\"When do I wake, and when does my pulse settle?\" Oura's wakings by hour, and pulse and HRV by \
        tenth of the night.",
    params: &[
        start_date("Default: 90 days, or a year with factor"),
        END_OR_EXPORT,
        Param::new("date", Kind::Text, "One night against the usual"),
        Param::new("factor", Kind::Text, "As in analyze_effect"),
    ],
    run: |call| ask(call, read, reply),
};

pub fn read(request: &mut Request) -> Result<NightsQuestion, ArgumentError> {
    let call = request.call.clone();
    match (call.args.text("date"), call.args.text("factor")) {
        (Some(_), Some(_)) => Err(ArgumentError(
            "Give `date` or `factor`, but not both.".to_owned(),
        )),
        (Some(_), None) => {
            let day = request.date()?;
            let eve = shift(day, -1).max(EARLIEST_DAY);
            Ok(NightsQuestion::One {
                day,
                usual: request.range_to(Some(eve), NightsQuestion::USUAL_DAYS)?,
            })
        }
        (None, Some(factor)) => {
            let range = request.range(365)?;
            request.echo("factor", factor);
            Ok(NightsQuestion::by_factor(Asked::parse(factor), range))
        }
        (None, None) => Ok(NightsQuestion::All(
            request.range(NightsQuestion::USUAL_DAYS)?,
        )),
    }
}

fn reply(request: &Request, _: &NightsQuestion, study: &NightsStudy) -> Insight {
    let told = oura_words::nights::told(study, request.calendar());
    request
        .reply(told, &figures::describe(study), figures::body(study))
        .showing(figures::blocks(study))
}
