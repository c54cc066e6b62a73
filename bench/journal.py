"""Reading ten years of a journal with 50 columns and ten times as much, and what a link costs the start."""

import datetime
import random
import statistics
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from client import Call, serving
from history import first_and_again
from programs import SERVER, environment

DAYS = 3650
COLUMNS = 50
STARTS = 200
ONE_VALUE: Call = ("get_metrics", {"metrics": "journal:c0", "start_date": "yesterday"})
RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

Rows = Iterator[tuple[datetime.date, list[str]]]


def rows(columns: int) -> Rows:
    """Weights, ratings, counts, and marks of which most are blank, in turn."""
    dice = random.Random(1)
    kinds: list[Callable[[], str]] = [
        lambda: f"{dice.gauss(72, 2):.1f}",
        lambda: str(dice.randint(1, 5)),
        lambda: str(dice.randint(0, 9)),
        lambda: "x" if dice.random() < 0.3 else "",
    ]
    for back in range(DAYS, 0, -1):
        day = datetime.date.today() - datetime.timedelta(days=back)
        yield day, [kinds[column % len(kinds)]() for column in range(columns)]


def write_wide(path: Path, columns: int) -> None:
    header = ",".join(["date", *(f"c{column}" for column in range(columns))])
    path.write_text("\n".join([header, *(",".join([str(day), *cells]) for day, cells in rows(columns)), ""]))


def write_long(path: Path, columns: int) -> None:
    lines = (f"{day},c{column},{cell}\n" for day, cells in rows(columns) for column, cell in enumerate(cells) if cell)
    path.write_text("date,name,value\n" + "".join(lines))


def write_workbook(path: Path, columns: int) -> None:
    """With a reference on each cell and the texts shared, as Excel writes it."""
    texts = {text: place for place, text in enumerate(["x", "date", *(f"c{column}" for column in range(columns))])}
    letters = [chr(64 + column // 26).strip("@") + chr(65 + column % 26) for column in range(columns + 1)]

    def row(number: int, cells: list[str]) -> str:
        parts = []
        for letter, cell in zip(letters, cells, strict=True):
            kind = ' t="s"' if cell in texts else ' s="1"' if letter == "A" else ""
            parts.append(f'<c r="{letter}{number}"{kind}><v>{texts.get(cell, cell)}</v></c>' if cell else "")
        return f'<row r="{number}">{"".join(parts)}</row>'

    def link(kind: str, target: str) -> str:
        return f'<Relationships><Relationship Id="a" Type="{RELATIONSHIP}/{kind}" Target="{target}"/></Relationships>'

    serials = ([str((day - datetime.date(1899, 12, 30)).days), *cells] for day, cells in rows(columns))
    sheet = "".join(row(number, cells) for number, cells in enumerate([list(texts)[1:], *serials], 1))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {
            "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": '<workbook><sheets><sheet name="Log" sheetId="1" r:id="a"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
            "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
            "xl/sharedStrings.xml": f"<sst>{''.join(f'<si><t>{text}</t></si>' for text in texts)}</sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
        }.items():
            archive.writestr(name, xml)


def linked(home: Path, name: str, write: Callable[[Path, int], None], columns: int) -> dict[str, str]:
    """An environment in which that file is the journal."""
    home.mkdir()
    write(home / name, columns)
    env = environment(home)
    said = subprocess.check_output([SERVER, "journal", "add", home / name], env=env, text=True)
    assert said.count("  journal:") == columns, said
    # A file that has only just been saved is read again at each call.
    time.sleep(2.1)
    return env


def start_up(env: dict[str, str]) -> float:
    with serving(env) as client:
        return client.start_up


def measure() -> None:
    print("| Journal | 50 columns | Again | 500 columns | Again | Times as long |\n|---|" + "---:|" * 5)
    with tempfile.TemporaryDirectory() as scratch:
        for title, name, write in [
            ("CSV, a column for each thing", "wide.csv", write_wide),
            ("CSV of names and values", "long.csv", write_long),
            ("Workbook", "book.xlsx", write_workbook),
        ]:
            times = []
            for columns, runs in [(COLUMNS, 21), (10 * COLUMNS, 5)]:
                env = linked(Path(scratch) / f"{columns}-{name}", name, write, columns)
                times.append(first_and_again(env, ONE_VALUE, runs))
            cells = " | ".join(f"{first:,.0f} ms | {again:.1f} ms" for first, again in times)
            print(f"| {title} | {cells} | {times[1][0] / times[0][0]:.1f} |", flush=True)
        starts = [(start_up(environment(scratch)), start_up(env)) for _ in range(STARTS)]
    bare, with_link = (statistics.median(each) for each in zip(*starts, strict=True))
    print(f"\nStart-up takes {with_link:.1f} ms with the larger workbook linked, and {bare:.1f} ms with no journal.")
