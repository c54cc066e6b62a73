//! Edits TOML in place, keeping its comments, order and line ends.

use serde::Serialize;
use serde_json::Value;
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, InlineTable, Item, Table};

use super::syntax::Change;

pub(super) fn read(text: &str) -> Result<Value, String> {
    toml_edit::de::from_str(text).map_err(|error| {
        // The parser's own message quotes the line, which may hold another server's secret.
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("it is not valid TOML ({} on line {})", error.message().trim(), before.split('\n').count())
    })
}

pub(super) fn edit(text: &str, changes: &[Change]) -> Option<String> {
    // toml_edit writes every line end as LF.
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let with_line_ends = |text: String| text.replace("\r\n", "\n").replace('\n', line_end);
    // A new table goes after all else: anywhere earlier, it could part a table from its commented-out settings.
    let gap = line_end.repeat(usize::from(!text.is_empty()) + usize::from(!text.is_empty() && !text.ends_with('\n')));
    let appended = format!("{text}{gap}{}", with_line_ends(rewrite("", changes)?));
    if read(&appended).is_ok() { Some(appended) } else { rewrite(text, changes).map(with_line_ends) }
}

fn rewrite(text: &str, changes: &[Change]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    for Change { parents, key, value } in changes {
        let parent = parents.iter().try_fold(document.as_item_mut(), |item, key| child(item, key))?;
        let mut value = value.serialize(ValueSerializer::new()).ok()?;
        let table = parent.as_table_like_mut()?;
        match table.get_mut(key) {
            Some(Item::Table(old)) if value.as_inline_table().is_some_and(InlineTable::is_empty) => old.clear(),
            Some(Item::Value(old)) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            _ => drop(table.insert(key, Item::Value(value))),
        }
    }
    Some(document.to_string())
}

/// The table `key` in `parent`, made in the parent's own style if it is missing.
fn child<'a>(parent: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    let mut table = Table::new();
    table.set_implicit(true);
    let new = if parent.is_inline_table() { Item::Value(InlineTable::new().into()) } else { Item::Table(table) };
    Some(parent.as_table_like_mut()?.entry(key).or_insert(new))
}
