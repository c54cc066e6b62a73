//! The questions that are put to simulated wearers, each with a known truth.

use jiff::civil::Date;
use oura_analysis::metric::{BEDTIME, HRV};
use oura_analysis::{
    Blocks, Candidates, Comparison, Controls, Exposure, Grade, Predictor, Records, Regressor,
    Route, Series, Shape, Since, Spread, Tagging, Trend, change_points, habits, judge_together,
};
use oura_core::{Days, days_between, shift};
use serde_json::{Value, json};

use crate::causes::{self, among_useless_covariates, experiment, lag, optimum, with_a_companion};
use crate::cycle::{self, Night};
use crate::grades::graded_as;
use crate::journal::{after_a_metric, event_after_a_habit, rare_event, rating, weight};
use crate::outcome::{END, Kind, Outcome, effect, judged, outcome, planted};
use crate::wearer::{self, Dice, long_memory, metric, smoothed};

pub struct Case {
    pub name: &'static str,
    /// The size of the planted effect, in `unit`.
    pub planted: f64,
    pub unit: &'static str,
    pub target: f64,
    /// Whether `target` is the least that must be found, and not the most that may be.
    pub is_floor: bool,
    pub draw: fn(&mut Dice, f64) -> Option<Outcome>,
}

pub const fn case(
    name: &'static str,
    planted: f64,
    draw: fn(&mut Dice, f64) -> Option<Outcome>,
) -> Case {
    Case {
        name,
        planted,
        unit: "SD",
        target: if planted > 0.0 { 0.3 } else { 0.07 },
        is_floor: planted > 0.0,
        draw,
    }
}

impl Case {
    pub const fn target(self, target: f64) -> Self {
        Self { target, ..self }
    }

    pub const fn at_most(self, target: f64) -> Self {
        Self {
            target,
            is_floor: false,
            ..self
        }
    }

    pub const fn at_least(self, target: f64) -> Self {
        Self {
            target,
            is_floor: true,
            ..self
        }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }
}

const WEEKEND_TAG: &str = "Tag mostly at weekends, 240 days";
const AMONG_USELESS: &str = "Tag mostly at weekends, allowing for 8 useless habits";
/// Four fifths of the 75% that are caught without a cycle.
const CAUGHT_IN_A_PHASE: f64 = 0.6;
const ILLNESS: &str = "mild illness";
const PROMISED: &str = "× `detectable`";

