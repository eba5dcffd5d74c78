//! How particles appear.

use super::check::{SettingError, require};
use super::forces::direction;
use super::keys::{Condition, Implied, Section, Table, condition, implied, settings};
use super::{
    Aspect, Blend, Color, Curve, Dissolve, Facing, Filter, Flipbook, Forward, OpacityMask, Order, Ribbon,
    SystemSettings, TextureMode, Tween, TweenTarget, UvTransform,
};
use crate::asset::{Mesh, Texture};

settings! {
    /// How particles appear. It is worked out from each one's age and birth number, so an edit shows on all at once.
    pub struct Look {
        /// The picture on each particle. It wraps a mesh, by its texture coordinates.
        texture: Texture = Texture::default(),
            key("Texture", NONE).under(Section::Head).common(2).or_else(MESHS_OWN).when(&[CAN_BE_TEXTURED])
                .also_called(&["image", "sprite"]);
        /// How the texture's pixels are read.
        texture_mode: TextureMode = TextureMode::Auto, key("Texture mode", NONE).when(&[HAS_TEXTURE]);
        /// How the texture is read between its pixels.
        filter: Filter = Filter::Linear, key("Filter", NONE);
        /// The part of an atlas to use: x, y, width and height, in pixels from its top left. It cuts the `normal_map` too.
        region: Option<[f32; 4]> = None, key("Atlas region", PIXELS).common(12).when(&[HAS_TEXTURE]);
        /// How the texture and the `normal_map` are laid.
        uv: UvTransform = UvTransform::default(), key("Tiling and scroll", NONE).common(5);
        /// A second texture, which multiplies the opacity.
        mask: Option<OpacityMask> = None, key("Opacity mask", NONE).common(6);
        /// Colours that take the place of the texture's: the first where it is black, and the last where it is white.
        ramp: Option<Curve<Color>> = None,
            key("Colour ramp", NONE).under(Section::Color).common(3).also_called(&["gradient_map"]);
        /// How a particle is combined with what is behind it.
        blend: Blend = Blend::Add, key("Blend mode", NONE).common(1).or_else(MESH_COVERS).also_called(&["additive"]);
        /// A pixel shows what lies this far away, times the opacity and the `normal_map`'s x and y. Without a map it is a lens, which magnifies below 0.
        distortion: f32 = 0.1, key("Distortion", SHIFT).common(10).when(&[DISTORTS]).also_called(&["refraction"]);
        /// The order in which `alpha` particles are drawn. With `scene`, it orders particles of any blend.
        order: Order = Order::Depth, key("Sort order", NONE);
        /// Colour and opacity over the life.
        color: Curve<Color> = Curve::constant(Color::WHITE),
            key("Colour", NONE).under(Section::Color).common(1).when(&[IS_UNTINTED])
                .also_called(&["alpha", "opacity", "gradient"]);
        /// Multiplies red, green and blue, past 1, over the life.
        intensity: Curve<f32> = Curve::constant(1.0),
            key("Intensity", INTENSITY).under(Section::Color).common(4).also_called(&["emissive", "emission"]);
        /// The most that red, green and blue differ from `color`, each drawn apart.
        color_noise: [f32; 3] = [0.0; 3], key("Colour ±", FACTOR_NOISE).under(Section::Color).common(6);
        /// The same at death, drawn anew. The difference then goes from the one to the other over the life.
        color_end_noise: Option<[f32; 3]> = None, key("Colour ± at end", FACTOR_NOISE).under(Section::Color);
        /// Each particle picks one of these at random, and multiplies `color` by it.
        palette: Vec<Color> = Vec::new(), key("Palette", NONE).under(Section::Color).common(7).also_called(&["random"]);
        /// Whether a child multiplies `color` by the red, green and blue that its parent had.
        inherit_color: bool = false, key("Inherit colour", NONE).under(Section::Color).common(2).when(&[IS_CHILD]);
        /// Multiplies the opacity. Each end is kept within 0..1.
        opacity_tween: Option<Tween> = None, key("Opacity tween", NONE).under(Section::Color);
        /// The time over which a particle fades out before it dies.
        fade: f32 = 0.0, key("Fade out", SECONDS).under(Section::Color).common(5);
        /// The most of its opacity that a particle loses at random, from moment to moment.
        flicker: f32 = 0.0, key("Flicker", FRACTION).under(Section::Color).common(8);
        /// How many times a second the flicker reaches a new random value.
        flicker_rate: f32 = 15.0, key("Flicker rate", FRAME_RATE).under(Section::Color).common(9).when(&[FLICKERS]);
        /// Half the width, over the life.
        size: Curve<f32> = Curve::constant(0.1),
            key("Size", LENGTH).under(Section::Size).common(1).when(&[NO_POINT_SIZE]).also_called(&["width"]);
        /// Multiplies the width, the height and the depth, over the life. A ribbon has only a width.
        scale: Curve<[f32; 3]> = Curve::constant([1.0; 3]), key("Scale", STRETCH).under(Section::Size).common(3);
        /// Instead of `size`: the width in a picture 480 pixels high, before attenuation, over the life.
        point_size: Option<Curve<f32>> = None,
            key("Point size", PIXELS).under(Section::Size).when(&[NO_MESH]).instead_of(&["size"]);
        /// Whether `size` multiplies the units of the mesh's file, and is not its radius. At 1, it is as large as in a shape or a collider.
        mesh_units: bool = false, key("File's units", NONE).under(Section::Size).when(&[HAS_MESH]);
        /// The most that a size differs, as a share of it.
        size_noise: f32 = 0.0, key("Size ±", FACTOR_NOISE).under(Section::Size).common(2);
        /// The same at death, drawn anew. The difference then goes from the one to the other over the life.
        size_end_noise: Option<f32> = None, key("Size ± at end", FACTOR_NOISE).under(Section::Size);
        /// Multiplies the size. No end is taken as less than 0.
        size_tween: Option<Tween> = None, key("Size tween", NONE).under(Section::Size);
        /// `point_size` is divided by sqrt(a + b·d + c·d²) at the distance d from the eye.
        attenuation: [f32; 3] = [1.0, 0.0, 0.01],
            key("Attenuation", FACTOR).under(Section::Size).when(&[HAS_POINT_SIZE]);
        /// The most that `point_size` comes to after attenuation.
        max_point_size: Option<f32> = None, key("Max point size", PIXELS).under(Section::Size).when(&[HAS_POINT_SIZE]);
        /// Width over height, or `"texture"` for that of the texture or its flipbook's cell.
        aspect: Aspect = Aspect::Texture, key("Aspect ratio", SCALE).under(Section::Size).when(&[NO_MESH, NO_RIBBON]);
        /// The point that lies at the particle and that it turns about, in halves of its width and height from its middle.
        pivot: [f32; 2] = [0.0; 2], key("Pivot", PIVOT).under(Section::Size).when(&[NO_RIBBON]);
        /// Whether it is moved so that its edges lie between the picture's pixels.
        snap: bool = false, key("Pixel snap", NONE).when(&[NO_MESH, NO_RIBBON]);
        /// Which way it faces.
        facing: Facing = Facing::Camera,
            key("Facing", NONE).under(Section::Rotation).common(1).or_else(PRIMITIVE_STANDS)
                .also_called(&["billboard"]);
        /// What it stands along under `facing = "axis"`, and its normal under `"fixed"`. A mesh stands along it under both.
        axis: [f32; 3] = [0.0, 1.0, 0.0], key("Axis", NONE).under(Section::Rotation).common(2).when(&[FACES_BY_AXIS]);
        /// Which way the texture or the mesh points as it was made, if it must be turned to point ahead.
        forward: Option<Forward> = None, key("Forward", NONE).under(Section::Rotation);
        /// How fast it turns about an axis that each particle draws at random.
        tumble: f32 = 0.0, key("Tumble", SPIN).under(Section::Rotation).common(7).when(&[NO_RIBBON]);
        /// The angle in its own plane at birth, anticlockwise. A mesh rolls about its x axis.
        rotation: f32 = 0.0, key("Rotation", ANGLE).under(Section::Rotation).common(3).when(&[NO_RIBBON]);
        /// The most that the angle differs from `rotation`.
        rotation_noise: f32 = 0.0, key("Rotation ±", ANGLE_NOISE).under(Section::Rotation).common(4).when(&[NO_RIBBON]);
        /// How fast the angle grows.
        spin: f32 = 0.0, key("Spin", SPIN).under(Section::Rotation).common(5).when(&[NO_RIBBON]);
        /// The most that a spin differs from `spin`.
        spin_noise: f32 = 0.0, key("Spin ±", SPIN_NOISE).under(Section::Rotation).common(6).when(&[NO_RIBBON]);
        /// Multiplies the spin, over the life.
        spin_by_age: Option<Curve<f32>> = None,
            key("Spin over life", FACTOR).under(Section::Rotation).when(&[SPINS, NO_RIBBON]);
        /// Degrees that are added to the angle.
        rotation_tween: Option<Tween> = None, key("Rotation tween", NONE).under(Section::Rotation).when(&[NO_RIBBON]);
        /// Lengthens a particle by the distance that it flies in this time. The texture's top points ahead.
        stretch: f32 = 0.0,
            key("Stretch", SECONDS).under(Section::Size).common(4).when(&[NO_MESH, NO_RIBBON]).also_called(&["trail"]);
        /// A solid to draw for each particle, scaled to the radius `size`: a built-in one, a file, or `{ profile, arc }`.
        mesh: Option<Mesh> = None, key("Mesh", NONE).common(2);
        /// Whether the mesh is rendered once from all sides, and each particle drawn as the nearest of those pictures.
        billboards: bool = false, key("Impostors", NONE).when(&[NEEDS_MESH]);
        /// Plays the texture as a grid of frames.
        flipbook: Option<Flipbook> = None,
            key("Flipbook", NONE).common(4).when(&[HAS_TEXTURE]).also_called(&["sprite_sheet"]);
        /// Whether the scene's light shades it. A flat particle is shaded as a ball and a ribbon as a tube, unless it has a `normal_map`.
        lit: bool = false, key("Lit", NONE).common(9).or_else(MESH_IS_LIT);
        /// The way that each pixel of a lit or distorting texture faces, with red to the right and green up. It has the same frames.
        normal_map: Option<Texture> = None, key("Normal map", NONE).common(11).when(&[IS_FLAT, IS_LIT]);
        /// The distance over which it fades out in front of a solid.
        soft: f32 = 0.0, key("Soft edges", LENGTH).common(8);
        /// Eats it away over the life.
        dissolve: Option<Dissolve> = None, key("Dissolve", NONE).common(7).also_called(&["erosion"]);
        /// Joins the particles into strips.
        ribbon: Option<Ribbon> = None, key("Ribbon", NONE).common(3).when(&[NO_MESH]).also_called(&["trail"]);
    }
    and checked by Self::check_together;
}

