//! The real executables, pointed at a rig's simulator and its scratch home.
//!
//! Every byte that a process writes is searched for the simulator's secrets, so every test is also
//! a test for leaks.

pub mod http;
mod process;
mod server;

use std::process::Command;

use oura_testing::Rig;

use http::HttpServer;
pub use process::{Ended, Process};
pub use server::Server;

/// A variable that names another build of the server to run.
pub const OTHER_EXECUTABLE: &str = "OURA_RECORD_EXECUTABLE";

pub fn executable() -> String {
    std::env::var(OTHER_EXECUTABLE)
        .unwrap_or_else(|_| env!("CARGO_BIN_EXE_oura-mcp-server").to_owned())
}

pub trait Executable {
    fn command(&self, executable: &str, args: &[&str]) -> Command;

    fn spawn(&self, args: &[&str]) -> Process;

    fn run(&self, args: &[&str]) -> Ended;

    fn server(&self) -> Server;

    /// The report of an import that succeeds.
    fn import(&self, paths: &[&str]) -> String;

    /// What `journal add` says, with these arguments, where it succeeds.
    fn link(&self, arguments: &[&str]) -> String;

    /// The page that `report` writes with these flags.
    fn report(&self, flags: &[&str]) -> String;

    /// The error of an import that fails, and so must leave the history as it was.
    fn refuse_import(&self, paths: &[&str]) -> String;

    fn http(&self, flags: &[&str]) -> HttpServer;
}

impl Executable for Rig {
    fn command(&self, executable: &str, args: &[&str]) -> Command {
        let mut command = Command::new(executable);
        // Windows cannot open a socket without SYSTEMROOT.
        command
            .args(args)
            .env_clear()
            .envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command
            .env("HOME", self.home())
            .env("USERPROFILE", self.home())
            .current_dir(self.home());
        command.env(
            "DBUS_SESSION_BUS_ADDRESS",
            format!("unix:path={}", self.home().join("bus").display()),
        );
        command
            .env("OURA_MCP_API_URL", self.sim.origin())
            .envs(self.variables());
        command
    }

    fn spawn(&self, args: &[&str]) -> Process {
        Process::spawn(self.command(&executable(), args))
    }

    fn run(&self, args: &[&str]) -> Ended {
        self.spawn(args).finish()
    }

    fn server(&self) -> Server {
        Server::initialize(self.spawn(&[]))
    }

    #[track_caller]
    fn import(&self, paths: &[&str]) -> String {
        let ended = self.run(&[&["import"], paths].concat());
        assert_eq!(ended.status, Some(0), "{ended:?}");
        ended.stdout
    }

    #[track_caller]
    fn link(&self, arguments: &[&str]) -> String {
        let ended = self.run(&[&["journal", "add"], arguments].concat());
        assert_eq!(ended.status, Some(0), "{ended:?}");
        ended.stdout
    }

    #[track_caller]
    fn report(&self, flags: &[&str]) -> String {
        let ended = self.run(&[&["report", "--out", "report.html"], flags].concat());
        assert_eq!(ended.status, Some(0), "{ended:?}");
        std::fs::read_to_string(self.home().join("report.html")).unwrap()
    }

    #[track_caller]
    fn refuse_import(&self, paths: &[&str]) -> String {
        let before = self.history();
        let ended = self.run(&[&["import"], paths].concat());
        assert_eq!(
            (ended.status, ended.stdout.as_str()),
            (Some(1), ""),
            "{ended:?}"
        );
        assert!(self.history() == before && self.working_files().is_empty());
        ended.stderr
    }

    fn http(&self, flags: &[&str]) -> HttpServer {
        HttpServer::of(self.spawn(&[&["--transport", "http", "--port", "0"], flags].concat()))
    }
}
