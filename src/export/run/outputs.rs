//! Which files a run is to write.

use std::path::{Path, PathBuf};

use crate::export::files::inputs::Inputs;
use crate::export::files::paths::{both_name, is_same_file, resolve};
use crate::export::files::stream::{is_discarded, is_stream};
use crate::messages::{Naming, check_range};
use crate::run::MAX_COUNT;
use crate::{Error, Result, Scenario};

/// The files that [`run`](crate::export::run()) writes. By default there are none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outputs {
    /// A CSV of each living agent's last position, velocity and variables, which is also a valid spawn file.
    pub state: Option<PathBuf>,
    /// For each scent named here, an NPY file of its last densities.
    pub fields: Vec<(String, PathBuf)>,
    /// A CSV series of each species' [`Metrics`](crate::Metrics).
    pub metrics: Option<PathBuf>,
    /// A CSV series of the scenario's measures.
    pub measures: Option<PathBuf>,
    /// An NPY series of positions, indexed by sample, id and axis. An id that holds no agent has NaN.
    pub trajectory: Option<PathBuf>,
    /// For each scent named here, an NPY series of its densities, indexed by sample and then as `fields` are.
    pub field_series: Vec<(String, PathBuf)>,
    /// A folder for a series of point clouds, one file a sample. It is made if its parent exists.
    pub ply: Option<PathBuf>,
    /// The series have a sample at every multiple of this many steps. The default is 1.
    pub every: u64,
    /// First runs to the step at which footage starts, the scenario's `scenery.warm_up`. The steps to run, the samples
    /// and the point clouds' numbers count from there. With `append`, the checkpoint's run decides this.
    pub warm_up: bool,
    /// A checkpoint of the last step.
    pub save: Option<PathBuf>,
    /// Also writes that checkpoint at every multiple of this many steps. From the first one on, the series grow
    /// under their own names, and are valid at least up to the last checkpoint.
    pub save_every: Option<u64>,
    /// The file that the scenario came from, so that no output replaces it or a file that it names.
    pub scenario_file: Option<PathBuf>,
    /// The checkpoint that the run started from, so that no output but `save` replaces it. With it, and without
    /// `append`, older series are renamed and reported in a [`Warning::SetAside`](crate::Warning::SetAside).
    pub resumed_from: Option<PathBuf>,
    /// Carries the series on from the step of `resumed_from`, as if the run had never stopped. Their later samples are
    /// dropped, and a series of another run is refused.
    pub append: bool,
    pub(crate) naming: Naming,
}

impl Default for Outputs {
    fn default() -> Self {
        Self {
            state: None,
            fields: Vec::new(),
            metrics: None,
            measures: None,
            trajectory: None,
            field_series: Vec::new(),
            ply: None,
            every: 1,
            warm_up: false,
            save: None,
            save_every: None,
            scenario_file: None,
            resumed_from: None,
            append: false,
            naming: Naming::default(),
        }
    }
}

impl Outputs {
    /// Refuses what cannot work, before any file is started.
    pub(super) fn check(&self, scenario: &Scenario) -> Result<()> {
        check_range("every", self.every, 1..=MAX_COUNT)?;
        if let Some(interval) = self.save_every {
            check_range("save_every", interval, 1..=MAX_COUNT)?;
            let Some(path) = &self.save else {
                return Err(Error::input("`save_every` needs a checkpoint file in `save`"));
            };
            if is_stream(path) && !is_discarded(path) {
                let (name, path) = (self.naming.of("save_every"), path.display());
                return Err(Error::input(format!(
                    "{name} cannot renew {path}: a pipe or a device takes one checkpoint"
                )));
            }
        }
        if self.measures.is_some() && scenario.measures.is_empty() {
            let [measures, metrics] = ["measures", "metrics"].map(|output| self.naming.of(output));
            return Err(Error::input(format!(
                "{measures} needs a scenario with a [[measure]]; {metrics} has each species' count and order"
            )));
        }
        let scents: Vec<&str> = scenario.scents.iter().map(|scent| scent.name.as_str()).collect();
        if let Some((role, name, _)) = self.scent_files().find(|(_, name, _)| !scents.contains(name)) {
            let known = if scents.is_empty() { "none".to_owned() } else { scents.join(", ") };
            return Err(Error::input(format!("{role}: no scent is named `{name}`; the scenario has {known}")));
        }
        self.refuse_overlap(scenario)
    }

    /// Refuses an output that would replace an input or another output.
    fn refuse_overlap(&self, scenario: &Scenario) -> Result<()> {
        let inputs = Inputs::new(scenario, self.scenario_file.as_deref());
        let paths: Vec<_> = self.paths().collect();
        paths.iter().try_for_each(|(role, path)| inputs.protect_from(role, path))?;
        let inputs = inputs.with_checkpoint(self.resumed_from.as_deref(), self.naming);
        // A checkpoint may be renewed in place.
        let mut others = paths.iter().filter(|(role, _)| *role != self.naming.of("save"));
        others.try_for_each(|(role, path)| inputs.protect_from(role, path))?;

        for (index, (role, path)) in paths.iter().enumerate() {
            let clashes = |other: &Path| {
                !(is_stream(path) && is_stream(other)) && (resolve(path) == resolve(other) || is_same_file(path, other))
            };
            if let Some((other, _)) = paths[..index].iter().find(|(_, other)| clashes(other)) {
                return Err(both_name(other, role, path));
            }
        }
        Ok(())
    }

    /// What messages call each file of densities, its scent and its path.
    fn scent_files(&self) -> impl Iterator<Item = (&'static str, &str, &Path)> {
        let roles = [self.naming.either("--field", "`fields`"), self.naming.either("--fields", "`field_series`")];
        let lists = roles.into_iter().zip([&self.fields, &self.field_series]);
        lists.flat_map(|(role, files)| files.iter().map(move |(scent, path)| (role, &**scent, &**path)))
    }

    /// Every output's path, after what messages call it.
    pub(crate) fn paths(&self) -> impl Iterator<Item = (String, &Path)> {
        let naming = self.naming;
        let single = [
            ("state", &self.state),
            ("metrics", &self.metrics),
            ("measures", &self.measures),
            ("trajectory", &self.trajectory),
            ("ply", &self.ply),
            ("save", &self.save),
        ];
        let fields = self.scent_files().map(|(role, _, path)| (role.to_owned(), path));
        single.into_iter().filter_map(move |(field, path)| Some((naming.of(field), path.as_deref()?))).chain(fields)
    }
}
