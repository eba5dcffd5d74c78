//! Effects, from files and from memory.

use super::{boxed, free, items, required, succeeds, text, write};
use crate::{Effect, SystemId};
use std::ffi::{CString, c_char, c_void};
use std::io::ErrorKind;

/// A scene that is ready to be spawned, any number of times and in any world.
pub struct gnist_effect(pub(super) Effect);

/// Gives the bytes of the file called `name` and sets `size`, or returns NULL. They must hold until it is next called, or
/// the effect has been loaded.
pub type gnist_loader =
    Option<unsafe extern "C" fn(context: *mut c_void, name: *const c_char, size: *mut usize) -> *const c_void>;

/// Opens a built-in scene, or a file: a scene, or a `.pex`, `.plist` or libGDX `.p` effect. A file's name has a dot or a slash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_effect_open(path_or_builtin_name: *const c_char) -> Option<Box<gnist_effect>> {
    boxed(|| {
        let name = unsafe { text(path_or_builtin_name, "path_or_builtin_name") }?;
        if crate::asset::is_path(name) { Effect::open(name) } else { Effect::builtin(name) }.map(gnist_effect)
    })
}

/// Reads such a file from memory. It can name only built-in textures and meshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_effect_from_memory(bytes: *const c_void, size: usize) -> Option<Box<gnist_effect>> {
    boxed(|| Effect::from_bytes(unsafe { items(bytes.cast(), size, "bytes") }?).map(gnist_effect))
}

/// Asks `loader` for the file called `name`, and for each that it names. `context` is handed on to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_effect_load(
    name: *const c_char,
    loader: gnist_loader,
    context: *mut c_void,
) -> Option<Box<gnist_effect>> {
    boxed(|| {
        let loader = required(loader, "loader")?;
        let load = |name: &str| {
            let mut size = 0;
            let bytes = unsafe { loader(context, CString::new(name)?.as_ptr(), &raw mut size) };
            let bytes = unsafe { items(bytes.cast::<u8>(), size, name) }.ok().filter(|_| !bytes.is_null());
            Ok(bytes.ok_or(ErrorKind::NotFound)?.to_vec())
        };
        Effect::load(unsafe { text(name, "name") }?, &load).map(gnist_effect)
    })
}

/// Sets `index` to the number by which events name the system called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gnist_effect_system_index(
    effect: Option<&gnist_effect>,
    name: *const c_char,
    index: *mut u32,
) -> bool {
    succeeds(|| {
        let found = unsafe { text(name, "name") }?.index_in(required(effect, "effect")?.0.scene())?;
        unsafe { write(index, found as u32, "index") }
    })
}

/// Its instances play on. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_effect_free(effect: Option<Box<gnist_effect>>) {
    free(effect);
}
