//! Timed changes, and edits of a running scene.

use crate::support::*;
use gnist::{Player, Scene};

#[test]
fn a_change_holds_even_if_an_earlier_ramp_ends_on_the_same_value() {
    let system = "emitter = { rate = 1, life = 99 }
                  change = [{ at = 0, ramp = 10, emitter.speed = 10 }, { at = 2, emitter.speed = 10 }]";
    for (particle, speed) in pairs(after(system, 3.1, 60.0), [0.0, 1.0, 10.0, 10.0]) {
        assert_near(particle.velocity[1], speed, 0.02);
    }
}

#[test]
fn an_edit_holds_until_the_next_change_of_its_key_and_a_restart_forgets_it() {
    let mut player = player(
        "emitter = { rate = 10, life = 99 }
         change = [{ at = 1, emitter.rate = 100 }, { at = 3, emitter.speed = 1 }, { at = 4, emitter.rate = 50 }]",
    );
    play(&mut player, 2.0, 60.0);
    player.edit(|scene| scene.systems[0].emitter.rate = Some(0.0)).unwrap();
    player.edit(|scene| scene.systems[0].look.fade = 1.0).unwrap();
    play(&mut player, 1.9, 60.0);
    assert_near(player.active_count() as f64, 110.0, 1.0);
    play(&mut player, 1.1, 60.0);
    assert_near(player.active_count() as f64, 160.0, 1.0);
    player.seek(3.0).unwrap();
    assert_near(player.active_count() as f64, 200.0, 1.0);
}

#[test]
fn a_change_sets_only_its_own_keys_whatever_a_program_makes_of_the_others() {
    let mut scene =
        Scene::parse(&text("emitter.rate = 1\nchange = [{ at = 1, emitter.speed = 2 }]"), "s.toml").unwrap();
    let system = &mut scene.systems[0];
    system.emitter.life = 9.0;
    system.add_change(2.0, 0.0, |emitter, _| {
        assert_eq!((emitter.life, emitter.speed), (9.0, 2.0));
        emitter.speed = 3.0;
    });
    let changes =
        "\n[[system.change]]\nat = 1.0\nemitter.speed = 2.0\n\n[[system.change]]\nat = 2.0\nemitter.speed = 3.0\n";
    assert!(scene.to_toml().unwrap().ends_with(changes));
    let mut player = Player::new(scene).unwrap();
    player.seek(2.5).unwrap();
    let found: Vec<_> = last(&player).iter().map(|it| [it.life, it.velocity[1]]).collect();
    assert_eq!(found, [[9.0, 0.0], [9.0, 2.0], [9.0, 3.0]]);
}

#[test]
fn a_stop_outlasts_an_edit_even_before_the_first_update() {
    let mut player = player("emitter.rate = 10");
    player.stop();
    player.edit(|scene| scene.systems[0].emitter.life = 2.0).unwrap();
    play(&mut player, 1.0, 60.0);
    assert_eq!(player.active_count(), 0);
}

#[test]
fn each_of_thousands_of_changes_takes_its_turn() {
    let changes: String =
        (0..4000).map(|index| format!("{{ at = {index}, emitter.position = [{index}, 0, 0] }},")).collect();
    let system = format!("emitter = {{ rate = 1, life = 9000, start = 0.5 }}\nchange = [{changes}]");
    for (particle, x) in pairs(after(&system, 4000.0, 0.1), 0..4000) {
        assert_eq!(particle.position[0], x as f32);
    }
}

#[test]
fn a_thousand_copies_of_a_long_outline_share_its_points() {
    let points: String = (0..10_000).map(|index| format!("[{}, {}],", index % 2, 7)).collect();
    let changes = "{ at = 1, emitter.speed = 1 },".repeat(1000);
    let copies = "[[system]]\nlike = 'system-1'\n".repeat(1000);
    let text =
        text(&format!("emitter.shape = {{ kind = 'outline', points = [{points}] }}\nchange = [{changes}]\n{copies}"));
    let before = heap::held();
    let mut player = Player::new(Scene::parse(&text, "long.toml").unwrap()).unwrap();
    player.update(0.5).unwrap();
    // One copy each would be 120 KB, for 2000 of them.
    assert!(heap::held() - before < 40_000_000, "{} bytes", heap::held() - before);
    assert_eq!(last(&player)[0].position[1], 7.0);
}

