//! The summary of a screen: the figures of what stood out, or else of what came nearest.

use oura_analysis::{Finding, Metric, Predictor, Shortfall, Wanted};
use oura_core::phrases::{counted, listed, some_of};

use super::{Driver, Screened};
use crate::insights::adjusting::Adjust;
use crate::insights::load::Loaded;
use crate::insights::summary::Move;
use crate::insights::{factors, findings};
use crate::text::wording::sentences;

impl Screened<'_> {
    pub(super) fn summary(&self) -> String {
        let Self {
            metric,
            tested,
            ref drivers,
            ref ingredients,
            ..
        } = *self;
        let label = metric.label;
        // "HRV averaged 42 against 53 ms after "alcohol" (an estimated 10 ms lower), and ..."
        let told = |drivers: &[&Driver], most: usize| {
            let figures = |driver: &Driver| {
                let Move { recorded, size, .. } = driver.effects.moved(metric, driver.adjusted());
                format!(
                    "{} {} ({})",
                    recorded.unwrap_or_default(),
                    driver.effects.nights_with(),
                    size.unwrap_or_default()
                )
            };
            let drivers = without_second_twins(drivers);
            let mut words = format!(
                "{label} averaged {}",
                listed(drivers.iter().take(most).map(|each| figures(each)), "and")
            );
            if drivers.len() > most {
                let others = some_of(
                    drivers[most..]
                        .iter()
                        .map(|each| factors::subject(each.factor())),
                    4,
                );
                words += &format!(", and also went with {others}");
            }
            words
        };
        let having = |keep: fn(&Finding) -> bool| {
            Vec::from_iter(drivers.iter().filter(|each| keep(&each.finding())))
        };
        let (clear, borderline) = (
            having(|finding| finding.verdict().is_clear()),
            having(Finding::is_borderline),
        );
        let parts = Vec::from_iter(ingredients.iter().filter(|driver| driver.is_notable()));
        let factors = counted(
            tested,
            if parts.is_empty() {
                "factor"
            } else {
                "other factor"
            },
        );

        let mut said = Vec::new();
        if !parts.is_empty() {
            let mut names = Vec::new();
            for driver in parts.iter().take(2) {
                let name = match driver.factor() {
                    Predictor::Metric(of) => of.label,
                    Predictor::Luteal(_) => "the phase, being read from the temperature,",
                    _ => "exercise",
                };
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            let verb = if names.len() == 1 {
                "is an ingredient"
            } else {
                "are ingredients"
            };
            let names = listed(names, "and");
            said.push(format!("{}, though {names} {verb} of it", told(&parts, 2)));
        }
        if !clear.is_empty() {
            said.push(told(&clear, 3));
            said.push(format!(
                "that makes {} of {factors} tested that stood out from usual drift",
                clear.len()
            ));
        }
        if !borderline.is_empty() {
            said.push(format!("{}, which is borderline", told(&borderline, 2)));
        } else if clear.is_empty() && tested > 0 {
            said.push(format!(
                "{}, which usual drift could explain",
                told(&[&drivers[0]], 1)
            ));
        }
        if clear.is_empty() && tested > 0 {
            said.push(format!(
                "none of {factors} tested stood out more than that, though small effects are easily missed"
            ));
        }
        if tested == 0 {
            said.push(format!(
                "nothing can be told about what goes with {label}: {}",
                nearest_reason(metric, drivers, self.habits.loaded)
            ));
        }
        said.extend(self.adjustment(&without_second_twins(&[clear, borderline].concat())));
        sentences(said)
    }

    /// What was allowed for, and what that changed.
    fn adjustment(&self, notable: &[&Driver]) -> Vec<String> {
        let mut said = Vec::from_iter(
            notable
                .iter()
                .find_map(|driver| driver.effects.inseparable()),
        );
        let allowed_for = match self.adjust {
            Adjust::Listed(_) => self
                .drivers
                .iter()
                .filter_map(|driver| driver.effects.allowed_for())
                .max_by_key(String::len),
            _ if self.adjusted_for().is_empty() => None,
            _ => Some("whichever other habits go most with that factor".to_owned()),
        };
        said.extend(allowed_for.map(|habits| format!("each estimate allows for {habits}")));
        let mut changed = Vec::from_iter(
            self.drivers
                .iter()
                .filter(|driver| driver.adjusted().has_changed()),
        );
        changed.sort_by_key(|driver| driver.adjusted().confounder.is_none());
        if let Some(change) = changed.first().and_then(|driver| driver.effects.change()) {
            let factors = some_of(
                changed
                    .iter()
                    .map(|driver| factors::subject(driver.factor())),
                3,
            );
            let factors = if changed.len() > 1 {
                format!(" for {factors}")
            } else {
                String::new()
            };
            said.push(format!("that changed the answer{factors}: {change}"));
        }
        said
    }
}

/// Two habits that cannot be told apart have one estimate, which is told once.
fn without_second_twins<'a>(drivers: &[&'a Driver]) -> Vec<&'a Driver> {
    let mut kept: Vec<&Driver> = Vec::new();
    for driver in drivers {
        if !kept
            .iter()
            .any(|earlier| earlier.effects.twins().contains(&driver.argument))
        {
            kept.push(driver);
        }
    }
    kept
}

/// What is wrong with the metric itself says more than what one factor lacks.
fn nearest_reason(metric: &Metric, drivers: &[Driver], loaded: &Loaded) -> String {
    let distance = |finding: &Finding| match finding.estimate {
        Err(Shortfall::Constant(_)) => 0,
        Err(Shortfall::Few {
            of: Wanted::Any,
            more,
        }) => more,
        _ => usize::MAX,
    };
    let nearest = drivers.iter().map(Driver::finding).min_by_key(distance);
    let reason = nearest.and_then(|finding| findings::reason(metric, &finding, loaded));
    reason.unwrap_or_else(|| "there is no data on any factor".to_owned())
}
