//! Which tags and habits go with one metric.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use oura_analysis::metric::{NAP_TIME, NAPS};
use oura_analysis::{Grade, LEAST_NIGHTS, Metric, Predictor, Tagging};
use oura_core::Days;
use oura_source::compute::{Job, Stopped};

use super::adjust::{Adjust, group_by_reason};
use super::caveats::{self, tagged_only};
use super::fitting::Fitting;
use super::outcome::{Effects, Outcome};
use crate::Question;
use crate::caveat::{Caveat, Covariate};
use crate::circumstances::equipment_and_travel;
use crate::coverage::{Nights, coverage, journal_caveats, thin};
use crate::error::StudyError;
use crate::habits::{Asked, Habits, MOST_COLUMNS, WORKOUTS, factor_argument};
use crate::loaded::{Loaded, Unread};
use crate::plan::Plan;

const MOST_ADJUSTED_FOR: usize = 12;
/// So many findings get the caveats of their own factor.
const MOST_EXPLAINED: usize = 3;

pub struct ScreenQuestion {
    pub metric: &'static Metric,
    pub adjust: Adjust,
    pub range: Days,
}

pub struct ScreenStudy {
    pub metric: &'static Metric,
    pub nights: Nights,
    /// The strongest evidence first. Only the first `tested` have an estimate, at one lag or more.
    pub drivers: Vec<Driver>,
    pub tested: usize,
    /// The factors that the metric is made from, which are judged among themselves.
    pub ingredients: Vec<Driver>,
    /// The tags that have too few nights.
    pub rare: Vec<Predictor>,
    /// The habits that could not be read, by the reason why.
    pub unread: Vec<(Unread, Vec<Covariate>)>,
    /// How many columns of the journal were screened, if it has more.
    pub columns_cut_to: Option<usize>,
    /// The habits that were named to be allowed for.
    pub listed: Vec<Predictor>,
    pub caveats: Vec<Caveat>,
}

/// One factor against the screen's metric.
pub struct Driver {
    pub effects: Effects,
    /// What asks for it in `analyze_effect`.
    pub argument: String,
}

impl Driver {
    pub fn factor(&self) -> &Predictor {
        &self.effects.factor
    }

    pub fn outcome(&self) -> &Outcome {
        &self.effects.outcomes[0]
    }

    fn p_value(&self) -> f64 {
        self.outcome()
            .finding()
            .estimate
            .map_or(f64::INFINITY, |estimate| estimate.p_value)
    }
}

impl Question for ScreenQuestion {
    type Study = ScreenStudy;

    fn add_to(&self, plan: Plan) -> Plan {
        let Self { metric, range, .. } = *self;
        let plan = plan
            .metrics(&[metric], range)
            .circumstances(&[metric], range)
            .need(
                usual_habits(metric).iter().flat_map(Predictor::needs),
                range.widened(1, 0),
            )
            .tags(Tagging::reads(range), range)
            .phases(range);
        self.adjust.add_to(
            Habits::with_sessions(Habits::with_covariates(plan, range), range),
            range,
        )
    }

    fn study(&self, loaded: &Loaded, job: &Job) -> Result<ScreenStudy, StudyError> {
        let Self { metric, range, .. } = *self;
        loaded.require(metric.needs())?;
        let habits = Habits::new(loaded, range);
        let (rare, common): (Vec<_>, Vec<_>) =
            habits.tags_and_travel().into_iter().partition(is_rare);
        let mut factors = [common, untagged_habits(&habits, metric)].concat();
        // Fatigue comes before a crash, and does not set it off.
        factors.retain(|factor| !(metric.is_outcome && factor.is_a_symptom()));
        let (linked, screened): (Vec<_>, Vec<_>) = factors
            .into_iter()
            .partition(|habit| habit.is_linked_to(metric));
        let offered = self.adjust.habits(&habits)?;
        let fitting = Fitting {
            habits: &habits,
            candidates: &self.adjust.candidates(&offered, &habits),
            metrics: &[metric],
            lag: None,
        };
        let drivers = fit(&screened, &fitting, job)?;
        let tested = drivers.partition_point(|driver| driver.effects.has_an_estimate());
        let mut ingredients = fit(&linked, &fitting, job)?;
        ingredients.retain(|driver| driver.effects.has_an_estimate());

        let mut caveats = Vec::new();
        let findings = drivers
            .iter()
            .filter(|driver| driver.outcome().grade().is_clear());
        for driver in findings.take(MOST_EXPLAINED) {
            let own = caveats::of_habit(&driver.effects, &habits).into_iter();
            // That one does not say which habit it is about.
            caveats.extend(own.filter(|caveat| !matches!(caveat, Caveat::Follows { .. })));
        }
        let (nights, of_the_nights) = coverage(loaded, &[metric], range);
        let columns = habits.columns();
        if let Some(tagging) = &habits.tagging {
            caveats.extend(
                (tagging.names().next().is_none() && columns.is_empty()).then_some(
                    Caveat::NoTags {
                        takes_entries: loaded.journal.takes_entries,
                    },
                ),
            );
            caveats.extend(tagged_only(tagging, nights.days));
        }
        caveats.extend(of_the_nights);
        caveats.extend(journal_caveats(
            &loaded.journal,
            &Vec::from_iter(columns.iter().filter_map(Predictor::metric)),
        ));
        let amounts = screened
            .iter()
            .filter_map(Predictor::metric)
            .filter(|of| !of.is_supplied());
        caveats.extend(thin(
            loaded,
            &Vec::from_iter(amounts),
            range,
            nights.present,
        ));
        caveats.extend(equipment_and_travel(loaded, &[metric], range));
        // The screen says what was not tested, which is all that those routes were needed for.
        caveats.retain(|caveat| !matches!(caveat, Caveat::NotExported(_)));
        Ok(ScreenStudy {
            metric,
            nights,
            drivers,
            tested,
            ingredients,
            rare,
            unread: unread_habits(&habits, metric),
            columns_cut_to: (columns.len() == MOST_COLUMNS
                && loaded.journal.columns.len() > MOST_COLUMNS)
                .then_some(MOST_COLUMNS),
            listed: self.adjust.listed(&offered),
            caveats,
        })
    }
}

