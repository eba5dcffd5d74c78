//! Instances in a world: placed, driven, and kept apart.

use crate::support::*;
use gnist::{Collider, Color, Error, EventKind, Handle, Particle, Pose, Response, Spawn, World};
use nalgebra::{UnitQuaternion, Vector3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const ORIGIN: Pose = Pose::at([0.0; 3]);
const TORCH: &str = "capacity = 120
    emitter = { rate = 40, life = 2.5, life_noise = 0.5, spread = 32, speed = 6, speed_noise = 1 }
    forces = { gravity = [0, -4, 0], drag = 0.1 }";

/// One effect, written out as a file would have it at a place, turned by `angles` and scaled by `s`.
fn written_out(place: [f32; 3], angles: [f32; 3], s: f64) -> String {
    let [x, y, z] = angles.map(|degrees| f64::from(degrees).to_radians());
    let turn = UnitQuaternion::from_euler_angles(x, y, z);
    let list = |it: Vector3<f64>| format!("{:?}", <[f64; 3]>::from(it));
    let turned = |it: [f32; 3]| list(turn * vector(it) * s);
    let at = |it: [f32; 3]| list(vector(place) + turn * vector(it) * s);
    let [n1, n2, n3, n9] = [1.0, 2.0, 3.0, 9.0].map(|number| number * s);
    format!(
        "[system.emitter]
         owner = 'o'
         position = [{n1}, 0, 0]
         shape = {{ kind = 'disc', radius = {n1} }}
         rate = 40
         life = 0.7
         spread = 30
         speed = {n3}
         [system.forces]
         gravity = [0, -{n2}, 0]
         wind = {}
         drag = 0.5
         max_speed = {n3}
         vortex = [{{ position = {}, axis = {}, radius = {n1}, strength = {n2}, pull = {n1}, lift = {n1} }}]
         attractor = [{{ position = {}, radius = {n1}, strength = {} }}]
         [system.look]
         size = [{n1}, {n2}]
         [[system.collider]]
         point = {}
         normal = {}
         [[system.collider]]
         kind = 'sphere'
         point = {}
         radius = {n9}
         [[system]]
         emitter = {{ from = 'system-1', position = {}, velocity = {}, inherit_velocity = 0.5 }}
         forces.gravity = [0, -{n1}, 0]
         look.size = {n1}
         [[object]]
         name = 'o'
         position = {}
         rotation = {angles:?}",
        turned([1.0, 0.0, 2.0]),
        at([0.5, 0.0, 0.0]),
        list(turn * vector([0.0, 1.0, 0.2])),
        at([0.0, 2.0, 1.0]),
        2.0 * s.powi(3),
        at([0.0, 1.2, 0.0]),
        list(turn * vector([0.1, -1.0, 0.0])),
        at([11.3, 0.5, 0.0]),
        turned([0.0, 0.3, 0.1]),
        turned([1.0, 2.0, 0.0]),
        at([0.0, 0.1, 0.0]),
    )
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_instance_at_any_pose_and_scale_gives_the_particles_of_the_effect_written_out_there(
        place in prop::array::uniform3(-10.0..10.0_f32),
        angles in prop::array::uniform3(-180.0..180.0_f32),
        scale in 0.3..5.0_f32,
    ) {
        let mut world = World::new();
        let spawn = Spawn::at(Pose::at(place).with_angles(angles)).scale(scale);
        let handle = world.spawn(&effect(&written_out([0.0; 3], [0.0; 3], 1.0)), spawn).unwrap();
        let mut there = player(&written_out(place, angles, scale.into()));
        run(&mut world, 1.3);
        play(&mut there, 1.3, 60.0);
        for system in 0..2 {
            for (found, expected) in pairs(particles(&world, handle, system), there.particles(system)) {
                assert_eq!(found.id, expected.id);
                assert_at(found.position, vector(expected.position).into(), 2e-3 * f64::from(scale));
                assert_near(found.size, expected.size.into(), 1e-5);
            }
        }
    }

    /// The one that is watched takes over the blocks of one that has ended, among others that are driven at random.
    #[test]
    fn instances_of_one_effect_never_affect_each_other(actions in prop::collection::vec((0..9_u8, any::<u8>()), 120)) {
        let effect = effect(&format!("{TORCH}\n[[system]]\nemitter = {{ from = 'system-1', on = 'apex', tint = '#ff8080' }}"));
        let [mut alone, mut crowded] = [World::new(), World::new()];
        let first = crowded.spawn(&effect, Spawn::at(Pose::at([9.0; 3])).scale(3.0).tint(Color::BLACK)).unwrap();
        crowded.get_mut(first).unwrap().set_rate(5.0).unwrap().set_opacity(0.1).unwrap();
        run(&mut crowded, 2.0);
        crowded.get_mut(first).unwrap().stop().pause();
        crowded.remove(first);

        let watched = [&mut alone, &mut crowded].map(|world| world.spawn(&effect, Spawn::at(ORIGIN).seed(7)).unwrap());
        let mut others = vec![first];
        for (action, number) in actions {
            let other = others[usize::from(number) % others.len()];
            let amount = f32::from(number) / 50.0 + 0.1;
            match (action, crowded.get_mut(other)) {
                (0 | 1, _) | (_, Err(_)) => others.push(crowded.spawn(&effect, Pose::at([amount; 3])).unwrap()),
                (2, Ok(instance)) => drop(instance.move_to(Pose::at([amount; 3])).unwrap().set_scale(amount)),
                (3, Ok(instance)) => drop(instance.set_rate(amount).unwrap().set_speed(amount)),
                (4, Ok(instance)) => drop(instance.release("system-1", number.into())),
                (5, Ok(instance)) => _ = instance.restart(),
                (6, Ok(instance)) => _ = instance.pause(),
                (7, Ok(instance)) => _ = instance.stop(),
                _ => assert!(crowded.remove(other)),
            }
            [&mut alone, &mut crowded].into_iter().for_each(|world| world.update(1.0 / 60.0).unwrap());
        }
        for system in 0..2 {
            let expected = particles(&alone, watched[0], system);
            assert!(!expected.is_empty() && particles(&crowded, watched[1], system) == expected);
        }
    }
}

#[test]
fn an_instance_with_few_births_gives_a_players_particles() {
    let change = "change = [{ at = 2, emitter.speed = 1 }, { at = 3, ramp = 0.5, forces.drag = 30, emitter.position = [1, 0, 0] }]";
    let twisting =
        "emitter = { release = 3, interval = 0.04, life = 3, speed = 2, twist_speed = 99, shape.kind = 'box' }";
    for system in [TORCH.into(), format!("{TORCH}\n{change}"), format!("capacity = 150\n{twisting}")] {
        let mut world = World::new();
        let handle = world.spawn(&effect(&system), ORIGIN).unwrap();
        run(&mut world, 4.0);
        for (found, expected) in pairs(particles(&world, handle, 0), after(&system, 4.0, 60.0)) {
            assert_eq!((found.id, found.age, found.life), (expected.id, expected.age, expected.life));
            assert_at(found.position, vector(expected.position).into(), 1e-4);
            assert_at(found.velocity, vector(expected.velocity).into(), 1e-4);
        }
    }
}

#[test]
fn every_force_goes_with_the_instance() {
    for force in [
        "turbulence.strength = 3",
        "radial = 2\nforces.tangential = 3",
        "orbit = { radius = 1, speed = 90 }",
        "vortex = [{ position = [1, 0, 0], lift = 1 }]",
        "attractor = [{ position = [0, 3, 0], strength = 5, radius = 1 }]",
        "wind = [4, 0, 1]\nforces.drag = 2\nforces.max_speed = 1",
        "wind = [4, 0, 1]\nforces.drag = 2\nforces.speed_by_age = [1, 9]",
    ] {
        let emitter = "emitter = { release = 50, life = 9, shape.kind = 'sphere', velocity = [0, 0.5, 0] }";
        let effect = effect(&format!("{emitter}\nforces.{force}"));
        let mut world = World::new();
        let pose = Pose::at([5.0, -2.0, 1.0]).facing([1.0, 0.0, 0.0]);
        let [plain, placed] =
            [Spawn::at(ORIGIN), Spawn::at(pose).scale(2.0)].map(|it| world.spawn(&effect, it.seed(1)).unwrap());
        run(&mut world, 1.0);
        for (plain, placed) in pairs(particles(&world, plain, 0), particles(&world, placed, 0)) {
            let [x, y, z] = plain.position.map(|it| 2.0 * f64::from(it));
            assert_ne!(plain.velocity, [0.0, 0.5, 0.0], "{force}");
            assert_at(placed.position, [5.0 + y, -2.0 - x, 1.0 + z], 1e-3);
        }
    }
}

#[test]
fn a_handle_is_safe_after_its_instance_has_ended_and_a_kept_one_can_burst_again() {
    let effect = effect("emitter.release = 5\n[[system]]\nemitter = { from = 'system-1', release = 2 }");
    let mut world = World::new();
    let [forgotten, kept] = [Spawn::at(ORIGIN), Spawn::at(ORIGIN).keep()].map(|it| world.spawn(&effect, it).unwrap());
    run(&mut world, 1.5);
    assert_eq!((world.instance_count(), world.active_count()), (2, 20));
    run(&mut world, 1.0);
    let next = world.spawn(&effect, ORIGIN).unwrap();
    assert_eq!(world.get_mut(forgotten).unwrap_err(), Error::NoInstance);
    assert!(!world.remove(forgotten) && world.remove(next) && !World::new().contains(kept));

    for x in [3.0, 8.0] {
        world.get_mut(kept).unwrap().jump_to(Pose::at([x, 0.0, 0.0])).unwrap().burst().unwrap();
    }
    run(&mut world, 1.5);
    assert_eq!(
        particles(&world, kept, 1).iter().map(|it| it.position[0]).collect::<Vec<_>>(),
        [[3.0; 10], [8.0; 10]].concat()
    );
}

#[test]
fn a_move_lays_a_trail_a_jump_lays_none_and_a_pause_holds_the_clock() {
    let mut world = World::new();
    let ship = world.spawn(&effect("emitter = { per_distance = 10, life = 9 }"), Spawn::at(ORIGIN).scale(2.0)).unwrap();
    world.get_mut(ship).unwrap().move_to(Pose::at([1.01, 0.0, 0.0])).unwrap();
    world.update(0.1).unwrap();
    world.get_mut(ship).unwrap().jump_to(Pose::at([1000.0, 0.0, 0.0])).unwrap();
    world.update(0.1).unwrap();
    for (particle, x) in pairs(particles(&world, ship, 0), [0.2, 0.4, 0.6, 0.8, 1.0]) {
        assert_at(particle.position, [x, 0.0, 0.0], 1e-4);
    }
    world.get_mut(ship).unwrap().pause();
    run(&mut world, 20.0);
    assert_eq!((world.active_count(), world.get(ship).unwrap().time()), (5, 0.2));
    world.get_mut(ship).unwrap().resume().stop();
    run(&mut world, 9.0);
    assert!(!world.contains(ship));
}

#[test]
fn the_rate_acts_whichever_way_the_emitter_releases() {
    for (emitter, expected) in
        [("rate = 100", 300), ("release = 10, interval = 0.1", 300), ("per_distance = 10", 299), ("release = 100", 300)]
    {
        let mut world = World::new();
        let handle = world.spawn(&effect(&format!("emitter = {{ life = 9, {emitter} }}")), ORIGIN).unwrap();
        for frame in 1..=100 {
            // It wavers, and its mean is 3.
            let rate = if frame == 1 || frame == 100 { 3.0 } else { [2.0, 4.0][frame % 2] };
            world
                .get_mut(handle)
                .unwrap()
                .set_rate(rate)
                .unwrap()
                .move_to(Pose::at([frame as f32 * 0.0999, 0.0, 0.0]))
                .unwrap();
            world.update(0.009_99).unwrap();
        }
        assert_eq!(world.active_count(), expected, "{emitter}");
    }
}

#[test]
fn size_speed_opacity_and_tint_multiply_and_a_bad_number_changes_nothing() {
    let effect = effect(
        "emitter.speed = 2\nlook.size = 0.5\n[[system]]\nemitter = { from = 'system-1', on = 'birth' }\nlook.inherit_color = true",
    );
    let mut world = World::new();
    let handle = world.spawn(&effect, Spawn::at(ORIGIN).tint(Color::rgba(1.0, 0.5, 0.0, 0.5))).unwrap();
    let instance = world.get_mut(handle).unwrap();
    instance.set_speed(3.0).unwrap().set_size(4.0).unwrap().set_opacity(0.5).unwrap();
    assert_mentions(&instance.set_size(f32::NAN).unwrap_err().to_string(), &["`size`", "finite"]);
    assert_mentions(&instance.set_scale(f32::INFINITY).unwrap_err().to_string(), &["`scale`"]);
    world.update(0.5).unwrap();
    let [parent, child] = [0, 1].map(|system| particles(&world, handle, system)[0]);
    assert_eq!((parent.position, parent.size), ([0.0, 3.0, 0.0], 2.0));
    assert_eq!([parent.color, child.color], [Color::rgba(1.0, 0.5, 0.0, 0.25); 2]);
}

#[test]
fn the_worlds_colliders_stay_where_they_are_and_events_name_their_instance() {
    let effect = effect("emitter.life = 9\nforces.gravity = [0, -2, 0]");
    let mut world = World::new();
    let mut ground = Collider::default();
    ground.response = Response::Die;
    world.update(10.0).unwrap();
    let [high, low, ghost] =
        [4.0, 1.0, 1.0].map(|y| world.spawn(&effect, Pose::at([y, y, 0.0]).facing([1.0, 0.0, 0.0])).unwrap());
    world.set_colliders([ground.clone()]).unwrap().listen(EventKind::Collision);
    world.get_mut(ghost).unwrap().set_world_collision(false);
    world.update(3.0).unwrap();
    for (heard, (instance, x, time)) in pairs(world.events(), [(low, 1.0, 11.0), (high, 4.0, 12.0)]) {
        assert_eq!(heard.instance, instance);
        assert_at(heard.event.position, [x, 0.0, 0.0], 1e-4);
        assert_near(heard.event.time, time, 1e-4);
    }
    assert_eq!(world.iter().map(|(handle, _)| handle).collect::<Vec<_>>(), [ghost]);
    assert_mentions(&world.set_colliders(vec![ground; 17]).unwrap_err().to_string(), &["17", "16"]);
}

#[test]
fn an_instance_holds_under_10_kb_and_a_warm_world_allocates_nothing() {
    let torch = effect(TORCH);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_thread.install(|| {
        let mut world = World::new();
        let before = heap::held();
        let mut handles: Vec<Handle> = (0..1000).map(|_| world.spawn(&torch, ORIGIN).unwrap()).collect();
        run(&mut world, 4.0);
        assert!(heap::held() - before <= 1000 * 10_000, "{} bytes", heap::held() - before);

        world.clear();
        let before = heap::allocations();
        handles.iter_mut().for_each(|handle| *handle = world.spawn(&torch, Spawn::at(ORIGIN).scale(2.0)).unwrap());
        for frame in 1..100 {
            let amount = frame as f32 / 100.0;
            let instance = world.get_mut(handles[0]).unwrap();
            instance.set_rate(amount).unwrap().set_size(amount).unwrap().set_speed(amount).unwrap();
            instance.set_opacity(amount).unwrap().move_to(Pose::at([amount; 3])).unwrap();
            world.update(1.0 / 60.0).unwrap();
        }
        assert_eq!(heap::allocations(), before);

        let mut reserved = World::new();
        reserved.reserve(&torch, 50).unwrap();
        let before = heap::allocations();
        (0..50).for_each(|_| _ = reserved.spawn(&torch, ORIGIN).unwrap());
        assert_eq!(heap::allocations(), before);
    });
}

#[test]
fn any_number_of_threads_gives_the_same_particles_and_events() {
    let torch = effect(TORCH);
    let [one, four] = [1, 4].map(|threads| {
        let mut world = World::new();
        world.listen(EventKind::Death);
        (0..300).for_each(|_| _ = world.spawn(&torch, ORIGIN).unwrap());
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| run(&mut world, 2.5));
        let particles: Vec<Particle> = world.iter().flat_map(|(_, instance)| instance.particles(0)).collect();
        (particles, world.events().iter().map(|heard| heard.event).collect::<Vec<_>>())
    });
    assert!(!one.1.is_empty() && one == four);
}

