//! Whether the clients that were approved before a sign-in may go on reading after it.

use std::sync::Arc;

use jiff::Timestamp;
use oura_api::{AccountMark, Client, Http, Keeper, Progress};
use oura_serve::http::auth::GrantStore;
use oura_source::Account;

use crate::cli::Failure;

/// Why they must end, if they must. They stay only if the account is known to be the same as before, or the folder held nobody's
/// data.
pub(super) async fn cause_to_end(
    account: &Account,
    keeper: &Arc<Keeper>,
    http: &Http,
    signing_in: Option<&AccountMark>,
) -> Result<Option<&'static str>, Failure> {
    let store = account.folder().map(GrantStore::in_folder)?;
    if store
        .read()
        .is_ok_and(|grants| grants.standing(Timestamp::now()).next().is_none())
    {
        return Ok(None);
    }
    let earlier = match keeper.vault().account() {
        Some(recorded) => Some(recorded),
        None if keeper.is_signed_out().await && !account.history()?.exists() => return Ok(None),
        None => of_stored_session(account, keeper, http).await,
    };
    Ok(match earlier.as_ref().zip(signing_in) {
        Some((earlier, now)) if earlier == now => None,
        Some(_) => Some("this is another Oura account"),
        None => Some("this account is not known to be the one that they were approved for"),
    })
}

async fn of_stored_session(
    account: &Account,
    keeper: &Arc<Keeper>,
    http: &Http,
) -> Option<AccountMark> {
    let client = Client::new(
        &account.endpoints,
        http.clone(),
        Some(keeper.clone()),
        account.patience(),
    );
    let connection = client.connect(Progress::default()).await.ok()?;
    AccountMark::of(&connection.personal_info().await.ok()?)
}
