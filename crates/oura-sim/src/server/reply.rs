//! A response before it is sent, and the ways in which sending it can go wrong.

use std::io::{self, Write};

use axum::body::{Body, Bytes};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use flate2::write::GzEncoder;
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::Failure;

pub(super) struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

impl Reply {
    fn text(status: u16, kind: &str, body: String) -> Self {
        Self {
            status,
            headers: vec![("content-type", kind.to_owned())],
            body: body.into_bytes(),
        }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::text(status, "application/json", body.to_string())
    }

    pub fn detail(status: u16, detail: &str) -> Self {
        Self::json(status, &json!({"detail": detail}))
    }

    pub fn invalid(parameter: &str, message: &str) -> Self {
        Self::json(
            422,
            &json!({"detail": [{"loc": ["query", parameter], "msg": message, "type": "value_error"}]}),
        )
    }

    pub fn page(status: u16, text: &str) -> Self {
        Self::text(
            status,
            "text/html",
            format!("<!doctype html><html><body>{text}</body></html>"),
        )
    }

    pub fn redirect(location: String) -> Self {
        Self {
            status: 302,
            headers: vec![("location", location)],
            body: Vec::new(),
        }
    }

    pub fn rate_limited(seconds: u64, limit: usize) -> Self {
        let mut reply = Self::detail(429, "Rate limit exceeded.");
        reply.headers.extend([
            ("retry-after", seconds.to_string()),
            ("x-ratelimit-limit", limit.to_string()),
            ("x-ratelimit-window", "300".to_owned()),
            (
                "x-ratelimit-reset",
                (jiff::Timestamp::now().as_second() as u64)
                    .saturating_add(seconds)
                    .to_string(),
            ),
            ("x-ratelimit-tier", "access_token".to_owned()),
        ]);
        reply
    }

    pub fn send(mut self, gzip: bool) -> Response {
        let compressed = |body: &[u8]| {
            let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(body).and_then(|()| encoder.finish())
        };
        if gzip && let Ok(body) = compressed(&self.body) {
            self.body = body;
            self.headers
                .push((header::CONTENT_ENCODING.as_str(), "gzip".to_owned()));
        }
        let mut response = Response::new(Body::from(self.body));
        *response.status_mut() =
            StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        for (name, value) in self.headers {
            if let Ok(value) = HeaderValue::from_str(&value) {
                response.headers_mut().insert(name, value);
            }
        }
        response
    }
}

/// What the client gets in place of its answer.
pub(super) async fn fail(failure: Failure, rate_limit: usize) -> Response {
    match failure {
        Failure::Status(status) => Reply::detail(status, "Simulated failure.").send(false),
        Failure::Reply(status, body) => Reply::text(status, "application/json", body).send(false),
        Failure::Html(status) => {
            Reply::page(status, &"<p>Bad gateway</p>".repeat(5400)).send(false)
        }
        Failure::RateLimit(seconds) => Reply::rate_limited(seconds, rate_limit).send(false),
        Failure::Stall => std::future::pending().await,
        Failure::Flood => {
            let spaces = Bytes::from(vec![b' '; 1 << 20]);
            Response::new(Body::from_stream(
                stream::repeat(spaces).map(Ok::<_, io::Error>),
            ))
        }
        // A looping list is a real answer and never comes here.
        Failure::Drop | Failure::LostReply | Failure::Loop => {
            let broken = io::Error::from(io::ErrorKind::ConnectionReset);
            Response::new(Body::from_stream(stream::iter([
                Ok(Bytes::from_static(b"{")),
                Err(broken),
            ])))
        }
    }
}
