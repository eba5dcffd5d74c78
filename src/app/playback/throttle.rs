//! Keeps every frame short enough for keys to be answered, by drawing only some of the particles of a scene that is too
//! heavy. A draw cannot be interrupted, so its time is estimated beforehand.

use crate::app::export::Size;
use crate::draw::evaluate::EvaluatedBlock;
use crate::draw::material::PointSize;
use crate::draw::view::ViewConstants;
use crate::gl::Driver;
use crate::render::{Mode, Pipeline, Style};
use crate::sim::simd;
use crate::{Camera, Look, ParticleSystem, Player, Result, View};

/// In seconds. With the step, a key then waits half a second at most, and its effect shows within a whole one.
const LONGEST_DRAW: f64 = 0.35;
/// A draw that should take this long is waited for and timed, to correct the estimates.
const TIMED_DRAW: f64 = 0.04;
/// By how much one draw may change the estimates. It may have been slow for another reason, such as a new shader.
const MOST_CORRECTION: f64 = 1.5;
/// How many blocks of each system are sampled.
const SAMPLED_BLOCKS: usize = 8;
const MOST_HALVINGS: u32 = 24;

/// Nanoseconds, roughly: for llvmpipe on two cores, and for a modest graphics card.
#[derive(Clone, Copy)]
struct DrawCosts {
    pixel: f64,
    particle: f64,
    /// For each corner of a mesh.
    corner: f64,
}

impl DrawCosts {
    fn of(driver: &Driver, style: Style) -> Self {
        let [software, card] = match (style.pipeline, style.mode) {
            (Pipeline::Fixed, Mode::Quad) => [8000.0, 500.0],
            (Pipeline::Fixed, _) => [450.0, 50.0],
            (_, Mode::Quad) => [1000.0, 10.0],
            (_, Mode::Splat) if style.splats_on_cpu(driver) => [40.0, 20.0],
            (_, Mode::Splat) => [250.0, 1.0],
            (_, Mode::Sprite) => [400.0, 5.0],
        };
        match driver.is_software() {
            true => Self { pixel: 10.0, particle: software, corner: 80.0 },
            false => Self { pixel: 0.2, particle: card, corner: 1.0 },
        }
    }
}

pub struct Throttle {
    /// One particle in 2 to the power of this is drawn.
    pub halvings: u32,
    /// In seconds, for drawing all of them.
    estimate: f64,
    /// Measured draw times over estimated ones.
    correction: f64,
}

impl Throttle {
    pub fn new() -> Self {
        Self { halvings: 0, estimate: 0.0, correction: 1.0 }
    }

    /// Chooses the halvings for drawing the present moment in all of `styles`.
    pub fn plan(
        &mut self,
        player: &Player,
        camera: &Camera,
        size: Size,
        driver: &Driver,
        styles: impl Iterator<Item = Style> + Clone,
    ) -> Result<()> {
        let view = ViewConstants::new(&View::from_camera(camera, size.aspect()), size.height as i32)?;
        self.estimate = 0.0;
        for (index, system) in player.systems.iter().enumerate() {
            let look = &system.settings().look;
            let count = player.gpu_pool(index).map_or(system.active_count(), |pool| pool.count());
            let area = if count == 0 { 0.0 } else { mean_area(system, &view, camera, size) };
            let each: f64 = styles.clone().map(|style| cost(look, area, DrawCosts::of(driver, style))).sum();
            self.estimate += count as f64 * each * 1e-9;
        }
        self.choose_halvings();
        Ok(())
    }

    /// More is drawn again only when there is time to spare, so that the picture does not flicker between two counts.
    fn choose_halvings(&mut self) {
        while self.halvings > 0 && 2.0 * self.expected() < 0.75 * LONGEST_DRAW {
            self.halvings -= 1;
        }
        while self.halvings < MOST_HALVINGS && self.expected() > LONGEST_DRAW {
            self.halvings += 1;
        }
    }

    /// In seconds, for the planned draw.
    pub fn expected(&self) -> f64 {
        self.correction * self.estimate / f64::from(1 << self.halvings)
    }

