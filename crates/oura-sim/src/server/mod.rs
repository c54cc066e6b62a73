//! Oura's HTTP behaviour on a loopback port, and the handle through which a test steers and
//! observes it.

mod behaviour;
mod grants;
mod lists;
mod reply;
mod routes;
mod sandbox;

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::Wearer;
pub use behaviour::{Behaviour, Bounds, Failure, Fault, TokenEndpoints};
use grants::Grants;
pub use grants::{CLIENT_ID, CLIENT_SECRET};

type Params = BTreeMap<String, String>;

/// A request as it arrived.
#[derive(Clone, Debug)]
pub struct Seen {
    pub path: String,
    /// The query of a GET, or the form of a POST.
    pub params: BTreeMap<String, String>,
    pub user_agent: Option<String>,
    /// Requests being answered at that moment, this one included.
    pub in_flight: usize,
    pub at: Instant,
}

struct World {
    wearer: Wearer,
    behaviour: Behaviour,
    grants: Grants,
    has_only_newer_addresses: bool,
    seen: Vec<Seen>,
    in_flight: usize,
}

struct Shared {
    world: Mutex<World>,
    arrived: Condvar,
}

impl Shared {
    fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock()
    }
}

/// A running simulator, on threads of its own. It stops when dropped.
pub struct Simulator {
    shared: Arc<Shared>,
    address: SocketAddr,
    runtime: Option<Runtime>,
}

impl Simulator {
    /// Listens on `port` of 127.0.0.1; 0 picks a free one.
    pub fn start(wearer: Wearer, behaviour: Behaviour, port: u16) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .enable_all()
            .build()?;
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let world = World {
            wearer,
            behaviour,
            grants: Grants::new(address.port()),
            has_only_newer_addresses: false,
            seen: Vec::new(),
            in_flight: 0,
        };
        let shared = Arc::new(Shared {
            world: Mutex::new(world),
            arrived: Condvar::new(),
        });
        let router = routes::router(shared.clone());
        runtime.spawn(async move {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
        });
        Ok(Self {
            shared,
            address,
            runtime: Some(runtime),
        })
    }

    /// The value for `OURA_MCP_API_URL`.
    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The value for `OURA_MCP_TOKEN_URL`: both older endpoints, in the order that Oura's users are
    /// advised to try them.
    pub fn token_urls(&self) -> String {
        format!(
            "{0}{1},{0}{2}",
            self.origin(),
            routes::NEW_TOKEN_PATH,
            routes::DOCUMENTED_TOKEN_PATH
        )
    }

    pub fn change(&self, change: impl FnOnce(&mut Behaviour)) {
        change(&mut self.shared.world().behaviour);
    }

    /// From now on the application works only at `/v2/oauth/authorize` and `/v2/oauth/token`. The
    /// older consent page still gives a code, which the older token endpoints refuse.
    pub fn keep_only_newer_addresses(&self) {
        self.shared.world().has_only_newer_addresses = true;
    }

    pub fn add_fault(&self, fault: Fault) {
        self.change(|behaviour| behaviour.faults.push(fault));
    }

    /// Serves `documents` on `route` in place of the wearer's.
    pub fn serve(&self, route: &str, documents: Vec<Value>) {
        self.change(|behaviour| drop(behaviour.documents.insert(route.to_owned(), documents)));
    }

    /// A new grant, as the stored session of someone who has just signed in.
    pub fn session(&self) -> Value {
        let world = &mut *self.shared.world();
        world.grants.session(&world.behaviour)
    }

    pub fn expire_access_tokens(&self) {
        self.shared.world().grants.expire_access_tokens();
    }

    pub fn revoke_grants(&self) {
        self.shared.world().grants.revoke_all();
    }

    /// The requests so far whose path contains `path`.
    pub fn seen(&self, path: &str) -> Vec<Seen> {
        self.shared
            .world()
            .seen
            .iter()
            .filter(|seen| seen.path.contains(path))
            .cloned()
            .collect()
    }

    /// Waits for a request whose path contains `path`, and says whether one came within a minute.
    pub fn wait_for(&self, path: &str) -> bool {
        let absent = |world: &mut World| !world.seen.iter().any(|seen| seen.path.contains(path));
        !self
            .shared
            .arrived
            .wait_while_for(&mut self.shared.world(), absent, Duration::from_secs(60))
            .timed_out()
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
