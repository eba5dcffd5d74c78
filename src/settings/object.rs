//! Things that move through a scene and carry emitters.

use super::Color;
use super::check::{SettingError, require};
use super::keys::{Condition, condition, settings};
use crate::asset::{Mesh, Texture};

settings! {
    /// Something that moves through a scene and can own emitters. With a mesh it is drawn too.
    pub struct Object {
        /// What an emitter's `owner` calls it.
        name: String = String::new(), key("Name", NONE);
        /// Where it is at time 0.
        position: [f32; 3] = [0.0; 3], key("Position", PLACE);
        /// A constant velocity.
        velocity: [f32; 3] = [0.0; 3], key("Velocity", VELOCITY);
        /// Its angles at time 0: about x, then y, then z, on fixed axes.
        rotation: [f32; 3] = [0.0; 3], key("Rotation", ANGLE);
        /// How fast each of those angles grows.
        spin: [f32; 3] = [0.0; 3], key("Spin", SPIN);
        /// Whether the path is a curve through its keyframes, rather than straight lines.
        smooth: bool = false, key("Smooth path", NONE).when(&[HAS_PATH]);
        /// Whether the path starts again after its last keyframe.
        repeat: bool = false, key("Loop path", NONE).when(&[HAS_PATH]);
        /// Whether it is also turned so that its +x points the way it moves.
        face_forward: bool = false, key("Face forward", NONE);
        /// A solid to draw.
        mesh: Option<Mesh> = None, key("Mesh", NONE);
        /// A picture to wrap the mesh in, by its texture coordinates.
        texture: Option<Texture> = None, key("Texture", NONE).when(&[NEEDS_MESH]);
        /// The radius that the mesh is scaled to.
        size: f32 = 1.0, key("Size", LENGTH).when(&[IS_DRAWN]);
        /// Multiplies the mesh's colours.
        color: Color = Color::WHITE, key("Colour", NONE).when(&[IS_DRAWN]);
        /// Keyframes, whose positions and angles are added to the object's own.
        path: Vec<Waypoint> = Vec::new(), key("Path", NONE);
    }
    and checked by Self::check_together;
}

settings! {
    /// A keyframe on an object's path.
    pub struct Waypoint {
        /// When the object is here.
        at: f64 = 0.0, key("Time", TIME);
        /// Where it is.
        position: [f32; 3] = [0.0; 3], key("Position", PLACE);
        /// How it is turned.
        rotation: [f32; 3] = [0.0; 3], key("Rotation", ANGLE);
    }
}

const HAS_PATH: Condition = condition!(Ignored, "with a `path`", |object: &Object| !object.path.is_empty());
const IS_DRAWN: Condition = condition!(Ignored, "with a `mesh`", |object: &Object| object.mesh.is_some());
const NEEDS_MESH: Condition = condition!(Refused, "with a `mesh`", |object: &Object| object.mesh.is_some());

impl Object {
    fn check_together(&self) -> Result<(), SettingError> {
        super::look::can_wrap(self.mesh.as_ref(), self.texture.as_ref(), "texture")?;
        self.path.array_windows().enumerate().try_for_each(|(index, [before, after])| {
            require(after.at - before.at >= 1e-6, "at", "must be later than the keyframe before it")
                .map_err(|fault| fault.in_item("path", index + 1))
        })
    }
}
