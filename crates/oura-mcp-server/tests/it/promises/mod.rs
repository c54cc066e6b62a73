//! The first promise: a program written against a release keeps working.
//!
//! Each release has a file of facts, one a line, that were observed on its own executable. This build must still show
//! every one of them, and may show more. No test rewrites such a file, and its digest below guards it against edits.

mod commands;
mod replies;
mod schemas;
mod variables;

use std::collections::BTreeSet;
use std::io::Write;

use sha2::{Digest, Sha256};

use crate::rig::Rig;

/// The commit of each release, its facts, and their SHA-256.
const RELEASES: [(&str, &str, &str); 1] =
    [("b5ff83e", include_str!("b5ff83e.txt"), "d8e9a52a8bca2a88032569cddb427ccc0e40c572957479b1c283f3e76939b13f")];

/// Sentences that each begin with the name of their module.
type Facts = BTreeSet<String>;

#[track_caller]
fn assert_kept(topic: &str, observed: &Facts) {
    for (commit, facts, _) in RELEASES {
        let promised: Vec<&str> = facts.lines().filter(|fact| fact.starts_with(topic)).collect();
        assert!(!promised.is_empty(), "{commit} has no facts on {topic}");
        let broken: Vec<&str> = promised.into_iter().filter(|fact| !observed.contains(*fact)).collect();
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

/// `docs/contributing/development.md` says how to run it.
#[test]
#[ignore = "it records the facts of a new release"]
fn record_a_release() {
    let [executable, path] =
        ["OURA_RECORD_EXECUTABLE", "OURA_RECORD_FILE"].map(|name| std::env::var(name).expect(name));
    let rig = || Rig::new().with_executable(&executable);
    let facts = [schemas::observe(rig()), replies::observe(rig()), commands::observe(rig()), variables::observe(rig)];
    let mut file = std::fs::File::create_new(path).expect("a release is recorded once, in a new file");
    for fact in facts.iter().flatten() {
        writeln!(file, "{fact}").unwrap();
    }
}

/// An array's length is part of its type, which `cargo-semver-checks` does not compare. This fails to compile.
#[test]
fn released_arrays_keep_their_types() {
    use oura_analysis::{Grouping, Metric, Need, Night, Schedule, SleepPattern, SleepPeriod, Stage, Tagging};

    let _: [&oura_api::Collection; 17] = oura_api::collection::ALL;
    let _: [&str; 11] = oura_api::SCOPES;
    let _: [&Metric; 8] = oura_analysis::RECOVERY_METRICS;
    let _: [&str; 7] = oura_analysis::WEEKDAYS;
    let _: [Grouping; 5] = Grouping::ALL;
    let _: [Stage; 4] = Stage::ALL;
    let _: [&str; 5] = SleepPeriod::FIELDS;
    let _: [[Need; 1]; 2] = [Night::NEEDS, Schedule::NEEDS];
    let _: [[Need; 2]; 2] = [SleepPattern::NEEDS, Tagging::NEEDS];
    let _: [&str; 3] = oura_sim::Wearer::SERIES;
    let _: fn() -> [(u16, String); 2] = oura_chart::web_fonts;
    let metrics: [&Metric; 29] = oura_analysis::METRICS;
    // Programs may index it, and SQL's `days` has always had its order.
    for (place, metric) in (1..).zip(metrics) {
        let fact = format!("schema table days column {place} is {} REAL", metric.name);
        assert!(RELEASES[0].1.lines().any(|released| released == fact), "{fact}");
    }
}
