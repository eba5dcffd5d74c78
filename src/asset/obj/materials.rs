//! Reads MTL files. Nothing in them stops a mesh from opening: what cannot be used gets a warning.

use super::FileSource;
use super::statement::{Statement, number, statements};
use crate::asset::text::{NOT_UTF8, decode, plain};
use crate::{Texture, limits};
use std::collections::HashMap;

/// What a material does to a face.
#[derive(Clone)]
pub(super) struct Paint {
    pub color: [f32; 3],
    pub texture: Option<Texture>,
    scale: [f32; 2],
    offset: [f32; 2],
}

impl Default for Paint {
    fn default() -> Self {
        Self { color: [1.0; 3], texture: None, scale: [1.0; 2], offset: [0.0; 2] }
    }
}

impl Paint {
    /// Takes a file's coordinates, which start at the lower left, into the texture.
    pub fn place(&self, [u, v]: [f32; 2]) -> [f32; 2] {
        [u * self.scale[0] + self.offset[0], 1.0 - (v * self.scale[1] + self.offset[1])]
    }
}

#[derive(Default)]
struct Definition {
    /// Of its file, from the mesh's.
    folder: String,
    statements: Vec<Statement>,
}

pub(super) struct Materials<'a> {
    files: FileSource<'a>,
    definitions: HashMap<String, Definition>,
    paints: HashMap<String, Paint>,
    textures: HashMap<String, Option<Texture>>,
    has_lost_a_file: bool,
    pub warnings: Vec<String>,
}

/// Whether a part of it could not be decoded.
fn is_garbled(name: &str) -> bool {
    name.contains(char::REPLACEMENT_CHARACTER)
}

impl<'a> Materials<'a> {
    /// Each of the `libraries` is one name that may have spaces, or several names.
    pub fn read(libraries: &[String], files: FileSource<'a>) -> Self {
        let mut materials = Self {
            files,
            definitions: HashMap::new(),
            paints: HashMap::new(),
            textures: HashMap::new(),
            has_lost_a_file: false,
            warnings: Vec::new(),
        };
        let mut seen = std::collections::HashSet::new();
        for library in libraries.iter().filter(|library| seen.insert(*library)) {
            if let Err(error) = materials.read_file(library) {
                let names: Vec<&str> = library.split_whitespace().take_while(|name| !name.starts_with('#')).collect();
                let errors: Vec<_> = names.iter().filter_map(|name| materials.read_file(name).err()).collect();
                let error = if errors.len() < names.len() { errors.into_iter().next() } else { Some(error) };
                materials.has_lost_a_file |= error.is_some();
                materials
                    .warnings
                    .extend(error.map(|error| format!("is drawn without some of its materials: {error}")));
            }
        }
        materials
    }

    /// Programs write paths of their author's machine, so a file is also looked for by its last name alone.
    fn find(&self, folder: &str, name: &str, limit: u64) -> crate::Result<(String, Vec<u8>)> {
        let name = name.trim_matches('"').replace('\\', "/");
        let read = |path: String| (self.files)(&path, limit).map(|bytes| (path, bytes));
        let last = name.rsplit('/').next().unwrap_or_default();
        let whole = if name.starts_with('/') { name.clone() } else { format!("{folder}{name}") };
        read(whole)
            .or_else(|error| if last == name { Err(error) } else { read(format!("{folder}{last}")).or(Err(error)) })
            .map_err(|error| match is_garbled(&name) {
                true => crate::Error::file(&name, format!("is named in a file that {NOT_UTF8}")),
                false => error,
            })
    }

    fn read_file(&mut self, name: &str) -> crate::Result<()> {
        let (path, bytes) = self.find("", name, limits::MATERIAL_BYTES)?;
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let mut current = None;
        for statement in statements(&plain(&decode(&bytes).text)) {
            if statement.keyword() == "newmtl" {
                if is_garbled(statement.name()) && self.definitions.contains_key(statement.name()) {
                    self.warnings
                        .push(format!("has materials whose names cannot be told apart, since {path} {NOT_UTF8}"));
                }
                let definition = Definition { folder: folder.into(), statements: Vec::new() };
                current = Some(self.definitions.entry(statement.name().into()).insert_entry(definition).into_mut());
            } else if let Some(definition) = &mut current {
                definition.statements.push(statement);
            }
        }
        Ok(())
    }

