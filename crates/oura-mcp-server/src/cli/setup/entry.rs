//! Our entry in a client's list of servers: what a new one holds, and what changes in one that is
//! there.

use std::path::PathBuf;

use oura_source::SourceKind;
use oura_tools::Toolset;
use serde_json::{Value, json};

use super::change::Change;
use super::client::Client;
use crate::cli::Failure;
use crate::settings::{DataFlags, chosen_folder, variable};

pub(super) const DEFAULT_NAME: &str = "oura";
pub(super) const FOLDER_VARIABLE: &str = "OURA_MCP_SESSION_DIR";
const PROGRAM: &str = "oura-mcp-server";

/// Settings that `login` may have run with, and that a client would not inherit from the shell.
/// None is a secret.
const CARRIED: [&str; 4] = [
    "OURA_MCP_SESSION_STORE",
    "OURA_MCP_API_URL",
    "OURA_MCP_AUTHORIZE_URL",
    "OURA_MCP_TOKEN_URL",
];

pub(super) struct Entry {
    pub client: Client,
    command: String,
    source: Vec<String>,
    /// Flags with their values. Each replaces its like in an entry that is there.
    options: Vec<(&'static str, String)>,
    env: Vec<(&'static str, String)>,
    /// Whether `log` is added to the toolsets that it has or is given.
    adds_log: bool,
}

impl Entry {
    /// For the running executable, by its absolute path: a desktop application does not have the
    /// shell's `PATH`.
    pub fn new(client: Client, flags: &DataFlags, adds_log: bool) -> Result<Self, Failure> {
        let executable = std::env::current_exe().map_err(|error| {
            Failure::Failed(format!("Cannot work out an absolute path: {error}."))
        })?;
        let folder = chosen_folder()
            .map(as_text)
            .transpose()?
            .map(|folder| (FOLDER_VARIABLE, folder));
        let env = folder.into_iter().chain(
            CARRIED
                .into_iter()
                .filter_map(|name| Some((name, variable(name)?))),
        );
        let source = match flags.source()? {
            None => Vec::new(),
            Some(SourceKind::Demo) => vec!["--demo".to_owned()],
            Some(other) => vec!["--source".to_owned(), other.name().to_owned()],
        };
        let toolsets: Vec<&str> = flags.toolsets()?.into_iter().map(Toolset::name).collect();
        let toolsets = (!toolsets.is_empty()).then(|| ("--toolsets", toolsets.join(",")));
        let wearer = flags
            .demo_wearer()
            .map(|wearer| ("--demo-wearer", wearer.value));
        let options = flags
            .zone()
            .map(|zone| ("--timezone", zone.value))
            .into_iter()
            .chain(toolsets)
            .chain(wearer)
            .collect();
        Ok(Self {
            client,
            command: as_text(executable)?,
            source,
            options,
            env: env.collect(),
            adds_log,
        })
    }

    pub fn variables(&self) -> Vec<&str> {
        self.env.iter().map(|(name, _)| *name).collect()
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.env
            .iter()
            .find(|(each, _)| *each == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn names_source(&self) -> bool {
        !self.source.is_empty()
    }

    /// What `entry` passes to this program, or to the Python server of the same name. Nothing, if
    /// it runs neither.
    pub fn arguments_of<'a>(&self, entry: &'a Value) -> Option<Vec<&'a str>> {
        let (command, arguments) = command_line(entry)?;
        if command == self.command || file_name(command) == PROGRAM {
            Some(arguments)
        } else {
            python_arguments(entry)
        }
    }

    /// What makes `old`, which is null if there is none, into this. All that `setup` has no say in
    /// stays as it is.
    pub fn changes(&self, name: &str, old: &Value) -> Vec<Change> {
        let arguments = self.arguments(&self.arguments_of(old).unwrap_or_default());
        let fields = [
            (self.client.names_transport() && old.is_null()).then(|| ("type", json!("stdio"))),
            Some(("command", json!(self.command))),
            (old.is_null() || !old["args"].is_null() || !arguments.is_empty())
                .then(|| ("args", json!(arguments))),
        ];
        let fields = fields
            .into_iter()
            .flatten()
            .map(|(key, value)| (None, key, value));
        let variables = self
            .env
            .iter()
            .map(|(name, value)| (Some("env"), *name, json!(value)));
        fields
            .chain(variables)
            .filter(|(within, key, value)| within.map_or(old, |within| &old[within])[key] != *value)
            .map(|(within, key, value)| {
                let parents = [self.client.section(), name]
                    .into_iter()
                    .chain(within)
                    .map(str::to_owned)
                    .collect();
                Change {
                    parents,
                    key: key.to_owned(),
                    value,
                }
            })
            .collect()
    }

    /// The source is always the one now asked for, so that `setup` without `--demo` leaves the
    /// demo.
    fn arguments(&self, old: &[&str]) -> Vec<String> {
        let (mut kept, mut words) = (Vec::new(), old.iter());
        while let Some(word) = words.next() {
            let flag = word.split_once('=').map_or(*word, |(flag, _)| flag);
            if flag == "--source" || self.options.iter().any(|(option, _)| *option == flag) {
                // Without `=`, its value is the next word.
                if flag == *word {
                    words.next();
                }
            } else if flag != "--demo" {
                kept.push((*word).to_owned());
            }
        }
        let options = self
            .options
            .iter()
            .flat_map(|(flag, value)| [(*flag).to_owned(), value.clone()])
            .collect();
        let mut new = [self.source.clone(), options, kept].concat();
        if self.adds_log {
            add_log(&mut new);
        }
        let only_reordered =
            new.len() == old.len() && new.iter().all(|word| old.contains(&word.as_str()));
        if only_reordered {
            old.iter().copied().map(str::to_owned).collect()
        } else {
            new
        }
    }
}

fn add_log(arguments: &mut Vec<String>) {
    let log = Toolset::Log.name();
    let lists = Vec::from_iter((0..arguments.len()).filter(|place| {
        arguments[*place].starts_with("--toolsets=")
            || *place > 0 && arguments[place - 1] == "--toolsets"
    }));
    match lists.last() {
        _ if lists.iter().any(|place| {
            arguments[*place]
                .split([',', '='])
                .any(|set| set.trim() == log)
        }) => {}
        Some(place) => arguments[*place].extend([",", log]),
        None => arguments.extend(["--toolsets", "data,insights,log"].map(str::to_owned)),
    }
}

fn as_text(path: PathBuf) -> Result<String, Failure> {
    path.into_os_string().into_string().map_err(|path| {
        Failure::Failed(format!(
            "{} is not valid Unicode, so no client can be told it. Move it.",
            path.display()
        ))
    })
}

fn command_line(entry: &Value) -> Option<(&str, Vec<&str>)> {
    let arguments = entry["args"]
        .as_array()
        .into_iter()
        .flatten()
        .map(Value::as_str)
        .collect::<Option<_>>()?;
    Some((entry["command"].as_str()?, arguments))
}

/// In `uv run --project DIR oura-mcp-server --flag`, what follows the program's name.
pub(super) fn python_arguments(entry: &Value) -> Option<Vec<&str>> {
    let (_, mut uv) = command_line(entry).filter(|(command, _)| file_name(command) == "uv")?;
    let ours = uv.split_off(uv.iter().rposition(|word| *word == PROGRAM)? + 1);
    // These fetch the PyPI package of that name, which is somebody else's.
    let is_fetched =
        uv.first() == Some(&"tool") || uv.windows(2).any(|words| words == ["--with", PROGRAM]);
    let is_the_program = ours.first().is_none_or(|word| word.starts_with("--"));
    (uv.contains(&"run") && is_the_program && !is_fetched).then_some(ours)
}

/// Whichever system wrote the path.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\'])
        .next()
        .unwrap_or(path)
        .trim_end_matches(".exe")
}
