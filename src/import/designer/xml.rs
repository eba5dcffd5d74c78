//! Reads a `.pex`, or a `.plist` in XML. Only XML's own five entities are known: a file's are never followed.

use super::properties::{Properties, PropertyValue, check_depth};
use crate::import::pictures;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

pub(super) fn read(text: &str) -> Result<Properties, String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    // End tags are compared here, in any letter case.
    reader.config_mut().check_end_names = false;
    let mut walk = Walk::default();
    loop {
        let event = reader.read_event();
        let done = match event.map_err(|error| error.to_string()) {
            Ok(Event::Eof) if walk.open.is_empty() => return Ok(walk.properties),
            Ok(Event::Eof) => Err("it is cut short".into()),
            Ok(event) => walk.follow(event),
            Err(cause) => Err(cause),
        };
        if let Err(cause) = done {
            let before = &text.as_bytes()[..(reader.buffer_position() as usize).min(text.len())];
            let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
            return Err(format!("is XML that cannot be read, at line {line}: {cause}"));
        }
    }
}

#[derive(Default)]
struct Walk {
    properties: Properties,
    /// The names of the elements that have not ended, in lower case.
    open: Vec<String>,
    text: String,
    key: Option<String>,
}

impl Walk {
    fn follow(&mut self, event: Event<'_>) -> Result<(), String> {
        match event {
            Event::Start(element) => {
                let name = element.local_name().as_ref().to_lowercase();
                if self.open.is_empty() {
                    self.properties.is_pex = !["plist", "dict", "array"].contains(&name.as_str());
                } else if self.properties.is_pex && self.open.len() == 1 {
                    self.read_attributes(&element)?;
                }
                self.open.push(name);
                self.text.clear();
                check_depth(self.open.len()).map_err(|cause| format!("it {cause}"))?;
            }
            Event::End(element) => {
                let name = element.local_name().as_ref().to_lowercase();
                let open = self.open.pop().filter(|open| *open == name);
                self.end(&open.ok_or_else(|| format!("</{name}> ends an element that is not open"))?);
            }
            Event::Text(text) => self.text += text.as_ref(),
            Event::CData(text) => self.text += text.as_ref(),
            Event::GeneralRef(entity) => self.text += &unescape(&format!("&{};", entity.as_ref()))?,
            _ => {}
        }
        Ok(())
    }

    /// `<gravity x="1" y="2"/>` is a `.plist`'s `gravityx` and `gravityy`.
    fn read_attributes(&mut self, element: &BytesStart<'_>) -> Result<(), String> {
        let name = element.local_name().as_ref().to_owned();
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let key = match (name.to_lowercase().as_str(), attribute.key.as_ref().to_lowercase().as_str()) {
                ("texture", "name") => "textureFileName".into(),
                ("texture", "data") => "textureImageData".into(),
                (_, "value") => name.clone(),
                (_, part) => format!("{name}{part}"),
            };
            self.properties.insert(&key, PropertyValue::Text(unescape(&attribute.value)?));
        }
        Ok(())
    }

    fn end(&mut self, name: &str) {
        let inside_plist = self.open.strip_prefix(&["plist".to_owned()]).unwrap_or(&self.open);
        if self.properties.is_pex || inside_plist != ["dict"] {
            return;
        }
        let text = std::mem::take(&mut self.text);
        let value = match name {
            "key" => return self.key = Some(text),
            "true" | "false" => PropertyValue::Number(f64::from(u8::from(name == "true"))),
            "data" => pictures::from_base64(&text).map_or(PropertyValue::Text(text), PropertyValue::Bytes),
            "integer" | "real" | "string" => PropertyValue::Text(text),
            _ => PropertyValue::Other,
        };
        if let Some(key) = self.key.take() {
            self.properties.insert(&key, value);
        }
    }
}

fn unescape(text: &str) -> Result<String, String> {
    escape::unescape(text).map(String::from).map_err(|error| format!("entities are not followed ({error})"))
}
