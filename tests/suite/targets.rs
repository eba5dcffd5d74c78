//! The host's target makes no difference: 8 bits, sRGB, floats and several samples, with any depth buffer.
#![allow(unsafe_code)]

use crate::light::{assert_color, folder};
use crate::support::gl::{Host, SIDE, Setup, Target};
use crate::support::*;
use glow::*;
use gnist::{Depth, DrawList, Mode, Player, PostProcessing, Renderer, Scene, View};
use image::{Rgba, RgbaImage};
use nalgebra::Matrix4;

/// Each format of depth is here with one sample and with four.
const TARGETS: [Target; 10] = [
    Target::USUAL,
    Target::new(SRGB8_ALPHA8, DEPTH_COMPONENT16, 0),
    Target::new(RGBA16F, DEPTH_COMPONENT24, 0),
    Target::new(RGBA32F, DEPTH_COMPONENT32F, 0),
    Target::new(R11F_G11F_B10F, DEPTH32F_STENCIL8, 0),
    Target::new(RGBA8, DEPTH24_STENCIL8, 4),
    Target::new(SRGB8_ALPHA8, DEPTH_COMPONENT24, 4),
    Target::new(RGBA16F, DEPTH32F_STENCIL8, 4),
    Target::new(RGBA32F, DEPTH_COMPONENT16, 4),
    Target::new(R11F_G11F_B10F, DEPTH_COMPONENT32F, 4),
];
const HALVES: Target = TARGETS[2];
/// In display values, which 8 bits hold exactly.
const SKY: [f32; 3] = [0.2, 0.4, 0.8];
/// It covers the middle of the picture.
const DISC: &str = "texture = 'disc', size = 0.5";

