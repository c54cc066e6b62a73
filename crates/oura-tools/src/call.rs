//! All that one run of a tool may use.

use std::sync::Arc;
use std::time::Duration;

use jiff::civil::Date;
use oura_analysis::Metric;
use oura_api::Progress;
use oura_core::{Days, Moment};
use oura_source::journal::{Journal, Journals};
use oura_source::{Clock, Reader, Source, SourceError, by_deadline};
use oura_study::{Access, Caveat};
use oura_words::caveats::as_notes;
use tokio::time::Instant;

use crate::ChatSignIn;
use crate::reply::{RowSink, SourceDays};
use crate::request::{Args, Param};

const LEAST_COMPUTING_TIME: Duration = Duration::from_millis(1500);

pub struct Call {
    /// The tool's name.
    pub tool: &'static str,
    pub params: &'static [Param],
    pub args: Args,
    pub clock: Clock,
    pub source: Arc<Source>,
    /// It is empty for a tool that lists Oura's documents.
    pub journal: Arc<Journal>,
    pub(crate) journals: Journals,
    pub(crate) chat_sign_in: Option<Arc<dyn ChatSignIn>>,
    pub reply_tokens: usize,
    pub cache_life: Duration,
    /// When a list stops reading and answers with what it has.
    pub deadline: Instant,
    pub progress: Progress,
    pub sink: Option<RowSink>,
}

impl Call {
    pub fn takes(&self, argument: &str) -> bool {
        Param::is_among(argument, self.params)
    }

    pub fn access(&self) -> Access {
        Access {
            source: self.source.clone(),
            clock: self.clock.clone(),
            journal: self.journal.clone(),
            deadline: self.deadline,
            progress: self.progress.clone(),
        }
    }

    /// The last day on which `metric` can have a value. A journal goes on where an export ends.
    pub fn known_to(&self, metric: &Metric) -> Date {
        let today = self.clock.today();
        if metric.is_supplied() {
            today
        } else {
            self.source.known_days().last.min(today)
        }
    }

    /// For work that begins now. A call that has waited until its deadline for one route still
    /// answers from the others.
    pub fn computing_deadline(&self) -> std::time::Instant {
        self.deadline
            .max(Instant::now() + LEAST_COMPUTING_TIME)
            .into_std()
    }

    pub async fn reader(&self) -> Result<Reader<'_>, SourceError> {
        self.source.reader(&self.clock, self.progress.clone()).await
    }

    /// Gives up on a read at the deadline.
    pub async fn in_time<T>(
        &self,
        read: impl Future<Output = Result<T, SourceError>>,
    ) -> Result<T, SourceError> {
        by_deadline(self.deadline, read).await
    }

    /// A note, if the ring recorded another offset at that moment than the wearer's zone has.
    pub fn zone_disagreement(&self, moment: Moment) -> Option<String> {
        as_notes(
            oura_study::zone_disagreement(&self.source, &self.clock, moment),
            self.clock.today(),
        )
        .pop()
    }

    /// A reply's `source`, and its `sources` if it drew on two for `range`.
    pub fn sources(&self, range: Option<Days>) -> (&'static str, Vec<SourceDays>) {
        match self.source.drawn_on(range.unwrap_or(Days::ALL))[..] {
            [(only, _)] => (only.name(), Vec::new()),
            ref both => {
                let each = both.iter().map(|(kind, days)| SourceDays {
                    source: kind.name(),
                    days: (*days).into(),
                });
                (self.source.kind.name(), each.collect())
            }
        }
    }

    /// What a list must say of its source, and of what that lacks in `range`.
    pub fn source_notes(&self, range: Option<Days>) -> Vec<String> {
        as_notes(Caveat::of_source(&self.source, range), self.clock.today())
    }
}
