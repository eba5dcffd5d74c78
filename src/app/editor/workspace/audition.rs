//! Which layers are muted or soloed. That is a way of looking at a scene, and is not saved with it.

use crate::{Scene, SystemSettings};
use std::collections::HashSet;

/// Layers by the name that seeds them, which a rename and a move leave as it is.
#[derive(Default)]
pub struct LayerSet(HashSet<String>);

impl LayerSet {
    pub fn has(&self, system: &SystemSettings) -> bool {
        self.0.contains(system.seeding_name())
    }

    pub fn toggle(&mut self, system: &SystemSettings) {
        if !self.0.remove(system.seeding_name()) {
            self.0.insert(system.seeding_name().into());
        }
    }
}

#[derive(Default)]
pub struct SoloMute {
    pub muted: LayerSet,
    pub soloed: LayerSet,
}

impl SoloMute {
    /// If any layer is soloed, those that are not. Otherwise those that are muted.
    pub fn hidden(&self, scene: &Scene) -> Vec<usize> {
        let has_solo = scene.systems.iter().any(|system| self.soloed.has(system));
        let is_hidden =
            |system: &SystemSettings| if has_solo { !self.soloed.has(system) } else { self.muted.has(system) };
        (0..scene.systems.len()).filter(|&index| is_hidden(&scene.systems[index])).collect()
    }
}
