//! Takes a scene's text from format 1 to format 2, by writing the old defaults in wherever they make a difference.
//! Nothing else knows of format 1.
//!
//! It judges nothing: whatever is wrong with a text is left for the reader to find.

use super::assets::AssetSource;
use super::patch::Patch;
use super::sub_emitters::SubEmitterGraph;
use super::tree::{self, Content, Form, Node, normal};
use super::values::Given;
use super::{FORMAT, read};
use crate::asset::is_path;
use crate::settings::check::Step;
use crate::{Mesh, Result, Scene, Texture};
use std::collections::{HashMap, HashSet};
use std::path::Path;

const OFF: &str = "false";
const OLD_CAPACITY: u32 = 1_000_000;
/// The keys whose values decide what is written.
const DECIDING_KEYS: [&str; 13] = [
    "capacity",
    "forces.wind",
    "forces.drag",
    "look.texture",
    "look.mesh",
    "look.mesh_texture",
    "look.billboards",
    "look.blend",
    "look.lit",
    "look.order",
    "look.aspect",
    "look.flipbook",
    "look.ribbon",
];
const TWEENS: [&str; 7] = [
    "look.opacity_tween",
    "look.size_tween",
    "look.rotation_tween",
    "forces.steering.speed",
    "forces.steering.angle",
    "forces.steering.x",
    "forces.steering.y",
];

/// The changes that bring the `toml` to the newest format. There are none unless it says `format = 1`.
pub(crate) fn migrate<'a>(toml: &'a str, root: &'a Node) -> Patch<'a> {
    let mut patch = Patch::new(toml, root);
    if root.get("format").and_then(number) != Some(1.0) {
        return patch;
    }
    patch.set(&[Step::Key("format")], &FORMAT.to_string());
    for (index, object) in items(root, "object") {
        if object.get("mesh").and_then(Node::text).is_some_and(names_file) && object.get("size").is_none() {
            patch.set(&[Step::Key("object"), Step::Index(index), Step::Key("size")], "1");
        }
    }
    let mut models: HashMap<String, Inheritance> = HashMap::new();
    let mut open_capacities = Vec::new();
    for (index, node) in items(root, "system") {
        let model = node.get("like").and_then(Node::text).and_then(|name| models.get(name));
        let keys = model.cloned().unwrap_or_default();
        let mut system = SystemMigration { patch: &mut patch, node, index, keys };
        system.migrate();
        open_capacities.extend((!system.keys.old.contains_key("capacity")).then_some(index));
        let name = node.get("name").and_then(Node::text).map_or_else(|| format!("system-{}", index + 1), String::from);
        models.entry(name).or_insert(system.keys);
    }
    let scene = settings(&patch.to_toml());
    if root.get("preview").is_none() && scene.as_ref().is_none_or(|scene| scene.moment_that_shows().is_some()) {
        patch.set(&[Step::Key("preview")], "3");
    }
    // A scene that would be past a limit keeps all its old capacities.
    let capacities = scene.and_then(|scene| SubEmitterGraph::of(&scene).ok()).map(|graph| graph.capacities);
    for index in open_capacities {
        if capacities.as_ref().is_none_or(|capacities| capacities[index] > OLD_CAPACITY.into()) {
            patch.set(&[Step::Key("system"), Step::Index(index), Step::Key("capacity")], &OLD_CAPACITY.to_string());
        }
    }
    patch
}

/// A scene's text in the newest format, with its comments and its spelling. What is not TOML stays as it is.
#[cfg(feature = "app")]
pub(crate) fn upgraded(typed: &str) -> String {
    let toml = super::text::to_toml(typed);
    tree::parse(&toml).map_or_else(|_| typed.into(), |root| migrate(&toml, &root).apply(typed))
}

/// What a system has, and hands on to those that are `like` it.
#[derive(Clone, Default)]
struct Inheritance {
    /// The deciding keys that are given, each with its value in TOML: as the text was, and as it is now.
    old: HashMap<&'static str, String>,
    new: HashMap<&'static str, String>,
    /// The tweens that are on. Each has both its ends by now.
    tweens: HashSet<&'static str>,
}

struct SystemMigration<'p, 'a> {
    patch: &'p mut Patch<'a>,
    node: &'a Node,
    index: usize,
    keys: Inheritance,
}

impl SystemMigration<'_, '_> {
    fn migrate(&mut self) {
        for key in DECIDING_KEYS {
            let Some(node) = self.node.find(&steps(key)) else { continue };
            let value = if node.form == Form::Value { &self.patch.toml[node.span.clone()] } else { "{}" };
            self.keys.old.insert(key, value.into());
            self.keys.new.insert(key, value.into());
        }
        self.keep_material();
        self.keep_shape();
        self.keep_texture();
        let mut changes: Vec<_> = items(self.node, "change").collect();
        let has_wind = changes.iter().any(|(_, change)| change.find(&steps("forces.wind")).is_some());
        if (has_wind || self.is_on("forces.wind")) && !self.keys.old.contains_key("forces.drag") {
            self.keep("forces.drag", "0", "1");
        }

        let mut tweens = std::mem::take(&mut self.keys.tweens);
        self.keep_tweens(&[], &mut tweens);
        self.keys.tweens.clone_from(&tweens);
        let time = |change: &Node| change.get("at").and_then(number).unwrap_or(0.0);
        changes.sort_by(|a, b| time(a.1).total_cmp(&time(b.1)));
        for (index, change) in changes {
            self.keep_tweens(&[Step::Key("change"), Step::Index(index)], &mut tweens);
            self.drop_unknown_owner(change);
        }
    }

