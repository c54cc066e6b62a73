//! Reads heart rate, from the dataset as far as that has it.

use std::sync::Arc;

use oura_analysis::Pulse;
use oura_core::collection::HEART_RATE;
use oura_core::{Documents, TimeRange, Window};

use super::Origin;
use crate::dataset::parts::{Found, Interval};
use crate::dataset::pulse::{Block, Part, pack};
use crate::{Reader, SourceError, compute};

impl Reader<'_> {
    pub(super) async fn own_pulse(&self, range: TimeRange) -> Result<Pulse, SourceError> {
        let mut pulse = Pulse::default();
        for (seconds, part) in self.pulse_parts(range).await? {
            match &part.pulse {
                Ok(packed) => pulse.append(packed, seconds.first, seconds.last),
                Err(error) if part.documents.is_empty() => return Err(error.clone().into()),
                // The sample that cannot be read may lie outside the range.
                Err(_) => {
                    let packed =
                        compute::light(move || pack(&part.documents_of(seconds)?)).await??;
                    pulse.append(&packed, seconds.first, seconds.last);
                }
            }
        }
        Ok(pulse)
    }

    /// The same samples as the API sent them.
    pub(super) async fn pulse_documents(&self, range: TimeRange) -> Result<Documents, SourceError> {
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

    async fn pulse_parts(
        &self,
        range: TimeRange,
    ) -> Result<Vec<(Interval, Arc<Part>)>, SourceError> {
        self.begin_reading(&HEART_RATE)?;
        let Some(kept) = &self.kept else {
            // The sandbox's times may lie outside the range, and its samples count all the same.
            return Ok(vec![(
                Interval::ALL,
                Arc::new(self.load_pulse(range).await?),
            )]);
        };
        let (cache, now) = (&kept.dataset.pulse, self.clock.now.as_second());
        let wanted = Interval {
            first: range.start.as_second(),
            last: range.end.as_second(),
        };
        let mut found = cache.find(&kept.asker, |()| true, wanted).await;
        if found.missing.is_empty() {
            return Ok(found.parts);
        }
        if kept.may_have_synced(range.end) {
            found = Found::nothing(wanted);
        }
        let instant = |second| jiff::Timestamp::from_second(second).unwrap_or(range.end);
        let load = self.load_pulse(TimeRange {
            start: instant(found.missing.first),
            end: instant(found.missing.last),
        });
        let mut held = found.missing;
        // A range that ends "now" ends later each time. Like any answer of Oura's, it counts as
        // current while it is kept.
        if held.last >= now && !matches!(self.origin, Origin::Export(_)) {
            held.last = held.last.max(now + kept.dataset.life.as_secs() as i64);
        }
        let part = cache.get_or_load(&kept.asker, (), held, load).await?;
        Ok(found.with(part))
    }

    async fn load_pulse(&self, range: TimeRange) -> Result<Part, SourceError> {
        let alone = |pulse| Part {
            pulse,
            documents: Vec::new(),
        };
        match &self.origin {
            Origin::Oura(connection) if self.kept.is_some() => {
                let documents = connection
                    .list(&HEART_RATE, Window::Times(range), &[])
                    .await?;
                Ok(compute::light(move || Part {
                    pulse: pack(&documents),
                    documents: Block::all(&documents),
                })
                .await?)
            }
            Origin::Oura(connection) => {
                let documents = connection
                    .list(&HEART_RATE, Window::Times(range), &[])
                    .await?;
                Ok(alone(compute::light(move || pack(&documents)).await?))
            }
            Origin::Demo(demo) => {
                let demo = demo.clone();
                Ok(alone(
                    compute::light(move || {
                        pack(&demo.list(&HEART_RATE, Window::Times(range), &[])?)
                    })
                    .await?,
                ))
            }
            Origin::Export(export) => {
                let snapshot = export.snapshot.clone();
                Ok(alone(Ok(
                    compute::light(move || snapshot.pulse(range)).await??
                )))
            }
        }
    }
}
