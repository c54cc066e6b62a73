//! What to do about each failure, in words that suit both a model and a person at a terminal.

use std::fmt::{self, Display};

use oura_api::{Error, SessionError, Setback};
use oura_history::{HistoryError, ImportError};
use oura_source::{IntakeError, SourceError};

use crate::package::Package;

pub const APPLICATIONS_URL: &str = "https://developer.ouraring.com/applications";

pub const DEFAULT_REDIRECT_URI: &str = "http://localhost:8765/callback";

pub const EXPORT_URL: &str = "membership.ouraring.com/data-export";

pub const TERMS_NOTICE: &str = "\
Oura's API agreement binds whoever registers an API application. As publicly quoted, it forbids
giving API data to an AI model except through Oura's own MCP server, and restricts storing that
data. No exception for personal use is known, and Oura may suspend your access. This program is
not affiliated with Oura and does not claim that using it complies. Read the agreement first:
https://cloud.ouraring.com/legal/api-agreement";

pub const STRAY_ENTRY: &str = "The system keyring could not be cleared, and may hold an earlier session. This program \
    ignores it, and removes it at the next renewal, login or logout that reaches the keyring.";

const CHECK_FOLDER: &str = "Check the folder's owner and free space, or set OURA_MCP_SESSION_DIR.";

/// A command of this program, as this user must type it.
pub struct Command(pub &'static str);

impl Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (executable, words) = (
            || Some(std::env::current_exe().ok()?.to_string_lossy().into_owned()),
            self.0,
        );
        match Package::current().map(|package| (package, executable())) {
            // The bundle's executable lies deep in the application's own folder, under a path with
            // spaces.
            Some((Package::Bundle, Some(path))) if cfg!(windows) => {
                write!(formatter, "& '{}' {words}", path.replace('\'', "''"))
            }
            Some((Package::Bundle, Some(path))) => {
                write!(formatter, "'{}' {words}", path.replace('\'', r"'\''"))
            }
            _ => write!(formatter, "oura-mcp-server {words}"),
        }
    }
}

pub const IMPORT: Command = Command("import PATH");

/// The command that signs in.
pub struct Login;

impl Display for Login {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Package::current() {
            Some(Package::Container) => formatter.write_str("oura-mcp-login --paste"),
            _ => Command("login").fmt(formatter),
        }
    }
}

/// "Run `oura-mcp-server login` in a terminal", or what takes its place in a package.
pub struct SignIn;

impl Display for SignIn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match Package::current() {
            Some(Package::Bundle) if cfg!(windows) => "PowerShell",
            Some(Package::Container) => "a container with this one's volume (docker run -it)",
            _ => "a terminal",
        };
        write!(formatter, "Run `{Login}` in {place}")
    }
}

/// How the user leaves the demo or the sandbox for their own data, and how they get the demo.
pub fn ways_to_switch() -> (&'static str, &'static str) {
    match Package::current() {
        Some(Package::Bundle) => (
            "turn off Demo in this extension's settings",
            "turn on Demo in this extension's settings",
        ),
        Some(Package::Container) => (
            "run it with -e OURA_MCP_SOURCE=api",
            "run the container with -e OURA_MCP_DEMO=1",
        ),
        None => (
            "restart it with --source api",
            "start the server with --demo",
        ),
    }
}

pub fn explain_session(error: SessionError) -> String {
    explain(&error.into())
}

/// The cause and the cure together.
pub fn explain(error: &Error) -> String {
    format!("{error} {}", cure(error))
}

/// The same for an owner who has an export already.
pub fn explain_beside_an_export(error: &Error) -> String {
    match error {
        Error::Forbidden => format!("{error} The likely cause is a lapsed membership."),
        _ => explain(error),
    }
}

pub fn explain_import(error: &ImportError) -> String {
    let cause = match error {
        ImportError::History(error) => explain_source(&error.clone().into()),
        ImportError::OtherPerson { .. } => format!(
            "{error} A history is one person's: give another their own folder with OURA_MCP_SESSION_DIR, or import one \
            person's files with --replace to start this history afresh from them."
        ),
        _ => error.to_string(),
    };
    format!("{cause} Nothing was imported, and the history is as it was.")
}

pub fn explain_intake(error: &IntakeError) -> String {
    let setting = if is_bundle() {
        "this extension's settings"
    } else {
        "OURA_MCP_EXPORT"
    };
    match error {
        IntakeError::Refused(error) => format!(
            "{} The export is named in {setting}.",
            explain_import(error)
        ),
        IntakeError::Unfinished(percent) => {
            format!("Your export is still being imported ({percent}%). Ask again in a moment.")
        }
    }
}

pub(crate) fn is_bundle() -> bool {
    Package::current() == Some(Package::Bundle)
}

/// What to do with an export that has been downloaded.
pub fn how_to_import() -> String {
    match is_bundle() {
        true => "choose it in this extension's settings".to_owned(),
        false => format!("run `{IMPORT}` in a terminal"),
    }
}

