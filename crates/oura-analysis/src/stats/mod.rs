//! Statistics that know nothing of Oura. `docs/methods.md` gives the reasons for each choice.

mod describe;
mod discoveries;
mod mixture;
mod noise;
mod pelt;

pub use describe::Spread;
pub(crate) use describe::{is_constant, less_weekday_means, mean, median, quantile, robust_sd};
pub(crate) use discoveries::benjamini_hochberg;
pub(crate) use mixture::Mixture;
pub(crate) use noise::{Fit, column, weekday_columns};
pub(crate) use pelt::pelt;
