//! The library for C. cbindgen makes `gnist.h` of these files, so their docs are written for C.
//!
//! A pointer is a reference or a box in an `Option`, which C cannot tell apart. Every call goes through [`guarded`].
#![allow(unsafe_code, non_camel_case_types)]
#![expect(dead_code, reason = "the constants are for the header, and name places in the lists beside them")]

mod colliders;
mod draw_list;
mod drawing;
mod effect;
mod events;
mod instance;
mod world;

use crate::{Error, Result};
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did so, in UTF-8. It is never NULL, and holds until another call fails.
#[unsafe(no_mangle)]
pub extern "C" fn gnist_last_error() -> *const c_char {
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// What `call` gives, or else NULL, 0 or false.
fn guarded<T: Default>(call: impl FnOnce() -> Result<T>) -> T {
    let cause = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(value)) => return value,
        Ok(Err(error)) => error.to_string(),
        Err(_) => "gnist has a fault, which it has described on the standard error".into(),
    };
    _ = LAST_ERROR.try_with(|error| error.replace(CString::new(cause.replace('\0', " ")).unwrap_or_default()));
    T::default()
}

/// Whether `call` succeeds.
fn succeeds(call: impl FnOnce() -> Result<()>) -> bool {
    guarded(|| call().map(|()| true))
}

/// What `call` gives, for C to own.
fn boxed<T>(call: impl FnOnce() -> Result<T>) -> Option<Box<T>> {
    guarded(|| call().map(|value| Some(Box::new(value))))
}

fn free<T>(owned: Option<Box<T>>) {
    succeeds(|| {
        drop(owned);
        Ok(())
    });
}

fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Error::setting(name, "is NULL"))
}

/// # Safety
/// `pointer` must be null, or lead to bytes that end in a 0.
unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    let bytes = required((!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }), name)?;
    bytes.to_str().map_err(|_| Error::setting(name, "is not UTF-8"))
}

/// # Safety
/// `pointer` must be null, or lead to so many items.
unsafe fn items<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if count > isize::MAX as usize / size_of::<T>() => Err(Error::setting(name, "has an impossible length")),
        _ => required((!pointer.is_null()).then(|| unsafe { std::slice::from_raw_parts(pointer, count) }), name),
    }
}

/// # Safety
/// `pointer` must be null, or lead to room for a `T`, which need not hold one yet.
unsafe fn write<T>(pointer: *mut T, value: T, name: &str) -> Result<()> {
    required(std::ptr::NonNull::new(pointer), name).map(|pointer| unsafe { pointer.write(value) })
}

/// The one of `choices` that a constant stands for. C may pass any number, so no enum crosses over.
fn chosen<T: Copy>(choices: &[T], constant: u32, name: &str) -> Result<T> {
    let choice = choices.get(constant as usize).copied();
    choice.ok_or_else(|| Error::setting(name, format!("is {constant}, which is none of its constants")))
}

fn constant_of<T: PartialEq>(choices: &[T], choice: T) -> u32 {
    choices.iter().position(|other| *other == choice).expect("each choice has a constant") as u32
}
