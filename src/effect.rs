//! A checked scene with its assets, which never changes and is shared by all that play it.

use crate::scene::family::Family;
use crate::settings::check;
use crate::sim::compiled::CompiledSystem;
use crate::{Object, Result, Scene};
use std::sync::Arc;

/// How many of the systems before it a system looks among, for an outline that it can share.
const OUTLINE_SEARCH: usize = 16;

#[derive(Clone)]
pub(crate) struct Effect(pub(crate) Arc<CompiledScene>);

pub(crate) struct CompiledScene {
    pub scene: Scene,
    pub family: Family,
    pub systems: Vec<Arc<CompiledSystem>>,
    pub objects: Vec<Arc<Object>>,
}

impl Effect {
    /// It shares what it can with the `earlier` systems of the scene that it replaces.
    pub(crate) fn compile(mut scene: Scene, earlier: &[Arc<CompiledSystem>]) -> Result<Self> {
        check::table(&mut scene)?;
        let family = Family::of(&scene)?;
        let mut systems: Vec<Arc<CompiledSystem>> = Vec::with_capacity(scene.systems.len());
        for (index, settings) in scene.systems.iter().enumerate() {
            let known = earlier.get(index).into_iter().chain(systems.iter().rev().take(OUTLINE_SEARCH));
            systems.push(Arc::new(CompiledSystem::new(settings.clone(), known.map(|system| &system.outline))));
        }
        let objects = scene.objects.iter().cloned().map(Arc::new).collect();
        Ok(Self(Arc::new(CompiledScene { scene, family, systems, objects })))
    }
}
