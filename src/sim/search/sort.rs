//! The passes that sort the searched species into cells: count, scan, scatter, order.

use super::buffers::{Records, Search, TEXEL_BYTES};
use super::grid::{SMALL_POPULATION, grids};
use super::zoom;
use crate::error::Result;
use crate::gpu::{CommandList, Dispatch, Groups, Kernels, Resource, Scan, Shader, WgslStruct, array_bytes};
use crate::model::Model;
use crate::sim::builder::PassBuilder;
use crate::sim::shaders::scenario_shader;

fn shaders(model: &Model, records: Records) -> [Shader; 2] {
    ["search::count", "search::order"].map(|name| records.configure(scenario_shader(model, name)))
}

/// Every shader of the sort, with its entry points.
pub(in crate::sim) fn kernels(model: &Model, records: Records) -> Vec<(Shader, &'static [&'static str])> {
    let [counting, ordering] = shaders(model, records);
    vec![
        (Scan::shader(), &["sum_blocks", "scan_top", "spread_sums"]),
        (zoom::shader(model, records), &["survey", "choose_zoom"]),
        (counting, &["count"]),
        (ordering, &["plan_crowds", "clear_buckets", "split_crowds", "scatter", "order"]),
    ]
}

pub(in crate::sim) struct SortPasses {
    /// Each species' grid in this step, for the kernels that search.
    pub grids: wgpu::Buffer,
    zooming: Vec<Dispatch>,
    stages: Vec<(&'static str, Vec<Dispatch>)>,
}

impl SortPasses {
    pub fn new(builder: &mut PassBuilder<'_>, buffers: &Search) -> Result<Self> {
        let model = builder.model;
        let zooms = grids(model, builder.ids, &buffers.sorted);
        let all_grids = builder.kernels.constants("grids", &array_bytes(zooms.iter().map(|zooms| zooms[0])));
        let mut sort = Self { grids: all_grids, zooming: Vec::new(), stages: Vec::new() };
        let Some(cells) = zooms.iter().map(|grids| grids[0].end_cell).max().filter(|&end| end > 0) else {
            return Ok(sort);
        };
        let [counting, ordering] = shaders(model, buffers.records);
        let grids: Vec<_> = zooms.iter().map(|grids| builder.kernels.constants("grid", &grids[0].bytes())).collect();
        for species in (0..zooms.len()).filter(|&species| zooms[species].len() > 1) {
            let resources = [("grid", (&grids[species]).into()), ("grids", (&sort.grids).into())];
            let shader = zoom::shader(model, buffers.records);
            sort.zooming.extend(zoom::passes(builder, &shader, species, &zooms[species], &resources)?);
        }
        let each_species = |builder: &mut PassBuilder<'_>, shader: &Shader, entry, extra: &[(&str, Resource<'_>)]| {
            let members = (0..model.species.len()).filter(|&species| buffers.sorted[species]);
            let dispatch = |species: usize| {
                builder.over_species(species, shader, entry, &[extra, &[("grid", (&grids[species]).into())]].concat())
            };
            members.map(dispatch).collect::<Result<Vec<_>>>()
        };

        let mut crowds = Vec::new();
        if buffers.agents > SMALL_POPULATION {
            crowds.push(builder.dispatch(&ordering, "clear_buckets", &[], Groups::threads(buffers.agents + 1))?);
            crowds.extend(each_species(builder, &ordering, "split_crowds", &[])?);
            crowds.extend(buffers.buckets.dispatches(builder.kernels, buffers.agents + 1)?);
        }
        let work = make_conditional(builder.kernels, &mut crowds);
        let work = [("crowd_work", (&work).into())];
        if !crowds.is_empty() {
            crowds.insert(0, builder.dispatch(&ordering, "plan_crowds", &work, Groups::threads(1))?);
        }
        sort.stages = vec![
            ("count", each_species(builder, &counting, "count", &work)?),
            ("scan", [buffers.starts.dispatches(builder.kernels, cells + 1)?, crowds].concat()),
            ("scatter", each_species(builder, &ordering, "scatter", &[])?),
            ("order", each_species(builder, &ordering, "order", &[])?),
        ];
        Ok(sort)
    }

    pub fn record(&self, buffers: &Search, commands: &mut CommandList) {
        if self.stages.is_empty() {
            return;
        }
        if !self.zooming.is_empty() {
            commands.clear(buffers.starts.values());
            commands.run_all(&self.zooming);
        }
        commands.clear(buffers.starts.values());
        for (name, dispatches) in &self.stages {
            commands.run_all(dispatches);
            commands.mark(name);
        }
        if let Some([_, quantized]) = &buffers.textures {
            commands.copy_to_texture(
                &buffers.quantized,
                quantized.texture().width() * TEXEL_BYTES as u32,
                quantized.texture(),
            );
        }
    }
}

/// Makes the dispatches indirect, with no depth until `plan_crowds` gives them some.
fn make_conditional(kernels: &Kernels, dispatches: &mut [Dispatch]) -> wgpu::Buffer {
    let mut arguments = vec![[0u32; 3]];
    for dispatch in &*dispatches {
        if let Groups::Direct([x, y, _]) = dispatch.groups {
            arguments.push([x, y, 0]);
        }
    }
    let work = kernels.constants("crowd work", bytemuck::cast_slice(&arguments));
    for (dispatch, offset) in dispatches.iter_mut().zip((12..).step_by(12)) {
        dispatch.groups = Groups::Indirect(work.clone(), offset);
    }
    work
}
