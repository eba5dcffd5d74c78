//! Each system has its own copy of what it needs of its instance, so that it can be updated on any thread.

use super::Instance;
use crate::sim::events::EventMask;
use crate::sim::time::{NEVER, Nanos, nanos};
use crate::sim::transform::EmitterTransform;
use crate::sim::transform::followed::FollowedObject;
use crate::{Color, EventKind, Trigger};
use std::sync::Arc;

impl Instance {
    pub(super) fn share_all(&mut self) -> &mut Self {
        self.systems.iter_mut().for_each(|system| system.state.set_seed(self.seed));
        self.share_transforms()
            .share_parameters()
            .share_world_colliders()
            .share_interests()
            .share_hold()
            .share_thinning()
    }

    pub(super) fn share_hold(&mut self) -> &mut Self {
        self.systems.iter_mut().for_each(|system| system.state.is_stopped = self.hold.is_stopped);
        self
    }

    /// Gives each system the instance's transform, the objects that it follows, and the owner that it has in the time
    /// that comes next.
    pub(super) fn share_transforms(&mut self) -> &mut Self {
        let graph = &self.effect.graph;
        let first_owners = graph.owners.iter().copied().enumerate();
        let changes = graph.owner_changes.iter().take_while(|change| last_instant_before(change.at) <= self.now);
        for (system, owner) in first_owners.chain(changes.map(|change| (change.system, change.owner))) {
            let owner = owner.map(|index| self.owners[index].clone());
            self.systems[system].state.site = self.site;
            self.systems[system].state.set_transform(EmitterTransform { instance: self.transform, owner });
        }
        let follow = |(name, index): &(Arc<str>, usize)| FollowedObject {
            name: name.clone(),
            motion: self.owners[*index].clone(),
        };
        for (system, followed) in self.systems.iter_mut().zip(&graph.followed) {
            system.state.set_followed(followed.iter().map(follow));
        }
        self
    }

    /// Until when all systems keep the owners that they have.
    pub(super) fn next_owner_change(&self) -> Nanos {
        let mut instants = self.effect.graph.owner_changes.iter().map(|change| last_instant_before(change.at));
        instants.find(|&instant| instant > self.now).unwrap_or(NEVER)
    }

    pub(super) fn share_parameters(&mut self) -> &mut Self {
        self.parameters.color = Color { a: self.tint.a * self.opacity, ..self.tint };
        self.systems.iter_mut().for_each(|system| system.state.set_parameters(self.parameters));
        self
    }

    pub(super) fn share_world_colliders(&mut self) -> &mut Self {
        for system in &mut self.systems {
            // A rider is simulated about its parent, where the world's colliders have no one place.
            let meets = self.meets_world && system.settings().level.collides && !system.settings().rides();
            system.state.set_world_colliders(self.world_colliders.as_ref().filter(|_| meets).cloned());
        }
        self
    }

    /// Tells each system which of its events are wanted.
    pub(super) fn share_interests(&mut self) -> &mut Self {
        for system in &mut self.systems {
            system.listened = self.listened;
            system.needed = EventMask::default();
            if self.cues.is_some() && (system.settings().flash.is_some() || system.settings().sound.is_some()) {
                system.needed.add(EventKind::Burst);
            }
        }
        for (parents, child) in self.effect.graph.parents.iter().zip(&self.effect.scene.systems) {
            parents.iter().for_each(|&parent| self.systems[parent].needed.add_trigger(child.emitter.on));
            for &parent in parents.iter().filter(|_| child.rides()) {
                self.systems[parent].needed.add_trigger(Trigger::Trail);
                self.systems[parent].needed.add(EventKind::Death);
            }
        }
        // Where a rider is when its parent dies follows from its trail.
        for system in self.systems.iter_mut().filter(|system| system.settings().rides()) {
            if system.listened.union(system.needed).has(EventKind::Death) {
                system.needed.add_trigger(Trigger::Trail);
            }
        }
        self
    }
}

/// A timed change holds for births at its own instant, so a sub-step must end just before it.
fn last_instant_before(change: f64) -> Nanos {
    nanos(change) - 1
}
