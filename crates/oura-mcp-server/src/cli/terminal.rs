//! Writing for a person: text stays text, and a closed pipe is no crash.

use std::io::{self, Write};

use super::Failure;
use crate::phrases::is_active;

/// `text` with every character that a terminal would act on spelt out.
pub(super) fn inert(text: &str) -> String {
    text.chars()
        .map(|each| if is_active(each) { each.escape_default().to_string() } else { each.to_string() })
        .collect()
}

fn inert_lines(text: &str) -> String {
    text.split('\n').map(inert).collect::<Vec<_>>().join("\n")
}

/// Writes `output` as it is. A reader that has had enough, such as `head`, is not an error.
pub(super) fn write(output: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(output).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Failed(format!("Cannot write the output: {error}.")))
        }
        _ => Ok(()),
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