const MESHS_OWN: Implied = implied!("a mesh keeps its own");
const MESH_COVERS: Implied =
    implied!(r#"`"alpha"` with a `mesh`"#, |look: &Look| look.mesh.is_some().then_some(Blend::Alpha));
const MESH_IS_LIT: Implied = implied!(r#"`true` with a `mesh` under `"alpha"` or `"multiply"`"#, |look: &Look| {
    (look.mesh.is_some() && matches!(look.blend, Blend::Alpha | Blend::Multiply)).then_some(true)
});
const PRIMITIVE_STANDS: Implied = implied!(r#"`"axis"` with a primitive or a spun `mesh`"#, |look: &Look| {
    look.has_standing_mesh().then_some(Facing::Axis)
});

const NO_MESH: Condition = condition!(Refused, "without a `mesh`", |look: &Look| look.mesh.is_none());
const NEEDS_MESH: Condition = condition!(Refused, "with a `mesh`", |look: &Look| look.mesh.is_some());
const HAS_MESH: Condition = condition!(Ignored, "with a `mesh`", |look: &Look| look.mesh.is_some());
const IS_FLAT: Condition = condition!(Ignored, "without a `mesh`, unless it distorts", |look: &Look| {
    look.mesh.is_none() || look.distorts()
});
const DISTORTS: Condition =
    condition!(Ignored, r#"with `blend = "distort"`"#, Look::distorts).met_by("blend", r#""distort""#);
const CAN_BE_TEXTURED: Condition = condition!(
    Ignored,
    "without a `mesh`, or with one that has texture coordinates and no `billboards`",
    Look::can_be_textured
);
const HAS_TEXTURE: Condition = condition!(Ignored, "without a `mesh`, or with a `texture`", |look: &Look| {
    look.mesh.is_none() || look.wraps_mesh()
});
const NO_RIBBON: Condition = condition!(Ignored, "without a `ribbon`", |look: &Look| look.ribbon.is_none());
const FLICKERS: Condition = condition!(Ignored, "with `flicker`", |look: &Look| look.flicker > 0.0);
const HAS_POINT_SIZE: Condition = condition!(Ignored, "with `point_size`", |look: &Look| look.point_size.is_some());
const NO_POINT_SIZE: Condition = condition!(Ignored, "without `point_size`", |look: &Look| look.point_size.is_none());
const FACES_BY_AXIS: Condition = condition!(Ignored, r#"with `facing = "axis"` or `"fixed"`"#, |look: &Look| {
    matches!(look.facing, Facing::Axis | Facing::Fixed)
});
const SPINS: Condition =
    condition!(Ignored, "with `spin` or `spin_noise`", |look: &Look| look.spin != 0.0 || look.spin_noise != 0.0);
