//! Joins the window, egui and the editor: events go in, and frames come out at an even pace.

use super::{input, layout, widget_log};
use crate::app::context::{EventSource, Surface};
use crate::app::editor::{Action, Editor, Startup, theme};
use crate::app::setup::{DEFAULT_FPS, DEFAULT_SIZE};
use crate::gl::Rect;
use anyhow::Result;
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
/// After an event, egui takes this long to show a tooltip, and so many frames to settle its layout.
const SETTLING: Duration = Duration::from_millis(700);
const SETTLING_FRAMES: u8 = 4;

/// The fields are dropped in this order: the context last.
pub struct Viewer {
    editor: Editor,
    egui: EguiGlow,
    surface: Surface,
    modifiers: ModifiersState,
    /// Actions from keys that were pressed while typing in a field. They wait until the field has entered its text.
    deferred: Vec<Action>,
    title: String,
    is_destroyed: bool,
    pace: FramePacer,
    next_poll: Instant,
    /// A paused window draws no frames once it has drawn one after this.
    awake_until: Option<Instant>,
    frames_owed: u8,
}

impl Viewer {
    pub fn open(events: &ActiveEventLoop, startup: Startup) -> Result<Self> {
        let size: Size = match startup.flags.size {
            Some(size) => PhysicalSize::new(size.width, size.height).into(),
            None => LogicalSize::new(DEFAULT_SIZE.width, DEFAULT_SIZE.height).into(),
        };
        let surface = Surface::open(
            EventSource::Running(events),
            Window::default_attributes().with_title("gnist").with_inner_size(size).with_theme(Some(Theme::Dark)),
        )?;
        let editor = Editor::new(surface.current.renderer()?, startup)?;
        let egui = EguiGlow::new(events, surface.current.gl.clone(), None, None, false);
        egui.egui_ctx.set_theme(egui::Theme::Dark);
        // The window has its theme already, and redrawing a title bar just after the first frame can crash Weston 10.
        egui.egui_ctx.options_mut(|options| options.sync_window_theme = false);
        egui.egui_ctx.all_styles_mut(theme::apply);
        widget_log::install_if_wanted(&egui.egui_ctx);
        let now = Instant::now();
        let pace = FramePacer::new(editor.playback.flags.fps, now);
        let mut viewer = Self {
            editor,
            egui,
            surface,
            modifiers: ModifiersState::empty(),
            deferred: Vec::new(),
            title: String::new(),
            is_destroyed: false,
            pace,
            next_poll: now,
            awake_until: Some(now + SETTLING),
            frames_owed: SETTLING_FRAMES,
        };
        viewer.update_title();
        Ok(viewer)
    }

    pub fn is_closed(&self) -> bool {
        self.editor.has_quit || self.is_destroyed
    }

    /// See [`Editor::save_on_exit`].
    pub fn save_on_exit(&mut self) -> Result<Option<PathBuf>> {
        self.editor.save_on_exit()
    }

    fn update_title(&mut self) {
        let title = self.editor.title();
        if title != self.title {
            self.surface.window.set_title(&title);
            self.title = title;
        }
    }

    fn wake(&mut self) {
        self.awake_until = Some(Instant::now() + SETTLING);
        self.frames_owed = SETTLING_FRAMES;
    }

