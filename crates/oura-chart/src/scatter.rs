//! One metric against another, with the adjusted slope and its interval laid over the dots.

use oura_analysis::{Finding, Metric, Spread};

use crate::axis::{Axis, Scale, TICKS_HEIGHT};
use crate::canvas::{Anchor, Canvas, HEADING, LABEL, Pen, REMARK};
use crate::ink::{BAND, BLUE, MUTED, NAVY};
use crate::legend::{Key, heading, legend, name_and_unit};
use crate::path::{Path, Place};

#[derive(Clone, Debug)]
pub struct Scatter {
    /// Across, and up.
    pub metrics: [&'static Metric; 2],
    /// When the first was measured, if not with the second: "the day before".
    pub lag: &'static str,
    pub points: Vec<(f64, f64)>,
    /// The change in the second for a step of the first.
    pub finding: Finding,
    /// One for each point.
    pub readouts: Vec<String>,
}

impl Scatter {
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let (xs, ys): (Vec<f64>, Vec<f64>) = self.points.iter().copied().unzip();
        let lines = self.lines(&xs, &ys).unwrap_or_default();
        let upright = Axis::of(
            self.metrics[1],
            ys.into_iter()
                .chain(lines.iter().flatten().map(|(_, y)| *y)),
            8,
        );
        let across = [
            canvas.left + LABEL.widest(upright.labels()).ceil() + 7.0,
            canvas.right - 4.0,
        ];
        let level = Axis::fitting(across[1] - across[0], |parts| {
            Axis::of(self.metrics[0], xs.iter().copied(), parts)
        });
        let (pen, slope) = match self.finding.verdict().is_clear() {
            true => (Pen::Round(NAVY, 2.2), "Adjusted slope"),
            false => (Pen::Dashed(MUTED, 1.5), "Adjusted slope, within noise"),
        };
        let keys = [
            (Key::Dot(BLUE), "Each day"),
            (Key::Line(pen), slope),
            (Key::Swatch(BAND), "Its 95% interval"),
        ];
        legend(
            canvas,
            keys.into_iter().take(if lines.is_empty() { 1 } else { 3 }),
        );
        canvas.y += 8.0;
        heading(canvas, name_and_unit(self.metrics[1], upright.unit), "");
        canvas.y += 9.0;

        let down = canvas.take(if canvas.is_narrow() { 260.0 } else { 340.0 });
        let scales = (Scale(&level, across), Scale(&upright, [down[1], down[0]]));
        let place = |(x, y): Place| (scales.0.at(x), scales.1.at(y));
        if let [_, low, high] = lines[..] {
            let mut fan = Path::default();
            fan.shape([low[0], low[1], high[1], high[0]].map(place));
            canvas.fill(&fan, BAND);
        }
        scales.1.draw_upright(canvas, across);
        scales.0.draw_level(canvas, down);
        let (diameter, opacity) = match self.points.len() {
            ..=60 => (7.0, 0.8),
            61..=400 => (5.2, 0.5),
            _ => (4.0, 0.4),
        };
        canvas.dots(
            self.points.iter().copied().map(place),
            diameter,
            BLUE,
            opacity,
        );
        if let Some([from, to]) = lines.first() {
            canvas.line(place(*from), place(*to), pen);
        }
        for ((x, y), readout) in self.points.iter().copied().map(place).zip(&self.readouts) {
            canvas.spot([x - 4.0, x + 4.0], [y - 4.0, y + 4.0], readout);
        }
        canvas.y += TICKS_HEIGHT + 2.0;
        self.label_level(canvas, level.unit);
    }

    /// Through the means, over the first metric's range: with the estimated slope, and with each
    /// end of its interval.
    fn lines(&self, xs: &[f64], ys: &[f64]) -> Option<Vec<[Place; 2]>> {
        let (estimate, x, y) = (
            self.finding.estimate.ok()?,
            Spread::of(xs)?,
            Spread::of(ys)?,
        );
        let line = |slope: f64| {
            [x.min, x.max].map(|end| (end, y.mean + slope * (end - x.mean) / self.metrics[0].step))
        };
        Some(
            [estimate.value, estimate.interval[0], estimate.interval[1]]
                .map(line)
                .into(),
        )
    }

    fn label_level(&self, canvas: &mut Canvas, unit: &'static str) {
        let ((name, unit), y) = (
            name_and_unit(self.metrics[0], unit),
            canvas.take(20.0)[0] + 10.0,
        );
        let name = format!("{name} {}", self.lag);
        let unit_width = if unit.is_empty() {
            0.0
        } else {
            REMARK.width(unit) + 7.0
        };
        canvas.text(
            (canvas.right - unit_width, y),
            name.trim_end(),
            HEADING,
            Anchor::End,
        );
        if !unit.is_empty() {
            canvas.text((canvas.right, y + 0.5), unit, REMARK, Anchor::End);
        }
    }
}