pub fn explain_source(error: &SourceError) -> String {
    let cure = match error {
        SourceError::Oura(error) => cure(error),
        SourceError::NotExported(_) => {
            "It is unknown, not empty. Import an export that has it, or use the API.".to_owned()
        }
        SourceError::NotCovered { .. } => {
            "It is unknown, not none. Ask for other dates, or import an export of these.".to_owned()
        }
        SourceError::NoPerson => "Ask the user for what you need.".to_owned(),
        SourceError::History(HistoryError::Missing) => {
            format!(
                "Request one at {EXPORT_URL}, then {}; a running server needs no restart.",
                how_to_import()
            )
        }
        SourceError::History(HistoryError::TooNew(_)) => {
            "Update the program. The file has not been changed.".to_owned()
        }
        SourceError::History(HistoryError::Damaged(_)) => {
            format!("Run `{}`, and import again.", Command("forget"))
        }
        SourceError::History(HistoryError::Disk(_)) => CHECK_FOLDER.to_owned(),
        SourceError::History(HistoryError::Busy(_)) => {
            "Try again, with fewer calls at once.".to_owned()
        }
        SourceError::History(HistoryError::Other(_)) => {
            format!(
                "Nothing shows that the file is damaged: try again, and if it goes on run `{}`.",
                Command("doctor")
            )
        }
    };
    format!("{error} {cure}")
}

fn cure(error: &Error) -> String {
    match error {
        Error::Session(error) => return session_cure(error),
        Error::MissingScope(_) => return format!("{SignIn}, and leave every permission ticked on Oura's page."),
        Error::Unauthorized => return format!("{SignIn} to sign in again."),
        Error::RateLimited { wait_seconds: Some(seconds) } => {
            return wait(*seconds);
        }
        Error::RateLimited { wait_seconds: None } => "Wait a few minutes, then try again.",
        Error::Forbidden => {
            return format!(
                "The likely cause is a lapsed Oura membership: check it in the Oura app. Without one, you can \
                 still get an export from {EXPORT_URL}, and {}.", how_to_import()
            );
        }
        Error::NotFound => "Check `data_type`, and list the day again: a recent document can come back under a new id.",
        Error::NotInSandbox(_) => "Start the server with --demo for example data that has everything.",
        Error::Refused { .. } => "Check the arguments; if they are right, Oura's API may have changed.",
        Error::Network(_) => "Check the network and any proxy, then try again.",
        Error::TimedOut | Error::TooLarge => "Try again, with a shorter range if it was long.",
        Error::Server(_) | Error::Unreadable(_) => "Try again in a few minutes.",
    }
    .to_owned()
}

fn wait(seconds: u64) -> String {
    format!("Wait {seconds} seconds, then try again.")
}

fn session_cure(error: &SessionError) -> String {
    let use_a_file =
        format!("Or keep the sign-in in a file: run `{Login}` with OURA_MCP_SESSION_STORE=file.");
    let or_import = "Its `import` command reads an export of your own, with no sign-in.";
    match error {
        SessionError::SignedOut | SessionError::NoneInSight if is_bundle() => {
    "Choose an export in this extension's settings, or call setup_authentication to sign in.".to_owned()
}
SessionError::NoneInSight if Package::current().is_none() => format!(
            "{SignIn}; a running server needs no restart. If you have signed in with the Python server on a Linux \
             desktop, give this program DBUS_SESSION_BUS_ADDRESS instead. {or_import}"
        ),
        SessionError::SignedOut | SessionError::NoneInSight => {
            format!("{SignIn}; a running server needs no restart. {or_import}")
        }
        SessionError::Elsewhere(store) => {
            format!(
                "Set OURA_MCP_SESSION_STORE to auto or {store}, or run `{Login}` with the same setting."
            )
        }
        SessionError::RefreshFailed(Setback {
            wait_seconds: Some(seconds),
            ..
        }) => wait(*seconds),
        SessionError::RefreshFailed(Setback { refused: true, .. }) => {
            format!(
                "The stored sign-in is kept: try again shortly. If this goes on, run `{Login}`."
            )
        }
        SessionError::Unsaved(_) | SessionError::UnsavedElsewhere => format!(
            "Repair the store (disk space, a locked keyring) while that server still runs, and it will save it. \
             Otherwise run `{Login}`."
        ),
        SessionError::Rejected(_) | SessionError::Damaged(_) => {
            format!("{SignIn} to sign in again.")
        }
        SessionError::RefreshFailed(_) => {
            "The stored sign-in is kept: try again shortly.".to_owned()
        }
        SessionError::Changed => "Call again.".to_owned(),
        SessionError::KeyringUnreachable(_) | SessionError::NoKeyring(_) => {
            format!(
                "Unlock it, and on Linux give this program DBUS_SESSION_BUS_ADDRESS. {use_a_file}"
            )
        }
        SessionError::KeyringTimedOut(_) => {
            format!(
                "It may be showing a prompt: answer it (on macOS with Always Allow) and try again. {use_a_file}"
            )
        }
        SessionError::File { .. } => CHECK_FOLDER.to_owned(),
        SessionError::Locked => "Stop other copies of oura-mcp-server, then try again.".to_owned(),
    }
}
