//! The loopback listener to which the browser brings Oura's answer.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use tokio::task::JoinSet;

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use oura_api::{Code, Consent, RedirectError};
use tokio::net::TcpListener;
use tokio::sync::{Mutex, mpsc, oneshot};
use url::{Host, Url};

type Page = (StatusCode, &'static str);

/// A request's query, and the way to answer it.
type Visit = (String, oneshot::Sender<Page>);

pub(super) struct Listener {
    visits: Mutex<mpsc::Receiver<Visit>>,
    /// Dropping them closes the port.
    _servers: JoinSet<std::io::Result<()>>,
}

impl Listener {
    /// Nothing, if the redirect URI does not lead to this machine. An error is a cause and the start
    /// of a list of cures.
    pub async fn bind(redirect_uri: &str) -> Result<Option<Self>, String> {
        let url = Url::parse(redirect_uri)
            .ok()
            .filter(|url| url.scheme() == "http");
        let addresses: Vec<IpAddr> = match url.as_ref().and_then(Url::host) {
            // A browser may take `localhost` to mean either.
            Some(Host::Domain("localhost")) => {
                vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
            }
            Some(Host::Ipv4(address)) if address.is_loopback() => vec![address.into()],
            Some(Host::Ipv6(address)) if address.is_loopback() => vec![address.into()],
            _ => Vec::new(),
        };
        let Some(url) = url.filter(|_| !addresses.is_empty()) else {
            return Ok(None);
        };
        let port = url.port_or_known_default().unwrap_or(80);
        let (sender, visits) = mpsc::channel(16);
        let router = router(url.path().to_owned(), sender);
        let mut servers = JoinSet::new();
        for (index, address) in addresses.into_iter().enumerate() {
            let cause = match TcpListener::bind((address, port)).await {
                Ok(listener) => {
                    servers.spawn(axum::serve(listener, router.clone()).into_future());
                    continue;
                }
                // Whoever holds the port on either address could be handed the code.
                Err(error) if error.kind() == ErrorKind::AddrInUse => {
                    format!("Port {port} is in use, perhaps by another login. Close that program")
                }
                // Many containers have no IPv6.
                Err(_) if index > 0 => continue,
                Err(error) => format!("Cannot listen on port {port}: {error}. Allow it"),
            };
            return Err(cause);
        }
        Ok(Some(Self {
            visits: Mutex::new(visits),
            _servers: servers,
        }))
    }

    /// Waits for the answer to one of `consents`, and gives its place among them. Stray and stale
    /// requests are turned away, and the wait goes on.
    pub async fn answer(&self, consents: &[&Consent]) -> (usize, Result<Code, RedirectError>) {
        let mut visits = self.visits.lock().await;
        while let Some((query, page)) = visits.recv().await {
            let mut answers = consents
                .iter()
                .map(|consent| consent.read_redirect(&format!("?{query}")))
                .enumerate();
            let answer = answers.find(|(_, answer)| {
                !matches!(
                    answer,
                    Err(RedirectError::NoAnswer | RedirectError::WrongState)
                )
            });
            let _ = page.send(match answer {
                Some((_, Ok(_))) => DONE, None => (
                    StatusCode::BAD_REQUEST,
                    "This is not the answer that the sign-in is waiting for.",
                ),
                Some(_) => ( StatusCode::OK, "Oura did not grant access. Go back to the terminal or the chat for what to do.", ), });
            if let Some(answer) = answer {
                return answer;
            }
        }
        (0, Err(RedirectError::NoAnswer))
    }
}

const DONE: Page = (
    StatusCode::OK,
    "Oura has answered. You can close this tab and return to the terminal or the chat.",
);

fn router(path: String, visits: mpsc::Sender<Visit>) -> Router {
    // Browsers may send the callback twice. The second gets the same page, and the code is still
    // exchanged only once.
    let answered = std::sync::Arc::new(Mutex::new(None::<(String, Page)>));
    Router::new().fallback(async move |uri: Uri| {
        let query = uri.query().unwrap_or_default().to_owned();
        let page = if uri.path() == path {
            let mut answered = answered.lock().await;
            match answered.as_ref().filter(|(earlier, _)| *earlier == query) {
                Some((_, page)) => *page,
                None => {
                    let (sender, receiver) = oneshot::channel();
                    let _ = visits.send((query.clone(), sender)).await;
                    let page = receiver.await.unwrap_or(DONE);
                    if page.0 == StatusCode::OK {
                        *answered = Some((query, page));
                    }
                    page
                }
            }
        } else {
            (StatusCode::NOT_FOUND, "Not found.")
        };
        (
            page.0,
            [
                (header::CACHE_CONTROL, "no-store"),
                (header::REFERRER_POLICY, "no-referrer"),
            ],
            page.1,
        )
    })
}
