//! Where documents come from. Every tool works on every source through a `Reader`.

mod demo;

use std::sync::Arc;

use oura_api::{Client, Collection, Connection, DocumentId, Documents, Error, Http, Keeper, Progress, Window};
use serde_json::{Map, Value};

use crate::request::Clock;
use crate::settings::{SettingError, Settings, SourceKind};
use demo::Demo;

pub struct Source {
    pub kind: SourceKind,
    /// For the API and its sandbox.
    client: Option<Client>,
    /// For the API alone.
    pub keeper: Option<Arc<Keeper>>,
}

impl Source {
    /// Touches neither the keyring nor the network.
    pub fn new(settings: &Settings) -> Result<Self, SettingError> {
        let Settings { source: kind, account, cache_life, .. } = settings;
        let http = Http::default();
        let keeper = (*kind == SourceKind::Api).then(|| account.keeper(http.clone())).transpose()?;
        let client = (*kind != SourceKind::Demo)
            .then(|| Client::new(&account.endpoints, http, keeper.clone(), *cache_life, account.patience()));
        Ok(Self { kind: *kind, client, keeper })
    }

    pub async fn reader(&self, clock: &Clock, progress: Progress) -> Result<Reader<'_>, Error> {
        Ok(match &self.client {
            Some(client) => Reader::Oura(client.connect(progress).await?),
            None => Reader::Demo(Demo::new(clock, progress)),
        })
    }

    /// The sandbox's dates are not to be relied on, so its ranges cannot be read in parts or checked for gaps.
    pub fn has_true_dates(&self) -> bool {
        self.kind != SourceKind::Sandbox
    }

    /// What every reply must say about data that is not the wearer's own.
    pub fn caveat(&self) -> Option<&'static str> {
        match self.kind {
            SourceKind::Api => None,
            SourceKind::Sandbox => Some("Oura's sandbox: these values and dates are made up, and mean nothing."),
            SourceKind::Demo => Some("Demo data: an invented wearer, not the user."),
        }
    }
}

/// A source as one call sees it.
pub enum Reader<'a> {
    Oura(Connection<'a>),
    Demo(Demo),
}

impl Reader<'_> {
    /// The documents of `window`, oldest first. With `fields`, the others may be left out.
    pub async fn list(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&'static str],
    ) -> Result<Documents, Error> {
        match self {
            Self::Oura(connection) => connection.list(collection, window, fields).await,
            Self::Demo(demo) => demo.list(collection, window).await,
        }
    }

    pub async fn document(
        &self,
        collection: &'static Collection,
        id: DocumentId<'_>,
    ) -> Result<Map<String, Value>, Error> {
        match self {
            Self::Oura(connection) => connection.document(collection, id).await,
            Self::Demo(demo) => demo.document(collection, id.as_str()),
        }
    }

    pub async fn personal_info(&self) -> Result<Map<String, Value>, Error> {
        match self {
            Self::Oura(connection) => connection.personal_info().await,
            Self::Demo(demo) => demo.personal_info(),
        }
    }
}
