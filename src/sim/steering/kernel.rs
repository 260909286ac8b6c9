//! A species' kernels, and the numbers that they read.

use std::collections::BTreeSet;

use super::compiled_rule::{CompiledRule, Visitor};
use super::custom::CustomWgsl;
use super::generate::rules_module;
use super::numbers::Numbers;
use super::searches::SharedSearch;
use crate::error::{Error, Result};
use crate::gpu::{Dispatch, Resource, Shader, WgslStruct};
use crate::model::Model;
use crate::scenario::Speed;
use crate::sim::builder::PassBuilder;
use crate::sim::scent::FieldState;
use crate::sim::search::Search;

pub(in crate::sim) struct SpeciesKernels {
    species: usize,
    /// Takes the species one step on.
    pub step: Shader,
    /// Counts its neighbors, if it has any.
    pub census: Option<Shader>,
    /// For its row of the table.
    pub numbers: Vec<f32>,
    /// The scents that it may sample.
    scents: BTreeSet<usize>,
    /// Each custom rule, with the path of its hooks.
    custom_rules: Vec<(CustomWgsl, String)>,
}

impl SpeciesKernels {
    pub fn new(model: &Model, species: usize) -> Result<Self> {
        let (own, mut numbers) = (&model.species[species], Numbers::default());
        let constants = [
            format!("const OWN_SPECIES = {species}u;"),
            format!("const ON_GROUND = {};", own.on_ground),
            format!("const SPEED_VARIES = {};", matches!(own.speed, Speed::Range(..))),
        ];
        let root = |name: &str| Shader::new(name).with_module("generated::kernel", constants.join("\n"));
        // Its numbers come first, so that species with other rules share its kernel.
        let counter = own.census.as_ref().map(|query| Visitor::watcher("count", query)).transpose()?;
        let census = counter.map(|counter| fuse(root("sim::steering::census"), vec![counter], &[], &mut numbers));

        let rules =
            own.rules.iter().enumerate().map(|(index, rule)| CompiledRule::new(model, rule, index, &mut numbers));
        let rules = rules.collect::<Result<Vec<_>>>()?;
        let watchers = own.hunters.iter().map(|query| Visitor::watcher("hunters", query)).collect::<Result<_>>()?;
        let scents = rules.iter().flat_map(|rule| rule.scents.clone()).collect();
        let step = fuse(root("sim::steering::step"), watchers, &rules, &mut numbers);
        let step = step.with_module("generated::scents", scents_module(&scents));
        let custom_rules = rules.into_iter().filter_map(|rule| {
            let hooks = rule.module("hooks");
            Some((rule.custom?, hooks))
        });
        Ok(Self { species, step, census, numbers: numbers.values, scents, custom_rules: custom_rules.collect() })
    }

    /// Whether the two differ in their numbers at most.
    pub fn is_same_code(&self, other: &Self) -> bool {
        self.step == other.step && self.census == other.census
    }

    /// Finds the mistakes in its custom rules. This takes no device.
    pub fn check(&self, base: &Shader) -> Result<()> {
        let check =
            |(rule, hooks): &(CustomWgsl, String)| rule.check(&self.step.clone().with_all_of(base).with_root(hooks));
        self.custom_rules.iter().try_for_each(check)
    }

    pub fn step_pass(&self, builder: &mut PassBuilder<'_>, search: &Search, fields: &[FieldState]) -> Result<Dispatch> {
        let shader = search.configure_for(self.step.clone(), self.species);
        if !builder.kernels.has(&shader.clone().with_all_of(builder.base), "step_agents") {
            self.check(builder.base)?;
        }
        let most = builder.kernels.caps.limits.max_sampled_textures_per_shader_stage as usize - 1;
        if self.scents.len() > most {
            let (name, count) = (&builder.model().species[self.species].name, self.scents.len());
            return Err(Error::TooLarge(format!("`{name}` smells {count} scents; on this adapter {most} would fit")));
        }
        let layouts: Vec<u8> = self.scents.iter().flat_map(|&scent| fields[scent].texel_layout.bytes()).collect();
        let layouts = builder.kernels.constants("texel layouts", &layouts);
        let names: Vec<String> = self.scents.iter().map(|scent| format!("field{scent}")).collect();
        let views = self.scents.iter().filter_map(|&scent| fields[scent].texels.as_ref()).map(Resource::from);
        let mut own: Vec<_> = names.iter().map(String::as_str).zip(views).collect();
        own.push(("layouts", (&layouts).into()));
        builder.over_species(self.species, &shader, "step_agents", &own)
    }

    /// `counts` takes two 64-bit counts for each world.
    pub fn census_pass(
        &self,
        builder: &mut PassBuilder<'_>,
        search: &Search,
        counts: &wgpu::Buffer,
    ) -> Result<Option<Dispatch>> {
        let shader = self.census.clone().map(|shader| search.configure_for(shader, self.species));
        let pass =
            |shader| builder.over_species(self.species, &shader, "count_neighbors", &[("census", counts.into())]);
        shader.map(pass).transpose()
    }
}

/// Adds the modules of these searches and rules.
fn fuse(mut shader: Shader, watchers: Vec<Visitor>, rules: &[CompiledRule<'_>], numbers: &mut Numbers) -> Shader {
    let searches = SharedSearch::group(watchers.into_iter().chain(rules.iter().filter_map(CompiledRule::visitor)));
    shader = rules.iter().fold(shader, |shader, rule| rule.add_modules(shader));
    shader = searches.iter().fold(shader, |shader, search| search.add_modules(shader, numbers));
    shader.with_module("generated::rules", rules_module(rules, &searches, numbers))
}

/// `scent_at`, over just the scents that the kernel may sample.
fn scents_module(scents: &BTreeSet<usize>) -> String {
    let (mut declarations, mut members, mut cases) = (String::new(), String::new(), String::new());
    for scent in scents {
        declarations += &format!("var field{scent}: texture_2d<f32>;\n");
        members += &format!("scent{scent}: TexelLayout, ");
        let density = format!("density_in(field{scent}, layouts.scent{scent}, context.world_index, position)");
        cases += &format!("if scent == {scent}u {{ return {density}; }}\n");
    }
    if !scents.is_empty() {
        declarations += &format!("struct Layouts {{ {members}}}\nvar<uniform> layouts: Layouts;\n");
    }
    format!(
        "import package::{{generated::scent::TexelLayout, sim::context::Context, sim::scent::sample::density_in}};\n\
         {declarations}fn scent_at(context: Context, scent: u32, position: vec3f) -> f32 {{\n{cases}return 0.0;\n}}\n"
    )
}
