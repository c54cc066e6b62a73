//! What the tests share. Nothing here can reach Oura or a real keyring.
//!
//! A [`Rig`] is a simulator and a scratch home. [`history`] makes rigs whose every night a test
//! decides, and [`demo`] those of the demo. [`Tools`] answers from a rig in the test's own process,
//! with JSON, a typed insight or a [`Picture`].

// Clippy's exemption for tests does not reach the functions that they share.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod checks;
pub mod demo;
pub mod documents;
mod files;
pub mod history;
mod picture;
mod rig;
mod tools;

pub use checks::{
    assert_found, assert_near, assert_no_secret, assert_only_first_says, assert_says, column, data,
    evenings, finding, findings, notes, summary,
};
pub use picture::{Picture, assert_tidy, each_kind, labels};
pub use rig::{END_OF_HISTORY, Rig};
pub use tools::Tools;
