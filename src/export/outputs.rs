//! Which files a run is to write.

use std::path::{Path, PathBuf};

use super::paths::{refuse_overlap, resolve};
use crate::arguments::{MAX_COUNT, Naming, check_range};
use crate::{Error, Result, Scenario};

/// The files that [`run`](super::run()) writes. By default there are none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outputs {
    /// A CSV of each agent's last position and velocity, which is also a valid spawn file.
    pub state: Option<PathBuf>,
    /// For each scent named here, an NPY file of its last densities.
    pub fields: Vec<(String, PathBuf)>,
    /// A CSV series of each species' [`Metrics`](crate::Metrics).
    pub metrics: Option<PathBuf>,
    /// An NPY series of positions, indexed by sample, id and axis.
    pub trajectory: Option<PathBuf>,
    /// A folder for a series of point clouds, one file a sample. It is made if its parent exists.
    pub ply: Option<PathBuf>,
    /// The series have a sample at every multiple of this many steps. The default is 1.
    pub every: u64,
    /// A checkpoint of the last step.
    pub save: Option<PathBuf>,
    /// Also writes that checkpoint at every multiple of this many steps.
    pub save_every: Option<u64>,
    /// The file that the scenario came from, so that no output replaces it.
    pub scenario_file: Option<PathBuf>,
    /// The checkpoint that the run started from, so that no output but `save` replaces it.
    pub resumed_from: Option<PathBuf>,
    pub(crate) naming: Naming,
}

impl Default for Outputs {
    fn default() -> Self {
        Self {
            state: None,
            fields: Vec::new(),
            metrics: None,
            trajectory: None,
            ply: None,
            every: 1,
            save: None,
            save_every: None,
            scenario_file: None,
            resumed_from: None,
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
            if self.save.is_none() {
                return Err(Error::input("`save_every` needs a checkpoint file in `save`"));
            }
        }
        let scents: Vec<&str> = scenario.scents.iter().map(|scent| scent.name.as_str()).collect();
        if let Some((name, _)) = self.fields.iter().find(|(name, _)| !scents.contains(&name.as_str())) {
            let known = if scents.is_empty() { "none".to_owned() } else { scents.join(", ") };
            return Err(Error::input(format!("`fields`: no scent is named `{name}`; the scenario has {known}")));
        }
        refuse_overlap(self.paths())
    }

    /// Every path, after what messages call it.
    fn paths(&self) -> impl Iterator<Item = (String, &Path)> {
        let naming = self.naming;
        // A checkpoint may be renewed in place.
        let is_renewed = self.resumed_from.as_deref().map(resolve) == self.save.as_deref().map(resolve);
        let single = [
            ("the scenario".to_owned(), self.scenario_file.as_deref()),
            (naming.either("--resume", "`resumed_from`").into(), self.resumed_from.as_deref().filter(|_| !is_renewed)),
            (naming.of("state"), self.state.as_deref()),
            (naming.of("metrics"), self.metrics.as_deref()),
            (naming.of("trajectory"), self.trajectory.as_deref()),
            (naming.of("ply"), self.ply.as_deref()),
            (naming.of("save"), self.save.as_deref()),
        ];
        let fields = self.fields.iter().map(move |(_, path)| (naming.either("--field", "`fields`").into(), &**path));
        single.into_iter().filter_map(|(role, path)| Some((role, path?))).chain(fields)
    }
}