#[test]
fn a_change_hands_the_emitter_to_another_owner_or_to_none() {
    let system = "emitter = { owner = 'a', rate = 1, life = 9 }
        change = [{ at = 1, emitter.owner = 'b' }, { at = 2.5, emitter.owner = false }]
        [[object]]
        name = 'a'
        position = [5, 0, 0]
        [[object]]
        name = 'b'
        position = [-5, 0, 0]";
    assert_eq!(after(system, 3.5, 0.1).iter().map(|it| it.position[0]).collect::<Vec<_>>(), [5.0, -5.0, -5.0, 0.0]);
}

#[test]
fn a_repeat_starts_bursts_durations_and_changes_over() {
    for fps in [60.0, 7.0] {
        let ages = |system: &str, time| after(system, time, fps).iter().map(|it| it.age).collect::<Vec<_>>();
        for (found, expected) in
            pairs(ages("repeat = 1\nemitter = { start = 0.25, life = 9 }", 2.5), [2.25, 1.25, 0.25])
        {
            assert_near(found, expected, 1e-5);
        }
        assert_eq!(ages("repeat = 1\nemitter = { rate = 10, duration = 0.25, life = 9 }", 2.15).len(), 3 + 3 + 2);
        let system = "repeat = 1\nemitter = { rate = 100, life = 9 }\nchange = [{ at = 0.5, emitter.rate = 20 }]";
        assert_near(ages(system, 3.25).len() as f64, 3.0 * 60.0 + 25.0, 1.0);
    }
}

#[test]
fn a_repeat_goes_on_after_a_year() {
    let mut player =
        player("repeat = 0.5\nemitter.life = 0.4\nchange = [{ ramp = 0.4, emitter.position = [1, 0, 0] }]");
    player.seek(3e7 + 0.1).unwrap();
    let [only] = last(&player)[..] else { panic!("{:?}", last(&player)) };
    assert_near(only.age, 0.1, 1e-5);
    assert_at(only.position, [0.0; 3], 1e-5);
}

#[test]
fn a_stream_that_a_change_turns_off_ends_with_its_last_particle() {
    let is_finished_at = |changes: &str, time: f64| {
        let mut player = player(&format!("emitter = {{ interval = 0.4, life = 0.1 }}\nchange = [{changes}]"));
        player.seek(time).unwrap();
        player.is_finished()
    };
    for off in ["rate = 0", "release = 0", "duration = 1"] {
        let change = format!("{{ at = 1, emitter.{off} }}");
        assert_eq!([0.7, 1.05].map(|time| is_finished_at(&change, time)), [false, true], "{off}");
    }
    assert!(!is_finished_at("{ at = 1, ramp = 2, emitter.release = 0 }", 1.15));
    assert!(!is_finished_at("{ at = 1, emitter.rate = 0 }, { at = 5, emitter.rate = 1 }", 3.0));
}

#[test]
fn a_start_that_is_later_than_the_repeat_puts_off_the_first_run() {
    for (emitter, each) in [("release = 5, start = 2", 5), ("rate = 10, start = 2.25, duration = 0.25", 3)] {
        let system = format!("repeat = 1\nemitter = {{ life = 9, {emitter} }}");
        assert_eq!([1.9, 2.9, 4.9].map(|time| after(&system, time, 30.0).len()), [0, each, 3 * each]);
    }
    let late = player("repeat = 1\nchange = [{ at = 1.5, emitter.life = 2 }]");
    assert_mentions(&late.scene().warnings()[0].to_string(), &["`change.at` never comes"]);
}
