//! A guard that gives a host its OpenGL state back. Each kind of work saves only the state that it touches.

use super::binding::{Binding, Slot};
use super::platform::StorageBindings;
use super::state::POINT_SPRITE;
use super::{ContextOwner, Gl, Rect};
use glow::HasContext;

/// Only a compatibility context has these.
const ALPHA_TEST: u32 = 0x0bc0;
const POINT_SMOOTH: u32 = 0x0b10;
const POLYGON_STIPPLE: u32 = 0x0b42;

/// Switched off while gnist draws, unless a path switches one on.
const CAPABILITIES: [u32; 9] = [
    glow::DEPTH_TEST,
    glow::SCISSOR_TEST,
    glow::STENCIL_TEST,
    glow::CULL_FACE,
    glow::RASTERIZER_DISCARD,
    glow::DITHER,
    glow::POLYGON_OFFSET_FILL,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::SAMPLE_COVERAGE,
];
/// So are these, which OpenGL ES lacks.
const DESKTOP_CAPABILITIES: [u32; 9] = [
    glow::MULTISAMPLE,
    glow::PRIMITIVE_RESTART,
    glow::PROGRAM_POINT_SIZE,
    glow::FRAMEBUFFER_SRGB,
    glow::COLOR_LOGIC_OP,
    glow::DEPTH_CLAMP,
    glow::POLYGON_SMOOTH,
    glow::SAMPLE_ALPHA_TO_ONE,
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

/// These are off then. They are WebGL's `UNPACK_FLIP_Y_WEBGL` and `UNPACK_PREMULTIPLY_ALPHA_WEBGL`.
const PIXEL_SWITCHES: &[u32] = if cfg!(target_family = "wasm") { &[0x9240, 0x9241] } else { &[] };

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

/// The texture units that gnist's shaders use.
const UNITS: usize = 6;
const MOST_DRAW_BUFFERS: usize = 16;

/// A host's OpenGL state. Saving it puts the context in a neutral state, and dropping it restores the host's.
/// On the program's own context it does nothing. Each part is None until it has been saved.
pub(crate) struct CallerState {
    gl: Gl,
    buffers: [Option<Binding>; BUFFER_TARGETS.len()],
    storage: Option<StorageBindings>,
    pixel_store: Option<PixelStore>,
    program: Option<Binding>,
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
            state.pixel_store = Some(PixelStore::save(gl));
            PIXEL_BUFFERS.into_iter().for_each(|target| unsafe { gl.bind_buffer(target, None) });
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
            self.storage = Some(StorageBindings::save(&self.gl));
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
        self.program = Some(Binding::save(&self.gl, Slot::Program, glow::CURRENT_PROGRAM));
    }

    fn save_buffers(&mut self, targets: &[u32]) {
        for (saved, (target, binding)) in self.buffers.iter_mut().zip(BUFFER_TARGETS) {
            if targets.contains(&target) {
                *saved = Some(Binding::save(&self.gl, Slot::Buffer(target), binding));
            }
        }
    }
}

impl Drop for CallerState {
    fn drop(&mut self) {
        let gl = &self.gl;
        // These go before the buffers, since binding a block binds its target too.
        self.storage.iter().for_each(|bindings| bindings.restore(gl));
        self.buffers.iter().chain([&self.program]).flatten().for_each(|binding| binding.restore(gl));
        self.pixel_store.iter().for_each(|store| store.restore(gl));
        if let Some((raster, blending, bindings)) = &self.drawing {
            raster.restore(gl);
            blending.restore(gl);
            bindings.restore(gl);
        }
    }
}

struct PixelStore {
    numbers: [i32; PIXEL_STORE.len()],
    switches: [bool; PIXEL_SWITCHES.len()],
}

impl PixelStore {
    fn save(gl: &Gl) -> Self {
        let saved = Self {
            numbers: PIXEL_STORE.map(|name| gl.integer(name)),
            switches: std::array::from_fn(|index| unsafe { gl.get_parameter_bool(PIXEL_SWITCHES[index]) }),
        };
        Self { numbers: std::array::from_fn(|index| if index < 2 { 4 } else { 0 }), switches: [false; _] }.restore(gl);
        saved
    }

    fn restore(&self, gl: &Gl) {
        let values = self.numbers.into_iter().chain(self.switches.map(i32::from));
        for (&name, value) in PIXEL_STORE.iter().chain(PIXEL_SWITCHES).zip(values) {
            unsafe { gl.pixel_store_i32(name, value) };
        }
    }
}

/// What decides which fragments there are.
struct Raster {
    /// A bit for each of [`capabilities`].
    enabled: u64,
    depth_comparison: u32,
    writes_depth: bool,
    /// OpenGL ES has none.
    polygon_modes: Option<[u32; 2]>,
    viewport: Rect,
    scissor: Rect,
}

