"""Checks against Oura's OpenAPI document and real responses, which are not ours to ship.

They run when OURA_REFERENCE_DIR names a folder with `oura-openapi.json` and `recordings/*/ROUTE.json`.
"""

import csv
import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from rig import request

if not os.environ.get("OURA_REFERENCE_DIR"):
    pytest.skip("OURA_REFERENCE_DIR is not set", allow_module_level=True)

FOLDER = Path(os.environ["OURA_REFERENCE_DIR"])
OPENAPI = json.loads((FOLDER / "oura-openapi.json").read_text())
PREFIX = "/v2/usercollection/"
# `tag` is the retired form of `enhanced_tag`.
ROUTES = sorted({path.split("/")[3] for path in OPENAPI["paths"] if path.startswith(PREFIX)} - {"tag"})
RECORDINGS = sorted(FOLDER.glob("recordings/*/*.json"))
TOOLS = {"sleep": "get_sleep_periods", "session": "get_sessions", "heartrate": "get_heart_rate"}


def document_schema(route):
    """The strict one: a list's own schema also allows any object, for the sake of `fields`."""
    schemas = OPENAPI["components"]["schemas"]
    schema = OPENAPI["paths"][PREFIX + route]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
    model = schemas[schema.get("anyOf", [schema])[0]["$ref"].split("/")[-1]]
    if route != "personal_info":
        model = schemas[model["properties"]["data"]["items"]["$ref"].split("/")[-1]]
    return model | {"additionalProperties": False, "components": OPENAPI["components"]}


@pytest.mark.parametrize("route", ROUTES)
def test_the_simulators_documents_validate(rig, route):
    now = datetime.now(UTC)
    days = f"start_date={now - timedelta(days=380):%F}&end_date={now + timedelta(days=2):%F}"
    times = f"start_datetime={now - timedelta(days=10):%FT%TZ}"
    url = f"{rig.env['OURA_MCP_API_URL']}{PREFIX}{route}?{days}&{times}"
    response, body = request(url, token=rig.session["access_token"])
    documents = [json.loads(body)] if route == "personal_info" else json.loads(body)["data"]
    assert response.status == 200 and documents

    validator = Draft202012Validator(document_schema(route))
    # Activity has 1,440 numbers a day, all of one kind.
    for document in documents[:: 20 if route == "daily_activity" else 1]:
        validator.validate(document)


def test_there_are_recordings():
    assert RECORDINGS


each_recording = pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: f"{path.parent.name}/{path.stem}")


def listed(rig, route):
    arguments = {"start_date": "2024-01-01", "end_date": "2024-12-31"}
    if route == "heartrate":
        arguments = {"start_datetime": "2024-07-01", "end_datetime": "2024-12-31"}
    elif route == "ring_configuration":
        arguments = {}
    elif route in ["sleep", "session", "daily_activity"]:
        arguments["include_time_series"] = True

    received = []
    while True:
        reply = rig.call(TOOLS.get(route, f"get_{route}"), **arguments)
        received += reply["data"]
        if not reply["truncated"]:
            return received
        arguments["next_token"] = reply["next_token"]


@each_recording
def test_a_recording_comes_through_unchanged(rig, path):
    route, documents = path.stem, json.loads(path.read_text())["data"]
    rig.store_session()
    rig.change(documents={route: documents})
    # As text, so that the order of fields and the difference between 38 and 38.0 count too.
    assert sorted(map(json.dumps, listed(rig, route))) == sorted(map(json.dumps, documents))


@each_recording
@pytest.mark.parametrize(("separator", "nested"), [(";", json.dumps), (",", repr)], ids=["hub", "per-type"])
def test_real_values_written_as_an_export_come_through_an_import(rig, path, separator, nested):
    route, documents = path.stem, json.loads(path.read_text())["data"]
    names, file = sorted({name for each in documents for name in each}), rig.home / f"{route.replace('_', '')}.csv"
    with file.open("w", newline="") as text:
        cells = [[each.get(name) for name in names] for each in documents]
        rows = [[nested(cell) if isinstance(cell, dict | list) else cell for cell in row] for row in cells]
        csv.writer(text, delimiter=separator).writerows([names, *rows])
    report = rig.run("import", str(file))
    assert report.returncode == 0 and "At line" not in report.stdout, report
    if route == "ring_configuration":
        (rig.home / "dailysleep.csv").write_text("day;score\n2024-01-01;80\n")
        rig.run("import", str(file), str(rig.home / "dailysleep.csv"))

    def in_order(all_of_them):
        rows = [{name: each.get(name) for name in names} for each in all_of_them]
        return sorted(rows, key=lambda row: [str(row.get(name)) for name in ("id", "day", "timestamp", "bpm")])

    assert in_order(listed(rig, route)) == in_order(documents)


@pytest.mark.parametrize("folder", sorted({path.parent for path in RECORDINGS}), ids=lambda folder: folder.name)
def test_metrics_are_read_from_recordings(rig, folder):
    documents = {path.stem: json.loads(path.read_text())["data"] for path in folder.glob("*.json")}
    rig.store_session()
    rig.change(documents={route: [] for route in ROUTES} | documents)
    year = {"start_date": "2024-01-01", "end_date": "2024-12-31"}
    table = rig.call("get_metrics", metrics="hrv,steps", **year)
    nights = [each for each in documents.get("sleep", []) if each["type"] == "long_sleep"]
    expected = [
        {each["day"]: each["average_hrv"] for each in sorted(nights, key=lambda each: each["total_sleep_duration"])},
        {each["day"]: each["steps"] for each in documents.get("daily_activity", [])},
    ]
    assert any(expected)
    assert [{row[0]: row[place] for row in table["rows"] if row[place] is not None} for place in (1, 2)] == expected
    assert rig.call("analyze_sleep_pattern", **year)["nights_present"] == len(expected[0])
    assert rig.call("find_drivers", metric="spo2", **year)["tested"] == 0
