//! Where a wearer's data comes from: Oura's API, its sandbox, the imported export or the demo.
//!
//! A process has one [`Sources`], made from a [`SourceConfig`]. At each call it chooses a
//! [`Source`], which knows the days that it speaks for, and opens a [`Reader`]. The reader gives
//! documents, records and pulse, and keeps them in a dataset in memory for the next call.
//! [`journal`] adds the wearer's own spreadsheets, a [`Clock`] says which day it is for them, and
//! [`compute`] runs heavy work off the threads that answer clients.

mod clock;
pub mod compute;
mod config;
mod dataset;
mod demo;
mod error;
mod export;
mod extent;
mod intake;
pub mod journal;
mod limits;
mod loans;
mod offset;
mod reader;
mod sources;

pub use clock::{Clock, add_seconds, whole_second};
pub use config::{
    Account, DEFAULT_CACHE_SECONDS, DEFAULT_CALL_SECONDS, DemoWearer, NoFolder, SourceConfig,
    SourceKind,
};
pub use error::SourceError;
pub use export::Export;
pub use intake::{Intake, IntakeError, Losses};
pub use limits::Limit;
pub use loans::{Loan, Refusal};
pub use reader::{Reader, by_deadline};
pub use sources::{Source, Sources};