const IS_LIT: Condition = condition!(Ignored, r#"with `lit` or `blend = "distort"`"#, |look: &Look| look.lit
    || look.distorts())
.met_by("lit", "true");
const IS_CHILD: Condition =
    condition!(Ignored, "with `emitter.from`", |system: &SystemSettings| system.emitter.has_parents());
const IS_UNTINTED: Condition = condition!(
    Hinted,
    "The parent's colour tints this. Untick Inherit colour for it alone.",
    |system: &SystemSettings| !(system.look.inherit_color && system.emitter.has_parents())
);

impl Look {
    /// Sets `blend`. Unlike an assignment, it also holds for [`Blend::Add`] on a new mesh, which would otherwise take that
    /// for a key that was left alone.
    pub fn set_blend(&mut self, blend: Blend) {
        self.blend = blend;
        self.mark_given("blend", true);
    }

    /// Sets `lit`. Unlike an assignment, it also holds for `false` on a new mesh.
    pub fn set_lit(&mut self, lit: bool) {
        self.lit = lit;
        self.mark_given("lit", true);
    }

    fn can_be_textured(&self) -> bool {
        self.mesh.as_ref().is_none_or(|mesh| !mesh.texture_coordinates().is_empty() && !self.billboards)
    }

    pub(crate) fn distorts(&self) -> bool {
        self.blend == Blend::Distort
    }

