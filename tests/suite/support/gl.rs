//! A host program's own context, drawing into its own framebuffer. Any OpenGL error fails the test.
#![allow(unsafe_code)]

use glow::HasContext;
use glutin::api::egl::{
    config::Config, context::PossiblyCurrentContext, device::Device, display::Display, surface::Surface,
};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{PbufferSurface, SurfaceAttributesBuilder};
use gnist::Mode;
use image::{Rgba32FImage, RgbaImage};
use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};

pub const SIDE: i32 = 128;

/// A framebuffer's formats, and its samples in each pixel, which are 0 unless it is multisampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub color: u32,
    pub depth: u32,
    pub samples: i32,
}

impl Target {
    pub const USUAL: Self = Self::new(glow::RGBA8, glow::DEPTH24_STENCIL8, 0);

    pub const fn new(color: u32, depth: u32, samples: i32) -> Self {
        Self { color, depth, samples }
    }

    pub fn has_floats(self) -> bool {
        ![glow::RGBA8, glow::SRGB8_ALPHA8].contains(&self.color)
    }
}

pub struct Setup {
    pub profile: GlProfile,
    /// The bits of depth and of stencil, and the samples, of the context's own framebuffer, if draws are to go there.
    pub window: Option<[u8; 3]>,
    /// Is given each of the driver's functions, and returns the one to call instead.
    pub interpose: fn(&CStr, *const c_void) -> *const c_void,
}

impl Default for Setup {
    fn default() -> Self {
        Self { profile: GlProfile::Core, window: None, interpose: |_, function| function }
    }
}

pub struct Host {
    pub gl: Arc<glow::Context>,
    errors: Arc<Mutex<Vec<String>>>,
    context: PossiblyCurrentContext,
    window: Option<Surface<PbufferSurface>>,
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
        let surfaces = if setup.window.is_some() { ConfigSurfaceTypes::PBUFFER } else { ConfigSurfaceTypes::empty() };
        let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(surfaces);
        let template = template.with_depth_size(0).with_stencil_size(0).build();
        let fits = |it: &Config| {
            setup.window.is_none_or(|window| window == [it.depth_size(), it.stencil_size(), it.num_samples()])
        };
        let config = unsafe { display.find_configs(template) }.unwrap().find(fits).unwrap();
        let attributes = ContextAttributesBuilder::new().with_profile(setup.profile).with_debug(true);
        let attributes = attributes.with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3)))).build(None);
        let context =
            unsafe { display.create_context(&config, &attributes) }.unwrap().make_current_surfaceless().unwrap();
        let side = NonZeroU32::new(SIDE as u32).unwrap();
        let size = SurfaceAttributesBuilder::<PbufferSurface>::new().build(side, side);
        let window = setup.window.map(|_| unsafe { display.create_pbuffer_surface(&config, &size) }.unwrap());
        window.iter().for_each(|window| context.make_current(window).unwrap());
        let load = |name: &CStr| (setup.interpose)(name, display.get_proc_address(name));
        let mut gl = unsafe { glow::Context::from_loader_function_cstr(load) };
        let errors = Arc::new(Mutex::new(Vec::new()));
        let log = errors.clone();
        unsafe {
            gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
            gl.debug_message_callback(move |_, kind, _, _, message| {
                log.lock().unwrap().extend((kind == glow::DEBUG_TYPE_ERROR).then(|| message.to_owned()));
            });
        }
        let host = Self { gl: Arc::new(gl), errors, context, window };
        match host.window {
            Some(_) => unsafe { host.gl.viewport(0, 0, SIDE, SIDE) },
            None => host.bind_new(Target::USUAL),
        }
        host.clear(1.0);
        host
    }

    pub fn address_of(&self, name: &str) -> *const c_void {
        self.context.display().get_proc_address(&std::ffi::CString::new(name).unwrap())
    }

    /// Has draws go to a new framebuffer.
    pub fn bind_new(&self, target: Target) {
        let gl = &self.gl;
        let has_stencil = [glow::DEPTH24_STENCIL8, glow::DEPTH32F_STENCIL8].contains(&target.depth);
        let depth = if has_stencil { glow::DEPTH_STENCIL_ATTACHMENT } else { glow::DEPTH_ATTACHMENT };
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().unwrap()));
            for (format, place) in [(target.color, glow::COLOR_ATTACHMENT0), (target.depth, depth)] {
                let buffer = Some(gl.create_renderbuffer().unwrap());
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, target.samples, format, SIDE, SIDE);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, place, glow::RENDERBUFFER, buffer);
            }
            gl.viewport(0, 0, SIDE, SIDE);
        }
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

    /// The values that the bound framebuffer holds, top row first. Of several samples, their mean.
    pub fn values(&self) -> Rgba32FImage {
        let gl = &self.gl;
        let mut picture = Rgba32FImage::new(SIDE as u32, SIDE as u32);
        let mut bytes = vec![0; 4 * picture.len()];
        unsafe {
            let bound = gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING);
            self.bind_new(Target { color: glow::RGBA32F, ..Target::USUAL });
            let resolved = gl.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, bound);
            gl.blit_framebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, resolved);
            gl.read_pixels(0, 0, SIDE, SIDE, glow::RGBA, glow::FLOAT, glow::PixelPackData::Slice(Some(&mut bytes)));
            gl.bind_framebuffer(glow::FRAMEBUFFER, bound);
        }
        picture.iter_mut().zip(bytes.as_chunks().0).for_each(|(value, &bytes)| *value = f32::from_ne_bytes(bytes));
        image::imageops::flip_vertical(&picture)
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
