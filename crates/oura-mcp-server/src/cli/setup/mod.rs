//! The `setup` command: add this server to an MCP client's configuration, and leave all else in it
//! alone.

mod array;
mod change;
mod client;
mod entry;
mod file;
mod json;
mod plan;
mod syntax;
mod toml;

use std::path::{Path, PathBuf};

use clap::Args;
use oura_source::SourceKind;
use oura_words::advice::{IMPORT, Login};
use serde_json::{Value, json};

use super::Failure;
use super::terminal::{say, warn};
use crate::settings::DataFlags;
use client::Client;
use entry::{DEFAULT_NAME, Entry};
use file::ConfigFile;
use plan::Plan;

#[derive(Args)]
#[command(after_help = "Example:\n  oura-mcp-server setup claude-desktop --demo")]
pub(super) struct Options {
    /// The client to set up
    #[arg(value_enum, ignore_case = true)]
    client: Client,
    /// Also let the chat add to your log of habits and symptoms
    #[arg(long)]
    log: bool,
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
    let plain = !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    plain
        .then(|| name.to_owned())
        .ok_or("use only letters, digits, - and _")
}

/// `leading` are the flags that stood before the word `setup`.
pub(super) fn run(options: Options, leading: DataFlags) -> Result<(), Failure> {
    let Options {
        client,
        log,
        print,
        config,
        name,
        replace,
        data,
    } = options;
    let (data, client) = (data.or(leading), client.for_file(config.as_deref()));
    // A setting with which the server would not start is refused now, where it can be seen.
    let source = data.resolve()?.source.kind();
    let entry = Entry::new(client, &data, log)?;
    let alone = entry.changes(name.as_deref().unwrap_or(DEFAULT_NAME), &Value::Null);
    let snippet = client
        .syntax()
        .edit("", json!({}), &alone)
        .map_err(Failure::Failed)?;
    let path = config
        .and_then(|path| std::path::absolute(path).ok())
        .or_else(|| client.file());
    if print {
        path.inspect(|path| {
            warn(&format!(
                "For {}, merge this into {}:",
                client.title(),
                path.display()
            ))
        });
        return say(snippet.trim());
    }
    let path = path.ok_or_else(|| {
        Failure::Failed("There is no home folder. Name the file with --config.".to_owned())
    })?;
    let (
        Plan {
            name,
            changes,
            updates,
            remarks,
        },
        backup,
    ) = match install(&entry, &path, name.as_deref(), replace) {
        Ok(installed) => installed,
        Err(reason) => {
            warn(&format!(
                "error: {} was not changed, because {reason}.",
                path.display()
            ));
            warn("To add the server by hand, merge this into it:");
            return say(snippet.trim()).and(Err(Failure::Reported));
        }
    };
    let (path, variables) = (path.display(), entry.variables().join(", "));
    let lines = if changes.is_empty() {
        vec![Some(format!(
            "`{name}` is already set up in {path}. Nothing was changed."
        ))]
    } else {
        vec![
            Some(if updates {
                format!("Updated `{name}` in {path}")
            } else {
                format!("Added `{name}` to {path}")
            }),
            backup.map(|backup| format!("The file as it was: {}", backup.display())),
            (!variables.is_empty())
                .then(|| format!("It passes on these settings of your shell: {variables}.")),
            Some(how_to_load(client)),
            Some(match source {
                SourceKind::Api => {
                    format!("If you have not signed in yet, run `{Login}`, or import an export.")
                }
                SourceKind::Export => {
                    format!("If you have not imported your export yet, run `{IMPORT}`.")
                }
                other => format!(
                    "It serves the {0}. For your own data, run this again without the {0}.",
                    other.name()
                ),
            }),
        ]
    };
    let remarks = remarks.iter().map(|remark| format!("Note: {remark}"));
    lines
        .into_iter()
        .flatten()
        .chain(remarks)
        .try_for_each(|line| say(&line))
}

fn how_to_load(client: Client) -> String {
    match client {
        Client::ClaudeDesktop => {
            "Is Claude Desktop running? Quit it fully first, from the menu bar or the system tray, and \
            run this command again: while it runs, it may overwrite this file. Then start it."
                .to_owned()
        }
        other => format!("Restart {} to load it.", other.title()),
    }
}

/// Gives the plan that it carried out, and the backup if one was needed.
fn install(
    entry: &Entry,
    path: &Path,
    name: Option<&str>,
    replace: bool,
) -> Result<(Plan, Option<PathBuf>), String> {
    let (client, file) = (entry.client, ConfigFile::read(path)?);
    let configuration = client.syntax().read(&file.text)?;
    let mut plan = Plan::new(entry, &configuration, name, replace)?;
    if client.reads_only_plain_json()
        && let Some(line) = json::first_extension(&file.text)
    {
        let title = client.title();
        plan.remarks.push(format!(
            "Line {line} is not plain JSON, so {title} may refuse the file. Look for a comment or a comma."
        ));
    }
    let backup = match plan.changes.is_empty() {
        true => None,
        false => file.replace(&client.syntax().edit(
            &file.text,
            configuration,
            &plan.changes,
        )?)?,
    };
    Ok((plan, backup))
}
