//! What to do about each failure, in words that suit both a model and a person at a terminal.

use oura_api::{Error, SessionError, Setback};

pub const SIGN_IN: &str = "Run `oura-mcp-server login` in a terminal";
pub const APPLICATIONS_URL: &str = "https://developer.ouraring.com/applications";

pub const TERMS_NOTICE: &str = "\
Oura's API agreement binds whoever registers an API application. As publicly quoted, it forbids
giving API data to an AI model except through Oura's own MCP server, and restricts storing that
data. No exception for personal use is known, and Oura may suspend your access. This program is
not affiliated with Oura and does not claim that using it complies. Read the agreement first:
https://cloud.ouraring.com/legal/api-agreement";

pub const STRAY_ENTRY: &str = "The system keyring could not be cleared, and may hold an earlier session. This program \
    ignores it, and removes it at the next renewal, login or logout that reaches the keyring.";

pub fn explain_session(error: SessionError) -> String {
    explain(&error.into())
}

/// The cause and the cure together.
pub fn explain(error: &Error) -> String {
    format!("{error} {}", cure(error))
}

fn cure(error: &Error) -> String {
    match error {
        Error::Session(error) => return session_cure(error),
        Error::MissingScope(_) => return format!("{SIGN_IN}, and leave every permission ticked on Oura's page."),
        Error::Unauthorized => return format!("{SIGN_IN} to sign in again."),
        Error::RateLimited { wait_seconds: Some(seconds) } => {
            return wait(*seconds);
        }
        Error::RateLimited { wait_seconds: None } => "Wait a few minutes, then try again.",
        Error::Forbidden => {
            "The likely cause is a lapsed Oura membership: check it in the Oura app. Without one, the wearer can still \
             get their whole history as an export from membership.ouraring.com/data-export."
        }
        Error::NotFound => "Check `data_type`, and list the day again: a recent document can come back under a new id.",
        Error::NotInSandbox(_) => "Start the server with --demo for example data that has everything.",
        Error::Refused { .. } => "Check the arguments; if they are right, Oura's API may have changed.",
        Error::Network(_) => "Check the network and any proxy, then try again.",
        Error::TimedOut | Error::TooLarge => "Try again, with a shorter range if it was long.",
        Error::Server(_) | Error::Unreadable { .. } => "Try again in a few minutes.",
    }
    .to_owned()
}

fn wait(seconds: u64) -> String {
    format!("Wait {seconds} seconds, then try again.")
}

fn session_cure(error: &SessionError) -> String {
    match error {
        SessionError::SignedOut => return format!("{SIGN_IN}; a running server needs no restart."),
        SessionError::NoneInSight => {
            return format!(
                "{SIGN_IN}; a running server needs no restart. If you have signed in with the Python server on a Linux \
                 desktop, give this program DBUS_SESSION_BUS_ADDRESS instead."
            );
        }
        SessionError::Elsewhere(store) => {
            return format!("Set OURA_MCP_SESSION_STORE to auto or {store}, or run `oura-mcp-server login` with the same setting.");
        }
        SessionError::RefreshFailed(Setback { wait_seconds: Some(seconds), .. }) => return wait(*seconds),
        SessionError::RefreshFailed(Setback { refused: true, .. }) => {
            "The stored sign-in is kept: try again shortly. If this goes on, run `oura-mcp-server login`."
        }
        SessionError::Unsaved(_) | SessionError::UnsavedElsewhere => {
            "Repair the store (disk space, a locked keyring) while that server still runs, and it will save it. \
             Otherwise run `oura-mcp-server login`."
        }
        SessionError::Rejected(_) | SessionError::Damaged(_) => return format!("{SIGN_IN} to sign in again."),
        SessionError::RefreshFailed(_) => "The stored sign-in is kept: try again shortly.",
        SessionError::Changed => "Call again.",
        SessionError::KeyringUnreachable(_) | SessionError::NoKeyring(_) => {
            "Unlock it, and on Linux give this program DBUS_SESSION_BUS_ADDRESS. Or keep the sign-in in a file: run \
             `oura-mcp-server login` with OURA_MCP_SESSION_STORE=file."
        }
        SessionError::KeyringTimedOut(_) => {
            "It may be showing a prompt: answer it (on macOS with Always Allow) and try again. Or keep the sign-in in a \
             file: run `oura-mcp-server login` with OURA_MCP_SESSION_STORE=file."
        }
        SessionError::File { .. } => "Check the folder's owner and free space, or set OURA_MCP_SESSION_DIR.",
        SessionError::Locked => "Stop other copies of oura-mcp-server, then try again.",
    }
    .to_owned()
}
