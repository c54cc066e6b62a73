//! The first promise: a program written against a release keeps working.
//!
//! Each release has a file of facts, one a line, that were observed on its own executable. This build must still show
//! every one of them, and may show more. No test rewrites such a file, and its digest below guards it against edits.

mod commands;
mod replies;
mod routes;
mod schemas;
mod stored;
mod variables;

use std::collections::BTreeSet;
use std::io::Write;

use sha2::{Digest, Sha256};

use crate::rig::Rig;

/// The commit of each release, its facts, and their SHA-256.
const RELEASES: [(&str, &str, &str); 2] = [
    ("b5ff83e", include_str!("b5ff83e.txt"), "d8e9a52a8bca2a88032569cddb427ccc0e40c572957479b1c283f3e76939b13f"),
    ("9beca59", include_str!("9beca59.txt"), "e365db1346683df7e2bd850a81592174af4919faffa20e8430c88f2a9c15cf05"),
];

/// Sentences that each begin with the name of their module.
type Facts = BTreeSet<String>;

#[track_caller]
fn assert_kept(topic: &str, observed: &Facts) {
    assert!(RELEASES.iter().any(|(_, facts, _)| facts.lines().any(|fact| fact.starts_with(topic))), "{topic}");
    for (commit, facts, _) in RELEASES {
        let promised = facts.lines().filter(|fact| fact.starts_with(topic));
        let broken: Vec<&str> = promised.filter(|fact| !observed.contains(*fact)).collect();
        assert!(broken.is_empty(), "this was so in the release {commit}, and must stay so:\n{}", broken.join("\n"));
    }
}

#[test]
fn the_facts_of_a_release_are_never_edited() {
    for (commit, facts, digest) in RELEASES {
        let found: String = Sha256::digest(facts).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(found, digest, "the facts of {commit} were edited. Restore them, and mend the code.");
    }
}

#[test]
fn released_tools_prompts_and_tables_take_what_they_took() {
    assert_kept("schema ", &schemas::observe(Rig::new()));
}

#[test]
fn released_replies_keep_their_fields_and_types() {
    assert_kept("reply ", &replies::observe(Rig::new()));
}

#[test]
fn released_commands_keep_their_flags() {
    assert_kept("command ", &commands::observe(Rig::new()));
}

#[test]
fn released_variables_are_still_read() {
    assert_kept("variable ", &variables::observe(Rig::new));
}

#[test]
fn released_routes_still_answer() {
    assert_kept("route ", &routes::observe(Rig::new()));
}

/// `docs/contributing/development.md` says how to run it.
#[test]
#[ignore = "it records the facts of a new release"]
fn record_a_release() {
    let [executable, path] =
        ["OURA_RECORD_EXECUTABLE", "OURA_RECORD_FILE"].map(|name| std::env::var(name).expect(name));
    let rig = || Rig::new().with_executable(&executable);
    let facts = [
        schemas::observe(rig()),
        replies::observe(rig()),
        commands::observe(rig()),
        routes::observe(rig()),
        variables::observe(rig),
    ];
    let mut file = std::fs::File::create_new(path).expect("a release is recorded once, in a new file");
    for fact in facts.iter().flatten() {
        writeln!(file, "{fact}").unwrap();
    }
}
