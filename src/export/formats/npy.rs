//! Float32 arrays in NumPy's NPY format, version 1.0, streamed in C order.
//!
//! The header is written here because a stopped run must shorten the first axis afterwards, which the NPY
//! crates offer only for arrays of one axis.

use std::io::{self, Write};
use std::path::Path;

use crate::export::files::atomic_file::write_atomically;
use crate::{Error, Field, Result};

/// The format asks for a multiple of 64. This has room for any shape of a run's files, so a header can be rewritten.
const HEADER_LENGTH: usize = 128;
/// The most axes that every version of NumPy reads.
const MAX_AXES: usize = 32;

/// Writes a float32 array that `numpy.load` reads. In `values` the last index runs fastest.
pub fn write_npy(path: impl AsRef<Path>, shape: &[usize], values: &[f32]) -> Result<()> {
    if shape.len() > MAX_AXES {
        return Err(Error::input(format!("an array has at most {MAX_AXES} axes, not {}", shape.len())));
    }
    if shape.iter().try_fold(1usize, |product, &length| product.checked_mul(length)) != Some(values.len()) {
        return Err(Error::input(format!("{} values do not make an array of shape {shape:?}", values.len())));
    }
    write_atomically(path.as_ref(), |out| encode(out, shape, values))
}

/// Writes a scent's densities as an NPY array, indexed `[x, y]` or `[x, y, z]`.
pub fn write_field(path: impl AsRef<Path>, field: &Field) -> Result<()> {
    write_npy(path, &field.shape, &field.densities)
}

pub(crate) fn encode(out: &mut dyn Write, shape: &[usize], values: &[f32]) -> io::Result<()> {
    encode_header(out, &shape.iter().map(|&length| length as u64).collect::<Vec<_>>())?;
    encode_floats(out, values)
}

/// Starts an array of that shape.
pub(crate) fn encode_header(out: &mut dyn Write, shape: &[u64]) -> io::Result<()> {
    let axes: Vec<String> = shape.iter().map(|length| format!("{length},")).collect();
    let dictionary = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}), }}", axes.join(" "));
    let magic = b"\x93NUMPY\x01\x00";
    let prefix = magic.len() + size_of::<u16>();
    let room = (prefix + dictionary.len() + 1).next_multiple_of(HEADER_LENGTH) - prefix;
    out.write_all(magic)?;
    out.write_all(&(room as u16).to_le_bytes())?;
    writeln!(out, "{dictionary:<width$}", width = room - 1)
}

/// The length of the first axis, in a header that was written here.
pub(crate) fn first_length(header: &[u8]) -> Option<u64> {
    String::from_utf8_lossy(header).split_once("'shape': (")?.1.split_once(',')?.0.parse().ok()
}

/// Appends numbers to the array.
pub(crate) fn encode_floats(out: &mut dyn Write, floats: &[f32]) -> io::Result<()> {
    floats.iter().try_for_each(|float| out.write_all(&float.to_le_bytes()))
}
