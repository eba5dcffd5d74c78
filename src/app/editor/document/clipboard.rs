//! Layers on the clipboard. They are the text of a scene, so any window and any text editor takes them.

use super::Document;
use super::layers::unused_name;
use super::paths::{in_system, under};
use super::rewrite::{KeyAction, KeyEdit};
use crate::Scene;
use crate::scene::assets::Assets;
use crate::scene::sub_emitters::SubEmitterGraph;
use anyhow::{Context, Result, ensure};

impl Document {
    /// A scene of these `layers`, with the parents and the objects that they need. It names its files in full.
    pub fn copy(&self, layers: &[usize]) -> Result<String> {
        let text = self.with_files_named_from(&self.now, None);
        let scene = self.translation.read(&text, &self.origin, &mut Assets::default())?;
        let graph = SubEmitterGraph::of(&scene).map_err(crate::Error::from)?;
        let mut is_taken: Vec<bool> = (0..scene.systems.len()).map(|index| layers.contains(&index)).collect();
        for &index in graph.order.iter().rev() {
            for &parent in &graph.parents[index] {
                is_taken[parent] |= is_taken[index];
            }
        }
        let taken = || (0..scene.systems.len()).filter(|&index| is_taken[index]);
        ensure!(taken().next().is_some(), "the scene has no layer to copy");
        let needs = |object: usize| {
            let is_handed =
                |system| graph.owner_changes.iter().any(|it| (it.system, it.owner) == (system, Some(object)));
            let is_followed = |system: usize| graph.followed[system].iter().any(|(_, it)| *it == object);
            taken().any(|system| graph.owners[system] == Some(object) || is_handed(system) || is_followed(system))
        };
        let systems = taken().map(|index| scene.systems[index].clone()).collect();
        let objects =
            (0..scene.objects.len()).filter(|&index| needs(index)).map(|it| scene.objects[it].clone()).collect();
        Ok(Scene { systems, objects, ..Scene::default() }.to_toml()?)
    }

    /// Adds the layers of a scene's `text` after all others, and those of its objects whose names are new. Returns the layers.
    pub fn paste(&mut self, text: &str) -> Result<Vec<usize>> {
        let has_format = text.lines().any(|line| line.trim_start().starts_with("format"));
        let whole = if has_format { text.into() } else { format!("format = {}\n{text}", crate::scene::FORMAT) };
        let read = self.translation.read(&crate::asset::text::plain(&whole), &self.origin, &mut self.assets);
        let Scene { mut systems, objects, .. } = read.context("the clipboard holds no layers")?;
        ensure!(!systems.is_empty(), "the clipboard holds no layers");

        let own = self.scene();
        let mut taken: Vec<String> = own.systems.iter().map(|system| system.name.clone()).collect();
        let mut renamed = Vec::new();
        for system in &mut systems {
            let name = unused_name(&system.name, &taken.iter().map(String::as_str).collect::<Vec<_>>());
            if name != system.name {
                system.seed_name = None;
            }
            taken.push(name.clone());
            renamed.push((std::mem::replace(&mut system.name, name.clone()).to_lowercase(), name));
        }
        for parent in systems.iter_mut().flat_map(|system| &mut system.emitter.from) {
            renamed.iter().find(|(old, _)| *old == parent.to_lowercase()).inspect(|(_, new)| parent.clone_from(new));
        }
        let is_new: Vec<bool> = objects.iter().map(|it| own.object_index(&it.name).is_none()).collect();
        let added = own.systems.len()..own.systems.len() + systems.len();
        let text = Scene { systems, objects, ..Scene::default() }.to_toml()?;

        let (mut is_new, mut next_layer) = (is_new.into_iter(), added.start);
        let mut edits = Vec::new();
        for (heading, keys) in text.split("\n[[").skip(1).filter_map(|table| table.split_once("]]\n")) {
            let path = match heading {
                "object" if is_new.next() == Some(false) => continue,
                "object" => under(&[], &["object"]),
                "system" => under(&[], &["system"]),
                _ => in_system(next_layer - 1, &["change"]),
            };
            next_layer += usize::from(heading == "system");
            edits.push(KeyEdit { path, action: KeyAction::Append(keys.lines().map(String::from).collect()) });
        }
        self.end_gesture();
        self.apply(&edits).map(|()| added.collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::app::editor::document::tests::holding;

    #[test]
    fn a_child_brings_its_parent_their_object_and_their_changes_under_names_that_are_free() {
        let family = "object = [{ name = 'unused' }, { name = 'ship' }]\n[[system]]\nname = 'other'\n[[system]]\nname = 'shell'\n\
                      emitter.owner = 'ship'\nchange = [{ at = 1, emitter.speed = 3 }]\n[[system]]\nemitter.from = 'Shell'";
        let text = holding(family).copy(&[2]).unwrap();
        let mut other = holding("system = [{ name = 'shell' }]");
        assert_eq!(other.paste(&text).unwrap(), [1, 2]);
        let scene = other.scene();
        assert_eq!(
            [&scene.objects[0].name, &scene.systems[1].name, &scene.systems[2].emitter.from[0]],
            ["ship", "shell-2", "shell-2"]
        );
        assert_eq!([scene.objects.len(), scene.systems[1].changes.len()], [1, 1]);
        assert!(other.paste("Dear reader").unwrap_err().to_string().contains("no layers"));
    }
}
