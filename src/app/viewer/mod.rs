//! The window's event loop. The [`Viewer`] turns its events into the editor's actions, and draws its frames.

mod input;
mod layout;
mod overlay;
#[cfg(test)]
mod tests;
mod widget_log;
mod window;

use crate::app::editor::files::state::state_folder;
use crate::app::editor::{Document, Startup};
use crate::app::setup::Flags;
use crate::app::{context, print_stderr};
use anyhow::{Result, anyhow};
use std::path::Path;
use window::Viewer;
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

pub fn open(scene: &Path, reference: Option<&Path>, is_paused: bool, flags: &Flags) -> Result<()> {
    let document = Document::open(scene)?;
    let reference = reference.map(crate::asset::picture::open).transpose()?;
    let no_display = |error: EventLoopError| {
        // winit's text starts with its own file and line.
        let cause = error.to_string().rsplit(": ").next().unwrap_or_default().to_owned();
        anyhow!(
            "cannot open a window, for there is no display ({cause}). Run gnist on a desktop, or write a picture, \
             which needs none:\n  gnist render {} -o picture.png",
            scene.display()
        )
    };
    let events = context::event_loop().map_err(no_display)?;
    let startup = Startup { document, reference, is_paused, flags: flags.clone(), state_folder: state_folder() };
    let mut application = Application { startup: Some(startup), viewer: None, outcome: Ok(()) };
    events.run_app(&mut application)?;
    application.outcome
}

struct Application {
    startup: Option<Startup>,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl ApplicationHandler for Application {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(startup) = self.startup.take() {
            self.outcome = Viewer::open(events, startup).map(|viewer| self.viewer = Some(viewer));
        }
    }

    fn window_event(&mut self, _events: &ActiveEventLoop, _window: WindowId, event: WindowEvent) {
        if let (Some(viewer), Ok(())) = (&mut self.viewer, &self.outcome) {
            self.outcome = viewer.handle(&event);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        match &mut self.viewer {
            Some(viewer) if self.outcome.is_ok() && !viewer.is_closed() => {
                events.set_control_flow(ControlFlow::WaitUntil(viewer.schedule()));
            }
            _ if self.startup.is_none() => events.exit(),
            _ => {}
        }
    }

    fn exiting(&mut self, _events: &ActiveEventLoop) {
        match self.viewer.take().and_then(|mut viewer| viewer.save_on_exit().transpose()) {
            Some(Ok(path)) => print_stderr(format_args!("note: the unsaved changes are in {}", path.display())),
            Some(Err(error)) => self.outcome = Err(error),
            None => {}
        }
    }
}
