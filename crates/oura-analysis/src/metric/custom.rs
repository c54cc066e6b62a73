//! Metrics that are made at run time, whose values come from the caller and not from Oura's
//! documents.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use super::margin::Margin;
use super::{Better, Kind, Measured, Metric, Origin, Timing, YES};

/// By name. Analyses and charts hold a metric for good, so each definition is kept once and never
/// freed.
static DEFINED: Mutex<BTreeMap<String, Vec<&'static Metric>>> = Mutex::new(BTreeMap::new());

/// A reading in one of these is a distance or an effort, whatever a blank means.
const UNITS_OF_TOTALS: [&str; 4] = ["km", "mi", "miles", "kcal"];

/// The description of a metric that is not in the table.
/// [`Records::supply`](crate::Records::supply) takes its values.
///
/// ```
/// use jiff::civil::date;
/// use oura_analysis::metric::{Definition, Kind};
/// use oura_analysis::{Records, Timing};
/// use oura_core::Days;
///
/// let mut definition = Definition::new("hours_worked", Kind::Quantity, Timing::Day);
/// definition.unit = "h".to_owned();
/// let worked = definition.into_metric();
///
/// let mut records = Records::new(date(2026, 3, 9).at(12, 0, 0, 0));
/// records.supply(worked.name, std::sync::Arc::new([(date(2026, 3, 2), 1.0), (date(2026, 3, 3), 23.0)].into_iter().collect()));
/// let week = Days::ending(date(2026, 3, 8), 7);
/// assert_eq!(worked.series(&records, week).values(week), [1.0, 23.0]);
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    /// Metrics of one name are equal, so it must not be a name from the table.
    pub name: String,
    pub label: String,
    pub unit: String,
    pub kind: Kind,
    pub timing: Timing,
    pub places: i32,
    pub step: f64,
    /// Whether a day without a value is a gap.
    pub is_daily: bool,
    /// Whether it is something that is done or happens, and may be allowed for in the effect of
    /// another habit. A reading, such as a mood, may be that habit's result.
    pub is_habit: bool,
    /// Whether it is felt, and so is never allowed for in an effect.
    pub is_outcome: bool,
    /// Metrics of one group go together by construction, as "rain" and "sun" from one column do.
    pub group: Option<String>,
}

impl Definition {
    /// It is labelled with its name. Unless it is an event, it has no unit, one decimal, and as a
    /// factor a step of 1.
    pub fn new(name: &str, kind: Kind, timing: Timing) -> Self {
        let is_event = kind == Kind::Event;
        Self {
            name: name.to_owned(),
            label: name.to_owned(),
            unit: if is_event { "%" } else { "" }.to_owned(),
            kind,
            timing,
            places: if is_event { 0 } else { 1 },
            step: if is_event { YES } else { 1.0 },
            is_daily: true,
            is_habit: false,
            is_outcome: false,
            group: None,
        }
    }

    /// The same definition gives the same metric again, and takes no more memory.
    pub fn into_metric(self) -> &'static Metric {
        let mut defined = DEFINED.lock();
        let namesakes = defined.entry(self.name.clone()).or_default();
        if let Some(metric) = namesakes.iter().find(|metric| self.describes(metric)) {
            return metric;
        }
        let adds_up = self.is_habit || UNITS_OF_TOTALS.contains(&self.unit.to_lowercase().as_str());
        let metric = Box::leak(Box::new(Metric {
            name: self.name.leak(),
            aliases: &[],
            label: self.label.leak(),
            unit: self.unit.leak(),
            kind: self.kind,
            places: self.places,
            step: self.step,
            timing: self.timing,
            better: Better::Neither,
            ingredients: &[],
            origin: Origin::Supplied,
            measured: Measured::Always,
            is_daily: self.is_daily,
            margin: Margin::HalfSpread,
            adds_up,
            remark: None,
            // That of a rating from 1 to 5 would take in its whole scale, and more.
            has_usual_range: !self.is_habit && !matches!(self.kind, Kind::Event | Kind::Count),
            // Most days of a rating are the same whole number, and the next one is not unusual for
            // that.
            least_spread: (self.kind == Kind::Count).then_some((self.step / 5.0).max(0.6)),
            is_habit: self.is_habit,
            is_outcome: self.is_outcome,
            group: self.group.map(|group| &*group.leak()),
        }));
        namesakes.push(metric);
        metric
    }

    fn describes(&self, metric: &Metric) -> bool {
        self.label == metric.label
            && self.unit == metric.unit
            && self.kind == metric.kind
            && self.timing == metric.timing
            && self.places == metric.places
            && self.step.to_bits() == metric.step.to_bits()
            && self.is_daily == metric.is_daily
            && self.is_habit == metric.is_habit
            && self.is_outcome == metric.is_outcome
            && self.group.as_deref() == metric.group
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::{Adjusted, EffectQuestion, Predictor, Records, Regressor, Series, Verdict};
    use oura_core::{Days, shift};

    #[test]
    fn a_definition_is_kept_once_and_its_kind_and_not_its_unit_makes_it_a_time_of_day() {
        let define = |kind| Definition {
            unit: "h".to_owned(),
            ..Definition::new("hours", kind, Timing::Day)
        };
        let [amount, again, time] = [Kind::Quantity, Kind::Quantity, Kind::TimeOfDay]
            .map(|kind| define(kind).into_metric());
        assert!(std::ptr::eq(amount, again) && !std::ptr::eq(amount, time));

        let days = Days::ending(date(2026, 3, 3), 3);
        let mut records = Records::new(date(2026, 4, 1).at(0, 0, 0, 0));
        records.supply(
            amount.name,
            std::sync::Arc::new(days.iter().zip([1.0, 1.0, 23.0]).collect()),
        );
        assert_eq!(amount.series(&records, days).values(days), [1.0, 1.0, 23.0]);
        assert_eq!(time.series(&records, days).values(days), [1.0, 1.0, -1.0]);
    }

    #[test]
    fn a_made_metric_serves_as_a_factor_and_as_an_outcome() {
        let coffees = Definition::new("coffees", Kind::Count, Timing::Day).into_metric();
        let mood = Definition::new("mood", Kind::Signed, Timing::Night).into_metric();
        let days = Days::ending(date(2026, 3, 31), 90);
        let cups: Series = days
            .iter()
            .zip(0..)
            .map(|(day, index)| (day, f64::from(index * index % 5)))
            .collect();
        let moods = cups
            .points(days)
            .zip(0..)
            .map(|((day, cups), index)| (shift(day, 1), f64::from(index % 3) - 2.0 * cups));
        let mut records = Records::new(date(2026, 5, 1).at(0, 0, 0, 0));
        records.supply(mood.name, std::sync::Arc::new(moods.collect()));
        records.supply(coffees.name, std::sync::Arc::new(cups));

        let factor = Regressor::new(Predictor::Metric(coffees), &records, days);
        let outcome = mood.series(&records, days);
        let finding = Adjusted::all(&[EffectQuestion::new(&factor, &[], mood, &outcome, days)])[0]
            .effect
            .finding;
        assert_eq!(finding.verdict(), Verdict::Down);
        assert!((finding.estimate.unwrap().value + 2.0).abs() < 0.1);
    }
}
