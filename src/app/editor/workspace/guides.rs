//! What is drawn over the picture as a guide: the grid, and the frame of an export. A [`ViewProjector`] places it.

use crate::app::editor::theme::{AXES, FAINT, TEXT};
use crate::app::export::Size;
use crate::app::playback::split_view::ViewBackground;
use crate::sim::Vec3;
use crate::{Camera, Projection};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

/// Lines are cut off at this share of the way from the eye to the target.
const NEAR: f32 = 0.02;

#[derive(Clone)]
pub struct ViewProjector {
    pub camera: Camera,
    picture: Rect,
    axes: [Vec3; 3],
}

impl ViewProjector {
    pub fn new(camera: Camera, picture: Rect) -> Self {
        Self { axes: camera.axes(), camera, picture }
    }

    /// How much smaller things are at `place` than at the target.
    fn remoteness(&self, place: Vec3) -> f32 {
        match self.camera.projection {
            Projection::Perspective => {
                (Vec3::from(self.camera.eye) - place).dot(&self.axes[2]) / self.camera.distance()
            }
            Projection::Orthographic => 1.0,
        }
    }

    pub fn units_per_point(&self, place: Vec3) -> f32 {
        self.remoteness(place) * self.camera.height_at_target() / self.picture.height().max(1.0)
    }

    /// None if it is behind the camera.
    pub fn point(&self, place: Vec3) -> Option<Pos2> {
        let offset = place - Vec3::from(self.camera.target);
        let across = vec2(offset.dot(&self.axes[0]), -offset.dot(&self.axes[1]));
        (self.remoteness(place) > NEAR / 2.0).then(|| self.picture.center() + across / self.units_per_point(place))
    }

    /// The move in the world, parallel to the picture, that takes `place` so many `points` across it.
    pub fn shift(&self, place: Vec3, points: Vec2) -> Vec3 {
        (self.axes[0] * points.x - self.axes[1] * points.y) * self.units_per_point(place)
    }

    pub fn paint_line(&self, painter: &Painter, places: impl IntoIterator<Item = Vec3>, stroke: Stroke) {
        let places: Vec<Vec3> = places.into_iter().collect();
        for pair in places.windows(2) {
            let in_front = |from: Vec3, to: Vec3| {
                let [own, other] = [from, to].map(|place| self.remoteness(place));
                self.point(if own < NEAR && other > NEAR { from.lerp(&to, (NEAR - own) / (other - own)) } else { from })
            };
            if let (Some(from), Some(to)) = (in_front(pair[0], pair[1]), in_front(pair[1], pair[0])) {
                painter.line_segment([from, to], stroke);
            }
        }
    }
}

/// The number of grid lines on each side of the middle.
const GRID_LINES: i8 = 12;

/// Paints a grid on the ground. It stands upright if the camera would see the ground edge-on.
pub fn grid(painter: &Painter, projector: &ViewProjector, background: ViewBackground) {
    let camera = &projector.camera;
    let back = camera.axes()[2];
    let plane = match back.y.abs() < 0.03 {
        true if back.x.abs() > back.z.abs() => [2, 1],
        true => [0, 1],
        false => [0, 2],
    };
    let exponent = (camera.height_at_target() / 10.0).log10().round();
    let cell = 10_f32.powf(exponent);
    let ink = if background == ViewBackground::Light { Color32::BLACK } else { Color32::WHITE };
    for [along, across] in [plane, [plane[1], plane[0]]] {
        let cells = |axis: usize, offset: i8| (camera.target[axis] / cell).round() + f32::from(offset);
        for line in -GRID_LINES..=GRID_LINES {
            let end = |end: i8| (Vec3::ith(across, cells(across, line)) + Vec3::ith(along, cells(along, end))) * cell;
            let color =
                if cells(across, line) == 0.0 { AXES[along].gamma_multiply(0.6) } else { ink.gamma_multiply(0.13) };
            projector.paint_line(painter, [-GRID_LINES, GRID_LINES].map(end), Stroke::new(1.0, color));
        }
    }
    let caption = format!("grid of {cell:.*}", (-exponent).max(0.0) as usize);
    let corner = painter.clip_rect().right_bottom() - vec2(6.0, 4.0);
    painter.text(corner, Align2::RIGHT_BOTTOM, caption, FontId::proportional(11.0), ink.gamma_multiply(0.5));
}

/// The largest rectangle in `view` with the aspect ratio of `size`.
pub fn frame_in(view: Rect, size: Size) -> Rect {
    let height = view.height().min(view.width() / size.aspect());
    Rect::from_center_size(view.center(), vec2(height * size.aspect(), height))
}

/// The part of `frame` with these left, bottom, right and top edges, which run from −1 to 1 over it.
pub fn part_of(frame: Rect, [left, bottom, right, top]: [f32; 4]) -> Rect {
    let place = |x: f32, y: f32| frame.center() + vec2(x, -y) * frame.size() / 2.0;
    Rect::from_min_max(place(left, top), place(right, bottom))
}

/// Dims all but what is `taken`, and covers what is above and below the `frame`, where no picture is drawn.
pub fn frame(painter: &Painter, view: Rect, frame: Rect, taken: Rect, caption: &str) {
    let column = Rect::from_x_y_ranges(taken.x_range(), view.y_range());
    let [left, right] = [view.with_max_x(taken.left()), view.with_min_x(taken.right())];
    for beside in [left, right, column.with_max_y(taken.top()), column.with_min_y(taken.bottom())] {
        painter.rect_filled(beside, 0.0, Color32::from_black_alpha(150));
    }
    for bar in [view.with_max_y(frame.top() + 0.5), view.with_min_y(frame.bottom() - 0.5)] {
        painter.rect_filled(bar, 0.0, Color32::from_gray(12));
    }
    painter.rect_stroke(taken, 0.0, (1.0, FAINT), StrokeKind::Inside);
    let text = painter.layout_no_wrap(caption.into(), FontId::proportional(12.0), TEXT);
    let label = Rect::from_min_size(taken.intersect(view).left_top() + vec2(6.0, 4.0), text.size());
    painter.rect_filled(label.expand(2.0), 2.0, Color32::from_black_alpha(150));
    painter.galley(label.min, text, TEXT);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::View;

    #[test]
    fn a_place_lies_where_the_renderer_draws_it_and_follows_the_mouse() {
        for projection in [Projection::Perspective, Projection::Orthographic] {
            let camera = Camera { eye: [3.0, 4.0, 9.0], target: [0.0, 1.0, 0.0], projection, ..Camera::default() };
            let picture = Rect::from_min_size(egui::pos2(100.0, 20.0), vec2(600.0, 400.0));
            let place = Vec3::new(1.0, 2.0, -3.0);
            let drawn = View::from_camera(&camera, 1.5).project(place.into()).unwrap();
            let projector = ViewProjector::new(camera, picture);
            let point = projector.point(place).unwrap();
            assert!(point.distance(picture.center() + vec2(300.0 * drawn.x, -200.0 * drawn.y)) < 0.01);
            let moved = projector.point(place + projector.shift(place, vec2(30.0, -7.0))).unwrap();
            assert!(moved.distance(point + vec2(30.0, -7.0)) < 0.01);
        }
    }
}
