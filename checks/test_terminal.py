"""What only a terminal shows: the hidden prompt, a second try at pasting, the table, and the progress bar."""

import pexpect

from rig import SERVER, consent


def spawn(rig, *args, size=(24, 80)):
    return pexpect.spawn(str(SERVER), list(args), env=rig.env, encoding="utf-8", dimensions=size, timeout=60)


def test_the_secret_is_not_echoed_and_a_bad_paste_can_be_repeated(rig):
    client_id, secret = rig.env.pop("OURA_CLIENT_ID"), rig.env.pop("OURA_CLIENT_SECRET")
    login = spawn(rig, "login", "--paste")
    login.expect("Client ID: ")
    assert "legal/api-agreement" in login.before
    login.sendline(client_id)
    login.expect_exact("(hidden): ")
    assert login.waitnoecho()
    login.sendline(secret)
    login.expect(r"(http://\S+/oauth/authorize\S+)\s")
    address = login.match.group(1)
    assert secret not in login.before

    login.sendline("oops")
    login.expect("holds no answer")
    login.sendline(consent(address))
    login.expect("Signed in")
    assert login.wait() == 0 and rig.session_file.exists()


def test_a_terminal_gets_a_table_that_fits(rig):
    for tool in ["get_daily_summary", "get_daily_readiness", "get_workouts"]:
        table = spawn(rig, "call", "--demo", tool, "start_date=-20d").read().split("\r\n\r\n")[0].splitlines()
        assert table[0].startswith("day") and len(table) > 3
        assert max(map(len, table)) <= 80


def test_a_terminal_without_a_size_gets_whole_tables(rig):
    assert "readiness" in spawn(rig, "call", "--demo", "get_daily_summary", size=(0, 0)).read()
    assert "get_daily_summary" in spawn(rig, "call", size=(0, 0)).read()


def test_an_import_draws_a_bar_and_clears_it_before_its_report(rig):
    rig.env["TERM"] = "xterm"
    rows = (f"2024-03-01T00:{minute:02}:00Z;60\n" for minute in range(60))
    (rig.home / "heartrate.csv").write_text("timestamp;bpm\n" + "".join(rows))
    progress, report = spawn(rig, "import", str(rig.home / "heartrate.csv")).read().split("collection")
    assert "%" in progress and "Reading" not in progress and progress.endswith("\x1b[2K")
    assert "heartrate" in report and "%" not in report