    pub fn paint(&mut self, name: &str) -> Paint {
        if let Some(known) = self.paints.get(name) {
            return known.clone();
        }
        let definition = self.definitions.remove(name);
        if definition.is_none() && !self.has_lost_a_file && !["", "None", "(null)"].contains(&name) {
            self.warnings
                .push(format!("uses the material {name:?}, which none of its files defines, so that is white"));
        }
        let mut paint = Paint::default();
        let Definition { folder, statements } = definition.unwrap_or_default();
        for statement in &statements {
            let left_out = self.apply(statement, &folder, &mut paint);
            self.warnings.extend(left_out.map(|what| format!("has a material, {name:?}, whose {what}")));
        }
        // Maya writes a black colour where a texture takes its place.
        if paint.texture.is_some() && paint.color == [0.0; 3] {
            paint.color = [1.0; 3];
        }
        self.paints.insert(name.into(), paint.clone());
        paint
    }

    /// Returns what it leaves out, if that shows. Highlights and reflections are no part of gnist's light.
    fn apply(&mut self, statement: &Statement, folder: &str, paint: &mut Paint) -> Option<String> {
        let numbers = statement.numbers();
        let is_usable = numbers.iter().all(|number| number.abs() < super::LARGEST);
        match (statement.keyword().to_lowercase().as_str(), &numbers[..]) {
            ("kd", &[grey]) if is_usable => paint.color = [grey; 3],
            ("kd", &[red, green, blue, ..]) if is_usable => paint.color = [red, green, blue],
            ("kd", _) => return Some(format!("colour on line {} is not one number or three", statement.line)),
            ("map_kd", _) => return self.apply_map(statement, folder, paint),
            // Programs disagree on which end of `Tr` is opaque, and mean opaque by both.
            ("d", &[..1.0]) | ("tr", &[0.001..1.0]) => {
                return Some("transparency is left out: use the opacity of `color`".into());
            }
            ("ke", light) if light.iter().any(|&channel| channel > 0.0) => {
                return Some("own light is left out: use `intensity`".into());
            }
            (map @ ("map_d" | "map_ke" | "map_bump" | "bump" | "norm" | "disp"), _) => {
                return Some(format!("`{map}` is left out"));
            }
            _ => {}
        }
        None
    }

    /// `map_Kd [options] name`.
    fn apply_map(&mut self, statement: &Statement, folder: &str, paint: &mut Paint) -> Option<String> {
        let mut rest = statement.name();
        let mut left_out = None;
        while let Some((option, after)) = rest.split_once(char::is_whitespace).filter(|_| rest.starts_with('-')) {
            rest = after.trim_start();
            let mut arguments = Vec::new();
            let most = if ["-o", "-s", "-t", "-mm"].contains(&option) { 3 } else { 1 };
            while let Some((word, after)) = rest.split_once(char::is_whitespace).filter(|_| arguments.len() < most)
                && (most == 1 || number(word).is_some())
            {
                arguments.push(word);
                rest = after.trim_start();
            }
            let numbers = arguments.iter().flat_map(|word| number(word));
            match (option, &arguments[..]) {
                ("-s", _) => paint.scale.iter_mut().zip(numbers).for_each(|(scale, given)| *scale = given),
                ("-o", _) => paint.offset.iter_mut().zip(numbers).for_each(|(offset, given)| *offset = given),
                ("-clamp", ["on"]) | ("-mm" | "-t", _) => left_out = Some(format!("texture's `{option}` is left out")),
                _ => {}
            }
        }
        let key = format!("{folder}{rest}");
        if !self.textures.contains_key(&key) {
            let found = self.find(folder, rest, limits::PICTURE_BYTES);
            let texture = found.and_then(|(path, bytes)| Texture::decode(path.as_ref(), &bytes));
            left_out = texture.as_ref().err().map(|error| format!("texture is left out: {error}")).or(left_out);
            self.textures.insert(key.clone(), texture.ok());
        }
        paint.texture = self.textures[&key].clone();
        left_out
    }
}
