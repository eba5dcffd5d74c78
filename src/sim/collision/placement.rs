//! Takes a system's colliders and its world's into simulation space, and finds how they move.

use super::Primitive;
use super::body::{Body, Form, RigidMotion};
use crate::particle_system::emitter::EmitterState;
use crate::settings::Collider;
use crate::sim::time::{Nanos, seconds};
use nalgebra::Similarity3;
use std::ops::Range;

/// Whose settings a collider is part of.
#[derive(Clone, Copy)]
enum Source {
    Effect,
    World,
}

impl EmitterState {
    /// Fills in the environment's colliders, as if they rested where they are at an instant.
    pub fn place_colliders(&mut self, at: Nanos) {
        let mut colliders = std::mem::take(&mut self.environment.colliders);
        colliders.clear();
        let primitives = self.all_colliders().filter(|(collider, _)| !is_swept(collider));
        colliders.extend(
            primitives.map(|(collider, source)| Primitive::new(collider, self.placement(collider, source, at))),
        );
        let has_bodies = self.all_colliders().count() > colliders.len();
        self.environment.colliders = colliders;

        // In local space it is the world that moves, from each sub-step to the next.
        let sees_the_world_move = self.is_local() && self.world_colliders.is_some();
        let follows_an_object = self.settings().colliders.iter().any(|collider| collider.object.is_some());
        let may_move = has_bodies && (follows_an_object || sees_the_world_move || self.transform.instance.is_moving());
        self.environment.bodies_may_move = may_move;
        self.environment.is_fresh &= !sees_the_world_move && !may_move;
        self.environment.bodies.clear();
        if has_bodies {
            self.place_bodies(at..at);
        }
    }

    /// Fills in the environment's bodies, with their motion during a sub-step.
    pub fn place_bodies(&mut self, span: Range<Nanos>) {
        let mut bodies = std::mem::take(&mut self.environment.bodies);
        bodies.clear();
        bodies.extend(self.environment.colliders.iter().map(|&primitive| Body {
            form: Form::Primitive(primitive),
            material: primitive.material,
            motion: None,
        }));
        for (collider, source) in self.all_colliders().filter(|(collider, _)| is_swept(collider)) {
            let [start, end] = [span.start, span.end].map(|at| self.placement(collider, source, at));
            let sweep = start.zip(end).filter(|_| !self.jumps(collider, source, &span));
            let motion =
                sweep.and_then(|(start, end)| RigidMotion::between(&start, &end, seconds(span.end - span.start)));
            bodies.push(Body::new(collider, if motion.is_some() { start } else { end }, motion));
        }
        self.environment.bodies = bodies;
    }

    fn all_colliders(&self) -> impl Iterator<Item = (&Collider, Source)> {
        let own = self.settings().colliders.iter().map(|collider| (collider, Source::Effect));
        own.chain(self.world_colliders.as_deref().unwrap_or_default().iter().map(|collider| (collider, Source::World)))
    }

    /// From the space of a collider's settings to the simulation's. None where they are the same.
    fn placement(&self, collider: &Collider, source: Source, at: Nanos) -> Option<Similarity3<f64>> {
        match (source, &collider.object) {
            (Source::Effect, None) => self.effect_to_simulation(at),
            (Source::Effect, Some(name)) => {
                Some(self.effect_to_simulation(at).unwrap_or_else(Similarity3::identity) * self.object_pose(name, at))
            }
            (Source::World, _) => {
                let local = if self.is_local() { self.transform.local_to_site(at) } else { Similarity3::identity() };
                Some((self.site.to_world() * local).inverse())
            }
        }
    }

    /// Whether a path that moves the collider jumps. That sweeps nothing up on the way.
    fn jumps(&self, collider: &Collider, source: Source, span: &Range<Nanos>) -> bool {
        let object = self.followed.iter().find(|object| Some(&*object.name) == collider.object.as_deref());
        let is_seen_from_owner = self.is_local() && (object.is_some() || matches!(source, Source::World));
        let owner = self.transform.owner.as_ref().filter(|_| is_seen_from_owner);
        let mut paths = object.map(|object| &object.motion).into_iter().chain(owner);
        paths.any(|path| path.jumps_before(span.start) != path.jumps_before(span.end))
    }
}

/// Whether it is followed through a sub-step. A plane or a sphere with no object is put at its end instead, and
/// pushes out what it has covered.
fn is_swept(collider: &Collider) -> bool {
    collider.has_triangles() || collider.object.is_some()
}
