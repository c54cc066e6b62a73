//! The `completions` command: a completion script, from the same tables as the help and the tools.

use clap::builder::PossibleValuesParser;
use clap::{Command, ValueEnum};
use clap_complete::Shell;
use oura_source::SourceKind;
use oura_tools::Toolset;

use super::serving::Transport;
use super::{Failure, terminal};

pub(super) fn run(shell: Shell, command: Command) -> Result<(), Failure> {
    let name = command.get_name().to_owned();
    let mut command = with_values(command);
    let mut generate = |name: &str| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut command, name, &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    let script = match shell {
        // clap_complete spells a name with hyphens in two ways, and its script then finds no
        // subcommand.
        Shell::Bash => {
            let plain = name.replace('-', "_");
            generate(&plain).replace(&format!(" {plain}\n"), &format!(" {name}\n"))
        }
        Shell::Fish => generate(&name) + &fish_positionals(&command),
        _ => generate(&name),
    };
    terminal::write(script.as_bytes())
}

/// The parser takes any text for these, so that a wrong one gets an error of ours. A shell still
/// offers the right ones.
fn with_values(command: Command) -> Command {
    command
        .mut_subcommands(with_values)
        .mut_args(|arg| match arg.get_id().as_str() {
            "tool" => arg.value_parser(PossibleValuesParser::new(
                oura_tools::tools_of(&Toolset::ALL)
                    .into_iter()
                    .map(|tool| tool.name),
            )),
            "source" => arg.value_parser(SourceKind::ALL.map(SourceKind::name)),
            "toolsets" => arg.value_parser(Toolset::ALL.map(Toolset::name)),
            "transport" => arg.value_parser(values::<Transport>()),
            _ => arg,
        })
}

/// Without their help, in which an apostrophe would break the script for fish.
fn values<T: ValueEnum>() -> PossibleValuesParser {
    let values = T::value_variants().iter().filter_map(T::to_possible_value);
    PossibleValuesParser::new(values.map(|value| value.help(None::<&str>)))
}

/// For fish, clap_complete leaves out the values of positional arguments, such as the tools.
fn fish_positionals(command: &Command) -> String {
    let line = |subcommand: &Command| {
        let values = subcommand.get_positionals().next()?.get_possible_values();
        let values: Vec<&str> = values.iter().map(|value| value.get_name()).collect();
        let (program, name, values) = (command.get_name(), subcommand.get_name(), values.join(" "));
        let when = format!(
            "__fish_seen_subcommand_from {name}; and not __fish_seen_subcommand_from {values}"
        );
        (!values.is_empty())
            .then(|| format!("complete -c {program} -n \"{when}\" -f -a \"{values}\"\n"))
    };
    command.get_subcommands().filter_map(line).collect()
}
