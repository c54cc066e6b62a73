//! One factor's effects on the default metrics of `analyze_effect`, as a table of the report.

use maud::{Markup, PreEscaped, html};
use oura_analysis::Predictor;
use oura_chart::interval_mark;
use oura_core::phrases::counted;
use oura_study::{Effects, Outcome, Survey, Surveyed};
use oura_words::charts::allowance;
use oura_words::effect::told_surveyed;
use oura_words::factor::{circumstance, side};
use oura_words::grades::outcome_label;
use oura_words::measures::{level, signed, signed_interval, typeset};
use oura_words::prose::{capital, joined};

use super::Sources;

pub(super) const KEY: &str = "A difference in bold is probable or almost certain. It allows for weekdays and other habits, \
    which the plain means beside it do not. It shows what follows a habit, and not that the habit is the cause.";

/// The answer for each factor that has a finding.
pub(super) fn summaries(sources: Sources, survey: &Survey) -> Vec<String> {
    let with_findings = survey
        .factors
        .iter()
        .filter(|each| each.effects.has_a_finding());
    with_findings
        .map(|each| sources.tell(&told_surveyed(each)).summary)
        .collect()
}

pub(super) fn article(sources: Sources, surveyed: &Surveyed) -> Markup {
    let effects = &surveyed.effects;
    let (with, without) = effects.sides();
    let telling = sources.tell(&told_surveyed(surveyed));
    html! {
        article {
            h3 { bdi { (capital(&side(&effects.factor, true))) } " " span { (counted(with, "night")) " with, " (without) " without" } }
            // The summary at the top has the answer for one with a finding.
            @if !effects.has_a_finding() { p { (telling.summary) } }
            (table(effects))
            @if let Predictor::Metric(_) = effects.factor { p .small { "Differences are " bdi { (circumstance(&effects.factor)) } "." } }
            p .small { (joined([allowance(effects)].iter().chain(&telling.notes))) }
        }
    }
}

pub(super) fn table(effects: &Effects) -> Markup {
    html! {
        @if effects.has_an_estimate() {
            table .effects {
                thead { tr { th { "Measure" } th { (pair("With it", "without it")) } th { (pair("Difference", "95% interval")) } th {} } }
                tbody { @for outcome in &effects.outcomes { (row(outcome, effects.sides())) } }
            }
        }
    }
}

fn pair(first: impl maud::Render, second: impl maud::Render) -> Markup {
    html! { div .pair { div { (first) } span { (second) } } }
}

/// It gives its own nights with and without if they are fewer than `most`.
fn row(outcome: &Outcome, most: (usize, usize)) -> Markup {
    let metric = outcome.metric;
    let effect = &outcome.adjusted.effect;
    let label = outcome_label(outcome);
    let [with, without] = [effect.mean_with, effect.mean_without]
        .map(|mean| mean.map_or("none".to_owned(), |mean| typeset(&level(metric, mean))));
    html! {
        tr {
            th scope="row" {
                (capital(metric.label))
                @if (effect.n_with, effect.n_without) != most { span { (effect.n_with) " with, " (effect.n_without) " without" } }
            }
            td { (pair(with, without)) }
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
