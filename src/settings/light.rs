//! The one light that shades meshes and lit particles.

use super::Color;
use super::check::SettingError;
use super::forces::direction;
use super::keys::settings;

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
