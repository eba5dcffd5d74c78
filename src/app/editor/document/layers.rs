//! Adds, copies, renames, reorders and removes whole systems, which the window calls layers. No other system's look
//! changes by that.

use super::Document;
use super::companions::Companions;
use super::paths::{in_system, switched_on, under};
use super::presets::Preset;
use super::rewrite::{KeyAction, KeyEdit};
use crate::scene::literal;
use crate::settings::check::Step;
use crate::settings::keys::{Table, ValueMut};
use anyhow::{Result, ensure};

#[derive(Clone, Debug, PartialEq)]
pub enum LayerEdit {
    /// Adds a layer at the end.
    Add(&'static Preset),
    AddChild(&'static Preset),
    Duplicate,
    Rename(String),
    MoveUp,
    MoveDown,
    /// Puts it just before the layer that has this index now, or last.
    MoveBefore(usize),
    Remove,
}

/// `stem` if it is not `taken`, and otherwise that with the lowest number that is free.
pub fn unused_name(stem: &str, taken: &[&str]) -> String {
    let is_free = |name: &String| taken.iter().all(|other| other.to_lowercase() != name.to_lowercase());
    let bare = stem.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(stem, |(bare, _)| bare);
    let numbered = (2..).map(|number| format!("{bare}-{number}"));
    std::iter::once(stem.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}

impl Document {
    /// Does `edit` to each of the `layers`, which are in order, as one step. Returns those to select afterwards.
    pub fn edit_layers(&mut self, layers: &[usize], edit: &LayerEdit) -> Result<Vec<usize>> {
        self.in_one_step(|document| match *edit {
            LayerEdit::MoveBefore(place) => document.gather(layers, place),
            LayerEdit::Duplicate => {
                layers.iter().enumerate().map(|(copies, layer)| document.edit_layer(layer + copies, edit)).collect()
            }
            _ => {
                let shown: Result<Vec<usize>> = layers.iter().rev().map(|&it| document.edit_layer(it, edit)).collect();
                Ok(shown?.pop().into_iter().collect())
            }
        })
    }

    /// Brings the `layers` together, just before the one at `place`.
    fn gather(&mut self, layers: &[usize], place: usize) -> Result<Vec<usize>> {
        let (above, below) = layers.split_at(layers.partition_point(|&layer| layer < place));
        for (passed, &layer) in above.iter().rev().enumerate() {
            (layer..place - 1 - passed).try_for_each(|at| self.edit_layer(at, &LayerEdit::MoveDown).map(drop))?;
        }
        for (passed, &layer) in below.iter().enumerate() {
            (place + passed + 1..=layer).rev().try_for_each(|at| self.edit_layer(at, &LayerEdit::MoveUp).map(drop))?;
        }
        Ok((place - above.len()..place + below.len()).collect())
    }

    /// Does `edit` to the system at `index`, and returns the index of the one to show afterwards.
    pub fn edit_layer(&mut self, index: usize, edit: &LayerEdit) -> Result<usize> {
        let scene = self.scene();
        let count = scene.systems.len();
        ensure!(index < count || matches!(edit, LayerEdit::Add(_)), "the scene has no layer yet: add one");
        let mut plan = Companions { before: scene, meant: scene, written: &self.written, edits: Vec::new() };
        let shown = match edit {
            LayerEdit::Add(preset) => plan.add(preset),
            LayerEdit::AddChild(preset) => plan.add_child(index, preset),
            LayerEdit::Duplicate => plan.duplicate(index),
            LayerEdit::Rename(name) if *name != scene.systems[index].name => {
                plan.rename_system(index, name);
                plan.set(in_system(index, &["name"]), &literal::text(name));
                index
            }
            LayerEdit::MoveUp if index > 0 => plan.swap_with_next(index - 1),
            LayerEdit::MoveDown if index + 1 < count => plan.swap_with_next(index) + 1,
            LayerEdit::Remove => plan.remove(index),
            LayerEdit::Rename(_) | LayerEdit::MoveUp | LayerEdit::MoveDown | LayerEdit::MoveBefore(_) => index,
        };
        let edits = plan.edits;
        self.end_gesture();
        self.apply(&edits).map(|()| shown)
    }
}

impl Companions<'_> {
    fn push(&mut self, index: usize, action: KeyAction) {
        self.edits.push(KeyEdit { path: in_system(index, &[]), action });
    }

    fn new_name(&self, stem: &str) -> String {
        let taken = self.before.systems.iter().flat_map(|system| [system.name.as_str(), system.seeding_name()]);
        literal::text(&unused_name(stem, &taken.collect::<Vec<_>>()))
    }

    /// A system with no `name` is called after its place, so those from `first` on need theirs written before they move.
    fn pin_names(&mut self, first: usize) {
        for (index, system) in self.before.systems.iter().enumerate().skip(first) {
            if !self.written.has(&in_system(index, &["name"])) {
                self.set(in_system(index, &["name"]), &literal::text(&system.name));
            }
        }
    }

    fn add(&mut self, preset: &Preset) -> usize {
        let entries = [format!("name = {}", self.new_name(preset.name))].into_iter().chain(preset.entries()).collect();
        self.edits.push(KeyEdit { path: under(&[], &["system"]), action: KeyAction::Append(entries) });
        self.before.systems.len()
    }

    /// The child goes after its parent, and after the descendants that directly follow the parent.
    fn add_child(&mut self, parent: usize, preset: &Preset) -> usize {
        let systems = &self.before.systems;
        let mut last = parent;
        while last + 1 < systems.len()
            && (parent..=last).any(|older| self.parents_with(last + 1, older, None).is_some())
        {
            last += 1;
        }
        self.pin_names(last + 1);
        let name = format!("name = {}", self.new_name(preset.name));
        let from = format!("emitter.from = {}", literal::text(&systems[parent].name));
        self.push(last, KeyAction::InsertAfter([name, from].into_iter().chain(preset.entries()).collect()));
        last + 1
    }

    fn duplicate(&mut self, index: usize) -> usize {
        self.pin_names(index + 1);
        self.push(index, KeyAction::Duplicate);
        self.edits.push(KeyEdit::remove(in_system(index + 1, &["seed_name"])));
        self.set(in_system(index + 1, &["name"]), &self.new_name(&self.before.systems[index].name));
        index + 1
    }

    fn swap_with_next(&mut self, index: usize) -> usize {
        self.pin_names(index);
        self.detach(index + 1, index);
        self.push(index, KeyAction::SwapWithNext);
        index
    }

    /// A child that is left with no parent releases by itself.
    fn remove(&mut self, removed: usize) -> usize {
        self.pin_names(removed + 1);
        for index in (0..self.before.systems.len()).filter(|&index| index != removed) {
            self.detach(index, removed);
            if let Some(parents) = self.parents_with(index, removed, None) {
                let from = in_system(index, &["emitter", "from"]);
                if parents.is_empty() && self.written.model_of(index).is_none() {
                    self.edits.push(KeyEdit::remove(from));
                } else {
                    self.set(from, &literal::names(&parents));
                }
                if parents.is_empty() {
                    self.orphan(index);
                }
            }
        }
        self.redirect_parameters(removed, None);
        self.push(removed, KeyAction::Remove);
        removed.min(self.before.systems.len().saturating_sub(2))
    }

    /// If the system at `index` is `like` that `model`, writes out what it takes from there.
    fn detach(&mut self, index: usize, model: usize) {
        if self.written.model_of(index).as_ref() == Some(&self.before.systems[model].name) {
            let mut system = self.before.systems[index].clone();
            system.reset("name");
            self.write_out(&mut system, &in_system(index, &[]));
            self.edits.push(KeyEdit::remove(in_system(index, &["like"])));
        }
    }

    fn write_out(&mut self, table: &mut dyn Table, base: &[Step]) {
        for (index, key) in table.keys().iter().enumerate() {
            let path = under(base, &[key.name]);
            if table.is_default(key.name) || !table.applies(key.name) {
                continue;
            }
            let is_written = self.written.has(&path);
            match switched_on(table.get(index)) {
                Some(ValueMut::Table(inner)) if is_written => self.write_out(inner, &path),
                Some(ValueMut::Table(inner)) => {
                    let before = self.edits.len();
                    self.write_out(inner, &path);
                    if self.edits.len() == before {
                        self.set(path, "{}");
                    }
                }
                Some(value) if !is_written => self.set(path, &literal::of(value)),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::editor::document::presets::{CHILDREN, LAYERS};
    use crate::app::editor::document::tests::holding;
    use crate::{Particle, Player, Scene};

    /// Another layer may change the length of the steps, and with that the rounding.
    #[derive(Clone, Debug)]
    struct ToRounding(Particle);

    impl PartialEq for ToRounding {
        fn eq(&self, Self(other): &Self) -> bool {
            let gap = (0..3).map(|axis| (self.0.position[axis] - other.position[axis]).abs()).fold(0.0, f32::max);
            self.0.id == other.id && self.0.life == other.life && gap < 1e-4
        }
    }

    fn particles(scene: &Scene) -> Vec<Vec<ToRounding>> {
        let mut player = Player::new(scene.clone()).unwrap();
        player.seek(0.3).unwrap();
        (0..scene.systems.len()).map(|system| player.particles(system).map(ToRounding).collect()).collect()
    }

    #[test]
    fn no_edit_of_one_layer_changes_the_particles_of_another() {
        let nameless = "[[system]]\nemitter = { release = 3, speed = 1, spread = 90 }\nlook.ribbon = {}\n\
                        [[system]]\nlike = 'system-1'\nemitter.life = 2\n[[system]]\nemitter = { from = 'System-2', on = 'birth' }";
        let explosion = crate::scene::builtin::find("explosion").unwrap().text.replace("format = 2", "");
        for text in [nameless, &explosion] {
            let scene = holding(text).scene().clone();
            let before = particles(&scene);
            for index in 0..before.len() {
                let edited = |edit: LayerEdit| {
                    let mut document = holding(text);
                    let shown = document.edit_layer(index, &edit).unwrap();
                    assert_eq!(document.scene().warnings(), []);
                    (particles(document.scene()), shown)
                };
                assert_eq!(edited(LayerEdit::Rename("a \"new\" one".into())).0, before);
                let (mut moved, shown) = edited(LayerEdit::MoveUp);
                moved.swap(index, shown);
                assert_eq!(moved, before);
                for edit in [LayerEdit::Duplicate, LayerEdit::AddChild(&CHILDREN[0])] {
                    let (mut more, shown) = edited(edit);
                    more.remove(shown);
                    assert_eq!(more, before);
                }
                let mut fewer = edited(LayerEdit::Remove).0;
                fewer.insert(index, before[index].clone());
                let is_its_child = |system: usize| {
                    scene.systems[system]
                        .emitter
                        .from
                        .iter()
                        .any(|name| name.eq_ignore_ascii_case(&scene.systems[index].name))
                };
                for system in (0..before.len()).filter(|&system| !is_its_child(system)) {
                    assert_eq!(fewer[system], before[system], "system {system}, without system {index}");
                }
            }
        }
    }

    #[test]
    fn every_preset_shows_particles_and_has_no_warning() {
        let children = CHILDREN.iter().map(LayerEdit::AddChild);
        for edit in LAYERS.iter().map(LayerEdit::Add).chain(children) {
            let mut document = holding("[[system]]\nemitter = { interval = 0.2, life = 0.25, speed = 2 }");
            let added = document.edit_layer(0, &edit).unwrap();
            assert_eq!(document.scene().warnings(), [], "{edit:?}");
            assert!(!particles(document.scene())[added].is_empty(), "{edit:?}");
        }
    }
}
