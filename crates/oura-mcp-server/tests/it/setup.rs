//! `setup`: each client's file gets the entry, and loses nothing.

use std::fs;
use std::path::{Path, PathBuf};

use oura_testing::{Rig, assert_only_first_says, assert_says};
use serde_json::{Value, json};

use crate::rig::{Ended, Executable, Process, Server};

const EXECUTABLE: &str = env!("CARGO_BIN_EXE_oura-mcp-server");
/// Stands for the executable's path, as a quoted string, in the files below.
const COMMAND: &str = "\"COMMAND\"";

/// Without the settings that `setup` would pass on. It contacts nobody.
fn rig() -> Rig {
    Rig::signed_out()
        .with("OURA_MCP_SESSION_STORE", "")
        .with("OURA_MCP_TIMEZONE", "")
        .with("OURA_MCP_API_URL", "")
}

/// A configuration file in a folder of its own.
struct Config {
    rig: Rig,
    client: &'static str,
    path: PathBuf,
}

impl Config {
    fn new(client: &'static str, content: impl AsRef<[u8]>) -> Self {
        let rig = rig();
        let path = rig.home().join("config");
        fs::write(&path, content).unwrap();
        Self { rig, client, path }
    }

    fn setup(&self, flags: &[&str]) -> Ended {
        self.rig
            .run(&[&["setup", self.client, "--config", "config"], flags].concat())
    }

    fn text(&self) -> String {
        let text = fs::read_to_string(&self.path).unwrap();
        text.replace(&json!(EXECUTABLE).to_string(), COMMAND)
            .replace(&format!("'{EXECUTABLE}'"), COMMAND)
    }

    fn entry(&self, name: &str) -> Value {
        serde_json::from_str::<Value>(&self.text()).unwrap()["mcpServers"][name].take()
    }

    fn files(&self) -> Vec<String> {
        let names = self
            .rig
            .home()
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<String> = names.collect();
        names.sort();
        names
    }
}

/// `before` becomes `after` with a backup, and a second run does nothing.
#[track_caller]
fn check(client: &'static str, flags: &[&str], before: &str, after: &str) {
    let config = Config::new(client, before);
    let ended = config.setup(flags);
    assert_eq!(ended.status, Some(0), "{ended:?}");
    assert_eq!(config.text(), after);
    assert_eq!(
        fs::read_to_string(config.rig.home().join("config.bak")).unwrap(),
        before
    );
    assert_says(&config.setup(flags).stdout, &["already set up"]);
    assert_eq!(
        (config.text().as_str(), config.files()),
        (after, vec!["config".into(), "config.bak".into()])
    );
}

fn parse(path: &Path) -> Value {
    let text = fs::read_to_string(path).unwrap();
    serde_json::from_str(&text).unwrap_or_else(|_| toml_edit::de::from_str(&text).unwrap())
}

#[cfg(target_os = "linux")]
#[test]
fn an_entry_in_vs_codes_older_file_stays_there() {
    let rig = rig();
    let older = rig.write(
        ".config/Code/User/mcp.json",
        r#"{"servers": {"oura": {"command": "/old/oura-mcp-server"}}}"#,
    );
    assert_eq!(rig.run(&["setup", "vscode"]).status, Some(0));
    assert_eq!(
        parse(&rig.home().join(older))["servers"]["oura"]["command"],
        EXECUTABLE
    );
    assert!(!rig.home().join(".copilot").exists());
}

