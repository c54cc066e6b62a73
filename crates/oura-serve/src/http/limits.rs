//! What clients may ask of the server. `docs/guides/http.md` states the same figures.

use std::time::Duration;

/// A real request is under a kilobyte.
pub const MCP_BODY_BYTES: usize = 1 << 20;
/// At every other path, where anybody may send one.
pub const OTHER_BODY_BYTES: usize = 32 << 10;
/// The request line and the headers together.
pub const HEAD_BYTES: usize = 64 << 10;
/// What a connection may hold of unread requests or unsent replies. The longest head must fit.
pub const BUFFER_BYTES: usize = HEAD_BYTES + (4 << 10);
/// Requests to `/mcp` that are being answered.
pub const CALLS: usize = 128;
/// With a public address, the share of those that one approved client, or the static token, may
/// have.
pub const CALLS_EACH: usize = CALLS / 2;
/// More than `CALLS`, so that there is always one without a call to close in favour of a newcomer.
pub const CONNECTIONS: usize = 512;
/// For sending a head, for sending a body, for a pause in reading a reply, and between requests.
pub const CLIENT_PATIENCE: Duration = Duration::from_secs(10);
/// For running calls once the server is told to stop. Docker kills it after ten seconds.
pub const STOP_GRACE: Duration = Duration::from_secs(5);
