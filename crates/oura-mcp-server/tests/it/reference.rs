//! The docs agree with the code: the tool reference is made from the tool list, and the map names
//! every crate.

use std::fmt::Write;

use oura_testing::{Rig, assert_says};
use serde_json::{Value, json};

use crate::rig::Executable;

const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/tools.md");

/// Name, type, whether it is required, and description.
type Argument<'a> = (&'a str, String, bool, &'a Value);

fn section(page: &mut String, entry: &Value, arguments: Vec<Argument>) {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    write!(
        page,
        "\n### `{}`\n\n{}\n",
        text(&entry["name"]),
        text(&entry["description"])
    )
    .unwrap();
    if !arguments.is_empty() {
        page.push_str("\n| Argument | Type | Meaning |\n|---|---|---|\n");
    }
    for (name, kind, required, description) in arguments {
        writeln!(
            page,
            "| `{name}`{} | {kind} | {} |",
            if required { " (required)" } else { "" },
            text(description)
        )
        .unwrap();
    }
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
    let mut server = Rig::signed_out().server();
    let mut page = "# Tools and prompts\n\n\
        This page is generated from what the server lists; `UPDATE_DOCS=1 cargo test reference` rewrites it.\n\
        [Arguments and replies](replies.md) has the rules that all tools share, [Insights](insights.md) the replies of\n\
        the analyses, and [Charts](charts.md) the pictures.\n\n## Tools\n"
        .to_owned();
    for tool in server.tools() {
        section(&mut page, &tool, tool_arguments(&tool["inputSchema"]));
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
        section(&mut page, prompt, arguments.collect());
    }
    page.push_str(
        "\n## Metrics\n\n| Name | Unit | Measured | Better | Short forms | Note |\n|---|---|---|---|---|---|\n",
    );
    for metric in oura_analysis::metric::all() {
        let when = if metric.timing == oura_analysis::Timing::Night {
            "At night"
        } else {
            "By day"
        };
        let forms: Vec<String> = metric
            .names()
            .skip(1)
            .map(|name| format!("`{name}`"))
            .collect();
        writeln!(
            page,
            "| `{}` | {} | {when} | {} | {} | {} |",
            metric.name,
            metric.unit,
            metric.better.name(),
            forms.join(", "),
            metric.remark().unwrap_or_default()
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
