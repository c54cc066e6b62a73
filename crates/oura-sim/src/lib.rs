//! An invented Oura ring wearer, and (with the `server` feature) Oura's API serving one on
//! loopback, and Oura's exports of one.
//!
//! A [`Wearer`] makes the documents from a seed. A `Simulator` serves them, with the quirks and
//! faults of its `Behaviour`.
//!
//! This crate shares no types or tables with the client. If it did, one wrong belief about Oura
//! would pass on both sides of a test.

#[cfg(feature = "server")]
mod download;
#[cfg(feature = "server")]
mod export;
#[cfg(feature = "server")]
mod server;
mod wearer;

#[cfg(feature = "server")]
pub use export::ExportFormat;
#[cfg(feature = "server")]
pub use server::{
    Behaviour, Bounds, CLIENT_ID, CLIENT_SECRET, Failure, Fault, Seen, Simulator, TokenEndpoints,
};
pub use wearer::Wearer;
