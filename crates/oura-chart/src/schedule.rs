//! A bar from bedtime to waking for each sleep. Days run across, and the clock runs down.

use jiff::civil::Date;
use oura_analysis::InBed;
use oura_analysis::metric::BEDTIME;
use oura_core::{Days, days_between};

use crate::axis::{Axis, Scale, TICKS_HEIGHT};
use crate::canvas::{Anchor, Canvas, LABEL, Pen, Type};
use crate::dates::DateAxis;
use crate::ink::{BLUE, GAP, NAVY, ORANGE, SKY, TEXT};
use crate::legend::{Key, legend};
use crate::path::Path;

const USUAL: Pen = Pen::Dashed(TEXT, 1.0);
const MARK: Type = Type {
    is_bold: true,
    ink: TEXT,
    ..LABEL
};

#[derive(Clone, Debug)]
pub struct SleepSchedule {
    pub range: Days,
    /// One for each day.
    pub columns: Vec<SleepColumn>,
    /// The usual bedtime and time of waking, in hours on a 24-hour clock.
    pub usual: Option<[f64; 2]>,
    /// One for each day.
    pub readouts: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct SleepColumn {
    pub sleeps: Vec<InBed>,
    pub is_weekend: bool,
}

/// Bars that touch are drawn as one outline, which has no seams and is far quicker to fill.
struct Bar {
    day: Date,
    across: [f64; 2],
    down: [f64; 2],
}

impl Bar {
    fn touches(&self, next: &Self) -> bool {
        days_between(self.day, next.day) == 1
            && self.down[0] < next.down[1]
            && next.down[0] < self.down[1]
    }
}

impl SleepSchedule {
    fn sleeps(&self) -> impl Iterator<Item = &InBed> {
        self.columns.iter().flat_map(|column| &column.sleeps)
    }

    /// The usual times, each moved by whole days to where most of the nights have it.
    fn usual(&self) -> Option<[f64; 2]> {
        let near = |hour: f64, time: fn(&InBed) -> f64| {
            let mut times: Vec<f64> = self
                .sleeps()
                .filter(|sleep| sleep.is_main)
                .map(time)
                .collect();
            times.sort_by(f64::total_cmp);
            Some(hour - 24.0 * ((hour - times.get(times.len() / 2)?) / 24.0).round())
        };
        let [bedtime, waking] = self.usual?;
        Some([
            near(bedtime, |sleep| sleep.bedtime)?,
            near(waking, |sleep| sleep.waking)?,
        ])
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let usual = self.usual();
        let hours = self
            .sleeps()
            .flat_map(|sleep| [sleep.bedtime, sleep.waking])
            .chain(usual.into_iter().flatten());
        let axis = Axis::of(&BEDTIME, hours, 13);
        let right = canvas.right
            - if usual.is_some() {
                MARK.width("00:00").ceil() + 8.0
            } else {
                0.0
            };
        let dates = DateAxis::new(
            self.range,
            [
                canvas.left + LABEL.widest(axis.labels()).ceil() + 7.0,
                right,
            ],
        );
        // Gaps and stripes of a pixel or two would only shimmer.
        let is_dense = dates.column < 2.5;
        let weekday = if is_dense {
            (BLUE, "Night")
        } else {
            (SKY, "Night before a weekday")
        };
        let kinds = [
            weekday,
            (NAVY, "Before Saturday or Sunday"),
            (ORANGE, "Nap or other sleep"),
        ];
        let kind = |column: &SleepColumn, sleep: &InBed| {
            if sleep.is_main {
                usize::from(column.is_weekend && !is_dense)
            } else {
                2
            }
        };
        let has = |wanted| {
            self.columns.iter().any(|column| {
                column
                    .sleeps
                    .iter()
                    .any(|each| kind(column, each) == wanted)
            })
        };
        let sleeps_of = |day| {
            self.columns
                .get(days_between(self.range.first, day) as usize)
                .into_iter()
                .flat_map(|column| &column.sleeps)
        };
        let gaps = dates.gaps(|day| !sleeps_of(day).any(|sleep| sleep.is_main));
        let keys = (0..3)
            .filter(|index| has(*index))
            .map(|index| (Key::Swatch(kinds[index].0), kinds[index].1));
        let gap = (!gaps.is_empty()).then_some((Key::Swatch(GAP), "No night recorded"));
        legend(
            canvas,
            keys.chain(gap)
                .chain(usual.map(|_| (Key::Line(USUAL), "Usual times"))),
        );

        canvas.y += 16.0;
        let down = canvas.take(if canvas.is_narrow() { 280.0 } else { 330.0 });
        let scale = Scale(&axis, down);
        dates.draw_gaps(canvas, down, &gaps);
        scale.draw_upright(canvas, dates.across);
        dates.draw(canvas, down[1]);
        canvas.y += TICKS_HEIGHT;

        let (half, mut outlines) = (
            (dates.column * 0.36).clamp(0.7, 18.0),
            Vec::<Vec<Bar>>::new(),
        );
        let mut bars = <[Path; 3]>::default();
        for (day, column) in self.range.iter().zip(&self.columns) {
            for sleep in &column.sleeps {
                let (x, top) = (dates.middle(day), scale.at(sleep.bedtime));
                let down = [top, scale.at(sleep.waking).max(top + 1.5)];
                let bar = Bar {
                    day,
                    across: dates.edges(Days::ending(day, 1)),
                    down,
                };
                match outlines.last_mut() {
                    _ if !is_dense || !sleep.is_main => {
                        bars[kind(column, sleep)].rectangle([x - half, x + half], down)
                    }
                    Some(run) if run.last().is_some_and(|last| last.touches(&bar)) => run.push(bar),
                    _ => outlines.push(vec![bar]),
                }
            }
        }
        for run in &outlines {
            let edge = |side: usize| {
                run.iter()
                    .flat_map(move |bar| bar.across.map(|x| (x, bar.down[side])))
            };
            bars[0].shape(edge(0).chain(edge(1).rev()));
        }
        bars.iter()
            .zip(kinds)
            .for_each(|(bars, (ink, _))| canvas.fill(bars, ink));
        let mut labelled = f64::MIN;
        for (y, hour) in usual
            .into_iter()
            .flatten()
            .map(|hour| (scale.at(hour), hour))
        {
            canvas.line((dates.across[0], y), (right + 3.0, y), USUAL);
            if (y - labelled).abs() > 14.0 {
                canvas.text((canvas.right, y), &axis.label(hour), MARK, Anchor::End);
                labelled = y;
            }
        }
        dates.add_spots(canvas, down, &self.readouts);
    }
}
