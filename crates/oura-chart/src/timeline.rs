//! A panel for each metric over the same days, and a lane for each tag beneath.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_analysis::{Days, Metric, Point, Series, Timing, days_between};

use crate::axis::{Axis, Scale, TICKS_HEIGHT};
use crate::canvas::{Canvas, HEADING, LABEL, Pen, Type};
use crate::dates::DateAxis;
use crate::ink::{BAND, BLUE, GAP, GRID, MUTED, NAVY, ORANGE, TEXT};
use crate::legend::{Key, blank, heading, legend, name_and_unit};
use crate::path::Path;

const MEAN: Pen = Pen::Round(NAVY, 2.0);
const CHANGE: Pen = Pen::Dashed(MUTED, 1.0);

#[derive(Clone, Debug)]
pub struct Timeline {
    pub range: Days,
    /// The days that the line is a mean of.
    pub window: i64,
    pub panels: Vec<Panel>,
    pub lanes: Vec<Lane>,
    /// The days on which the ring or its algorithm changed.
    pub changes: Vec<Date>,
    /// One for each day.
    pub readouts: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Panel {
    pub metric: &'static Metric,
    /// Beside its name, or without any values in their place.
    pub remark: String,
    pub values: Series,
    pub mean: Series,
    pub usual: BTreeMap<Date, [f64; 2]>,
}

#[derive(Clone, Debug)]
pub struct Lane {
    pub label: String,
    pub nights: BTreeSet<Date>,
}

impl Panel {
    fn gaps(&self, dates: &DateAxis) -> Vec<Days> {
        dates.gaps(|day| self.metric.is_daily() && self.values.get(day).is_none())
    }
}

impl Timeline {
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let (height, parts) = match self.panels.len() {
            1 if !canvas.is_narrow() => (230.0, 8),
            1 | 2 => (140.0, 6),
            3 | 4 => (108.0, 6),
            _ => (80.0, 5),
        };
        let axis = |panel: &Panel| {
            let values = panel.values.values(self.range).into_iter().chain(panel.usual.values().flatten().copied());
            Axis::of(panel.metric, values, parts)
        };
        let axes: Vec<Axis> = self.panels.iter().map(axis).collect();
        let gutter = LABEL.widest(axes.iter().flat_map(Axis::labels)).ceil() + 7.0;
        let dates = DateAxis::new(self.range, [canvas.left + gutter, canvas.right]);

        self.draw_legend(canvas, &dates);
        let top = canvas.y + 8.0;
        for (panel, axis) in self.panels.iter().zip(&axes) {
            canvas.y += 10.0;
            if panel.values.extent(self.range).is_none() {
                heading(canvas, name_and_unit(panel.metric, ""), "");
                canvas.y += 4.0;
                blank(canvas, &panel.remark, 40.0);
                continue;
            }
            heading(canvas, name_and_unit(panel.metric, axis.unit), &panel.remark);
            canvas.y += 9.0;
            let down = canvas.take(height);
            self.draw_panel(canvas, panel, &dates, &Scale(axis, [down[1], down[0]]));
            canvas.y += TICKS_HEIGHT;
        }
        self.draw_lanes(canvas, &dates);
        dates.add_spots(canvas, [top, canvas.y], &self.readouts);
    }

    fn draw_legend(&self, canvas: &mut Canvas, dates: &DateAxis) {
        let drawn = || self.panels.iter().filter(|panel| panel.values.extent(self.range).is_some());
        let each = if drawn().all(|panel| panel.metric.timing == Timing::Night) { "Each night" } else { "Each day" };
        let (mean, has_gap) = (format!("{}-day mean", self.window), drawn().any(|panel| !panel.gaps(dates).is_empty()));
        let keys = [
            (Key::Dot(BLUE), each, true),
            (Key::Line(MEAN), &mean, drawn().any(|panel| !self.pieces(panel).is_empty())),
            (
                Key::Swatch(BAND),
                if self.window > 7 { "Usual range, smoothed" } else { "Usual range" },
                drawn().any(|panel| !panel.usual.is_empty()),
            ),
            (Key::Swatch(GAP), "No data", has_gap),
            (Key::Line(CHANGE), "New ring or algorithm", !self.changes.is_empty()),
        ];
        legend(canvas, keys.into_iter().filter_map(|(key, label, is_used)| is_used.then_some((key, label))));
    }

