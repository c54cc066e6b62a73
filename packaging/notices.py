"""The licence texts of the crates and the font in the executables, which those licences require to travel with them."""

from collections import defaultdict
from pathlib import Path
from typing import Any

LICENCE_FILES = ("LICENSE", "LICENCE", "COPYING", "NOTICE", "UNLICENSE")


def third_party_notices(metadata: dict[str, Any], root: str) -> str:
    """From the output of `cargo metadata`. Crates with the same text share one copy of it."""
    packages = {package["id"]: package for package in metadata["packages"]}
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    pending = [key for key, package in packages.items() if package["name"] == root]
    linked: set[str] = set()
    while pending:
        linked.add(key := pending.pop())
        normal = (edge["pkg"] for edge in edges[key] if any(use["kind"] is None for use in edge["dep_kinds"]))
        pending.extend(set(normal) - linked)

    (charts,) = (Path(each["manifest_path"]).parent for each in packages.values() if each["name"] == "oura-chart")
    users = defaultdict(list, {(charts / "LICENSE-FONT").read_text(encoding="utf-8").strip(): ["The font Inter"]})
    for package in (packages[key] for key in sorted(linked - set(metadata["workspace_members"]))):
        files = sorted(Path(package["manifest_path"]).parent.iterdir())
        files = [file for file in files if file.is_file() and file.name.upper().startswith(LICENCE_FILES)]
        texts = [file.read_text(encoding="utf-8", errors="replace").strip() for file in files]
        for text in texts or [f"Licensed under {package['license']}. The crate holds no licence file."]:
            users[text].append(f"{package['name']} {package['version']}")
    return "".join(f"{'=' * 80}\n{', '.join(names)}\n\n{text}\n\n" for text, names in users.items())
