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

/// The buffer targets that gnist binds, each with the name under which its binding is asked for.
const BUFFER_TARGETS: [(u32, u32); 8] = [
    (glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING),
    (glow::COPY_READ_BUFFER, glow::COPY_READ_BUFFER_BINDING),
    (glow::COPY_WRITE_BUFFER, glow::COPY_WRITE_BUFFER_BINDING),
    (glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING),
    (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING),
    (glow::DRAW_INDIRECT_BUFFER, glow::DRAW_INDIRECT_BUFFER_BINDING),
    (glow::DISPATCH_INDIRECT_BUFFER, glow::DISPATCH_INDIRECT_BUFFER_BINDING),
    (glow::SHADER_STORAGE_BUFFER, glow::SHADER_STORAGE_BUFFER_BINDING),
];
const COPY_BUFFERS: [u32; 2] = [glow::COPY_READ_BUFFER, glow::COPY_WRITE_BUFFER];
const PIXEL_BUFFERS: [u32; 2] = [glow::PIXEL_PACK_BUFFER, glow::PIXEL_UNPACK_BUFFER];
const COMPUTE_BUFFERS: [u32; 3] =
    [glow::DRAW_INDIRECT_BUFFER, glow::DISPATCH_INDIRECT_BUFFER, glow::SHADER_STORAGE_BUFFER];

/// The texture units and the storage bindings that gnist's shaders use.
const UNITS: usize = 6;
const STORAGE_BINDINGS: usize = 8;
const MOST_DRAW_BUFFERS: usize = 16;

/// A host's OpenGL state. Saving it puts the context in a neutral state, and dropping it restores the host's.
/// On the program's own context it does nothing. Each part is None until it has been saved.
pub(crate) struct CallerState {
    gl: Gl,
    buffers: [Option<Option<glow::Buffer>>; BUFFER_TARGETS.len()],
    storage: Option<[StorageBinding; STORAGE_BINDINGS]>,
    pixel_store: Option<[i32; PIXEL_STORE.len()]>,
    program: Option<Option<glow::Program>>,
    drawing: Option<(Raster, BlendState, Bindings)>,
}

impl CallerState {
    /// For making, writing and reading buffers.
    pub fn for_buffers(gl: &Gl) -> Self {
        Self::saving(gl, |state| state.save_buffers(&COPY_BUFFERS))
    }

    /// For sending pixels to a texture, or reading them from a framebuffer.
    pub fn for_pixel_transfer(gl: &Gl) -> Self {
        Self::saving(gl, |state| {
            state.save_buffers(&PIXEL_BUFFERS);
            state.pixel_store = Some(PIXEL_STORE.map(|name| gl.integer(name)));
            PIXEL_BUFFERS.into_iter().for_each(|target| unsafe { gl.bind_buffer(target, None) });
            set_pixel_store(gl, std::array::from_fn(|index| if index < 2 { 4 } else { 0 }));
        })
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
            state.save_program();
            state.save_buffers(&[glow::ARRAY_BUFFER]);
            state.save_buffers(&COPY_BUFFERS);
            state.drawing = Some((Raster::save(gl), BlendState::save(gl), Bindings::save(gl)));
        })
    }

    /// Saves the storage blocks and the indirect buffers, unless that has been done.
    pub fn save_storage(&mut self) {
        if self.gl.owner == ContextOwner::Host && self.storage.is_none() {
            self.save_buffers(&COMPUTE_BUFFERS);
            self.storage = Some(std::array::from_fn(|index| StorageBinding::save(&self.gl, index as u32)));
        }
    }

    fn saving(gl: &Gl, save: impl FnOnce(&mut Self)) -> Self {
        let buffers = Default::default();
        let mut state =
            Self { gl: gl.clone(), buffers, storage: None, pixel_store: None, program: None, drawing: None };
        if gl.owner == ContextOwner::Host {
            save(&mut state);
        }
        state
    }

    fn save_program(&mut self) {
        self.program = Some(self.gl.object(glow::CURRENT_PROGRAM, glow::NativeProgram));
    }

    fn save_buffers(&mut self, targets: &[u32]) {
        for (saved, (target, binding)) in self.buffers.iter_mut().zip(BUFFER_TARGETS) {
            if targets.contains(&target) {
                *saved = Some(self.gl.object(binding, glow::NativeBuffer));
            }
        }
    }
}

