//! What else must change with a key, so that a click does what was meant and leaves a scene that is valid.
//!
//! Most of that follows from the keys' conditions. The rest keeps names pointing at what they named.

use super::Document;
use super::layers::unused_name;
use super::paths::{after_change, in_item, in_system, under, value_at};
use super::rewrite::{KeyAction, KeyEdit};
use super::written::WrittenKeys;
use crate::scene::addresses::Address;
use crate::scene::literal;
use crate::settings::check::Step::{self, Index, Key};
use crate::settings::keys::{Otherwise, Table, Unmet, ValueMut, locate};
use crate::{Scene, Space, SystemSettings, Trigger};
use anyhow::Result;

/// The `flipbook` that a built-in texture needs, if it is a grid of frames.
fn flipbook_of(texture: &str) -> Option<&'static str> {
    match texture {
        "puffs" => Some("{ columns = 4, rows = 4 }"),
        "coin" => Some("{ columns = 6, rows = 1 }"),
        "twinkle" => Some("{ columns = 5, rows = 1 }"),
        _ => None,
    }
}

impl Document {
    /// Applies `edits` with their companions, or nothing. `meant` is the scene with the new values.
    pub fn edit_towards(&mut self, edits: Vec<KeyEdit>, meant: &Scene) -> Result<()> {
        let mut companions = Companions { before: self.scene(), meant, written: &self.written, edits: Vec::new() };
        edits.iter().for_each(|edit| companions.write_out_lists(edit));
        edits.iter().for_each(|edit| companions.follow(edit));
        // The user's own edit comes last, since that names the gesture.
        let all = [companions.edits, edits].concat();
        self.apply(&all)
    }

    /// The same for values that no other key depends on.
    pub fn edit(&mut self, edits: Vec<KeyEdit>) -> Result<()> {
        self.edit_towards(edits, &self.scene().clone())
    }
}

pub struct Companions<'a> {
    pub before: &'a Scene,
    pub meant: &'a Scene,
    pub written: &'a WrittenKeys,
    pub edits: Vec<KeyEdit>,
}

