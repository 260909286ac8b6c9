//! Fusing a species' rules into one kernel.

mod glue;
mod hooks;
mod part;

use part::{Numbers, Part};

use super::grid::Records;
use super::sight::Sight;
use super::uniforms::{obstacles_wgsl, shader, wgsl};
use super::wiring::Wiring;
use crate::gpu::{Dispatch, JoinedShader, Resource, ShaderFault};
use crate::scenario::{Scenario, Species, Speed};
use crate::{Diagnostic, Error, Result, rules};

const FIRST_SCENT_BINDING: usize = 24;
const SIGNATURES: &str = "the hooks are `fn steer(me: Agent) -> Steering`, `fn neighbor(me: Agent, other: Neighbor)` \
                          and `fn bounced(me: Agent)`";

/// Words that each agent of the species keeps between steps.
pub(super) fn memory_words(species: &Species) -> u32 {
    species.rules.iter().filter_map(|rule| rules::kind(&rule.kind)).map(|kind| kind.state_words).sum()
}

/// The species that a kernel is made for.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub scenario: &'a Scenario,
    pub species: usize,
    pub is_sorted: bool,
    pub records: Records,
}

/// A species' kernel and the numbers that it reads.
pub(super) struct Fused {
    pub shader: JoinedShader,
    species: usize,
    numbers: Numbers,
    scents: Vec<usize>,
}

impl Subject<'_> {
    /// The kernel that takes the species one step on.
    pub fn step(self) -> Result<Fused> {
        let mut numbers = Numbers::default();
        let mut parts = Vec::new();
        for (index, sight) in Sight::of_hunters(self.scenario, self.species).into_iter().enumerate() {
            parts.push(Part::watcher(format!("catch{index}_"), wgsl!("hook_catch"), sight)?);
        }
        for index in 0..self.scenario.species[self.species].rules.len() {
            parts.push(Part::rule(self.scenario, self.species, index, &mut numbers)?);
        }
        let fused = self.fuse("steering", wgsl!("steer"), &parts, numbers);
        if parts.iter().any(|part| part.file.is_some()) {
            fused.shader.validate().map_err(|fault| blame(&fused.shader, &parts, &fault))?;
        }
        Ok(fused)
    }

    /// The kernel that counts its neighbors, if it has any.
    pub fn census(self) -> Result<Option<Fused>> {
        let Some(sight) = Sight::of_census(self.scenario, self.species) else { return Ok(None) };
        let part = Part::watcher("census_".to_owned(), wgsl!("hook_census"), sight)?;
        Ok(Some(self.fuse("census", wgsl!("census"), &[part], Numbers::default())))
    }

    fn fuse(self, label: &'static str, main: &str, parts: &[Part], mut numbers: Numbers) -> Fused {
        let Self { scenario, species, .. } = self;
        let glue = glue::glue(parts, &mut numbers);
        let mut scents: Vec<usize> = parts.iter().flat_map(|part| part.scents.clone()).collect();
        scents.sort_unstable();
        scents.dedup();

        let constants = [
            format!("const OWN_SPECIES = {species}u;"),
            format!("const SPECIES = {}u;", scenario.species.len()),
            format!("const ACTORS = {}u;", scenario.actors.len()),
            format!("const WAYPOINTS = {}u;", scenario.paths.iter().map(|path| path.points.len()).sum::<usize>()),
            format!("const COUNTERS = {}u;", super::state::COUNTERS),
            format!("const IS_SORTED = {};", self.is_sorted),
            format!("const ON_GROUND = {};", scenario.species[species].ground),
            format!("const SPEED_VARIES = {};", matches!(scenario.species[species].speed, Speed::Range(..))),
            numbers.wgsl(),
        ];
        let (constants, obstacles, smell) = (constants.join("\n"), obstacles_wgsl(scenario), scent_wgsl(&scents));
        let mut sources = vec![&*constants, &obstacles, wgsl!("birth"), wgsl!("grid"), self.records.wgsl()];
        sources.extend([
            wgsl!("hooks"),
            wgsl!("smell"),
            &smell,
            wgsl!("search"),
            wgsl!("rows"),
            wgsl!("walk"),
            wgsl!("finalists"),
            wgsl!("wish"),
            main,
            &glue,
        ]);
        // Last, where `blame` counts back to them.
        sources.extend(parts.iter().map(|part| &*part.hooks.wgsl));
        Fused { shader: shader(label, scenario, &sources), species, numbers, scents }
    }
}

