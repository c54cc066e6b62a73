//! `find_drivers`: which tags and habits go with one metric.

use std::collections::BTreeMap;

use oura_analysis::{Grade, Predictor};
use oura_study::{Driver, ScreenQuestion, ScreenStudy};
use oura_words::measures::signed;
use serde::Serialize;
use serde_json::Value;

use super::arguments::{ADJUST, END_OR_EXPORT, YEAR_BACK};
use super::ask::ask;
use super::effect::fields::{Paired, effect_finding, with_listed};
use super::effect::read_adjust;
use super::findings::cell;
use super::request::Request;
use crate::reply::{Block, Body, Finding, Insight, Named};
use crate::request::{ArgumentError, Kind, Param};
use crate::tool::Tool;

/// More would not fit a small reply. The rest are named by their grade.
const MOST_SHOWN: usize = 8;
const LEAST_SHOWN: usize = 3;
const MOST_NAMED: usize = 12;

pub static TOOL: Tool = Tool {
    name: "find_drivers",
    title: "What goes with a metric",
    description: "\"What goes with my best nights? What comes before my migraines?\" Screens every tag and habit against one Oura \
        or journal metric. It shows no cause.",
    params: &[
        Param::new("metric", Kind::Text, "As in get_metrics").required(),
        ADJUST,
        YEAR_BACK,
        END_OR_EXPORT,
    ],
    run: |call| ask(call, read, reply),
};

#[derive(Serialize)]
struct DriversReply {
    #[serde(flatten)]
    paired: Paired,
    /// The factors that the metric is made from, which are judged apart from the screen.
    ingredients: Vec<Finding>,
    /// By their grade, the factors that were tested and are not among the findings.
    others: Named<Vec<String>>,
}

fn read(request: &mut Request) -> Result<ScreenQuestion, ArgumentError> {
    let metric = request.metric()?;
    request.explain_clocks(&[metric]);
    Ok(ScreenQuestion {
        metric,
        adjust: read_adjust(request)?,
        range: request.range(365)?,
    })
}

fn reply(request: &Request, _: &ScreenQuestion, study: &ScreenStudy) -> Insight {
    let (shown, rest) = shown(study, request.has_budget());
    // Each kind of workout would say again what workouts as a whole do.
    let ingredients = study.ingredients.iter().filter(|driver| {
        !matches!(
            driver.factor(),
            Predictor::Activity(_) | Predictor::HardWorkout
        )
    });
    let ingredients = Vec::from_iter(ingredients);
    let mut others: BTreeMap<Grade, Vec<String>> = BTreeMap::new();
    for driver in rest.iter().take(MOST_NAMED) {
        others
            .entry(driver.outcome().grade())
            .or_default()
            .push(driver.argument.clone());
    }
    let figures = DriversReply {
        paired: Paired {
            nights: study.nights.into(),
            adjusted_for: study.adjusted_for(),
            pairing: oura_words::screen::PAIRING,
        },
        ingredients: ingredients
            .iter()
            .map(|driver| describe(driver).without("unadjusted"))
            .collect(),
        others: others
            .into_iter()
            .map(|(grade, names)| (grade.name(), names))
            .collect(),
    };
    let body = Body::findings(study.tested, shown.into_iter().map(describe).collect());
    let blocks = vec![
        Block::table(
            [
                "ingredient",
                "mean_with",
                "mean_without",
                "verdict",
                "estimate",
                "per",
            ],
            ingredients.into_iter().map(ingredient_row),
        ),
        Block::lines([("pairing", figures.paired.pairing.to_owned())]),
    ];
    with_listed(
        request.reply(oura_words::screen::told(study, &rest), &figures, body),
        &study.listed,
    )
    .showing(blocks)
}

/// Those that are findings of the reply, and the rest that were tested. Each has the strongest
/// evidence first. With a budget, the ones that say nothing give way.
fn shown(study: &ScreenStudy, has_budget: bool) -> (Vec<&Driver>, Vec<&Driver>) {
    let most_idle = if has_budget { LEAST_SHOWN } else { MOST_SHOWN };
    if study.tested == 0 {
        return (study.drivers.iter().take(most_idle).collect(), Vec::new());
    }
    let tested = &study.drivers[..study.tested];
    let mut places = Vec::from_iter(0..tested.len());
    places.sort_by_key(|place| {
        (
            !tested[*place].outcome().grade().is_clear(),
            !is_telling(&tested[*place]),
        )
    });
    let telling = tested.iter().filter(|driver| is_telling(driver)).count();
    places.truncate(telling.clamp(most_idle, MOST_SHOWN));
    let (shown, rest): (Vec<_>, Vec<_>) = tested
        .iter()
        .enumerate()
        .partition(|(place, _)| places.contains(place));
    (
        shown.into_iter().map(|(_, driver)| driver).collect(),
        rest.into_iter().map(|(_, driver)| driver).collect(),
    )
}

/// Whether it stands out, or would have without adjusting.
fn is_telling(driver: &Driver) -> bool {
    let outcome = driver.outcome();
    outcome.grade().is_clear() || outcome.grade() == Grade::Hint || outcome.adjusted.has_changed()
}

fn describe(driver: &Driver) -> Finding {
    Finding {
        factor: Some(driver.argument.clone()),
        ..effect_finding(&driver.effects, driver.outcome())
    }
}

fn ingredient_row(driver: &Driver) -> [Value; 6] {
    let outcome = driver.outcome();
    let metric = outcome.metric;
    let finding = describe(driver);
    [
        driver.argument.as_str().into(),
        cell(metric, outcome.adjusted.effect.mean_with),
        cell(metric, outcome.adjusted.effect.mean_without),
        finding.sureness.into(),
        outcome.size().map(|size| signed(metric, size)).into(),
        finding.per.into(),
    ]
}
