//! An axis of days, each a column of its own.

use jiff::civil::{Date, Weekday};
use oura_core::{Days, days_between};

use crate::axis::draw_ticks;
use crate::canvas::{Canvas, LABEL};
use crate::ink::GAP;
use crate::path::Path;

/// Which days get a tick, from the most to the fewest.
#[derive(Clone, Copy)]
enum Every {
    Day { with_weekday: bool },
    Days(i64),
    Weeks(i64),
    Months(i8),
    Years(i16),
}

#[rustfmt::skip]
const SPACINGS: [Every; 13] = [
    Every::Day { with_weekday: true }, Every::Day { with_weekday: false }, Every::Days(2), Every::Days(3),
    Every::Weeks(1), Every::Weeks(2), Every::Months(1), Every::Months(2), Every::Months(3), Every::Months(6),
    Every::Years(1), Every::Years(2), Every::Years(5),
];

impl Every {
    fn has(self, day: Date, range: Days) -> bool {
        match self {
            Self::Day { .. } => true,
            Self::Days(days) => days_between(day, range.last) % days == 0,
            Self::Weeks(weeks) => {
                day.weekday() == Weekday::Monday && days_between(day, range.last) / 7 % weeks == 0
            }
            Self::Months(months) => day.day() == 1 && (day.month() - 1) % months == 0,
            Self::Years(years) => day.day_of_year() == 1 && day.year() % years == 0,
        }
    }

    fn label(self, day: Date) -> String {
        let format = match self {
            Self::Day { with_weekday: true } => "%a %-d %b",
            Self::Day { .. } | Self::Days(_) | Self::Weeks(_) => "%-d %b",
            Self::Months(_) if day.month() > 1 => "%b",
            Self::Months(_) | Self::Years(_) => "%Y",
        };
        day.strftime(format).to_string()
    }
}

pub(crate) struct DateAxis {
    range: Days,
    pub across: [f64; 2],
    /// The width of one day.
    pub column: f64,
    ticks: Vec<(f64, String)>,
}

impl DateAxis {
    pub fn new(range: Days, across: [f64; 2]) -> Self {
        let column = (across[1] - across[0]) / range.count().max(1) as f64;
        let mut axis = Self {
            range,
            across,
            column,
            ticks: Vec::new(),
        };
        let ticks = |every: Every| {
            let mut ticks: Vec<(f64, String)> = Vec::new();
            for day in range.iter().filter(|day| every.has(*day, range)) {
                let (x, label) = (axis.middle(day), every.label(day));
                // Half a label's width is spare, for when the last is moved in from the margin.
                let is_clear = |(before, other): &(f64, String)| {
                    x - before >= LABEL.widest([other, &label]) * 1.5 + 5.0
                };
                ticks
                    .last()
                    .is_none_or(is_clear)
                    .then(|| ticks.push((x, label)))?;
            }
            Some(ticks)
        };
        axis.ticks = SPACINGS.into_iter().find_map(ticks).unwrap_or_default();
        axis
    }

    pub fn middle(&self, day: Date) -> f64 {
        self.across[0] + (days_between(self.range.first, day) as f64 + 0.5) * self.column
    }

    pub fn edges(&self, days: Days) -> [f64; 2] {
        [
            self.middle(days.first) - self.column / 2.0,
            self.middle(days.last) + self.column / 2.0,
        ]
    }

    pub fn draw(&self, canvas: &mut Canvas, y: f64) {
        draw_ticks(canvas, self.across, y, &self.ticks);
    }

    /// The runs of missing days to shade. Short ones are left unshaded where they are so many as to
    /// drown the data.
    pub fn gaps(&self, is_missing: impl Fn(Date) -> bool) -> Vec<Days> {
        let mut runs = Days::runs(self.range.iter().filter(|day| is_missing(*day)));
        let is_short = |run: &Days| (run.count() as f64 * self.column) < 40.0;
        let short_days: i64 = runs.iter().copied().filter(is_short).map(Days::count).sum();
        if runs.len() > 3 && short_days * 6 > self.range.count() {
            runs.retain(|run| !is_short(run));
        }
        runs
    }

    pub fn draw_gaps(&self, canvas: &mut Canvas, down: [f64; 2], gaps: &[Days]) {
        let mut shade = Path::default();
        gaps.iter()
            .for_each(|run| shade.rectangle(self.edges(*run), down));
        canvas.fill(&shade, GAP);
    }

    /// One spot for each day.
    pub fn add_spots(&self, canvas: &mut Canvas, down: [f64; 2], readouts: &[String]) {
        for (day, readout) in self.range.iter().zip(readouts) {
            canvas.spot(self.edges(Days::ending(day, 1)), down, readout);
        }
    }
}
