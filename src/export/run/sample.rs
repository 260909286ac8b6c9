//! The kinds of series, and the bytes of their headers and samples.

use std::io::{self, BufRead, Read};

use glam::Vec3;

use crate::export::formats::cloud::Cloud;
use crate::export::formats::{npy, ply, table};
use crate::{Agent, Field, Metrics, Scenario};

/// Far more than a row of a series takes. It keeps a file of another kind from being read into memory.
const MAX_ROW_BYTES: u64 = 1 << 16;

/// One step, with the parts that the run's series need.
pub(super) struct Sample {
    pub step: u64,
    pub metrics: Vec<Metrics>,
    pub measures: Vec<Option<f32>>,
    pub agents: Vec<Agent>,
    pub cloud: Cloud,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Metrics {
        species: usize,
    },
    Measures {
        names: Vec<String>,
    },
    Trajectory {
        agents: u64,
        axes: u64,
    },
    Clouds,
    /// `place` is that of its densities in a [`Sample`].
    Field {
        scent: String,
        shape: Vec<u64>,
        place: usize,
    },
}

impl Format {
    /// What checkpoints call it, so it must not change.
    pub fn name(&self) -> String {
        match self {
            Self::Metrics { .. } => "metrics".to_owned(),
            Self::Measures { .. } => "measures".to_owned(),
            Self::Trajectory { .. } => "trajectory".to_owned(),
            Self::Clouds => "ply".to_owned(),
            Self::Field { scent, .. } => format!("field.{scent}"),
        }
    }

    /// The start of a file of that many samples. Its length does not depend on their number.
    pub fn header(&self, samples: u64) -> Vec<u8> {
        in_memory(|out| match self {
            Self::Metrics { .. } => table::encode_metrics_header(out),
            Self::Measures { names } => table::encode_measures_header(out, names),
            Self::Trajectory { agents, axes } => npy::encode_header(out, &[samples, *agents, *axes]),
            Self::Field { shape, .. } => npy::encode_header(out, &[&[samples], &shape[..]].concat()),
            Self::Clouds => Ok(()),
        })
    }

    pub fn encode(&self, scenario: &Scenario, sample: &Sample) -> Vec<u8> {
        let Sample { step, metrics, measures, agents, cloud, fields } = sample;
        in_memory(|out| match self {
            Self::Metrics { .. } => table::encode_metrics(out, scenario, metrics),
            Self::Measures { .. } => table::encode_measures(out, scenario, *step, measures),
            Self::Trajectory { .. } => {
                let mut positions = agents.iter().map(|agent| if agent.alive { agent.position } else { Vec3::NAN });
                positions.try_for_each(|position| npy::encode_floats(out, &scenario.world.to_scenario(position)))
            }
            Self::Clouds => ply::encode(out, scenario, *step, &cloud.agents, &cloud.properties),
            Self::Field { place, .. } => npy::encode_floats(out, &fields[*place].densities),
        })
    }

    /// Reads a header, and says whether it is this format's, for any number of samples.
    pub fn skip_header(&self, file: &mut impl Read) -> io::Result<bool> {
        let mut header = self.header(0);
        file.read_exact(&mut header)?;
        Ok(header == self.header(npy::first_length(&header).unwrap_or_default()))
    }

    /// Reads the bytes of the next sample. A file that ends within it gives `UnexpectedEof`.
    pub fn read(&self, file: &mut impl BufRead) -> io::Result<Vec<u8>> {
        let mut sample = Vec::new();
        let is_whole = match self {
            Self::Metrics { species } => read_rows(file, *species, &mut sample)?,
            Self::Measures { .. } => read_rows(file, 1, &mut sample)?,
            Self::Trajectory { agents, axes } => read_floats(file, agents * axes, &mut sample)?,
            Self::Field { shape, .. } => read_floats(file, shape.iter().product(), &mut sample)?,
            Self::Clouds => file.read_to_end(&mut sample)? > 0,
        };
        if is_whole { Ok(sample) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}

/// Reads that many lines, and says whether they were all whole.
fn read_rows(file: &mut impl BufRead, count: usize, bytes: &mut Vec<u8>) -> io::Result<bool> {
    for _ in 0..count {
        if file.take(MAX_ROW_BYTES).read_until(b'\n', bytes)? == 0 || !bytes.ends_with(b"\n") {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Reads that many floats, and says whether they were all there.
fn read_floats(file: &mut impl Read, count: u64, bytes: &mut Vec<u8>) -> io::Result<bool> {
    let length = count * size_of::<f32>() as u64;
    Ok(file.take(length).read_to_end(bytes)? as u64 == length)
}

fn in_memory(encode: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    let _ = encode(&mut bytes);
    bytes
}
