//! A window with an OpenGL context and a loop, as any engine has.

use glow::HasContext;
use glutin::context::{ContextAttributesBuilder, PossiblyCurrentContext};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use raw_window_handle::HasWindowHandle;
use std::sync::Arc;
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub trait Game: Sized {
    fn new(gl: Arc<glow::Context>) -> Outcome<Self>;
    /// Returns the window's title.
    fn frame(&mut self, dt: f64, size: [i32; 2]) -> Outcome<String>;
}

/// The game comes first, so that it is dropped while its context is still there.
struct Host<G> {
    game: G,
    gl: Arc<glow::Context>,
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    window: Window,
    last_frame: Instant,
}

pub fn run<G: Game>(frames: u64) -> Outcome<()> {
    let events = EventLoop::new()?;
    let builder = DisplayBuilder::new().with_window_attributes(Some(Window::default_attributes()));
    let (window, config) = builder.build(&events, Default::default(), |mut all| all.next().expect("no OpenGL"))?;
    let window = window.ok_or("no window")?;
    let display = config.display();
    let attributes = ContextAttributesBuilder::new().build(Some(window.window_handle()?.as_raw()));
    let surface =
        unsafe { display.create_window_surface(&config, &window.build_surface_attributes(Default::default())?) }?;
    let context = unsafe { display.create_context(&config, &attributes) }?.make_current(&surface)?;
    let gl = Arc::new(unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) });
    let game = G::new(gl.clone())?;
    let last_frame = Instant::now();
    let host = Some(Host { game, gl, context, surface, window, last_frame });
    let mut handler = Handler { host, frames_left: frames, outcome: Ok(()) };
    events.run_app(&mut handler)?;
    handler.outcome
}

impl<G: Game> Host<G> {
    fn frame(&mut self) -> Outcome<()> {
        let dt = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        let [width, height] = <[i32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        self.window.resize_surface(&self.surface, &self.context);
        unsafe { self.gl.viewport(0, 0, width, height) };
        self.window.set_title(&self.game.frame(dt, [width, height])?);
        self.window.request_redraw();
        Ok(self.surface.swap_buffers(&self.context)?)
    }
}

struct Handler<G> {
    host: Option<Host<G>>,
    frames_left: u64,
    outcome: Outcome<()>,
}

impl<G: Game> ApplicationHandler for Handler<G> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let (Some(host), WindowEvent::RedrawRequested) = (&mut self.host, &event) {
            self.outcome = host.frame();
            self.frames_left = self.frames_left.saturating_sub(1);
        }
        if event == WindowEvent::CloseRequested || self.frames_left == 0 || self.outcome.is_err() {
            self.host = None;
            events.exit();
        }
    }
}
