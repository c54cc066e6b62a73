//! Nights laid over each other: their pulse and HRV from bedtime to getting up, and their wakings
//! by the clock.

use oura_analysis::metric::{HRV, LOWEST_HR_AT, SLEEP_HR};
use oura_analysis::{HourOfNight, Metric, Profile, Tenths};

use crate::axis::{Axis, Scale, TICKS_HEIGHT, draw_ticks};
use crate::canvas::{Canvas, Pen};
use crate::ink::{Ink, MUTED, NAVY, ORANGE};
use crate::legend::{Key, blank, heading, legend};
use crate::path::Path;

const GUTTER: f64 = 30.0;

/// One kind of night, or two to compare. Of two, the first is the one in question.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    pub lines: Vec<CurveLine>,
    /// On the pulse, on HRV and on the wakings.
    pub remarks: [String; 3],
    /// One for each tenth of the night.
    pub readouts: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct CurveLine {
    /// For the legend, in the caller's own words.
    pub label: String,
    pub profile: Profile,
}

impl CurveLine {
    pub fn new(label: String, profile: Profile) -> Self {
        Self { label, profile }
    }

    /// A single night has no shares.
    fn hours(&self) -> &[HourOfNight] {
        if self.profile.staged_nights > 1 {
            &self.profile.hours
        } else {
            &[]
        }
    }
}

impl Curve {
    fn inked(&self) -> impl DoubleEndedIterator<Item = (&CurveLine, Ink)> {
        self.lines.iter().zip(if self.lines.len() > 1 {
            [ORANGE, NAVY]
        } else {
            [NAVY; 2]
        })
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let has_low_point = self
            .lines
            .iter()
            .any(|line| line.profile.low_point.is_some());
        let keys = self
            .inked()
            .map(|(line, ink)| (Key::Line(Pen::Round(ink, 2.2)), line.label.as_str()));
        legend(
            canvas,
            keys.chain(
                has_low_point.then_some((Key::Upright(Pen::Dashed(MUTED, 1.3)), "Low point")),
            ),
        );
        let (top, across) = (canvas.y, [canvas.left + GUTTER, canvas.right]);
        self.draw_tenths(
            canvas,
            ("Pulse", &SLEEP_HR),
            &self.remarks[0],
            across,
            |profile| &profile.pulse,
        );
        self.draw_tenths(canvas, ("HRV", &HRV), &self.remarks[1], across, |profile| {
            &profile.hrv
        });
        for (tenth, readout) in self.readouts.iter().enumerate() {
            let edges = [tenth, tenth + 1].map(|edge| at_percent(across, 10.0 * edge as f64));
            canvas.spot(edges, [top, canvas.y - TICKS_HEIGHT], readout);
        }
        self.draw_wakings(canvas, across);
    }

    fn draw_tenths(
        &self,
        canvas: &mut Canvas,
        (name, metric): (&str, &Metric),
        remark: &str,
        across: [f64; 2],
        tenths: fn(&Profile) -> &Tenths,
    ) {
        canvas.y += 10.0;
        heading(canvas, (name.to_owned(), metric.unit), remark);
        canvas.y += 9.0;
        let values = Vec::from_iter(
            self.lines
                .iter()
                .flat_map(|line| tenths(&line.profile))
                .flatten()
                .copied(),
        );
        if values.is_empty() {
            return blank(canvas, "No readings through the night", 40.0);
        }
        let (axis, [top, bottom]) = (Axis::of(metric, values, 5), canvas.take(120.0));
        let scale = Scale(&axis, [bottom, top]);
        scale.draw_upright(canvas, across);
        let ticks = [
            (0.0, "To bed"),
            (25.0, "25%"),
            (50.0, "50%"),
            (75.0, "75%"),
            (100.0, "Up"),
        ];
        draw_ticks(
            canvas,
            across,
            bottom,
            &ticks.map(|(percent, name)| (at_percent(across, percent), name.to_owned())),
        );
        for (line, ink) in self.inked().rev() {
            let tenths = tenths(&line.profile);
            canvas.stroke(&tenths_line(tenths, across, &scale), Pen::Round(ink, 2.2));
            canvas.dots(
                places(tenths, across, &scale).into_iter().flatten(),
                5.5,
                ink,
                1.0,
            );
            if let Some(point) = line.profile.low_point.filter(|_| *metric == SLEEP_HR) {
                let x = at_percent(across, point.percent);
                canvas.line((x, top), (x, bottom), Pen::Dashed(ink, 1.3));
            }
        }
        canvas.y += TICKS_HEIGHT;
    }