    pub(crate) fn has_standing_mesh(&self) -> bool {
        self.mesh.as_ref().is_some_and(|mesh| mesh.data.stands)
    }

    /// Whether its `texture` takes the place of a mesh's own.
    pub(crate) fn wraps_mesh(&self) -> bool {
        self.mesh.is_some() && self.can_be_textured() && !self.is_default("texture")
    }

    /// The size curve in use: `point_size`, or else `size`.
    pub(crate) fn sizes(&self) -> &Curve<f32> {
        self.point_size.as_ref().unwrap_or(&self.size)
    }

    /// Whether particles of one age differ in colour, size or tumble.
    pub(crate) fn has_noise(&self) -> bool {
        (self.size_noise != 0.0 || self.size_end_noise.is_some())
            || (self.color_noise != [0.0; 3] || self.color_end_noise.is_some())
            || (!self.palette.is_empty() || self.flicker > 0.0 || self.tumble != 0.0)
            || self.has_tweens()
    }

    pub(crate) fn has_tweens(&self) -> bool {
        self.opacity_tween.is_some() || self.size_tween.is_some() || self.rotation_tween.is_some()
    }

    /// The most that noise, the scale and the tween multiply a size by.
    pub(crate) fn most_size_factor(&self) -> f32 {
        let tween = self.size_tween.as_ref().map_or(1.0, |tween| *tween.range(TweenTarget::Size).end());
        let scale = self.scale.keys.iter().flat_map(|key| key.value).fold(0.0, f32::max);
        tween * scale * (1.0 + self.size_noise.max(self.size_end_noise.unwrap_or(0.0)))
    }

    /// Whether a particle points the way it flies, or last flew.
    pub(crate) fn keeps_heading(&self) -> bool {
        let is_streak = self.facing == Facing::Camera && self.stretch > 0.0;
        ((self.facing == Facing::Velocity || is_streak) && self.ribbon.is_none())
            || (self.mesh.is_some() && self.facing == Facing::Camera)
    }

    /// Whether each particle is a quad or a solid that needs more than its vertex.
    pub(crate) fn has_surfaces(&self) -> bool {
        let has_own_plane = self.mesh.is_none() && (self.facing != Facing::Camera || self.tumble != 0.0);
        let is_changing_solid = self.is_solid() && (self.played_flipbook().is_some() || self.is_scaled());
        let has_changing_shade = self.dissolve.is_some() || self.has_changing_intensity();
        // A quad's age travels in the place of its frame, unless it has one.
        let lacks_age = self.scrolls() && (self.flipbook.is_some() || self.mesh.is_some());
        (has_own_plane || is_changing_solid || has_changing_shade || lacks_age) && self.ribbon.is_none()
    }

    /// Whether a texture moves with the particle's age.
    pub(crate) fn scrolls(&self) -> bool {
        self.uv.scrolls() || self.mask.as_ref().is_some_and(|mask| mask.uv.scrolls())
    }

    pub(crate) fn is_scaled(&self) -> bool {
        self.scale.keys.iter().any(|key| key.value != [1.0; 3])
    }

