//! The tools that answer a question, in place of listing documents. Each reads its arguments into a
//! question of `oura-study`, and gives its study as fields beside the words of `oura-words`.

pub mod arguments;
pub mod ask;
mod comparison;
mod cycle;
mod drivers;
pub mod effect;
mod episodes;
pub mod experiment;
pub mod findings;
mod goals;
mod metrics;
pub mod nights;
mod pattern;
mod recovery;
pub mod request;
mod review;
pub mod since;
mod trend;

use crate::{Tool, chart, sql};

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
