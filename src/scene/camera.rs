//! A scene's point of view.

use crate::settings::check::{SettingError, require};
use crate::settings::keys::{Condition, choice, condition, settings};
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
