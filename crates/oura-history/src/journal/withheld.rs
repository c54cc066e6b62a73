//! Keeps an ignored column out of every answer when its heading is changed. While one is missing,
//! any column that the file did not have when it was linked may be that one under another name.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::names::Name;
use super::options::{KnownColumns, Named, Options};

pub(super) const REASON: &str = "it may be a column that --ignore names and that is now missing. Link the file again \
    with `journal add`, and name what is to be ignored now";

impl KnownColumns {
    /// Nothing, if no column is to be ignored.
    pub(super) fn of(sheets: &[&[Name]], options: &Options) -> Option<Self> {
        if options.ignore.is_empty() {
            return None;
        }
        let ignored = Named::by(&options.ignore);
        let mut known = Self::default();
        for names in sheets {
            let (left_out, others): (Vec<&Name>, Vec<&Name>) =
                names.iter().partition(|name| ignored.has(name));
            known.ignored += BTreeSet::from_iter(left_out.iter().map(|name| &name.name)).len();
            known.digests.extend(others.into_iter().map(digest));
        }
        Some(known)
    }

    pub(super) fn has(&self, name: &Name) -> bool {
        self.digests.contains(&digest(name))
    }
}

/// The only columns that may be read, if an ignored one is missing. A link that has no record of
/// them allows none.
pub(super) fn all_but(
    options: &Options,
    now: Option<&KnownColumns>,
    unmatched: &[(&'static str, String)],
) -> Option<KnownColumns> {
    let linked = options.known_columns.as_ref();
    let has_fewer = linked
        .zip(now)
        .is_some_and(|(linked, now)| now.ignored < linked.ignored);
    let lacks_one = unmatched
        .iter()
        .any(|(_, value)| options.ignore.contains(value));
    (has_fewer || lacks_one).then(|| linked.cloned().unwrap_or_default())
}

fn digest(name: &Name) -> String {
    Sha256::digest(&name.name)
        .iter()
        .take(8)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
