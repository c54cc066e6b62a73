//! Which factors are screened against a metric, and their fitting.

use oura_analysis::metric::NAP_TIME;
use oura_analysis::{
    Adjusted, Candidates, Finding, LEAST_NIGHTS, Metric, Predictor, Regressor, habits,
};
use oura_source::compute::{Job, Stopped};

use crate::insights::answer::Answer;
use crate::insights::effects::Effects;
use crate::insights::habits::{Asked, Habits, MOST_COLUMNS};
use crate::insights::load::lack;
use crate::insights::{caveats, factors, journal};

/// The factors between two checkpoints. Those of one batch share much of their work.
const BATCH: usize = 32;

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

    pub fn adjusted(&self) -> &Adjusted {
        &self.effects.each[0].1
    }

    pub fn finding(&self) -> Finding {
        self.adjusted().effect.finding
    }

    pub fn is_notable(&self) -> bool {
        self.finding().verdict().is_clear() || self.finding().is_borderline()
    }
}

/// The habits that any wearer may have, whether or not `metric` is made of them.
pub fn usual_habits(metric: &Metric) -> Vec<Predictor> {
    let (unlinked, linked) = habits(metric);
    unlinked.into_iter().chain(linked).collect()
}

pub struct Factors {
    pub screened: Vec<Predictor>,
    /// Those that the metric is made of.
    pub ingredients: Vec<Predictor>,
    /// The tags that have too few nights.
    pub rare: Vec<Predictor>,
}

impl Factors {
    /// It says in `answer` which could not be read.
    pub fn of(answer: &mut Answer, habits: &Habits, metric: &Metric) -> Self {
        let loaded = habits.loaded;
        let (mut all, unread): (Vec<_>, Vec<_>) = usual_habits(metric)
            .into_iter()
            .partition(|habit| loaded.require(habit.needs()).is_ok());
        let unread = unread.iter().filter(|habit| !habit.is_linked_to(metric));
        let unread = Vec::from_iter(
            unread.filter_map(|habit| Some((loaded.lack(habit.needs())?, habit.name()))),
        );
        let tags = loaded
            .lack(oura_analysis::Tagging::NEEDS)
            .map(|lack| (lack, "tags"));
        let unread = tags
            .into_iter()
            .chain(unread.iter().map(|(lack, name)| (*lack, name.as_str())));
        caveats::qualify_lacking(answer, "Not tested", unread, 5);

        let sessions = habits.sessions(None).inspect_err(|error| {
            answer.note(format!("Sessions were not tested, as {}.", lack(error)))
        });
        let mut own = [vec![Predictor::HardWorkout], habits.common_activities()].concat();
        own.extend((*metric != NAP_TIME).then_some(Predictor::Nap));
        own.extend(sessions);
        // Many wearers have none of these, and need not be told so.
        own.retain(|habit| habits.measure(habit.clone()).nights_with() > Some(0));
        all.extend(own);
        all.extend(habits.luteal());
        let columns = habits.columns();
        if columns.len() == MOST_COLUMNS && loaded.journal.columns.len() > MOST_COLUMNS {
            answer.note(format!(
                "Only the {MOST_COLUMNS} fullest of the journal's columns were screened."
            ));
        }
        journal::note_what_is_unread(
            answer,
            &Vec::from_iter(columns.iter().filter_map(Predictor::metric)),
        );
        all.extend(
            columns
                .into_iter()
                .filter(|column| column.metric().is_none_or(|of| !of.is_linked_to(metric))),
        );

        let is_rare = |tags: &Predictor| matches!(tags, Predictor::Tags(group) if group.nights.len() < LEAST_NIGHTS);
        let (rare, common): (Vec<_>, Vec<_>) =
            habits.tags_and_travel().into_iter().partition(is_rare);
        let (ingredients, screened) = common
            .into_iter()
            .chain(all)
            .partition(|habit| habit.is_linked_to(metric));
        Self {
            screened,
            ingredients,
            rare,
        }
    }
}

/// The factors and the ingredients, each judged among themselves: the strongest evidence first, and
/// those that could not be tested last.
pub fn screen(
    factors: &Factors,
    candidates: &Candidates,
    metric: &'static Metric,
    habits: &Habits,
    job: &Job,
) -> Result<[Vec<Driver>; 2], Stopped> {
    let outcome = habits.loaded.series(metric, habits.range);
    let mut drivers = Vec::new();
    for batch in Vec::from_iter(factors.screened.iter().chain(&factors.ingredients)).chunks(BATCH) {
        let measured: Vec<Regressor> =
            job.each(batch, |factor| habits.measure((*factor).clone()))?;
        let found = candidates.screen(&Vec::from_iter(&measured), metric, &outcome, habits.range);
        for (factor, (covariates, adjusted)) in measured.iter().zip(found) {
            let effects = Effects::new(
                factor.predictor.clone(),
                &covariates,
                vec![(metric, adjusted)],
            );
            drivers.push(Driver {
                effects,
                argument: argument(&factor.predictor, habits),
            });
        }
    }
    let ingredients = drivers.split_off(factors.screened.len());
    Ok([drivers, ingredients].map(|mut drivers| {
        Adjusted::judge_together(
            drivers
                .iter_mut()
                .map(|driver| &mut driver.effects.each[0].1),
        );
        let p_value = |driver: &Driver| {
            driver
                .finding()
                .estimate
                .map_or(f64::INFINITY, |estimate| estimate.p_value)
        };
        drivers.sort_by(|a, b| p_value(a).total_cmp(&p_value(b)));
        drivers
    }))
}

/// With a prefix, where the bare word would mean something else.
fn argument(factor: &Predictor, habits: &Habits) -> String {
    let name = factors::argument(factor);
    if let Predictor::Tags(_) = factor {
        let is_taken = habits
            .find(&Asked::parse(&name))
            .is_ok_and(|found| !matches!(found, Predictor::Tags(_)));
        return if is_taken {
            format!("tag:{name}")
        } else {
            name
        };
    }
    let may_be_tag = matches!(
        factor,
        Predictor::Nap | Predictor::HardWorkout | Predictor::Sessions(_) | Predictor::Luteal(_)
    );
    let is_taken = may_be_tag
        && habits
            .tagging
            .as_ref()
            .is_some_and(|tagging| tagging.find(&name).is_some());
    if is_taken {
        format!("ring:{name}")
    } else {
        name
    }
}
