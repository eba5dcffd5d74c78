//! The library on a host's own context.
#![allow(unsafe_code)]

use crate::support::gl::{Host, SIDE, modes};
use crate::support::*;
use glow::HasContext;
use gnist::{Depth, Mode, Player, Pose, Renderer, Scene, Texture, View};
use nalgebra::Matrix4;

fn builtin(name: &str, time: f64) -> Player {
    let mut player = Player::new(Scene::builtin(name).unwrap()).unwrap();
    player.seek(time).unwrap();
    player
}

fn view(player: &Player) -> View {
    View::from_camera(&player.scene().camera, 1.0)
}

#[test]
fn sprite_mode_draws_one_point_for_each_particle_and_quad_mode_two_triangles() {
    let (host, player) = (Host::new(), builtin("smoke", 4.005));
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    for (mode, primitives, vertices) in [(Mode::Sprite, 1250, 1250), (Mode::Quad, 2500, 5000)] {
        unsafe {
            let query = host.gl.create_query().unwrap();
            host.gl.begin_query(glow::PRIMITIVES_GENERATED, query);
            let report = player.draw(renderer.set_mode(mode).unwrap(), &view(&player)).unwrap();
            host.gl.end_query(glow::PRIMITIVES_GENERATED);
            assert_eq!(
                (host.gl.get_query_parameter_u32(query, glow::QUERY_RESULT), report.vertices),
                (primitives, vertices)
            );
        }
    }
}

const SWITCHES: [u32; 14] = [
    glow::BLEND,
    glow::CULL_FACE,
    glow::DEPTH_TEST,
    glow::STENCIL_TEST,
    glow::SCISSOR_TEST,
    glow::PROGRAM_POINT_SIZE,
    glow::RASTERIZER_DISCARD,
    glow::COLOR_LOGIC_OP,
    glow::FRAMEBUFFER_SRGB,
    glow::POLYGON_OFFSET_FILL,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::PRIMITIVE_RESTART,
    glow::DEPTH_CLAMP,
    glow::CLIP_DISTANCE0,
];

fn state(gl: &glow::Context) -> Vec<(u32, [i32; 4])> {
    use glow::*;
    let common = [
        VIEWPORT,
        SCISSOR_BOX,
        COLOR_WRITEMASK,
        DEPTH_WRITEMASK,
        DEPTH_FUNC,
        BLEND_SRC_RGB,
        BLEND_DST_RGB,
        BLEND_SRC_ALPHA,
        BLEND_DST_ALPHA,
        BLEND_EQUATION_RGB,
        BLEND_EQUATION_ALPHA,
        CURRENT_PROGRAM,
        VERTEX_ARRAY_BINDING,
        ARRAY_BUFFER_BINDING,
        ELEMENT_ARRAY_BUFFER_BINDING,
        PIXEL_UNPACK_BUFFER_BINDING,
        COPY_READ_BUFFER,
        COPY_WRITE_BUFFER,
        DRAW_FRAMEBUFFER_BINDING,
        READ_FRAMEBUFFER_BINDING,
        RENDERBUFFER_BINDING,
        ACTIVE_TEXTURE,
        UNPACK_ALIGNMENT,
        UNPACK_ROW_LENGTH,
        UNPACK_SKIP_ROWS,
        POLYGON_MODE,
        FRONT_FACE,
        POINT_SPRITE_COORD_ORIGIN,
        COLOR_CLEAR_VALUE,
        DEPTH_CLEAR_VALUE,
        POINT_SIZE,
    ];
    let newer = [SHADER_STORAGE_BUFFER_BINDING, DRAW_INDIRECT_BUFFER_BINDING, DISPATCH_INDIRECT_BUFFER_BINDING];
    let read = |name: u32| {
        let mut values = [0; 4];
        unsafe { gl.get_parameter_i32_slice(name, &mut values) };
        (name, values)
    };
    let mut state: Vec<_> = common.into_iter().chain(SWITCHES).map(read).collect();
    unsafe {
        let active = gl.get_parameter_i32(ACTIVE_TEXTURE) as u32;
        for unit in 0..4 {
            gl.active_texture(TEXTURE0 + unit);
            state.extend([TEXTURE_BINDING_2D, TEXTURE_BINDING_2D_ARRAY, SAMPLER_BINDING].map(read));
        }
        gl.active_texture(active);
        if !is_held_to_3_3() {
            state.extend(newer.map(read));
            for name in [SHADER_STORAGE_BUFFER_BINDING, SHADER_STORAGE_BUFFER_START, SHADER_STORAGE_BUFFER_SIZE] {
                state.extend((0..8).map(|index| (name, [gl.get_parameter_indexed_i32(name, index); 4])));
            }
        }
    }
    state
}

