//! The `completions` command: a completion script, from the same tables as the help and the tools.

use clap::builder::PossibleValuesParser;
use clap::{Command, ValueEnum};
use clap_complete::Shell;

use super::{Failure, terminal};
use crate::settings::{SourceKind, Transport};
use crate::tools;

pub(super) fn run(shell: Shell, command: Command) -> Result<(), Failure> {
    let name = command.get_name().to_owned();
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut with_values(command), name, &mut script);
    terminal::write(&script)
}

/// The parser takes any text for these, so that a wrong one gets an error of ours. A shell should still offer the right ones.
fn with_values(command: Command) -> Command {
    command.mut_subcommands(with_values).mut_args(|arg| match arg.get_id().as_str() {
        "tool" => arg.value_parser(PossibleValuesParser::new(tools::all().iter().map(|tool| tool.name))),
        "source" => arg.value_parser(values::<SourceKind>()),
        "transport" => arg.value_parser(values::<Transport>()),
        _ => arg,
    })
}

fn values<T: ValueEnum>() -> PossibleValuesParser {
    PossibleValuesParser::new(T::value_variants().iter().filter_map(T::to_possible_value))
}
