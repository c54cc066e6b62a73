"""Adds the installers, the checksums and `server.json` to a folder of packages, and prints the release's notes."""

import argparse
import hashlib
import json
from pathlib import Path
from urllib.parse import urlsplit

HERE = Path(__file__).resolve().parent
NAME = "oura-mcp-server"
SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"


def sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def registry_entry(folder: Path, repository: str, version: str, downloads: str) -> dict[str, object]:
    owner = urlsplit(repository).path.split("/")[1]
    bundles = [
        {
            "registryType": "mcpb",
            "identifier": f"{downloads}/{bundle.name}",
            "fileSha256": sha256(bundle),
            "transport": {"type": "stdio"},
        }
        for bundle in sorted(folder.glob("*.mcpb"))
    ]
    return {
        "$schema": SCHEMA,
        "name": f"io.github.{owner}/{NAME}",
        "description": "Ask questions of your own Oura ring data. Unofficial.",
        "version": version,
        "repository": {"url": repository, "source": "github"},
        "packages": bundles,
    }


def notes(repository: str, downloads: str) -> str:
    archive = "{ name }-{ version }-{ target }{ archive-suffix }"
    return f"""**Claude Desktop:** download the `.mcpb` for your computer below, and open it.

| Elsewhere | Run |
|---|---|
| macOS and Linux | `curl -fsSL {downloads}/install.sh \\| sh` |
| Windows, in PowerShell | `irm {downloads}/install.ps1 \\| iex` |
| With Cargo | `cargo binstall --git {repository} --pkg-url '{downloads}/{archive}' {NAME}` |
"""


def complete(folder: Path, repository: str, version: str) -> str:
    """Gives the notes."""
    downloads = f"{repository}/releases/download/v{version}"
    for installer in ["install.sh", "install.ps1"]:
        script = (HERE / installer).read_text().replace("@DOWNLOADS@", downloads).replace("@VERSION@", version)
        (folder / installer).write_text(script)
    entry = registry_entry(folder, repository, version, downloads)
    (folder / "server.json").write_text(json.dumps(entry, indent=2) + "\n")
    files = sorted(file for file in folder.iterdir() if file.name != "SHA256SUMS")
    (folder / "SHA256SUMS").write_text("".join(f"{sha256(file)}  {file.name}\n" for file in files))
    return notes(repository, downloads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("repository", help="its address, which ends in OWNER/NAME")
    parser.add_argument("tag", help="such as v1.0.0")
    arguments = parser.parse_args()
    print(complete(arguments.folder, arguments.repository.rstrip("/"), arguments.tag.removeprefix("v")))


if __name__ == "__main__":
    main()
