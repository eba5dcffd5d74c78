//! The OpenGL 1.x entry points that the tutorials call, which glow leaves out.

use super::Gl;
use super::state::POINT_SPRITE;
use glow::HasContext;
use nalgebra::Matrix4;
#[cfg(feature = "app")]
use std::ffi::{CStr, c_void};

pub(crate) const MODELVIEW: u32 = 0x1700;
pub(crate) const PROJECTION: u32 = 0x1701;
pub(crate) const QUADS: u32 = 0x0007;
pub(crate) const POINT_SIZE_MIN: u32 = 0x8126;
pub(crate) const POINT_SIZE_MAX: u32 = 0x8127;
const POINT_DISTANCE_ATTENUATION: u32 = 0x8129;
const MODELVIEW_MATRIX: u32 = 0x0ba6;
const TEXTURE_ENV: u32 = 0x2300;
const TEXTURE_ENV_MODE: u32 = 0x2200;
const MODULATE: i32 = 0x2100;
const COORD_REPLACE: u32 = 0x8862;
/// The current colour, the point parameters, the enables, the matrix mode and the texture environment.
const ATTRIBUTES: u32 = 0x0000_0001 | 0x0000_0002 | 0x0000_2000 | 0x0000_1000 | 0x0004_0000;

macro_rules! entry_points {
    ($($visibility:vis $name:ident = $symbol:literal ($($argument:ident: $type:ty),*);)*) => {
        pub(crate) struct Legacy {
            gl: Gl,
            $($name: unsafe extern "system" fn($($type),*),)*
        }

        impl Legacy {
            /// None unless the context is a compatibility one.
            ///
            /// # Safety
            /// `address` must return the context's function of the given name, or null.
            #[cfg(feature = "app")]
            pub unsafe fn load(gl: &Gl, address: impl Fn(&CStr) -> *const c_void) -> Option<Self> {
                let is_there = |address: &*const c_void| gl.driver.is_compatibility && !address.is_null();
                let find = |symbol: &CStr| Some(address(symbol)).filter(is_there);
                Some(Self {
                    gl: gl.clone(),
                    $($name: unsafe {
                        std::mem::transmute::<*const c_void, unsafe extern "system" fn($($type),*)>(find($symbol)?)
                    },)*
                })
            }

            $($visibility fn $name(&self, $($argument: $type),*) {
                unsafe { (self.$name)($($argument),*) }
            })*
        }
    };
}

entry_points! {
    pub begin = c"glBegin"(mode: u32);
    pub end = c"glEnd"();
    pub vertex = c"glVertex3f"(x: f32, y: f32, z: f32);
    pub color = c"glColor4f"(r: f32, g: f32, b: f32, a: f32);
    pub tex_coord = c"glTexCoord2f"(s: f32, t: f32);
    pub matrix_mode = c"glMatrixMode"(mode: u32);
    pub push_matrix = c"glPushMatrix"();
    pub pop_matrix = c"glPopMatrix"();
    pub load_matrix = c"glLoadMatrixf"(columns: &[[f32; 4]; 4]);
    pub mult_matrix = c"glMultMatrixf"(columns: &[[f32; 4]; 4]);
    pub translate = c"glTranslatef"(x: f32, y: f32, z: f32);
    pub rotate = c"glRotatef"(degrees: f32, x: f32, y: f32, z: f32);
    pub point_size = c"glPointSize"(pixels: f32);
    pub point_parameter = c"glPointParameterf"(name: u32, value: f32);
    point_parameters = c"glPointParameterfv"(name: u32, values: &[f32; 3]);
    tex_env = c"glTexEnvi"(target: u32, name: u32, value: i32);
    push_attrib = c"glPushAttrib"(groups: u32);
    pop_attrib = c"glPopAttrib"();
}

impl Legacy {
    /// Runs `draw` with no shader and with these matrices, and leaves none of the fixed pipeline's state behind.
    pub fn scope<R>(&self, modelview: &Matrix4<f32>, projection: &Matrix4<f32>, draw: impl FnOnce() -> R) -> R {
        unsafe { self.gl.use_program(None) };
        self.push_attrib(ATTRIBUTES);
        self.gl.shade_points(false);
        for (mode, matrix) in [(PROJECTION, projection), (MODELVIEW, modelview)] {
            self.matrix_mode(mode);
            self.push_matrix();
            self.load_matrix(matrix.as_ref());
        }
        let result = draw();
        for mode in [PROJECTION, MODELVIEW] {
            self.matrix_mode(mode);
            self.pop_matrix();
        }
        self.pop_attrib();
        result
    }

    /// Colours each fragment with the bound texture times the current colour.
    pub fn modulate(&self) {
        self.gl.switch(glow::TEXTURE_2D, true);
        self.tex_env(TEXTURE_ENV, TEXTURE_ENV_MODE, MODULATE);
    }

    /// Makes points into sprites, whose size falls with distance.
    pub fn point_sprites(&self, attenuation: [f32; 3]) {
        self.point_parameters(POINT_DISTANCE_ATTENUATION, &attenuation);
        self.gl.switch(POINT_SPRITE, true);
        self.tex_env(POINT_SPRITE, COORD_REPLACE, 1);
    }

    pub fn read_modelview(&self) -> Matrix4<f32> {
        let mut matrix = Matrix4::zeros();
        unsafe { self.gl.get_parameter_f32_slice(MODELVIEW_MATRIX, matrix.as_mut_slice()) };
        matrix
    }
}
