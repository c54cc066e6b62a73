//! A cache whose entries each hold an interval of time, so that questions which overlap share what
//! was read.

use std::hash::Hash;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use jiff::Timestamp;
use moka::future::Cache;
use moka::policy::EvictionPolicy;

use super::Identity;
use crate::SourceError;

const SWEEP_INTERVAL: Duration = Duration::from_secs(30);
/// What an entry costs when it is empty.
const ENTRY_BYTES: usize = 512;

/// Days or seconds by their numbers, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub first: i64,
    pub last: i64,
}

impl Interval {
    pub const ALL: Self = Self {
        first: i64::MIN,
        last: i64::MAX,
    };

    pub fn contains(self, point: i64) -> bool {
        self.first <= point && point <= self.last
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    pub fn is_empty(self) -> bool {
        self.first > self.last
    }
}

pub(crate) trait Weighed {
    /// Roughly the memory that it takes.
    fn bytes(&self) -> usize;
}

/// For whom and when a call asks.
pub(crate) struct Asker {
    pub identity: Identity,
    pub now: Timestamp,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key<K> {
    identity: Identity,
    kind: K,
    interval: Interval,
}

/// Each with the time at which it was asked for.
type Entries<K, T> = Cache<Key<K>, (Timestamp, Arc<T>)>;

/// Parts of type `T`, each of a kind `K`.
pub(crate) struct PartCache<K, T> {
    life: Duration,
    capacity_mib: u64,
    /// Built when it is first used, so that starting costs nothing.
    entries: OnceLock<Arc<Entries<K, T>>>,
}

/// What is kept of an interval, and what is still to be read.
pub(crate) struct Found<T> {
    /// Each with the piece of the interval that it is to serve.
    pub parts: Vec<(Interval, Arc<T>)>,
    /// One interval, so that it takes no more requests than reading all would. It may be empty.
    pub missing: Interval,
}

impl<T> Found<T> {
    pub fn nothing(wanted: Interval) -> Self {
        Self {
            parts: Vec::new(),
            missing: wanted,
        }
    }

    /// All the parts in their order, now that the missing one has been read.
    pub fn with(mut self, part: Arc<T>) -> Vec<(Interval, Arc<T>)> {
        let place = self
            .parts
            .partition_point(|(interval, _)| interval.first < self.missing.first);
        self.parts.insert(place, (self.missing, part));
        self.parts
    }
}

impl<K, T> PartCache<K, T>
where
    K: Clone + Eq + Hash + Send + Sync + 'static,
    T: Weighed + Send + Sync + 'static,
{
    pub fn new(life: Duration, capacity_mib: u64) -> Self {
        Self {
            life,
            capacity_mib,
            entries: OnceLock::new(),
        }
    }

    fn entries(&self) -> &Entries<K, T> {
        self.entries.get_or_init(|| {
            let entries = Cache::builder()
                .max_capacity(self.capacity_mib << 20)
                .weigher(|_, (_, part): &(Timestamp, Arc<T>)| {
                    u32::try_from(ENTRY_BYTES + part.bytes()).unwrap_or(u32::MAX)
                })
                .eviction_policy(EvictionPolicy::lru())
                .time_to_live(self.life)
                .build();
            let entries = Arc::new(entries);
            tokio::spawn(Self::sweep(Arc::downgrade(&entries)));
            entries
        })
    }

    /// Frees expired parts in a server that has gone idle.
    async fn sweep(entries: Weak<Entries<K, T>>) {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            let Some(entries) = entries.upgrade() else {
                return;
            };
            entries.run_pending_tasks().await;
        }
    }

    /// The cache's own clock stands still while the machine sleeps, and would let last evening's
    /// data pass for today's.
    fn is_current(&self, loaded: Timestamp, now: Timestamp) -> bool {
        now.duration_since(loaded).unsigned_abs() <= self.life
    }

    pub async fn clear(&self) {
        if let Some(entries) = self.entries.get() {
            entries.invalidate_all();
            entries.run_pending_tasks().await;
        }
    }

    /// Callers that want the same part at the same time share one `load`. Failures are not kept.
    pub async fn get_or_load(
        &self,
        Asker { identity, now }: &Asker,
        kind: K,
        interval: Interval,
        load: impl Future<Output = Result<T, SourceError>>,
    ) -> Result<Arc<T>, SourceError> {
        let key = Key {
            identity: identity.clone(),
            kind,
            interval,
        };
        if self
            .entries()
            .get(&key)
            .await
            .is_some_and(|(loaded, _)| !self.is_current(loaded, *now))
        {
            self.entries().invalidate(&key).await;
        }
        let load = Box::pin(async { load.await.map(|part| (*now, Arc::new(part))) });
        let entry = self
            .entries()
            .entry(key)
            .or_try_insert_with(load)
            .await
            .map_err(Arc::unwrap_or_clone)?;
        if entry.is_fresh() {
            // Eviction is lazy, and without this the bound would hold only on average.
            self.entries().run_pending_tasks().await;
        }
        Ok(entry.into_value().1)
    }

