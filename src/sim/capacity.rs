//! Refusing what the adapter cannot hold, before any of it is allocated.

use super::grid::{RECORD_BYTES, RECORDS_IN_A_ROW, Records};
use super::roster::Roster;
use super::state::TRIPLE_BYTES;
use super::steering::memory_words;
use crate::{Error, Result, Scenario};

const STORAGE_BUFFERS: u32 = 8;
const WIDEST_WORKGROUP: u32 = 256;

pub(super) fn largest_binding(limits: &wgpu::Limits) -> u64 {
    // Shaders index by 32-bit byte offsets, which some drivers take as signed.
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(i32::MAX as u64)
}

/// The most records that one binding holds. Their sketches come in fours.
pub(super) fn most_in_buffer(limits: &wgpu::Limits) -> u64 {
    largest_binding(limits) / RECORD_BYTES / 4 * 4
}

/// The most agents that the device holds, rule memory aside.
fn most_agents(limits: &wgpu::Limits) -> u64 {
    let binding = largest_binding(limits);
    let in_texture = u64::from(RECORDS_IN_A_ROW) * u64::from(limits.max_texture_dimension_2d);
    (binding / TRIPLE_BYTES).min(in_texture.max(most_in_buffer(limits)))
}

pub(super) fn check(device: &wgpu::Device, scenario: &Scenario, roster: &Roster, records: Records) -> Result<()> {
    let (limits, adapter) = (device.limits(), device.adapter_info().name);
    if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS
        || limits.max_compute_invocations_per_workgroup < WIDEST_WORKGROUP
    {
        return Err(Error::Unsupported(format!(
            "the device of {adapter} needs compute shaders with {STORAGE_BUFFERS} storage buffers and \
             {WIDEST_WORKGROUP} threads a workgroup, as wgpu::Limits::default() gives"
        )));
    }

    let binding = largest_binding(&limits);
    let too_large = |what: String, fits: String| {
        Err(Error::TooLarge(format!(
            "{what} for {adapter}, whose limit is {} MiB a binding; {fits} would fit",
            binding >> 20
        )))
    };
    let most = if records == Records::Buffer { most_in_buffer(&limits) } else { most_agents(&limits) };
    if u64::from(roster.total) > most {
        return too_large(format!("{} agents are too many", roster.total), most.to_string());
    }
    for (species, span) in scenario.species.iter().zip(&roster.spans) {
        let most = binding / (u64::from(memory_words(species)) * 4).max(1);
        if u64::from(span.len()) > most {
            return too_large(
                format!("the rules of {} `{}` remember too much", span.len(), species.name),
                most.to_string(),
            );
        }
    }

    let fits = |cell: f64| {
        let cells = scenario.world.scent_cells(cell);
        super::scent::field_bytes(cells) <= binding
            && cells.iter().all(|&count| count <= limits.max_texture_dimension_3d)
    };
    if let Some(scent) = scenario.scents.iter().find(|scent| !fits(scent.cell)) {
        let wider =
            std::iter::successors(Some(scent.cell), |cell| Some(cell * 1.01)).take(9999).find(|&cell| fits(cell));
        let [x, y, z] = scenario.world.scent_cells(scent.cell);
        let cells = if scenario.world.is_flat() { format!("{x} by {z}") } else { format!("{x} by {y} by {z}") };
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
