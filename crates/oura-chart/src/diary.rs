//! A row for each night: a bar from bedtime to getting up with its wakings, and its figures.

use jiff::civil::Date;
use oura_analysis::metric::BEDTIME;

use crate::axis::{Axis, Scale};
use crate::canvas::{Anchor, Canvas, LABEL, Pen, Type};
use crate::ink::{BLUE, GREY, GRID, ORANGE, SKY, TEXT};
use crate::legend::{Key, legend};
use crate::path::Path;

const ROW: f64 = 24.0;
const BAR: f64 = 12.0;
const CELL: Type = Type { ink: TEXT, ..LABEL };
const BOLD: Type = Type {
    is_bold: true,
    ..CELL
};

#[derive(Clone, Debug)]
pub struct Diary {
    /// Each on two lines.
    pub headings: Vec<[&'static str; 2]>,
    pub rows: Vec<DiaryRow>,
    pub means: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct DiaryRow {
    pub day: Date,
    pub cells: Vec<String>,
    /// In hours from the day's midnight.
    pub in_bed: Option<[f64; 2]>,
    /// Nothing, if only the time in bed is known.
    pub asleep: Option<Vec<[f64; 2]>>,
    /// A line beneath, which may have the wearer's own text.
    pub entries: String,
    pub readout: String,
}

impl Diary {
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        self.draw_legend(canvas);
        let is_narrow = canvas.is_narrow();
        let date = |row: &DiaryRow| {
            row.day
                .strftime(if is_narrow { "%a %-d" } else { "%a %-d %b" })
                .to_string()
        };
        let after_dates = canvas.left
            + CELL
                .widest(self.rows.iter().map(date))
                .max(BOLD.width("Mean"));
        let (before_cells, edges) = self.lay_out(canvas, after_dates);
        // On a phone the bar lies beneath its figures.
        let across = if is_narrow {
            [canvas.left + 16.0, canvas.right - 16.0]
        } else {
            [after_dates + 22.0, before_cells - 12.0]
        };
        let hours = || self.rows.iter().filter_map(|row| row.in_bed).flatten();
        let axis = Axis::fitting(across[1] - across[0], |parts| {
            Axis::of(&BEDTIME, hours(), parts)
        });
        let scale = Scale(&axis, across);

        canvas.y += 8.0;
        for line in 0..2 {
            let y = canvas.take(14.0)[0] + 7.0;
            draw_cells(
                canvas,
                y,
                &edges,
                self.headings.iter().map(|heading| heading[line]),
                LABEL,
            );
        }
        canvas.y += if is_narrow { 16.0 } else { 0.0 };
        for tick in axis.ticks.iter().filter(|_| hours().next().is_some()) {
            canvas.text(
                (scale.at(*tick), canvas.y - 7.0),
                &axis.label(*tick),
                LABEL,
                Anchor::Middle,
            );
        }
        canvas.y += 3.0;
        for row in &self.rows {
            rule(canvas, Pen::Solid(GRID, 1.0));
            let [top, bottom] = canvas.take(ROW);
            let middle = top.midpoint(bottom);
            canvas.text((canvas.left, middle), &date(row), CELL, Anchor::Start);
            draw_cells(
                canvas,
                middle,
                &edges,
                row.cells.iter().map(String::as_str),
                CELL,
            );
            let bar_top = if is_narrow {
                canvas.take(BAR + 6.0)[0]
            } else {
                middle - BAR / 2.0
            };
            row.draw_bar(canvas, &scale, bar_top);
            if !row.entries.is_empty() {
                canvas.indented(across[0], &row.entries, LABEL);
                canvas.y += 3.0;
            }
            canvas.spot([canvas.left, canvas.right], [top, canvas.y], &row.readout);
        }
        rule(canvas, Pen::Solid(GREY, 1.0));
        let y = canvas.take(ROW)[0] + ROW / 2.0;
        canvas.text((canvas.left, y), "Mean", BOLD, Anchor::Start);
        draw_cells(
            canvas,
            y,
            &edges,
            self.means.iter().map(String::as_str),
            BOLD,
        );
    }

    fn draw_legend(&self, canvas: &mut Canvas) {
        let has_stages = self.rows.iter().any(|row| row.asleep.is_some());
        let lacks_stages = self
            .rows
            .iter()
            .any(|row| row.in_bed.is_some() && row.asleep.is_none());
        let keys = [
            (BLUE, "Asleep", has_stages),
            (ORANGE, "Awake", has_stages),
            (SKY, "In bed", lacks_stages),
        ];
        legend(
            canvas,
            keys.into_iter()
                .filter_map(|(ink, label, is_used)| is_used.then_some((Key::Swatch(ink), label))),
        );
    }

    /// Where the figures begin, and the right edge of each column.
    fn lay_out(&self, canvas: &Canvas, after_dates: f64) -> (f64, Vec<f64>) {
        let widths = Vec::from_iter(self.headings.iter().enumerate().map(|(place, heading)| {
            let cells = self
                .rows
                .iter()
                .map(|row| &row.cells[place])
                .chain([&self.means[place]]);
            BOLD.widest(cells).max(LABEL.widest(heading))
        }));
        let spare = canvas.right - after_dates - widths.iter().sum::<f64>();
        let gap = if canvas.is_narrow() {
            spare / widths.len() as f64
        } else {
            11.0
        };
        let start = canvas.right - widths.iter().map(|width| width + gap).sum::<f64>();
        let edges = widths.iter().scan(start, |edge, width| {
            *edge += gap + width;
            Some(*edge)
        });
        (start, edges.collect())
    }
}

impl DiaryRow {
    fn draw_bar(&self, canvas: &mut Canvas, scale: &Scale, top: f64) {
        let Some(in_bed) = self.in_bed else {
            return;
        };
        let (across, down) = (
            |hours: [f64; 2]| hours.map(|hour| scale.at(hour)),
            [top, top + BAR],
        );
        canvas.rectangle(
            across(in_bed),
            down,
            if self.asleep.is_some() { ORANGE } else { SKY },
        );
        let mut asleep = Path::default();
        for stretch in self.asleep.iter().flatten() {
            asleep.rectangle(across(*stretch), down);
        }
        canvas.fill(&asleep, BLUE);
    }
}

fn rule(canvas: &mut Canvas, pen: Pen) {
    canvas.line((canvas.left, canvas.y), (canvas.right, canvas.y), pen);
}

fn draw_cells<'a>(
    canvas: &mut Canvas,
    y: f64,
    edges: &[f64],
    cells: impl Iterator<Item = &'a str>,
    kind: Type,
) {
    for (edge, cell) in edges.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
        canvas.text((*edge, y), cell, kind, Anchor::End);
    }
}
