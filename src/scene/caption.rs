//! Lines of text that follow a scene's clock.

use crate::settings::keys::{Rules, settings};

settings! {
    /// A line that the window shows from its time until the next caption's.
    pub struct Caption {
        /// When it appears.
        at: f64 = 0.0, TIME;
        /// What it says. An empty one ends the caption before it.
        text: String = String::new(), NONE;
    }
}

impl Rules for Caption {}
