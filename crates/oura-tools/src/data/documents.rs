//! What has no range: one document by id, the wearer, and their rings.

use oura_api::Error;
use oura_core::sanitise::quoted;
use oura_core::{Document, Window, collection};

use crate::ToolError;
use crate::call::Call;
use crate::reply::{List, ListFields, Page, Reply, Row};
use crate::request::ArgumentError;

pub(super) fn data_types() -> Vec<String> {
    collection::ALL
        .iter()
        .filter(|collection| collection.has_ids())
        .map(|collection| collection.name())
        .collect()
}

pub(super) async fn by_id(call: &Call) -> Result<Reply, ToolError> {
    let [data_type, id] =
        ["data_type", "document_id"].map(|name| call.args.text(name).unwrap_or_default());
    let collection = collection::ALL
        .into_iter()
        .find(|collection| collection.name() == data_type)
        .ok_or(Error::NotFound)?;
    let id = oura_core::DocumentId::new(id).ok_or_else(|| {
        ArgumentError(format!(
            "`document_id` is {}, which is no id. Pass the `id` of a listed document.",
            quoted(id)
        ))
    })?;
    Ok(Reply::Record(
        call.reader().await?.document(collection, id).await?,
    ))
}

pub(super) async fn personal_info(call: &Call) -> Result<Reply, ToolError> {
    Ok(Reply::Record(call.reader().await?.personal_info().await?))
}

pub(super) async fn rings(call: &Call) -> Result<Reply, ToolError> {
    let mut list = List::new(call);
    let rings = call
        .reader()
        .await?
        .list(&collection::RING_CONFIGURATION, Window::All, &[])
        .await?;
    // Old rings have no set-up time, or one in 1970, and so sort first.
    let set_up = |ring: &Document| ring.instant().filter(|instant| instant.as_second() > 0);
    let current = rings
        .last()
        .filter(|newest| rings.len() == 1 || set_up(newest).is_some());
    match (rings.len(), current.and_then(set_up)) {
        (0 | 1, _) => {}
        (_, Some(since)) => list.note(format!(
            "The current ring was set up on {}. A change of ring can shift readings, so trends across that day need care.",
            call.clock.day_of(since)
        )),
        (_, None) => list.note("No ring has a set-up time, so which is current cannot be told."),
    }
    let current_id = current.and_then(Document::id).map(str::to_owned);
    let rows: Vec<Row> = rings.iter().map(Row::of).collect::<Result<_, _>>()?;
    Ok(list.finish_with(Page::from(rows), |_| {
        ListFields {
            current_id: Some(current_id.clone()),
            ..ListFields::default()
        }
        .into()
    }))
}