fn set_unusual_state(gl: &glow::Context) {
    use glow::*;
    unsafe {
        SWITCHES
            .iter()
            .filter(|&&switch| switch != PROGRAM_POINT_SIZE && switch != BLEND)
            .for_each(|&switch| gl.enable(switch));
        gl.scissor(0, 0, SIDE, SIDE);
        gl.stencil_func(NEVER, 0, 0);
        gl.cull_face(FRONT_AND_BACK);
        gl.front_face(CW);
        gl.polygon_mode(FRONT_AND_BACK, LINE);
        gl.depth_func(NEVER);
        gl.depth_mask(false);
        gl.color_mask(false, true, false, true);
        gl.blend_func_separate(DST_COLOR, ZERO, ONE, SRC_COLOR);
        gl.blend_equation_separate(MIN, FUNC_SUBTRACT);
        gl.clear_color(0.3, 0.2, 0.1, 0.5);
        gl.clear_depth_f64(0.25);
        [(UNPACK_ALIGNMENT, 8), (UNPACK_ROW_LENGTH, 77), (UNPACK_SKIP_ROWS, 3)]
            .into_iter()
            .for_each(|(name, value)| gl.pixel_store_i32(name, value));
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        for target in [ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, PIXEL_UNPACK_BUFFER, COPY_READ_BUFFER, COPY_WRITE_BUFFER] {
            gl.bind_buffer(target, gl.create_buffer().ok());
        }
        for index in (0..8).filter(|_| !is_held_to_3_3()) {
            gl.bind_buffer_range(SHADER_STORAGE_BUFFER, index, gl.create_buffer().ok(), 256, 64);
            gl.bind_buffer(DRAW_INDIRECT_BUFFER, gl.create_buffer().ok());
        }
        for unit in 0..4 {
            gl.active_texture(TEXTURE0 + unit);
            [TEXTURE_2D, TEXTURE_2D_ARRAY]
                .into_iter()
                .for_each(|target| gl.bind_texture(target, gl.create_texture().ok()));
            gl.bind_sampler(unit, gl.create_sampler().ok());
        }
    }
}

#[test]
fn unusual_state_changes_nothing_and_is_not_changed() {
    for (name, mode) in
        ["smoke", "bees", "rocket"].into_iter().flat_map(|name| modes().into_iter().map(move |mode| (name, mode)))
    {
        let [plain, unusual] = [false, true].map(|is_unusual| {
            let host = Host::new();
            if is_unusual {
                set_unusual_state(&host.gl);
            }
            let before = state(&host.gl);
            let (mut renderer, mut player) = (Renderer::new(host.gl.clone()).unwrap(), builtin(name, 0.0));
            if mode == Mode::Splat && !is_held_to_3_3() {
                player.edit(|scene| scene.precision = gnist::Precision::High).unwrap().use_gpu(&renderer).unwrap();
            }
            player.update(1.0).unwrap();
            player.draw(renderer.set_mode(mode).unwrap(), &view(&player)).unwrap();
            assert!(!last(&player).is_empty());
            assert_eq!(state(&host.gl), before, "{name} {mode}");
            drop((player, renderer));
            assert_eq!(state(&host.gl), before, "{name} {mode}, once dropped");
            host.picture()
        });
        assert!(light(&plain) > 0.0 && plain == unusual, "{name} {mode}");
    }
}

#[test]
fn the_hosts_depth_buffer_hides_particles_and_is_not_written() {
    // With this projection the depth is (1 − z) / 2, so the left particle is at 0.25 and the right one at 0.75.
    let mut player = player(
        "emitter = { release = 2, shape = { kind = 'line', min = [-0.5, 0, 0.5], max = [0.5, 0, -0.5], even = true } }\nlook.size = 0.03",
    );
    player.seek(0.1).unwrap();
    let mut view =
        View::new(Matrix4::identity().into(), Matrix4::new_orthographic(-1.0, 1.0, -1.0, 1.0, -1.0, 1.0).into());
    for (host, mode) in Host::for_every_path() {
        let mut renderer = Renderer::new(host.gl.clone()).unwrap();
        for (depth, seen) in [(Depth::Less, [true, false]), (Depth::Greater, [false, true]), (Depth::Off, [true, true])]
        {
            host.clear(0.5);
            view.depth = depth;
            player.draw(renderer.set_mode(mode).unwrap(), &view).unwrap();
            assert_eq!([32, 96].map(|x| host.picture()[(x, 64)][0] > 0), seen, "{mode} {depth:?}");
            let mut depths = [0; 4 * SIDE as usize];
            unsafe {
                host.gl.read_pixels(
                    0,
                    64,
                    SIDE,
                    1,
                    glow::DEPTH_COMPONENT,
                    glow::FLOAT,
                    glow::PixelPackData::Slice(Some(&mut depths)),
                )
            };
            depths.as_chunks().0.iter().for_each(|&bytes| assert_near(f32::from_ne_bytes(bytes), 0.5, 1e-5));
        }
    }
}