    pub fn wants_time(&self) -> bool {
        self.expected() > TIMED_DRAW
    }

    /// Takes the seconds that the planned draw took.
    pub fn learn(&mut self, seconds: f64) {
        self.correction *= (seconds / self.expected()).clamp(1.0 / MOST_CORRECTION, MOST_CORRECTION);
    }

    /// A note for the user, if not all particles are drawn.
    pub fn note(&self) -> Option<String> {
        (self.halvings > 0).then(|| format!("only 1 in {} particles is drawn", 1 << self.halvings))
    }
}

fn cost(look: &Look, area: f64, costs: DrawCosts) -> f64 {
    let corners = look.mesh.as_ref().filter(|_| look.is_solid()).map_or(0, |mesh| mesh.data.corners.len());
    costs.particle + area * costs.pixel + corners as f64 * costs.corner
}

/// The pixels that one of a system's particles covers, from a sample. Those on the GPU are taken to be as large as they
/// can be, at the camera's target.
fn mean_area(system: &ParticleSystem, view: &ViewConstants, camera: &Camera, size: Size) -> f64 {
    let point_size = PointSize::of(&system.settings().look);
    let covered = |place: crate::sim::Vec3, particle_size: f32, stretch: f32| {
        let clip = view.view_projection * place.push(1.0);
        let width = view.width(point_size, place, particle_size).max(0.0);
        let long = width + stretch * view.focal / clip.w;
        let seen = |centre: f32, side: u32| {
            let half = 0.5 * side as f32;
            ((centre * half + 0.5 * long).min(half) - (centre * half - 0.5 * long).max(-half)).max(0.0)
        };
        let bounded = seen(clip.x / clip.w, size.width) * seen(clip.y / clip.w, size.height);
        if clip.w > 0.0 { f64::from(bounded.min(width * long)) } else { 0.0 }
    };
    let is_stretched = system.settings().look.stretch > 0.0 && system.settings().look.mesh.is_none();
    let span = system.pool.lists.span();
    let mut evaluated = EvaluatedBlock::new();
    let mut areas = Vec::new();
    for block in (0..span).step_by(span.div_ceil(SAMPLED_BLOCKS).max(1)) {
        system.view().evaluate(block, view, &mut evaluated).for_each(|lane| {
            let stretch = if is_stretched { evaluated.detail[2][lane] } else { 0.0 };
            areas.push(covered(simd::get(&evaluated.motions.position, lane), evaluated.looks.size[lane], stretch));
        });
    }
    match areas.len() {
        0 => covered(camera.target.into(), system.state.largest_size(), 0.0),
        count => areas.iter().sum::<f64>() / count as f64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_area_is_that_of_the_part_in_the_picture() {
        let camera = Camera { eye: [0.0, 0.0, 10.0], target: [0.0; 3], fov: 90.0, ..Camera::default() };
        let size = Size { width: 200, height: 200 };
        let view = ViewConstants::new(&View::from_camera(&camera, 1.0), 200).unwrap();
        // A unit is 10 pixels.
        for (position, half_width, area) in [
            ([0.0; 3], 1.0, 400.0),
            ([10.0, 0.0, 0.0], 1.0, 200.0),
            ([0.0; 3], 99.0, 40_000.0),
            ([0.0, 0.0, 11.0], 1.0, 0.0),
        ] {
            let mut system = ParticleSystem::new();
            system
                .edit(|it| (it.emitter.position, it.look.size) = (position, crate::Curve::constant(half_width)))
                .unwrap();
            system.update(0.5).unwrap();
            assert!((mean_area(&system, &view, &camera, size) - area).abs() < 0.1, "{position:?}");
        }
    }

    #[test]
    fn it_halves_until_the_draw_fits_and_does_not_flicker() {
        let mut throttle = Throttle::new();
        let halvings = [0.3, 100.0, 0.4, 0.3, 0.4, 0.2].map(|estimate| {
            throttle.estimate = estimate;
            throttle.choose_halvings();
            throttle.halvings
        });
        assert_eq!(halvings, [0, 9, 1, 1, 1, 0]);
    }
}
