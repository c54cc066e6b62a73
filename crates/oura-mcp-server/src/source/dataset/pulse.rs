//! Heart rate, kept packed. A year of the densest takes about 9 MiB, where its documents would take 90.

use std::io::{Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use oura_analysis::{Pulse, PulseBuilder};
use oura_api::Error;
use oura_core::collection::HEART_RATE;
use oura_core::{Document, Documents, TimeRange, Unreadable, Window};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::parts::{Found, Interval, Weighed};
use crate::compute;
use crate::source::reader::Origin;
use crate::source::{Reader, SourceError};

/// A list of one hour should not have to unpack a month.
const BLOCK_DOCUMENTS: usize = 512;

pub(super) struct Part {
    /// Documents can be listed even if no pulse can be read from them.
    pulse: Result<Pulse, Error>,
    /// Only of the API, whose documents may have any fields and are costly to ask for again.
    documents: Vec<Block>,
}

/// Consecutive documents as a compressed JSON array.
struct Block {
    seconds: Interval,
    deflated: Box<[u8]>,
}

impl Weighed for Part {
    fn bytes(&self) -> usize {
        self.pulse.as_ref().map_or(0, Pulse::bytes)
            + self.documents.iter().map(|block| block.deflated.len()).sum::<usize>()
    }
}

impl Part {
    fn documents_of(&self, seconds: Interval) -> Result<Vec<Document>, Error> {
        let mut documents = Vec::new();
        for block in self.documents.iter().filter(|block| block.seconds.overlaps(seconds)) {
            documents.extend(block.unpack()?.into_iter().filter(|document| seconds.contains(second_of(document))));
        }
        Ok(documents)
    }
}

impl Reader<'_> {
    /// The samples of `range` that hold a pulse.
    pub async fn pulse(&self, range: TimeRange) -> Result<Pulse, SourceError> {
        let mut pulse = Pulse::default();
        for (seconds, part) in self.pulse_parts(range).await? {
            match &part.pulse {
                Ok(packed) => pulse.append(packed, seconds.first, seconds.last),
                Err(error) if part.documents.is_empty() => return Err(error.clone().into()),
                // The sample that cannot be read may lie outside the range.
                Err(_) => {
                    let packed = compute::light(move || pack(&part.documents_of(seconds)?)).await??;
                    pulse.append(&packed, seconds.first, seconds.last);
                }
            }
        }
        Ok(pulse)
    }

    /// The same samples as the API sent them.
    pub(in crate::source) async fn pulse_documents(&self, range: TimeRange) -> Result<Documents, SourceError> {
        let parts = self.pulse_parts(range).await?;
        let unpack = move || {
            let mut documents = Vec::new();
            for (seconds, part) in parts {
                documents.extend(part.documents_of(seconds)?);
            }
            Ok(documents.into())
        };
        compute::light(unpack).await?
    }

    async fn pulse_parts(&self, range: TimeRange) -> Result<Vec<(Interval, Arc<Part>)>, SourceError> {
        self.begin_reading(&HEART_RATE)?;
        let Some(kept) = &self.kept else {
            // The sandbox's times may lie outside the range, and its samples count all the same.
            return Ok(vec![(Interval::ALL, Arc::new(self.load_pulse(range).await?))]);
        };
        let (cache, now) = (&kept.dataset.pulse, self.clock.now.as_second());
        let wanted = Interval { first: range.start.as_second(), last: range.end.as_second() };
        let mut found = cache.find(&kept.asker, |()| true, wanted).await;
        if found.missing.is_empty() {
            return Ok(found.parts);
        }
        if kept.may_have_synced(range.end) {
            found = Found::nothing(wanted);
        }
        let instant = |second| jiff::Timestamp::from_second(second).unwrap_or(range.end);
        let load = self.load_pulse(TimeRange { start: instant(found.missing.first), end: instant(found.missing.last) });
        let mut held = found.missing;
        // A range that ends "now" ends later each time. Like any answer of Oura's, it counts as current while it is kept.
        if held.last >= now && !matches!(self.origin, Origin::Export(_)) {
            held.last = held.last.max(now + kept.dataset.life.as_secs() as i64);
        }
        let part = cache.get_or_load(&kept.asker, (), held, load).await?;
        Ok(found.with(part))
    }

    async fn load_pulse(&self, range: TimeRange) -> Result<Part, SourceError> {
        let alone = |pulse| Part { pulse, documents: Vec::new() };
        match &self.origin {
            Origin::Oura(connection) if self.kept.is_some() => {
                let documents = connection.list(&HEART_RATE, Window::Times(range), &[]).await?;
                Ok(compute::light(move || Part { pulse: pack(&documents), documents: Block::all(&documents) }).await?)
            }
            Origin::Oura(connection) => {
                let documents = connection.list(&HEART_RATE, Window::Times(range), &[]).await?;
                Ok(alone(compute::light(move || pack(&documents)).await?))
            }
            Origin::Demo(demo) => {
                let demo = demo.clone();
                Ok(alone(compute::light(move || pack(&demo.list(&HEART_RATE, Window::Times(range), &[])?)).await?))
            }
            Origin::Export(export) => {
                let snapshot = export.snapshot.clone();
                Ok(alone(Ok(compute::light(move || snapshot.pulse(range)).await??)))
            }
        }
    }
}

#[derive(Deserialize)]
struct Sample {
    bpm: Option<f64>,
    source: Option<String>,
}

fn second_of(document: &Document) -> i64 {
    document.position().instant().as_second()
}

fn pack(documents: &[Document]) -> Result<Pulse, Error> {
    let mut pulse = PulseBuilder::default();
    for document in documents {
        let Sample { bpm, source } = document.view()?;
        pulse.push(second_of(document), bpm, source.as_deref());
    }
    Ok(pulse.finish())
}

impl Block {
    fn all(documents: &[Document]) -> Vec<Self> {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(2));
        let block = |documents: &[Document]| {
            let array = format!("[{}]", Vec::from_iter(documents.iter().map(Document::json)).join(","));
            // Writing to memory cannot fail.
            let deflated = encoder.write_all(array.as_bytes()).and_then(|()| encoder.reset(Vec::new()));
            Self {
                seconds: Interval { first: second_of(&documents[0]), last: second_of(&documents[documents.len() - 1]) },
                deflated: deflated.unwrap_or_default().as_slice().into(),
            }
        };
        documents.chunks(BLOCK_DOCUMENTS).map(block).collect()
    }

    fn unpack(&self) -> Result<Vec<Document>, Error> {
        let unreadable =
            Error::Unreadable(Unreadable { route: HEART_RATE.route, problem: "what was kept of it is damaged" });
        let mut array = String::new();
        DeflateDecoder::new(&self.deflated[..]).read_to_string(&mut array).map_err(|_| unreadable.clone())?;
        let texts: Vec<Box<RawValue>> = serde_json::from_str(&array).map_err(|_| unreadable)?;
        Ok(texts.into_iter().map(|json| Document::new(&HEART_RATE, json)).collect::<Result<_, _>>()?)
    }
}
