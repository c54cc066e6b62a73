"""The image's documented commands, without a container engine: as its user, with its variables, in a bare root.

The root holds the two executables, their shared libraries and the volume, and nothing else.
"""

import asyncio
import json
import os
import re
import shutil
import subprocess
from types import SimpleNamespace

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from rig import BUILD, ROOT, SERVER, log_in, serving

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="chroot needs root")


def instruction(name):
    last_stage = (ROOT / "Dockerfile").read_text().rsplit("\nFROM ", 1)[1].replace("\\\n", " ")
    return " ".join(re.findall(rf"^{name} (.*)", last_stage, re.MULTILINE))


@pytest.fixture
def image(rig, tmp_path):
    root = tmp_path / "root"
    (root / "usr/local/bin").mkdir(parents=True)
    for name in ["oura-mcp-server", "oura-mcp-login"]:
        shutil.copy(BUILD / name, root / "usr/local/bin")
    for library in re.findall(r"/\S+", subprocess.check_output(["ldd", BUILD / "oura-mcp-server"], text=True)):
        (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, root / library[1:])
    assert (instruction("USER"), instruction("VOLUME")) == ("10001:10001", "/home/app/.oura-mcp-server")
    volume = root / instruction("VOLUME")[1:]
    volume.mkdir(mode=0o700, parents=True)
    os.chown(volume, 10001, 10001)

    env = dict(word.split("=", 1) for word in instruction("ENV").split()) | {"PATH": "/usr/local/bin"}
    env |= {name: value for name, value in rig.env.items() if name.startswith("OURA_")}
    run = [shutil.which("chroot"), f"--userspec={instruction('USER')}", "--groups=", str(root)]
    return SimpleNamespace(run=run, default=[*run, *json.loads(instruction("CMD"))], env=env, volume=volume)


def ask(server, tool):
    async def session():
        async with Client(server) as client:
            return await client.call_tool(tool, {})

    return asyncio.run(session())


def ask_with_token(url, token, tool):
    async def session():
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            return await client.call_tool(tool, {})

    return asyncio.run(session())


def test_one_volume_serves_login_then_http_then_stdio(rig, image):
    with serving(image.default, image.env) as (url, said):
        assert "oura-mcp-server token" in said and "on 0.0.0.0:" in said
        assert httpx2.post(url, json={}, trust_env=False).status_code == 401
        token = subprocess.check_output([*image.default, "token"], env=image.env, text=True).strip()
        assert "oura-mcp-login --paste" in ask_with_token(url, token, "get_daily_sleep").content[0].text

        # So short a life that the next call has to renew the token and save it.
        rig.change(token_seconds=0)
        assert "unencrypted" in log_in([*image.run, "oura-mcp-login", "--paste"], image.env)
        rig.change(token_seconds=3600)
        first = (image.volume / "session.json").read_text()
        assert ask_with_token(url, token, "get_daily_sleep").structured_content["count"] > 0

    stored = image.volume / "session.json"
    assert stored.read_text() != first
    assert (stored.stat().st_uid, stored.stat().st_mode & 0o777) == (10001, 0o600)

    env = image.env | {"OURA_MCP_TRANSPORT": "stdio", "OURA_MCP_TIMEZONE": "Asia/Kathmandu"}
    stdio = StdioServerParameters(command=image.default[0], args=image.default[1:], env=env)
    assert ask(stdio, "get_workouts").structured_content["timezone"] == "Asia/Kathmandu"


def test_pairing_works_beside_the_server_and_only_as_its_user(image):
    def run(*args):
        return subprocess.run([*image.default, *args], env=image.env, capture_output=True, text=True)

    def assert_root_is_refused():
        as_root = subprocess.run([SERVER, "pair"], env={"OURA_MCP_SESSION_DIR": image.volume}, capture_output=True)
        assert as_root.returncode == 1 and b"belongs to user 10001" in as_root.stderr

    assert_root_is_refused()
    with serving(image.default, image.env | {"OURA_MCP_PUBLIC_URL": "https://oura.example"}) as (_, said):
        assert "with OAuth" in said and not (image.volume / "http-token.json").exists()
        assert "https://oura.example/mcp" in run("pair").stdout
        assert "No client is connected" in run("connections").stdout
        assert "Disconnected 0 clients" in run("disconnect", "--all").stdout
        assert_root_is_refused()
    assert "docker exec" in run("pair").stderr
    stored = (image.volume / "grants.json").stat()
    assert (stored.st_uid, stored.st_mode & 0o777) == (10001, 0o600)


def test_a_volume_of_another_owner_is_named_before_consent(image):
    os.chown(image.volume, 0, 0)
    ended = subprocess.run([*image.run, "oura-mcp-login", "--paste"], env=image.env, capture_output=True, text=True)
    assert ended.returncode == 1 and "owner" in ended.stderr and "/oauth/authorize" not in ended.stdout
