//! Which sheets of a workbook are read.

use std::collections::BTreeSet;

use oura_core::phrases::some_of;
use oura_core::sanitise::quoted;

use super::layout::Layout;
use super::options::Named;
use super::sheet::Sheet;
use super::{Fault, Options, Table};

pub(super) trait Workbook {
    /// The name of each worksheet, and whether it is visible.
    fn names(&self) -> Vec<(String, bool)>;

    /// With `most_rows`, enough of it to tell what it is.
    fn sheet(&mut self, name: &str, most_rows: Option<usize>) -> Result<Sheet, Fault>;
}

/// Those that `options` name. Otherwise the one that has dates, and then those with like headings.
pub(super) fn choose(workbook: &mut impl Workbook, options: &Options) -> Result<Vec<Sheet>, Fault> {
    let all = workbook.names();
    let mut chosen: Vec<&str> = Vec::new();
    for asked in &options.sheets {
        let found = all
            .iter()
            .find(|(name, _)| name.trim().to_lowercase() == asked.trim().to_lowercase());
        let (name, _) = found.ok_or_else(|| Fault::NoSuchSheet {
            asked: quoted(asked),
            names: some_of(all.iter().map(|(name, _)| quoted(name)), 8),
        })?;
        if !chosen.contains(&name.as_str()) {
            chosen.push(name);
        }
    }
    if chosen.is_empty() {
        let visible = all
            .iter()
            .filter(|(_, is_visible)| *is_visible)
            .map(|(name, _)| name.as_str());
        chosen = with_dates(
            workbook,
            &Vec::from_iter(visible),
            options.first_sheet.as_deref(),
        )?;
    }
    chosen
        .into_iter()
        .map(|name| workbook.sheet(name, None))
        .collect()
}

fn with_dates<'a>(
    workbook: &mut impl Workbook,
    names: &[&'a str],
    linked: Option<&str>,
) -> Result<Vec<&'a str>, Fault> {
    if names.len() == 1 {
        return Ok(names.to_vec());
    }
    let mut dated = Vec::from_iter(names.iter().filter_map(|name| {
        Some((
            *name,
            headings(&workbook.sheet(name, Some(Layout::ROWS_TO_FIT)).ok()?)?,
        ))
    }));
    let linked = names.iter().copied().find(|name| Some(*name) == linked);
    // The first one's own fault says more than that none has dates.
    let first = linked
        .or(dated.first().map(|(name, _)| *name))
        .or(names.first().copied())
        .ok_or(Fault::Empty)?;
    let all = some_of(dated.iter().map(|(name, _)| quoted(name)), 8);
    let own = dated
        .iter()
        .position(|(name, _)| *name == first)
        .map(|place| dated.remove(place).1)
        .unwrap_or_default();
    let (alike, unlike): (Vec<_>, Vec<_>) = dated.into_iter().partition(|(_, others)| {
        2 * own.intersection(others).count() > own.len().max(others.len())
    });
    if linked.is_none() && !unlike.is_empty() {
        return Err(Fault::SeveralSheets(all));
    }
    Ok([first]
        .into_iter()
        .chain(alike.into_iter().map(|(name, _)| name))
        .collect())
}

/// Nothing, for a sheet without a column of dates.
fn headings(sample: &Sheet) -> Option<BTreeSet<String>> {
    Layout::fit(sample)?;
    let layout = Layout::find(sample, &Named::by(&[])).ok();
    Some(
        layout
            .into_iter()
            .flat_map(|layout| layout.names.into_values())
            .map(|name| name.name)
            .collect(),
    )
}

/// The tables of the chosen sheets. One that was not asked for must be of other days than the rest,
/// as another month is, and another person is not.
pub(super) fn joined(
    read: impl Iterator<Item = Result<Table, Fault>>,
    options: &Options,
) -> Result<Vec<Table>, Fault> {
    let mut tables: Vec<Table> = Vec::new();
    for table in read {
        let is_asked_for = tables.is_empty() || !options.sheets.is_empty();
        let table = match table {
            // Next month's sheet may be ready, with no entry yet.
            Err(Fault::NoRows) if !is_asked_for => continue,
            other => other?,
        };
        match tables
            .iter()
            .find(|other| !is_asked_for && other.span.overlap(table.span).count() > 0)
        {
            None => tables.push(table),
            Some(_) if options.first_sheet.is_some() => {
                let name = quoted(table.sheet.as_deref().unwrap_or_default());
                tables[0].remarks.push(format!("The sheet {name} has like headings and some of the same days, and is not read. --sheet chooses."));
            }
            Some(other) => {
                return Err(Fault::SeveralSheets(some_of(
                    [other, &table].map(|each| quoted(each.sheet.as_deref().unwrap_or_default())),
                    2,
                )));
            }
        }
    }
    Ok(tables)
}
