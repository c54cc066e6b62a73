//! The `token` command. Its output is the token alone, for `$(oura-mcp-server token)`.

use oura_serve::http::{TokenFile, TokenFileError};
use secrecy::ExposeSecret;

use super::Failure;
use super::terminal::{say, warn};
use crate::settings::{self, variable};

impl From<TokenFileError> for Failure {
    fn from(error: TokenFileError) -> Self {
        Self::Failed(error.to_string())
    }
}

pub(super) fn run() -> Result<(), Failure> {
    let token = settings::account()?
        .folder()
        .map(TokenFile::in_folder)?
        .read_or_make()?;
    if variable("OURA_MCP_HTTP_TOKEN").is_some_and(|own| own != token.expose_secret()) {
        warn(
            "OURA_MCP_HTTP_TOKEN is set. A server that has that variable takes its value, and not this token.",
        );
    }
    say(token.expose_secret())
}
