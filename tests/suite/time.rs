//! Pausing, stopping, seeking, and settings that change.

use crate::support::*;

const STREAM: &str = "emitter = { rate = 100, velocity_noise = 1 }\nforces = { gravity = [0, -1, 0], drag = 0.5 }";

#[test]
fn steps_of_no_time_change_not_a_bit() {
    let mut player = player(&format!("{STREAM}\ncollider = [{{}}]").replace("drag", "turbulence.strength"));
    play(&mut player, 1.234, 60.0);
    let before = last(&player);
    (0..1000).for_each(|_| player.update(0.0).unwrap());
    assert_eq!(last(&player), before);
}

#[test]
fn pause_stop_and_clear_are_three_things() {
    let [mut paused, mut stopped, mut cleared] = [(); 3].map(|()| player(STREAM));
    [&mut paused, &mut stopped, &mut cleared].into_iter().for_each(|player| play(player, 2.005, 60.0));
    paused.pause();
    stopped.stop();
    cleared.clear();
    [&mut paused, &mut stopped, &mut cleared].into_iter().for_each(|player| play(player, 0.3, 60.0));
    assert_eq!([&paused, &stopped, &cleared].map(|player| player.active_count()), [100, 70, 30]);
    assert_near(paused.time(), 2.005, 1e-8);

    play(&mut stopped, 1.0, 60.0);
    assert!(stopped.is_finished());
    stopped.resume();
    play(&mut stopped, 0.2, 60.0);
    assert_eq!(stopped.active_count(), 20);
}

#[test]
fn a_seek_arrives_where_playing_does() {
    let (mut sought, played) = (player(STREAM), after(STREAM, 1.505, 60.0));
    play(&mut sought, 5.0, 60.0);
    sought.seek(1.505).unwrap();
    assert_eq!(last(&sought).len(), played.len());
    last(&sought).iter().zip(&played).for_each(|(a, b)| assert_at(a.position, vector(b.position).into(), 1e-4));
}

#[test]
fn a_prewarmed_system_is_under_way_at_time_0() {
    assert_eq!(Folder::with(&format!("prewarm = 0.505\n{STREAM}")).dump("s.toml --time 0").len(), 51);
}

#[test]
fn a_ramp_of_the_rate_releases_its_integral() {
    let scene = "emitter = { rate = 1000, life = 99 }\nchange = [{ at = 1, ramp = 2, emitter.rate = 3000 }]";
    for fps in [5.0, 60.0] {
        assert_near(after(scene, 4.0, fps).len() as f64, 1000.0 + 4000.0 + 3000.0, 3.0);
    }
}

#[test]
fn a_force_changes_at_its_instant_within_a_step() {
    let scene = "emitter.life = 9\nchange = [{ at = 0.13, forces.gravity = [2, 0, 0] }]";
    assert_at(after(scene, 1.13, 3.0)[0].position, [1.0, 0.0, 0.0], 1e-4);
    let ramped = "emitter.life = 9\nchange = [{ ramp = 1, forces.gravity = [6, 0, 0] }]";
    assert_at(after(ramped, 1.0, 10.0)[0].velocity, [3.0, 0.0, 0.0], 1e-3);
}

#[test]
fn an_edit_keeps_the_living_and_shapes_the_next() {
    let mut player = player("emitter = { rate = 10, speed = 1, life = 9 }");
    play(&mut player, 0.95, 60.0);
    player.edit(|scene| scene.systems[0].emitter.speed = 5.0).unwrap();
    assert!(player.edit(|scene| scene.systems[0].emitter.life = -1.0).is_err());
    play(&mut player, 1.0, 60.0);
    assert!(last(&player).iter().map(|particle| particle.velocity[1].round()).eq([[1.0; 10], [5.0; 10]].concat()));
}

#[test]
fn a_particle_keeps_its_path_when_forces_change_and_the_pool_drains() {
    // The crowd dies early, so the pool is compacted under the few that live long.
    let mut player = player("emitter = { release = 9000, velocity = [1, 0, 0], life = 0.5 }");
    play(&mut player, 0.1, 60.0);
    let emit = |scene: &mut gnist::Scene| {
        let emitter = &mut scene.systems[0].emitter;
        (emitter.release, emitter.interval, emitter.start, emitter.life) = (1, Some(0.1), 0.2, 9.0);
    };
    play(player.edit(emit).unwrap(), 0.95, 60.0);
    play(player.edit(|scene| scene.systems[0].forces.gravity = [0.0, 2.0, 0.0]).unwrap(), 0.5, 60.0);
    play(player.edit(|scene| scene.systems[0].forces.max_speed = Some(99.0)).unwrap(), 0.5, 60.0);
    assert!(player.active_count() >= 19);
    for particle in last(&player) {
        let age = f64::from(particle.age);
        assert_at(particle.position, [age, age.min(1.0).powi(2), 0.0], 1e-4);
    }
}

#[test]
fn a_scene_behaves_after_a_week_as_after_a_minute() {
    let folder = Folder::with("emitter = { rate = 10000, speed = 3, life = 0.05 }\nforces.gravity = [1, 0, 0]");
    let [minute, week] = ["60.00005", "604800.00005"].map(|time| folder.dump(&format!("s.toml --time {time}")));
    assert_eq!((minute.len(), week.len(), week[499][0]), (500, 500, 6_048_000_000.0));
    minute
        .concat()
        .iter()
        .zip(week.concat())
        .enumerate()
        .filter(|(at, _)| at % 14 != 0)
        .for_each(|(_, (a, b))| assert_near(*a, b, 1e-5));
}

#[test]
fn a_long_seek_gives_children_the_numbers_that_playing_gives() {
    for trigger in ["on = 'death'", "on = 'birth'", "on = 'trail', interval = 0.2"] {
        let system = format!(
            "emitter = {{ interval = 1, release = 2, life = 1.5, life_noise = 1 }}
             [[system]]
             emitter = {{ from = 'system-1', {trigger}, release = 3, life = 0.9, velocity_noise = 3 }}
             [[system]]
             emitter = {{ from = 'system-2', life = 2 }}"
        );
        let mut leaping = player(&system);
        leaping.update(1.25).unwrap();
        leaping.update(701.0).unwrap();
        for (leapt, played) in pairs(last(&leaping), after(&system, 702.25, 2.0)) {
            assert_eq!(leapt.id, played.id, "{trigger}");
            assert_at(leapt.position, vector(played.position).into(), 1e-4);
        }
    }
}

/// Played through, the second system would bear 10¹³ particles.
#[test]
fn one_long_life_does_not_make_the_other_systems_replay() {
    let folder =
        Folder::with("emitter = { release = 3, life = 1000000 }\n[[system]]\nemitter = { rate = 1e8, life = 1e-5 }");
    let rows = folder.dump("s.toml --time 100000 --fps 0.01");
    assert_eq!(rows.len(), 1003);
    assert_eq!([rows[0][1], rows[1002][0]], [1e5, 1e13]);
}
