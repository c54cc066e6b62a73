//! What a wearer's records hold that can be a factor, and which of it a word means.

mod asked;

use std::sync::Arc;

use oura_analysis::metric::STEPS;
use oura_analysis::{
    Activity, LEAST_NIGHTS, Need, Phases, Predictor, Regressor, Route, Session, Sessions, TagGroup,
    Tagging, Travel, around_trips, side_by_side,
};
use oura_core::Days;
use oura_core::collection::{ENHANCED_TAG, SESSION};
use oura_core::phrases::{listed, some_of};
use oura_core::sanitise::quoted;
use oura_source::SourceError;

use super::answer::Answer;
use super::load::{Loaded, Plan};
use super::{arguments, factors};
use crate::ToolError;
use crate::call::Call;
use crate::request::ArgumentError;
use crate::text::journal::JournalAdvice;
use crate::text::wording::{tag, tag_words};
pub use asked::Asked;
use asked::{Meaning, meaning, spelt};

pub const WORKOUTS: [Need; 1] = [(Route::Workout, &[])];
/// Each costs a fit in a screen, and makes the others harder to find.
pub const MOST_COLUMNS: usize = 60;
/// A client may cut a longer error short.
const LONGEST_ERROR: usize = 490;

/// The tags, workouts and the rest of one range, as far as they were read.
pub struct Habits<'a> {
    pub loaded: &'a Loaded,
    pub range: Days,
    /// Nothing, if tags could not be read.
    pub tagging: Option<Tagging>,
    activities: Vec<Activity>,
    call: Arc<Call>,
}

impl<'a> Habits<'a> {
    /// Adds all that `covariates` reads.
    pub fn with_covariates(plan: Plan, range: Days) -> Plan {
        let plan = plan
            .may_use(Tagging::NEEDS, Tagging::reads(range))
            .may_use([(Route::Sleep, &[][..])], around_trips(range));
        plan.may_use(
            WORKOUTS.into_iter().chain(STEPS.needs()),
            range.widened(1, 0),
        )
    }

    pub fn with_sessions(plan: Plan, range: Days) -> Plan {
        plan.list(&SESSION, Session::FIELDS, range.widened(1, 0))
    }

