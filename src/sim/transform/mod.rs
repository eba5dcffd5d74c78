//! Where an emitter is in the world, at any instant.
//!
//! An emitter sits on its owner, and the owner is a part of an instance. [`EmitterTransform`] holds both.
//!
//! | Space | Is |
//! |---|---|
//! | local | the owner's. `emitter.position` is given in it |
//! | effect | the instance's. Objects, forces and colliders are given in it |
//! | site | the world's, but for a [floating origin](site). Events are given in it |
//! | simulation | the one that particles are stored in: the site, or local space for `space = "local"` |
//!
//! A system in local space is simulated as if its owner and its instance stood at the origin. Whoever reads its
//! particles or its events takes them into the world. Under `space = "parent"`, each particle is stored about its own
//! parent: see [`riders`](super::sub_emitters::riders).

pub(crate) mod followed;
pub(crate) mod owner;
pub(crate) mod pose;
pub(crate) mod site;

use super::Vec3;
use super::events::RawEvent;
use super::pool::Motions;
use super::time::{NEVER, Nanos, seconds};
use crate::particle_system::emitter::EmitterState;
use crate::particle_system::launch::aim;
use nalgebra::{Matrix3, Point3, Rotation3, Similarity3, Vector3};
use owner::Owner;
use pose::{Affine, InterpolatedTransform, vector};
use std::ops::Range;

/// A velocity is taken over this long before and after its instant.
const MOMENT: Nanos = 50_000;
/// So far from a jump, rounding cannot put an instant on its other side.
pub(crate) const CLEAR_OF_JUMP: Nanos = 200;

/// What carries one emitter.
#[derive(Clone, Debug, Default)]
pub(crate) struct EmitterTransform {
    /// From the effect's space to the site.
    pub instance: InterpolatedTransform,
    /// From local space to the effect's.
    pub owner: Option<Owner>,
}

impl EmitterTransform {
    pub fn local_to_site(&self, at: Nanos) -> Similarity3<f64> {
        let instance = self.instance.at(at);
        self.owner.as_ref().map_or(instance, |owner| instance * owner.pose(at))
    }

    /// Whether the caller is moving it, so that its path is not known past this update.
    pub fn is_being_moved(&self) -> bool {
        self.instance.is_moving() || self.owner.as_ref().is_some_and(Owner::is_being_moved)
    }

    /// The first instant after `after` at which the owner's path starts again somewhere else.
    pub fn next_jump(&self, after: Nanos) -> Nanos {
        self.owner.as_ref().map_or(NEVER, |owner| owner.next_jump(after))
    }

    /// The velocity of a `place` that moves with the owner. A jump gives it none.
    fn velocity_of(&self, at: Nanos, place: impl Fn(Nanos) -> Point3<f64>) -> Vector3<f64> {
        let [before, after] = match self.next_jump(at - MOMENT) {
            jump if jump <= at => [jump + CLEAR_OF_JUMP, jump + MOMENT],
            jump if jump <= at + MOMENT => [jump - MOMENT, jump - CLEAR_OF_JUMP],
            _ => [at - MOMENT, at + MOMENT],
        };
        (place(after) - place(before)) / seconds(after - before)
    }

    /// The velocity in the world of a point that rests in local space.
    fn velocity_at(&self, at: Nanos, point: Point3<f64>) -> Vector3<f64> {
        self.velocity_of(at, |at| self.local_to_site(at) * point)
    }
}

/// Where an emitter is at one instant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EmitterFrame {
    pub origin: Vec3,
    /// Turns and scales both the place on the shape and the launch.
    pub rotation: Matrix3<f32>,
    /// A factor on the launch alone.
    pub speed: f32,
    /// What particles inherit.
    pub velocity: Vec3,
}

