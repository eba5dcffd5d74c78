//! The line along the middle of a strip: its particles, a head at the emitter, a tail, and joints between them.

use super::curve;
use super::edges::RibbonSurface;
use super::joint::Joint;
use super::particles::{Details, Member, StripParticles};
use crate::draw::evaluate::PoolView;
use crate::draw::vertex::{pack_color, pack_share};
use crate::draw::view::ViewConstants;
use crate::particle_system::lists::Slot;
use crate::sim::Vec3;
use crate::sim::events::Identity;
use crate::sim::pool::strips::{Head, Tail};
use crate::sim::random::Draw;
use crate::sim::time::{Nanos, seconds, seconds_f32};
use crate::{Color, Particle, Ribbon};
use nalgebra::Point3;

/// No joint strays farther than so many times the ribbon's `jitter`.
pub(super) const FARTHEST_JITTER: f32 = 4.0;

/// What the spines of one pool have in common.
pub(super) struct Spines<'a> {
    pub pool: PoolView<'a>,
    pub particles: &'a StripParticles,
    pub surface: RibbonSurface,
    ribbon: &'a Ribbon,
    camera: &'a ViewConstants,
    details: Details<'a>,
}

impl<'a> Spines<'a> {
    pub fn new(
        pool: PoolView<'a>,
        ribbon: &'a Ribbon,
        particles: &'a StripParticles,
        camera: &'a ViewConstants,
    ) -> Self {
        let surface = RibbonSurface::of(pool.state, camera);
        Self { pool, particles, surface, ribbon, camera, details: Details::of(pool, camera) }
    }

    /// Replaces `joints` with the spine of a `strip`, from old to new. `room` is to work in.
    pub fn build(&self, strip: &[Member], room: &mut Vec<Joint>, joints: &mut Vec<Joint>) {
        joints.clear();
        joints.extend(strip.iter().map(|member| *self.particles.joint(member.slot)));
        if self.ribbon.is_anchored_to_world() {
            self.measure(strip, joints);
        }
        if self.ribbon.jitter > 0.0 {
            self.jitter(strip, joints);
        }
        if self.ribbon.closed && joints.len() > 2 && !self.is_cut_short(strip) {
            self.close(room, joints);
        } else {
            self.add_ends(strip, room, joints);
        }
        if self.ribbon.is_anchored_to_world() {
            self.lay_texture_from_start(strip[0], joints);
        } else {
            self.lay_texture_from_head(joints);
        }
    }

    fn identity(&self, slot: Slot) -> Identity {
        self.pool.pool.record(slot).identity
    }

    /// Whether a full pool has dropped a part of its release.
    fn is_cut_short(&self, strip: &[Member]) -> bool {
        let PoolView { state, pool } = self.pool;
        strip.len() < state.batch_size() as usize
            && pool.strip_ends.has_dropped_since(self.identity(strip[0].slot).birth())
    }

    fn smooth(&self, room: &mut Vec<Joint>, joints: &mut Vec<Joint>) {
        if self.ribbon.smooth && self.ribbon.jitter == 0.0 && joints.len() >= 2 {
            curve::smooth(joints, matches!(self.surface, RibbonSurface::Swept), room);
        }
    }

    /// Its ends meet in the middle of a straight piece, so that they leave no gap.
    fn close(&self, room: &mut Vec<Joint>, joints: &mut Vec<Joint>) {
        const OVERLAP: usize = 2;
        let count = joints.len();
        joints.extend_from_within(..=OVERLAP);
        joints.extend_from_within(count - OVERLAP..count);
        joints.rotate_right(OVERLAP);
        joints.iter_mut().enumerate().for_each(|(index, joint)| joint.along = index as f32);
        self.smooth(room, joints);
        joints.retain(|joint| (OVERLAP as f32..(OVERLAP + count) as f32).contains(&joint.along));
        let seam = joints[joints.len() - 1].towards(&joints[0], 0.5);
        joints.insert(0, seam);
        joints.push(seam);
    }

