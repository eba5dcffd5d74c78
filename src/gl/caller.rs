//! A guard that gives the caller's OpenGL state back.

use super::state::POINT_SPRITE;
use super::{Gl, Rect};
use glow::HasContext;
use std::num::NonZeroU32;

/// Only a compatibility context has these.
const ALPHA_TEST: u32 = 0x0bc0;
const POINT_SMOOTH: u32 = 0x0b10;
const POLYGON_STIPPLE: u32 = 0x0b42;

/// Switched off while gnist draws, unless a path switches one on.
const CAPABILITIES: [u32; 17] = [
    glow::BLEND,
    glow::DEPTH_TEST,
    glow::SCISSOR_TEST,
    glow::STENCIL_TEST,
    glow::CULL_FACE,
    glow::PROGRAM_POINT_SIZE,
    glow::RASTERIZER_DISCARD,
    glow::FRAMEBUFFER_SRGB,
    glow::COLOR_LOGIC_OP,
    glow::DITHER,
    glow::DEPTH_CLAMP,
    glow::POLYGON_OFFSET_FILL,
    glow::POLYGON_SMOOTH,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::SAMPLE_ALPHA_TO_ONE,
    glow::SAMPLE_COVERAGE,
    glow::SAMPLE_MASK,
];

/// Each is 0 while gnist reads or writes pixels, but for the alignments, which are 4.
const PIXEL_STORE: [u32; 10] = [
    glow::UNPACK_ALIGNMENT,
    glow::PACK_ALIGNMENT,
    glow::UNPACK_ROW_LENGTH,
    glow::UNPACK_SKIP_ROWS,
    glow::UNPACK_SKIP_PIXELS,
    glow::UNPACK_IMAGE_HEIGHT,
    glow::UNPACK_SKIP_IMAGES,
    glow::PACK_ROW_LENGTH,
    glow::PACK_SKIP_ROWS,
    glow::PACK_SKIP_PIXELS,
];

/// Targets with the names of their bindings. Those from `FIRST_COMPUTE_TARGET` on came with OpenGL 4.
const BUFFER_TARGETS: [[u32; 2]; 8] = [
    [glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING],
    [glow::COPY_READ_BUFFER, glow::COPY_READ_BUFFER_BINDING],
    [glow::COPY_WRITE_BUFFER, glow::COPY_WRITE_BUFFER_BINDING],
    [glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING],
    [glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING],
    [glow::DRAW_INDIRECT_BUFFER, glow::DRAW_INDIRECT_BUFFER_BINDING],
    [glow::DISPATCH_INDIRECT_BUFFER, glow::DISPATCH_INDIRECT_BUFFER_BINDING],
    [glow::SHADER_STORAGE_BUFFER, glow::SHADER_STORAGE_BUFFER_BINDING],
];
const FIRST_COMPUTE_TARGET: usize = 5;
/// The texture units and the storage bindings that gnist's shaders use.
const UNITS: u32 = 2;
const STORAGE_BINDINGS: u32 = 8;

type Restore = Box<dyn FnOnce(&Gl)>;

/// The caller's OpenGL state. Taking it puts the context in a neutral state; dropping it restores the caller's.
pub(crate) struct CallerState {
    gl: Gl,
    pub framebuffer: Option<glow::Framebuffer>,
    pub viewport: Rect,
    pub scissor: Option<Rect>,
    /// Whether `gl_PointCoord` starts at the bottom, rather than at the top as it does by default.
    pub has_flipped_points: bool,
    /// Run last to first.
    restores: Vec<Restore>,
}

impl CallerState {
    pub fn take(gl: &Gl) -> Self {
        let mut state = Self {
            gl: gl.clone(),
            framebuffer: gl.object(glow::DRAW_FRAMEBUFFER_BINDING, glow::NativeFramebuffer),
            viewport: gl.rect(glow::VIEWPORT),
            scissor: unsafe { gl.is_enabled(glow::SCISSOR_TEST) }.then(|| gl.rect(glow::SCISSOR_BOX)),
            has_flipped_points: gl.integer(glow::POINT_SPRITE_COORD_ORIGIN) as u32 == glow::LOWER_LEFT,
            restores: Vec::with_capacity(8),
        };
        state.take_capabilities();
        state.take_raster();
        state.take_objects();
        state.take_buffers();
        state.take_textures();
        state
    }

