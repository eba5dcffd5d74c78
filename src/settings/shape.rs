//! The region in which an emitter's particles are born.

use super::check::{SettingError, require};
use super::keys::{Condition, choice, condition, settings};
use super::{Emitter, Launch};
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
        kind: ShapeKind = ShapeKind::Point, key("Type", NONE);
        /// One corner of a box, or the start of a line.
        min: [f32; 3] = [-1.0; 3], key("First corner", PLACE).when(&[LINE_OR_BOX]);
        /// The opposite corner, or the end of the line.
        max: [f32; 3] = [1.0; 3], key("Second corner", PLACE).when(&[LINE_OR_BOX]);
        /// The radius; for a cone, at its open end; for a mask, half its longer side.
        radius: f32 = 1.0, key("Radius", LENGTH).when(&[HAS_RADIUS]);
        /// A cone's height.
        height: f32 = 1.0, key("Height", LENGTH).when(&[CONE]);
        /// An outline's corners.
        points: Arc<[[f32; 3]]> = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]].into(),
            key("Points", PLACE).when(&[OUTLINE]);
        /// Whether an outline returns from its last point to its first.
        closed: bool = true, key("Closed", NONE).when(&[OUTLINE]);
        /// A mask's picture.
        picture: Texture = Texture::default(), key("Picture", NONE).when(&[MASK]);
        /// Whether only the surface is used: the skin of a solid, the edge of a disc or a mask.
        surface: bool = false, key("Surface only", NONE).when(&[HAS_INSIDE]);
        /// Whether the particles of one release are evenly spaced, rather than random.
        even: bool = false, key("Even spacing", NONE).when(&[USES_SHAPE]);
        /// Stretches the shape along x, y and z, before it is turned: a disc becomes an ellipse.
        scale: [f32; 3] = [1.0; 3], key("Scale", STRETCH).when(&[HAS_EXTENT]);
        /// Turns the shape about x, then y, then z.
        rotation: [f32; 3] = [0.0; 3], key("Rotation", ANGLE).when(&[USES_SHAPE]);
    }
    and checked by Self::check_together;
}

const LINE_OR_BOX: Condition =
    condition!(Absent, "for a line or a box", |shape: &Shape| matches!(shape.kind, ShapeKind::Line | ShapeKind::Box));
const HAS_RADIUS: Condition = condition!(Absent, "for a sphere, disc, ring, cone or mask", |shape: &Shape| {
    use ShapeKind::*;
    matches!(shape.kind, Sphere | Disc | Ring | Cone | Mask)
});
const HAS_INSIDE: Condition = condition!(Absent, "for a box, sphere, disc, cone or mask", |shape: &Shape| {
    use ShapeKind::*;
    matches!(shape.kind, Box | Sphere | Disc | Cone | Mask)
});
const CONE: Condition = condition!(Absent, "for a cone", |shape: &Shape| shape.kind == ShapeKind::Cone);
const OUTLINE: Condition = condition!(Absent, "for an outline", |shape: &Shape| shape.kind == ShapeKind::Outline);
const MASK: Condition = condition!(Absent, "for a mask", |shape: &Shape| shape.kind == ShapeKind::Mask);
pub(super) const HAS_EXTENT: Condition =
    condition!(Ignored, "with a shape other than a point", |emitter: &Emitter| emitter.shape.kind != ShapeKind::Point);
/// Even a point gives each particle a way outward.
const USES_SHAPE: Condition = condition!(
    Ignored,
    r#"with a shape other than a point, or a `launch` other than `"angles"`"#,
    |emitter: &Emitter| { emitter.shape.kind != ShapeKind::Point || emitter.launch != Launch::Angles }
);

impl Shape {
    /// A shape of this kind, with the default measures.
    pub fn new(kind: ShapeKind) -> Self {
        Self { kind, ..Self::default() }
    }

    fn check_together(&self) -> Result<(), SettingError> {
        let has_length = self.kind != ShapeKind::Outline || self.points.array_windows().any(|[a, b]| a != b);
        require(has_length, "points", "needs at least two different points")?;
        let has_ink = self.kind != ShapeKind::Mask || !self.picture.is_blank();
        require(has_ink, "picture", "is all black or transparent, so no particle has a place on it")
    }
}
