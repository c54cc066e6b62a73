"""The official Python client calls every tool and prompt, over stdio and HTTP, at old and new revisions."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx2
import pytest
from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import PromptReference

from log import log_ask_and_undo
from rig import SERVER, serving

each_transport = pytest.mark.parametrize("transport", ["stdio", "http"])
REQUIRED = {
    "get_metrics": {"metrics": ["hrv", "steps"]},
    "analyze_trend": {"metrics": ["hrv"]},
    "analyze_effect": {"factor": "alcohol"},
    "find_drivers": {"metric": "hrv", "start_date": "-90d"},
    "plan_experiment": {"metric": "hrv"},
    "analyze_experiment": {"code": "x1-20260302-readiness_score-2x7w0-0281"},
    "query_sql": {"sql": "SELECT activity, count(*) FROM workouts GROUP BY 1"},
    "render_chart": {"kind": "schedule", "start_date": "-90d"},
}


@asynccontextmanager
async def connect(rig, transport, mode, *args):
    if transport == "stdio":
        async with Client(
            StdioServerParameters(command=str(SERVER), args=list(args), env=rig.env), mode=mode
        ) as client:
            yield client
        return
    with serving([SERVER, "--transport", "http", *args], rig.env | {"OURA_MCP_HTTP_TOKEN": "open-sesame"}) as (url, _):
        async with (
            httpx2.AsyncClient(headers={"Authorization": "Bearer open-sesame"}, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            yield client


async def call_everything(client):
    sleeps = await client.call_tool("get_sleep_periods", {"start_date": "-20d"})
    by_id = {"data_type": "sleep", "document_id": sleeps.structured_content["data"][0]["id"]}
    required = REQUIRED | {"get_document": by_id}
    tools = (await client.list_tools()).tools
    assert len(tools) == 37
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)
        result = await client.call_tool(tool.name, required.get(tool.name, {}))
        assert not result.is_error, result
        if tool.name == "render_chart":
            assert [block.type for block in result.content] == ["text", "image"] and result.structured_content is None
        elif tool.name != "setup_authentication":
            assert json.loads(result.content[0].text) == result.structured_content

    [schema, view] = (await client.list_resources()).resources
    assert (await client.read_resource(view.uri)).contents[0].mime_type == "text/html;profile=mcp-app"
    assert "CREATE TABLE days" in (await client.read_resource(schema.uri)).contents[0].text

    refused = await client.call_tool("get_daily_sleep", {"start": "today"})
    assert refused.is_error and "`start`" in refused.content[0].text
    for name, arguments in [("weekly_health_review", {"days": "14"}), ("sleep_deep_dive", {"date": "today"})]:
        assert "get_recovery_status" in (await client.get_prompt(name, arguments)).messages[0].content.text
    assert "plan_experiment" in (await client.get_prompt("test_a_hunch", {"hunch": "tea"})).messages[0].content.text
    completed = await client.complete(PromptReference(name="sleep_deep_dive"), {"name": "date", "value": "yes"})
    assert completed.completion.values == ["yesterday"]


@each_transport
@pytest.mark.parametrize("source", ["api", "demo"])
@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_every_tool_and_prompt_answers(rig, transport, source, mode, revision):
    rig.store_session()

    async def session():
        async with connect(rig, transport, mode, "--source", source) as client:
            assert client.protocol_version == revision
            assert "Start with" in client.instructions
            await call_everything(client)

    asyncio.run(session())


@each_transport
@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_progress_reaches_the_client(rig, transport, mode):
    rig.store_session()
    rig.change(latency_ms=150, page_size=4)
    figures = []

    async def note(progress, total, message):
        figures.append(progress)

    async def session():
        async with connect(rig, transport, mode) as client:
            await client.call_tool("get_daily_stress", {"start_date": "-20d"}, progress_callback=note)

    asyncio.run(session())
    assert len(figures) > 1 and figures == sorted(set(figures))


def test_the_client_logs_asks_and_undoes(rig):
    async def session():
        async with connect(rig, "stdio", "auto", "--toolsets", "insights,log") as client:
            await log_ask_and_undo(client)

    asyncio.run(session())