impl EmitterFrame {
    /// Takes `lanes` of `motions` from the emitter's own space into the simulation's.
    #[inline(always)]
    pub(crate) fn apply(&self, motions: &mut Motions, lanes: Range<usize>) {
        Affine { matrix: self.rotation, translation: self.origin }.transform(&mut motions.position, lanes.clone());
        let matrix = self.rotation.map(|entry| entry * self.speed);
        Affine { matrix, translation: self.velocity }.transform(&mut motions.velocity, lanes);
    }
}

/// The emitter, in simulation space.
impl EmitterState {
    /// Its place, orientation and motion at an instant.
    pub fn frame(&self, at: Nanos) -> EmitterFrame {
        if let Some(frame) = self.environment.resting_frame {
            return frame;
        }
        let carrier = self.local_to_simulation(at);
        let mut velocity = Vec3::zeros();
        if self.emitter().inherit_velocity != 0.0 {
            let own = self.transform.velocity_of(at, |at| self.origin(at));
            velocity = (own * f64::from(self.emitter().inherit_velocity)).cap_magnitude(1e6).cast();
        }
        // The box of `forces.wrap` does not turn, and a shape that did would not fill it evenly.
        let turned = if self.wraps() { Similarity3::from_scaling(carrier.scaling()) } else { carrier };
        EmitterFrame {
            origin: (carrier * self.local_position(at)).coords.cast(),
            rotation: Affine::from(turned).matrix * self.twist(at),
            speed: self.parameters.speed,
            velocity,
        }
    }

    /// The frame of a sub-emitter whose parent particle rests at the origin. Its owner plays no part.
    pub fn frame_on_parent(&self, at: Nanos) -> EmitterFrame {
        let mut origin = Vec3::from(self.emitter().position);
        let mut rotation = self.twist(at);
        if let Some(Affine { matrix, .. }) = self.effect_to_simulation(at).map(Affine::from) {
            origin = matrix * origin;
            rotation = matrix * rotation;
        }
        EmitterFrame { origin, rotation, speed: 1.0, velocity: Vec3::zeros() }
    }

    /// Whether [`Self::frame`] may differ from one instant of a sub-step to the next.
    pub fn is_moving(&self) -> bool {
        let is_carried = self.transform.owner.is_some() || self.transform.instance.is_moving();
        (is_carried && !self.is_local())
            || self.emitter().twist_speed != 0.0
            || self.timeline.as_ref().is_some_and(|timeline| timeline.is_moving())
    }

    pub fn origin(&self, at: Nanos) -> Point3<f64> {
        self.local_to_simulation(at) * self.local_position(at)
    }

    /// How far it is in the world at the end of `time` from where it was at its start. A jump at either end is left out.
    pub fn distance(&self, time: Range<Nanos>) -> f64 {
        let is_jump = |at: Nanos| self.transform.next_jump(at - 1) == at;
        let start = time.start + if is_jump(time.start) { CLEAR_OF_JUMP } else { 0 };
        let end = time.end - if is_jump(time.end) { CLEAR_OF_JUMP } else { 0 };
        let length = time.end - time.start;
        // What is left out is made up for, and a nanosecond more, so that a batch which is due at the jump is not lost.
        let factor = if end - start < length { (length + 1) as f64 / (end - start) as f64 } else { 1.0 };
        let in_site = |at: Nanos| self.transform.local_to_site(at) * self.local_position(at);
        if start < end { (in_site(end) - in_site(start)).norm() * factor } else { 0.0 }
    }

    /// None where the two spaces are the same.
    pub fn effect_to_simulation(&self, at: Nanos) -> Option<Similarity3<f64>> {
        let instance = &self.transform.instance;
        (!self.is_local() && !instance.is_identity()).then(|| self.about_parent(instance.at(at)))
    }

    /// For a rider, the origin is its parent, wherever the instance is.
    fn about_parent(&self, mut transform: Similarity3<f64>) -> Similarity3<f64> {
        if self.settings().rides() {
            transform.isometry.translation.vector = Vector3::zeros();
        }
        transform
    }

