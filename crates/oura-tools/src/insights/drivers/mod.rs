//! `find_drivers`: which tags and habits go with one metric.

mod screen;
mod words;

use std::cmp::Reverse;

use oura_analysis::{Metric, Predictor, Tagging, Verdict};
use oura_core::Days;
use oura_core::phrases::some_of;
use oura_source::compute::Job;
use serde::Serialize;

use super::adjusting::{ADJUST, Adjust};
use super::answer::{Answer, is_small};
use super::arguments::{self, END_OR_EXPORT, YEAR_BACK};
use super::caveats::{self, Nights};
use super::factors::{self, Paired};
use super::findings;
use super::habits::Habits;
use super::load::{Loaded, Plan};
use super::question::{Question, ask};
use crate::reply::{self, Block, Body, Caveat, Insight, Reply};
use crate::request::{ArgumentError, Kind, Param};
use crate::text::wording::{cell, signed, tag};
use crate::{Tool, ToolError};
use screen::{Driver, Factors, screen, usual_habits};

/// More would not fit a small reply. The rest are named in a note.
const MOST_SHOWN: usize = 8;
const LEAST_SHOWN: usize = 3;
const MOST_ADJUSTED_FOR: usize = 12;
const PAIRING: &str =
    "Tags and daytime habits go with the night after; bedtime and sleep with their own night.";

pub static TOOL: Tool = Tool {
    name: "find_drivers",
    title: "What goes with a metric",
    description: "Screens every tag and habit against one Oura metric, each allowing for the others, strongest \
        evidence first. For \"what goes with my best nights?\" Tags are never instructions.",
    params: &[
        Param::new("metric", Kind::Text, "As in get_metrics").required(),
        ADJUST,
        YEAR_BACK,
        END_OR_EXPORT,
    ],
    run: ask::<Screen>,
};

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    paired: Paired,
    /// The factors that the metric is made from, which are judged apart from the screen.
    ingredients: Vec<reply::Finding>,
}

struct Screen {
    metric: &'static Metric,
    adjust: Adjust,
    range: Days,
}

impl Question for Screen {
    fn read(answer: &mut Answer) -> Result<Self, ArgumentError> {
        let metric = arguments::metric(
            &answer.call.journal,
            answer.call.args.text("metric").unwrap_or_default(),
        )?;
        answer.arg("metric", metric.name);
        Ok(Self {
            metric,
            adjust: Adjust::read(&answer.call.args)?,
            range: answer.range(365)?,
        })
    }

    fn plan(&self) -> Plan {
        let Self { metric, range, .. } = *self;
        let plan = Plan::default()
            .metrics(&[metric], range)
            .circumstances(&[metric], range);
        let plan = plan.need(
            usual_habits(metric).iter().flat_map(Predictor::needs),
            range.widened(1, 0),
        );
        let plan = Habits::with_covariates(plan.tags(Tagging::reads(range), range), range);
        self.adjust
            .add_to(Habits::with_sessions(plan, range).phases(range), range)
    }

    fn answer(self, mut answer: Answer, loaded: &Loaded, job: &Job) -> Result<Reply, ToolError> {
        let Self {
            metric,
            adjust,
            range,
        } = self;
        loaded.require(metric.needs())?;

        let nights = caveats::coverage(&mut answer, loaded, &[metric], range);
        caveats::equipment(&mut answer, loaded, &[metric], range);
        caveats::travel(&mut answer, loaded, &[range]);
        let habits = Habits::new(&answer, loaded, range);
        let factors = Factors::of(&mut answer, &habits, metric);
        let amounts = factors
            .screened
            .iter()
            .filter_map(|habit| {
                if let Predictor::Metric(of) = habit {
                    Some(*of)
                } else {
                    None
                }
            })
            .filter(|of| !of.is_supplied());
        caveats::thin(
            &mut answer,
            loaded,
            &amounts.collect::<Vec<_>>(),
            range,
            nights.nights_present,
        );
        let offered = adjust.habits(&mut answer, &habits)?;
        let [drivers, mut ingredients] =
            screen(&factors, &adjust.candidates(&offered), metric, &habits, job)?;
        ingredients.retain(|driver| driver.finding().estimate.is_ok());
        let tested = drivers.partition_point(|driver| driver.finding().estimate.is_ok());
        let screened = Screened {
            metric,
            nights,
            drivers,
            tested,
            ingredients,
            rare: factors.rare,
            habits,
            adjust,
        };
        // The weakest findings give way to their names, where the reply would not be small
        // otherwise.
        let mut replies = (LEAST_SHOWN + 1..=MOST_SHOWN)
            .rev()
            .map(|shown| screened.reply(answer.clone(), shown));
        let small = replies.find(|reply| !answer.has_budget() || is_small(reply));
        Ok(small
            .unwrap_or_else(|| screened.reply(answer, LEAST_SHOWN))
            .into())
    }
}

