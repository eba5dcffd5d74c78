//! Instances that are far from the origin, and an origin that moves.

use crate::support::*;
use gnist::{EventKind, Instance, Pose, World};

const SLOW: &str = "emitter = { life = 9, velocity = [0.1, 0, 0] }\nforces.turbulence.strength = 1e-6";

#[test]
fn a_slow_particle_moves_100_km_from_the_origin() {
    let mut world = World::new();
    let spawned = world.spawn(&effect(SLOW), Pose::at([1e5, 0.0, 0.0])).unwrap();
    let carried = world.spawn(&effect(SLOW), Pose::at([0.0; 3])).unwrap();
    world.get_mut(carried).unwrap().jump_to(Pose::at([1e5, 0.0, 0.0])).unwrap();
    run(&mut world, 4.0);
    for handle in [spawned, carried] {
        // There, an f32 has steps of 1/128.
        assert_at(particles(&world, handle, 0)[0].position, [1e5 + 0.4, 0.0, 0.0], 1.0 / 256.0);
        let bounds = world.get(handle).unwrap().bounds().unwrap();
        assert_near(bounds.min[0].midpoint(bounds.max[0]), 1e5 + 0.4, 1.0 / 64.0);
    }
}

#[test]
fn a_trail_with_riders_goes_on_evenly_where_its_instance_takes_a_new_origin() {
    let mut ship = Instance::new(&effect(
        "emitter = { per_distance = 0.1, life = 99 }\nlook.ribbon = {}
         [[system]]\nspace = 'parent'\nemitter = { from = 'system-1', on = 'birth', life = 99, position = [0, 1, 0] }",
    ));
    ship.jump_to(Pose::at([0.0; 3])).unwrap().listen(EventKind::Birth);
    for step in 1..=30 {
        ship.move_to(Pose::at([step as f32 * 100.1, 0.0, 0.0])).unwrap().update(0.1).unwrap();
        assert_near(ship.events()[0].position[0], f64::from(step) * 100.0 - 90.0, 0.01);
    }
    for (system, y) in [(0, 0.0), (1, 1.0)] {
        for (particle, number) in pairs(ship.particles(system), 1..=300) {
            assert_at(particle.position, [10.0 * f64::from(number), y, 0.0], 0.01);
        }
    }
}

#[test]
fn a_shift_of_the_origin_changes_the_coordinates_and_nothing_else() {
    let sparks = effect(
        "emitter = { rate = 30, life = 2, speed = 3, spread = 60 }\nforces = { gravity = [0, -9, 0], turbulence.strength = 2 }
         [[system]]\nemitter = { from = 'system-1', on = 'collision' }
         [[system]]\nspace = 'local'\nemitter = { rate = 5, speed = 1 }",
    );
    let mut plain = World::new();
    plain.listen(EventKind::Collision).add_collider(gnist::Collider::default()).unwrap();
    let handle = plain.spawn(&sparks, Pose::at([1.0, 1.0, 0.0])).unwrap();
    run(&mut plain, 1.0);
    let mut shifted = plain.clone();
    shifted.shift_origin([300.0, -20.0, 0.0]).unwrap();
    assert_eq!(shifted.get(handle).unwrap().pose(), Pose::at([-299.0, 21.0, 0.0]));
    for (world, place) in [(&mut plain, [2.0, 1.0, 0.0]), (&mut shifted, [-298.0, 21.0, 0.0])] {
        world.get_mut(handle).unwrap().move_to(Pose::at(place)).unwrap();
        world.update(0.5).unwrap();
    }
    let moved = |place: [f32; 3]| (vector(place) - vector([300.0, -20.0, 0.0])).into();
    for system in 0..3 {
        for (found, expected) in pairs(particles(&shifted, handle, system), particles(&plain, handle, system)) {
            assert_at(found.position, moved(expected.position), 1e-4);
        }
    }
    for (found, expected) in pairs(shifted.events(), plain.events()) {
        assert_at(found.event.position, moved(expected.event.position), 1e-4);
    }
}
