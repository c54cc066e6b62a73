//! libFuzzer around one of the crate's fuzz targets. `checks/fuzz` builds and runs it.

#![no_main]
#![allow(clippy::expect_used)]

use std::path::PathBuf;
use std::sync::LazyLock;

use oura_mcp_server::fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("OURA_FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("OURA_FUZZ_TARGET must name a target")
});

fn plant_seeds() {
    let Some(corpus) = std::env::var_os("OURA_FUZZ_CORPUS").map(PathBuf::from) else { return };
    for (index, seed) in (TARGET.seeds)().into_iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{index}")), seed).expect("the corpus must be writable");
    }
}

libfuzzer_sys::fuzz_target!(init: plant_seeds(), |input: &[u8]| {
    (TARGET.check)(input);
});
