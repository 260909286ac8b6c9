//! Time samples, kept on disk until the file is put together.
//!
//! USD's text lists all samples of one attribute before the next attribute, but a simulation gives them frame by frame.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::syntax::{Usd, Value};

/// An attribute's samples go to the disk once they take this many bytes.
const CHUNK_BYTES: usize = 1 << 15;

/// The animated attributes of all prims.
pub(super) struct TimeSamples<Prim> {
    spool: File,
    prims: BTreeMap<Prim, Vec<Attribute>>,
}

struct Attribute {
    /// Its type and its name.
    declaration: String,
    /// The parts of the spool that hold its text, and the text that follows those.
    chunks: Vec<Range<u64>>,
    pending: Vec<u8>,
}

impl<Prim: Ord> TimeSamples<Prim> {
    pub fn new(spool: File) -> Self {
        Self { spool, prims: BTreeMap::new() }
    }

    /// `declaration` is the attribute's type and name, such as `point3f[] positions`.
    pub fn add(&mut self, prim: Prim, declaration: &str, frame: u64, value: impl Value) -> io::Result<()> {
        let attributes = self.prims.entry(prim).or_default();
        let index = attributes.iter().position(|it| it.declaration == declaration).unwrap_or_else(|| {
            attributes.push(Attribute { declaration: declaration.to_owned(), chunks: Vec::new(), pending: Vec::new() });
            attributes.len() - 1
        });
        let Attribute { chunks, pending, .. } = &mut attributes[index];
        writeln!(pending, "{frame}: {},", Usd(value))?;
        if pending.len() >= CHUNK_BYTES {
            let start = self.spool.seek(SeekFrom::End(0))?;
            chunks.push(start..start + pending.len() as u64);
            self.spool.write_all(&std::mem::take(pending))?;
        }
        Ok(())
    }

    /// Writes a prim's attributes.
    pub fn write(&mut self, out: &mut dyn Write, prim: Prim) -> io::Result<()> {
        for Attribute { declaration, chunks, pending } in self.prims.get(&prim).into_iter().flatten() {
            if declaration.contains(" primvars:") {
                writeln!(out, "{declaration} (interpolation = \"vertex\")")?;
            }
            writeln!(out, "{declaration}.timeSamples = {{")?;
            for chunk in chunks {
                self.spool.seek(SeekFrom::Start(chunk.start))?;
                io::copy(&mut (&self.spool).take(chunk.end - chunk.start), out)?;
            }
            out.write_all(pending)?;
            writeln!(out, "}}")?;
        }
        Ok(())
    }
}
