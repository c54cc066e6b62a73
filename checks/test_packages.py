"""The bundle as its manifest starts it, with no command typed; the installer; and the plugin."""

import asyncio
import json
import re
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from datetime import date, timedelta

import pytest
from mcp import Client, StdioServerParameters

from rig import ROOT, SIMULATOR, consent, request
from tunnel import free_port

sys.path.append(str(ROOT / "packaging"))
import assemble
import build
import check_install

DEBUG = build.Profile("dev", is_built=True)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return check_install.unpack_bundle(tmp_path_factory.mktemp("bundle"), DEBUG)


@asynccontextmanager
async def started(bundle, rig, settings, **variables):
    installed = check_install.as_manifest_says(bundle, settings)
    command, *args = installed.command
    env = rig.env | installed.env | variables
    async with Client(StdioServerParameters(command=command, args=args, env=env)) as client:
        yield client


async def text_of(client, tool):
    return (await client.call_tool(tool, {})).content[0].text


def link_in(text):
    return re.search(r"http\S+/authorize\?\S+", text)[0]


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("is_blank", [True, False])
def test_without_settings_it_only_reads_and_points_to_them(bundle, rig, is_blank):
    manifest = json.loads((bundle / "manifest.json").read_text())
    assert (bundle / manifest["icon"]).read_bytes().startswith(b"\x89PNG")

    async def session():
        async with started(bundle, rig, dict.fromkeys(manifest["user_config"], "") if is_blank else {}) as client:
            assert len((await client.list_tools()).tools) == 37
            for tool in ["review_period", "setup_authentication"]:
                assert "this extension's settings" in await text_of(client, tool)

    asyncio.run(session())


def test_with_every_setting_it_answers_from_an_export_and_signs_in(bundle, rig):
    export, journal, port = rig.home / "my export", rig.home / "my diary.csv", free_port()
    subprocess.run([SIMULATOR, "--export", export, "--since", str(date.today() - timedelta(150))], check=True)
    journal.write_text("Date,Mood\n2024-03-01,3\n2024-03-02,4\n")
    settings = {"export": str(export), "journal": str(journal), "logging": "true", "demo": "false", "timezone": "UTC"}
    settings |= {"client_id": rig.session["client_id"], "client_secret": rig.session["client_secret"]}
    assert settings.keys() == json.loads((bundle / "manifest.json").read_text())["user_config"].keys()
    messages = []

    async def note(progress, total, message):
        messages.append(message)

    async def session():
        async with started(bundle, rig, settings, OURA_MCP_REDIRECT_URI=f"http://localhost:{port}/callback") as client:
            first = await client.call_tool("review_period", {}, progress_callback=note)
            assert first.structured_content["source"] == "export" and "Importing" in messages[0]
            moods = await client.call_tool("get_metrics", {"metrics": ["journal:mood"], "start_date": "2024-03-01"})
            assert moods.structured_content["stats"]["journal:mood"]["mean"] == 3.5
            assert not (await client.call_tool("log_entry", {"entries": ["tea"]})).is_error

            assert not is_open(port)
            offer = await text_of(client, "setup_authentication")
            assert "API agreement" in offer and settings["client_secret"] not in offer
            request(consent(link_in(offer)))
            # It waits for the exchange.
            await text_of(client, "setup_authentication")
            assert json.loads(await text_of(client, "check_auth_status"))["authenticated"]
            assert json.loads(await text_of(client, "get_daily_sleep"))["source"] == "api"
            assert not is_open(port)

    asyncio.run(session())


def test_a_refused_code_gets_another_link_and_a_stored_sign_in_is_never_replaced(bundle, rig):
    port = free_port()
    settings = {"client_id": rig.session["client_id"], "client_secret": rig.session["client_secret"]}
    rig.change(token_endpoints="documented")

    async def session():
        async with started(bundle, rig, settings, OURA_MCP_REDIRECT_URI=f"http://localhost:{port}/callback") as client:
            first = link_in(await text_of(client, "setup_authentication"))
            request(consent(first))
            second = link_in(await text_of(client, "setup_authentication"))
            assert second != first and not rig.session_file.exists()

            rig.store_session()
            request(consent(second))
            while is_open(port):
                await asyncio.sleep(0.05)
            assert "stored already" in await text_of(client, "setup_authentication")
            assert json.loads(rig.session_file.read_text()) == rig.session and not is_open(port)

    asyncio.run(session())


def test_the_installer_installs_from_a_release_on_loopback(tmp_path):
    reply = check_install.installer(tmp_path, DEBUG).call("get_daily_summary", tmp_path)
    assert reply["structuredContent"]["source"] == "demo"


def test_the_registry_entry_names_each_bundle_at_the_address_that_it_is_given(tmp_path):
    (tmp_path / "a.mcpb").write_bytes(b"abc")
    assemble.complete(tmp_path, "https://forge.example/owner/name", "1.2.3")
    entry = json.loads((tmp_path / "server.json").read_text())
    assert entry["name"] == "io.github.owner/oura-mcp-server" and len(entry["description"]) <= 100
    (package,) = entry["packages"]
    assert package["identifier"] == "https://forge.example/owner/name/releases/download/v1.2.3/a.mcpb"
    assert package["fileSha256"].startswith("ba7816bf8f01cfea")


def test_the_plugin_starts_this_program_and_its_skill_names_only_what_exists(rig):
    (listed,) = json.loads((ROOT / ".claude-plugin/marketplace.json").read_text())["plugins"]
    plugin = ROOT / listed["source"]
    assert json.loads((plugin / ".claude-plugin/plugin.json").read_text())["name"] == listed["name"]
    assert json.loads((plugin / ".mcp.json").read_text())["mcpServers"]["oura"]["command"] == build.NAME
    (skill,) = plugin.glob("skills/*/SKILL.md")
    tools = {tool["name"] for tool in json.loads(rig.run("call", "--toolsets", "data,insights,log").stdout)["tools"]}
    named = set(
        re.findall(r"`((?:get|analyze|find|plan|log|render|review|query|compare|setup)_\w+)", skill.read_text())
    )
    assert len(named) > 10 and named <= tools
