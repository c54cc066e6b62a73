//! What clients may ask of the server. `docs/guides/http.md` states the same figures.

use std::time::Duration;

/// A real request is under a kilobyte.
pub const BODY_BYTES: usize = 1 << 20;
/// The request line and the headers together.
pub const HEAD_BYTES: usize = 64 << 10;
/// Requests to `/mcp` that are being answered.
pub const CALLS: usize = 128;
/// More than `CALLS`, so that there is always one without a call to close in favour of a newcomer.
pub const CONNECTIONS: usize = 512;
/// For sending a head, for sending a body, for a pause in reading a reply, and between requests.
pub const CLIENT_PATIENCE: Duration = Duration::from_secs(10);
/// For running calls once the server is told to stop. Docker kills it after ten seconds.
pub const STOP_GRACE: Duration = Duration::from_secs(5);
