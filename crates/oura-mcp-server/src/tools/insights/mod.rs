//! The table of the tools that answer a question, in place of listing documents. `oura-analysis` does the computing.

pub mod answer;
pub mod arguments;
pub mod caveats;
mod comparison;
mod drivers;
pub mod effect;
pub mod factors;
pub mod findings;
pub mod load;
mod metrics;
pub mod pattern;
pub mod question;
mod recovery;
pub mod trend;

use super::{Tool, chart, sql};

pub static TOOLS: &[&Tool] = &[
    &metrics::TOOL,
    &recovery::TOOL,
    &trend::TOOL,
    &comparison::TOOL,
    &effect::TOOL,
    &drivers::TOOL,
    &pattern::TOOL,
    &sql::TOOL,
    &chart::TOOL,
];
