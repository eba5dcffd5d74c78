//! Lines of text that follow a scene's clock.

use crate::settings::keys::settings;

settings! {
    /// A line that the window shows from its time until the next caption's.
    pub struct Caption {
        /// When it appears.
        at: f64 = 0.0, key("Time", TIME);
        /// What it says. An empty one ends the caption before it.
        text: String = String::new(), key("Text", NONE);
    }
}