#[test]
fn a_move_is_not_spread_over_a_prewarm_nor_lost_in_an_update_of_no_length() {
    let mut world = World::new();
    let warm = world.spawn(&effect("prewarm = 1\nemitter = { rate = 10, life = 9 }"), ORIGIN).unwrap();
    let trail = world.spawn(&effect("emitter = { per_distance = 1, life = 9 }"), ORIGIN).unwrap();
    for handle in [warm, trail] {
        world.get_mut(handle).unwrap().move_to(Pose::at([5.5, 0.0, 0.0])).unwrap();
    }
    world.update(0.0).unwrap();
    world.update(0.05).unwrap();
    assert_eq!(particles(&world, warm, 0).iter().map(|it| it.position[0]).collect::<Vec<_>>(), [5.5; 11]);
    for (particle, x) in pairs(particles(&world, trail, 0), [1.0, 2.0, 3.0, 4.0, 5.0]) {
        assert_at(particle.position, [x, 0.0, 0.0], 1e-4);
    }
}

#[test]
fn stop_pause_and_resume_mean_the_same_for_an_instance_a_player_and_a_system() {
    macro_rules! check {
        ($it:expr) => {
            let mut it = $it;
            it.update(0.55).unwrap();
            // The calls, and how many are alive a second later.
            for (calls, expected) in
                [("stop resume", 16), ("stop pause resume resume", 16), ("start", 26), ("pause stop resume", 26)]
            {
                for call in calls.split(' ') {
                    match call {
                        "stop" => _ = it.stop(),
                        "start" => _ = it.start(),
                        "pause" => _ = it.pause(),
                        _ => _ = it.resume(),
                    }
                }
                it.update(1.0).unwrap();
                assert_eq!(it.active_count(), expected, "{calls}");
            }
            assert_near(it.time(), 4.55, 1e-9);
        };
    }
    let fire = effect("emitter = { rate = 10, life = 9 }");
    check!(gnist::Instance::new(&fire));
    check!(gnist::Player::from(&fire));
    check!(gnist::ParticleSystem::with_settings(fire.scene().systems[0].clone()).unwrap());
}