#[test]
fn nothing_is_drawn_outside_the_hosts_viewport() {
    let mut player = player("emitter = { release = 9000, shape = { kind = 'sphere', radius = 8 } }\nlook.size = 0.3");
    player.seek(0.1).unwrap();
    for (host, mode) in Host::for_every_path() {
        let mut renderer = Renderer::new(host.gl.clone()).unwrap();
        unsafe { host.gl.viewport(0, 0, 0, 0) };
        player.draw(renderer.set_mode(mode).unwrap(), &view(&player)).unwrap();
        unsafe { host.gl.viewport(30, 20, 50, 50) };
        player.draw(&mut renderer, &view(&player)).unwrap();
        assert_eq!(bounds(&host.picture()), [30, 58, 50, 50], "{mode}");
    }
}

#[test]
fn births_are_spread_along_the_way_that_a_host_moves_an_object() {
    let mut player = player("emitter = { owner = 'o', rate = 100 }\n[[object]]\nname = 'o'");
    player.move_object("o", Pose::at([0.0; 3])).unwrap();
    player.move_object("o", Pose::at([5.0, 0.0, 0.0])).unwrap().update(0.1).unwrap();
    assert_eq!(player.active_count(), 11);
    last(&player).iter().for_each(|it| assert_at(it.position, [0.5 * it.id as f64, 0.0, 0.0], 1e-4));
    assert_mentions(&player.move_object("0", Pose::at([0.0; 3])).unwrap_err().to_string(), &["`o`"]);
}

/// Mesa hands out names in rising order, so every live object has one below the next.
fn live_objects(gl: &glow::Context) -> usize {
    use glow::{NativeBuffer, NativeFramebuffer, NativeProgram, NativeTexture};
    unsafe {
        let (buffer, texture) = (gl.create_buffer().unwrap(), gl.create_texture().unwrap());
        let names = (1..buffer.0.get().max(texture.0.get()) + 1000).filter_map(std::num::NonZeroU32::new);
        gl.delete_buffer(buffer);
        gl.delete_texture(texture);
        let kinds = |name| {
            let drawn = [
                gl.is_buffer(NativeBuffer(name)),
                gl.is_texture(NativeTexture(name)),
                gl.is_framebuffer(NativeFramebuffer(name)),
            ];
            // The driver may keep the name of a program that has been deleted.
            let program = NativeProgram(name);
            drawn
                .into_iter()
                .chain([gl.is_program(program) && gl.get_program_parameter_i32(program, glow::DELETE_STATUS) == 0])
        };
        names.flat_map(kinds).filter(|&is_live| is_live).count()
    }
}

#[test]
fn ten_thousand_switches_and_reloads_leak_no_gl_object_and_no_memory() {
    let host = Host::new();
    let hosts_own = live_objects(&host.gl);
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let scenes = ["smoke", "sparks", "figure-4", "rose", "fuel-leak"].map(|name| Scene::builtin(name).unwrap());
    let mut readings = Vec::new();
    for round in 0..10_000 {
        let mut player = Player::new(scenes[round % 5].clone()).unwrap();
        if round % 100 == 0 && !is_held_to_3_3() {
            player.use_gpu(&renderer).unwrap();
        }
        let texture = Texture::from_rgba(2, 2, vec![round as u8; 16]).unwrap();
        player
            .edit(|scene| {
                scene
                    .systems
                    .iter_mut()
                    .for_each(|it| (it.look.texture, it.prewarm, it.capacity) = (texture.clone(), 0.0, 9))
            })
            .unwrap();
        player.update(0.02).unwrap();
        player.draw(renderer.set_mode(modes()[round % 6 % modes().len()]).unwrap(), &view(&player)).unwrap();
        if round == 999 || round == 9999 {
            readings.push((live_objects(&host.gl), heap::held()));
        }
    }
    assert!(readings[1].0 < readings[0].0 + 9 && readings[1].1 - readings[0].1 < 9000, "{readings:?}");
    drop(renderer);
    assert_eq!(live_objects(&host.gl), hosts_own);
}

#[test]
fn a_settled_system_allocates_nothing() {
    for name in ["smoke", "fire-small", "rain"] {
        let mut player = builtin(name, 0.0);
        play(&mut player, 20.0, 60.0);
        let before = heap::allocations();
        play(&mut player, 5.0, 60.0);
        assert_eq!(heap::allocations(), before, "{name}");
    }
}

#[test]
fn a_report_names_each_fallback_once() {
    use gnist::Fallback;
    let host = Host::new();
    let mut renderer = Renderer::new(host.gl.clone()).unwrap();
    let mut player = player("look.stretch = 1\n[[system]]\nlook.stretch = 2\n[[system]]\nlook.size = 99");
    player.update(0.1).unwrap();
    assert_eq!(
        player.draw(&mut renderer, &view(&player)).unwrap().fallbacks(),
        [Fallback::Stretched, Fallback::TooWide]
    );
    assert_eq!(player.draw(renderer.set_mode(Mode::Quad).unwrap(), &view(&player)).unwrap().fallbacks(), []);
}
