"""The scenarios of the official conformance suite that apply to a server with tools of its own."""

import re
import subprocess

import pytest

from rig import ROOT, SERVER, serving

COMMON = ["tools-list", "prompts-list", "resources-list", "dns-rebinding-protection"]
SCENARIOS = {
    # Here server-sse-multiple-streams checks nothing: it needs a session, which is optional and which we do not keep.
    "2025-11-25": [*COMMON, "server-initialize", "ping"],
    "2026-07-28": [
        *COMMON,
        "server-sse-multiple-streams",
        "caching",
        "sep-2164-resource-not-found",
        "http-header-validation",
        "server-stateless",
    ],
}


@pytest.fixture(scope="module")
def url():
    with serving([SERVER, "--demo", "--transport", "http"], {}) as (url, _):
        yield url


@pytest.mark.parametrize(("revision", "scenario"), [(key, name) for key, names in SCENARIOS.items() for name in names])
def test_scenario_passes(url, revision, scenario, tmp_path):
    command = [ROOT / "checks/node_modules/.bin/conformance", "server", "--url", url, "--spec-version", revision]
    command += ["--scenario", scenario, "--expected-failures", ROOT / "checks/conformance-baseline.yml"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert re.search(r"Passed: [1-9]\d*/\d+, \d+ failed, 0 warnings", ended.stdout), ended.stdout
