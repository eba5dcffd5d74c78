//! Systems that ride on their owner or their instance.

use crate::support::*;
use gnist::{Collider, EventKind, Pose, Spawn, World};

/// At 1 s it is at x = 10, and has turned a quarter about z, which takes its +x to +y.
const CARRIER: &str = "[[object]]\nname = 'o'\nvelocity = [10, 0, 0]\nspin = [0, 0, 90]";

#[test]
fn particles_forces_and_colliders_ride_on_the_owner() {
    let system = "space = 'local'\nemitter = { owner = 'o', life = 9 }\nforces.gravity = [4, 0, 0]";
    // It has fallen 2 along the owner's x, at 4 a second, on an arm that turns at π/2.
    let particle = after(&format!("{system}\n{CARRIER}"), 1.0, 7.0)[0];
    assert_at(particle.position, [10.0, 2.0, 0.0], 1e-4);
    assert_at(particle.velocity, [10.0 - std::f64::consts::PI, 4.0, 0.0], 1e-3);

    let wall = "collider = [{ point = [0.5, 0, 0], normal = [-1, 0, 0], response = 'stick' }]";
    let mut player = player(&format!("{system}\n{wall}\n{CARRIER}"));
    player.listen(EventKind::Collision).update(1.0).unwrap();
    assert_at(last(&player)[0].position, [10.0, 0.5, 0.0], 1e-4);
    assert_at(player.events()[0].position, [5.0 + 0.125_f64.sqrt(), 0.125_f64.sqrt(), 0.0], 1e-3);
}

#[test]
fn a_child_rides_along_if_it_is_local_and_else_stays_where_it_was_born() {
    let arm = 0.5_f64.sqrt();
    for parent_space in ["local", "world"] {
        for (space, expected) in [("local", [10.0, 1.0, 0.0]), ("world", [5.0 + arm, arm, 0.0])] {
            for on in ["on = 'birth'", "on = 'trail', interval = 9"] {
                let system = format!(
                    "name = 'p'\nspace = '{parent_space}'\nemitter = {{ owner = 'o', position = [1, 0, 0], start = 0.5 }}
                    [[system]]\nspace = '{space}'\nemitter = {{ from = 'p', {on} }}\n{CARRIER}"
                );
                assert_at(after(&system, 1.0, 7.0)[0].position, expected, 1e-4);
            }
        }
    }
}

#[test]
fn a_local_instance_takes_its_particles_along_and_meets_the_worlds_ground() {
    let effect = effect("space = 'local'\nemitter = { position = [1, 0, 0], life = 9 }\nforces.gravity = [0, -9, 0]");
    let mut world = World::new();
    world.set_colliders([Collider::default()]).unwrap();
    let aura = world.spawn(&effect, Spawn::at(Pose::at([0.0, 1.0, 0.0])).scale(2.0)).unwrap();
    (0..240).for_each(|_| world.update(1.0 / 60.0).unwrap());
    let instance = world.get_mut(aura).unwrap().jump_to(Pose::at([50.0, 1.0, 0.0])).unwrap();
    assert_at(instance.particles(0).next().unwrap().position, [52.0, 0.0, 0.0], 1e-3);
    assert_near(instance.bounds().unwrap().min[0], 52.0, 0.3);
}

#[test]
fn the_gpu_moves_and_draws_a_local_system_as_the_cpu_does() {
    let system =
        "space = 'local'\nemitter = { owner = 'o', rate = 50, speed = 2, spread = 30 }\nforces.gravity = [3, 0, 0]
        look = { size = 0.2, stretch = 0.2 }\n[[object]]\nname = 'o'\nvelocity = [1, 0, 0]\nspin = [0, 20, 90]";
    crate::gpu::assert_agrees(system, 1.51);
    let folder = Folder::with(system);
    for way in folder.ways(&["--sim gpu"]) {
        let [cpu, gpu] = ["", way].map(|way| folder.render(&format!("s.toml --time 1.51 --size 200x200 {way}")));
        assert!(psnr(&cpu, &gpu) > 45.0);
    }
}
