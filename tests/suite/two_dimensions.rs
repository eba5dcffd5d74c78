//! A 2D game's view, with y down or up, and a 3D game's fog.

use crate::support::gl::{Host, SIDE, modes};
use crate::support::*;
use gnist::{Camera, Collider, Color, Effect, EventKind, Fog, Pose, Renderer, Spawn, View, World, YAxis};
use image::RgbaImage;

const SIZE: [f32; 2] = [SIDE as f32; 2];

fn picture(host: &Host, renderer: &mut Renderer, world: &World, view: &View) -> RgbaImage {
    host.clear(1.0);
    world.draw(renderer, view).unwrap();
    host.picture()
}

#[test]
fn with_y_down_or_up_an_effect_looks_as_under_an_orthographic_camera() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let mut camera = Camera::default();
    (camera.eye, camera.target) = ([64.0, 64.0, 500.0], [64.0, 64.0, 0.0]);
    (camera.projection, camera.height) = (gnist::Projection::Orthographic, SIZE[1]);
    let arrows = effect(
        "emitter = { rate = 9, life = 2, velocity = [2, 4, 30], spread = 30, speed = 1 }\nforces.gravity = [0, -3, 0]
         look = { texture = 'arrow', size = 0.6, spin = 40, blend = 'alpha' }
         [[system]]\nemitter = { rate = 30, velocity = [-3, 1, 0] }\nlook = { ribbon = {}, texture = 'comet', size = 0.4 }
         [[system]]\nemitter = { life = 9, position = [-2, 4, 0] }\nlook = { mesh = 'pawn', size = 2, facing = 'fixed' }",
    );
    let folder = Folder::new();
    folder.write("square.png", effects::png(4, 4, [255; 4]));
    folder
        .write("fall.plist", effects::plist("angle=45 speed=40 gravityy=-30 startParticleSize=3 finishParticleSize=3"));
    let imported = Effect::open(folder.path("fall.plist")).unwrap();
    for (effect, scale) in [(arrows, 12.0), (Effect::builtin("fire-small").unwrap(), 25.0), (imported, 1.0)] {
        let [expected, up, down] = [None, Some(YAxis::Up), Some(YAxis::Down)].map(|y_axis| {
            let mut world = World::new();
            let y = if y_axis == Some(YAxis::Down) { SIZE[1] - 30.0 } else { 30.0 };
            world.spawn(&effect, Spawn::at(Pose::at([60.0, y, 0.0])).scale(scale)).unwrap();
            let view = y_axis.map_or(View::from_camera(&camera, 1.0), |y_axis| world.view_2d([0.0; 2], SIZE, y_axis));
            run(&mut world, 1.5);
            picture(&host, &mut renderer, &world, &view)
        });
        let scores = [psnr(&up, &expected), psnr(&down, &expected)];
        assert!(scores.iter().all(|&score| score > 40.0), "{effect:?}: {scores:?}");
    }
}

#[test]
fn with_y_down_poses_colliders_and_events_are_in_the_games_coordinates() {
    let mut world = World::new();
    world.view_2d([0.0; 2], SIZE, YAxis::Down);
    let mut floor = Collider::default();
    (floor.point, floor.normal) = ([0.0, 110.0, 0.0], [0.0, -1.0, 0.0]);
    world.listen(EventKind::Collision).add_collider(floor).unwrap();
    let here = Pose::at([10.0, 100.0, 0.0]);
    world.spawn(&effect("emitter.life = 9\nforces.gravity = [0, -20, 0]"), here).unwrap();
    // Up and a little to the right, as the effect is made.
    let shot = effect("emitter = { life = 9, velocity = [1, 4, 0] }");
    let poses = [here, here.facing([0.0, -1.0, 0.0]), here.facing([1.0, 0.0, 0.0]), here.with_angles([0.0, 0.0, 90.0])];
    let shots = poses.map(|pose| world.spawn(&shot, pose).unwrap());
    world.update(1.1).unwrap();
    for (handle, velocity) in pairs(shots, [[1.0, -4.0, 0.0], [1.0, -4.0, 0.0], [4.0, 1.0, 0.0], [4.0, 1.0, 0.0]]) {
        assert_at(particles(&world, handle, 0)[0].velocity, velocity, 1e-5);
    }
    let [heard] = world.events() else { panic!("{:?}", world.events()) };
    assert_at(heard.event.position, [10.0, 110.0, 0.0], 1e-3);
    assert_at(heard.event.velocity, [0.0, -10.0, 0.0], 1e-3);
}

