//! What a browser's context does in another way than a native one. `native.rs` has the same names.
//!
//! glow knows only the objects that it has made, so a host's are asked for and bound without it.

use super::binding::Slot;
use super::{Buffer, CallerState, ContextOwner, Framebuffer, FramebufferLayout, Gl, Rect, TextureFormat};
use crate::{Error, Result};
use glow::HasContext;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;
use web_sys::WebGl2RenderingContext;
use web_sys::js_sys::{Int32Array, Object};
use web_sys::wasm_bindgen::JsCast;

// SAFETY: without atomics, WebAssembly has only one thread.
#[cfg(not(target_feature = "atomics"))]
unsafe impl Send for Gl {}
#[cfg(not(target_feature = "atomics"))]
unsafe impl Sync for Gl {}

/// A host's object, or none.
pub(super) type HostObject = Option<Object>;

/// Tells whether a context is still there, and keeps what glow cannot.
pub(super) struct Sentinel {
    context: WebGl2RenderingContext,
    host_framebuffer: RefCell<HostObject>,
    window_depth: Cell<Option<TextureFormat>>,
    /// A buffer cannot be mapped, so vertices pass through this.
    staging: RefCell<Vec<u32>>,
}

impl Sentinel {
    pub fn is_current(&self) -> bool {
        !self.context.is_context_lost()
    }
}

impl Gl {
    pub fn from_webgl2(context: WebGl2RenderingContext) -> Result<Self> {
        if context.is_context_lost() {
            return Err(Error::opengl("the WebGL context is lost"));
        }
        // Asking for an extension switches it on. glow asks for the others.
        _ = context.get_extension("EXT_float_blend");
        let bindings = Arc::new(glow::Context::from_webgl2_context(context.clone()));
        let sentinel = Sentinel {
            context,
            host_framebuffer: RefCell::default(),
            window_depth: Cell::default(),
            staging: RefCell::default(),
        };
        let gl = Self::with_sentinel(bindings, ContextOwner::Host, |_| Ok(sentinel))?;
        gl.sentinel.window_depth.set(gl.find_window_depth());
        Ok(gl)
    }

    /// A canvas may have a stencil that it does not admit to, and a copy must have the same format. Only trying tells.
    fn find_window_depth(&self) -> Option<TextureFormat> {
        use TextureFormat::{Depth16, Depth24, Depth24Stencil, DepthFloat, DepthFloatStencil};
        let _caller = CallerState::for_drawing(self);
        let pixel = Rect::of_size([1, 1]);
        [Depth24Stencil, Depth24, Depth16, DepthFloat, DepthFloatStencil].into_iter().find(|&format| {
            let layout = FramebufferLayout { size: pixel.size(), format, depth: None };
            Framebuffer::with_layout(self, layout).is_ok_and(|copy| {
                while ![glow::NO_ERROR, WebGl2RenderingContext::CONTEXT_LOST_WEBGL]
                    .contains(&unsafe { self.get_error() })
                {}
                self.blit(format, None, pixel, copy.name, pixel);
                unsafe { self.get_error() == glow::NO_ERROR }
            })
        })
    }

    pub(super) fn host_object(&self, binding: u32) -> HostObject {
        self.sentinel.context.get_parameter(binding).ok().filter(|it| !it.is_null()).map(JsCast::unchecked_into)
    }

    pub(super) fn bind_host_object(&self, slot: Slot, object: &HostObject) {
        fn typed<T: JsCast>(object: &HostObject) -> Option<&T> {
            object.as_ref().map(JsCast::unchecked_ref)
        }
        let context = &self.sentinel.context;
        match slot {
            Slot::Buffer(target) => context.bind_buffer(target, typed(object)),
            Slot::Texture(target) => context.bind_texture(target, typed(object)),
            Slot::Sampler(unit) => context.bind_sampler(unit, typed(object)),
            Slot::Framebuffer(target) => context.bind_framebuffer(target, typed(object)),
            Slot::Renderbuffer => context.bind_renderbuffer(glow::RENDERBUFFER, typed(object)),
            Slot::VertexArray => context.bind_vertex_array(typed(object)),
            // One that was deleted while in use is gone by now.
            Slot::Program => context.use_program(typed(object).filter(|&it| context.is_program(Some(it)))),
        }
    }

    /// The one that the host draws to, as [`Self::use_framebuffer`] takes it. Here None stands for it, whichever it is.
    pub(super) fn host_framebuffer(&self) -> Option<glow::Framebuffer> {
        self.sentinel.host_framebuffer.replace(self.host_object(glow::DRAW_FRAMEBUFFER_BINDING));
        None
    }

    pub(super) fn use_framebuffer(&self, target: u32, framebuffer: Option<glow::Framebuffer>) {
        match framebuffer {
            Some(_) => unsafe { self.bind_framebuffer(target, framebuffer) },
            None => self.bind_host_object(Slot::Framebuffer(target), &self.sentinel.host_framebuffer.borrow()),
        }
    }

    pub(super) fn most_embedded_samples(&self, format: TextureFormat) -> i32 {
        let counts =
            self.sentinel.context.get_internalformat_parameter(glow::RENDERBUFFER, format as u32, glow::SAMPLES);
        counts.ok().and_then(|counts| counts.dyn_into::<Int32Array>().ok()?.at(0)).unwrap_or(0)
    }

    /// The format of the window's depths, if the driver is known to give a wrong answer about it.
    pub(super) fn window_depth(&self) -> Option<TextureFormat> {
        self.sentinel.window_depth.get()
    }
}

impl Buffer {
    /// Has `fill` write all of `bytes`.
    pub(super) fn fill(&self, bytes: Range<usize>, fill: impl FnOnce(&mut [u32])) -> Result<()> {
        let mut staging = self.gl.sentinel.staging.borrow_mut();
        let length = staging.len().max(bytes.len() / 4);
        staging.resize(length, 0);
        let words = &mut staging[..bytes.len() / 4];
        fill(words);
        self.write(bytes.start, words);
        Ok(())
    }
}

/// A page may not wait for the driver, and need not: the browser keeps each write behind the reads that came before.
pub(crate) struct Fence;

impl Fence {
    pub fn new(_: &Gl) -> Result<Self> {
        Ok(Self)
    }

    pub fn has_passed(&self) -> bool {
        true
    }

    pub fn wait(&self) {}
}

/// WebGL has no storage blocks.
pub(super) struct StorageBindings;

impl StorageBindings {
    pub fn save(_: &Gl) -> Self {
        Self
    }

    pub fn restore(&self, _: &Gl) {}
}
