//! Connections from their start to the server's end. Slow or idle ones can neither pile up nor keep others out.

use std::io::ErrorKind;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::AbortHandle;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::{Guard, Listeners, limits, routes};
use crate::mcp::Streamable;
use crate::tools::Toolbox;

/// For the last bytes of a reply to reach a client whose connection is ending.
const FAREWELL: Duration = Duration::from_secs(1);
const ACCEPT_PAUSE: Duration = Duration::from_millis(10);

/// Tells whether a connection has a call running.
#[derive(Clone)]
pub(super) struct Occupancy(Arc<Semaphore>);

impl Occupancy {
    fn new() -> Self {
        Self(Arc::new(Semaphore::new(1)))
    }

    /// The connection is occupied for as long as the result lives.
    pub fn occupy(self) -> Option<OwnedSemaphorePermit> {
        self.0.try_acquire_owned().ok()
    }

    fn is_free(&self) -> bool {
        self.0.available_permits() > 0
    }
}

/// The open connections, oldest first.
#[derive(Default)]
struct Open(Vec<(AbortHandle, Occupancy)>);

impl Open {
    /// Drops what has ended, and says how many are left.
    fn count(&mut self) -> usize {
        self.0.retain(|(task, _)| !task.is_finished());
        self.0.len()
    }

    fn close_oldest_free(&mut self) {
        if let Some(oldest) = self.0.iter().position(|(task, occupancy)| !task.is_finished() && occupancy.is_free()) {
            self.0.remove(oldest).0.abort();
        }
    }
}

/// Serves until `stop`. Then it takes no new request, and gives running calls a few seconds to finish.
pub async fn serve(listeners: Listeners, guard: Guard, toolbox: Arc<Toolbox>, stop: impl Future) {
    #[cfg(unix)]
    allow_enough_files();
    let (closing, out_of_grace) = (CancellationToken::new(), CancellationToken::new());
    let router = routes::router(guard, Streamable::new(toolbox, out_of_grace.clone()));
    let (tasks, mut open, mut stop) = (TaskTracker::new(), Open::default(), pin!(stop));
    loop {
        let accepted = tokio::select! {
            accepted = listeners.accept() => accepted,
            _ = &mut stop => break,
        };
        match accepted {
            Ok(stream) => {
                if open.count() >= limits::CONNECTIONS {
                    open.close_oldest_free();
                }
                let occupancy = Occupancy::new();
                let task = tasks.spawn(converse(stream, router.clone(), occupancy.clone(), closing.clone()));
                open.0.push((task.abort_handle(), occupancy));
            }
            Err(error) if matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset) => {}
            // The system allows fewer open files than the limit on connections.
            Err(_) => {
                open.close_oldest_free();
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    drop(listeners);
    closing.cancel();
    tasks.close();
    if timeout(limits::STOP_GRACE, tasks.wait()).await.is_err() {
        out_of_grace.cancel();
        let _ = timeout(FAREWELL, tasks.wait()).await;
    }
}

/// macOS starts a process with 256, and connections that took them all would leave none for reading the session.
#[cfg(unix)]
fn allow_enough_files() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(2 * limits::CONNECTIONS as u64);
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}

async fn converse(stream: TcpStream, router: Router, occupancy: Occupancy, closing: CancellationToken) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(limits::CLIENT_PATIENCE));
    let mut stream = pin!(stream);
    {
        let mut builder = http1::Builder::new();
        builder
            .timer(TokioTimer::new())
            .header_read_timeout(limits::CLIENT_PATIENCE)
            .max_header_size(limits::HEAD_BYTES);
        let router = TowerToHyperService::new(router);
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(occupancy.clone());
            router.call(request)
        });
        let mut connection = pin!(builder.serve_connection(TokioIo::new(stream.as_mut()), service));
        if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
    // Closing with unread input resets the connection, and a client that is still sending would never see its refusal.
    let linger = async {
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = closing.run_until_cancelled(timeout(FAREWELL, linger)).await;
}
