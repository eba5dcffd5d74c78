//! Light above 1, bloom and the tone map.

use crate::looks::VIEW;
use crate::support::gl::{Host, Target};
use crate::support::*;
use gnist::{Mode, PostProcessing, Renderer, Scene, ToneMap, View};

pub fn folder(scene: &str, system: &str) -> Folder {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 2\n{scene}\n[[system]]\n{system}"));
    folder
}

pub fn middle(scene: &str, system: &str, way: &str) -> [u8; 4] {
    folder(scene, system).render(&format!("s.toml --time 0 {VIEW} {way}"))[(100, 100)].0
}

#[track_caller]
pub fn assert_color(found: [u8; 4], expected: [f64; 3]) {
    assert!((0..3).all(|i| (f64::from(found[i]) - 255.0 * expected[i]).abs() <= 1.5), "{found:?} is not {expected:?}");
}

#[test]
fn intensity_takes_light_past_1_before_the_opacity_acts() {
    for way in Folder::new().ways(&["--mode sprite", "--mode quad", "--mode splat", "--sim gpu"]) {
        for (intensity, size) in [(8.0, 2.0), (8.0, 0.2), (0.5, 0.2)] {
            let look = format!(
                "look = {{ texture = 'square.png', size = {size}, color = [1, 0.5, 0, 0.1], intensity = {intensity} }}"
            );
            assert_color(middle("", &look, way), [0.1 * intensity, 0.05 * intensity, 0.0]);
        }
    }
}

#[test]
fn the_filmic_curve_leaves_dim_light_alone_and_takes_bright_red_towards_white() {
    let curve = |x: f64| if x < 0.7 { x } else { 1.0 - 0.09 / (x - 0.4) };
    for intensity in [0.5, 1.0, 4.0, 40.0] {
        let look = format!("look = {{ texture = 'square.png', size = 2, color = '#ff0000', intensity = {intensity} }}");
        let spill = 0.1 * f64::max(intensity - 1.0, 0.0);
        assert_color(middle("tone_map = 'filmic'", &look, ""), [intensity + spill, spill, spill].map(curve));
    }
}

#[test]
fn a_halo_is_the_sum_of_its_gaussians_at_any_resolution() {
    // A stripe as high as the picture and a fiftieth of that wide, with light of 5 above the threshold.
    let folder = folder(
        "bloom = { strength = 1.5, threshold = 1, radius = 0.2 }\ncamera = { projection = 'orthographic', height = 1 }",
        "emitter = { release = 50, shape = { kind = 'line', min = [0, -0.49, 0], max = [0, 0.49, 0], even = true } }
        look = { texture = 'square.png', size = 0.01, intensity = 6 }",
    );
    let halo = |x: f64| {
        let gaussian = |deviation: f64| {
            let at = |step: i32| (-0.5 * ((x + (f64::from(step) + 0.5) * 0.001) / deviation).powi(2)).exp();
            (-10..10).map(at).sum::<f64>() * 0.001 / (deviation * std::f64::consts::TAU.sqrt())
        };
        1.5 * 5.0 * [0.0125, 0.025, 0.05, 0.1].map(gaussian).iter().sum::<f64>() / 4.0
    };
    for side in [100, 300, 1000] {
        let picture = folder.render(&format!("s.toml --time 0 --size {side}x{side}"));
        for x in [0.04, 0.07, 0.12, 0.2].map(|share| ((0.5 + share) * f64::from(side)) as u32) {
            let expected = 255.0 * halo((f64::from(x) + 0.5) / f64::from(side) - 0.5);
            assert_near(picture[(x, side / 2)][0], expected, 1.5 + 0.06 * expected);
        }
    }
}

