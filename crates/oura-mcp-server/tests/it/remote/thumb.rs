//! The consent page under a thumb: a second tap, a Deny after an Allow, and a slip in the code.

use oura_testing::{Rig, assert_says};

use super::{CHATGPT, CLAUDE, Form, HOST, Owner};
use crate::rig::http::request;

fn approvals(rig: &Rig) -> usize {
    rig.grants()["grants"].as_array().unwrap().len()
}

#[test]
fn a_repeat_of_the_approved_form_arrives_at_the_client_with_one_approval() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let form = Form::authorization(CLAUDE).and("pairing_code", &rig.pair());
    let taps = Vec::from_iter((0..3).map(|_| server.begin(&form.posted_to("/authorize"))));
    let codes = Vec::from_iter(
        taps.into_iter()
            .map(|mut tap| tap.receive().redirect(CLAUDE.1)["code"].clone()),
    );
    let first = server
        .submit("/token", &Form::exchange(CLAUDE, &codes[2]))
        .tokens();

    let after_back = server.submit("/authorize", &form).redirect(CLAUDE.1);
    let second = server
        .submit("/token", &Form::exchange(CLAUDE, &after_back["code"]))
        .tokens();
    assert_eq!(
        [&first, &second].map(|tokens| server.ping(&tokens.access).status),
        [200, 200]
    );
    assert_eq!(approvals(&rig), 1);
    server.renew(CLAUDE, &first).tokens();
}

#[test]
fn a_spent_code_approves_no_other_request_and_no_late_repeat() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let code = rig.pair();
    let form = || Form::authorization(CLAUDE).and("pairing_code", &code);
    let issued = server.submit("/authorize", &form()).redirect(CLAUDE.1);
    server
        .submit("/token", &Form::exchange(CLAUDE, &issued["code"]))
        .tokens();
    for other in [
        Form::authorization(CHATGPT).and("pairing_code", &code),
        form().with("state", "other"),
        form().with("code_challenge", &"A".repeat(43)),
        form().with("pairing_code", "AAAA-AAAA-AAAA"),
    ] {
        assert_eq!(
            server.submit("/authorize", &other).status,
            400,
            "{}",
            other.encoded()
        );
    }
    rig.age("/grants/0/approved_at", 11);
    assert_eq!(
        (server.submit("/authorize", &form()).status, approvals(&rig)),
        (400, 1)
    );
}

#[test]
fn deny_after_allow_ends_that_approval_and_no_other() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let (tokens, other) = (rig.connect(&server, CLAUDE), rig.connect(&server, CHATGPT));
    let denial = Form::authorization(CLAUDE).and("deny", "yes");
    server
        .submit(
            "/authorize",
            &denial.clone().with("code_challenge", &"A".repeat(43)),
        )
        .redirect(CLAUDE.1);
    assert_eq!(
        server.ping(&tokens.access).status,
        200,
        "a stranger does not know the challenge"
    );

    assert_eq!(
        server.submit("/authorize", &denial).redirect(CLAUDE.1)["error"],
        "access_denied"
    );
    assert_eq!(
        [&tokens, &other].map(|tokens| server.ping(&tokens.access).status),
        [401, 200]
    );
    assert_eq!(server.renew(CLAUDE, &tokens).error(), "invalid_grant");
}

#[test]
fn a_browser_comes_back_to_a_form_with_what_it_typed_which_is_in_no_address() {
    let rig = Rig::signed_out();
    let server = rig.public(&[]);
    let form = Form::authorization(CLAUDE).and("pairing_code", "ABCD-EFGH\"");
    let headers = [
        HOST,
        "Content-Type: application/x-www-form-urlencoded",
        "Sec-Fetch-Mode: navigate",
    ];
    let response = server.ask(&request("POST /authorize", &headers, &form.encoded()));
    let address = response.header("location").unwrap();
    assert!(
        response.status == 303 && address.starts_with("/authorize?") && !address.contains("ABCD")
    );
    let (cookie, attributes) = response
        .header("set-cookie")
        .unwrap()
        .split_once(';')
        .unwrap();
    assert_says(attributes, &["HttpOnly", "Secure", "Path=/authorize"]);

    let page = server.ask(&request(
        &format!("GET {address}"),
        &[HOST, &format!("Cookie: {cookie}")],
        "",
    ));
    assert_eq!(page.status, 200);
    assert_says(
        &page.body,
        &[r#"value="ABCD-EFGH&quot;""#, r#"aria-invalid="true""#],
    );
}
