//! The Gram matrix: the dot product of each pair of columns. It is most of the work of a fit.

use nalgebra::DMatrix;

/// Rows that are added up apart, so that no addition waits for the one before.
const LANES: usize = 4;
type Lanes = [f64; LANES];

/// Two columns against two at a time, which reads each value half as often as single dot products would.
pub(super) fn gram(matrix: &DMatrix<f64>) -> DMatrix<f64> {
    let (rows, columns) = matrix.shape();
    let pair_from = |first: usize| [first, (first + 1).min(columns - 1)];
    let values = |column: usize| &matrix.as_slice()[column * rows..][..rows];
    let mut gram = DMatrix::zeros(columns, columns);
    for left in (0..columns).step_by(2).map(pair_from) {
        for right in (0..=left[0]).step_by(2).map(pair_from) {
            let products = dot_products(left.map(values), right.map(values));
            for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                gram[(left[a], right[b])] = products[a][b];
                gram[(right[b], left[a])] = products[a][b];
            }
        }
    }
    gram
}

fn dot_products(left: [&[f64]; 2], right: [&[f64]; 2]) -> [[f64; 2]; 2] {
    let [left, right] = [left, right].map(|pair| pair.map(<[f64]>::as_chunks::<LANES>));
    let sums = sums_by_lane(left.map(|(chunks, _)| chunks), right.map(|(chunks, _)| chunks));
    let total = |a: usize, b: usize| {
        let last_rows: f64 = left[a].1.iter().zip(right[b].1).map(|(left, right)| left * right).sum();
        sums[a][b].iter().sum::<f64>() + last_rows
    };
    [[total(0, 0), total(0, 1)], [total(1, 0), total(1, 1)]]
}

// Inlined, it is vectorised across the columns and not the lanes, which is slower.
#[inline(never)]
fn sums_by_lane(left: [&[Lanes]; 2], right: [&[Lanes]; 2]) -> [[Lanes; 2]; 2] {
    let mut sums = [[[0.0; LANES]; 2]; 2];
    for ((left_0, left_1), (right_0, right_1)) in left[0].iter().zip(left[1]).zip(right[0].iter().zip(right[1])) {
        for lane in 0..LANES {
            sums[0][0][lane] += left_0[lane] * right_0[lane];
            sums[0][1][lane] += left_0[lane] * right_1[lane];
            sums[1][0][lane] += left_1[lane] * right_0[lane];
            sums[1][1][lane] += left_1[lane] * right_1[lane];
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_transpose_times_the_matrix_at_every_shape() {
        for (rows, columns) in (1..=9).flat_map(|rows| (1..=6).map(move |columns| (rows, columns))) {
            let matrix = DMatrix::from_fn(rows, columns, |row, column| ((row * 7 + column * column) % 11) as f64 - 4.0);
            assert_eq!(gram(&matrix), matrix.transpose() * &matrix);
        }
    }
}
