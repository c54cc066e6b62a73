//! A picture over MCP: an image and a caption for every client, and an MCP App for the hosts that
//! can show one.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, PreEscaped, html};
use oura_tools::reply::Picture;
use rmcp::model::{CallToolResult, ContentBlock, ExtensionCapabilities, MetaObject};
use serde_json::{Value, json};

pub(super) const URI: &str = "ui://oura-mcp-server/chart.html";
pub(super) const MIME_TYPE: &str = "text/html;profile=mcp-app";
/// Where in a result's `_meta` the view finds what to draw. Hosts pass that to the view, and not to
/// the model.
const DATA_KEY: &str = "oura-mcp-server/view";
/// To keep a whole result under 150 KB, the view does without its narrow layout, and then shows
/// just the PNG.
const MOST_BYTES: usize = 149_000;
/// The page asks for no address, and this holds it to that in a host that would let it.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

fn meta(key: &str, value: Value) -> MetaObject {
    MetaObject([(key.to_owned(), value)].into_iter().collect())
}

/// Declares that this server has an MCP App.
pub(super) fn extension() -> ExtensionCapabilities {
    let settings = [("mimeTypes".to_owned(), json!([MIME_TYPE]))]
        .into_iter()
        .collect();
    [("io.modelcontextprotocol/ui".to_owned(), settings)]
        .into_iter()
        .collect()
}

pub(super) fn tool_meta() -> MetaObject {
    meta("ui", json!({"resourceUri": URI}))
}

pub(super) fn resource_meta() -> MetaObject {
    meta("ui", json!({"prefersBorder": true}))
}

/// It has no `structuredContent`, which some clients would show the model in place of the image.
pub(super) fn result(
    Picture {
        caption, png, view, ..
    }: Picture,
) -> CallToolResult {
    let png = BASE64_STANDARD.encode(png);
    let mut size = png.len() + caption.len();
    let fits = |layout: &String| {
        size += layout.len();
        size <= MOST_BYTES
    };
    let layouts: Value = view.into_iter().take_while(fits).collect();
    let mut result = CallToolResult::success(vec![
        ContentBlock::text(caption),
        ContentBlock::image(png, "image/png"),
    ]);
    result.meta = Some(meta(DATA_KEY, layouts));
    result
}

pub(super) fn page() -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" data-key=(DATA_KEY) data-version=(env!("CARGO_PKG_VERSION")) {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                @for (weight, file) in oura_chart::web_fonts() { meta name="font" content="Inter" data-weight=(weight) data-font=(file); }
                title { "Chart" }
                style { (PreEscaped(include_str!("view.css"))) (PreEscaped(oura_chart::dark_theme(".dark"))) }
            }
            body {
                p #status role="status" { "Drawing…" }
                div #frame tabindex="0" hidden {
                    div #picture {}
                    div #cursor hidden {}
                    div #readout aria-live="polite" hidden {}
                }
                details #notes hidden { summary { "Figures and notes" } p #caption {} }
                script type="module" { (PreEscaped(include_str!("view.js"))) }
            }
        }
    };
    page.into_string()
}
