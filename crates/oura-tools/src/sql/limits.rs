//! What a query may use, and how it is made sure that one can be stopped.
//!
//! SQLite asks whether to stop only where its program jumps. A query can be written to have 100,000
//! steps and no jump, and a step's time grows with the length of its text. So the steps are priced
//! before they run, and the more they could cost, the shorter the texts that they get.

use rusqlite::limits::Limit;
use rusqlite::{Connection, Result};

/// For all of SQLite in this process. Five years of heart rate, with every column, take a ninth of
/// it. A sort's temporary files count too, and each reserves up to twice what it holds.
pub(super) const MEMORY_MIB: usize = 384;
pub(super) const SQL_BYTES: i32 = 20_000;
/// Of one text or row.
pub(super) const VALUE_BYTES: i32 = 100_000;
const PATTERN_BYTES: i32 = 200;
const MOST_STEPS: i32 = 100_000;
/// For one pass through all the steps of a program, on the worst texts.
const PASS_NANOSECONDS: f64 = 7e8;

pub(super) fn set(connection: &Connection) -> Result<()> {
    for (limit, most) in [
        (Limit::SQLITE_LIMIT_ATTACHED, 0),
        (Limit::SQLITE_LIMIT_SQL_LENGTH, SQL_BYTES),
        (Limit::SQLITE_LIMIT_LENGTH, VALUE_BYTES),
        (Limit::SQLITE_LIMIT_COLUMN, 200),
        (Limit::SQLITE_LIMIT_EXPR_DEPTH, 200),
        (Limit::SQLITE_LIMIT_PARSER_DEPTH, 300),
        (Limit::SQLITE_LIMIT_COMPOUND_SELECT, 200),
        (Limit::SQLITE_LIMIT_VDBE_OP, MOST_STEPS),
        (Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, PATTERN_BYTES),
    ] {
        connection.set_limit(limit, most)?;
    }
    Ok(())
}

/// The most that a program's steps take on texts of a given length, in nanoseconds on a slow
/// machine.
#[derive(Default)]
pub(super) struct Cost {
    per_byte: f64,
    per_byte_squared: f64,
    has_slow_step: bool,
}

impl Cost {
    /// Of `sql`, which is known to compile.
    pub fn of(connection: &Connection, sql: &str) -> Result<Self> {
        let mut cost = Self::default();
        connection.set_limit(
            Limit::SQLITE_LIMIT_SQL_LENGTH,
            SQL_BYTES + "EXPLAIN ".len() as i32,
        )?;
        let mut listing = connection.prepare(&format!("EXPLAIN {}", statement_of(sql)))?;
        let mut steps = listing.query([])?;
        while let Some(step) = steps.next()? {
            cost.per_byte += 3.0;
            if matches!(
                step.get_ref(1)?.as_str()?,
                "Function" | "PureFunc" | "AggStep"
            ) {
                // It is written like `instr(2)`.
                cost.add_function(
                    step.get_ref(5)?
                        .as_str()?
                        .split('(')
                        .next()
                        .unwrap_or_default(),
                );
            }
        }
        Ok(cost)
    }

    fn add_function(&mut self, name: &str) {
        let (per_byte, per_byte_squared) = match name {
            "like" | "glob" => (3.0 * f64::from(PATTERN_BYTES), 0.0),
            "instr" | "replace" => (0.0, 0.01),
            "unhex" | "json_patch" | "jsonb_patch" => (0.0, 0.5),
            _ => (0.0, 0.0),
        };
        self.per_byte += 20.0 + per_byte;
        self.per_byte_squared += per_byte_squared;
        self.has_slow_step |= per_byte + per_byte_squared > 0.0;
    }

    /// The length at which one pass takes `PASS_NANOSECONDS`.
    pub fn longest_value(&self) -> i32 {
        let Self {
            per_byte,
            per_byte_squared,
            ..
        } = self;
        let root = (per_byte * per_byte + 4.0 * per_byte_squared * PASS_NANOSECONDS).sqrt();
        (2.0 * PASS_NANOSECONDS / (per_byte + root)).min(VALUE_BYTES.into()) as i32
    }

    pub fn steps_between_checks(&self) -> i32 {
        if self.has_slow_step { 4 } else { 200 }
    }
}

/// SQLite skips empty statements before the real one, but not between `EXPLAIN` and it.
fn statement_of(sql: &str) -> &str {
    let mut rest = sql;
    loop {
        rest = rest
            .trim_start_matches(|character: char| character == ';' || character.is_whitespace());
        let after = |opening, closing| Some(rest.strip_prefix(opening)?.split_once(closing)?.1);
        match after("--", "\n").or_else(|| after("/*", "*/")) {
            Some(after_comment) => rest = after_comment,
            None => return rest,
        }
    }
}
