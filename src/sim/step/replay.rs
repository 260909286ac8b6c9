//! Playing back, step by step, the numbers in a buffer that change with time.
//!
//! The CPU works out the buffer's bytes for each step of a batch. Only the words that change are uploaded, once, and a
//! kernel moves on through them, so the batch stays one compute pass.

use std::collections::BTreeSet;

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
    /// What the buffer was made with.
    made: Vec<u32>,
    /// The words that have differed from that. A kernel may keep something else in the others.
    changing: BTreeSet<usize>,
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
            made: bytemuck::pod_collect_to_vec(bytes),
            changing: BTreeSet::new(),
            capacity: capacity as u32,
        })
    }

    /// Uploads the buffer's bytes for each of the next steps.
    pub fn record_upload(&mut self, steps: &[&[u8]], commands: &mut CommandList) {
        let steps: Vec<Vec<u32>> = steps.iter().map(|bytes| bytemuck::pod_collect_to_vec(bytes)).collect();
        for words in &steps {
            self.changing.extend((0..words.len()).filter(|&at| words[at] != self.made[at]));
        }
        let count = self.changing.len();
        let mut upload = Vec::from_iter([count].iter().chain(&self.changing).map(|&word| word as u32));
        upload.resize(1 + 2 * count, 0);
        upload.extend(steps.iter().flat_map(|words| self.changing.iter().map(|&at| words[at])));
        commands.write(&self.changes, 0, bytemuck::cast_slice(&upload));
        self.dispatch.groups = Groups::threads(count as u32);
    }

    pub fn record_step(&self, commands: &mut CommandList) {
        commands.run(&self.dispatch);
    }
}
