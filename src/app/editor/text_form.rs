//! How a scene's file was saved, so that it can be saved that way again.

use crate::Result;
use crate::scene::text::{self, Encoding};
use std::path::Path;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextForm {
    encoding: Encoding,
    has_mark: bool,
    newline: Option<&'static str>,
}

/// A file's text, with plain newlines and no byte-order mark.
pub struct Decoded {
    pub text: String,
    pub form: TextForm,
}

pub fn open(path: &Path) -> Result<Decoded> {
    let bytes = text::read(path)?;
    let encoding = Encoding::of(&bytes);
    let text = text::decode(bytes, path)?;
    let newline = ["\r\n", "\r"].into_iter().find(|newline| text.contains(newline));
    let form = TextForm { encoding, has_mark: text.starts_with('\u{feff}'), newline };
    Ok(Decoded { text: text::plain(&text), form })
}

impl TextForm {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = format!(
            "{}{}",
            if self.has_mark { "\u{feff}" } else { "" },
            text.replace('\n', self.newline.unwrap_or("\n"))
        );
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
