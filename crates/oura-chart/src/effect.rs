//! A row for each outcome: its nights with a factor and without, and beside them the estimate with
//! its interval.

use oura_analysis::{Effect, Estimate, Finding, Metric, Pair};

use crate::axis::{Axis, Scale, TICKS_HEIGHT};
use crate::canvas::{Anchor, Canvas, LABEL, Layout, Pen, Type};
use crate::ink::{BLUE, GREY, GRID, Ink, MUTED, NAVY, ORANGE, PAPER, TEXT};
use crate::legend::{Key, blank, heading, legend, name_and_unit};

const STRIP: f64 = 29.0;
const MEAN: Pen = Pen::Solid(TEXT, 2.5);
const SIDE: Type = Type { ink: TEXT, ..LABEL };
/// With the factor, and without.
const INKS: [Ink; 2] = [ORANGE, BLUE];

#[derive(Clone, Debug)]
pub struct Effects {
    /// What a dot is.
    pub each: &'static str,
    /// What with and without are called.
    pub sides: [&'static str; 2],
    /// What the estimate is called.
    pub estimate: &'static str,
    pub rows: Vec<EffectRow>,
}

#[derive(Clone, Debug)]
pub struct EffectRow {
    pub metric: &'static Metric,
    pub remark: String,
    pub pairs: Vec<Pair>,
    pub effect: Effect,
    /// For with, without, and the estimate.
    pub readouts: [String; 3],
}

impl Effects {
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let estimates = self
            .rows
            .iter()
            .any(|row| row.effect.finding.estimate.is_ok());
        let interval = estimates.then_some((Key::Line(Pen::Round(NAVY, 2.5)), "95% interval"));
        legend(
            canvas,
            [
                (Key::Dot(GREY), self.each),
                (Key::Upright(MEAN), "Plain mean"),
            ]
            .into_iter()
            .chain(interval),
        );
        let labels = |row: &EffectRow| {
            [0, 1].map(|side| {
                format!(
                    "{} ({})",
                    self.sides[side],
                    [row.effect.n_with, row.effect.n_without][side]
                )
            })
        };
        let left = canvas.left + SIDE.widest(self.rows.iter().flat_map(labels)).ceil() + 12.0;
        let is_beside = estimates && !canvas.is_narrow();
        for row in &self.rows {
            canvas.y += 8.0;
            canvas.line(
                (canvas.left, canvas.y),
                (canvas.right, canvas.y),
                Pen::Solid(GRID, 1.0),
            );
            canvas.y += 6.0;
            let right = canvas.right - if is_beside { 236.0 } else { 4.0 };
            let values = || row.pairs.iter().map(|pair| pair.value);
            let axis = Axis::fitting(right - left, |parts| Axis::of(row.metric, values(), parts));
            heading(canvas, name_and_unit(row.metric, axis.unit), &row.remark);
            canvas.y += 4.0;
            if row.pairs.is_empty() {
                blank(canvas, "No data", 40.0);
                continue;
            }
            let down = canvas.take(2.0 * STRIP);
            row.draw_nights(canvas, &Scale(&axis, [left, right]), down, labels(row));
            canvas.y += TICKS_HEIGHT;
            let Ok(estimate) = row.effect.finding.estimate else {
                continue;
            };
            if is_beside {
                self.draw_estimate(
                    canvas,
                    row,
                    &estimate,
                    [canvas.right - 190.0, canvas.right - 4.0],
                    down,
                );
            } else {
                let down = canvas.take(44.0);
                self.draw_estimate(canvas, row, &estimate, [left, right], down);
                canvas.y += TICKS_HEIGHT;
            }
        }
    }

