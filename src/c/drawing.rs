//! Views, and drawing with OpenGL.

use super::effect::gnist_effect;
use super::world::gnist_world;
use super::{boxed, chosen, constant_of, free, items, required, succeeds, write};
use crate::draw::view::ViewConstants;
use crate::{Color, Depth, Fog, Mode, Renderer, Result, View, YAxis};
use std::ffi::{CString, c_char, c_void};

/// A smaller depth is nearer, as is usual.
pub const GNIST_DEPTH_LESS: u32 = 0;
/// A larger depth is nearer.
pub const GNIST_DEPTH_GREATER: u32 = 1;
/// Nothing hides particles.
pub const GNIST_DEPTH_OFF: u32 = 2;
const DEPTHS: [Depth; 3] = [Depth::Less, Depth::Greater, Depth::Off];

/// Each particle is drawn as one point. This is the default.
pub const GNIST_MODE_SPRITE: u32 = 0;
/// As four corners.
pub const GNIST_MODE_QUAD: u32 = 1;
/// Small additive particles are added up without the rasteriser, and the rest are sprites.
pub const GNIST_MODE_SPLAT: u32 = 2;
const MODES: [Mode; 3] = [Mode::Sprite, Mode::Quad, Mode::Splat];

/// Where particles are seen from. But for the matrices, what is left at zero has its default.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct gnist_view {
    /// From the world to the camera, column by column, as OpenGL takes it.
    pub view: [f32; 16],
    /// From the camera to clip space.
    pub projection: [f32; 16],
    /// One of the `GNIST_DEPTH_` constants.
    pub depth: u32,
    /// Whether instances are drawn in order of spawning, and not from far to near.
    pub is_2d: bool,
    /// Whether only the instances from `first_layer` to `last_layer` are drawn.
    pub has_layers: bool,
    /// The lowest of those.
    pub first_layer: i32,
    /// The highest.
    pub last_layer: i32,
    /// Red, green and blue.
    pub fog_color: [f32; 3],
    /// The distance at which fog begins to thicken evenly.
    pub fog_start: f32,
    /// That past which nothing shows. With 0 there is no such distance.
    pub fog_end: f32,
    /// As for `GL_EXP`.
    pub fog_density: f32,
}

impl gnist_view {
    fn of(view: View) -> Result<Self> {
        ViewConstants::new(&view, 1)?;
        let [matrix, projection] = [view.view, view.projection].map(bytemuck::cast);
        let depth = constant_of(&DEPTHS, view.depth);
        Ok(Self { view: matrix, projection, depth, is_2d: view.is_flat, ..Self::default() })
    }

    pub(super) fn to_view(self) -> Result<View> {
        let [r, g, b] = self.fog_color;
        let end = if self.fog_end == 0.0 { f32::MAX } else { self.fog_end };
        let fog = Fog { color: Color::rgb(r, g, b), start: self.fog_start, end, density: self.fog_density };
        let view = View {
            depth: chosen(&DEPTHS, self.depth, "depth")?,
            is_flat: self.is_2d,
            fog: (self.fog_end != 0.0 || self.fog_density != 0.0).then_some(fog),
            ..View::new(bytemuck::cast(self.view), bytemuck::cast(self.projection))
        };
        Ok(if self.has_layers { view.with_layers(self.first_layer..=self.last_layer) } else { view })
    }
}

/// Writes the view of the effect's own camera, for a picture whose width divided by its height is `aspect`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_effect_view(effect: Option<&gnist_effect>, aspect: f32, view: *mut gnist_view) -> bool {
    succeeds(|| {
        let camera = &required(effect, "effect")?.0.scene().camera;
        unsafe { write(view, gnist_view::of(View::from_camera(camera, aspect))?, "view") }
    })
}

/// Writes the view of a 2D game, in which a unit is a pixel. It shows `width` by `height` pixels from the least x and y.
/// The world takes this way of y for its own, and effects stand upright in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_world_view_2d(
    world: Option<&mut gnist_world>,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    is_y_down: bool,
    view: *mut gnist_view,
) -> bool {
    succeeds(|| {
        let y_axis = if is_y_down { YAxis::Down } else { YAxis::Up };
        let flat = required(world, "world")?.0.view_2d([x, y], [width, height], y_axis);
        unsafe { write(view, gnist_view::of(flat)?, "view") }
    })
}

/// Lets the instances that none of these views sees sleep. With a `count` of 0, all stay awake.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_world_set_views(
    world: Option<&mut gnist_world>,
    views: *const gnist_view,
    count: usize,
) -> bool {
    succeeds(|| {
        let views = unsafe { items(views, count, "views") }?.iter().map(|view| view.to_view());
        required(world, "world")?.0.set_views(&views.collect::<Result<Vec<View>>>()?).map(drop)
    })
}

/// Draws on one OpenGL context, which must be current whenever the renderer is used or freed.
pub struct gnist_renderer(pub(super) Renderer);

/// Returns the current context's function of this name, or NULL, as `SDL_GL_GetProcAddress` does.
pub type gnist_get_proc_address = Option<unsafe extern "C" fn(name: *const c_char) -> *mut c_void>;

/// A renderer on the current context: OpenGL 3.3, OpenGL ES 3.0 or later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_renderer_new(get_proc_address: gnist_get_proc_address) -> Option<Box<gnist_renderer>> {
    boxed(|| {
        let find = required(get_proc_address, "get_proc_address")?;
        let loader = |name: &str| unsafe { find(CString::new(name).unwrap_or_default().as_ptr()) }.cast_const();
        unsafe { Renderer::from_loader(loader) }.map(gnist_renderer)
    })
}

/// Frees its OpenGL objects too. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_renderer_free(renderer: Option<Box<gnist_renderer>>) {
    free(renderer);
}

/// Takes one of the `GNIST_MODE_` constants. All give the same picture.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_renderer_set_mode(renderer: Option<&mut gnist_renderer>, mode: u32) -> bool {
    succeeds(|| required(renderer, "renderer")?.0.set_mode(chosen(&MODES, mode, "mode")?).map(drop))
}

/// Says whether a framebuffer of floats holds linear light, which is the default, or values that are shown as they are.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_renderer_set_linear_floats(renderer: Option<&mut gnist_renderer>, are_linear: bool) -> bool {
    succeeds(|| required(renderer, "renderer").map(|renderer| _ = renderer.0.set_linear_floats(are_linear)))
}

/// Draws every instance over what the bound framebuffer holds, and leaves the OpenGL state as it was.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_world_draw(
    world: Option<&gnist_world>,
    renderer: Option<&mut gnist_renderer>,
    view: Option<&gnist_view>,
) -> bool {
    succeeds(|| {
        let view = required(view, "view")?.to_view()?;
        required(world, "world")?.0.draw(&mut required(renderer, "renderer")?.0, &view).map(drop)
    })
}
