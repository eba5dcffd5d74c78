//! Gives `shaders/particle.frag` the macros, the textures and the values of a material.

use super::cache::Cache;
use super::canvas::{BoundMaterial, Canvas};
use super::lighting::Lighting;
use super::submit::Submitter;
use crate::gl::{GlTexture, Program, ShaderVariant};
use crate::{Blend, Color, Dissolve, Fog, Material, Result, Texture, TextureMode, UvTransform};
use std::sync::Arc;

/// Unit 0 has the texture itself, and unit 3 the depths.
const NORMAL_MAP_UNIT: u32 = 1;
const DISSOLVE_UNIT: u32 = 2;
const MASK_UNIT: u32 = 4;
const RAMP_UNIT: u32 = 5;

/// A material's further textures, on the GPU.
#[derive(Default)]
pub(super) struct Maps {
    pub normal_map: Option<Arc<GlTexture>>,
    pub dissolve: Option<Arc<GlTexture>>,
    pub mask: Option<Arc<GlTexture>>,
    pub ramp: Option<Arc<GlTexture>>,
}

impl Submitter<'_, '_> {
    pub fn maps(&mut self, material: &Material) -> Result<Maps> {
        let Cache { textures, meshes, .. } = self.cache;
        let mut upload = |map: Option<Material>| -> Result<Option<Arc<GlTexture>>> {
            let Some(map) = map else { return Ok(None) };
            Ok(Some(textures.get(self.canvas, meshes, &map, true)?.images[0].clone()))
        };
        let like_texture = |map: &Texture| Material {
            texture: map.clone(),
            texture_mode: TextureMode::Color,
            is_impostor: false,
            ..material.clone()
        };
        let whole = |map: &Texture, uv: &UvTransform| Material {
            // A shape that is all black has only its opacity to tell.
            texture_mode: if map.data.peak_light > 0.0 { TextureMode::Mask } else { TextureMode::Color },
            region: None,
            flipbook: None,
            repeats: [0, 1].map(|axis| material.passes_edge[axis] || uv.repeats(axis)),
            ..like_texture(map)
        };
        let dissolve = |dissolve: &Dissolve| Material {
            texture_mode: TextureMode::Mask,
            ..whole(&dissolve.mask, &UvTransform::default())
        };
        Ok(Maps {
            normal_map: upload(material.normal_map.as_ref().map(like_texture))?,
            dissolve: upload(material.dissolve.as_deref().map(dissolve))?,
            mask: upload(material.mask.as_ref().map(|mask| whole(&mask.texture, &mask.uv)))?,
            ramp: material.ramp.as_ref().map(|ramp| textures.ramp(self.canvas.gl, ramp)).transpose()?,
        })
    }
}