#[test]
fn the_halo_of_a_small_spark_is_steady_as_it_moves() {
    let host = Host::new();
    host.bind_new(Target { color: glow::RGBA32F, ..Target::USUAL });
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    renderer.set_linear_floats(false);
    // A unit is a pixel. In a second, the spark moves by one each way.
    for (mode, blend) in [(Mode::Sprite, "add"), (Mode::Quad, "add"), (Mode::Sprite, "alpha")] {
        for width in [0.9, 1.6, 2.4, 3.0, 3.6, 4.4, 4.7, 5.6, 6.4] {
            let text = format!(
                "format = 2\nbloom = {{}}\ncamera = {{ projection = 'orthographic', height = 128 }}\n[[system]]
                emitter = {{ velocity = [1, 1, 0], life = 9 }}
                look = {{ size = {}, intensity = 8, blend = '{blend}' }}",
                width / 2.0
            );
            let mut player = gnist::Player::new(Scene::parse(&text, "s.toml").unwrap()).unwrap();
            let sums = [0.0, 0.15, 0.3, 0.5, 0.7].map(|time| {
                host.clear(1.0);
                player.seek(time).unwrap();
                player.draw(renderer.set_mode(mode).unwrap(), &View::from_camera(&player.scene().camera, 1.0)).unwrap();
                let values = host.values();
                let is_halo = |(x, y, _): &(u32, u32, _)| x.abs_diff(64).max(y.abs_diff(63)) > 8;
                values.enumerate_pixels().filter(is_halo).map(|(.., pixel)| pixel[0]).sum::<f32>()
            });
            let [least, most] = [f32::min, f32::max].map(|pick| sums.into_iter().reduce(pick).unwrap());
            assert!(least > 0.0 && most < 1.1 * least, "{sums:?} for {width} pixels, {mode} {blend}");
        }
    }
}

#[test]
fn a_hosts_post_processing_takes_the_place_of_the_scenes_and_leaves_floats_unclamped() {
    let host = Host::new();
    let text = "format = 2\nbloom = {}\ntone_map = 'filmic'\n[[system]]\nlook = { texture = 'disc', size = 0.18, intensity = 5 }";
    let mut player = gnist::Player::new(Scene::parse(text, "s.toml").unwrap()).unwrap();
    player.seek(0.1).unwrap();
    let view = View::from_camera(&player.scene().camera, 1.0);
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    renderer.set_mode(Mode::Splat).unwrap().set_linear_floats(false);
    host.bind_new(Target { color: glow::RGBA16F, ..Target::USUAL });
    let draw = |renderer: &mut Renderer| {
        host.clear(1.0);
        player.draw(renderer, &view).unwrap();
        [64, 70].map(|x| host.values()[(x, 63)][0])
    };
    assert_eq!(draw(renderer.set_post_processing(Some(PostProcessing::default())).unwrap()), [5.0, 0.0]);
    let mut filmic = PostProcessing::default();
    filmic.tone_map = ToneMap::Filmic;
    assert_near(draw(renderer.set_post_processing(Some(filmic)).unwrap())[0], 1.0 - 0.09 / 5.0, 1e-3);
}

#[test]
fn faint_light_adds_up_whichever_key_makes_it_faint() {
    for faint in [
        "look.color = [0.001, 0.001, 0.001]",
        "look.color = [1, 1, 1, 0.001]",
        "look.palette = [[1, 1, 1, 0.001]]",
        "look.opacity_tween = { from = 0.001, to = 0.001 }",
        "look.intensity = 0.001",
        "look.fade = 1000",
        "emitter.tint = [0.001, 0.001, 0.001]",
    ] {
        let system = format!("emitter.release = 500\nlook.texture = 'square.png'\nlook.size = 1\n{faint}");
        // A vertex holds each channel in 1023rds.
        assert_near(middle("", &system, "")[0], 127.5, 3.0);
    }
    // Each is 0.03 of a pixel wide.
    let specks = folder("", "emitter.release = 500\nlook = { texture = 'square.png', size = 0.0015 }");
    let total = light(&specks.render(&format!("s.toml --time 0 {VIEW}")));
    assert_near(total / (3.0 * 255.0), 500.0 * 0.03 * 0.03, 0.02);
}

#[test]
fn an_instance_that_a_game_fades_needs_high_precision_only_while_it_is_faint() {
    let mut player = player("");
    let mut list = gnist::DrawList::default();
    player.update(0.1).unwrap();
    for (opacity, is_faint) in [(1.0, false), (0.01, true), (0.0, false)] {
        let view = View::from_camera(&player.scene().camera, 1.0);
        player.set_opacity(opacity).unwrap().fill(&mut list, &view).unwrap();
        assert_eq!(list.wants_high_precision(), is_faint);
    }
}

#[test]
fn bloom_without_a_tone_map_gives_a_bright_body_a_halo_and_leaves_its_colour() {
    let body = "look = { texture = 'square.png', size = 4, blend = 'alpha', color = [1, 0.4, 0.1], intensity = 1.4 }";
    let picture = folder("bloom = {}", body).render(&format!("s.toml --time 0 {VIEW}"));
    assert_color(picture[(100, 100)].0, [1.0, 0.56, 0.14]);
    assert!(picture[(143, 100)][0] > 25, "{:?}", picture[(143, 100)]);
}
