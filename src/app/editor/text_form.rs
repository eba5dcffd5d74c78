//! How a scene's file was saved, so that it can be saved that way again.

use crate::scene::text::Encoding;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextForm {
    encoding: Encoding,
    has_mark: bool,
    newline: Option<&'static str>,
}

impl TextForm {
    /// Of a `text` just as it was saved.
    pub fn of(text: &str, encoding: Encoding) -> Self {
        let newline = ["\r\n", "\r"].into_iter().find(|newline| text.contains(newline));
        Self { encoding, has_mark: text.starts_with('\u{feff}'), newline }
    }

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
