//! What a timeline points out: trips, phases, the days on which something changed, and values that are off its scale.

use jiff::civil::Date;
use oura_analysis::{Days, Metric, Point};

use crate::axis::Scale;
use crate::canvas::{Anchor, Canvas, LABEL, Pen, Type};
use crate::dates::DateAxis;
use crate::ink::{BLUE, GREY, ORANGE, RUST};
use crate::path::Path;

pub(crate) const EVENT: Pen = Pen::Dashed(RUST, 1.3);
pub(crate) const LEVEL: Pen = Pen::Solid(RUST, 1.8);
/// The room above a panel for the names of its events.
pub(crate) const NAMES_HEIGHT: f64 = 13.0;
const NAME: Type = Type { ink: RUST, ..LABEL };

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TimelineMarks {
    pub trips: Vec<Days>,
    /// The warm phases of a cycle, and what the legend calls them.
    pub warm_spells: Vec<Days>,
    pub warm_name: &'static str,
    /// One for each panel, or none.
    pub panels: Vec<PanelMarks>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PanelMarks {
    /// Each first day of something new, with a short name in the caller's own words.
    pub events: Vec<(Date, String)>,
    /// The mean of each of some stretches.
    pub levels: Vec<(Days, f64)>,
}

impl TimelineMarks {
    /// Over the usual range, which shows through.
    pub(crate) fn draw_phases(&self, canvas: &mut Canvas, dates: &DateAxis, down: [f64; 2]) {
        let mut shades = Path::default();
        for spell in &self.warm_spells {
            shades.rectangle(dates.edges(*spell), down);
        }
        canvas.tint(&shades, ORANGE, 0.14);
    }

    /// A bar along the foot of a panel.
    pub(crate) fn draw_trips(&self, canvas: &mut Canvas, dates: &DateAxis, bottom: f64) {
        let mut bars = Path::default();
        for [left, right] in self.trips.iter().map(|trip| dates.edges(*trip)) {
            bars.rectangle([left, right.max(left + 2.0)], [bottom - 6.0, bottom]);
        }
        canvas.fill(&bars, GREY);
    }
}

impl PanelMarks {
    /// A name that would touch the one before is left out, and its line stays.
    pub(crate) fn draw(&self, canvas: &mut Canvas, dates: &DateAxis, scale: &Scale) {
        let [bottom, top] = scale.1;
        let mut reached = f64::MIN;
        for (day, name) in &self.events {
            let [x, _] = dates.edges(Days::ending(*day, 1));
            canvas.line((x, top - 3.0), (x, bottom), EVENT);
            let half = NAME.width(name) / 2.0;
            let middle = x.min(canvas.right - half).max(dates.across[0] + half);
            if middle - half >= reached + 6.0 {
                canvas.text((middle, top - 11.0), name, NAME, Anchor::Middle);
                reached = middle + half;
            }
        }
        for (days, mean) in &self.levels {
            let ([left, right], y) = (dates.edges(*days), scale.within(*mean));
            canvas.line((left, y), (right, y), LEVEL);
        }
    }
}

/// The least and the most of `values` that an axis should take in. One wild day would press all others into a line, so
/// the few at either end are left off if they lie far beyond the rest and beyond `also`.
pub(crate) fn scale_ends(metric: &Metric, mut values: Vec<f64>, also: impl Iterator<Item = f64>) -> Vec<f64> {
    if metric.is_event() {
        return metric.bounds().into();
    }
    values.sort_by(f64::total_cmp);
    let few = if values.len() < 10 { 0 } else { 1 + values.len() / 200 };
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

/// An arrow at the edge of the panel for each value beyond it, with the value beside it if there is room.
pub(crate) fn draw_off_scale(canvas: &mut Canvas, dates: &DateAxis, scale: &Scale, metric: &Metric, points: &[Point]) {
    let (mut arrows, mut reached) = (Path::default(), f64::MIN);
    for (day, value) in points {
        let (x, edge) = (dates.middle(*day), scale.within(*value));
        let inwards = if scale.at(*value) < edge { 1.0 } else { -1.0 };
        arrows.shape([(x, edge), (x - 4.0, edge + 8.0 * inwards), (x + 4.0, edge + 8.0 * inwards)]);
        let label = scale.0.value(metric, *value);
        let width = LABEL.width(&label);
        let left = if x + 7.0 + width > canvas.right { x - 7.0 - width } else { x + 7.0 };
        if left.min(x) >= reached + 4.0 {
            canvas.text((left, edge + 7.0 * inwards), &label, Type { ink: BLUE, ..LABEL }, Anchor::Start);
            reached = x.max(left + width);
        }
    }
    canvas.fill(&arrows, BLUE);
}
