//! Draws the handles in the view, and follows the mouse when one is dragged.

use super::guides::ViewProjector;
use super::handles::{GizmoHandle, GizmoHandles, HandleValue, circle};
use crate::Player;
use crate::app::editor::document::rewrite::KeyEdit;
use crate::app::editor::inspector::widgets::{self, Named};
use crate::app::editor::theme::{ACCENT, AXES, TEXT};
use crate::sim::Vec3;
use egui::{Color32, CursorIcon, Id, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2};

/// These four are in points.
const AXIS_LENGTH: f32 = 56.0;
const ARROW_LENGTH: f32 = 84.0;
const RING_RADIUS: f32 = 52.0;
const KNOB_RADIUS: f32 = 5.0;
const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Move,
    Turn,
}

impl Tool {
    fn of(handle: &GizmoHandle) -> Self {
        match handle.value {
            HandleValue::Place(_)
            | HandleValue::Corner { .. }
            | HandleValue::Length { .. }
            | HandleValue::Extent { .. } => Self::Move,
            HandleValue::Direction(_) | HandleValue::Angles(_) | HandleValue::Rotation(_) => Self::Turn,
        }
    }
}

/// What dragging a knob does.
#[derive(Clone, Copy)]
enum DragMode {
    /// Only makes its handle the active one.
    Select,
    /// Moves parallel to the picture.
    Free,
    /// Moves along a world axis. `unit` is one world unit along it, on the screen.
    Along { axis: usize, unit: Vec2 },
    /// Points an arrow. It holds the offset from the arrow's origin to its tip.
    Aim(Vec3),
    /// Turns about one of a rotation's axes. `radian` is the drag on the screen that turns it by one radian.
    Spin { axis: usize, radian: Vec2 },
}

struct Knob {
    name: String,
    point: Pos2,
    color: Color32,
    motion: DragMode,
}

/// The state at the start of a drag.
struct GizmoDrag {
    handle: GizmoHandle,
    motion: DragMode,
    projector: ViewProjector,
    /// How far the mouse had come at the last edit.
    pulled: Vec2,
}

impl GizmoDrag {
    fn edit(&self) -> Option<KeyEdit> {
        let Self { handle, projector, pulled, .. } = self;
        let pixel = projector.units_per_point(handle.origin);
        let in_steps_of = |step: Vec2| pulled.dot(step) / step.length_sq();
        match self.motion {
            DragMode::Select => None,
            DragMode::Free => handle.moved(projector.shift(handle.origin, *pulled), pixel),
            DragMode::Along { axis, unit } => handle.moved(Vec3::ith(axis, in_steps_of(unit)), pixel),
            DragMode::Aim(tip) => handle.pointed(tip + projector.shift(handle.origin, *pulled)),
            DragMode::Spin { axis, radian } => handle.turned(axis, in_steps_of(radian).to_degrees()),
        }
    }
}

pub struct Gizmos {
    /// None while no handles are shown.
    pub tool: Option<Tool>,
    /// The name of the handle that has axes or rings, and lies over the others.
    active: String,
    held: Option<GizmoDrag>,
}

impl Default for Gizmos {
    fn default() -> Self {
        Self { tool: Some(Tool::Move), active: String::new(), held: None }
    }
}

impl Gizmos {
    /// The handles of the chosen tool, with the active one last.
    fn handles(&self, player: &Player, layer: usize) -> GizmoHandles {
        let mut handles = GizmoHandles::of(player, layer);
        handles.all.retain(|handle| Some(Tool::of(handle)) == self.tool);
        handles.all.sort_by_key(|handle| handle.name == self.active);
        handles
    }

    /// Returns whether one was held.
    pub fn let_go(&mut self) -> bool {
        self.held.take().is_some()
    }

