//! Why a question has no study.

use oura_analysis::{Activity, Metric, Predictor};
use oura_core::Days;
use oura_source::SourceError;
use oura_source::compute::Stopped;

use crate::cycle::NoPhases;
use crate::loaded::Unread;

#[derive(Debug)]
pub enum StudyError {
    Source(SourceError),
    Stopped,
    Factor(Box<FactorError>),
}

#[derive(Debug)]
pub enum FactorError {
    Unknown(Box<UnknownFactor>),
    /// The journal has no usable column of that name.
    NoColumn(String),
    NoPhases(NoPhases),
    /// It is the only metric that was asked about.
    IsTheMetric(&'static Metric),
    /// The days around it were asked for, but it is an amount.
    IsNoEvent(&'static Metric),
    /// A dose was asked for. A tag has its nights with two or more.
    HasNoAmount {
        factor: Box<Predictor>,
        repeated_nights: usize,
    },
}

/// A word that means nothing for this owner, and what they have instead.
#[derive(Debug)]
pub struct UnknownFactor {
    pub word: String,
    /// Whether it was looked for among workouts, and not among tags.
    pub is_workout: bool,
    pub is_travel: bool,
    pub range: Days,
    /// Each with its nights. Nothing, if the source has no tags.
    pub tags: Option<Vec<(String, usize)>>,
    /// The days of an export's tags.
    pub tag_span: Option<Days>,
    pub activities: Vec<Activity>,
    pub workouts_unread: Option<Unread>,
    /// The other things that the ring recorded, each with its nights.
    pub recorded: Vec<(String, usize)>,
}

impl From<SourceError> for StudyError {
    fn from(error: SourceError) -> Self {
        Self::Source(error)
    }
}

impl From<Stopped> for StudyError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<FactorError> for StudyError {
    fn from(error: FactorError) -> Self {
        Self::Factor(Box::new(error))
    }
}