    pub fn new(answer: &Answer, loaded: &'a Loaded, range: Days) -> Self {
        let tagging = loaded
            .require(Tagging::NEEDS)
            .is_ok()
            .then(|| Tagging::new(&loaded.records, range));
        let activities = Activity::kinds(&loaded.records, range);
        Self {
            loaded,
            range,
            tagging,
            activities,
            call: answer.call.clone(),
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

    /// The kinds of workout that have enough nights for a test. One that is all of the wearer's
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

    /// Nothing, for a wearer who has no cycle that can be seen in the range.
    pub fn luteal(&self) -> Option<Predictor> {
        let phases = Phases::new(&self.loaded.records, self.range);
        phases
            .nights()
            .extent(self.range)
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
        self.call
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
            self.call.source.covered(&SESSION),
        )))
    }

    fn travel(&self) -> Option<Predictor> {
        Travel::find(
            &self.loaded.records,
            self.tagging.as_ref(),
            self.range,
            &self.call.clock.zone,
        )
    }

    /// What `asked` means for this wearer. It fails if that is nothing, or its data could not be
    /// read.
    pub fn find(&self, asked: &Asked) -> Result<Predictor, ToolError> {
        let tagged = |word: &str| self.tagging.as_ref()?.find(word).map(Predictor::Tags);
        let (word, found) = match asked {
            Asked::Known(known) => ("", Some(known.clone())),
            Asked::Tag(word) => (word.as_str(), tagged(word)),
            Asked::Activity(word) => (word.as_str(), self.activity(word)),
            Asked::Recorded(word) => (word.as_str(), self.recorded(word)?),
            Asked::Column(name) => (
                name.as_str(),
                Some(Predictor::of_metric(
                    self.loaded.journal.require(name)?.metric,
                )),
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
        let Some(found) = found else {
            if let Some(Meaning::Luteal) = meaning(word).filter(|_| !matches!(asked, Asked::Tag(_)))
            {
                return Err(ArgumentError(super::phases::why_there_are_no_phases(
                    self.loaded,
                    self.range,
                ))
                .into());
            } else if let (Asked::Word(_), Some(reason)) =
                (asked, self.loaded.journal.why_not(word))
            {
                return Err(ArgumentError(reason).into());
            }
            match asked {
                Asked::Activity(_) | Asked::Recorded(_) => self.loaded.require(WORKOUTS)?,
                _ => self.loaded.require(Tagging::NEEDS)?,
            }
            return Err(self.unknown(asked, word).into());
        };
        self.loaded.require(found.needs())?;
        Ok(found)
    }

    /// A bare word means a column if nothing else of this wearer's has that name. A short name of a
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
                &self.call.clock.zone,
            )),
            None => Ok(self.activity(word)),
        }
    }

    fn activity(&self, word: &str) -> Option<Predictor> {
        Some(Predictor::Activity(
            Activity::find(&self.activities, word)?.name.clone(),
        ))
    }

    /// Lists what this wearer has.
    fn unknown(&self, asked: &Asked, word: &str) -> ArgumentError {
        let Self {
            range,
            tagging,
            activities,
            call,
            ..
        } = self;
        let kind = if let Asked::Activity(_) | Asked::Recorded(_) = asked {
            "workout"
        } else {
            "tag"
        };
        let span = call.source.extent(&ENHANCED_TAG).filter(|_| kind == "tag");
        let span = span
            .map(|days| format!(", as far as the export shows (its tags span {days})"))
            .unwrap_or_default();
        let near = arguments::nearest_metric(word)
            .map(|metric| format!(" such as `{}`", metric.name))
            .unwrap_or_default();
        let others = [
            Predictor::Workout,
            Predictor::LateWorkout,
            Predictor::HardWorkout,
            Predictor::Nap,
        ]
        .into_iter();
        let others = others.chain(
            self.travel()
                .filter(|travel| matches!(travel, Predictor::Travel(_))),
        );
        let with_nights = |other: Predictor| {
            let (name, nights) = (other.name(), self.measure(other).nights_with()?);
            (nights > 0).then(|| format!("{name} ({nights})"))
        };
        let others = listed(others.filter_map(with_nights), "and");
        let mut names = tagging
            .iter()
            .flat_map(Tagging::names)
            .map(|(name, _)| name);
        let slip =
            |name: &&str| strsim::osa_distance(&spelt(name), &spelt(word)) == 1 && word.len() > 3;
        let meant = names
            .find(slip)
            .map(|name| format!(" Did you mean {}?", tag(name)))
            .unwrap_or_default();
        let message = |most: usize| {
            let mut said = vec![format!(
                "No {kind} matches {} in {range}{span}.{meant}",
                quoted(word)
            )];
            if Travel::is_meant_by(word) && !matches!(asked, Asked::Tag(_)) {
                said.push("No night was in another time zone either.".to_owned());
            }
            match tagging
                .as_ref()
                .map(|tagging| factors::tags_with_nights(tagging.names(), most))
            {
                Some(tags) if !tags.is_empty() => {
                    said.push(format!("The wearer's tags, with their nights: {tags}."))
                }
                Some(_) if kind == "tag" => {
                    said.push("The wearer has no tags in that range.".to_owned())
                }
                _ => {}
            }
            let named = activities.iter().filter(|each| each.is_named());
            let named = some_of(
                named.map(|each| {
                    format!(
                        "{} ({})",
                        factors::subject(&Predictor::Activity(each.name.clone())),
                        each.workouts
                    )
                }),
                most,
            );
            let columns = self.loaded.journal.names(most);
            for (heading, list) in [
                ("Workouts", &named),
                ("Also", &others),
                ("The journal", &columns),
            ] {
                if !list.is_empty() {
                    said.push(format!("{heading}: {list}."));
                }
            }
            said.push(format!(
                "Or try an earlier start_date, session, a metric{near}, or `days`."
            ));
            said.join(" ")
        };
        let fitting = (2..=20)
            .rev()
            .map(message)
            .find(|text| text.chars().count() < LONGEST_ERROR);
        ArgumentError(fitting.unwrap_or_else(|| message(1)))
    }
}