    fn local_to_simulation(&self, at: Nanos) -> Similarity3<f64> {
        if self.is_local() { Similarity3::identity() } else { self.about_parent(self.transform.local_to_site(at)) }
    }

    fn local_position(&self, at: Nanos) -> Point3<f64> {
        let settings = self.settings();
        vector(self.timeline.as_ref().map_or(settings.emitter.position, |timeline| timeline.position(settings, at)))
            .into()
    }

    /// Tutorial A's third angle, about the emitter's own axis.
    fn twist(&self, at: Nanos) -> Matrix3<f32> {
        let degrees = f64::from(self.emitter().twist) + f64::from(self.emitter().twist_speed) * seconds(at);
        if degrees == 0.0 {
            return Matrix3::identity();
        }
        let [alpha, beta] = self.emitter().angles;
        Rotation3::new(aim(alpha, beta) * (degrees % 360.0).to_radians() as f32).into_inner()
    }
}

/// Its particles, between simulation space and the world.
impl EmitterState {
    #[inline(always)]
    pub fn is_local(&self) -> bool {
        self.compiled.is_local
    }

    /// As it is now. None where the two spaces are the same.
    #[inline(always)]
    pub fn simulation_to_world(&self) -> Option<Similarity3<f64>> {
        match (self.is_local(), self.site.is_the_world()) {
            (false, true) => None,
            (false, false) => Some(Similarity3::from_isometry(self.site.to_world(), 1.0)),
            (true, _) => Some(self.site.to_world() * self.transform.local_to_site(self.now())),
        }
    }

    /// Where the emitter is now.
    pub fn place_in_world(&self) -> Vec3 {
        self.site.point(match self.environment.resting_frame.filter(|_| !self.is_local() && !self.settings().rides()) {
            Some(frame) => frame.origin,
            None => (self.transform.local_to_site(self.now()) * self.local_position(self.now())).coords.cast(),
        })
    }

    /// What turns the look's axis: the instance, and in local space the owner too.
    pub fn attitude(&self) -> Rotation3<f32> {
        let now = self.now();
        let carrier = if self.is_local() { self.transform.local_to_site(now) } else { self.transform.instance.at(now) };
        (self.site.to_world().rotation * carrier.isometry.rotation).cast().into()
    }

    /// Takes the first `count` of a block into the world, as they are now. Their velocities are only turned and scaled,
    /// so particles that rest on a moving owner draw no streaks.
    #[inline(always)]
    pub fn block_to_world(&self, motions: &mut Motions, count: usize) {
        if let Some(to_world) = self.simulation_to_world().map(Affine::from) {
            to_world.transform(&mut motions.position, 0..count);
            Affine { translation: Vec3::zeros(), ..to_world }.transform(&mut motions.velocity, 0..count);
        }
    }

    /// Takes a stored place and velocity into the site. The velocity gains that of the space itself.
    #[inline(always)]
    pub fn particle_to_site(&self, at: Nanos, position: &mut Vec3, velocity: &mut Vec3) {
        if self.is_local() {
            let to_site = self.transform.local_to_site(at);
            let place = Point3::from(position.cast());
            *position = (to_site * place).coords.cast();
            *velocity = (to_site * velocity.cast::<f64>() + self.transform.velocity_at(at, place)).cast();
        }
    }

    /// The reverse.
    #[inline(always)]
    pub fn particle_from_site(&self, at: Nanos, position: &mut Vec3, velocity: &mut Vec3) {
        if self.is_local() {
            let to_local = self.transform.local_to_site(at).inverse();
            let place = to_local * Point3::from(position.cast());
            *position = place.coords.cast();
            *velocity = (to_local * (velocity.cast() - self.transform.velocity_at(at, place))).cast();
        }
    }

    pub fn events_to_site(&self, events: &mut [RawEvent]) {
        events.iter_mut().for_each(|event| self.particle_to_site(event.at, &mut event.position, &mut event.velocity));
    }
}
