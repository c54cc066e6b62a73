//! The tags that stay out of a page for others until their owner asks for them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::words;
use crate::records::Tag;
use crate::{LEAST_NIGHTS, Records};

/// The starts of words. To keep too much out of a page does less harm than to let one of these in.
#[rustfmt::skip]
const PRIVATE_STARTS: &[&str] = &[
    "sex", "masturb", "porn", "orgasm", "intima", "intercourse", "libido", "erecti", "viagra", "cialis", "hookup",
    "drug", "cannabi", "marijuana", "cocain", "ecstasy", "ketamin", "psilocyb", "shroom", "psychedel", "microdos",
    "opioid", "heroin", "amphetamin", "abortion", "miscarr", "suicid", "selfharm", "psychiat", "psychother",
    "antidepress", "antipsychot", "benzo", "xanax", "valium", "sertralin", "zoloft", "prozac", "fluoxetin", "lexapro",
    "adderall", "ritalin", "contracep", "condom", "planb", "morningafter", "birthcontrol", "madelove", "makinglove",
];
#[rustfmt::skip]
const PRIVATE_WORDS: &[&str] = &[
    "affair", "weed", "thc", "cbd", "edible", "edibles", "stoned", "mdma", "lsd", "meth", "ivf", "hiv", "std", "sti",
];

/// A tag that is only a comment is a note in its owner's words, unless they use it as a name, night
/// after night. A note that tells of a habit such as alcohol still counts, under that habit's name.
fn fit_to_show(tags: &[Arc<Tag>]) -> Vec<Arc<Tag>> {
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for tag in tags {
        *uses.entry(&tag.name).or_default() += 1;
    }
    let mut shown = Vec::new();
    for tag in tags {
        let is_note = tag.is_only_a_comment && uses[tag.name.as_str()] < LEAST_NIGHTS;
        if is_note || is_private(&tag.name) {
            shown.extend(
                words::families(&tag.name)
                    .into_iter()
                    .map(|family| Arc::new(tag.renamed(family))),
            );
        } else {
            shown.push(tag.clone());
        }
    }
    shown
}

fn is_private(name: &str) -> bool {
    let words = words::words(name);
    let is_telling = |word: &str| {
        PRIVATE_WORDS.contains(&word) || PRIVATE_STARTS.iter().any(|start| word.starts_with(start))
    };
    name.contains('@') || words.iter().any(|word| is_telling(word)) || is_telling(&words.concat())
}

impl Records {
    /// Leaves out what its owner might not show others: tags about sex, drugs and the like, and the
    /// text of notes.
    pub fn discard_private_tags(&mut self) {
        self.tags = fit_to_show(&self.tags);
    }
}
