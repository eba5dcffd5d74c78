//! The line along the middle of a strip: its particles, a head at the emitter, a tail, and joints between them.

use crate::Particle;
use crate::draw::evaluate::PoolView;
use crate::draw::polygon::{DrawnParticle, dissolved};
use crate::settings::Ribbon;
use crate::sim::Vec3;
use crate::sim::random::Draw;
use crate::sim::strips::Ends;
use crate::sim::time::{Nanos, seconds_f32};
use nalgebra::{Point3, Similarity3, Vector4};

/// A curve is cut into pieces that each turn by at most this many radians.
const LARGEST_TURN: f32 = 0.1;
const MOST_PIECES: f32 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub position: Vec3,
    /// Of length 1.
    pub axis: Vec3,
    /// As the look gives it, until it is made half the width in the world.
    pub size: f32,
    pub color: Vector4<f32>,
    pub frame: f32,
    pub dissolved: f32,
    /// The texture's coordinate along the strip.
    pub along: f32,
}

impl Joint {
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

pub(super) struct Spines<'a> {
    pool: PoolView<'a>,
    ribbon: &'a Ribbon,
    to_world: Similarity3<f32>,
}

impl<'a> Spines<'a> {
    pub fn of(pool: PoolView<'a>, ribbon: &'a Ribbon) -> Self {
        Self { pool, ribbon, to_world: pool.state.local_to_world().unwrap_or_else(Similarity3::identity) }
    }

    /// Replaces `joints` with those of one `strip`, oldest first.
    pub fn build(&self, strip: &[&DrawnParticle], joints: &mut Vec<Joint>) {
        let ends = self.pool.pool.strip_ends.get(strip[0].extras.strip).filter(|_| !self.ribbon.per_release);
        joints.clear();
        joints.extend(strip.iter().map(|particle| self.joint(particle)));
        if self.ribbon.jitter > 0.0 {
            self.jitter(strip, joints);
        }
        if let (Some(ends), Some(newest)) = (ends, strip.last()) {
            joints.extend(self.head(newest, ends));
            let births = strip.iter().map(|particle| particle.who.birth()).chain([ends.head.at]);
            let tail = self.tail(strip[0], ends, joints, births);
            joints.splice(..0, tail);
        }
    }

    fn axis(&self, stored: Vec3) -> Vec3 {
        (self.to_world * stored).try_normalize(0.0).unwrap_or(Vec3::y())
    }

    fn joint(&self, particle: &DrawnParticle) -> Joint {
        Joint {
            position: particle.vertex.position.into(),
            axis: self.axis(particle.extras.direction.into()),
            size: particle.vertex.size,
            color: Vec3::from(particle.vertex.rgb()).push(particle.vertex.opacity),
            frame: particle.frame,
            dissolved: particle.dissolved,
            along: 0.0,
        }
    }

    /// It looks as `model` does at that `age`.
    fn extra_joint(&self, model: &DrawnParticle, age: Nanos, position: Vec3, axis: Vec3) -> Joint {
        let who = model.who;
        let Particle { size, color, .. } = Particle::new(self.pool.state, who, who.birth() + age, position, position);
        let dissolved = dissolved(&self.pool.state.settings().look, seconds_f32(age) / who.life.max(1e-9));
        Joint { position, axis, size, dissolved, color: <[f32; 4]>::from(color).into(), ..self.joint(model) }
    }

    /// Once its emitter has left it, it drifts on as the `newest` particle does.
    fn head(&self, newest: &DrawnParticle, Ends { head, .. }: &Ends) -> Option<Joint> {
        let age = self.pool.state.now() - head.at;
        let position = (self.to_world * Point3::from(head.position)).coords + newest.velocity * seconds_f32(age);
        (head.at > newest.who.birth()).then(|| self.extra_joint(newest, age, position, self.axis(head.axis)))
    }

