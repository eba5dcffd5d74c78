//! Takes a system's colliders and its world's into simulation space, and finds how they move.

use super::body::{Body, Form, RigidMotion};
use super::world_colliders::{ColliderSearch, WorldCollider};
use super::{Primitive, SurfaceMaterial};
use crate::particle_system::emitter::EmitterState;
use crate::settings::Collider;
use crate::sim::time::{Nanos, seconds};
use nalgebra::{Similarity3, Translation3};
use std::ops::Range;

/// Whose settings a collider is part of.
#[derive(Clone, Copy)]
enum Source<'a> {
    Effect(&'a Collider),
    World(&'a WorldCollider),
}

impl<'a> Source<'a> {
    fn settings(self) -> &'a Collider {
        match self {
            Self::Effect(collider) => collider,
            Self::World(collider) => &collider.settings,
        }
    }

    /// Whether it is followed through a sub-step. A plane or a sphere with no object is put at its end instead, and
    /// pushes out what it has covered.
    fn is_swept(self) -> bool {
        self.settings().has_triangles() || self.settings().object.is_some()
    }
}

impl EmitterState {
    /// Fills in the environment's colliders, as if they rested where they are at an instant.
    pub fn place_colliders(&mut self, at: Nanos) {
        let mut colliders = std::mem::take(&mut self.environment.colliders);
        colliders.clear();
        let primitive =
            |source: Source<'_>| Primitive::new(source.settings(), self.material(source), self.placement(source, at));
        colliders.extend(self.all_colliders().filter(|source| !source.is_swept()).map(primitive));
        let world = self.world_colliders.as_deref();
        let has_bodies = self.all_colliders().count() > colliders.len() || world.is_some_and(|world| world.has_bounded);

        // In local space it is the world that moves, from each sub-step to the next.
        let sees_the_world_move = world.is_some_and(|world| self.is_local() || world.stride > 0.0);
        let follows_an_object = self.settings().colliders.iter().any(|collider| collider.object.is_some());
        let may_move = has_bodies && (follows_an_object || sees_the_world_move || self.transform.instance.is_moving());
        self.environment.colliders = colliders;
        self.environment.bodies_may_move = may_move;
        self.environment.is_fresh &= !sees_the_world_move && !may_move;
        self.environment.bodies.clear();
        self.environment.search = None;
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
        bodies.extend(
            self.all_colliders().filter(|source| source.is_swept()).map(|source| self.body(source, span.clone())),
        );
        if let Some(world) = self.world_colliders.as_deref().filter(|world| world.has_bounded) {
            let ends = [span.start, span.end].map(|at| self.world_colliders_to_simulation(at).inverse());
            let scale = ends[0].scaling() as f32;
            let drifts = bodies.iter().filter_map(|body| body.motion).map(|motion| motion.velocity.norm());
            let drift = (drifts.fold(0.0, f64::max) * seconds(span.end - span.start)) as f32;
            let search =
                ColliderSearch { ends: ends.map(Into::into), scale, push: 2.0 * (drift + world.stride / scale) };
            self.environment.search = Some(search);
        }
        self.environment.bodies = bodies;
    }

    pub(super) fn body_of_world(&self, collider: &WorldCollider, span: Range<Nanos>) -> Body {
        self.body(Source::World(collider), span)
    }

    fn body(&self, source: Source<'_>, span: Range<Nanos>) -> Body {
        let [start, end] = [span.start, span.end].map(|at| self.placement(source, at));
        let sweep = start.zip(end).filter(|_| !self.jumps(source, &span));
        let motion = sweep.and_then(|(start, end)| RigidMotion::between(&start, &end, seconds(span.end - span.start)));
        Body::new(source.settings(), self.material(source), if motion.is_some() { start } else { end }, motion)
    }

    /// But for the world's bounded ones.
    fn all_colliders(&self) -> impl Iterator<Item = Source<'_>> {
        let of_world = self.world_colliders.iter().flat_map(|world| &world.unbounded);
        self.settings().colliders.iter().map(Source::Effect).chain(of_world.map(|collider| Source::World(collider)))
    }

    fn material(&self, source: Source<'_>) -> SurfaceMaterial {
        match source {
            Source::Effect(collider) => SurfaceMaterial::of(collider),
            Source::World(collider) => SurfaceMaterial::in_level(&collider.settings, &self.settings().level),
        }
    }

    /// From the space of a collider's settings to the simulation's. None where they are the same.
    fn placement(&self, source: Source<'_>, at: Nanos) -> Option<Similarity3<f64>> {
        match source {
            Source::Effect(Collider { object: None, .. }) => self.effect_to_simulation(at),
            Source::Effect(Collider { object: Some(name), .. }) => {
                Some(self.effect_to_simulation(at).unwrap_or_else(Similarity3::identity) * self.object_pose(name, at))
            }
            Source::World(&WorldCollider { mut pose, .. }) => {
                let Range { start, end } = self.update_span;
                pose.begin_update(start, end);
                Some(self.world_colliders_to_simulation(at) * pose.pose(at.clamp(start, end)))
            }
        }
    }

    fn world_colliders_to_simulation(&self, at: Nanos) -> Similarity3<f64> {
        let origin = self.world_colliders.as_ref().map(|world| world.origin).unwrap_or_default();
        let to_site = Similarity3::from_isometry(self.site.to_world().inverse() * Translation3::from(origin), 1.0);
        if self.is_local() { self.transform.local_to_site(at).inverse() * to_site } else { to_site }
    }

    /// Whether a path that moves the collider jumps. That sweeps nothing up on the way.
    fn jumps(&self, source: Source<'_>, span: &Range<Nanos>) -> bool {
        let object = self.followed.iter().find(|object| Some(&*object.name) == source.settings().object.as_deref());
        let is_seen_from_owner = self.is_local() && (object.is_some() || matches!(source, Source::World(_)));
        let owner = self.transform.owner.as_ref().filter(|_| is_seen_from_owner);
        let mut paths = object.map(|object| &object.motion).into_iter().chain(owner);
        paths.any(|path| path.jumps_before(span.start) != path.jumps_before(span.end))
    }
}
