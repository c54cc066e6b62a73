//! All that one run of a tool may use.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::Offset;
use oura_api::Progress;
use tokio::time::Instant;

use crate::request::{Args, Clock, Param};
use crate::source::{Reader, Source, SourceError};

pub struct Call {
    /// The tool's name.
    pub tool: &'static str,
    pub params: &'static [Param],
    pub args: Args,
    pub clock: Clock,
    pub source: Source,
    pub reply_tokens: usize,
    pub cache_life: Duration,
    /// When a list stops reading and answers with what it has.
    pub deadline: Instant,
    pub progress: Progress,
}

impl Call {
    pub fn takes(&self, argument: &str) -> bool {
        Param::is_among(argument, self.params)
    }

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
