//! `oura-mcp-server login` under the name that users of the Python server know.

fn main() -> std::process::ExitCode {
    oura_mcp_server::run_login()
}
