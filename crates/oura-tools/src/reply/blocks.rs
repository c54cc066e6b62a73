//! A reply's figures as a person reads them in a terminal.

use serde_json::Value;

#[derive(Debug)]
pub enum Block {
    /// Each row has the same headings, each with its cell. A column that is all null is left out.
    Table(Vec<Vec<(String, Value)>>),
    /// Each with its subject.
    Lines(Vec<(&'static str, String)>),
}

impl Block {
    pub fn table<const N: usize>(
        headings: [&str; N],
        rows: impl IntoIterator<Item = [Value; N]>,
    ) -> Self {
        let row = |cells: [Value; N]| headings.map(str::to_owned).into_iter().zip(cells).collect();
        Self::Table(rows.into_iter().map(row).collect())
    }

    /// Those that are not empty.
    pub fn lines(lines: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        Self::Lines(
            lines
                .into_iter()
                .filter(|(_, line)| !line.is_empty())
                .collect(),
        )
    }
}
