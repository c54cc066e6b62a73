"""A public address under a flood of strangers' requests, and the cost of checking a token.

Strangers flood a server with OAuth for 60 seconds, from the same two cores. About once a second the owner opens a new
connection, runs `pair`, approves, renews, asks ten times and revokes.

- *Requests* are registrations, wrong pairing codes, wrong authorization codes and forged tokens of both kinds, no two
  alike, on 64 connections.
- *Connections* each send nearly the largest head and body that are allowed, and never finish.
"""

import asyncio
import http.client
import json
import multiprocessing
import re
import socket
import subprocess
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
from urllib.parse import parse_qs, urlencode, urlsplit

from client import message, request
from load import SECONDS, Connection, listening, p99
from programs import SERVER, environment, mebibytes

STRANGERS = 64
# More than the server keeps, and fewer than a process may usually open.
HELD_CONNECTIONS = 900
CLIENT = {
    "client_id": "https://claude.ai/oauth/mcp-oauth-client-metadata",
    "redirect_uri": "https://claude.ai/api/mcp/auth_callback",
}
# The pair in the example of RFC 7636.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
CONSENT = CLIENT | {"response_type": "code", "code_challenge": CHALLENGE, "code_challenge_method": "S256"}


def public_environment(home: str) -> dict[str, str]:
    return environment(home, OURA_MCP_SOURCE="demo", OURA_MCP_PUBLIC_URL="https://oura.example")


class Owner:
    """Any status but the one expected ends the benchmark."""

    def __init__(self, port: int, env: dict[str, str]) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
        self.env = env

    def post(self, path: str, body: bytes, token: str = "", status: int = 200) -> tuple[str, bytes]:
        """The `Location` header, and the body."""
        headers = {"Content-Type": "application/json" if path == "/mcp" else "application/x-www-form-urlencoded"}
        self.connection.request("POST", path, body, headers | ({"Authorization": f"Bearer {token}"} if token else {}))
        response = self.connection.getresponse()
        content = response.read()
        assert response.status == status, (path, response.status, content)
        return response.getheader("location", ""), content

    def get_tokens(self, **form: str) -> dict[str, str]:
        tokens: dict[str, str] = json.loads(self.post("/token", urlencode(CLIENT | form).encode())[1])
        return tokens

    def pair(self) -> dict[str, str]:
        printed = subprocess.run([SERVER, "pair"], env=self.env, capture_output=True, text=True, check=True).stdout
        form = CONSENT | {"pairing_code": re.findall(r"\w{4}-\w{4}-\w{4}", printed)[0]}
        location, _ = self.post("/authorize", urlencode(form).encode(), status=303)
        code = parse_qs(urlsplit(location).query)["code"][0]
        return self.get_tokens(grant_type="authorization_code", code=code, code_verifier=VERIFIER)

    def milliseconds(self, body: bytes, token: str = "") -> float:
        started = time.perf_counter()
        _, content = self.post("/mcp", body, token)
        elapsed = (time.perf_counter() - started) * 1000
        assert not json.loads(content)["result"].get("isError"), content
        return elapsed


def strangers_request(number: int, grant: str) -> tuple[str, bytes, str]:
    """No two are alike. The tokens have the right form and name a real grant, so each is checked in full."""
    signature = f"{number:042}A"
    renewal = {"grant_type": "refresh_token", "refresh_token": f"oura-mcp-refresh-1.{grant}.1.{signature}"}
    exchange = {"grant_type": "authorization_code", "code": signature, "code_verifier": VERIFIER}
    match number % 5:
        case 0:
            return "POST /register", json.dumps({"redirect_uris": [f"http://localhost/{number}"]}).encode(), ""
        case 1:
            return "POST /authorize", urlencode(CONSENT | {"pairing_code": f"{number:012}"}).encode(), ""
        case 2:
            return "POST /token", urlencode(CLIENT | exchange).encode(), ""
        case 3:
            return "POST /token", urlencode(CLIENT | renewal).encode(), ""
        case _:
            return "POST /mcp", b"{}", f"oura-mcp-access-1.{grant}.9000000000000000.{signature}"


def flood_with_requests(port: int, grant: str) -> int:
    """Each stranger takes a new connection after a hundred requests."""
    statuses: Counter[int] = Counter()
    end = time.perf_counter() + SECONDS

    async def stranger(number: int) -> None:
        while time.perf_counter() < end:
            connection = Connection(port)
            for _ in range(100):
                number += STRANGERS
                statuses[(await connection.send(*strangers_request(number, grant)))[0]] += 1
            connection.close()

    async def everybody() -> None:
        await asyncio.gather(*map(stranger, range(STRANGERS)))

    asyncio.run(everybody())
    assert statuses.keys() == {201, 400, 401}, statuses
    return statuses.total()


