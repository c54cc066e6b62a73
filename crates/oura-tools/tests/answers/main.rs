//! What the tools answer, in process. After changing one, `cargo test --test answers NAME` builds
//! no more than it must.

// Clippy's exemption for tests does not reach the functions that they share.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod charts;
mod continuation;
mod exact_days;
mod heart_rate;
mod insights;
mod irregular_days;
mod journal;
mod log;
