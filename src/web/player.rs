//! One scene, with its own camera and background.

use super::drawing::{Renderer, View};
use super::effect::Effect;
use super::{Text, Throwing, exactly, list, particle_record, read_text, record};
use crate::{Camera, SystemId};
use wasm_bindgen::prelude::*;

/// Plays one effect as gnist's window does, with its scene's camera, background and captions.
#[wasm_bindgen]
pub struct Player(crate::Player);

#[wasm_bindgen]
impl Player {
    /// At time 0.
    #[wasm_bindgen(constructor)]
    pub fn new(effect: &Effect) -> Self {
        Self((&effect.effect).into())
    }

    /// Plays on for so many seconds.
    pub fn update(&mut self, seconds: f64) -> Throwing {
        Ok(self.0.update(seconds)?)
    }

    /// Goes to this time, and has the particles that playing would give.
    pub fn seek(&mut self, time: f64) -> Throwing {
        Ok(self.0.seek(time)?)
    }

    /// Seconds since it began.
    #[wasm_bindgen(getter)]
    pub fn time(&self) -> f64 {
        self.0.time()
    }

    /// Whether no particle lives, and none is to come.
    #[wasm_bindgen(getter, js_name = isFinished)]
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// How many particles are alive.
    #[wasm_bindgen(getter, js_name = activeCount)]
    pub fn active_count(&self) -> usize {
        self.0.active_count()
    }

    /// The caption that shows now, which may be empty.
    #[wasm_bindgen(getter)]
    pub fn caption(&self) -> String {
        self.0.scene().caption_at(self.0.time()).unwrap_or_default().into()
    }

    /// Red, green, blue and opacity, with the light of its flashes. Clear to it before drawing.
    #[wasm_bindgen(getter, unchecked_return_type = "number[]")]
    pub fn background(&self) -> JsValue {
        list::<4>(self.0.background())
    }

    /// The scene's camera, where it is now.
    #[wasm_bindgen(getter, unchecked_return_type = "Camera")]
    pub fn camera(&self) -> JsValue {
        let camera = self.0.camera();
        record([("eye", list(camera.eye)), ("target", list(camera.target))])
    }

    /// Gives `view` the scene's camera, for a picture whose width divided by its height is `aspect`. It looks from `eye`,
    /// if that is given.
    pub fn aim(
        &self,
        view: &mut View,
        aspect: f32,
        #[wasm_bindgen(unchecked_optional_param_type = "Numbers")] eye: Option<Vec<f32>>,
    ) -> Throwing {
        let own = self.0.camera();
        let mut camera = Camera { eye: eye.map_or(Ok(own.eye), |eye| exactly(&eye, "eye"))?, ..own.clone() };
        // Coming nearer must enlarge an orthographic picture too.
        camera.height *= camera.distance() / own.distance();
        view.0 = crate::View::from_camera(&camera, aspect);
        Ok(())
    }

    /// The particles of the system with this name.
    #[wasm_bindgen(unchecked_return_type = "Particle[]")]
    pub fn particles(&self, system: &Text) -> Throwing<Vec<JsValue>> {
        let system = &*read_text(system, "system")?;
        Ok(self.0.particles(system.index_in(self.0.scene())?).map(particle_record).collect())
    }

    /// Draws over what the bound framebuffer holds. Returns a sentence for each way in which it departed from the mode.
    pub fn draw(&self, renderer: &mut Renderer, view: &View) -> Throwing<Vec<String>> {
        Ok(self.0.draw(&mut renderer.0, &view.0)?.fallbacks().iter().map(ToString::to_string).collect())
    }
}
