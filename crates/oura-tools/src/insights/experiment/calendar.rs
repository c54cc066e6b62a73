//! An experiment as a calendar file. It holds the plan, and none of the wearer's readings.

use icalendar::{Calendar, Component, Event, Property};
use jiff::civil::Date;
use oura_analysis::Experiment;
use oura_core::{Days, shift};

use super::{Schedule, result_date};

/// An all-day event for each evening, and one for the result. `habit` is the wearer's own text.
pub(super) fn of(experiment: &Experiment, habit: Option<&str>) -> String {
    let code = &experiment.code;
    let mut calendar = Calendar::new();
    let mut add = |day: Date, name: &str, title: &str, advice: &str| {
        let date = |key: &str, day: Date| {
            Property::new(key, day.strftime("%Y%m%d").to_string())
                .add_parameter("VALUE", "DATE")
                .done()
        };
        let mut event = Event::new();
        // With these, importing the file a second time makes no duplicates.
        event
            .uid(&format!("{code}-{name}"))
            .summary(title)
            .description(&format!("{advice} The experiment's code is {code}"));
        event
            .append_property(date("DTSTART", day))
            .append_property(date("DTEND", shift(day, 1)));
        calendar.push(event.add_property("TRANSP", "TRANSPARENT").done());
    };
    let habit = habit.map(|habit| format!(": {habit}")).unwrap_or_default();
    for (evening, is_on) in Schedule::of(experiment, Days::ALL).0 {
        let (state, advice) = if is_on {
            ("ON", "Today, do what you are testing")
        } else {
            ("OFF", "Today, do not do what you are testing")
        };
        add(
            evening,
            &evening.to_string(),
            &format!("Experiment {state}{habit}"),
            &format!("{advice}, and wear the ring tonight."),
        );
    }
    add(
        result_date(experiment),
        "result",
        &format!("Experiment result{habit}"),
        "Sync the ring, and ask analyze_experiment.",
    );
    calendar.to_string()
}
