//! Recent answers, in memory only: Oura's terms restrict storing its data, so nothing here ever reaches the disk.

use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::{Duration, SystemTime};

use crate::{Collection, Document, Documents, Error, Window};

const CAPACITY_BYTES: u64 = 16 << 20;
const SWEEP_INTERVAL: Duration = Duration::from_secs(30);

/// One whole list, all pages joined: cached pages could be of different ages.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    /// Identifies the access token, so that a call still running for an old account cannot feed a new one.
    pub account: Option<String>,
    pub collection: &'static Collection,
    pub window: Window,
    pub fields: Vec<&'static str>,
}

/// Each with the time at which it was asked for.
type Lists = moka::future::Cache<Key, (SystemTime, Documents)>;

pub(crate) struct Cache {
    life: Duration,
    lists: Option<Lists>,
    account: Mutex<Option<String>>,
    sweeper: Once,
}

impl Cache {
    /// With a `life` of zero nothing is kept.
    pub fn new(life: Duration) -> Self {
        let weight = |_: &Key, (_, documents): &(SystemTime, Documents)| {
            u32::try_from(256 + documents.iter().map(Document::bytes).sum::<usize>()).unwrap_or(u32::MAX)
        };
        let lists = (!life.is_zero()).then(|| {
            moka::future::Cache::builder()
                .max_capacity(CAPACITY_BYTES)
                .weigher(weight)
                .eviction_policy(moka::policy::EvictionPolicy::lru())
                .time_to_live(life)
                .build()
        });
        Self { life, lists, account: Mutex::default(), sweeper: Once::new() }
    }

    /// Drops everything when the sign-in has changed or gone.
    pub async fn keep_only(&self, account: Option<&str>) {
        let account = account.map(str::to_owned);
        let previous =
            std::mem::replace(&mut *self.account.lock().unwrap_or_else(PoisonError::into_inner), account.clone());
        if let Some(lists) = self.lists.as_ref().filter(|_| previous.is_some() && previous != account) {
            lists.invalidate_all();
            lists.run_pending_tasks().await;
        }
    }

    /// Callers that want the same list at the same time share one `fetch`. Failures are not kept.
    pub async fn get(
        &self,
        key: Key,
        now: SystemTime,
        fetch: impl Future<Output = Result<Documents, Error>>,
    ) -> Result<Documents, Error> {
        let Some(lists) = &self.lists else { return fetch.await };
        self.sweeper.call_once(|| drop(tokio::spawn(sweep(lists.clone()))));
        // The cache's own clock stands still while the machine sleeps.
        let is_old = |fetched: SystemTime| now.duration_since(fetched).is_ok_and(|age| age > self.life);
        if lists.get(&key).await.is_some_and(|(fetched, _)| is_old(fetched)) {
            lists.invalidate(&key).await;
        }
        let list = lists.try_get_with(key, async { Ok((now, fetch.await?)) }).await.map_err(Arc::unwrap_or_clone);
        // Eviction is lazy, and without this the bound would hold only on average.
        lists.run_pending_tasks().await;
        list.map(|(_, documents)| documents)
    }
}

/// Frees expired answers in a server that has gone idle.
async fn sweep(lists: Lists) {
    loop {
        tokio::time::sleep(SWEEP_INTERVAL).await;
        lists.run_pending_tasks().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collection::SLEEP;

    #[tokio::test]
    async fn a_list_ages_while_the_machine_sleeps() {
        let cache = Cache::new(Duration::from_secs(300));
        let key = Key { account: None, collection: &SLEEP, window: Window::All, fields: Vec::new() };
        let at = |seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
        cache.get(key.clone(), at(0), async { Ok(Vec::new().into()) }).await.unwrap();
        assert!(cache.get(key.clone(), at(299), async { Err(Error::NotFound) }).await.is_ok());
        assert!(matches!(cache.get(key, at(50_000), async { Err(Error::NotFound) }).await, Err(Error::NotFound)));
    }
}
