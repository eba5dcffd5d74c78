//! Compiles the files in `shaders/`, each variant once, and sets their uniforms.

use super::{Buffer, Gl};
use crate::{Error, Result};
use glow::{HasContext, UniformLocation};
use nalgebra::{Matrix2, Matrix3, Matrix4};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

macro_rules! embed {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../shaders/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "backdrop.frag",
    "birth.comp",
    "blur.frag",
    "collide.glsl",
    "composite.frag",
    "build_vertices.comp",
    "curve.glsl",
    "depth.glsl",
    "depth_bytes.frag",
    "display.glsl",
    "edges.frag",
    "edges.vert",
    "enlarge.frag",
    "light.glsl",
    "field.glsl",
    "halo.glsl",
    "look.glsl",
    "material.glsl",
    "mesh.vert",
    "motion.glsl",
    "packed.glsl",
    "paint.glsl",
    "particle.frag",
    "plan.comp",
    "pool.glsl",
    "quad.vert",
    "random.glsl",
    "resolve.frag",
    "ribbon.vert",
    "screen.vert",
    "shape.glsl",
    "shrink.frag",
    "snap.glsl",
    "splat.comp",
    "splat.glsl",
    "split.frag",
    "sprite.vert",
    "stand_in.frag",
    "step.comp",
    "trim.glsl",
    "varyings.glsl",
    "vertex.glsl",
    "view.glsl",
];

const EMBEDDED_HEADER: &str = "#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
";

/// Which program to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShaderVariant {
    /// Their extensions give their stages.
    files: &'static [&'static str],
    needs_compute: bool,
    defines: [Option<&'static str>; 32],
}

impl ShaderVariant {
    /// A program in what GLSL 3.30 and GLSL ES 3.00 have in common.
    pub const fn drawing(files: &'static [&'static str]) -> Self {
        Self { files, needs_compute: false, defines: [None; 32] }
    }

    /// A vertex shader with `particle.frag`, in which the macro `kind` says what it draws.
    pub const fn of_particles(kind: &'static str, files: &'static [&'static str; 2]) -> Self {
        let mut variant = Self::drawing(files);
        variant.defines[0] = Some(kind);
        variant
    }

    /// A program in GLSL 4.30.
    pub const fn computing(files: &'static [&'static str]) -> Self {
        Self { needs_compute: true, ..Self::drawing(files) }
    }

    /// Defines the macro `name`, if `wanted`.
    pub fn with(mut self, name: &'static str, wanted: bool) -> Self {
        if wanted {
            *self.defines.iter_mut().find(|define| define.is_none()).expect("no shader has more switches") = Some(name);
        }
        self
    }

    fn source(&self, file: &str, is_embedded: bool) -> String {
        let mut source = String::from(match (self.needs_compute, is_embedded) {
            (true, _) => "#version 430 core\n",
            (false, false) => "#version 330 core\n",
            (false, true) => EMBEDDED_HEADER,
        });
        source.extend(self.defines.iter().flatten().map(|name| format!("#define {name}\n")));
        include(file, &mut source, &mut Vec::new());
        source
    }
}

/// Appends a file, and in place of each `#include` line the file that it names, once.
fn include(name: &str, source: &mut String, seen: &mut Vec<&str>) {
    let (name, text) = FILES.iter().find(|(file, _)| *file == name).expect("every shader is listed in FILES");
    if !seen.contains(name) {
        seen.push(name);
        for line in text.lines() {
            match line.strip_prefix("#include ") {
                Some(other) => include(other.trim().trim_matches('"'), source, seen),
                // Comments are left out, since GLSL 3.30 allows only ASCII, even in them.
                None => source.extend([line.split("//").next().unwrap_or_default(), "\n"]),
            }
        }
    }
}

/// The programs that have been needed so far.
pub(crate) struct Programs {
    gl: Gl,
    compiled: HashMap<ShaderVariant, Program>,
}

impl Programs {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), compiled: HashMap::new() }
    }

    /// Puts a program in use.
    pub fn activate(&mut self, variant: ShaderVariant) -> Result<&mut Program> {
        let program = match self.compiled.entry(variant) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Program::new(&self.gl, variant)?),
        };
        unsafe { self.gl.use_program(Some(program.name)) };
        Ok(program)
    }
}

