//! An effect's keys and values, by the names that a `.plist` gives them, in any letter case.

use crate::import::one_line;
use crate::import::ranges::UniformRange;
use crate::limits;
use plist::stream::{BinaryReader, Event};
use std::collections::BTreeMap;

pub(super) enum PropertyValue {
    Number(f64),
    Text(String),
    Bytes(Vec<u8>),
    /// A list, a dictionary or a date, none of which an effect has.
    Other,
}

impl PropertyValue {
    /// The engines take a number in any element, and an empty one for 0.
    pub fn number(&self, key: &str) -> Result<f64, String> {
        let number = match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) if text.trim().is_empty() => Some(0.0),
            // Some editors write the decimal comma of their user's language.
            Self::Text(text) => text.trim().replace(',', ".").parse().ok(),
            Self::Bytes(_) | Self::Other => None,
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| match self {
            Self::Text(text) => format!("its `{key}` is {:?}, which is not a number", one_line(text, 40)),
            _ => format!("its `{key}` is not a number"),
        })
    }
}

struct Property {
    /// As the file spells it.
    key: String,
    value: PropertyValue,
    is_read: bool,
}

#[derive(Default)]
pub(super) struct Properties {
    by_key: BTreeMap<String, Property>,
    pub is_pex: bool,
}

impl Properties {
    pub fn insert(&mut self, key: &str, value: PropertyValue) {
        self.by_key.insert(key.trim().to_lowercase(), Property { key: one_line(key, 60), value, is_read: false });
    }

    pub fn has(&self, key: &str) -> bool {
        self.by_key.contains_key(&key.to_lowercase())
    }

    pub fn take(&mut self, key: &str) -> Option<PropertyValue> {
        self.by_key.remove(&key.to_lowercase()).map(|property| property.value)
    }

    /// 0 if it is missing, as in the engines.
    pub fn number(&mut self, key: &str) -> Result<f64, String> {
        self.by_key.get_mut(&key.to_lowercase()).map_or(Ok(0.0), |property| {
            property.is_read = true;
            property.value.number(key)
        })
    }

    pub fn uniform(&mut self, mean: &str, variance: &str) -> Result<UniformRange, String> {
        Ok(UniformRange::new(self.number(mean)?, self.number(variance)?))
    }

    pub fn unread(&self) -> impl Iterator<Item = &str> {
        self.by_key.values().filter(|property| !property.is_read).map(|property| property.key.as_str())
    }

    /// A binary list may name one value many times over, so it is read as a stream, and what that gives is counted.
    pub fn from_binary(bytes: &[u8]) -> Result<Self, String> {
        let damaged = "is a binary property list that is damaged";
        std::panic::catch_unwind(|| {
            let mut properties = Self::default();
            let mut key = None;
            let mut depth = 0;
            let mut unpacked = 0;
            for event in BinaryReader::new(std::io::Cursor::new(bytes)) {
                let event = event.map_err(|_| damaged)?;
                let opens = matches!(event, Event::StartArray(_) | Event::StartDictionary(_));
                let (value, length) = match event {
                    Event::EndCollection => {
                        depth -= 1;
                        continue;
                    }
                    Event::StartArray(count) | Event::StartDictionary(count) => {
                        (PropertyValue::Other, 8 * count.unwrap_or(0))
                    }
                    Event::String(text) => (PropertyValue::Text(text.to_string()), text.len() as u64),
                    Event::Data(bytes) => (PropertyValue::Bytes(bytes.to_vec()), bytes.len() as u64),
                    Event::Real(number) => (PropertyValue::Number(number), 0),
                    Event::Integer(number) => (PropertyValue::Number(number.as_signed().unwrap_or(i64::MAX) as f64), 0),
                    Event::Boolean(flag) => (PropertyValue::Number(f64::from(u8::from(flag))), 0),
                    _ => (PropertyValue::Other, 0),
                };
                unpacked += length + 64;
                if unpacked > limits::UNPACKED_BYTES {
                    return Err(format!("unpacks to more than the limit of {} MiB", limits::UNPACKED_BYTES >> 20));
                }
                match (depth, key.take(), value) {
                    (1, None, PropertyValue::Text(name)) => key = Some(name),
                    (1, Some(key), value) => properties.insert(&key, value),
                    _ => {}
                }
                depth += usize::from(opens);
                check_depth(depth)?;
            }
            Ok(properties)
        })
        .unwrap_or_else(|_| Err(damaged.into()))
    }
}

pub(super) fn check_depth(depth: usize) -> Result<(), String> {
    if depth > limits::NESTING {
        Err(format!("is nested more deeply than the limit of {}", limits::NESTING))
    } else {
        Ok(())
    }
}