impl Drop for CallerState {
    fn drop(&mut self) {
        let gl = &self.gl;
        // These go before the buffers, since binding a block binds its target too.
        (0..).zip(self.storage.iter().flatten()).for_each(|(index, binding)| binding.restore(gl, index));
        for (saved, (target, _)) in self.buffers.iter().zip(BUFFER_TARGETS) {
            saved.inspect(|&buffer| unsafe { gl.bind_buffer(target, buffer) });
        }
        self.pixel_store.inspect(|&values| set_pixel_store(gl, values));
        // One that was deleted while in use is gone by now.
        self.program.inspect(|program| unsafe { gl.use_program(program.filter(|&program| gl.is_program(program))) });
        if let Some((raster, blending, bindings)) = &self.drawing {
            raster.restore(gl);
            blending.restore(gl);
            bindings.restore(gl);
        }
    }
}

fn set_pixel_store(gl: &Gl, values: [i32; PIXEL_STORE.len()]) {
    PIXEL_STORE.into_iter().zip(values).for_each(|(name, value)| unsafe { gl.pixel_store_i32(name, value) });
}

struct StorageBinding {
    buffer: Option<glow::Buffer>,
    /// Its start and its size, which is 0 for the whole buffer.
    range: [i32; 2],
}

impl StorageBinding {
    fn save(gl: &Gl, index: u32) -> Self {
        let ask = |name: u32| unsafe { gl.get_parameter_indexed_i32(name, index) };
        let buffer = NonZeroU32::new(ask(glow::SHADER_STORAGE_BUFFER_BINDING) as u32).map(glow::NativeBuffer);
        let range = buffer.map(|_| [glow::SHADER_STORAGE_BUFFER_START, glow::SHADER_STORAGE_BUFFER_SIZE].map(ask));
        Self { buffer, range: range.unwrap_or_default() }
    }

    fn restore(&self, gl: &Gl, index: u32) {
        match self.range {
            [_, 0] => unsafe { gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, index, self.buffer) },
            [start, size] => unsafe {
                gl.bind_buffer_range(glow::SHADER_STORAGE_BUFFER, index, self.buffer, start, size)
            },
        }
    }
}

/// What decides which fragments there are.
struct Raster {
    /// A bit for each of [`capabilities`].
    enabled: u64,
    depth_comparison: u32,
    writes_depth: bool,
    polygon_modes: [u32; 2],
    viewport: Rect,
    scissor: Rect,
}

/// All that is switched off on this context, with a bit for each.
fn capabilities(gl: &Gl) -> impl Iterator<Item = (u64, u32)> {
    let legacy = [POINT_SPRITE, ALPHA_TEST, POINT_SMOOTH, POLYGON_STIPPLE];
    let all = CAPABILITIES
        .into_iter()
        .chain(legacy.into_iter().filter(|_| gl.driver.is_compatibility))
        .chain((0..8).map(|plane| glow::CLIP_DISTANCE0 + plane))
        .chain((gl.version().major >= 4).then_some(glow::SAMPLE_SHADING));
    all.enumerate().map(|(index, capability)| (1 << index, capability))
}

impl Raster {
    fn save(gl: &Gl) -> Self {
        let mut enabled = 0;
        for (bit, capability) in capabilities(gl).filter(|&(_, capability)| unsafe { gl.is_enabled(capability) }) {
            enabled |= bit;
            gl.switch(capability, false);
        }
        Self {
            enabled,
            depth_comparison: gl.integer(glow::DEPTH_FUNC) as u32,
            writes_depth: gl.integer(glow::DEPTH_WRITEMASK) != 0,
            polygon_modes: gl.integers(glow::POLYGON_MODE).map(|mode| mode as u32),
            viewport: gl.rect(glow::VIEWPORT),
            scissor: gl.rect(glow::SCISSOR_BOX),
        }
    }

    fn restore(&self, gl: &Gl) {
        let Self { polygon_modes: [front, back], scissor, .. } = *self;
        capabilities(gl).for_each(|(bit, capability)| gl.switch(capability, self.enabled & bit != 0));
        gl.set_viewport(self.viewport);
        unsafe {
            gl.scissor(scissor.x, scissor.y, scissor.width, scissor.height);
            gl.depth_func(self.depth_comparison);
            gl.depth_mask(self.writes_depth);
            gl.polygon_mode(glow::FRONT_AND_BACK, front);
            if gl.driver.is_compatibility {
                gl.polygon_mode(glow::BACK, back);
            }
        }
    }
}

/// Of draw buffer 0, which is the only one that is changed. A query without an index answers for that.
struct BlendState {
    is_on: bool,
    factors: [u32; 4],
    equations: [u32; 2],
    mask: [bool; 4],
}

impl BlendState {
    const NEUTRAL: Self =
        Self { is_on: false, factors: [glow::ONE; 4], equations: [glow::FUNC_ADD; 2], mask: [true; 4] };

