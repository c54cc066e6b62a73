"""Five years of heart rate: by month beside DuckDB, and every row to CSV.

Our times are whole calls over MCP, each the median of seven new processes. DuckDB is timed on its query alone.
"""

import subprocess
from pathlib import Path

import peer
from history import BY_MONTH, BY_MONTH_FROM_DAYS, first_and_again, imported
from programs import SERVER, timed

RUNS = 7
EXPORTS = {
    "`query_sql`": ["query_sql", "sql=SELECT * FROM heart_rate"],
    "`get_heart_rate`": ["get_heart_rate", "start_datetime=-6y"],
}


def duckdb(export: Path) -> list[float]:
    script = Path(__file__).with_name("duckdb_by_month.py")
    printed = subprocess.check_output([peer.FOLDER / "bin/python", script, export / "heartrate.csv"], text=True)
    return [float(milliseconds) for milliseconds in printed.split()]


def to_csv(env: dict[str, str], arguments: list[str], executable: Path = SERVER) -> tuple[int, float, float]:
    """Rows, seconds and MiB."""
    output = Path(env["HOME"]) / "rows.csv"
    seconds, memory = timed([executable, "call", *arguments, "--format", "csv"], env, output)
    with output.open("rb") as lines:
        return sum(1 for _ in lines) - 1, seconds, memory


def measure() -> None:
    with imported() as (export, env):
        print("| By month | Asked first | Again |\n|---|---:|---:|")
        for title, sql in [("Ours, from `heart_rate`", BY_MONTH), ("Ours, from `heart_rate_days`", BY_MONTH_FROM_DAYS)]:
            first, again = first_and_again(env, ("query_sql", {"sql": sql}), RUNS)
            print(f"| {title} | {first:,.0f} ms | {again:,.0f} ms |")
        from_file, from_table = duckdb(export)
        title = "DuckDB, on the export's CSV; again on a table that it has loaded"
        print(f"| {title} | {from_file:,.0f} ms | {from_table:,.0f} ms |")
        print("\n| To CSV | Rows | Time | Peak memory |\n|---|" + "---:|" * 3)
        for title, arguments in EXPORTS.items():
            rows, seconds, memory = to_csv(env, arguments)
            print(f"| {title} | {rows:,} | {seconds:.1f} s | {memory:.0f} MiB |", flush=True)
