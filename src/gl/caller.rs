//! A guard that gives a host its OpenGL state back. Each kind of work saves only the state that it touches.

use super::state::POINT_SPRITE;
use super::{ContextOwner, Gl, Rect};
use glow::HasContext;
use std::num::NonZeroU32;

/// Only a compatibility context has these.
const ALPHA_TEST: u32 = 0x0bc0;
const POINT_SMOOTH: u32 = 0x0b10;
const POLYGON_STIPPLE: u32 = 0x0b42;

/// Switched off while gnist draws, unless a path switches one on.
const CAPABILITIES: [u32; 18] = [
    glow::MULTISAMPLE,
    glow::PRIMITIVE_RESTART,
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

/// A buffer target, with the name under which its binding is asked for.
struct BufferTarget {
    target: u32,
    binding: u32,
}

const VERTEX_BUFFERS: [BufferTarget; 1] =
    [BufferTarget { target: glow::ARRAY_BUFFER, binding: glow::ARRAY_BUFFER_BINDING }];
const COPY_BUFFERS: [BufferTarget; 2] = [
    BufferTarget { target: glow::COPY_READ_BUFFER, binding: glow::COPY_READ_BUFFER_BINDING },
    BufferTarget { target: glow::COPY_WRITE_BUFFER, binding: glow::COPY_WRITE_BUFFER_BINDING },
];
const PIXEL_BUFFERS: [BufferTarget; 2] = [
    BufferTarget { target: glow::PIXEL_PACK_BUFFER, binding: glow::PIXEL_PACK_BUFFER_BINDING },
    BufferTarget { target: glow::PIXEL_UNPACK_BUFFER, binding: glow::PIXEL_UNPACK_BUFFER_BINDING },
];
const COMPUTE_BUFFERS: [BufferTarget; 3] = [
    BufferTarget { target: glow::DRAW_INDIRECT_BUFFER, binding: glow::DRAW_INDIRECT_BUFFER_BINDING },
    BufferTarget { target: glow::DISPATCH_INDIRECT_BUFFER, binding: glow::DISPATCH_INDIRECT_BUFFER_BINDING },
    BufferTarget { target: glow::SHADER_STORAGE_BUFFER, binding: glow::SHADER_STORAGE_BUFFER_BINDING },
];
/// The texture units and the storage bindings that gnist's shaders use.
const UNITS: u32 = 4;
const STORAGE_BINDINGS: u32 = 8;

type Restore = Box<dyn FnOnce(&Gl)>;

/// A host's OpenGL state. Saving it puts the context in a neutral state, and dropping it restores the host's.
/// On the program's own context it does nothing.
pub(crate) struct CallerState {
    gl: Gl,
    has_storage: bool,
    /// Run last to first.
    restores: Vec<Restore>,
}

impl CallerState {
    /// For making, writing and reading buffers.
    pub fn for_buffers(gl: &Gl) -> Self {
        Self::saving(gl, |state| state.save_buffers(&COPY_BUFFERS))
    }

    /// For sending pixels to a texture, or reading them from a framebuffer.
    pub fn for_pixel_transfer(gl: &Gl) -> Self {
        Self::saving(gl, Self::save_pixel_transfer)
    }

    pub fn for_compute(gl: &Gl) -> Self {
        Self::saving(gl, |state| {
            state.save_program();
            state.save_buffers(&COPY_BUFFERS);
            state.save_storage();
        })
    }

    /// For drawing into the bound framebuffer. Call [`Self::save_storage`] too before any compute shader runs.
    pub fn for_drawing(gl: &Gl) -> Self {
        Self::saving(gl, |state| {
            state.save_capabilities();
            state.save_blending();
            state.save_raster();
            state.save_draw_buffers();
            state.save_framebuffers_and_vertex_array();
            state.save_program();
            state.save_buffers(&VERTEX_BUFFERS);
            state.save_buffers(&COPY_BUFFERS);
            state.save_textures();
        })
    }

    fn saving(gl: &Gl, save: impl FnOnce(&mut Self)) -> Self {
        let mut state = Self { gl: gl.clone(), has_storage: false, restores: Vec::new() };
        if gl.owner == ContextOwner::Host {
            save(&mut state);
        }
        state
    }

    fn later(&mut self, restore: impl FnOnce(&Gl) + 'static) {
        self.restores.push(Box::new(restore));
    }

    /// Saves the storage blocks and the indirect buffers, unless that has been done.
    pub fn save_storage(&mut self) {
        if self.gl.owner != ContextOwner::Host || std::mem::replace(&mut self.has_storage, true) {
            return;
        }
        self.save_buffers(&COMPUTE_BUFFERS);
        for index in 0..STORAGE_BINDINGS {
            let ask = |name: u32| unsafe { self.gl.get_parameter_indexed_i32(name, index) };
            let buffer = NonZeroU32::new(ask(glow::SHADER_STORAGE_BUFFER_BINDING) as u32).map(glow::NativeBuffer);
            let range = buffer.map(|_| [glow::SHADER_STORAGE_BUFFER_START, glow::SHADER_STORAGE_BUFFER_SIZE].map(ask));
            self.later(move |gl| match range {
                Some([start, size]) if size > 0 => unsafe {
                    gl.bind_buffer_range(glow::SHADER_STORAGE_BUFFER, index, buffer, start, size);
                },
                _ => unsafe { gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, index, buffer) },
            });
        }
    }

    fn save_capabilities(&mut self) {
        let gl = &self.gl;
        let legacy = [POINT_SPRITE, ALPHA_TEST, POINT_SMOOTH, POLYGON_STIPPLE]
            .into_iter()
            .filter(|_| gl.driver.is_compatibility);
        let clip_planes = (0..8).map(|plane| glow::CLIP_DISTANCE0 + plane);
        let all = CAPABILITIES
            .into_iter()
            .chain(legacy)
            .chain(clip_planes)
            .chain((gl.version().major >= 4).then_some(glow::SAMPLE_SHADING));
        let were: Vec<(u32, bool)> = all.map(|capability| (capability, unsafe { gl.is_enabled(capability) })).collect();
        were.iter().filter(|(_, on)| *on).for_each(|&(capability, _)| gl.switch(capability, false));
        self.later(move |gl| were.into_iter().for_each(|(capability, on)| gl.switch(capability, on)));
    }

    /// A query without an index answers for draw buffer 0, which is the only one that is changed.
    fn save_blending(&mut self) {
        let gl = &self.gl;
        let word = |name: u32| gl.integer(name) as u32;
        let is_on = unsafe { gl.is_enabled(glow::BLEND) };
        let factors =
            [glow::BLEND_SRC_RGB, glow::BLEND_DST_RGB, glow::BLEND_SRC_ALPHA, glow::BLEND_DST_ALPHA].map(word);
        let equations = [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA].map(word);
        let [red, green, blue, alpha] = gl.integers(glow::COLOR_WRITEMASK).map(|mask| mask != 0);
        gl.set_blend_equations([glow::FUNC_ADD; 2]);
        unsafe { gl.color_mask_draw_buffer(0, true, true, true, true) };
        self.later(move |gl| {
            gl.set_blend_factors(is_on, factors);
            gl.set_blend_equations(equations);
            unsafe { gl.color_mask_draw_buffer(0, red, green, blue, alpha) };
        });
    }

    fn save_raster(&mut self) {
        let gl = &self.gl;
        let comparison = gl.integer(glow::DEPTH_FUNC) as u32;
        let writes_depth = gl.integer(glow::DEPTH_WRITEMASK) != 0;
        let [front, back] = gl.integers(glow::POLYGON_MODE).map(|mode| mode as u32);
        let viewport = gl.rect(glow::VIEWPORT);
        let scissor = gl.rect(glow::SCISSOR_BOX);
        self.later(move |gl| unsafe {
            gl.depth_func(comparison);
            gl.depth_mask(writes_depth);
            gl.polygon_mode(glow::FRONT_AND_BACK, front);
            if gl.driver.is_compatibility {
                gl.polygon_mode(glow::BACK, back);
            }
            gl.set_viewport(viewport);
            gl.scissor(scissor.x, scissor.y, scissor.width, scissor.height);
        });
    }

    /// Our shaders have one output, and OpenGL leaves what any further draw buffer gets undefined. So the others are
    /// switched off. This is the framebuffer's own state, which must be bound again before it is restored.
    fn save_draw_buffers(&mut self) {
        let gl = &self.gl;
        if gl.integer(glow::DRAW_FRAMEBUFFER_BINDING) == 0 {
            return;
        }
        let buffers: Vec<u32> = (0..gl.driver.most_draw_buffers.min(16))
            .map(|index| gl.integer(glow::DRAW_BUFFER0 + index) as u32)
            .collect();
        if buffers.iter().skip(1).any(|&buffer| buffer != glow::NONE) {
            unsafe { gl.draw_buffers(&buffers[..1]) };
            self.later(move |gl| unsafe { gl.draw_buffers(&buffers) });
        }
    }

    fn save_framebuffers_and_vertex_array(&mut self) {
        let draw = self.gl.object(glow::DRAW_FRAMEBUFFER_BINDING, glow::NativeFramebuffer);
        let read = self.gl.object(glow::READ_FRAMEBUFFER_BINDING, glow::NativeFramebuffer);
        let array = self.gl.object(glow::VERTEX_ARRAY_BINDING, glow::NativeVertexArray);
        self.later(move |gl| unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, draw);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, read);
            gl.bind_vertex_array(array);
        });
    }

    fn save_program(&mut self) {
        let program = self.gl.object(glow::CURRENT_PROGRAM, glow::NativeProgram);
        // One that was deleted while in use is gone by then.
        self.later(move |gl| unsafe { gl.use_program(program.filter(|&program| gl.is_program(program))) });
    }

    fn save_buffers(&mut self, targets: &[BufferTarget]) {
        for &BufferTarget { target, binding } in targets {
            let buffer = self.gl.object(binding, glow::NativeBuffer);
            self.later(move |gl| unsafe { gl.bind_buffer(target, buffer) });
        }
    }

    fn save_pixel_transfer(&mut self) {
        self.save_buffers(&PIXEL_BUFFERS);
        let gl = &self.gl;
        let stores = PIXEL_STORE.map(|name| gl.integer(name));
        unsafe {
            PIXEL_BUFFERS.iter().for_each(|buffer| gl.bind_buffer(buffer.target, None));
            (0..).zip(PIXEL_STORE).for_each(|(index, name)| gl.pixel_store_i32(name, if index < 2 { 4 } else { 0 }));
        }
        self.later(move |gl| {
            PIXEL_STORE.into_iter().zip(stores).for_each(|(name, value)| unsafe { gl.pixel_store_i32(name, value) });
        });
    }

    fn save_textures(&mut self) {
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
    pub(super) fn integer(&self, name: u32) -> i32 {
        unsafe { self.get_parameter_i32(name) }
    }

    fn integers<const N: usize>(&self, name: u32) -> [i32; N] {
        let mut values = [0; N];
        unsafe { self.get_parameter_i32_slice(name, &mut values) };
        values
    }

    pub(super) fn rect(&self, name: u32) -> Rect {
        let [x, y, width, height] = self.integers(name);
        Rect { x, y, width, height }
    }

    pub(super) fn object<T>(&self, binding: u32, wrap: fn(NonZeroU32) -> T) -> Option<T> {
        NonZeroU32::new(self.integer(binding) as u32).map(wrap)
    }
}
