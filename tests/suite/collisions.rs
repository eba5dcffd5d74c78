//! Planes and spheres.

use crate::support::*;

const DROP: &str = "emitter = { position = [0, 5, 0], life = 999 }\nforces.gravity = [0, -10, 0]";

#[test]
fn a_bounce_reaches_the_height_times_the_restitution_squared() {
    for fps in [10.0, 30.0, 240.0] {
        let particle = &after(&format!("{DROP}\ncollider = [{{ restitution = 0.6 }}]"), 1.6, fps)[0];
        assert_near(particle.position[1], 5.0 * 0.36, 2e-3);
        assert_near(particle.velocity[1], 0.0, 1e-2);
    }
}

#[test]
fn nothing_tunnels_through_a_plane_a_corner_or_a_sphere() {
    let mut player = player(
        "emitter = { position = [3, 3, 0], rate = 3000, spread = 180, speed = 100 }
        collider = [{ restitution = 1 }, { normal = [1, -0.3, 0] }, { kind = 'sphere', point = [5, 3, 0], radius = 0.5 },
            { kind = 'sphere', radius = 9, inside = true }]",
    );
    for _ in 0..45 {
        player.update(1.0 / 30.0).unwrap();
        for place in last(&player).iter().map(|particle| vector(particle.position)) {
            let clearances =
                [place.y, place.x - 0.3 * place.y, (place - vector([5.0, 3.0, 0.0])).norm() - 0.5, 9.0 - place.norm()];
            assert!(clearances.iter().all(|&clearance| clearance > -1e-4), "{place:?}");
        }
    }
}

#[test]
fn a_small_sphere_stops_a_bullet() {
    let scene = "emitter = { position = [0, -1, 0], speed = 100 }\ncollider = [{ kind = 'sphere', radius = 0.05, response = 'stick' }]";
    assert_at(after(scene, 0.5, 30.0)[0].position, [0.0, -0.05, 0.0], 1e-3);
}

#[test]
fn what_comes_to_rest_stays_at_rest() {
    for collider in ["restitution = 0.5", "response = 'stick'", "normal = [0.2, 1, 0], friction = 0.8"] {
        let mut player = player(&format!("{DROP}\ncollider = [{{ {collider} }}]"));
        play(&mut player, 10.0, 60.0);
        let resting = last(&player)[0].position;
        play(&mut player, 100.0, 30.0);
        assert_at(last(&player)[0].position, vector(resting).into(), 1e-5);
        assert_at(last(&player)[0].velocity, [0.0; 3], 1e-6);
    }
}

#[test]
fn friction_stops_a_slide_after_v_squared_over_2_mu_g() {
    let scene =
        "emitter = { velocity = [4, 0, 0], life = 9 }\nforces.gravity = [0, -10, 0]\ncollider = [{ friction = 0.4 }]";
    assert_at(after(scene, 3.0, 60.0)[0].position, [2.0, 0.0, 0.0], 0.01);
}

#[test]
fn a_deadly_plane_kills_on_impact() {
    let scene = format!("{DROP}\ncollider = [{{ response = 'die' }}]");
    assert_eq!([0.99, 1.01].map(|time| after(&scene, time, 30.0).len()), [1, 0]);
}

/// A trail has every particle flown by itself, leg by leg. Without one, the common cases take vector loops.
#[test]
fn vector_loops_give_the_same_bits_as_flying_each_particle_by_itself() {
    let spray = "name = 'a'\nemitter = { position = [0, 1, 0], rate = 400, life = 4, spread = 180, speed = 3 }
        forces = { gravity = [0.5, -10, 0], drag = 0.4 }";
    for colliders in [
        "{ restitution = 0.3 }",
        "{ normal = [0.3, 1, 0.1], friction = 0.35 }",
        "{ point = [0, 1, 0], friction = 0.1 }",
        "{ response = 'stick' }",
        "{ friction = 0.2 }, { point = [2, 0, 0], normal = [-1, 0.2, 0] }, { kind = 'sphere', point = [-1, 0, 0], radius = 0.5 },
            { point = [0, 0, 2], normal = [0, 0, -1], response = 'die' }",
    ] {
        let scene = format!("{spray}\ncollider = [{colliders}]");
        let mut trailed = player(&format!("{scene}\n[[system]]\nemitter = {{ from = 'a', on = 'trail', rate = 1 }}"));
        play(&mut trailed, 3.0, 60.0);
        pairs(after(&scene, 3.0, 60.0), trailed.particles(0)).for_each(|(a, b)| assert_eq!(a, b, "{colliders}"));
    }
}

#[test]
fn the_instant_of_an_impact_is_exact_under_drag_and_in_a_graze() {
    // The height, the speed upwards, the acceleration and the drag.
    for [height, speed, push, drag] in [
        [1.0, 0.0, -10.0, 0.0],
        [0.3, 4.0, -10.0, 9.0],
        [2.0, -80.0, 0.0, 9.0],
        [0.001, -0.5, 100.0, 2.0],
        [0.0, 0.1, -9.0, 5.0],
    ] {
        let height_at = |time: f64| {
            let e1 = if drag == 0.0 { time } else { -f64::exp_m1(-drag * time) / drag };
            height + speed * e1 + push * if drag == 0.0 { 0.5 * time * time } else { (time - e1) / drag }
        };
        let impact = (1..).map(|step| f64::from(step) * 1e-6).find(|&time| height_at(time) < 0.0).unwrap();
        let mut player = player(&format!(
            "emitter = {{ position = [0, {height}, 0], velocity = [0, {speed}, 0], life = 9 }}
            forces = {{ gravity = [0, {push}, 0], drag = {drag} }}\ncollider = [{{ response = 'die' }}]"
        ));
        player.listen(gnist::EventKind::Collision).update(2.0).unwrap();
        assert_near(player.events()[0].time, impact, 3e-6);
    }
}