impl Canvas<'_> {
    /// Puts in use `variant` for sprites, quads or ribbons.
    pub fn activate(&mut self, variant: ShaderVariant, bound: &BoundMaterial<'_>) -> Result<&mut Program> {
        let material = bound.material;
        let can_glow = material.blend == Blend::Add || material.blend == Blend::Alpha && material.intensity > 1.0;
        let variant = variant
            .with("STEADY", self.target.has_bloom && can_glow)
            .with("DETAILED", bound.layout.is_detailed)
            .with("FLIPBOOK", material.has_frames())
            .with("LIT", material.light.is_some());
        let eye = <[f32; 3]>::from(self.camera.eye);
        let picture_size = self.target.viewport.size().map(|side| side as f32);
        let point_scale = if material.point_size.is_some() { self.camera.point_scale } else { 0.0 };
        let program = self.activate_material(variant, material, &bound.maps)?;
        bound.image.bind(0);
        program
            .set("u_eye", eye)
            .set("u_picture_size", picture_size)
            .set("u_point_scale", point_scale)
            // A particle that covers is only made wider, since a narrower one might need an opacity above 1.
            .set("u_rounding", if material.blend == Blend::Add { 0.5_f32 } else { 0.999 })
            .set("u_trim", bound.trim.uniform());
        if let Some(point_size) = material.point_size {
            program.set("u_attenuation", point_size.attenuation).set("u_max_point_size", point_size.max);
        }
        Ok(program)
    }

    /// Puts in use `variant`, with the camera and with all that flat particles and solids share. Bind the texture itself
    /// afterwards.
    pub fn activate_material(
        &mut self,
        variant: ShaderVariant,
        material: &Material,
        maps: &Maps,
    ) -> Result<&mut Program> {
        let depths = if material.soft > 0.0 || material.blend == Blend::Distort { self.bind_depths()? } else { None };
        let lighting = (material.light.is_some() || material.mesh.is_some()).then(|| Lighting::of(self, material));
        let variant = variant
            .with("CHANGING_INTENSITY", material.has_changing_intensity)
            .with("BLEND_FRAMES", material.blends_frames())
            .with("NORMAL_MAP", maps.normal_map.is_some())
            .with("DISSOLVE", maps.dissolve.is_some())
            .with("MASK", maps.mask.is_some())
            .with("RAMP", maps.ramp.is_some())
            .with("UV", !material.uv.is_identity())
            .with("SCROLLS", material.scrolls())
            .with("FOG", self.camera.fog.is_some())
            .with("SOFT", material.soft > 0.0 && depths.is_some())
            .with("MULTIPLY", material.multiplies())
            .with("SUBTRACT", material.blend == Blend::Subtract)
            .with("DISTORT", material.blend == Blend::Distort)
            .with("AS_MAP", self.distortion_range.is_some())
            .with("OUTLINE", self.is_outlining);
        let up = self.up_sign();
        let program = self.programs.activate(variant)?;
        program
            .set("u_view_projection", self.camera.view_projection)
            .set("u_billboard", self.camera.billboard)
            .set("u_focal", self.camera.focal)
            .set("u_intensity", material.intensity);
        for (map, name, unit) in [
            (&maps.normal_map, "u_normal_map", NORMAL_MAP_UNIT),
            (&maps.dissolve, "u_dissolve", DISSOLVE_UNIT),
            (&maps.mask, "u_mask", MASK_UNIT),
            (&maps.ramp, "u_ramp", RAMP_UNIT),
        ] {
            if let Some(map) = map {
                map.bind(unit);
                program.set(name, unit as i32);
            }
        }
        if !material.uv.is_identity() {
            program.set("u_uv", &material.uv.uniform()[..]);
        }
        if let Some(mask) = &material.mask {
            program.set("u_mask_uv", &mask.uv.uniform()[..]);
        }
        if material.blend == Blend::Distort {
            program.set("u_distortion", material.distortion / self.distortion_range.unwrap_or(1.0)).set("u_up", up);
        }
        if let Some(book) = &material.flipbook {
            program.set("u_frames", book.frame_count() as f32);
        }
        if let Some(Fog { color: Color { r, g, b, .. }, start, end, density }) = self.camera.fog {
            // Past this, the reciprocal would be lost on some cards.
            let end = end.min(1e30);
            program
                .set("u_fog_eye", <[f32; 3]>::from(self.camera.eye))
                .set("u_fog", [end, 1.0 / (end - start).max(1e-6), density.max(0.0)])
                .set("u_fog_color", [r, g, b, (material.blend == Blend::Alpha).into()]);
        }
        if let Some(lighting) = lighting {
            lighting.apply(program);
        }
        if let Some(dissolve) = &material.dissolve {
            let edge = <[f32; 4]>::from(dissolve.edge_color);
            program.set("u_softness", dissolve.softness.max(1e-4)).set("u_edge", edge);
        }
        if let Some(depths) = depths {
            depths.apply(program.set("u_soft", material.soft));
        }
        Ok(program)
    }
}

impl UvTransform {
    /// As `laid` takes it, in the shader.
    fn uniform(&self) -> [[f32; 4]; 2] {
        let Self { scale: [across, down], offset: [u, v], scroll: [u_speed, v_speed], .. } = *self;
        [[across, down, u, v], [u_speed, v_speed, 0.0, 0.0]]
    }
}
