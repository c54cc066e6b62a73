//! A bare MCP client over stdio. It checks what must hold for every reply.

use base64::prelude::{BASE64_STANDARD, Engine};
use oura_testing::Picture;
use serde_json::{Value, json};

use super::Process;

pub struct Server {
    pub process: Process,
    /// The result of `initialize`.
    pub info: Value,
    /// Notifications, and replies that nobody has asked for yet.
    pub inbox: Vec<Value>,
    last_id: u64,
}

impl Server {
    pub fn uninitialized(process: Process) -> Self {
        Self {
            process,
            info: Value::Null,
            inbox: Vec::new(),
            last_id: 0,
        }
    }

    pub fn initialize(process: Process) -> Self {
        let mut server = Self::uninitialized(process);
        server.handshake("2025-11-25");
        server
    }

    pub fn handshake(&mut self, revision: &str) {
        let client = json!({"name": "test", "version": "0"});
        let params = json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": client});
        self.info = self.request("initialize", params)["result"].take();
        self.notify("notifications/initialized", json!({}));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.process
            .write_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.process.write_line(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})
                .to_string(),
        );
        self.last_id
    }

    pub fn receive(&mut self, id: u64) -> Value {
        loop {
            if let Some(place) = self.inbox.iter().position(|message| message["id"] == id) {
                return self.inbox.remove(place);
            }
            let line = self.process.read_line().expect("the server ended");
            let message: Value = serde_json::from_str(&line)
                .unwrap_or_else(|_| panic!("a stray line on stdout: {line}"));
            assert_eq!(message["jsonrpc"], "2.0");
            self.inbox.push(message);
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.receive(id)
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// A tool's object, or the text of its error.
    pub fn outcome(&mut self, id: u64) -> Result<Value, String> {
        let mut message = self.receive(id);
        let text = message["result"]["content"][0]["text"]
            .as_str()
            .unwrap_or_else(|| panic!("no result: {message}"))
            .to_owned();
        if message["result"]["isError"] == true {
            assert!(text.chars().count() < 500, "a long error: {text}");
            return Err(text);
        }
        // Clients show the model one half or the other, so each must be whole.
        let structured = message["result"]["structuredContent"].take();
        assert!(structured.is_object());
        assert_eq!(structured.to_string(), text);
        Ok(structured)
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let id = self.begin(tool, arguments);
        match self.outcome(id) {
            Ok(reply) => reply,
            Err(error) => panic!("{tool} failed: {error}"),
        }
    }

    #[track_caller]
    pub fn fail(&mut self, tool: &str, arguments: Value) -> String {
        let id = self.begin(tool, arguments);
        self.outcome(id).expect_err("the call succeeded")
    }

    #[track_caller]
    pub fn picture(&mut self, arguments: Value) -> Picture {
        let id = self.begin("render_chart", arguments.clone());
        let result = self.receive(id)["result"].take();
        let (text, image) = (&result["content"][0], &result["content"][1]);
        assert!(result["isError"] != true, "{arguments}: {text}");
        assert!(result.get("structuredContent").is_none() && image["mimeType"] == "image/png");
        assert!(result.to_string().len() < 150_000, "{arguments}");
        let png = BASE64_STANDARD
            .decode(image["data"].as_str().unwrap())
            .unwrap();
        let layouts: Vec<String> =
            serde_json::from_value(result["_meta"]["oura-mcp-server/view"].clone()).unwrap();
        Picture::checked(text["text"].as_str().unwrap().to_owned(), png, &layouts)
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"]
            .as_array()
            .unwrap()
            .clone()
    }
}