/// `scent_at`, over just the scents that the kernel may sample.
fn scent_wgsl(scents: &[usize]) -> String {
    let (mut textures, mut cases) = (String::new(), String::new());
    for scent in scents {
        textures +=
            &format!("@group(0) @binding({}) var field{scent}: texture_3d<f32>;\n", FIRST_SCENT_BINDING + scent);
        cases += &format!("    if scent == {scent}u {{ return density_in(field{scent}, position); }}\n");
    }
    format!("{textures}fn scent_at(scent: u32, position: vec3f) -> f32 {{\n{cases}    return 0.0;\n}}\n")
}

/// Finds the user's file and line behind a fault of the whole kernel.
fn blame(shader: &JoinedShader, parts: &[Part], fault: &ShaderFault) -> Error {
    let lines: Vec<&str> = shader.source.split('\n').collect();
    let mut end = lines.len() + 1;
    let mut customs = Vec::new();
    for part in parts.iter().rev() {
        let first = end - part.hooks.wgsl.split('\n').count();
        customs.extend(part.file.is_some().then_some((part, first..end)));
        end = first;
    }
    let diagnostic = |part: &Part, line, message: String| {
        Diagnostic { file: part.file.clone(), line, key: None, message: message.replace(&part.prefix, "") }.into()
    };
    for line in &fault.lines {
        if let Some((part, span)) = customs.iter().find(|(_, span)| span.contains(line)) {
            return diagnostic(part, Some(line - span.start + 1), fault.message.clone());
        }
    }
    // What remains is a call from generated code that does not fit the hook.
    let call = fault.lines.first().and_then(|line| lines.get(line - 1)).copied().unwrap_or_default();
    let culprit = customs.iter().find(|(part, _)| call.contains(&part.prefix)).or(customs.first());
    let Some((part, _)) = culprit else { return Error::input(fault.message.clone()) };
    let hook = ["steer", "neighbor", "bounced"].map(|hook| format!("{}{hook}", part.prefix));
    let hook = hook.iter().find(|hook| call.contains(*hook));
    let line = hook.and_then(|hook| part.hooks.wgsl.split('\n').position(|line| line.contains(&format!("fn {hook}"))));
    diagnostic(part, line.map(|line| line + 1), format!("{SIGNATURES} ({})", fault.message))
}

impl Fused {
    pub fn wire(
        &self,
        wiring: &mut Wiring<'_>,
        entry: &'static str,
        extra: &[(&str, Resource<'_>)],
    ) -> Result<Dispatch> {
        let most = wiring.kernels.device.limits().max_sampled_textures_per_shader_stage as usize - 1;
        if self.scents.len() > most {
            let (name, count) = (&wiring.scenario.species[self.species].name, self.scents.len());
            return Err(Error::TooLarge(format!("`{name}` smells {count} scents; on this adapter {most} would fit")));
        }
        let numbers = wiring.kernels.constants("rule numbers", bytemuck::cast_slice(&self.numbers.scalars));
        let receptors = wiring.kernels.constants("receptors", bytemuck::cast_slice(&self.numbers.receptors));
        let names: Vec<String> = self.scents.iter().map(|scent| format!("field{scent}")).collect();
        let views = self.scents.iter().map(|&scent| Resource::Texture(&wiring.state.scent_views[scent]));
        let mut resources: Vec<_> = names.iter().map(String::as_str).zip(views).collect();
        resources.extend([("numbers", (&numbers).into()), ("receptors", (&receptors).into())]);
        resources.extend(extra);
        wiring.over_species(self.species, &self.shader, entry, &resources)
    }
}
