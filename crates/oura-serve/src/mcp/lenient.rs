//! Mends the slips of real clients that rmcp would refuse before a handler sees them, and names
//! those past mending.

use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde_json::Value;

/// Makes `arguments` an object where the params of a tool call have null or JSON in a string. Says
/// whether it did.
fn mend_arguments(params: &mut Value) -> bool {
    let Some(arguments) = params.get_mut("arguments") else {
        return false;
    };
    let mended = match arguments {
        Value::Null => Some(Default::default()),
        Value::String(text) if matches!(text.trim(), "" | "null") => Some(Default::default()),
        Value::String(text) => serde_json::from_str(text).ok(),
        _ => None,
    };
    mended
        .map(|object| *arguments = Value::Object(object))
        .is_some()
}

/// The mended text of a message, if it needed mending.
pub(super) fn mend_text(message: &[u8]) -> Option<Vec<u8>> {
    let mut message: Value = serde_json::from_slice(message).ok()?;
    (message["method"] == "tools/call" && mend_arguments(message.get_mut("params")?))
        .then(|| message.to_string().into())
}

/// What to answer if `message` is not JSON. A string with half an emoji, cut between its two
/// escapes, is not.
pub(super) fn parse_error(message: &[u8]) -> Option<ErrorData> {
    let message = message
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(message);
    let error = serde_json::from_slice::<Value>(message).err()?;
    Some(ErrorData::parse_error(
        format!("The message is not valid JSON: {error}."),
        None,
    ))
}

/// It can often be read from a message that is refused, and without it the client would go on
/// waiting.
pub(super) fn request_id(message: &[u8]) -> Option<RequestId> {
    #[derive(serde::Deserialize)]
    struct Envelope {
        id: RequestId,
    }

    serde_json::from_slice(message)
        .ok()
        .map(|envelope: Envelope| envelope.id)
}

/// A transport whose incoming messages are mended.
pub(super) struct Lenient<T>(pub T);

impl<T: Transport<RoleServer>> Transport<RoleServer> for Lenient<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.0.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.0.receive().await? {
                JsonRpcMessage::Request(mut message) => {
                    message.request = mend(message.request);
                    return Some(JsonRpcMessage::Request(message));
                }
                notification @ JsonRpcMessage::Notification(_) => return Some(notification),
                // This server asks nothing, and before `initialize` a stray answer would end the
                // session.
                _ => {}
            }
        }
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.0.close()
    }
}

/// rmcp reads a tool call that it cannot parse as a request of an unknown kind.
fn mend(request: ClientRequest) -> ClientRequest {
    let ClientRequest::CustomRequest(mut custom) = request else {
        return request;
    };
    let mendable = custom
        .params
        .as_mut()
        .filter(|_| custom.method == "tools/call");
    match mendable.and_then(|params| {
        mend_arguments(params).then(|| serde_json::from_value(params.clone()).ok())?
    }) {
        Some(params) => {
            let mut call = CallToolRequest::new(params);
            call.extensions = custom.extensions;
            ClientRequest::CallToolRequest(call)
        }
        None => ClientRequest::CustomRequest(custom),
    }
}
