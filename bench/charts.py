"""`render_chart` and `report`, from an imported history of the simulated wearer."""

import base64
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from client import REPEATS, Client, serving
from programs import SERVER, SIMULATOR, environment
from simulator import FIRST_DAY

EIGHT = "hrv,lowest_hr,total_sleep,sleep_score,readiness,temperature,breaths,steps"
# Each with the days of its default range.
CHARTS: list[tuple[str, int, dict[str, str]]] = [
    ("`timeline`, 1 metric", 90, {"kind": "timeline", "metrics": "hrv"}),
    ("`timeline`, 3 metrics", 90, {"kind": "timeline", "metrics": "hrv,total_sleep,readiness"}),
    ("`timeline`, 8 metrics", 90, {"kind": "timeline", "metrics": EIGHT}),
    ("`calendar`", 365, {"kind": "calendar", "metrics": "hrv"}),
    ("`schedule`", 28, {"kind": "schedule"}),
    ("`effect`, 6 metrics", 365, {"kind": "effect", "factor": "alcohol"}),
    ("`scatter`", 365, {"kind": "scatter", "metrics": "steps,hrv"}),
    ("`curve`", 90, {"kind": "curve"}),
    ("`dose`, 3 metrics", 365, {"kind": "dose", "factor": "bedtime", "metrics": "sleep_score,readiness,hrv"}),
    ("`lag`, 4 metrics", 365, {"kind": "lag", "factor": "alcohol", "metrics": "readiness,sleep_score,hrv,rhr"}),
]


def chart(client: Client, arguments: dict[str, str]) -> str:
    answer = client.median(("render_chart", arguments))
    caption, image = answer.results()[0]["content"]
    assert "to draw" not in caption["text"] and "There is no main sleep" not in caption["text"], caption
    assert base64.b64decode(image["data"]).startswith(b"\x89PNG")
    return f"{answer.milliseconds:.0f} ms | {len(answer.lines[0]) / 1000:.0f} KB"


def report(env: dict[str, str], days: int) -> str:
    """From the spawn to the exit."""
    page, times = Path(env["HOME"]) / "report.html", []
    for _ in range(REPEATS):
        page.unlink(missing_ok=True)
        started = time.perf_counter()
        command = [str(SERVER), "report", f"--start-date=-{days - 1}d", "--out", str(page)]
        subprocess.run(command, env=env, check=True, capture_output=True)
        times.append((time.perf_counter() - started) * 1000)
    return f"{statistics.median(times):.0f} ms | {page.stat().st_size / 1000:.0f} KB"


def measure() -> None:
    with tempfile.TemporaryDirectory() as home:
        env, export = environment(home, OURA_MCP_SOURCE="export"), f"{home}/export"
        subprocess.run([SIMULATOR, "--export", export, "--since", FIRST_DAY], check=True, capture_output=True)
        subprocess.run([SERVER, "import", export], env=env, check=True, capture_output=True)
        print("| Chart | Default days | Time | Size | Ten times the days | Size |\n|---|" + "---:|" * 5)
        with serving(env) as client:
            print(f"| `night` | 1 | {chart(client, {'kind': 'night', 'date': client.recent_night()})} | | |")
            for title, days, arguments in CHARTS:
                costs = [chart(client, arguments | {"start_date": f"-{each - 1}d"}) for each in (days, 10 * days)]
                print(f"| {title} | {days} | {' | '.join(costs)} |", flush=True)
        print(f"| `report` | 90 | {report(env, 90)} | {report(env, 900)} |")