/// A new case goes at the end, since its place chooses its draws.
pub static CASES: &[Case] = &[
    case(WEEKEND_TAG, 0.0, |dice, size| {
        tag(dice, wearer::weekend_habit, 240, size)
    }),
    case("Tag mostly at weekends, 60 days", 0.0, |dice, size| {
        tag(dice, wearer::weekend_habit, 60, size)
    }),
    case("Tag in runs of a week, 240 days", 0.0, |dice, size| {
        tag(dice, wearer::habit_in_runs, 240, size)
    }),
    case("Tag on one night in 20, 240 days", 0.0, |dice, size| {
        tag(dice, wearer::rare_habit, 240, size)
    }),
    case("Metric against metric, 240 days", 0.0, |dice, _| {
        metric_against_metric(dice)
    }),
    case(
        "Driver screen of 6 tags and 8 habits, 240 days",
        0.0,
        drivers,
    ),
    case("7 days against the 7 before", 0.0, |dice, size| {
        comparison(dice, metric, 7, size)
    }),
    case("14 days against the 14 before", 0.0, |dice, size| {
        comparison(dice, metric, 14, size)
    }),
    case("90 days against the 90 before", 0.0, |dice, size| {
        comparison(dice, metric, 90, size)
    }),
    case(
        "30 days against the 30 before, long memory",
        0.0,
        |dice, size| comparison(dice, long_memory, 30, size),
    ),
    case(
        "A year against the one before, long memory",
        0.0,
        |dice, size| comparison(dice, long_memory, 365, size),
    ),
    case(
        "14 days against the 14 before, smoothed",
        0.0,
        |dice, size| comparison(dice, smoothed, 14, size),
    ),
    case("Trend, 30 days", 0.0, |dice, size| {
        trend(dice, metric, 30, 180, size)
    }),
    case("Trend, 90 days", 0.0, |dice, size| {
        trend(dice, metric, 90, 180, size)
    }),
    case("Trend, 90 days with none before", 0.0, |dice, size| {
        trend(dice, metric, 90, 0, size)
    }),
    case("Trend, 1 year", 0.0, |dice, size| {
        trend(dice, metric, 365, 0, size)
    }),
    case("Trend, 3 years", 0.0, |dice, size| {
        trend(dice, metric, 1096, 0, size)
    }),
    case("Trend, 90 days, long memory", 0.0, |dice, size| {
        trend(dice, long_memory, 90, 180, size)
    }),
    case("Trend, 1 year, long memory", 0.0, |dice, size| {
        trend(dice, long_memory, 365, 0, size)
    }),
    case("Trend, 3 years, long memory", 0.0, |dice, size| {
        trend(dice, long_memory, 1096, 0, size)
    }),
    case("Trend, 30 days, smoothed", 0.0, |dice, size| {
        trend(dice, smoothed, 30, 180, size)
    }),
    case("Trend, 90 days, smoothed", 0.0, |dice, size| {
        trend(dice, smoothed, 90, 180, size)
    }),
    case("Trend, 1 year, smoothed", 0.0, |dice, size| {
        trend(dice, smoothed, 365, 0, size)
    }),
    case("Change points, 90 days", 0.0, |dice, size| {
        step(dice, metric, 90, 0.0, size)
    }),
    case("Change points, 1 year", 0.0, |dice, size| {
        step(dice, metric, 365, 0.0, size)
    }),
    case("Change points, 3 years", 0.0, |dice, size| {
        step(dice, metric, 1096, 0.0, size)
    }),
    case(
        "Change points, 1 year of steady climb by 2 SD",
        0.0,
        |dice, size| step(dice, metric, 365, 2.0, size),
    ),
    case("Change points, 3 years, long memory", 0.0, |dice, size| {
        step(dice, long_memory, 1096, 0.0, size)
    }),
    case("Change points, 1 year, smoothed", 0.0, |dice, size| {
        step(dice, smoothed, 365, 0.0, size)
    }),
    case("Cycle, half a year", 0.0, |dice, size| {
        cycle::found(dice, 184, size)
    })
    .target(0.02),
    case(WEEKEND_TAG, 0.6, |dice, size| {
        tag(dice, wearer::weekend_habit, 240, size)
    })
    .target(0.85),
    case("Tag in runs of a week, 240 days", 0.6, |dice, size| {
        tag(dice, wearer::habit_in_runs, 240, size)
    }),
    case(
        "Driver screen of 6 tags and 8 habits, 240 days",
        0.6,
        drivers,
    ),
    case("14 days against the 14 before", 1.5, |dice, size| {
        comparison(dice, metric, 14, size)
    }),
    case("Trend, 1 year", 2.0, |dice, size| {
        trend(dice, metric, 365, 0, size)
    }),
    case("Trend, 3 years", 1.5, |dice, size| {
        trend(dice, metric, 1096, 0, size)
    }),
    case(
        "Change point dated within a week, 1 year",
        1.5,
        |dice, size| step(dice, metric, 365, 0.0, size),
    ),
    case(
        "Change point dated within a week, 1 year",
        2.5,
        |dice, size| step(dice, metric, 365, 0.0, size),
    ),
    case("Cycle, half a year", 0.3, |dice, size| {
        cycle::found(dice, 184, size)
    })
    .unit("°C")
    .target(0.8),
    case("Since a date, 21 days on", 0.0, |dice, size| {
        since(dice, metric, [240, 21], Onset::AtOnce, size)
    }),
    case("Since a date, 60 days on", 0.0, |dice, size| {
        since(dice, metric, [240, 60], Onset::AtOnce, size)
    }),
    case("Since a date, 180 days on", 0.0, |dice, size| {
        since(dice, metric, [240, 180], Onset::AtOnce, size)
    }),
    case(
        "Since a date, 180 days on with 120 before",
        0.0,
        |dice, size| since(dice, metric, [120, 180], Onset::AtOnce, size),
    ),
    case(
        "Since a date, 180 days on, long memory",
        0.0,
        |dice, size| since(dice, long_memory, [240, 180], Onset::AtOnce, size),
    ),
    case("Since a date, 60 days on, smoothed", 0.0, |dice, size| {
        since(dice, smoothed, [240, 60], Onset::AtOnce, size)
    }),
    case(
        "Since a date, 60 days on, after a bad stretch",
        0.0,
        |dice, _| since_a_bad_stretch(dice),
    ),
    case("Since a date, 60 days on", 1.5, |dice, size| {
        since(dice, metric, [240, 60], Onset::AtOnce, size)
    }),
    case(
        "Since a date, a slow climb over 180 days",
        3.0,
        |dice, size| since(dice, metric, [240, 180], Onset::Slowly, size),
    )
    .target(0.8),
    case(AMONG_USELESS, 0.0, among_useless_covariates),
    case(AMONG_USELESS, 0.6, among_useless_covariates).target(0.828),
    case(
        "Companion on half of a harmful tag's nights",
        0.0,
        |dice, size| with_a_companion(dice, 0.5, size),
    ),
    case("Companion on four fifths of them", 0.0, |dice, size| {
        with_a_companion(dice, 0.8, size)
    }),
    case(
        "Harmful tag, with a companion on half",
        1.0,
        |dice, size| with_a_companion(dice, 0.5, size),
    )
    .target(0.8),
    case(
        "Harmful tag, with a companion on four fifths",
        1.0,
        |dice, size| with_a_companion(dice, 0.8, size),
    )
    .target(0.8),
    case(
        "Lag, second or third night, of a weekend habit",
        0.0,
        |dice, size| lag(dice, wearer::weekend_habit, size),
    ),
    case(
        "Lag, second or third night, of a habit in runs",
        0.0,
        |dice, size| lag(dice, wearer::habit_in_runs, size),
    ),
    case("Lag, lasting to the second night", 0.6, |dice, size| {
        lag(dice, wearer::weekend_habit, size)
    }),
    case(
        "Experiment of 4 weeks, looked at daily",
        0.0,
        |dice, size| experiment(dice, Blocks::within(4, false), size),
    )
    .target(0.06),
    case(
        "Experiment of 12 weeks, looked at daily",
        0.0,
        |dice, size| experiment(dice, Blocks::within(12, false), size),
    )
    .target(0.06),
    case(
        "Experiment of 8 weeks in long blocks, looked at daily",
        0.0,
        |dice, size| experiment(dice, Blocks::within(8, true), size),
    )
    .target(0.06),
    case("Experiment of 4 weeks", 1.0, |dice, size| {
        experiment(dice, Blocks::within(4, false), size)
    })
    .unit(PROMISED)
    .target(0.75),
    case("Experiment of 12 weeks", 1.0, |dice, size| {
        experiment(dice, Blocks::within(12, false), size)
    })
    .unit(PROMISED)
    .target(0.75),
    case("Experiment of 8 weeks in long blocks", 1.0, |dice, size| {
        experiment(dice, Blocks::within(8, true), size)
    })
    .unit(PROMISED)
    .target(0.75),
    case("Dose, any difference, 1 year", 0.0, |dice, _| {
        Some(Outcome {
            found: causes::dose(dice, |_| 0.0)? != Shape::NoDifference,
            covered: None,
        })
    }),
    case("Dose, an optimum on a flat line", 0.0, |dice, _| {
        optimum(dice, |_| 0.0)
    })
    .target(0.03),
    case(
        "Dose, an optimum on a plateau that falls away",
        0.0,
        |dice, _| optimum(dice, |hours| -hours.max(0.0)),
    )
    .target(0.03),
    case(
        "Dose, an optimum on a plateau with a late cliff",
        0.0,
        |dice, _| optimum(dice, |hours| -f64::from(hours > 0.75)),
    )
    .target(0.03),
    case(
        "Dose, an optimum on a peak, an hour either side",
        1.0,
        |dice, size| optimum(dice, |hours| -size * hours.abs()),
    ),
    case("Cycle, 1 year", 0.0, |dice, size| {
        cycle::found(dice, 365, size)
    })
    .target(0.02),
    case("Cycle, 1 year", 0.3, |dice, size| {
        cycle::found(dice, 365, size)
    })
    .unit("°C")
    .target(0.8),
    case("Strain, without a cycle", 0.0, |dice, size| {
        cycle::strain(dice, Night::WithoutACycle, size)
    })
    .target(0.1),
    case("Strain, in the cool phase", 0.0, |dice, size| {
        cycle::strain(dice, Night::Cool, size)
    })
    .target(0.1),
    case("Strain, in the warm phase", 0.0, |dice, size| {
        cycle::strain(dice, Night::Warm, size)
    })
    .target(0.12),
    case("Strain, without a cycle", 1.0, |dice, size| {
        cycle::strain(dice, Night::WithoutACycle, size)
    })
    .unit(ILLNESS),
    case("Strain, in the cool phase", 1.0, |dice, size| {
        cycle::strain(dice, Night::Cool, size)
    })
    .unit(ILLNESS)
    .target(CAUGHT_IN_A_PHASE),
    case("Strain, in the warm phase", 1.0, |dice, size| {
        cycle::strain(dice, Night::Warm, size)
    })
    .unit(ILLNESS)
    .target(CAUGHT_IN_A_PHASE),
    case(
        "Journal rating after a weekend habit, 240 days",
        0.0,
        |dice, size| after_a_habit(dice, rating, wearer::weekend_habit, 240, size),
    ),
    case("Journal rating after a metric, 1 year", 0.0, |dice, _| {
        after_a_metric(dice, rating)
    }),
    case(
        "Journal rating, 30 days against the 30 before",
        0.0,
        |dice, size| comparison(dice, rating, 30, size),
    ),
    case("Journal rating, trend, 1 year", 0.0, |dice, size| {
        trend(dice, rating, 365, 0, size)
    }),
    case(
        "Journal rating, change points, 1 year",
        0.0,
        |dice, size| step(dice, rating, 365, 0.0, size),
    ),
    case(
        "Journal rating since a date, 60 days on",
        0.0,
        |dice, size| since(dice, rating, [240, 60], Onset::AtOnce, size),
    ),
    case(
        "Journal event after a weekend habit, 1 year",
        0.0,
        |dice, size| event_after_a_habit(dice, wearer::weekend_habit, size),
    ),
    case(
        "Journal event after a habit in runs, 1 year",
        0.0,
        |dice, size| event_after_a_habit(dice, wearer::habit_in_runs, size),
    ),
    case(
        "Journal event after a rare habit, 1 year",
        0.0,
        |dice, size| event_after_a_habit(dice, wearer::rare_habit, size),
    ),
    case("Journal event after a metric, 1 year", 0.0, |dice, _| {
        after_a_metric(dice, rare_event)
    }),
    case(
        "Journal event, 90 days against the 90 before",
        0.0,
        |dice, size| comparison(dice, rare_event, 90, size),
    ),
    case("Journal event, trend, 1 year", 0.0, |dice, size| {
        trend(dice, rare_event, 365, 0, size)
    }),
    case(
        "Journal event since a date, 90 days on",
        0.0,
        |dice, size| since(dice, rare_event, [240, 90], Onset::AtOnce, size),
    ),
    case(
        "Journal weight after a habit in runs, 240 days",
        0.0,
        |dice, size| after_a_habit(dice, weight, wearer::habit_in_runs, 240, size),
    ),
    case("Journal weight after a metric, 1 year", 0.0, |dice, _| {
        after_a_metric(dice, weight)
    }),
    case(
        "Journal weight, 30 days against the 30 before",
        0.0,
        |dice, size| comparison(dice, weight, 30, size),
    ),
    case("Journal weight, trend, 90 days", 0.0, |dice, size| {
        trend(dice, weight, 90, 180, size)
    }),
    case("Journal weight, trend, 1 year", 0.0, |dice, size| {
        trend(dice, weight, 365, 0, size)
    }),
    case(
        "Journal weight, change points, 1 year",
        0.0,
        |dice, size| step(dice, weight, 365, 0.0, size),
    ),
    case(
        "Journal weight since a date, 60 days on",
        0.0,
        |dice, size| since(dice, weight, [240, 60], Onset::AtOnce, size),
    ),
    case(
        "Journal weight since a date, 180 days on",
        0.0,
        |dice, size| since(dice, weight, [240, 180], Onset::AtOnce, size),
    ),
    case(
        "Journal rating after a weekend habit, 240 days",
        0.6,
        |dice, size| after_a_habit(dice, rating, wearer::weekend_habit, 240, size),
    ),
    case(
        "Journal event after a weekend habit, 1 year",
        20.0,
        |dice, size| event_after_a_habit(dice, wearer::weekend_habit, size),
    )
    .unit("percentage points"),
    case("Journal weight, trend, 1 year", 8.0, |dice, size| {
        trend(dice, weight, 365, 0, size)
    }),
    case("Grade under the margin, 240 days", 0.5, |dice, size| {
        graded_as(dice, Grade::UnderMargin, 240, 0, size)
    })
    .at_most(0.05),
    case(
        "Grade under the margin, 1 year, among 6 tests",
        0.5,
        |dice, size| graded_as(dice, Grade::UnderMargin, 365, 5, size),
    )
    .at_most(0.05),
    case(
        "Grade under the margin, 1 year, among 6 tests",
        0.0,
        |dice, size| graded_as(dice, Grade::UnderMargin, 365, 5, size),
    )
    .at_least(0.8),
    case("Grade almost certain, 1 year", 0.0, |dice, size| {
        graded_as(dice, Grade::AlmostCertain, 365, 0, size)
    })
    .at_most(0.005),
];

