//! Buffers. They are edited through the copy targets, which no draw depends on.

use super::Gl;
use crate::{Error, Result};
use bytemuck::Pod;
use glow::{COPY_READ_BUFFER, COPY_WRITE_BUFFER, HasContext};
use std::ops::Range;

/// Who writes a buffer, and who reads it.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(crate) enum Usage {
    UploadedOnce = glow::STATIC_DRAW,
    UploadedOften = glow::STREAM_DRAW,
    StaysOnGpu = glow::DYNAMIC_COPY,
    ReadBack = glow::STREAM_READ,
}

pub(crate) struct Buffer {
    pub(super) gl: Gl,
    pub(super) name: glow::Buffer,
    bytes: usize,
}

impl Buffer {
    /// A buffer whose contents are not yet defined.
    pub fn new(gl: &Gl, bytes: usize, usage: Usage) -> Result<Self> {
        let buffer = Self { gl: gl.clone(), name: unsafe { gl.create_buffer() }.map_err(Error::opengl)?, bytes };
        buffer.bind(COPY_WRITE_BUFFER);
        unsafe { gl.buffer_data_size(COPY_WRITE_BUFFER, i32::try_from(bytes).unwrap_or(0), usage as u32) };
        if unsafe { gl.get_buffer_parameter_i32(COPY_WRITE_BUFFER, glow::BUFFER_SIZE) } as usize != bytes {
            return Err(Error::opengl(format!("the OpenGL driver has no room for a buffer of {} MiB", bytes >> 20)));
        }
        Ok(buffer)
    }

    pub fn holding<T: Pod>(gl: &Gl, data: &[T], usage: Usage) -> Result<Self> {
        let buffer = Self::new(gl, size_of_val(data).max(16), usage)?;
        buffer.write(0, data);
        Ok(buffer)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn bind(&self, target: u32) {
        unsafe { self.gl.bind_buffer(target, Some(self.name)) };
    }

    pub fn write<T: Pod>(&self, offset: usize, data: &[T]) {
        self.bind(COPY_WRITE_BUFFER);
        unsafe { self.gl.buffer_sub_data_u8_slice(COPY_WRITE_BUFFER, offset as i32, bytemuck::cast_slice(data)) };
    }

    /// Waits for whatever is writing it.
    pub fn read<T: Pod>(&self, offset: usize, out: &mut [T]) {
        self.bind(COPY_READ_BUFFER);
        unsafe { self.gl.get_buffer_sub_data(COPY_READ_BUFFER, offset as i32, bytemuck::cast_slice_mut(out)) };
    }

    /// The same, by way of a staging buffer. A driver may move a buffer that is read directly out of the card's memory.
    pub fn read_staged<T: Pod>(&self, offset: usize, out: &mut [T]) {
        match Self::new(&self.gl, size_of_val(out), Usage::ReadBack) {
            Ok(staging) => {
                staging.copy(self, offset..offset + staging.bytes, 0);
                staging.read(0, out);
            }
            Err(_no_room) => self.read(offset, out),
        }
    }

    pub fn copy_from(&self, source: &Self) {
        self.copy_range_from(0..self.bytes, source);
    }

    /// Fills these `bytes` from the start of `source`, which is repeated if it is shorter.
    pub fn copy_range_from(&self, bytes: Range<usize>, source: &Self) {
        for offset in bytes.clone().step_by(source.bytes) {
            self.copy(source, 0..source.bytes.min(bytes.end - offset), offset);
        }
    }

    fn copy(&self, source: &Self, bytes: Range<usize>, offset: usize) {
        source.bind(COPY_READ_BUFFER);
        self.bind(COPY_WRITE_BUFFER);
        let [from, to, length] = [bytes.start, offset, bytes.len()].map(|number| number as i32);
        unsafe { self.gl.copy_buffer_sub_data(COPY_READ_BUFFER, COPY_WRITE_BUFFER, from, to, length) };
    }

    /// Gives it to shaders as the storage block at `binding`.
    pub fn bind_storage(&self, binding: u32) {
        unsafe { self.gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, binding, Some(self.name)) };
    }

    /// The same, for only these `bytes` of it.
    pub fn bind_storage_range(&self, binding: u32, bytes: Range<usize>) {
        let start = bytes.start as i32;
        let length = bytes.len() as i32;
        unsafe { self.gl.bind_buffer_range(glow::SHADER_STORAGE_BUFFER, binding, Some(self.name), start, length) };
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        unsafe { self.gl.delete_buffer(self.name) };
    }
}
