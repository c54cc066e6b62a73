//! One factor's effects on the default metrics of `analyze_effect`, as a table of the report.

use maud::{Markup, PreEscaped, html};
use oura_analysis::Predictor;
use oura_chart::interval_mark;
use oura_core::phrases::counted;
use oura_study::{Effects, Outcome, Survey, Surveyed};
use oura_words::charts::allowance;
use oura_words::effect::told_surveyed;
use oura_words::factor::{circumstance, side, subject, subjects};
use oura_words::grades::outcome_label;
use oura_words::measures::{level, signed, signed_interval, typeset};
use oura_words::prose::{capital, joined};

use super::Sources;

const KEY: &str = "A difference in bold is probable or almost certain. It allows for weekdays and other habits, \
    which the plain means beside it do not. It shows what follows a habit, and not that the habit is the cause.";

/// A table for each factor that has a finding, and the names of the others.
pub(super) fn findings(sources: Sources, survey: &Survey) -> Markup {
    let names = |has_an_estimate: bool| {
        let those = survey.factors.iter().map(|each| &each.effects);
        let those = those.filter(|effects| {
            !effects.has_a_finding() && effects.has_an_estimate() == has_an_estimate
        });
        Some(subjects(those.map(|effects| &effects.factor), usize::MAX))
            .filter(|names| !names.is_empty())
    };
    let found = Vec::from_iter(
        survey
            .factors
            .iter()
            .filter(|each| each.effects.has_a_finding()),
    );
    html! {
        @for surveyed in &found { (article(sources, surveyed)) }
        @if !found.is_empty() { p .small { (KEY) } }
        @if let Some(names) = names(true) { p { "The nights show no clear difference after " bdi { (names) } "." } }
        @if let Some(names) = names(false) { p .small { "There were too few days to test " bdi { (names) } "." } }
    }
}

fn article(sources: Sources, surveyed: &Surveyed) -> Markup {
    let effects = &surveyed.effects;
    let (with, without) = effects.sides();
    let telling = sources.tell(&told_surveyed(surveyed));
    let twins = subjects(effects.twins(), 3);
    html! {
        article {
            h3 {
                @if is_an_amount(effects) {
                    bdi { (capital(&subject(&effects.factor))) }
                } @else {
                    bdi { (capital(&side(&effects.factor, true))) }
                }
                @if !twins.is_empty() { ", together with " bdi { (twins) } }
                " " span {
                    @if is_an_amount(effects) { (counted(with + without, "night")) }
                    @else if !effects.is_of_a_pair() { (counted(with, "night")) " with, " (without) " without" }
                }
            }
            p { (telling.summary) }
            (table(effects))
            p .small { (joined([allowance(effects)].iter().chain(&telling.notes))) }
        }
    }
}

/// Its differences are for each unit, which means with and without it would contradict.
fn is_an_amount(effects: &Effects) -> bool {
    matches!(effects.factor, Predictor::Metric(_))
}

pub(super) fn table(effects: &Effects) -> Markup {
    // The means are of the factor's nights, and a pair's estimate is of those that have both.
    let has_means = !is_an_amount(effects) && !effects.is_of_a_pair();
    html! {
        @if effects.has_an_estimate() {
            table .effects .means[has_means] {
                @if is_an_amount(effects) { caption { "Each difference is " bdi { (circumstance(&effects.factor)) } "." } }
                thead { tr {
                    th { "Measure" }
                    @if has_means { th { (pair("With it", "without it")) } }
                    th { (pair("Difference",  "95% interval")) }
                    th {}
                } }
                tbody { @for outcome in &effects.outcomes { (row(outcome, has_means.then(|| effects.sides()))) } }
            }
        }
    }
}

fn pair(first: impl maud::Render, second: impl maud::Render) -> Markup {
    html! { div .pair { div { (first) } span { (second) } } }
}

/// It gives its own nights with and without if they are fewer than `most`. An amount has neither.
fn row(outcome: &Outcome, most: Option<(usize, usize)>) -> Markup {
    let metric = outcome.metric;
    let effect = &outcome.adjusted.effect;
    let label = outcome_label(outcome);
    let [with, without] = [effect.mean_with, effect.mean_without]
        .map(|mean| mean.map_or("none".to_owned(), |mean| typeset(&level(metric, mean))));
    html! {
        tr {
            th scope="row" {
                (capital(metric.label))
                @if most.is_some_and(|most| most != (effect.n_with, effect.n_without)) { span { (effect.n_with) " with, " (effect.n_without) " without" } }
            }
            @if most.is_some() { td { (pair(with, without)) } }
            @match effect.finding.estimate {
                Ok(estimate) => {
                    @let size = signed(metric, estimate.value);
                    @let size = html! { @if outcome.grade().is_clear() { strong { (size) } } @else { (size) } };
                    td { (pair(size, signed_interval(metric, &estimate))) }
                    td .mark { (PreEscaped(interval_mark(&effect.finding, &label))) }
                }
                Err(_) => td colspan="2" { (capital(&label)) },
            }
        }
    }
}
