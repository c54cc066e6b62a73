//! Recent answers, in memory only: Oura's terms restrict storing its data, so nothing here ever reaches the disk.

use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Duration;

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

pub(crate) struct Cache {
    lists: Option<moka::future::Cache<Key, Documents>>,
    account: Mutex<Option<String>>,
    sweeper: Once,
}

impl Cache {
    /// With a `life` of zero nothing is kept.
    pub fn new(life: Duration) -> Self {
        let weight = |_: &Key, documents: &Documents| {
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
        Self { lists, account: Mutex::default(), sweeper: Once::new() }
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
        fetch: impl Future<Output = Result<Documents, Error>>,
    ) -> Result<Documents, Error> {
        let Some(lists) = &self.lists else { return fetch.await };
        self.sweeper.call_once(|| drop(tokio::spawn(sweep(lists.clone()))));
        let documents = lists.try_get_with(key, fetch).await.map_err(Arc::unwrap_or_clone);
        // Eviction is lazy, and without this the bound would hold only on average.
        lists.run_pending_tasks().await;
        documents
    }
}

/// Frees expired answers in a server that has gone idle.
async fn sweep(lists: moka::future::Cache<Key, Documents>) {
    loop {
        tokio::time::sleep(SWEEP_INTERVAL).await;
        lists.run_pending_tasks().await;
    }
}
