"""Measures render_chart over MCP, on an imported history of the simulated wearer and on the demo.

Usage: python3 bench/charts.py   (after: cargo build --release --features oura-sim/server)
"""

import base64
import json
import subprocess
import tempfile

from calls import RELEASE, SERVER, serving

YEARS = {"start_date": "-3y"}
EIGHT = "hrv,lowest_hr,total_sleep,sleep_score,readiness,temperature,breaths,steps"
CHARTS: list[tuple[str, dict[str, str]]] = [
    ("`timeline`, 3 metrics, 90 days", {"kind": "timeline", "metrics": "hrv,total_sleep,readiness"}),
    ("`night`", {"kind": "night", "date": "-9d"}),
    ("`calendar`, a year", {"kind": "calendar", "metrics": "hrv"}),
    ("`schedule`, 28 days", {"kind": "schedule"}),
    ("`effect`, 6 metrics, a year", {"kind": "effect", "factor": "alcohol"}),
    ("`scatter`, a year", {"kind": "scatter", "metrics": "steps,hrv"}),
    ("`timeline`, 1 metric, 3 years", {"kind": "timeline", "metrics": "hrv"} | YEARS),
    ("`timeline`, 3 metrics, 3 years", {"kind": "timeline", "metrics": "hrv,total_sleep,readiness"} | YEARS),
    ("`timeline`, 8 metrics, 3 years", {"kind": "timeline", "metrics": EIGHT} | YEARS),
    ("`calendar`, 3 years", {"kind": "calendar", "metrics": "hrv"} | YEARS),
    ("`schedule`, 3 years", {"kind": "schedule"} | YEARS),
    ("`effect`, 6 metrics, 3 years", {"kind": "effect", "factor": "alcohol"} | YEARS),
    ("`scatter`, 3 years", {"kind": "scatter", "metrics": "steps,hrv"} | YEARS),
]


def measure(source: str, arguments: dict[str, str], env: dict[str, str]) -> tuple[float, float, float]:
    """The median milliseconds from request to reply, and the kilobytes of the PNG and of the whole reply."""
    with serving(env | {"OURA_MCP_SOURCE": source}) as timed:
        milliseconds, reply = timed("render_chart", arguments)
    caption, image = json.loads(reply)["result"]["content"]
    assert "to draw" not in caption["text"] and "There is no main sleep" not in caption["text"], caption
    return milliseconds, len(base64.b64decode(image["data"])) / 1000, len(reply) / 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "OURA_MCP_SESSION_STORE": "file", "OURA_MCP_TIMEZONE": "UTC"}
        export = f"{home}/export"
        subprocess.run([RELEASE / "oura-sim", "--export", export], check=True, capture_output=True)
        subprocess.run([SERVER, "import", export], env=env, check=True, capture_output=True)
        print("| Chart | From the history | From the demo | PNG | Whole reply |\n|---|---:|---:|---:|---:|")
        for name, arguments in CHARTS:
            (stored, png, whole), (demo, _, _) = (measure(source, arguments, env) for source in ("export", "demo"))
            print(f"| {name} | {stored:.0f} ms | {demo:.0f} ms | {png:.0f} KB | {whole:.0f} KB |", flush=True)


if __name__ == "__main__":
    main()
