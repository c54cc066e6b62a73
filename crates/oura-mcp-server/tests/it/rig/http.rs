//! The server over HTTP on a free port, and a client that can send anything to it, however wrong.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use oura_testing::assert_no_secret;
use serde_json::{Value, json};

use super::Process;
use super::process::PATIENCE;

pub struct HttpServer {
    pub process: Process,
    pub port: u16,
}

impl HttpServer {
    /// Waits until `process` says where it listens.
    pub fn of(mut process: Process) -> Self {
        loop {
            let Some(line) = process.read_warning() else {
                panic!("the server ended: {}", process.warnings())
            };
            if let Some(address) = line
                .strip_suffix("/mcp")
                .filter(|_| line.starts_with("Serving"))
            {
                return Self {
                    port: address.rsplit(':').next().unwrap().parse().unwrap(),
                    process,
                };
            }
        }
    }

    pub fn connect(&self) -> Connection {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        Connection(BufReader::new(stream))
    }

    /// Sends `request` on a connection of its own.
    pub fn begin(&self, request: &str) -> Connection {
        let mut connection = self.connect();
        connection.send(request).unwrap();
        connection
    }

    pub fn ask(&self, request: &str) -> Response {
        self.begin(request).receive()
    }

    /// The status of a ping with these headers.
    pub fn status(&self, headers: &[&str]) -> u16 {
        self.ask(&post("ping", json!({}), headers)).status
    }
}

/// The text of a request. `headers` replace the usual ones of the same name, and one without a
/// value removes it.
pub fn request(line: &str, headers: &[&str], body: &str) -> String {
    let length = format!("Content-Length: {}", body.len());
    let usual = [
        "Host: localhost",
        "Content-Type: application/json",
        "Accept: application/json, text/event-stream",
        &length,
    ];
    let name = |header: &str| header.split(':').next().unwrap().to_owned();
    let kept = usual
        .into_iter()
        .filter(|usual| headers.iter().all(|header| name(header) != name(usual)));
    let headers: Vec<&str> = kept
        .chain(
            headers
                .iter()
                .copied()
                .filter(|header| header.contains(':')),
        )
        .collect();
    format!("{line} HTTP/1.1\r\n{}\r\n\r\n{body}", headers.join("\r\n"))
}

pub fn post(method: &str, params: Value, headers: &[&str]) -> String {
    request(
        "POST /mcp",
        headers,
        &json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
    )
}

pub fn tool_call(tool: &str, arguments: Value) -> String {
    post(
        "tools/call",
        json!({"name": tool, "arguments": arguments}),
        &[],
    )
}

/// This process holds the other end of every connection, beside the files of the tests that run
/// with it.
pub fn allow_many_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        setrlimit(
            Resource::Nofile,
            Rlimit {
                current: Some(maximum.unwrap_or(u64::MAX).min(8192)),
                maximum,
            },
        )
        .unwrap();
    }
}

pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn send(&mut self, text: &str) -> std::io::Result<()> {
        self.0.get_mut().write_all(text.as_bytes())
    }

    /// The status and headers, with the body left unread.
    pub fn receive_head(&mut self) -> Response {
        let status = self
            .line()
            .split(' ')
            .nth(1)
            .expect("the connection closed without a response")
            .parse()
            .unwrap();
        let headers = std::iter::repeat_with(|| self.line())
            .take_while(|line| !line.is_empty())
            .collect();
        Response {
            status,
            headers,
            body: String::new(),
        }
    }

    pub fn receive(&mut self) -> Response {
        let mut response = self.receive_head();
        self.receive_body(&mut response);
        response
    }

    pub fn receive_body(&mut self, response: &mut Response) {
        let mut body = self.bytes(
            response
                .header("content-length")
                .map_or(0, |length| length.parse().unwrap()),
        );
        while response.header("transfer-encoding").is_some() {
            let length = usize::from_str_radix(&self.line(), 16).unwrap();
            body.extend(&self.bytes(length + 2)[..length]);
            if length == 0 {
                break;
            }
        }
        response.body = String::from_utf8(body).unwrap();
        assert_no_secret(&response.body);
    }

    /// Waits until the server closes it, and gives what came before.
    pub fn until_closed(mut self) -> String {
        let mut rest = String::new();
        if let Err(error) = self.0.read_to_string(&mut rest) {
            assert_closed(&error);
        }
        rest
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes).unwrap();
        bytes
    }
}

/// Tells the server's closing from the client's own time-out.
pub fn assert_closed(error: &std::io::Error) {
    use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset};
    assert!(
        matches!(
            error.kind(),
            BrokenPipe | ConnectionAborted | ConnectionReset
        ),
        "{error}"
    );
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<String>,
    pub body: String,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find_map(|header| header.strip_prefix(name)?.strip_prefix(": "))
    }

    #[track_caller]
    pub fn result(&self) -> Value {
        assert_eq!(self.status, 200, "{self:?}");
        serde_json::from_str::<Value>(&self.body).unwrap()["result"].take()
    }
}
