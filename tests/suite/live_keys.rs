//! Keys and parameters that are set on living instances and on the command line, and effects that are reloaded.

use crate::support::*;
use gnist::{Blend, Color, Curve, DrawList, Effect, Instance, Pose, Scene, Spawn, Texture, Value, View, World};

const ORIGIN: Pose = Pose::at([0.0; 3]);
const BLUE: Color = Color::rgb(0.0, 0.5, 1.0);
const JET: &str = "name = 'jet'
    emitter = { rate = 10, life = 9, velocity = [1, 0, 0] }
    look = { size = [0.5, 1], color = '#ff8080' }
    [[system]]
    name = 'glow'
    emitter.life = 9
    look.size = 2
    [[parameter]]
    name = 'power'
    keys = ['jet.emitter.rate', 'glow.look.size']
    [[parameter]]
    name = 'team_color'
    keys = ['glow.look.color']
    [[parameter]]
    name = 'growth'
    value = 1.5
    keys = 'glow.look.size'";

#[test]
fn a_key_changes_one_layer_of_one_instance_and_not_the_next_that_takes_its_place() {
    let effect = effect(JET);
    let mut world = World::new();
    let [set, other] = [0; 2].map(|_| world.spawn(&effect, ORIGIN).unwrap());
    world.update(0.95).unwrap();
    let instance = world.get_mut(set).unwrap();
    instance.set("jet.look.colour", BLUE).unwrap().set("jet.forces.gravity", [0.0, -2.0, 0.0]).unwrap();
    assert_eq!(instance.scene().systems[0].forces.gravity, [0.0, -2.0, 0.0]);
    world.update(1.0).unwrap();
    let first = |world: &World, handle, system: &str| world.get(handle).unwrap().particles(system).next().unwrap();
    assert_at(first(&world, set, "jet").position, [1.95, -1.0, 0.0], 1e-5);
    assert_eq!([first(&world, set, "jet").color, first(&world, set, "glow").color], [BLUE, Color::WHITE]);

    world.remove(set);
    let next = world.spawn(&effect, ORIGIN).unwrap();
    world.update(0.5).unwrap();
    for handle in [other, next] {
        let particle = first(&world, handle, "jet");
        assert_eq!((particle.position[1], particle.color.r), (0.0, 1.0));
    }
}

#[test]
fn every_kind_of_value_gives_the_scene_of_a_file_that_has_it() {
    let base = "name = 'a.b'\nforces.attractor = [{}]";
    let cases: [(&str, Value, &str); 13] = [
        ("emitter.rate", 5.into(), "emitter.rate = 5"),
        ("emitter.life", 2.5.into(), "emitter.life = 2.5"),
        ("emitter.spread", 999.into(), "emitter.spread = 180"),
        ("emitter.angles", [90.0, 0.0].into(), "emitter.angles = [90, 0]"),
        ("emitter.end_at_apex", true.into(), "emitter.end_at_apex = true"),
        ("forces.wind", [1.0, 0.0, 0.0].into(), "forces.wind = [1, 0, 0]"),
        ("look.size", Curve::even([1.0, 2.0]).into(), "look.size = [1, 2]"),
        ("look.size", Value::toml("[1, 2]"), "look.size = [1, 2]"),
        ("look.blend", Blend::Alpha.into(), "look.blend = 'alpha'"),
        ("look.color", "#ff0000".into(), "look.color = '#ff0000'"),
        ("look.texture", Texture::builtin("star").unwrap().into(), "look.texture = 'star'"),
        ("look.ribbon.tile", 2.into(), "look.ribbon.tile = 2"),
        ("space", Value::toml("local"), "space = 'local'"),
    ];
    for (key, value, line) in cases {
        let mut instance = Instance::new(&effect(base));
        instance.set(&format!("a.b.{key}"), value).unwrap();
        assert_eq!(instance.scene().systems, effect(&format!("{base}\n{line}")).scene().systems, "{key}");
    }
    let mut instance = Instance::new(&effect(&format!("{base}\n[[object]]\nname = 'hull'")));
    instance.set("a.b.forces.attractor.0.strength", 7).unwrap().set("hull.size", 3).unwrap();
    let scene = instance.set("bloom.strength", 2).unwrap().scene();
    assert_eq!(scene.systems[0].forces.attractors[0].strength, 7.0);
    assert_eq!((scene.objects[0].size, scene.bloom.as_ref().unwrap().strength), (3.0, 2.0));
}