#[test]
fn a_tracer_that_is_moved_and_stopped_in_one_frame_lays_its_stretch_and_no_more() {
    let mut world = World::new();
    let tracer = world.spawn(&effect("emitter = { per_distance = 10, life = 9 }"), ORIGIN).unwrap();
    for x in [20.0, 40.0] {
        world.get_mut(tracer).unwrap().move_to(Pose::at([x, 0.0, 0.0])).unwrap().stop();
        world.update(1.0 / 60.0).unwrap();
        assert_eq!(world.active_count(), 200);
    }
}

#[test]
fn a_low_rate_thins_a_burst_and_keeps_its_lone_flash() {
    let impact = effect("emitter.release = 1\n[[system]]\nemitter.release = 20");
    for (rate, expected) in [(0.0, [0, 0]), (0.2, [1, 4]), (2.0, [2, 40])] {
        let mut world = World::new();
        let handle = world.spawn(&impact, Spawn::at(ORIGIN).keep()).unwrap();
        world.get_mut(handle).unwrap().set_rate(rate).unwrap();
        world.update(0.1).unwrap();
        assert_eq!([0, 1].map(|system| particles(&world, handle, system).len()), expected);
    }
}

#[test]
fn factors_out_of_range_are_clamped_and_an_ended_instance_is_easy_to_ignore() {
    let mut world = World::new();
    let spawn = Spawn::at(ORIGIN).scale(-1.0).tint(Color::rgb(1.5, -0.5, 0.5));
    let handle = world.spawn(&effect("emitter = { rate = 10, life = 9 }\nlook.size = 2"), spawn).unwrap();
    world.update(0.05).unwrap();
    world.drive(handle, |it| it.set_opacity(1.000_000_1)?.set_rate(-1e-7)?.set_scale(0.0)).unwrap();
    world.update(1.0).unwrap();
    let [particle] = particles(&world, handle, 0)[..] else { panic!("a rate of 0 has released more") };
    assert_eq!((particle.color, particle.size), (Color::rgb(1.0, 0.0, 0.5), 0.002));
    assert!(world.drive(handle, |it| it.set_rate(f32::NAN)).is_err());
    world.remove(handle);
    world.drive(handle, |_| panic!("it has ended")).unwrap();
}

#[test]
fn clones_of_a_world_give_equal_handles_and_another_world_knows_none_of_them() {
    let torch = effect(TORCH);
    let mut world = World::new();
    let mut worlds = [world.clone(), World::new()];
    let [in_clone, in_other] = worlds.each_mut().map(|world| world.spawn(&torch, ORIGIN).unwrap());
    assert_eq!(world.spawn(&torch, ORIGIN).unwrap(), in_clone);
    assert!(!world.contains(in_other));
}

#[test]
fn a_refused_argument_is_quoted_as_it_was_typed() {
    let torch = effect(TORCH);
    let mut world = World::new();
    let too_many = world.reserve(&torch, usize::MAX).unwrap_err().to_string();
    assert!(too_many.ends_with(&format!("must be at most 100000, but is {}", usize::MAX)), "{too_many}");
}

#[test]
fn shrinking_frees_what_ended_instances_held() {
    let torch = effect(TORCH);
    let mut world = World::new();
    let before = heap::held();
    world.reserve(&torch, 100).unwrap();
    let reserved = heap::held() - before;
    world.shrink_to_fit();
    // The table of handles stays.
    assert!(heap::held() - before < reserved / 4, "{} of {reserved} bytes", heap::held() - before);
}
