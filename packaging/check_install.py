"""Builds each package, installs it outside the checkout, and gets a demo answer from it over MCP. Linux and macOS."""

import json
import os
import subprocess
import tempfile
import threading
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import assemble
import build
from build import NAME, ROOT, Profile, run


@dataclass
class Installed:
    """How a client starts the demo."""

    command: list[str]
    env: dict[str, str] = field(default_factory=dict)

    def call(self, tool: str, home: Path) -> dict[str, Any]:
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "check", "version": "0"}}
        messages: list[dict[str, object]] = [
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": {}}},
        ]
        lines = "".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages)
        env = self.env | {"HOME": str(home)}
        output = subprocess.check_output(self.command, input=lines, env=env, cwd=home, text=True, timeout=60)
        greeting, answer = (json.loads(line)["result"] for line in output.splitlines())
        assert greeting["serverInfo"]["version"] == build.version()
        return dict(answer)


def executables(folder: Path) -> Installed:
    assert build.version() in run(str(folder / "oura-mcp-login"), "--version")
    return Installed([str(folder / NAME), "--demo"])


def cargo_install(scratch: Path, profile: Profile, *source: str | Path) -> Installed:
    # The checkout's build folder only saves compiling the other people's crates again.
    options: list[str | Path] = ["--root", scratch, "--profile", profile.name, "--target-dir", build.target_folder()]
    run("cargo", "install", "--locked", *options, *source, cwd=scratch)
    return executables(scratch / "bin")


def git(scratch: Path, profile: Profile) -> Installed:
    """The last commit, without changes that are not committed."""
    return cargo_install(scratch, profile, "--git", ROOT.as_uri(), NAME)


def wheel(scratch: Path, profile: Profile) -> Installed:
    (file,) = build.wheel(scratch, profile)
    env = os.environ | {"UV_TOOL_DIR": str(scratch / "tools"), "UV_TOOL_BIN_DIR": str(scratch / "bin")}
    run("uv", "tool", "install", "--no-index", file, cwd=scratch, env=env)
    assert list((scratch / "tools").rglob("LICENSE-THIRD-PARTY.txt"))
    return executables(scratch / "bin")


def installer(scratch: Path, profile: Profile) -> Installed:
    """The archive, by the one-line installer, from a release that is served on loopback."""
    downloads = scratch / f"owner/name/releases/download/v{build.version()}"
    downloads.mkdir(parents=True)
    (file,) = build.archive(downloads, profile)
    notices = run("tar", "-xzOf", file, f"{file.name.removesuffix('.tar.gz')}/LICENSE-THIRD-PARTY.txt")
    assert "rustls" in notices and "Open Font License" in notices
    home = scratch / "the user's home"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=scratch)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        notes = assemble.complete(downloads, f"http://127.0.0.1:{server.server_port}/owner/name", build.version())
        (line,) = (words.replace("\\|", "|") for words in notes.split("`") if words.startswith("curl"))
        install = partial(subprocess.run, ["sh", "-c", line], env={"HOME": str(home), "PATH": os.environ["PATH"]})
        whole = file.read_bytes()
        file.write_bytes(whole[:-1])
        assert install(stderr=subprocess.DEVNULL).returncode == 1 and not home.exists()
        file.write_bytes(whole)
        install(check=True)
        server.shutdown()
    return executables(home / ".local/bin")


def unpack_bundle(scratch: Path, profile: Profile) -> Path:
    """As a careless host would: with no execute bits, in a folder with an awkward name."""
    (file,) = build.bundle(scratch, profile)
    folder = scratch / "the user's Extensions"
    with zipfile.ZipFile(file) as packed:
        packed.extractall(folder)
    return folder


def as_manifest_says(folder: Path, settings: dict[str, str]) -> Installed:
    """A setting that is not given stays a placeholder."""
    config = json.loads((folder / "manifest.json").read_text())["server"]["mcp_config"]
    values = {f"${{user_config.{name}}}": value for name, value in settings.items()}
    return Installed(
        [word.replace("${__dirname}", str(folder)) for word in [config["command"], *config["args"]]],
        {name: values.get(value, value) for name, value in config["env"].items()},
    )


def bundle(scratch: Path, profile: Profile) -> Installed:
    return as_manifest_says(unpack_bundle(scratch, profile), {"demo": "true"})


INSTALLERS: dict[str, Callable[[Path, Profile], Installed]] = {
    "installer": installer,
    "bundle": bundle,
    "wheel": wheel,
    "git": git,
}


def main() -> None:
    kinds, profile = build.parse_arguments(__doc__, list(INSTALLERS), "dist")
    for kind in kinds:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder).resolve()
            reply = INSTALLERS[kind](scratch, profile).call("get_daily_summary", scratch)["structuredContent"]
        assert reply["source"] == "demo" and any(day["sleep_score"] for day in reply["data"]), reply
        print(f"{kind}: installed, and gave {reply['count']} days of the demo over MCP", flush=True)


if __name__ == "__main__":
    main()
