//! Reads one value: a number, a word, a vector, a colour or a curve.

use super::advice::DECIMAL_COMMA;
use super::tree::{Content, Entry, Node, TextError, normal};
use crate::Mesh;
use crate::error::suggest;
use crate::settings::keys::Choice;
use crate::settings::{Aspect, Color, Curve, CurveKey, Ease};

/// A value, with the key that messages about it name.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub key: &'a str,
    pub node: &'a Node,
}

impl<'a> Given<'a> {
    pub fn wrong(self, wanted: impl std::fmt::Display) -> TextError {
        let found = match &self.node.content {
            Content::Integer(number) => number.to_string(),
            Content::Real(number) => format!("{number:?}"),
            Content::Flag(flag) => flag.to_string(),
            Content::Text(text) => format!("the text {:?}", text.chars().take(60).collect::<String>()),
            Content::Date => "a date".into(),
            Content::List(items) => format!("a list of {}", items.len()),
            Content::Table(_) => "a table".into(),
        };
        self.node.mistake(format!("`{}` takes {wanted}, not {found}", self.key))
    }

    fn inner(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    pub fn precise(self) -> Result<f64, TextError> {
        match &self.node.content {
            Content::Integer(number) => Ok(*number as f64),
            Content::Real(number) => Ok(*number),
            Content::Text(text) if text.contains(',') => Err(self.wrong(format_args!("a number ({DECIMAL_COMMA})"))),
            _ => Err(self.wrong("a number")),
        }
    }

    pub fn real(self) -> Result<f32, TextError> {
        let number = self.precise()?;
        // A number too large for an f32 must not be reported as infinite.
        Ok(if number.is_finite() { (number as f32).clamp(f32::MIN, f32::MAX) } else { number as f32 })
    }

    pub fn whole<T: TryFrom<i64>>(self) -> Result<T, TextError> {
        let number = match self.node.content {
            Content::Integer(number) => Some(number),
            Content::Real(number) if number.fract() == 0.0 => Some(number as i64),
            _ => None,
        };
        let number = number.filter(|&number| number >= 0).ok_or_else(|| self.wrong("a whole number, 0 or more"))?;
        T::try_from(number).map_err(|_| self.node.mistake(format!("`{}` is far past its limit, at {number}", self.key)))
    }

    pub fn flag(self) -> Result<bool, TextError> {
        if let Content::Flag(flag) = self.node.content { Ok(flag) } else { Err(self.wrong("true or false")) }
    }

    pub fn text(self) -> Result<&'a str, TextError> {
        if let Content::Text(text) = &self.node.content { Ok(text) } else { Err(self.wrong("text in quotes")) }
    }

    /// Reads each item of a list. One value alone is a list of one.
    pub fn each<T>(self, read: impl Fn(Self) -> Result<T, TextError>) -> Result<Vec<T>, TextError> {
        self.refuse_decimal_commas()?;
        self.node.items().iter().map(|item| read(self.inner(item))).collect()
    }

    /// In `[0,5, 2]` the spacing says that the first comma is not like the second.
    fn refuse_decimal_commas(self) -> Result<(), TextError> {
        let pairs = || self.node.items().array_windows::<2>();
        let is_tight = |[a, b]: &[Node; 2]| b.span.start == a.span.end + 1;
        let is_decimal = |pair: &&[Node; 2]| {
            is_tight(pair)
                && matches!(pair.each_ref().map(|node| &node.content), [Content::Integer(_), Content::Integer(0..)])
        };
        match pairs().find(is_decimal) {
            Some([first, _]) if !pairs().all(is_tight) => {
                let cause = format!(
                    "`{}` seems to hold a decimal comma: {DECIMAL_COMMA}, or put a space after every comma",
                    self.key
                );
                Err(first.mistake(cause))
            }
            _ => Ok(()),
        }
    }

    fn numbers_within(self, counts: std::ops::RangeInclusive<usize>, wanted: &str) -> Result<Vec<f32>, TextError> {
        self.refuse_decimal_commas()?;
        if !matches!(&self.node.content, Content::List(items) if counts.contains(&items.len())) {
            return Err(self.wrong(wanted));
        }
        self.each(Self::real)
    }

    pub fn numbers(self, out: &mut [f32], broadcasts: bool) -> Result<(), TextError> {
        if broadcasts && !matches!(self.node.content, Content::List(_)) {
            out.fill(self.real()?);
        } else {
            out.copy_from_slice(
                &self.numbers_within(out.len()..=out.len(), &format!("a list of {} numbers", out.len()))?,
            );
        }
        Ok(())
    }

    pub fn point(self) -> Result<[f32; 3], TextError> {
        let numbers = self.numbers_within(2..=3, "points of 2 or 3 numbers")?;
        Ok([numbers[0], numbers[1], numbers.get(2).copied().unwrap_or(0.0)])
    }

