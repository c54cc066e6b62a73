//! Charts over MCP and in files, and the `report` command.

mod arguments;
mod files;
mod report;
mod text;
