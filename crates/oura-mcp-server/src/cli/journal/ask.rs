//! Asks on a terminal what a column is, where the file does not show that.

use std::io::{self, IsTerminal, Write};

use oura_core::sanitise::quoted;
use oura_history::journal::{Options, Reading};

/// Adds the answers to `options`, and tells whether there were any.
pub(super) fn about_undecided_columns(
    reading: &Reading,
    options: &mut Options,
) -> io::Result<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(false);
    }
    let columns = reading
        .tables
        .iter()
        .flat_map(|table| &table.columns)
        .filter(|column| column.is_undecided);
    let mut asked: Vec<&str> = Vec::new();
    for column in columns {
        if asked.contains(&column.name.as_str()) {
            continue;
        }
        asked.push(&column.name);
        let question = format!(
            "What does {} hold?\n  a  An amount, such as drinks: a day's rows add up, and a blank is 0\n  t  A total, such as calories: a day's rows add up, and a blank is unknown\n  r  A reading, such as weight: a day's rows are averaged, and a blank is unknown\n",
            quoted(&column.label)
        );
        io::stderr().write_all(question.as_bytes())?;
        let flag = loop {
            io::stderr().write_all(b"a, t or r: ")?;
            let mut answer = String::new();
            if io::stdin().read_line(&mut answer)? == 0 {
                return Ok(asked.len() > 1);
            }
            match answer.trim().to_lowercase().chars().next() {
                Some('a') => break &mut options.amount,
                Some('t') => break &mut options.total,
                Some('r') => break &mut options.reading,
                _ => {}
            }
        };
        flag.push(column.name.clone());
    }
    Ok(!asked.is_empty())
}