#[test]
fn each_client_gets_an_entry_that_starts_the_server_in_its_own_file() {
    let settings = match std::env::consts::OS {
        "macos" => "Library/Application Support",
        "windows" => "AppData/Roaming",
        _ => ".config",
    };
    for (client, file, section, kind) in [
        (
            "claude-desktop",
            &*format!("{settings}/Claude/claude_desktop_config.json"),
            "mcpServers",
            None,
        ),
        ("claude-code", ".claude.json", "mcpServers", Some("stdio")),
        ("cursor", ".cursor/mcp.json", "mcpServers", None),
        ("vscode", ".copilot/mcp-config.json", "mcpServers", None),
        (
            "antigravity",
            ".gemini/config/mcp_config.json",
            "mcpServers",
            None,
        ),
        ("codex", ".codex/config.toml", "mcp_servers", None),
        ("gemini", ".gemini/settings.json", "mcpServers", None),
    ] {
        let rig = rig();
        let printed = rig.run(&["setup", client, "--demo", "--print"]);
        assert_eq!(
            (printed.status, rig.home().read_dir().unwrap().count()),
            (Some(0), 0)
        );
        assert_eq!(rig.run(&["setup", client, "--demo"]).status, Some(0));
        let path = rig.home().join(file);
        assert_eq!(
            fs::read_to_string(&path).unwrap().trim(),
            printed.stdout.trim()
        );

        let entry = parse(&path)[section]["oura"].take();
        assert_eq!(
            (entry["command"].as_str(), entry["type"].as_str()),
            (Some(EXECUTABLE), kind)
        );
        let args: Vec<&str> = entry["args"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_str)
            .collect();
        let mut server = Server::initialize(Process::spawn(rig.command(EXECUTABLE, &args)));
        assert_eq!(server.call("check_auth_status", json!({}))["mode"], "demo");
    }
}

