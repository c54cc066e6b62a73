//! Packs the executable's relocations where this machine can link and load that, as Linux can from
//! glibc 2.36.
//!
//! The loader reads every one at start-up, and unpacked they are 0.8 MiB of the idle server's
//! memory.

use std::env::{var, var_os};
use std::path::PathBuf;
use std::process::Command;

const FLAG: &str = "-Wl,-z,pack-relative-relocs";

/// Links an empty program so, and runs it.
fn works() -> Option<bool> {
    let folder = PathBuf::from(var_os("OUT_DIR")?);
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    std::fs::write(&source, "fn main() {}").ok()?;
    let mut rustc = Command::new(var_os("RUSTC")?);
    rustc
        .arg(source)
        .arg("-o")
        .arg(&program)
        .arg(format!("-Clink-arg={FLAG}"));
    rustc.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(
        var("CARGO_ENCODED_RUSTFLAGS")
            .ok()?
            .split('\x1f')
            .filter(|flag| !flag.is_empty()),
    );
    Some(
        rustc.output().ok()?.status.success()
            && Command::new(program).output().ok()?.status.success(),
    )
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native_linux = var("TARGET")
        .is_ok_and(|target| target.ends_with("linux-gnu") && var("HOST") == Ok(target));
    if is_native_linux && works() == Some(true) {
        println!("cargo::rustc-link-arg-bins={FLAG}");
    }
}
