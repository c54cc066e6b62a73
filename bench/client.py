"""A bare MCP client over stdio. It serves both contestants, and parses nothing while the clock runs."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from programs import SERVER

INITIALIZE = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "0"}}
REPEATS = 21

Call = tuple[str, dict[str, str]]


def message(method: str, params: object, **extra: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **extra}).encode() + b"\n"


def request(call: Call, number: int = 1) -> bytes:
    return message("tools/call", {"name": call[0], "arguments": call[1]}, id=number)


@dataclass
class Answer:
    milliseconds: float
    lines: list[bytes]

    def results(self) -> list[Any]:
        results = [json.loads(line)["result"] for line in self.lines]
        assert not any(result.get("isError") for result in results), results
        return results

    def texts(self) -> list[str]:
        """What a model would read."""
        return [result["content"][0]["text"] for result in self.results()]


class Client:
    def __init__(self, process: subprocess.Popen[bytes], spawned: float) -> None:
        self.process = process
        answer = self.exchange([message("initialize", INITIALIZE, id=0)])
        self.start_up = (time.perf_counter() - spawned) * 1000
        assert "serverInfo" in answer.results()[0]
        # Every real client lists the tools before it goes idle.
        listed = self.exchange([message("notifications/initialized", {}) + message("tools/list", {}, id=1)])
        self.tools = listed.results()[0]["tools"]

    def send(self, lines: bytes) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(lines)
        self.process.stdin.flush()

    def exchange(self, requests: Sequence[bytes]) -> Answer:
        assert self.process.stdout is not None
        started = time.perf_counter()
        self.send(b"".join(requests))
        lines = [self.process.stdout.readline() for _ in requests]
        return Answer((time.perf_counter() - started) * 1000, lines)

    def ask(self, *calls: Call) -> Answer:
        """Sends the calls at once, and waits for the last reply."""
        answer = self.exchange([request(call, number) for number, call in enumerate(calls, 2)])
        answer.results()
        return answer

    def median(self, *calls: Call, repeats: int = REPEATS) -> Answer:
        answers = [self.ask(*calls) for _ in range(repeats)]
        return Answer(statistics.median(answer.milliseconds for answer in answers), answers[-1].lines)

    def recent_night(self) -> str:
        """The simulated wearer leaves the ring off now and then, and an answer about such a night is tiny."""
        nights = (f"-{days}d" for days in range(1, 60))
        return next(
            day for day in nights if json.loads(self.ask(("get_heart_rate", {"night": day})).texts()[0])["data"]
        )


@contextmanager
def serving(env: dict[str, str], executable: Path = SERVER) -> Iterator[Client]:
    spawned = time.perf_counter()
    with subprocess.Popen([executable], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Client(process, spawned)
