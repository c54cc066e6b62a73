//! `call TOOL --help`: one tool and its arguments, from the descriptions that a model is given.

use std::ffi::OsString;

use oura_tools::request::{Kind, Param};
use oura_tools::{Tool, Toolset};
use serde_json::Value;

use super::render::grid::Grid;
use super::render::table;

/// The tool that a command line names after `call`.
pub(super) fn tool_among(words: impl Iterator<Item = OsString>) -> Option<&'static Tool> {
    let all = oura_tools::tools_of(&Toolset::ALL);
    words
        .skip_while(|word| word != "call")
        .find_map(|word| all.iter().copied().find(|tool| word == tool.name))
}

pub(super) fn describe(tool: &Tool) -> String {
    let required = tool
        .params
        .iter()
        .filter(|param| param.required)
        .map(|param| format!(" {}=...", param.name));
    let more = if tool.params.iter().any(|param| !param.required) {
        " [NAME=VALUE]..."
    } else {
        ""
    };
    let mut parts = vec![
        table::prose(&Vec::from_iter(
            [tool.title]
                .into_iter()
                .chain(tool.description.lines())
                .map(str::to_owned),
        )),
        format!(
            "Usage: oura-mcp-server call [OPTIONS] {}{}{more}",
            tool.name,
            String::from_iter(required)
        ),
    ];
    if !tool.params.is_empty() {
        let arguments = Value::from_iter(
            tool.params
                .iter()
                .map(|param| (format!("  {}", param.name), meaning(param))),
        );
        parts.push(format!(
            "Arguments:\n{}",
            table::definitions(&Grid::new(&[arguments]))
        ));
    }
    parts.push(
        "Add --demo to try it on an invented wearer. `oura-mcp-server call --help` has the other options.".to_owned(),
    );
    parts.join("\n\n")
}

fn meaning(param: &Param) -> String {
    let values = match param.kind {
        Kind::Text => String::new(),
        Kind::Flag => " (true or false)".to_owned(),
        Kind::Whole { min, max } => format!(" ({min} to {max})"),
        Kind::Number { min, max } => format!(" ({min} to {max})"),
        Kind::List | Kind::Phrases => " (a list, with commas)".to_owned(),
        Kind::Choice(choices) => format!(" (one of {})", choices().join(", ")),
    };
    format!(
        "{}{}{values}",
        if param.required { "Required. " } else { "" },
        param.description()
    )
}
