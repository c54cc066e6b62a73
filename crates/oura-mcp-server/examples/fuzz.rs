//! libFuzzer around one of the crate's fuzz targets. `checks/fuzz` builds and runs it.

#![no_main]
#![allow(clippy::expect_used)]

use std::path::PathBuf;
use std::sync::LazyLock;

use oura_mcp_server::fuzz::{EXTREMES, TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("OURA_FUZZ_TARGET").unwrap_or_default();
    TARGETS
        .iter()
        .find(|target| target.name == name)
        .expect("OURA_FUZZ_TARGET must name a target")
});

/// Writes the seeds and the dictionary, before libFuzzer looks for them.
fn prepare() {
    let Some(folder) = std::env::var_os("OURA_FUZZ_FOLDER").map(PathBuf::from) else {
        return;
    };
    let write = |name: String, bytes| {
        std::fs::write(folder.join(name), bytes).expect("the folder must be writable")
    };
    (TARGET.seeds)()
        .into_iter()
        .enumerate()
        .for_each(|(index, seed)| write(format!("corpus/seed-{index}"), seed));
    let words = EXTREMES
        .iter()
        .map(|value| value.trim_matches('"'))
        .filter(|word| !word.is_empty());
    write(
        "dictionary".to_owned(),
        words
            .map(|word| format!("{word:?}\n"))
            .collect::<String>()
            .into(),
    );
}

libfuzzer_sys::fuzz_target!(init: prepare(), |input: &[u8]| {
    (TARGET.check)(input);
});
