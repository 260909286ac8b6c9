//! Keeps many steps' samples on the GPU, so that the CPU can work on each of them without waiting for each.

use crate::error::Result;
use crate::gpu::{CommandList, Dispatch, Groups, Kernels, Readback, Region, Shader, allocate, kernel_shader};

const MOST_BYTES: u64 = 16 << 20;
const MOST_SAMPLES: u64 = 1024;

pub(crate) fn shader() -> Shader {
    kernel_shader("sim::sample_log")
}

/// A buffer that a sampled step fills.
pub(crate) struct Source<'a> {
    pub buffer: &'a wgpu::Buffer,
    /// The 32-bit words of each world.
    pub words: usize,
    /// Appends the numbers that one world's words stand for.
    pub decode: fn(&[u32], &mut Vec<f64>),
}

struct Ring {
    buffer: wgpu::Buffer,
    words: usize,
    decode: fn(&[u32], &mut Vec<f64>),
}

pub(crate) struct SampleLog {
    rings: Vec<Ring>,
    appending: Vec<Dispatch>,
    worlds: usize,
    capacity: u64,
    length: u64,
}

impl SampleLog {
    pub fn new(kernels: &mut Kernels, sources: &[Source<'_>], worlds: usize) -> Result<Self> {
        let bytes = |source: &Source<'_>| (source.words * worlds * 4) as u64;
        let capacity = (MOST_BYTES / sources.iter().map(bytes).sum::<u64>().max(1)).clamp(1, MOST_SAMPLES);
        let mut log = Self { rings: Vec::new(), appending: Vec::new(), worlds, capacity, length: 0 };
        for source in sources {
            let [places, ring] = allocate(&kernels.device, |allocator| {
                [1, capacity].map(|samples| allocator.storage("sample log", samples * bytes(source)))
            })?;
            let words = (source.words * worlds) as u32;
            let shape = kernels.constants("shape", bytemuck::cast_slice(&[words, capacity as u32]));
            let own = [("shape", &shape), ("latest", source.buffer), ("places", &places), ("ring", &ring)];
            let own = own.map(|(name, buffer)| (name, buffer.into()));
            log.appending.push(kernels.dispatch(&shader(), "log_sample", &own, Groups::threads(words))?);
            log.rings.push(Ring { buffer: ring, words: source.words, decode: source.decode });
        }
        Ok(log)
    }

    /// How many more samples fit before `take` must be called.
    pub fn room(&self) -> u64 {
        self.capacity - self.length
    }

    pub fn record(&mut self, commands: &mut CommandList) {
        commands.run_all(&self.appending);
        self.length += 1;
    }

    /// The numbers of each sample, world and source, in that order. Only the last call may find the log not yet full.
    pub fn take(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Readback<Vec<f64>> {
        let rows = std::mem::take(&mut self.length) as usize * self.worlds;
        let regions =
            Vec::from_iter(self.rings.iter().map(|it| Region::first(&it.buffer, (rows * it.words * 4) as u64)));
        let layouts = Vec::from_iter(self.rings.iter().map(|ring| (ring.words, ring.decode)));
        Readback::new(device, encoder, &regions, move |parts| {
            let parts: Vec<Vec<u32>> = parts.iter().map(|part| bytemuck::pod_collect_to_vec(part)).collect();
            let mut numbers = Vec::new();
            for row in 0..rows {
                for (part, &(words, decode)) in parts.iter().zip(&layouts) {
                    decode(&part[row * words..][..words], &mut numbers);
                }
            }
            numbers
        })
    }
}