#[test]
fn a_client_that_has_moved_its_folder_is_followed() {
    for (client, variable, file) in [
        ("claude-code", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ] {
        let rig = rig();
        let folder = rig.home().join("moved");
        let rig = rig.with(variable, folder.display());
        rig.run(&["setup", client]);
        assert!(folder.join(file).is_file(), "{client}");
    }
}

#[test]
fn json_keeps_its_comments_spelling_indentation_and_line_ends() {
    let before = "\u{feff}// mine\n{\n\t\"big\": 12345678901234567890123.10, /* \"mcpServers\": {} */\n\t\"mcpServers\": {\n\
                  \t\t\"other\": {\"url\": \"https://a.example//b\", \"note\": \"\\u00e4\"}, // keep\n\t},\n}\n";
    let added =
        "// keep\n\t\t\"oura\": {\n\t\t\t\"command\": \"COMMAND\",\n\t\t\t\"args\": []\n\t\t},\n";
    let after = before.replace("// keep\n", added);
    check("gemini", &[], before, &after);
    check(
        "gemini",
        &[],
        &before.replace('\n', "\r\n"),
        &after.replace('\n', "\r\n"),
    );
}

#[test]
fn a_file_without_servers_gets_the_section() {
    let whole = "{\n  \"mcpServers\": {\n    \"oura\": {\n      \"command\": \"COMMAND\",\n      \"args\": []\n    }\n  }\n}\n";
    for before in ["", "{}\n", "{\n  \"mcpServers\": null\n}\n"] {
        check("cursor", &[], before, whole);
    }
    check(
        "cursor",
        &[],
        "// nothing yet\n",
        &format!("// nothing yet\n{whole}"),
    );
}

#[test]
fn toml_gets_a_table_after_everything_else() {
    let before = "# mine\nmodel = 'o'\n\n[mcp_servers.other]\ncommand = \"x\"  # keep\n# off = true\n\n[tui]\nseen = 2026-01-02\n# last";
    let after =
        format!("{before}\n\n[mcp_servers.oura]\ncommand = \"COMMAND\"\nargs = [\"--demo\"]\n");
    check("codex", &["--demo"], before, &after);
    check(
        "codex",
        &["--demo"],
        &before.replace('\n', "\r\n"),
        &after.replace('\n', "\r\n"),
    );
    check(
        "codex",
        &[],
        "mcp_servers = {other = {command = 'x'}} # inline\n",
        "mcp_servers = {other = {command = 'x'}, oura = { command = \"COMMAND\", args = [] } } # inline\n",
    );
}

#[test]
fn the_python_servers_entry_keeps_its_name_flags_and_variables() {
    let uv = r#"["run", "--locked", "--project", "oura-mcp-server", "oura-mcp-server", "--transport", "stdio"]"#;
    let moved = |before: &str| {
        before
            .replace("\"/bin/uv\"", COMMAND)
            .replace(uv, r#"["--transport", "stdio"]"#)
    };
    let json = format!(
        r#"{{"mcpServers": {{"Ring": {{"command": "/bin/uv", /* old */ "args": {uv}, "env": {{"A": "b"}}}}}}}}"#
    );
    check("claude-desktop", &[], &json, &moved(&json));
    let toml = format!(
        "[mcp_servers.ring]\r\ncommand = \"/bin/uv\" # old\r\nargs = {uv}\r\nenabled = true\r\n"
    );
    check("codex", &[], &toml, &moved(&toml));
}

#[test]
fn running_it_again_switches_the_source_and_keeps_the_rest_and_every_backup() {
    let old = json!({"command": "C:\\old\\oura-mcp-server.exe", "args": ["--source=sandbox", "--timezone", "Asia/Tokyo"], "trust": true});
    let config = Config::new("gemini", json!({"mcpServers": {"oura": old}}).to_string());
    for (flags, args) in [
        (
            &["--demo"][..],
            json!(["--demo", "--timezone", "Asia/Tokyo"]),
        ),
        (&[], json!(["--timezone", "Asia/Tokyo"])),
        (
            &["--timezone", "Europe/Oslo"],
            json!(["--timezone", "Europe/Oslo"]),
        ),
    ] {
        config.setup(flags);
        assert_eq!(
            config.entry("oura"),
            json!({"command": "COMMAND", "args": args, "trust": true})
        );
    }
    assert_eq!(
        config.files(),
        ["config", "config.1.bak", "config.2.bak", "config.bak"]
    );
    assert_eq!(
        parse(&config.rig.home().join("config.bak"))["mcpServers"]["oura"],
        old
    );
}

#[test]
fn leaving_the_export_for_the_api_is_pointed_out() {
    let config = Config::new("gemini", "{}");
    assert_says(
        &config.setup(&["--demo"]).stdout,
        &["run this again without the demo"],
    );
    let export = &["--source", "export"][..];
    for (flags, is_told) in [(export, false), (export, false), (&[], true), (&[], false)] {
        assert_eq!(
            config
                .setup(flags)
                .stdout
                .contains("--source export was removed"),
            is_told
        );
    }
}

#[test]
fn comments_among_the_arguments_survive() {
    let json = |command: &str, args: &str| {
        format!("{{\"servers\": {{\"oura\": {{\"command\": {command}, \"args\": {args}}}}}}}")
    };
    let before = "[ // mine\n \"--timezone\", \"Europe/Oslo\", // zone\n \"--source\", \"sandbox\" /* x */\n // \"--demo\"\n]";
    let after = "[\"--demo\", // mine\n \"--timezone\", \"Europe/Oslo\" // zone\n   /* x */\n // \"--demo\"\n]";
    check(
        "vscode",
        &["--demo"],
        &json("\"oura-mcp-server\"", before),
        &json(COMMAND, after),
    );

    let toml = |command: &str, args: &str| {
        format!("[mcp_servers.oura]\ncommand = {command}\nargs = {args} # after\n")
    };
    let before = "[\n 'run', '--project=/src', # clone\n 'oura-mcp-server',\n '--transport', 'stdio', # quiet\n]";
    let after = "[\n   # clone\n \n '--transport', 'stdio' # quiet\n]";
    check("codex", &[], &toml("'uv'", before), &toml(COMMAND, after));
}

#[test]
fn toml_keeps_mixed_line_ends_and_an_entrys_settings_together() {
    let before = "a = \"\"\"\r\nx\"\"\"\nb = 1\n[mcp_servers.oura]\ncommand = 'oura-mcp-server'\n# timeout = 30\r\n";
    let mut config = Config::new("codex", before);
    config.rig = config.rig.with("OURA_MCP_SESSION_STORE", "file");
    config.setup(&[]);
    let added = "\"COMMAND\"\nenv = { OURA_MCP_SESSION_STORE = \"file\" }";
    assert_eq!(config.text(), before.replace("'oura-mcp-server'", added));
}

#[test]
fn only_an_entry_that_is_plainly_this_users_server_is_taken_over() {
    let uv = |args: &str| json!({"command": "uv", "args": args.split(' ').collect::<Vec<_>>()});
    let mut theirs = uv("run --project /src oura-mcp-server");
    theirs["env"] = json!({"OURA_MCP_SESSION_DIR": "/partner"});
    for (name, entry, folder) in [
        ("a", uv("--directory oura-mcp-server run server.py"), ""),
        (
            "b",
            uv("run --project /src --with oura-mcp-server python -m other"),
            "",
        ),
        ("c", uv("tool run oura-mcp-server"), ""),
        ("d", uv("run --with oura-mcp-server oura-mcp-server"), ""),
        (
            "oura-demo",
            json!({"command": "oura-mcp-server", "args": ["--demo"]}),
            "",
        ),
        ("partner", theirs, "mine"),
    ] {
        let mut config = Config::new("cursor", json!({"mcpServers": {name: entry}}).to_string());
        config.rig = config.rig.with("OURA_MCP_SESSION_DIR", folder);
        assert_says(&config.setup(&[]).stdout, &["Added `oura`"]);
        assert_eq!(config.entry(name), entry);
    }
    let config = Config::new(
        "cursor",
        json!({"mcpServers": {"ring": uv("--directory /src run oura-mcp-server")}}).to_string(),
    );
    for (flags, args) in [(&["--demo"][..], json!(["--demo"])), (&[], json!([]))] {
        config.setup(flags);
        assert_eq!(
            (config.entry("ring")["args"].take(), config.entry("oura")),
            (args, Value::Null)
        );
    }
}

#[test]
fn what_stays_and_could_surprise_is_pointed_out() {
    let python = json!({"command": "uv", "args": ["run", "oura-mcp-server"], "cwd": "/src"});
    let env = json!({"OURA_MCP_SANDBOX": "1", "OURA_MCP_HTTP_TOKEN": "sim-secret"});
    let ours = json!({"command": EXECUTABLE, "disabled": true, "env": env});
    let file = json!({"mcpServers": {"oura": ours, "old": python}, "projects": {"/p": {"mcpServers": {"oura": python}}}});
    let config = Config::new("claude-code", format!("\n// mine\n{file}"));
    let phrases = [
        "already set up",
        "OURA_MCP_SANDBOX",
        "--source api",
        "turned off",
        "--name old",
        "In /p, `oura`",
        "Line 2",
    ];
    assert_says(&config.setup(&[]).stdout, &phrases);

    let reordered = json!({"command": EXECUTABLE, "args": ["--timezone", "Europe/Oslo", "--demo"]});
    let said = Config::new(
        "claude-code",
        json!({"mcpServers": {"oura": reordered}}).to_string(),
    )
    .setup(&["--demo"])
    .stdout;
    assert_says(&said, &["already set up"]);
    assert_only_first_says(&config.setup(&[]).stdout, &said, "Note");
}

#[test]
fn another_server_of_that_name_is_replaced_only_on_request() {
    let other = json!({"command": "npx", "args": ["some-peer"], "env": {"TOKEN": "theirs"}});
    let config = Config::new("cursor", json!({"mcpServers": {"oura": other}}).to_string());
    let refused = config.setup(&[]);
    assert_eq!(
        (refused.status, config.entry("oura")),
        (Some(1), other.clone())
    );
    assert_says(&refused.stderr, &["--name", "--replace"]);

    let ours = json!({"command": "COMMAND", "args": []});
    config.setup(&["--name", "ring"]);
    assert_eq!(
        (config.entry("oura"), config.entry("ring")),
        (other, ours.clone())
    );
    config.setup(&["--replace"]);
    assert_eq!(config.entry("oura"), ours);
    let table = "# above\n[mcp_servers.oura]\n";
    let (before, after) = (
        format!("{table}url = 'https://a.example'\n"),
        format!("{table}command = \"COMMAND\"\nargs = []\n"),
    );
    check("codex", &["--replace"], &before, &after);
}

#[test]
fn the_shells_settings_go_along_and_its_secrets_do_not() {
    let rig = rig()
        .with("OURA_MCP_SESSION_DIR", "my \"ring\" ä")
        .with("OURA_MCP_SANDBOX", 1)
        .with("OURA_CLIENT_SECRET", "sim-secret")
        .with("OURA_MCP_HTTP_TOKEN", "sim-secret");
    let folder = rig
        .home()
        .canonicalize()
        .unwrap()
        .file_name()
        .unwrap()
        .to_owned();
    for (client, section) in [("cursor", "mcpServers"), ("codex", "mcp_servers")] {
        assert_says(
            &rig.run(&["setup", client, "--config", client]).stdout,
            &["OURA_MCP_SESSION_DIR"],
        );
        let entry = parse(&rig.home().join(client))[section]["oura"].take();
        let path = Path::new(entry["env"]["OURA_MCP_SESSION_DIR"].as_str().unwrap());
        assert!(path.is_absolute() && path.ends_with(Path::new(&folder).join("my \"ring\" ä")));
        assert_eq!(
            (entry["env"].as_object().unwrap().len(), &entry["args"]),
            (1, &json!(["--source", "sandbox"]))
        );
    }
}

#[test]
fn a_file_that_cannot_be_edited_safely_is_left_alone_with_the_entry_to_paste() {
    let utf16: Vec<u8> = "{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (client, content, reason) in [
        (
            "cursor",
            &b"{\"mcpServers\": {\n\"a\": {\"key\": \"sim-secret\"} \"b\": {}}}"[..],
            "line 2",
        ),
        ("cursor", b"{\"mcpServers\": {", "as JSON"),
        ("cursor", b"{'mcpServers': {}}", "as JSON"),
        ("cursor", b"{}{}", "as JSON"),
        ("cursor", b"[]", "not a JSON object"),
        ("cursor", b"{\"mcpServers\": []}", "`mcpServers`"),
        (
            "cursor",
            b"{\"mcpServers\": {}, \"mcpServers\": {}}",
            "twice",
        ),
        ("cursor", b"{\"name\": \"\xe4\"}", "UTF-8"),
        ("cursor", &utf16, "UTF-8"),
        ("cursor", &b"[".repeat(100_000), "depth"),
        ("codex", b"a = 1\nkey = sim-secret\n", "line 2"),
        ("codex", b"[[mcp_servers]]\n", "`mcp_servers`"),
    ] {
        let config = Config::new(client, content);
        let ended = config.setup(&[]);
        assert_eq!(
            (ended.status, config.files()),
            (Some(1), vec!["config".to_owned()]),
            "{reason}"
        );
        assert_eq!(fs::read(&config.path).unwrap(), content);
        assert_says(&ended.stderr, &["was not changed", reason]);
        assert_eq!(ended.stdout, config.setup(&["--print"]).stdout);
    }
}

#[test]
fn wrong_usage_changes_nothing() {
    let config = Config::new("cursor", "{}");
    for flags in [
        &["--timezone", "Mars/Olympus"],
        &["--source", "ring"],
        &["--name", "my ring"],
    ] {
        assert_eq!(
            (config.setup(flags).status, config.text().as_str()),
            (Some(2), "{}")
        );
    }
    assert_says(
        &config.rig.run(&["setup", "notepad"]).stderr,
        &["claude-desktop", "gemini"],
    );
}

#[cfg(unix)]
#[test]
fn links_and_rights_survive_and_a_read_only_file_is_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let config = Config::new("cursor", "{}");
    let home = config.rig.home();
    let mode = |name: &str| home.join(name).metadata().unwrap().permissions().mode() & 0o777;
    symlink("config", home.join("link")).unwrap();
    fs::set_permissions(&config.path, fs::Permissions::from_mode(0o440)).unwrap();
    assert_says(&config.setup(&[]).stderr, &["read-only"]);

    fs::set_permissions(&config.path, fs::Permissions::from_mode(0o640)).unwrap();
    config.rig.run(&["setup", "cursor", "--config", "link"]);
    assert!(home.join("link").is_symlink() && config.entry("oura").is_object());
    assert_eq!([mode("config"), mode("link.bak")], [0o640, 0o640]);
    config.rig.run(&["setup", "cursor", "--config", "new"]);
    assert_eq!(mode("new"), 0o600);
}

#[test]
fn claude_desktop_is_to_be_quit_first_since_it_may_overwrite_the_file() {
    assert_says(
        &Config::new("claude-desktop", "{}").setup(&[]).stdout,
        &["Quit it fully first"],
    );
    assert_says(
        &Config::new("cursor", "{}").setup(&[]).stdout,
        &["Restart Cursor"],
    );
}
