//! Answers MCP requests from the tool and prompt tables, for every protocol revision alike.

use std::sync::Arc;

use oura_api::Progress;
use oura_tools::reply::{Reply, Report, fields_of};
use oura_tools::request::{Args, ArgumentError, Param, input_schema};
use oura_tools::{Tool, Toolbox, Toolset, chart};
use rmcp::model::{
    self, CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult,
    CompleteRequestParams, CompleteResult, CompletionInfo, ContentBlock, CustomRequest,
    CustomResult, ErrorCode, GetPromptRequestParams, GetPromptResponse, GetPromptResult,
    Implementation, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, PromptArgument, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Role, ServerCapabilities,
    ServerConfig, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio_util::sync::CancellationToken;

use super::instructions::instructions;
use super::resources::{RESOURCES, Resource};
use super::{progress, view};
use crate::prompts::{PROMPTS, Prompt};

/// The lists and the resources hold none of the wearer's data, and change only with the program or
/// its settings.
const FRESH_MILLISECONDS: u64 = 3_600_000;

/// Methods that need parameters, and which. rmcp hands such a request on as an unknown one if it
/// cannot read them.
const REQUIRED_PARAMS: [(&str, &str); 5] = [
    (
        "initialize",
        "`protocolVersion`, `capabilities` and `clientInfo`",
    ),
    (
        "tools/call",
        "the tool's `name`, and its `arguments` as an object",
    ),
    (
        "prompts/get",
        "the prompt's `name`, and its `arguments` as an object",
    ),
    ("resources/read", "a `uri`"),
    ("completion/complete", "a `ref` and an `argument`"),
];

type Context = RequestContext<RoleServer>;

#[derive(Clone)]
pub(super) struct Handler {
    pub toolbox: Arc<Toolbox>,
    /// Once this is cancelled, running calls answer that the server is stopping.
    pub stopping: CancellationToken,
}

impl Handler {
    pub fn new(toolbox: Arc<Toolbox>) -> Self {
        Self {
            toolbox,
            stopping: CancellationToken::new(),
        }
    }

    /// Both resources serve an insight tool.
    fn resources(&self) -> &'static [Resource] {
        if self.toolbox.toolsets().contains(&Toolset::Insights) {
            &RESOURCES
        } else {
            &[]
        }
    }
}

fn describe_tool(tool: &Tool) -> model::Tool {
    let described = model::Tool::new(tool.name, tool.description, input_schema(tool.params))
        .with_title(tool.title)
        .with_annotations(
            ToolAnnotations::new()
                .read_only(!tool.writes())
                .destructive(false)
                .idempotent(!tool.writes())
                .open_world(false),
        );
    if tool.name == chart::TOOL.name {
        described.with_meta(view::tool_meta())
    } else {
        described
    }
}

