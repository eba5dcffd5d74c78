//! A layer's track on the timeline: a bar from its first birth to its last death, and a mark for each timed change.

use crate::app::editor::KeyEdit;
use crate::app::editor::spans::{self, LayerSpan, TrackHandle};
use crate::app::editor::widgets::Named;
use crate::app::viewer::theme::{ACCENT, BAR, TEXT};
use crate::scene::family::Family;
use crate::{Player, Scene};
use egui::{Align2, CursorIcon, FontId, Id, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

const GRIP_WIDTH: f32 = 8.0;

/// From seconds to the screen.
#[derive(Clone, Copy)]
pub struct TimeAxis {
    pub x: Rangef,
    pub length: f64,
}

impl TimeAxis {
    pub fn seconds_per_point(self) -> f64 {
        self.length / f64::from(self.x.span())
    }

    pub fn x_of(self, time: f64) -> f32 {
        self.x.clamp(self.x.min + (time / self.seconds_per_point()) as f32)
    }

    pub fn time_at(self, x: f32) -> f64 {
        self.seconds(self.x.clamp(x) - self.x.min)
    }

    /// Rounded to the power of ten that is nearest to one point.
    fn seconds(self, points: f32) -> f64 {
        let steps_in_one = 10_f64.powf(-self.seconds_per_point().log10().round());
        (f64::from(points) * self.seconds_per_point() * steps_in_one).round() / steps_in_one
    }
}

/// How things stood when a grip was taken.
pub struct TrackDrag {
    scene: Scene,
    family: Family,
    held_at: f64,
    /// The seconds that it was last moved by.
    shift: f64,
    /// The timeline's, which stays while a grip is held.
    pub length: f64,
}

pub struct LayerTrack<'a> {
    pub player: &'a Player,
    pub layer: usize,
    pub span: LayerSpan,
    pub axis: TimeAxis,
    pub y: Rangef,
}

#[derive(Default)]
pub struct TrackResponse {
    pub is_selected: bool,
    pub edits: Vec<KeyEdit>,
}

impl LayerTrack<'_> {
    pub fn show(&self, ui: &Ui, drag: &mut Option<TrackDrag>) -> TrackResponse {
        self.paint(ui);
        let LayerSpan { first_birth, last_birth, last_death, .. } = self.span;
        let system = &self.player.scene().systems[self.layer];
        let mut grips = vec![(TrackHandle::Bar, first_birth)];
        grips.extend(last_death.is_finite().then_some((TrackHandle::LastDeath, last_death)));
        // A stream with no end is held at the timeline's, where dragging gives it one.
        grips.extend(system.emitter.is_stream().then_some((TrackHandle::LastBirth, last_birth.min(self.axis.length))));
        grips.extend(system.changes.iter().enumerate().map(|(index, change)| (TrackHandle::Change(index), change.at)));

        let mut outcome = TrackResponse::default();
        for (grip, at) in grips {
            let (name, help) = match grip {
                TrackHandle::Bar => ("bar".into(), "Drag to start it earlier or later, with its parents and children"),
                TrackHandle::LastBirth => ("last birth".into(), "Drag to change how long it releases: its duration"),
                TrackHandle::LastDeath => {
                    ("last death".into(), "Drag to change how long its particles last: their life")
                }
                TrackHandle::Change(index) => (format!("change {}", index + 1), "Drag to move this timed change"),
            };
            let x = self.axis.x_of(at);
            let (range, cursor) = match grip {
                TrackHandle::Bar => (x..=self.axis.x_of(last_death).max(x + 2.0 * GRIP_WIDTH), CursorIcon::Grab),
                _ => (x - GRIP_WIDTH / 2.0..=x + GRIP_WIDTH / 2.0, CursorIcon::ResizeHorizontal),
            };
            let rect = Rect::from_x_y_ranges(range, self.y);
            let response = ui.interact(rect, Id::unique(("grip", self.layer, grip)), Sense::DRAG);
            let response = response.named(format!("{name} of {}", system.name));
            let response = response.on_hover_cursor(cursor).on_hover_text(help);
            if response.drag_started() {
                let (scene, family) = (self.player.scene().clone(), self.player.effect.family.clone());
                *drag = Some(TrackDrag { scene, family, held_at: at, shift: 0.0, length: self.axis.length });
                outcome.is_selected = true;
            }
            let pulled = ui.input(|input| Some(input.pointer.interact_pos()? - input.pointer.press_origin()?));
            if let (true, Some(drag), Some(pulled)) = (response.dragged(), drag.as_mut(), pulled) {
                // A click is never quite still.
                let is_click = drag.shift == 0.0 && pulled.x.abs() < 3.0;
                let shift = if is_click { 0.0 } else { self.axis.seconds(pulled.x) };
                if std::mem::replace(&mut drag.shift, shift) != shift {
                    outcome.edits = spans::drag(&drag.scene, &drag.family, self.layer, grip, drag.held_at, shift);
                }
            }
        }
        outcome
    }

    /// The bar is solid while particles are born, and pale while they only live on.
    fn paint(&self, ui: &Ui) {
        let painter = ui.painter();
        let LayerSpan { first_birth, last_birth, last_death, .. } = self.span;
        let system = &self.player.scene().systems[self.layer];
        let color = if self.player.muted.contains(&self.layer) { ui.visuals().weak_text_color() } else { BAR };
        let left = self.axis.x_of(first_birth);
        let until = |time: f64| Rect::from_x_y_ranges(left..=self.axis.x_of(time).max(left + 4.0), self.y.shrink(3.0));
        painter.rect_filled(until(last_death), 3.0, color.gamma_multiply(0.4));
        painter.rect_filled(until(last_birth), 3.0, color);

        let emitter = &system.emitter;
        let parents = emitter.has_parents().then(|| format!("{} of {}", emitter.on, emitter.from.join(", ")));
        let repeat = system.repeat.map(|period| format!("again every {period} s"));
        let note = parents.into_iter().chain(repeat).collect::<Vec<_>>().join(", ");
        let place = pos2(left + 8.0, self.y.center());
        painter.text(place, Align2::LEFT_CENTER, note, FontId::proportional(11.0), TEXT);
        for change in &system.changes {
            let centre = pos2(self.axis.x_of(change.at), self.y.center());
            painter.hline(centre.x..=self.axis.x_of(change.at + change.ramp), centre.y, (2.0, ACCENT));
            let corners = [vec2(0.0, -6.0), vec2(5.0, 0.0), vec2(0.0, 6.0), vec2(-5.0, 0.0)];
            painter.add(Shape::convex_polygon(corners.map(|corner| centre + corner).into(), ACCENT, Stroke::NONE));
        }
    }
}
