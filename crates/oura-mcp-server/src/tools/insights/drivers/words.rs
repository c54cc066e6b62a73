//! The summary of a screen: the figures of what stood out, or else of what came nearest.

use oura_analysis::{Driver, Factor, Finding, Metric, Shortfall, Wanted};

use super::{Screened, is_notable, name};
use crate::text::wording::{counted, listed, sentences, some_of};
use crate::tools::insights::load::Loaded;
use crate::tools::insights::summary::Move;
use crate::tools::insights::{factors, findings};

impl Screened<'_> {
    pub(super) fn summary(&self) -> String {
        let Self { metric, tested, loaded, ref drivers, ref ingredients, .. } = *self;
        let label = metric.label;
        // "HRV averaged 42 against 53 ms after "alcohol" (an estimated 10 ms lower), and ..."
        let told = |drivers: &[&Driver], most: usize| {
            let figures = |Driver { factor, effect }: &Driver| {
                let Move { recorded, size, .. } = factors::moved(metric, factor, effect);
                format!(
                    "{} {} ({})",
                    recorded.unwrap_or_default(),
                    factors::nights_with(factor),
                    size.unwrap_or_default()
                )
            };
            let mut words =
                format!("{label} averaged {}", listed(drivers.iter().take(most).map(|each| figures(each)), "and"));
            if drivers.len() > most {
                words += &format!(
                    ", and also went with {}",
                    some_of(drivers[most..].iter().map(|each| name(&each.factor)), 4)
                );
            }
            words
        };
        let having =
            |keep: fn(&Finding) -> bool| Vec::from_iter(drivers.iter().filter(|each| keep(&each.effect.finding)));
        let (clear, borderline) = (having(|finding| finding.verdict().is_clear()), having(Finding::is_borderline));
        let parts = Vec::from_iter(ingredients.iter().filter(|driver| is_notable(driver)));
        let factors = counted(tested, if parts.is_empty() { "factor" } else { "other factor" });

        let mut said = Vec::new();
        if !parts.is_empty() {
            let names = parts.iter().map(|driver| match driver.factor {
                Factor::Metric(of) => of.label,
                _ => "exercise",
            });
            let (names, verb) =
                (listed(names, "and"), if parts.len() == 1 { "is an ingredient" } else { "are ingredients" });
            said.push(format!("{}, though {names} {verb} of it", told(&parts, 2)));
        }
        if !clear.is_empty() {
            said.push(told(&clear, 3));
            said.push(format!("that makes {} of {factors} tested that stood out from usual drift", clear.len()));
        }
        if !borderline.is_empty() {
            said.push(format!("{}, which is borderline", told(&borderline, 2)));
        } else if clear.is_empty() && tested > 0 {
            said.push(format!("{}, which usual drift could explain", told(&[&drivers[0]], 1)));
        }
        if clear.is_empty() && tested > 0 {
            said.push(format!(
                "none of {factors} tested stood out more than that, though small effects are easily missed"
            ));
        }
        if tested == 0 {
            said.push(format!(
                "nothing can be told about what goes with {label}: {}",
                nearest_reason(metric, drivers, loaded)
            ));
        }
        sentences(said)
    }
}

/// What is wrong with the metric itself says more than what one factor lacks.
fn nearest_reason(metric: &Metric, drivers: &[Driver], loaded: &Loaded) -> String {
    let distance = |finding: &Finding| match finding.estimate {
        Err(Shortfall::Constant(_)) => 0,
        Err(Shortfall::Few { of: Wanted::Any, more }) => more,
        _ => usize::MAX,
    };
    let nearest = drivers.iter().map(|driver| driver.effect.finding).min_by_key(distance);
    let reason = nearest.and_then(|finding| findings::reason(metric, &finding, loaded));
    reason.unwrap_or_else(|| "there is no data on any factor".to_owned())
}