impl Companions<'_> {
    /// A list that is inherited has no text to edit until it is written out.
    fn write_out_lists(&mut self, edit: &KeyEdit) {
        let is_appended = matches!(edit.action, KeyAction::Append(_));
        let is_list = |&depth: &usize| edit.path.get(depth).map_or(is_appended, |step| matches!(step, Index(_)));
        for path in (1..=edit.path.len()).filter(is_list).map(|depth| &edit.path[..depth]) {
            if self.written.has(path) {
                continue;
            }
            let (mut table, way): (Box<dyn Table>, _) = match after_change(self.before, path) {
                Some((after, way)) => (Box::new(after), way),
                None => (Box::new(self.before.clone()), path),
            };
            if let Some(ValueMut::List(list)) = value_at(&mut *table, way)
                && list.count() > 0
            {
                self.edits.push(KeyEdit::set(path.into(), literal::of(ValueMut::List(list))));
            }
        }
    }

    fn follow(&mut self, edit: &KeyEdit) {
        let is_on = !edit.switches_off();
        if let [Key("system"), Index(index), ref edited @ ..] = edit.path[..]
            && let Some(after) = self.meant.systems.get(index)
        {
            self.meet_conditions(index, after, edited);
        }
        match edit.path[..] {
            [Key("system"), Index(index), Key("name")] => self.rename_system(index, &self.meant.systems[index].name),
            [Key("system"), Index(index), Key("emitter"), Key(key @ ("from" | "owner"))] => {
                self.keep_owner_valid(index, key)
            }
            [Key("system"), Index(index), Key("space")] => self.keep_parent_alive(index),
            [Key("system"), Index(index), Key("look"), Key("texture")] => self.follow_texture(index, &edit.action),
            [Key("object"), Index(index), Key("name")] => {
                self.redirect_object(&self.before.objects[index].name, Some(&self.meant.objects[index].name));
            }
            [Key("object"), Index(index)] if !is_on => self.redirect_object(&self.before.objects[index].name, None),
            _ => {}
        }
        let names_object = matches!(edit.path[..], [_, .., Key("owner" | "follow" | "object")]);
        if names_object && is_on && self.before.objects.is_empty() {
            let name = format!("name = {}", literal::text(&first_object(self.before)));
            self.edits.push(KeyEdit { path: under(&[], &["object"]), action: KeyAction::Append(vec![name]) });
        }
    }

    pub fn set(&mut self, path: Vec<Step>, value: &str) {
        self.edits.push(KeyEdit::set(path, value));
    }

    fn switch_off(&mut self, path: Vec<Step>) {
        self.edits.push(self.written.switch_off(path));
    }

    /// Follows the edit of the key at `edited`, which leaves a system as `after`:
    /// - The key brings the remedies of its own conditions.
    /// - Another key that would now be refused gets its remedy, unless that would undo the edit. Or else it goes.
    /// - What only a child can use goes with its last parent. Any other key that now does nothing stays, with a
    ///   warning, since a slider that is dragged through 0 must lose nothing.
    fn meet_conditions(&mut self, index: usize, after: &SystemSettings, edited: &[Step]) {
        let before = &self.before.systems[index];
        let (known, is_orphaned) = (before.unmet(), before.emitter.has_parents() && !after.emitter.has_parents());
        for unmet in after.unmet().iter().filter(|unmet| !unmet.is_default) {
            let Unmet { path, condition, .. } = unmet;
            let is_in_the_way = !unmet.is_among(&known)
                && (condition.otherwise == Otherwise::Refused
                    || (condition.otherwise == Otherwise::Ignored && is_orphaned));
            if path == edited {
                self.remedy(index, unmet, edited);
            } else if is_in_the_way && !self.remedy(index, unmet, edited) {
                self.restore(index, path);
            }
        }
    }

    /// Sets the key that meets a condition, in place of its rivals. False if there is none, or if it would undo the edit.
    fn remedy(&mut self, index: usize, unmet: &Unmet, edited: &[Step]) -> bool {
        let Some((key, value)) = unmet.condition.remedy else { return false };
        let beside = |key| under(&unmet.path[..unmet.path.len() - 1], &[key]);
        let in_scene = |key| [in_system(index, &[]), beside(key)].concat();
        let mut system = self.before.systems[index].clone();
        let rivals = locate(&mut system, &unmet.path).map(|(table, _)| table.rivals_of(key)).unwrap_or_default();
        if rivals.iter().chain([&key]).any(|key| beside(key) == edited) {
            return false;
        }
        self.edits.extend(rivals.into_iter().map(in_scene).map(KeyEdit::remove));
        self.set(in_scene(key), value);
        true
    }

    /// Gives a system's key its default, which must be written out if the system is `like` another.
    fn restore(&mut self, index: usize, path: &[Step]) {
        let in_scene = [&in_system(index, &[]), path].concat();
        let mut blank = SystemSettings::default();
        let default = value_at(&mut blank, path).filter(|_| self.written.model_of(index).is_some()).map(literal::of);
        self.edits.push(match default {
            Some(default) => KeyEdit::set(in_scene, default),
            None => KeyEdit::remove(in_scene),
        });
    }

    /// A built-in grid of frames brings its `flipbook`, and takes it away again.
    fn follow_texture(&mut self, index: usize, action: &KeyAction) {
        let look = &self.before.systems[index].look;
        let chosen = if let KeyAction::Set(name) = action { name.trim_matches(['"', '\'']) } else { "" };
        let path = in_system(index, &["look", "flipbook"]);
        match flipbook_of(chosen) {
            _ if *chosen == *look.texture.name => {}
            Some(flipbook) => self.set(path, flipbook),
            None if flipbook_of(&look.texture.name).is_some() => self.switch_off(path),
            None => {}
        }
    }

    /// A child can have an owner only in local space. A new parent takes the owner's place, and a new owner brings that
    /// space.
    fn keep_owner_valid(&mut self, index: usize, edited: &str) {
        let SystemSettings { emitter, space, .. } = &self.meant.systems[index];
        if emitter.has_parents() && emitter.owner.is_some() && *space != Space::Local {
            match edited {
                "from" => self.switch_off(in_system(index, &["emitter", "owner"])),
                _ => self.set(in_system(index, &["space"]), "\"local\""),
            }
        }
    }

    /// A child cannot ride on a parent that has died, so it is born with its parent instead.
    fn keep_parent_alive(&mut self, index: usize) {
        let system = &self.meant.systems[index];
        if system.rides() && system.emitter.on == Trigger::Death {
            self.set(in_system(index, &["emitter", "on"]), "\"birth\"");
        }
    }

    /// Takes away what means nothing once a system has no parents.
    pub fn orphan(&mut self, index: usize) {
        let mut after = self.before.systems[index].clone();
        after.emitter.from.clear();
        self.meet_conditions(index, &after, &under(&[], &["emitter", "from"]));
    }

    /// The way to the emitter of a system, and to that of each of its changes.
    fn emitter_paths(&self, index: usize) -> impl Iterator<Item = Vec<Step>> + use<> {
        let system = in_system(index, &[]);
        let changes = (0..self.before.systems[index].changes.len()).map(move |at| in_item(&system, "change", at));
        std::iter::once(in_system(index, &[])).chain(changes).map(|table| under(&table, &["emitter"]))
    }

    /// Keeps `from` and `like` pointing at the system, and its random numbers as they were.
    pub fn rename_system(&mut self, renamed: usize, new: &str) {
        let system = &self.before.systems[renamed];
        let seed = in_system(renamed, &["seed_name"]);
        if system.seeding_name() == new {
            self.edits.push(KeyEdit::remove(seed));
        } else {
            self.set(seed, &literal::text(system.seeding_name()));
        }
        for index in 0..self.before.systems.len() {
            if self.written.model_of(index).as_ref() == Some(&system.name) {
                self.set(in_system(index, &["like"]), &literal::text(new));
            }
            if let Some(parents) = self.parents_with(index, renamed, Some(new)) {
                let paths = self.emitter_paths(index).map(|emitter| under(&emitter, &["from"]));
                let written: Vec<_> = paths.filter(|path| self.written.has(path)).collect();
                written.into_iter().for_each(|path| self.set(path, &literal::names(&parents)));
            }
        }
        self.redirect_parameters(renamed, Some(new));
    }

    /// Has the parameters that drive a `system` know it by its `new` name, or forget it.
    pub fn redirect_parameters(&mut self, system: usize, new: Option<&str>) {
        for (index, parameter) in self.before.parameters.iter().enumerate() {
            let redirected = |key: &String| match self.before.address(key) {
                Address::System(own, rest) if own == system => new.map(|new| format!("{new}.{rest}")),
                _ => Some(key.clone()),
            };
            let keys: Vec<String> = parameter.keys.iter().filter_map(redirected).collect();
            if keys != parameter.keys {
                self.set(vec![Key("parameter"), Index(index), Key("keys")], &literal::names(&keys));
            }
        }
    }

    /// The names of a `child`'s parents, with `parent` renamed or left out. None if that is not among them.
    pub fn parents_with(&self, child: usize, parent: usize, new: Option<&str>) -> Option<Vec<String>> {
        let systems = &self.before.systems;
        let is_meant = |name: &String| {
            let exact = systems.iter().position(|system| system.name == *name);
            exact.map_or_else(|| systems[parent].name.to_lowercase() == name.to_lowercase(), |index| index == parent)
        };
        let names = &systems[child].emitter.from;
        let replaced = names.iter().filter_map(|name| if is_meant(name) { new } else { Some(name) });
        names.iter().any(is_meant).then(|| replaced.map(String::from).collect())
    }

    /// Has whatever names the object `old` name `new` instead, or nothing.
    fn redirect_object(&mut self, old: &str, new: Option<&String>) {
        let owners = (0..self.before.systems.len()).flat_map(|index| self.emitter_paths(index));
        let mut paths: Vec<_> = owners.map(|emitter| under(&emitter, &["owner"])).collect();
        for (index, system) in self.before.systems.iter().enumerate() {
            paths.extend(system.object_keys().into_iter().map(|(path, _)| [in_system(index, &[]), path].concat()));
        }
        let object = self.before.object_index(old);
        for path in paths.into_iter().chain([under(&[], &["camera", "follow"])]) {
            match (self.written.word(&path), new) {
                (Some(name), Some(new)) if self.before.object_index(&name) == object => {
                    self.set(path, &literal::text(new))
                }
                (Some(name), None) if self.before.object_index(&name) == object => self.switch_off(path),
                _ => {}
            }
        }
    }
}

