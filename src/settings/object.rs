//! Things that move through a scene and carry emitters.

use super::Color;
use super::check::{SettingError, require};
use super::keys::{Rules, settings};
use crate::asset::{Mesh, Texture};

settings! {
    /// Something that moves through a scene and can own emitters. With a mesh it is drawn too.
    pub struct Object {
        /// What an emitter's `owner` calls it.
        name: String = String::new(), NONE;
        /// Where it is at time 0.
        position: [f32; 3] = [0.0; 3], PLACE;
        /// A constant velocity.
        velocity: [f32; 3] = [0.0; 3], VELOCITY;
        /// Its angles at time 0: about x, then y, then z, on fixed axes.
        rotation: [f32; 3] = [0.0; 3], ANGLE;
        /// How fast each of those angles grows.
        spin: [f32; 3] = [0.0; 3], SPIN;
        /// Whether the path is a curve through its keyframes, rather than straight lines.
        smooth: bool = false, NONE;
        /// Whether the path starts again after its last keyframe.
        repeat: bool = false, NONE;
        /// Whether it is also turned so that its +x points the way it moves.
        face_forward: bool = false, NONE;
        /// A solid to draw.
        mesh: Option<Mesh> = None, NONE;
        /// A picture to wrap the mesh in, by its texture coordinates.
        texture: Option<Texture> = None, NONE;
        /// The radius that the mesh is scaled to.
        size: f32 = 1.0, LENGTH;
        /// Multiplies the mesh's colours.
        color: Color = Color::WHITE, NONE;
        /// Keyframes, whose positions and angles are added to the object's own.
        path: Vec<Waypoint> = Vec::new(), NONE;
    }
}

settings! {
    /// A keyframe on an object's path.
    pub struct Waypoint {
        /// When the object is here.
        at: f64 = 0.0, TIME;
        /// Where it is.
        position: [f32; 3] = [0.0; 3], PLACE;
        /// How it is turned.
        rotation: [f32; 3] = [0.0; 3], ANGLE;
    }
}

impl Rules for Object {
    fn check(&self) -> Result<(), SettingError> {
        super::look::can_wrap(self.mesh.as_ref(), self.texture.as_ref(), "texture")?;
        self.path.array_windows().enumerate().try_for_each(|(index, [before, after])| {
            require(after.at - before.at >= 1e-6, "at", "must be later than the keyframe before it")
                .map_err(|fault| fault.in_item("path", index + 1))
        })
    }
}

impl Rules for Waypoint {}
