//! Why a source gave nothing. The messages give a cause, and `advice` has the cure.

use jiff::civil::Date;
use oura_core::{Days, Unreadable};
use oura_history::HistoryError;

use crate::compute::Stopped;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SourceError {
    #[error(transparent)]
    Oura(#[from] oura_api::Error),
    #[error(transparent)]
    History(#[from] HistoryError),
    /// No imported export had this route, so an empty list would be a lie.
    #[error("The imported export has no {0} data.")]
    NotExported(&'static str),
    /// An export had this route, but for none of the days asked about.
    #[error("The imported export, which ends on {end}, has no {route} data for {days}.")]
    NotCovered {
        route: &'static str,
        days: Days,
        end: Date,
    },
    #[error("Personal information is never read from an export.")]
    NoPerson,
}

impl From<Stopped> for SourceError {
    fn from(_: Stopped) -> Self {
        Self::Oura(oura_api::Error::TimedOut)
    }
}

impl SourceError {
    /// Trouble with the sign-in or the history is no property of one route, whichever of them
    /// happened to meet it.
    pub fn is_of_every_route(&self) -> bool {
        matches!(
            self,
            Self::Oura(oura_api::Error::Session(_)) | Self::History(_)
        )
    }
}

impl From<Unreadable> for SourceError {
    fn from(unreadable: Unreadable) -> Self {
        Self::Oura(unreadable.into())
    }
}
