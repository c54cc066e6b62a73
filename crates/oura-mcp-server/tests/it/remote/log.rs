//! A hosted client logs only with its owner's tick.

use oura_testing::{Rig, assert_only_first_says};
use serde_json::json;

use super::{CHATGPT, CLAUDE, Form, HOST, Owner, Tokens};
use crate::rig::http::post;

#[test]
fn the_tick_is_of_one_approval_and_outlasts_a_renewal() {
    let rig = Rig::new();
    let server = rig.public(&["--toolsets", "insights,log"]);
    let logs = |tokens: &Tokens| {
        let size = || std::fs::metadata(rig.folder().join("log.csv")).map_or(0, |file| file.len());
        let before = size();
        let call = json!({"name": "log_entry", "arguments": {"entries": ["tea"]}});
        assert_eq!(
            server
                .ask(&post("tools/call", call, &[HOST, &tokens.header()]))
                .status,
            200
        );
        size() > before
    };
    let form = Form::authorization(CLAUDE)
        .and("pairing_code", &rig.pair())
        .and("allow_log", "yes");
    let code = server.submit("/authorize", &form).redirect(CLAUDE.1)["code"].clone();
    let ticked = server
        .submit("/token", &Form::exchange(CLAUDE, &code))
        .tokens();
    assert!(!logs(&rig.connect(&server, CHATGPT)));
    assert!(logs(&ticked) && logs(&server.renew(CLAUDE, &ticked).tokens()));

    // A client cannot tick it through the page's address.
    let page = server
        .open(&Form::authorization(CLAUDE).and("allow_log", "yes"))
        .body;
    assert_eq!(page, server.open(&Form::authorization(CLAUDE)).body);
    assert_only_first_says(
        &page,
        &Rig::new()
            .public(&[])
            .open(&Form::authorization(CLAUDE))
            .body,
        "allow_log",
    );
}
