//! What went into the report beside the ring's readings, for its owner to check before they hand it
//! on.

use oura_analysis::Tagging;
use oura_core::Days;
use oura_core::phrases::some_of;
use oura_core::sanitise::tag;
use oura_study::{Disclosure, Loaded};

use crate::call::Call;

const MOST_NAMED: usize = 100;

pub(super) fn describe(
    call: &Call,
    loaded: &Loaded,
    disclosure: &Disclosure,
    range: Days,
) -> Vec<String> {
    let tagging = Tagging::new(&loaded.records, range);
    let tags = some_of(tagging.names().map(|(name, _)| tag(name)), MOST_NAMED);
    let columns = loaded.journal.fullest(range.widened(1, 0), usize::MAX);
    let columns = some_of(columns.iter().map(|column| column.metric.label), MOST_NAMED);
    let mut lines = Vec::new();
    if !tags.is_empty() {
        lines.push(format!("It may name these tags: {tags}."));
    }
    if !columns.is_empty() {
        lines.push(format!("It has these columns of your journal: {columns}."));
    }
    if disclosure.cycle {
        lines.push("It tells of your menstrual cycle.".to_owned());
    }
    let mut left_out = Vec::new();
    if disclosure.columns.is_empty() && !call.journal.columns.is_empty() {
        left_out.push("your journal (--journal)");
    }
    if !disclosure.private_tags {
        left_out.push("notes and tags on private matters (--private-tags)");
    }
    if !disclosure.cycle {
        left_out.push("any menstrual cycle (--cycle)");
    }
    if !left_out.is_empty() {
        lines.push(format!(
            "Left out until you ask: {}.",
            some_of(left_out, MOST_NAMED)
        ));
    }
    lines
}
