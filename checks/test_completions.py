"""Real shells load the completion scripts, and offer the right words."""

import subprocess

import pytest

from rig import SERVER

BASH = """
source <("$0" completions bash)
read -ra COMP_WORDS <<<"$1"
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
[[ $(complete -p oura-mcp-server) =~ -F\\ ([^ ]+) ]]
"${BASH_REMATCH[1]}" oura-mcp-server "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""
FISH = "$argv[1] completions fish | source; set PATH (dirname $argv[1]) $PATH; complete --do-complete $argv[2]"


@pytest.mark.parametrize(
    "shell", [["bash", "--norc", "-c", BASH], ["fish", "--no-config", "-c", FISH]], ids=["bash", "fish"]
)
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("doc", {"doctor"}),
        ("login --pas", {"--paste"}),
        ("setup claude", {"claude-code", "claude-desktop"}),
        ("call get_daily_su", {"get_daily_summary"}),
        ("call --source san", {"sandbox"}),
    ],
)
def test_the_shell_offers(shell, typed, offered, tmp_path):
    ended = subprocess.run([*shell, SERVER, f"oura-mcp-server {typed}"], cwd=tmp_path, capture_output=True, text=True)
    assert ({line.split("\t")[0] for line in ended.stdout.splitlines()}, ended.stderr) == (offered, "")