impl ScreenStudy {
    /// As arguments: the habits that were allowed for, the most often first.
    pub fn adjusted_for(&self) -> Vec<String> {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for driver in self.drivers.iter().chain(&self.ingredients) {
            for habit in driver.effects.allowed_for() {
                *counts.entry(factor_argument(habit)).or_default() += 1;
            }
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, count)| Reverse(*count));
        counts
            .into_iter()
            .take(MOST_ADJUSTED_FOR)
            .map(|(name, _)| name)
            .collect()
    }

    /// The habit that stands out by itself, and whose unrecorded nights may be all that `driver` shows.
    pub fn accounts_for<'a>(&self, driver: &'a Driver) -> Option<&'a Predictor> {
        let suspect = driver
            .outcome()
            .suspect()
            .filter(|_| driver.effects.is_of_a_pair())?;
        let stands = |other: &Driver| {
            other.factor().name() == suspect.name()
                && other.outcome().grade().is_clear()
                && !other.effects.is_of_a_pair()
        };
        self.drivers.iter().any(stands).then_some(suspect)
    }

    /// Those of that grade. Two habits that cannot be told apart have one estimate, and come once.
    pub fn graded(&self, is_such: impl Fn(Grade) -> bool) -> Vec<&Driver> {
        let mut kept: Vec<&Driver> = Vec::new();
        for driver in self.drivers[..self.tested].iter().filter(|driver| {
            is_such(driver.outcome().grade()) && self.accounts_for(driver).is_none()
        }) {
            let name = driver.factor().name();
            if !kept
                .iter()
                .flat_map(|earlier| earlier.effects.twins())
                .any(|twin| twin.name() == name)
            {
                kept.push(driver);
            }
        }
        kept
    }
}

/// The habits that any owner may have, whether or not `metric` is made of them.
fn usual_habits(metric: &Metric) -> Vec<Predictor> {
    let (unlinked, linked) = oura_analysis::habits(metric);
    [unlinked, linked].concat()
}

fn is_rare(habit: &Predictor) -> bool {
    matches!(habit, Predictor::Tags(group) if group.nights.len() < LEAST_NIGHTS)
}

/// All that can be screened beside the tags.
fn untagged_habits(habits: &Habits, metric: &Metric) -> Vec<Predictor> {
    let mut all = usual_habits(metric);
    all.retain(|habit| habits.loaded.require(habit.needs()).is_ok());
    let mut own = [vec![Predictor::HardWorkout], habits.common_activities()].concat();
    own.extend((![&NAP_TIME, &NAPS].contains(&metric)).then_some(Predictor::Nap));
    own.extend(habits.sessions(None));
    // Many owners have none of these, and need not be told so.
    all.extend(
        own.into_iter()
            .filter(|habit| habits.measure(habit.clone()).nights_with() > Some(0)),
    );
    all.extend(habits.luteal());
    let columns = habits.columns().into_iter();
    all.extend(columns.filter(|column| column.metric().is_none_or(|of| !of.is_linked_to(metric))));
    all
}

fn unread_habits(habits: &Habits, metric: &Metric) -> Vec<(Unread, Vec<Covariate>)> {
    let loaded = habits.loaded;
    let mut all = vec![
        (loaded.unread(Tagging::NEEDS), Covariate::Tags),
        (loaded.unread(WORKOUTS), Covariate::Workouts),
        (
            habits.sessions(None).err().as_ref().map(Unread::from),
            Covariate::Sessions,
        ),
    ];
    for amount in usual_habits(metric).iter().filter_map(Predictor::metric) {
        all.push((
            loaded.unread(amount.needs()),
            Covariate::Metric(amount.label),
        ));
    }
    group_by_reason(all).collect()
}

/// The strongest evidence first. A habit that stands alone comes before one that is of a pair.
fn fit(factors: &[Predictor], fitting: &Fitting, job: &Job) -> Result<Vec<Driver>, Stopped> {
    let (all, _) = fitting.of(factors, job)?;
    let mut drivers = Vec::from_iter(all.into_iter().map(|effects| Driver {
        argument: unambiguous_argument(&effects.factor, fitting.habits),
        effects,
    }));
    drivers.sort_by(|a, b| a.p_value().total_cmp(&b.p_value()));
    drivers.sort_by_key(|driver| {
        (
            !driver.outcome().grade().is_clear(),
            driver.effects.is_of_a_pair() && driver.outcome().grade().is_clear(),
        )
    });
    Ok(drivers)
}

/// With a prefix, where the bare word would mean something else.
fn unambiguous_argument(factor: &Predictor, habits: &Habits) -> String {
    let name = factor_argument(factor);
    match factor {
        Predictor::Tags(_)
            if habits
                .find(&Asked::parse(&name))
                .is_ok_and(|found| !matches!(found, Predictor::Tags(_))) =>
        {
            format!("tag:{name}")
        }
        Predictor::Nap | Predictor::HardWorkout | Predictor::Sessions(_) | Predictor::Luteal(_)
            if habits
                .tagging
                .as_ref()
                .is_some_and(|tagging| tagging.find(&name).is_some()) =>
        {
            format!("ring:{name}")
        }
        _ => name,
    }
}
