//! Bytes as text with one kind of line end, whichever system saved them.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

const BUFFER_BYTES: usize = 64 << 10;

/// The cause of the error that reading gives for bytes in any other encoding. Which one they have
/// cannot be known.
#[derive(Debug, thiserror::Error)]
#[error("it is neither UTF-8 nor UTF-16 with a byte-order mark")]
pub struct NotText;

impl NotText {
    pub fn is_cause_of(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

/// Reads UTF-8, or UTF-16 with its byte-order mark. The first `fill_buf` gives enough to tell one
/// format from another.
pub fn lines<'a>(input: impl BufRead + 'a) -> io::Result<impl BufRead + 'a> {
    let decoded = Decoded {
        input,
        decoder: Some(UTF_8.new_decoder()),
    };
    let mut text = BufReader::with_capacity(
        BUFFER_BYTES,
        Newlines {
            input: decoded,
            after_return: false,
        },
    );
    let mut start = Vec::new();
    text.by_ref()
        .take(BUFFER_BYTES as u64)
        .read_to_end(&mut start)?;
    Ok(io::Cursor::new(start).chain(text))
}

struct Decoded<R> {
    input: R,
    /// Nothing, after the end of the input.
    decoder: Option<Decoder>,
}

impl<R: BufRead> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.input.fill_buf()?;
            let is_last = bytes.is_empty();
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(bytes, buffer, is_last);
            self.input.consume(read);
            if let DecoderResult::Malformed(..) = result {
                return Err(io::Error::new(io::ErrorKind::InvalidData, NotText));
            }
            if is_last {
                self.decoder = None;
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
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
