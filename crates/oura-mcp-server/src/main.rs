//! The `oura-mcp-server` executable.

fn main() -> std::process::ExitCode {
    oura_mcp_server::run()
}
