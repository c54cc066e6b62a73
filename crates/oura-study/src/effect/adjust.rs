//! Which other habits an effect allows for.

use std::collections::BTreeMap;

use oura_analysis::metric::STEPS;
use oura_analysis::{Candidates, Predictor, Regressor, Tagging};
use oura_core::Days;

use crate::caveat::{Caveat, Covariate};
use crate::error::StudyError;
use crate::habits::{Asked, Habits, WORKOUTS};
use crate::loaded::{Loaded, Unread};
use crate::plan::Plan;

pub enum Adjust {
    Auto,
    None,
    Listed(Vec<Asked>),
}

impl Adjust {
    pub(super) fn add_to(&self, plan: Plan, range: Days) -> Plan {
        match self {
            Self::Auto => Habits::with_covariates(Habits::with_controls(plan, range), range),
            Self::None => plan,
            Self::Listed(listed) => listed
                .iter()
                .fold(Habits::with_controls(plan, range), |plan, asked| {
                    asked.add_to(plan, range)
                }),
        }
    }

    /// The habits to choose from.
    pub(super) fn habits(&self, habits: &Habits) -> Result<Vec<Regressor>, StudyError> {
        match self {
            Self::Auto => Ok(habits.covariates()),
            Self::None => Ok(Vec::new()),
            Self::Listed(listed) => listed
                .iter()
                .map(|asked| Ok(habits.measure(habits.find(asked)?)))
                .collect(),
        }
    }

    /// What its words turned out to mean, given its `habits`.
    pub(super) fn listed(&self, habits: &[Regressor]) -> Vec<Predictor> {
        match self {
            Self::Listed(_) => habits.iter().map(|habit| habit.predictor.clone()).collect(),
            Self::Auto | Self::None => Vec::new(),
        }
    }

    /// `offered` are its `habits`.
    pub(super) fn candidates<'a>(
        &self,
        offered: &'a [Regressor],
        habits: &Habits,
    ) -> Candidates<'a> {
        match self {
            Self::Auto => Candidates::among(offered).with(habits.controls()),
            Self::Listed(_) => Candidates::exactly(offered).with(habits.controls()),
            Self::None => Candidates::exactly(offered),
        }
    }

    /// What would have been allowed for, had it been read.
    pub(super) fn unread(&self, loaded: &Loaded) -> Vec<Caveat> {
        if !matches!(self, Self::Auto) {
            return Vec::new();
        }
        let all = [
            (loaded.unread(Tagging::NEEDS), Covariate::Tags),
            (loaded.unread(WORKOUTS), Covariate::Workouts),
            (loaded.unread(STEPS.needs()), Covariate::Metric(STEPS.label)),
        ];
        group_by_reason(all)
            .map(|(unread, habits)| Caveat::NotAllowedFor(unread, habits))
            .collect()
    }
}

/// Groups the habits that could not be read by the reason why.
pub(super) fn group_by_reason(
    habits: impl IntoIterator<Item = (Option<Unread>, Covariate)>,
) -> impl Iterator<Item = (Unread, Vec<Covariate>)> {
    let mut by_reason: BTreeMap<Unread, Vec<Covariate>> = BTreeMap::new();
    for (unread, habit) in habits {
        if let Some(unread) = unread {
            by_reason.entry(unread).or_default().push(habit);
        }
    }
    by_reason.into_iter()
}
