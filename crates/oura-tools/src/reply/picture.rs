//! A chart in each form in which it is given out.

use oura_source::SourceKind;

#[derive(Debug)]
pub struct Picture {
    /// It stands alone, for a client that shows no image.
    pub caption: String,
    pub png: Vec<u8>,
    pub svg: String,
    /// What the MCP App draws from: the wide layout with the readouts, and the narrow one. Each is
    /// JSON in gzip in Base64, since plain, years of it would be several times the size of the PNG.
    pub view: [String; 2],
    pub source: SourceKind,
}
