//! Computation on Oura's documents. It does no input or output, and takes the clock and the zone as
//! arguments.
//!
//! [`Records`] holds the fields of a wearer's documents. A [`Metric`] reads a [`Series`] from them,
//! with one value a day, and a [`Predictor`] is a habit that may go with it. Each question has a
//! type of its own, such as [`Trend`] or [`Recovery`]. Their estimates are [`Finding`]s, which
//! [`judge_together`] gives a verdict that allows for their number.

mod adjust;
mod around;
mod change_points;
mod circumstances;
mod comparison;
mod course;
mod cycle;
mod dose;
mod effect;
mod excursions;
mod experiment;
mod factor;
mod finding;
mod goal;
mod grade;
mod grouping;
mod heart_rate;
mod irregular;
mod jet_lag;
mod lags;
mod load_ratio;
pub mod metric;
mod minutes_above;
mod night;
mod parallel;
mod pattern;
mod persistence;
mod precedent;
mod pulse;
mod records;
mod recovery;
mod regression;
mod review;
mod route;
mod series;
mod since;
mod sleep_account;
mod spo2;
mod stats;
mod threshold;
mod trend;
mod workout_account;
mod workouts;

pub use adjust::{Adjusted, Candidates, Control, Controls, Design, EffectQuestion};
pub use around::{Around, DayAround};
pub use change_points::{ChangePoint, change_points};
pub use circumstances::{algorithm_changes, around_trips, nights_away, ring_changes, trips};
pub use comparison::Comparison;
pub use course::{Course, HourOfNight, LowPoint, Profile, Tenths, UsualLowPoint, Waking};
pub use cycle::{
    CycleBasis, OneCycle, Phases, is_about_the_cycle, names_a_period, period_starts,
    starts_by_day_of_cycle,
};
pub use dose::{Bin, Dose, Shape};
pub use effect::{Effect, Exposure, LEAST_NIGHTS, LEAST_PAIRS, Pair};
pub use excursions::Excursion;
pub use experiment::{
    Assignment, Blocks, CodeError, Experiment, Precision, Status, Trial, UsualNoise,
};
pub use factor::{
    Companion, LATE_HOUR, Predictor, Regressor, Session, Sessions, TagGroup, Tagging, Travel,
    habits, is_symptom,
};
pub use finding::{Estimate, Finding, LEAST_EVENTS, Shortfall, Verdict, Wanted, judge_together};
pub use goal::Goal;
pub use grade::{Grade, Graded};
pub use grouping::{Group, Grouping, WEEKDAYS};
pub use heart_rate::{Bucket, Span};
pub use irregular::{IrregularDay, Irregularity, amount_recorded};
pub use jet_lag::JetLag;
pub use lags::Lags;
pub use load_ratio::LoadRatio;
pub use metric::{Metric, Partial, Reading, Timing};
pub use night::{InBed, Night, Stage, Stretch};
pub use parallel::side_by_side;
pub use pattern::{Debt, FreeDays, LEAST_PAIRED_DAYS, Regularity, Schedule, Times, WEEKEND};
pub use persistence::Persistence;
pub use precedent::Precedent;
pub use pulse::{Pulse, PulseBuilder, PulseRun};
pub use records::{Records, SleepDay, SleepPeriod, measured_pulse, tag_name};
pub use recovery::{
    Contributor, Cycle, Departure, Episode, HrvWeek, Lasting, LastingShift, Peak, RECOVERY_METRICS,
    Recovery, Signal, Signals, Strain, baseline_days, contributors, low_contributors, usual_ranges,
};
use regression::Regression;
pub use review::{Review, Streaks};
pub use route::{Need, Route};
pub use series::{Point, Series};
pub use since::Since;
pub use sleep_account::SleepAccount;
pub use spo2::{Spo2, Spo2Day};
pub use stats::Spread;
pub use threshold::Threshold;
pub use trend::{Fifths, Trend};
pub use workout_account::WorkoutAccount;
pub use workouts::Activity;
