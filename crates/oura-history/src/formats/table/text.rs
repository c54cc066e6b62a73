//! Bytes as UTF-8 with one kind of line end, whichever system saved them.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

const BUFFER_BYTES: usize = 64 << 10;

/// UTF-16 is known by its byte-order mark, and other bytes pass as they are. The first `fill_buf` gives enough to tell
/// one format from another.
pub fn lines<'a>(input: impl Read + 'a) -> io::Result<impl BufRead + 'a> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let (mut text, mut start) = (Newlines { input: decoded, after_return: false }, Vec::new());
    text.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut start)?;
    Ok(BufReader::with_capacity(BUFFER_BYTES, io::Cursor::new(start).chain(text)))
}

/// Turns CRLF and CR into LF.
struct Newlines<R> {
    input: R,
    after_return: bool,
}

impl<R: Read> Read for Newlines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.input.read(buffer)?, 0);
            if !self.after_return && !buffer[..count].contains(&b'\r') {
                return Ok(count);
            }
            for place in 0..count {
                let byte = buffer[place];
                if !(self.after_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.after_return = byte == b'\r';
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}
