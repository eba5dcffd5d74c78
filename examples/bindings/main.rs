//! Writes what other languages need beside the library. `./run c` and `./run web` call it.
//!
//! `bindings c HEADER` writes the C header. `bindings web WASM FOLDER` writes the package's code and types.

use std::error::Error;
use std::path::Path;

const PREAMBLE: &str =
    "/* gnist: an exact, fast particle system on plain OpenGL. This file is generated from the library's source.
 *
 * A call that fails returns NULL, 0 or false, and gnist_last_error says why. That is so for a NULL, for a handle whose
 * instance has ended and for a number that is not finite. Text is UTF-8. gnist keeps no pointer that it is given.
 * Any thread may use an object, but only one at a time unless it is const. */";

/// These types are the Rust library's own.
const RENAMED: [(&str, &str, &str); 4] = [
    ("draw/vertex.rs", "Vertex", "gnist_vertex"),
    ("draw/vertex.rs", "Surface", "gnist_surface"),
    ("draw/polygon.rs", "Corner", "gnist_corner"),
    ("asset/mesh.rs", "MeshVertex", "gnist_mesh_vertex"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["c", header] => write_header(header),
        ["web", wasm, folder] => {
            let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
            bindgen.input_path(wasm).web(true)?.typescript(true).omit_default_module_path(false);
            Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
        }
        _ => Err("give `c HEADER`, or `web WASM FOLDER`".into()),
    }
}

fn write_header(header: &str) -> Result<(), Box<dyn Error>> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut config = cbindgen::Config {
        language: cbindgen::Language::C,
        header: Some(PREAMBLE.into()),
        include_guard: Some("GNIST_H".into()),
        cpp_compat: true,
        usize_is_size_t: true,
        line_length: 120,
        tab_width: 4,
        documentation_style: cbindgen::DocumentationStyle::C99,
        ..cbindgen::Config::default()
    };
    config.export.rename = RENAMED.iter().map(|&(_, own, in_c)| (own.into(), in_c.into())).collect();
    let builder = cbindgen::Builder::new().with_config(config).with_src(source.join("c/mod.rs"));
    let builder = RENAMED.iter().fold(builder, |builder, (file, ..)| builder.with_src(source.join(file)));
    builder.generate()?.write_to_file(header);
    Ok(())
}
