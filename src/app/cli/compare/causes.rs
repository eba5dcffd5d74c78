//! The known reasons for the fixed pipeline's picture to differ from ours. One is named only if a particle in the
//! picture meets its condition, on this driver.

use crate::app::cli::footprint::ReferenceProjector;
use crate::app::export::OffscreenTarget;
use crate::app::render_path::PointQuirks;
use crate::draw::material::Material;
use crate::draw::needs::TargetNeeds;
use crate::{Mode, Player, Result};

/// A point that is off by less than this many pixels of width is not counted.
const NOTICEABLE: f64 = 0.05;

/// Each number counts particles in the picture.
#[derive(Default)]
pub struct KnownCauses {
    loses_precision: bool,
    /// Narrower than a pixel: those that the fixed pipeline can draw as points, and the others.
    tiny_points: usize,
    tiny_quads: usize,
    by_depth: usize,
    vanished: usize,
    too_wide: usize,
    largest_point: f32,
}

impl KnownCauses {
    pub fn find(player: &Player, offscreen: &mut OffscreenTarget) -> Result<Self> {
        let scene = player.scene();
        let driver = PointQuirks::probe(&mut offscreen.renderer)?;
        let projector = ReferenceProjector::new(&player.camera(), offscreen.size());
        let largest_point = offscreen.renderer.gl.driver.largest_point;
        let mut causes =
            Self { loses_precision: TargetNeeds::of_scene(scene).wants_floats(), largest_point, ..Self::default() };
        let looks = scene.systems.iter().map(|system| &system.look).enumerate().filter(|(_, look)| !look.is_solid());
        for (index, look) in looks {
            let material = Material::of(look, &scene.light);
            let is_plain = !material.has_detail() && !material.is_shaped();
            for particle in player.particles(index).filter(|particle| particle.color.a > 0.0 && particle.size > 0.0) {
                let footprint = projector.particle(&particle, look);
                if footprint.depth <= 0.0 || !projector.reaches(footprint.centre, footprint.length / 2.0) {
                    continue;
                }
                let is_tiny = footprint.width < 1.0;
                if !is_plain {
                    causes.tiny_quads += usize::from(is_tiny);
                    continue;
                }
                let by_depth = projector.point_width(&particle, look, footprint.depth).unwrap_or(footprint.width);
                causes.tiny_points += usize::from(is_tiny);
                causes.by_depth += usize::from(driver.attenuate_by_depth && by_depth - footprint.width > NOTICEABLE);
                causes.vanished += usize::from(driver.vanish_at_edge && !projector.reaches(footprint.centre, 0.0));
                causes.too_wide += usize::from(footprint.width > f64::from(largest_point));
            }
        }
        Ok(causes)
    }

    /// Describes the causes that apply to the fixed pipeline in `mode`.
    pub fn in_mode(&self, mode: Mode) -> Vec<String> {
        let Self { tiny_points, by_depth, vanished, too_wide, largest_point, .. } = *self;
        let tiny_quads = self.tiny_quads + if mode == Mode::Sprite { 0 } else { tiny_points };
        let mut causes = Vec::new();
        if self.loses_precision {
            causes.push(
                "the period's: the fixed pipeline rounds each particle to 8 bits, and this scene needs high \
                 precision (the first PSNR has both rounding)"
                    .into(),
            );
        }
        let mut add = |count: usize, whose: &str, what: &str| {
            causes.extend((count > 0).then(|| format!("{whose}: {what} ({count} here)")));
        };
        add(tiny_quads, "the period's", "a quad that is narrower than a pixel gets a whole pixel's light, or none");
        if mode == Mode::Sprite {
            add(tiny_points, "the period's", "a point that is narrower than a pixel is a whole, bright pixel");
            add(vanished, "the period's", "a point vanishes whole when its centre leaves the view");
            add(by_depth, "the driver's", "it attenuates by depth, not distance, so points off the axis are too wide");
            add(too_wide, "the driver's", &format!("points stop growing at its limit of {largest_point} pixels"));
        }
        causes
    }
}