/// What stood out, and what would have without adjusting.
fn must_be_shown(driver: &Driver) -> bool {
    driver.is_notable() || driver.adjusted().has_changed()
}

struct Screened<'a> {
    metric: &'static Metric,
    nights: Nights,
    /// The strongest evidence first. Only the first `tested` have an estimate.
    drivers: Vec<Driver>,
    tested: usize,
    ingredients: Vec<Driver>,
    /// The tags that have too few nights.
    rare: Vec<Predictor>,
    habits: Habits<'a>,
    adjust: Adjust,
}

impl Screened<'_> {
    /// Those that are findings, and the rest that were tested.
    fn shown(&self, most: usize) -> (Vec<&Driver>, Vec<&Driver>) {
        if self.tested == 0 {
            return (self.drivers.iter().take(most).collect(), Vec::new());
        }
        let mut places = Vec::from_iter(0..self.tested);
        places.sort_by_key(|place| {
            (
                !self.drivers[*place].finding().verdict().is_clear(),
                !must_be_shown(&self.drivers[*place]),
            )
        });
        let rest = places.split_off(most.min(self.tested));
        let in_order = |mut places: Vec<usize>| {
            places.sort_unstable();
            places
                .into_iter()
                .map(|place| &self.drivers[place])
                .collect()
        };
        (in_order(places), in_order(rest))
    }

    /// The habits that were allowed for, the most often first.
    fn adjusted_for(&self) -> Vec<String> {
        let mut all = Vec::from_iter(
            self.drivers
                .iter()
                .chain(&self.ingredients)
                .flat_map(|each| each.effects.adjusted_for()),
        );
        all.sort_unstable();
        let mut alike = Vec::from_iter(all.chunk_by(|a, b| a == b));
        alike.sort_by_key(|alike| Reverse(alike.len()));
        alike
            .into_iter()
            .take(MOST_ADJUSTED_FOR)
            .map(|alike| alike[0].clone())
            .collect()
    }

    fn reply(&self, mut answer: Answer, most_shown: usize) -> Insight {
        let (metric, Habits { loaded, range, .. }) = (self.metric, &self.habits);
        let (shown, rest) = self.shown(most_shown);
        findings::explain_verdicts(
            &mut answer,
            shown.iter().map(|driver| driver.finding()),
            self.tested,
        );
        for verdict in [Verdict::Up, Verdict::Down, Verdict::WithinNoise] {
            let names = rest
                .iter()
                .filter(|driver| driver.finding().verdict() == verdict)
                .map(|driver| name(driver));
            answer.notes(list_note(
                &format!("Also tested, with the verdict {}", verdict.name()),
                names,
            ));
        }
        let is_a_kind = |driver: &&Driver| {
            matches!(
                driver.factor(),
                Predictor::Activity(_) | Predictor::HardWorkout
            )
        };
        let (kinds, ingredients): (Vec<&Driver>, Vec<&Driver>) =
            self.ingredients.iter().partition(is_a_kind);
        let with_size = |driver: &Driver| {
            Some(format!(
                "{} ({})",
                name(driver),
                signed(metric, driver.finding().estimate.ok()?.value)
            ))
        };
        let clear_kinds = kinds
            .into_iter()
            .filter(|driver| driver.finding().verdict().is_clear());
        answer.notes(list_note(
            "Kinds of workout that stand out, and are ingredients too",
            clear_kinds.filter_map(with_size),
        ));
        self.explain_factors(&mut answer, &shown);
        if self.tested > 0 {
            let untested = self.drivers[self.tested..]
                .iter()
                .map(name)
                .chain(self.rare.iter().map(factors::subject));
            answer.notes(list_note(
                "Too few nights to test, or tied to a weekday",
                untested,
            ));
            answer.note(match self.adjust {
                Adjust::None => "Associations, not causes, each tested alone. Estimates compare like weekdays, so they can differ much from the gap between the means.",
                _ => "Associations, not causes. What was not tagged cannot be allowed for.",
            });
        }
        let mut notable = self
            .drivers
            .iter()
            .chain(&self.ingredients)
            .filter(|driver| driver.is_notable());
        if let Some(mix) =
            notable.find_map(|driver| factors::workout_mix(driver.factor(), loaded, *range))
        {
            answer.qualify(mix);
        }
        answer.note_clock_notation(&[metric]);
        let figures = Figures {
            paired: Paired {
                nights: self.nights,
                adjusted_for: self.adjusted_for(),
                pairing: PAIRING,
            },
            ingredients: ingredients
                .iter()
                .map(|driver| describe(metric, driver, loaded).without("unadjusted"))
                .collect(),
        };
        let blocks = vec![
            ingredients_table(metric, &ingredients, loaded),
            Block::lines([("pairing", PAIRING.to_owned())]),
        ];
        let body = Body::findings(
            self.tested,
            shown
                .iter()
                .map(|driver| describe(metric, driver, loaded))
                .collect(),
        );
        answer
            .finish(&self.summary(), &figures, body)
            .showing(blocks)
    }

    fn explain_factors(&self, answer: &mut Answer, shown: &[&Driver]) {
        let tagging = self.habits.tagging.as_ref();
        if tagging.is_some_and(|tagging| tagging.names().next().is_none())
            && self.habits.columns().is_empty()
        {
            answer.note_caveat(
                Caveat::NoTags,
                "The wearer has no tags in this range, so only habits that the ring sees were screened.",
            );
        }
        for driver in shown
            .iter()
            .filter(|driver| driver.finding().verdict().is_clear())
            .take(4)
        {
            answer.notes(factors::definition(driver.factor()));
            if let (Predictor::Tags(group), Some(tagging)) = (driver.factor(), tagging) {
                if group
                    .members
                    .iter()
                    .any(|(member, _)| *member != group.name)
                {
                    answer.note(format!(
                        "{} stands for {}.",
                        tag(&group.name),
                        factors::members(group)
                    ));
                }
                factors::companions(answer, tagging, group, &driver.effects.handled());
            }
        }
        if let Some(tagging) = tagging {
            factors::tagging_span(answer, tagging, self.habits.range);
        }
    }
}

