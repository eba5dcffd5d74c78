//! A scene that says nothing gets the right result, in a file and in a program.

use crate::light::{assert_color, folder, middle};
use crate::looks::VIEW;
use crate::support::*;
use gnist::{Blend, Effect, Mesh, ParticleSystem, Scene, SystemSettings};

#[test]
fn a_texture_keeps_its_shape() {
    let folder = folder("", "look = { texture = 'tall.png', size = 1 }");
    folder.write("tall.png", effects::png(16, 64, [255; 4]));
    assert_eq!(bounds(&folder.render(&format!("s.toml --time 0 {VIEW}"))), [90, 60, 20, 80]);
}

#[test]
fn near_particles_cover_far_ones_and_at_one_depth_the_younger_covers() {
    for (speed, expected) in [(1, [1.0, 0.0, 0.0]), (0, [0.0, 0.0, 1.0])] {
        let system = format!(
            "emitter = {{ interval = 1, life = 9, velocity = [0, 0, {speed}], tint = '#ff0000' }}
            look = {{ texture = 'square.png', size = 1, blend = 'alpha' }}
            change = [{{ at = 0.5, emitter.tint = '#0000ff' }}]"
        );
        assert_color(folder("", &system).render(&format!("s.toml --time 1.5 {VIEW}"))[(100, 100)].0, expected);
    }
}

#[test]
fn a_wind_blows_with_a_drag_of_1_from_when_it_comes() {
    let drift = |time: f64| 2.0 * (time + (-time).exp() - 1.0);
    for (keys, expected) in [
        ("forces.wind = [2, 0, 0]", drift(2.0)),
        ("forces = { wind = [2, 0, 0], drag = 0 }", 0.0),
        ("change = [{ at = 0.5, forces.wind = [2, 0, 0] }]", drift(1.5)),
        ("forces.wind = [2, 0, 0]\n[[system]]\nlike = 'system-1'", drift(2.0)),
        (
            "forces.wind = [2, 0, 0]\n[[system]]\nlike = 'system-1'\nforces.wind = [0, 0, 0]\nemitter.velocity = [1, 0, 0]",
            2.0,
        ),
    ] {
        assert_near(after(&format!("emitter.life = 9\n{keys}"), 2.0, 30.0)[0].position[0], expected, 1e-4);
    }
    let mut settings = SystemSettings::default();
    settings.forces.wind = [2.0, 0.0, 0.0];
    let mut system = ParticleSystem::with_settings(settings).unwrap();
    system.update(0.5).unwrap();
    assert_near(system.particles().next().unwrap().position[0], drift(0.5), 1e-4);
    assert_eq!(system.edit(|settings| settings.forces.drag = 0.0).unwrap().settings().forces.drag, 0.0);
}

#[test]
fn a_tween_without_an_end_keeps_its_start_and_without_a_start_changes_nothing() {
    let system = "emitter.release = 1000\nlook.size_tween = { from = 1, from_noise = 0.5 }";
    let [young, old] = [0.01, 0.99].map(|time| after(system, time, 60.0));
    assert_uniform(old.iter().map(|it| it.size.into()), 0.05, 0.15);
    pairs(young, old).for_each(|(young, old)| assert_eq!(young.size, old.size));
    let it = after("look = { size_tween.to = 3, opacity_tween.to = 0, rotation_tween.to = 90 }", 0.5, 60.0)[0];
    assert_at([it.size, it.color.a, it.rotation], [0.2, 0.5, 45.0], 1e-3);
}

#[test]
fn a_pool_holds_what_its_settings_need_unless_it_is_given_a_capacity() {
    let alive = |system: &str| {
        let mut player = player(system);
        player.update(2.9).unwrap();
        (player.active_count(), player.dropped_births())
    };
    let stream = "emitter = { rate = 500000, life = 3 }";
    assert_eq!(alive(stream), (1_450_001, 0));
    assert_eq!(alive(&format!("capacity = 1_000_000\n{stream}")), (1_000_000, 450_001));
    let family = "emitter.release = 1100\n[[system]]\nemitter = { from = 'system-1', release = 1000, life = 9 }";
    assert_eq!(alive(family), (1_100_000, 0));
    let error = Scene::parse(&text("emitter = { rate = 1e8, life = 3 }"), "s.toml").unwrap_err();
    assert_mentions(&error.to_string(), &["the limit is 100000000"]);
}

#[test]
fn a_mesh_obeys_its_blend_and_is_lit_unless_it_adds_light_or_says_not() {
    let scene = "background = [0.2, 0.2, 0.2]\nlight = { ambient = 0.5, color = 0 }";
    let ways = Folder::new().ways(&["", "--pipeline fixed"]);
    for (keys, expected) in [
        ("", 0.3),
        (", lit = false", 0.6),
        (", blend = 'add'", 0.8),
        (", blend = 'add', lit = true", 0.5),
        (", blend = 'multiply'", 0.06),
        (", billboards = true, lit = false", 0.6),
    ] {
        let look = format!("look = {{ mesh = 'ball', size = 2, color = [0.6, 0.6, 0.6]{keys} }}");
        for way in ways.iter().filter(|way| way.is_empty() || !keys.contains("multiply")) {
            assert_color(middle(scene, &look, way), [expected; 3]);
        }
    }
}

#[test]
fn a_program_that_sets_a_mesh_gets_a_lit_solid_unless_it_asks_for_light() {
    let checked = |edit: fn(&mut gnist::Look)| {
        let mut scene = Scene::parse(&text(""), "s.toml").unwrap();
        scene.systems[0].look.mesh = Some(Mesh::default());
        edit(&mut scene.systems[0].look);
        let again = Scene::parse(&scene.to_toml().unwrap(), "s.toml").unwrap();
        assert_eq!(Effect::new(scene).unwrap().scene(), &again);
        (again.systems[0].look.blend, again.systems[0].look.lit)
    };
    assert_eq!(checked(|_| {}), (Blend::Alpha, true));
    assert_eq!(checked(|look| look.set_lit(false)), (Blend::Alpha, false));
    assert_eq!(checked(|look| look.set_blend(Blend::Add)), (Blend::Add, false));
}

#[test]
fn an_object_keeps_the_units_of_its_file() {
    for (size, expected) in
        [("", [70, 60, 60, 80]), (", size = false", [70, 60, 60, 80]), (", size = 2.5", [85, 80, 30, 40])]
    {
        let folder = folder(&format!("object = [{{ mesh = 'card.obj'{size} }}]"), "emitter.release = 0");
        folder.write("card.obj", "v -3 -4 0\nv 3 -4 0\nv 3 4 0\nv -3 4 0\nf 1 2 3 4");
        assert_eq!(bounds(&folder.render(&format!("s.toml {VIEW}"))), expected);
    }
}

#[test]
fn a_change_that_names_no_object_is_an_error() {
    let error =
        Scene::parse(&text("change = [{ at = 1, emitter.owner = 'shp' }]\n[[object]]\nname = 'ship'"), "s.toml");
    assert_mentions(&error.unwrap_err().to_string(), &["s.toml:3:", "did you mean `ship`?"]);
}

#[test]
fn the_preview_is_a_moment_at_which_the_effect_shows() {
    for (emitter, expected) in
        [("life = 0.6", 0.2), ("start = 10, life = 3", 11.0), ("start = 10, rate = 1", 13.0), ("rate = 1", 3.0)]
    {
        assert_near(player(&format!("emitter = {{ {emitter} }}")).scene().preview, expected, 1e-6);
    }
    assert!(light(&Folder::with("emitter.life = 0.6").render("s.toml --size 64x64")) > 0.0);
}