    /// Lengthens it to its emitter, and back to where a particle would die now.
    fn add_ends(&self, strip: &[Member], room: &mut Vec<Joint>, joints: &mut Vec<Joint>) {
        let [oldest, newest] = [strip[0], strip[strip.len() - 1]];
        let ends = self.pool.pool.strip_ends.get(oldest.strip).filter(|_| !self.ribbon.per_release);
        let first = joints[0];
        let last = joints[joints.len() - 1];
        let head = ends.and_then(|ends| {
            let along = last.along + self.distance_from(newest.slot, &ends.head);
            Some(Joint { along, ..self.head(newest.slot, &ends.head)? })
        });
        joints.extend(head);
        let tail = ends.and_then(|ends| {
            let along = -self.distance_from(oldest.slot, &ends.tail.birth);
            Some(Joint { along, ..self.tail(oldest.slot, &ends.tail)? })
        });
        tail.into_iter().for_each(|tail| joints.insert(0, tail));
        self.smooth(room, joints);

        let life = self.identity(oldest.slot).life;
        let Some(tail) = tail.filter(|tail| tail.age > life && life > first.age) else { return };
        let alive = joints.iter().position(|joint| joint.age < life).unwrap_or(0).max(1);
        let [before, after] = [joints[alive - 1], joints[alive]];
        joints[alive - 1] = before.towards(&after, (before.age - life) / (before.age - after.age).max(1e-12));
        joints.drain(..alive - 1);
        for joint in joints.iter_mut().take_while(|joint| joint.age > first.age) {
            let look = tail.towards(&first, ((life - joint.age) / (life - first.age)).max(0.0));
            *joint =
                Joint { position: joint.position, across: joint.across, along: joint.along, age: joint.age, ..look };
        }
    }

    /// How far a particle was born from another place of its emitter, in the world.
    fn distance_from(&self, slot: Slot, other: &Head) -> f32 {
        (self.pool.pool.birth(slot).position - other.position).norm() * self.details.to_world.scaling()
    }

    /// Gives each particle's joint its distance from the oldest, along the places of birth.
    fn measure(&self, strip: &[Member], joints: &mut [Joint]) {
        let mut along = 0.0;
        for ([older, newer], joint) in strip.array_windows().zip(&mut joints[1..]) {
            along += self.distance_from(newer.slot, &self.pool.pool.birth(older.slot));
            joint.along = along;
        }
    }

    /// A place that is stored as the particle in `slot` is.
    fn in_site(&self, slot: Slot, stored: Vec3) -> Vec3 {
        let (parent, _) = self.pool.pool.parent_motion(slot);
        (self.details.to_world * Point3::from(parent + stored)).coords
    }

    /// How far a particle has come from its place of birth.
    fn drift(&self, slot: Slot) -> Vec3 {
        self.particles.joint(slot).place() - self.in_site(slot, self.pool.pool.birth(slot).position)
    }

    /// It looks as the particle `model` does at that `age`, or at its death.
    fn extra_joint(&self, model: Slot, age: Nanos, position: Vec3, stored_axis: Vec3) -> Joint {
        let identity = self.identity(model);
        let Particle { size, color: Color { r, g, b, a }, .. } =
            Particle::new(self.pool.state, identity, identity.death.min(identity.birth() + age), position, position);
        let mut joint = Joint {
            position: position.into(),
            size,
            age: seconds_f32(age),
            color: pack_color([r, g, b]),
            opacity: pack_share(a),
            ..*self.particles.joint(model)
        };
        self.details.add(&mut joint, stored_axis, seconds_f32(age) / identity.life.max(1e-9));
        joint
    }

    /// Once its emitter has left it, it drifts as the `newest` particle has, in proportion to its age.
    fn head(&self, newest: Slot, head: &Head) -> Option<Joint> {
        let PoolView { state, pool } = self.pool;
        let born = pool.birth(newest);
        (head.at > born.at && !pool.strip_ends.lacks_birth(state, &born, head)).then(|| {
            let age = state.now() - head.at;
            let drift = self.drift(newest) * (seconds_f32(age) / seconds_f32(state.now() - born.at));
            self.extra_joint(newest, age, self.in_site(newest, head.position) + drift, head.axis)
        })
    }

