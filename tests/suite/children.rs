//! Particles that are born of others, and the events that a host hears.

use crate::support::*;
use gnist::EventKind;

fn family(parent: &str, child: &str) -> String {
    format!("name = 'p'\n{parent}\n[[system]]\nemitter = {{ from = 'p', life = 9, {child} }}")
}

#[test]
fn one_child_is_born_where_and_when_its_parent_dies() {
    for fps in [0.0, 30.0, 60.0, 240.0] {
        let children = after(&family("emitter.speed = 100", "on = 'death', position = [1, 0, 0]"), 1.51, fps);
        assert_eq!(children.len(), 1);
        assert_near(children[0].age, 0.51, 1e-5);
        assert_at(children[0].position, [1.0, 100.0, 0.0], 1e-3);
    }
}

#[test]
fn a_parent_that_lives_within_one_step_has_its_children() {
    for on in ["birth", "death"] {
        let scene =
            family("emitter = { rate = 1000, life = 0.001, duration = 0.5 }", &format!("on = '{on}', release = 3"));
        assert_eq!(after(&scene, 1.0, 10.0).len(), 1500);
    }
}

#[test]
fn the_apex_is_at_v_over_g() {
    for fps in [7.0, 60.0] {
        let children =
            after(&family("emitter = { speed = 9, life = 9 }\nforces.gravity = [0, -2, 0]", "on = 'apex'"), 6.0, fps);
        assert_eq!(children.len(), 1);
        assert_near(children[0].age, 1.5, 1e-3);
        assert_at(children[0].position, [0.0, 20.25, 0.0], 1e-3);
    }
}

#[test]
fn a_trail_is_laid_evenly_along_the_parents_way() {
    for fps in [3.0, 60.0] {
        let children = after(&family("emitter = { speed = 10, start = 0.013 }", "on = 'trail', rate = 50"), 2.0, fps);
        assert_eq!(children.len(), 50);
        children.iter().for_each(|child| assert_at(child.position, [0.0, 0.2 * child.id as f64, 0.0], 1e-3));
    }
}

#[test]
fn each_bounce_has_children() {
    let parent = "emitter = { position = [0, 5, 0], velocity = [1, 0, 0], life = 2.6 }\nforces.gravity = [0, -10, 0]\ncollider = [{}]";
    let children = after(&family(parent, "on = 'collision'"), 3.0, 30.0);
    assert_eq!(children.len(), 3);
    for (child, time) in children.iter().zip([1.0, 2.0, 2.5]) {
        assert_near(child.age, 3.0 - time, 2e-3);
        assert_at(child.position, [time, 0.0, 0.0], 2e-3);
    }
}

#[test]
fn children_are_numbered_by_time_at_any_frame_rate() {
    let scene =
        family("emitter = { rate = 300, life = 0.5, life_noise = 0.4, spread = 180, speed = 2 }", "velocity_noise = 1");
    let [slow, fast] = [9.0, 240.0].map(|fps| after(&scene, 2.0, fps));
    assert!(slow.len() > 400 && slow.len() == fast.len() && slow.is_sorted_by(|a, b| a.age >= b.age));
    slow.iter().zip(&fast).for_each(|(slow, fast)| assert_at(slow.position, vector(fast.position).into(), 1e-3));
}

#[test]
fn a_child_can_have_its_parents_colour_and_velocity() {
    let parent = "emitter.speed = 4\nlook.color = [[1, 0, 0], [0.2, 0.4, 0.8]]";
    let child = &after(&(family(parent, "inherit_velocity = 0.25") + "\nlook.inherit_color = true"), 1.5, 60.0)[0];
    assert_at([child.color.r, child.color.g, child.color.b], [0.2, 0.4, 0.8], 0.005);
    assert_at(child.velocity, [0.0, 1.0, 0.0], 1e-5);
}

#[test]
fn a_host_hears_bursts_and_collisions_once() {
    let mut player =
        player("emitter = { position = [2, 1, 0], start = 0.25, release = 2, speed = -2 }\ncollider = [{}]");
    player.listen(EventKind::Burst).listen(EventKind::Collision);
    let mut heard = Vec::new();
    for _ in 0..60 {
        player.update(1.0 / 30.0).unwrap();
        heard.extend_from_slice(player.events());
    }
    assert!(heard.iter().map(|event| event.kind).eq([EventKind::Burst, EventKind::Collision, EventKind::Collision]));
    assert_near(heard[0].time, 0.25, 1e-9);
    assert_near(heard[2].time, 0.75, 1e-4);
    assert_at(heard[2].position, [2.0, 0.0, 0.0], 1e-4);
}

#[test]
fn a_burst_brightens_the_sky_for_a_while() {
    let mut player = player("emitter.start = 1\nflash = { color = [0.4, 0, 0], duration = 1 }");
    for (time, red) in [(0.9, 0.0), (1.5, 0.1), (2.1, 0.0)] {
        player.seek(time).unwrap();
        assert_near(player.background().r, red, 1e-4);
    }
}

