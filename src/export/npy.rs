//! Float32 arrays in NumPy's NPY format, version 1.0, streamed in C order.
//!
//! The header is written here because a stopped run must shorten the first axis afterwards, which the NPY
//! crates offer only for arrays of one axis.

use std::io::{self, Seek, Write};

/// A multiple of 64, as the format asks, with room for any shape written here.
const HEADER_LENGTH: usize = 128;

/// Starts an array of that shape.
pub(crate) fn write_header(out: &mut dyn Write, shape: &[u64]) -> io::Result<()> {
    let axes: Vec<String> = shape.iter().map(|length| format!("{length},")).collect();
    let dictionary = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}), }}", axes.join(" "));
    let magic = b"\x93NUMPY\x01\x00";
    let room = HEADER_LENGTH - magic.len() - size_of::<u16>();
    out.write_all(magic)?;
    out.write_all(&(room as u16).to_le_bytes())?;
    writeln!(out, "{dictionary:<width$}", width = room - 1)
}

/// Gives a finished array another shape.
pub(crate) fn rewrite_header(out: &mut (impl Write + Seek), shape: &[u64]) -> io::Result<()> {
    out.rewind()?;
    write_header(out, shape)
}

/// Appends numbers to the array.
pub(crate) fn write_floats(out: &mut dyn Write, floats: &[f32]) -> io::Result<()> {
    floats.iter().try_for_each(|float| out.write_all(&float.to_le_bytes()))
}
