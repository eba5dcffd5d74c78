//! Fills in settings from a scene's text, key by key. A key that no table declares is an error.

use super::assets::{self, AssetSource};
use super::migration::migrate;
use super::text::{located, to_toml};
use super::tree::{self, Content, Node, TextError, normal};
use super::values::Given;
use super::{FORMAT, Scene, advice, warnings};
use crate::error::suggest;
use crate::settings::check::{self, SettingError};
use crate::settings::keys::{Key, KeyValues, Table, ValueMut};
use crate::settings::units::Unit;
use crate::settings::{Change, SystemSettings};
use crate::{Result, limits};
use std::path::Path;

pub(crate) fn read(text: &str, path: &Path, assets: &mut dyn AssetSource) -> Result<Scene> {
    let text = &to_toml(text);
    let original = tree::parse(text).map_err(|mistake| located(text, mistake.at, path, mistake.cause))?;
    let migration = migrate(text, &original);
    let error = |mistake: TextError| located(text, migration.trace(mistake.at), path, mistake.cause);
    let migrated = (!migration.is_empty()).then(|| tree::parse(&migration.to_toml())).transpose().map_err(error)?;
    let root = migrated.as_ref().unwrap_or(&original);
    let fault = |fault: SettingError| {
        // A key of a system is named as it is under `[[system]]`.
        let key = fault.key();
        error(root.nearest(&fault.path).mistake(format!(
            "`{}` {}",
            key.strip_prefix("system.").unwrap_or(&key),
            fault.cause
        )))
    };

    let mut scene = unchecked(root, path, assets).map_err(error)?;
    check::table(&mut scene).map_err(fault)?;
    scene.warnings = warnings::of(&scene, root).into_iter().take(20).map(fault).collect();
    Ok(scene)
}

/// The values as they are written, whatever their ranges.
pub(super) fn unchecked(root: &Node, path: &Path, assets: &mut dyn AssetSource) -> Result<Scene, TextError> {
    assets.begin();
    let mut scene = Scene { title: path.file_stem().unwrap_or_default().to_string_lossy().into(), ..Scene::default() };
    let folder = path.parent().unwrap_or(Path::new(""));
    Reader { folder, assets }.scene(&mut scene, root).map(|()| scene)
}

/// Reads the `text` of one value over a `key` of `table`. The error is the rest of a sentence about the key.
pub(super) fn entry(table: &mut dyn Table, key: &Key, text: &str, assets: &mut dyn AssetSource) -> Result<(), String> {
    lone(key, text, assets, |reader, node| reader.table(table, Given { key: key.name, node }, &[]))
}

/// The same, with no regard for the other keys of its table.
pub(super) fn value(slot: ValueMut<'_>, key: &Key, text: &str, assets: &mut dyn AssetSource) -> Result<(), String> {
    lone(key, text, assets, |reader, root| {
        reader.value(slot, Given { key: key.name, node: &root.entries()[0].node }, &key.unit)
    })
}

/// Has `read` take a table that holds only this `key`.
fn lone(
    key: &Key,
    text: &str,
    assets: &mut dyn AssetSource,
    read: impl FnOnce(&mut Reader<'_>, &Node) -> Result<(), TextError>,
) -> Result<(), String> {
    let refused = |mistake: TextError| format!("cannot be {text}: {}", mistake.cause);
    let root = tree::parse(&to_toml(&format!("{} = {text}", key.name))).map_err(refused)?;
    if root.entries().len() > 1 {
        return Err("takes one value, and not several lines".into());
    }
    read(&mut Reader { folder: Path::new(""), assets }, &root).map_err(refused)
}

struct Reader<'a> {
    folder: &'a Path,
    assets: &'a mut dyn AssetSource,
}

