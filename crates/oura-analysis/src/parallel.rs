//! Independent fits, side by side.

use rayon::prelude::*;

/// `compute` of each item, in their order. A panic becomes the caller's.
///
/// Callers are served in turn, so one that has very many items should bring them in batches.
pub fn side_by_side<T: Sync, R: Send>(items: &[T], compute: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // One item is not worth starting rayon's threads for.
    if items.len() > 1 {
        items.par_iter().map(&compute).collect()
    } else {
        items.iter().map(compute).collect()
    }
}
