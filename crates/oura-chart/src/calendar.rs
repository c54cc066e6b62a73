//! One metric as a cell for each day: a wall calendar for a few weeks, and strips of weeks for
//! more.

use jiff::Span;
use jiff::civil::Date;
use oura_analysis::{Metric, Series, WEEKDAYS};
use oura_core::{Days, days_between, shift};

use crate::axis::Axis;
use crate::canvas::{Anchor, Canvas, HEADING, LABEL, Pen, REMARK, Type};
use crate::ink::{GREY, GRID, PAPER, RAMP, TEXT};
use crate::legend::{Key, blank, legend};
use crate::path::Path;

const MOST_WALL_WEEKS: i64 = 7;
/// The share of values at each end that do not stretch the scale, so that one fever does not
/// flatten a year.
const TAIL: f64 = 0.03;

#[derive(Clone, Debug)]
pub struct Calendar {
    pub range: Days,
    pub metric: &'static Metric,
    pub values: Series,
    /// One for each day.
    pub readouts: Vec<String>,
}

/// Across, and down.
type Cell = ([f64; 2], [f64; 2]);

/// The ticks inside `axis` part the shades.
struct Shades(Axis);

impl Shades {
    fn limits(&self) -> &[f64] {
        &self.0.ticks[1..self.0.ticks.len() - 1]
    }

    /// A place in `RAMP`, which is spread over however many shades there are.
    fn of(&self, value: f64) -> usize {
        let class = self
            .limits()
            .iter()
            .filter(|limit| value >= **limit - 1e-9)
            .count();
        match self.limits().len() {
            0 => RAMP.len() / 2,
            last => (class * (RAMP.len() - 1) + last / 2) / last,
        }
    }
}

fn weekday(day: Date) -> i64 {
    day.weekday().to_monday_zero_offset().into()
}

/// Counted from the week of `origin`.
fn week(origin: Date, day: Date) -> i64 {
    (days_between(origin, day) + weekday(origin)) / 7
}

impl Calendar {
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let mut values = self.values.values(self.range);
        values.sort_by(f64::total_cmp);
        if values.is_empty() {
            return blank(canvas, "No data", 40.0);
        }
        let tail = (values.len() as f64 * TAIL) as usize;
        let ([low, high], [least, most]) = (
            [values[tail], values[values.len() - 1 - tail]],
            self.metric.bounds(),
        );
        // From the palest to the darkest must be a difference that matters.
        let spread = [-0.75, 0.75]
            .map(|steps| (low.midpoint(high) + steps * self.metric.step).clamp(least, most));
        let shades = Shades(match self.metric.is_event() {
            true => Axis::of(self.metric, [least, most], 2),
            false => Axis::of(self.metric, [[low, high], spread].concat(), RAMP.len()),
        });
        if self.range.count() > 1 {
            self.draw_legend(canvas, &shades);
        }
        let is_wall = week(self.range.first, self.range.last) < MOST_WALL_WEEKS;
        let cells = if is_wall {
            self.lay_out_wall(canvas)
        } else {
            self.lay_out_strips(canvas)
        };

