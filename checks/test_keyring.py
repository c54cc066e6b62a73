"""The session in a real gnome-keyring, on a bus of its own."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from rig import SERVER

ENTRY = "'com.mcp.oura-mcp-server', 'oura-oauth-session'"
BUS = """<busconfig><type>session</type><listen>{address}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


def python_keyring(rig, call, text=""):
    code = f"import sys; from keyring.backends.SecretService import Keyring; print(Keyring().{call} or '')"
    ended = subprocess.run([sys.executable, "-c", code], env=rig.env, input=text, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.strip()


def stored(rig):
    return json.loads(python_keyring(rig, f"get_password({ENTRY})") or "null")


def wait_until(condition):
    for _ in range(1500):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("waited in vain")


def wait_for_service(rig, present):
    ask = ["dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"]
    wait_until(lambda: (b"freedesktop.secrets" in subprocess.check_output(ask, env=rig.env)) == present)


@pytest.fixture
def start_keyring(rig):
    rig.env |= {"OURA_MCP_SESSION_STORE": "auto", "XDG_RUNTIME_DIR": str(rig.home)}
    (rig.home / "bus.conf").write_text(BUS.format(address=rig.env["DBUS_SESSION_BUS_ADDRESS"]))
    with ExitStack() as stack:

        def spawn(*command):
            pipe = subprocess.PIPE
            process = stack.enter_context(subprocess.Popen(command, env=rig.env, stdin=pipe, stdout=pipe))
            stack.callback(process.kill)
            return process

        def start(*flags):
            wait_for_service(rig, present=False)
            daemon = spawn("gnome-keyring-daemon", "--foreground", "--components=secrets", *flags)
            daemon.stdin.write(b"password")
            daemon.stdin.close()
            wait_for_service(rig, present=True)
            return daemon

        spawn("dbus-daemon", "--nofork", "--print-address", f"--config-file={rig.home}/bus.conf").stdout.readline()
        yield start


def test_a_session_round_trips_and_only_one_copy_exists(rig, start_keyring):
    start_keyring("--unlock")
    rig.store_session()
    rig.change(token_seconds=1)
    assert "the system keyring" in rig.log_in()
    first = stored(rig)
    assert first["client_id"] == rig.env["OURA_CLIENT_ID"] and not rig.session_file.exists()

    rig.change(token_seconds=3600, faults=[{"path": "personal_info", "failure": {"status": 401}, "times": 1}])
    assert rig.call("get_personal_info")["age"] == 38
    assert stored(rig)["refresh_token"] != first["refresh_token"]
    assert rig.call("check_auth_status")["storage"] == "keyring"
    assert not any("sim-secret" in path.read_text() for path in rig.session_file.parent.iterdir())

    assert rig.run("login", "--logout").returncode == 0
    assert stored(rig) is None
    assert "Not signed in" in rig.run("call", "get_personal_info").stderr


def test_a_session_that_python_wrote_is_used_and_renewed_in_place(rig, start_keyring):
    start_keyring("--unlock")
    old = rig.session | {"expires_at": 1.5, "extra": {"kept": "é"}}
    python_keyring(rig, f"set_password({ENTRY}, sys.stdin.read())", json.dumps(old))

    assert rig.call("get_personal_info")["age"] == 38
    new = stored(rig)
    assert new["refresh_token"] != old["refresh_token"] and new["extra"] == old["extra"]
    assert not rig.session_file.exists()

    # Python writes again after us, as a copy of the old server would.
    python_keyring(rig, f"set_password({ENTRY}, sys.stdin.read())", json.dumps(new | {"expires_at": 1.5}))
    assert rig.call("get_personal_info")["age"] == 38
    assert stored(rig)["refresh_token"] != new["refresh_token"]


def test_a_bare_environment_is_told_that_the_keyring_is_unreachable(rig, start_keyring):
    start_keyring("--unlock")
    python_keyring(rig, f"set_password({ENTRY}, sys.stdin.read())", json.dumps(rig.session))
    assert rig.call("check_auth_status")["authenticated"]
    error = rig.run("call", "get_personal_info", DBUS_SESSION_BUS_ADDRESS=f"unix:path={rig.home}/none").stderr
    assert "keyring is unreachable" in error and "not signed in" not in error.lower()


def test_another_folder_has_an_entry_of_its_own(rig, start_keyring):
    start_keyring("--unlock")
    other = {"OURA_MCP_SESSION_DIR": str(rig.home / "other")}
    assert "the system keyring" in rig.log_in(**other)
    assert stored(rig) is None and rig.run("login", "--status").returncode == 1
    assert rig.run("login", "--status", OURA_MCP_SESSION_DIR=f"{rig.home}/issued/../other/").returncode == 0


def test_moving_to_the_file_removes_the_entry(rig, start_keyring):
    start_keyring("--unlock")
    rig.log_in()
    rig.log_in(OURA_MCP_SESSION_STORE="file")
    assert stored(rig) is None and rig.call("check_auth_status")["storage"] == "file"


def test_a_keyring_that_reads_but_cannot_write_falls_back_to_the_file(rig, start_keyring):
    # Never unlocked, it has no collection to write to and nobody to ask for a password.
    start_keyring()
    assert "Not signed in" in rig.run("call", "get_personal_info", OURA_MCP_SESSION_STORE="keyring").stderr
    assert "A file is used" in rig.log_in()
    assert rig.call("check_auth_status")["storage"] == "file"
    assert rig.call("get_personal_info")["age"] == 38


def test_a_locked_keyring_with_pythons_session_is_not_called_signed_out(rig, start_keyring):
    daemon = start_keyring("--unlock")
    python_keyring(rig, f"set_password({ENTRY}, sys.stdin.read())", json.dumps(rig.session))
    daemon.terminate()
    start_keyring()
    for command in [["call", "get_personal_info"], ["login", "--logout"]]:
        ended = rig.run(*command)
        assert ended.returncode == 1 and "keyring is unreachable" in ended.stderr


def test_an_entry_that_could_not_be_removed_never_comes_back_to_life(rig, start_keyring):
    start_keyring("--unlock")
    rig.log_in()
    bare = {"OURA_MCP_SESSION_STORE": "file", "DBUS_SESSION_BUS_ADDRESS": f"unix:path={rig.home}/none"}
    assert "may hold an earlier session" in rig.log_in(**bare)
    assert "stored in the file" in rig.run("call", "get_personal_info", OURA_MCP_SESSION_STORE="keyring").stderr

    ended = rig.run("login", "--logout", **bare)
    assert ended.returncode == 1 and "may hold an earlier session" in ended.stderr
    for store in ["auto", "keyring"]:
        assert "Not signed in" in rig.run("call", "get_personal_info", OURA_MCP_SESSION_STORE=store).stderr
    assert rig.run("login", "--logout").returncode == 0 and stored(rig) is None


def test_a_keyring_that_dies_during_a_refresh_does_not_take_the_session_with_it(rig, start_keyring):
    daemon = start_keyring("--unlock")
    python_keyring(rig, f"set_password({ENTRY}, sys.stdin.read())", json.dumps(rig.session | {"expires_at": 1}))
    rig.change(token_latency_ms=2000)
    ledger = rig.session_file.with_name("store.json")
    with subprocess.Popen([SERVER, "call", "get_personal_info"], env=rig.env, stdout=subprocess.DEVNULL) as call:
        wait_until(lambda: ledger.exists() and "sent" in ledger.read_text())
        daemon.terminate()
    assert call.returncode == 0
    status = rig.call("check_auth_status")
    assert status["storage"] == "file" and "earlier session" in status["notes"][0]

    start_keyring("--unlock")
    rig.change(token_latency_ms=0, faults=[{"path": "personal_info", "failure": {"status": 401}, "times": 1}])
    assert rig.call("get_personal_info")["age"] == 38
    assert stored(rig) is None


SECRET_SERVICE = (
    "import sys, secretstorage; items = secretstorage.get_default_collection(secretstorage.dbus_init()); "
    "ours = {'service': 'com.mcp.oura-mcp-server', 'username': 'oura-oauth-session'}; "
)


def secret_service(rig, code, text=""):
    command = [sys.executable, "-c", SECRET_SERVICE + code]
    return subprocess.run(command, env=rig.env, input=text, capture_output=True, text=True, check=True).stdout


def count_entries(rig):
    return int(secret_service(rig, "print(len(list(items.search_items(ours))))"))


def store_as_version_1_did(rig, session):
    secret_service(rig, "items.create_item('keyring', ours, sys.stdin.buffer.read())", json.dumps(session))


@pytest.mark.parametrize("first", ["ours", "python"])
def test_both_programs_share_one_entry_whichever_made_it(rig, start_keyring, first):
    start_keyring("--unlock")
    if first == "python":
        python_keyring(rig, f"set_password({ENTRY}, sys.stdin.read())", json.dumps(rig.session))
    rig.log_in()
    ours = stored(rig)
    python_keyring(rig, f"set_password({ENTRY}, sys.stdin.read())", json.dumps(ours | {"expires_at": 1.5}))
    assert count_entries(rig) == 1

    assert rig.call("get_personal_info")["age"] == 38
    assert count_entries(rig) == 1 and stored(rig)["refresh_token"] != ours["refresh_token"]
    assert rig.run("login", "--logout").returncode == 0 and count_entries(rig) == 0


def test_an_entry_of_version_1_is_read(rig, start_keyring):
    start_keyring("--unlock")
    store_as_version_1_did(rig, rig.session)
    assert rig.call("get_personal_info")["age"] == 38


@pytest.mark.parametrize(("command", "left"), [(["call", "get_personal_info"], 1), (["login", "--logout"], 0)])
def test_of_two_entries_the_one_that_python_added_counts_and_the_other_goes(rig, start_keyring, command, left):
    start_keyring("--unlock")
    store_as_version_1_did(rig, rig.session | {"access_token": "spent", "refresh_token": "spent", "expires_at": 9e9})
    python_keyring(rig, f"set_password({ENTRY}, sys.stdin.read())", json.dumps(rig.session))
    assert count_entries(rig) == 2

    assert rig.run(*command).returncode == 0
    assert count_entries(rig) == left and stored(rig) == (rig.session if left else None)
