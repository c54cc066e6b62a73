"""Builds the packages for this machine's system and processor. The wheel needs uv, and the bundle Node."""

import argparse
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from notices import third_party_notices

ROOT = Path(__file__).resolve().parent.parent
NAME = "oura-mcp-server"
SUFFIX = ".exe" if sys.platform == "win32" else ""
MATURIN = "maturin@1.16.0"
MCPB = "@anthropic-ai/mcpb@2.1.2"


@dataclass(frozen=True)
class Profile:
    """A Cargo profile, and whether its executables are to be taken as they stand."""

    name: str
    is_built: bool


def run(program: str, *args: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    """Gives its standard output, and ends this script if it fails."""
    path = shutil.which(program)
    if path is None:
        sys.exit(f"{program} is not on the PATH. Install it, and run this again.")
    ended = subprocess.run([path, *args], cwd=cwd, env=env, stdout=subprocess.PIPE, encoding="utf-8")
    if ended.returncode != 0:
        sys.exit(f"{ended.stdout}{program} failed with status {ended.returncode}.")
    return ended.stdout


@cache
def triple() -> str:
    return run("rustc", "--print", "host-tuple").strip()


@cache
def metadata() -> dict[str, Any]:
    return dict(json.loads(run("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", triple())))


def version() -> str:
    return str(next(package["version"] for package in metadata()["packages"] if package["name"] == NAME))


def target_folder() -> Path:
    return Path(metadata()["target_directory"])


@cache
def licences() -> list[Path]:
    """Ours and the dependencies', which is written beside it because `pyproject.toml` looks for both there."""
    theirs = ROOT / "LICENSE-THIRD-PARTY.txt"
    theirs.write_text(third_party_notices(metadata(), NAME), encoding="utf-8")
    return [ROOT / "LICENSE", theirs]


def stage(folder: Path, executables: list[str], under: str, profile: Profile) -> None:
    """Fills `folder` with the licences, and with executables in its subfolder `under`."""
    if not profile.is_built:
        run("cargo", "build", "--locked", "--package", NAME, "--profile", profile.name)
    built = target_folder() / ("debug" if profile.name == "dev" else profile.name)
    (folder / under).mkdir(parents=True)
    for name in executables:
        shutil.copy(built / f"{name}{SUFFIX}", folder / under)
    for licence in licences():
        shutil.copy(licence, folder)


def archive(out: Path, profile: Profile) -> list[Path]:
    stem = f"{NAME}-{version()}-{triple()}"
    with tempfile.TemporaryDirectory() as scratch:
        stage(Path(scratch, stem), [NAME, "oura-mcp-login"], ".", profile)
        if SUFFIX:
            return [Path(shutil.make_archive(str(out / stem), "zip", scratch, stem))]
        # The default level, 9, takes several times as long for about the same size.
        with tarfile.open(out / f"{stem}.tar.gz", "w:gz", compresslevel=6) as packed:
            packed.add(Path(scratch, stem), stem)
    return [out / f"{stem}.tar.gz"]


def bundle(out: Path, profile: Profile) -> list[Path]:
    manifest = json.loads((ROOT / "packaging/bundle/manifest.json").read_text(encoding="utf-8"))
    manifest |= {"version": version(), "compatibility": {"platforms": [sys.platform]}}
    packed = out / f"{NAME}-{version()}-{triple()}.mcpb"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        stage(folder, [NAME], "server", profile)
        shutil.copy(ROOT / "packaging/bundle/icon.png", folder)
        if SUFFIX:
            server = manifest["server"]
            server["entry_point"] += SUFFIX
            server["mcp_config"] |= {"command": "${__dirname}/" + server["entry_point"], "args": []}
        else:
            shutil.copy(ROOT / "packaging/bundle/start.sh", folder / "server")
        (folder / "manifest.json").write_text(json.dumps(manifest, indent=2), encoding="utf-8")
        # Packing validates the manifest.
        run("npx", "--yes", MCPB, "pack", folder, packed)
    return [packed]


def wheel(out: Path, profile: Profile) -> list[Path]:
    licences()
    with tempfile.TemporaryDirectory() as scratch:
        run("uvx", MATURIN, "build", "--profile", profile.name, "--out", scratch)
        return [Path(shutil.copy(built, out)) for built in Path(scratch).glob("*.whl")]


BUILDERS: dict[str, Callable[[Path, Profile], list[Path]]] = {
    "archive": archive,
    "bundle": bundle,
    "wheel": wheel,
}


def parse_arguments(description: str | None, kinds: list[str], profile: str) -> tuple[list[str], Profile]:
    """The kinds of package that were asked for, and the Cargo profile."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"{', '.join(kinds)}; all by default")
    parser.add_argument("--profile", default=profile, help="the Cargo profile (default: %(default)s)")
    parser.add_argument(
        "--no-build", action="store_true", help="put executables that are built in an archive or bundle"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.kinds) - set(kinds):
        parser.error(f"there is no kind {unknown.pop()}; choose from {', '.join(kinds)}")
    return arguments.kinds or kinds, Profile(arguments.profile, arguments.no_build)


def main() -> None:
    kinds, profile = parse_arguments(__doc__, list(BUILDERS), "dist")
    out = target_folder() / "packages"
    out.mkdir(parents=True, exist_ok=True)
    for kind in kinds:
        print(*BUILDERS[kind](out, profile), sep="\n")


if __name__ == "__main__":
    main()
