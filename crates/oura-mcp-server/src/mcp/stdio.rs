//! MCP over standard input and output.

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use super::handler::Handler;
use crate::tools::Toolbox;

/// Serves until the client closes standard input.
pub async fn serve_stdio(toolbox: Arc<Toolbox>) -> Result<(), String> {
    match Handler(toolbox).serve(rmcp::transport::stdio()).await {
        Ok(service) => service.waiting().await.map(drop).map_err(|error| error.to_string()),
        // Clients start a server and drop it at once, just to see that it runs.
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(format!("The MCP session could not begin: {error}")),
    }
}
