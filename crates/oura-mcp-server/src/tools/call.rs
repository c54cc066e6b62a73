//! All that one run of a tool may use.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::Offset;
use oura_api::Progress;
use tokio::time::Instant;

use super::Tool;
use crate::request::{Args, Clock};
use crate::source::{Reader, Source, SourceError};

pub struct Call {
    pub tool: &'static Tool,
    pub args: Args,
    pub clock: Clock,
    pub source: Source,
    pub reply_tokens: usize,
    pub cache_life: Duration,
    /// When a list stops reading and answers with what it has.
    pub deadline: Instant,
    pub(super) progress: Progress,
}

impl Call {
    pub async fn reader(&self) -> Result<Reader<'_>, SourceError> {
        self.source.reader(&self.clock, self.progress.clone()).await
    }

    /// A note, if the ring recorded another offset at that moment than the wearer's zone has.
    pub fn zone_disagreement(&self, (instant, offset): (Timestamp, Offset)) -> Option<String> {
        (self.source.has_true_dates() && self.clock.zone.to_offset(instant) != offset).then(|| {
            format!(
                "The ring recorded {}, an offset that {} did not have then. Either the wearer was travelling or \
                 OURA_MCP_TIMEZONE should be set.",
                instant.display_with_offset(offset),
                self.clock.zone_name()
            )
        })
    }
}
