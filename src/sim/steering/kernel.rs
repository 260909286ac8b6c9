//! A species' kernel, and the numbers that it reads.

use std::collections::BTreeSet;

use super::compiled_rule::{CompiledRule, Visitor};
use super::custom::CustomWgsl;
use super::generate::rules_module;
use super::numbers::Numbers;
use super::searches::SharedSearch;
use crate::error::{Error, Result};
use crate::gpu::{Dispatch, Resource, Shader};
use crate::model::Model;
use crate::scenario::Speed;
use crate::sim::builder::PassBuilder;
use crate::sim::search::Records;
use crate::sim::shaders::scenario_shader;

pub(in crate::sim) struct SpeciesKernel {
    pub shader: Shader,
    pub entry: &'static str,
    species: usize,
    numbers: Numbers,
    scents: BTreeSet<usize>,
    /// Each custom rule, with the path of its hooks.
    custom_rules: Vec<(CustomWgsl, String)>,
}

impl SpeciesKernel {
    /// The kernel that takes the species one step on.
    pub fn step(model: &Model, species: usize, is_sorted: bool, records: Records) -> Result<Self> {
        let (own, mut numbers) = (&model.species[species], Numbers::default());
        let rules =
            own.rules.iter().enumerate().map(|(index, rule)| CompiledRule::new(model, rule, index, &mut numbers));
        let rules = rules.collect::<Result<Vec<_>>>()?;
        let watchers = own.hunters.iter().map(|query| Visitor::watcher("hunters", query)).collect::<Result<_>>()?;
        let shader = records.configure(scenario_shader(model, "steering::step"));
        Ok(Self::fuse(shader, "step_agents", model, (species, is_sorted), watchers, rules, numbers))
    }

    /// The kernel that counts its neighbors, if it has any.
    pub fn census(model: &Model, species: usize, is_sorted: bool, records: Records) -> Result<Option<Self>> {
        let Some(query) = &model.species[species].census else { return Ok(None) };
        let watchers = vec![Visitor::watcher("count", query)?];
        let shader = records.configure(scenario_shader(model, "steering::census"));
        let numbers = Numbers::default();
        Ok(Some(Self::fuse(shader, "count_neighbors", model, (species, is_sorted), watchers, Vec::new(), numbers)))
    }

    fn fuse(
        mut shader: Shader,
        entry: &'static str,
        model: &Model,
        (species, is_sorted): (usize, bool),
        watchers: Vec<Visitor>,
        rules: Vec<CompiledRule<'_>>,
        mut numbers: Numbers,
    ) -> Self {
        let searches = SharedSearch::group(watchers.into_iter().chain(rules.iter().filter_map(CompiledRule::visitor)));
        shader = rules.iter().fold(shader, |shader, rule| rule.add_modules(shader));
        shader = searches.iter().fold(shader, |shader, search| search.add_modules(shader, &mut numbers));
        shader = shader.with_module("generated::rules", rules_module(&rules, &searches, &mut numbers));

        let scents = rules.iter().flat_map(|rule| rule.scents.clone()).collect();
        let own = &model.species[species];
        let constants = [
            format!("const OWN_SPECIES = {species}u;"),
            format!("const IS_SORTED = {is_sorted};"),
            format!("const ON_GROUND = {};", own.on_ground),
            format!("const SPEED_VARIES = {};", matches!(own.speed, Speed::Range(..))),
            format!("const NUMBER_QUADS = {}u;", numbers.quads()),
        ];
        shader = shader.with_module("generated::kernel", constants.join("\n"));
        shader = shader.with_module("generated::scents", scents_module(&scents));
        let custom_rules = rules.into_iter().filter_map(|rule| {
            let hooks = rule.module("hooks");
            Some((rule.custom?, hooks))
        });
        Self { shader, entry, species, numbers, scents, custom_rules: custom_rules.collect() }
    }

    /// Finds the mistakes in its custom rules. This takes no device.
    pub fn check(&self) -> Result<()> {
        self.custom_rules.iter().try_for_each(|(rule, hooks)| rule.check(&self.shader.clone().with_root(hooks)))
    }

    /// `scents` has every scent's texture, and `own` what the search and the caller add.
    pub fn pass(
        &self,
        builder: &mut PassBuilder<'_>,
        scents: &[wgpu::TextureView],
        own: &[(&str, Resource<'_>)],
    ) -> Result<Dispatch> {
        if !builder.kernels.has(&self.shader, self.entry) {
            self.check()?;
        }
        let most = builder.kernels.caps.limits.max_sampled_textures_per_shader_stage as usize - 1;
        if self.scents.len() > most {
            let (name, count) = (&builder.model.species[self.species].name, self.scents.len());
            return Err(Error::TooLarge(format!("`{name}` smells {count} scents; on this adapter {most} would fit")));
        }
        let numbers = builder.kernels.constants("rule numbers", self.numbers.bytes());
        let names: Vec<String> = self.scents.iter().map(|scent| format!("field{scent}")).collect();
        let views = self.scents.iter().map(|&scent| Resource::from(&scents[scent]));
        let mut resources: Vec<_> = names.iter().map(String::as_str).zip(views).collect();
        resources.push(("numbers", (&numbers).into()));
        resources.extend(own);
        builder.over_species(self.species, &self.shader, self.entry, &resources)
    }
}

/// `scent_at`, over just the scents that the kernel may sample.
fn scents_module(scents: &BTreeSet<usize>) -> String {
    let (mut textures, mut cases) = (String::new(), String::new());
    for scent in scents {
        textures += &format!("var field{scent}: texture_3d<f32>;\n");
        cases += &format!("if scent == {scent}u {{ return density_in(field{scent}, position); }}\n");
    }
    format!(
        "import package::sim::{{context::Context, scent::sample::density_in}};\n{textures}\
         fn scent_at(context: Context, scent: u32, position: vec3f) -> f32 {{\n{cases}return 0.0;\n}}\n"
    )
}
