//! Statistics that know nothing of Oura. `docs/reference/methods.md` gives an overview.

mod basis;
mod blocks;
mod circular;
mod contrast;
mod describe;
mod discoveries;
mod kalman;
mod mixture;
mod noise;
mod pelt;
mod robust;
#[cfg(test)]
pub(crate) mod vectors;
mod whitened;

pub(crate) use basis::{Basis, correlation, sum_of_squares};
pub(crate) use blocks::{Blocks, widening_for, wider};
pub(crate) use circular::{SCATTERED_SD_MINUTES, circular_mean, later_by, two_usual_times};
pub(crate) use contrast::Contrast;
pub use describe::Spread;
pub(crate) use describe::{
    is_constant, is_drifting, is_smooth, less_weekday_means, mean, median, quantile, robust_sd,
};
pub(crate) use discoveries::benjamini_hochberg;
pub(crate) use mixture::Mixture;
pub(crate) use noise::{Fit, column, residuals, weekday_columns};
pub(crate) use pelt::pelt;
pub(crate) use robust::{has_a_spread, tamed};
pub(crate) use whitened::Whitened;