    /// Reads `{ profile, arc }`.
    pub fn spun_mesh(self, entries: &[Entry]) -> Result<Mesh, TextError> {
        const KEYS: &[&str] = &["profile", "arc"];
        if let Some(entry) = entries.iter().find(|entry| !KEYS.contains(&&*entry.key)) {
            let cause = format!("`{}` has no key `{}`; {}", self.key, entry.written, suggest(&entry.key, KEYS));
            return Err(TextError { at: entry.at, cause });
        }
        let given = |key: &'static str| self.node.get(key).map(|node| Self { key, node });
        let point = |point: Self| point.numbers_within(2..=2, "points of [radius, y]").map(|it| [it[0], it[1]]);
        let points = given("profile").map_or(Ok(Vec::new()), |profile| profile.each(point))?;
        let arc = given("arc").map_or(Ok(360.0), Self::real)?;
        Mesh::spun(&points, arc).map_err(|error| self.node.mistake(error))
    }

    pub fn color(self) -> Result<Color, TextError> {
        const WANTED: &str = "a colour: \"#rrggbb\", \"#rrggbbaa\", or 3 or 4 numbers from 0 to 1";
        if let Content::Text(text) = &self.node.content {
            return text.parse().map_err(|_| self.wrong(WANTED));
        }
        let numbers = self.numbers_within(3..=4, WANTED)?;
        Ok(Color::rgba(numbers[0], numbers[1], numbers[2], numbers.get(3).copied().unwrap_or(1.0)))
    }

    /// Whether this is a list of numbers, and so one colour or vector rather than several.
    fn is_one_value(self) -> bool {
        matches!(self.node.items().first(), Some(Node { content: Content::Integer(_) | Content::Real(_), .. }))
    }

    pub fn palette(self) -> Result<Vec<Color>, TextError> {
        if self.is_one_value() { Ok(vec![self.color()?]) } else { self.each(Self::color) }
    }

    pub fn gradient(self) -> Result<Curve<Color>, TextError> {
        if self.is_one_value() { self.color().map(Curve::constant) } else { self.curve(Self::color) }
    }

    /// One number stands for all three.
    pub fn vector_curve(self) -> Result<Curve<[f32; 3]>, TextError> {
        let vector = |given: Self| {
            let mut vector = [0.0; 3];
            given.numbers(&mut vector, true).map(|()| vector)
        };
        if self.is_one_value() { vector(self).map(Curve::constant) } else { self.curve(vector) }
    }

    pub fn aspect(self) -> Result<Aspect, TextError> {
        match &self.node.content {
            Content::Text(word) if normal(word) == "texture" => Ok(Aspect::Texture),
            _ => self.real().map(Aspect::Ratio).map_err(|_| self.wrong("a number, or \"texture\"")),
        }
    }

    pub fn choice(self, choice: &mut dyn Choice) -> Result<(), TextError> {
        let word = self.text()?;
        let words = choice.words();
        let unknown = || self.node.mistake(format!("`{}` cannot be {word:?}; {}", self.key, suggest(word, words)));
        choice.choose(words.iter().position(|known| normal(known) == normal(word)).ok_or_else(unknown)?);
        Ok(())
    }

    /// The `ease` of this table, and how many other keys it has.
    fn ease(self) -> Result<(Ease, usize), TextError> {
        let keys = if let Content::Table(entries) = &self.node.content { entries.len() } else { 0 };
        let mut ease = Ease::Linear;
        let Some(node) = self.node.get("ease") else { return Ok((ease, keys)) };
        Self { key: "ease", node }.choice(&mut ease)?;
        Ok((ease, keys - 1))
    }

    /// Values spread evenly, the same as `{ values, ease }`, or keys written `{ at, value, ease }`.
    pub fn curve<T>(self, read: impl Fn(Self) -> Result<T, TextError>) -> Result<Curve<T>, TextError> {
        if !self.node.items().iter().any(|item| matches!(item.content, Content::Table(_))) {
            return self.each(read).map(Curve::even);
        } else if let (Some(values), (ease, 1)) = (self.node.get("values"), self.ease()?) {
            return Ok(Curve::even(self.inner(values).each(read)?).eased(ease));
        }
        let key = |item: Self| match (item.node.get("at"), item.node.get("value"), item.ease()?, item.node.get("part"))
        {
            (Some(at), Some(value), (ease, keys), given) if keys == 2 + usize::from(given.is_some()) => {
                let mut part = CurveKey::<T>::WHOLE;
                if let Some(node) = given {
                    let numbers = Self { key: "part", node }.each(Self::real)?;
                    part =
                        numbers.try_into().map_err(|_| node.mistake("`part` must be two numbers, such as [0, 0.5]"))?;
                }
                Ok(CurveKey { at: self.inner(at).real()?, value: read(self.inner(value))?, ease, part })
            }
            _ => Err(item.node.mistake(format!(
                "each key of `{}` must be written {{ at = …, value = … }}, or none. It may have an `ease` too, as may \
                 {{ values = […] }}",
                self.key
            ))),
        };
        Ok(Curve { keys: self.each(key)? })
    }
}
