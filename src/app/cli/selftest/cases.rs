//! The small scenes that each path must draw. Each tries one thing, with particles both narrow enough for splats and
//! wider.

use super::bounds::Texels;
use crate::asset::{MeshData, MeshVertex};
use crate::render::{Mode, Pipeline, Style};
use crate::{Mesh, Result, Scene, Texture};
use image::{Rgba, RgbaImage};
use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

/// A texture in which any flip or turn shows.
const FOUR_COLORS: Texels = [[255, 30, 0, 255], [0, 255, 30, 255], [30, 0, 255, 255], [255, 255, 255, 160]];
const OTHER_COLORS: Texels = [[0, 255, 255, 255], [255, 0, 255, 255], [255, 255, 0, 255], [40, 40, 40, 255]];
/// The one pixel of a lit case's normal map.
pub const NORMAL: [u8; 4] = [204, 128, 230, 255];
pub const WHITE: Texels = [[255; 4]; 4];

/// What a case's particles show.
#[derive(Clone, Copy, PartialEq)]
pub enum CaseTexture {
    FourColors,
    TwoFrames,
    White,
    /// Black and white pixels in turn, which are one grey in every mipmap.
    Chequers,
    /// A square mesh that faces +z.
    Plate,
}

/// The fixed pipeline keeps the period's artefacts, so it is not held to the cases that show them.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    All,
    NotFixedPoints,
    NotFixed,
}

pub struct TestCase {
    pub name: &'static str,
    pub texture: CaseTexture,
    scope: Scope,
    /// Keys of the scene, and of its one system.
    scene: &'static str,
    system: &'static str,
}

/// What every case's system starts from.
const COMMON: &str = "
[[system]]
emitter = { release = 60, life = 9, shape = { kind = 'sphere', radius = 3 } }
look = { size = 0.33, size_noise = 0.5, color = [0.8, 0.8, 0.8, 0.7], color_noise = 0.2 }
[[system]]
like = 'system-1'";
const OBLIQUE: &str = "camera = { eye = [5, 4, 7.7], fov = 50 }";
/// A camera so far away that distance and depth are nearly equal. Its elevation is that of one of an impostor's
/// pictures.
const DISTANT: &str = "camera = { eye = [0, 19.509, 98.079], fov = 4 }";

/// In its picture, a quad that leans back is still a rectangle.
const ORTHOGRAPHIC: &str = "camera = { eye = [0, 6, 8], projection = 'orthographic' }";
const WALL: &str = "camera.fov = 50\nobject = [{ name = 'wall', mesh = 'ball', size = 2.4, color = '#806040' }]";

const fn case(name: &'static str, system: &'static str) -> TestCase {
    TestCase { name, texture: CaseTexture::FourColors, scope: Scope::All, scene: OBLIQUE, system }
}

