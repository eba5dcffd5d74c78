//! A host program's own context, drawing into its own framebuffer. Any OpenGL error fails the test.
#![allow(unsafe_code)]

use glow::HasContext;
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use gnist::Mode;
use image::RgbaImage;
use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex};

pub const SIDE: i32 = 128;

pub struct Setup {
    pub profile: GlProfile,
    /// Is given each of the driver's functions, and returns the one to call instead.
    pub interpose: fn(&CStr, *const c_void) -> *const c_void,
}

impl Default for Setup {
    fn default() -> Self {
        Self { profile: GlProfile::Core, interpose: |_, function| function }
    }
}

pub struct Host {
    pub gl: Arc<glow::Context>,
    errors: Arc<Mutex<Vec<String>>>,
    context: PossiblyCurrentContext,
}

impl Host {
    pub fn new() -> Self {
        Self::with(Setup::default())
    }

    pub fn with(setup: Setup) -> Self {
        let is_llvmpipe = |device: &Device| device.extensions().contains("EGL_MESA_device_software");
        let open = |device: Device| unsafe { Display::with_device(&device, None) }.ok();
        let display =
            Device::query_devices().unwrap().filter(is_llvmpipe).find_map(open).expect("Mesa's EGL is missing");
        let template =
            ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty());
        let config = unsafe { display.find_configs(template.build()) }.unwrap().next().unwrap();
        let attributes = ContextAttributesBuilder::new().with_profile(setup.profile).with_debug(true);
        let attributes = attributes.with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3)))).build(None);
        let context =
            unsafe { display.create_context(&config, &attributes) }.unwrap().make_current_surfaceless().unwrap();
        let load = |name: &CStr| (setup.interpose)(name, display.get_proc_address(name));
        let mut gl = unsafe { glow::Context::from_loader_function_cstr(load) };
        let errors = Arc::new(Mutex::new(Vec::new()));
        let log = errors.clone();
        unsafe {
            gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
            gl.debug_message_callback(move |_, kind, _, _, message| {
                log.lock().unwrap().extend((kind == glow::DEBUG_TYPE_ERROR).then(|| message.to_owned()));
            });
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().unwrap()));
            for (format, place) in
                [(glow::RGBA8, glow::COLOR_ATTACHMENT0), (glow::DEPTH24_STENCIL8, glow::DEPTH_STENCIL_ATTACHMENT)]
            {
                let buffer = Some(gl.create_renderbuffer().unwrap());
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage(glow::RENDERBUFFER, format, SIDE, SIDE);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, place, glow::RENDERBUFFER, buffer);
            }
            gl.viewport(0, 0, SIDE, SIDE);
        }
        let host = Self { gl: Arc::new(gl), errors, context };
        host.clear(1.0);
        host
    }

    /// One host for each mode, and one more for splats: on a card, where a compute shader adds them up.
    pub fn for_every_path() -> impl Iterator<Item = (Self, Mode)> {
        let on_a_card = || (Self::on_a_card(), Mode::Splat);
        modes().into_iter().map(|mode| (Self::new(), mode)).chain(std::iter::once_with(on_a_card))
    }

    pub fn on_a_card() -> Self {
        Self::with(Setup { interpose: super::strict::pose_as_a_card, ..Setup::default() })
    }

    pub fn make_current(&self) {
        self.context.make_current_surfaceless().unwrap();
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }

    pub fn clear(&self, depth: f64) {
        unsafe {
            self.gl.clear_depth_f64(depth);
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    pub fn picture(&self) -> RgbaImage {
        let mut picture = RgbaImage::new(SIDE as u32, SIDE as u32);
        let pixels = glow::PixelPackData::Slice(Some(&mut picture));
        unsafe { self.gl.read_pixels(0, 0, SIDE, SIDE, glow::RGBA, glow::UNSIGNED_BYTE, pixels) };
        image::imageops::flip_vertical(&picture)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let errors = self.errors.lock().unwrap().clone();
        assert!(errors.is_empty() || std::thread::panicking(), "OpenGL errors: {errors:#?}");
    }
}

pub fn modes() -> Vec<Mode> {
    vec![Mode::Sprite, Mode::Quad, Mode::Splat]
}
