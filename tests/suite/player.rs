//! One running effect, as an instance and as a player: seeking, editing, releases on request, copies, and moves
//! between the CPU and the GPU.

use crate::support::gl::Host;
use crate::support::*;
use gnist::{Blend, EventKind, Player, Pose, Renderer, Scene, Spawn, View, World};

const SPRAY: &str = "emitter = { rate = 300, life = 2, speed = 3, spread = 40, tint = '#ff8000' }\nforces.drag = 1";

fn on_gpu(system: &str, renderer: &Renderer) -> Option<Player> {
    let mut player = player(system);
    assert_eq!(player.use_gpu(renderer).is_err(), is_held_to_3_3());
    (!is_held_to_3_3()).then_some(player)
}

#[track_caller]
fn assert_alike(first: &Player, second: &Player) {
    for (first, second) in pairs(last(first), last(second)) {
        assert_eq!(first.id, second.id);
        assert_at(first.position, vector(second.position).into(), 1e-4);
        assert_near(first.color.g, second.color.g.into(), 2e-3);
    }
}

#[test]
fn a_release_has_children_at_birth_and_at_death_and_its_events_come_with_the_next_update() {
    let mut player = player(
        "emitter = { release = 0, life = 0.5 }
         [[system]]
         emitter = { from = 'system-1', on = 'birth', release = 2 }
         [[system]]
         emitter = { from = 'system-1', release = 3 }",
    );
    player.listen(EventKind::Burst).update(1.0).unwrap();
    player.release("system-1", 4).unwrap();
    let counts = |player: &Player| [0, 1, 2].map(|system| player.particles(system).count());
    assert_eq!((counts(&player), player.events().len()), ([4, 8, 0], 0));
    player.update(0.75).unwrap();
    assert_eq!(counts(&player), [0, 8, 12]);
    assert_eq!(player.events().iter().map(|event| event.time).collect::<Vec<_>>(), [&[1.0; 5][..], &[1.5; 4]].concat());
    assert_mentions(&player.release("system-9", 1).unwrap_err().to_string(), &["system-9", "no system"]);
}

#[test]
fn a_copy_goes_on_as_the_original_does_on_the_cpu_and_on_the_gpu() {
    let host = Host::new();
    let renderer = Renderer::new(host.gl.clone()).unwrap();
    for mut original in [player(SPRAY)].into_iter().chain(on_gpu(SPRAY, &renderer)) {
        let mut expected = player(SPRAY);
        for player in [&mut original, &mut expected] {
            play(player, 1.0, 60.0);
            player.release("system-1", 50).unwrap();
        }
        let mut copy = original.clone();
        original.clear();
        [&mut copy, &mut expected].into_iter().for_each(|player| play(player, 1.5, 60.0));
        assert_alike(&copy, &expected);
    }
}

#[test]
fn an_edit_that_moves_a_system_to_the_gpu_and_back_keeps_its_particles() {
    let host = Host::new();
    let renderer = Renderer::new(host.gl.clone()).unwrap();
    let mut expected = player(SPRAY);
    if let Some(mut moving) = on_gpu(SPRAY, &renderer) {
        for blend in [Blend::Alpha, Blend::Add, Blend::Alpha] {
            moving.edit(|scene| scene.systems[0].look.blend = blend).unwrap();
            assert_eq!(moving.cpu_reason(0).is_none(), blend == Blend::Add);
            [&mut moving, &mut expected].into_iter().for_each(|player| play(player, 0.5, 60.0));
            assert_alike(&moving, &expected);
        }
    }
}

#[test]
fn a_late_burst_on_the_gpu_is_not_finished_before_it_has_been_counted() {
    let host = Host::new();
    let renderer = Renderer::new(host.gl.clone()).unwrap();
    if let Some(mut player) = on_gpu("emitter = { start = 1.2, life = 1 }", &renderer) {
        while !player.is_finished() {
            player.update(1.0 / 60.0).unwrap();
            host.picture();
        }
        assert!((2.19..2.3).contains(&player.time()), "{}", player.time());
    }
}

#[test]
fn a_call_on_another_thread_or_another_context_is_an_error() {
    let first = Host::new();
    let mut renderer = Renderer::new(first.gl.clone()).unwrap();
    let mut resident = on_gpu(SPRAY, &renderer);
    let view = View::from_camera(&gnist::Camera::default(), 1.0);
    let assert_refused = |error: gnist::Error| assert_mentions(&error.to_string(), &["current on this thread"]);
    let gl = first.gl.clone();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            assert_refused(Renderer::new(gl).unwrap_err());
            assert_refused(player(SPRAY).draw(&mut renderer, &view).unwrap_err());
            resident.iter_mut().for_each(|player| assert_refused(player.update(0.1).unwrap_err()));
        });
    });
    resident.iter_mut().for_each(|player| player.update(0.1).unwrap());

    let second = Host::new();
    let mut other = Renderer::new(second.gl.clone()).unwrap();
    assert_refused(player(SPRAY).draw(&mut renderer, &view).unwrap_err());
    resident.iter().for_each(|player| assert_refused(player.draw(&mut other, &view).unwrap_err()));
    drop(other);
    first.make_current();
}

