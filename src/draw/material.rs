//! What the particles of one draw call have in common.

use crate::asset::{Mesh, Texture};
use crate::settings::keys::Table;
use crate::settings::{
    Blend, Color, Curve, Dissolve, Filter, Flipbook, Forward, Light, Look, OpacityMask, Order, Ribbon, Support,
    TextureMode, UvTransform,
};
use std::sync::Arc;

/// How a batch of vertices is drawn. Systems whose materials are equal can share a draw call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The picture on each particle, unless there is a `mesh` that is not textured.
    /// [`Texture::to_rgba`] gives its pixels.
    pub texture: Texture,
    /// How the texture's pixels are read. It is never `Auto`.
    pub texture_mode: TextureMode,
    /// How the texture is read between its pixels.
    pub filter: Filter,
    /// The part of the texture and of the normal map that is used: x, y, width and height, in pixels from the top left.
    /// Frames, coordinates and repeats all count within it.
    pub region: Option<[u32; 4]>,
    /// How the texture and the normal map are laid. A particle's age is in its surface or its joint, or else in the
    /// place of its vertex's frame.
    pub uv: UvTransform,
    /// A second texture, which multiplies the opacity.
    pub mask: Option<OpacityMask>,
    /// Takes the place of the texture's colour and multiplies its opacity, by its luminance times its opacity.
    pub ramp: Option<Arc<Curve<Color>>>,
    /// Multiplies red, green and blue. If it changes over the life this is its most, and each particle's surface has its
    /// share of that.
    pub intensity: f32,
    /// The grid of frames that the texture is, if it is one.
    pub flipbook: Option<Flipbook>,
    /// How a particle is combined with what is behind it. A solid that blends by alpha writes depth if it is opaque.
    pub blend: Blend,
    /// Under [`Blend::Distort`], how far a pixel looks aside, in world units. Otherwise it is 0.
    pub distortion: f32,
    /// A solid to draw at each vertex.
    pub mesh: Option<Mesh>,
    /// Whether the `mesh` is wrapped in the `texture`, rather than in those of [its own parts](Mesh::parts).
    pub is_textured: bool,
    /// Whether each particle is a flat picture of the `mesh`, and no solid. Frame n shows the mesh from n % 16
    /// sixteenths of a turn about its y axis, counted from +z towards +x, and from (n / 16 − 3.5) × 22.5° above.
    pub is_impostor: bool,
    /// If sizes are in pixels, how they fall with distance.
    pub point_size: Option<PointSize>,
    /// A quad's width over its height, before it is stretched.
    pub aspect: f32,
    /// The point of a quad that lies at its vertex, in halves of its width and height from its middle.
    pub pivot: [f32; 2],
    /// The direction in the texture that points to a quad's top, or along a ribbon from old to new.
    pub forward: Forward,
    /// Whether each vertex has a [`Surface`](crate::Surface).
    pub has_surfaces: bool,
    /// Whether each quad is moved so that its edges lie between the picture's pixels.
    pub is_snapped: bool,
    /// What shades it, if it is lit.
    pub light: Option<Light>,
    /// The way that each pixel of a lit or distorting particle faces: red is to the right, and green is up. Without one it is shaded as
    /// a ball.
    pub normal_map: Option<Texture>,
    /// The distance over which a particle fades out in front of a solid.
    pub soft: f32,
    /// What eats a particle away. Its surface or its joint says how far.
    pub dissolve: Option<Arc<Dissolve>>,
    /// Whether the texture repeats beyond 0..1, across and down. Elsewhere it is clamped.
    pub repeats: [bool; 2],
    /// Whether the coordinates leave 0..1 before `uv` acts, as a file's or a tiled ribbon's may.
    pub(crate) passes_edge: [bool; 2],
    /// Of a ribbon, the texture's coordinate that runs across it. That one is interpolated as on a trapezium.
    pub(crate) ribbon_across: Option<usize>,
    /// Whether an impostor's pictures are rendered under a light.
    pub(crate) is_baked_lit: bool,
    /// Whether it is one of a scene's objects, and no particle.
    pub(crate) is_object: bool,
    pub(crate) has_changing_intensity: bool,
    pub(crate) order: Order,
    pub(crate) turns: bool,
    pub(crate) stretches: bool,
}

