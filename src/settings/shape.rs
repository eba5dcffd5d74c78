//! The region in which an emitter's particles are born.

use super::check::{SettingError, require};
use super::keys::{Rules, choice, settings};
use crate::asset::Texture;
use std::sync::Arc;

choice! {
    /// The form of a [`Shape`].
    pub enum ShapeKind {
        /// The emitter's position itself.
        Point = "point",
        /// The straight line from `min` to `max`.
        Line = "line",
        /// The box with the corners `min` and `max`.
        Box = "box",
        /// A ball.
        Sphere = "sphere",
        /// A level, filled circle.
        Disc = "disc",
        /// A level circle.
        Ring = "ring",
        /// A cone with its tip at the origin, which opens upward.
        Cone = "cone",
        /// Straight lines through `points`.
        Outline = "outline",
        /// The opaque or bright parts of `picture`, upright in the xy plane.
        Mask = "mask",
    }
}

settings! {
    /// The region in which particles are born, with the same density everywhere in it.
    pub struct Shape {
        /// The form. It decides which of the other keys apply.
        kind: ShapeKind = ShapeKind::Point, NONE;
        /// One corner of a box, or the start of a line.
        min: [f32; 3] = [-1.0; 3], PLACE;
        /// The opposite corner, or the end of the line.
        max: [f32; 3] = [1.0; 3], PLACE;
        /// The radius; for a cone, at its open end; for a mask, half its longer side.
        radius: f32 = 1.0, LENGTH;
        /// A cone's height.
        height: f32 = 1.0, LENGTH;
        /// An outline's corners.
        points: Arc<[[f32; 3]]> = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]].into(), PLACE;
        /// Whether an outline returns from its last point to its first.
        closed: bool = true, NONE;
        /// A mask's picture.
        picture: Texture = Texture::default(), NONE;
        /// Whether only the surface is used: the skin of a solid, the edge of a disc or a mask.
        surface: bool = false, NONE;
        /// Whether the particles of one release are evenly spaced, rather than random.
        even: bool = false, NONE;
        /// Stretches the shape along x, y and z, before it is turned: a disc becomes an ellipse.
        scale: [f32; 3] = [1.0; 3], STRETCH;
        /// Turns the shape about x, then y, then z.
        rotation: [f32; 3] = [0.0; 3], ANGLE;
    }
}

impl Shape {
    /// A shape of this kind, with the default measures.
    pub fn new(kind: ShapeKind) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl Rules for Shape {
    fn applies(&self, key: &str) -> bool {
        use ShapeKind::*;
        match key {
            "min" | "max" => matches!(self.kind, Line | Box),
            "radius" => matches!(self.kind, Sphere | Disc | Ring | Cone | Mask),
            "height" => self.kind == Cone,
            "points" | "closed" => self.kind == Outline,
            "picture" => self.kind == Mask,
            "surface" => matches!(self.kind, Box | Sphere | Disc | Cone | Mask),
            _ => true,
        }
    }

    fn check(&self) -> Result<(), SettingError> {
        let has_length = self.kind != ShapeKind::Outline || self.points.array_windows().any(|[a, b]| a != b);
        require(has_length, "points", "needs at least two different points")?;
        let has_ink = self.kind != ShapeKind::Mask || !self.picture.is_blank();
        require(has_ink, "picture", "is all black or transparent, so no particle has a place on it")
    }
}
