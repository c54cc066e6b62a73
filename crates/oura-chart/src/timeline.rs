//! A panel for each metric over the same days, and a lane for each tag beneath.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_analysis::{Metric, Point, Series, Timing};
use oura_core::{Days, days_between};

use crate::axis::{Axis, Scale, TICKS_HEIGHT};
use crate::canvas::{Anchor, Canvas, HEADING, LABEL, Pen, Type};
use crate::dates::DateAxis;
use crate::ink::{BAND, BLUE, GAP, GREY, GRID, MUTED, NAVY, ORANGE, RUST, TEXT, WARM};
use crate::legend::{Key, blank, heading, legend, name_and_unit};
use crate::off_scale;
use crate::path::Path;

const EVENT: Pen = Pen::Dashed(RUST, 1.3);
const LEVEL: Pen = Pen::Solid(RUST, 1.8);
/// The room above a panel for the names of its events.
const NAMES_HEIGHT: f64 = 13.0;
const NAME: Type = Type { ink: RUST, ..LABEL };
const MEAN: Pen = Pen::Round(NAVY, 2.0);
const CHANGE: Pen = Pen::Dashed(MUTED, 1.0);

#[derive(Clone, Debug)]
pub struct Timeline {
    pub range: Days,
    /// The days that the line is a mean of.
    pub window: i64,
    /// Whether the panels are low, and share one axis of dates, so that all fit on a page.
    pub is_compact: bool,
    pub panels: Vec<Panel>,
    pub lanes: Vec<Lane>,
    /// The days on which the ring or its algorithm changed.
    pub changes: Vec<Date>,
    pub trips: Vec<Days>,
    /// The warm phases of a cycle, and what the legend calls them.
    pub warm_spells: Vec<Days>,
    pub warm_name: &'static str,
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
    /// Each first day of something new, with a short name in the caller's own words.
    pub events: Vec<(Date, String)>,
    /// The mean of each of some stretches.
    pub levels: Vec<(Days, f64)>,
}

#[derive(Clone, Debug)]
pub struct Lane {
    pub label: String,
    pub nights: BTreeSet<Date>,
}

impl Panel {
    /// A name that would touch the one before is left out, and its line stays.
    fn draw_marks(&self, canvas: &mut Canvas, dates: &DateAxis, scale: &Scale) {
        let [bottom, top] = scale.1;
        let mut reached = f64::MIN;
        for (day, name) in &self.events {
            let [x, _] = dates.edges(Days::ending(*day, 1));
            canvas.line((x, top - 3.0), (x, bottom), EVENT);
            let half = NAME.width(name) / 2.0;
            let middle = x.min(canvas.right - half).max(dates.across[0] + half);
            if half > 0.0 && middle - half >= reached + 6.0 {
                canvas.text((middle, top - 11.0), name, NAME, Anchor::Middle);
                reached = middle + half;
            }
        }
        for (days, mean) in &self.levels {
            let ([left, right], y) = (dates.edges(*days), scale.within(*mean));
            canvas.line((left, y), (right, y), LEVEL);
        }
    }

    /// The values of `range` but for any that are so wild as to be drawn off the scale.
    pub fn tame_values(&self, range: Days) -> Series {
        let ends = self.scale_ends(range);
        let (low, high) = (
            ends.iter().copied().fold(f64::MAX, f64::min),
            ends.iter().copied().fold(f64::MIN, f64::max),
        );
        self.values
            .points(range)
            .filter(|(_, value)| (low..=high).contains(value))
            .collect()
    }

    fn scale_ends(&self, range: Days) -> Vec<f64> {
        off_scale::scale_ends(
            self.metric,
            self.values.values(range),
            self.usual.values().flatten().copied(),
        )
    }

    fn gaps(&self, dates: &DateAxis) -> Vec<Days> {
        dates.gaps(|day| self.metric.is_daily() && self.values.get(day).is_none())
    }
}

