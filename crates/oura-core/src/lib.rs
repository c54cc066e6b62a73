//! What every other crate is made of.
//!
//! [`Days`] is a range of calendar days, and a [`Moment`] is a time with the wearer's offset. A
//! [`Collection`] describes one of Oura's routes. A [`Document`] is one of its records, kept as
//! text, and a [`Window`] says which of them are wanted. [`private_folder`] writes every private
//! file. [`sanitise`] makes other people's text safe, and [`phrases`] lists and counts.

pub mod collection;
mod days;
mod document;
mod moment;
pub mod phrases;
pub mod private_folder;
pub mod sanitise;
mod window;

pub use collection::{Collection, Dating};
pub use days::{ACTIVITY_DAY_HOUR, Days, EARLIEST_DAY, SLEEP_DAY_HOUR, days_between, shift};
pub use document::{Document, DocumentId, Documents, Position, Unreadable};
pub use moment::Moment;
pub use window::{TimeRange, Window};
