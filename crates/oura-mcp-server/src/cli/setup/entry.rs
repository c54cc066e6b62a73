//! Our entry in a client's list of servers: what a new one holds, and what changes in one that is there.

use serde_json::{Value, json};

use super::client::Client;
use super::syntax::Change;
use crate::cli::Failure;
use crate::settings::{DataFlags, SourceKind, chosen_folder, variable};

const DEFAULT_NAME: &str = "oura";
const PROGRAM: &str = "oura-mcp-server";

/// Settings that `login` may have run with, and that a client would not inherit from the shell. None is a secret.
const CARRIED: [&str; 4] =
    ["OURA_MCP_SESSION_STORE", "OURA_MCP_API_URL", "OURA_MCP_AUTHORIZE_URL", "OURA_MCP_TOKEN_URL"];

pub(super) struct Entry {
    client: Client,
    command: String,
    source: Vec<String>,
    zone: Vec<String>,
    env: Vec<(&'static str, String)>,
}

/// How a configuration gets the entry.
pub(super) struct Plan {
    pub name: String,
    /// None, if it is there already.
    pub changes: Vec<Change>,
    /// Whether an entry of that name was there.
    pub updates: bool,
}

impl Entry {
    /// For the running executable, by its absolute path: a desktop application does not have the shell's `PATH`.
    pub fn new(client: Client, flags: &DataFlags) -> Result<Self, Failure> {
        let text = |path: std::io::Result<std::path::PathBuf>| {
            let path = path.map_err(|error| Failure::Failed(format!("Cannot work out an absolute path: {error}.")))?;
            let unfit = || format!("{} is not valid Unicode, so no client can be told it. Move it.", path.display());
            path.to_str().map(str::to_owned).ok_or_else(|| Failure::Failed(unfit()))
        };
        let folder = chosen_folder().map(|folder| text(std::path::absolute(folder))).transpose()?;
        let folder = folder.map(|folder| ("OURA_MCP_SESSION_DIR", folder));
        let env = folder.into_iter().chain(CARRIED.into_iter().filter_map(|name| Some((name, variable(name)?))));
        let source = match flags.source()? {
            None => Vec::new(),
            Some(SourceKind::Demo) => vec!["--demo".to_owned()],
            Some(other) => vec!["--source".to_owned(), other.name().to_owned()],
        };
        let zone = flags.zone().map(|zone| vec!["--timezone".to_owned(), zone.value]).unwrap_or_default();
        Ok(Self { client, command: text(std::env::current_exe())?, source, zone, env: env.collect() })
    }

    pub fn variables(&self) -> Vec<&str> {
        self.env.iter().map(|(name, _)| *name).collect()
    }

    /// The changes that add it to an empty configuration.
    pub fn alone(&self, name: Option<&str>) -> Vec<Change> {
        self.changes(name.unwrap_or(DEFAULT_NAME), &Value::Null)
    }

    /// An error completes the sentence "The file was not changed, because ...".
    pub fn plan(&self, configuration: &Value, name: Option<&str>, replace: bool) -> Result<Plan, String> {
        let servers = &configuration[self.client.section()];
        let name = name.or_else(|| self.name_in(servers)).unwrap_or(DEFAULT_NAME);
        let old = &servers[name];
        let mut changes = Vec::new();
        let is_foreign = !old.is_null() && self.arguments_of(old).is_none();
        if is_foreign && !replace {
            return Err(format!(
                "its `{name}` is another server. Pass --name to add this one beside it, or --replace to take its place"
            ));
        } else if is_foreign {
            changes.push(Change { parents: vec![self.client.section().into()], key: name.into(), value: json!({}) });
        }
        changes.extend(self.changes(name, if is_foreign { &Value::Null } else { old }));
        Ok(Plan { name: name.to_owned(), changes, updates: !old.is_null() })
    }

    /// Without an `oura`, the user's own name for the Python server, or for just what would be added.
    fn name_in<'a>(&self, servers: &'a Value) -> Option<&'a str> {
        let mut servers = servers.as_object().filter(|servers| !servers.contains_key(DEFAULT_NAME))?.iter();
        let found =
            servers.find(|(name, entry)| python_arguments(entry).is_some() || self.changes(name, entry).is_empty());
        found.map(|(name, _)| name.as_str())
    }

    /// What `entry` passes to this program, or to the Python server of the same name. Nothing, if it runs neither.
    fn arguments_of<'a>(&self, entry: &'a Value) -> Option<Vec<&'a str>> {
        let (command, arguments) = command_line(entry)?;
        if command == self.command || file_name(command) == PROGRAM { Some(arguments) } else { python_arguments(entry) }
    }

    /// Everything in `old` that `setup` has no say in stays as it is.
    fn changes(&self, name: &str, old: &Value) -> Vec<Change> {
        let arguments = self.arguments(&self.arguments_of(old).unwrap_or_default());
        let fields = [
            (self.client.names_transport() && old.is_null()).then(|| ("type", json!("stdio"))),
            Some(("command", json!(self.command))),
            (old.is_null() || !old["args"].is_null() || !arguments.is_empty()).then(|| ("args", json!(arguments))),
        ];
        let fields = fields.into_iter().flatten().map(|(key, value)| (None, key, value));
        let variables = self.env.iter().map(|(name, value)| (Some("env"), *name, json!(value)));
        fields
            .chain(variables)
            .filter(|(within, key, value)| within.map_or(old, |within| &old[within])[key] != *value)
            .map(|(within, key, value)| {
                let parents = [self.client.section(), name].into_iter().chain(within).map(str::to_owned).collect();
                Change { parents, key: key.to_owned(), value }
            })
            .collect()
    }

    /// The source is always the one now asked for, so that `setup` without `--demo` leaves the demo.
    fn arguments(&self, old: &[&str]) -> Vec<String> {
        let (mut kept, mut words) = (Vec::new(), old.iter());
        while let Some(word) = words.next() {
            let (flag, value) = word.split_once('=').map_or((*word, None), |(flag, value)| (flag, Some(value)));
            if flag == "--source" || (flag == "--timezone" && !self.zone.is_empty()) {
                value.or_else(|| words.next().copied());
            } else if flag != "--demo" {
                kept.push((*word).to_owned());
            }
        }
        [self.source.clone(), self.zone.clone(), kept].concat()
    }
}

fn command_line(entry: &Value) -> Option<(&str, Vec<&str>)> {
    let arguments = entry["args"].as_array().into_iter().flatten().map(Value::as_str).collect::<Option<_>>()?;
    Some((entry["command"].as_str()?, arguments))
}

/// In `uv run --project DIR oura-mcp-server --flag`, what follows the program's name.
fn python_arguments(entry: &Value) -> Option<Vec<&str>> {
    let (_, mut arguments) = command_line(entry).filter(|(command, _)| file_name(command) == "uv")?;
    Some(arguments.split_off(arguments.iter().rposition(|word| *word == PROGRAM)? + 1))
}

/// Whichever system wrote the path.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".exe")
}
