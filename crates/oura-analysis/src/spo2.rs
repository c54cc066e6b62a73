//! A day's blood oxygen. A day can have two documents, and "not measured" has three spellings.

use serde::Deserialize;

use crate::irregular::disagree;
use crate::stats::mean;

/// A `daily_spo2` document.
#[derive(Clone, Debug, Deserialize)]
pub struct Spo2 {
    spo2_percentage: Option<Percentage>,
    breathing_disturbance_index: Option<f64>,
}

#[derive(Clone, Debug, Deserialize)]
struct Percentage {
    average: Option<f64>,
}

/// The documents of one day.
#[derive(Clone, Debug)]
pub struct Spo2Day(pub Vec<Spo2>);

impl Spo2Day {
    /// The mean of the usable percentages. A null object, a null average and 0.0 all mean missing.
    pub fn average(&self) -> Option<f64> {
        let averages = self
            .0
            .iter()
            .filter_map(|each| each.spo2_percentage.as_ref()?.average);
        mean(
            &averages
                .filter(|average| *average > 0.0)
                .collect::<Vec<_>>(),
        )
    }

    /// Whether its documents have different values for one thing.
    pub fn disagrees(&self) -> bool {
        let averages = self
            .0
            .iter()
            .filter_map(|each| each.spo2_percentage.as_ref()?.average);
        disagree(averages.filter(|average| *average > 0.0))
            || disagree(
                self.0
                    .iter()
                    .filter_map(|each| each.breathing_disturbance_index),
            )
    }

    pub fn breathing_disturbance_index(&self) -> Option<f64> {
        mean(
            &self
                .0
                .iter()
                .filter_map(|each| each.breathing_disturbance_index)
                .collect::<Vec<_>>(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_missing_is_left_out_of_the_mean() {
        let average = |percentages: &[&str]| {
            let document =
                |text| serde_json::from_str(&format!(r#"{{"spo2_percentage":{text}}}"#)).unwrap();
            Spo2Day(percentages.iter().map(document).collect()).average()
        };
        assert_eq!(
            average(&["null", r#"{"average":null}"#, r#"{"average":0.0}"#]),
            None
        );
        assert_eq!(
            average(&[
                r#"{"average":0.0}"#,
                r#"{"average":96}"#,
                r#"{"average":97.0}"#
            ]),
            Some(96.5)
        );
    }
}
