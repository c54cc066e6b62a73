//! The command line: which command runs, and the exit status that it ends in.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod call;
mod completions;
mod doctor;
mod import;
mod import_report;
mod journal;
mod logging;
mod login;
mod output;
mod pairing;
mod render;
mod report;
mod serve;
mod serving;
mod setup;
mod stop;
mod terminal;
mod token;
mod tool_help;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use oura_api::SessionError;
use oura_source::{NoFolder, compute};
use oura_tools::ToolError;
use oura_tools::sql::QueryError;

use crate::settings::{self, DataFlags, SettingError};
use logging::LogFlags;
use serving::ServingFlags;

const VARIABLES: &str = "\
Variables without a flag:
  OURA_MCP_SESSION_DIR       Folder for the sign-in, the history, journal links and connections [default: ~/.oura-mcp-server]
  OURA_MCP_SESSION_STORE     auto, keyring or file [default: auto]
  OURA_MCP_HTTP_TOKEN        A bearer token of your own, which HTTP clients must then send
  OURA_MCP_SANDBOX           1 for Oura's sandbox, unless a source is named
  OURA_MCP_MAX_REPLY_TOKENS  Size at which a reply is cut [default: 20000]
  OURA_MCP_CALL_SECONDS      Time at which a reply is cut [default: 45]
  OURA_MCP_CACHE_SECONDS     How long data that was read stays in memory [default: 300]";

/// Ask questions of your own Oura ring data. Without a command, serves the Model Context Protocol.
#[derive(Default, Parser)]
#[command(name = "oura-mcp-server", version, after_help = VARIABLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serving: ServingFlags,
    #[command(flatten)]
    data: DataFlags,
    #[command(flatten)]
    log: LogFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Sign in to Oura, or show or remove the sign-in
    Login(login::Options),
    /// Read your own Oura export into a local history
    Import(import::Options),
    /// Delete the imported history
    Forget,
    /// Link a spreadsheet of your own, whose columns then serve in every analysis
    Journal(journal::Options),
    /// Add this server to an MCP client's configuration
    Setup(setup::Options),
    /// Print the token that HTTP clients need when the server can be reached from other machines
    Token,
    /// Print a one-time code that approves claude.ai, ChatGPT or another client of --public-url
    Pair,
    /// List the clients that you have approved, with their last use
    Connections,
    /// End one client's access at once, or that of all
    Disconnect(pairing::DisconnectOptions),
    /// Run one tool, or list them all
    Call(call::Options),
    /// Write one HTML page to keep, or to show a doctor or coach
    Report(report::Options),
    /// Check the sign-in, the connection and the data; the report is safe to share
    Doctor(doctor::Options),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will load it
        shell: clap_complete::Shell,
    },
}

/// Sign in to Oura for oura-mcp-server, or show or remove the sign-in.
#[derive(Parser)]
#[command(name = "oura-mcp-login", version)]
struct LoginCli {
    #[command(flatten)]
    options: login::Options,
    #[command(flatten)]
    log: LogFlags,
}

#[derive(Debug)]
enum Failure {
    /// Exit status 2.
    Usage(String),
    /// Exit status 1.
    Failed(String),
    /// Exit status 1, with all that there is to say already said.
    Reported,
}

impl From<SettingError> for Failure {
    fn from(error: SettingError) -> Self {
        Self::Usage(error.0)
    }
}

impl From<NoFolder> for Failure {
    fn from(error: NoFolder) -> Self {
        Self::Usage(error.to_string())
    }
}

impl From<SessionError> for Failure {
    fn from(error: SessionError) -> Self {
        Self::Failed(oura_words::advice::explain_session(error))
    }
}

impl From<ToolError> for Failure {
    fn from(error: ToolError) -> Self {
        match error {
            ToolError::Argument(_) => Self::Usage(error.to_string()),
            ToolError::Query(
                QueryError::Invalid(..) | QueryError::NotReading | QueryError::Several,
            ) => Self::Usage(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// Runs `oura-mcp-server` with the arguments of the process.
pub fn run() -> ExitCode {
    // A client starts it bare, and building the parser would cost time and idle memory.
    let parsed = if std::env::args_os().len() > 1 {
        Cli::try_parse()
    } else {
        Ok(Cli::default())
    };
    let Cli {
        command,
        serving,
        data,
        log,
    } = match parsed {
        Ok(cli) => cli,
        Err(error) => match tool_help::tool_among(std::env::args_os()) {
            Some(tool) if error.kind() == ErrorKind::DisplayHelp => {
                return finish(async { terminal::say(&tool_help::describe(tool)) });
            }
            _ => error.exit(),
        },
    };
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if command.is_none() && matches!(serving.transport(), Ok(serving::Transport::Http)) {
        allocator::restart_with_few_arenas();
    }
    finish(async {
        log.start(command.is_none() && serving.is_public())?;
        match command {
            Some(Command::Login(options)) => login::run(options).await,
            Some(Command::Import(options)) => import::run(options, data).await,
            Some(Command::Forget) => import::forget(),
            Some(Command::Journal(options)) => journal::run(options, &data),
            Some(Command::Call(options)) => call::run(options, data).await,
            Some(Command::Report(options)) => report::run(options, data).await,
            Some(Command::Setup(options)) => setup::run(options, data),
            Some(Command::Token) => token::run(),
            Some(Command::Pair) => pairing::pair(),
            Some(Command::Connections) => pairing::list(&data),
            Some(Command::Disconnect(options)) => pairing::disconnect(options),
            Some(Command::Doctor(options)) => doctor::run(options, data, serving.public_url).await,
            Some(Command::Completions { shell }) => completions::run(shell, Cli::command()),
            None => serve::run(&serving, &data).await,
        }
    })
}

/// Runs `oura-mcp-login` with the arguments of the process.
pub fn run_login() -> ExitCode {
    let LoginCli { options, log } = LoginCli::parse();
    finish(async {
        log.start(false)?;
        login::run(options).await
    })
}

fn finish(command: impl Future<Output = Result<(), Failure>>) -> ExitCode {
    if let Some(package) = settings::package() {
        package.declare();
    }
    let outcome = match tokio::runtime::Builder::new_multi_thread()
        .worker_threads(compute::threads())
        .enable_all()
        .build()
    {
        Ok(runtime) => {
            let outcome = runtime.block_on(command);
            // A read of standard input cannot be cancelled, and must not keep the process alive.
            runtime.shutdown_background();
            outcome
        }
        Err(error) => Err(Failure::Failed(format!("Cannot start: {error}."))),
    };
    let Err(failure) = outcome else {
        return ExitCode::SUCCESS;
    };
    if let Failure::Usage(message) | Failure::Failed(message) = &failure {
        terminal::warn(&format!("error: {message}"));
    }
    ExitCode::from(if matches!(failure, Failure::Usage(_)) {
        2
    } else {
        1
    })
}
