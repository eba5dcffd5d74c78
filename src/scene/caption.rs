//! Lines of text that follow a scene's clock.

use super::Scene;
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

impl Scene {
    pub(crate) fn caption_at(&self, time: f64) -> Option<&str> {
        let begun = self.captions.iter().filter(|caption| caption.at <= time);
        let latest = begun.max_by(|first, second| first.at.total_cmp(&second.at))?;
        Some(latest.text.trim()).filter(|text| !text.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_lasts_until_the_next_in_time_whatever_their_order_in_the_file() {
        let text = "format = 1\ncaption = [{ at = 2, text = 'two' }, { at = 1, text = 'one' }, { at = 3 }]";
        let scene = Scene::parse(text, "test.toml").unwrap();
        let shown = [0.9, 1.0, 1.9, 2.0, 3.5].map(|time| scene.caption_at(time));
        assert_eq!(shown, [None, Some("one"), Some("one"), Some("two"), None]);
    }
}