impl Reader<'_> {
    fn scene(&mut self, scene: &mut Scene, root: &Node) -> Result<(), TextError> {
        let missing = || TextError {
            at: 0,
            cause: format!("`format` is missing: start the scene with the line `format = {FORMAT}`"),
        };
        let format = Given { key: "format", node: root.get("format").ok_or_else(missing)? };
        match format.whole::<i64>()? {
            FORMAT => {}
            newer if newer > FORMAT => {
                return Err(format.node.mistake(format!(
                    "this scene has format {newer}, and needs a newer gnist: this one reads format {FORMAT}"
                )));
            }
            _ => return Err(format.wrong(FORMAT)),
        }
        self.table(scene, Given { key: "the scene", node: root }, &["format", "system"])?;
        for node in items(root, "system")? {
            let mut system = SystemSettings::default();
            if let Some(node) = node.get("like") {
                let name = Given { key: "like", node }.text()?;
                let names: Vec<&str> = scene.systems.iter().map(|earlier| earlier.name.as_str()).collect();
                let unknown = || {
                    node.mistake(format!(
                        "`like` names {name:?}, which is no earlier system; {}",
                        suggest(name, &names)
                    ))
                };
                let model = &scene.systems[names.iter().position(|other| *other == name).ok_or_else(unknown)?];
                system = SystemSettings { seed_name: None, changes: Vec::new(), ..model.clone() };
            }
            system.name = format!("system-{}", scene.systems.len() + 1);
            self.table(&mut system, Given { key: "system", node }, &["like", "change"])?;
            self.changes(&mut system, items(node, "change")?)?;
            scene.systems.push(system);
        }
        Ok(())
    }

    /// Each change is read over what the changes before it in time have left, wherever they stand in the file.
    fn changes(&mut self, system: &mut SystemSettings, nodes: &[Node]) -> Result<(), TextError> {
        for node in nodes {
            self.table(
                system.changes.push_mut(Change::default()),
                Given { key: "change", node },
                &["emitter", "forces"],
            )?;
        }
        let mut present = system.animated();
        present.imply_defaults();
        for index in system.change_order() {
            let (node, before) = (&nodes[index], present.clone());
            self.table(&mut present, Given { key: "change", node }, &["at", "ramp"])?;
            present.imply_defaults();
            // A key that is named counts even at the value that it had, since it ends an earlier ramp.
            system.changes[index].values =
                KeyValues::differences_and(&before, &present, |_, path| node.find(path).is_some());
        }
        Ok(())
    }

    /// Reads the keys that are given over what `table` holds. The caller reads those in `elsewhere`.
    fn table(&mut self, table: &mut dyn Table, given: Given<'_>, elsewhere: &[&str]) -> Result<(), TextError> {
        let Content::Table(entries) = &given.node.content else {
            let example = table.keys()[0].name;
            return Err(given.wrong(format_args!("a table, such as {{ {example} = … }}")));
        };
        // A rival that was inherited gives way; one that is given beside it is a contradiction.
        entries
            .iter()
            .flat_map(|entry| table.rivals_of(&entry.key))
            .collect::<Vec<_>>()
            .iter()
            .for_each(|rival| table.reset(rival));
        for (position, entry) in entries.iter().enumerate() {
            let mistake = |cause: String| TextError { at: entry.at, cause };
            for earlier in &entries[..position] {
                if earlier.key == entry.key {
                    return Err(mistake(format!("`{}` is given twice: also as `{}`", entry.written, earlier.written)));
                } else if table.rivals_of(&entry.key).contains(&earlier.key.as_str()) {
                    return Err(mistake(format!(
                        "`{}` cannot go with `{}`: give one or the other",
                        entry.written, earlier.written
                    )));
                }
            }
            if elsewhere.contains(&entry.key.as_str()) {
                continue;
            }
            let keys = table.keys();
            let Some(index) = table.index_of(&entry.key) else {
                return Err(mistake(format!(
                    "unknown key `{}`; {}",
                    entry.written,
                    advice::about_key(&entry.key, &normal(given.key), table, elsewhere)
                )));
            };
            let is_off = matches!(entry.node.content, Content::Flag(false));
            if is_off && keys[index].implied.is_some() && !matches!(table.get(index), ValueMut::Flag(_)) {
                table.reset(&entry.key);
            } else {
                self.value(table.get(index), Given { key: &entry.written, node: &entry.node }, &keys[index].unit)?;
                table.given_mut().set(index, true);
            }
        }
        match entries.iter().find(|entry| !table.applies(&entry.key)) {
            Some(entry) => {
                // A table whose keys depend on each other has its `kind` first.
                let kind = super::literal::of(table.get(0));
                let fitting: Vec<_> =
                    table.keys().iter().map(|key| key.name).filter(|key| table.applies(key)).collect();
                let key = &table.keys()[table.index_of(&entry.key).unwrap_or(0)];
                let meant = key.conditions.first().map(|condition| format!("; it is {}", condition.words));
                Err(TextError {
                    at: entry.at,
                    cause: format!(
                        "`{}` does not go with kind = {kind}, which takes {}{}",
                        entry.written,
                        fitting.join(", "),
                        meant.unwrap_or_default()
                    ),
                })
            }
            None => Ok(()),
        }
    }

    fn value(&mut self, slot: ValueMut<'_>, given: Given<'_>, unit: &Unit) -> Result<(), TextError> {
        let unusable = |error: crate::Error| given.node.mistake(error);
        match slot {
            ValueMut::Real(value) => *value = given.real()?,
            ValueMut::Precise(value) => *value = given.precise()?,
            ValueMut::Count(value) => *value = given.whole()?,
            ValueMut::Seed(value) => *value = given.whole()?,
            ValueMut::Flag(value) => *value = given.flag()?,
            ValueMut::Text(value) => *value = given.text()?.into(),
            ValueMut::Names(value) => *value = given.each(|name| name.text().map(String::from))?,
            ValueMut::Numbers(values) => given.numbers(values, unit.broadcasts)?,
            ValueMut::Points(value) => *value = given.each(Given::point)?.into(),
            ValueMut::Color(value) => match given.real() {
                Ok(grey) if unit.broadcasts => *value = crate::Color::rgb(grey, grey, grey),
                _ => *value = given.color()?,
            },
            ValueMut::Palette(value) => *value = given.palette()?,
            ValueMut::Gradient(value) => *value = given.gradient()?,
            ValueMut::Curve(value) => *value = given.curve(Given::real)?,
            ValueMut::VectorCurve(value) => *value = given.vector_curve()?,
            ValueMut::Aspect(value) => *value = given.aspect()?,
            ValueMut::Texture(value) => {
                *value = assets::texture(self.assets, self.folder, given.text()?).map_err(unusable)?
            }
            ValueMut::Mesh(value) => {
                *value = match &given.node.content {
                    Content::Table(entries) => given.spun_mesh(entries)?,
                    _ => assets::mesh(self.assets, self.folder, given.text()?).map_err(unusable)?,
                }
            }
            ValueMut::Choice(choice) => given.choice(choice)?,
            ValueMut::Optional(optional) if matches!(given.node.content, Content::Flag(false)) => optional.switch_off(),
            ValueMut::Optional(optional) => self.value(optional.switch_on(), given, unit)?,
            ValueMut::Table(table) => self.table(table, given, &[])?,
            ValueMut::List(list) => {
                list.remove_all();
                for node in within_limit(given.node, given.key)? {
                    self.table(list.add(), Given { node, ..given }, &[])?;
                }
            }
        }
        Ok(())
    }
}

fn items<'a>(table: &'a Node, key: &str) -> Result<&'a [Node], TextError> {
    table.get(key).map_or(Ok(&[]), |list| within_limit(list, key))
}

fn within_limit<'a>(list: &'a Node, key: &str) -> Result<&'a [Node], TextError> {
    match list.items().get(limits::LIST) {
        Some(excess) => {
            Err(excess.mistake(format!("`{key}` has {} items; the limit is {}", list.items().len(), limits::LIST)))
        }
        None => Ok(list.items()),
    }
}
