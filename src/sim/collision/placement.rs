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
        colliders.extend(primitives.map(|(collider, source)| Primitive::new(collider, self.placement(source, at))));
        let has_bodies = self.all_colliders().count() > colliders.len();
        self.environment.colliders = colliders;

        // In local space it is the world that moves, from each sub-step to the next.
        let sees_the_world_move = self.is_local() && self.world_colliders.is_some();
        let may_move = has_bodies && (sees_the_world_move || self.transform.instance.is_moving());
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
            let [start, end] = [span.start, span.end].map(|at| self.placement(source, at));
            let sweep = start.zip(end).filter(|_| !self.jumps(source, &span));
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
    fn placement(&self, source: Source, at: Nanos) -> Option<Similarity3<f64>> {
        match source {
            Source::Effect => self.effect_to_simulation(at),
            Source::World => self.is_local().then(|| self.transform.local_to_world(at).inverse()),
        }
    }

    /// Whether a path starts again somewhere else. That sweeps nothing up on the way.
    fn jumps(&self, source: Source, span: &Range<Nanos>) -> bool {
        matches!(source, Source::World) && self.transform.next_jump(span.start - 1) <= span.end
    }
}

/// Whether it is followed through a sub-step. A plane or a sphere can be put at its end instead, since it pushes out what
/// it has covered.
fn is_swept(collider: &Collider) -> bool {
    collider.has_triangles()
}
