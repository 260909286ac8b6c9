//! Sorting the searched species into cells: count, scan, scatter, order.

mod layout;
mod plan;
mod zoom;

pub(super) use layout::grids;

use super::roster::Roster;
use super::sight::Sight;
use super::uniforms::{shader, wgsl};
use super::wiring::Wiring;
use crate::gpu::{Allocator, CommandList, Dispatch, Groups, JoinedShader, Resource, Scan, WgslStruct};
use crate::{Result, Scenario};

/// Up to this many agents in all, ranking a whole crowd costs less than the passes that would split it.
const SMALL_POPULATION: u32 = 512;
const TEXEL_BYTES: u64 = 16;
/// A record with its sketch.
pub(super) const RECORD_BYTES: u64 = 20;
/// `records_texture.wgsl` has the same number.
pub(super) const RECORDS_IN_A_ROW: u32 = 1 << 12;

/// Where neighbor records are kept. The choice changes speed only.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Records {
    /// The choice for real GPUs.
    Buffer,
    /// The choice for software adapters, and for more agents than one binding holds.
    Texture,
}

impl Records {
    pub(super) fn suiting(device: &wgpu::Device, agents: u32) -> Self {
        let fits = u64::from(agents) <= super::capacity::most_in_buffer(&device.limits());
        if fits && device.adapter_info().device_type != wgpu::DeviceType::Cpu { Self::Buffer } else { Self::Texture }
    }

    pub(super) fn wgsl(self) -> &'static str {
        match self {
            Self::Buffer => wgsl!("records_buffer"),
            Self::Texture => wgsl!("records_texture"),
        }
    }
}

/// Which species are sorted: the searched ones, and those whose ids lie between theirs.
pub(super) fn sorted_species(scenario: &Scenario, roster: &Roster) -> Vec<bool> {
    let sights = Sight::all(scenario);
    let species = 0..scenario.species.len();
    let mut sorted: Vec<bool> = species.clone().map(|index| sights.iter().any(|(_, s)| s.searches(index))).collect();
    let is_among = |sorted: &[bool], index: usize| {
        species.clone().any(|other| sorted[other] && roster.spans[other].overlaps(roster.spans[index]))
    };
    while let Some(index) = species.clone().find(|&index| !sorted[index] && is_among(&sorted, index)) {
        sorted[index] = true;
    }
    sorted
}

/// What the sort writes. Every step rebuilds all of it.
pub(super) struct SortBuffers {
    starts: Scan,
    buckets: Scan,
    unordered: wgpu::Buffer,
    tags: wgpu::Buffer,
    /// The sketches, and then the records unless they are in a texture.
    sketches: wgpu::Buffer,
    /// The records, and a copy of the sketches.
    textures: Option<[wgpu::TextureView; 2]>,
    agents: u32,
}

impl SortBuffers {
    pub fn new(allocator: &mut Allocator<'_>, roster: &Roster, sorted: &[bool], records: Records) -> Self {
        let members = || (0..sorted.len()).filter(|&species| sorted[species]);
        let agents: u32 = members().map(|species| roster.counts[species]).sum();
        let cells: u32 = members().map(|species| plan::capacity(roster.counts[species])).sum();
        let ids = members().map(|species| roster.spans[species].end).max().unwrap_or_default();
        let mut texture = |label, texels: u32| {
            // Rows are copied from a buffer, which takes multiples of 256 bytes.
            let size =
                [texels.next_multiple_of(16).clamp(16, RECORDS_IN_A_ROW), texels.div_ceil(RECORDS_IN_A_ROW).max(1), 1];
            let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_DST;
            let texture =
                allocator.texture(label, size, wgpu::TextureDimension::D2, wgpu::TextureFormat::Rgba32Uint, usage);
            texture.create_view(&wgpu::TextureViewDescriptor::default())
        };
        let textures = (records == Records::Texture)
            .then(|| [texture("records", agents), texture("sketches", agents.div_ceil(4))]);
        let sketch_bytes = match &textures {
            Some([_, sketches]) => u64::from(sketches.texture().width() * sketches.texture().height()) * TEXEL_BYTES,
            None => u64::from(agents.next_multiple_of(4)) * RECORD_BYTES,
        };
        Self {
            starts: Scan::new(allocator, "cell starts", cells + 1),
            buckets: Scan::new(allocator, "bucket starts", agents + 1),
            unordered: allocator.storage("unordered ids", u64::from(agents) * 4),
            tags: allocator.storage("tags", u64::from(ids) * 8),
            sketches: allocator.storage("sketches", sketch_bytes),
            textures,
            agents,
        }
    }

