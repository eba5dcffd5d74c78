//! With `GNIST_GL_DEBUG` set, the driver reports every error in our calls, and any makes the program fail.

use crate::app::print_stderr;
use glow::HasContext;
use std::sync::atomic::{AtomicUsize, Ordering};

static ERRORS: AtomicUsize = AtomicUsize::new(0);

pub(super) fn is_wanted() -> bool {
    std::env::var_os("GNIST_GL_DEBUG").is_some()
}

pub(super) fn listen(gl: &mut glow::Context) {
    let report = |_source: u32, kind: u32, _id: u32, _severity: u32, message: &str| {
        if matches!(kind, glow::DEBUG_TYPE_ERROR | glow::DEBUG_TYPE_UNDEFINED_BEHAVIOR) {
            ERRORS.fetch_add(1, Ordering::Relaxed);
            print_stderr(format_args!("OpenGL error: {message}"));
        }
    };
    if is_wanted() && gl.supports_debug() {
        unsafe {
            gl.enable(glow::DEBUG_OUTPUT);
            gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
            gl.debug_message_callback(report);
        }
    }
}

pub(in crate::app) fn error_count() -> usize {
    ERRORS.load(Ordering::Relaxed)
}