#[test]
fn a_key_that_cannot_be_set_is_named_and_nothing_changes() {
    let effect = effect(JET);
    let mut instance = Instance::new(&effect);
    for (key, value, words) in [
        ("jte.look.size", Value::from(1), &["did you mean `jet`"][..]),
        ("jet.look.sise", 1.into(), &["did you mean `size`"]),
        ("jet.look.size", BLUE.into(), &["`jet.look.size`", "another kind"]),
        ("jet.look.size", f32::NAN.into(), &["finite"]),
        ("jet.emitter.life", Value::toml("-1"), &["life", "more than 0"]),
        ("jet.emitter.life", Value::toml("1\nspeed = 4"), &["one value"]),
        ("jet.look.axis", [0.0; 3].into(), &["zero vector"]),
        ("jet.collider.0.radius", 1.into(), &["there are 0"]),
        ("power", f32::INFINITY.into(), &["`power`", "finite"]),
    ] {
        assert_mentions(&instance.set(key, value).unwrap_err().to_string(), words);
        assert_eq!(instance.scene(), effect.scene());
    }
}

#[test]
fn parameters_multiply_their_keys_and_each_other() {
    let mut instance = Instance::new(&effect(JET));
    let glow = |instance: &Instance| instance.particles("glow").map(|it| (it.size, it.color)).next().unwrap();
    instance.update(0.95).unwrap();
    assert_eq!((instance.particles("jet").count(), glow(&instance)), (10, (3.0, Color::WHITE)));
    instance.set("power", 9).unwrap().set("power", 4).unwrap().set("team_color", BLUE).unwrap().update(1.0).unwrap();
    assert_eq!((instance.particles("jet").count(), glow(&instance)), (50, (12.0, BLUE)));
    // A key that is driven gets a new value to be multiplied.
    assert_eq!(glow(instance.set("glow.look.size", 1).unwrap()), (6.0, BLUE));

    for (keys, words) in [
        ("'jat.look.size'", "did you mean `jet`"),
        ("'jet.look.blend'", "no number"),
        ("'jet.emitter.duration'", "off"),
    ] {
        let error = Scene::parse(&text(&JET.replace("'jet.emitter.rate'", keys)), "s.toml").unwrap_err();
        assert_mentions(&error.to_string(), &["s.toml:12:", words]);
    }
}

#[test]
fn a_set_value_holds_until_a_later_timed_change() {
    let mut instance = Instance::new(&effect(
        "name = 's'\nemitter = { interval = 1, life = 9, start = 0.5 }
         change = [{ at = 1, emitter.speed = 1 }, { at = 3, emitter.speed = 3 }]",
    ));
    instance.update(2.0).unwrap();
    instance.set("s.emitter.speed", 7).unwrap().update(2.0).unwrap();
    assert_eq!(instance.particles(0).map(|it| it.velocity[1]).collect::<Vec<_>>(), [0.0, 1.0, 7.0, 3.0]);
}

