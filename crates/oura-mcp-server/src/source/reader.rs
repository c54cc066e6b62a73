//! A source as the tools read it.

use oura_analysis::{Beat, measured_pulse};
use oura_api::collection::HEART_RATE;
use oura_api::{Collection, Connection, DocumentId, Documents, TimeRange, Window};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Demo, Export, SourceError};

pub enum Reader<'a> {
    Oura(Connection<'a>),
    Export(&'a Export),
    Demo(Demo),
}

#[derive(Deserialize)]
struct Sample {
    bpm: Option<f64>,
    source: Option<String>,
}

impl Reader<'_> {
    /// The documents of `window`, oldest first. With `fields`, the others may be left out.
    pub async fn list(
        &self,
        collection: &'static Collection,
        window: Window,
        fields: &[&'static str],
    ) -> Result<Documents, SourceError> {
        match self {
            Self::Oura(connection) => Ok(connection.list(collection, window, fields).await?),
            Self::Export(export) => export.list(collection, window, fields).await,
            Self::Demo(demo) => Ok(demo.list(collection, window, fields).await?),
        }
    }

    /// The samples of heart rate that hold a pulse, oldest first and to the second.
    pub async fn beats(&self, range: TimeRange) -> Result<Vec<Beat>, SourceError> {
        let mut beats = Vec::new();
        if let Self::Export(export) = self {
            beats = export.beats(range).await?;
        } else {
            for document in self.list(&HEART_RATE, Window::Times(range), &[]).await?.iter() {
                let Sample { bpm, source } = document.view()?;
                let (instant, source) = (document.position().instant(), source.unwrap_or_else(|| "unknown".to_owned()));
                beats.extend(bpm.map(|bpm| Beat { instant, bpm, source }));
            }
        }
        beats.retain(|beat| measured_pulse(beat.bpm));
        Ok(beats)
    }

    pub async fn document(
        &self,
        collection: &'static Collection,
        id: DocumentId<'_>,
    ) -> Result<Map<String, Value>, SourceError> {
        match self {
            Self::Oura(connection) => Ok(connection.document(collection, id).await?),
            Self::Export(export) => export.document(collection, id.as_str()).await,
            Self::Demo(demo) => Ok(demo.document(collection, id.as_str())?),
        }
    }

    pub async fn personal_info(&self) -> Result<Map<String, Value>, SourceError> {
        match self {
            Self::Oura(connection) => Ok(connection.personal_info().await?),
            Self::Export(_) => Err(SourceError::NoPerson),
            Self::Demo(demo) => Ok(demo.personal_info()?),
        }
    }
}
