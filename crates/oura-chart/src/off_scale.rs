//! The few wild values that a timeline leaves off its scale, and points to with an arrow.

use oura_analysis::{Metric, Point};

use crate::axis::Scale;
use crate::canvas::{Anchor, Canvas, LABEL, Type};
use crate::dates::DateAxis;
use crate::ink::BLUE;
use crate::path::Path;

/// The least and the most of `values` that an axis should take in. One wild day would press all
/// others into a line, so the few at either end are left off if they lie far beyond the rest and
/// beyond `also`.
pub(crate) fn scale_ends(
    metric: &Metric,
    mut values: Vec<f64>,
    also: impl Iterator<Item = f64>,
) -> Vec<f64> {
    if metric.is_event() {
        return metric.bounds().into();
    }
    values.sort_by(f64::total_cmp);
    let few = if values.len() < 10 {
        0
    } else {
        1 + values.len() / 200
    };
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    for value in values[few..values.len() - few].iter().copied().chain(also) {
        (low, high) = (low.min(value), high.max(value));
    }
    let reach = 0.75 * (high - low).max(metric.step);
    values.retain(|value| (low - reach..=high + reach).contains(value));
    if low <= high {
        values.extend([low, high]);
    }
    values
}

/// An arrow at the edge of the panel for each value beyond it, with the value beside it if there is
/// room.
pub(crate) fn draw_off_scale(
    canvas: &mut Canvas,
    dates: &DateAxis,
    scale: &Scale,
    metric: &Metric,
    points: &[Point],
) {
    let (mut arrows, mut reached) = (Path::default(), f64::MIN);
    for (day, value) in points {
        let (x, edge) = (dates.middle(*day), scale.within(*value));
        let inwards = if scale.at(*value) < edge { 1.0 } else { -1.0 };
        arrows.shape([
            (x, edge),
            (x - 4.0, edge + 8.0 * inwards),
            (x + 4.0, edge + 8.0 * inwards),
        ]);
        let label = scale.0.value(metric, *value);
        let width = LABEL.width(&label);
        let left = if x + 7.0 + width > canvas.right {
            x - 7.0 - width
        } else {
            x + 7.0
        };
        if left.min(x) >= reached + 4.0 {
            canvas.text(
                (left, edge + 7.0 * inwards),
                &label,
                Type { ink: BLUE, ..LABEL },
                Anchor::Start,
            );
            reached = x.max(left + width);
        }
    }
    canvas.fill(&arrows, BLUE);
}
