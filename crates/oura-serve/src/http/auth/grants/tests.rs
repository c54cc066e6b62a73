//! The rules that depend on the time.

use super::*;
use crate::http::auth::Clients;

const CLAUDE: &str = "https://claude.ai/oauth/mcp-oauth-client-metadata";
const RESOURCE: &str = "https://oura.example/mcp";
const MINUTE: i64 = 60;
const HOUR: i64 = 3600;
const DAY: i64 = 86_400;

fn at(seconds: i64) -> Timestamp {
    Timestamp::from_second(1_800_000_000 + seconds).unwrap()
}

fn claude_at(seconds: i64) -> Presenter {
    Presenter {
        client_id: CLAUDE.into(),
        resource: RESOURCE.into(),
        data: ServedData::Owner,
        now: at(seconds),
    }
}

/// With a pairing code made at second 0.
fn approved_at(seconds: i64) -> Option<Grants> {
    let (mut grants, code) = (Grants::new().unwrap(), PairingCode::random().unwrap());
    grants.offer(&code, at(0));
    allow(&mut grants, &code, "code", seconds).then_some(grants)
}

fn allow(grants: &mut Grants, typed: &PairingCode, code: &str, seconds: i64) -> bool {
    let application = Application {
        may_log: false,
        client: Clients::default()
            .find(CLAUDE, "https://claude.ai/api/mcp/auth_callback")
            .unwrap(),
        code_challenge: Secret::digest_of("verifier"),
        state: None,
        resource: RESOURCE.into(),
        data: ServedData::Owner,
    };
    grants.approve(
        typed,
        &Grant::new(&application, typed, code, at(seconds)).unwrap(),
    )
}

fn exchange(grants: &mut Grants, seconds: i64) -> Result<Tokens, GrantError> {
    let exchange = CodeExchange {
        code: "code".into(),
        verifier: "verifier".into(),
        redirect_uri: None,
    };
    grants.exchange(&exchange, &claude_at(seconds))
}

fn connected() -> (Grants, Tokens) {
    let mut grants = approved_at(0).unwrap();
    let tokens = exchange(&mut grants, 0).unwrap();
    (grants, tokens)
}

fn renew(grants: &mut Grants, tokens: &Tokens, seconds: i64) -> Result<Tokens, GrantError> {
    grants.renew(
        &UnverifiedToken::parse(&tokens.refresh).unwrap(),
        &claude_at(seconds),
    )
}

fn admits(grants: &Grants, tokens: &Tokens, seconds: i64) -> bool {
    grants
        .admit(
            &UnverifiedToken::parse(&tokens.access).unwrap(),
            RESOURCE,
            ServedData::Owner,
            at(seconds),
        )
        .is_some()
}

#[test]
fn a_pairing_code_lasts_ten_minutes_and_an_authorization_code_two() {
    assert!(approved_at(10 * MINUTE).is_some() && approved_at(10 * MINUTE + 1).is_none());
    assert!(exchange(&mut approved_at(0).unwrap(), 2 * MINUTE).is_ok());
    assert_eq!(
        exchange(&mut approved_at(0).unwrap(), 2 * MINUTE + 1).err(),
        Some(GrantError::Unknown)
    );
}

#[test]
fn a_form_can_be_repeated_for_ten_minutes_and_each_of_its_codes_has_its_own_two() {
    let (mut grants, typed) = (Grants::new().unwrap(), PairingCode::random().unwrap());
    grants.offer(&typed, at(0));
    assert!(allow(&mut grants, &typed, "lost", 0) && allow(&mut grants, &typed, "code", MINUTE));
    assert_eq!(
        exchange(&mut grants.clone(), 3 * MINUTE + 1).err(),
        Some(GrantError::Unknown)
    );
    assert!(exchange(&mut grants, 3 * MINUTE).is_ok());
    assert!(
        allow(&mut grants, &typed, "late", 10 * MINUTE)
            && !allow(&mut grants, &typed, "later", 10 * MINUTE + 1)
    );
    assert_eq!(grants.standing(at(HOUR)).count(), 1);
}

#[test]
fn a_replayed_code_revokes_however_late_it_comes() {
    let (mut grants, _) = connected();
    assert_eq!(exchange(&mut grants, DAY).err(), Some(GrantError::Reused));
    assert_eq!(grants.standing(at(DAY)).count(), 0);
}

#[test]
fn an_access_token_lasts_an_hour_and_outlives_a_renewal() {
    let (mut grants, tokens) = connected();
    renew(&mut grants, &tokens, MINUTE).unwrap();
    assert!(admits(&grants, &tokens, HOUR - 1) && !admits(&grants, &tokens, HOUR));
}

#[test]
fn a_grant_lapses_after_ninety_days_without_use() {
    let (mut grants, first) = connected();
    let second = renew(&mut grants, &first, 90 * DAY).unwrap();
    let third = renew(&mut grants, &second, 180 * DAY).unwrap();
    assert_eq!(
        renew(&mut grants, &third, 270 * DAY + 1).err(),
        Some(GrantError::Unknown)
    );
}

#[test]
fn each_retired_token_has_its_own_hour_of_grace() {
    let (mut grants, first) = connected();
    let second = renew(&mut grants, &first, DAY).unwrap();
    let third = renew(&mut grants, &second, DAY + 50 * MINUTE).unwrap();
    let before = grants.clone();
    for (retired, seconds) in [(&first, DAY + HOUR), (&second, DAY + 110 * MINUTE)] {
        let again = renew(&mut grants, retired, seconds).unwrap();
        assert!(
            again.refresh == third.refresh
                && admits(&grants, &again, seconds + HOUR - 1)
                && grants == before
        );

        let mut grants = grants.clone();
        assert_eq!(
            renew(&mut grants, retired, seconds + 1).err(),
            Some(GrantError::Reused)
        );
        assert_eq!(
            renew(&mut grants, &third, seconds + 1).err(),
            Some(GrantError::Unknown)
        );
        assert!(!admits(&grants, &again, seconds + 1));
    }
}

#[test]
fn renewing_without_a_pause_neither_grows_the_file_nor_lengthens_the_grace() {
    let (mut grants, first) = connected();
    let mut issued = vec![first];
    let mut sizes = Vec::new();
    for second in 0..3 * HOUR {
        let next = renew(&mut grants, issued.last().unwrap(), second).unwrap();
        issued.push(next);
        if second % HOUR == HOUR - 1 {
            sizes.push(serde_json::to_vec(&grants).unwrap().len());
        }
    }
    assert!(sizes[2] < 20_000 && sizes[2] < sizes[0] + 1000, "{sizes:?}");
    assert!(renew(&mut grants, &issued[2 * HOUR as usize + 10], 3 * HOUR).is_ok());
    assert_eq!(
        renew(&mut grants, &issued[2 * HOUR as usize - 1], 3 * HOUR).err(),
        Some(GrantError::Reused)
    );
}
