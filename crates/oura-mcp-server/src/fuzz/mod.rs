//! What the fuzzer feeds each of our parsers, and what must hold whatever it feeds them.
//!
//! An input goes through a whole tool wherever it can, since a value that parses can still break
//! what computes on it.

// A panic is how a finding is reported.
#![allow(clippy::unwrap_used, clippy::panic)]

mod arguments;
mod documents;
mod export;
mod journal;
mod redirect;
mod remote;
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

pub static TARGETS: [Target; 10] = [
    Target {
        name: "arguments",
        check: arguments::check,
        seeds: arguments::seeds,
    },
    Target {
        name: "tokens",
        check: tokens::check,
        seeds: tokens::seeds,
    },
    Target {
        name: "redirect",
        check: redirect::check,
        seeds: redirect::seeds,
    },
    Target {
        name: "documents",
        check: documents::check,
        seeds: documents::seeds,
    },
    Target {
        name: "rows",
        check: export::check_rows,
        seeds: export::files,
    },
    Target {
        name: "import",
        check: export::check_import,
        seeds: export::exports,
    },
    Target {
        name: "journal",
        check: journal::check,
        seeds: journal::seeds,
    },
    Target {
        name: "log",
        check: journal::check_log,
        seeds: journal::logs,
    },
    Target {
        name: "oauth",
        check: remote::check_request,
        seeds: remote::requests,
    },
    Target {
        name: "grants",
        check: remote::check_setup,
        seeds: remote::setups,
    },
];

/// JSON values at the edges, which flipping bytes would seldom come upon. Without their quotes they
/// are also the fuzzer's dictionary.
pub const EXTREMES: [&str; 30] = [
    "null",
    "true",
    "[]",
    "{}",
    "0",
    "-1",
    "255",
    "1e-320",
    "1e-9",
    "1e9",
    "1e18",
    "1e200",
    "1.7e308",
    "-1.7e308",
    "9223372036854775807",
    "-9223372036854775808",
    r#""""#,
    r#""9""#,
    r#""long_sleep""#,
    r#""\u001b[2J<b>\u202e""#,
    r#""9999-12-31""#,
    r#""-009999-01-01""#,
    r#""2015-01-01""#,
    r#""9999-12-30T23:59:60-25:59""#,
    r#""9999-12-28T23:00:00+25:59""#,
    r#""-009999-01-04T00:00:00-25:59""#,
    r#""1970-01-01T00:00:00Z""#,
    r#""2026-06-15T03:00:00.999999999+14:00""#,
    r#""2026-06-14T03:00:00""#,
    r#""2027-06-15T07:00:00-12:00""#,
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
                assert!(
                    (target.check)(&seed),
                    "{}: {}",
                    target.name,
                    String::from_utf8_lossy(&seed)
                );
            }
            assert!(!(target.check)(b""), "{}", target.name);
        }
    }
}