pub fn tag(dice: &mut Dice, habit: Kind, length: i64, size: f64) -> Option<Outcome> {
    after_a_habit(dice, metric, habit, length, size)
}

fn after_a_habit(
    dice: &mut Dice,
    kind: Kind,
    habit: Kind,
    length: i64,
    size: f64,
) -> Option<Outcome> {
    let days = Days::ending(END, length);
    let habit = habit(dice, days);
    let (series, truth) = planted(dice, kind, days, size, |day| habit.get(day).unwrap_or(0.0))?;
    outcome(effect(&series, Exposure::Event(habit), days), truth)
}

fn metric_against_metric(dice: &mut Dice) -> Option<Outcome> {
    let days = Days::ending(END, 240);
    outcome(
        effect(
            &metric(dice, days),
            Exposure::Amount(metric(dice, days)),
            days,
        ),
        0.0,
    )
}

fn comparison(dice: &mut Dice, kind: Kind, length: i64, size: f64) -> Option<Outcome> {
    let (range, baseline) = (
        Days::ending(END, length),
        Days::ending(shift(END, -length), length),
    );
    let (metric, truth) = planted(
        dice,
        kind,
        Comparison::reads(range, baseline),
        size,
        |day| range.contains(day).into(),
    )?;
    outcome(Comparison::new(&metric, range, baseline).finding, truth)
}

