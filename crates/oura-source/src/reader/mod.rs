//! A source as the tools read it: as documents here, as `records` for analyses, and as `pulse`.

mod lender;
mod owner;
mod pulse;
mod records;

use futures::future::try_join_all;
use oura_api::{Connection, Error};
use oura_core::collection::{HEART_RATE, SLEEP};
use oura_core::{Collection, Dating, Days, DocumentId, Documents, EARLIEST_DAY, Window};
use serde_json::{Map, Value};

use super::{Export, SourceError};
use crate::dataset::Kept;
use crate::demo::Demo;
use crate::{Clock, compute};

pub(crate) use lender::Lender;

/// Years are read side by side, since the pages of one request can only follow one another.
const PART_DAYS: i64 = 380;
/// From Oura the parts are longer, so that a question about a year fits the requests that may be
/// open at once. For sleep that is a year with the months around it that show travel. The other
/// documents are small.
const API_SLEEP_PART_DAYS: i64 = 510;
const API_PART_DAYS: i64 = 3 * PART_DAYS;

pub struct Reader<'a> {
    pub(super) origin: Origin<'a>,
    /// Nothing for the sandbox, or if nothing is to be kept.
    pub(super) kept: Option<Kept<'a>>,
    pub(super) clock: Clock,
    pub(super) has_true_dates: bool,
    /// For the API, while there is an export as well.
    pub(super) lender: Option<Box<Lender<'a>>>,
}

pub(super) enum Origin<'a> {
    Oura(Connection<'a>),
    Export(&'a Export),
    Demo(Demo),
}

impl Reader<'_> {
    async fn own_list(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&'static str],
    ) -> Result<Documents, SourceError> {
        self.begin_reading(collection)?;
        let load = self.load(collection, window, fields);
        match (&self.kept, &self.origin, window) {
            (Some(_), Origin::Oura(_), Window::Times(range)) if *collection == HEART_RATE => {
                self.pulse_documents(range).await
            }
            (Some(kept), Origin::Oura(_), _)
            | (Some(kept), Origin::Export(_) | Origin::Demo(_), Window::Days(_) | Window::All) => {
                kept.documents((collection, window, fields), load).await
            }
            _ => load.await,
        }
    }

    /// The documents of `days`, up to today, in parts that are oldest first.
    pub async fn list_days(
        &self,
        collection: &'static Collection,
        fields: &[&'static str],
        days: Days,
    ) -> Result<Vec<Documents>, SourceError> {
        try_join_all(
            self.windows(collection, days)
                .into_iter()
                .map(|window| self.list(collection, window, fields)),
        )
        .await
    }

    pub async fn document(
        &self,
        collection: &'static Collection,
        id: DocumentId<'_>,
    ) -> Result<Map<String, Value>, SourceError> {
        self.begin_reading(collection)?;
        match &self.origin {
            Origin::Oura(connection) => Ok(connection.document(collection, id).await?),
            Origin::Export(export) => {
                let (snapshot, id) = (export.snapshot.clone(), id.as_str().to_owned());
                let document = compute::light(move || snapshot.document(collection, &id)).await??;
                Ok(document.ok_or(Error::NotFound)?.view()?)
            }
            Origin::Demo(demo) => Ok(demo.document(collection, id.as_str())?),
        }
    }

    pub async fn personal_info(&self) -> Result<Map<String, Value>, SourceError> {
        match &self.origin {
            Origin::Oura(connection) => Ok(connection.personal_info().await?),
            Origin::Export(_) => Err(SourceError::NoPerson),
            Origin::Demo(demo) => Ok(demo.personal_info()?),
        }
    }

    /// Comes before every read, whether or not the data was kept.
    pub(super) fn begin_reading(&self, collection: &'static Collection) -> Result<(), SourceError> {
        match self.origin {
            Origin::Export(export) => export.begin_reading(collection),
            _ => Ok(()),
        }
    }

    /// The parts in which `days` are read.
    pub(super) fn windows(&self, collection: &Collection, days: Days) -> Vec<Window> {
        let Days { first, last } = days.overlap(Days {
            first: EARLIEST_DAY,
            last: self.clock.today(),
        });
        let range = Days { first, last };
        let part_days = match self.origin {
            Origin::Oura(_) if *collection == SLEEP => API_SLEEP_PART_DAYS,
            Origin::Oura(_) => API_PART_DAYS,
            _ => PART_DAYS,
        };
        match collection.dating {
            Dating::Undated => vec![Window::All],
            _ if first > last => Vec::new(),
            Dating::Day if self.has_true_dates => range
                .split(std::iter::repeat(part_days))
                .map(Window::Days)
                .collect(),
            _ => vec![Window::Days(range)],
        }
    }

    async fn load(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&'static str],
    ) -> Result<Documents, SourceError> {
        match &self.origin {
            Origin::Oura(connection) => Ok(connection.list(collection, window, fields).await?),
            Origin::Export(export) => {
                let (snapshot, fields) = (export.snapshot.clone(), fields.to_vec());
                Ok(compute::light(move || snapshot.list(collection, window, &fields)).await??)
            }
            Origin::Demo(demo) => {
                let (demo, fields) = (demo.clone(), fields.to_vec());
                Ok(compute::light(move || demo.list(collection, window, &fields)).await??)
            }
        }
    }
}

/// Gives up on a read at the deadline.
pub async fn by_deadline<T>(
    deadline: tokio::time::Instant,
    read: impl Future<Output = Result<T, SourceError>>,
) -> Result<T, SourceError> {
    let timed_out = Err(oura_api::Error::TimedOut.into());
    tokio::time::timeout_at(deadline, read)
        .await
        .unwrap_or(timed_out)
}
