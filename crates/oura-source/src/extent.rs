//! What a source knows and does not know. Tools ask these questions, and never which source they
//! have.

use jiff::civil::Date;
use oura_analysis::{Records, Route};
use oura_core::collection::{DAILY_ACTIVITY, SLEEP};
use oura_core::{Collection, Days, shift};
use oura_history::CycleRecords;
use oura_history::formats::CYCLE;

use super::{Export, Source, SourceError};
use crate::{Clock, Limit, Loan, Refusal, SourceKind, compute};

impl Source {
    /// The export, if `collection` is known only as far as that has it.
    fn export_of(&self, collection: &Collection) -> Option<&Export> {
        let spare = self
            .spare
            .as_ref()
            .filter(|spare| spare.loans.refusal_of(collection).is_some());
        self.export().or(spare.map(|spare| &spare.export))
    }

    /// The days whose sleep is from a Trends file.
    fn nights_of_trends(&self) -> Vec<Days> {
        let Some(spare) = &self.spare else {
            return self
                .export()
                .map(|export| export.coverage().in_trends(&SLEEP))
                .unwrap_or_default();
        };
        let (lent, trends) = (
            spare.loans.days_lent(&SLEEP),
            spare.export.coverage().in_trends(&SLEEP),
        );
        let both = trends
            .iter()
            .flat_map(|trends| lent.iter().map(|lent| lent.overlap(*trends)));
        both.filter(|days| days.count() > 0).collect()
    }

    /// Each source that the call has drawn on for `range`, with its days, the earlier first. It is
    /// empty unless the export has helped the API.
    pub fn drawn_on(&self, range: Days) -> Vec<(SourceKind, Days)> {
        let Some(spare) = &self.spare else {
            return Vec::new();
        };
        let [api, export] = spare.loans.spans(range);
        let Some(export) = export else {
            return Vec::new();
        };
        let mut both = vec![(SourceKind::Export, export)];
        both.extend(api.map(|days| (SourceKind::Api, days)));
        both.sort_by_key(|(_, days)| days.first);
        both
    }

    pub fn loan(&self, range: Days) -> Option<Loan> {
        self.spare.as_ref()?.loans.loan(range)
    }

    /// Whether the export would have helped, but is not of the person who is signed in.
    pub fn has_another_persons_export(&self) -> bool {
        self.spare
            .as_ref()
            .is_some_and(|spare| spare.loans.is_another_persons())
    }

    pub fn refusal(&self) -> Option<Refusal> {
        let spare = self.spare.as_ref()?;
        spare.loans.refusal(spare.export.span().last)
    }

    /// Why the API gave this call nothing at all, where the export was read in its place.
    pub fn total_failure(&self) -> Option<oura_api::Error> {
        self.spare.as_ref()?.loans.total_failure()
    }

    /// Why `collection` is known only as far as the export has it.
    pub fn refusal_of(&self, collection: &Collection) -> Option<SourceError> {
        self.spare
            .as_ref()?
            .loans
            .refusal_of(collection)
            .map(SourceError::Oura)
    }

    /// Whether there is an export that could answer, and the API has given this call nothing.
    pub fn may_need_its_spare(&self) -> bool {
        self.spare
            .as_ref()
            .is_some_and(|spare| !spare.loans.has_api_answered())
    }

    /// From the first record to the last measurement, for a source that has an end. Replies give it
    /// as `history`.
    pub fn history(&self) -> Option<Days> {
        Some(self.export()?.span())
    }

    /// The same, with any later tags.
    pub fn history_with_tags(&self) -> Option<Days> {
        Some(self.export()?.reach())
    }

    /// The days on which a lack of data is a gap in the wearer's.
    pub fn known_days(&self) -> Days {
        self.history().unwrap_or(Days::ALL)
    }

    /// Whether what is missing may still arrive from the ring.
    pub fn may_sync(&self) -> bool {
        self.export_of(&SLEEP).is_none()
    }

    /// How many days of heart rate to read at once, unless a range cannot be read in parts. Oura's
    /// pages of one part can only follow one another, so its parts are short.
    pub fn heart_rate_part_days(&self) -> Option<i64> {
        self.has_true_dates()
            .then_some(if self.export().is_some() { 30 } else { 6 })
    }

    /// Whether any sleep of `range` comes from a Trends file, which has neither stages over time
    /// nor naps.
    pub fn has_trends_sleep(&self, range: Days) -> bool {
        self.nights_of_trends()
            .iter()
            .any(|days| days.overlap(range).count() > 0)
    }

    /// From the first day for which `collection` is known to the last, unless it is known for all.
    pub fn extent(&self, collection: &Collection) -> Option<Days> {
        self.export_of(collection)?.coverage().extent(collection)
    }

    /// The days on which having no document of `collection` means that there was none.
    pub fn covered(&self, collection: &Collection) -> Vec<Days> {
        let Some(export) = self.export_of(collection) else {
            return vec![Days::ALL];
        };
        // Oura also writes a file without rows for what it has not exported.
        let has_rows = export.coverage().records(collection).is_some();
        if has_rows {
            export.coverage().covered(collection)
        } else {
            Vec::new()
        }
    }

    /// Fails if `collection` is known for not one of `days`, so that having none of it would mean
    /// nothing.
    pub fn require_covered(
        &self,
        collection: &'static Collection,
        days: Days,
    ) -> Result<(), SourceError> {
        let Some(export) = self.export_of(collection) else {
            return Ok(());
        };
        if export
            .coverage()
            .covered(collection)
            .iter()
            .any(|known| known.overlap(days).count() > 0)
        {
            return Ok(());
        }
        Err(SourceError::NotCovered {
            route: collection.route,
            days,
            end: export.span().last,
        })
    }

    /// What it lacks in `range`, of the routes that the call has read.
    pub fn limits(&self, range: Days) -> Vec<Limit> {
        self.export()
            .map(|export| export.limits(range))
            .unwrap_or_default()
    }

    /// What Oura's own cycle feature recorded, where the source has that.
    pub async fn cycle(&self) -> Result<CycleRecords, SourceError> {
        let has_cycle = |export: &&Export| {
            CYCLE
                .iter()
                .any(|each| export.coverage().records(each).is_some())
        };
        let Some(export) = self.export().filter(has_cycle) else {
            return Ok(CycleRecords::default());
        };
        let snapshot = export.snapshot.clone();
        Ok(compute::light(move || snapshot.cycle()).await??)
    }

    /// Records that have nothing yet, but know which days of `routes` the source speaks for. In an
    /// export, time stopped when it was made.
    pub fn empty_records(&self, clock: &Clock, routes: impl Iterator<Item = Route>) -> Records {
        let now = clock.zone.to_datetime(clock.now);
        let made = self.export().and_then(|export| {
            let is_last = |day: &Date| *day >= shift(export.span().last, -1);
            export.coverage().unfinished(&DAILY_ACTIVITY).find(is_last)
        });
        let mut records = Records::new(made.map_or(now, |day| day.at(12, 0, 0, 0).min(now)));
        records.leave_naps_unknown(self.nights_of_trends());
        for route in routes {
            if let Some(export) = self.export_of(route.collection()) {
                records.know_only(route, self.covered(route.collection()));
                records.leave_unfinished(route, export.coverage().unfinished(route.collection()));
            }
        }
        records
    }
}