/// `size` is the climb over the whole range.
fn trend(dice: &mut Dice, kind: Kind, length: i64, earlier: i64, size: f64) -> Option<Outcome> {
    let range = Days::ending(END, length);
    let share = |day| days_between(range.first, day).max(0) as f64 / length as f64;
    let (metric, climb) = planted(dice, kind, range.widened(earlier, 0), size, share)?;
    outcome(
        Trend::new(&metric, range, &[]).finding,
        climb * 30.0 / length as f64,
    )
}

#[derive(Clone, Copy)]
enum Onset {
    AtOnce,
    /// `size` is reached on the last day.
    Slowly,
}

/// With so many days of history before the date, and after it.
fn since(
    dice: &mut Dice,
    kind: Kind,
    [earlier, later]: [i64; 2],
    onset: Onset,
    size: f64,
) -> Option<Outcome> {
    let date = shift(END, -later);
    let shape = |day| match onset {
        Onset::AtOnce => f64::from(day > date),
        Onset::Slowly => days_between(date, day).max(0) as f64 / later as f64,
    };
    let (series, truth) = planted(dice, kind, Days::ending(END, earlier + later), size, shape)?;
    let found = judged_since(&series, date, END);
    let either = outcome(found.stronger(), truth)?;
    // A climb is no step, so the step has no true size.
    let covered = if let Onset::AtOnce = onset {
        outcome(found.step, truth)?.covered
    } else {
        None
    };
    Some(Outcome { covered, ..either })
}

