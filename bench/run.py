"""The whole benchmark, on Linux: builds the server, installs its rivals, and prints the tables of its page."""

import argparse
import os
import platform
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

import charts
import heart_rate
import history
import journal
import load
import peer
import programs
import release
import remote
import replies
import startup
import stress
import versus

PARTS: dict[str, Callable[[], object]] = {
    "startup": startup.measure,
    "versus": versus.usual,
    "versus-10x": versus.ten_times,
    "http": load.measure,
    "remote": remote.measure,
    "replies": replies.measure,
    "analyses": lambda: subprocess.run([programs.ANALYSES], check=True),
    "history": history.measure,
    "journal": journal.measure,
    "heart-rate": heart_rate.measure,
    "charts": charts.measure,
    "stress": stress.measure,
    "release": release.measure,
}


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    network = "loopback alone" if peer.is_offline() else "not isolated, so the peer is held by its settings alone"
    cores = f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"
    return f"{cores}; Linux {platform.release()}; Python {platform.python_version()}; network: {network}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)} (default: all)")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := set(names) - PARTS.keys():
        parser.error(f"there is no part {', '.join(unknown)}; choose from: {', '.join(PARTS)}")
    if not peer.is_offline():
        if "release" in names:
            programs.build_release()
        programs.build()
        peer.install()
    peer.go_offline()
    print(hardware())
    for name in names:
        print(f"\n## {name}\n", flush=True)
        PARTS[name]()


if __name__ == "__main__":
    main()
