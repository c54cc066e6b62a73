//! Computation on Oura's documents. It does no input or output, and takes the clock and the zone as arguments.

mod heart_rate;
mod sleep;
mod spo2;

pub use heart_rate::{Beat, Bucket, Span, buckets};
pub use sleep::{SleepDay, SleepPeriod, measured_pulse};
pub use spo2::{Spo2, Spo2Day};
