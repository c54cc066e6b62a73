//! `/token`, which exchanges a code and renews, and `/revoke` (RFC 7009).

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::{Extension, Json};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::OAuthError;
use crate::http::auth::grants::{
    ACCESS_LIFE, CodeExchange, GrantError, Presenter, Revocation, Tokens,
};
use crate::http::auth::parameters::Parameters;
use crate::http::auth::tokens::UnverifiedToken;
use crate::http::auth::{Issuer, SCOPE};
use crate::http::occupancy::Occupancy;

/// RFC 7636 asks for these, so that a verifier cannot be guessed from its challenge.
const VERIFIER_LENGTHS: std::ops::RangeInclusive<usize> = 43..=128;

pub(in crate::http::auth) async fn issue(
    State(issuer): State<Arc<Issuer>>,
    Extension(connection): Extension<Occupancy>,
    body: Bytes,
) -> Result<Json<Value>, OAuthError> {
    let form = Parameters::parse(&body);
    let tokens = match form.required("grant_type")? {
        "authorization_code" => exchange(&issuer, &form).await?,
        "refresh_token" => renew(&issuer, &form).await?,
        _ => return Err(OAuthError::GrantType),
    };
    connection.note_proof();
    Ok(Json(json!({
        "access_token": tokens.access,
        "token_type": "Bearer",
        "expires_in": ACCESS_LIFE.as_secs(),
        "refresh_token": tokens.refresh,
        "scope": SCOPE,
    })))
}

async fn exchange(issuer: &Arc<Issuer>, form: &Parameters) -> Result<Tokens, OAuthError> {
    let presenter = presenter(issuer, form)?;
    let exchange = CodeExchange {
        code: form.required("code")?.to_owned(),
        verifier: form.required("code_verifier")?.to_owned(),
        redirect_uri: form.optional("redirect_uri")?.map(str::to_owned),
    };
    if !VERIFIER_LENGTHS.contains(&exchange.verifier.len()) {
        return Err(GrantError::WrongVerifier.into());
    }
    Ok(issuer
        .apply(move |grants| grants.exchange(&exchange, &presenter))
        .await??)
}

async fn renew(issuer: &Arc<Issuer>, form: &Parameters) -> Result<Tokens, OAuthError> {
    let presenter = presenter(issuer, form)?;
    let token =
        UnverifiedToken::parse(form.required("refresh_token")?).ok_or(GrantError::Unknown)?;
    // The owner may have taken its `--oauth-client` away since.
    if let Some(grant) = issuer.store.read()?.grant_of(&token, &presenter.resource)
        && issuer
            .clients
            .find(&grant.client_id, &grant.redirect_uri)
            .is_err()
    {
        return Err(GrantError::Unknown.into());
    }
    Ok(issuer
        .apply(move |grants| grants.renew(&token, &presenter))
        .await??)
}

fn presenter(issuer: &Issuer, form: &Parameters) -> Result<Presenter, OAuthError> {
    form.check_resource(issuer.address())?;
    let client_id = form.required("client_id")?.to_owned();
    Ok(Presenter {
        client_id,
        resource: issuer.address().resource(),
        data: issuer.served,
        now: Timestamp::now(),
    })
}

/// An unknown token is as good as revoked, and gets the same answer.
pub(in crate::http::auth) async fn revoke(
    State(issuer): State<Arc<Issuer>>,
    body: Bytes,
) -> Result<(), OAuthError> {
    let form = Parameters::parse(&body);
    let Some(token) = UnverifiedToken::parse(form.required("token")?) else {
        return Ok(());
    };
    let grants = issuer.store.read()?;
    let Some(grant) = grants.grant_of(&token, &issuer.address().resource()) else {
        return Ok(());
    };
    if form
        .optional("client_id")?
        .is_some_and(|client_id| client_id != grant.client_id)
    {
        return Err(GrantError::OtherClient.into());
    }
    let id = grant.id.clone();
    Ok(issuer
        .apply(move |grants| grants.revoke(id.clone(), Revocation::ByClient))
        .await?)
}
