//! What is left of a column once weekdays and some other columns have explained all that they can.

use jiff::civil::Date;

pub(crate) fn sum_of_squares(column: &[f64]) -> f64 {
    dot(column, column)
}

/// Of two columns whose means are 0. It is 0 if either has no spread.
pub(crate) fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let size = (sum_of_squares(a) * sum_of_squares(b)).sqrt();
    if size > 1e-9 { dot(a, b) / size } else { 0.0 }
}

/// In four sums, so that no addition waits for the one before.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The weekdays of some days, and the columns that were added, made orthonormal by Gram-Schmidt.
#[derive(Clone)]
pub(crate) struct Basis {
    weekdays: Vec<u8>,
    columns: Vec<Vec<f64>>,
}

impl Basis {
    pub fn of_weekdays(days: &[Date]) -> Self {
        let weekdays = days
            .iter()
            .map(|day| day.weekday().to_monday_zero_offset() as u8)
            .collect();
        Self {
            weekdays,
            columns: Vec::new(),
        }
    }

    /// With one mean for all days, and none for each weekday.
    pub fn of_a_constant(days: usize) -> Self {
        Self {
            weekdays: vec![0; days],
            columns: Vec::new(),
        }
    }

    pub fn residuals(&self, column: &[f64]) -> Vec<f64> {
        let mut totals = [(0.0, 0.0); 7];
        for (weekday, value) in self.weekdays.iter().zip(column) {
            let (sum, count) = &mut totals[usize::from(*weekday)];
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
        let means = totals.map(|(sum, count)| sum / count);
        let mut left = Vec::from_iter(
            self.weekdays
                .iter()
                .zip(column)
                .map(|(weekday, value)| value - means[usize::from(*weekday)]),
        );
        for earlier in &self.columns {
            let share = dot(earlier, &left);
            left.iter_mut()
                .zip(earlier)
                .for_each(|(value, along)| *value -= share * along);
        }
        left
    }

    /// Adds `column`, unless it says nothing new. It tells whether it did.
    pub fn add(&mut self, column: &[f64]) -> bool {
        let left = self.residuals(column);
        let size = sum_of_squares(&left);
        let is_new = size > 1e-7 * sum_of_squares(column);
        if is_new {
            let scale = size.sqrt().recip();
            self.columns
                .push(left.into_iter().map(|value| value * scale).collect());
        }
        is_new
    }
}
