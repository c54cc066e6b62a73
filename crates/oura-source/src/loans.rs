//! What one call has taken from the export while its source was the API.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use oura_api::Error;
use oura_core::{Collection, Days};
use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct Loans(Mutex<Ledger>);

#[derive(Default)]
struct Ledger {
    /// The days that each source spoke for, on any route.
    of_api: BTreeSet<Date>,
    of_export: BTreeSet<Date>,
    /// The routes that the export filled in or spared the API, each with its days.
    lent: BTreeMap<&'static str, BTreeSet<Date>>,
    /// The routes that the API failed to give, and that the export gave as far as it has them.
    refused: BTreeMap<&'static str, Error>,
    has_api_answered: bool,
    /// The API's nights showed this of the export, which then lent nothing.
    is_another_persons: bool,
}

/// Days of some routes that came from the export.
#[derive(Clone, Debug)]
pub struct Loan {
    pub routes: Vec<&'static str>,
    pub days: Vec<Days>,
}

/// Routes that are known only as far as the export has them.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub routes: Vec<&'static str>,
    pub error: Error,
    pub export_end: Date,
}

impl Loans {
    pub fn note_api(&self, days: impl IntoIterator<Item = Date>) {
        let mut ledger = self.0.lock();
        ledger.has_api_answered = true;
        ledger.of_api.extend(days);
    }

    pub fn note_export(&self, collection: &Collection, days: impl IntoIterator<Item = Date>) {
        let days = BTreeSet::from_iter(days);
        let mut ledger = self.0.lock();
        ledger.of_export.extend(&days);
        ledger
            .lent
            .entry(collection.route)
            .or_default()
            .extend(days);
    }

    /// `days` are those that the export has in its place.
    pub fn note_refusal(
        &self,
        collection: &Collection,
        error: Error,
        days: impl IntoIterator<Item = Date>,
    ) {
        let mut ledger = self.0.lock();
        ledger.of_export.extend(days);
        ledger.refused.insert(collection.route, error);
    }

    pub fn note_another_person(&self) {
        let mut ledger = self.0.lock();
        ledger.has_api_answered = true;
        ledger.is_another_persons = true;
    }

    pub fn is_another_persons(&self) -> bool {
        self.0.lock().is_another_persons
    }

    pub fn refusal_of(&self, collection: &Collection) -> Option<Error> {
        self.0.lock().refused.get(collection.route).cloned()
    }

    pub fn has_api_answered(&self) -> bool {
        self.0.lock().has_api_answered
    }

    pub fn days_lent(&self, collection: &Collection) -> Vec<Days> {
        let ledger = self.0.lock();
        match ledger.refused.contains_key(collection.route) {
            true => vec![Days::ALL],
            false => Days::runs(
                ledger
                    .lent
                    .get(collection.route)
                    .into_iter()
                    .flatten()
                    .copied(),
            ),
        }
    }

    /// Why the API gave nothing at all, if the export hid that.
    pub fn total_failure(&self) -> Option<Error> {
        let ledger = self.0.lock();
        ledger
            .refused
            .values()
            .next()
            .filter(|_| !ledger.has_api_answered)
            .cloned()
    }

    /// From the first of the API's days within `range` to the last, and the same for the export.
    pub fn spans(&self, range: Days) -> [Option<Days>; 2] {
        let ledger = self.0.lock();
        [&ledger.of_api, &ledger.of_export].map(|days| {
            days.iter()
                .filter(|day| range.contains(**day))
                .map(|day| Days::single(*day))
                .reduce(Days::hull)
        })
    }

    pub fn loan(&self, range: Days) -> Option<Loan> {
        let ledger = self.0.lock();
        let (mut routes, mut all) = (Vec::new(), BTreeSet::new());
        for (route, days) in &ledger.lent {
            let within = Vec::from_iter(days.iter().copied().filter(|day| range.contains(*day)));
            routes.extend((!within.is_empty()).then_some(*route));
            all.extend(within);
        }
        (!routes.is_empty()).then(|| Loan {
            routes,
            days: Days::runs(all),
        })
    }

    pub fn refusal(&self, export_end: Date) -> Option<Refusal> {
        let ledger = self.0.lock();
        Some(Refusal {
            error: ledger.refused.values().next()?.clone(),
            routes: ledger.refused.keys().copied().collect(),
            export_end,
        })
    }
}
