//! The docs agree with the code: the tool reference is made from the tool list, and the map names
//! every crate.

use std::collections::BTreeMap;
use std::fmt::Write;

use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use crate::rig::Executable;

const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/tools.md");

/// Name, type, whether it is required, and description.
type Argument<'a> = (&'a str, String, bool, &'a Value);

/// `earlier` has each list of arguments so far, with the first name that took it.
fn section(
    page: &mut String,
    entry: &Value,
    arguments: Vec<Argument>,
    earlier: &mut BTreeMap<String, String>,
) {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let name = text(&entry["name"]);
    write!(page, "\n### `{name}`\n\n{}\n", text(&entry["description"])).unwrap();
    let line = |(name, kind, is_required, description): &Argument| {
        let facts = Vec::from_iter(
            [
                is_required.then_some("required"),
                (kind != "string").then_some(kind),
            ]
            .into_iter()
            .flatten(),
        );
        let facts = if facts.is_empty() {
            String::new()
        } else {
            format!(" ({})", facts.join("; "))
        };
        format!("- `{name}`{facts}: {}\n", text(description))
    };
    let list = String::from_iter(arguments.iter().map(line));
    match earlier.get(&list) {
        _ if list.is_empty() => {}
        Some(first) if arguments.len() > 1 => write!(page, "\nArguments: as `{first}`.\n").unwrap(),
        _ => write!(page, "\n{list}").unwrap(),
    }
    earlier.entry(list).or_insert(name);
}

fn tool_arguments(schema: &Value) -> Vec<Argument<'_>> {
    let required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|names| names.contains(&json!(name)))
    };
    let kind = |property: &Value| match property["enum"].as_array() {
        Some(choices) => choices
            .iter()
            .map(|choice| format!("`{}`", choice.as_str().unwrap()))
            .collect::<Vec<_>>()
            .join(", "),
        None => property["type"].as_str().unwrap().to_owned(),
    };
    let properties = schema["properties"].as_object().unwrap().iter();
    properties
        .map(|(name, property)| {
            (
                name.as_str(),
                kind(property),
                required(name),
                &property["description"],
            )
        })
        .collect()
}

#[test]
fn the_tool_reference_is_what_the_server_lists() {
    let mut server = Rig::signed_out().with("OURA_MCP_LOGGING", true).server();
    let earlier = &mut BTreeMap::new();
    let mut page = "# Tools and prompts\n\n\
        This page is generated from what the server lists; `UPDATE_DOCS=1 cargo test reference` rewrites it.\n\
        [Arguments and replies](replies.md) has the rules that all tools share, [Insights](insights.md) the replies of\n\
        the analyses, and [Charts](charts.md) the pictures. An argument is a string, unless it says otherwise.\n\n## Tools\n"
        .to_owned();
    for tool in server.tools() {
        section(
            &mut page,
            &tool,
            tool_arguments(&tool["inputSchema"]),
            earlier,
        );
    }
    page.push_str("\n## Prompts\n");
    for prompt in server.request("prompts/list", json!({}))["result"]["prompts"]
        .as_array()
        .unwrap()
    {
        let arguments = prompt["arguments"].as_array().unwrap().iter();
        let arguments = arguments.map(|each| {
            (
                each["name"].as_str().unwrap(),
                "string".to_owned(),
                each["required"] == true,
                &each["description"],
            )
        });
        section(&mut page, prompt, arguments.collect(), earlier);
    }
    page.push_str(
        "\n## Metrics\n\n| Name | Unit | Measured | Better | Short forms |\n|---|---|---|---|---|\n",
    );
    for metric in oura_analysis::metric::all() {
        let when = if metric.timing == oura_analysis::Timing::Night {
            "Night"
        } else {
            "Day"
        };
        let forms: Vec<String> = metric
            .names()
            .skip(1)
            .map(|name| format!("`{name}`"))
            .collect();
        writeln!(
            page,
            "| `{}` | {} | {when} | {} | {} |",
            metric.name,
            metric.unit,
            metric.better.name(),
            forms.join(", ")
        )
        .unwrap();
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(REFERENCE, &page).unwrap();
    }
    let committed = std::fs::read_to_string(REFERENCE)
        .unwrap()
        .replace("\r\n", "\n");
    assert!(
        committed == page,
        "docs/reference/tools.md is out of date: run UPDATE_DOCS=1 cargo test reference"
    );
}

fn in_repository(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// The names in a folder, without `.rs`.
fn names_in(path: &str) -> Vec<String> {
    let names = in_repository(path)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| !name.starts_with('.'))
        .map(|name| name.trim_end_matches(".rs").to_owned())
        .collect()
}

#[test]
fn the_map_is_short_and_names_every_crate() {
    let map = std::fs::read_to_string(in_repository("ARCHITECTURE.md")).unwrap();
    for name in names_in("crates") {
        assert_says(&map, &[&format!("`{name}`")]);
    }
    assert!(map.split_whitespace().count() <= 1_500);
}

/// As GitHub makes the anchor of a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().to_lowercase().replace(
        |each: char| !each.is_alphanumeric() && !"-_ ".contains(each),
        "",
    );
    kept.replace(' ', "-")
}

#[test]
fn every_link_between_pages_leads_somewhere_and_the_index_has_every_page() {
    let read = |path: &std::path::Path| {
        std::fs::read_to_string(path).unwrap_or_else(|_| panic!("{path:?} is not there"))
    };
    let mut pages =
        Vec::from(["README.md", "ARCHITECTURE.md", "docs/README.md"].map(in_repository));
    for folder in ["guides", "reference", "contributing"] {
        for name in names_in(&format!("docs/{folder}")) {
            assert!(
                read(&pages[2]).contains(&format!("({folder}/{name})")),
                "the index lacks {name}"
            );
            pages.push(in_repository(&format!("docs/{folder}/{name}")));
        }
    }
    for page in pages {
        let text = read(&page);
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.parent().unwrap().join(file)
            };
            let has_section = || {
                read(&target).lines().any(|line| {
                    line.starts_with('#') && anchor(line.trim_start_matches('#')) == section
                })
            };
            assert!(
                target.exists() && (section.is_empty() || has_section()),
                "{page:?} links to {link}"
            );
        }
    }
}