/// Makes a size into a width in pixels of a picture 480 high, as tutorial B's point sprites do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointSize {
    /// The size is divided by sqrt(a + b·d + c·d²) at the distance d from the eye.
    pub attenuation: [f32; 3],
    /// The most that it then comes to.
    pub max: f32,
}

impl PointSize {
    /// The height of the picture that point sizes are pixels of: the tutorials' window.
    pub(crate) const PICTURE_HEIGHT: f32 = 480.0;

    #[inline(always)]
    pub(crate) fn attenuate(self, size: f32, squared_distance: f32) -> f32 {
        let [a, b, c] = self.attenuation;
        (size / (a + b * squared_distance.sqrt() + c * squared_distance).sqrt()).min(self.max)
    }

    pub(crate) fn of(look: &Look) -> Option<Self> {
        look.point_size
            .as_ref()
            .map(|_| Self { attenuation: look.attenuation, max: look.max_point_size.unwrap_or(1e30) })
    }
}

impl Material {
    pub(crate) fn of(look: &Look, light: &Light) -> Self {
        let is_textured = look.wraps_mesh();
        let support = match &look.mesh {
            None => Support::Flat,
            Some(mesh) if is_textured && mesh.is_sheet() => Support::Sheet,
            Some(_) => Support::Body,
        };
        let across = usize::from(!matches!(look.forward, Some(Forward::Y | Forward::MinusY)));
        let is_quad = look.mesh.is_none() && look.ribbon.is_none();
        let usual_forward = if look.ribbon.is_some() { Forward::X } else { Forward::Y };
        let is_from_file = look.is_solid() && !look.has_standing_mesh();
        let is_tiled = look.ribbon.as_ref().is_some_and(Ribbon::repeats_texture);
        let passes_edge = [0, 1].map(|axis| is_from_file || (is_tiled && axis != across));
        Self {
            light: (look.lit && !look.billboards).then(|| light.clone()),
            is_baked_lit: look.lit && look.billboards,
            normal_map: look.normal_map.clone().filter(|_| look.distorts() || (look.lit && look.mesh.is_none())),
            soft: look.soft,
            dissolve: look.dissolve.clone().map(Arc::new),
            repeats: [0, 1].map(|axis| passes_edge[axis] || look.uv.repeats(axis)),
            passes_edge,
            region: look.cut().filter(|_| look.mesh.is_none() || is_textured),
            uv: look.uv.clone(),
            mask: look.mask.clone(),
            ramp: look.ramp.clone().map(Arc::new),
            ribbon_across: look.ribbon.as_ref().map(|_| across),
            texture: look.texture.clone(),
            texture_mode: look.texture_mode.resolve(&look.texture, look.blend, support),
            is_textured,
            filter: look.filter,
            intensity: look.intensity.most(),
            has_changing_intensity: look.has_changing_intensity(),
            flipbook: look.played_flipbook().cloned(),
            blend: look.blend,
            distortion: if look.distorts() { look.distortion } else { 0.0 },
            mesh: look.mesh.clone(),
            is_impostor: look.billboards,
            point_size: PointSize::of(look),
            is_snapped: look.snap && is_quad,
            aspect: look.aspect_ratio(),
            pivot: if is_quad { look.pivot } else { [0.0; 2] },
            forward: look.forward.filter(|_| look.mesh.is_none()).unwrap_or(usual_forward),
            has_surfaces: look.has_surfaces(),
            is_object: false,
            order: look.order,
            turns: look.turns(),
            stretches: look.stretch > 0.0 || look.is_scaled_unevenly(),
        }
    }

    pub(crate) fn of_object(object: &crate::Object, light: &Light) -> Self {
        let mut look = Look { mesh: object.mesh.clone(), blend: Blend::Alpha, lit: true, ..Look::default() };
        look.texture = object.texture.clone().unwrap_or_default();
        look.mark_given("texture", object.texture.is_some());
        // An object has no `texture_mode` to say otherwise, and a floor must not get holes.
        look.texture_mode = TextureMode::Auto.resolve(&look.texture, look.blend, Support::Body);
        Self { is_object: true, order: Order::Birth, ..Self::of(&look, light) }
    }

    /// The mesh, if each particle is a solid and not a flat picture.
    pub fn solid(&self) -> Option<&Mesh> {
        self.mesh.as_ref().filter(|_| !self.is_impostor)
    }

