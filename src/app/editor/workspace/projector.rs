//! From the world to the points of the view, for what is drawn over the picture.

use crate::sim::Vec3;
use crate::{Camera, Projection};
use egui::{Painter, Pos2, Rect, Stroke, Vec2, vec2};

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
