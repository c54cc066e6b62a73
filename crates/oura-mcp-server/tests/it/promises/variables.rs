//! The variables. One counts as read if setting it changes what a command says.

use oura_testing::Rig;

use super::Facts;
use crate::rig::Executable;

const STATUS: &[&str] = &["call", "check_auth_status"];
const SERVE: &[&str] = &["--transport", "http"];
const LOGIN: &[&str] = &["login", "--paste", "--no-browser"];

/// Those that refuse the value `? ?` by their name, each with a command that reads it.
const CHECKED: [(&str, &[&str]); 21] = [
    ("OURA_MCP_SOURCE", STATUS),
    ("OURA_MCP_TIMEZONE", STATUS),
    ("OURA_MCP_TOOLSETS", STATUS),
    ("OURA_MCP_SESSION_STORE", STATUS),
    ("OURA_MCP_MAX_REPLY_TOKENS", STATUS),
    ("OURA_MCP_CALL_SECONDS", STATUS),
    ("OURA_MCP_CACHE_SECONDS", STATUS),
    ("OURA_MCP_API_URL", STATUS),
    ("OURA_MCP_AUTHORIZE_URL", STATUS),
    ("OURA_MCP_TOKEN_URL", STATUS),
    ("OURA_MCP_TRANSPORT", &[]),
    ("OURA_MCP_HOST", SERVE),
    ("OURA_MCP_PORT", SERVE),
    ("OURA_MCP_ALLOWED_HOSTS", SERVE),
    ("OURA_MCP_ALLOWED_ORIGINS", SERVE),
    ("OURA_MCP_HTTP_TOKEN", SERVE),
    ("OURA_MCP_PUBLIC_URL", SERVE),
    (
        "OURA_MCP_OAUTH_CLIENTS",
        &[
            "--transport",
            "http",
            "--public-url",
            "https://oura.example",
        ],
    ),
    ("OURA_MCP_REDIRECT_URI", LOGIN),
    (
        "OURA_MCP_DEMO_WEARER",
        &["call", "--demo", "check_auth_status"],
    ),
    ("OURA_MCP_LOG", STATUS),
];

/// The others, each with a value, a command, and what that command then says.
const UNCHECKED: [(&str, &str, &[&str], &str); 5] = [
    ("OURA_MCP_DEMO", "1", STATUS, r#""mode":"demo""#),
    ("OURA_MCP_SANDBOX", "1", STATUS, r#""mode":"sandbox""#),
    (
        "OURA_MCP_SESSION_DIR",
        "elsewhere",
        STATUS,
        r#""authenticated":false"#,
    ),
    (
        "OURA_MCP_PACKAGE",
        "container",
        &["call", "setup_authentication"],
        "oura-mcp-login --paste",
    ),
    (
        "OURA_MCP_PACKAGE",
        "bundle",
        &["call", "setup_authentication"],
        "extension's settings",
    ),
];

pub fn observe(rig: impl Fn() -> Rig) -> Facts {
    let mut facts = Facts::new();
    for (name, args) in CHECKED {
        let ended = rig().with("OURA_MCP_PORT", 0).with(name, "? ?").run(args);
        if ended.status == Some(2) && ended.stderr.contains(name) {
            facts.insert(format!("variable {name} is read"));
        }
    }
    for (name, value, args, sign) in UNCHECKED {
        if rig().with(name, value).run(args).stdout.contains(sign) {
            facts.insert(format!("variable {name}={value} is read"));
        }
    }
    // Without either, `login` would ask for it and fail at the end of its input.
    let asked = rig()
        .with("OURA_CLIENT_ID", "mine")
        .with("OURA_CLIENT_SECRET", "hidden")
        .run(LOGIN);
    if asked.stdout.contains("client_id=mine") {
        facts.insert("variable OURA_CLIENT_ID and OURA_CLIENT_SECRET are read".to_owned());
    }
    facts
}