    /// Whether the caller's framebuffer has a depth buffer. It must be bound.
    pub fn has_depth(&self) -> bool {
        let attachment = if self.framebuffer.is_some() { glow::DEPTH_ATTACHMENT } else { glow::DEPTH };
        let kind = glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE;
        unsafe { self.gl.get_framebuffer_attachment_parameter_i32(glow::DRAW_FRAMEBUFFER, attachment, kind) != 0 }
    }

    /// The factor and the offset that take clip z / w to the depth buffer's scale.
    pub fn depth_map(&self) -> [f32; 2] {
        let (mut range, version) = ([0.0; 2], self.gl.version());
        unsafe { self.gl.get_parameter_f32_slice(glow::DEPTH_RANGE, &mut range) };
        let has_control = (version.major, version.minor) >= (4, 5);
        let [near, far] = range;
        if has_control && self.gl.integer(glow::CLIP_DEPTH_MODE) as u32 == glow::ZERO_TO_ONE {
            [far - near, near]
        } else {
            [0.5 * (far - near), near.midpoint(far)]
        }
    }

    pub fn is_multisampled(&self) -> bool {
        self.gl.integer(glow::SAMPLE_BUFFERS) > 0
    }

    fn later(&mut self, restore: impl FnOnce(&Gl) + 'static) {
        self.restores.push(Box::new(restore));
    }

    fn take_capabilities(&mut self) {
        let gl = &self.gl;
        let legacy = [POINT_SPRITE, ALPHA_TEST, POINT_SMOOTH, POLYGON_STIPPLE]
            .into_iter()
            .filter(|_| gl.driver.is_compatibility);
        let clip_planes = (0..8).map(|plane| glow::CLIP_DISTANCE0 + plane);
        let all = CAPABILITIES
            .into_iter()
            .chain(legacy)
            .chain(clip_planes)
            .chain(gl.driver.has_compute.then_some(glow::SAMPLE_SHADING));
        let were: Vec<(u32, bool)> = all.map(|capability| (capability, unsafe { gl.is_enabled(capability) })).collect();
        were.iter().filter(|(_, on)| *on).for_each(|&(capability, _)| gl.switch(capability, false));
        self.later(move |gl| were.into_iter().for_each(|(capability, on)| gl.switch(capability, on)));
    }

    fn take_raster(&mut self) {
        use glow::{
            BLEND_DST_ALPHA, BLEND_DST_RGB, BLEND_EQUATION_ALPHA, BLEND_EQUATION_RGB, BLEND_SRC_ALPHA, BLEND_SRC_RGB,
        };
        let gl = &self.gl;
        let word = |name| gl.integer(name) as u32;
        let [a, b, c, d, color, alpha] =
            [BLEND_SRC_RGB, BLEND_DST_RGB, BLEND_SRC_ALPHA, BLEND_DST_ALPHA, BLEND_EQUATION_RGB, BLEND_EQUATION_ALPHA]
                .map(word);
        let (comparison, writes_depth) = (word(glow::DEPTH_FUNC), word(glow::DEPTH_WRITEMASK) != 0);
        let [red, green, blue, opacity] = gl.integers(glow::COLOR_WRITEMASK).map(|mask| mask != 0);
        let [front, back] = gl.integers(glow::POLYGON_MODE).map(|mode| mode as u32);
        let (viewport, scissor, stores) =
            (self.viewport, gl.rect(glow::SCISSOR_BOX), PIXEL_STORE.map(|name| gl.integer(name)));
        unsafe {
            gl.blend_equation(glow::FUNC_ADD);
            gl.color_mask(true, true, true, true);
            (0..).zip(PIXEL_STORE).for_each(|(index, name)| gl.pixel_store_i32(name, if index < 2 { 4 } else { 0 }));
        }
        self.later(move |gl| unsafe {
            gl.blend_func_separate(a, b, c, d);
            gl.blend_equation_separate(color, alpha);
            gl.depth_func(comparison);
            gl.depth_mask(writes_depth);
            gl.color_mask(red, green, blue, opacity);
            gl.polygon_mode(glow::FRONT_AND_BACK, front);
            if gl.driver.is_compatibility {
                gl.polygon_mode(glow::BACK, back);
            }
            gl.set_viewport(viewport);
            gl.scissor(scissor.x, scissor.y, scissor.width, scissor.height);
            PIXEL_STORE.into_iter().zip(stores).for_each(|(name, value)| gl.pixel_store_i32(name, value));
        });
    }