/// People start a remedy when things are bad, and things then mend by themselves. This wearer
/// starts on the first day on which the last two weeks were 0.75 SD worse than the four months
/// before.
fn since_a_bad_stretch(dice: &mut Dice) -> Option<Outcome> {
    let days = Days::ending(END, 660);
    let series = metric(dice, days);
    let sd = Spread::of(&series.values(days))?.sd?;
    let is_bad = |day: &Date| {
        let means = series
            .mean(Days::ending(*day, 14))
            .zip(series.mean(Since::days_before(*day)));
        means.is_some_and(|(lately, usually)| lately < usually - 0.75 * sd)
    };
    let date = days.widened(-240, -60).iter().find(is_bad)?;
    Some(Outcome {
        covered: None,
        ..outcome(judged_since(&series, date, shift(date, 60)).stronger(), 0.0)?
    })
}

fn judged_since(series: &Series, date: Date, last: Date) -> Since {
    let mut since = Since::new(series, Since::days_before(date), last);
    judge_together(since.findings());
    since
}

fn step(dice: &mut Dice, kind: Kind, length: i64, climb: f64, size: f64) -> Option<Outcome> {
    let days = Days::ending(END, length);
    let at = shift(days.first, (dice.between(0.2, 0.8) * length as f64) as i64);
    let shape = |day| {
        size * f64::from(day >= at) + climb * days_between(days.first, day) as f64 / length as f64
    };
    let points: Vec<_> = planted(dice, kind, days, 1.0, shape)?
        .0
        .points(days)
        .collect();
    let found = change_points(&points)
        .iter()
        .any(|point| size == 0.0 || days_between(at, point.date).abs() <= 7);
    Some(Outcome {
        found,
        covered: None,
    })
}

