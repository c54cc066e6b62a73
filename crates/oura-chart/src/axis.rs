//! An axis of values: round ticks that take in all the data, written as people say them.

use oura_analysis::metric::{Kind, clock};
use oura_analysis::{Metric, Spread};

use crate::canvas::{Anchor, Canvas, LABEL, Pen};
use crate::ink::{GREY, GRID};
use crate::path::Path;

/// From this many minutes on, an axis counts in hours.
const LONG_MINUTES: f64 = 180.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    Plain,
    /// With a plus sign, after multiplying by this.
    Signed(f64),
    MinutesAsHours,
    Clock,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    notation: Notation,
    pub unit: &'static str,
    /// Two or more, evenly spaced. The axis runs from the first to the last.
    pub ticks: Vec<f64>,
}

/// An axis, and the pixels of its lowest and highest tick.
pub(crate) struct Scale<'a>(pub &'a Axis, pub [f64; 2]);

impl Axis {
    /// With at most `parts` intervals, and never fewer than 2 allowed.
    pub fn of(metric: &Metric, values: impl IntoIterator<Item = f64>, parts: usize) -> Self {
        let [low, high] = extent(values);
        let (notation, unit) = match metric.kind {
            Kind::TimeOfDay => (Notation::Clock, "local time"),
            Kind::Minutes if high >= LONG_MINUTES => (Notation::MinutesAsHours, "hours"),
            Kind::Minutes => (Notation::Plain, "minutes"),
            Kind::TemperatureDeviation => (Notation::Signed(1.0), "°C from baseline"),
            Kind::Event => (Notation::Plain, "% of days"),
            _ => (Notation::Plain, metric.unit),
        };
        // Values that hardly differ are not to fill the picture.
        let (spare, [least, most]) = (
            (metric.step / 2.0 - (high - low)).max(0.0) / 2.0,
            metric.bounds(),
        );
        let ends = [
            (low - spare).max(least.min(low)),
            (high + spare).min(most.max(high)),
        ];
        Self::new(notation, unit, ends, parts)
    }

    /// For a change in `metric`. It takes in 0, and a little beyond it.
    pub fn of_difference(metric: &Metric, [low, high]: [f64; 2], parts: usize) -> Self {
        let (factor, unit) = match metric.kind {
            Kind::TimeOfDay => (60.0, "minutes"),
            Kind::Minutes => (1.0, "minutes"),
            _ => (1.0, metric.unit_of_a_change()),
        };
        let width = high.max(0.0) - low.min(0.0);
        let beyond = if width > 1e-6 {
            width / 20.0
        } else {
            metric.step
        };
        Self::new(
            Notation::Signed(factor),
            unit,
            [low.min(-beyond), high.max(beyond)],
            parts,
        )
    }

    fn new(notation: Notation, unit: &'static str, [low, high]: [f64; 2], parts: usize) -> Self {
        let (own, factor): (&[f64], f64) = match notation {
            Notation::MinutesAsHours => (&[30.0, 60.0, 120.0, 180.0, 240.0, 360.0, 720.0], 1.0),
            Notation::Clock => (&[0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 12.0, 24.0], 1.0),
            Notation::Signed(factor) => (&[], factor),
            Notation::Plain => (&[], 1.0),
        };
        let decimal = (-7..14)
            .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power) / factor));
        let steps = own
            .iter()
            .copied()
            .chain(decimal.filter(|step| own.last().is_none_or(|last| step > last)));
        let count = |step: f64| {
            (
                step,
                (low / step + 1e-9).floor(),
                (high / step - 1e-9).ceil(),
            )
        };
        let fitting = steps
            .map(count)
            .find(|(_, first, last)| last - first <= parts.max(2) as f64);
        let (step, first, last) = fitting.unwrap_or((1.0, 0.0, 1.0));
        let ticks = (first as i64..=last.max(first + 1.0) as i64)
            .map(|index| index as f64 * step)
            .collect();
        Self {
            notation,
            unit,
            ticks,
        }
    }

    /// The one with the most ticks whose labels fit side by side in `room`.
    pub fn fitting(room: f64, with_parts: impl Fn(usize) -> Self) -> Self {
        let fits = |axis: &Self| {
            (LABEL.widest(axis.labels()) + 20.0) * (axis.ticks.len() - 1) as f64 <= room
        };
        (3..=8)
            .rev()
            .map(&with_parts)
            .find(fits)
            .unwrap_or_else(|| with_parts(2))
    }

    pub fn labels(&self) -> impl Iterator<Item = String> {
        self.ticks.iter().map(|tick| self.label(*tick))
    }

    pub fn label(&self, tick: f64) -> String {
        let step = self.ticks[1] - self.ticks[0];
        let places = |step: f64| (-(step * 1.001).log10().floor()).max(0.0) as usize;
        match self.notation {
            Notation::Plain => decimal(tick, places(step), ""),
            Notation::Signed(factor) => decimal(tick * factor, places(step * factor), "+"),
            Notation::MinutesAsHours => decimal(tick / 60.0, places(step / 60.0), ""),
            Notation::Clock => clock(tick),
        }
    }

    /// One value of `metric`, as briefly as it can be written.
    pub fn value(&self, metric: &Metric, value: f64) -> String {
        if metric.is_event() {
            return if value > 0.0 { "yes" } else { "no" }.to_owned();
        }
        let places = usize::try_from(metric.places).unwrap_or_default();
        match self.notation {
            Notation::Plain => decimal(value, places, "").trim_end_matches(".0").to_owned(),
            Notation::Signed(factor) => decimal(value * factor, places, "+"),
            Notation::MinutesAsHours => format!(
                "{}h{:02}",
                value.round() as i64 / 60,
                value.round() as i64 % 60
            ),
            Notation::Clock => clock(value),
        }
    }
}

fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    Spread::of(&values.into_iter().collect::<Vec<_>>())
        .map_or([0.0; 2], |spread| [spread.min, spread.max])
}

/// With commas between thousands, a true minus sign, and no sign on 0.
fn decimal(value: f64, places: usize, plus: &str) -> String {
    let scale = 10f64.powi(places as i32);
    let rounded = (value * scale).round() / scale;
    let mut digits = format!("{:.places$}", rounded.abs());
    for comma in (1..digits.find('.').unwrap_or(digits.len()))
        .rev()
        .skip(2)
        .step_by(3)
    {
        digits.insert(comma, ',');
    }
    match rounded {
        0.0 => "0".to_owned(),
        ..0.0 => format!("−{digits}"),
        _ => format!("{plus}{digits}"),
    }
}

impl Scale<'_> {
    pub fn at(&self, value: f64) -> f64 {
        let Self(Axis { ticks, .. }, [from, to]) = self;
        from + (to - from) * (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0])
    }

    /// The same, or the nearer end for a value beyond the axis.
    pub fn within(&self, value: f64) -> f64 {
        let [from, to] = self.1;
        self.at(value).clamp(from.min(to), from.max(to))
    }

    /// Level lines, with their labels on the left.
    pub fn draw_upright(&self, canvas: &mut Canvas, [left, right]: [f64; 2]) {
        let mut grid = Path::default();
        for tick in &self.0.ticks {
            grid.line([(left, self.at(*tick)), (right, self.at(*tick))]);
            canvas.text(
                (left - 7.0, self.at(*tick)),
                &self.0.label(*tick),
                LABEL,
                Anchor::End,
            );
        }
        canvas.stroke(&grid, Pen::Solid(GRID, 1.0));
    }

    /// Upright lines, with their labels beneath.
    pub fn draw_level(&self, canvas: &mut Canvas, [top, bottom]: [f64; 2]) {
        let mut grid = Path::default();
        self.0
            .ticks
            .iter()
            .for_each(|tick| grid.line([(self.at(*tick), top), (self.at(*tick), bottom)]));
        canvas.stroke(&grid, Pen::Solid(GRID, 1.0));
        let ticks: Vec<(f64, String)> = self
            .0
            .ticks
            .iter()
            .map(|tick| self.at(*tick))
            .zip(self.0.labels())
            .collect();
        draw_ticks(canvas, self.1, bottom, &ticks);
    }
}

/// The room that the labels of a level axis take beneath it.
pub(crate) const TICKS_HEIGHT: f64 = 22.0;

/// A base line at `y` with labelled ticks. A label is moved in at the margins, and left out if it
/// would touch the last.
pub(crate) fn draw_ticks(
    canvas: &mut Canvas,
    [left, right]: [f64; 2],
    y: f64,
    ticks: &[(f64, String)],
) {
    let (mut marks, mut reached) = (Path::default(), f64::MIN);
    marks.line([(left, y), (right, y)]);
    for (x, label) in ticks {
        marks.line([(*x, y), (*x, y + 4.0)]);
        let half = LABEL.width(label) / 2.0;
        let middle = x.min(canvas.right - half).max(canvas.left + half);
        if middle - half >= reached + 4.0 {
            canvas.text((middle, y + 14.0), label, LABEL, Anchor::Middle);
            reached = middle + half;
        }
    }
    canvas.stroke(&marks, Pen::Solid(GREY, 1.0));
}

#[cfg(test)]
mod tests {
    use oura_analysis::metric::*;

    use super::*;

    #[test]
    fn ticks_are_round_take_in_the_data_and_read_as_people_say_them() {
        let check = |axis: Axis, expected: &str| {
            assert_eq!(
                format!(
                    "{} {}",
                    axis.labels().collect::<Vec<_>>().join(" "),
                    axis.unit
                ),
                expected
            );
        };
        check(Axis::of(&HRV, [33.0, 61.0], 5), "30 40 50 60 70 ms");
        check(Axis::of(&TOTAL_SLEEP, [350.0, 530.0], 5), "5 6 7 8 9 hours");
        check(
            Axis::of(&TOTAL_SLEEP, [400.0, 460.0], 5),
            "6.5 7.0 7.5 8.0 hours",
        );
        check(
            Axis::of(&BEDTIME, [-1.2, 0.6], 4),
            "22:00 23:00 00:00 01:00 local time",
        );
        check(
            Axis::of(&STEPS, [900.0, 14_000.0], 4),
            "0 5,000 10,000 15,000 steps",
        );
        check(
            Axis::of(&TEMPERATURE, [-0.3, 0.3], 4),
            "−0.4 −0.2 0 +0.2 +0.4 °C from baseline",
        );
        check(Axis::of(&SLEEP_SCORE, [100.0], 3), "97 98 99 100 points");
        check(Axis::of(&WORKOUT_TIME, [0.0], 2), "0 5 10 minutes");
        check(
            Axis::of_difference(&BEDTIME, [0.1, 0.45], 4),
            "−10 0 +10 +20 +30 minutes",
        );
    }
}
