//! Measures how often the analyses find what is not there, and miss what is:
//! `cargo calibrate [DRAWS [WORD]]`.
//!
//! It prints every case, and fails if a target in `docs/reference/methods.md` is missed.

// Printing is its job.
#![allow(clippy::print_stdout)]

mod cases;
mod causes;
mod cycle;
mod grades;
mod journal;
mod lives;
mod outcome;
mod wearer;

use std::process::ExitCode;

use cases::Case;
use outcome::Outcome;
use wearer::Dice;

const LEAST_COVERAGE: f64 = 0.93;

struct Rates {
    found: f64,
    covered: Option<f64>,
}

impl Rates {
    /// Over `draws` draws that have an answer.
    fn measure(index: usize, case: &Case, draws: usize) -> Self {
        let answered = (0..draws * 10)
            .filter_map(|draw| (case.draw)(&mut Dice::new(index, draw), case.planted));
        let outcomes: Vec<Outcome> = answered.take(draws).collect();
        assert_eq!(
            outcomes.len(),
            draws,
            "{} hardly ever has an answer",
            case.name
        );
        let share = |holds: fn(&&Outcome) -> bool| {
            outcomes.iter().filter(holds).count() as f64 / draws as f64
        };
        let with_interval = share(|each| each.covered.is_some());
        let covered =
            (with_interval > 0.0).then(|| share(|each| each.covered == Some(true)) / with_interval);
        Self {
            found: share(|each| each.found),
            covered,
        }
    }

    /// `slack` allows for the chance in a short run.
    fn keep_promises(&self, case: &Case, slack: f64) -> bool {
        let found = match case.is_floor {
            true => self.found >= case.target - slack,
            false => self.found <= case.target + slack,
        };
        found
            && self
                .covered
                .is_none_or(|covered| covered >= LEAST_COVERAGE - slack)
    }
}

/// The cases that have `word` in their name.
fn measure_all(draws: usize, word: &str) -> Vec<(&'static Case, Rates)> {
    std::thread::scope(|scope| {
        let chosen = cases::CASES
            .iter()
            .chain(lives::CASES)
            .enumerate()
            .filter(|(_, case)| case.name.contains(word));
        let threads: Vec<_> = chosen
            .map(|(index, case)| scope.spawn(move || (case, Rates::measure(index, case, draws))))
            .collect();
        threads
            .into_iter()
            .map(|thread| {
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect()
    })
}

fn main() -> ExitCode {
    let Some(draws) = std::env::args().nth(1).map_or(Some(2000), |draws| {
        draws.parse().ok().filter(|draws| *draws > 0)
    }) else {
        eprintln!("The first argument is the number of draws for each case, such as 2000.");
        return ExitCode::from(2);
    };
    println!("| Question | Planted | Found | Interval covers the truth |\n|---|---|---:|---:|");
    let mut status = ExitCode::SUCCESS;
    for (case, rates) in measure_all(draws, &std::env::args().nth(2).unwrap_or_default()) {
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let planted = if case.planted > 0.0 {
            format!("{} {}", case.planted, case.unit)
        } else {
            "Nothing".to_owned()
        };
        println!(
            "| {} | {planted} | {} | {} |",
            case.name,
            percent(rates.found),
            rates.covered.map(percent).unwrap_or_default()
        );
        if !rates.keep_promises(case, 0.0) {
            eprintln!("That row misses its target.");
            status = ExitCode::FAILURE;
        }
    }
    status
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_run_keeps_the_promises_and_finds_what_is_planted() {
        for (case, rates) in measure_all(50, "") {
            let Rates { found, covered } = rates;
            assert!(
                rates.keep_promises(case, 0.12),
                "{}: {found}, {covered:?}",
                case.name
            );
        }
    }
}