#[test]
fn setting_numbers_in_each_frame_takes_no_more_memory_and_keeps_one_draw_call() {
    let effect = effect(JET);
    let mut world = World::new();
    let handles = [0; 20].map(|_| world.spawn(&effect, ORIGIN).unwrap());
    let mut frame = |amount: f32| {
        for handle in handles {
            world.drive(handle, |it| it.set("jet.look.intensity", amount)?.set("team_color", BLUE)).unwrap();
        }
        world.update(0.01).unwrap();
    };
    frame(2.0);
    let (held, allocations) = (heap::held(), heap::allocations());
    frame(3.0);
    // A copy of the effect would take hundreds.
    assert!(heap::held() == held && heap::allocations() - allocations < 20 * 12);
    let mut list = DrawList::default();
    world.fill(&mut list, &View::from_camera(&Default::default(), 1.0)).unwrap();
    assert_eq!(list.batches().iter().map(|batch| batch.material.intensity).collect::<Vec<_>>(), [3.0, 1.0]);
}

#[test]
fn a_beam_ends_on_a_place_in_the_world() {
    let mut world = World::new();
    let beam = effect(
        "emitter = { release = 5, interval = 1, life = 0.9, shape = { kind = 'line', min = [0, 0, 0], object = 'end', even = true } }
         [[object]]\nname = 'end'",
    );
    let gun = Spawn::at(Pose::at([2.0, 0.0, 0.0]).facing([1.0, 2.0, 3.0])).scale(3.0);
    let handle = world.spawn(&beam, gun).unwrap();
    world.drive(handle, |it| it.move_object("end", it.local_pose(Pose::at([6.0, 8.0, -4.0]))?)).unwrap();
    world.update(0.5).unwrap();
    for (particle, step) in pairs(particles(&world, handle, 0), [0.0, 1.0, 2.0, 3.0, 4.0]) {
        assert_at(particle.position, [2.0 + step, 2.0 * step, -step], 1e-5);
    }
}

#[test]
fn a_replaced_effect_keeps_its_particles_and_what_its_instances_were_set_to() {
    let old = effect(JET);
    let new = effect(
        &JET.replace("look.size = 2", "look.size = 4")
            .replace("name = 'jet'", "name = 'new'\n[[system]]\nname = 'jet'"),
    );
    let bystander = Effect::new(old.scene().clone()).unwrap();
    let mut world = World::new();
    let [plain, set, other] = [&old, &old, &bystander].map(|effect| world.spawn(effect, ORIGIN).unwrap());
    world.drive(set, |it| it.set("growth", 2)?.set("jet.look.color", BLUE)).unwrap();
    world.update(0.95).unwrap();
    world.replace(&old, &new);
    world.update(1.0).unwrap();
    for (handle, effect, size, red) in [(plain, &new, 6.0, 1.0), (set, &new, 8.0, 0.0), (other, &bystander, 3.0, 1.0)] {
        let instance = world.get(handle).unwrap();
        let jet: Vec<_> = instance.particles("jet").collect();
        assert_eq!((instance.effect(), jet.len(), jet[0].color.r), (effect, 20, red));
        assert_at(jet[0].position, [1.95, 0.0, 0.0], 1e-5);
        assert_eq!(instance.particles("glow").next().unwrap().size, size);
    }
}

#[test]
fn the_command_line_sets_the_same_keys() {
    let folder = Folder::new();
    folder.write("jet.toml", text(JET));
    let flags = "--set power=2 --set jet.look.color=#0000ff --set jet.emitter.velocity=[0,3,0]";
    let dump = folder.run(&format!("dump jet.toml --time 0.97 {flags}"));
    assert_eq!(
        dump.lines()
            .filter(|line| line.starts_with("jet,") && line.contains(",0,3,0,") && line.ends_with(",0,0,1,1"))
            .count(),
        20
    );
    folder.write("shown.toml", folder.run(&format!("show jet.toml {flags}")));
    assert_eq!(folder.run("dump shown.toml --time 0.97"), dump);
    assert_mentions(&folder.fail("check jet.toml --set jet.emitter.life=-1", 1), &["life", "more than 0"]);
    assert_mentions(&folder.fail("dump jet.toml --set power", 2), &["="]);
}
