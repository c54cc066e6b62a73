//! One factor's effects on the default metrics of `analyze_effect`, as a table of the report.

use maud::{Markup, PreEscaped, Render, html};
use oura_analysis::{Adjusted, Candidates, Effect, EffectQuestion, Metric, Predictor};
use oura_chart::interval_mark;

use crate::insights::effects::Effects;
use crate::insights::habits::Habits;
use crate::insights::load::Loaded;
use crate::insights::{caveats, effect, findings};
use crate::text::wording::{capital, level, signed, signed_interval, typeset};

/// They are still to be judged together with those of the other factors.
pub(super) fn of(predictor: Predictor, habits: &Habits, candidates: &Candidates) -> Effects {
    let (factor, range) = (habits.measure(predictor), habits.range);
    let covariates = candidates.choose(
        &factor,
        &Vec::from_iter(caveats::present(habits.loaded, &effect::DEFAULT, range)),
    );
    let outcomes = effect::DEFAULT.map(|metric| (metric, habits.loaded.series(metric, range)));
    let questions = outcomes
        .each_ref()
        .map(|(metric, outcome)| EffectQuestion::new(&factor, &covariates, metric, outcome, range));
    let each = effect::DEFAULT
        .into_iter()
        .zip(Adjusted::all(&questions))
        .collect();
    Effects::new(factor.predictor.clone(), &covariates, each)
}

/// The most nights with and without that any of its metrics has.
pub(super) fn sides(effects: &Effects) -> (usize, usize) {
    let counts = effects
        .each
        .iter()
        .map(|(_, found)| (found.effect.n_with, found.effect.n_without));
    counts
        .max_by_key(|(with, without)| with + without)
        .unwrap_or_default()
}

pub(super) fn table(effects: &Effects, loaded: &Loaded) -> Markup {
    html! {
        @if effects.findings().all(|finding| finding.estimate.is_err()) {
            p { (effects.figures(loaded)) }
        } @else {
            table .effects {
                thead {
                    tr {
                        th { "Measure" }
                        th { (pair("With it", "without it")) }
                        th { (pair("Difference", "95% interval")) }
                        th {}
                    }
                }
                tbody { @for (metric, found) in &effects.each { (row(loaded, metric, &found.effect, sides(effects))) } }
            }
        }
    }
}

fn pair(first: impl Render, second: impl Render) -> Markup {
    html! { div .pair { div { (first) } span { (second) } } }
}

/// It gives its own nights with and without if they are fewer than `most`.
fn row(loaded: &Loaded, metric: &Metric, effect: &Effect, most: (usize, usize)) -> Markup {
    let Effect {
        finding,
        n_with,
        n_without,
        mean_with,
        mean_without,
        ..
    } = effect;
    let mean =
        |mean: &Option<f64>| mean.map_or("none".to_owned(), |mean| typeset(&level(metric, mean)));
    let size = |value| match finding.verdict().is_clear() {
        true => html! { strong { (signed(metric, value)) } },
        false => html! { (signed(metric, value)) @if finding.is_borderline() { "*" } },
    };
    html! {
        tr {
            th scope="row" {
                (capital(metric.label))
                @if (*n_with, *n_without) != most { span { (n_with) " with, " (n_without) " without" } }
            }
            td { (pair(mean(mean_with), mean(mean_without))) }
            @match finding.estimate {
                Ok(estimate) => {
                    td { (pair(size(estimate.value), signed_interval(metric, &estimate))) }
                    td .mark { (PreEscaped(interval_mark(finding, &findings::in_words(metric, finding, loaded)))) }
                }
                Err(_) => td colspan="2" { (capital(&findings::in_words(metric, finding, loaded))) },
            }
        }
    }
}
