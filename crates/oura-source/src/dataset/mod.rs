//! The wearer's data, read once and kept in the form that questions need. It is in memory only.
//!
//! What is kept is data, and never a reply. It is dropped after `OURA_MCP_CACHE_SECONDS`, when
//! memory runs short, and as soon as the sign-in or the history's file changes.
//!
//! A part of the dataset holds one route over an interval of days, with the fields of every metric
//! but those that need a night's series. A call takes what it can of its range from parts that are
//! there, and loads the rest as one new part. So questions that overlap share their data, and a
//! first question makes no more requests than it would without a cache. Callers that want the same
//! part share one load. A range that ends in an account's last week is either all kept or all read
//! again, as a sync may have come between two parts.
//!
//! Each key holds whose data it is: the sign-in, the identity of the history's file, or the demo's
//! day and zone. An import replaces that file whole, so the next call sees another identity, and
//! all that was kept is dropped.

pub mod parts;
pub mod pulse;
pub mod records;

use std::time::Duration;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use oura_core::{Collection, Document, Documents, Window};
use oura_history::FileIdentity;
use parking_lot::Mutex;

use super::SourceError;
use parts::{Asker, Interval, PartCache, Weighed};

const RECORDS_MIB: u64 = 24;
/// Over three years of the densest heart rate, or ten of a usual one.
const PULSE_MIB: u64 = 32;
const DOCUMENTS_MIB: u64 = 16;
/// A ring holds about so much until it is synced.
const UNSYNCED: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Whose data it is. It is in every key, so that a call still running for an old account cannot
/// feed a new one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Account(String),
    History(FileIdentity),
    Demo { zone: String, today: Date },
}

pub(crate) struct Dataset {
    pub life: Duration,
    identity: Mutex<Option<Identity>>,
    pub records: PartCache<records::Kind, records::Part>,
    pub pulse: PartCache<(), pulse::Part>,
    documents: PartCache<(&'static Collection, Window, Vec<&'static str>), Documents>,
}

/// The dataset as one call sees it.
pub(crate) struct Kept<'a> {
    pub dataset: &'a Dataset,
    pub asker: Asker,
}

impl Dataset {
    /// With a `life` of zero nothing is kept.
    pub fn new(life: Duration) -> Self {
        Self {
            life,
            identity: Mutex::default(),
            records: PartCache::new(life, RECORDS_MIB),
            pulse: PartCache::new(life, PULSE_MIB),
            documents: PartCache::new(life, DOCUMENTS_MIB),
        }
    }

    /// Drops all that is another's. Without an `identity` that is everything, and the call keeps
    /// nothing either.
    pub async fn of(&self, identity: Option<Identity>, now: Timestamp) -> Option<Kept<'_>> {
        let previous = {
            let mut current = self.identity.lock();
            std::mem::replace(&mut *current, identity.clone())
        };
        if previous.is_some() && previous != identity {
            tracing::debug!("the source has changed, so what was kept of it is dropped");
            tokio::join!(
                self.records.clear(),
                self.pulse.clear(),
                self.documents.clear()
            );
        }
        if self.life.is_zero() {
            return None;
        }
        Some(Kept {
            dataset: self,
            asker: Asker {
                identity: identity?,
                now,
            },
        })
    }
}

impl Kept<'_> {
    /// Whether a sync may since have added to what was kept of a range with this `end`. Joined with
    /// a newer part, such a one would leave a gap that Oura's own data never had.
    pub fn may_have_synced(&self, end: Timestamp) -> bool {
        matches!(self.asker.identity, Identity::Account(_))
            && self.asker.now.duration_since(end) < UNSYNCED
    }

    /// What `load` gave for the same list before, or else gives now.
    pub async fn documents(
        &self,
        (collection, window, fields): (&'static Collection, Window, &[&'static str]),
        load: impl Future<Output = Result<Documents, SourceError>>,
    ) -> Result<Documents, SourceError> {
        let kind = (collection, window, fields.to_vec());
        Ok(Documents::clone(
            &*self
                .dataset
                .documents
                .get_or_load(&self.asker, kind, Interval::ALL, load)
                .await?,
        ))
    }
}

impl Weighed for Documents {
    fn bytes(&self) -> usize {
        self.iter().map(Document::bytes).sum()
    }
}
