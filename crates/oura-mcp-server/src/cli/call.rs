//! The `call` command: the same tools as over MCP, from a terminal or a script.

use std::io::IsTerminal;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{Args, ValueEnum};
use oura_api::Progress;
use serde_json::{Map, Value, json};

use super::grid::Grid;
use super::output::Output;
use super::sheet::Sheet;
use super::{Failure, insight, spreadsheet, stop, table, terminal};
use crate::phrases::is_active;
use crate::reply::{MORE_TO_COME, Picture, Reply, Report};
use crate::request::{input_schema, quoted};
use crate::settings::{DataFlags, Settings, Toolset};
use crate::tools::{self, CHART_TOOL, Tool, ToolError, Toolbox};

/// A list that is wanted whole is still read in replies of this size, which bounds the memory of each.
const PAGE_TOKENS: usize = 4_000_000;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  oura-mcp-server call --demo get_daily_summary start_date=-30d\n  oura-mcp-server call --demo analyze_trend metrics=hrv,rhr\n  oura-mcp-server call --demo render_chart kind=timeline metrics=hrv --out hrv.png"
)]
pub(super) struct Options {
    /// The tool's name; without one, the tools and their arguments are listed
    tool: Option<String>,
    /// The tool's arguments
    #[arg(value_name = "NAME=VALUE")]
    arguments: Vec<String>,
    /// [default: table on a terminal, json in a pipe]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// For render_chart: the picture's file, which ends in .png or .svg
    #[arg(long, value_name = "FILE", requires = "tool")]
    out: Option<PathBuf>,
    #[command(flatten)]
    data: DataFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The reply that an MCP client gets, cut at the token budget
    Json,
    /// Every row and column, for a spreadsheet
    Csv,
    /// Every row, and the columns that fit
    Table,
}

/// `leading` are the flags that stood before the word `call`.
pub(super) async fn run(options: Options, leading: DataFlags) -> Result<(), Failure> {
    let mut settings = Settings::resolve(&options.data.or(leading))?;
    let format = options.format.unwrap_or(if std::io::stdout().is_terminal() { Format::Table } else { Format::Json });
    let Some(name) = options.tool else { return list_tools(&settings.toolsets, format) };
    let arguments = arguments(&options.arguments)?;
    if format != Format::Json {
        let is_paged = tools::of(&settings.toolsets).iter().any(|tool| tool.name == name && tool.takes("next_token"));
        settings.reply_tokens = if is_paged { PAGE_TOKENS } else { usize::MAX };
    }
    let (toolbox, mut sheet) = (Toolbox::new(settings)?, Sheet::default());
    let out = destination(toolbox.find(&name).map_err(ToolError::from)?, options.out, format)?;
    let (outcome, settled) =
        stop::run_and_settle(&toolbox, answer(&toolbox, &name, arguments, format, &mut sheet)).await;
    let printed = outcome.and_then(|reply| match reply {
        Reply::Prose(text) | Reply::Report(Report { html: text, .. }) => terminal::say(&text),
        Reply::Json(reply) => print(&name, &reply, format, sheet),
        Reply::Picture(picture) => show(&picture, out, format),
    });
    settled.and(printed)
}

/// Settled before any data is read.
fn destination(tool: &Tool, out: Option<PathBuf>, format: Format) -> Result<Option<Output>, Failure> {
    match (tool.name == CHART_TOOL, out) {
        (false, Some(_)) => {
            Err(Failure::Usage(format!("--out is for {CHART_TOOL}. To save other replies, use `> FILE`.")))
        }
        (true, _) if format == Format::Csv => Err(Failure::Usage(
            "A picture has no CSV. Add --out FILE.png, or call get_metrics for the values.".to_owned(),
        )),
        (_, out) => out.map(|path| Output::new(path, &["png", "svg"])).transpose(),
    }
}

fn show(picture: &Picture, out: Option<Output>, format: Format) -> Result<(), Failure> {
    let mut reply = json!({"caption": picture.caption, "mime_type": "image/png"});
    match &out {
        Some(out) if out.is("svg") => {
            out.write(picture.svg.as_bytes(), picture.source)?;
            reply["mime_type"] = "image/svg+xml".into();
        }
        Some(out) => out.write(&picture.png, picture.source)?,
        None if format == Format::Json => reply["data"] = BASE64_STANDARD.encode(&picture.png).into(),
        None => terminal::warn("This is the caption alone. For the picture, add --out FILE.png or --out FILE.svg."),
    }
    if format == Format::Json { print_json(&reply) } else { terminal::say(&picture.caption) }
}

