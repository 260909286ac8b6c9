//! Playing back, step by step, the numbers in a buffer that change with time.
//!
//! The CPU works out the buffer's bytes for each step of a batch. Only the words that change are uploaded, once, and a
//! kernel moves on through them, so the batch stays one compute pass.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::gpu::{CommandList, Dispatch, Groups, Shader, allocate};
use crate::sim::state::builder::PassBuilder;

const MOST_BYTES: usize = 4 << 20;

pub(crate) fn shader() -> Shader {
    Shader::new("sim::replay")
}

pub(crate) struct Replay {
    changes: wgpu::Buffer,
    dispatch: Dispatch,
    /// What the buffer was last filled with.
    filled: Vec<u8>,
    /// For each word that has differed from that, its values in the steps to come. A kernel may keep something else in
    /// the other words.
    changing: BTreeMap<usize, Vec<u32>>,
    steps: usize,
    /// The steps that one upload holds.
    pub capacity: u32,
}

impl Replay {
    /// `buffer` holds `bytes`.
    pub fn new(builder: &mut PassBuilder<'_>, buffer: &wgpu::Buffer, bytes: &[u8]) -> Result<Self> {
        let capacity = (MOST_BYTES / bytes.len().max(1)).clamp(1, 1024);
        let room = 4 + (capacity + 2) * bytes.len();
        let changes = allocate(&builder.kernels.device, |allocator| allocator.storage("changes", room as u64))?;
        let own = [("changes", (&changes).into()), ("changed", buffer.into())];
        let dispatch = builder.dispatch(&shader(), "replay", &own, Groups::threads(0))?;
        Ok(Self {
            changes,
            dispatch,
            filled: bytes.to_vec(),
            changing: BTreeMap::new(),
            steps: 0,
            capacity: capacity as u32,
        })
    }

    /// Notes that the whole buffer has been written anew.
    pub fn refill(&mut self, bytes: Vec<u8>) {
        self.filled = bytes;
    }

    /// Adds the buffer's bytes in one more step.
    pub fn add_step(&mut self, bytes: &[u8]) {
        let (words, filled) = (bytes.as_chunks::<4>().0, self.filled.as_chunks::<4>().0);
        for at in (0..words.len()).filter(|&at| words[at] != filled[at]) {
            self.changing.entry(at).or_insert_with(|| vec![u32::from_le_bytes(filled[at]); self.steps]);
        }
        self.changing.iter_mut().for_each(|(&at, values)| values.push(u32::from_le_bytes(words[at])));
        self.steps += 1;
    }

    /// Uploads the steps that have been added.
    pub fn record_upload(&mut self, commands: &mut CommandList) {
        let count = self.changing.len();
        let mut upload = Vec::from_iter([&count].into_iter().chain(self.changing.keys()).map(|&word| word as u32));
        upload.resize(1 + 2 * count, 0);
        upload.extend(
            (0..std::mem::take(&mut self.steps))
                .flat_map(|step| self.changing.values().map(move |values| values[step])),
        );
        self.changing.values_mut().for_each(Vec::clear);
        commands.write(&self.changes, 0, bytemuck::cast_slice(&upload));
        self.dispatch.groups = Groups::threads(count as u32);
    }

    pub fn record_step(&self, commands: &mut CommandList) {
        commands.run(&self.dispatch);
    }
}
