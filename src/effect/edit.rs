//! Changes an instance's scene while it runs.

use super::{CompiledScene, Effect, Instance};
use crate::settings::keys::{KeyValues, Table};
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
        let mut scene = self.scene().clone();
        edit(&mut scene);
        self.set_scene(scene)?;
        Ok(self)
    }

    pub(crate) fn set_scene(&mut self, scene: Scene) -> Result<()> {
        self.go_on_with(Effect::compile(scene, &self.effect.systems)?);
        Ok(())
    }

    /// Makes it an instance of the `new` effect. What it has been set to holds there too, if it can.
    pub(super) fn replace_effect(&mut self, new: &Effect) {
        let is_its_own = self.tuning.is_on || self.is_edited();
        let own = is_its_own.then(|| Effect::compile(self.own_version_of(new.scene()), &new.0.systems).ok()).flatten();
        self.source = new.clone();
        self.go_on_with(own.unwrap_or_else(|| new.clone()));
    }

    pub(super) fn is_edited(&self) -> bool {
        !Arc::ptr_eq(&self.effect, &self.source.0)
    }

    /// The `new` scene, with each key in which its own differs from its effect's.
    fn own_version_of(&self, new: &Scene) -> Scene {
        fn carry<T: Table>(old: &[T], own: &[T], new: &mut [T], name: fn(&T) -> &str) {
            for item in new {
                let [old, own] = [old, own].map(|items| items.iter().find(|other| name(other) == name(item)));
                old.zip(own).into_iter().for_each(|(old, own)| KeyValues::differences(old, own).apply(item, 1.0));
            }
        }
        let (old, own, mut new) = (self.source.scene(), self.scene(), new.clone());
        KeyValues::differences(old, own).without(&["system", "object", "parameter"]).apply(&mut new, 1.0);
        carry(&old.systems, &own.systems, &mut new.systems, |system| &system.name);
        carry(&old.objects, &own.objects, &mut new.objects, |object| &object.name);
        carry(&old.parameters, &own.parameters, &mut new.parameters, |parameter| &parameter.name);
        new
    }

    fn go_on_with(&mut self, Effect(effect): Effect) {
        let old = std::mem::replace(&mut self.effect, effect);
        self.tuning.clear();
        // Instances that differed go on differing.
        self.seed = self.seed.wrapping_sub(old.scene.seed).wrapping_add(self.effect.scene.seed);
        self.carry_over_owners(&old);
        self.carry_over_systems(&old.scene);
        if !self.has_begun {
            // The prewarm may have changed. That is no reason to make its next move a jump, or to undo a stop.
            let (transform, hold) = (self.transform, self.hold);
            self.restart();
            (self.transform, self.hold) = (transform, hold);
        }
        self.share_all();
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
