//! An instance's own clock in a world: its time scale, its seed, its first frame, and hitches.

use crate::support::*;
use gnist::{Effect, EventKind, Instance, Pose, Spawn, World};

const ORIGIN: Pose = Pose::at([0.0; 3]);

#[test]
fn a_time_scale_slows_one_instance_and_its_events_are_on_the_worlds_clock() {
    let shot = effect("emitter = { life = 0.5, velocity = [2, 0, 0] }");
    let mut world = World::new();
    let [slow, plain, frozen] = [0.25, 1.0, 0.0].map(|scale| {
        let handle = world.spawn(&shot, ORIGIN).unwrap();
        world.get_mut(handle).unwrap().set_time_scale(scale).unwrap();
        handle
    });
    run(&mut world, 0.4);
    assert_at(particles(&world, slow, 0)[0].position, [0.2, 0.0, 0.0], 1e-5);
    assert_at(particles(&world, plain, 0)[0].position, [0.8, 0.0, 0.0], 1e-5);
    assert_eq!(world.get(frozen).unwrap().time(), 0.0);
    world.listen(EventKind::Death).update(3.0).unwrap();
    for (heard, (instance, time)) in pairs(world.events(), [(plain, 0.5), (slow, 2.0)]) {
        assert_eq!(heard.instance, instance);
        assert_near(heard.event.time, time, 1e-6);
    }
}

#[test]
fn a_restart_with_a_seed_gives_the_particles_of_a_spawn_with_that_seed() {
    let burst = effect("emitter = { release = 9, speed = 1, spread = 180 }");
    let mut world = World::new();
    let [first, second] = [1, 2].map(|seed| world.spawn(&burst, Spawn::at(ORIGIN).seed(seed)).unwrap());
    world.update(0.3).unwrap();
    let expected = particles(&world, second, 0);
    assert_ne!(particles(&world, first, 0), expected);
    world.get_mut(first).unwrap().restart_with_seed(2);
    world.update(0.3).unwrap();
    assert_eq!(particles(&world, first, 0), expected);
}

#[test]
fn a_flash_that_is_shorter_than_a_frame_is_seen_once_and_its_effect_keeps_time() {
    let hit = effect("emitter.life = 0.03\n[[system]]\nemitter.velocity = [3, 0, 0]");
    let mut world = World::new();
    let handle = world.spawn(&hit, ORIGIN).unwrap();
    world.update(1.0 / 30.0).unwrap();
    assert_near(particles(&world, handle, 0)[0].age, 0.015, 1e-6);
    world.update(1.0 / 30.0).unwrap();
    assert_eq!(particles(&world, handle, 0), []);
    assert_at(particles(&world, handle, 1)[0].position, [0.2, 0.0, 0.0], 1e-6);
}

#[test]
fn a_hitch_plays_only_the_longest_life_and_gives_the_particles_of_steady_frames() {
    let fire = Effect::builtin("fire-small").unwrap();
    let [mut steady, mut hitching] = [World::new(), World::new()];
    let handles = [&mut steady, &mut hitching].map(|world| world.spawn(&fire, ORIGIN).unwrap());
    run(&mut steady, 5.0);
    hitching.update(steady.time()).unwrap();
    for (found, expected) in pairs(particles(&hitching, handles[1], 0), particles(&steady, handles[0], 0)) {
        assert_eq!((found.id, found.life), (expected.id, expected.life));
        assert_at(found.position, vector(expected.position).into(), 1e-3);
    }

    // A full pool counts the births that it turns away, and so shows how long was played: a life and a tenth of a second.
    let full = effect("capacity = 1000\nemitter = { rate = 10_000, life = 0.4 }\nforces.turbulence.strength = 1");
    let handle = hitching.spawn(&full, ORIGIN).unwrap();
    hitching.update(60.0).unwrap();
    assert!((1..=5000).contains(&hitching.get(handle).unwrap().dropped_births()));
}

#[test]
fn a_hitch_loses_no_event_and_no_particle_from_before_a_shorter_life() {
    let mut instance = Instance::new(&effect("emitter = { interval = 1, life = 0.25 }"));
    instance.listen(EventKind::Death).update(9.5).unwrap();
    assert_eq!(instance.events().len(), 10);

    let mut instance = Instance::new(&effect("emitter.life = 9"));
    instance.update(1.0).unwrap();
    instance.edit(|scene| scene.systems[0].emitter.life = 0.1).unwrap().update(5.0).unwrap();
    assert_eq!(instance.active_count(), 1);
}
