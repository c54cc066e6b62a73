//! One night's stages, with its pulse and HRV beneath on the same clock.

use jiff::tz::TimeZone;
use oura_analysis::metric::{HRV, SLEEP_HR};
use oura_analysis::{LowPoint, Night, Stage, Stretch, Tenths};

use crate::axis::{Axis, Scale, TICKS_HEIGHT, draw_ticks};
use crate::canvas::{Anchor, Canvas, LABEL, Pen, REMARK, Type};
use crate::curve::tenths_line;
use crate::ink::{BLUE, GAP, GREY, GRID, Ink, NAVY, ORANGE, PAPER, SKY, TEXT};
use crate::legend::{Key, blank, heading, legend};
use crate::path::Path;

const ROW: f64 = 36.0;
const NAME: Type = Type {
    is_bold: true,
    ink: TEXT,
    ..REMARK
};
const USUAL: Pen = Pen::Dashed(GREY, 1.6);
/// In the order of `Stage::ALL`.
const STAGES: [(&str, Ink); 4] = [
    ("Awake", ORANGE),
    ("REM", SKY),
    ("Light", BLUE),
    ("Deep", NAVY),
];

#[derive(Clone, Debug)]
pub struct Hypnogram {
    /// Nothing, if its times are not known.
    pub night: Option<Night>,
    pub zone: TimeZone,
    /// The minutes in each of `Stage::ALL`, and the same in words.
    pub totals: [Option<(f64, String)>; 4],
    /// On the pulse, and on HRV.
    pub remarks: [String; 2],
    pub readouts: Vec<Stretch<String>>,
    /// The usual pulse and the usual HRV, which are stretched to this night's length.
    pub usual: [Tenths; 2],
    pub low_point: Option<LowPoint>,
}

/// Seconds from bedtime, across the page.
struct Clock {
    across: [f64; 2],
    seconds: f64,
    ticks: Vec<(f64, String)>,
}

impl Clock {
    fn new(night: &Night, zone: &TimeZone, across: [f64; 2]) -> Self {
        let mut clock = Self {
            across,
            seconds: night.seconds(),
            ticks: Vec::new(),
        };
        let has_room = |minutes: &i64| clock.at(*minutes as f64 * 60.0) - across[0] >= 52.0;
        let every = [15, 30, 60, 120, 180, 360]
            .into_iter()
            .find(has_room)
            .unwrap_or(720);
        let first_minute = (60 - night.start.instant.as_second().rem_euclid(60)) % 60;
        let tick = |second: i64| {
            let time = zone.to_datetime(night.instant(second as f64));
            let is_round = (i64::from(time.hour()) * 60 + i64::from(time.minute())) % every == 0;
            is_round.then(|| (clock.at(second as f64), time.strftime("%H:%M").to_string()))
        };
        clock.ticks = (first_minute..=clock.seconds as i64)
            .step_by(60)
            .filter_map(tick)
            .collect();
        clock
    }

    fn at(&self, seconds: f64) -> f64 {
        self.across[0] + (self.across[1] - self.across[0]) * seconds / self.seconds
    }

    /// Between `stretches`, wherever more than the rounding at the night's ends is missing.
    fn gaps<T>(&self, stretches: &[Stretch<T>]) -> Vec<[f64; 2]> {
        let ends = [0.0]
            .into_iter()
            .chain(stretches.iter().map(|stretch| stretch.to));
        let gaps = ends.zip(
            stretches
                .iter()
                .map(|stretch| stretch.from)
                .chain([self.seconds]),
        );
        let is_gap = |(from, to): &(f64, f64)| {
            to - from
                > if *from == 0.0 || *to == self.seconds {
                    299.0
                } else {
                    1.0
                }
        };
        gaps.filter(is_gap)
            .map(|(from, to)| [self.at(from), self.at(to)])
            .collect()
    }

    fn draw<T>(&self, canvas: &mut Canvas, down: [f64; 2], stretches: &[Stretch<T>]) {
        let mut gaps = Path::default();
        self.gaps(stretches)
            .into_iter()
            .for_each(|across| gaps.rectangle(across, down));
        canvas.fill(&gaps, GAP);
        draw_ticks(canvas, self.across, down[1], &self.ticks);
        canvas.y += TICKS_HEIGHT;
    }
}

