//! Where in a configuration our entry goes, and what the user should know about what is there.
//!
//! If there is no `oura`, an entry that runs this program or the Python server is updated under its
//! own name.

use serde_json::{Value, json};

use super::change::Change;
use super::entry::{DEFAULT_NAME, Entry, FOLDER_VARIABLE, python_arguments};

pub(super) struct Plan {
    pub name: String,
    /// None, if it is there already.
    pub changes: Vec<Change>,
    /// Whether an entry of that name was there.
    pub updates: bool,
    /// What may keep the client from serving what the user expects.
    pub remarks: Vec<String>,
}

impl Plan {
    /// An error completes the sentence "The file was not changed, because ...".
    pub fn new(
        entry: &Entry,
        configuration: &Value,
        name: Option<&str>,
        replace: bool,
    ) -> Result<Self, String> {
        let section = entry.client.section();
        let servers = &configuration[section];
        let name = name
            .or_else(|| users_name(entry, servers))
            .unwrap_or(DEFAULT_NAME);
        let (mut old, mut changes) = (&servers[name], Vec::new());
        let updates = !old.is_null();
        if updates && entry.arguments_of(old).is_none() {
            if !replace {
                return Err(format!(
                    "its `{name}` is another server. Pass --name to add this one beside it, or --replace to take its place"
                ));
            }
            changes.push(Change {
                parents: vec![section.into()],
                key: name.into(),
                value: json!({}),
            });
            old = &Value::Null;
        }
        changes.extend(entry.changes(name, old));
        let remarks = [
            Vec::from_iter(lost_export(entry, old)),
            kept_settings(entry, old),
            python_servers(configuration, section, name),
        ]
        .concat();
        Ok(Self {
            name: name.to_owned(),
            changes,
            updates,
            remarks,
        })
    }
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// Without an `oura`, what the user calls this program or the Python server. Not an entry for
/// another account, nor one whose name says that it is meant to stay invented data.
fn users_name<'a>(entry: &Entry, servers: &'a Value) -> Option<&'a str> {
    let is_main = |name: &str, other: &Value| {
        entry.arguments_of(other).is_some()
            && entry
                .variable(FOLDER_VARIABLE)
                .is_none_or(|folder| other["env"][FOLDER_VARIABLE] == folder)
            && !["demo", "sandbox"]
                .iter()
                .any(|word| name.to_ascii_lowercase().contains(word))
    };
    let found = members(servers).find(|(name, other)| is_main(name, other));
    found
        .filter(|_| servers[DEFAULT_NAME].is_null())
        .map(|(name, _)| name.as_str())
}

/// Someone who is signed in may have chosen the export so that no data of the API reaches a model.
fn lost_export(entry: &Entry, old: &Value) -> Option<String> {
    let had_export = entry
        .arguments_of(old)?
        .join("=")
        .contains("--source=export");
    (had_export && !entry.names_source()).then(|| {
        "--source export was removed, so while you are signed in it reads Oura's API. To keep to the export, run this \
         again with that flag."
            .to_owned()
    })
}

/// Variables are named without their values, one of which could be the HTTP token.
fn kept_settings(entry: &Entry, old: &Value) -> Vec<String> {
    let names = members(&old["env"]).map(|(name, _)| name.as_str());
    let kept: Vec<&str> = names
        .filter(|name| name.starts_with("OURA_MCP_") && entry.variable(name).is_none())
        .collect();
    let may_pick_source = kept
        .iter()
        .any(|name| ["OURA_MCP_SOURCE", "OURA_MCP_DEMO", "OURA_MCP_SANDBOX"].contains(name));
    let remarks = [
        (!kept.is_empty()).then(|| format!("The entry keeps these settings: {}.", kept.join(", "))),
        (may_pick_source && !entry.names_source()).then(|| {
            "They decide which data it serves. For your own, run this with --source api or --source export.".to_owned()
        }),
        (old["enabled"] == false || old["disabled"] == true)
            .then(|| "The entry is turned off, and stays so.".to_owned()),
    ];
    remarks.into_iter().flatten().collect()
}

/// Other entries that run the Python server. Claude Code also has some for single projects, and
/// there they win.
fn python_servers(configuration: &Value, section: &str, ours: &str) -> Vec<String> {
    let names = |place: &Value| -> Vec<String> {
        members(&place[section])
            .filter(|(_, other)| python_arguments(other).is_some())
            .map(|(name, _)| name.clone())
            .collect()
    };
    let shared = (names(configuration).into_iter().filter(|name| name != ours)).map(|name| {
        format!(
            "`{name}` still runs the Python server. To move it too, run this with --name {name}."
        )
    });
    let local = members(&configuration["projects"]).flat_map(|(project, place)| {
        names(place).into_iter().map(move |name| {
            format!("In {project}, `{name}` still runs the Python server. There, run: claude mcp remove --scope local {name}")
        })
    });
    shared.chain(local).collect()
}
