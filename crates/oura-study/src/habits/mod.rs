//! What an owner's records hold that can be a factor, and which of it a word means.

mod asked;

use oura_analysis::metric::{STEPS, TOTAL_SLEEP};
use oura_analysis::{
    Activity, Controls, LEAST_NIGHTS, Need, Phases, Predictor, Regressor, Route, Session, Sessions,
    TagGroup, Tagging, Travel, around_trips, side_by_side,
};
use oura_core::Days;
use oura_core::collection::{ENHANCED_TAG, SESSION};
use oura_core::sanitise::tag_words;
use oura_source::SourceError;

use crate::circumstances::Equipment;
use crate::cycle::NoPhases;
use crate::error::{FactorError, StudyError, UnknownFactor};
use crate::loaded::{Loaded, Unread};
use crate::plan::Plan;
pub use asked::Asked;
use asked::{Meaning, meaning, spelt};

pub(crate) const WORKOUTS: [Need; 1] = [(Route::Workout, &[])];
/// Each costs a fit in a screen, and makes the others harder to find.
pub(crate) const MOST_COLUMNS: usize = 60;

/// What asks for it as `factor`.
pub fn factor_argument(factor: &Predictor) -> String {
    // The name of a column has only letters and digits, and would not find it if it were cut.
    if factor.metric().is_some() {
        factor.name()
    } else {
        oura_core::sanitise::tag_name(&factor.name())
    }
}

/// The tags, workouts and the rest of one range, as far as they were read.
pub(crate) struct Habits<'a> {
    pub loaded: &'a Loaded,
    pub range: Days,
    /// Nothing, if tags could not be read.
    pub tagging: Option<Tagging>,
    activities: Vec<Activity>,
}

impl<'a> Habits<'a> {
    /// Adds all that `covariates` reads.
    pub fn with_covariates(plan: Plan, range: Days) -> Plan {
        let plan = plan
            .may_allow_for(Tagging::NEEDS, Tagging::reads(range))
            .may_use([(Route::Sleep, &[][..])], around_trips(range));
        plan.may_allow_for(
            WORKOUTS.into_iter().chain(STEPS.needs()),
            range.widened(1, 0),
        )
    }

    /// Adds all that `controls` reads, but for the rings.
    pub fn with_controls(plan: Plan, range: Days) -> Plan {
        plan.may_use(
            Controls::OF_THE_NIGHT
                .iter()
                .flat_map(|metric| metric.needs()),
            range.widened(1, 0),
        )
    }

    pub fn controls(&self) -> Controls {
        let Self { loaded, range, .. } = *self;
        let known = Controls::OF_THE_NIGHT
            .into_iter()
            .filter(|metric| loaded.has(metric));
        let nights = known.map(|metric| (metric, loaded.series(metric, range.widened(1, 0))));
        Controls::new(
            nights,
            &Equipment::within(loaded, &[&TOTAL_SLEEP, &STEPS], range).changes(),
            range,
        )
    }

    pub fn with_sessions(plan: Plan, range: Days) -> Plan {
        plan.list(&SESSION, Session::FIELDS, range.widened(1, 0))
    }

    pub fn new(loaded: &'a Loaded, range: Days) -> Self {
        Self {
            loaded,
            range,
            tagging: loaded.tagging(range),
            activities: Activity::kinds(&loaded.records, range),
        }
    }

    pub fn measure(&self, predictor: Predictor) -> Regressor {
        Regressor::new(predictor, &self.loaded.records, self.range)
    }

    /// The tags as factors, commonest first, with travel in place of its own. Each has the nights
    /// that its name finds.
    pub fn tags_and_travel(&self) -> Vec<Predictor> {
        self.with_travel(self.tagging.iter().flat_map(Tagging::groups_as_asked))
    }

    fn with_travel(&self, groups: impl Iterator<Item = TagGroup>) -> Vec<Predictor> {
        let mut all = Vec::from_iter(groups.map(Predictor::Tags));
        if let Some(travel @ Predictor::Travel(_)) = self.travel() {
            all.retain(|tags| tags.name() != travel.name());
            all.insert(0, travel);
        }
        all
    }

