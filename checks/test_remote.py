"""OAuth over real HTTPS: the conformance suite, the official Python client, and `doctor`."""

import asyncio
import json
import os
import re
import subprocess
from functools import partial
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from log import log_ask_and_undo
from rig import ROOT, request
from tunnel import behind_caddy, free_port

CLAUDE_CODE = "https://claude.ai/oauth/claude-code-client-metadata"


@pytest.fixture
def tunnel(tmp_path):
    with behind_caddy(tmp_path) as tunnel:
        yield tunnel


def test_the_authorization_scenarios_pass(tunnel, tmp_path):
    port = free_port()
    metadata = json.dumps({"redirect_uris": [f"http://127.0.0.1:{port}/callback"]})
    client_id = json.loads(tunnel.send(f"{tunnel.origin}/register", metadata)[1])["client_id"]
    command = [ROOT / "checks/node_modules/.bin/conformance", "authorization", "--url", tunnel.origin]
    command += ["--client-id", client_id, "--resource", f"{tunnel.origin}/mcp", "--port", str(port)]
    env, printed = os.environ | {"NODE_EXTRA_CA_CERTS": str(tunnel.authority)}, ""
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True) as suite:
        for line in suite.stdout:
            printed += line
            if address := re.search(r"https://\S+/authorize\?\S+", line):
                request(tunnel.approve(address[0]))
    assert suite.returncode == 0, printed
    for scenario in ["authorization-server-metadata-endpoint", "authorization-code-grant"]:
        assert re.search(rf"{scenario}: [1-9]\d* passed, 0 failed", printed), printed


def browser_auth(tunnel, http):
    async def open_url(url):
        def browse():
            request(tunnel.approve(request(url)[0].headers["location"]))

        await asyncio.to_thread(browse)

    return BrowserAuth("checks", http_client_factory=http, open_url=open_url)


class Memory:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


def older_provider(tunnel, _, ticks=(), **options):
    answers = []

    async def redirect(url):
        answers.append(dict(parse_qsl(urlsplit(tunnel.approve(url, **dict(ticks))).query)))

    async def callback():
        return AuthorizationCodeResult(**answers.pop())

    metadata = OAuthClientMetadata(redirect_uris=["http://localhost:3030/callback"])
    return OAuthClientProvider(f"{tunnel.origin}/mcp", metadata, Memory(), redirect, callback, **options)


@pytest.mark.parametrize(
    ("make_auth", "name"),
    [
        (browser_auth, "An unnamed app"),
        (older_provider, "An unnamed app"),
        (partial(older_provider, client_metadata_url=CLAUDE_CODE), "Claude Code"),
    ],
)
def test_the_python_client_signs_in_calls_and_renews(tunnel, make_auth, name):
    http = partial(httpx2.AsyncClient, verify=tunnel.trust(), trust_env=False, timeout=60)
    shown, expired = set(), set()

    async def expire(sent):
        """An hour cannot be waited for, so a token that counts as expired is spoilt on its way."""
        token = sent.headers.get("Authorization")
        if token in expired:
            sent.headers["Authorization"] = "Bearer expired"
        elif token:
            shown.add(token)

    async def session():
        async with (
            http(auth=make_auth(tunnel, http), event_hooks={"request": [expire]}) as connection,
            Client(streamable_http_client(f"{tunnel.origin}/mcp", http_client=connection)) as client,
        ):
            for generation in [1, 2, 3]:
                assert (await client.call_tool("get_daily_sleep", {})).structured_content["count"] > 0
                assert tunnel.generations() == [generation]
                expired.update(shown)

    asyncio.run(session())
    assert name in tunnel.run("connections").stdout


def test_the_python_client_logs_only_with_the_tick(tunnel):
    async def is_refused(client):
        assert (await client.call_tool("log_entry", {"entries": ["kombucha 5 cups"]})).is_error

    async def session(ticks, use):
        auth = older_provider(tunnel, None, ticks)
        async with (
            httpx2.AsyncClient(auth=auth, verify=tunnel.trust(), trust_env=False, timeout=60) as connection,
            Client(streamable_http_client(f"{tunnel.origin}/mcp", http_client=connection)) as client,
        ):
            await use(client)

    asyncio.run(session({}, is_refused))
    asyncio.run(session({"allow_log": "yes"}, log_ask_and_undo))


def test_doctor_passes_only_with_a_certificate_that_it_trusts(tunnel):
    trusted = tunnel.run("doctor", SSL_CERT_FILE=str(tunnel.authority))
    assert trusted.returncode == 0 and "ok    as Claude-User" in trusted.stdout, trusted.stdout
    untrusted = tunnel.run("doctor")
    assert untrusted.returncode == 1 and "certificate is not trusted" in untrusted.stdout, untrusted.stdout
