"""Builds each package, installs it outside the checkout, and gets a demo answer from it over MCP. Linux and macOS."""

import json
import os
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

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


def archive(scratch: Path, profile: Profile) -> Installed:
    (file,) = build.archive(scratch, profile)
    run("tar", "-xzf", file, cwd=scratch)
    folder = scratch / file.name.removesuffix(".tar.gz")
    assert all(name in (folder / "LICENSE-THIRD-PARTY.txt").read_text() for name in ["rustls", "Open Font License"])
    return executables(folder)


def bundle(scratch: Path, profile: Profile) -> Installed:
    """As a careless host would: with no execute bits, in a folder with an awkward name, with one setting unfilled."""
    (file,) = build.bundle(scratch, profile)
    folder = scratch / "the user's Extensions"
    with zipfile.ZipFile(file) as packed:
        packed.extractall(folder)
    server = json.loads((folder / "manifest.json").read_text())["server"]
    assert not os.access(folder / server["entry_point"], os.X_OK)
    config = server["mcp_config"]
    installed = Installed(
        [word.replace("${__dirname}", str(folder)) for word in [config["command"], *config["args"]]],
        {name: value.replace("${user_config.demo}", "true") for name, value in config["env"].items()},
    )
    # The command that the user is told to sign in with must work as it stands.
    told = re.search(r"Run `(.+ login)`", installed.call("setup_authentication", scratch)["content"][0]["text"])
    assert told is not None
    assert "--paste" in run("sh", "-c", f"{told[1]} --help", env={})
    return installed


INSTALLERS: dict[str, Callable[[Path, Profile], Installed]] = {
    "archive": archive,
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
