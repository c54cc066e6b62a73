//! The table of the tools that answer a question, in place of listing documents. `oura-analysis`
//! does the computing.

pub mod adjusting;
pub mod answer;
pub mod arguments;
pub mod caveats;
mod comparison;
pub mod cycle;
mod drivers;
pub mod effect;
pub mod effects;
pub mod episodes;
pub mod experiment;
pub mod factors;
pub mod findings;
pub mod habits;
pub mod journal;
pub mod load;
pub mod metrics;
pub mod nights;
pub mod pattern;
pub mod phases;
pub mod question;
pub mod recovery;
pub mod review;
pub mod since;
pub mod study;
pub mod summary;
pub mod trend;

use super::{Tool, chart, sql};

pub static TOOLS: &[&Tool] = &[
    &metrics::TOOL,
    &recovery::TOOL,
    &review::TOOL,
    &trend::TOOL,
    &comparison::TOOL,
    &effect::TOOL,
    &drivers::TOOL,
    &experiment::plan::TOOL,
    &experiment::result::TOOL,
    &episodes::TOOL,
    &pattern::TOOL,
    &nights::TOOL,
    &cycle::TOOL,
    &sql::TOOL,
    &chart::TOOL,
];
