//! Drives the real executables against the simulator. It is one binary because each further one
//! links everything again.

// Clippy's exemption for tests does not reach the functions that they share.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod arguments;
#[cfg(unix)]
mod campaign;
mod charts;
mod clients;
mod command_line;
mod dataset;
mod demo;
mod doctor;
mod export;
mod faults;
mod http_access;
mod http_limits;
mod http_serving;
mod http_token;
mod insights_printed;
mod journal;
mod load;
#[cfg(unix)]
mod log_file;
mod logging;
mod login;
mod promises;
mod protocol;
mod reference;
mod refresh;
mod remote;
mod requests;
mod rig;
mod session;
mod setup;
mod sql;
mod summary;
mod toolsets;
mod zone;