    /// Asks for a frame if one is due, and returns when to be called again.
    pub fn schedule(&mut self) -> Instant {
        let now = Instant::now();
        if now >= self.next_poll {
            self.next_poll = now + WATCH;
            // No event tells of every change of display, or of its rate.
            let display = self.surface.window.current_monitor();
            self.pace.follow_display(display.and_then(|display| display.refresh_rate_millihertz()));
            if self.editor.poll() {
                self.wake();
            }
        }
        if self.editor.playback.is_paused && self.awake_until.is_none() {
            self.next_poll
        } else if now >= self.pace.next_frame {
            self.surface.window.request_redraw();
            self.next_poll
        } else {
            self.pace.next_frame.min(self.next_poll)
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
                let is_listing = self.editor.scene_list.is_some();
                let is_taken =
                    self.editor.is_asking() || is_listing && event.logical_key == Key::Named(NamedKey::Escape);
                let is_editing = self.editor.shows_panel && !is_listing;
                let action = input::action_of(event, self.modifiers, is_typing, is_editing).filter(|_| !is_taken);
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
        if action == Some(Action::Cancel) {
            self.egui.egui_ctx.stop_dragging();
        }
        match action {
            Some(action) if self.egui.egui_ctx.text_edit_focused() && !self.editor.is_asking() => {
                self.enter_typed_text();
                self.deferred.push(action);
            }
            Some(action) => self.editor.request(action),
            None => drop(self.egui.on_window_event(&self.surface.window, event)),
        }
        self.wake();
        Ok(())
    }

    fn enter_typed_text(&mut self) {
        let enter = |pressed: bool| egui::Event::Key {
            key: egui::Key::Enter,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        };
        self.egui.egui_winit.egui_input_mut().events.extend([true, false].map(enter));
    }

    fn frame(&mut self) -> Result<()> {
        let editor = &mut self.editor;
        let window = &self.surface.window;
        let now = Instant::now();
        self.pace.begin_frame(now);
        self.frames_owed = self.frames_owed.saturating_sub(1);
        let is_settled = self.frames_owed == 0 && !self.egui.egui_ctx.egui_wants_keyboard_input();
        self.awake_until.take_if(|until| *until < now && is_settled);
        let PhysicalSize { width, height } = window.inner_size();
        if width == 0 || height == 0 {
            self.deferred.drain(..).for_each(|action| editor.request(action));
            return Ok(());
        }

        let mut view = egui::Rect::ZERO;
        let is_entered = !self.egui.egui_ctx.text_edit_focused() || self.egui.egui_winit.egui_input().events.is_empty();
        self.egui.run(window, |ui| view = layout::show(ui, editor));
        if is_entered {
            self.deferred.drain(..).for_each(|action| editor.request(action));
        }
        editor.copied.take().into_iter().for_each(|text| self.egui.egui_winit.set_clipboard_text(text));
        if std::mem::take(&mut editor.wants_paste) {
            editor.request(Action::Paste(self.egui.egui_winit.clipboard_text().unwrap_or_default()));
        }
        editor.sync_playback();
        let stepped = editor.playback.tick();
        let drawn = editor.playback.draw(in_pixels(view * self.egui.egui_ctx.pixels_per_point(), [width, height]));
        editor.show_error(stepped.and(drawn));
        self.egui.paint(window);
        self.surface.present()?;
        self.update_title();
        if self.egui.egui_ctx.input(|input| input.pointer.any_down())
            || self.editor.playback.seek_target.is_some()
            || self.editor.thumbnails.is_busy()
        {
            self.wake();
        }
        Ok(())
    }
}

/// The `view` in OpenGL's pixels, which count from the lower left. It is at least a pixel each way.
fn in_pixels(view: egui::Rect, window: [u32; 2]) -> Rect {
    let [width, height] = window.map(|side| side as i32);
    let [left, right, top, bottom] =
        [view.left(), view.right(), view.top(), view.bottom()].map(|edge| edge.round() as i32);
    let [x, y] = [left.clamp(0, width - 1), height - bottom.clamp(1, height)];
    Rect { x, y, width: (right.min(width) - x).max(1), height: (height - top.clamp(0, height) - y).max(1) }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.egui.destroy();
    }
}

/// Frames are asked for this much sooner than the display shows them, so that it is the display that sets the pace.
/// Where it cannot be waited for, the window runs at about its rate all the same.
const HEAD_START: f64 = 0.98;

/// Says when the next frame is due.
struct FramePacer {
    /// The rate that the user asked for, which goes before the display's.
    wanted_fps: Option<f64>,
    period: Duration,
    pub next_frame: Instant,
}

impl FramePacer {
    pub fn new(wanted_fps: Option<f64>, now: Instant) -> Self {
        let mut pace = Self { wanted_fps, period: Duration::ZERO, next_frame: now };
        pace.follow_display(None);
        pace
    }

    /// Takes the refresh rate of the display that the window is on, if that is known.
    pub fn follow_display(&mut self, millihertz: Option<u32>) {
        let display_fps = millihertz.filter(|&rate| rate >= 10_000).map_or(DEFAULT_FPS, |rate| f64::from(rate) / 1e3);
        self.period =
            Duration::from_secs_f64(self.wanted_fps.map_or(HEAD_START / display_fps, |fps| 1.0 / fps.max(1.0)));
    }

    /// Deadlines follow each other evenly, so a late wake-up does not delay the frames after it. Time that a slow frame
    /// has lost is not made up for.
    pub fn begin_frame(&mut self, now: Instant) {
        // The system may ask for a frame of its own accord, before ours is due.
        if now >= self.next_frame {
            self.next_frame = (self.next_frame + self.period).max(now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames of ten seconds, if each wake-up is a millisecond late and nothing waits for the display.
    fn frames(wanted_fps: Option<f64>, millihertz: Option<u32>) -> usize {
        let start = Instant::now();
        let mut pace = FramePacer::new(wanted_fps, start);
        pace.follow_display(millihertz);
        let wake_ups = std::iter::repeat_with(|| {
            let now = pace.next_frame + Duration::from_millis(1);
            pace.begin_frame(now);
            now
        });
        wake_ups.take_while(|now| *now - start < Duration::from_secs(10)).count()
    }

    #[test]
    fn the_window_keeps_the_displays_rate_unless_another_is_asked_for() {
        for (millihertz, rate) in [(Some(144_000), 1440), (Some(59_940), 599), (Some(0), 600), (None, 600)] {
            assert!((rate..rate + rate / 40).contains(&frames(None, millihertz)), "{millihertz:?}");
        }
        assert_eq!(frames(Some(25.0), Some(144_000)), 250);
    }
}
