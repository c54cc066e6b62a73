//! Independent fits, side by side.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A call seldom has more than a dozen fits, and each thread costs memory.
const MOST_THREADS: usize = 4;

/// Built when it is first needed. Nothing, if the system has no thread to spare.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new().num_threads(cores.min(MOST_THREADS)).build().ok()
});

/// `compute` of each item, in their order. A panic becomes the caller's.
///
/// Callers are served in turn, so one that has very many items should bring them in batches.
pub fn side_by_side<T: Sync, R: Send>(items: &[T], compute: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() > 1
        && let Some(pool) = &*POOL
    {
        return pool.install(|| items.par_iter().map(&compute).collect());
    }
    items.iter().map(compute).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_result_comes_back_in_order() {
        for count in 0..14 {
            let items: Vec<i32> = (0..count).collect();
            assert!(super::side_by_side(&items, |item| -item).into_iter().eq(items.iter().map(|item| -item)));
        }
    }
}
