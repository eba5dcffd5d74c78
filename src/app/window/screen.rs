//! Joins the window, egui and the viewer: events in, frames out.

use super::action::Action;
use super::pace::Pace;
use super::picker::Pick;
use super::viewer::Viewer;
use super::{Request, dialog, orbit, overlay, sidebar};
use crate::app::context::{Events, Surface};
use crate::app::setup::DEFAULT_SIZE;
use crate::gl::Rect;
use anyhow::Result;
use egui::{Sense, Ui};
use egui_glow::EguiGlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, ModifiersState, NamedKey};
use winit::window::{Theme, Window};

/// How often the files and the display are looked at.
const WATCH: Duration = Duration::from_millis(150);
/// egui takes a few frames to settle after an event.
const SETTLING: Duration = Duration::from_millis(700);

/// The fields are dropped in this order: the context last.
pub struct Screen {
    viewer: Viewer,
    egui: EguiGlow,
    surface: Surface,
    modifiers: ModifiersState,
    title: String,
    is_destroyed: bool,
    pace: Pace,
    next_look: Instant,
    /// A paused window draws no frames once it has drawn one after this.
    awake_until: Option<Instant>,
}

impl Screen {
    pub fn open(events: &ActiveEventLoop, request: Request) -> Result<Self> {
        let size: Size = match request.flags.size {
            Some(size) => PhysicalSize::new(size.width, size.height).into(),
            None => LogicalSize::new(DEFAULT_SIZE.width, DEFAULT_SIZE.height).into(),
        };
        let surface = Surface::open(
            Events::Running(events),
            Window::default_attributes().with_title("gnist").with_inner_size(size).with_theme(Some(Theme::Dark)),
        )?;
        let viewer = Viewer::new(surface.current.renderer()?, request)?;
        let egui = EguiGlow::new(events, surface.current.gl.clone(), None, None, false);
        egui.egui_ctx.set_theme(egui::Theme::Dark);
        // The window has its theme already, and redrawing a title bar just after the first frame can crash Weston 10.
        egui.egui_ctx.options_mut(|options| options.sync_window_theme = false);
        let now = Instant::now();
        let pace = Pace::new(viewer.stage.flags.fps, now);
        let mut screen = Self {
            viewer,
            egui,
            surface,
            modifiers: ModifiersState::empty(),
            title: String::new(),
            is_destroyed: false,
            pace,
            next_look: now,
            awake_until: Some(now + SETTLING),
        };
        screen.update_title();
        Ok(screen)
    }

    pub fn is_closed(&self) -> bool {
        self.viewer.has_quit || self.is_destroyed
    }

    /// See [`Viewer::rescue`].
    pub fn rescue(&self) -> Result<Option<PathBuf>> {
        self.viewer.rescue()
    }

    fn update_title(&mut self) {
        let title = self.viewer.title();
        if title != self.title {
            self.surface.window.set_title(&title);
            self.title = title;
        }
    }

    fn wake(&mut self) {
        self.awake_until = Some(Instant::now() + SETTLING);
    }

    /// Asks for a frame if one is due, and returns when to be called again.
    pub fn schedule(&mut self) -> Instant {
        let now = Instant::now();
        if now >= self.next_look {
            self.next_look = now + WATCH;
            // No event tells of every change of display, or of its rate.
            let display = self.surface.window.current_monitor();
            self.pace.follow_display(display.and_then(|display| display.refresh_rate_millihertz()));
            if self.viewer.look_outside() {
                self.wake();
            }
        }
        if self.viewer.stage.is_paused && self.awake_until.is_none() {
            self.next_look
        } else if now >= self.pace.next_frame {
            self.surface.window.request_redraw();
            self.next_look
        } else {
            self.pace.next_frame.min(self.next_look)
        }
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let context = &self.egui.egui_ctx;
        let is_typing = context.egui_wants_keyboard_input() || egui::Popup::is_any_open(context);
        let action = match event {
            WindowEvent::RedrawRequested if self.is_closed() => return Ok(()),
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::CloseRequested => Some(Action::Quit),
            WindowEvent::DroppedFile(file) => Some(Action::Dropped(file.clone())),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                // A question takes every key. The list of scenes takes Esc, and is closed by the window's other keys.
                let is_taken = self.viewer.question.is_some()
                    || self.viewer.picker.is_some() && event.logical_key == Key::Named(NamedKey::Escape);
                let action = Action::of_key(event, self.modifiers, is_typing).filter(|_| !is_taken);
                if event.repeat && action.as_ref().is_some_and(|action| !action.repeats()) {
                    return Ok(());
                }
                action
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                None
            }
            WindowEvent::Resized(_) => {
                self.surface.fit_to_window();
                None
            }
            WindowEvent::Destroyed => {
                self.is_destroyed = true;
                None
            }
            _ => None,
        };
        match action {
            Some(action) => self.viewer.act(action),
            None => drop(self.egui.on_window_event(&self.surface.window, event)),
        }
        self.wake();
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let viewer = &mut self.viewer;
        let window = &self.surface.window;
        let now = Instant::now();
        self.pace.begin_frame(now);
        self.awake_until.take_if(|until| *until < now && !self.egui.egui_ctx.egui_wants_keyboard_input());
        let PhysicalSize { width, height } = window.inner_size();
        if width == 0 || height == 0 {
            return Ok(());
        }

        let mut view = egui::Rect::ZERO;
        self.egui.run(window, |ui| view = interface(ui, viewer));
        viewer.follow_document();
        let stepped = viewer.stage.tick();
        let left = ((view.left() * self.egui.egui_ctx.pixels_per_point()) as u32).min(width - 1);
        let drawn = viewer.stage.draw(Rect { x: left as i32, ..Rect::of_size([width - left, height]) });
        viewer.report(stepped.and(drawn));
        self.egui.paint(window);
        self.surface.present()?;
        self.update_title();
        if self.egui.egui_ctx.input(|input| input.pointer.any_down()) || self.viewer.stage.goal.is_some() {
            self.wake();
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.egui.destroy();
    }
}

/// Lays out everything but the picture, and returns the room that is left for that.
fn interface(ui: &mut Ui, viewer: &mut Viewer) -> egui::Rect {
    if viewer.shows_panel {
        sidebar::show(ui, viewer);
    }
    let view = ui.available_rect_before_wrap();
    let response = ui.interact(view, egui::Id::unique("view"), Sense::DRAG);
    orbit::follow_mouse(&mut viewer.stage.camera, &response, ui);
    overlay::show(ui, view, viewer);
    match viewer.picker.as_mut().and_then(|picker| picker.show(ui)) {
        Some(Pick::Scene(origin)) => viewer.act(Action::Open(origin)),
        Some(Pick::Cancel) => viewer.picker = None,
        None => dialog::show(ui, viewer),
    }
    view
}