    /// The kinds of workout that have enough nights for a test. One that is all of the owner's
    /// workouts adds nothing.
    pub fn common_activities(&self) -> Vec<Predictor> {
        let common = self
            .activities
            .iter()
            .filter(|each| each.is_named() && each.workouts >= LEAST_NIGHTS);
        common
            .filter(|_| self.activities.len() > 1)
            .map(|each| Predictor::Activity(each.name.clone()))
            .collect()
    }

    /// The journal's columns that have entries in the range, or the fullest of very many.
    pub fn columns(&self) -> Vec<Predictor> {
        let columns = self
            .loaded
            .journal
            .fullest(self.range.widened(1, 0), MOST_COLUMNS);
        columns
            .into_iter()
            .map(|column| Predictor::of_metric(column.metric))
            .collect()
    }

    /// Nothing, for an owner who has no cycle that can be seen in the range.
    pub fn luteal(&self) -> Option<Predictor> {
        let phases = Phases::new(&self.loaded.records, self.range);
        phases
            .nights()
            .extent(self.range)
            .filter(|_| !self.loaded.hides_cycle)
            .map(|_| Predictor::Luteal(phases))
    }

    /// All that an effect might allow for, and that could be read.
    pub fn covariates(&self) -> Vec<Regressor> {
        // Here "work" is without "late work", so that it can be allowed for in an effect of that.
        let mut all = self.with_travel(self.tagging.iter().flat_map(Tagging::groups));
        all.retain(
            |habit| !matches!(habit, Predictor::Tags(group) if group.nights.len() < LEAST_NIGHTS),
        );
        all.truncate(oura_analysis::Candidates::MOST);
        all.extend([
            Predictor::Workout,
            Predictor::LateWorkout,
            Predictor::Metric(&STEPS),
        ]);
        all.extend(self.common_activities());
        all.extend(self.columns());
        all.retain(|habit| self.loaded.require(habit.needs()).is_ok());
        side_by_side(&all, |habit| self.measure(habit.clone()))
    }

    pub fn sessions(&self, kind: Option<&str>) -> Result<Predictor, SourceError> {
        self.loaded
            .source
            .require_covered(&SESSION, self.range.widened(1, 0))?;
        let documents = self
            .loaded
            .list(&SESSION)?
            .iter()
            .flat_map(|part| part.iter());
        let sessions: Vec<Session> = documents
            .map(|document| document.view())
            .collect::<Result<_, _>>()?;
        Ok(Predictor::Sessions(Sessions::new(
            &sessions,
            kind,
            self.loaded.source.covered(&SESSION),
        )))
    }

    fn travel(&self) -> Option<Predictor> {
        Travel::find(
            &self.loaded.records,
            self.tagging.as_ref(),
            self.range,
            &self.loaded.clock.zone,
        )
    }

    /// What `asked` means for this owner. It fails if that is nothing, or its data could not be
    /// read.
    pub fn find(&self, asked: &Asked) -> Result<Predictor, StudyError> {
        let tagged = |word: &str| self.tagging.as_ref()?.find(word).map(Predictor::Tags);
        let (word, found) = match asked {
            Asked::Known(known) => ("", Some(known.clone())),
            Asked::Tag(word) => (word.as_str(), tagged(word)),
            Asked::Activity(word) => (word.as_str(), self.activity(word)),
            Asked::Recorded(word) => (word.as_str(), self.recorded(word)?),
            Asked::Column(name) => (
                name.as_str(),
                self.loaded
                    .journal
                    .find(name)
                    .map(|column| Predictor::of_metric(column.metric)),
            ),
            Asked::Word(word) if let Some(column) = self.column_meant_by(word) => {
                (word.as_str(), Some(column))
            }
            Asked::Word(word) if Travel::is_meant_by(word) => {
                (word.as_str(), self.travel().or_else(|| tagged(word)))
            }
            Asked::Word(word) => match tagged(word) {
                Some(tags) => (word.as_str(), Some(tags)),
                None => (word.as_str(), self.recorded(word)?),
            },
        };
        let found = found.ok_or_else(|| self.why_not(asked, word))?;
        self.loaded.require(found.needs())?;
        Ok(found)
    }

