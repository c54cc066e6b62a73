//! What a client can ask for: tools, prompts, resources, names of metrics, and SQL's tables.

use oura_testing::Rig;
use oura_testing::documents::week;
use serde_json::{Value, json};

use super::Facts;
use crate::rig::{Executable, Server};

pub fn observe(rig: Rig) -> Facts {
    let mut facts = Facts::new();
    let mut server = rig.server();
    for tool in server.tools() {
        describe_tool(&tool, &mut facts);
    }
    for prompt in items(&server.request("prompts/list", json!({}))["result"]["prompts"]) {
        let name = text(&prompt["name"]);
        let arguments = items(&prompt["arguments"]);
        let required = arguments
            .iter()
            .filter(|argument| argument["required"] == true);
        let required: Vec<&str> = required.map(|argument| text(&argument["name"])).collect();
        facts.insert(format!(
            "schema prompt {name} requires [{}]",
            required.join(" ")
        ));
        facts.extend(
            arguments
                .iter()
                .map(|argument| format!("schema prompt {name} takes {}", text(&argument["name"]))),
        );
    }
    for resource in items(&server.request("resources/list", json!({}))["result"]["resources"]) {
        facts.insert(format!(
            "schema resource {} is {}",
            text(&resource["uri"]),
            text(&resource["mimeType"])
        ));
    }
    describe_tables(&mut server, &mut facts);
    describe_metrics(&mut server, &mut facts);
    for toolset in ["data", "insights"] {
        for tool in Server::initialize(rig.spawn(&["--toolsets", toolset])).tools() {
            facts.insert(format!(
                "schema toolset {toolset} has {}",
                text(&tool["name"])
            ));
        }
    }
    facts
}

fn describe_tool(tool: &Value, facts: &mut Facts) {
    let subject = format!("schema tool {}", text(&tool["name"]));
    let required: Vec<&str> = items(&tool["inputSchema"]["required"])
        .iter()
        .map(text)
        .collect();
    facts.insert(format!("{subject} requires [{}]", required.join(" ")));
    facts.insert(format!(
        "{subject} only reads: {}",
        tool["annotations"]["readOnlyHint"]
    ));
    for (name, property) in tool["inputSchema"]["properties"].as_object().unwrap() {
        facts.insert(format!(
            "{subject} takes {name} as {}",
            text(&property["type"])
        ));
        // An argument that was free must not gain a list of choices or a bound.
        for keyword in ["enum", "minimum", "maximum"] {
            if property.get(keyword).is_none() {
                facts.insert(format!("{subject} takes {name} without {keyword}"));
            }
        }
        for choice in items(&property["enum"]) {
            facts.insert(format!("{subject} takes {name}={}", text(choice)));
        }
        if let Some((least, most)) = property["minimum"]
            .as_f64()
            .zip(property["maximum"].as_f64())
        {
            let whole_numbers =
                (0..=100).filter(|number| (least..=most).contains(&f64::from(*number)));
            facts.extend(whole_numbers.map(|number| format!("{subject} takes {name}={number}")));
        }
    }
}

/// A column keeps its place, since `SELECT *` gives it by place.
fn describe_tables(server: &mut Server, facts: &mut Facts) {
    let sql =
        "SELECT t.name, c.cid, c.name, c.type FROM sqlite_schema t, pragma_table_info(t.name) c";
    for row in items(&server.call("query_sql", json!({"sql": sql}))["rows"]) {
        facts.insert(format!(
            "schema table {} column {} is {} {}",
            text(&row[0]),
            row[1],
            text(&row[2]),
            text(&row[3])
        ));
    }
}

fn describe_metrics(server: &mut Server, facts: &mut Facts) {
    for metric in oura_analysis::metric::all() {
        for name in metric.names() {
            let mut arguments = week();
            arguments["metrics"] = json!([name]);
            let reply = server.call("get_metrics", arguments);
            let meant = text(&reply["columns"][1]);
            facts.insert(format!(
                "schema metric {name} is {meant} in {}",
                text(&reply["stats"][meant]["unit"])
            ));
        }
    }
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn text(string: &Value) -> &str {
    string.as_str().unwrap()
}
