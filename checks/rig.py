"""Runs the debug executables against a running simulator."""

import http.client
import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

ROOT = Path(__file__).parent.parent
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"
SERVER = BUILD / "oura-mcp-server"
SIMULATOR = BUILD / "oura-sim"


def request(url: str, body: object = None, token: str = "") -> tuple[http.client.HTTPResponse, bytes]:
    """A GET, or with a body a POST, that follows no redirect and uses no proxy."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=60)
    headers = {"User-Agent": "checks", "Authorization": f"Bearer {token}"}
    content = None if body is None else json.dumps(body)
    target = f"{parts.path}?{parts.query}".removesuffix("?")
    connection.request("GET" if body is None else "POST", target, content, headers)
    response = connection.getresponse()
    return response, response.read()


def consent(address: str) -> str:
    """The address to which the consent page redirects."""
    return request(address)[0].headers["location"]


@contextmanager
def serving(command: Sequence[str | Path], env: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Runs an HTTP server on a free port. Gives the address of `/mcp`, and what the server said on starting."""
    pipe, said = subprocess.PIPE, ""
    with subprocess.Popen(command, env=env | {"OURA_MCP_PORT": "0"}, stderr=pipe, text=True) as server:
        assert server.stderr is not None
        try:
            while not said.endswith("/mcp\n"):
                line = server.stderr.readline()
                assert line, said
                said += line
            yield f"http://127.0.0.1:{said.rsplit(':', 1)[1].strip()}", said
        finally:
            server.terminate()
    assert server.returncode == 0


def log_in(command: Sequence[str | Path], env: dict[str, str]) -> str:
    """Answers a `login --paste`, and gives what it printed."""
    pipe, printed = subprocess.PIPE, ""
    with subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe) as login:
        assert login.stdin is not None and login.stdout is not None
        for line in map(bytes.decode, login.stdout):
            printed += line
            if "/oauth/authorize?" in line:
                login.stdin.write(f"{consent(line.strip())}\n".encode())
                login.stdin.flush()
    assert login.returncode == 0, printed
    return printed


@dataclass
class Rig:
    home: Path
    env: dict[str, str]
    session: dict[str, Any]

    @property
    def session_file(self) -> Path:
        return self.home / ".oura-mcp-server" / "session.json"

    def store_session(self) -> None:
        self.session_file.parent.mkdir(exist_ok=True)
        self.session_file.write_text(json.dumps(self.session))

    def change(self, **behaviour: object) -> None:
        response, body = request(f"{self.env['OURA_MCP_API_URL']}/sim/behaviour", behaviour)
        assert response.status == 200, body

    def run(self, *args: str, **env: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([SERVER, *args], env=self.env | env, capture_output=True, text=True, timeout=120)

    def call(self, tool: str, **arguments: object) -> dict[str, Any]:
        ended = self.run("call", tool, *(f"{name}={value}" for name, value in arguments.items()))
        assert ended.returncode == 0, ended.stderr
        reply: dict[str, Any] = json.loads(ended.stdout)
        return reply

    def log_in(self, **env: str) -> str:
        return log_in([SERVER, "login", "--paste"], self.env | env)
