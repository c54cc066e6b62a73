//! Connections from their start to the server's end. Slow or idle ones can neither pile up nor keep
//! others out.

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
use oura_tools::Toolbox;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};

use super::auth::Issuer;
use super::occupancy::{Occupancy, OpenConnections};
use super::refusal_log::RefusalLog;
use super::{Access, Listeners, limits, routes};
use crate::mcp::Streamable;

/// For the last bytes of a reply to reach a client whose connection is ending.
const FAREWELL: Duration = Duration::from_secs(1);
const ACCEPT_PAUSE: Duration = Duration::from_millis(10);
const UPKEEP_INTERVAL: Duration = Duration::from_secs(2);

/// Serves until `stop`. Then it takes no new request, and gives running calls a few seconds to
/// finish.
pub async fn serve(listeners: Listeners, access: Access, toolbox: Arc<Toolbox>, stop: impl Future) {
    #[cfg(unix)]
    allow_enough_files();
    let (closing, out_of_grace) = (CancellationToken::new(), CancellationToken::new());
    let (refusals, issuer) = (Arc::new(RefusalLog::default()), access.issuer.clone());
    let router = routes::router(
        access,
        Streamable::new(toolbox, out_of_grace.clone()),
        refusals.clone(),
    );
    let _upkeep = AbortOnDropHandle::new(tokio::spawn(keep_up(refusals.clone(), issuer.clone())));
    let (tasks, mut open, mut stop) = (TaskTracker::new(), OpenConnections::default(), pin!(stop));
    loop {
        let accepted = tokio::select! {
            accepted = listeners.accept() => accepted,
            _ = &mut stop => break,
        };
        match accepted {
            Ok(stream) => {
                let occupancy = Occupancy::default();
                let task = tasks.spawn(converse(
                    stream,
                    router.clone(),
                    occupancy.clone(),
                    closing.clone(),
                ));
                open.add(task, occupancy).await;
            }
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset
                ) => {}
            // The system allows fewer open files than the limit on connections.
            Err(_) => {
                open.close_one().await;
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
    refusals.tell_the_rest();
    if let Some(issuer) = issuer {
        issuer.log_outside_changes();
    }
}

/// What has to be done without a request to prompt it.
async fn keep_up(refusals: Arc<RefusalLog>, issuer: Option<Arc<Issuer>>) {
    loop {
        tokio::time::sleep(UPKEEP_INTERVAL).await;
        refusals.tell_if_due();
        if let Some(issuer) = &issuer {
            issuer.log_outside_changes();
            issuer.stay_findable().await;
        }
    }
}

/// macOS starts a process with 256, and connections that took them all would leave none for reading
/// the session.
#[cfg(unix)]
fn allow_enough_files() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum
        .unwrap_or(u64::MAX)
        .min(2 * limits::CONNECTIONS as u64);
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(
            Resource::Nofile,
            Rlimit {
                current: Some(wanted),
                maximum,
            },
        );
    }
}

async fn converse(
    stream: TcpStream,
    router: Router,
    occupancy: Occupancy,
    closing: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(limits::CLIENT_PATIENCE));
    let mut stream = pin!(stream);
    {
        let mut builder = http1::Builder::new();
        builder
            .timer(TokioTimer::new())
            .header_read_timeout(limits::CLIENT_PATIENCE)
            .max_header_size(limits::HEAD_BYTES)
            .max_buf_size(limits::BUFFER_BYTES);
        let router = TowerToHyperService::new(router);
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(occupancy.clone());
            router.call(request)
        });
        let mut connection = pin!(builder.serve_connection(TokioIo::new(stream.as_mut()), service));
        if closing
            .run_until_cancelled(connection.as_mut())
            .await
            .is_none()
        {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
    // Closing with unread input resets the connection, and a client that is still sending would
    // never see its refusal.
    let linger = async {
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = closing.run_until_cancelled(timeout(FAREWELL, linger)).await;
}
