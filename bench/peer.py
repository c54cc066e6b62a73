"""Installs DuckDB and the peer, PyPI's mcp-oura, and keeps that from reaching anything but the simulator.

With a token in OURA_PAT it never signs in, so its one request goes through urllib to OURA_API_BASE_URL. Beyond that,
any other host is sent to a proxy that is not there, and where Linux allows it the benchmark has only loopback.
"""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
import venv
from pathlib import Path

from programs import TARGET

FOLDER = TARGET / "peer"
EXECUTABLE = FOLDER / "bin/oura-mcp"
# Importing the SDK is most of the peer's start-up, so its version is part of the measurement.
PACKAGES = ["mcp-oura==0.4.0", "mcp==2.4.1", "duckdb==2.0.1"]
NOWHERE = "http://127.0.0.1:0"
UNSHARE = ["unshare", "--map-root-user", "--net"]
INSIDE = "OURA_BENCH_OFFLINE"
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def install() -> None:
    venv.create(FOLDER, with_pip=True)
    subprocess.run([FOLDER / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *PACKAGES], check=True)


def environment(home: Path | str, origin: str = NOWHERE, token: str = "none") -> dict[str, str]:
    fence = {"http_proxy": NOWHERE, "https_proxy": NOWHERE, "no_proxy": "127.0.0.1", "OURA_NO_KEYCHAIN": "1"}
    own = {"OURA_API_BASE_URL": f"{origin}/v2/usercollection", "OURA_PAT": token, "OURA_TIMEZONE": "UTC"}
    return {"HOME": str(home)} | fence | own


def is_offline() -> bool:
    return INSIDE in os.environ


def go_offline() -> None:
    """Starts this script again in a network namespace of its own, if it can."""
    if is_offline():
        with socket.socket() as control:
            fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH14x", b"lo", IFF_UP))
    elif shutil.which("unshare") and subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0:
        os.execvpe(UNSHARE[0], [*UNSHARE, sys.executable, *sys.argv], os.environ | {INSIDE: "1"})
