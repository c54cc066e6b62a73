//! An effect in parts, side by side: at each amount of a factor, or on each night after it.

use oura_analysis::{Estimate, Metric};

use crate::axis::{Axis, Scale, TICKS_HEIGHT, draw_ticks};
use crate::canvas::{Anchor, Canvas, LABEL, Pen};
use crate::ink::{BAND, GREY, MUTED, NAVY, PAPER};
use crate::legend::{Key, blank, heading, legend, name_and_unit};
use crate::path::Path;

const GUTTER: f64 = 44.0;
const HEIGHT: f64 = 112.0;

#[derive(Clone, Debug)]
pub struct Breakdown {
    pub panels: Vec<BreakdownPanel>,
}

/// One outcome.
#[derive(Clone, Debug)]
pub struct BreakdownPanel {
    pub metric: &'static Metric,
    pub remark: String,
    pub parts: Vec<Part>,
}

/// One column of a panel. Its texts are the caller's own words, and those that are empty take no
/// room.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// Where its dot is, if it has one.
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub readout: String,
    /// Under its middle.
    pub label: String,
    /// Under the line between it and the next.
    pub upper_edge: String,
    /// Above it.
    pub count: String,
    /// Its dot is otherwise grey and hollow, for what may be chance.
    pub is_filled: bool,
    pub is_shaded: bool,
}

impl Part {
    /// Without an estimate, it is the part that the others are set against, and lies at 0.
    pub fn new(estimate: Option<Estimate>, readout: String) -> Self {
        Self {
            value: Some(estimate.map_or(0.0, |estimate| estimate.value)),
            interval: estimate.map(|estimate| estimate.interval),
            readout,
            ..Self::default()
        }
    }
}

impl Breakdown {
    pub fn new(panels: Vec<BreakdownPanel>) -> Self {
        Self { panels }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let is_shaded = self
            .panels
            .iter()
            .flat_map(|panel| &panel.parts)
            .any(|part| part.is_shaded);
        let has_intervals = self
            .panels
            .iter()
            .flat_map(|panel| &panel.parts)
            .any(|part| part.interval.is_some());
        let keys = match has_intervals {
            true => vec![
                (Key::Dot(NAVY), "Estimate"),
                (Key::Upright(Pen::Round(NAVY, 2.5)), "95% interval"),
            ],
            false => vec![(Key::Dot(NAVY), "Difference from usual")],
        };
        legend(
            canvas,
            keys.into_iter()
                .chain(is_shaded.then_some((Key::Swatch(BAND), "Best range"))),
        );
        self.panels.iter().for_each(|panel| panel.draw(canvas));
    }
}

impl BreakdownPanel {
    pub fn new(metric: &'static Metric, remark: String, parts: Vec<Part>) -> Self {
        Self {
            metric,
            remark,
            parts,
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let ends = || {
            self.parts
                .iter()
                .flat_map(|part| part.interval.into_iter().flatten().chain(part.value))
        };
        let axis = Axis::of_difference(
            self.metric,
            [ends().fold(0.0, f64::min), ends().fold(0.0, f64::max)],
            5,
        );
        canvas.y += 10.0;
        heading(canvas, name_and_unit(self.metric, axis.unit), &self.remark);
        canvas.y += 6.0;
        if self.parts.is_empty() {
            return blank(canvas, "Too little data", 40.0);
        }
        let has_counts = self.parts.iter().any(|part| !part.count.is_empty());
        let counts = canvas.take(if has_counts { 18.0 } else { 4.0 });
        let (across, [top, bottom]) = ([canvas.left + GUTTER, canvas.right], canvas.take(HEIGHT));
        let width = (across[1] - across[0]) / self.parts.len() as f64;
        let edges =
            |place: usize| [place, place + 1].map(|edge| (across[0] + edge as f64 * width).round());

        let mut shade = Path::default();
        for (place, _) in self
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.is_shaded)
        {
            shade.rectangle(edges(place), [top, bottom]);
        }
        canvas.fill(&shade, BAND);
        let scale = Scale(&axis, [bottom, top]);
        scale.draw_upright(canvas, across);
        canvas.line(
            (across[0], scale.at(0.0)),
            (across[1], scale.at(0.0)),
            Pen::Solid(MUTED, 1.2),
        );
        let mut ticks = Vec::new();
        for (place, part) in self.parts.iter().enumerate() {
            let [left, right] = edges(place);
            let x = left.midpoint(right);
            part.draw(canvas, x, &scale);
            if has_counts {
                canvas.text((x, counts[0] + 7.0), &part.count, LABEL, Anchor::Middle);
            }
            canvas.spot([left, right], [top, bottom], &part.readout);
            ticks.extend([(x, part.label.clone()), (right, part.upper_edge.clone())]);
        }
        ticks.retain(|(_, label)| !label.is_empty());
        draw_ticks(canvas, across, bottom, &ticks);
        canvas.y += TICKS_HEIGHT;
    }
}

impl Part {
    fn draw(&self, canvas: &mut Canvas, x: f64, scale: &Scale) {
        let ink = if self.is_filled { NAVY } else { GREY };
        let Some(value) = self.value else {
            return;
        };
        if let Some([low, high]) = self.interval {
            canvas.line(
                (x, scale.at(low)),
                (x, scale.at(high)),
                Pen::Round(ink, 2.5),
            );
        }
        let place = (x, scale.at(value));
        canvas.dot(place, 10.0, ink);
        if !self.is_filled {
            canvas.dot(place, 5.5, PAPER);
        }
    }
}
