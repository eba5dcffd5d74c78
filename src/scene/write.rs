//! Writes a whole scene as TOML, with only the keys that differ from their defaults.

use super::{FORMAT, Scene, literal};
use crate::Result;
use crate::settings::SystemSettings;
use crate::settings::check::{self, SettingError, Step, dotted};
use crate::settings::keys::{KeyValues, Table, ValueMut, locate};

impl Scene {
    /// The text of a scene file that gives this scene. Textures and meshes are named as they were when they were read.
    ///
    /// ```
    /// let mut scene = gnist::Scene::parse("format = 2\n[[system]]", "hit.toml")?;
    /// scene.systems[0].emitter.release = 40;
    /// assert_eq!(scene.to_toml()?, "format = 2\ntitle = \"hit\"\n\n[[system]]\nname = \"system-1\"\nemitter.release = 40\n");
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a setting is not valid, if a texture or a mesh was made from bytes and so has no name, or if the seed is
    /// 2⁶³ or more, which TOML cannot hold.
    pub fn to_toml(&self) -> Result<String> {
        let mut scene = self.clone();
        check::table(&mut scene)?;
        let mut text = format!("format = {FORMAT}\n");
        text += &lines(&mut scene, &[])?;
        let Scene { objects, systems, .. } = scene;
        for mut object in objects {
            text += &format!("\n[[object]]\n{}", lines(&mut object, &[]).map_err(|fault| fault.under("object"))?);
        }
        for system in systems {
            text += &system_text(system).map_err(|fault| fault.under("system"))?;
        }
        Ok(text)
    }
}

fn system_text(mut system: SystemSettings) -> Result<String, SettingError> {
    let mut changes = vec![String::new(); system.changes.len()];
    for (index, mut after) in system.after_changes() {
        let change = &system.changes[index];
        let time = lines(&mut crate::Change { values: KeyValues::default(), ..*change }, &["at"])?;
        // An inline table in a change is laid over the table before it, so it needs all its keys.
        changes[index] = format!("\n[[system.change]]\n{time}{}", entries(&mut after, &change.values, literal::of)?);
    }
    Ok(format!("\n[[system]]\n{}{}", lines(&mut system, &["name"])?, changes.concat()))
}

/// A line for each key that is not at its default, or that is `always` written.
fn lines<T: Table>(table: &mut T, always: &[&'static str]) -> Result<String, SettingError> {
    let is_wanted = |table: &dyn Table, path: &[Step]| match path {
        [Step::Key(key)] if always.contains(key) => true,
        // These get headings of their own.
        [Step::Key("object" | "system" | "change")] => false,
        [.., Step::Key(key)] => !table.is_default(key),
        _ => false,
    };
    let keys = KeyValues::differences_and(table, table, is_wanted);
    entries(table, &keys, literal::brief)
}

/// A line of `key = value` for each of the `keys`, with the value that `root` has. The keys of inner tables are dotted.
fn entries(root: &mut dyn Table, keys: &KeyValues, write: fn(ValueMut<'_>) -> String) -> Result<String, SettingError> {
    let mut text = String::new();
    for path in keys.paths() {
        let Some((table, index)) = locate(root, path) else { continue };
        let is_written =
            |name| keys.paths().any(|other| other.split_last() == Some((&Step::Key(name), &path[..path.len() - 1])));
        if !table.applies(table.keys()[index].name) || is_displaced(table, index, is_written) {
            continue;
        }
        let refused = |cause: &str| Err(SettingError::here(cause).below(path));
        let mut value = table.get(index);
        if matches!(&value, ValueMut::Seed(seed) if i64::try_from(**seed).is_err()) {
            return refused("is 2^63 or more, which TOML cannot hold");
        } else if has_nameless_asset(&mut value) {
            return refused("was made from bytes, and has no name that a file could give");
        }
        text += &format!("{} = {}\n", dotted(path), write(value));
    }
    Ok(text)
}

/// Whether it is a texture or a mesh that was made from bytes, or an optional table that has one.
fn has_nameless_asset(slot: &mut ValueMut<'_>) -> bool {
    match slot {
        ValueMut::Texture(texture) => texture.name.is_empty(),
        ValueMut::Mesh(mesh) => mesh.name.is_empty(),
        ValueMut::Optional(optional) => optional.value().is_some_and(|mut inner| has_nameless_asset(&mut inner)),
        ValueMut::Table(table) => (0..table.keys().len()).any(|index| has_nameless_asset(&mut table.get(index))),
        _ => false,
    }
}

/// Whether a rival of this key is written and switched on. The reader refuses the two together.
fn is_displaced(table: &mut dyn Table, index: usize, is_written: impl Fn(&'static str) -> bool) -> bool {
    let is_on = |table: &mut dyn Table, index: usize| match table.get(index) {
        ValueMut::Optional(optional) => Some(optional.value().is_some()),
        _ => None,
    };
    let own = is_on(table, index);
    table.rivals_of(table.keys()[index].name).into_iter().filter(|rival| is_written(rival)).any(|rival| {
        let place = table.index_of(rival).unwrap_or(index);
        // A key that is switched off gives way to any rival, but of two such keys one is written.
        match (own, is_on(table, place)) {
            (_, Some(true)) | (Some(false), None) => true,
            (Some(false), Some(false)) => place < index,
            _ => false,
        }
    })
}