#[test]
fn children_and_events_are_the_same_on_any_number_of_threads() {
    let scene = "name = 'a'\nemitter = { position = [0, 1, 0], rate = 20000, life = 0.5, life_noise = 0.2, spread = 180, speed = 5 }
        forces.gravity = [0, -9, 0]\ncollider = [{}]
        [[system]]\nname = 'b'\ncapacity = 60000\nlook.inherit_color = true
        emitter = { from = 'a', on = 'trail', rate = 90, life = 0.1, life_noise = 0.1, velocity_noise = 1 }
        [[system]]\nemitter = { from = 'a', on = 'collision', release = 40, life = 0.05, speed = 1, spread = 90 }
        [[system]]\nemitter = { from = 'b', life = 0.02, inherit_velocity = 0.5 }";
    let run = |threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut player = player(scene);
            play(player.listen(gnist::EventKind::Death).listen(gnist::EventKind::Birth), 0.6, 30.0);
            let particles: Vec<Vec<_>> = (0..4).map(|system| player.particles(system).collect()).collect();
            assert!(particles.iter().all(|system| system.len() > 1000));
            (particles, player.events().to_vec())
        })
    };
    assert!(run(1) == run(3));
}

/// Ten parents each lay one child in every 0.1 µs. To work out all 10⁸ of a second would take minutes.
#[test]
fn children_that_a_full_pool_drops_are_only_counted() {
    let mut player = player(
        "name = 'a'\nemitter = { release = 10, life = 9 }
        [[system]]\ncapacity = 25\nemitter = { from = 'a', on = 'trail', interval = 1e-7, life = 0.96 }",
    );
    play(&mut player, 0.95, 20.0);
    assert!(last(&player).iter().map(|child| child.id).eq(0..25));
    // The first 25 die in the next step, whose first births take their slots: ten at each instant after 0.95 s.
    player.update(0.05).unwrap();
    assert!(last(&player).iter().map(|child| child.id).eq((0..25).map(|id| 95_000_010 + id)));
}

#[test]
fn staggered_trails_start_evenly_over_their_interval_at_any_frame_rate() {
    let system = "name = 'star'\nemitter = { release = 3000, life = 9 }
        [[system]]\nemitter = { from = 'star', on = 'trail', interval = 0.5, life = 9, stagger = true }";
    let [slow, fast] = [4.0, 60.0].map(|fps| after(system, 0.499_999, fps));
    assert_eq!(slow.len(), 3000);
    assert_uniform(slow.iter().map(|it| it.age.into()), 0.0, 0.5);
    pairs(slow, fast).for_each(|(slow, fast)| assert_near(slow.age, fast.age.into(), 1e-5));
}

#[test]
fn a_trail_by_distance_is_evenly_spaced_behind_a_parent_that_slows() {
    // The parent gets 5·(1 − e⁻⁴) = 4.908 far.
    let system = "name = 'star'\nemitter = { velocity = [10, 0, 0], life = 9 }\nforces.drag = 2
        [[system]]\nemitter = { from = 'star', on = 'trail', per_distance = 4, life = 9 }";
    for fps in [1.0, 60.0, 144.0] {
        pairs(0..20, after(system, 2.0, fps))
            .for_each(|(number, child)| assert_at(child.position, [f64::from(number) / 4.0, 0.0, 0.0], 2e-3));
    }
}

#[test]
fn a_trail_by_distance_has_the_same_children_at_every_frame_rate() {
    let system = "name = 'a'
        emitter = { release = 20, life = 3, spread = 40, speed = 8, speed_noise = 2 }
        forces.gravity = [0, -9, 0]
        [[system]]
        emitter = { from = 'a', on = 'trail', per_distance = 5, life = 3, spread = 180, speed = 1 }";
    crate::emission::assert_same_at_every_frame_rate(system, 2.0);
}

#[test]
fn a_chain_of_4000_generations_runs_in_order_on_two_threads() {
    let link = |number: u32| format!("[[system]]\nemitter = {{ from = 'system-{number}', on = 'birth' }}\n");
    let folder = Folder::with(&(1..=4000).map(link).collect::<String>());
    assert_eq!(folder.dump("s.toml --time 0.1 --threads 2").len(), 4001);
}

#[test]
fn every_one_of_millions_of_parents_has_its_child_and_events_that_do_not_fit_are_counted() {
    let mut player = player(
        "capacity = 4_100_000\nemitter = { release = 4_100_000, life = 0.1 }
        [[system]]\ncapacity = 4_100_000\nemitter = { from = 'system-1', life = 5 }",
    );
    player.listen(EventKind::Death).update(0.2).unwrap();
    assert_eq!((player.active_count(), player.dropped_births()), (4_100_000, 0));
    assert_eq!((player.events().len(), player.dropped_events()), (4_000_000, 100_000));
}
