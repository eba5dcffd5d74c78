//! The lines of an OBJ or an MTL file.

/// A keyword and its arguments. A backslash at the end of a line has joined the next to it.
pub(super) struct Statement {
    /// Of its first line, from 1.
    pub line: usize,
    text: String,
}

pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
        let mut text = first.to_owned();
        // A comment that ends in a folder's name goes on to no other line.
        let mut last = first;
        while last.ends_with('\\') && !last.contains('#') {
            text.pop();
            text.push(' ');
            last = lines.next().map_or("", |(_, next)| next);
            text.push_str(last);
        }
        Some(Statement { line, text })
    })
}

impl Statement {
    pub fn keyword(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    /// All after the keyword. A name may have spaces and `#` in it.
    pub fn name(&self) -> &str {
        self.text.trim_start()[self.keyword().len()..].trim()
    }

    /// Those after the keyword, up to any comment.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.name().split('#').next().unwrap_or_default().split_whitespace()
    }

    /// The words, as far as they are numbers.
    pub fn numbers(&self) -> Vec<f32> {
        self.words().map_while(number).collect()
    }
}

/// Spaces part the numbers, so a comma within one can only be the decimal comma of its writer's language.
pub(super) fn number(word: &str) -> Option<f32> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok().filter(|_| !word.ends_with(','))
}
