//! The first promise: a program written against a release keeps working.
//!
//! Each release has a file of facts, one a line, about the names that its user docs show. They were
//! observed on its own executable. This build must still show every one of them, and may show more.

mod commands;
mod replies;
mod routes;
mod schemas;
mod stored;
mod variables;

use std::collections::BTreeSet;
use std::io::Write;

use oura_testing::Rig;

use crate::rig::OTHER_EXECUTABLE;

/// The commit of each release, and its facts.
const RELEASES: [(&str, &str); 2] = [
    ("b5ff83e", include_str!("b5ff83e.txt")),
    ("9beca59", include_str!("9beca59.txt")),
];

/// Sentences that each begin with the name of their module.
type Facts = BTreeSet<String>;

#[track_caller]
fn assert_kept(topic: &str, observed: &Facts) {
    assert!(
        RELEASES
            .iter()
            .any(|(_, facts)| facts.lines().any(|fact| fact.starts_with(topic))),
        "{topic}"
    );
    for (commit, facts) in RELEASES {
        let promised = facts.lines().filter(|fact| fact.starts_with(topic));
        let broken: Vec<&str> = promised.filter(|fact| !observed.contains(*fact)).collect();
        assert!(
            broken.is_empty(),
            "this was so in the release {commit}, and must stay so:\n{}",
            broken.join("\n")
        );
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
    let path = std::env::var("OURA_RECORD_FILE").expect("OURA_RECORD_FILE");
    assert!(
        std::env::var_os(OTHER_EXECUTABLE).is_some(),
        "set {OTHER_EXECUTABLE}"
    );
    let facts = [
        schemas::observe(Rig::new()),
        replies::observe(Rig::new()),
        commands::observe(Rig::new()),
        routes::observe(Rig::new()),
        variables::observe(Rig::new),
    ];
    let mut file =
        std::fs::File::create_new(path).expect("a release is recorded once, in a new file");
    for fact in facts.iter().flatten() {
        writeln!(file, "{fact}").unwrap();
    }
}
