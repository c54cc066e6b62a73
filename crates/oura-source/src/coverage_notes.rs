//! What a reply must say of the days that an export does not speak for, or speaks for only in part.

use jiff::civil::Date;
use oura_core::collection::{DAILY_ACTIVITY, DAILY_STRESS, REST_MODE_PERIOD, SLEEP};
use oura_core::phrases::{dates, listed, some_of};
use oura_core::{Collection, Days, days_between};
use oura_history::{LONGEST_GAP_DAYS, is_occasional};

use super::Export;

/// The files of one export begin and end a day or two apart.
const RAGGED_DAYS: i64 = 2;

fn holds(stretches: &[Days], day: Date) -> bool {
    stretches.iter().any(|days| days.contains(day))
}

impl Export {
    /// On `range`, and the routes that the call has read.
    pub(super) fn notes(&self, range: Days) -> Vec<String> {
        let (span, read, coverage) = (self.span(), self.routes_read(), self.coverage());
        let outside = if range.first > self.reach().last {
            Some(format!(
                "All of these days are after it ends: ask for dates up to {}, or import a newer export.",
                span.last
            ))
        } else {
            (range.first < span.first).then(|| format!("The export begins on {}.", span.first))
        };
        let bare = listed(
            read.iter()
                .filter(|each| coverage.records(each).is_none())
                .map(|each| each.route),
            "or",
        );
        let bare = (!bare.is_empty())
            .then(|| format!("The export has not one row of {bare}: either there never was any, or Oura left it out."));
        let growing = read
            .iter()
            .filter(|each| [&DAILY_ACTIVITY, &DAILY_STRESS].contains(each));
        let unfinished = growing
            .flat_map(|each| coverage.unfinished(each))
            .filter(|day| range.contains(*day));
        let unfinished = dates(unfinished.collect::<std::collections::BTreeSet<_>>());
        let unfinished = (!unfinished.is_empty()).then(|| {
            format!(
                "An export was made before {unfinished} had ended, so those totals are too low."
            )
        });
        // Only a list of those periods has the field.
        let resting = (read == [&REST_MODE_PERIOD])
            .then(|| "A null end_day means still on when the export was made.".into());
        [
            outside,
            self.lacking(range),
            bare,
            unfinished,
            self.trends_note(range),
            resting,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// A sentence, if within the history's span there are days of `range` that no export of a route
    /// read speaks for.
    pub(super) fn lacking(&self, range: Days) -> Option<String> {
        let span = self.span();
        let ragged = if span.count() > 4 * RAGGED_DAYS {
            RAGGED_DAYS
        } else {
            0
        };
        let inside = range.overlap(span.widened(-ragged, -ragged));
        let uncovered = |collection: &&Collection| {
            let mut covered = self.coverage().covered(collection);
            // A daily file's short gaps are days without the ring, which the reply reports as such.
            if !is_occasional(collection) {
                let pairs = covered.windows(2).filter(|pair| {
                    days_between(pair[0].last, pair[1].first) <= LONGEST_GAP_DAYS + 1
                });
                let bridges: Vec<Days> = pairs.map(|pair| pair[0].hull(pair[1])).collect();
                covered = covered
                    .iter()
                    .map(|days| days.widened(RAGGED_DAYS, RAGGED_DAYS))
                    .chain(bridges)
                    .collect();
            }
            inside.iter().find(|day| !holds(&covered, *day))?;
            let exactly = if is_occasional(collection) {
                covered
            } else {
                self.coverage().covered(collection)
            };
            let runs = Days::runs(
                range
                    .overlap(span)
                    .iter()
                    .filter(|day| !holds(&exactly, *day)),
            );
            let longest = runs.iter().map(|run| run.count()).max()?;
            let telling = runs.into_iter().filter(|run| {
                is_occasional(collection) || run.count() >= longest.min(LONGEST_GAP_DAYS)
            });
            Some(format!("{} for {}", collection.route, some_of(telling, 3)))
        };
        let lacking = some_of(self.routes_read().iter().filter_map(uncovered), 3);
        (!lacking.is_empty()).then(|| format!("The export has no {lacking}: unknown, not none."))
    }

    /// Whether any of `range` comes from a Trends file.
    pub(super) fn is_of_trends(&self, collection: &Collection, range: Days) -> bool {
        self.coverage()
            .in_trends(collection)
            .iter()
            .any(|days| days.overlap(range).count() > 0)
    }

    fn trends_note(&self, range: Days) -> Option<String> {
        let read: Vec<_> = self
            .routes_read()
            .into_iter()
            .filter(|each| self.is_of_trends(each, range))
            .collect();
        let telling = read.iter().find(|each| ***each == SLEEP).or(read.first())?;
        let (hull, full) = (
            self.coverage()
                .in_trends(telling)
                .into_iter()
                .reduce(Days::hull)?,
            self.coverage().in_full(telling),
        );
        let days = dates(hull.overlap(range).iter().filter(|day| !holds(&full, *day)));
        let sleep = if **telling == SLEEP {
            " one sleep a day, no naps and"
        } else {
            ""
        };
        Some(format!(
            "Data for {days} is from a Trends file, which has{sleep} no time series."
        ))
    }
}