    /// The start of a strip has come as far from its place as the `oldest` particle has.
    fn tail(&self, oldest: Slot, tail: &Tail) -> Option<Joint> {
        let PoolView { state, pool } = self.pool;
        let born = pool.birth(oldest);
        let start = &tail.birth;
        (start.at < born.at && !pool.strip_ends.lacks_birth(state, start, &born)).then(|| {
            let drift = if tail.is_dead() { Vec3::zeros() } else { self.drift(oldest) };
            let position = self.in_site(oldest, tail.position(state.now())) + drift;
            self.extra_joint(oldest, state.now() - start.at, position, start.axis)
        })
    }

    /// A random walk across the strip, which is drawn back to end where it began. It keeps to the strip's own surface,
    /// since steps out of that would be seen as knots.
    fn jitter(&self, strip: &[Member], joints: &mut Vec<Joint>) {
        let [first, .., last] = joints[..] else { return };
        let way = last.place() - first.place();
        let across = |joint: &Joint| match &self.surface {
            RibbonSurface::Screen(_) => self.camera.to_eye(joint.place()).cross(&way),
            RibbonSurface::Flat(plane) => plane.normal().cross(&way),
            RibbonSurface::Swept => joint.across.into(),
        };
        let steps = (strip.len() - 1) as f32;
        let step = |member: &Member| self.pool.state.salt.rng(self.identity(member.slot).id).signed(Draw::Jitter, 0);
        let drift = strip[1..].iter().map(step).sum::<f32>() / steps;
        // Each step has a variance of a third, and the middle has a quarter of their sum.
        let jitter = self.ribbon.jitter * self.pool.state.scale();
        let gain = jitter * (12.0 / steps).sqrt();
        let reach = FARTHEST_JITTER * jitter;
        let mut offset = 0.0;
        let mut last_kept = first.place();
        let mut kept = 1;
        for (index, member) in strip.iter().enumerate().take(strip.len() - 1).skip(1) {
            let joint = joints[index];
            offset += gain * (step(member) - drift);
            // Bends that are closer than it is wide would only blur its edge.
            if [last_kept, last.place()].iter().all(|other| (joint.place() - other).norm() >= joint.size) {
                last_kept = joint.place();
                let aside = across(&joint).try_normalize(0.0).unwrap_or_default() * offset.clamp(-reach, reach);
                joints[kept] = Joint { position: (joint.place() + aside).into(), ..joint };
                kept += 1;
            }
        }
        joints.truncate(kept);
        joints.push(last);
    }

    fn scrolled(&self) -> f64 {
        f64::from(self.ribbon.scroll) * seconds(self.pool.state.now())
    }

    /// Tiles are counted from where the strip was begun, so the texture stays where it is.
    fn lay_texture_from_start(&self, oldest: Member, joints: &mut [Joint]) {
        let tile = (self.ribbon.tile.unwrap_or(1.0) * self.pool.state.scale()).max(1e-20);
        let dead_length = self.pool.pool.strip_ends.get(oldest.strip).map_or(0.0, |ends| {
            let to_tail = ends.tail.distance * f64::from(self.details.to_world.scaling());
            to_tail + f64::from(self.distance_from(oldest.slot, &ends.tail.birth))
        });
        let first = (dead_length / f64::from(tile) + self.scrolled()).rem_euclid(1.0) as f32;
        joints.iter_mut().for_each(|joint| joint.along = first + joint.along / tile);
    }

    /// Tiles are counted from the newest end, so the texture goes with the emitter.
    fn lay_texture_from_head(&self, joints: &mut [Joint]) {
        let state = self.pool.state;
        let is_swept = matches!(self.surface, RibbonSurface::Swept);
        let mut length = 0.0;
        let [mut place, mut axis] = [joints[0].place(), joints[0].across.into()];
        for joint in joints.iter_mut() {
            let mut step = (joint.place() - place).norm();
            if is_swept {
                step = step.max((Vec3::from(joint.across) - axis).norm() * joint.size);
                axis = joint.across.into();
            }
            place = joint.place();
            length += step;
            joint.along = length;
        }
        let tiles = 1.0 / self.ribbon.tile.map_or(length, |tile| tile * state.scale()).max(1e-20);
        let scrolled = self.scrolled().rem_euclid(1.0) as f32;
        joints.iter_mut().for_each(|joint| joint.along = 1.0 + (joint.along - length) * tiles + scrolled);
    }
}
