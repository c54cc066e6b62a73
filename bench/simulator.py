"""The simulator, with a wearer whose history is as long as a ring's can be."""

import json
import subprocess
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import peer
from programs import SIMULATOR, environment

LATENCY_MS = 100
FIRST_DAY = "2015-01-01"


@dataclass
class Oura:
    origin: str
    ours: dict[str, str]
    peers: dict[str, str]

    def send(self, path: str, body: bytes | None = None) -> bytes:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.origin}/sim/{path}", body) as response:
            return bytes(response.read())

    def requests(self) -> int:
        return int(self.send("requests"))


@contextmanager
def simulating(*options: str) -> Iterator[Oura]:
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home) / ".oura-mcp-server"
        usual = ["--latency-ms", str(LATENCY_MS), "--since", FIRST_DAY, "--session-dir", str(folder)]
        with subprocess.Popen([SIMULATOR, *usual, *options], stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout is not None
                printed = dict(line.strip().split("=", 1) for line in iter(process.stdout.readline, "\n"))
                origin, session = printed["OURA_MCP_API_URL"], json.loads((folder / "session.json").read_text())
                oura = Oura(
                    origin, environment(home, **printed), peer.environment(home, origin, session["access_token"])
                )
                # One person does not ask for ten years again and again, as the benchmark does.
                oura.send("behaviour", b'{"rate_limit": 1000000}')
                yield oura
            finally:
                process.kill()
