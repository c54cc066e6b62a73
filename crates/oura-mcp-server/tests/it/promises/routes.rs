//! The routes over HTTP, and the fields of the documents that clients find there.

use oura_testing::Rig;
use serde_json::Value;

use super::Facts;
use crate::rig::Executable;
use crate::rig::http::request;

const ROUTES: [&str; 11] = [
    "POST /mcp",
    "POST /mcp/",
    "GET /healthz",
    "GET /.well-known/oauth-protected-resource",
    "GET /.well-known/oauth-protected-resource/mcp",
    "GET /.well-known/oauth-authorization-server",
    "GET /authorize",
    "POST /authorize",
    "POST /register",
    "POST /token",
    "POST /revoke",
];

pub fn observe(rig: Rig) -> Facts {
    let server = rig.http(&["--public-url", "https://oura.example"]);
    let mut facts = Facts::new();
    for route in ROUTES {
        let response = server.ask(&request(route, &["Host: oura.example"], ""));
        facts.insert(format!(
            "route {route} answers an empty request with {}",
            response.status
        ));
        if let Ok(Value::Object(fields)) = response.body.parse() {
            facts.extend(
                fields
                    .keys()
                    .map(|name| format!("route {route} gives {name}")),
            );
        }
    }
    facts
}
