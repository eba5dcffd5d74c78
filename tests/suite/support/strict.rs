//! Makes llvmpipe as strict as other drivers may be, by standing in for a few of its functions.
#![allow(unsafe_code)]

use super::gl::Host;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_void};

thread_local! {
    static DRIVER: RefCell<HashMap<CString, *const c_void>> = RefCell::default();
    static IS_DRAW_PENDING: Cell<bool> = const { Cell::new(false) };
    /// What the calls on this thread have done that a driver need not put up with.
    pub static OFFENCES: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
    /// How many compute shaders [`pose_as_a_card`] has seen started on this thread.
    pub static DISPATCHES: Cell<usize> = const { Cell::new(0) };
    /// The integers that have been asked of the driver on this thread.
    pub static QUERIES: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// Calls the driver's own function, each of whose arguments must be of the C type.
macro_rules! driver {
    ($name:literal($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {
        unsafe {
            let address = DRIVER.with_borrow(|functions| functions[$name]);
            std::mem::transmute::<*const c_void, unsafe extern "system" fn($($type),*) $(-> $result)?>(address)($($argument),*)
        }
    };
}

/// Stands in for the driver's name alone, so that gnist takes it for a graphics card's.
pub fn pose_as_a_card(name: &CStr, function: *const c_void) -> *const c_void {
    DRIVER.with_borrow_mut(|functions| functions.insert(name.into(), function));
    match name.to_bytes() {
        b"glGetString" => get_string as _,
        b"glDispatchCompute" => dispatch as _,
        _ => function,
    }
}

pub fn interpose(name: &CStr, function: *const c_void) -> *const c_void {
    DRIVER.with_borrow_mut(|functions| functions.insert(name.into(), function));
    match name.to_bytes() {
        b"glGetIntegerv" => get_integer as _,
        b"glDrawArraysInstanced" => draw_instanced as _,
        b"glDrawArraysIndirect" => draw_indirect as _,
        b"glMemoryBarrier" => memory_barrier as _,
        b"glDispatchComputeIndirect" => dispatch_indirect as _,
        _ => function,
    }
}

/// glow has no `glClipControl`.
pub fn clip_control(host: &Host, origin: u32, depth: u32) {
    interpose(c"glClipControl", host.function(c"glClipControl"));
    driver!(c"glClipControl"(origin => u32, depth => u32));
}

/// Whether each channel of one draw buffer is written. glow cannot ask.
pub fn color_mask(draw_buffer: u32) -> [u8; 4] {
    let mut mask = [0; 4];
    driver!(c"glGetBooleani_v"(glow::COLOR_WRITEMASK => u32, draw_buffer => u32, mask.as_mut_ptr() => *mut u8));
    mask
}

fn offend(offence: &'static str) {
    OFFENCES.with_borrow_mut(|offences| offences.push(offence));
}

/// Names no profile, as a context does that was made without asking for a version.
extern "system" fn get_integer(name: u32, values: *mut i32) {
    QUERIES.with_borrow_mut(|queries| queries.push(name));
    match name {
        glow::CONTEXT_PROFILE_MASK => unsafe { values.write(0) },
        _ => driver!(c"glGetIntegerv"(name => u32, values => *mut i32)),
    }
}

extern "system" fn get_string(name: u32) -> *const c_char {
    match name {
        glow::RENDERER => c"A card".as_ptr(),
        _ => driver!(c"glGetString"(name => u32) -> *const c_char),
    }
}

extern "system" fn dispatch(x: u32, y: u32, z: u32) {
    DISPATCHES.set(DISPATCHES.get() + 1);
    driver!(c"glDispatchCompute"(x => u32, y => u32, z => u32));
}

fn require_attribute_0() {
    let mut is_enabled = 0;
    driver!(c"glGetVertexAttribiv"(0 => u32, glow::VERTEX_ATTRIB_ARRAY_ENABLED => u32, &mut is_enabled => *mut i32));
    if is_enabled == 0 {
        offend("a draw with attribute 0 disabled");
    }
}

extern "system" fn draw_instanced(mode: u32, first: i32, count: i32, instances: i32) {
    require_attribute_0();
    driver!(c"glDrawArraysInstanced"(mode => u32, first => i32, count => i32, instances => i32));
}

extern "system" fn draw_indirect(mode: u32, offset: usize) {
    require_attribute_0();
    IS_DRAW_PENDING.set(true);
    driver!(c"glDrawArraysIndirect"(mode => u32, offset => usize));
}

extern "system" fn memory_barrier(bits: u32) {
    IS_DRAW_PENDING.set(IS_DRAW_PENDING.get() && bits & glow::SHADER_STORAGE_BARRIER_BIT == 0);
    driver!(c"glMemoryBarrier"(bits => u32));
}

extern "system" fn dispatch_indirect(offset: isize) {
    if IS_DRAW_PENDING.get() {
        offend("a dispatch that may overwrite what a draw still reads");
    }
    driver!(c"glDispatchComputeIndirect"(offset => isize));
}
