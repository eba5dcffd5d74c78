//! Tweens, steering and orbits, against their formulas.

use crate::support::*;
use gnist::{Pose, World};
use std::f64::consts::{PI, TAU};

#[test]
fn steering_through_a_full_turn_flies_a_circle_at_any_frame_rate_and_under_drag() {
    for (fps, drag) in [(60.0, 0), (24.0, 0), (144.0, 3)] {
        let system = format!(
            "emitter.life = 2\nforces = {{ drag = {drag}, steering = {{ speed = {{ from = 5, to = 5 }}, angle.to = 360 }} }}"
        );
        let radius = 5.0 * 2.0 / TAU;
        assert_at(after(&system, 0.5, fps)[0].position, [radius, radius, 0.0], 5e-3);
        assert_at(after(&system, 1.0, fps)[0].position, [0.0, 2.0 * radius, 0.0], 5e-3);
        assert_at(after(&system, 1.0, fps)[0].velocity, [-5.0, 0.0, 0.0], 1e-3);
    }
}

#[test]
fn steering_adds_to_the_launch_and_to_gravity() {
    let system = "emitter = { life = 2, velocity = [0, 0, 1] }
        forces = { gravity = [0, -2, 0], steering = { x.to = 4, y = { from = 3, progress = [0, 0] } } }";
    assert_at(after(system, 1.0, 60.0)[0].position, [1.0, 3.0 - 1.0, 1.0], 1e-3);
}

#[test]
fn an_orbit_closes_in_while_it_turns() {
    let system = "emitter = { life = 2, position = [1, 2, 3] }
        forces.orbit = { radius = 8, end_radius = 0, angle = 90, angle_noise = 0, speed = 180 }";
    for time in [1e-6, 0.25, 1.0, 1.75] {
        let (radius, angle) = (8.0 - 4.0 * time, PI / 2.0 + PI * time);
        assert_at(
            after(system, time, 60.0)[0].position,
            [1.0 + radius * angle.cos(), 2.0 + radius * angle.sin(), 3.0],
            0.01,
        );
    }
}

#[test]
fn each_particle_keeps_to_a_circle_of_its_own() {
    let particles =
        after("emitter = { release = 2000, life = 9 }\nforces.orbit = { radius = 3, radius_noise = 1 }", 2.0, 60.0);
    assert_uniform(particles.iter().map(|it| (vector(it.position).norm() - 3.0) * 0.999), -1.0, 1.0);
    assert_uniform(particles.iter().map(|it| f64::from(it.position[1].atan2(it.position[0]))), -PI, PI);
}

#[test]
fn an_instance_turns_and_scales_the_steering() {
    let mut world = World::new();
    let effect = effect("emitter.life = 2\nforces.steering.x = { from = 1, to = 5 }");
    let spawn = gnist::Spawn::at(Pose::at([0.0; 3]).with_angles([0.0, 0.0, 90.0])).scale(2.0);
    let handle = world.spawn(&effect, spawn).unwrap();
    world.update(1.0).unwrap();
    assert_at(world.get(handle).unwrap().particles(0).next().unwrap().position, [0.0, 4.0, 0.0], 1e-3);
}

#[test]
fn a_tween_draws_each_end_apart_and_keeps_it_within_bounds() {
    let system = "emitter = { release = 2000, life = 1 }
        [system.look]
        size = 2
        size_tween = { from = 1, from_noise = 0.5, to = 0, to_noise = 4, progress = [0, 0, 1, 1] }
        opacity_tween = { from = 3, to = 0 }
        rotation_tween = { from_noise = 90, to = 40, relative = true }";
    let [young, old] = [0.25, 0.75].map(|time| after(system, time, 60.0));
    assert_uniform(young.iter().map(|it| it.size.into()), 1.0, 3.0);
    let gone = old.iter().filter(|it| it.size < 1e-5).count();
    assert!((900..1100).contains(&gone), "{gone}");
    for (young, old) in pairs(&young, &old) {
        assert_near(old.rotation - young.rotation, 20.0, 1e-3);
        assert_near(old.color.a, 0.25, 1e-5);
    }
}

#[test]
fn a_force_that_the_shaders_lack_keeps_a_system_on_the_cpu() {
    assert_mentions(player("forces.orbit.radius = 1").cpu_reason(0).unwrap(), &["orbit"]);
    assert_eq!(player("forces = { turbulence.strength = 1, vortex = [{}], max_speed = 2 }").cpu_reason(0), None);
}

#[test]
fn a_speed_limit_slows_the_launch_and_leaves_the_orbit_alone() {
    let system = "emitter = { rate = 7, life = 9, velocity = [0, 0, 5] }
        forces = { max_speed = 1, orbit = { radius = 2, angle_noise = 0, speed = 180 } }";
    for it in after(system, 2.5, 60.0) {
        let age = f64::from(it.age);
        let (sin, cos) = (std::f64::consts::PI * age).sin_cos();
        assert_at(it.position, [2.0 * cos, 2.0 * sin, age], 5e-3);
    }
}
