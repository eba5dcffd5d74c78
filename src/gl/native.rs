//! What a native context does in another way than a browser's. `web.rs` has the same names.

use super::binding::Slot;
use super::{Buffer, ContextOwner, Gl, TextureFormat};
use crate::{Error, Result};
use glow::{COPY_WRITE_BUFFER, HasContext};
use std::ffi::c_void;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

/// A host's object, or none.
pub(super) type HostObject = Option<NonZeroU32>;

/// Tells whether a context is current: it is a sync object, which only that and those that share objects with it know.
pub(super) struct Sentinel(Fence);

impl Sentinel {
    pub fn is_current(&self) -> bool {
        unsafe { self.0.context.is_sync(self.0.sync) }
    }
}

impl Gl {
    pub fn new(context: Arc<glow::Context>, owner: ContextOwner) -> Result<Self> {
        Self::with_sentinel(context, owner, |context| Fence::on(context).map(Sentinel))
    }

    /// # Safety
    /// `loader` must return the current context's function of the given name, or null.
    pub unsafe fn from_loader(mut loader: impl FnMut(&str) -> *const c_void) -> Result<Self> {
        type GetString = Option<unsafe extern "system" fn(u32) -> *const u8>;
        // glow would panic without an answer to this.
        let get_string = unsafe { std::mem::transmute::<*const c_void, GetString>(loader("glGetString")) };
        let get_string = get_string.ok_or_else(|| Error::opengl("the loader has no glGetString"))?;
        if unsafe { get_string(glow::VERSION) }.is_null() {
            return Err(Error::opengl("no OpenGL context is current on this thread"));
        }
        Self::new(Arc::new(unsafe { glow::Context::from_loader_function(loader) }), ContextOwner::Host)
    }

    pub(super) fn host_object(&self, binding: u32) -> HostObject {
        NonZeroU32::new(self.integer(binding) as u32)
    }

    pub(super) fn bind_host_object(&self, slot: Slot, name: &HostObject) {
        unsafe {
            match slot {
                Slot::Buffer(target) => self.bind_buffer(target, name.map(glow::NativeBuffer)),
                Slot::Texture(target) => self.bind_texture(target, name.map(glow::NativeTexture)),
                Slot::Sampler(unit) => self.bind_sampler(unit, name.map(glow::NativeSampler)),
                Slot::Framebuffer(target) => self.bind_framebuffer(target, name.map(glow::NativeFramebuffer)),
                Slot::Renderbuffer => self.bind_renderbuffer(glow::RENDERBUFFER, name.map(glow::NativeRenderbuffer)),
                Slot::VertexArray => self.bind_vertex_array(name.map(glow::NativeVertexArray)),
                // One that was deleted while in use is gone by now.
                Slot::Program => self.use_program(name.map(glow::NativeProgram).filter(|&it| self.is_program(it))),
            }
        }
    }

    /// The one that the host draws to, as [`Self::use_framebuffer`] takes it.
    pub(super) fn host_framebuffer(&self) -> Option<glow::Framebuffer> {
        self.host_object(glow::DRAW_FRAMEBUFFER_BINDING).map(glow::NativeFramebuffer)
    }

    pub(super) fn use_framebuffer(&self, target: u32, framebuffer: Option<glow::Framebuffer>) {
        unsafe { self.bind_framebuffer(target, framebuffer) };
    }

    pub(super) fn most_embedded_samples(&self, format: TextureFormat) -> i32 {
        let mut most = [0];
        unsafe { self.get_internal_format_i32_slice(glow::RENDERBUFFER, format as u32, glow::SAMPLES, &mut most) };
        most[0]
    }

    /// The format of the window's depths, if the driver is known to give a wrong answer about it.
    pub(super) fn window_depth(&self) -> Option<TextureFormat> {
        None
    }
}

impl Buffer {
    /// Lets `fill` write straight into `bytes`, which nothing may still be reading, without waiting for the driver.
    pub(super) fn fill(&self, bytes: Range<usize>, fill: impl FnOnce(&mut [u32])) -> Result<()> {
        assert!(bytes.end <= self.bytes() && bytes.start.is_multiple_of(4));
        self.bind(COPY_WRITE_BUFFER);
        let access = glow::MAP_WRITE_BIT | glow::MAP_INVALIDATE_RANGE_BIT | glow::MAP_UNSYNCHRONIZED_BIT;
        let start =
            unsafe { self.gl.map_buffer_range(COPY_WRITE_BUFFER, bytes.start as i32, bytes.len() as i32, access) };
        let start = start.cast::<u32>();
        if start.is_null() || !start.is_aligned() {
            return Err(Error::opengl("the OpenGL driver could not map a vertex buffer"));
        }
        // SAFETY: the driver has just mapped these bytes for us alone, until they are unmapped below.
        fill(unsafe { std::slice::from_raw_parts_mut(start, bytes.len() / 4) });
        unsafe { self.gl.unmap_buffer(COPY_WRITE_BUFFER) };
        Ok(())
    }
}

/// Tells when the driver has done all that came before it.
pub(crate) struct Fence {
    context: Arc<glow::Context>,
    sync: glow::Fence,
}

// SAFETY: a sync object is only a name, which the driver checks, whatever its pointer type suggests.
unsafe impl Send for Fence {}
unsafe impl Sync for Fence {}

impl Fence {
    pub fn new(gl: &Gl) -> Result<Self> {
        Self::on(&gl.context)
    }

    fn on(context: &Arc<glow::Context>) -> Result<Self> {
        let sync = unsafe { context.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) }.map_err(Error::opengl)?;
        Ok(Self { context: context.clone(), sync })
    }

    pub fn has_passed(&self) -> bool {
        self.passes_within(0)
    }

    pub fn wait(&self) {
        while !self.passes_within(i32::MAX) {}
    }

    fn passes_within(&self, nanoseconds: i32) -> bool {
        let flags = glow::SYNC_FLUSH_COMMANDS_BIT;
        unsafe { self.context.client_wait_sync(self.sync, flags, nanoseconds) != glow::TIMEOUT_EXPIRED }
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
        unsafe { self.context.delete_sync(self.sync) };
    }
}

/// A host's storage blocks: each buffer with its start and its size, which is 0 for the whole.
pub(super) struct StorageBindings([(Option<glow::Buffer>, [i32; 2]); 8]);

impl StorageBindings {
    pub fn save(gl: &Gl) -> Self {
        Self(std::array::from_fn(|index| {
            let ask = |name: u32| unsafe { gl.get_parameter_indexed_i32(name, index as u32) };
            let buffer = NonZeroU32::new(ask(glow::SHADER_STORAGE_BUFFER_BINDING) as u32).map(glow::NativeBuffer);
            let range = buffer.map(|_| [glow::SHADER_STORAGE_BUFFER_START, glow::SHADER_STORAGE_BUFFER_SIZE].map(ask));
            (buffer, range.unwrap_or_default())
        }))
    }

    pub fn restore(&self, gl: &Gl) {
        for (index, (buffer, [start, size])) in (0..).zip(self.0) {
            match size {
                0 => unsafe { gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, index, buffer) },
                _ => unsafe { gl.bind_buffer_range(glow::SHADER_STORAGE_BUFFER, index, buffer, start, size) },
            }
        }
    }
}
