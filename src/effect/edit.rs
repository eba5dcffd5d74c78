//! Changes an instance's scene while it runs.

use super::{CompiledScene, Effect, Instance};
use crate::sim::transform::owner::Owner;
use crate::{Object, ParticleSystem, Result, Scene, SystemSettings};
use std::sync::Arc;

impl Instance {
    /// Changes its scene while it runs. Other instances of the effect are left alone. A system that keeps its name
    /// keeps its particles, and a new value holds until a later timed change sets it.
    ///
    /// ```
    /// let mut smoke = gnist::Instance::new(&gnist::Effect::builtin("smoke")?);
    /// smoke.edit(|scene| scene.systems[0].forces.wind = [-2.0, 0.0, 0.0])?;
    /// # Ok::<(), gnist::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the result is not valid. The instance then keeps its scene.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Scene)) -> Result<&mut Self> {
        let mut scene = self.effect.scene.clone();
        edit(&mut scene);
        self.set_scene(scene)?;
        Ok(self)
    }

    pub(crate) fn set_scene(&mut self, scene: Scene) -> Result<()> {
        let Effect(effect) = Effect::compile(scene, &self.effect.systems)?;
        let old = std::mem::replace(&mut self.effect, effect);
        if self.effect.scene.seed != old.scene.seed {
            self.seed = self.effect.scene.seed;
        }
        self.carry_over_owners(&old);
        self.carry_over_systems(&old.scene);
        if !self.has_begun {
            // The prewarm may have changed. That is no reason to make its next move a jump, or to undo a stop.
            let (transform, hold) = (self.transform, self.hold);
            self.restart();
            (self.transform, self.hold) = (transform, hold);
        }
        self.share_all();
        Ok(())
    }

    /// An object that the caller moves stays off its script.
    fn carry_over_owners(&mut self, old: &CompiledScene) {
        let owner = |object: &Arc<Object>| {
            let before = old.objects.iter().zip(&self.owners).find(|(before, _)| before.name == object.name);
            let driven = before.map(|(_, owner)| owner).filter(|owner| matches!(owner, Owner::Driven(_)));
            driven.cloned().unwrap_or_else(|| Owner::Scripted(object.clone()))
        };
        self.owners = self.effect.objects.iter().map(owner).collect();
    }

    /// A new system starts empty, at the instance's time.
    fn carry_over_systems(&mut self, old: &Scene) {
        let scene = &self.effect.scene;
        let kept: Vec<_> = scene.systems.iter().map(|system| index_before(system, old, scene)).collect();
        let mut before: Vec<_> = self.systems.drain(..).map(Some).collect();
        for (compiled, kept) in self.effect.systems.iter().zip(&kept) {
            self.systems.push(match kept.and_then(|index| before[index].take()) {
                Some(mut system) => {
                    // Riders' places mean nothing without their parents, and other particles have none to ride on.
                    if system.settings().rides() != compiled.settings.rides() {
                        system.clear();
                    }
                    system.state.replace(compiled.clone());
                    system
                }
                None => {
                    let mut system = ParticleSystem::from_compiled(compiled.clone(), self.seed);
                    system.fast_forward(self.now);
                    system
                }
            });
        }
        self.gpu.iter_mut().for_each(|gpu| gpu.rearrange(&kept));
    }
}

/// Which of the `old` scene's systems a system of the `new` one goes on from: by its name, or if it was renamed, by
/// the name that seeds it.
fn index_before(system: &SystemSettings, old: &Scene, new: &Scene) -> Option<usize> {
    let is_renamed = |before: &SystemSettings| {
        before.seeding_name() == system.seeding_name() && new.systems.iter().all(|it| it.name != before.name)
    };
    old.systems.iter().position(|before| before.name == system.name).or_else(|| old.systems.iter().position(is_renamed))
}
