"""Builds what the benchmark runs, and reads a running program's memory."""

import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
SERVER = TARGET / "release/oura-mcp-server"
SIMULATOR = TARGET / "release/oura-sim"
ANALYSES = TARGET / "release/examples/benchmark"
TOKENS = TARGET / "debug/examples/tokens"


def last_release() -> str:
    """The newest of the commits whose promises are pinned."""
    commits = [path.stem for path in (ROOT / "crates/oura-mcp-server/tests/it/promises").glob("*.txt")]
    return subprocess.check_output(["git", "rev-list", "--max-count=1", *commits], cwd=ROOT, text=True)[:7]


def released() -> Path:
    return TARGET / "releases" / last_release() / "oura-mcp-server"


def build_release() -> None:
    """With its own profile, as `cargo install` builds it. It shares the target folder, so it comes before `build`."""
    if released().exists():
        return
    with tempfile.TemporaryDirectory() as source:
        archive = subprocess.check_output(["git", "archive", last_release()], cwd=ROOT)
        subprocess.run(["tar", "--extract", "--touch", "--directory", source], input=archive, check=True)
        command = [
            "cargo",
            "build",
            "--locked",
            "--release",
            "--features",
            "oura-sim/server",
            "--target-dir",
            str(TARGET),
        ]
        subprocess.run(command, cwd=source, check=True)
    released().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(SERVER, released())


def build() -> None:
    for options in [
        "--release --features oura-sim/server",
        "--release --package oura-analysis --example benchmark",
        "--example tokens",
    ]:
        subprocess.run(["cargo", "build", "--locked", *options.split()], cwd=ROOT, check=True)


def environment(home: Path | str, **variables: str) -> dict[str, str]:
    """The server's whole environment, so that it can find neither a real sign-in nor a real history."""
    return {"HOME": str(home), "OURA_MCP_SESSION_STORE": "file", "OURA_MCP_TIMEZONE": "UTC"} | variables


def mebibytes(pid: int, field: str = "VmRSS") -> float:
    """The resident set, or with `VmHWM` its peak."""
    found = re.search(rf"{field}:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    if found is None:
        raise ProcessLookupError(f"process {pid} has ended")
    return int(found[1]) / 1024


def timed(command: list[str | Path], env: dict[str, str], output: Path) -> tuple[float, float]:
    """Runs a command to its end, with its standard output in a file. Gives seconds, and the peak of resident MiB."""
    started, peak = time.perf_counter(), 0.0
    with output.open("wb") as file, subprocess.Popen(command, env=env, stdout=file, stderr=subprocess.DEVNULL) as run:
        # The peak that `wait4` gives is never below that of this script, from which the child was forked.
        while run.poll() is None:
            with suppress(ProcessLookupError):
                peak = mebibytes(run.pid, "VmHWM")
            time.sleep(0.005)
    assert run.returncode == 0, command
    return time.perf_counter() - started, peak


@functools.cache
def tokenizer() -> subprocess.Popen[str]:
    return subprocess.Popen([TOKENS], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def tokens(text: str) -> int:
    """By o200k_base."""
    counter = tokenizer()
    assert counter.stdin is not None and counter.stdout is not None
    print(json.dumps(text), file=counter.stdin, flush=True)
    return int(counter.stdout.readline())