    /// Whether a solid of this `opacity` hides what is behind it. Only then does it write depth.
    pub(crate) fn is_opaque_at(&self, opacity: f32) -> bool {
        let is_texture_opaque = || self.texture.is_opaque() && self.texture_mode == TextureMode::Color;
        let are_parts_opaque = |mesh: &Mesh| mesh.parts().iter().flat_map(|part| &part.texture).all(Texture::is_opaque);
        let is_opaque = |mesh: &Mesh| if self.is_textured { is_texture_opaque() } else { are_parts_opaque(mesh) };
        let has_clear_ramp = self.ramp.iter().flat_map(|ramp| ramp.keys()).any(|key| key.value.a < 1.0);
        let has_holes = self.soft > 0.0 || self.dissolve.is_some() || self.mask.is_some() || has_clear_ramp;
        self.blend == Blend::Alpha
            && Self::is_full_opacity(opacity)
            && !has_holes
            && self.solid().is_some_and(is_opaque)
    }

    /// Whether it is 1, in 8 bits.
    #[inline(always)]
    pub(crate) fn is_full_opacity(opacity: f32) -> bool {
        opacity > 1.0 - 0.5 / 255.0
    }

    /// Without what takes a shader.
    pub(crate) fn for_fixed_pipeline(&self) -> Self {
        Self {
            intensity: 1.0,
            has_changing_intensity: false,
            is_snapped: false,
            ribbon_across: None,
            light: self.light.clone().filter(|_| self.solid().is_some()),
            normal_map: None,
            soft: 0.0,
            dissolve: None,
            uv: UvTransform::default(),
            mask: None,
            ramp: None,
            flipbook: self.flipbook.clone().map(|book| Flipbook { blend: false, ..book }),
            ..self.clone()
        }
    }

    /// Whether a particle hides or darkens what was drawn before it, so that the order matters.
    pub(crate) fn covers(&self) -> bool {
        self.blend != Blend::Add || self.order == Order::Scene
    }

    pub(crate) fn multiplies(&self) -> bool {
        self.blend == Blend::Multiply
    }

    pub(crate) fn is_depth_sorted(&self) -> bool {
        (self.blend == Blend::Alpha && self.order == Order::Depth) || self.order == Order::Scene
    }

    /// Whether its texture is several pictures, of which each particle shows one.
    pub(crate) fn has_frames(&self) -> bool {
        self.flipbook.is_some() || self.is_impostor
    }

    pub(crate) fn blends_frames(&self) -> bool {
        self.flipbook.as_ref().is_some_and(|book| book.blend)
    }

    pub(crate) fn scrolls(&self) -> bool {
        self.uv.scrolls() || self.mask.as_ref().is_some_and(|mask| mask.uv.scrolls())
    }

    pub(crate) fn is_ribbon(&self) -> bool {
        self.ribbon_across.is_some()
    }

    /// Whether a particle's [`Vertex`](crate::Vertex) is all that there is of it.
    pub(crate) fn is_one_vertex(&self) -> bool {
        !self.has_surfaces && !self.is_ribbon()
    }

    /// Whether a vertex's detail is more than zeros.
    pub(crate) fn has_detail(&self) -> bool {
        self.turns || self.has_frames() || self.stretches || self.mesh.is_some() || self.scrolls()
    }

    /// Whether it has a shape that no point can show, even if it is not stretched.
    pub(crate) fn is_shaped(&self) -> bool {
        let is_square = self.aspect == 1.0 && self.pivot == [0.0; 2] && self.forward == Forward::Y;
        !is_square || self.is_snapped || !self.is_one_vertex()
    }

    /// Whether a pixel is more than its colour times the texture.
    pub(crate) fn is_shaded(&self) -> bool {
        let is_repainted = !self.uv.is_identity() || self.mask.is_some() || self.ramp.is_some();
        self.light.is_some() || self.soft > 0.0 || self.dissolve.is_some() || self.blends_frames() || is_repainted
    }

    /// Whether [`DrawList::polygons`](crate::DrawList::polygons) has it.
    pub(crate) fn has_polygons(&self) -> bool {
        self.mesh.is_none() && (self.is_shaped() || self.is_shaded())
    }
}
