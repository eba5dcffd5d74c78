//! Moves the camera with the mouse: drag to orbit, right-drag to pan, scroll to zoom.

use super::shell;
use crate::settings::units;
use crate::sim::Vec3;
use crate::{Camera, Projection};
use egui::{PointerButton, Response, Ui};

/// Radians for each point that the mouse moves.
const TURN: f32 = 0.006;
/// Just short of straight up, where left and right would swap.
const STEEPEST: f32 = 1.55;

pub fn follow_mouse(camera: &mut Camera, view: &Response, ui: &Ui) {
    let scroll = if view.hovered() {
        ui.input(|input| input.smooth_scroll_delta.y / 400.0 + input.zoom_delta().ln())
    } else {
        0.0
    };
    let drag = view.drag_delta();
    if scroll == 0.0 && drag == egui::Vec2::ZERO {
        return;
    }
    let [right, up, back] = camera.axes();
    let mut yaw = back.x.atan2(back.z);
    let mut pitch = back.y.clamp(-1.0, 1.0).asin();
    let mut target = Vec3::from(camera.target);
    let zoomed = |length: f32| (length * (-scroll).exp()).clamp(1e-2, 1e5);
    let mut distance = camera.distance();
    match camera.projection {
        Projection::Perspective => distance = zoomed(distance),
        Projection::Orthographic => camera.height = zoomed(camera.height),
    }
    if view.dragged_by(PointerButton::Primary) {
        yaw -= TURN * drag.x;
        pitch = (pitch + TURN * drag.y).clamp(-STEEPEST, STEEPEST);
    } else {
        let units_per_point = camera.height_at_target() / view.rect.height();
        target += (up * drag.y - right * drag.x) * units_per_point;
    }
    let eye = target + distance * Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
    if eye != target && eye.iter().chain(&target).all(|&place| units::PLACE.allowed.contains(&place.into())) {
        camera.eye = eye.into();
        camera.target = target.into();
    }
}

/// The arguments that make a command draw from this `camera` instead of the scene's `own`.
pub fn as_arguments(camera: &Camera, own: &Camera) -> Vec<String> {
    let [eye, target] = [camera.eye, camera.target].map(|[x, y, z]| format!("{x},{y},{z}"));
    let mut arguments = vec!["--eye".into(), eye, "--target".into(), target];
    arguments.extend(match camera.projection {
        Projection::Perspective => ["--fov".into(), camera.fov.to_string()],
        Projection::Orthographic => ["--ortho".into(), camera.height.to_string()],
    });
    let followed = camera.follow.as_ref().filter(|_| camera.follow != own.follow);
    arguments.extend(followed.map(|object| format!("--follow={object}")));
    arguments
}

/// The same, to paste into a shell.
pub fn as_flags(camera: &Camera, own: &Camera) -> String {
    shell::line(as_arguments(camera, own))
}
