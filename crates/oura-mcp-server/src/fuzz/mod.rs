//! What the fuzzer feeds each of our parsers, and what must hold whatever it feeds them.
//!
//! An input goes through a whole tool wherever it can, since a value that parses can still break what computes on it.

// A panic is how a finding is reported.
#![allow(clippy::unwrap_used, clippy::panic)]

mod arguments;
mod documents;
mod export;
mod redirect;
mod scene;
mod tokens;
mod verdict;

pub struct Target {
    pub name: &'static str,
    /// Panics on a finding, and otherwise says whether the input was accepted.
    pub check: fn(&[u8]) -> bool,
    /// Inputs that are accepted, for the fuzzer to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub static TARGETS: [Target; 6] = [
    Target { name: "arguments", check: arguments::check, seeds: arguments::seeds },
    Target { name: "tokens", check: tokens::check, seeds: tokens::seeds },
    Target { name: "redirect", check: redirect::check, seeds: redirect::seeds },
    Target { name: "documents", check: documents::check, seeds: documents::seeds },
    Target { name: "rows", check: export::check_rows, seeds: export::files },
    Target { name: "import", check: export::check_import, seeds: export::exports },
];

/// The first line, which chooses what to do, and the rest.
fn headed(input: &[u8]) -> Option<(&str, &[u8])> {
    let end = input.iter().position(|byte| *byte == b'\n')?;
    Some((str::from_utf8(&input[..end]).ok()?, &input[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::TARGETS;

    /// A seed that is refused at the door would leave all that lies behind it unfuzzed.
    #[test]
    fn every_seed_is_accepted_and_an_empty_input_is_not() {
        for target in &TARGETS {
            for seed in (target.seeds)() {
                assert!((target.check)(&seed), "{}: {}", target.name, String::from_utf8_lossy(&seed));
            }
            assert!(!(target.check)(b""), "{}", target.name);
        }
    }
}