pub const CASES: [TestCase; 24] = [
    case("plain", ""),
    TestCase {
        scene: DISTANT,
        ..case(
            "attenuated",
            "emitter.shape = { kind = 'box', min = [-3, -3, -40], max = [3, 3, 5], rotation = [-11.25, 0, 0] }
             look = { point_size = 90, attenuation = [1, 0.01, 0.0003], max_point_size = 50 }",
        )
    },
    case("turned", "look.rotation_noise = 180"),
    case("oblong", "look = { aspect = 0.5, pivot = [0.5, -1], rotation_noise = 180 }"),
    // Their plane is that of the picture.
    case("flat", "look = { facing = 'fixed', axis = [5, 4, 7.7], rotation_noise = 180 }"),
    TestCase { scene: ORTHOGRAPHIC, ..case("leaning", "look = { facing = 'fixed', axis = [0, 0, 1], size = 0.5 }") },
    TestCase { scene: ORTHOGRAPHIC, ..case("upright", "look = { facing = 'axis', axis = [1, 2, 0], size = 0.5 }") },
    TestCase {
        scene: ORTHOGRAPHIC,
        ..case(
            "facing its velocity",
            "emitter = { velocity = [2, 0, 0], speed = 1, spread = 180 }\nlook = { facing = 'velocity', size = 0.5 }",
        )
    },
    TestCase { scope: Scope::NotFixed, ..case("lit", "look = { lit = true, rotation_noise = 180 }") },
    TestCase {
        scene: ORTHOGRAPHIC,
        ..case(
            "ribbon",
            "emitter = { release = 9, shape = { kind = 'line', min = [-4, -2, 0], max = [3, 3, 0], even = true } }
             look = { ribbon.per_release = true, size = 1, size_noise = 0, color_noise = 0 }",
        )
    },
    case("stretched", "emitter = { speed = 1.5, spread = 180 }\nlook.stretch = 0.6"),
    TestCase {
        texture: CaseTexture::TwoFrames,
        ..case("flipbook", "look.flipbook = { columns = 2, random_start = true }")
    },
    case("in depth order", "look = { blend = 'alpha', order = 'depth', size = 0.7 }"),
    TestCase { texture: CaseTexture::Chequers, ..case("minified", "") },
    TestCase { texture: CaseTexture::White, scope: Scope::NotFixed, ..case("under a pixel", "look.size = 0.025") },
    TestCase {
        scope: Scope::NotFixedPoints,
        ..case("over the edge", "emitter = { release = 300, shape.radius = 7 }\nlook.size = 0.5")
    },
    TestCase {
        scope: Scope::NotFixedPoints,
        ..case("very wide", "emitter.release = 8\nlook = { size = 30, size_noise = 0.95, color = '#ffffff24' }")
    },
    TestCase {
        scope: Scope::NotFixed,
        scene: "precision = 'high'",
        ..case(
            "faint",
            "emitter = { release = 400, shape.radius = 0 }\nlook = { size = 0.2, color = [1, 1, 1, 0.0015] }",
        )
    },
    TestCase { scene: WALL, ..case("behind a solid", "") },
    TestCase { scope: Scope::NotFixed, scene: WALL, ..case("soft", "look.soft = 2") },
    TestCase {
        texture: CaseTexture::Plate,
        scene: DISTANT,
        ..case("meshes", "emitter.velocity = [0.1, 0, 0]\nlook = { mesh = 'ball', size = 0.5, color = '#c0c0c0' }")
    },
    TestCase {
        texture: CaseTexture::Plate,
        scene: DISTANT,
        ..case(
            "impostors",
            "emitter = { release = 6, velocity = [0.1, 0, 0] }\nlook = { mesh = 'ball', billboards = true, size = 1 }",
        )
    },
    case(
        "forces",
        "emitter = { rate = 150, life = 0.4, speed = 2, spread = 60, shape.radius = 2 }
         [system.forces]
         gravity = [0, -4, 0]
         wind = [2, 0, 0]
         drag = 1
         turbulence.strength = 2
         vortex = [{ strength = 3 }]",
    ),
    case(
        "colliders",
        "emitter = { velocity = [0, -7, 0], shape.radius = 2 }\ncollider = [{ kind = 'plane', point = [0, -2.2, 0] }]",
    ),
];

impl TestCase {
    pub fn applies_to(&self, style: Style) -> bool {
        match self.scope {
            Scope::All => true,
            Scope::NotFixedPoints => style.pipeline != Pipeline::Fixed || style.mode != Mode::Sprite,
            Scope::NotFixed => style.pipeline != Pipeline::Fixed,
        }
    }

    pub fn scene(&self) -> Result<Scene> {
        let text = format!("format = 2\nbackground = '#102030'\n{}\n{COMMON}\n{}", self.scene, self.system);
        let mut scene = Scene::parse(&text, self.name)?;
        scene.systems.remove(0);
        let look = &mut scene.systems[0].look;
        look.texture = self.texture.texture();
        look.texture_mode = crate::TextureMode::Color;
        look.normal_map = look.lit.then(|| Texture::new("", RgbaImage::from_pixel(1, 1, Rgba(NORMAL))));
        let meshes = scene.objects.iter_mut().map(|object| &mut object.mesh).chain([&mut look.mesh]);
        meshes.flatten().for_each(|mesh| *mesh = plate());
        Ok(scene)
    }
}

impl CaseTexture {
    /// What a particle that shows `frame` must look like.
    pub fn texels(self, frame: u32) -> Texels {
        match self {
            Self::TwoFrames if frame == 1 => OTHER_COLORS,
            Self::FourColors | Self::TwoFrames => FOUR_COLORS,
            Self::White | Self::Plate => WHITE,
            Self::Chequers => [[128, 128, 128, 255]; 4],
        }
    }

    fn texture(self) -> Texture {
        let texel = |x: u32, y: u32| Rgba(self.texels(x / 2)[(2 * y + x % 2) as usize]);
        let chequer = |x: u32, y: u32| Rgba([[0, 0, 0, 255], [255; 4]][((x + y) % 2) as usize]);
        let picture = match self {
            Self::Chequers => RgbaImage::from_fn(128, 128, chequer),
            Self::TwoFrames => RgbaImage::from_fn(4, 2, texel),
            _ => RgbaImage::from_fn(2, 2, texel),
        };
        Texture::new("", picture)
    }
}

/// A square mesh. Its corners are 1 from its middle, as the farthest corners of every mesh are.
fn plate() -> Mesh {
    let corner = |[x, y]: [f32; 2]| MeshVertex {
        position: [x * FRAC_1_SQRT_2, y * FRAC_1_SQRT_2, 0.0],
        normal: [0.0, 0.0, 1.0],
        color: [1.0; 3],
    };
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner).into();
    Mesh { name: "plate".into(), data: Arc::new(MeshData::new(corners, Vec::new())) }
}
