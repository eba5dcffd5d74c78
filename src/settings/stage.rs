//! What a scene has besides its particle systems: a camera, a light, objects that move and carry emitters, captions,
//! and what is done to the light of all particles together.

use super::Color;
use super::check::{SettingError, require};
use super::forces::direction;
use super::keys::{Condition, Implied, Table, choice, condition, implied, settings};
use crate::asset::{Mesh, Texture};
use crate::sim::Vec3;

choice! {
    /// How a camera flattens what it sees.
    pub enum Projection {
        /// What is farther is smaller.
        Perspective = "perspective",
        /// Distance changes nothing, as in a 2D game.
        Orthographic = "orthographic",
    }
}

settings! {
    /// A point of view, with y up.
    pub struct Camera {
        /// Where the camera is.
        eye: [f32; 3] = [0.0, 0.0, 10.0], key("Position", PLACE);
        /// What it looks at.
        target: [f32; 3] = [0.0; 3], key("Target", PLACE);
        /// The vertical field of view.
        fov: f32 = 45.0, key("Field of view", FIELD_OF_VIEW).when(&[PERSPECTIVE]);
        /// Whether what is farther is smaller.
        projection: Projection = Projection::Perspective, key("Projection", NONE);
        /// How high an orthographic picture is.
        height: f32 = 10.0, key("View height", EXTENT).when(&[ORTHOGRAPHIC]);
        /// The name of an object that it moves with. `eye` and `target` are then offsets from that.
        follow: Option<String> = None, key("Follow", NONE);
    }
    and checked by Self::check_together;
}

const PERSPECTIVE: Condition = condition!(Ignored, r#"with `projection = "perspective"`"#, |camera: &Camera| {
    camera.projection == Projection::Perspective
});
const ORTHOGRAPHIC: Condition = condition!(Ignored, r#"with `projection = "orthographic"`"#, |camera: &Camera| {
    camera.projection == Projection::Orthographic
});

impl Camera {
    /// The unit vectors to the right, up, and back from the target. Looking straight down or up, +x is to the right.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let back = (Vec3::from(self.eye) - Vec3::from(self.target)).try_normalize(0.0).unwrap_or(Vec3::z());
        let right = Vec3::y().cross(&back).try_normalize(1e-6).unwrap_or(Vec3::x());
        [right, back.cross(&right), back]
    }

    /// How high the picture is at the target.
    #[cfg(feature = "app")]
    pub(crate) fn height_at_target(&self) -> f32 {
        match self.projection {
            Projection::Perspective => 2.0 * self.distance() * (self.fov.to_radians() / 2.0).tan(),
            Projection::Orthographic => self.height,
        }
    }

    pub(crate) fn distance(&self) -> f32 {
        (Vec3::from(self.eye) - Vec3::from(self.target)).norm()
    }

    fn check_together(&self) -> Result<(), SettingError> {
        require(self.distance() >= 1e-6, "eye", "is on the camera's `target`, so there is no direction to look in")
    }
}

settings! {
    /// A light that is far away, and the light from all around.
    pub struct Light {
        /// Towards the light. Without it, the light is over the camera's left shoulder, and meshes are lit from behind too.
        direction: Option<[f32; 3]> = None, key("Direction", NONE);
        /// What it adds to a surface that faces it. One number is a grey.
        color: Color = Color::rgb(0.65, 0.65, 0.65), key("Colour", GREY);
        /// What every surface gets. One number is a grey.
        ambient: Color = Color::rgb(0.35, 0.35, 0.35), key("Ambient", GREY);
    }
    and checked by Self::check_together;
}

impl Light {
    fn check_together(&self) -> Result<(), SettingError> {
        self.direction.map_or(Ok(()), |towards| direction(towards, "direction"))
    }
}

settings! {
    /// Something that moves through a scene and can own emitters. With a mesh it is drawn too.
    pub struct Object {
        /// What an `owner` or an `object` key calls it.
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
        size: f32 = 1.0, key("Size", LENGTH).or_else(OWN_UNITS).when(&[IS_DRAWN]);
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

const OWN_UNITS: Implied = implied!("a mesh from a file keeps its units", |object: &Object| {
    object.mesh.as_ref().map(|mesh| mesh.data.radius)
});
const HAS_PATH: Condition = condition!(Ignored, "with a `path`", |object: &Object| !object.path.is_empty());
const IS_DRAWN: Condition = condition!(Ignored, "with a `mesh`", |object: &Object| object.mesh.is_some());
const NEEDS_MESH: Condition = condition!(Refused, "with a `mesh`", |object: &Object| object.mesh.is_some());

impl Object {
    /// Sets `size`. Unlike an assignment, it also holds for 1 on a new mesh, which would otherwise keep its own units.
    pub fn set_size(&mut self, size: f32) {
        self.size = size;
        self.mark_given("size", true);
    }

    fn check_together(&self) -> Result<(), SettingError> {
        let has_coordinates = self.mesh.as_ref().is_some_and(|mesh| !mesh.texture_coordinates().is_empty());
        require(self.texture.is_none() || has_coordinates, "texture", "needs a `mesh` that has texture coordinates")?;
        self.path.array_windows().enumerate().try_for_each(|(index, [before, after])| {
            require(after.at - before.at >= 1e-6, "at", "must be later than the keyframe before it")
                .map_err(|fault| fault.in_item("path", index + 1))
        })
    }
}

settings! {
    /// A line that the window shows from its time until the next caption's.
    pub struct Caption {
        /// When it appears.
        at: f64 = 0.0, key("Time", TIME);
        /// What it says. An empty one ends the caption before it.
        text: String = String::new(), key("Text", NONE);
    }
}

settings! {
    /// A glow around what is bright.
    pub struct Bloom {
        /// How much of the light above the threshold is added as a halo.
        strength: f32 = 1.0, key("Strength", INTENSITY);
        /// The brightness above which light has a halo.
        threshold: f32 = 0.6, key("Threshold", FACTOR);
        /// How far the halo reaches, as a share of the picture's height.
        radius: f32 = 0.12, key("Radius", FRACTION);
    }
}

choice! {
    /// What becomes of light that is brighter than a picture can hold.
    pub enum ToneMap {
        /// Each of red, green and blue is cut off at 1.
        None = "none",
        /// It rolls off towards white. Light under 0.7 stays as it is.
        Filmic = "filmic",
    }
}

/// What is done to the light of one draw's particles, before it is laid over the target. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PostProcessing {
    /// A glow around what is bright.
    pub bloom: Option<Bloom>,
    /// What becomes of light above 1.
    pub tone_map: ToneMap,
}

impl PostProcessing {
    pub(crate) fn is_on(&self) -> bool {
        *self != Self::default()
    }
}
