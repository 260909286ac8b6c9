//! Scenarios, and changes to them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use driftwing::Error;
use driftwing::scenario::Boundary;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::detached;

#[pyfunction]
pub fn built_in_scenarios() -> Vec<(&'static str, &'static str)> {
    let summary = |name| driftwing::Scenario::built_in_summary(name).unwrap_or_default();
    driftwing::Scenario::built_in_names().map(|name| (name, summary(name))).collect()
}

#[pyclass(frozen, module = "driftwing._native")]
pub struct Overrides(pub driftwing::scenario::Overrides);

#[pymethods]
impl Overrides {
    #[new]
    fn new(seed: Option<u64>, agents: Option<u64>, sets: Vec<String>) -> Self {
        let mut overrides = driftwing::scenario::Overrides::default();
        (overrides.seed, overrides.agents, overrides.sets) = (seed, agents, sets);
        Self(overrides)
    }
}

#[pyclass(frozen, module = "driftwing._native")]
pub struct Scenario(pub driftwing::Scenario);

#[pymethods]
impl Scenario {
    #[staticmethod]
    fn load(py: Python<'_>, name_or_path: PathBuf, overrides: &Overrides) -> PyResult<Self> {
        detached(py, || driftwing::Scenario::load(name_or_path, &overrides.0)).map(Self)
    }

    /// The user never saw this text, so errors leave its lines out.
    #[staticmethod]
    fn parse(
        py: Python<'_>,
        toml: &str,
        files: BTreeMap<String, PyBackedBytes>,
        overrides: &Overrides,
    ) -> PyResult<Self> {
        let files = files.into_iter().map(|(name, bytes)| (name, bytes[..].into())).collect();
        let without_line = |mut error| {
            if let Error::Input(diagnostic) = &mut error
                && diagnostic.file.is_none()
            {
                diagnostic.line = None;
            }
            error
        };
        detached(py, || driftwing::Scenario::from_toml_with(toml, files, &overrides.0).map_err(without_line)).map(Self)
    }

    fn overridden(&self, py: Python<'_>, overrides: &Overrides) -> PyResult<Self> {
        detached(py, || self.0.overridden(&overrides.0)).map(Self)
    }

    fn toml(&self) -> String {
        self.0.to_toml()
    }

    fn files(&self) -> BTreeMap<&str, &[u8]> {
        self.0.files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect()
    }

    fn warnings(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.0.warnings().iter().map(ToString::to_string).collect())
    }
}

/// The length of each axis that wraps, and infinity for the others.
pub fn period(world: &driftwing::scenario::World) -> Vec<f64> {
    let axes = world.size.iter().zip(world.boundary.iter().cycle());
    axes.map(|(&size, &boundary)| if boundary == Boundary::Wrap { size } else { f64::INFINITY }).collect()
}
