"""Heart rate by month in DuckDB. Prints the median milliseconds on an export's CSV, and on a table made from it.

It runs in the peer's environment. Starting Python and connecting do not count.
"""

import statistics
import sys
import time

import duckdb  # type: ignore[import-not-found]

RUNS = 11
FILE = "read_csv($path, delim = ';', header = true, columns = {timestamp: TIMESTAMP, bpm: DOUBLE, source: VARCHAR})"


def by_month(connection: duckdb.DuckDBPyConnection, rows: str, parameters: dict[str, str]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        query = f"SELECT date_trunc('month', timestamp), avg(bpm) FROM {rows} WHERE bpm > 0 GROUP BY 1"
        months = connection.execute(query, parameters).fetchall()
        times.append((time.perf_counter() - started) * 1000)
        assert len(months) > 60
    return statistics.median(times)


def main() -> None:
    connection, file = duckdb.connect(config={"autoinstall_known_extensions": False}), {"path": sys.argv[1]}
    from_file = by_month(connection, FILE, file)
    connection.execute(f"CREATE TABLE samples AS SELECT * FROM {FILE}", file)
    print(from_file, by_month(connection, "samples", {}))


if __name__ == "__main__":
    main()
