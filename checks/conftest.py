"""The simulator and a scratch home for the outside checks. Nothing here can reach Oura or a real keyring."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

from rig import SIMULATOR, Rig


@pytest.fixture
def rig(tmp_path: Path) -> Iterator[Rig]:
    """Signed out, with a session that the simulator accepts at hand."""
    issued = tmp_path / "issued"
    with subprocess.Popen([SIMULATOR, "--session-dir", issued], stdout=subprocess.PIPE, text=True) as simulator:
        assert simulator.stdout is not None
        try:
            env = dict(line.strip().split("=", 1) for line in iter(simulator.stdout.readline, "\n"))
            env |= {"HOME": str(tmp_path), "TZ": "UTC", "DBUS_SESSION_BUS_ADDRESS": f"unix:path={tmp_path}/bus"}
            yield Rig(tmp_path, env, json.loads((issued / "session.json").read_text()))
        finally:
            simulator.kill()
