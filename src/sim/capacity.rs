//! Refusing what the adapter cannot hold, before any of it is allocated.

use super::agents::TRIPLE_BYTES;
use super::scent::field_bytes;
use super::search::{RECORDS_IN_A_ROW, Records, most_in_buffer};
use crate::error::{Error, Result};
use crate::gpu::DeviceCaps;
use crate::model::{IdRanges, Model};
use crate::scenario::World;

const STORAGE_BUFFERS: u32 = 8;
const WIDEST_WORKGROUP: u32 = 256;

/// The most agents that the device holds, rule memory aside.
fn most_agents(caps: &DeviceCaps) -> u64 {
    let binding = caps.largest_binding();
    let in_texture = u64::from(RECORDS_IN_A_ROW) * u64::from(caps.limits.max_texture_dimension_2d);
    (binding / TRIPLE_BYTES).min(in_texture.max(most_in_buffer(caps)))
}

pub(super) fn check(caps: &DeviceCaps, world: &World, model: &Model, ids: &IdRanges, records: Records) -> Result<()> {
    let (limits, adapter) = (&caps.limits, &caps.name);
    if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS
        || limits.max_compute_invocations_per_workgroup < WIDEST_WORKGROUP
    {
        return Err(Error::Unsupported(format!(
            "the device of {adapter} needs compute shaders with {STORAGE_BUFFERS} storage buffers and \
             {WIDEST_WORKGROUP} threads a workgroup, as wgpu::Limits::default() gives"
        )));
    }

    let binding = caps.largest_binding();
    let too_large = |what: String, fits: String| {
        Err(Error::TooLarge(format!(
            "{what} for {adapter}, whose limit is {} MiB a binding; {fits} would fit",
            binding >> 20
        )))
    };
    let most = if records == Records::Buffer { most_in_buffer(caps) } else { most_agents(caps) };
    if u64::from(ids.total) > most {
        return too_large(format!("{} agents are too many", ids.total), most.to_string());
    }
    for (species, span) in model.species.iter().zip(&ids.spans) {
        let most = binding / (u64::from(species.memory_words()) * 4).max(1);
        if u64::from(span.len()) > most {
            return too_large(
                format!("the rules of {} `{}` remember too much", span.len(), species.name),
                most.to_string(),
            );
        }
    }

    let fits = |cell: f64| {
        let cells = world.scent_cells(cell);
        field_bytes(cells) <= binding && cells.iter().all(|&count| count <= limits.max_texture_dimension_3d)
    };
    if let Some(scent) = model.scents.iter().find(|scent| !fits(scent.cell)) {
        let wider =
            std::iter::successors(Some(scent.cell), |cell| Some(cell * 1.01)).take(9999).find(|&cell| fits(cell));
        let [x, y, z] = world.scent_cells(scent.cell);
        let cells = if world.is_flat() { format!("{x} by {z}") } else { format!("{x} by {y} by {z}") };
        let what = format!("scent `{}` has {cells} cells, too many", scent.name);
        let fits = format!(
            "with {} cells along an axis at most, `cell = {:.3}`",
            limits.max_texture_dimension_3d,
            wider.unwrap_or(f64::MAX) + 5e-4
        );
        return too_large(what, fits);
    }
    Ok(())
}