    /// A bare word means a column if nothing else of this owner's has that name. A short name of a
    /// column also gives way to tags that only mention it.
    fn column_meant_by(&self, word: &str) -> Option<Predictor> {
        let journal = &self.loaded.journal;
        let column = journal.find(word)?;
        let is_a_tag = self
            .tagging
            .as_ref()
            .is_some_and(|tagging| match journal.named(word) {
                Some(_) => tagging
                    .names()
                    .any(|(name, _)| spelt(&tag_words(name)) == spelt(word)),
                None => tagging.find(word).is_some(),
            });
        let recorded = self
            .recorded(word)
            .ok()
            .flatten()
            .filter(|other| self.loaded.require(other.needs()).is_ok());
        let is_recorded =
            recorded.is_some_and(|other| self.measure(other).nights_with() != Some(0));
        (!is_a_tag && !is_recorded).then(|| Predictor::of_metric(column.metric))
    }

    /// What the ring recorded under `word`.
    pub fn recorded(&self, word: &str) -> Result<Option<Predictor>, SourceError> {
        match meaning(word) {
            Some(Meaning::Fixed(fixed)) => Ok(Some(fixed)),
            Some(Meaning::Luteal) => Ok(self.luteal()),
            // Some apps report meditation as a workout.
            Some(Meaning::Sessions(kind)) => match (self.sessions(kind), self.activity(word)) {
                (Ok(Predictor::Sessions(sessions)), Some(activity))
                    if sessions.nights.is_empty() =>
                {
                    Ok(Some(activity))
                }
                (Err(_), Some(activity)) => Ok(Some(activity)),
                (sessions, _) => sessions.map(Some),
            },
            None if Travel::is_meant_by(word) => Ok(Travel::find(
                &self.loaded.records,
                None,
                self.range,
                &self.loaded.clock.zone,
            )),
            None => Ok(self.activity(word)),
        }
    }

    fn activity(&self, word: &str) -> Option<Predictor> {
        Some(Predictor::Activity(
            Activity::find(&self.activities, word)?.name.clone(),
        ))
    }

    fn unknown(&self, asked: &Asked, word: &str) -> UnknownFactor {
        let mut others = vec![
            Predictor::Workout,
            Predictor::LateWorkout,
            Predictor::HardWorkout,
            Predictor::Nap,
        ];
        others.extend(
            self.travel()
                .filter(|travel| matches!(travel, Predictor::Travel(_))),
        );
        let recorded = others
            .into_iter()
            .filter_map(|other| Some((other.name(), self.measure(other).nights_with()?)));
        let tags = self.tagging.as_ref().map(Tagging::names);
        UnknownFactor {
            word: word.to_owned(),
            is_workout: matches!(asked, Asked::Activity(_) | Asked::Recorded(_)),
            is_travel: Travel::is_meant_by(word) && !matches!(asked, Asked::Tag(_)),
            range: self.range,
            tags: tags.map(|tags| {
                tags.map(|(name, nights)| (name.to_owned(), nights))
                    .collect()
            }),
            tag_span: self.loaded.source.extent(&ENHANCED_TAG),
            workouts_unread: self
                .loaded
                .unread(WORKOUTS)
                .filter(|unread| matches!(asked, Asked::Word(_)) && *unread != Unread::NotExported),
            activities: self
                .activities
                .iter()
                .filter(|each| each.is_named())
                .cloned()
                .collect(),
            recorded: recorded.filter(|(_, nights)| *nights > 0).collect(),
        }
    }

    /// Why `word` found nothing. An export without tags still has other factors to offer.
    fn why_not(&self, asked: &Asked, word: &str) -> StudyError {
        if matches!(meaning(word), Some(Meaning::Luteal)) && !matches!(asked, Asked::Tag(_)) {
            return FactorError::NoPhases(NoPhases::new(self.loaded, self.range)).into();
        }
        let failure = match asked {
            Asked::Column(_) => return FactorError::NoColumn(word.to_owned()).into(),
            Asked::Activity(_) | Asked::Recorded(_) => self.loaded.require(WORKOUTS).err(),
            _ => self
                .loaded
                .require(Tagging::NEEDS)
                .err()
                .filter(|error| Unread::from(error) != Unread::NotExported),
        };
        match failure {
            Some(error) => error.into(),
            None => FactorError::Unknown(Box::new(self.unknown(asked, word))).into(),
        }
    }
}
