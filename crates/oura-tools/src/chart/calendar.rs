//! The calendar: the values and weekday means of `get_metrics`, as a heat map.

use oura_analysis::{Grouping, Metric, Spread};
use oura_chart::{Body, Calendar};
use oura_core::Days;
use oura_core::phrases::counted;
use oura_source::compute::Job;

use super::{ChartQuestion, Figure, NO_DATA, words};
use crate::ToolError;
use crate::insights::answer::Answer;
use crate::insights::caveats;
use crate::insights::load::{Loaded, Plan};
use crate::request::ArgumentError;
use crate::text::wording::{self, capital, level, noun};

/// Over fewer days, a weekday's mean is only a night or two.
const LEAST_DAYS_FOR_WEEKDAYS: i64 = 28;

pub(super) struct CalendarChart {
    metric: &'static Metric,
    range: Days,
}

impl ChartQuestion for CalendarChart {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metrics = super::metrics(
            &answer.call,
            &[],
            1..=1,
            "exactly one of `metrics`, such as sleep_score",
        )?;
        Ok(Self {
            metric: metrics[0],
            range: answer.range(365)?,
        })
    }

    fn plan(&self) -> Plan {
        Plan::default()
            .metrics(&[self.metric], self.range)
            .circumstances(&[self.metric], self.range)
    }

    fn figure(self, answer: &mut Answer, loaded: &Loaded, _: &Job) -> Result<Figure, ToolError> {
        let Self { metric, range } = self;
        let metrics = [metric];
        loaded.require_any(&metrics)?;
        let range = super::drawn_days(answer, loaded, &metrics, range);
        caveats::qualify_if_scattered(answer, loaded, &metrics, range);
        caveats::equipment(answer, loaded, &metrics, range);
        caveats::travel(answer, loaded, &[range]);

        let (title, calendar) = (
            format!("{} by {}", capital(metric.label), noun(metric)),
            body(loaded, metric, range),
        );
        let values = calendar.values.values(range);
        let Some(Spread { mean, .. }) = Spread::of(&values) else {
            return Ok(Figure::blank(
                title,
                NO_DATA,
                "There is no value to draw.".to_owned(),
            ));
        };
        let mut figures = vec![super::describe(loaded, metric, range)];
        if range.count() >= LEAST_DAYS_FOR_WEEKDAYS && metric.is_daily() {
            let weekdays = Grouping::Weekday
                .groups(range)
                .into_iter()
                .filter_map(|weekday| {
                    Some(format!(
                        "{} {}",
                        weekday.label,
                        level(metric, weekday.mean(&calendar.values).0?)
                    ))
                });
            figures.push(format!(
                "Plain means, whose differences are not tested: {}.",
                weekdays.collect::<Vec<_>>().join(", ")
            ));
        }
        let finding = match values.len() {
            count if count == 1 || metric.is_scattered(&values) => String::new(),
            _ if metric.is_event() => format!("{}.", capital(&wording::yes_on(metric, &values))),
            count => format!(
                "Mean {} over {}.",
                level(metric, mean),
                counted(count, noun(metric))
            ),
        };
        let dating = if noun(metric) == "night" {
            "A night is dated by the morning on which it ends."
        } else {
            ""
        };
        let method = words([
            dating.to_owned(),
            super::partial_days(loaded, &metrics, range),
        ]);
        Ok(Figure {
            title,
            finding,
            body: Body::Calendar(calendar),
            method,
            footnote: String::new(),
            figures,
            names: Vec::new(),
        })
    }
}

pub fn body(loaded: &Loaded, metric: &'static Metric, range: Days) -> Calendar {
    let readout = |day| {
        format!(
            "{}\n{}: {}",
            wording::day(day),
            capital(metric.label),
            super::reading(loaded, metric, day)
        )
    };
    Calendar {
        range,
        metric,
        values: loaded.series(metric, range),
        readouts: range.iter().map(readout).collect(),
    }
}