impl Hypnogram {
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let words = self.totals.iter().flatten().map(|(_, words)| words);
        let across = [
            canvas.left + LABEL.widest(words).max(NAME.width("Awake")).ceil() + 10.0,
            canvas.right,
        ];
        let (top, timed) = (
            canvas.y,
            self.night
                .as_ref()
                .map(|night| (night, Clock::new(night, &self.zone, across))),
        );
        match &timed {
            Some((night, clock)) if !night.stages.is_empty() => {
                self.draw_stages(canvas, &night.stages, clock)
            }
            _ => self.draw_totals(canvas, across),
        }
        let series = timed.as_ref().map_or([&[][..]; 2], |(night, _)| {
            [&night.pulse[..], &night.hrv[..]]
        });
        let panels = [("Pulse", &SLEEP_HR), ("HRV", &HRV)]
            .into_iter()
            .zip(series)
            .zip(&self.remarks);
        let mut has_usual = false;
        for ((((name, metric), samples), remark), usual) in panels.zip(&self.usual) {
            canvas.y += 10.0;
            heading(canvas, (name.to_owned(), metric.unit), remark);
            canvas.y += 9.0;
            match &timed {
                Some((_, clock)) if !samples.is_empty() => {
                    let values = samples
                        .iter()
                        .map(|each| each.value)
                        .chain(usual.iter().flatten().copied());
                    let low_point = self.low_point.filter(|_| *metric == SLEEP_HR);
                    draw_samples(
                        canvas,
                        samples,
                        (usual, low_point),
                        &Axis::of(metric, values, 4),
                        clock,
                    );
                    has_usual |= usual.iter().any(Option::is_some);
                }
                _ => blank(canvas, "No readings through the night", 40.0),
            }
        }
        let Some((night, clock)) = timed else { return };
        for Stretch { from, to, value } in &self.readouts {
            canvas.spot(
                [clock.at(*from), clock.at(*to)],
                [top, canvas.y - TICKS_HEIGHT],
                value,
            );
        }
        let has_gap = series
            .iter()
            .any(|samples| !samples.is_empty() && !clock.gaps(samples).is_empty())
            || (!night.stages.is_empty() && !clock.gaps(&night.stages).is_empty());
        let keys = [
            (Key::Line(USUAL), "Usual course", has_usual),
            (
                Key::Dot(ORANGE),
                "Lowest half hour",
                self.low_point.is_some(),
            ),
            (Key::Swatch(GAP), "Not measured", has_gap),
        ];
        legend(
            canvas,
            keys.into_iter()
                .filter_map(|(key, label, is_used)| is_used.then_some((key, label))),
        );
    }

    /// Labels the rows, and gives the middle of each.
    fn draw_rows(&self, canvas: &mut Canvas) -> [f64; 4] {
        let [top, _] = canvas.take(4.0 * ROW);
        std::array::from_fn(|row| {
            let middle = top + (row as f64 + 0.5) * ROW;
            let total = self.totals[row]
                .as_ref()
                .map_or("unknown", |(_, words)| words);
            canvas.text(
                (canvas.left, middle - 8.0),
                STAGES[row].0,
                NAME,
                Anchor::Start,
            );
            canvas.text((canvas.left, middle + 7.0), total, LABEL, Anchor::Start);
            middle
        })
    }

    fn draw_stages(&self, canvas: &mut Canvas, stages: &[Stretch<Stage>], clock: &Clock) {
        let rows = self.draw_rows(canvas);
        clock.draw(canvas, [canvas.y - 4.0 * ROW, canvas.y], stages);
        let mut steps = Path::default();
        for pair in stages.windows(2).filter(|pair| pair[0].to == pair[1].from) {
            steps.line(
                pair.iter()
                    .map(|stretch| (clock.at(pair[0].to), rows[stretch.value as usize])),
            );
        }
        canvas.stroke(&steps, Pen::Solid(GRID, 1.0));
        for ((stage, y), (_, ink)) in Stage::ALL.into_iter().zip(rows).zip(STAGES) {
            let mut blocks = Path::default();
            for stretch in stages.iter().filter(|stretch| stretch.value == stage) {
                blocks.rectangle(
                    [clock.at(stretch.from), clock.at(stretch.to)],
                    [y - 12.0, y + 12.0],
                );
            }
            canvas.fill(&blocks, ink);
        }
    }

    /// For a source that has the time in each stage, but not their order.
    fn draw_totals(&self, canvas: &mut Canvas, [left, right]: [f64; 2]) {
        heading(
            canvas,
            ("Time in each stage".to_owned(), ""),
            "Their order is not known",
        );
        let longest = self
            .totals
            .iter()
            .flatten()
            .map(|(minutes, _)| *minutes)
            .fold(1.0, f64::max);
        for ((y, total), (_, ink)) in self
            .draw_rows(canvas)
            .into_iter()
            .zip(&self.totals)
            .zip(STAGES)
        {
            if let Some((minutes, _)) = total {
                canvas.rectangle(
                    [left, left + (right - left) * minutes.max(0.0) / longest],
                    [y - 12.0, y + 12.0],
                    ink,
                );
            }
        }
    }
}

fn draw_samples(
    canvas: &mut Canvas,
    samples: &[Stretch<f64>],
    (usual, low_point): (&Tenths, Option<LowPoint>),
    axis: &Axis,
    clock: &Clock,
) {
    let down = canvas.take(84.0);
    let scale = Scale(axis, [down[1], down[0]]);
    clock.draw(canvas, down, samples);
    scale.draw_upright(canvas, clock.across);
    canvas.stroke(&tenths_line(usual, clock.across, &scale), USUAL);
    let place = |sample: &Stretch<f64>| {
        (
            clock.at(sample.from.midpoint(sample.to)),
            scale.at(sample.value),
        )
    };
    let (mut line, mut lone) = (Path::default(), Vec::new());
    for piece in samples.chunk_by(|a, b| b.from - a.to <= 1.0) {
        if let [only] = piece {
            lone.push(place(only))
        } else {
            line.line(piece.iter().map(place))
        }
    }
    canvas.stroke(&line, Pen::Round(NAVY, 1.7));
    canvas.dots(lone, 3.4, NAVY, 1.0);
    if let Some(point) = low_point {
        let place = (clock.at(point.seconds), scale.at(point.bpm));
        canvas.dot(place, 11.0, PAPER);
        canvas.dot(place, 8.0, ORANGE);
    }
}