    fn save(gl: &Gl) -> Self {
        let word = |name: u32| gl.integer(name) as u32;
        let saved = Self {
            is_on: unsafe { gl.is_enabled(glow::BLEND) },
            factors: [glow::BLEND_SRC_RGB, glow::BLEND_DST_RGB, glow::BLEND_SRC_ALPHA, glow::BLEND_DST_ALPHA].map(word),
            equations: [glow::BLEND_EQUATION_RGB, glow::BLEND_EQUATION_ALPHA].map(word),
            mask: gl.integers(glow::COLOR_WRITEMASK).map(|mask| mask != 0),
        };
        Self::NEUTRAL.restore(gl);
        saved
    }

    fn restore(&self, gl: &Gl) {
        let [red, green, blue, alpha] = self.mask;
        gl.set_blend_factors(self.is_on, self.factors);
        gl.set_blend_equations(self.equations);
        unsafe { gl.color_mask_draw_buffer(0, red, green, blue, alpha) };
    }
}

/// The objects that a draw reads and writes.
struct Bindings {
    draw_framebuffer: Option<glow::Framebuffer>,
    read_framebuffer: Option<glow::Framebuffer>,
    /// Those of the draw framebuffer, if it has several.
    draw_buffers: Option<[u32; MOST_DRAW_BUFFERS]>,
    vertex_array: Option<glow::VertexArray>,
    active_unit: u32,
    units: [TextureUnit; UNITS],
}

struct TextureUnit {
    flat: Option<glow::Texture>,
    layered: Option<glow::Texture>,
    sampler: Option<glow::Sampler>,
}

impl Bindings {
    fn save(gl: &Gl) -> Self {
        let draw_framebuffer = gl.object(glow::DRAW_FRAMEBUFFER_BINDING, glow::NativeFramebuffer);
        let active_unit = gl.integer(glow::ACTIVE_TEXTURE) as u32;
        let units = std::array::from_fn(|index| {
            unsafe { gl.active_texture(glow::TEXTURE0 + index as u32) };
            let unit = TextureUnit {
                flat: gl.object(glow::TEXTURE_BINDING_2D, glow::NativeTexture),
                layered: gl.object(glow::TEXTURE_BINDING_2D_ARRAY, glow::NativeTexture),
                sampler: gl.object(glow::SAMPLER_BINDING, glow::NativeSampler),
            };
            unsafe { gl.bind_sampler(index as u32, None) };
            unit
        });
        unsafe { gl.active_texture(glow::TEXTURE0) };
        Self {
            draw_framebuffer,
            read_framebuffer: gl.object(glow::READ_FRAMEBUFFER_BINDING, glow::NativeFramebuffer),
            draw_buffers: draw_framebuffer.and_then(|_| Self::save_draw_buffers(gl)),
            vertex_array: gl.object(glow::VERTEX_ARRAY_BINDING, glow::NativeVertexArray),
            active_unit,
            units,
        }
    }

    /// Our shaders have one output, and OpenGL leaves what any further draw buffer gets undefined. So the others are
    /// switched off.
    fn save_draw_buffers(gl: &Gl) -> Option<[u32; MOST_DRAW_BUFFERS]> {
        let mut buffers = [glow::NONE; MOST_DRAW_BUFFERS];
        for (index, buffer) in (0..gl.driver.most_draw_buffers).zip(&mut buffers) {
            *buffer = gl.integer(glow::DRAW_BUFFER0 + index) as u32;
        }
        let has_others = buffers[1..].iter().any(|&buffer| buffer != glow::NONE);
        has_others.then_some(buffers).inspect(|buffers| unsafe { gl.draw_buffers(&buffers[..1]) })
    }

    fn restore(&self, gl: &Gl) {
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, self.draw_framebuffer);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, self.read_framebuffer);
            // These are the framebuffer's own state, so it must be bound first.
            if let Some(buffers) = &self.draw_buffers {
                gl.draw_buffers(&buffers[..MOST_DRAW_BUFFERS.min(gl.driver.most_draw_buffers as usize)]);
            }
            gl.bind_vertex_array(self.vertex_array);
            for (index, unit) in (0..).zip(&self.units) {
                gl.active_texture(glow::TEXTURE0 + index);
                gl.bind_texture(glow::TEXTURE_2D, unit.flat);
                gl.bind_texture(glow::TEXTURE_2D_ARRAY, unit.layered);
                gl.bind_sampler(index, unit.sampler);
            }
            gl.active_texture(self.active_unit);
        }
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