fn decode(value: f32) -> f32 {
    if value < 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn encode(light: f32) -> f32 {
    if light < 0.0031308 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// A cube from −1 to 1, in which the depth is (1 − z) / 2.
fn cube() -> View {
    View::new(Matrix4::identity().into(), Matrix4::new_orthographic(-1.0, 1.0, -1.0, 1.0, -1.0, 1.0).into())
}

fn scene(keys: &str, system: &str) -> Player {
    let text = format!("format = 2\n{keys}\n[[system]]\n{system}");
    let mut player = Player::new(Scene::parse(&text, "s.toml").unwrap()).unwrap();
    player.seek(0.1).unwrap();
    player
}

/// A host that keeps linear light in floats, and encodes it at the end.
struct Game {
    renderer: Renderer,
    host: Host,
    target: Target,
}

impl Game {
    fn new() -> Self {
        Self::on(Host::new())
    }

    fn on(host: Host) -> Self {
        Self { renderer: Renderer::new(host.gl.clone()).unwrap(), host, target: Target::USUAL }
    }

    fn bind(&mut self, target: Target) -> &mut Self {
        self.host.bind_new(target);
        self.target = target;
        self
    }

    /// To what shows as `color`.
    fn clear(&mut self, color: [f32; 3], depth: f64) -> &mut Self {
        let [red, green, blue] = if self.target.has_floats() { color.map(decode) } else { color };
        unsafe { self.host.gl.clear_color(red, green, blue, 1.0) };
        self.host.clear(depth);
        self
    }

    fn draw(&mut self, player: &Player, view: &View) -> &mut Self {
        let report = player.draw(&mut self.renderer, view).unwrap();
        let names: Vec<String> = report.fallbacks().iter().map(ToString::to_string).collect();
        assert!(!names.concat().contains("left out") && !names.concat().contains("too large"), "{names:?}");
        self
    }

    fn shown(&self) -> RgbaImage {
        let values = self.host.values();
        let show = |value: f32| (255.0 * if self.target.has_floats() { encode(value) } else { value }).round() as u8;
        RgbaImage::from_fn(SIDE as u32, SIDE as u32, |x, y| Rgba(values[(x, y)].0.map(show)))
    }

    fn middle(&self) -> [f32; 4] {
        self.host.values()[(64, 64)].0
    }

    /// In steps of 1/255. The blue of packed floats has five bits, which are nearly four steps apart below 1, and a
    /// driver may round towards zero: in the clear, and in each of two blends.
    fn tolerance(&self) -> u8 {
        match self.target {
            Target { color: R11F_G11F_B10F, samples, .. } => 4 + samples as u8,
            _ => 1,
        }
    }

    #[track_caller]
    fn assert_shows(&self, expected: [f32; 3], what: &str) {
        let found = self.shown()[(64, 64)].0;
        let is_near =
            |channel: usize| found[channel].abs_diff((255.0 * expected[channel]).round() as u8) <= self.tolerance();
        assert!((0..3).all(is_near), "{found:?} is not {expected:?} in {:x?}: {what}", self.target);
    }
}

#[test]
fn every_target_shows_the_blend_of_display_values() {
    let brown = [128.0, 64.0, 32.0].map(|byte| byte / 255.0);
    let cases = [
        ("color = '#804020', blend = 'alpha'", SKY, brown),
        ("color = [1, 0.5, 0.1, 0.25], intensity = 4", [0.0; 3], [1.0, 0.5, 0.1]),
        ("color = [1, 0, 0.4, 0.5], blend = 'alpha'", SKY, [0.6, 0.2, 0.6]),
        ("color = [0.4, 0.2, 0.4]", SKY, [0.6, 0.6, 1.0]),
        ("color = [1, 0.5, 0.25], blend = 'multiply'", SKY, [0.2, 0.2, 0.2]),
        ("color = [1, 0.4, 0.4, 0.5], blend = 'subtract'", SKY, [0.0, 0.2, 0.6]),
    ];
    let mut game = Game::new();
    for (look, behind, expected) in cases {
        for keys in ["", "precision = 'high'"] {
            let player = scene(keys, &format!("look = {{ {DISC}, {look} }}"));
            for target in TARGETS {
                game.bind(target).clear(behind, 1.0).draw(&player, &cube()).assert_shows(expected, look);
            }
        }
    }
}

#[test]
fn floats_get_linear_light_unless_the_host_says_that_they_are_not() {
    let player = scene("", &format!("look = {{ {DISC}, color = '#804020', blend = 'alpha' }}"));
    let mut game = Game::new();
    for (is_linear, expected) in [(true, [0.2159, 0.0513, 0.0144]), (false, [0.502, 0.251, 0.1255])] {
        game.renderer.set_linear_floats(is_linear);
        let [red, green, blue, _] = game.bind(HALVES).clear(SKY, 1.0).draw(&player, &cube()).middle();
        assert_at([red, green, blue], expected, 1e-3);
    }
}

#[test]
fn light_above_1_keeps_its_value_and_pixels_that_nothing_touches_keep_their_bits() {
    let cases = [
        ("intensity = 5", [0.0; 4], [5.0, 5.0, 5.0, 0.0]),
        ("color = [0, 0, 0, 0.4], blend = 'alpha'", [5.0, 10.0, 2.5, 0.5], [3.0, 6.0, 1.5, 0.7]),
        ("color = [0.4, 0.4, 0.4], blend = 'multiply'", [5.0, 10.0, 20.0, 1.0], [2.0, 4.0, 8.0, 1.0]),
        ("color = [0, 0, 0]", [0.0123, -0.25, 777.7, 0.3], [0.0123, -0.25, 777.7, 0.3]),
    ];
    let mut game = Game::new();
    for target in TARGETS.into_iter().filter(|target| target.color == RGBA32F) {
        for (look, [red, green, blue, alpha], expected) in cases {
            unsafe { game.bind(target).host.gl.clear_color(red, green, blue, alpha) };
            game.host.clear(1.0);
            let before = game.host.values();
            let after = game.draw(&scene("", &format!("look = {{ {DISC}, {look} }}")), &cube()).host.values();
            pairs(after[(64, 64)].0, expected).for_each(|(found, expected)| assert_near(found, expected, 1e-3));
            // The disc's square holds this pixel, and the disc does not.
            assert_eq!(after[(33, 33)], before[(33, 33)], "{look}");
        }
    }
}

#[test]
fn effects_look_the_same_in_every_target_as_in_8_bits() {
    let builtin = |name: &str| {
        let mut player = Player::new(Scene::builtin(name).unwrap()).unwrap();
        player.seek(0.4).unwrap();
        let view = View::from_camera(&player.scene().camera, 1.0);
        (player, view, 1.0)
    };
    // Light that saturates, under faint smoke that rounds, and a stain. All are soft where they near the wall.
    let soft = scene(
        "",
        "emitter = { release = 90, shape = { kind = 'sphere', radius = 0.7 } }
        look = { size = 0.3, soft = 0.4, color = '#ff8030' }
        [[system]]
        like = 'system-1'
        look = { blend = 'alpha', size = 0.6, color = '#20202018' }
        [[system]]
        like = 'system-1'
        emitter.release = 5
        look = { blend = 'multiply', color = '#40c080' }",
    );
    let mut game = Game::new();
    for (player, view, depth) in [builtin("explosion"), builtin("portal"), (soft, cube(), 0.625)] {
        let mut draw = |target: Target| {
            let gl = game.bind(target).clear(SKY, depth).host.gl.clone();
            unsafe {
                gl.viewport(9, 5, 110, 110);
                gl.scissor(20, 0, 90, 100);
                gl.enable(SCISSOR_TEST);
                game.draw(&player, &view);
                gl.disable(SCISSOR_TEST);
            }
            (game.shown(), game.tolerance())
        };
        for target in TARGETS {
            // Solids cut each other where the depth buffer has them do so.
            let (usual, _) = draw(Target { depth: target.depth, ..Target::USUAL });
            let (found, tolerance) = draw(target);
            assert!(usual.pixels().filter(|pixel| *pixel != &usual[(0, 0)]).count() > 1000);
            let gaps = usual.pixels().zip(found.pixels()).flat_map(|(a, b)| [0, 1, 2].map(|i| a[i].abs_diff(b[i])));
            let gap = gaps.max().unwrap();
            assert!(gap <= tolerance, "{gap} in {target:x?}: {}", player.scene().title);
        }
    }
}

#[test]
fn every_depth_buffer_hides_and_softens_particles_on_every_path() {
    // The wall is at z = −0.5.
    let cases = [
        ("emitter.position = [0, 0, -0.6]\nlook = { texture = 'disc', size = 0.04 }", 0.0),
        ("emitter.position = [0, 0, -0.4]\nlook = { texture = 'disc', size = 0.04 }", 1.0),
        ("look = { texture = 'disc', size = 0.5, soft = 2 }", 0.25),
    ];
    for (host, mode) in Host::for_every_path() {
        let mut game = Game::on(host);
        game.renderer.set_mode(mode).unwrap();
        for (keys, (system, seen)) in ["", "precision = 'high'"].into_iter().flat_map(|keys| cases.map(|it| (keys, it)))
        {
            let player = scene(keys, system);
            let usual = game.bind(Target::USUAL).clear([0.0; 3], 1.0).draw(&player, &cube()).middle()[0];
            let full = if seen == 1.0 { usual } else { 1.0 };
            assert!(usual > 0.3);
            for target in TARGETS {
                let what = format!("{mode} {keys} {system}");
                game.bind(target).clear([0.0; 3], 0.75).draw(&player, &cube()).assert_shows([seen * full; 3], &what);
            }
        }
    }
}

#[test]
fn so_does_that_of_a_window() {
    let player = scene("tone_map = 'filmic'", &format!("look = {{ {DISC}, soft = 2, intensity = 2 }}"));
    for window in [[16, 0, 0], [24, 0, 0], [24, 8, 0], [16, 0, 4], [24, 0, 4], [24, 8, 4]] {
        let mut game = Game::on(Host::with(Setup { window: Some(window), ..Setup::default() }));
        game.clear([0.0, 0.2, 0.4], 0.75).draw(&player, &cube()).assert_shows([0.5, 0.7, 0.9], &format!("{window:?}"));
    }
}

#[test]
fn depths_in_floats_keep_their_precision() {
    // The depth is z, and a larger one is nearer. In 24 bits these would all be 0.
    let mut view = View::new(Matrix4::identity().into(), Matrix4::identity().into());
    view.depth = Depth::Greater;
    for (host, mode) in Host::for_every_path() {
        strict::clip_control(&host, LOWER_LEFT, ZERO_TO_ONE);
        let mut game = Game::on(host);
        game.renderer.set_mode(mode).unwrap();
        for target in TARGETS.into_iter().filter(|it| [DEPTH_COMPONENT32F, DEPTH32F_STENCIL8].contains(&it.depth)) {
            let seen = [1e-9, 3e-9].map(|z| {
                let player =
                    scene("precision = 'high'", &format!("emitter.position = [0, 0, {z:e}]\nlook.size = 0.04"));
                game.bind(target).clear([0.0; 3], 2e-9).draw(&player, &view).middle()[0] > 0.0
            });
            assert_eq!(seen, [false, true], "{mode} {target:x?}");
        }
    }
}

#[test]
fn the_samples_of_a_pixel_stay_apart() {
    let unlit = "light = { color = 0, ambient = 1 }";
    let ball = scene(unlit, "look = { mesh = 'ball', size = 0.5 }");
    let glow = scene("", "emitter.position = [0, 0, 0.9]\nlook = { texture = 'disc', size = 0.9, color = '#101010' }");
    // Its speck of a solid has each sample's depth tested.
    let curtain = scene(
        "object = [{ mesh = 'ball', size = 0.01 }]",
        "emitter.position = [0, 0, -0.9]\nlook = { texture = 'disc', size = 0.9, color = '#000000', blend = 'alpha' }",
    );
    let mut game = Game::new();
    game.bind(Target { samples: 4, ..HALVES }).clear([0.0; 3], 1.0);
    // These settings have it draw straight into the samples, as the host's own shaders would.
    let draw = |game: &mut Game, player: &Player, is_straight: bool| {
        let renderer = game.renderer.set_linear_floats(!is_straight);
        renderer.set_post_processing(is_straight.then(PostProcessing::default)).unwrap();
        game.draw(player, &cube()).host.values()
    };
    let coverage = draw(&mut game, &ball, true);
    draw(&mut game, &glow, false);
    // This blackens the samples beside the ball. Those on it must still be white, and not their pixel's mean.
    let left = draw(&mut game, &curtain, true);
    let edge = || coverage.pixels().zip(left.pixels()).filter(|(coverage, _)| (0.1..0.9).contains(&coverage[0]));
    assert!(edge().count() > 100);
    edge().for_each(|(coverage, left)| {
        assert!((1.0..1.15).contains(&(left[0] / coverage[0])), "{left:?} of {coverage:?}")
    });
}

#[test]
fn a_solid_has_no_rim_against_particles_of_its_own_colour_behind_it() {
    let ball = "object = [{ mesh = 'ball', size = 1.5, position = [0, 0, 3], color = '#808080' }]";
    for (keys, blend) in [("", "alpha"), ("", "add"), ("precision = 'high'", "alpha"), ("precision = 'high'", "add")] {
        let folder = folder(
            &format!("{keys}\nlight = {{ ambient = 1, color = 0 }}\n{ball}"),
            &format!("look = {{ texture = 'square.png', size = 8, color = '#808080', blend = '{blend}' }}"),
        );
        let picture = folder.render("s.toml --time 0 --size 200x200");
        picture.pixels().for_each(|pixel| assert_color(pixel.0, [128.0 / 255.0; 3]));
    }
}

#[test]
fn splats_keep_their_depths_while_other_draws_bind_textures() {
    let specks = |x: f32| format!("emitter.position = [{x}, 0, 0]\nlook.size = 0.03");
    let between = "look = { size = 0.1, lit = true, normal_map = 'flat-normals', soft = 1, dissolve = {} }";
    let player = scene("", &[specks(-0.5), between.into(), specks(0.5)].join("\n[[system]]\n"));
    let mut game = Game::on(Host::on_a_card());
    game.renderer.set_mode(Mode::Splat).unwrap();
    let picture = game.clear([0.0; 3], 0.75).draw(&player, &cube()).shown();
    assert!(picture[(32, 64)][0] > 0 && picture[(96, 64)] == picture[(32, 64)]);
}

#[test]
fn an_orthographic_camera_sees_what_is_behind_its_eye() {
    let [before, behind] = [-180, 180].map(|z| {
        let player = scene(
            "camera = { projection = 'orthographic', height = 400 }",
            &format!("emitter.position = [0, 0, {z}]\nlook.size = 40"),
        );
        Game::new().draw(&player, &View::from_camera(&player.scene().camera, 1.0)).shown()
    });
    assert!(light(&before) > 0.0 && before == behind);
}

#[test]
fn a_steady_draw_allocates_nothing_in_any_target() {
    let player = scene("bloom = {}", &format!("look = {{ {DISC}, blend = 'alpha', soft = 1 }}"));
    let mut list = DrawList::new();
    player.fill(&mut list, &cube()).unwrap();
    let mut game = Game::new();
    for target in TARGETS {
        game.bind(target).renderer.draw_list(&list).unwrap();
        let before = heap::allocations();
        let report = game.renderer.draw_list(&list).unwrap();
        assert_eq!((heap::allocations() - before, report.runs), (0, 1), "{target:x?}");
    }
}
