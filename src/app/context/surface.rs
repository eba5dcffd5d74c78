//! A window with a current context.

use super::{CurrentContext, GET_A_DRIVER};
use anyhow::{Context, Result, anyhow};
use glutin::config::{ColorBufferType, Config, ConfigTemplateBuilder};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowAttributes};

/// What a window is made by: an event loop that runs, or one that never will.
pub enum EventSource<'a> {
    Running(&'a ActiveEventLoop),
    Idle(&'a EventLoop<()>),
}

pub struct Surface {
    pub current: CurrentContext,
    surface: glutin::surface::Surface<WindowSurface>,
    pub window: Window,
}

impl Surface {
    pub fn open(events: EventSource<'_>, attributes: WindowAttributes) -> Result<Self> {
        Self::try_open(events, attributes)
            .map_err(|error| anyhow!("cannot open an OpenGL window: {error:#}. {GET_A_DRIVER}"))
    }

    fn try_open(events: EventSource<'_>, attributes: WindowAttributes) -> Result<Self> {
        // The scene is drawn into a framebuffer of our own, so the plainest configuration is the best.
        let template = ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
        // A compositor may list configurations of 10 or 16 bits first, and then show them as black.
        let bytes = Some(ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 });
        let cost = |config: &Config| {
            (
                !config.hardware_accelerated(),
                !config.api().contains(super::wanted_api()),
                config.color_buffer_type() != bytes,
                config.num_samples(),
                config.alpha_size(),
            )
        };
        // The builder has no way to be told that nothing fits, other than unwinding.
        let pick = |configs: Box<dyn Iterator<Item = Config> + '_>| {
            configs.min_by_key(cost).unwrap_or_else(|| resume_unwind(Box::new(())))
        };
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let built = catch_unwind(AssertUnwindSafe(|| match events {
            EventSource::Running(events) => builder.build(events, template, pick),
            EventSource::Idle(events) => builder.build(events, template, pick),
        }));
        let (window, config) = built.ok().context("the display has no OpenGL")?.map_err(|error| anyhow!("{error}"))?;
        let window = window.context("the display gave no window")?;

        let handle = window.window_handle()?.as_raw();
        let context = super::create(&config, Some(handle))?;
        let attributes = window.build_surface_attributes(Default::default())?;
        let surface = unsafe { config.display().create_window_surface(&config, &attributes) }?;
        let context = context.make_current(&surface)?;
        // On Wayland a swap that waits never returns while the window is hidden. There, frame callbacks set the pace.
        let interval = match handle {
            RawWindowHandle::Wayland(_) => SwapInterval::DontWait,
            _ => SwapInterval::Wait(NonZeroU32::MIN),
        };
        // Where the display cannot be waited for, the window paces itself.
        let _ = surface.set_swap_interval(&context, interval);
        Ok(Self { current: CurrentContext::new(context), surface, window })
    }

    pub fn fit_to_window(&self) {
        self.window.resize_surface(&self.surface, &self.current.context);
    }

    pub fn present(&self) -> Result<()> {
        self.window.pre_present_notify();
        Ok(self.surface.swap_buffers(&self.current.context)?)
    }
}
