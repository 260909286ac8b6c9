//! The passes that sort the searched species of all worlds into cells: count, scan, scatter, order.

use super::buffers::{CellBuffers, Search};
use super::grid::Grids;
use super::{tree, zoom};
use crate::error::Result;
use crate::gpu::{CommandList, Dispatch, Groups, Scan, Shader, Tuning};
use crate::sim::state::builder::PassBuilder;
use crate::sim::state::used_ids::{Threads, UsedIds};

const SORT: &str = "sim::search::sort";
const CROWDS: &str = "sim::search::crowds";
const TRANSFER: &str = "sim::search::plain::transfer";
const PREFILTER: &str = "sim::search::prefilter::records";
/// The workgroups that share the crowded cells: one for this many entries, up to a number that costs little idle.
const ENTRIES_A_CROWD_GROUP: u32 = 4096;
const MOST_CROWD_GROUPS: u32 = 256;

/// Every shader of the sort, with its entry points.
pub(in crate::sim) fn kernels(tuning: Tuning) -> Vec<(Shader, &'static [&'static str])> {
    vec![
        (Scan::shader(), &["sum_blocks", "scan_blocks"]),
        (zoom::shader(), &["survey", "choose_zoom"]),
        (tree::shader(tuning), tree::ENTRIES),
        (Shader::new(SORT), &["count", "scatter", "order"]),
        (Shader::new(CROWDS), &["rank_crowds"]),
        match tuning {
            Tuning::Gpu => (Shader::new(TRANSFER), &["load_entries", "store_entries"]),
            Tuning::Software => (Shader::new(PREFILTER), &["pack_quantized"]),
        },
    ]
}

#[derive(Default)]
pub(in crate::sim) struct SortPasses {
    stages: Vec<(&'static str, Vec<Dispatch>)>,
    /// Copies the state from id order to cell order, where the search keeps it so.
    pub load_entries: Vec<Dispatch>,
    /// Copies it back.
    pub store_entries: Vec<Dispatch>,
}

impl SortPasses {
    /// `used` is that of the species whose ids end the entries.
    pub fn new(
        builder: &mut PassBuilder<'_>,
        search: &Search,
        grids: &Grids,
        cells: &CellBuffers,
        used: Option<&UsedIds>,
    ) -> Result<Self> {
        let (sorting, mut passes) = (search.sorting(grids.cells), Self::default());
        if sorting.entries == 0 {
            return Ok(passes);
        }
        let mut counting = zoom::passes(builder, grids, sorting.entries, search.tuning)?;
        let scanning = cells.scan.dispatches(builder.kernels, grids.cells + 1)?;
        let each_entry = builder.threads(sorting.entries);
        let mut pass = |module: &str, entry, groups| builder.dispatch(&Shader::new(module), entry, &[], groups);
        let short = |pass| UsedIds::shorten(used, Threads::Entries, pass);

        counting.push(short(pass(SORT, "count", each_entry)?));
        let scattering = vec![short(pass(SORT, "scatter", each_entry)?)];
        let mut ordering = Vec::new();
        if sorting.entries > sorting.crowd {
            let groups = search.capacity.div_ceil(ENTRIES_A_CROWD_GROUP).min(MOST_CROWD_GROUPS);
            ordering.push(pass(CROWDS, "rank_crowds", Groups::numbered(groups))?);
        }
        ordering.push(short(pass(SORT, "order", each_entry)?));
        match search.tuning {
            Tuning::Gpu => {
                passes.load_entries.push(pass(TRANSFER, "load_entries", each_entry)?);
                passes.store_entries.push(pass(TRANSFER, "store_entries", each_entry)?);
            }
            Tuning::Software => {
                let packing = pass(PREFILTER, "pack_quantized", Groups::threads(search.capacity.div_ceil(4)))?;
                ordering.push(UsedIds::shorten(used, Threads::FourSlots, packing));
            }
        }
        passes.stages = vec![("count", counting), ("scan", scanning), ("scatter", scattering), ("order", ordering)];
        if let Some(trees) = &cells.trees {
            passes.stages.push(("tree", trees.passes(builder, &grids.forest, search.tuning)?));
        }
        Ok(passes)
    }

    pub fn record(&self, commands: &mut CommandList) {
        for (name, dispatches) in &self.stages {
            commands.run_all(dispatches);
            commands.mark(name);
        }
    }
}
