//! The library on drivers that are stricter than Mesa, and in hosts with conventions of their own.
#![allow(unsafe_code)]

use crate::support::gl::{Host, SIDE, Setup, modes};
use crate::support::*;
use glow::HasContext;
use glutin::context::GlProfile;
use gnist::{Mode, Player, Precision, Renderer, View};
use image::RgbaImage;
use nalgebra::Matrix4;
use std::iter::repeat;

/// Two systems of arrows, whose picture shows any flip, at the widths of both splats and sprites.
const ARROWS: &str = "
emitter = { release = 30, life = 9, shape = { kind = 'box', min = [-3, 0, -1], max = [3, 3, 1] } }
look = { texture = 'arrow', size = 0.3, size_noise = 0.7 }
[[system]]
like = 'system-1'
look.rotation_noise = 90";

fn strict_host(profile: GlProfile) -> Host {
    Host::with(Setup { profile, interpose: strict::interpose, ..Setup::default() })
}

fn draw(host: &Host, player: &Player, renderer: &mut Renderer) -> RgbaImage {
    host.clear(1.0);
    player.draw(renderer, &View::from_camera(&player.scene().camera, 1.0)).unwrap();
    host.picture()
}

#[test]
fn a_strict_compatibility_context_that_names_no_profile_draws_as_a_core_one() {
    for mode in modes() {
        let [core, compatibility] = [GlProfile::Core, GlProfile::Compatibility].map(|profile| {
            let host = strict_host(profile);
            let mut renderer = Renderer::new(host.gl.clone()).unwrap();
            let mut player = player(ARROWS);
            player.edit(|scene| scene.precision = Precision::High).unwrap();
            if mode == Mode::Splat && !is_held_to_3_3() {
                player.use_gpu(&renderer).unwrap();
            }
            play(&mut player, 0.1, 60.0);
            draw(&host, &player, renderer.set_mode(mode).unwrap())
        });
        assert!(psnr(&core, &compatibility) > 60.0, "{mode}");
        assert_eq!(strict::OFFENCES.take(), [""; 0], "{mode}");
    }
}

#[test]
fn an_upper_left_clip_origin_mirrors_the_whole_picture_and_nothing_within_it() {
    let impostors =
        "emitter = { release = 5, life = 9, velocity = [0.1, 0, 0], shape = { kind = 'sphere', radius = 3 } }
                     look = { mesh = 'craft', billboards = true, size = 1.5 }";
    for (scene, (host, mode)) in [ARROWS, impostors].into_iter().flat_map(|it| repeat(it).zip(Host::for_every_path())) {
        let [usual, mirrored] = [glow::LOWER_LEFT, glow::UPPER_LEFT].map(|origin| {
            strict::clip_control(&host, origin, glow::NEGATIVE_ONE_TO_ONE);
            let mut player = player(scene);
            play(&mut player, 0.1, 60.0);
            draw(&host, &player, Renderer::new(host.gl.clone()).unwrap().set_mode(mode).unwrap())
        });
        let agreement = psnr(&usual, &image::imageops::flip_vertical(&mirrored));
        assert!(agreement > 40.0, "{mode}: {agreement} dB\n{scene}");
    }
}

#[test]
fn a_clip_volume_from_zero_to_one_cuts_and_hides_particles_in_every_mode() {
    // From left to right, the depths are −0.25 (cut), 0.25 (seen) and 0.75 (behind the depth buffer's 0.5).
    let mut player = player(
        "emitter.release = 3\nemitter.shape = { kind = 'line', min = [-0.5, 0, 0.25], max = [0.5, 0, -0.75], even = true }
         look.size = 0.03",
    );
    player.seek(0.1).unwrap();
    let projection = Matrix4::new_orthographic(-1.0, 1.0, -1.0, 1.0, -1.0, 1.0);
    for (host, mode) in Host::for_every_path() {
        strict::clip_control(&host, glow::LOWER_LEFT, glow::ZERO_TO_ONE);
        let mut renderer = Renderer::new(host.gl.clone()).unwrap();
        host.clear(0.5);
        player
            .draw(renderer.set_mode(mode).unwrap(), &View::new(Matrix4::identity().into(), projection.into()))
            .unwrap();
        assert_eq!([32, 64, 96].map(|x| host.picture()[(x, 64)][0] > 0), [false, true, false], "{mode}");
    }
}

#[test]
fn a_second_draw_buffer_keeps_its_pixels_its_mask_and_its_blending() {
    let host = strict_host(GlProfile::Core);
    let gl = &host.gl;
    let both = [glow::COLOR_ATTACHMENT0, glow::COLOR_ATTACHMENT1];
    let has_own_factors = !is_held_to_3_3();
    let mut player = player(ARROWS);
    player.seek(0.1).unwrap();
    let mut renderer = Renderer::new(gl.clone()).unwrap();
    let alone = draw(&host, &player, &mut renderer);
    unsafe {
        let buffer = gl.create_renderbuffer().ok();
        gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
        gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, SIDE, SIDE);
        gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, both[1], glow::RENDERBUFFER, buffer);
        gl.draw_buffers(&both);
        gl.color_mask_draw_buffer(1, true, false, true, false);
        gl.enable_draw_buffer(glow::BLEND, 1);
        if has_own_factors {
            gl.blend_func_draw_buffer(1, glow::DST_COLOR, glow::ZERO);
            gl.blend_equation_draw_buffer(1, glow::MAX);
        }
        gl.read_buffer(both[1]);
        host.clear(1.0);
        let second = host.picture();

        assert!(draw(&host, &player, &mut renderer) == second);
        gl.read_buffer(both[0]);
        assert!(host.picture() == alone);
        assert_eq!([glow::DRAW_BUFFER0, glow::DRAW_BUFFER1].map(|name| gl.get_parameter_i32(name) as u32), both);
        assert_eq!([0, 1].map(strict::color_mask), [[1, 1, 1, 1], [1, 0, 1, 0]]);
        assert_eq!([0, 1].map(|index| gl.get_parameter_indexed_i32(glow::BLEND, index)), [0, 1]);
        if has_own_factors {
            let found =
                [glow::BLEND_SRC_RGB, glow::BLEND_EQUATION_RGB].map(|name| gl.get_parameter_indexed_i32(name, 1));
            assert_eq!(found, [glow::DST_COLOR as i32, glow::MAX as i32]);
        }
    }
}

#[test]
fn a_plain_draw_does_not_ask_for_the_state_of_uploads_or_of_compute_shaders() {
    let host = strict_host(GlProfile::Core);
    let mut player = player(ARROWS);
    player.seek(0.1).unwrap();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    draw(&host, &player, &mut renderer);
    strict::QUERIES.take();
    draw(&host, &player, &mut renderer);
    let asked = strict::QUERIES.take();
    assert!(asked.contains(&glow::VIEWPORT));
    assert!(!asked.contains(&glow::UNPACK_ROW_LENGTH) && !asked.contains(&glow::SHADER_STORAGE_BUFFER_BINDING));
}

#[test]
fn a_card_adds_up_splats_in_a_compute_shader_if_it_has_them() {
    let host = Host::on_a_card();
    let mut player = player(ARROWS);
    player.seek(0.1).unwrap();
    let picture = draw(&host, &player, Renderer::new(host.gl.clone()).unwrap().set_mode(Mode::Splat).unwrap());
    assert!(light(&picture) > 0.0);
    assert_eq!(strict::DISPATCHES.get() > 0, !is_held_to_3_3());
}
