//! All the English of answers.
//!
//! Each kind of study has a module, whose `told` gives a [`Told`]: a headline, further lines, and
//! the caveats. [`Told::tell`] alone decides what of that is said, where and at what length, for
//! each [`Form`] of answer.
//!
//! [`spoken`] says a figure as a person would, [`measures`] writes it for a table, and a
//! [`Calendar`] says dates. [`advice`] and [`refusal`] say what to do when there is no answer.

pub mod advice;
pub mod around;
pub mod brief;
mod calendar;
pub mod caveats;
mod changes;
pub mod charts;
pub mod comparison;
pub mod cycle;
pub mod diary;
pub mod dose;
pub mod effect;
pub mod episodes;
pub mod experiment;
pub mod factor;
pub mod grades;
pub mod journal;
pub mod lacks;
pub mod lags;
pub mod log;
pub mod measures;
pub mod nights;
pub mod package;
pub mod pattern;
pub mod prose;
pub mod query;
pub mod recovery;
pub mod refusal;
pub mod review;
pub mod screen;
pub mod since;
pub mod spelling;
pub mod spoken;
pub mod table;
mod told;
pub mod trend;

pub use calendar::Calendar;
pub use told::{Form, Telling, Told};
