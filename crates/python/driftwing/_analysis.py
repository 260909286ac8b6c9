"""Statistics of a flock at one moment, whether it was simulated or measured. They need no GPU."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import read_only, real_array, whole
from ._errors import InputError


@dataclass(frozen=True, eq=False)
class Correlation:
    """The result of `velocity_correlation`. Each array has an element for each bin."""

    distances: NDArray[np.float64]
    """The mean distance of the bin's pairs, or its middle if it has none."""
    values: NDArray[np.float64]
    """The correlation. It is NaN in a bin without pairs, and for a flock whose velocities are all equal."""
    pairs: NDArray[np.uint64]
    """The number of pairs."""
    length: float
    """The distance at which the correlation first falls to 0, or NaN if it never does."""


def nearest_neighbor_distance(positions: ArrayLike, *, period: ArrayLike | None = None) -> NDArray[np.float64]:
    """The distance from each agent to the nearest other one.

    `positions` is `[agent, axis]`, with two or three axes. A row with a NaN is a missing agent: it is nobody's
    neighbor, and its own distance is NaN. In a world that wraps, pass its size as `period`, such as
    `Simulation.period`: one length, or one for each axis, with `inf` for an axis that does not wrap.
    """
    points = _rows("positions", positions)
    return _native.nearest_neighbor_distance(_in_space(points), _period(period, points.shape[1]))


def velocity_correlation(
    positions: ArrayLike,
    velocities: ArrayLike,
    *,
    period: ArrayLike | None = None,
    bins: int = 50,
    reach: float | None = None,
) -> Correlation:
    """The correlation of velocity fluctuations against distance, and its length.

    A fluctuation `u` is an agent's velocity less the flock's mean. A bin's value is the mean of `u_i · u_j` over its
    pairs, divided by the flock's mean of `u · u`. The bins are equally wide and end at `reach`; by default they hold
    every pair. Of more than 20,000 agents, that many are paired, taken evenly from the rows.

    The arrays and `period` are as for `nearest_neighbor_distance`.
    """
    points, speeds = _rows("positions", positions), _rows("velocities", velocities)
    if speeds.shape != points.shape:
        raise InputError(f"velocities must have the positions' shape {points.shape}, not {speeds.shape}")
    distances, values, pairs, length = _native.velocity_correlation(
        _in_space(points), _in_space(speeds), _period(period, points.shape[1]), whole("bins", bins), reach
    )
    return Correlation(read_only(distances), read_only(values), read_only(pairs), length)


def _rows(name: str, value: ArrayLike) -> NDArray[np.float64]:
    array = real_array(name, value, np.float64)
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise InputError(f"{name} must have the shape (agents, 2) or (agents, 3), not {array.shape}")
    return array


def _in_space(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.pad(rows, ((0, 0), (0, 3 - rows.shape[1])))


def _period(period: ArrayLike | None, axes: int) -> list[float]:
    lengths = real_array("period", np.inf if period is None else period, np.float64)
    if lengths.shape not in ((), (axes,)):
        raise InputError(f"period must be one length or {axes}, not the shape {lengths.shape}")
    return [*np.broadcast_to(lengths, axes).tolist(), *[np.inf] * (3 - axes)]
