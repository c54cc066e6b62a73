//! The MCP clients that `setup` knows: where each keeps its servers, and in what form.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::syntax::Syntax;
use crate::settings::variable;

const COPILOT_FILE: &str = "mcp-config.json";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Client {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    #[value(name = "vscode")]
    VsCode,
    /// VS Code's older file, `mcp.json`.
    #[value(skip)]
    VsCodeProfile,
    Antigravity,
    Codex,
    #[value(name = "gemini")]
    Gemini,
}

impl Client {
    /// VS Code has two forms of file. An entry in the older one stays there, or it would have two.
    pub fn for_file(self, chosen: Option<&Path>) -> Self {
        let is_older = || match chosen {
            Some(path) => !path.ends_with(COPILOT_FILE),
            None => {
                let older = Self::VsCodeProfile
                    .file()
                    .and_then(|path| std::fs::read_to_string(path).ok());
                older.is_some_and(|text| text.contains("oura-mcp-server"))
            }
        };
        if self == Self::VsCode && is_older() {
            Self::VsCodeProfile
        } else {
            self
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "Claude Desktop",
            Self::ClaudeCode => "Claude Code",
            Self::Cursor => "Cursor",
            Self::VsCode | Self::VsCodeProfile => "VS Code",
            Self::Antigravity => "Antigravity",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
        }
    }

    pub fn syntax(self) -> Syntax {
        if self == Self::Codex {
            Syntax::Toml
        } else {
            Syntax::Json
        }
    }

    /// The top-level key under which servers are listed by name.
    pub fn section(self) -> &'static str {
        match self {
            Self::VsCodeProfile => "servers",
            Self::Codex => "mcp_servers",
            _ => "mcpServers",
        }
    }

    /// Whether its entries say `"type": "stdio"`.
    pub fn names_transport(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::VsCodeProfile)
    }

    pub fn reads_only_plain_json(self) -> bool {
        matches!(self, Self::ClaudeDesktop | Self::ClaudeCode)
    }

    /// The file that applies to all of the user's projects. Nothing, without a home folder.
    pub fn file(self) -> Option<PathBuf> {
        let home = std::env::home_dir().filter(|home| home.is_absolute());
        let moved = |name| variable(name).map(PathBuf::from);
        Some(match self {
            Self::ClaudeDesktop => claude_desktop_folder(&home?).join("claude_desktop_config.json"),
            Self::ClaudeCode => moved("CLAUDE_CONFIG_DIR").or(home)?.join(".claude.json"),
            Self::Cursor => home?.join(".cursor").join("mcp.json"),
            Self::VsCode => moved("COPILOT_HOME")
                .or_else(|| Some(home?.join(".copilot")))?
                .join(COPILOT_FILE),
            Self::Antigravity => home?.join(".gemini").join("config").join("mcp_config.json"),
            Self::VsCodeProfile => application_settings(&home?)
                .join("Code")
                .join("User")
                .join("mcp.json"),
            Self::Codex => moved("CODEX_HOME")
                .or_else(|| Some(home?.join(".codex")))?
                .join("config.toml"),
            Self::Gemini => moved("GEMINI_CLI_HOME")
                .or(home)?
                .join(".gemini")
                .join("settings.json"),
        })
    }
}

/// Where desktop applications keep their settings.
fn application_settings(home: &Path) -> PathBuf {
    let folder = |name| {
        variable(name)
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute())
    };
    if cfg!(target_os = "macos") {
        home.join("Library").join("Application Support")
    } else if cfg!(windows) {
        folder("APPDATA").unwrap_or_else(|| home.join("AppData").join("Roaming"))
    } else {
        folder("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"))
    }
}

/// Windows gives an application from an MSIX package a private copy of `APPDATA`, and that copy is
/// the one it reads.
fn claude_desktop_folder(home: &Path) -> PathBuf {
    let packages = variable("LOCALAPPDATA")
        .filter(|_| cfg!(windows))
        .map(|local| Path::new(&local).join("Packages"));
    let packages = packages
        .and_then(|folder| folder.read_dir().ok())
        .into_iter()
        .flatten()
        .flatten();
    packages
        .filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"))
        .map(|package| {
            package
                .path()
                .join("LocalCache")
                .join("Roaming")
                .join("Claude")
        })
        .find(|folder| folder.is_dir())
        .unwrap_or_else(|| application_settings(home).join("Claude"))
}