    /// Serves as much of the start and the end of `wanted` as it can, from parts of any kind that
    /// `serves`.
    pub async fn find(
        &self,
        Asker { identity, now }: &Asker,
        serves: impl Fn(&K) -> bool,
        wanted: Interval,
    ) -> Found<T> {
        let is_of_use = |key: &Key<K>| {
            key.interval.overlaps(wanted) && serves(&key.kind) && key.identity == *identity
        };
        let mut kept: Vec<_> = self
            .entries()
            .iter()
            .filter(|(key, (loaded, _))| is_of_use(key) && self.is_current(*loaded, *now))
            .collect();
        // Of two parts that reach as far, the last is taken.
        kept.sort_by_key(|(_, (loaded, _))| *loaded);
        let (pieces, missing) = cover(
            &Vec::from_iter(kept.iter().map(|(key, _)| key.interval)),
            wanted,
        );
        let mut parts = Vec::new();
        for (index, interval) in pieces {
            let (key, (_, part)) = &kept[index];
            // This marks it as recently used.
            self.entries().get(&**key).await;
            parts.push((interval, part.clone()));
        }
        Found { parts, missing }
    }
}

/// The pieces at either end of `wanted` that `kept` hold, in order and each with its index, and
/// what lies between them.
fn cover(kept: &[Interval], wanted: Interval) -> (Vec<(usize, Interval)>, Interval) {
    let holding = |point: i64| {
        kept.iter()
            .enumerate()
            .filter(move |(_, interval)| interval.contains(point))
    };
    let mut pieces = Vec::new();
    let mut rest = wanted;
    while !rest.is_empty()
        && let Some((index, interval)) =
            holding(rest.first).max_by_key(|(_, interval)| interval.last)
    {
        let last = interval.last.min(rest.last);
        pieces.push((index, Interval { last, ..rest }));
        rest.first = last + 1;
    }
    while !rest.is_empty()
        && let Some((index, interval)) =
            holding(rest.last).min_by_key(|(_, interval)| interval.first)
    {
        pieces.push((
            index,
            Interval {
                first: interval.first,
                ..rest
            },
        ));
        rest.last = interval.first - 1;
    }
    pieces.sort_by_key(|(_, piece)| piece.first);
    (pieces, rest)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    impl Weighed for &str {
        fn bytes(&self) -> usize {
            self.len()
        }
    }

    #[tokio::test]
    async fn a_part_ages_while_the_machine_sleeps() {
        let cache = PartCache::new(Duration::from_secs(300), 1);
        let at = |second| Asker {
            identity: Identity::Account("a".to_owned()),
            now: Timestamp::constant(second, 0),
        };
        let days = Interval { first: 1, last: 9 };
        let ask = async |second, fresh| {
            *cache
                .get_or_load(&at(second), (), days, async { Ok(fresh) })
                .await
                .unwrap()
        };
        assert_eq!(
            [ask(0, "evening").await, ask(299, "later").await],
            ["evening"; 2]
        );
        assert!(
            cache
                .find(&at(299), |()| true, days)
                .await
                .missing
                .is_empty()
        );
        assert_eq!(cache.find(&at(50_000), |()| true, days).await.missing, days);
        assert_eq!(ask(50_000, "morning").await, "morning");
    }

    #[test]
    fn each_point_is_served_once_by_a_part_that_holds_it_or_is_missing() {
        let mut dice = rand_pcg::Pcg64::seed_from_u64(15);
        for round in 0..2_000 {
            let mut interval = |longest: i64| {
                let first = dice.random_range(0..30);
                Interval {
                    first,
                    last: first + dice.random_range(0..longest),
                }
            };
            let wanted = interval(20);
            let kept: Vec<Interval> = (0..round % 8).map(|_| interval(12)).collect();
            let (pieces, missing) = cover(&kept, wanted);
            for point in -1..60 {
                let serving: Vec<_> = pieces
                    .iter()
                    .filter(|(_, piece)| piece.contains(point))
                    .collect();
                assert_eq!(
                    serving.len() + usize::from(missing.contains(point)),
                    usize::from(wanted.contains(point))
                );
                assert!(
                    serving
                        .iter()
                        .all(|(index, _)| kept[*index].contains(point))
                );
            }
            let is_kept = |point: i64| kept.iter().any(|interval| interval.contains(point));
            assert!(missing.is_empty() || !(is_kept(missing.first) || is_kept(missing.last)));
            assert!(pieces.is_sorted_by_key(|(_, piece)| piece.first));
        }
    }
}