        let (mut filled, mut empty) = (<[Path; RAMP.len()]>::default(), Empty::default());
        for ((day, (across, down)), readout) in self.range.iter().zip(&cells).zip(&self.readouts) {
            match self.values.get(day) {
                Some(value) => filled[shades.of(value)].rectangle(*across, *down),
                None => empty.add((*across, *down)),
            }
            canvas.spot(*across, *down, readout);
        }
        filled
            .iter()
            .zip(RAMP)
            .for_each(|(cells, ink)| canvas.fill(cells, ink));
        empty.draw(canvas);
        for (day, (across, down)) in self.range.iter().zip(&cells).filter(|_| is_wall) {
            let Some(value) = self.values.get(day) else {
                continue;
            };
            let ink = if shades.of(value) < RAMP.len() / 2 {
                TEXT
            } else {
                PAPER
            };
            let (text, kind) = (
                shades.0.value(self.metric, value),
                if canvas.is_narrow() { LABEL } else { REMARK },
            );
            if kind.width(&text) <= across[1] - across[0] {
                let middle = (across[0].midpoint(across[1]), down[0].midpoint(down[1]));
                canvas.text(middle, &text, Type { ink, ..kind }, Anchor::Middle);
            }
        }
    }

    fn draw_legend(&self, canvas: &mut Canvas, shades: &Shades) {
        let Shades(axis) = shades;
        if self.metric.is_event() {
            return legend(
                canvas,
                [
                    (Key::Swatch(RAMP[0]), "No"),
                    (Key::Swatch(RAMP[RAMP.len() - 1]), "Yes"),
                ],
            );
        } else if !axis.unit.is_empty() {
            canvas.paragraph(&format!("In {}", axis.unit), LABEL);
        }
        let ([top, _], left) = (canvas.take(34.0), canvas.left);
        let width = (LABEL.widest(axis.labels()) + 8.0)
            .max(36.0)
            .min((canvas.right - left - 76.0) / RAMP.len() as f64);
        for (index, low) in axis.ticks[..axis.ticks.len() - 1].iter().enumerate() {
            let x = left + index as f64 * width;
            canvas.rectangle(
                [x, x + width - 1.0],
                [top + 2.0, top + 13.0],
                RAMP[shades.of(*low)],
            );
            let label = axis.label(*low);
            if index > 0 && (LABEL.width(&label) < width - 2.0 || index == axis.ticks.len() / 2) {
                canvas.text((x, top + 23.0), &label, LABEL, Anchor::Middle);
            }
        }
        if self.range.iter().any(|day| self.values.get(day).is_none()) {
            let (x, mut empty) = (
                left + (axis.ticks.len() - 1) as f64 * width + 14.0,
                Empty::default(),
            );
            empty.add(([x, x + 11.0], [top + 2.0, top + 13.0]));
            empty.draw(canvas);
            canvas.text((x + 17.0, top + 7.5), "No data", LABEL, Anchor::Start);
        }
    }

    /// A row for each week.
    fn lay_out_wall(&self, canvas: &mut Canvas) -> Vec<Cell> {
        let (first, weeks) = (
            self.range.first,
            week(self.range.first, self.range.last) + 1,
        );
        let left = canvas.left + 44.0;
        let (width, height, [head, _]) =
            ((canvas.right + 2.0 - left) / 7.0, 42.0, canvas.take(24.0));
        for (index, name) in WEEKDAYS.iter().enumerate() {
            canvas.text(
                (left + (index as f64 + 0.5) * width - 1.0, head + 13.0),
                &name[..3],
                LABEL,
                Anchor::Middle,
            );
        }
        let [top, _] = canvas.take(weeks as f64 * height);
        for row in 0..weeks {
            let monday = shift(first, 7 * row - weekday(first))
                .strftime("%-d %b")
                .to_string();
            canvas.text(
                (left - 7.0, top + (row as f64 + 0.5) * height - 1.0),
                &monday,
                LABEL,
                Anchor::End,
            );
        }
        let cell = |day| {
            let (x, y) = (
                left + weekday(day) as f64 * width,
                top + week(first, day) as f64 * height,
            );
            ([x, x + width - 2.0], [y, y + height - 2.0])
        };
        self.range.iter().map(cell).collect()
    }

    /// A column for each week, in a strip for each year from the first day, or on a phone for each
    /// half year.
    fn lay_out_strips(&self, canvas: &mut Canvas) -> Vec<Cell> {
        let (Days { first, last }, months) = (self.range, if canvas.is_narrow() { 6 } else { 12 });
        let starts = (0..).map(|strip| first.saturating_add(Span::new().months(strip * months)));
        // A few days left over join the last strip.
        let starts: Vec<Date> = starts
            .take_while(|start| days_between(*start, last) >= 7)
            .collect();
        let ends = starts
            .iter()
            .skip(1)
            .map(|next| shift(*next, -1))
            .chain([last]);
        let strips: Vec<Days> = starts
            .iter()
            .zip(ends)
            .map(|(&first, last)| Days { first, last })
            .collect();
        let columns = strips
            .iter()
            .map(|strip| week(strip.first, strip.last) + 1)
            .fold(1, i64::max);
        let left = canvas.left + 30.0;
        let width = (canvas.right - left) / columns as f64;
        let (height, gap, mut cells) = (
            width.min(28.0),
            if width < 16.0 { 1.0 } else { 2.0 },
            Vec::new(),
        );
        for strip in &strips {
            let x = |day: Date| left + week(strip.first, day) as f64 * width;
            canvas.y += 8.0;
            if strips.len() > 1 {
                let [from, to] = [strip.first, strip.last].map(|day| day.strftime("%-d %b %Y"));
                canvas.paragraph(
                    &format!("{from} to {to}"),
                    Type {
                        size: REMARK.size,
                        ..HEADING
                    },
                );
            }
            let ([head, _], mut reached) = (canvas.take(17.0), canvas.right + 4.0);
            // From the right, so that a month of which little is shown gives way to the next.
            for day in strip
                .iter()
                .rev()
                .filter(|day| day.day() == 1 || *day == strip.first)
            {
                let label = day.strftime("%b").to_string();
                if x(day) + LABEL.width(&label) + 4.0 <= reached {
                    canvas.text((x(day), head + 8.0), &label, LABEL, Anchor::Start);
                    reached = x(day);
                }
            }
            let [top, _] = canvas.take(7.0 * height);
            for (row, name) in
                WEEKDAYS
                    .iter()
                    .enumerate()
                    .step_by(if height < 15.0 { 2 } else { 1 })
            {
                canvas.text(
                    (canvas.left, top + (row as f64 + 0.5) * height),
                    &name[..3],
                    LABEL,
                    Anchor::Start,
                );
            }
            cells.extend(strip.iter().map(|day| {
                let y = top + weekday(day) as f64 * height;
                ([x(day), x(day) + width - gap], [y, y + height - gap])
            }));
        }
        cells
    }
}

/// Days without a value: an outline with a small stroke in it, which no shade can be taken for.
#[derive(Default)]
struct Empty {
    outlines: Path,
    strokes: Path,
}

impl Empty {
    fn add(&mut self, ([left, right], [top, bottom]): Cell) {
        let (x, y, reach) = (
            left.midpoint(right),
            top.midpoint(bottom),
            ((bottom - top) / 5.0).min(4.0),
        );
        self.outlines
            .rectangle([left + 0.5, right - 0.5], [top + 0.5, bottom - 0.5]);
        self.strokes
            .line([(x - reach, y + reach), (x + reach, y - reach)]);
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.stroke(&self.outlines, Pen::Solid(GRID, 1.0));
        canvas.stroke(&self.strokes, Pen::Solid(GREY, 1.0));
    }
}
