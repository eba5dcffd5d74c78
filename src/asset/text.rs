//! Turns the bytes of a scene, another tool's effect or a mesh into text.

/// What to do about a file that [`decode`] cannot read.
pub(crate) const NOT_UTF8: &str = "is not UTF-8 text: save the file as UTF-8";

/// A file's text, with its own line ends and no byte-order mark.
pub(crate) struct Decoded {
    /// U+FFFD stands for each part that could not be read.
    pub text: String,
    /// Where in `text` the first such part is. A zero counts too: UTF-16 with no mark is full of them.
    pub flaw: Option<usize>,
}

/// Reads UTF-8, unless a byte-order mark says that it is UTF-16.
pub(crate) fn decode(bytes: &[u8]) -> Decoded {
    let (text, has_errors) = to_text(bytes);
    let flaw = text.find(|letter| letter == '\0' || (has_errors && letter == char::REPLACEMENT_CHARACTER));
    Decoded { text, flaw }
}

#[cfg(not(target_family = "wasm"))]
fn to_text(bytes: &[u8]) -> (String, bool) {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (text.into_owned(), has_errors)
}

/// The browser has the same decoder, whose tables would make a page a tenth larger.
#[cfg(target_family = "wasm")]
fn to_text(bytes: &[u8]) -> (String, bool) {
    let label = match bytes {
        [0xff, 0xfe, ..] => "utf-16le",
        [0xfe, 0xff, ..] => "utf-16be",
        _ => "utf-8",
    };
    let text = web_sys::TextDecoder::new_with_label(label).and_then(|decoder| decoder.decode_with_u8_array(bytes));
    (text.unwrap_or_default(), str::from_utf8(bytes).is_err())
}

/// With plain newlines, and without a second byte-order mark, which a tool that converts files may have left.
pub(crate) fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
