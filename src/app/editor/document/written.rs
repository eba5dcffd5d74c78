//! What a scene's text itself gives, rather than leaving it to a default or to another system.

use super::paths::{in_system, under};
use super::rewrite::KeyEdit;
use crate::Scene;
use crate::scene::text::{BACKSLASH, to_toml};
use crate::scene::tree::{self, Content, Node};
use crate::scene::warnings;
use crate::settings::check::{SettingError, Step};

pub struct WrittenKeys(Option<Node>);

impl WrittenKeys {
    pub fn in_text(text: &str) -> Self {
        Self(tree::parse(&to_toml(text)).ok())
    }

    pub fn has(&self, path: &[Step]) -> bool {
        self.0.as_ref().is_some_and(|root| root.find(path).is_some())
    }

    pub fn word(&self, path: &[Step]) -> Option<String> {
        let Content::Text(word) = &self.0.as_ref()?.find(path)?.content else { return None };
        Some(word.replace(BACKSLASH, "/"))
    }

    /// The name of the system that this one is `like`.
    pub fn model_of(&self, system: usize) -> Option<String> {
        self.word(&in_system(system, &["like"]))
    }

    /// Switches an optional key off. Where another system or an earlier change may give it, that takes a `false`.
    pub fn switch_off(&self, path: Vec<Step>) -> KeyEdit {
        let is_copy =
            self.has(&under(&path[..path.len().min(2)], &["like"])) && path.last() != Some(&Step::Key("seed_name"));
        if is_copy || path.contains(&Step::Key("change")) { KeyEdit::set(path, "false") } else { KeyEdit::remove(path) }
    }

    /// The warnings of the `scene` that this text gives, each with the path to its key.
    pub fn warnings(&self, scene: &Scene) -> Vec<SettingError> {
        self.0.iter().flat_map(|root| warnings::of(scene, root)).collect()
    }
}
