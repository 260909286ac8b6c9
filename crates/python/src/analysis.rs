//! Statistics of a flock. Every array is `[row, 3]`.

use driftwing::analysis::{self, Period};
use driftwing::glam::DVec3;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::errors::detached;

type Column<'py, T = f64> = Bound<'py, PyArray1<T>>;

fn vectors(array: &PyReadonlyArray2<'_, f64>) -> PyResult<Vec<DVec3>> {
    Ok(array.as_slice()?.chunks_exact(3).map(DVec3::from_slice).collect())
}

#[pyfunction]
pub fn nearest_neighbor_distance<'py>(
    positions: PyReadonlyArray2<'py, f64>,
    period: [f64; 3],
) -> PyResult<Column<'py>> {
    let (py, points) = (positions.py(), vectors(&positions)?);
    let distances = detached(py, || analysis::nearest_neighbor_distances(&points, Period::new(period.into())?))?;
    Ok(distances.into_pyarray(py))
}

/// The distances, the values, the pairs and the length.
#[pyfunction]
pub fn velocity_correlation<'py>(
    positions: PyReadonlyArray2<'py, f64>,
    velocities: PyReadonlyArray2<'py, f64>,
    period: [f64; 3],
    bins: usize,
    reach: Option<f64>,
) -> PyResult<(Column<'py>, Column<'py>, Column<'py, u64>, f64)> {
    let (py, positions, velocities) = (positions.py(), vectors(&positions)?, vectors(&velocities)?);
    let found = detached(py, || {
        analysis::velocity_correlation(&positions, &velocities, Period::new(period.into())?, bins, reach)
    })?;
    Ok((found.distances.into_pyarray(py), found.values.into_pyarray(py), found.pairs.into_pyarray(py), found.length))
}