    /// A menu of the handles, to reach one that lies under another.
    pub fn handle_menu(&mut self, ui: &mut Ui, player: &Player, layer: usize) {
        let names: Vec<String> = self.handles(player, layer).all.into_iter().rev().map(|handle| handle.name).collect();
        if let Some(index) = names.first().and_then(|active| widgets::pick(ui, active, &names, "handle")) {
            self.active.clone_from(&names[index]);
        }
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        projector: &ViewProjector,
        player: &Player,
        layer: usize,
    ) -> Option<KeyEdit> {
        self.tool?;
        let GizmoHandles { all, outlines } = self.handles(player, layer);
        for outline in outlines {
            projector.paint_line(painter, outline, Stroke::new(1.0, ACCENT.gamma_multiply(0.55)));
        }
        let pulled = ui.input(|input| Some(input.pointer.interact_pos()? - input.pointer.press_origin()?));
        self.held.take_if(|_| pulled.is_none());
        for (index, handle) in all.iter().enumerate() {
            let is_active = index + 1 == all.len();
            for Knob { name, point, color, motion } in knobs(painter, projector, handle, is_active).unwrap_or_default()
            {
                let rect = Rect::from_center_size(point, Vec2::splat(3.0 * KNOB_RADIUS)).intersect(painter.clip_rect());
                let response = ui.interact(rect, Id::unique(("knob", &handle.path, &name)), Sense::DRAG);
                let radius = KNOB_RADIUS + if response.hovered() || response.dragged() { 2.0 } else { 0.0 };
                painter.circle(point, radius, color, (1.0, Color32::BLACK));
                if response.drag_started() {
                    self.active.clone_from(&handle.name);
                    let (handle, projector) = (handle.clone(), projector.clone());
                    self.held = Some(GizmoDrag { handle, motion, projector, pulled: Vec2::ZERO });
                }
                response.named(format!("handle {name}")).on_hover_cursor(CursorIcon::Grab).on_hover_text(name);
            }
        }
        let held = self.held.as_mut()?;
        // A click is never quite still.
        held.pulled =
            pulled.filter(|pulled| *pulled != held.pulled && (held.pulled != Vec2::ZERO || pulled.length() > 3.0))?;
        held.edit()
    }
}

/// Paints the arrows and rings of a `handle`, and returns the knobs on them. None if it is behind the camera.
fn knobs(painter: &Painter, projector: &ViewProjector, handle: &GizmoHandle, is_active: bool) -> Option<Vec<Knob>> {
    let centre = projector.point(handle.origin)?;
    let units_per_point = projector.units_per_point(handle.origin);
    let color = if is_active { ACCENT } else { TEXT };
    let own = |point: Pos2, motion: DragMode| Knob { name: handle.name.clone(), point, color, motion };
    let of_axis = |axis: usize, point: Pos2, motion: DragMode| Knob {
        name: format!("{} {}", handle.name, AXIS_NAMES[axis]),
        point,
        color: AXES[axis],
        motion,
    };
    let arrow = |axis: usize| {
        let length = AXIS_LENGTH * units_per_point;
        // One that points at the camera cannot be dragged along.
        let tip = projector.point(handle.origin + Vec3::ith(axis, length)).filter(|tip| tip.distance(centre) > 12.0)?;
        painter.line_segment([centre, tip], (2.0, AXES[axis]));
        Some(of_axis(axis, tip, DragMode::Along { axis, unit: (tip - centre) / length }))
    };
    let ring = |axis: usize| {
        let gimbal = handle.gimbal(axis)? * RING_RADIUS * units_per_point;
        let places: Vec<Vec3> = circle(axis).map(|place| handle.origin + gimbal * place).collect();
        let eighth = places.len() / 8;
        let [before, at, after] = [eighth - 1, eighth, eighth + 1].map(|index| projector.point(places[index]));
        let tangent = (after? - before?) / (2.0 * std::f32::consts::TAU / (places.len() - 1) as f32);
        projector.paint_line(painter, places, Stroke::new(1.5, AXES[axis]));
        let radian = Vec2::angled(tangent.angle()) * tangent.length().max(RING_RADIUS / 2.0);
        Some(of_axis(axis, at?, DragMode::Spin { axis, radian }))
    };
    Some(match handle.value {
        HandleValue::Place(_) | HandleValue::Corner { .. } if is_active => {
            (0..3).filter_map(arrow).chain([own(centre, DragMode::Free)]).collect()
        }
        HandleValue::Place(_)
        | HandleValue::Corner { .. }
        | HandleValue::Length { .. }
        | HandleValue::Extent { .. } => {
            vec![own(centre, DragMode::Free)]
        }
        HandleValue::Rotation(_) if is_active => (0..3).filter_map(ring).collect(),
        HandleValue::Rotation(_) => vec![own(centre, DragMode::Select)],
        HandleValue::Direction(_) | HandleValue::Angles(_) => {
            let reach = handle.direction()? * ARROW_LENGTH * units_per_point;
            let tip = projector.point(handle.origin + reach)?;
            painter.line_segment([centre, tip], (2.0, color));
            let label = painter.layout_no_wrap(handle.name.clone(), egui::FontId::proportional(11.0), color);
            let rect = egui::Align2::LEFT_CENTER.anchor_size(tip + Vec2::new(11.0, 0.0), label.size());
            painter.rect_filled(rect.expand(2.0), 2.0, Color32::from_black_alpha(170));
            painter.galley(rect.min, label, color);
            vec![own(tip, DragMode::Aim(reach))]
        }
    })
}