/// Goes through documents, pairing and the choice of factors, as `find_drivers` does.
fn drivers(dice: &mut Dice, size: f64) -> Option<Outcome> {
    let days = Days::ending(END, 240);
    let mut records = Records::new(shift(END, 2).at(12, 0, 0, 0));
    let mut add = |route, day, document: Value| records.add(route, day, &document.to_string()).ok();
    let kinds = [
        wearer::weekend_habit,
        wearer::habit_in_runs,
        wearer::rare_habit,
    ];
    let habits_of_wearer: Vec<Series> = (0..8).map(|index| kinds[index % 3](dice, days)).collect();
    for (index, habit) in habits_of_wearer.iter().enumerate() {
        for eve in habit
            .points(days)
            .filter(|(_, on)| *on > 0.0)
            .map(|(night, _)| shift(night, -1))
        {
            match index {
                0..6 => add(
                    Route::Tag,
                    eve,
                    json!({"tag_type_code": "custom", "custom_name": format!("tag {index}")}),
                ),
                6 => add(
                    Route::Workout,
                    eve,
                    json!({"end_datetime": format!("{eve}T12:00:00Z")}),
                ),
                _ => add(
                    Route::Workout,
                    eve,
                    json!({"end_datetime": format!("{eve}T21:00:00Z")}),
                ),
            }?;
        }
    }
    let (hrv, _) = planted(dice, metric, days, size, |day| {
        habits_of_wearer[0].get(day).unwrap_or(0.0)
    })?;
    let others: Vec<Series> = (0..6).map(|_| metric(dice, days)).collect();
    for day in days.iter() {
        let of = |index: usize, usual: f64, spread: f64| {
            others[index].get(day).map(|value| usual + spread * value)
        };
        let bedtime = of(0, -3600.0, 1800.0).map(|seconds| {
            format!(
                "{}Z",
                day.at(0, 0, 0, 0)
                    .saturating_add(jiff::SignedDuration::from_secs(seconds as i64))
            )
        });
        let night = json!({
            "type": "long_sleep", "bedtime_start": bedtime, "bedtime_end": format!("{day}T07:00:00Z"),
            "total_sleep_duration": of(1, 26e3, 2e3), "average_hrv": hrv.get(day).map(|value| 60.0 + 6.0 * value),
        });
        add(Route::Sleep, day, night)?;
        add(
            Route::DailyActivity,
            day,
            json!({"steps": of(2, 9e3, 1e3), "sedentary_time": of(3, 3e4, 3e3)}),
        )?;
        add(
            Route::DailyStress,
            day,
            json!({"stress_high": of(4, 9e3, 1e3), "recovery_high": of(5, 9e3, 1e3)}),
        )?;
    }
    let tags = Tagging::new(&records, days)
        .groups()
        .into_iter()
        .map(Predictor::Tags);
    let factors = Vec::from_iter(
        tags.chain(habits(&HRV).0)
            .map(|factor| Regressor::new(factor, &records, days)),
    );
    let controls = Controls::new([(&HRV, HRV.series(&records, days))], &[], days);
    let screened = judged(
        &factors,
        &Candidates::among(&factors).with(controls),
        1,
        &HRV.series(&records, days),
        days,
    );
    let mut drivers = factors
        .iter()
        .zip(screened)
        .map(|(factor, found)| (factor.predictor.name(), found.effect.finding));
    drivers
        .clone()
        .find(|(name, _)| name == BEDTIME.name)?
        .1
        .estimate
        .ok()?;
    let found = drivers
        .any(|(name, finding)| finding.verdict().is_clear() && (size == 0.0 || name == "tag 0"));
    Some(Outcome {
        found,
        covered: None,
    })
}
