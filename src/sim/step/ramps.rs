//! Params that change with time.
//!
//! A run's kernels and cells are made for each such param's greatest value. For each step, the worlds are resolved again
//! with that step's values, so whatever follows from a param follows it as it would from a slider.

use std::rc::Rc;

use super::compiled_world::CompiledWorld;
use super::replay::Replay;
use super::table::table_bytes;
use crate::error::Result;
use crate::gpu::CommandList;
use crate::model::Model;
use crate::sim::scent::FieldPasses;
use crate::sim::search::Grids;
use crate::sim::state::builder::PassBuilder;

/// The worlds as they are during one step.
pub(crate) struct Moment {
    values: Vec<Vec<f64>>,
    pub models: Vec<Model>,
    /// For each of the replays.
    bytes: Vec<Vec<u8>>,
}

pub(crate) struct Ramps {
    grids: Grids,
    /// Of the table, and then of the scents' numbers.
    replays: Vec<Replay>,
}

impl Ramps {
    /// `None` if no param of any world has keyframes.
    pub fn new(
        builder: &mut PassBuilder<'_>,
        worlds: &[CompiledWorld],
        (table, grids): (&wgpu::Buffer, Grids),
        fields: &[FieldPasses],
    ) -> Result<Option<Self>> {
        if worlds.iter().all(|world| world.scenario.ramps.is_empty()) {
            return Ok(None);
        }
        let numbers = Vec::from_iter(worlds.iter().map(|world| &world.numbers[..]));
        let mut buffers = vec![(table, table_bytes(&builder.models, &numbers, &grids))];
        buffers.extend(fields.iter().flat_map(|field| field.numbers(&builder.models)));
        let replays =
            buffers.iter().map(|(buffer, bytes)| Replay::new(builder, buffer, bytes)).collect::<Result<_>>()?;
        Ok(Some(Self { grids, replays }))
    }

    /// The steps that one upload holds.
    pub fn capacity(&self) -> u32 {
        self.replays.iter().map(|replay| replay.capacity).min().unwrap_or(1)
    }

    /// Uploads the numbers of the steps that follow each of these counts of finished ones, and returns their worlds.
    pub fn record_upload(
        &mut self,
        worlds: &[CompiledWorld],
        fields: &[FieldPasses],
        finished: impl Iterator<Item = u64>,
        commands: &mut CommandList,
    ) -> Vec<Rc<Moment>> {
        let mut moments: Vec<Rc<Moment>> = Vec::new();
        for time in finished.map(|steps| steps as f64 / worlds[0].model.steps_per_second) {
            let values = Vec::from_iter(worlds.iter().map(|world| world.scenario.ramped_values(time)));
            let held = moments.last().filter(|last| last.values == values).cloned();
            moments.push(held.unwrap_or_else(|| Rc::new(self.moment(worlds, fields, values))));
        }
        for (index, replay) in self.replays.iter_mut().enumerate() {
            replay.record_upload(&Vec::from_iter(moments.iter().map(|moment| &moment.bytes[index][..])), commands);
        }
        moments
    }

    fn moment(&self, worlds: &[CompiledWorld], fields: &[FieldPasses], values: Vec<Vec<f64>>) -> Moment {
        let (models, numbers): (Vec<_>, Vec<_>) =
            worlds.iter().zip(&values).map(|(world, values)| world.with_ramped(values)).unzip();
        let each = Vec::from_iter(&models);
        let mut bytes = vec![table_bytes(&each, &Vec::from_iter(numbers.iter().map(Vec::as_slice)), &self.grids)];
        bytes.extend(fields.iter().flat_map(|field| field.numbers(&each)).map(|(_, bytes)| bytes));
        Moment { values, models, bytes }
    }

    pub fn record_step(&self, commands: &mut CommandList) {
        self.replays.iter().for_each(|replay| replay.record_step(commands));
    }
}