impl Timeline {
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let (height, parts) = match self.panels.len() {
            ..=4 if self.is_compact => (80.0, 4),
            _ if self.is_compact => (44.0, 2),
            1 if !canvas.is_narrow() => (230.0, 8),
            1 | 2 => (140.0, 6),
            3 | 4 => (108.0, 6),
            _ => (80.0, 5),
        };
        let axis = |panel: &Panel| Axis::of(panel.metric, panel.scale_ends(self.range), parts);
        let axes: Vec<Axis> = self.panels.iter().map(axis).collect();
        let gutter = LABEL.widest(axes.iter().flat_map(Axis::labels)).ceil() + 7.0;
        let dates = DateAxis::new(self.range, [canvas.left + gutter, canvas.right]);

        self.draw_legend(canvas, &dates);
        let top = canvas.y + 8.0;
        let last_drawn = self
            .panels
            .iter()
            .rfind(|panel| panel.values.extent(self.range).is_some())
            .map(|panel| panel.metric);
        for (panel, axis) in self.panels.iter().zip(&axes) {
            canvas.y += 10.0;
            if panel.values.extent(self.range).is_none() {
                heading(canvas, name_and_unit(panel.metric, ""), "");
                canvas.y += 4.0;
                blank(canvas, &panel.remark, 40.0);
                continue;
            }
            heading(
                canvas,
                name_and_unit(panel.metric, axis.unit),
                &panel.remark,
            );
            let has_names = panel.events.iter().any(|(_, name)| !name.is_empty());
            canvas.y += 9.0 + if has_names { NAMES_HEIGHT } else { 0.0 };
            let [panel_top, bottom] = canvas.take(height);
            let scale = Scale(axis, [bottom, panel_top]);
            self.draw_ground(canvas, panel, &dates, &scale);
            self.draw_phases(canvas, &dates, [panel_top, bottom]);
            self.draw_trips(canvas, &dates, bottom);
            self.draw_values(canvas, panel, &dates, &scale);
            panel.draw_marks(canvas, &dates, &scale);
            if !self.is_compact || last_drawn == Some(panel.metric) {
                dates.draw(canvas, bottom);
                canvas.y += TICKS_HEIGHT;
            }
        }
        self.draw_lanes(canvas, &dates);
        dates.add_spots(canvas, [top, canvas.y], &self.readouts);
    }

    /// Over the usual range, which shows through.
    fn draw_phases(&self, canvas: &mut Canvas, dates: &DateAxis, down: [f64; 2]) {
        let mut shades = Path::default();
        for spell in &self.warm_spells {
            shades.rectangle(dates.edges(*spell), down);
        }
        canvas.tint(&shades, ORANGE, 0.14);
    }

    /// A bar along the foot of a panel.
    fn draw_trips(&self, canvas: &mut Canvas, dates: &DateAxis, bottom: f64) {
        let mut bars = Path::default();
        for [left, right] in self.trips.iter().map(|trip| dates.edges(*trip)) {
            bars.rectangle([left, right.max(left + 2.0)], [bottom - 6.0, bottom]);
        }
        canvas.fill(&bars, GREY);
    }

    fn draw_legend(&self, canvas: &mut Canvas, dates: &DateAxis) {
        let drawn = || {
            self.panels
                .iter()
                .filter(|panel| panel.values.extent(self.range).is_some())
        };
        let each = if drawn().all(|panel| panel.metric.timing == Timing::Night) {
            "Each night"
        } else {
            "Each day"
        };
        let (mean, has_gap) = (
            format!("{}-day mean", self.window),
            drawn().any(|panel| !panel.gaps(dates).is_empty()),
        );
        let keys = [
            (Key::Dot(BLUE), each, true),
            (
                Key::Line(MEAN),
                &mean,
                drawn().any(|panel| !self.pieces(panel).is_empty()),
            ),
            (
                Key::Swatch(BAND),
                "Usual range",
                drawn().any(|panel| !panel.usual.is_empty()),
            ),
            (Key::Swatch(GAP), "No data", has_gap),
            (
                Key::Line(CHANGE),
                "New ring or algorithm",
                !self.changes.is_empty(),
            ),
            (
                Key::Line(LEVEL),
                "Mean of a stretch",
                self.panels.iter().any(|own| !own.levels.is_empty()),
            ),
            (
                Key::Swatch(WARM),
                self.warm_name,
                !self.warm_spells.is_empty(),
            ),
            (Key::Bar(GREY), "Trip", !self.trips.is_empty()),
        ];
        legend(
            canvas,
            keys.into_iter()
                .filter_map(|(key, label, is_used)| is_used.then_some((key, label))),
        );
    }

    /// A shorter scrap of line or band would look like a scratch.
    fn least_days(&self) -> i64 {
        (self.range.count() / 30).min(10)
    }

    /// The line breaks where half of its window is missing in a row. The last piece is kept however
    /// short it is, since that is where the eye goes.
    fn pieces(&self, panel: &Panel) -> Vec<Vec<Point>> {
        let points = Vec::from_iter(panel.mean.points(self.range));
        let pieces = points.chunk_by(|a, b| days_between(a.0, b.0) <= self.window / 2);
        let least = |piece: &[Point]| {
            if piece.last() == points.last() {
                2
            } else {
                self.least_days().max(2)
            }
        };
        pieces
            .filter(|piece| piece.len() as i64 >= least(piece))
            .map(<[Point]>::to_vec)
            .collect()
    }

    /// All that lies beneath the values.
    fn draw_ground(&self, canvas: &mut Canvas, panel: &Panel, dates: &DateAxis, scale: &Scale) {
        let ([bottom, top], stride) = (scale.1, stride(dates));
        let mut band = Path::default();
        for run in Days::runs(panel.usual.keys().copied())
            .into_iter()
            .filter(|run| run.count() >= self.least_days())
        {
            let (days, [left, right]) = (thinned(run.iter().collect(), stride), dates.edges(run));
            let places = [(left, run.first)]
                .into_iter()
                .chain(days.into_iter().map(|day| (dates.middle(day), day)));
            let places: Vec<(f64, Date)> = places.chain([(right, run.last)]).collect();
            let edge = |side: usize| {
                places
                    .iter()
                    .map(move |(x, day)| (*x, scale.at(panel.usual[day][side])))
            };
            band.shape(edge(0).chain(edge(1).rev()));
        }
        canvas.fill(&band, BAND);
        dates.draw_gaps(canvas, [top, bottom], &panel.gaps(dates));
        scale.draw_upright(canvas, dates.across);
        for day in &self.changes {
            canvas.line(
                (dates.middle(*day), top),
                (dates.middle(*day), bottom),
                CHANGE,
            );
        }
    }

    fn draw_values(&self, canvas: &mut Canvas, panel: &Panel, dates: &DateAxis, scale: &Scale) {
        let place = |(day, value): Point| (dates.middle(day), scale.within(value));
        let room =
            (dates.across[1] - dates.across[0]) / panel.values.values(self.range).len() as f64;
        let (diameter, opacity) = match room {
            _ if dates.column >= 12.0 => (6.5, 1.0),
            5.0.. => (4.6, 0.85),
            1.2.. => (3.4, 0.6),
            _ => (2.4, 0.5),
        };
        let (on_scale, off_scale): (Vec<Point>, Vec<Point>) = panel
            .values
            .points(self.range)
            .partition(|(_, value)| (scale.at(*value) - scale.within(*value)).abs() < 0.5);
        canvas.dots(on_scale.into_iter().map(place), diameter, BLUE, opacity);
        off_scale::draw_off_scale(canvas, dates, scale, panel.metric, &off_scale);
        let mut line = Path::default();
        self.pieces(panel)
            .into_iter()
            .for_each(|piece| line.line(thinned(piece, stride(dates)).into_iter().map(place)));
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
            canvas.line(
                (dates.across[0], top + 5.0),
                (dates.across[1], top + 5.0),
                Pen::Solid(GRID, 1.0),
            );
            let mut marks = Path::default();
            for x in lane.nights.iter().map(|night| dates.middle(*night)) {
                marks.rectangle([x - half, x + half], [top + 1.0, top + 9.0]);
            }
            canvas.fill(&marks, ORANGE);
        }
    }
}

/// Where days are very narrow, corners at each of them would only make the file larger.
fn stride(dates: &DateAxis) -> usize {
    (1.5 / dates.column).ceil() as usize
}

/// Every `stride`th item, and the last.
fn thinned<T: Copy>(items: Vec<T>, stride: usize) -> Vec<T> {
    let is_kept = |index: &usize| index.is_multiple_of(stride) || index + 1 == items.len();
    (0..items.len())
        .filter(is_kept)
        .map(|index| items[index])
        .collect()
}
