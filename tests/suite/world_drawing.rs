//! A world's draw list: batches, order and culling, and the pictures that they give.
#![allow(unsafe_code)]

use crate::support::gl::{Host, SIDE, modes};
use crate::support::*;
use glow::HasContext;
use gnist::{Camera, Color, DrawList, Effect, Player, Pose, Renderer, Spawn, View, World};
use image::RgbaImage;

/// The default camera, which is at z = 10, and sees 4.1 units to each side at z = 0.
fn view() -> View {
    View::from_camera(&Camera::default(), 1.0)
}

fn picture(host: &Host, draw: impl FnOnce()) -> RgbaImage {
    host.clear(1.0);
    draw();
    host.picture()
}

#[test]
fn one_instance_is_drawn_as_a_player_draws_its_scene() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    for name in ["smoke", "rocket", "bees", "sparks", "snow", "rose"] {
        let effect = Effect::builtin(name).unwrap();
        let view = View::from_camera(&effect.scene().camera, 1.0);
        let mut player = Player::from(&effect);
        let mut world = World::new();
        let mut list = DrawList::new();
        world.spawn(&effect, Pose::at([0.0; 3])).unwrap();
        world.update(effect.scene().preview).unwrap();
        player.update(effect.scene().preview).unwrap();
        player.fill(&mut list, &view).unwrap();
        for mode in modes() {
            renderer.set_mode(mode).unwrap();
            let expected = picture(&host, || _ = player.draw(&mut renderer, &view).unwrap());
            assert!(
                psnr(&picture(&host, || _ = world.draw(&mut renderer, &view).unwrap()), &expected) > 50.0,
                "{name} {mode}"
            );
            assert!(
                psnr(&picture(&host, || _ = renderer.draw_list(&list).unwrap()), &expected) > 50.0,
                "{name} {mode}"
            );
        }
    }
}

#[test]
fn instances_blend_from_far_to_near_whatever_their_order_of_spawning() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let cover = effect("look = { texture = 'disc', size = 2, blend = 'alpha', color = [1, 1, 1, 0.5] }");
    let glow = effect("look = { texture = 'disc', size = 2 }");
    let mut world = World::new();
    let layers = [
        (&cover, 1.0, [0.0, 0.0, 1.0]),
        (&cover, -1.0, [1.0, 0.0, 0.0]),
        (&glow, 2.0, [0.2, 0.0, 0.0]),
        (&glow, 0.0, [0.0, 1.0, 0.0]),
    ];
    for (effect, z, [r, g, b]) in layers {
        world.spawn(effect, Spawn::at(Pose::at([0.0, 0.0, z])).tint(Color::rgb(r, g, b))).unwrap();
    }
    world.update(0.1).unwrap();
    let middle = picture(&host, || _ = world.draw(&mut renderer, &view()).unwrap())[(64, 64)];
    for (found, expected) in pairs(&middle.0[..3], [0.25 + 0.2, 0.5, 0.5]) {
        assert_near(*found, 255.0 * expected, 2.0);
    }
}

#[test]
fn instances_share_a_batch_for_each_material_unless_they_overlap() {
    let impact = effect("look.blend = 'alpha'\n[[system]]\nlook.texture = 'spark'");
    let alike = effect("look.texture = 'spark'\nemitter.release = 3");
    let mut world = World::new();
    for place in 0..25 {
        let pose = Pose::at([(place % 5) as f32 * 1.5 - 3.0, (place / 5) as f32 * 1.5 - 3.0, place as f32 * 0.01]);
        world.spawn(if place == 7 { &alike } else { &impact }, pose).unwrap();
    }
    world.update(0.1).unwrap();
    let mut list = DrawList::new();
    world.fill(&mut list, &view()).unwrap();
    assert_eq!(list.batches().iter().map(|batch| batch.range.clone()).collect::<Vec<_>>(), [0..24, 24..51]);

    world.spawn(&impact, Pose::at([0.0, 0.0, 1.0])).unwrap();
    world.update(0.1).unwrap();
    world.fill(&mut list, &view()).unwrap();
    assert_eq!(list.batches().len(), 4);
}

