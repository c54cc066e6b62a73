//! Marks a connection as busy while its request is answered, and counts the calls to `/mcp`.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::BodyExt;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Caller;
use crate::http::limits;
use crate::http::occupancy::Occupancy;
use crate::http::refusal::Refusal;

pub(super) struct Places {
    all: Arc<Semaphore>,
    /// Of the callers that have had a call running since the last one came.
    shares: Mutex<HashMap<Caller, Arc<Semaphore>>>,
}

impl Default for Places {
    fn default() -> Self {
        Self {
            all: Arc::new(Semaphore::new(limits::CALLS)),
            shares: Mutex::default(),
        }
    }
}

impl Places {
    fn take(
        &self,
        caller: &Caller,
    ) -> Result<(Option<OwnedSemaphorePermit>, OwnedSemaphorePermit), Refusal> {
        let of_share = match caller {
            Caller::Private => None,
            Caller::StaticToken | Caller::Grant(_) => Some(self.take_of_share(caller)?),
        };
        Ok((
            of_share,
            self.all
                .clone()
                .try_acquire_owned()
                .map_err(|_| Refusal::Busy)?,
        ))
    }

    fn take_of_share(&self, caller: &Caller) -> Result<OwnedSemaphorePermit, Refusal> {
        let mut shares = self.shares.lock();
        shares.retain(|_, share| share.available_permits() < limits::CALLS_EACH);
        let share = shares
            .entry(caller.clone())
            .or_insert_with(|| Arc::new(Semaphore::new(limits::CALLS_EACH)));
        share
            .clone()
            .try_acquire_owned()
            .map_err(|_| Refusal::OverShare)
    }
}

pub(super) async fn hold_place(
    State(places): State<Arc<Places>>,
    Extension(connection): Extension<Occupancy>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let occupied = connection.occupy();
    // Any other reply is whole once it is made, so a stranger who does not read it keeps nothing
    // busy.
    let Some(caller) = request.extensions().get::<Caller>() else {
        return Ok(next.run(request).await);
    };
    let place = (places.take(caller)?, occupied);
    let response = next.run(request).await;
    // A call that reports progress runs on after its response has begun, so the body keeps the
    // place.
    Ok(response.map(|body| {
        Body::new(body.map_err(move |error| {
            let _held = &place;
            error
        }))
    }))
}
