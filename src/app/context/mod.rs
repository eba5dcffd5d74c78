//! OpenGL contexts: one in a window, or one with no display at all. This is the only code that differs by platform.
#![allow(unsafe_code)]

#[cfg(all(unix, not(target_vendor = "apple")))]
mod device;
mod surface;

pub use surface::{EventSource, Surface};

use crate::Renderer;
use crate::app::print_stderr;
use crate::gl::legacy::Legacy;
use crate::gl::{ContextOwner, Gl, has_clip_control};
use anyhow::{Context, Result, anyhow};
use glow::HasContext;
use glutin::config::{Api, Config};
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, PossiblyCurrentContext, Version,
};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use raw_window_handle::RawWindowHandle;
use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::window::Window;

const GET_A_DRIVER: &str = "gnist needs a driver with OpenGL 3.3 or OpenGL ES 3.0. Any graphics card's will do, and so will Mesa's \
                            software one: on Debian and Ubuntu, install libegl1, libegl-mesa0 and libgl1-mesa-dri";

/// `glClipControl`, which glow leaves out.
type ClipControl = unsafe extern "system" fn(origin: u32, depth: u32);

/// A context that is current on this thread. Whatever was made on it must be dropped first.
pub struct CurrentContext {
    pub gl: Arc<glow::Context>,
    context: PossiblyCurrentContext,
}

impl CurrentContext {
    fn new(context: PossiblyCurrentContext) -> Self {
        let display = context.display();
        let mut gl = unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };
        count_errors(&mut gl);
        // The program never asks for these, so it sets them, in case a layer between it and the driver has.
        let clip_control = display.get_proc_address(c"glClipControl");
        if has_clip_control(&gl) && !clip_control.is_null() {
            let clip_control = unsafe { std::mem::transmute::<*const c_void, ClipControl>(clip_control) };
            unsafe { clip_control(glow::LOWER_LEFT, glow::NEGATIVE_ONE_TO_ONE) };
        }
        // Both are on in a new context. On a host's, the library switches them off for each draw.
        unsafe { gl.disable(glow::DITHER) };
        if !gl.version().is_embedded {
            unsafe { gl.disable(glow::MULTISAMPLE) };
        }
        Self { gl: Arc::new(gl), context }
    }

    /// A renderer, with the fixed pipeline if the context has one.
    pub fn renderer(&self) -> Result<Renderer> {
        let mut renderer = Renderer::on(Gl::new(self.gl.clone(), ContextOwner::Program)?)?;
        let display = self.context.display();
        renderer.set_legacy(unsafe { Legacy::load(&renderer.gl, |name| display.get_proc_address(name)) });
        Ok(renderer)
    }
}

/// Newest first: many drivers give exactly the version that was asked for, even if they have a later one.
const VERSIONS: [[u8; 2]; 8] = [[4, 6], [4, 5], [4, 4], [4, 3], [4, 2], [4, 1], [4, 0], [3, 3]];

/// `GNIST_GL_ES` asks for OpenGL ES, which is otherwise the last resort.
fn wanted_api() -> Api {
    if std::env::var_os("GNIST_GL_ES").is_some_and(|value| value != "0" && !value.is_empty()) {
        Api::GLES3
    } else {
        Api::OPENGL
    }
}

/// The newest context that the driver has. Only the fixed pipeline needs the compatibility profile, which
/// `GNIST_GL_CORE` does without.
fn create(config: &Config, window: Option<RawWindowHandle>) -> Result<NotCurrentContext> {
    let profiles: &[GlProfile] = match std::env::var_os("GNIST_GL_CORE") {
        _ if wanted_api() == Api::GLES3 => &[],
        Some(_) => &[GlProfile::Core],
        None => &[GlProfile::Compatibility, GlProfile::Core],
    };
    let asking = |api: ContextApi| ContextAttributesBuilder::new().with_debug(is_debugging()).with_context_api(api);
    let desktop = profiles.iter().flat_map(|&profile| {
        VERSIONS
            .map(|[major, minor]| asking(ContextApi::OpenGl(Some(Version::new(major, minor)))).with_profile(profile))
    });
    let mut failure = anyhow!("no context was asked for");
    for attributes in desktop.chain([asking(ContextApi::Gles(Some(Version::new(3, 0))))]) {
        match unsafe { config.display().create_context(config, &attributes.build(window)) } {
            Ok(context) => return Ok(context),
            Err(error) => failure = error.into(),
        }
    }
    Err(failure)
}

/// The default menu on macOS has a Quit that ends the program without a word to the window, so it is left out. The
/// window takes Cmd+Q itself, and can then ask about unsaved changes.
pub fn event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

/// A context for drawing off the screen.
pub enum Headless {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    Device(CurrentContext),
    Hidden {
        surface: Box<Surface>,
        _events: Box<EventLoop<()>>,
    },
}

impl Headless {
    pub fn new() -> Result<Self> {
        #[cfg(all(unix, not(target_vendor = "apple")))]
        let first = device::open().map(Self::Device);
        #[cfg(not(all(unix, not(target_vendor = "apple"))))]
        let first = Err(anyhow!("this platform has no EGL devices"));
        let both = |first: anyhow::Error, second: anyhow::Error| {
            anyhow!(
                "cannot start OpenGL. {GET_A_DRIVER}.\n  without a display: {first:#}\n  in a hidden window: {second:#}"
            )
        };
        first.or_else(|first| Self::hidden().map_err(|second| both(first, second)))
    }

    fn hidden() -> Result<Self> {
        let events = event_loop().ok().context("there is no display")?;
        let surface = Surface::open(EventSource::Idle(&events), Window::default_attributes().with_visible(false))?;
        Ok(Self::Hidden { surface: Box::new(surface), _events: Box::new(events) })
    }

    pub fn renderer(&self) -> Result<Renderer> {
        match self {
            #[cfg(all(unix, not(target_vendor = "apple")))]
            Self::Device(current) => current.renderer(),
            Self::Hidden { surface, .. } => surface.current.renderer(),
        }
    }
}

static ERRORS: AtomicUsize = AtomicUsize::new(0);

/// With `GNIST_GL_DEBUG` set, the driver reports every error in our calls, and any makes the program fail.
fn is_debugging() -> bool {
    std::env::var_os("GNIST_GL_DEBUG").is_some()
}

fn count_errors(gl: &mut glow::Context) {
    let report = |_source: u32, kind: u32, _id: u32, _severity: u32, message: &str| {
        if matches!(kind, glow::DEBUG_TYPE_ERROR | glow::DEBUG_TYPE_UNDEFINED_BEHAVIOR) {
            ERRORS.fetch_add(1, Ordering::Relaxed);
            print_stderr(format_args!("OpenGL error: {message}"));
        }
    };
    if is_debugging() && gl.supports_debug() {
        unsafe {
            gl.enable(glow::DEBUG_OUTPUT);
            gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
            gl.debug_message_callback(report);
        }
    }
}

pub fn error_count() -> usize {
    ERRORS.load(Ordering::Relaxed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_programs_own_context_does_not_dither() {
        let context = Headless::new().unwrap();
        assert!(unsafe { !context.renderer().unwrap().gl.is_enabled(glow::DITHER) });
    }
}