    /// A solid ignored `blend` and `lit`. Particles were drawn oldest first.
    fn keep_material(&mut self) {
        let has_mesh = self.is_on("look.mesh");
        let is_solid = has_mesh && !self.is_on("look.billboards");
        let blend = if is_solid { r#""alpha""#.into() } else { self.old("look.blend", r#""add""#) };
        self.keep("look.blend", &blend, if has_mesh { r#""alpha""# } else { r#""add""# });
        let lit = if has_mesh { "true".into() } else { self.old("look.lit", OFF) };
        self.keep("look.lit", &lit, if has_mesh && word(&blend) != "add" { "true" } else { OFF });
        if word(&blend) == "alpha" && !is_solid {
            self.keep("look.order", &self.old("look.order", r#""birth""#), r#""depth""#);
        }
    }

    /// Particles were square.
    fn keep_shape(&mut self) {
        const OWN: &str = r#""texture""#;
        let name = word(&self.old("look.texture", "dot"));
        let is_square = Texture::builtin(&name).is_ok_and(|texture| texture.size()[0] == texture.size()[1]);
        if self.is_on("look.mesh") {
            self.keep("look.aspect", OWN, OWN);
        } else if !self.is_on("look.ribbon") {
            let default = if is_square && !self.is_on("look.flipbook") { "1" } else { OWN };
            self.keep("look.aspect", &self.old("look.aspect", "1"), default);
        }
    }

    /// A mesh ignored `texture`, and was wrapped in `mesh_texture`.
    fn keep_texture(&mut self) {
        let has_mesh = self.is_on("look.mesh");
        let wrapping = self.old("look.mesh_texture", OFF);
        let look = self.node.get("look").filter(|_| has_mesh || wrapping == OFF);
        match look.map(|look| (look.entry("mesh_texture"), look.entry("texture"))) {
            Some((Some(entry), ignored)) if wrapping != OFF => {
                ignored.inspect(|ignored| self.patch.remove(ignored));
                self.patch.rename(entry, "texture");
                self.keys.new.insert("look.texture", wrapping.clone());
            }
            Some((Some(entry), _)) => self.patch.remove(entry),
            _ => {}
        }
        self.keep("look.texture", &if has_mesh { wrapping } else { self.old("look.texture", OFF) }, OFF);
    }

    /// Both ends of a tween were 0. `base` leads to the table that may switch some on, and `on` has those that were.
    fn keep_tweens(&mut self, base: &[Step], on: &mut HashSet<&'static str>) {
        for key in TWEENS {
            let path = [base, &steps(key)].concat();
            let Some(tween) = self.node.find(&path) else { continue };
            if matches!(tween.content, Content::Flag(false)) {
                on.remove(key);
            } else if on.insert(key) {
                let missing: Vec<_> = ["from", "to"].into_iter().filter(|end| tween.get(end).is_none()).collect();
                match missing[..] {
                    [_, _] if tween.entries().is_empty() && tween.form == Form::Value => {
                        self.set(&path, "{ from = 0, to = 0 }")
                    }
                    _ => missing.into_iter().for_each(|end| self.set(&[&path[..], &[Step::Key(end)]].concat(), "0")),
                }
            }
        }
    }

    /// A change that named no object left the emitter with its owner.
    fn drop_unknown_owner(&mut self, change: &Node) {
        let Some(owner) = change.get("emitter").and_then(|emitter| emitter.entry("owner")) else { return };
        let Some(name) = owner.node.text() else { return };
        let objects = items(self.patch.root, "object").filter_map(|(_, object)| object.get("name")?.text());
        let alike: Vec<&str> = objects.filter(|known| known.to_lowercase() == name.to_lowercase()).collect();
        if alike.len() != 1 && !alike.contains(&name) {
            self.patch.remove(owner);
        }
    }

    fn old(&self, key: &str, default: &str) -> String {
        self.keys.old.get(key).map_or(default, String::as_str).into()
    }

    fn is_on(&self, key: &str) -> bool {
        self.old(key, OFF) != OFF
    }

    /// Writes `value`, unless the key comes to that anyway. `default` is what it has in format 2 if it is not given.
    fn keep(&mut self, key: &'static str, value: &str, default: &str) {
        if word(self.keys.new.get(key).map_or(default, String::as_str)) != word(value) {
            self.set(&steps(key), value);
            self.keys.new.insert(key, value.into());
        }
    }

    fn set(&mut self, path: &[Step], value: &str) {
        self.patch.set(&[&[Step::Key("system"), Step::Index(self.index)], path].concat(), value);
    }
}

fn steps(dotted: &'static str) -> Vec<Step> {
    dotted.split('.').map(Step::Key).collect()
}

fn items<'a>(table: &'a Node, key: &str) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
    table.get(key).map_or(&[][..], Node::items).iter().enumerate().take(crate::limits::LIST)
}

fn number(node: &Node) -> Option<f64> {
    Given { key: "", node }.precise().ok()
}

/// A value in TOML, as the format spells it and without its quotes.
fn word(value: &str) -> String {
    normal(value.trim_matches(['"', '\'']))
}

fn names_file(name: &str) -> bool {
    is_path(name) || name.contains(super::text::BACKSLASH)
}

/// Those of a text in format 2, unchecked and without its files. None if it cannot be read.
fn settings(toml: &str) -> Option<Scene> {
    /// No file changes how many are born.
    struct NoFiles;

    impl AssetSource for NoFiles {
        fn texture(&mut self, _: &Path, _: &str) -> Result<Texture> {
            Ok(Texture::default())
        }

        fn mesh(&mut self, _: &Path, _: &str) -> Result<Mesh> {
            Ok(Mesh::default())
        }
    }
    read::unchecked(&tree::parse(toml).ok()?, Path::new(""), &mut NoFiles).ok()
}