pub(crate) struct Program {
    gl: Gl,
    name: glow::Program,
    locations: HashMap<&'static str, Option<UniformLocation>>,
}

impl Program {
    fn new(gl: &Gl, variant: ShaderVariant) -> Result<Self> {
        let program = Self {
            gl: gl.clone(),
            name: unsafe { gl.create_program() }.map_err(Error::opengl)?,
            locations: HashMap::new(),
        };
        let mut log = String::new();
        for file in variant.files {
            let stage = match file.rsplit('.').next() {
                Some("vert") => glow::VERTEX_SHADER,
                Some("frag") => glow::FRAGMENT_SHADER,
                _ => glow::COMPUTE_SHADER,
            };
            unsafe {
                let shader = gl.create_shader(stage).map_err(Error::opengl)?;
                gl.shader_source(shader, &variant.source(file, gl.driver.is_embedded));
                gl.compile_shader(shader);
                log += &gl.get_shader_info_log(shader);
                gl.attach_shader(program.name, shader);
                // It lives on for as long as it is attached.
                gl.delete_shader(shader);
            }
        }
        unsafe { gl.link_program(program.name) };
        if unsafe { !gl.get_program_link_status(program.name) } {
            log += &unsafe { gl.get_program_info_log(program.name) };
            return Err(Error::opengl(format!(
                "{} refused the shader {}: {log}",
                gl.driver.renderer,
                variant.files.join(" + ")
            )));
        }
        Ok(program)
    }

    /// Sets a uniform, if this variant has it.
    pub fn set(&mut self, name: &'static str, value: impl Uniform) -> &mut Self {
        let location =
            self.locations.entry(name).or_insert_with(|| unsafe { self.gl.get_uniform_location(self.name, name) });
        if let Some(location) = location {
            value.upload(&self.gl, location);
        }
        self
    }

    pub fn dispatch(&mut self, groups: usize) {
        unsafe { self.gl.dispatch_compute(groups as u32, 1, 1) };
    }

    /// Runs as many groups as a compute shader has written at the byte `offset` of `commands`.
    pub fn dispatch_indirect(&mut self, commands: &Buffer, offset: usize) {
        commands.bind(glow::DISPATCH_INDIRECT_BUFFER);
        unsafe { self.gl.dispatch_compute_indirect(offset as i32) };
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        unsafe { self.gl.delete_program(self.name) };
    }
}

pub(crate) trait Uniform {
    fn upload(self, gl: &Gl, location: &UniformLocation);
}

macro_rules! uniforms {
    ($($type:ty => |$value:ident| $method:ident($($argument:expr),*);)*) => {$(
        impl Uniform for $type {
            fn upload(self, gl: &Gl, location: &UniformLocation) {
                let $value = self;
                unsafe { gl.$method(Some(location), $($argument),*) };
            }
        }
    )*};
}

uniforms! {
    bool => |value| uniform_1_i32(value.into());
    i32 => |value| uniform_1_i32(value);
    u32 => |value| uniform_1_u32(value);
    f32 => |value| uniform_1_f32(value);
    [u32; 2] => |value| uniform_2_u32_slice(&value);
    [i32; 2] => |value| uniform_2_i32_slice(&value);
    [i32; 4] => |value| uniform_4_i32_slice(&value);
    [f32; 2] => |value| uniform_2_f32_slice(&value);
    [f32; 3] => |value| uniform_3_f32_slice(&value);
    [f32; 4] => |value| uniform_4_f32_slice(&value);
    &[[f32; 4]] => |value| uniform_4_f32_slice(value.as_flattened());
    Matrix2<f32> => |value| uniform_matrix_2_f32_slice(false, value.as_slice());
    Matrix3<f32> => |value| uniform_matrix_3_f32_slice(false, value.as_slice());
    Matrix4<f32> => |value| uniform_matrix_4_f32_slice(false, value.as_slice());
    // Both go as a uvec2, low word first.
    u64 => |value| uniform_2_u32(value as u32, (value >> 32) as u32);
    f64 => |value| uniform_2_u32(value.to_bits() as u32, (value.to_bits() >> 32) as u32);
}

