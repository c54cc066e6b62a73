//! Edits TOML in place, keeping its comments, order and line ends.

use serde::Serialize;
use serde_json::Value;
use toml_edit::ser::ValueSerializer;
use toml_edit::{Array, DocumentMut, InlineTable, Item, RawString, Table};

use super::array::{self, Piece};
use super::change::Change;

pub(super) fn read(text: &str) -> Result<Value, String> {
    toml_edit::de::from_str(text).map_err(|error| {
        // The parser's own message quotes the line, which may hold another server's secret.
        let before = error
            .span()
            .and_then(|span| text.get(..span.start))
            .unwrap_or_default();
        format!(
            "it cannot be read as TOML ({} on line {})",
            error.message().trim(),
            before.split('\n').count()
        )
    })
}

pub(super) fn edit(text: &str, changes: &[Change]) -> Option<String> {
    // A new table goes after all else: anywhere earlier, it could part a table from its
    // commented-out settings.
    let gap = "\n".repeat(
        usize::from(!text.is_empty()) + usize::from(!text.is_empty() && !text.ends_with('\n')),
    );
    let appended = format!("{text}{gap}{}", rewrite("", changes)?);
    let edited = if read(&appended).is_ok() {
        appended
    } else {
        rewrite(text, changes)?
    };
    Some(with_line_ends_of(text, &edited))
}

/// toml_edit writes every line end as LF. The lines before and after the change get their own back.
fn with_line_ends_of(original: &str, edited: &str) -> String {
    let (old, new): (Vec<&str>, Vec<&str>) = (
        original.split_inclusive('\n').collect(),
        edited.split_inclusive('\n').collect(),
    );
    let same = |(old, new): &(&&str, &&str)| old.replace("\r\n", "\n") == new.replace("\r\n", "\n");
    let head = old.iter().zip(&new).take_while(same).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(same)
        .count();
    let line_end = if 2 * original.matches("\r\n").count() > original.matches('\n').count() {
        "\r\n"
    } else {
        "\n"
    };
    let changed = new[head..new.len() - tail]
        .concat()
        .replace("\r\n", "\n")
        .replace('\n', line_end);
    [
        old[..head].concat(),
        changed,
        old[old.len() - tail..].concat(),
    ]
    .concat()
}

fn rewrite(text: &str, changes: &[Change]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    for Change {
        parents,
        key,
        value,
    } in changes
    {
        let parent = parents
            .iter()
            .enumerate()
            .try_fold(document.as_item_mut(), |item, (depth, key)| {
                child(item, key, depth)
            })?;
        let table = parent.as_table_like_mut()?;
        let commented = table
            .get(key)
            .and_then(Item::as_array)
            .zip(value.as_array());
        let mut value = match commented.and_then(|(old, items)| array::respell(pieces(old), items))
        {
            Some(text) => text.parse().ok()?,
            None => value.serialize(ValueSerializer::new()).ok()?,
        };
        match table.get_mut(key) {
            Some(Item::Table(old))
                if value.as_inline_table().is_some_and(InlineTable::is_empty) =>
            {
                old.clear()
            }
            Some(Item::Value(old)) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            _ => drop(table.insert(key, Item::Value(value))),
        }
    }
    Some(document.to_string())
}

fn pieces(array: &Array) -> Vec<Piece> {
    let between = |text: Option<&RawString>| {
        Piece::Between(text.and_then(RawString::as_str).unwrap_or("").to_owned())
    };
    let items = array.iter().flat_map(|item| {
        let (text, value) = (
            item.clone().decorated("", "").to_string(),
            item.as_str().map(str::to_owned),
        );
        [
            between(item.decor().prefix()),
            Piece::Item { text, value },
            between(item.decor().suffix()),
        ]
    });
    items.chain([between(Some(array.trailing()))]).collect()
}

/// The table `key` in `parent`, made if it is missing. Only a server gets a header, so that all of
/// it stays together.
fn child<'a>(parent: &'a mut Item, key: &str, depth: usize) -> Option<&'a mut Item> {
    let mut table = Table::new();
    table.set_implicit(true);
    let inline = parent.is_inline_table() || depth > 1;
    let new = if inline {
        Item::Value(InlineTable::new().into())
    } else {
        Item::Table(table)
    };
    Some(parent.as_table_like_mut()?.entry(key).or_insert(new))
}
