//! The line ends of a scene's file, so that a save changes only the lines that were edited. It is saved as UTF-8.

use crate::asset::text;
use similar::algorithms::{Capture, Compact, Replace, myers};

#[derive(Clone, Debug, Default)]
pub struct LineEnds {
    /// The text with plain newlines, and what each of those stood for.
    plain: String,
    ends: Vec<&'static str>,
}

impl LineEnds {
    /// Of a `text` just as it was saved.
    pub fn of(text: &str) -> Self {
        let line_end = |(at, end): (usize, &str)| match end {
            "\r" if text[at..].starts_with("\r\n") => Some("\r\n"),
            "\r" => Some("\r"),
            _ => (!text[..at].ends_with('\r')).then_some("\n"),
        };
        let ends = text.match_indices(['\r', '\n']).filter_map(line_end).collect();
        Self { plain: text::plain(text), ends }
    }

    /// A line ends as it did in the file, and a new one as the line that it replaces or pushes down.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let [old, new] = [self.plain.as_str(), text].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let mut text = String::new();
        // `capture_diff_slices` would compile every algorithm that `similar` has.
        let mut changes = Compact::new(Replace::new(Capture::new()), &old, &new);
        let Ok(()) = myers::diff(&mut changes, &old, 0..old.len(), &new, 0..new.len());
        for change in changes.into_inner().into_inner().into_ops() {
            for (offset, line) in new[change.new_range()].iter().enumerate() {
                let model = change.old_range().start + offset.min(change.old_range().len().saturating_sub(1));
                text += &line.replace('\n', self.ends.get(model).or(self.ends.last()).unwrap_or(&"\n"));
            }
        }
        text.into_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_of_a_file_with_mixed_line_ends_keeps_its_own() {
        let form = LineEnds::of("a\r\nb\nc\rd\r\ne");
        assert_eq!(form.encode("a\nb\nc\nd\ne"), b"a\r\nb\nc\rd\r\ne");
        assert_eq!(form.encode("new\na\nB\nc\nd\ne\nf\n"), b"new\r\na\r\nB\nc\rd\r\ne\r\nf\r\n");
    }
}