#[test]
fn a_system_that_is_renamed_with_its_seed_name_keeps_its_particles_and_its_random_numbers() {
    let scene = |names: &str| {
        let keys = format!("{names}\nemitter = {{ rate = 9, speed = 1, spread = 90 }}\n[[system]]\nlike = 'b'");
        Scene::parse(&text(&keys), "s.toml").unwrap()
    };
    let positions = |player: &Player, system| player.particles(system).map(|it| it.position).collect::<Vec<_>>();
    let mut before = Player::new(scene("name = 'b'")).unwrap();
    let mut edited = before.clone();
    let mut other = Player::new(scene("name = 'b'\nseed_name = 'c'")).unwrap();
    [&mut before, &mut edited, &mut other].into_iter().for_each(|player| player.update(0.5).unwrap());
    edited
        .edit(|scene| scene.systems[0].seed_name = Some(std::mem::replace(&mut scene.systems[0].name, "a".into())))
        .unwrap();
    [&mut before, &mut edited, &mut other].into_iter().for_each(|player| player.update(0.3).unwrap());
    assert_eq!(positions(&edited, 0), positions(&before, 0));
    assert_ne!(positions(&other, 0), positions(&before, 0));
    assert_eq!(positions(&other, 1), positions(&before, 1));
}

#[test]
fn an_instance_in_a_world_seeks_and_is_edited_and_leaves_the_others_alone() {
    let effect = effect("emitter = { rate = 10, life = 9, velocity = [1, 0, 0] }");
    let mut world = World::new();
    let [edited, other] =
        [0; 2].map(|_| world.spawn(&effect, Spawn::at(Pose::at([0.0, 5.0, 0.0])).scale(2.0)).unwrap());
    let instance = world.get_mut(edited).unwrap();
    instance.seek(2.05).unwrap();
    let add_a_twin = |scene: &mut Scene| {
        scene.systems[0].forces.gravity = [0.0, -1.0, 0.0];
        let mut twin = scene.systems[0].clone();
        twin.name = "twin".into();
        scene.systems.push(twin);
    };
    instance.edit(add_a_twin).unwrap();
    world.update(1.0).unwrap();

    let oldest = |handle, system| world.get(handle).unwrap().particles(system).next().unwrap().position;
    assert_at(oldest(edited, 0), [2.0 * 3.05, 5.0 - 1.0, 0.0], 1e-4);
    assert_at(oldest(edited, 1), [2.0 * 0.95, 5.0 - 0.95 * 0.95, 0.0], 1e-4);
    assert_at(oldest(other, 0), [2.0, 5.0, 0.0], 1e-4);
}

#[test]
fn an_edit_keeps_the_seed_that_an_instance_was_spawned_with() {
    let mut world = World::new();
    let [edited, other] = [0; 2].map(|_| world.spawn(&effect(SPRAY), Spawn::at(Pose::at([0.0; 3])).seed(7)).unwrap());
    world.get_mut(edited).unwrap().edit(|scene| scene.title = "another".into()).unwrap();
    world.update(0.5).unwrap();
    let [edited, other] = [edited, other].map(|handle| world.get(handle).unwrap().particles(0));
    pairs(edited, other).for_each(|(edited, other)| assert_eq!(edited, other));
}

#[test]
fn an_instances_objects_are_moved_in_its_own_space_and_it_can_be_listened_to_alone() {
    let effect = effect("emitter = { owner = 'hand', start = 0.5 }\n[[object]]\nname = 'hand'");
    let mut world = World::new();
    let spawn = Spawn::at(Pose::at([10.0, 0.0, 0.0]).facing([1.0, 0.0, 0.0])).scale(3.0);
    let [listened, _] = [0; 2].map(|_| world.spawn(&effect, spawn).unwrap());
    world.get_mut(listened).unwrap().listen(EventKind::Birth).move_object("hand", Pose::at([0.0, 1.0, 0.0])).unwrap();
    world.update(1.0).unwrap();
    let [birth] = world.events() else { panic!("{:?}", world.events()) };
    assert_eq!(birth.instance, listened);
    assert_at(birth.event.position, [13.0, 0.0, 0.0], 1e-5);
}

#[test]
fn a_player_that_is_moved_or_tinted_leaves_the_gpu_with_its_particles() {
    let host = Host::new();
    let renderer = Renderer::new(host.gl.clone()).unwrap();
    let mut expected = player(SPRAY);
    if let Some(mut found) = on_gpu(SPRAY, &renderer) {
        for player in [&mut found, &mut expected] {
            play(player, 0.5, 60.0);
            player.set_speed(2.0).unwrap().jump_to(Pose::at([1.0, 2.0, 3.0])).unwrap();
            play(player, 0.5, 60.0);
        }
        assert_mentions(found.cpu_reason(0).unwrap(), &["moved"]);
        assert_alike(&found, &expected);
    }
}
