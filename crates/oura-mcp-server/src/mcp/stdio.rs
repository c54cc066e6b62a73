//! MCP over standard input and output.

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

use super::handler::Handler;
use super::lenient::Lenient;
use crate::tools::Toolbox;

/// Serves until the client closes standard input.
pub async fn serve_stdio(toolbox: Arc<Toolbox>) -> Result<(), String> {
    let transport = AsyncRwTransport::new_server(tokio::io::stdin(), tokio::io::stdout());
    match Handler::new(toolbox).serve(Lenient(transport)).await {
        Ok(service) => service.waiting().await.map(drop).map_err(|error| error.to_string()),
        // Clients start a server and drop it at once, just to see that it runs.
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(format!("The MCP session could not begin: {error}")),
    }
}