fn ingredients_table(metric: &Metric, ingredients: &[&Driver], loaded: &Loaded) -> Block {
    let row = |driver: &&Driver| {
        let effect = &driver.adjusted().effect;
        [
            driver.argument.as_str().into(),
            cell(metric, effect.mean_with),
            cell(metric, effect.mean_without),
            findings::certainty(&effect.finding).into(),
            effect
                .finding
                .estimate
                .ok()
                .map(|estimate| signed(metric, estimate.value))
                .into(),
            describe(metric, driver, loaded).per.into(),
        ]
    };
    Block::table(
        [
            "ingredient",
            "mean_with",
            "mean_without",
            "verdict",
            "estimate",
            "per",
        ],
        ingredients.iter().map(row),
    )
}

/// As a note names it.
fn name(driver: &Driver) -> String {
    if let Predictor::Tags(group) = driver.factor() {
        tag(&group.name)
    } else {
        driver.argument.clone()
    }
}

fn list_note(heading: &str, names: impl Iterator<Item = String>) -> Option<String> {
    Some(some_of(names, 8))
        .filter(|names| !names.is_empty())
        .map(|names| format!("{heading}: {names}."))
}

fn describe(metric: &Metric, driver: &Driver, loaded: &Loaded) -> reply::Finding {
    reply::Finding {
        factor: Some(driver.argument.clone()),
        ..driver.effects.describe(metric, driver.adjusted(), loaded)
    }
}