#[cfg(all(test, feature = "app"))]
mod tests {
    use super::*;
    use std::collections::BTreeSet;
    use std::process::Command;

    /// Every file with a `main` is in one of these.
    const PROGRAMS: &[&[&str]] = &[
        &["sprite.vert", "particle.frag"],
        &["quad.vert", "particle.frag"],
        &["ribbon.vert", "particle.frag"],
        &["mesh.vert", "particle.frag"],
        &["screen.vert", "composite.frag"],
        &["screen.vert", "backdrop.frag"],
        &["screen.vert", "stand_in.frag"],
        &["screen.vert", "depth_bytes.frag"],
        &["edges.vert", "edges.frag"],
        &["screen.vert", "resolve.frag"],
        &["screen.vert", "split.frag"],
        &["screen.vert", "shrink.frag"],
        &["screen.vert", "blur.frag"],
        &["screen.vert", "enlarge.frag"],
        &["splat.comp"],
        &["build_vertices.comp"],
        &["step.comp"],
        &["plan.comp"],
        &["birth.comp"],
    ];

    const KINDS: [(&str, &str); 4] =
        [("sprite.vert", "SPRITE"), ("quad.vert", "QUAD"), ("ribbon.vert", "RIBBON"), ("mesh.vert", "MESH")];

    /// One for each combination of the macros that the files test. Of many macros, each pair, and all but each one.
    fn variants(files: &'static [&'static str]) -> Vec<ShaderVariant> {
        let source: String = files.iter().map(|file| ShaderVariant::drawing(files).source(file, false)).collect();
        let tests = source.leak().lines().filter(|line| line.starts_with("#if") || line.starts_with("#elif"));
        let words = tests.flat_map(|line| line.split(|letter: char| !letter.is_ascii_uppercase() && letter != '_'));
        let macros: BTreeSet<&str> =
            words.filter(|word| !word.is_empty() && KINDS.iter().all(|(_, kind)| kind != word)).collect();
        let has_storage = files.iter().any(|file| ShaderVariant::drawing(files).source(file, false).contains("std430"));
        let plain = if has_storage { ShaderVariant::computing(files) } else { ShaderVariant::drawing(files) };
        let plain = KINDS.iter().fold(plain, |variant, (file, kind)| variant.with(kind, files[0] == *file));
        let of_bits =
            |bits: u32| (0..).zip(&macros).fold(plain, |variant, (bit, name)| variant.with(name, bits >> bit & 1 == 1));
        let is_tried =
            |bits: &u32| macros.len() <= 6 || bits.count_ones() <= 2 || bits.count_ones() + 1 >= macros.len() as u32;
        (0..1 << macros.len()).filter(is_tried).map(of_bits).collect()
    }

    #[test]
    fn the_reference_compiler_links_every_variant_of_every_shader() {
        let mut stages = FILES.iter().map(|(name, _)| name).filter(|name| !name.ends_with(".glsl"));
        assert!(stages.all(|name| PROGRAMS.concat().contains(name)));
        let folder = tempfile::tempdir().unwrap();
        let all = PROGRAMS.iter().flat_map(|files| variants(files));
        // For OpenGL ES, it is enough to have seen each line.
        let is_for_es =
            |variant: &ShaderVariant| !variant.needs_compute && variant.defines.iter().flatten().count() != 3;
        let dialects = |variant: ShaderVariant| {
            [(variant, false)].into_iter().chain(is_for_es(&variant).then_some((variant, true)))
        };
        for (variant, is_embedded) in all.flat_map(dialects) {
            for file in variant.files {
                std::fs::write(folder.path().join(file), variant.source(file, is_embedded)).unwrap();
            }
            let output = Command::new("glslangValidator").arg("-l").args(variant.files).current_dir(&folder).output();
            let output = output.expect("glslangValidator is not installed; ./run test installs it");
            let log = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success() && !log.contains("WARNING"), "{variant:?}\n{log}");
        }
    }
}
