//! Several factors, each against the default metrics of an effect, and all judged together.

use oura_analysis::{LEAST_NIGHTS, Predictor, Tagging};
use oura_core::Days;
use oura_source::compute::Job;

use super::EffectQuestion;
use super::adjust::Adjust;
use super::caveats::{self, tagged_only};
use super::fitting::Fitting;
use super::outcome::Effects;
use crate::caveat::Caveat;
use crate::error::StudyError;
use crate::habits::Habits;
use crate::loaded::Loaded;
use crate::plan::Plan;

/// More would fill pages, and each one tested makes the others harder to find.
const MOST_TAGS: usize = 10;

pub struct Survey {
    /// Those with a finding first.
    pub factors: Vec<Surveyed>,
    /// The tags that were too rare or too many, each with its nights.
    pub untested: Vec<(String, usize)>,
    pub caveats: Vec<Caveat>,
}

pub struct Surveyed {
    pub effects: Effects,
    pub caveats: Vec<Caveat>,
}

impl Survey {
    pub fn add_to(plan: Plan, range: Days) -> Plan {
        let plan = plan
            .metrics(&EffectQuestion::default_metrics(), range)
            .tags(Tagging::reads(range), range);
        Adjust::Auto.add_to(plan, range)
    }

    /// Of the commonest tags. Nothing, if tags could not be read.
    pub fn of_tags(loaded: &Loaded, job: &Job, range: Days) -> Result<Option<Self>, StudyError> {
        let Some(tagging) = loaded.tagging(range) else {
            return Ok(None);
        };
        let mut common = tagging.groups_as_asked();
        let rest = common.split_off(
            common
                .partition_point(|group| group.nights.len() >= LEAST_NIGHTS)
                .min(MOST_TAGS),
        );
        let mut survey = Self::of(
            loaded,
            job,
            common.into_iter().map(Predictor::Tags).collect(),
            range,
        )?;
        survey.untested = rest
            .into_iter()
            .map(|group| (group.name, group.nights.len()))
            .collect();
        survey.caveats.extend(tagged_only(&tagging, range));
        Ok(Some(survey))
    }

    pub fn of(
        loaded: &Loaded,
        job: &Job,
        factors: Vec<Predictor>,
        range: Days,
    ) -> Result<Self, StudyError> {
        let habits = Habits::new(loaded, range);
        let metrics = EffectQuestion::default_metrics();
        let offered = Adjust::Auto.habits(&habits)?;
        let fitting = Fitting {
            habits: &habits,
            candidates: &Adjust::Auto.candidates(&offered, &habits),
            metrics: &metrics,
            lag: None,
        };
        let (mut all, tested) = fitting.of(&factors, job)?;
        all.sort_by_key(|effects| !effects.has_a_finding());
        let surveyed = all.into_iter().map(|effects| Surveyed {
            caveats: caveats::of_habit(&effects, &habits),
            effects,
        });
        Ok(Self {
            factors: surveyed.collect(),
            untested: Vec::new(),
            caveats: if tested > 0 {
                Adjust::Auto.unread(loaded)
            } else {
                Vec::new()
            },
        })
    }
}