    pub fn resources(&self) -> [(&'static str, Resource<'_>); 11] {
        let unused = [Resource::Buffer(&self.sketches); 2];
        let [records, sketches] =
            self.textures.as_ref().map_or(unused, |views| views.each_ref().map(Resource::Texture));
        [
            ("counts", self.starts.values().into()),
            ("starts", self.starts.values().into()),
            ("bucket_counts", self.buckets.values().into()),
            ("bucket_starts", self.buckets.values().into()),
            ("unordered", (&self.unordered).into()),
            ("tags", (&self.tags).into()),
            ("new_sketches", (&self.sketches).into()),
            ("sketches", (&self.sketches).into()),
            ("sketch_texels", sketches),
            ("new_records", records),
            ("records", records),
        ]
    }
}

pub(super) fn shaders(scenario: &Scenario, records: Records) -> [JoinedShader; 3] {
    [
        zoom::zoom_shader(scenario),
        shader("grid", scenario, &[wgsl!("grid"), wgsl!("grid_count")]),
        shader("grid", scenario, &[wgsl!("grid"), records.wgsl(), wgsl!("grid_order")]),
    ]
}

/// The passes of the sort.
pub(super) struct Sort {
    zooming: Vec<Dispatch>,
    stages: Vec<(&'static str, Vec<Dispatch>)>,
}

impl Sort {
    pub fn new(wiring: &mut Wiring<'_>) -> Result<Self> {
        let (state, scenario) = (wiring.state, wiring.scenario);
        let (buffers, zooms) = (&state.sort, &wiring.constants.grids);
        let mut sort = Self { zooming: Vec::new(), stages: Vec::new() };
        let Some(cells) = zooms.iter().map(|grids| grids[0].end_cell).max().filter(|&end| end > 0) else {
            return Ok(sort);
        };
        let [_, counting, ordering] = shaders(scenario, state.records);
        let grids: Vec<_> = zooms.iter().map(|grids| wiring.kernels.constants("grid", &grids[0].bytes())).collect();
        for species in (0..zooms.len()).filter(|&species| zooms[species].len() > 1) {
            sort.zooming.extend(zoom::passes(wiring, species, &grids[species])?);
        }
        let each_species = |wiring: &mut Wiring<'_>, shader: &JoinedShader, entry, extra: &[(&str, Resource<'_>)]| {
            let members = (0..scenario.species.len()).filter(|&species| state.sorted[species]);
            let dispatch = |species: usize| {
                wiring.over_species(species, shader, entry, &[extra, &[("grid", (&grids[species]).into())]].concat())
            };
            members.map(dispatch).collect::<Result<Vec<_>>>()
        };

        let mut crowds = Vec::new();
        if buffers.agents > SMALL_POPULATION {
            crowds.push(wiring.dispatch(&ordering, "clear_buckets", &[], Groups::threads(buffers.agents + 1))?);
            crowds.extend(each_species(wiring, &ordering, "split_crowds", &[])?);
            crowds.extend(buffers.buckets.dispatches(wiring.kernels, buffers.agents + 1)?);
        }
        let work = make_conditional(wiring, &mut crowds);
        let work = [("crowd_work", (&work).into())];
        if !crowds.is_empty() {
            crowds.insert(0, wiring.dispatch(&ordering, "plan_crowds", &work, Groups::threads(1))?);
        }
        sort.stages = vec![
            ("count", each_species(wiring, &counting, "count", &work)?),
            ("scan", [buffers.starts.dispatches(wiring.kernels, cells + 1)?, crowds].concat()),
            ("scatter", each_species(wiring, &ordering, "scatter", &[])?),
            ("order", each_species(wiring, &ordering, "order", &[])?),
        ];
        Ok(sort)
    }

    pub fn write(&self, buffers: &SortBuffers, script: &mut CommandList) {
        if self.stages.is_empty() {
            return;
        }
        if !self.zooming.is_empty() {
            script.clear(buffers.starts.values());
            script.run_all(&self.zooming);
        }
        script.clear(buffers.starts.values());
        for (name, dispatches) in &self.stages {
            script.run_all(dispatches);
            script.mark(name);
        }
        if let Some([_, sketches]) = &buffers.textures {
            script.publish(&buffers.sketches, sketches.texture().width() * TEXEL_BYTES as u32, sketches.texture());
        }
    }
}

/// Makes the dispatches indirect, with no depth until `plan_crowds` gives them some.
fn make_conditional(wiring: &Wiring<'_>, dispatches: &mut [Dispatch]) -> wgpu::Buffer {
    let mut arguments = vec![[0u32; 3]];
    for dispatch in &*dispatches {
        if let Groups::Direct([x, y, _]) = dispatch.groups {
            arguments.push([x, y, 0]);
        }
    }
    let work = wiring.kernels.constants("crowd work", bytemuck::cast_slice(&arguments));
    for (dispatch, offset) in dispatches.iter_mut().zip((12..).step_by(12)) {
        dispatch.groups = Groups::Indirect(work.clone(), offset);
    }
    work
}
