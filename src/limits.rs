//! The most that gnist accepts of each thing. All are well above real use; docs/limits.md lists them for users.

/// Particles alive at once, in one system or in a whole scene.
pub const PARTICLES: u32 = 100_000_000;
/// Births a second in one system.
pub const BIRTH_RATE: f64 = 1e9;
/// Systems, objects or timed changes in one list.
pub const LIST: usize = 4096;
/// Colliders, vortices or attractors on one system. The shaders' arrays have this length.
pub const PARTS: usize = 16;
/// Keys of a curve, and colours of a palette. The shaders' arrays have this length.
pub const KEYS: usize = 16;
/// Points of an outline.
pub const POINTS: usize = 65_536;
/// Triangles of a mesh that is a collider, or an emitter's shape.
pub const TRIANGLES: usize = 1_000_000;
/// Points of a profile that is spun into a mesh.
pub const PROFILE: usize = 256;
/// Cells of a flipbook.
pub const CELLS: u32 = 2048;
/// Instances that a world makes room for on one request.
pub const RESERVED: usize = 100_000;
/// Colliders in a world.
pub const WORLD_COLLIDERS: usize = 1_000_000;
/// Events that one system reports in one update.
pub const EVENTS: usize = 4_000_000;
/// The clock, in seconds: 31 years.
pub const TIME: f64 = 1e9;
/// A scene file, in bytes.
pub const SCENE_BYTES: u64 = 4 << 20;
/// A picture's file, in bytes.
pub const PICTURE_BYTES: u64 = 512 << 20;
/// The width or height of a picture that is read or drawn, in pixels.
pub const PICTURE_SIDE: u32 = 16_384;
/// The area of such a picture, in pixels.
pub const PICTURE_PIXELS: u64 = 8192 * 8192;
/// A mesh's file, in bytes.
pub const MESH_BYTES: u64 = 32 << 20;
/// A mesh's file of materials, in bytes.
pub const MATERIAL_BYTES: u64 = 1 << 20;
/// Emitters in an imported effect, and pictures on one of them.
#[cfg(feature = "import")]
pub const IMPORTED_PARTS: usize = 256;
/// An embedded picture's file, or a binary property list, once it is unpacked, in bytes.
#[cfg(feature = "import")]
pub const UNPACKED_BYTES: u64 = 64 << 20;
/// How deep XML or a property list is nested.
#[cfg(feature = "import")]
pub const NESTING: usize = 32;
/// The longest animation that is exported, in seconds.
pub const EXPORT: f64 = 4.0 * 3600.0;