    fn draw_wakings(&self, canvas: &mut Canvas, across: [f64; 2]) {
        canvas.y += 10.0;
        heading(
            canvas,
            ("Wakings".to_owned(), "% of the nights in bed at that hour"),
            &self.remarks[2],
        );
        canvas.y += 9.0;
        let barred = Vec::from_iter(self.inked().filter(|(line, _)| !line.hours().is_empty()));
        let all = || barred.iter().flat_map(|(line, _)| line.hours());
        let Some(hours) = hours_to_show(&Vec::from_iter(all().map(|each| each.hour))) else {
            return blank(canvas, "No stages through the night", 40.0);
        };
        let axis = Axis::of(
            &LOWEST_HR_AT,
            all().map(HourOfNight::percent_woken).chain([0.0]),
            4,
        );
        let [top, bottom] = canvas.take(90.0);
        let scale = Scale(&axis, [bottom, top]);
        scale.draw_upright(canvas, across);
        let column = (across[1] - across[0]) / hours.len() as f64;
        let left_of = |place: usize| across[0] + place as f64 * column;
        let width = 0.76 * column / barred.len() as f64;
        for (order, (line, ink)) in barred.iter().enumerate() {
            let mut bars = Path::default();
            for (place, hour) in hours.iter().enumerate() {
                let Some(own) = line.hours().iter().find(|own| own.hour == *hour) else {
                    continue;
                };
                let left = left_of(place) + 0.12 * column + order as f64 * width;
                bars.rectangle(
                    [left, left + width - 1.0],
                    [scale.at(own.percent_woken()), bottom],
                );
            }
            canvas.fill(&bars, *ink);
        }
        let ticks = hours
            .iter()
            .enumerate()
            .map(|(place, hour)| (left_of(place), format!("{hour:02}:00")));
        draw_ticks(canvas, across, bottom, &Vec::from_iter(ticks));
        canvas.y += TICKS_HEIGHT;
    }
}

/// The shortest run of the clock's hours that has all of `known`.
fn hours_to_show(known: &[usize]) -> Option<Vec<usize>> {
    let length_from = |first: usize| known.iter().map(|hour| (hour + 24 - first) % 24 + 1).max();
    let first = known
        .iter()
        .copied()
        .min_by_key(|first| length_from(*first))?;
    Some(
        (first..first + length_from(first)?)
            .map(|hour| hour % 24)
            .collect(),
    )
}

fn at_percent([left, right]: [f64; 2], percent: f64) -> f64 {
    left + (right - left) * percent / 100.0
}

fn places(tenths: &Tenths, across: [f64; 2], scale: &Scale) -> [Option<(f64, f64)>; 10] {
    std::array::from_fn(|tenth| {
        Some((
            at_percent(across, 10.0 * tenth as f64 + 5.0),
            scale.at(tenths[tenth]?),
        ))
    })
}

/// Through the middle of each tenth, and broken where one has no value.
pub(crate) fn tenths_line(tenths: &Tenths, across: [f64; 2], scale: &Scale) -> Path {
    let mut line = Path::default();
    for piece in places(tenths, across, scale).split(Option::is_none) {
        line.line(piece.iter().flatten().copied());
    }
    line
}
