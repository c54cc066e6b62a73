//! The embedded font, and how wide a text is in it.
//!
//! It is Inter 4.1, cut down by fontTools: for the PNG to the Latin, Greek and Cyrillic of today's
//! languages, and for browsers, which have fonts of their own for the rest, to Latin-1.
//!
//! ```text
//! pyftsubset Inter-Regular.woff2 --no-hinting --flavor= --layout-features=kern,mark \
//!     --unicodes=20-7E,A0-17F,1A0-1B0,218-21B,300-30C,323,327-328,386-3CE,400-45F,490-491,1EA0-1EF9,2010-2026,20AC,2212
//! pyftsubset Inter-Regular.woff2 --no-hinting --flavor=woff2 --layout-features=kern,tnum \
//!     --unicodes=20-7E,A0-FF,2010-2026,2212
//! ```

use base64::prelude::{BASE64_STANDARD, Engine};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

/// Regular, and bold.
pub(crate) static FACES: [&[u8]; 2] = [
    include_bytes!("../font/Inter-Regular.ttf"),
    include_bytes!("../font/Inter-SemiBold.ttf"),
];
static WEB_FACES: [(u16, &[u8]); 2] = [
    (400, include_bytes!("../font/Inter-Regular.woff2")),
    (600, include_bytes!("../font/Inter-SemiBold.woff2")),
];
/// A program that cannot load the first takes one of the others, which are no wider.
pub(crate) const FAMILIES: &str =
    "Inter,'Helvetica Neue',Arial,'Liberation Sans',Roboto,sans-serif";
/// In ems: enough for an ideograph or an emoji from any other font.
const FOREIGN_WIDTH: f64 = 1.3;

/// The weight of each face of Inter, and its WOFF2 file in Base64.
pub fn web_fonts() -> [(u16, String); 2] {
    WEB_FACES.map(|(weight, file)| (weight, BASE64_STANDARD.encode(file)))
}

/// The same as CSS.
pub fn font_faces() -> String {
    let rule = |(weight, file): (u16, String)| {
        format!(
            "@font-face{{font-family:Inter;font-weight:{weight};src:url(data:font/woff2;base64,{file})}}"
        )
    };
    web_fonts().map(rule).concat()
}

/// Whether a PNG can show this character. An SVG leaves the others to the program that opens it.
pub fn can_draw(character: char) -> bool {
    FontRef::new(FACES[0]).is_ok_and(|face| face.charmap().map(character).is_some())
}

/// Without kerning, which makes a text a little narrower.
pub(crate) fn width(text: &str, size: f64, is_bold: bool) -> f64 {
    let Ok(face) = FontRef::new(FACES[usize::from(is_bold)]) else {
        return 0.0;
    };
    let (glyphs, metrics) = (
        face.charmap(),
        face.glyph_metrics(Size::new(1000.0), LocationRef::default()),
    );
    let ems =
        |character: char| Some(f64::from(metrics.advance_width(glyphs.map(character)?)?) / 1000.0);
    size * text
        .chars()
        .map(|character| ems(character).unwrap_or(FOREIGN_WIDTH))
        .sum::<f64>()
}
