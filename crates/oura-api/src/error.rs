//! Why data could not be read.

use oura_core::Unreadable;

use crate::SessionError;

/// Every message is short, and none holds a secret or a response body.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error("The sign-in lacks Oura's `{0}` scope.")]
    MissingScope(String),
    #[error("Oura refuses the access token (401), although it has just been renewed.")]
    Unauthorized,
    #[error("Oura refuses access (403).")]
    Forbidden,
    #[error("There is no such document.")]
    NotFound,
    #[error("Oura's sandbox has no {0}.")]
    NotInSandbox(&'static str),
    #[error("Oura's rate limit has been reached (429).")]
    RateLimited { wait_seconds: Option<u64> },
    #[error("Oura refused the request ({status}): {detail}")]
    Refused { status: u16, detail: String },
    #[error("Oura's server is failing ({0}).")]
    Server(u16),
    #[error("Oura could not be reached: {0}.")]
    Network(String),
    #[error("Oura did not answer in time.")]
    TimedOut,
    #[error("Oura's answer is too large to read.")]
    TooLarge,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

impl Error {
    /// A few words for a log. Unlike the message, they never quote Oura.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Session(_) => "sign-in",
            Self::MissingScope(_) => "missing scope",
            Self::Unauthorized => "unauthorized",
            Self::Forbidden => "forbidden",
            Self::NotFound | Self::NotInSandbox(_) => "not found",
            Self::RateLimited { .. } => "rate limit",
            Self::Refused { .. } => "refused",
            Self::Server(_) => "server error",
            Self::Network(_) => "network",
            Self::TimedOut => "timed out",
            Self::TooLarge => "too large",
            Self::Unreadable(_) => "unreadable",
        }
    }
}
