//! Progress notifications, which show that a long call is alive and keep some clients from giving
//! up on it.

use std::convert::Infallible;
use std::time::Duration;

use oura_api::Progress;
use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;

const TICK: Duration = Duration::from_millis(200);
/// Ticks without a new page before the client is told that the wait goes on.
const QUIET_TICKS: u32 = 15;

/// Reports until it is dropped, if the client asked for that. A call that ends within one tick
/// reports nothing.
pub(super) async fn report(
    context: &RequestContext<RoleServer>,
    progress: &Progress,
) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    let (mut reported, mut quiet) = (0.0, 0);
    loop {
        tokio::time::sleep(TICK).await;
        let (pages, percent) = (progress.pages(), progress.percent_imported());
        let done = (pages + percent) as f64;
        quiet += 1;
        if done > reported || quiet >= QUIET_TICKS {
            // The protocol wants the figure to grow every time.
            (reported, quiet) = (done.max(reported + 1.0 / 1024.0), 0);
            let message = match pages {
                0 if percent > 0 => format!("Importing your export: {percent}%"),
                _ => format!("Pages read: {pages}"),
            };
            let update =
                ProgressNotificationParam::new(token.clone(), reported).with_message(message);
            let _ = context.peer.notify_progress(update).await;
        }
    }
}
