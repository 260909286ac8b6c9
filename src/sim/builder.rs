//! What a part of the step is handed to make its passes.

use crate::error::Result;
use crate::gpu::{Dispatch, Groups, Kernels, Resource, Shader};
use crate::model::{IdRanges, Model};

pub(super) type Resources<'a> = Vec<(&'static str, Resource<'a>)>;

pub(super) struct PassBuilder<'a> {
    pub kernels: &'a mut Kernels,
    pub model: &'a Model,
    pub ids: &'a IdRanges,
    /// What any kernel may bind.
    pub shared: Resources<'a>,
    /// What a kernel that runs over one species may bind.
    pub of_species: Vec<Resources<'a>>,
}

impl PassBuilder<'_> {
    /// Binds a kernel to `own` and to whatever it uses of the shared resources.
    pub fn dispatch(
        &mut self,
        shader: &Shader,
        entry: &'static str,
        own: &[(&str, Resource<'_>)],
        groups: Groups,
    ) -> Result<Dispatch> {
        self.kernels.dispatch(shader, entry, &[own, &self.shared].concat(), groups)
    }

    /// Like `dispatch`, with a thread for each id in a species' span.
    pub fn over_species(
        &mut self,
        species: usize,
        shader: &Shader,
        entry: &'static str,
        own: &[(&str, Resource<'_>)],
    ) -> Result<Dispatch> {
        let resources = [own, &self.of_species[species], &self.shared].concat();
        self.kernels.dispatch(shader, entry, &resources, Groups::threads(self.ids.spans[species].len()))
    }
}
