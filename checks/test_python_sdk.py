"""The official Python client calls every tool and prompt, at the newest revision and through `initialize`."""

import asyncio
import json

import pytest
from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters

from rig import SERVER


async def call_everything(client):
    sleeps = await client.call_tool("get_sleep_periods", {"start_date": "-20d"})
    by_id = {"data_type": "sleep", "document_id": sleeps.structured_content["data"][0]["id"]}
    tools = (await client.list_tools()).tools
    assert len(tools) == 22
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)
        result = await client.call_tool(tool.name, by_id if tool.name == "get_document" else {})
        assert not result.is_error, result
        if tool.name != "setup_authentication":
            assert json.loads(result.content[0].text) == result.structured_content

    refused = await client.call_tool("get_daily_sleep", {"start": "today"})
    assert refused.is_error and "`start`" in refused.content[0].text
    for name, arguments in [("weekly_health_review", {"days": "14"}), ("sleep_deep_dive", {"date": "today"})]:
        assert "get_daily_summary" in (await client.get_prompt(name, arguments)).messages[0].content.text


@pytest.mark.parametrize("source", ["api", "demo"])
@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_every_tool_and_prompt_answers(rig, source, mode, revision):
    rig.store_session()

    async def session():
        server = StdioServerParameters(command=str(SERVER), args=["--source", source], env=rig.env)
        async with Client(server, mode=mode) as client:
            assert client.protocol_version == revision
            assert "Start with" in client.instructions
            await call_everything(client)

    asyncio.run(session())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_progress_reaches_the_client(rig, mode):
    rig.store_session()
    rig.change(latency_ms=150, page_size=4)
    figures = []

    async def note(progress, total, message):
        figures.append(progress)

    async def session():
        async with Client(StdioServerParameters(command=str(SERVER), env=rig.env), mode=mode) as client:
            await client.call_tool("get_daily_stress", {"start_date": "-20d"}, progress_callback=note)

    asyncio.run(session())
    assert len(figures) > 1 and figures == sorted(set(figures))
