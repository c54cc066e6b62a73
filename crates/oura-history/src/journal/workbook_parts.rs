//! The limits on the parts of a workbook. calamine sets none, and stops reading a part before its
//! checksum.

use std::io::{BufRead, BufReader, Cursor, Read};

use super::workbook::damaged;
use super::{Fault, limits};

/// Unpacks every part to nowhere.
pub(super) fn check(bytes: &[u8]) -> Result<(), Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = limits::UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let (most, excess) = match own_limit(&name) {
            Some((most, what)) if most < left => (
                most,
                format!("its {what} are over {} MiB unpacked", most >> 20),
            ),
            _ => (
                left,
                format!("it is over {} MiB unpacked", limits::UNPACKED_BYTES >> 20),
            ),
        };
        // The declared size refuses most at once, and may be a lie.
        if part.size() > most {
            return Err(Fault::Limit(excess));
        }
        let unpacked = unpack(part.take(most + 1), name.ends_with(".xml"))?;
        if unpacked > most {
            return Err(Fault::Limit(excess));
        }
        left -= unpacked;
    }
    Ok(())
}

fn own_limit(name: &str) -> Option<(u64, &'static str)> {
    if name.ends_with("sharedstrings.xml") {
        return Some((limits::STRINGS_BYTES, "texts"));
    }
    let is_outline = ["styles.xml", "theme1.xml", "workbook.xml", ".rels"]
        .iter()
        .any(|end| name.ends_with(end));
    is_outline.then_some((limits::OUTLINE_BYTES, "styles or lists of sheets"))
}

/// Gives the part's size. In XML, a long stretch without a tag is a cell that calamine would hold
/// whole.
fn unpack(part: impl Read, is_xml: bool) -> Result<u64, Fault> {
    let mut part = BufReader::new(part);
    let mut size = 0;
    let mut since_last_tag = 0;
    loop {
        let chunk = part.fill_buf().map_err(damaged)?;
        let length = chunk.len();
        if length == 0 {
            return Ok(size);
        }
        since_last_tag = chunk
            .iter()
            .rev()
            .position(|byte| *byte == b'<')
            .unwrap_or(since_last_tag + length);
        if is_xml {
            limits::check_cell(since_last_tag)?;
        }
        size += length as u64;
        part.consume(length);
    }
}