    fn take_objects(&mut self) {
        let gl = &self.gl;
        let (draw, read) = (self.framebuffer, gl.object(glow::READ_FRAMEBUFFER_BINDING, glow::NativeFramebuffer));
        let program = gl.object(glow::CURRENT_PROGRAM, glow::NativeProgram);
        let array = gl.object(glow::VERTEX_ARRAY_BINDING, glow::NativeVertexArray);
        self.later(move |gl| unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, draw);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, read);
            // One that was deleted while in use is gone by now.
            gl.use_program(program.filter(|&program| gl.is_program(program)));
            gl.bind_vertex_array(array);
        });
    }

    fn take_buffers(&mut self) {
        let gl = &self.gl;
        let targets =
            &BUFFER_TARGETS[..if gl.driver.has_compute { BUFFER_TARGETS.len() } else { FIRST_COMPUTE_TARGET }];
        let bound: Vec<_> =
            targets.iter().map(|&[target, binding]| (target, gl.object(binding, glow::NativeBuffer))).collect();
        let block = |index: u32| {
            let names = [
                glow::SHADER_STORAGE_BUFFER_BINDING,
                glow::SHADER_STORAGE_BUFFER_START,
                glow::SHADER_STORAGE_BUFFER_SIZE,
            ];
            names.map(|name| unsafe { gl.get_parameter_indexed_i32(name, index) })
        };
        let blocks: Vec<[i32; 3]> = (0..if gl.driver.has_compute { STORAGE_BINDINGS } else { 0 }).map(block).collect();
        [glow::PIXEL_PACK_BUFFER, glow::PIXEL_UNPACK_BUFFER]
            .into_iter()
            .for_each(|target| unsafe { gl.bind_buffer(target, None) });
        self.later(move |gl| unsafe {
            for (index, [buffer, start, size]) in (0..).zip(blocks) {
                match NonZeroU32::new(buffer as u32).map(glow::NativeBuffer) {
                    Some(buffer) if size > 0 => {
                        gl.bind_buffer_range(glow::SHADER_STORAGE_BUFFER, index, Some(buffer), start, size)
                    }
                    buffer => gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, index, buffer),
                }
            }
            bound.into_iter().for_each(|(target, buffer)| gl.bind_buffer(target, buffer));
        });
    }

    fn take_textures(&mut self) {
        let gl = &self.gl;
        let active = gl.integer(glow::ACTIVE_TEXTURE) as u32;
        let units: [_; UNITS as usize] = std::array::from_fn(|unit| {
            unsafe { gl.active_texture(glow::TEXTURE0 + unit as u32) };
            let textures = [glow::TEXTURE_BINDING_2D, glow::TEXTURE_BINDING_2D_ARRAY]
                .map(|name| gl.object(name, glow::NativeTexture));
            let sampler = gl.object(glow::SAMPLER_BINDING, glow::NativeSampler);
            unsafe { gl.bind_sampler(unit as u32, None) };
            (textures, sampler)
        });
        unsafe { gl.active_texture(glow::TEXTURE0) };
        self.later(move |gl| unsafe {
            for (unit, ([flat, layered], sampler)) in (0..).zip(units) {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(glow::TEXTURE_2D, flat);
                gl.bind_texture(glow::TEXTURE_2D_ARRAY, layered);
                gl.bind_sampler(unit, sampler);
            }
            gl.active_texture(active);
        });
    }
}

impl Drop for CallerState {
    fn drop(&mut self) {
        self.restores.drain(..).rev().for_each(|restore| restore(&self.gl));
    }
}

impl Gl {
    fn integer(&self, name: u32) -> i32 {
        unsafe { self.get_parameter_i32(name) }
    }

    fn integers<const N: usize>(&self, name: u32) -> [i32; N] {
        let mut values = [0; N];
        unsafe { self.get_parameter_i32_slice(name, &mut values) };
        values
    }

    fn rect(&self, name: u32) -> Rect {
        let [x, y, width, height] = self.integers(name);
        Rect { x, y, width, height }
    }

    fn object<T>(&self, binding: u32, wrap: fn(NonZeroU32) -> T) -> Option<T> {
        NonZeroU32::new(self.integer(binding) as u32).map(wrap)
    }
}
