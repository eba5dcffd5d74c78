//! The line along the middle of a strip: its particles, a head at the emitter, a tail, and joints between them.

use super::curve;
use super::edges::{Plane, RibbonSurface};
use crate::draw::evaluate::{EvaluatedBlock, PoolView};
use crate::draw::material::PointSize;
use crate::draw::vertex::unpack_color;
use crate::draw::view::ViewConstants;
use crate::sim::Vec3;
use crate::sim::events::Identity;
use crate::sim::pool::optional_attributes::OptionalAttributes;
use crate::sim::pool::strips::{Head, Tail};
use crate::sim::random::Draw;
use crate::sim::simd::{self, BLOCK};
use crate::sim::time::{Nanos, seconds_f32};
use crate::{Facing, Particle, Ribbon};
use nalgebra::{Point3, Similarity3, Vector4};

/// No joint strays farther than so many times the ribbon's `jitter`.
pub(super) const FARTHEST_JITTER: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub position: Vec3,
    /// Of length 1.
    pub axis: Vec3,
    /// Half the width, in the world.
    pub size: f32,
    pub color: Vector4<f32>,
    pub frame: f32,
    pub dissolved: f32,
    /// Rises along the strip: minus the age, until it is made the texture's coordinate.
    pub along: f32,
}

impl Knot {
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from + (to - from) * share;
        let angle = self.axis.dot(&other.axis).clamp(-1.0, 1.0).acos();
        let sideways = (other.axis - self.axis * angle.cos()).try_normalize(1e-6).unwrap_or_default();
        Self {
            position: self.position.lerp(&other.position, share),
            axis: self.axis * (angle * share).cos() + sideways * (angle * share).sin(),
            size: between(self.size, other.size),
            color: self.color.lerp(&other.color, share),
            frame: self.frame,
            dissolved: between(self.dissolved, other.dissolved),
            along: between(self.along, other.along),
        }
    }
}

#[derive(Clone, Copy)]
struct StripParticle {
    identity: Identity,
    optional_attributes: OptionalAttributes,
    velocity: Vec3,
    knot: Knot,
}

/// At this `share` of the life.
fn dissolved(look: &crate::Look, share: f32) -> f32 {
    look.dissolve.as_ref().map_or(0.0, |dissolve| dissolve.amount.at(share))
}

pub(super) struct Spines<'a> {
    pool: PoolView<'a>,
    ribbon: &'a Ribbon,
    camera: &'a ViewConstants,
    surface: RibbonSurface<'a>,
    to_world: Similarity3<f32>,
}

impl<'a> Spines<'a> {
    pub fn of(pool: PoolView<'a>, ribbon: &'a Ribbon, camera: &'a ViewConstants) -> Self {
        let look = &pool.state.settings().look;
        let surface = match look.facing {
            Facing::Axis => RibbonSurface::Swept,
            Facing::Fixed => RibbonSurface::Flat(Plane::with_normal(pool.state.attitude() * Vec3::from(look.axis))),
            Facing::Camera | Facing::Velocity => RibbonSurface::Screen(camera),
        };
        Self {
            pool,
            ribbon,
            camera,
            surface,
            to_world: pool.state.simulation_to_world().unwrap_or_else(Similarity3::identity).cast(),
        }
    }

