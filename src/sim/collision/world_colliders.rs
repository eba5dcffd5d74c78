//! A world's colliders, as its systems see them during one update.
//!
//! Planes and hollow colliders act everywhere, so each system takes them as it does its own. The others may be
//! thousands. They are in a hierarchy, from which each particle takes the few that it can reach.

use super::SurfaceMaterial;
use super::body::{Body, Form};
use super::broad_phase::BlockSegments;
use crate::asset::bvh::{Aabb, Bounded, Bvh};
use crate::settings::{Collider, ColliderKind};
use crate::sim::Vec3;
use crate::sim::motion::analytic::Segment;
use crate::sim::pool::strips::KeyMap;
use crate::sim::simd::{Mask, largest, length};
use crate::sim::substep::Substep;
use crate::sim::transform::pose::{Affine, InterpolatedTransform};
use nalgebra::{Similarity3, Vector3};
use std::cell::RefCell;
use std::sync::Arc;

/// If no more are near a block, testing all its lanes against each is quicker than a search for each lane.
const FEW: usize = 6;

/// One of them. Its places are about the origin of the whole set.
pub(crate) struct WorldCollider {
    pub id: u64,
    pub settings: Collider,
    /// What its settings are given in.
    pub pose: InterpolatedTransform,
    /// Where its move ends.
    resting: Body,
    /// They hold all of its move.
    bounds: Aabb,
    /// The farthest that any part of it moves.
    stride: f32,
}

impl WorldCollider {
    pub fn new(id: u64, settings: Collider, pose: InterpolatedTransform) -> Arc<Self> {
        let [from, to] = [pose.start(), pose.goal()];
        let material = SurfaceMaterial::of(&settings);
        let resting = Body::new(&settings, material, Some(Similarity3::from_isometry(to, 1.0)), None);
        let end = resting.bounds();
        let arm = (end.max - to.translation.vector.cast()).sup(&(to.translation.vector.cast() - end.min)).norm();
        let drift = (from.translation.vector - to.translation.vector).cast::<f32>();
        let swing = if from.rotation == to.rotation { 0.0 } else { from.rotation.angle_to(&to.rotation) as f32 * arm };
        let bounds = Aabb::around([end.min, end.max, end.min + drift, end.max + drift]).grown(swing);
        Arc::new(Self { id, settings, pose, resting, bounds, stride: drift.norm() + swing })
    }

    /// Whether it can surely do nothing in `region`, which overlaps its bounds.
    fn misses(&self, region: &Aabb) -> bool {
        matches!(&self.resting.form, Form::Triangles(triangles) if self.stride == 0.0 && triangles.misses(region))
    }
}

impl Collider {
    /// Whether it acts only near its place.
    pub(crate) fn is_bounded(&self) -> bool {
        match self.kind {
            ColliderKind::Plane => false,
            ColliderKind::Sphere | ColliderKind::Box => !self.inside,
            ColliderKind::Mesh => true,
        }
    }
}

impl Bounded for Arc<WorldCollider> {
    fn bounds(&self) -> Aabb {
        self.bounds
    }

    fn centre(&self) -> Vec3 {
        self.bounds.min + self.bounds.max
    }
}

/// It never changes. The next one shares the large hierarchy, so that moving one door does not sort a whole town again.
pub(crate) struct WorldColliders {
    /// In the world.
    pub origin: Vector3<f64>,
    pub unbounded: Vec<Arc<WorldCollider>>,
    pub has_bounded: bool,
    pub settled: Arc<Bvh<Arc<WorldCollider>>>,
    /// The ids that have been added, moved or removed since that was made, and those of them that are still there.
    pub changed: KeyMap<()>,
    pub recent: Bvh<Arc<WorldCollider>>,
    /// The farthest that any part of one moves in this update.
    pub stride: f32,
}

impl WorldColliders {
    pub fn stride_of<'a>(colliders: impl Iterator<Item = &'a Arc<WorldCollider>>) -> f32 {
        colliders.map(|collider| collider.stride).fold(0.0, f32::max)
    }

    fn for_each_in<'a>(&'a self, region: &Aabb, mut visit: impl FnMut(&'a WorldCollider)) {
        self.settled.for_each_in(region, |_, collider| {
            if !self.changed.contains_key(&collider.id) {
                visit(collider);
            }
        });
        self.recent.for_each_in(region, |_, collider| visit(collider));
    }
}

/// From simulation space to that of the world's colliders, at both ends of a sub-step.
#[derive(Clone, Copy)]
pub(crate) struct ColliderSearch {
    pub ends: [Affine; 2],
    pub scale: f32,
    /// How much farther than by its own speed something that moves may send a particle, in simulation space.
    pub push: f32,
}

impl ColliderSearch {
    /// Holds all that is within `reach` of a `place`.
    #[inline]
    fn region(&self, place: Vec3, reach: f32) -> Aabb {
        let [from, to] = self.ends.map(|to_colliders| to_colliders.point(place));
        // Well over the skin, and the rounding.
        let slack = 2e-5 * (1.0 + largest(from) + largest(place) * self.scale);
        Aabb::around([from, to]).grown((reach + self.push) * self.scale + slack)
    }

    /// Holds a `segment` for so much `time`, whichever way it bounces.
    #[inline]
    fn around(&self, segment: &Segment, time: f32) -> Aabb {
        self.region(segment.position, time * (length(segment.velocity) + 0.5 * time * length(segment.acceleration)))
    }
}

thread_local! {
    static NEARBY: RefCell<Vec<Body>> = RefCell::default();
}

impl Substep<'_> {
    fn search(&self) -> Option<(&ColliderSearch, &WorldColliders)> {
        self.search.zip(self.state.world_colliders.as_deref())
    }

    /// Gives `work` all bodies that a `segment` may meet within `time`: the system's own, and then the world's.
    pub(super) fn with_bodies_near<R>(&self, segment: &Segment, time: f32, work: impl FnOnce(&[Body]) -> R) -> R {
        let Some((search, colliders)) = self.search() else { return work(self.bodies) };
        NEARBY.with_borrow_mut(|bodies| {
            bodies.extend_from_slice(self.bodies);
            let region = search.around(segment, time);
            colliders
                .for_each_in(&region, |collider| bodies.push(self.state.body_of_world(collider, self.from..self.to)));
            let result = work(bodies);
            bodies.clear();
            result
        })
    }

    /// Those of `present` that may touch one of the world's bounded colliders. As [`BlockSegments::near_bodies`].
    pub fn near_world(&self, segments: &BlockSegments<'_>, present: Mask, deflected: Mask) -> Mask {
        let Some((search, colliders)) = self.search().filter(|_| !present.is_empty()) else { return Mask::default() };
        let (centre, radius) = segments.reach(present);
        let mut found = [None; FEW];
        let mut count = 0;
        colliders.for_each_in(&search.region(centre, radius), |collider| {
            found.get_mut(count).into_iter().for_each(|place| *place = Some(collider));
            count += 1;
        });
        if count <= FEW && search.push == 0.0 {
            let near = |collider: &WorldCollider| {
                let body = self.state.body_of_world(collider, self.from..self.to);
                segments.near_bodies(&[body], present, deflected, self.seconds())
            };
            return found.into_iter().flatten().map(near).fold(Mask::default(), Mask::or);
        }
        let mut near = Mask::default();
        present.for_each(|lane| {
            let region = search.around(&segments.segment(lane), segments.steps.time[lane]);
            colliders.for_each_in(&region, |collider| {
                if !near.contains(lane) && !collider.misses(&region) {
                    near.insert(lane);
                }
            });
        });
        near
    }
}
