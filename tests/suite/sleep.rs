//! Instances that are out of view.

use crate::support::*;
use gnist::{Camera, DrawList, Effect, EventKind, Handle, Pose, Spawn, State, View, World};

const FAR: Pose = Pose::at([900.0, 0.0, 0.0]);

fn view_of(x: f32) -> View {
    let mut camera = Camera::default();
    (camera.eye, camera.target) = ([x, 0.0, 10.0], [x, 0.0, 0.0]);
    View::from_camera(&camera, 1.0)
}

fn state(world: &World, handle: Handle) -> State {
    world.get(handle).unwrap().state()
}

#[test]
fn an_instance_wakes_with_the_particles_that_playing_gives() {
    let bouncing = effect(
        "emitter = { rate = 40, life = 1, spread = 40, speed = 4, position = [0, 1, 0] }\nforces.gravity = [0, -20, 0]\ncollider = [{}]
         [[system]]\nemitter = { from = 'system-1', on = 'collision', release = 2, speed = 1, spread = 90 }",
    );
    for effect in [Effect::builtin("fire-small").unwrap(), bouncing] {
        let mut playing = World::new();
        let handle = playing.spawn(&effect, FAR).unwrap();
        playing.get_mut(handle).unwrap().set_time_scale(0.5).unwrap();
        let mut sleeping = playing.clone();
        for (x, seconds, expected) in
            [(900.0, 1.0, State::Playing), (0.0, 9.0, State::Asleep), (900.0, 0.05, State::Playing)]
        {
            run(sleeping.set_views(&[view_of(x)]).unwrap(), seconds);
            run(&mut playing, seconds);
            assert_eq!((state(&sleeping, handle), sleeping.active_count() == 0), (expected, expected == State::Asleep));
        }
        for system in 0..2 {
            for (found, expected) in pairs(particles(&sleeping, handle, system), particles(&playing, handle, system)) {
                assert_eq!((found.id, found.life), (expected.id, expected.life));
                assert_at(found.position, vector(expected.position).into(), 5e-3);
            }
        }
    }
}

#[test]
fn what_is_heard_or_can_fly_into_view_or_has_left_particles_there_stays_awake() {
    let torch = effect("emitter = { rate = 10, life = 2 }");
    let rocket = effect("emitter = { life = 9.5, velocity = [-100, 0, 0] }");
    let mut world = World::new();
    let [quiet, heard, flying] = [&torch, &torch, &rocket].map(|effect| world.spawn(effect, FAR).unwrap());
    let moved = world.spawn(&torch, Pose::at([0.0; 3])).unwrap();
    world.get_mut(heard).unwrap().listen(EventKind::Death);
    run(world.set_views(&[view_of(0.0)]).unwrap(), 1.0);
    world.get_mut(moved).unwrap().jump_to(FAR).unwrap();
    run(&mut world, 1.9);
    let is_asleep = |world: &World| [quiet, heard, flying, moved].map(|handle| state(world, handle) == State::Asleep);
    assert_eq!(is_asleep(&world), [true, false, false, false]);
    run(&mut world, 0.2);
    assert_eq!(is_asleep(&world), [true, false, false, true]);

    // The second half of a split screen.
    world.set_views(&[view_of(0.0), view_of(900.0)]).unwrap().update(0.0).unwrap();
    let mut list = DrawList::default();
    world.fill(&mut list, &view_of(900.0)).unwrap();
    assert_eq!(is_asleep(&world), [false; 4]);
    assert_near(list.vertices().len() as f64, 60.0, 3.0);
}

#[test]
fn a_sleeper_ends_in_its_time_and_is_up_to_date_when_the_game_changes_it() {
    let mut world = World::new();
    let blast = world.spawn(&effect("emitter.release = 9\n[[system]]\nemitter.from = 'system-1'"), FAR).unwrap();
    let stream = world.spawn(&effect("emitter = { rate = 10, life = 9 }"), Spawn::at(FAR)).unwrap();
    run(world.set_views(&[view_of(0.0)]).unwrap(), 1.95);
    assert_eq!([blast, stream].map(|handle| state(&world, handle)), [State::Asleep; 2]);
    assert_eq!(world.get_mut(stream).unwrap().stop().active_count(), 20);
    run(&mut world, 0.1);
    assert!(!world.contains(blast));
}