def flood_with_connections(port: int, _grant: str) -> int:
    """Each has nearly the largest head and body that are allowed, and never sends the rest."""
    head = f"POST /register HTTP/1.1\r\nHost: localhost\r\nPadding: {'a' * 60_000}\r\nContent-Length: 32000"
    unfinished, end, count = f"{head}\r\n\r\n{'a' * 31_000}".encode(), time.perf_counter() + SECONDS, 0
    held: deque[socket.socket] = deque()
    while time.perf_counter() < end:
        with suppress(OSError):
            held.append(socket.create_connection(("127.0.0.1", port), timeout=2))
            held[-1].sendall(unfinished)
            count += 1
        if len(held) > HELD_CONNECTIONS:
            held.popleft().close()
    return count


def visit(port: int, env: dict[str, str]) -> tuple[float, list[float]]:
    """On a new connection the owner pairs, renews, asks ten times and revokes. It times the sign-in and each answer."""
    owner, started = Owner(port, env), time.perf_counter()
    tokens = owner.get_tokens(grant_type="refresh_token", refresh_token=owner.pair()["refresh_token"])
    pairing = (time.perf_counter() - started) * 1000
    answers = [owner.milliseconds(request(("get_daily_summary", {})), tokens["access_token"]) for _ in range(10)]
    owner.post("/revoke", urlencode({"token": tokens["access_token"]}).encode())
    return pairing, answers


def no_flood(_port: int, _grant: str) -> int:
    time.sleep(SECONDS / 4)
    return 0


def measure_flood(home: str, flood: Callable[[int, str], int]) -> dict[str, str]:
    env, log, stored = public_environment(home), list[str](), Path(home, ".oura-mcp-server/grants.json")
    pairings, answers, memory, sizes, failures = list[float](), list[float](), list[float](), list[int](), 0
    with listening(env, log=log) as (port, pid), ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        flooding = pool.submit(flood, port, Owner(port, env).pair()["access_token"].split(".")[1])
        while not flooding.done():
            try:
                pairing, times = visit(port, env)
                pairings.append(pairing)
                answers += times
            except OSError:
                failures += 1
            memory.append(mebibytes(pid))
            sizes.append(stored.stat().st_size)
            time.sleep(1)
    third = len(memory) // 3
    thirds = ", ".join(f"{max(memory[start : start + third]):.0f}" for start in (0, third, 2 * third))
    return {
        "Sent by strangers": f"{flooding.result():,}",
        "The owner's visits that failed": f"{failures} of {failures + len(pairings)}",
        "From `pair` to renewed tokens, median and slowest": f"{median(pairings):.0f}, {max(pairings):,.0f} ms",
        "A week's summary, median and p99": f"{median(answers):.1f}, {p99(answers):.1f} ms",
        "Memory, in each third": f"{thirds} MiB",
        "`grants.json`, smallest and largest": f"{min(sizes):,}, {max(sizes):,} bytes",
        "Lines in the log about refusals": str(sum("refused" in line for line in log)),
    }


def measure_token_check(home: str) -> None:
    env, ping = public_environment(home), message("ping", {}, id=1)
    with listening(env) as (port, _), listening(environment(home, OURA_MCP_SOURCE="demo")) as (open_port, _):
        owner, anybody = Owner(port, env), Owner(open_port, env)
        token = [owner.pair() for _ in range(10)][-1]["access_token"]
        print("\n| A ping | Without a token | With OAuth | Added | Times as long |\n|---|---:|---:|---:|---:|")
        for title, pause in [("Just after a renewal or approval", 0), ("At other times", 3)]:
            time.sleep(pause)
            turns = [(anybody.milliseconds(ping), owner.milliseconds(ping, token)) for _ in range(1000)]
            bare, checked = map(median, zip(*turns, strict=True))
            print(f"| {title} | {bare:.3f} ms | {checked:.3f} ms | {checked - bare:.3f} ms | {checked / bare:.2f} |")


def measure() -> None:
    columns = []
    for flood in [no_flood, flood_with_requests, flood_with_connections]:
        with tempfile.TemporaryDirectory() as home:
            columns.append(measure_flood(home, flood))
    print("| | No flood | Requests | Connections |\n|---|---:|---:|---:|")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column[row] for column in columns)} |")
    with tempfile.TemporaryDirectory() as home:
        measure_token_check(home)