fn arguments(words: &[String]) -> Result<Map<String, Value>, Failure> {
    let mut arguments = Map::new();
    for word in words {
        let (name, value) = word.split_once('=').ok_or_else(|| {
            Failure::Usage(format!("{} is not an argument. Write NAME=VALUE, such as start_date=-30d.", quoted(word)))
        })?;
        if arguments.insert(name.to_owned(), value.into()).is_some() {
            return Err(Failure::Usage(format!("{} is given twice.", quoted(name))));
        }
    }
    Ok(arguments)
}

/// Except for JSON, follows `next_token` to the end and joins the replies. For CSV, their records go into `sheet`.
async fn answer(
    toolbox: &Toolbox,
    name: &str,
    mut arguments: Map<String, Value>,
    format: Format,
    sheet: &mut Sheet,
) -> Result<Reply, Failure> {
    let (mut rows, mut notes, mut unavailable) = (Vec::new(), Vec::new(), Map::new());
    loop {
        let mut reply = match toolbox.run(name, arguments.clone(), Progress::default()).await? {
            Reply::Json(reply) if format != Format::Json && reply["data"].is_array() => reply,
            other => return Ok(other),
        };
        rows.append(reply["data"].as_array_mut().unwrap_or(&mut Vec::new()));
        if format == Format::Csv {
            sheet.add(&std::mem::take(&mut rows));
        }
        unavailable.extend(reply["unavailable"].as_object().cloned().unwrap_or_default());
        for note in reply["notes"].as_array().into_iter().flatten() {
            if !notes.contains(note) && !note.as_str().is_some_and(|note| note.ends_with(MORE_TO_COME)) {
                notes.push(note.clone());
            }
        }
        match reply["next_token"].take() {
            Value::Null => {
                let fields =
                    [("data", rows.into()), ("notes", notes.into()), ("unavailable", Value::Object(unavailable))];
                return Ok(Reply::Json(fields.into_iter().collect()));
            }
            token => arguments.insert("next_token".to_owned(), token),
        };
    }
}

fn print(tool: &str, reply: &Value, format: Format, sheet: Sheet) -> Result<(), Failure> {
    if format == Format::Json {
        return print_json(reply);
    }
    if reply["summary"].is_string() {
        return if format == Format::Csv { insight::print_csv(reply) } else { insight::print_table(reply) };
    }
    let records = reply["data"].as_array();
    let grid = Grid::new(records.map_or(std::slice::from_ref(reply), Vec::as_slice));
    let notes = reply["notes"].as_array().filter(|_| records.is_some()).into_iter().flatten().filter_map(Value::as_str);
    let unavailable = reply["unavailable"].as_object().into_iter().flatten();
    let remarks =
        unavailable.map(|(route, why)| format!("{route} is unavailable. {}", why.as_str().unwrap_or_default()));
    let mut remarks = notes.map(str::to_owned).chain(remarks);
    if format == Format::Csv {
        remarks.for_each(|remark| terminal::warn(&remark));
        return if records.is_some() { sheet.print() } else { terminal::write(&spreadsheet::csv(&grid)) };
    }
    terminal::say(&if records.is_some() { table::rows(tool, &grid) } else { table::record(&grid) })?;
    remarks.try_for_each(|remark| terminal::say(&remark))
}

fn print_json(value: &Value) -> Result<(), Failure> {
    let text = if std::io::stdout().is_terminal() { format!("{value:#}\n") } else { format!("{value}\n") };
    // JSON escapes only some of what a terminal acts on. Escaping the rest changes no value.
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character != '\n' && is_active(character) {
            true => escaped.push_str(&format!("\\u{:04x}", u32::from(character))),
            false => escaped.push(character),
        }
    }
    terminal::write(escaped.as_bytes())
}

fn list_tools(toolsets: &[Toolset], format: Format) -> Result<(), Failure> {
    let tools = tools::of(toolsets).into_iter();
    if format == Format::Json {
        let describe = |tool: &Tool| json!({"name": tool.name, "title": tool.title, "description": tool.description, "inputSchema": input_schema(tool.params)});
        return print_json(&json!({"tools": tools.map(describe).collect::<Value>()}));
    }
    let row = |tool: &Tool| {
        let names: Vec<&str> =
            tool.params.iter().map(|param| param.name).filter(|name| *name != "next_token").collect();
        json!({"tool": tool.name, "gives": tool.title, "arguments": names.join(" ")})
    };
    let rows: Vec<Value> = tools.map(row).collect();
    match format {
        Format::Csv => terminal::write(&spreadsheet::csv(&Grid::new(&rows))),
        _ => terminal::say(&table::wrapped(&Grid::new(&rows))),
    }
}