    /// Visits the spine of each strip, from old to new.
    pub fn for_each(&self, mut visit: impl FnMut(&mut [Knot], RibbonSurface<'_>)) {
        let particles = self.particles();
        let mut order: Vec<&StripParticle> = particles.iter().collect();
        order.sort_by_key(|particle| particle.optional_attributes.strip);
        let are_joined = |older: &&StripParticle, newer: &&StripParticle| {
            older.optional_attributes.strip == newer.optional_attributes.strip
                && (!self.ribbon.per_release || older.identity.birth() == newer.identity.birth())
        };
        let mut joints = Vec::new();
        for strip in order.chunk_by(are_joined) {
            joints.clear();
            joints.extend(strip.iter().map(|particle| particle.knot));
            if self.ribbon.jitter > 0.0 {
                self.jitter(strip, &mut joints);
            }
            if self.ribbon.closed && joints.len() > 2 {
                self.close(&mut joints);
            } else {
                self.add_ends(strip, &mut joints);
            }
            if joints.len() >= 2 {
                visit(&mut joints, self.surface);
            }
        }
    }

    fn smooth(&self, joints: &mut Vec<Knot>) {
        if self.ribbon.smooth && self.ribbon.jitter == 0.0 && joints.len() >= 2 {
            *joints = curve::through(joints, matches!(self.surface, RibbonSurface::Swept));
        }
    }

    /// Its ends meet in the middle of a straight piece, so that they leave no gap.
    fn close(&self, joints: &mut Vec<Knot>) {
        const OVERLAP: usize = 2;
        let count = joints.len();
        let around = (0..=count + 2 * OVERLAP)
            .map(|index| Knot { along: index as f32, ..joints[(index + count - OVERLAP) % count] });
        *joints = around.collect();
        self.smooth(joints);
        joints.retain(|joint| (OVERLAP as f32..(OVERLAP + count) as f32).contains(&joint.along));
        let seam = joints[joints.len() - 1].towards(&joints[0], 0.5);
        joints.insert(0, seam);
        joints.push(seam);
    }

    /// Lengthens it to its emitter, and back to where a particle would die now.
    fn add_ends(&self, strip: &[&StripParticle], joints: &mut Vec<Knot>) {
        let [oldest, newest] = [strip[0], strip[strip.len() - 1]];
        let ends = self.pool.pool.strip_ends.get(oldest.optional_attributes.strip).filter(|_| !self.ribbon.per_release);
        let first = joints[0];
        joints.extend(ends.and_then(|ends| self.head(newest, &ends.head)));
        let tail = ends.and_then(|ends| self.tail(oldest, &ends.tail));
        joints.splice(..0, tail);
        self.smooth(joints);

        let death = -oldest.identity.life;
        let Some(tail) = tail.filter(|tail| tail.along < death && death < first.along) else { return };
        let alive = joints.partition_point(|joint| joint.along <= death).clamp(1, joints.len() - 1);
        let [before, after] = [joints[alive - 1], joints[alive]];
        joints.splice(
            ..alive,
            [before.towards(&after, (death - before.along) / (after.along - before.along).max(1e-12))],
        );
        for joint in joints.iter_mut().take_while(|joint| joint.along < first.along) {
            let look = tail.towards(&first, ((joint.along - death) / (first.along - death)).max(0.0));
            *joint = Knot { position: joint.position, axis: joint.axis, ..look };
        }
    }

    fn in_world(&self, stored: Vec3) -> Vec3 {
        (self.to_world * Point3::from(stored)).coords
    }

    fn half_width(&self, place: Vec3, size: f32) -> f32 {
        self.camera.half_width(PointSize::of(&self.pool.state.settings().look), place, size)
    }

    fn axis(&self, stored: Vec3) -> Vec3 {
        (self.to_world * stored).try_normalize(0.0).unwrap_or(Vec3::y())
    }

    /// Oldest first.
    fn particles(&self) -> Vec<StripParticle> {
        let PoolView { state, pool } = self.pool;
        let mut by_slot = vec![None; pool.lists.span() * BLOCK];
        let mut evaluated = EvaluatedBlock::new();
        for (block, out) in by_slot.chunks_mut(BLOCK).enumerate() {
            self.pool.evaluate(block, self.camera, &mut evaluated).for_each(|lane| {
                let EvaluatedBlock { motions, looks, color, .. } = &evaluated;
                let identity = pool.lives[block].identity(lane, pool.tints.get(block));
                let optional_attributes = pool.optional_attributes(block)[lane];
                let position = simd::get(&motions.position, lane);
                let knot = Knot {
                    position,
                    axis: self.axis(optional_attributes.direction.into()),
                    size: self.half_width(position, looks.size[lane]),
                    color: Vec3::from(unpack_color(color[lane])).push(looks.color[3][lane]),
                    frame: looks.frame[lane],
                    dissolved: dissolved(&state.settings().look, looks.share[lane]),
                    along: seconds_f32(identity.birth() - state.now()),
                };
                let velocity = simd::get(&motions.velocity, lane);
                out[lane] = Some(StripParticle { identity, optional_attributes, velocity, knot });
            });
        }
        pool.lists.walk().filter_map(|slot| by_slot[slot.index()]).collect()
    }

    /// It looks as `model` does at that `age`, or at its death.
    fn extra_joint(&self, model: &StripParticle, age: Nanos, position: Vec3, stored_axis: Vec3) -> Knot {
        let state = self.pool.state;
        let identity = model.identity;
        let Particle { size, color, .. } =
            Particle::new(state, identity, identity.death.min(identity.birth() + age), position, position);
        Knot {
            position,
            axis: self.axis(stored_axis),
            size: self.half_width(position, size),
            color: <[f32; 4]>::from(color).into(),
            frame: model.knot.frame,
            dissolved: dissolved(&state.settings().look, seconds_f32(age) / identity.life.max(1e-9)),
            along: -seconds_f32(age),
        }
    }

    /// Once its emitter has left it, it drifts on as the `newest` particle does.
    fn head(&self, newest: &StripParticle, head: &Head) -> Option<Knot> {
        let age = self.pool.state.now() - head.at;
        let position = self.in_world(head.position) + newest.velocity * seconds_f32(age);
        (head.at > newest.identity.birth()).then(|| self.extra_joint(newest, age, position, head.axis))
    }

    /// The start of a strip has come as far from its place as the `oldest` particle has.
    fn tail(&self, oldest: &StripParticle, tail: &Tail) -> Option<Knot> {
        let now = self.pool.state.now();
        let drift = oldest.knot.position - self.in_world(oldest.optional_attributes.origin.into());
        let (birth, position, axis) = match tail {
            Tail::Start(start) => (start.at, self.in_world(start.position) + drift, start.axis),
            Tail::Dead(dead) => (dead.birth, self.in_world(dead.position(now)), dead.axis),
        };
        (birth < oldest.identity.birth()).then(|| self.extra_joint(oldest, now - birth, position, axis))
    }

    /// A random walk across the strip, which is drawn back to end where it began. It keeps to the strip's own surface,
    /// since steps out of that would be seen as knots.
    fn jitter(&self, strip: &[&StripParticle], joints: &mut Vec<Knot>) {
        let [first, .., last] = joints[..] else { return };
        let way = last.position - first.position;
        let across = |joint: &Knot| match self.surface {
            RibbonSurface::Screen(camera) => camera.to_eye(joint.position).cross(&way),
            RibbonSurface::Flat(plane) => plane.right.cross(&plane.up).cross(&way),
            RibbonSurface::Swept => joint.axis,
        };
        let steps = (strip.len() - 1) as f32;
        let step = |particle: &&StripParticle| self.pool.state.salt.rng(particle.identity.id).signed(Draw::Jitter, 0);
        let drift = strip[1..].iter().map(step).sum::<f32>() / steps;
        // Each step has a variance of a third, and the middle has a quarter of their sum.
        let jitter = self.ribbon.jitter * self.pool.state.scale();
        let gain = jitter * (12.0 / steps).sqrt();
        let mut offset = 0.0;
        let mut kept = vec![first];
        let mut last_kept = first.position;
        for (joint, particle) in joints[..joints.len() - 1].iter().zip(strip).skip(1) {
            offset += gain * (step(particle) - drift);
            // Bends that are closer than it is wide would only blur its edge.
            if [last_kept, last.position].iter().all(|other| (joint.position - other).norm() >= joint.size) {
                last_kept = joint.position;
                let aside = across(joint).try_normalize(0.0).unwrap_or_default();
                let reach = FARTHEST_JITTER * jitter;
                kept.push(Knot { position: joint.position + aside * offset.clamp(-reach, reach), ..*joint });
            }
        }
        kept.push(last);
        *joints = kept;
    }
}