    fn draw_estimate(
        &self,
        canvas: &mut Canvas,
        row: &EffectRow,
        estimate: &Estimate,
        across: [f64; 2],
        down: [f64; 2],
    ) {
        let with_parts = |parts| Axis::of_difference(row.metric, estimate.interval, parts);
        let axis = Axis::fitting(across[1] - across[0], with_parts);
        let (scale, top, bottom) = (Scale(&axis, across), down[0] + 18.0, down[1]);
        let title = format!("{}, {}", self.estimate, axis.unit);
        canvas.text(
            (across[0], down[0] + 7.0),
            title.trim_end_matches([',', ' ']),
            LABEL,
            Anchor::Start,
        );
        scale.draw_level(canvas, [top, bottom]);
        draw_interval(
            canvas,
            &row.effect.finding,
            |value| scale.at(value),
            [top, bottom],
        );
        canvas.spot(across, [top, bottom], &row.readouts[2]);
    }
}

impl EffectRow {
    fn draw_nights(&self, canvas: &mut Canvas, scale: &Scale, down: [f64; 2], labels: [String; 2]) {
        scale.draw_level(canvas, down);
        for (side, mean) in [self.effect.mean_with, self.effect.mean_without]
            .into_iter()
            .enumerate()
        {
            let middle = down[0] + (side as f64 + 0.5) * STRIP - 1.0;
            canvas.text((canvas.left, middle), &labels[side], SIDE, Anchor::Start);
            let pairs = self.pairs.iter().filter(|pair| pair.is_with == (side == 0));
            let mut values: Vec<f64> = pairs.map(|pair| pair.value).collect();
            values.sort_by(f64::total_cmp);
            // Steps of the golden ratio spread neighbours evenly, and alike each time.
            let lift =
                |index: usize| ((0.5 + index as f64 * 0.618_034).fract() - 0.5) * (STRIP - 11.0);
            let places = values
                .iter()
                .enumerate()
                .map(|(index, value)| (scale.at(*value), middle + lift(index)));
            let (diameter, opacity) = match values.len() {
                ..=30 => (5.6, 0.85),
                31..=120 => (4.4, 0.7),
                _ => (3.2, 0.55),
            };
            canvas.dots(places, diameter, INKS[side], opacity);
            if let Some(x) = mean.filter(|_| values.len() > 1).map(|mean| scale.at(mean)) {
                canvas.line((x, middle - 12.0), (x, middle + 12.0), MEAN);
            }
            canvas.spot(
                scale.1,
                [middle - STRIP / 2.0, middle + STRIP / 2.0],
                &self.readouts[side],
            );
        }
    }
}

/// Against a line at 0. A finding that is within noise is grey and hollow.
fn draw_interval(
    canvas: &mut Canvas,
    finding: &Finding,
    at: impl Fn(f64) -> f64,
    [top, bottom]: [f64; 2],
) {
    let Ok(Estimate {
        value,
        interval: [low, high],
        ..
    }) = finding.estimate
    else {
        return;
    };
    let (y, is_clear) = (top.midpoint(bottom), finding.verdict().is_clear());
    let ink = if is_clear { NAVY } else { GREY };
    canvas.line((at(0.0), top), (at(0.0), bottom), Pen::Solid(MUTED, 1.2));
    canvas.line((at(low), y), (at(high), y), Pen::Round(ink, 2.5));
    canvas.dot((at(value), y), 10.0, ink);
    if !is_clear {
        canvas.dot((at(value), y), 5.5, PAPER);
    }
}

/// An estimate and its interval as a small SVG for a table, with 0 in the middle. Its scale is its
/// own: it shows on which side of 0 the interval lies, and how surely.
pub fn interval_mark(finding: &Finding, description: &str) -> String {
    let mut canvas = Canvas::new(
        Layout {
            width: 96.0,
            margin: 0.0,
        },
        &[],
    );
    let down = canvas.take(20.0);
    let reach = finding.estimate.map_or(
        0.0,
        |Estimate {
             interval: [low, high],
             ..
         }| low.abs().max(high.abs()),
    );
    draw_interval(
        &mut canvas,
        finding,
        |value| 48.0 + 42.0 * value / reach.max(1e-9),
        down,
    );
    canvas.finish(description).svg
}
