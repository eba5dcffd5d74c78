//! Draws a scene: its objects, and then its systems in the order of the file.

use super::Player;
use crate::draw::material::Material;
use crate::draw::vertex::Vertex;
use crate::gl::Destination;
use crate::render::pass::{Particles, Pass};
use crate::{DrawReport, Precision, Renderer, Result, View};

impl Player {
    /// Draws the scene over what the bound framebuffer holds, and leaves the OpenGL state as it was.
    ///
    /// # Errors
    /// If the view's matrices are not finite or cannot be inverted, if the renderer's context is not current or is not
    /// the one that [`use_gpu`](Self::use_gpu) had, or if the driver runs out of room.
    pub fn draw(&self, renderer: &mut Renderer, view: &View) -> Result<DrawReport> {
        let destination = Destination::query(&renderer.gl)?;
        self.require_gpu_context()?;
        self.draw_to(renderer, view, destination)
    }

    pub(crate) fn draw_to(&self, renderer: &mut Renderer, view: &View, destination: Destination) -> Result<DrawReport> {
        let mut pass = Pass::begin(renderer, view, destination)?;
        for (object, owner) in self.effect.scene.objects.iter().zip(&self.owners) {
            if let Some(mesh) = &object.mesh {
                pass.objects(mesh, &[Vertex::of_object(object, owner.pose(self.now.max(0)).cast())])?;
            }
        }
        if self.effect.scene.precision == Precision::High {
            pass.use_high_precision()?;
        }
        for (index, system) in self.systems.iter().enumerate() {
            let material = Material::of(&system.settings().look);
            match self.gpu_pool(index) {
                Some(pool) if pass.draws_residents() && self.cpu_reason(index).is_none() => {
                    pass.draw(&material, Particles::Resident(pool, &system.source))?;
                }
                _ => pass.draw(&material, Particles::Pool(self.fetch(index).as_ref().unwrap_or(system).view()))?,
            }
        }
        pass.end()
    }
}