    /// Goes back from the `oldest` particle towards the one that has died, to where one would die now.
    fn tail(
        &self,
        oldest: &DrawnParticle,
        ends: &Ends,
        joints: &[Joint],
        births: impl Iterator<Item = Nanos>,
    ) -> Option<Joint> {
        let [first, second, rest @ ..] = joints else { return None };
        let birth = oldest.who.birth();
        let mut later = births.skip(1).map(|later| later - birth);
        let gap = later.next()?;
        let now = self.pool.state.now();
        let back = gap.min(oldest.who.death - now).min(birth - ends.start);
        if back <= 0 {
            return None;
        }
        let share = back as f32 / gap as f32;
        // On a parabola through three joints, unless they make a corner.
        let third = rest.first().zip(later.next().filter(|&later| later > gap));
        let third = third
            .filter(|(third, _)| (third.position - second.position).dot(&(second.position - first.position)) >= 0.0);
        let extend = |part: fn(&Joint) -> Vec3| {
            let slope = part(second) - part(first);
            let bend = third.map_or(Vec3::zeros(), |(third, later)| {
                let later = later as f32 / gap as f32;
                ((part(third) - part(second)) / (later - 1.0).max(0.01) - slope) / later
            });
            let is_corner = bend.norm() > 0.6 * slope.norm();
            part(first) - slope * share + if is_corner { Vec3::zeros() } else { bend * share * (share + 1.0) }
        };
        let axis = extend(|joint| joint.axis).try_normalize(1e-6).unwrap_or(first.axis);
        Some(self.extra_joint(oldest, now - birth + back, extend(|joint| joint.position), axis))
    }

    /// A random walk across the strip, which is drawn back to end where it began.
    fn jitter(&self, strip: &[&DrawnParticle], joints: &mut [Joint]) {
        let [first, .., last] = joints else { return };
        let way = (last.position - first.position).try_normalize(0.0).unwrap_or_default();
        let steps = (strip.len() - 1) as f32;
        let step = |particle: &&DrawnParticle| {
            let rng = self.pool.state.salt.rng(particle.who.id);
            let step = Vec3::from_fn(|axis, _| rng.signed(Draw::Jitter, axis));
            step - way * step.dot(&way)
        };
        let drift = strip[1..].iter().map(step).sum::<Vec3>() / steps;
        // Each step has a variance of a third, and the middle has a quarter of their sum.
        let gain = self.ribbon.jitter * self.pool.state.scale() * (12.0 / steps).sqrt();
        let mut offset = Vec3::zeros();
        for (joint, particle) in joints.iter_mut().zip(strip).skip(1) {
            offset += step(particle) - drift;
            joint.position += offset * gain;
        }
    }
}

/// Adds joints on a curve through the given ones. Those on a circle give that circle.
pub(super) fn smooth(joints: &mut Vec<Joint>, has_axis: bool) {
    let chord = |index: usize| joints[index + 1].position - joints[index].position;
    let last = joints.len() - 1;
    let inner_tangent = |index: usize| {
        let [before, after] = [chord(index - 1), chord(index)];
        (before * after.norm_squared() + after * before.norm_squared()).try_normalize(1e-18)
    };
    let mut curve = Vec::with_capacity(2 * joints.len());
    for (index, [from, to]) in joints.array_windows().enumerate() {
        curve.push(*from);
        let length = chord(index).norm();
        let way = chord(index) / length.max(1e-20);
        let given = [index, index + 1].map(|at| (0 < at && at < last).then(|| inner_tangent(at)).flatten());
        let mirrored = |tangent: Option<Vec3>| tangent.map_or(way, |tangent| way * (2.0 * way.dot(&tangent)) - tangent);
        let start = given[0].unwrap_or_else(|| mirrored(given[1]));
        let end = given[1].unwrap_or_else(|| mirrored(given[0]));
        // Where joints are much closer than it is wide, the outline rounds a bend better.
        let bend = if has_axis || length > 0.5 * from.size { (start - way).norm() + (end - way).norm() } else { 0.0 };
        let swing = if has_axis { (to.axis - from.axis).norm() } else { 0.0 };
        let pieces = (bend.max(swing) / LARGEST_TURN).ceil().min(MOST_PIECES);
        let reach = 2.0 * length / (1.0 + (way.dot(&(start + end)) / 2.0).max(0.0));
        for t in (1..pieces as u32).map(|piece| piece as f32 / pieces) {
            let mut joint = from.towards(to, t);
            let leaning = (start * reach - chord(index)) * (1.0 - t) - (end * reach - chord(index)) * t;
            joint.position += leaning * (t * (1.0 - t));
            curve.push(joint);
        }
    }
    curve.push(joints[last]);
    *joints = curve;
}
