//! Heart rate, kept packed. A year of the densest takes about 9 MiB, where its documents would take
//! 90.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use oura_analysis::{Pulse, PulseBuilder};
use oura_api::Error;
use oura_core::collection::HEART_RATE;
use oura_core::{Document, Unreadable};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::parts::{Interval, Weighed};

/// A list of one hour should not have to unpack a month.
const BLOCK_DOCUMENTS: usize = 512;

pub(crate) struct Part {
    /// Documents can be listed even if no pulse can be read from them.
    pub pulse: Result<Pulse, Error>,
    /// Only of the API, whose documents may have any fields and are costly to ask for again.
    pub documents: Vec<Block>,
}

/// Consecutive documents as a compressed JSON array.
pub struct Block {
    seconds: Interval,
    deflated: Box<[u8]>,
}

impl Weighed for Part {
    fn bytes(&self) -> usize {
        self.pulse.as_ref().map_or(0, Pulse::bytes)
            + self
                .documents
                .iter()
                .map(|block| block.deflated.len())
                .sum::<usize>()
    }
}

impl Part {
    pub fn documents_of(&self, seconds: Interval) -> Result<Vec<Document>, Error> {
        let mut documents = Vec::new();
        for block in self
            .documents
            .iter()
            .filter(|block| block.seconds.overlaps(seconds))
        {
            documents.extend(
                block
                    .unpack()?
                    .into_iter()
                    .filter(|document| seconds.contains(second_of(document))),
            );
        }
        Ok(documents)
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

pub fn pack(documents: &[Document]) -> Result<Pulse, Error> {
    let mut pulse = PulseBuilder::default();
    for document in documents {
        let Sample { bpm, source } = document.view()?;
        pulse.push(second_of(document), bpm, source.as_deref());
    }
    Ok(pulse.finish())
}

impl Block {
    pub fn all(documents: &[Document]) -> Vec<Self> {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(2));
        let block = |documents: &[Document]| {
            let array = format!(
                "[{}]",
                Vec::from_iter(documents.iter().map(Document::json)).join(",")
            );
            // Writing to memory cannot fail.
            let deflated = encoder
                .write_all(array.as_bytes())
                .and_then(|()| encoder.reset(Vec::new()));
            Self {
                seconds: Interval {
                    first: second_of(&documents[0]),
                    last: second_of(&documents[documents.len() - 1]),
                },
                deflated: deflated.unwrap_or_default().as_slice().into(),
            }
        };
        documents.chunks(BLOCK_DOCUMENTS).map(block).collect()
    }

    fn unpack(&self) -> Result<Vec<Document>, Error> {
        let unreadable = Error::Unreadable(Unreadable {
            route: HEART_RATE.route,
            problem: "what was kept of it is damaged",
        });
        let mut array = String::new();
        DeflateDecoder::new(&self.deflated[..])
            .read_to_string(&mut array)
            .map_err(|_| unreadable.clone())?;
        let texts: Vec<Box<RawValue>> = serde_json::from_str(&array).map_err(|_| unreadable)?;
        Ok(texts
            .into_iter()
            .map(|json| Document::new(&HEART_RATE, json))
            .collect::<Result<_, _>>()?)
    }
}
