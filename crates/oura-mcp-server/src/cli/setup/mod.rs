//! The `setup` command: add this server to an MCP client's configuration, and leave all else in it alone.

mod client;
mod entry;
mod file;
mod json;
mod syntax;
mod toml;

use std::path::{Path, PathBuf};

use clap::Args;

use super::Failure;
use super::terminal::{say, warn};
use crate::advice::Login;
use crate::settings::{DataFlags, Settings, SourceKind};
use client::Client;
use entry::{Entry, Plan};
use file::ConfigFile;

#[derive(Args)]
#[command(after_help = "Example:\n  oura-mcp-server setup claude-desktop --demo")]
pub(super) struct Options {
    /// The client to set up
    #[arg(value_enum, ignore_case = true)]
    client: Client,
    /// Print the entry to paste, and change nothing
    #[arg(long)]
    print: bool,
    /// The file to change, such as a project's [default: the client's file for all projects]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The server's name in the client [default: oura]
    #[arg(long, value_parser = plain_name)]
    name: Option<String>,
    /// Take the place of another server that has this name
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    data: DataFlags,
}

/// Clients put the name in front of each tool's, where models accept only these characters.
fn plain_name(name: &str) -> Result<String, &'static str> {
    let plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    plain.then(|| name.to_owned()).ok_or("use only letters, digits, - and _")
}

/// `leading` are the flags that stood before the word `setup`.
pub(super) fn run(options: Options, leading: DataFlags) -> Result<(), Failure> {
    let Options { client, print, config, name, replace, data } = options;
    let data = data.or(leading);
    // A setting with which the server would not start is refused now, where it can be seen.
    let source = Settings::resolve(&data)?.source;
    let entry = Entry::new(client, &data)?;
    let snippet = client.syntax().edit("", &entry.alone(name.as_deref())).map_err(Failure::Failed)?;
    let path = config.and_then(|path| std::path::absolute(path).ok()).or_else(|| client.file());
    if print {
        path.inspect(|path| warn(&format!("For {}, merge this into {}:", client.title(), path.display())));
        return say(snippet.trim());
    }
    let path =
        path.ok_or_else(|| Failure::Failed("There is no home folder. Name the file with --config.".to_owned()))?;
    match install(client, &path, |configuration| entry.plan(configuration, name.as_deref(), replace)) {
        Ok((plan, _)) if plan.changes.is_empty() => {
            say(&format!("`{}` is already set up in {}. Nothing was changed.", plan.name, path.display()))
        }
        Ok((Plan { name, updates, .. }, backup)) => {
            let (verb, preposition) = if updates { ("Updated", "in") } else { ("Added", "to") };
            let variables = entry.variables().join(", ");
            let lines = [
                Some(format!("{verb} `{name}` {preposition} {}", path.display())),
                backup.map(|backup| format!("The file as it was: {}", backup.display())),
                (!variables.is_empty()).then(|| format!("It passes on these settings of your shell: {variables}.")),
                Some(format!("Restart {} to load it.", client.title())),
                Some(match source {
                    SourceKind::Api => format!("If you have not signed in yet, run `{Login}`."),
                    other => {
                        format!("It serves the {0}. For your own data, run this again without the {0}.", other.name())
                    }
                }),
            ];
            lines.iter().flatten().try_for_each(|line| say(line))
        }
        Err(reason) => {
            warn(&format!("error: {} was not changed, because {reason}.", path.display()));
            warn("To add the server by hand, merge this into it:");
            say(snippet.trim()).and(Err(Failure::Reported))
        }
    }
}

/// Gives the plan that it carried out, and the backup if one was needed.
fn install(
    client: Client,
    path: &Path,
    plan: impl FnOnce(&serde_json::Value) -> Result<Plan, String>,
) -> Result<(Plan, Option<PathBuf>), String> {
    let file = ConfigFile::read(path)?;
    let plan = plan(&client.syntax().read(&file.text)?)?;
    let backup = match plan.changes.is_empty() {
        true => None,
        false => file.replace(&client.syntax().edit(&file.text, &plan.changes)?)?,
    };
    Ok((plan, backup))
}