#[test]
fn culling_leaves_out_much_and_never_what_would_show() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let square = gnist::Texture::from_rgba(1, 1, vec![255; 4]).unwrap();
    let looks = [
        "size = 1, size_noise = 1, rotation = 45",
        "point_size = 200",
        "stretch = 0.6",
        "mesh = 'ball', size = 1",
        "size = 0.001",
    ];
    for look in looks {
        let mut scene = effect(&format!("emitter = {{ release = 2, speed = 4, spread = 180 }}\nlook = {{ {look} }}"))
            .scene()
            .clone();
        scene.systems[0].look.texture = square.clone();
        let mut culled = 0;
        let mut unculled = 0;
        for seed in 0..120 {
            scene.seed = seed;
            scene.systems[0].emitter.position = [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.1, 0.0, 1.5]][seed as usize % 3]
                .map(|it| it * (3.0 + seed as f32 / 10.0));
            let mut player = Player::new(scene.clone()).unwrap();
            player.update(0.05).unwrap();
            let mut list = DrawList::new();
            player.fill(&mut list, &view()).unwrap();
            if list.culled() > 0 {
                culled += 1;
                // The same pixels are the middle of a view that is 8 times as wide, and so culls less.
                let mut wide = view();
                (0..2).for_each(|axis| wide.projection[axis][axis] /= 8.0);
                let sizes = player.scene().systems[0].look.point_size.as_ref().map(|_| gnist::Curve::constant(25.0));
                player.edit(|scene| scene.systems[0].look.point_size = sizes).unwrap();
                unsafe { host.gl.viewport(-7 * SIDE / 2, -7 * SIDE / 2, 8 * SIDE, 8 * SIDE) };
                let drawn =
                    picture(&host, || unculled += usize::from(player.draw(&mut renderer, &wide).unwrap().culled == 0));
                assert_eq!(light(&drawn), 0.0, "{look}, {seed}");
            }
        }
        assert!(culled > 20 && unculled > 10, "{look}: {culled}, {unculled}");
    }
}

#[test]
fn a_list_is_drawn_while_another_thread_simulates_and_holds_what_another_renderer_needs() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let mut world = World::new();
    let effect = effect("emitter.speed = 2\nlook = { size = 0.5, color = '#ff000080', rotation = 90 }");
    let handle = world.spawn(&effect, Spawn::at(Pose::at([1.0, 0.0, 0.0])).scale(2.0)).unwrap();
    world.update(0.5).unwrap();
    let mut list = DrawList::new();
    world.fill(&mut list, &view()).unwrap();
    let bounds = world.get(handle).unwrap().bounds().unwrap();
    assert_at(bounds.max, [1.0 + 2_f64.sqrt(), 2.0 + 2_f64.sqrt(), 2_f64.sqrt()], 1e-5);
    let expected = picture(&host, || _ = world.draw(&mut renderer, &view()).unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| world.update(9.0).unwrap());
        assert!(light(&expected) > 0.0 && picture(&host, || _ = renderer.draw_list(&list).unwrap()) == expected);
    });

    let floats: Vec<f32> = list.bytes().as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect();
    assert_eq!(floats[..5], [1.0, 2.0, 0.0, 1.0, 128.0 / 255.0]);
    assert_eq!((floats[5].to_bits(), floats[6]), (1023, std::f32::consts::FRAC_PI_2));
    assert_eq!(list.batches()[0].material.texture, gnist::Texture::default());
}

#[test]
fn a_list_tells_another_renderer_when_it_needs_floats_and_bloom() {
    let mut list = DrawList::new();
    for (keys, wants_floats, has_bloom) in [
        ("bloom = {}\n[[system]]", true, true),
        ("precision = 'high'\n[[system]]", true, false),
        ("[[system]]\nlook.intensity = 2", true, false),
        ("[[system]]", false, false),
    ] {
        let scene = gnist::Scene::parse(&format!("format = 2\n{keys}"), "test.toml").unwrap();
        let mut world = World::new();
        world.spawn(&gnist::Effect::new(scene).unwrap(), Pose::at([0.0; 3])).unwrap();
        world.update(0.1).unwrap();
        world.fill(&mut list, &view()).unwrap();
        assert_eq!(list.wants_high_precision(), wants_floats, "{keys}");
        assert_eq!(list.post_processing().bloom.is_some(), has_bloom, "{keys}");
    }
}

