//! The MCP clients that `setup` knows: where each keeps its servers, and in what form.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::syntax::Syntax;
use crate::settings::variable;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Client {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    #[value(name = "vscode")]
    VsCode,
    Codex,
    #[value(name = "gemini")]
    Gemini,
}

impl Client {
    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "Claude Desktop",
            Self::ClaudeCode => "Claude Code",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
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
            Self::VsCode => "servers",
            Self::Codex => "mcp_servers",
            Self::ClaudeDesktop | Self::ClaudeCode | Self::Cursor | Self::Gemini => "mcpServers",
        }
    }

    /// Whether its entries say `"type": "stdio"`.
    pub fn names_transport(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::VsCode)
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
            Self::VsCode => application_settings(&home?)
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
