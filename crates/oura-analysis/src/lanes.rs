//! Independent fits, side by side.

/// A call seldom has more than a dozen fits, and other calls need cores too.
const LANES: usize = 4;

/// `compute` of each item, in their order. A panic becomes the caller's.
pub fn side_by_side<T: Sync, R: Send>(items: &[T], compute: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (mut lanes, compute) = (items.chunks(items.len().div_ceil(LANES).max(1)), &compute);
    let run = move |lane: &[T]| lane.iter().map(compute).collect::<Vec<R>>();
    std::thread::scope(|scope| {
        let own = lanes.next().unwrap_or_default();
        let start = |lane| std::thread::Builder::new().spawn_scoped(scope, move || run(lane)).map_err(|_| lane);
        let others: Vec<_> = lanes.map(start).collect();
        let rest = others.into_iter().flat_map(|other| match other {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            // The system has no thread to spare.
            Err(lane) => run(lane),
        });
        run(own).into_iter().chain(rest).collect()
    })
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
