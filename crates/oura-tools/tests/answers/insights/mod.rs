//! The tools that answer a question.

mod adjusted;
mod breakdown;
mod caveats;
mod clocks;
mod comparison;
mod cycle;
mod demo;
mod drivers;
mod edges;
pub mod effect;
mod episodes;
mod experiment;
mod form;
mod guide;
mod habits;
mod lives;
mod metrics;
mod nights;
mod one_rule;
mod pattern;
mod plain;
mod recovery;
mod requests;
mod review;
mod since;
mod trend;
mod words;
