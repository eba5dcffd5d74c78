//! Views, the renderer and the draw list.

use super::{Throwing, chosen, exactly, read_text};
use crate::{Color, Depth, Fog, Mode};
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

/// Where particles are seen from.
#[wasm_bindgen]
pub struct View(pub(super) crate::View);

#[wasm_bindgen]
impl View {
    /// One that sees nothing until it is given matrices, by `setMatrices`, `World.view2d` or `Player.aim`. Keep it from
    /// frame to frame.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(crate::View::new(Default::default(), Default::default()))
    }

    /// From the world to the camera, and from there to clip space. Each is 16 numbers, column by column.
    #[wasm_bindgen(js_name = setMatrices)]
    pub fn set_matrices(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] view: &[f32],
        #[wasm_bindgen(unchecked_param_type = "Numbers")] projection: &[f32],
    ) -> Throwing {
        [self.0.view, self.0.projection] =
            [exactly::<16>(view, "view")?, exactly(projection, "projection")?].map(bytemuck::cast);
        Ok(())
    }

    /// How the depth buffer hides particles. At first, less is nearer.
    #[wasm_bindgen(js_name = setDepth)]
    pub fn set_depth(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "'less' | 'greater' | 'off'")] depth: &JsValue,
    ) -> Throwing {
        let depth = &*read_text(depth, "depth")?;
        self.0.depth =
            chosen(&[("less", Depth::Less), ("greater", Depth::Greater), ("off", Depth::Off)], depth, "depth")?;
        Ok(())
    }

    /// Shows only the instances in these layers, so that a game can draw its own sprites between.
    #[wasm_bindgen(js_name = setLayers)]
    pub fn set_layers(&mut self, first: i32, last: i32) {
        self.0 = self.0.with_layers(first..=last);
    }

    /// Fog of this red, green and blue, which thickens evenly from `start` to `end`.
    #[wasm_bindgen(js_name = setFog)]
    pub fn set_fog(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Numbers")] color: &[f32],
        start: f32,
        end: f32,
    ) -> Throwing {
        let [r, g, b] = exactly(color, "color")?;
        self.0.fog = Some(Fog::linear(Color::rgb(r, g, b), start, end));
        Ok(())
    }
}

/// Draws into whatever framebuffer and viewport are bound, and leaves the context's state as it found it.
#[wasm_bindgen]
pub struct Renderer(pub(super) crate::Renderer);

#[wasm_bindgen]
impl Renderer {
    /// If the context is lost and restored, make a new one.
    #[wasm_bindgen(constructor)]
    pub fn new(context: JsContext) -> Throwing<Renderer> {
        let context = context.dyn_into::<WebGl2RenderingContext>();
        Ok(Self(crate::Renderer::from_webgl2(context.map_err(|_| JsError::new("gnist needs a WebGL2 context"))?)?))
    }

    /// What particles are drawn as. All give the same picture. At first it is sprites.
    #[wasm_bindgen(js_name = setMode)]
    pub fn set_mode(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "'sprite' | 'quad' | 'splat'")] mode: &JsValue,
    ) -> Throwing {
        let mode = &*read_text(mode, "mode")?;
        self.0.set_mode(chosen(
            &[("sprite", Mode::Sprite), ("quad", Mode::Quad), ("splat", Mode::Splat)],
            mode,
            "mode",
        )?)?;
        Ok(())
    }

    /// Says whether a framebuffer of floats holds linear light, which is the default, or values that are shown as they are.
    #[wasm_bindgen(js_name = setLinearFloats)]
    pub fn set_linear_floats(&mut self, are_linear: bool) {
        self.0.set_linear_floats(are_linear);
    }

    /// Draws a list, from the view that it was filled for.
    #[wasm_bindgen(js_name = drawList)]
    pub fn draw_list(&mut self, list: &DrawList) -> Throwing {
        Ok(self.0.draw_list(&list.0).map(drop)?)
    }
}

#[wasm_bindgen]
extern "C" {
    /// three.js gives its context this type.
    #[wasm_bindgen(typescript_type = "WebGL2RenderingContext | WebGLRenderingContext")]
    pub type JsContext;
}

/// One frame's particles, culled, ordered and batched for one view.
#[wasm_bindgen]
#[derive(Default)]
pub struct DrawList(pub(super) crate::DrawList);

#[wasm_bindgen]
impl DrawList {
    /// An empty list. Keep it from frame to frame, and it keeps its memory.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// How many particles it holds, apart from those of ribbons.
    #[wasm_bindgen(getter, js_name = vertexCount)]
    pub fn vertex_count(&self) -> usize {
        self.0.vertices().len()
    }
}
