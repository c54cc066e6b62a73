//! Counts o200k_base tokens for the benchmark: for each JSON string on a line of standard input,
//! one number.

use std::error::Error;
use std::io::{Write, stdin, stdout};

fn main() -> Result<(), Box<dyn Error>> {
    let tokenizer = tiktoken_rs::o200k_base()?;
    for line in stdin().lines() {
        let text: String = serde_json::from_str(&line?)?;
        writeln!(stdout(), "{}", tokenizer.encode_ordinary(&text).len())?;
    }
    Ok(())
}
