//! `http-token.json`: the token that the server makes for itself when others could reach it and the
//! owner has set none.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use oura_core::private_folder::{PrivateFolder, refuse_to_take_over};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use super::auth::Secret;

const FILE: &str = "http-token.json";
const LOCK_FILE: &str = "http-token.lock";
const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum TokenFileError {
    #[error(
        "The token's file, {FILE} in the session folder, cannot be read or written ({0}). Check that folder's owner \
         and free space, or set a token of your own in OURA_MCP_HTTP_TOKEN."
    )]
    Unusable(#[from] io::Error),
    #[error(
        "The token's file, {FILE} in the session folder, is damaged. Delete it, and a new token is made."
    )]
    Damaged,
    #[error(
        "The token's file was written by a later version of oura-mcp-server. Upgrade to use it."
    )]
    TooNew,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    token: Option<Secret>,
}

pub struct TokenFile(PrivateFolder);

impl TokenFile {
    /// Touches nothing.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self(PrivateFolder(folder))
    }

    /// The stored token. The first process to ask makes it.
    pub fn read_or_make(&self) -> Result<SecretString, TokenFileError> {
        let token = match self.read()? {
            Some(token) => token,
            None => self.make()?,
        };
        Ok(String::from(token).into())
    }

    fn make(&self) -> Result<Secret, TokenFileError> {
        let folder = &self.0;
        refuse_to_take_over(&folder.0)?;
        folder.create()?;
        let lock = folder.lock(LOCK_FILE)?;
        if let Some(made_meanwhile) = self.read()? {
            return Ok(made_meanwhile);
        }
        let token = Secret::random().map_err(|error| io::Error::other(error.to_string()))?;
        let stored = Stored {
            version: VERSION,
            token: Some(token.clone()),
        };
        folder.write(
            &lock,
            FILE,
            &serde_json::to_vec_pretty(&stored).map_err(io::Error::from)?,
        )?;
        Ok(token)
    }

    fn read(&self) -> Result<Option<Secret>, TokenFileError> {
        let bytes = match std::fs::read(self.0.path(FILE)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            outcome => outcome?,
        };
        match serde_json::from_slice(&bytes) {
            Ok(Stored {
                version: VERSION,
                token: Some(token),
            }) => Ok(Some(token)),
            Ok(Stored { version, .. }) if version > VERSION => Err(TokenFileError::TooNew),
            _ => Err(TokenFileError::Damaged),
        }
    }
}
