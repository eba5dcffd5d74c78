//! A game's level: many colliders in a world, which come, move and go one at a time.

use crate::support::*;
use gnist::{Collider, ColliderKind, Effect, EventKind, Mesh, Pose, Response, World};

const DROP: &str = "emitter.life = 9\nforces.gravity = [0, -2, 0]";

fn block(point: [f32; 3], size: [f32; 3]) -> Collider {
    let mut collider = Collider::default();
    (collider.kind, collider.point, collider.size) = (ColliderKind::Box, point, size);
    collider
}

/// Of the pillar that stands on the cell with this corner.
fn height(x: f32, z: f32) -> f32 {
    1.0 + (x.floor() * 3.0 + z.floor() * 7.0).rem_euclid(5.0) * 0.5
}

#[test]
fn rain_lands_on_the_top_of_each_of_thousands_of_pillars_also_far_from_the_origin() {
    let rain = effect(
        "emitter = { release = 3000, life = 9, velocity = [0, -40, 0], shape = { kind = 'box', min = [0, 5, 0], max = [60, 9, 60] } }
         level.response = 'stick'",
    );
    for shift in [0.0, 5e4] {
        let mut world = World::new();
        for (x, z) in (0..3600).map(|cell| ((cell % 60) as f32, (cell / 60) as f32)) {
            world.add_collider(block([x + 0.5, 0.0, z + 0.5], [0.5, height(x, z), 0.5])).unwrap();
        }
        let handle = world.spawn(&rain, Pose::at([0.0; 3])).unwrap();
        world.shift_origin([shift, 0.0, 0.0]).unwrap();
        run(&mut world, 0.5);
        world.shift_origin([-shift, 0.0, 0.0]).unwrap();
        for (particle, _) in pairs(particles(&world, handle, 0), 0..3000) {
            let [x, y, z] = particle.position;
            let is_on_an_edge = [x, z].iter().any(|it| (it - it.round()).abs() < 1e-3);
            assert!(is_on_an_edge || (y - height(x, z)).abs() < 1e-3, "{:?}", particle.position);
        }
    }
}

#[test]
fn a_collider_is_added_moved_and_removed_alone() {
    let mut world = World::new();
    for x in 1..200 {
        world.add_collider(block([10.0 * x as f32, 0.0, 0.0], [1.0; 3])).unwrap();
    }
    let mut lift = block([0.0; 3], [1.0; 3]);
    lift.restitution = 0.0;
    let lift = world.add_collider(lift).unwrap();
    world.move_collider(lift, Pose::at([0.0, 2.0, 0.0])).unwrap();
    let handle = world.spawn(&effect(DROP), Pose::at([0.0, 4.0, 0.0])).unwrap();
    let y = |world: &World| particles(world, handle, 0)[0].position[1];
    run(&mut world, 2.0);
    assert_near(y(&world), 3.0, 1e-3);

    // It rises by 1 in a second, and carries the drop.
    for frame in 1..=60 {
        world.move_collider(lift, Pose::at([0.0, 2.0 + frame as f32 / 60.0, 0.0])).unwrap().update(1.0 / 60.0).unwrap();
    }
    assert_near(y(&world), 4.0, 1e-3);
    assert!(world.remove_collider(lift) && !world.remove_collider(lift));
    assert!(world.move_collider(lift, Pose::at([0.0; 3])).is_err());
    run(&mut world, 2.0);
    assert_near(y(&world), 4.0 + 2.0 - 4.0, 1e-2);
}

#[test]
fn a_thin_wall_that_moves_fast_pushes_what_is_in_its_way() {
    let mut world = World::new();
    let wall = world.add_collider(block([0.0; 3], [0.01, 5.0, 5.0])).unwrap();
    let handle = world.spawn(&effect("emitter.life = 9\nlevel.restitution = 0"), Pose::at([3.0, 0.0, 0.0])).unwrap();
    world.update(1.0 / 60.0).unwrap();
    world.move_collider(wall, Pose::at([8.0, 0.0, 0.0])).unwrap().update(1.0 / 60.0).unwrap();
    assert_at(particles(&world, handle, 0)[0].position, [8.01, 0.0, 0.0], 1e-3);
}

#[test]
fn spheres_and_meshes_are_hit_at_the_right_instant_among_few_or_many() {
    let mut ball = Collider::default();
    ball.kind = ColliderKind::Sphere;
    let mut sheet = Collider::default();
    let obj = b"v -9 1 -9\nv 9 1 -9\nv 0 1 9\nf 1 2 3";
    let folder = Folder::new();
    folder.write("sheet.obj", obj);
    (sheet.kind, sheet.mesh) = (ColliderKind::Mesh, Mesh::open(folder.path("sheet.obj")).unwrap());
    for (collider, copies) in [(&ball, 1), (&ball, 20), (&sheet, 1), (&sheet, 20)] {
        let mut world = World::new();
        world.set_colliders(vec![collider.clone(); copies]).unwrap().listen(EventKind::Collision);
        world.spawn(&effect(&format!("{DROP}\nlevel.response = 'die'")), Pose::at([0.0, 5.0, 0.0])).unwrap();
        world.update(3.0).unwrap();
        let [heard] = world.events() else { panic!("{:?}", world.events()) };
        assert_near(heard.event.time, 2.0, 1e-4);
    }
}

#[test]
fn the_effect_says_what_its_particles_do_and_otherwise_the_collider() {
    // Each falls from 1, and lands after a second at a speed of 2.
    for (level, expected) in [
        ("", Some(0.25)),
        ("restitution = 1", Some(0.75)),
        ("response = 'stick'", Some(0.0)),
        ("collides = false", Some(-1.25)),
        ("response = 'die'", None),
    ] {
        for ground in [Collider::default(), block([1e5, -1.0, 0.0], [1.0; 3])] {
            let mut world = World::new();
            world.add_collider(ground).unwrap();
            let drop = effect(&format!("{DROP}\nlevel = {{ {level} }}"));
            world.spawn(&drop, Pose::at([1e5, 1.0, 0.0])).unwrap();
            run(&mut world, 1.5);
            let found = world.iter().flat_map(|(_, it)| it.particles(0)).next().map(|it| it.position[1]);
            assert_eq!(found.is_some(), expected.is_some(), "{level}");
            found.zip(expected).into_iter().for_each(|(found, expected)| assert_near(found, expected, 1e-3));
        }
    }
}

#[test]
fn the_built_in_rain_splashes_on_a_floor_and_does_not_bounce() {
    let mut floor = Collider::default();
    (floor.point, floor.response) = ([0.0, 2.0, 0.0], Response::Bounce);
    let mut world = World::new();
    world.add_collider(floor).unwrap();
    let handle = world.spawn(&Effect::builtin("rain").unwrap(), Pose::at([0.0; 3])).unwrap();
    run(&mut world, 0.5);
    let rain = world.get(handle).unwrap();
    assert!(rain.particles("drops").all(|drop| drop.velocity[1] < 0.0 && drop.position[1] >= 2.0));
    assert!(rain.particles("splashes").count() > 100);
}
