//! PELT (Killick, Fearnhead and Eckley 2012): the best split of a sequence into stretches with a
//! mean each.

/// Where the last stretch of the best split may still begin.
struct Start {
    index: usize,
    /// The first end for which it no longer can.
    dropped_at: usize,
    /// The cost of the best split with this start, up to the latest end.
    total: f64,
}

/// The indices at which a new stretch begins. They minimise the squared error plus `penalty` for
/// each, among splits whose stretches hold from `shortest` to `longest` values.
///
/// Without any change PELT prunes nothing, so it is `longest` that keeps it linear. That must be
/// twice `shortest` or more.
pub(crate) fn pelt(values: &[f64], shortest: usize, longest: usize, penalty: f64) -> Vec<usize> {
    let mut sums = vec![0.0];
    values
        .iter()
        .for_each(|value| sums.push(sums[sums.len() - 1] + value));
    // The sum of squares is the same for every split, and so is left out of each cost.
    let cost = |start: usize, end: usize| -(sums[end] - sums[start]).powi(2) / (end - start) as f64;
    let mut best = vec![(0.0, 0); values.len() + 1];
    let mut starts: Vec<Start> = Vec::new();
    for end in shortest..=values.len() {
        if end == shortest || end >= 2 * shortest {
            let index = end - shortest;
            starts.push(Start {
                index,
                dropped_at: index + longest + 1,
                total: f64::MIN,
            });
        }
        let (mut least, mut best_start) = (f64::MAX, 0);
        let to_beat = best[end - 1].0;
        starts.retain_mut(|start| {
            // The end before beats it from now on, but cannot take its place until a whole stretch
            // fits after it.
            if start.total > to_beat {
                start.dropped_at = start.dropped_at.min(end - 1 + shortest);
            }
            start.total = best[start.index].0 + cost(start.index, end);
            let stays = end < start.dropped_at;
            if stays && start.total < least {
                (least, best_start) = (start.total, start.index);
            }
            stays
        });
        best[end] = (least + penalty, best_start);
    }
    let backwards = std::iter::successors(Some(best[values.len()].1), |start| Some(best[*start].1));
    let mut splits: Vec<usize> = backwards.take_while(|start| *start > 0).collect();
    splits.reverse();
    splits
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn by_trying_all(
        values: &[f64],
        from: usize,
        shortest: usize,
        penalty: f64,
    ) -> (f64, Vec<usize>) {
        let error = |stretch: &[f64]| {
            let mean = stretch.iter().sum::<f64>() / stretch.len() as f64;
            stretch
                .iter()
                .map(|value| (value - mean).powi(2))
                .sum::<f64>()
        };
        let splits = (from + shortest..=values.len().saturating_sub(shortest)).map(|split| {
            let (rest, later) = by_trying_all(values, split, shortest, penalty);
            (
                error(&values[from..split]) + penalty + rest,
                [vec![split], later].concat(),
            )
        });
        splits
            .chain([(error(&values[from..]), Vec::new())])
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
    }

    #[test]
    fn a_bound_on_length_adds_splits_and_keeps_the_true_one() {
        let values: Vec<f64> = (0..100).map(|index| f64::from(index >= 47)).collect();
        let edges = [vec![0], pelt(&values, 3, 20, 0.5), vec![100]].concat();
        assert!(
            edges.contains(&47)
                && edges
                    .windows(2)
                    .all(|pair| (3..=20).contains(&(pair[1] - pair[0]))),
            "{edges:?}"
        );
    }

    #[test]
    fn pruning_never_loses_the_best_split() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for length in (0..300).map(|case| case % 25) {
            let values: Vec<f64> = (0..length)
                .map(|index| random.random::<f64>() + (index / 5 % 2) as f64 / 2.0)
                .collect();
            let penalty = random.random::<f64>() / 3.0;
            assert_eq!(
                pelt(&values, 3, 100, penalty),
                by_trying_all(&values, 0, 3, penalty).1
            );
        }
    }
}
