//! The names of files and folders that are never opened, whatever else the name says.

use super::table::squashed;

/// Anywhere in a name, since Oura runs words together.
#[rustfmt::skip]
const WHEREABOUTS_AND_MONEY: [&str; 9] =
    ["location", "gps", "contact", "address", "payment", "billing", "invoice", "subscription", "transaction"];
/// Likewise, unless it is a Trends file that its owner has named after what they were looking into.
#[rustfmt::skip]
const OTHER_PRIVATE_MATTERS: [&str; 20] = [
    "contracept", "birthcontrol", "fertil", "ovulat", "pregnan", "menstru", "periodstart", "periodend", "cycle",
    "medicat", "meal", "glucose", "labresult", "labtest", "laborator", "bloodtest", "bloodwork", "route", "login",
    "glp",
];
/// Only as the first word of a name.
const ACCOUNT_WORDS: [&str; 5] = ["account", "profile", "personal", "order", "purchase"];

pub(super) fn is_private_file(stem: &str) -> bool {
    let name = squashed(stem).replace("bicycle", "");
    WHEREABOUTS_AND_MONEY.iter().any(|word| stem.contains(word))
        || ACCOUNT_WORDS.iter().any(|word| stem.starts_with(word))
        || (OTHER_PRIVATE_MATTERS.iter().any(|word| name.contains(word))
            && !name.contains("trends"))
}

/// People also give names such as `Personal` to a folder of their own, and then it
/// `holds_an_export`.
pub(super) fn is_private_folder(name: &str, holds_an_export: bool) -> bool {
    let name = squashed(name);
    let is_called = |word: &&str| *word == name || *word == name.trim_end_matches('s');
    WHEREABOUTS_AND_MONEY.iter().any(is_called)
        || (ACCOUNT_WORDS.iter().any(is_called) && !holds_an_export)
}
