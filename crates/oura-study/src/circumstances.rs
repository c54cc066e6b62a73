//! What can move the readings without any change in the owner: equipment, travel and the season.

use jiff::civil::Date;
use oura_analysis::{Control, Metric, Timing, algorithm_changes, nights_away, ring_changes, trips};
use oura_core::{Days, Moment, days_between, shift};
use oura_source::{Clock, Source};

use crate::caveat::Caveat;
use crate::coverage::present;
use crate::loaded::Loaded;

/// What changed about the measuring within some days.
#[derive(Clone, Debug, Default)]
pub(crate) struct Equipment {
    rings: Vec<Date>,
    algorithms: Vec<Date>,
}

impl Equipment {
    pub fn within(loaded: &Loaded, metrics: &[&Metric], days: Days) -> Self {
        let measured = Vec::from_iter(
            metrics
                .iter()
                .copied()
                .filter(|metric| !metric.is_supplied()),
        );
        let present = present(loaded, &measured, days);
        let Some((&first, &last)) = present.first().zip(present.last()) else {
            return Self::default();
        };
        let rings = ring_changes(&loaded.records, Days { first, last }, &loaded.clock.zone);
        let is_nightly = measured.iter().any(|metric| metric.timing == Timing::Night);
        Self {
            rings: Vec::from_iter(rings),
            algorithms: if is_nightly {
                algorithm_changes(&loaded.records, days)
            } else {
                Vec::new()
            },
        }
    }

    pub fn days(&self) -> Vec<Date> {
        [&self.rings[..], &self.algorithms].concat()
    }

    pub fn changes(&self) -> Vec<Control> {
        let rings = self.rings.iter().copied().map(Control::NewRing);
        rings
            .chain(self.algorithms.iter().copied().map(Control::NewAlgorithm))
            .collect()
    }

    /// The days on which `metric` may have jumped.
    pub fn steps_in(&self, metric: &Metric) -> Vec<Date> {
        self.changes()
            .into_iter()
            .filter(|change| change.bears_on(metric))
            .filter_map(Control::day)
            .collect()
    }

    /// For an answer that tells of a change in the `moved` metrics.
    pub fn caveats(&self, moved: &[&Metric]) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        if !self.rings.is_empty() {
            let may_explain = moved.iter().any(|metric| !metric.is_supplied());
            caveats.push(Caveat::NewRing {
                days: self.rings.clone(),
                may_explain,
            });
        }
        if !self.algorithms.is_empty() {
            let may_explain = moved
                .iter()
                .any(|metric| !metric.is_supplied() && metric.timing == Timing::Night);
            caveats.push(Caveat::NewAlgorithm {
                days: self.algorithms.clone(),
                may_explain,
            });
        }
        caveats
    }
}

/// For an answer that compares no earlier days with later ones.
pub(crate) fn equipment_and_travel(
    loaded: &Loaded,
    metrics: &[&Metric],
    range: Days,
) -> Vec<Caveat> {
    let mut caveats = Equipment::within(loaded, metrics, range).caveats(&[]);
    caveats.extend(travel(loaded, &[range]));
    caveats
}

/// The nights of `periods` that were spent in another time zone.
pub(crate) fn travel(loaded: &Loaded, periods: &[Days]) -> Option<Caveat> {
    let zone = &loaded.clock.zone;
    let nights = periods
        .iter()
        .map(|days| nights_away(&loaded.records, *days, zone).len())
        .sum();
    if nights == 0 {
        return None;
    }
    let mut all = Vec::from_iter(
        periods
            .iter()
            .flat_map(|days| trips(&loaded.records, *days, zone)),
    );
    all.sort_by_key(|trip| trip.first);
    Some(Caveat::Travel {
        nights,
        trips: all,
        of_days: periods.iter().map(|days| days.count()).min()?,
    })
}

/// Whether the last night of `days` disagrees with the owner's zone.
pub(crate) fn zone(loaded: &Loaded, days: Days) -> Option<Caveat> {
    zone_disagreement(
        &loaded.source,
        &loaded.clock,
        loaded.records.last_waking(days)?,
    )
}

/// Whether the ring recorded another offset at that moment than the owner's zone has.
pub fn zone_disagreement(source: &Source, clock: &Clock, moment: Moment) -> Option<Caveat> {
    let disagrees =
        source.has_true_dates() && clock.zone.to_offset(moment.instant) != moment.offset;
    disagrees.then(|| Caveat::ZoneDisagrees {
        moment,
        zone: clock.zone_name(),
    })
}

pub(crate) fn in_different_seasons(a: Days, b: Days) -> bool {
    let apart =
        days_between(shift(a.first, a.count() / 2), shift(b.first, b.count() / 2)).rem_euclid(365);
    a.count().min(b.count()) < 330 && (60..=305).contains(&apart)
}

/// Those of `metrics` that are times of day without a usual value.
pub(crate) fn scattered(
    loaded: &Loaded,
    metrics: &[&'static Metric],
    range: Days,
) -> Option<Caveat> {
    let mut metrics = metrics.iter().copied();
    metrics
        .find(|metric| metric.is_scattered(&loaded.values(metric, range)))
        .map(Caveat::Scattered)
}
