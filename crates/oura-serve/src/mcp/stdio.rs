//! MCP over standard input and output.
//!
//! The lines are read here, because rmcp gives no answer to one that is not JSON, nor to one that
//! is too long unless its id comes first. The official TypeScript client sends the id last, and
//! would wait for ever.

use std::io::{BufRead, Read};
use std::sync::Arc;

use oura_tools::Toolbox;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, JsonRpcMessageCodec, JsonRpcMessageCodecError};
use rmcp::{ErrorData, RoleServer, ServiceExt};
use tokio::io::{Empty, Stdout};
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::task::JoinHandle;
use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use super::handler::Handler;
use super::lenient::{self, Lenient};

/// As for a body over HTTP. A real request is under a kilobyte, and parsing takes up to a hundred
/// times a line's size.
const LINE_BYTES: usize = 1 << 20;
/// Up to this length, a refusal bears the id of its request. The rest of a longer line is skipped.
const KEPT_BYTES: u64 = 16 << 20;

/// Serves until the client closes standard input.
pub async fn serve_stdio(toolbox: Arc<Toolbox>) -> Result<(), String> {
    let (sender, lines) = channel(1);
    std::thread::Builder::new()
        .spawn(move || read_lines(&sender))
        .map_err(|error| format!("Cannot start: {error}."))?;
    let output = AsyncRwTransport::new_server(tokio::io::empty(), tokio::io::stdout());
    match Handler::new(toolbox)
        .serve(Lenient(Stdio {
            lines,
            output,
            refusing: None,
        }))
        .await
    {
        Ok(service) => service
            .waiting()
            .await
            .map(drop)
            .map_err(|error| error.to_string()),
        // Clients start a server and drop it at once, just to see that it runs.
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(format!("The MCP session could not begin: {error}")),
    }
}

/// Until the input ends or fails, or nobody takes its lines.
fn read_lines(lines: &Sender<Vec<u8>>) -> std::io::Result<()> {
    let mut input = std::io::stdin().lock();
    loop {
        let mut line = Vec::new();
        let length = input
            .by_ref()
            .take(KEPT_BYTES)
            .read_until(b'\n', &mut line)?;
        if length as u64 == KEPT_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        if length == 0 || lines.blocking_send(line).is_err() {
            return Ok(());
        }
    }
}

enum Line {
    Message(Box<ClientJsonRpcMessage>),
    Refused(ErrorData, Option<RequestId>),
    Ignored,
}

fn parse(line: &[u8]) -> Line {
    let id = || lenient::request_id(line);
    if line.len() > LINE_BYTES {
        let reason = format!("The message is too long. Send at most {LINE_BYTES} bytes in a line.");
        return Line::Refused(ErrorData::invalid_request(reason, None), id());
    } else if line.trim_ascii().is_empty() {
        return Line::Ignored;
    }
    match JsonRpcMessageCodec::new().decode_eof(&mut BytesMut::from(line)) {
        Ok(Some(message)) => Line::Message(Box::new(message)),
        _ if let Some(error) = lenient::parse_error(line) => Line::Refused(error, id()),
        Err(JsonRpcMessageCodecError::Serde(_)) => {
            Line::Refused(ErrorData::invalid_request("Invalid request", None), id())
        }
        Ok(None) | Err(_) => Line::Ignored,
    }
}

struct Stdio {
    lines: Receiver<Vec<u8>>,
    output: AsyncRwTransport<RoleServer, Empty, Stdout>,
    /// A refusal that is being written. It is a task, since rmcp cancels `receive` whenever it has
    /// other work.
    refusing: Option<JoinHandle<std::io::Result<()>>>,
}

impl Transport<RoleServer> for Stdio {
    type Error = std::io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = std::io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusing) = &mut self.refusing {
                let written = refusing.await;
                self.refusing = None;
                written.ok()?.ok()?;
            }
            match parse(&self.lines.recv().await?) {
                Line::Message(message) => return Some(*message),
                Line::Ignored => {}
                Line::Refused(error, id) => {
                    self.refusing = Some(tokio::spawn(
                        self.send(ServerJsonRpcMessage::error(error, id)),
                    ))
                }
            }
        }
    }

    fn close(&mut self) -> impl Future<Output = std::io::Result<()>> + Send {
        self.output.close()
    }
}
