//! Writes a whole scene as TOML, with only the keys that differ from their defaults.

use super::{FORMAT, Scene, literal};
use crate::Result;
use crate::settings::check::{self, SettingError};
use crate::settings::keys::{Setting, Table, ValueMut};
use crate::settings::{KeySet, SystemSettings};

impl Scene {
    /// The text of a scene file that gives this scene. Textures and meshes are named as they were when they were read.
    ///
    /// ```
    /// let mut scene = gnist::Scene::parse("format = 1\n[[system]]", "hit.toml")?;
    /// scene.systems[0].emitter.release = 40;
    /// assert_eq!(scene.to_toml()?, "format = 1\ntitle = \"hit\"\n\n[[system]]\nname = \"system-1\"\nemitter.release = 40\n");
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
        let systems = std::mem::take(&mut scene.systems);
        let objects = std::mem::take(&mut scene.objects);
        text += &lines(&mut scene, &[])?;
        for mut object in objects {
            text += &format!("\n[[object]]\n{}", lines(&mut object, &[]).map_err(|fault| fault.under("object"))?);
        }
        for system in systems {
            text += &system_text(system).map_err(|fault| fault.under("system"))?;
        }
        Ok(text)
    }
}

/// How an inline table is written. One in a timed change is laid over the table before it, so it needs all its keys.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Brief,
    Whole,
}

fn system_text(mut system: SystemSettings) -> Result<String, SettingError> {
    let changes = std::mem::take(&mut system.changes);
    system.emitter.shape.points = system.emitter.shape.corners().to_vec();
    let mut text = format!("\n[[system]]\n{}", lines(&mut system, &["name"])?);
    for mut change in changes {
        let mut keys = KeySet::default();
        let changed = change.changed_keys();
        keys.insert("at");
        if change.ramp != 0.0 {
            keys.insert("ramp");
        }
        *keys.insert("emitter") = changed.emitter;
        *keys.insert("forces") = changed.forces;
        text += "\n[[system.change]]\n";
        text.extend(entries(&mut change, &keys, Detail::Whole)?.into_iter().map(|entry| entry + "\n"));
    }
    Ok(text)
}

/// A line for each key that is not at its default, or that is `always` written.
fn lines<T: Table + Setting + Default>(table: &mut T, always: &[&str]) -> Result<String, SettingError> {
    let mut keys = KeySet::default();
    table.find_differences(&T::default(), &mut keys);
    always.iter().for_each(|key| _ = keys.insert(key));
    Ok(entries(table, &keys, Detail::Brief)?.into_iter().map(|entry| entry + "\n").collect())
}

/// `key = value` for the chosen `keys`. The keys of inner tables are dotted.
fn entries(table: &mut dyn Table, keys: &KeySet, detail: Detail) -> Result<Vec<String>, SettingError> {
    let mut written = Vec::new();
    for (index, key) in table.keys().iter().enumerate() {
        let Some(inner_keys) = keys.get(key.name) else { continue };
        if !table.applies(key.name) || is_displaced(table, index, keys) {
            continue;
        }
        let under = |fault: SettingError| fault.under(key.name);
        match table.get(index) {
            ValueMut::Table(inner) => {
                let inner = entries(inner, inner_keys, detail).map_err(under)?;
                written.extend(inner.into_iter().map(|entry| format!("{}.{entry}", key.name)));
            }
            ValueMut::Seed(&mut seed) if i64::try_from(seed).is_err() => {
                return Err(SettingError::new(key.name, "is 2^63 or more, which TOML cannot hold"));
            }
            mut slot => {
                let is_nameless = has_nameless_asset(&mut slot);
                let value = if detail == Detail::Brief { literal::brief(slot) } else { literal::of(slot) };
                if is_nameless {
                    return Err(SettingError::new(
                        key.name,
                        "was made from bytes, and has no name that a file could give",
                    ));
                }
                written.push(format!("{} = {value}", key.name));
            }
        }
    }
    Ok(written)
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
fn is_displaced(table: &mut dyn Table, index: usize, keys: &KeySet) -> bool {
    let is_on = |table: &mut dyn Table, index: usize| match table.get(index) {
        ValueMut::Optional(optional) => Some(optional.value().is_some()),
        _ => None,
    };
    let own = is_on(table, index);
    table.rivals_of(table.keys()[index].name).into_iter().filter(|rival| keys.get(rival).is_some()).any(|rival| {
        let place = table.keys().iter().position(|key| key.name == rival).unwrap_or(index);
        // A key that is switched off gives way to any rival, but of two such keys one is written.
        match (own, is_on(table, place)) {
            (_, Some(true)) | (Some(false), None) => true,
            (Some(false), Some(false)) => place < index,
            _ => false,
        }
    })
}