/// All that is switched off on this context, with a bit for each.
fn capabilities(gl: &Gl) -> impl Iterator<Item = (u64, u32)> {
    let legacy = [POINT_SPRITE, ALPHA_TEST, POINT_SMOOTH, POLYGON_STIPPLE];
    let desktop = DESKTOP_CAPABILITIES.into_iter().chain((0..8).map(|plane| glow::CLIP_DISTANCE0 + plane));
    let all = CAPABILITIES
        .into_iter()
        .chain(desktop.filter(|_| !gl.driver.is_embedded))
        .chain(legacy.into_iter().filter(|_| gl.driver.is_compatibility))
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
        let polygon_modes = (!gl.driver.is_embedded).then(|| gl.integers(glow::POLYGON_MODE).map(|mode| mode as u32));
        polygon_modes.inspect(|_| unsafe { gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL) });
        Self {
            enabled,
            depth_comparison: gl.integer(glow::DEPTH_FUNC) as u32,
            writes_depth: unsafe { gl.get_parameter_bool(glow::DEPTH_WRITEMASK) },
            polygon_modes,
            viewport: gl.rect(glow::VIEWPORT),
            scissor: gl.rect(glow::SCISSOR_BOX),
        }
    }

    fn restore(&self, gl: &Gl) {
        let scissor = self.scissor;
        capabilities(gl).for_each(|(bit, capability)| gl.switch(capability, self.enabled & bit != 0));
        gl.set_viewport(self.viewport);
        unsafe {
            gl.scissor(scissor.x, scissor.y, scissor.width, scissor.height);
            gl.depth_func(self.depth_comparison);
            gl.depth_mask(self.writes_depth);
            if let Some([front, back]) = self.polygon_modes {
                gl.polygon_mode(glow::FRONT_AND_BACK, front);
                if gl.driver.is_compatibility {
                    gl.polygon_mode(glow::BACK, back);
                }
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
            mask: unsafe { gl.get_parameter_bool_array(glow::COLOR_WRITEMASK) },
        };
        Self::NEUTRAL.restore(gl);
        saved
    }

    fn restore(&self, gl: &Gl) {
        let [red, green, blue, alpha] = self.mask;
        gl.set_blend_factors(self.is_on, self.factors);
        gl.set_blend_equations(self.equations);
        match gl.driver.is_embedded {
            true => unsafe { gl.color_mask(red, green, blue, alpha) },
            false => unsafe { gl.color_mask_draw_buffer(0, red, green, blue, alpha) },
        }
    }
}

/// The objects that a draw reads and writes.
struct Bindings {
    /// The draw framebuffer, the read framebuffer and the vertex array.
    objects: [Binding; 3],
    /// Those of the draw framebuffer, if it has several.
    draw_buffers: Option<[u32; MOST_DRAW_BUFFERS]>,
    active_unit: u32,
    units: [[Binding; 3]; UNITS],
}

impl Bindings {
    fn save(gl: &Gl) -> Self {
        let save = |(slot, name): (Slot, u32)| Binding::save(gl, slot, name);
        let objects = [
            (Slot::Framebuffer(glow::DRAW_FRAMEBUFFER), glow::DRAW_FRAMEBUFFER_BINDING),
            (Slot::Framebuffer(glow::READ_FRAMEBUFFER), glow::READ_FRAMEBUFFER_BINDING),
            (Slot::VertexArray, glow::VERTEX_ARRAY_BINDING),
        ]
        .map(save);
        let active_unit = gl.integer(glow::ACTIVE_TEXTURE) as u32;
        let units = std::array::from_fn(|index| {
            unsafe { gl.active_texture(glow::TEXTURE0 + index as u32) };
            let unit = [
                (Slot::Texture(glow::TEXTURE_2D), glow::TEXTURE_BINDING_2D),
                (Slot::Texture(glow::TEXTURE_2D_ARRAY), glow::TEXTURE_BINDING_2D_ARRAY),
                (Slot::Sampler(index as u32), glow::SAMPLER_BINDING),
            ]
            .map(save);
            unsafe { gl.bind_sampler(index as u32, None) };
            unit
        });
        unsafe { gl.active_texture(glow::TEXTURE0) };
        let draw_buffers = if objects[0].is_empty() { None } else { Self::save_draw_buffers(gl) };
        Self { objects, draw_buffers, active_unit, units }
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
        self.objects.iter().for_each(|binding| binding.restore(gl));
        // These are the framebuffer's own state, so it must be bound first.
        if let Some(buffers) = &self.draw_buffers {
            unsafe { gl.draw_buffers(&buffers[..MOST_DRAW_BUFFERS.min(gl.driver.most_draw_buffers as usize)]) };
        }
        for (index, unit) in (0..).zip(&self.units) {
            unsafe { gl.active_texture(glow::TEXTURE0 + index) };
            unit.iter().for_each(|binding| binding.restore(gl));
        }
        unsafe { gl.active_texture(self.active_unit) };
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
}
