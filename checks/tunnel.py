"""The demo behind Caddy, at an HTTPS address on loopback, and an owner who approves what asks.

Run as a script, it prints where all of that is as JSON, and serves until its input ends.
"""

import html
import http.client
import json
import random
import re
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from rig import ROOT, SERVER, serving


def free_port() -> int:
    """Below the ports that the system hands out, so that no other socket takes it before Caddy does."""
    while True:
        port = random.randrange(20_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


@dataclass
class Tunnel:
    origin: str
    home: Path

    @property
    def authority(self) -> Path:
        """The certificate that a client must trust."""
        return self.home / "caddy/pki/authorities/local/root.crt"

    def trust(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=self.authority)

    def send(self, url: str, body: str | None = None) -> tuple[http.client.HTTPResponse, str]:
        """A GET, or with a body the POST of a form. It follows no redirect."""
        parts = urlsplit(url)
        assert url.startswith(f"{self.origin}/"), url
        connection = http.client.HTTPSConnection(parts.netloc, timeout=60, context=self.trust())
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("GET" if body is None else "POST", f"{parts.path}?{parts.query}", body, headers)
        response = connection.getresponse()
        return response, response.read().decode()

    def run(self, *args: str, **env: str) -> subprocess.CompletedProcess[str]:
        env = {"HOME": str(self.home), "OURA_MCP_DEMO": "1"} | env
        return subprocess.run([SERVER, *args], env=env, capture_output=True, text=True, timeout=120)

    def approve(self, address: str, **ticks: str) -> str:
        """Fills in the consent page with a new pairing code, and gives the address to which it redirects."""
        page = self.send(address)[1]
        hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
        code = re.findall(r"\w{4}-\w{4}-\w{4}", self.run("pair").stdout)[0]
        form = {name: html.unescape(value) for name, value in hidden} | {"pairing_code": code} | ticks
        response, page = self.send(f"{self.origin}/authorize", urlencode(form))
        assert response.status == 303, page
        return response.headers["location"]

    def generations(self) -> list[int]:
        """For each grant, one more than the number of its renewals."""
        stored = json.loads((self.home / ".oura-mcp-server/grants.json").read_text())
        return [grant["generation"] for grant in stored["grants"]]

    def wait_for(self, caddy: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + 60
        while caddy.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if self.send(f"{self.origin}/healthz")[1] == "ok\n":
                    return
            time.sleep(0.05)
        raise RuntimeError(f"Caddy does not answer:\n{(self.home / 'caddy.log').read_text()}")


@contextmanager
def behind_caddy(home: Path) -> Iterator[Tunnel]:
    executable = shutil.which("caddy")
    assert executable, "Install Caddy."
    tunnel = Tunnel(f"https://localhost:{free_port()}", home)
    command: list[str | Path] = [SERVER, "--demo", "--transport", "http", "--public-url", tunnel.origin]
    settings = {"HOME": str(home), "OURA_MCP_TOOLSETS": "data,insights,log"}
    with serving(command, settings) as (url, _), (home / "caddy.log").open("w") as log:
        env = {"HOME": str(home), "ORIGIN": tunnel.origin, "SERVER": urlsplit(url).netloc}
        command = [executable, "run", "--config", ROOT / "checks/Caddyfile"]
        with subprocess.Popen(command, env=env, stdout=log, stderr=log) as caddy:
            try:
                tunnel.wait_for(caddy)
                yield tunnel
            finally:
                caddy.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, behind_caddy(Path(scratch)) as served:
        print(json.dumps({"origin": served.origin, "home": scratch, "authority": str(served.authority)}), flush=True)
        sys.stdin.read()