fn describe_prompt(prompt: &Prompt) -> model::Prompt {
    let argument = |param: &Param| {
        PromptArgument::new(param.name)
            .with_description(param.description())
            .with_required(param.required)
    };
    model::Prompt::new(
        prompt.name,
        Some(prompt.description),
        Some(prompt.params.iter().map(argument).collect()),
    )
    .with_title(prompt.title)
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_completions()
            .enable_prompts()
            .enable_resources();
        let mut capabilities = capabilities.enable_tools().build();
        if !self.resources().is_empty() {
            capabilities.extensions = Some(view::extension());
        }
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new(
                "oura-mcp-server",
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(instructions(self.toolbox.toolsets()))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let list = ListToolsResult::with_all_items(
            self.toolbox
                .tools
                .iter()
                .copied()
                .map(describe_tool)
                .collect(),
        );
        Ok(list
            .with_ttl_ms(FRESH_MILLISECONDS)
            .with_cache_scope(CacheScope::Public))
    }

    /// Every failure is a tool error, since a protocol error may never reach the model.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let http_request = context.extensions.get::<axum::http::request::Parts>();
        let only_reads =
            http_request.is_some_and(|head| head.extensions.get::<super::MayLog>().is_none());
        if only_reads && self.toolbox.find(&request.name).is_ok_and(Tool::writes) {
            return Ok(CallToolResult::error(vec![ContentBlock::text(
                oura_words::log::NOT_ALLOWED,
            )])
            .into());
        }
        let progress = Progress::default();
        let outcome = tokio::select! {
            outcome = self.toolbox.run(&request.name, request.arguments.unwrap_or_default(), progress.clone()) => {
                outcome.map_err(|error| error.to_string())
            }
            never = progress::report(&context, &progress) => match never {},
            () = context.ct.cancelled() => Err("The call was cancelled.".to_owned()),
            () = self.stopping.cancelled() => Err("The server is stopping. Call again once it is back.".to_owned()),
        };
        let result = match outcome {
            // Some clients show the model only the structured half, and others only the text.
            Ok(Reply::List(list)) => CallToolResult::structured(list.into_json()),
            Ok(Reply::Insight(insight)) => CallToolResult::structured(fields_of(&insight).into()),
            Ok(Reply::Record(fields)) => CallToolResult::structured(fields.into()),
            Ok(Reply::Prose(text) | Reply::Report(Report { html: text, .. })) => {
                CallToolResult::success(vec![ContentBlock::text(text)])
            }
            Ok(Reply::Picture(picture)) => view::result(picture),
            Err(message) => CallToolResult::error(vec![ContentBlock::text(message)]),
        };
        Ok(result.into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let list = ListResourcesResult::with_all_items(
            self.resources().iter().map(Resource::describe).collect(),
        );
        Ok(list
            .with_ttl_ms(FRESH_MILLISECONDS)
            .with_cache_scope(CacheScope::Public))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::default()
            .with_ttl_ms(FRESH_MILLISECONDS)
            .with_cache_scope(CacheScope::Public))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let Some(resource) = self
            .resources()
            .iter()
            .find(|resource| resource.uri == request.uri)
        else {
            let uri = serde_json::json!({"uri": request.uri});
            return Err(ErrorData::resource_not_found(
                "There is no such resource.",
                Some(uri),
            ));
        };
        let contents = ReadResourceResult::new(vec![resource.read()]);
        Ok(contents
            .with_ttl_ms(FRESH_MILLISECONDS)
            .with_cache_scope(CacheScope::Public)
            .into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        let list = ListPromptsResult::with_all_items(PROMPTS.iter().map(describe_prompt).collect());
        Ok(list
            .with_ttl_ms(FRESH_MILLISECONDS)
            .with_cache_scope(CacheScope::Public))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let prompt = Prompt::named(&request.name).map_err(invalid)?;
        let args =
            Args::check(prompt.params, request.arguments.unwrap_or_default()).map_err(invalid)?;
        let text = (prompt.write)(
            &args,
            &self.toolbox.wearers_clock().await,
            self.toolbox.toolsets(),
        )
        .map_err(invalid)?;
        Ok(
            GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)])
                .with_description(prompt.description)
                .into(),
        )
    }

    async fn complete(
        &self,
        request: CompleteRequestParams,
        _: Context,
    ) -> Result<CompleteResult, ErrorData> {
        let prompt = request
            .r#ref
            .as_prompt_name()
            .map(Prompt::named)
            .transpose()
            .map_err(invalid)?;
        let (argument, clock) = (&request.argument, self.toolbox.clock());
        let values = prompt
            .map(|prompt| prompt.complete(&argument.name, &argument.value, &clock))
            .unwrap_or_default();
        let completion = CompletionInfo::with_all_values(values)
            .map_err(|why| ErrorData::internal_error(why, None))?;
        Ok(CompleteResult::new(completion))
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: Context,
    ) -> Result<CustomResult, ErrorData> {
        // The versions of the protocol that are named in each request have no `initialize`.
        let is_removed =
            request.method == "initialize" && context.meta.protocol_version().is_some();
        Err(
            match REQUIRED_PARAMS
                .iter()
                .find(|(method, _)| *method == request.method && !is_removed)
            {
                Some((method, params)) => {
                    ErrorData::invalid_params(format!("`{method}` needs {params}."), None)
                }
                None => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None),
            },
        )
    }
}

fn invalid(ArgumentError(message): ArgumentError) -> ErrorData {
    ErrorData::invalid_params(message, None)
}

#[cfg(test)]
mod tests {
    use rmcp::ServiceExt;
    use serde_json::{Value, json};
    use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

    use super::*;
    use oura_source::{Account, SourceConfig, SourceKind};
    use oura_tools::ToolboxConfig;

    static TOOLS: [Tool; 2] = [
        Tool {
            name: "broken",
            title: "",
            description: "",
            params: &[],
            run: |_| Box::pin(async { panic!("on purpose") }),
        },
        Tool {
            name: "sound",
            title: "",
            description: "",
            params: &[],
            run: |_| Box::pin(async { Ok(Reply::Prose("fine".into())) }),
        },
    ];

    #[tokio::test]
    async fn a_tool_that_panics_gets_a_reply_and_the_server_stays_up() {
        let account = Account::in_folder(
            "unused".into(),
            oura_api::Endpoints::new(None, None, None).unwrap(),
        );
        let mut toolbox = Toolbox::new(ToolboxConfig::of(SourceConfig::of(
            Some(SourceKind::Demo),
            account,
        )))
        .unwrap();
        toolbox.tools = TOOLS.iter().collect();
        let (client, server) = tokio::io::duplex(1 << 16);
        tokio::spawn(async {
            Handler::new(Arc::new(toolbox))
                .serve(server)
                .await
                .unwrap()
                .waiting()
                .await
        });
        let mut client = BufReader::new(client);
        let mut ask = async |method: &str, params: Value| {
            let request = json!({"jsonrpc": "2.0", "id": params["name"].as_str().unwrap_or("0"), "method": method, "params": params});
            client
                .write_all(format!("{request}\n").as_bytes())
                .await
                .unwrap();
            let mut line = String::new();
            client.read_line(&mut line).await.unwrap();
            serde_json::from_str::<Value>(&line).unwrap()["result"].take()
        };
        let client_info = json!({"name": "test", "version": "0"});
        ask(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client_info}),
        )
        .await;

        let broken = ask("tools/call", json!({"name": "broken"})).await;
        assert_eq!(broken["isError"], true);
        assert!(
            broken["content"][0]["text"]
                .as_str()
                .unwrap()
                .contains("crashed")
        );
        assert_eq!(
            ask("tools/call", json!({"name": "sound"})).await["content"][0]["text"],
            "fine"
        );
    }
}