    /// Whether `scale` changes a quad's proportions.
    pub(crate) fn is_scaled_unevenly(&self) -> bool {
        self.scale.keys.iter().any(|key| key.value[0] != key.value[1])
    }

    pub(crate) fn has_changing_intensity(&self) -> bool {
        self.intensity.keys.len() > 1
    }

    /// The flipbook, if there is a texture for it to play.
    pub(crate) fn played_flipbook(&self) -> Option<&Flipbook> {
        self.flipbook.as_ref().filter(|_| self.mesh.is_none() || self.wraps_mesh())
    }

    /// Whether each particle is a solid, rather than a flat picture.
    pub(crate) fn is_solid(&self) -> bool {
        self.mesh.is_some() && !self.billboards
    }

    /// The least opacity that a particle may have.
    pub(crate) fn least_opacity(&self) -> f32 {
        let least = |colors: &mut dyn Iterator<Item = Color>| colors.map(|color| color.a).fold(1.0, f32::min);
        let unfaded =
            least(&mut self.color.keys.iter().map(|key| key.value)) * least(&mut self.palette.iter().copied());
        let tween = self.opacity_tween.as_ref().map_or(1.0, |tween| *tween.range(TweenTarget::Opacity).start());
        if self.fade > 0.0 { 0.0 } else { unfaded * tween * (1.0 - self.flicker) }
    }

    pub(crate) fn blends_frames(&self) -> bool {
        self.flipbook.as_ref().is_some_and(|book| book.blend)
    }

    /// The region, in whole pixels.
    pub(crate) fn cut(&self) -> Option<[u32; 4]> {
        self.region.map(|region| region.map(|pixels| pixels as u32))
    }

    fn used_size(&self, texture: &Texture) -> [u32; 2] {
        self.cut().map_or(texture.size(), |[_, _, width, height]| [width, height])
    }

    /// The width and the height of one frame, in pixels.
    pub(crate) fn cell_size(&self) -> [u32; 2] {
        let [width, height] = self.used_size(&self.texture);
        self.flipbook.as_ref().map_or([width, height], |book| [width / book.columns, height / book.rows])
    }

    pub(crate) fn aspect_ratio(&self) -> f32 {
        let [width, height] = self.cell_size().map(|side| side.max(1) as f32);
        match (self.aspect, self.forward) {
            _ if self.mesh.is_some() || self.ribbon.is_some() => 1.0,
            (Aspect::Ratio(ratio), _) => ratio,
            (Aspect::Texture, Some(Forward::X | Forward::MinusX)) => height / width,
            (Aspect::Texture, _) => width / height,
        }
    }

    /// How many times as far from the particle it may reach as a square of its size does.
    pub(crate) fn reach(&self) -> f32 {
        let [across, up] = self.pivot.map(|offset| 1.0 + offset.abs());
        across.max(up / self.aspect_ratio()) * self.mesh.as_ref().map_or(1.0, |mesh| mesh.data.reach.max(1.0))
    }

    pub(crate) fn turns(&self) -> bool {
        [self.rotation, self.rotation_noise, self.spin, self.spin_noise] != [0.0; 4] || self.rotation_tween.is_some()
    }

    fn check_together(&self) -> Result<(), SettingError> {
        require(self.attenuation.iter().any(|&term| term > 1e-12), "attenuation", "is all zeros, and is divided by")?;
        let is_flat = !matches!(self.forward, Some(Forward::Z | Forward::MinusZ));
        require(is_flat || self.mesh.is_some(), "forward", "lies along z, and a texture has only x and y")?;
        direction(self.axis, "axis")?;
        for texture in [&self.texture].into_iter().chain(&self.normal_map) {
            self.region.map_or(Ok(()), |region| check_region(region, texture.size()))?;
            let [width, height] = self.used_size(texture);
            let fits = self.flipbook.as_ref().is_none_or(|book| book.columns <= width && book.rows <= height);
            require(fits, "flipbook", format_args!("has more cells than the {width}x{height} texture has pixels"))?;
        }
        Ok(())
    }
}

fn check_region(region: [f32; 4], [across, down]: [u32; 2]) -> Result<(), SettingError> {
    let [x, y, width, height] = region;
    let is_whole = region.iter().all(|pixels| pixels.fract() == 0.0) && width.min(height) >= 1.0;
    require(is_whole, "region", "needs whole pixels, and a width and a height of at least 1")?;
    let fits = x + width <= across as f32 && y + height <= down as f32;
    require(fits, "region", format_args!("reaches to {}, {}, past the {across}x{down} texture", x + width, y + height))
}
