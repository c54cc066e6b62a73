//! The `call` command: the same tools as over MCP, from a terminal or a script.

use std::io::IsTerminal;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{Args, ValueEnum};
use oura_api::Progress;
use oura_core::sanitise::{is_active, quoted};
use oura_tools::reply::{Picture, Reply, Report, fields_of};
use oura_tools::request::input_schema;
use oura_tools::{Tool, ToolError, Toolbox, Toolset, chart, sql};
use serde_json::{Map, Value, json};

use super::output::Output;
use super::render::grid::Grid;
use super::render::list::WholeList;
use super::render::{insight, spreadsheet, table};
use super::{Failure, stop, terminal};
use crate::settings::DataFlags;

/// A list that is wanted whole is still read in replies of this size, which bounds the memory of
/// each.
const PAGE_TOKENS: usize = 500_000;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  oura-mcp-server call --demo get_daily_summary start_date=-30d\n  oura-mcp-server call --demo analyze_trend metrics=hrv,rhr\n  oura-mcp-server call --demo render_chart kind=timeline metrics=hrv --out hrv.png"
)]
pub(super) struct Options {
    /// The tool's name; without one, the tools are listed, and with --help this one is described
    tool: Option<String>,
    /// The tool's arguments
    #[arg(value_name = "NAME=VALUE")]
    arguments: Vec<String>,
    /// [default: table on a terminal, json in a pipe]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The file to write: .png or .svg for render_chart, .ics for an experiment's calendar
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
    let mut settings = options.data.or(leading).resolve()?;
    let format = options
        .format
        .unwrap_or(if std::io::stdout().is_terminal() {
            Format::Table
        } else {
            Format::Json
        });
    let Some(name) = options.tool else {
        return list_tools(&settings.toolsets, format);
    };
    let arguments = arguments(&options.arguments)?;
    if format != Format::Json {
        let is_paged = oura_tools::tools_of(&settings.toolsets)
            .iter()
            .any(|tool| tool.name == name && tool.takes("next_token"));
        settings.reply_tokens = if is_paged { PAGE_TOKENS } else { usize::MAX };
    }
    let mut toolbox = Toolbox::new(settings)?;
    let tool = toolbox.find(&name).map_err(ToolError::from)?;
    let out = destination(tool, options.out, format)?;
    if format == Format::Csv && tool.name == sql::TOOL.name {
        toolbox.sink = Some(insight::stream_csv);
    }
    let (outcome, settled) =
        stop::run_and_settle(&toolbox, answer(&toolbox, tool, arguments, format)).await;
    let printed = outcome.and_then(|answered| match answered {
        Answered::Once(reply) => print(reply, out, format),
        Answered::InParts(list) => list.print(),
    });
    settled.and(printed)
}

/// Settled before any data is read.
fn destination(
    tool: &Tool,
    out: Option<PathBuf>,
    format: Format,
) -> Result<Option<Output>, Failure> {
    match (tool.name == chart::TOOL.name, out) {
        (false, Some(path)) if tool.has_calendar() => Output::new(path, &["ics"]).map(Some),
        (false, Some(_)) => Err(Failure::Usage(format!(
            "--out is for {} and the calendar of an experiment. To save other replies, use `> FILE`.",
            chart::TOOL.name
        ))),
        (true, _) if format == Format::Csv => Err(Failure::Usage(
            "A picture has no CSV. Add --out FILE.png, or call get_metrics for the values."
                .to_owned(),
        )),
        (_, out) => out
            .map(|path| Output::new(path, &["png", "svg"]))
            .transpose(),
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
        None if format == Format::Json => {
            reply["data"] = BASE64_STANDARD.encode(&picture.png).into()
        }
        None => terminal::warn(
            "This is the caption alone. For the picture, add --out FILE.png or --out FILE.svg.",
        ),
    }
    if format == Format::Json {
        print_json(&reply)
    } else {
        terminal::say(&picture.caption)
    }
}

fn arguments(words: &[String]) -> Result<Map<String, Value>, Failure> {
    let mut arguments = Map::new();
    for word in words {
        let (name, value) = word.split_once('=').ok_or_else(|| {
            Failure::Usage(format!(
                "{} is not an argument. Write NAME=VALUE, such as start_date=-30d.",
                quoted(word)
            ))
        })?;
        if arguments.insert(name.to_owned(), value.into()).is_some() {
            return Err(Failure::Usage(format!("{} is given twice.", quoted(name))));
        }
    }
    Ok(arguments)
}

enum Answered {
    Once(Reply),
    InParts(WholeList),
}

/// Except for JSON, follows a list's `next_token` to the end.
async fn answer(
    toolbox: &Toolbox,
    tool: &'static Tool,
    mut arguments: Map<String, Value>,
    format: Format,
) -> Result<Answered, Failure> {
    let mut list = if format == Format::Csv {
        WholeList::for_spreadsheet()
    } else {
        WholeList::for_terminal()
    };
    loop {
        let mut part = match toolbox
            .run_tool(tool, arguments.clone(), Progress::default())
            .await?
        {
            Reply::List(part) if format != Format::Json => part,
            other => return Ok(Answered::Once(other)),
        };
        let next_token = part.next_token.take();
        list.add(*part);
        match next_token {
            Some(token) => arguments.insert("next_token".to_owned(), token.into()),
            None => return Ok(Answered::InParts(list)),
        };
    }
}

fn print(reply: Reply, out: Option<Output>, format: Format) -> Result<(), Failure> {
    if let (Reply::Insight(insight), Some(out)) = (&reply, &out)
        && let Some(calendar) = &insight.calendar
    {
        out.write_plan(calendar.as_bytes())?;
    }
    match (reply, format) {
        (Reply::Prose(text) | Reply::Report(Report { html: text, .. }), _) => terminal::say(&text),
        (Reply::Picture(picture), _) => show(&picture, out, format),
        (Reply::List(list), _) => print_json(&list.into_json()),
        (Reply::Insight(insight), Format::Json) => print_json(&fields_of(&insight).into()),
        (Reply::Insight(insight), Format::Csv) => insight::print_csv(&insight),
        (Reply::Insight(insight), Format::Table) => insight::print_table(&insight),
        (Reply::Record(fields), Format::Json) => print_json(&fields.into()),
        (Reply::Record(fields), Format::Csv) => {
            terminal::write(&spreadsheet::csv(&Grid::new(&[fields.into()])))
        }
        (Reply::Record(fields), Format::Table) => {
            terminal::say(&table::record(&Grid::new(&[fields.into()])))
        }
    }
}

fn print_json(value: &Value) -> Result<(), Failure> {
    let text = if std::io::stdout().is_terminal() {
        format!("{value:#}\n")
    } else {
        format!("{value}\n")
    };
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
    let tools = oura_tools::tools_of(toolsets).into_iter();
    if format == Format::Json {
        let describe = |tool: &Tool| json!({"name": tool.name, "title": tool.title, "description": tool.description, "inputSchema": input_schema(tool.params)});
        return print_json(&json!({"tools": tools.map(describe).collect::<Value>()}));
    }
    let row = |tool: &Tool| {
        let names: Vec<&str> = tool
            .params
            .iter()
            .map(|param| param.name)
            .filter(|name| *name != "next_token")
            .collect();
        json!({"tool": tool.name, "gives": tool.title, "arguments": names.join(" ")})
    };
    let rows: Vec<Value> = tools.map(row).collect();
    match format {
        Format::Csv => terminal::write(&spreadsheet::csv(&Grid::new(&rows))),
        _ => terminal::say(&table::wrapped(&Grid::new(&rows))),
    }
}
