//! The module `generated::scents`, and the textures that it is bound to.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::gpu::{Dispatch, Resource, Shader, WgslStruct};
use crate::sim::scent::FieldState;
use crate::sim::state::builder::PassBuilder;

/// The scents that a kernel may sample.
#[derive(Clone, Default)]
pub(in crate::sim) struct SampledScents(pub BTreeSet<usize>);

impl SampledScents {
    /// Gives a shader `scent_at`, over just these. With the feature SCENT_AT_REST it reads as `resting_scent.wgsl` says.
    pub fn configure(&self, shader: Shader) -> Shader {
        let (mut declarations, mut members, mut cases) = (String::new(), String::new(), String::new());
        for scent in &self.0 {
            declarations += &format!("var field{scent}: texture_2d<f32>;\n");
            members += &format!("scent{scent}: TexelLayout, ");
            let shifted = format!("before_drift(context, {scent}u, layouts.scent{scent}, position)");
            let density =
                |at: &str| format!("density_in(field{scent}, layouts.scent{scent}, context.world_index, {at})");
            cases += &format!("@if(!SCENT_AT_REST) if scent == {scent}u {{ return {}; }}\n", density("position"));
            cases += &format!("@if(SCENT_AT_REST) if scent == {scent}u {{ return {}; }}\n", density(&shifted));
        }
        if !self.0.is_empty() {
            declarations += &format!("struct Layouts {{ {members}}}\nvar<uniform> layouts: Layouts;\n");
        }
        let module = format!(
            "import package::{{generated::scent::TexelLayout, sim::context::Context, sim::scent::sample::density_in}};\n\
             import package::sim::life::resting_scent::before_drift;\n\
             {declarations}fn scent_at(context: Context, scent: u32, position: vec3f) -> f32 {{\n{cases}return 0.0;\n}}\n"
        );
        shader.with_module("generated::scents", module)
    }

    /// Calls `bind` with `own` and with what these scents are read from. `who` is for an error.
    pub fn bound(
        &self,
        builder: &mut PassBuilder<'_>,
        fields: &[FieldState],
        who: &str,
        own: &[(&str, Resource<'_>)],
        bind: impl FnOnce(&mut PassBuilder<'_>, &[(&str, Resource<'_>)]) -> Result<Dispatch>,
    ) -> Result<Dispatch> {
        let most = builder.kernels.caps.limits.max_sampled_textures_per_shader_stage as usize - 1;
        if self.0.len() > most {
            let count = self.0.len();
            return Err(Error::TooLarge(format!(
                "`{who}` reads {count} scents, which is too many for this adapter; {most} would fit"
            )));
        }
        let layouts: Vec<u8> = self.0.iter().flat_map(|&scent| fields[scent].texel_layout.bytes()).collect();
        let layouts = builder.kernels.constants("texel layouts", &layouts);
        let names: Vec<String> = self.0.iter().map(|scent| format!("field{scent}")).collect();
        let views = self.0.iter().filter_map(|&scent| fields[scent].texels.as_ref()).map(Resource::from);
        let mut all: Vec<_> = names.iter().map(String::as_str).zip(views).collect();
        all.push(("layouts", (&layouts).into()));
        bind(builder, &[&all, own].concat())
    }
}