#[test]
fn the_order_is_by_layer_and_then_by_spawn_whatever_the_depth() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let square = effect("look = { texture = 'square', size = 20, blend = 'alpha' }");
    let solid = effect("look = { mesh = 'box', size = 20, lit = false }");
    for effects in [[&square; 3], [&square, &solid, &square], [&solid, &square, &solid]] {
        let mut world = World::new();
        let view = world.view_2d([0.0; 2], SIZE, YAxis::Up);
        for (effect, (layer, z, color)) in
            effects.iter().zip([(1, -9e5, [255, 0, 0]), (0, 9e5, [0, 255, 0]), (0, 0.0, [0, 0, 255])])
        {
            let [r, g, b] = color.map(|byte: u8| f32::from(byte) / 255.0);
            world.spawn(effect, Spawn::at(Pose::at([64.0, 64.0, z])).layer(layer).tint(Color::rgb(r, g, b))).unwrap();
        }
        world.update(0.5).unwrap();
        let mut middle = |view: View| picture(&host, &mut renderer, &world, &view)[(64, 60)].0[..3].to_vec();
        assert_eq!([middle(view), middle(view.with_layers(-5..=0))], [[255, 0, 0], [0, 0, 255]]);
    }
}

#[test]
fn fog_fades_what_adds_light_and_colours_what_covers() {
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let blue = Color::rgb(0.0, 0.0, 1.0);
    // The camera is 10 away, where a quarter shows through each of these.
    for fog in [Fog::linear(blue, 4.0, 12.0), Fog::exponential(blue, 0.1 * 4_f32.ln())] {
        for (look, expected) in [
            ("texture = 'square'", [0.25, 0.0, 0.0]),
            ("texture = 'square', blend = 'alpha'", [0.25, 0.0, 0.75]),
            ("mesh = 'box', lit = false, scale = [1, 1, 0.001], facing = 'axis'", [0.25, 0.0, 0.75]),
        ] {
            let mut world = World::new();
            world
                .spawn(&effect(&format!("look = {{ {look}, size = 1, color = '#ff0000' }}")), Pose::at([0.0; 3]))
                .unwrap();
            world.update(0.5).unwrap();
            let mut view = View::from_camera(&Camera::default(), 1.0);
            view.fog = Some(fog);
            for mode in modes() {
                renderer.set_mode(mode).unwrap();
                let [r, g, b, _] = picture(&host, &mut renderer, &world, &view)[(64, 62)].0;
                assert_at([r, g, b].map(|byte| f32::from(byte) / 255.0), expected, 0.01);
            }
        }
    }
}

#[test]
fn a_target_that_was_placed_before_the_first_view_stays_where_it_is() {
    let scene = "format = 2\nobject = [{ name = 'target' }]\n[[system]]\nemitter = { owner = 'target', life = 9 }";
    let mut world = World::new();
    let beam = world
        .spawn(&Effect::from_bytes(scene.as_bytes()).unwrap(), Spawn::at(Pose::at([100.0, 100.0, 0.0])).scale(40.0))
        .unwrap();
    world.drive(beam, |it| it.jump_object("target", it.local_pose(Pose::at([300.0, 400.0, 0.0]))?)).unwrap();
    world.view_2d([0.0; 2], SIZE, YAxis::Down);
    world.update(0.1).unwrap();
    assert_at(particles(&world, beam, 0)[0].position, [300.0, 400.0, 0.0], 1e-3);
}