/// The name of the scene's first object, or of the one that is made for an `owner` that has none.
pub fn first_object(scene: &Scene) -> String {
    scene.objects.first().map_or_else(|| unused_name("object", &[]), |object| object.name.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::editor::document::tests::holding;

    /// Changes one key as a control does.
    fn change(document: &mut Document, path: Vec<Step>, control: impl FnOnce(&mut Scene)) {
        let mut meant = document.scene().clone();
        control(&mut meant);
        let value = literal::of(value_at(&mut meant, &path).unwrap());
        document.edit_towards(vec![KeyEdit::set(path, value)], &meant).unwrap();
        assert_eq!(document.scene().warnings(), []);
    }

    #[test]
    fn a_stream_that_gets_a_parent_becomes_its_trail_and_each_trigger_gets_what_it_needs() {
        for second in ["emitter = { rate = 9, keep_alive = 3, owner = 'o' }", "like = 'a'"] {
            let mut document = holding(&format!(
                "object = [{{ name = 'o' }}]\n[[system]]\nname = 'a'\nemitter.rate = 5\n[[system]]\n{second}"
            ));
            let path = |key| in_system(1, &["emitter", key]);
            change(&mut document, path("from"), |scene| scene.systems[1].emitter.from = vec!["a".into()]);
            assert_eq!(document.scene().systems[1].emitter.on, Trigger::Trail);
            change(&mut document, path("on"), |scene| scene.systems[1].emitter.on = Trigger::Apex);
            assert!(!document.scene().systems[1].emitter.is_stream());
            change(&mut document, path("on"), |scene| scene.systems[1].emitter.on = Trigger::Trail);
            change(&mut document, path("from"), |scene| scene.systems[1].emitter.from.clear());
            assert!(document.scene().systems[1].emitter.is_stream());
        }
    }

    #[test]
    fn a_key_brings_what_it_needs_and_takes_away_only_what_would_be_refused() {
        let mut document = holding("[[system]]\nlook = { stretch = 0.1, fade = 2 }");
        change(&mut document, in_system(0, &["forces", "wind"]), |scene| {
            scene.systems[0].forces.wind = [1.0, 0.0, 0.0]
        });
        change(&mut document, in_system(0, &["look", "mesh"]), |scene| {
            scene.systems[0].look.mesh = Some(Default::default())
        });
        let SystemSettings { forces, look, .. } = &document.scene().systems[0];
        assert_eq!([forces.drag, look.stretch, look.fade], [1.0, 0.0, 2.0]);

        let mut meant = document.scene().clone();
        meant.systems[0].forces.drag = 0.0;
        document.edit_towards(vec![KeyEdit::set(in_system(0, &["forces", "drag"]), "0.0")], &meant).unwrap();
        assert_eq!(document.scene().systems[0].forces, meant.systems[0].forces);
    }

    #[test]
    fn an_owner_is_made_when_there_is_none_and_is_followed_when_it_is_renamed_or_removed() {
        let mut document = holding("[[system]]");
        let owner = |document: &Document| document.scene().systems[0].emitter.owner.clone();
        change(&mut document, in_system(0, &["emitter", "owner"]), |scene| {
            scene.systems[0].emitter.owner = Some(first_object(scene));
        });
        let object = in_item(&[], "object", 0);
        change(&mut document, under(&object, &["name"]), |scene| scene.objects[0].name = "ship".into());
        assert_eq!(owner(&document).as_deref(), Some("ship"));
        document.edit(vec![KeyEdit::remove(object)]).unwrap();
        assert_eq!(owner(&document), None);
    }

    #[test]
    fn a_force_follows_its_object_when_that_is_renamed_or_removed() {
        let mut document = holding(
            "[[system]]\nname = 'a'\nforces.attractor = [{}]\nchange = [{ at = 1, forces.vortex = [{}] }]\n\
             [[system]]\nlike = 'a'",
        );
        let attractor = in_item(&in_system(0, &["forces"]), "attractor", 0);
        let vortex = in_item(&under(&in_item(&in_system(0, &[]), "change", 0), &["forces"]), "vortex", 0);
        for table in [attractor, vortex] {
            let name = literal::text(&first_object(document.scene()));
            document.edit(vec![KeyEdit::set(under(&table, &["object"]), name)]).unwrap();
        }
        let names = |document: &Document| -> Vec<String> {
            document.scene().systems.iter().flat_map(SystemSettings::object_keys).map(|(_, name)| name).collect()
        };
        let object = in_item(&[], "object", 0);
        change(&mut document, under(&object, &["name"]), |scene| scene.objects[0].name = "ship".into());
        // One attractor in each system, and after the change that one and the vortex.
        assert_eq!(names(&document), ["ship"; 4]);
        document.edit(vec![KeyEdit::remove(object)]).unwrap();
        assert!(names(&document).is_empty());
    }

    #[test]
    fn a_child_that_is_made_to_ride_is_born_with_its_parent_and_stops_riding_without_one() {
        let mut document = holding("[[system]]\nname = 'a'\n[[system]]\nemitter.from = 'a'");
        change(&mut document, in_system(1, &["space"]), |scene| scene.systems[1].space = Space::Parent);
        assert_eq!(document.scene().systems[1].emitter.on, Trigger::Birth);
        change(&mut document, in_system(1, &["emitter", "from"]), |scene| scene.systems[1].emitter.from.clear());
        assert_eq!(document.scene().systems[1].space, Space::World);
    }

    #[test]
    fn an_inherited_list_is_edited_for_one_system_alone() {
        let mut document = holding("[[system]]\nname = 'a'\ncollider = [{ friction = 1 }]\n[[system]]\nlike = 'a'");
        let path = under(&in_item(&in_system(1, &[]), "collider", 0), &["point"]);
        document.edit(vec![KeyEdit::set(path, "[0, 2, 0]")]).unwrap();
        let colliders = document.scene().systems.iter().map(|system| &system.colliders[0]);
        assert_eq!(colliders.map(|it| [it.point[1], it.friction]).collect::<Vec<_>>(), [[0.0, 1.0], [2.0, 1.0]]);
    }
}
