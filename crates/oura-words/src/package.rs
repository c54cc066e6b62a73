//! The package that this process runs in, which decides how advice spells a command.

use std::sync::OnceLock;

static CURRENT: OnceLock<Package> = OnceLock::new();

/// A package in which the user has no `oura-mcp-server` to type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Package {
    /// The `.mcpb` bundle for Claude Desktop.
    Bundle,
    Container,
}

impl Package {
    /// The first to be declared holds for the life of the process.
    pub fn declare(self) {
        CURRENT.get_or_init(|| self);
    }

    pub fn current() -> Option<Self> {
        CURRENT.get().copied()
    }
}
