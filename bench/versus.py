"""Both servers on the same tasks, against the simulator: time, requests, tokens and memory.

The simulator's own work counts too. That falls hardest on one request for many years, so the peer's trend since 2015
looks slower than it is. The rate limit is lifted: our ten years of heart rate would otherwise pass Oura's 5,000
requests.
"""

import json
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path

import peer
from client import Answer, Client, serving
from programs import SERVER, mebibytes, tokens
from simulator import LATENCY_MS, Oura, simulating
from tasks import TEN_TIMES, USUAL, Task

# More takes the tokenizer a quarter of an hour, and no model could read it.
MOST_COUNTED_CHARACTERS = 30_000_000


@dataclass
class Cost:
    """Less is better in each."""

    calls: float
    requests: float
    round_trips: float
    again: float
    tokens: float
    memory: float


def ask_ours(client: Client, task: Task) -> Answer:
    """Follows `next_token` to the end."""
    (tool, arguments), whole = task.ours, Answer(0, [])
    while True:
        answer = client.ask((tool, arguments))
        whole = Answer(whole.milliseconds + answer.milliseconds, whole.lines + answer.lines)
        reply = json.loads(answer.texts()[0])
        assert not reply.get("unavailable") and (reply.get("count") or reply["findings"][0]["n"]), reply
        if not reply.get("truncated"):
            return whole
        arguments = arguments | {"next_token": reply["next_token"]}


def ask_peer(client: Client, task: Task) -> Answer:
    answer = client.ask(*task.peers)
    for reply in map(json.loads, answer.texts()):
        assert not {"error", "truncated", "empty"} & reply.keys(), reply
    return answer


def counted(texts: list[str]) -> float:
    return sum(map(tokens, texts)) if sum(map(len, texts)) < MOST_COUNTED_CHARACTERS else math.inf


def cost(
    oura: Oura, task: Task, runs: int, ask: Callable[[Client, Task], Answer], env: dict[str, str], executable: Path
) -> Cost:
    """Medians, each run in a new process."""
    costs: list[Cost] = []
    for run in range(runs):
        with serving(env, executable) as client:
            before = oura.requests()
            cold = ask(client, task)
            requests, memory = oura.requests() - before, mebibytes(client.process.pid, "VmHWM")
            again = ask(client, task).milliseconds
        size = counted(cold.texts()) if run == 0 else costs[0].tokens
        costs.append(Cost(len(cold.lines), requests, cold.milliseconds / LATENCY_MS, again, size, memory))
    return Cost(*(statistics.median(getattr(each, field.name) for each in costs) for field in fields(Cost)))


def row(title: str, server: str, own: Cost, other: Cost) -> str:
    forms = ["{:,.0f}", "{:,.0f}", "{:,.1f}", "{:,.1f} ms", "{:,.0f}", "{:,.0f} MiB"]
    cells = []
    for form, field in zip(forms, fields(Cost), strict=True):
        mine, theirs = getattr(own, field.name), getattr(other, field.name)
        wins = mine < theirs and form.format(mine) != form.format(theirs)
        cell = form.format(mine) if math.isfinite(mine) else "Too many to count"
        cells.append(f"**{cell}**" if wins else cell)
    return f"| {title} | {server} | {' | '.join(cells)} |"


def table(tasks: list[Task], runs: int) -> None:
    print("| Task | Server | Calls | Requests | Round trips | Asked again | Tokens | Peak memory |")
    print("|---|---|" + "---:|" * 6)
    for task in tasks:
        with simulating(*task.simulator_flags) as oura:
            ours = cost(oura, task, runs, ask_ours, oura.ours, SERVER)
            peers = cost(oura, task, runs, ask_peer, oura.peers, peer.EXECUTABLE)
        print(row(task.title, "Ours", ours, peers))
        print(row("", "The peer" if task.peer_answers else "The peer cannot; it lists", peers, ours), flush=True)


def usual() -> None:
    table(USUAL, 7)


def ten_times() -> None:
    table(TEN_TIMES, 1)
