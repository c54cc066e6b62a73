//! An experiment as a calendar file. It holds the plan, and none of the owner's readings.

use icalendar::{Calendar, Component, Event, Property};
use jiff::civil::Date;
use oura_analysis::Experiment;
use oura_core::shift;
use oura_study::{evenings, result_date};
use oura_words::experiment::{calendar_evening, calendar_result};

/// An all-day event for each evening, and one for the result. `habit` is the owner's own text.
pub(super) fn of(experiment: &Experiment, habit: Option<&str>) -> String {
    let mut calendar = Calendar::new();
    for (evening, is_on) in evenings(experiment) {
        calendar.push(event(
            experiment,
            evening,
            &evening.to_string(),
            calendar_evening(is_on, habit),
        ));
    }
    calendar.push(event(
        experiment,
        result_date(experiment),
        "result",
        calendar_result(habit),
    ));
    calendar.to_string()
}

/// With its `name` in its id, importing the file a second time makes no duplicates.
fn event(experiment: &Experiment, day: Date, name: &str, [title, advice]: [String; 2]) -> Event {
    let code = &experiment.code;
    Event::new()
        .uid(&format!("{code}-{name}"))
        .summary(&title)
        .description(&format!("{advice} The experiment's code is {code}"))
        .append_property(date_property("DTSTART", day))
        .append_property(date_property("DTEND", shift(day, 1)))
        .add_property("TRANSP", "TRANSPARENT")
        .done()
}

fn date_property(key: &str, day: Date) -> Property {
    Property::new(key, day.strftime("%Y%m%d").to_string())
        .add_parameter("VALUE", "DATE")
        .done()
}
