//! Writing for a person: text stays text, and a closed pipe is no crash.

use std::io::{self, Write};
use std::ops::ControlFlow;

use oura_core::sanitise::inert;

use super::Failure;

fn inert_lines(text: &str) -> String {
    text.split('\n').map(inert).collect::<Vec<_>>().join("\n")
}

/// Writes `output` as it is. A reader that has had enough, such as `head`, is not an error.
pub(super) fn write(output: &[u8]) -> Result<(), Failure> {
    try_write(output).map(drop).map_err(Failure::Failed)
}

/// The same, with the message alone as its error. It breaks if the reader has gone.
pub(super) fn try_write(output: &[u8]) -> Result<ControlFlow<()>, String> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(output).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(ControlFlow::Continue(())),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(ControlFlow::Break(())),
        Err(error) => Err(format!("Cannot write the output: {error}.")),
    }
}

/// Lines on standard output.
pub(super) fn say(text: &str) -> Result<(), Failure> {
    write(format!("{}\n", inert_lines(text)).as_bytes())
}

/// Lines on standard error, which an MCP client may well have closed.
pub(super) fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "{}", inert_lines(text));
}