    /// A shorter scrap of line or band would look like a scratch.
    fn least_days(&self) -> i64 {
        (self.range.count() / 30).min(10)
    }

    /// The line breaks at every missing day, unless it is a mean of weeks, in which two days are a hair's width.
    fn pieces(&self, panel: &Panel) -> Vec<Vec<Point>> {
        let (points, reach) = (panel.mean.points(self.range).collect::<Vec<_>>(), if self.window > 7 { 3 } else { 1 });
        let pieces = points.chunk_by(|a, b| days_between(a.0, b.0) <= reach);
        pieces.filter(|piece| piece.len() as i64 >= self.least_days().max(2)).map(<[Point]>::to_vec).collect()
    }

    fn draw_panel(&self, canvas: &mut Canvas, panel: &Panel, dates: &DateAxis, scale: &Scale) {
        let [bottom, top] = scale.1;
        // Where days are narrower than this, corners at each of them would only make the file larger.
        let stride = (1.5 / dates.column).ceil() as usize;
        let mut band = Path::default();
        for run in Days::runs(panel.usual.keys().copied()).into_iter().filter(|run| run.count() >= self.least_days()) {
            let (days, [left, right]) = (thinned(run.iter().collect(), stride), dates.edges(run));
            let places = [(left, run.first)].into_iter().chain(days.into_iter().map(|day| (dates.middle(day), day)));
            let places: Vec<(f64, Date)> = places.chain([(right, run.last)]).collect();
            let edge = |side: usize| places.iter().map(move |(x, day)| (*x, scale.at(panel.usual[day][side])));
            band.shape(edge(0).chain(edge(1).rev()));
        }
        canvas.fill(&band, BAND);
        dates.draw_gaps(canvas, [top, bottom], &panel.gaps(dates));
        scale.draw_upright(canvas, dates.across);
        dates.draw(canvas, bottom);
        for day in &self.changes {
            canvas.line((dates.middle(*day), top), (dates.middle(*day), bottom), CHANGE);
        }

        let place = |(day, value): Point| (dates.middle(day), scale.at(value));
        let room = (dates.across[1] - dates.across[0]) / panel.values.values(self.range).len() as f64;
        let (diameter, opacity) = match room {
            _ if dates.column >= 12.0 => (6.5, 1.0),
            5.0.. => (4.6, 0.85),
            1.2.. => (3.4, 0.6),
            _ => (2.4, 0.5),
        };
        canvas.dots(panel.values.points(self.range).map(place), diameter, BLUE, opacity);
        let mut line = Path::default();
        self.pieces(panel).into_iter().for_each(|piece| line.line(thinned(piece, stride).into_iter().map(place)));
        canvas.stroke(&line, MEAN);
    }

    fn draw_lanes(&self, canvas: &mut Canvas, dates: &DateAxis) {
        if self.lanes.is_empty() {
            return;
        }
        canvas.y += 8.0;
        canvas.paragraph("Tags", HEADING);
        canvas.y += 3.0;
        for lane in &self.lanes {
            canvas.indented(dates.across[0], &lane.label, Type { ink: TEXT, ..LABEL });
            let ([top, _], half) = (canvas.take(18.0), (dates.column * 0.35).clamp(0.4, 6.0));
            canvas.line((dates.across[0], top + 5.0), (dates.across[1], top + 5.0), Pen::Solid(GRID, 1.0));
            let mut marks = Path::default();
            for x in lane.nights.iter().map(|night| dates.middle(*night)) {
                marks.rectangle([x - half, x + half], [top + 1.0, top + 9.0]);
            }
            canvas.fill(&marks, ORANGE);
        }
    }
}

/// Every `stride`th item, and the last.
fn thinned<T: Copy>(items: Vec<T>, stride: usize) -> Vec<T> {
    let is_kept = |index: &usize| index.is_multiple_of(stride) || index + 1 == items.len();
    (0..items.len()).filter(is_kept).map(|index| items[index]).collect()
}