#[test]
fn bounds_fit_the_living_after_births_deaths_and_bounces() {
    let mut player = player(
        "emitter = { rate = 9000, life = 1, life_noise = 0.5, speed = 5, spread = 180, position = [0, 1, 0] }
        forces.gravity = [0, -9, 0]\nlook.size = 0\ncollider = [{ restitution = 0.5 }]",
    );
    for _ in 0..40 {
        player.update(0.043).unwrap();
        let bounds = player.bounds().unwrap();
        for axis in 0..3 {
            let places = || player.particles(0).map(|particle| particle.position[axis]);
            assert_eq!(bounds.min[axis], places().fold(f32::INFINITY, f32::min));
            assert_eq!(bounds.max[axis], places().fold(f32::NEG_INFINITY, f32::max));
        }
    }
}

#[test]
fn one_effects_bloom_and_tone_map_leave_another_as_it_is_and_have_no_layer_out_of_view() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let text = "format = 2\nbloom.radius = 0.1\ntone_map = 'filmic'\n[[system]]\nlook = { texture = 'disc', size = 0.5, intensity = 2 }";
    let glare = Effect::new(gnist::Scene::parse(text, "s.toml").unwrap()).unwrap();
    let disc = effect("look = { texture = 'disc', size = 0.5 }");
    let mut draw = |spawns: &[(&Effect, [f32; 3])]| {
        let mut world = World::new();
        spawns.iter().for_each(|&(effect, place)| _ = world.spawn(effect, Pose::at(place)).unwrap());
        world.update(0.1).unwrap();
        let mut list = DrawList::new();
        world.fill(&mut list, &view()).unwrap();
        let blooms: Vec<bool> = list.layers().iter().map(|layer| layer.post_processing().bloom.is_some()).collect();
        (picture(&host, || _ = renderer.draw_list(&list).unwrap()), blooms)
    };
    let [left, right] = [(&disc, [-2.0, 0.0, 0.0]), (&glare, [2.0, 0.0, 0.0])];
    let (plain, _) = draw(&[left]);
    assert_eq!(plain[(33, 64)].0[..3], [255; 3]);
    assert!(draw(&[(&glare, [0.0, 0.0, 5000.0]), left]) == (plain.clone(), vec![false]));

    let (bloomed, _) = draw(&[right]);
    let (both, blooms) = draw(&[left, right, (&disc, [-2.0, 3.0, 1.0])]);
    assert_eq!(blooms, [false, true]);
    for (x, y, pixel) in both.enumerate_pixels().filter(|(_, y, _)| *y > 32) {
        assert_eq!(*pixel, if x < 48 { plain[(x, y)] } else { bloomed[(x, y)] }, "{x}, {y}");
    }
}

#[test]
fn smoke_covers_the_solids_of_an_effect_with_a_tone_map_wherever_it_is_in_front_of_them() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let text =
        "format = 2\ntone_map = 'filmic'\nobject = [{ mesh = 'ball' }]\n[[system]]\nemitter.position = [3, 3, 0]";
    // Its emitter is behind the ball, and its one particle in front.
    let smoke = effect(
        "emitter.velocity = [0, 0, 40]\nlook = { texture = 'disc', size = 2, blend = 'alpha', color = '#0000ff' }",
    );
    let mut world = World::new();
    world.spawn(&Effect::new(gnist::Scene::parse(text, "s.toml").unwrap()).unwrap(), Pose::at([0.0; 3])).unwrap();
    world.spawn(&smoke, Pose::at([0.0, 0.0, -2.0])).unwrap();
    world.update(0.1).unwrap();
    assert_eq!(picture(&host, || _ = world.draw(&mut renderer, &view()).unwrap())[(64, 64)].0[..3], [0, 0, 255]);
}
