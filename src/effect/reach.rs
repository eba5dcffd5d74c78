//! How far from an instance anything of it can ever be, as its settings tell. It errs on the far side.

use super::Instance;
use crate::settings::TweenTarget;
use crate::sim::Vec3;
use crate::sim::transform::owner::Owner;
use crate::{Collider, Emitter, Forces, Launch, Object, Response, Shape, ShapeKind, SystemSettings, Tween};
use std::cell::RefCell;

/// Turbulence is a sum of waves, which do not keep to so many times their root mean square.
const TURBULENCE_PEAK: f32 = 3.0;
/// A smooth path may swing so much farther out than its keyframes.
const OVERSHOOT: f32 = 1.5;

/// The most distance from the effect's origin, and the most speed.
#[derive(Clone, Copy, Default)]
struct Reach {
    distance: f32,
    speed: f32,
}

impl Reach {
    fn or(self, other: Self) -> Self {
        Self { distance: self.distance.max(other.distance), speed: self.speed.max(other.speed) }
    }
}

fn norm(vector: [f32; 3]) -> f32 {
    Vec3::from(vector).norm()
}

fn most(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

impl Instance {
    /// In the world's units, while it stands still. It is infinite if there is no telling.
    pub(super) fn reach(&self) -> f32 {
        thread_local! {
            static SYSTEMS: RefCell<Vec<Reach>> = RefCell::default();
        }
        let objects = self.owners.iter().map(of_object).fold(Reach::default(), Reach::or);
        let solids = self.effect.objects.iter().filter_map(|it| Some(it.size * it.mesh.as_ref()?.data.reach));
        let mut farthest = objects.distance + most(solids);
        SYSTEMS.with_borrow_mut(|systems| {
            systems.resize(self.systems.len(), Reach::default());
            for &index in &self.effect.graph.order {
                let state = &self.systems[index].state;
                let parents = self.effect.graph.parents[index].iter().map(|&parent| systems[parent]);
                let own = of_system(state.settings(), parents.reduce(Reach::or), objects, self.parameters.speed);
                let look = &state.settings().look;
                let size = if look.point_size.is_some() { 0.0 } else { state.largest_size() / state.scale() };
                let streak = if look.stretch > 0.0 { look.stretch * own.speed } else { 0.0 };
                farthest = farthest.max(own.distance + 2.0 * size + streak);
                systems[index] = own;
            }
        });
        farthest * self.transform.scale
    }
}

fn of_object(owner: &Owner) -> Reach {
    let object: &Object = match owner {
        Owner::Scripted(object) => object,
        Owner::Driven(pose) => return Reach { distance: pose.goal().translation.vector.norm() as f32, speed: 0.0 },
    };
    let path = OVERSHOOT * most(object.path.iter().map(|waypoint| norm(waypoint.position)));
    let drifts = object.velocity != [0.0; 3];
    let moves = drifts || object.spin != [0.0; 3] || !object.path.is_empty();
    Reach {
        distance: if drifts { f32::INFINITY } else { norm(object.position) + path },
        speed: if moves { f32::INFINITY } else { 0.0 },
    }
}

fn of_system(system: &SystemSettings, parents: Option<Reach>, objects: Reach, speed_factor: f32) -> Reach {
    let is_batted = system.colliders.iter().any(|it| it.object.is_some() && it.response != Response::Die);
    let batted = if is_batted { objects.speed } else { 0.0 };
    let start = |emitter: &Emitter| {
        let is_carried = emitter.owner.is_some() || emitter.shape.end_object().is_some();
        let carrier = parents.unwrap_or_default().or(if is_carried { objects } else { Reach::default() });
        let extent = of_shape(&emitter.shape);
        let along =
            (emitter.speed.abs() + emitter.speed_noise) * if emitter.launch == Launch::Burst { extent } else { 1.0 };
        let own = along + norm(emitter.velocity) + norm(emitter.velocity_noise) + emitter.swirl.abs();
        let inherited =
            if emitter.inherit_velocity == 0.0 { 0.0 } else { emitter.inherit_velocity.abs() * carrier.speed };
        Reach {
            distance: carrier.distance + norm(emitter.position) + extent,
            speed: own * speed_factor.max(1.0) + inherited + batted,
        }
    };
    // A particle may be born under one timed change and fly under another.
    let largest = |measure: &dyn Fn(&Emitter, &Forces) -> f32| {
        system.most_of_stages(|it, forces| measure(it, forces).into()) as f32
    };
    let speed = largest(&|emitter, _| start(emitter).speed);
    let life = system.most(Emitter::longest_life) as f32;
    let stages = (1 + system.changes.len().min(1)) as f32;
    let flight = stages * largest(&|_, forces| in_flight(forces, speed, life).distance);
    let pushed = most(system.colliders.iter().map(|collider| of_collider(collider, objects)));
    Reach {
        distance: largest(&|emitter, _| start(emitter).distance) + flight + pushed,
        speed: largest(&|_, forces| in_flight(forces, speed, life).speed)
            + parents.filter(|_| system.rides()).map_or(0.0, |it| it.speed),
    }
}

fn of_shape(shape: &Shape) -> f32 {
    let own = match shape.kind {
        ShapeKind::Point => 0.0,
        ShapeKind::Line | ShapeKind::Box => Vec3::from(shape.min).abs().sup(&Vec3::from(shape.max).abs()).norm(),
        ShapeKind::Sphere | ShapeKind::Disc | ShapeKind::Ring => shape.radius,
        ShapeKind::Cone | ShapeKind::Cylinder => shape.radius.hypot(shape.height),
        ShapeKind::Mask => shape.radius.hypot(shape.radius),
        ShapeKind::Outline => most(shape.points.iter().copied().map(norm)),
        ShapeKind::Mesh => shape.mesh.data.radius * shape.mesh.data.reach,
    };
    own * most(shape.scale.into_iter())
}

/// How far it may put a particle that is on its wrong side.
fn of_collider(collider: &Collider, objects: Reach) -> f32 {
    let carrier = if collider.object.is_some() { objects.distance } else { 0.0 };
    carrier + norm(collider.point) + collider.radius.max(norm(collider.size))
}

/// From the place of birth, for a particle that sets off at this `speed`.
fn in_flight(forces: &Forces, speed: f32, life: f32) -> Reach {
    let vortices = forces.vortices.iter().map(|it| it.strength.abs() + it.pull.abs() + it.lift.abs());
    // The pull is strongest at the radius over √2.
    let attractors = forces.attractors.iter().map(|it| 0.385 * it.strength.abs() / it.radius.powi(2));
    let acceleration = norm(forces.gravity)
        + forces.drag * norm(forces.wind)
        + TURBULENCE_PEAK * forces.turbulence.strength.abs()
        + (forces.radial.abs() + forces.radial_noise + forces.tangential.abs() + forces.tangential_noise)
        + vortices.chain(attractors).sum::<f32>();
    let coasting = life.min(1.0 / forces.drag);
    let factor = forces.speed_by_age.as_ref().map_or(1.0, |curve| curve.most().max(1.0));
    let steering = [&forces.steering.speed, &forces.steering.x, &forces.steering.y].into_iter().flatten();
    let steered: f32 =
        steering.map(|tween: &Tween| tween.range(TweenTarget::Sum)).map(|it| it.start().abs().max(*it.end())).sum();
    let limit = forces.max_speed.unwrap_or(f32::INFINITY);
    let distance = factor * (speed * coasting + acceleration * life * coasting.min(0.5 * life) + steered * life);
    let (radius, around) = forces.orbit.as_ref().map_or((0.0, 0.0), |orbit| {
        let radius =
            orbit.radius.abs() + orbit.radius_noise + orbit.end_radius.map_or(0.0, f32::abs) + orbit.end_radius_noise;
        (radius, radius * ((orbit.speed.abs() + orbit.speed_noise).to_radians() + 1.0 / life))
    });
    let wrapped = forces.wrap.as_ref().map(|wrap| norm(wrap.min) + norm(wrap.max));
    Reach {
        distance: wrapped.unwrap_or(distance.min(limit * life) + 3.0 * factor * radius),
        speed: (factor * (speed + acceleration * coasting + steered)).min(limit) + factor * around,
    }
}

#[cfg(test)]
mod tests {
    use crate::sim::Vec3;
    use crate::{Effect, Instance, Scene};

    #[test]
    fn no_particle_of_a_built_in_scene_gets_past_its_reach_and_most_have_one() {
        let mut finite = 0;
        for name in Scene::builtin_names().filter(|name| !["fountain", "galaxy"].contains(name)) {
            let mut instance = Instance::new(&Effect::builtin(name).unwrap());
            let reach = instance.reach();
            finite += usize::from(reach.is_finite());
            for _ in 0..8 {
                instance.update(0.4).unwrap();
                let particles = (0..instance.systems.len()).flat_map(|system| instance.particles(system));
                let farthest = super::most(particles.map(|particle| Vec3::from(particle.position).norm()));
                assert!(farthest <= reach, "{name} gets to {farthest}, past {reach}");
            }
        }
        assert!(finite > 35, "{finite}");
    }
}
