//! Times of day, as hours on a circle.

use std::f64::consts::TAU;

/// Times of day that spread more than this have no mean worth giving.
pub(crate) const SCATTERED_SD_MINUTES: f64 = 150.0;

/// From 0 to 24.
pub(crate) fn circular_mean(hours: &[f64]) -> f64 {
    let total = |part: fn(f64) -> f64| {
        hours
            .iter()
            .map(|hour| part(hour / 24.0 * TAU))
            .sum::<f64>()
    };
    (total(f64::sin).atan2(total(f64::cos)) / TAU * 24.0).rem_euclid(24.0)
}

/// From -12 to 12.
pub(crate) fn later_by(hour: f64, than: f64) -> f64 {
    (hour - than + 12.0).rem_euclid(24.0) - 12.0
}

/// The two times around which `hours` gather, as in shift work, if they do. The commoner comes
/// first.
pub(crate) fn two_usual_times(hours: &[f64]) -> Option<[f64; 2]> {
    const LEAST_APART_HOURS: f64 = 3.0;
    /// In standard deviations within the groups. One even spread, cut in two, comes to 3.5.
    const LEAST_SEPARATION: f64 = 4.5;
    const LEAST_SHARE: f64 = 0.2;

    // The circle is opened at its widest gap, and then cut where that leaves the least variance.
    let mut times: Vec<f64> = hours.iter().map(|hour| hour.rem_euclid(24.0)).collect();
    times.sort_by(f64::total_cmp);
    let count = times.len();
    let gap_before =
        |place: &usize| (times[*place] - times[(place + count - 1) % count]).rem_euclid(24.0);
    let opening = (0..count).max_by(|a, b| gap_before(a).total_cmp(&gap_before(b)))?;
    times[..opening].iter_mut().for_each(|time| *time += 24.0);
    times.rotate_left(opening);

    let total: f64 = times.iter().sum();
    let squares: f64 = times.iter().map(|time| time * time).sum();
    let (mut sum, mut best) = (0.0, None);
    for cut in 1..count {
        sum += times[cut - 1];
        let means = [sum / cut as f64, (total - sum) / (count - cut) as f64];
        let within = squares - sum * means[0] - (total - sum) * means[1];
        if best.is_none_or(|(least, _, _)| within < least) {
            best = Some((within, cut, means));
        }
    }
    let (within, cut, [early, late]) = best?;
    let smaller = cut.min(count - cut);
    let apart = later_by(late, early).abs();
    let is_apart = apart >= LEAST_APART_HOURS
        && apart >= LEAST_SEPARATION * (within.max(0.0) / count as f64).sqrt();
    if smaller < 2 || (smaller as f64) < LEAST_SHARE * count as f64 || !is_apart {
        return None;
    }
    Some(
        if cut == smaller && 2 * cut != count {
            [late, early]
        } else {
            [early, late]
        }
        .map(|time| time % 24.0),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_average_across_midnight() {
        assert!((circular_mean(&[23.0, 2.0]) - 0.5).abs() < 1e-9);
        assert_eq!(later_by(0.5, 23.0), 1.5);
    }

    #[test]
    fn two_shifts_are_two_times_and_one_wide_spread_is_not() {
        assert_eq!(
            two_usual_times(&[-0.5, 0.5, 23.0, 1.0, 8.0, 8.5, 7.5]),
            Some([0.0, 8.0])
        );
        assert_eq!(
            two_usual_times(&Vec::from_iter(
                (0..60).map(|step| 20.0 + f64::from(step) / 6.0)
            )),
            None
        );
        assert_eq!(two_usual_times(&[23.0, 23.1, 23.2, 22.9, 23.0, 6.0]), None);
        assert_eq!(two_usual_times(&[]), None);
    }
}
