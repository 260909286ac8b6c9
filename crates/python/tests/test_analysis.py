"""The analysis, on flocks whose answers are known."""

from typing import Any

import numpy as np
import pytest
from scipy.special import j0, jn_zeros

import driftwing as dw

random = np.random.default_rng(1)


def all_distances(points: np.ndarray, period: Any) -> np.ndarray:
    gaps = np.abs(points[:, None] - points) % period
    return np.linalg.norm(np.minimum(gaps, period - gaps), axis=2)


@pytest.mark.parametrize("period", [None, 7.0, (5.0, np.inf, 3.0)])
def test_nearest_neighbors_are_those_of_all_pairs(period: Any) -> None:
    points = np.vstack([random.uniform(-9, 9, (300, 3)), random.normal(0, 0.01, (100, 3)), [[500, 500, 500]]])
    distances = all_distances(points, np.inf if period is None else np.array(period))
    np.fill_diagonal(distances, np.inf)
    np.testing.assert_allclose(dw.nearest_neighbor_distance(points, period=period), distances.min(axis=1), atol=1e-12)


def test_a_poisson_flock_has_its_mean_distance() -> None:
    # Half of one over the root of the density.
    distances = dw.nearest_neighbor_distance(random.uniform(0, 50, (10_000, 2)), period=50)
    assert distances.mean() == pytest.approx(0.25, rel=0.02)


def test_missing_lone_and_coincident_agents() -> None:
    distances = dw.nearest_neighbor_distance(np.array([[0, 0], [np.nan, 1], [3, 4], [3, 4]]))
    np.testing.assert_array_equal(distances, [5, np.nan, 0, 0])
    np.testing.assert_array_equal(dw.nearest_neighbor_distance([[1, 2]], period=5), [np.nan])
    assert dw.nearest_neighbor_distance(np.empty((0, 3))).shape == (0,)
    assert not dw.nearest_neighbor_distance(np.ones((50_000, 3))).any()


@pytest.mark.parametrize("axes", [2, 3])
def test_a_helical_wave_has_its_correlation_and_length(axes: int) -> None:
    # Fluctuations (cos kx, sin kx) correlate as cos(k dx). Over all directions that is J0(kr) in a plane, and
    # sin(kr) / kr in space. The flock's common velocity and the wave's amplitude must not matter.
    side, k = 20, 2 * np.pi / 10
    positions = random.uniform(0, side, (2000, axes))
    phases = k * positions[:, 0]
    velocities = 30 + 3 * np.column_stack([np.cos(phases), np.sin(phases), 0 * phases])[:, :axes]
    found = dw.velocity_correlation(positions, velocities, period=side, bins=20, reach=10)
    expected = j0(k * found.distances) if axes == 2 else np.sinc(k * found.distances / np.pi)
    np.testing.assert_allclose(found.values, expected, atol=0.03)
    assert found.length == pytest.approx((jn_zeros(0, 1)[0] if axes == 2 else np.pi) / k, rel=0.02)


def test_a_small_flock_gives_what_a_hand_calculation_does() -> None:
    # The fluctuations are 3, 1 and -4, and their mean square is 26/3. The last row is a lost track.
    positions, velocities = [[0, 0], [1, 0], [4, 0], [2, 0]], np.array([[13, 5], [11, 5], [6, 5], [np.nan, 0]])
    found = dw.velocity_correlation(positions, velocities, bins=5)
    np.testing.assert_array_equal(found.pairs, [0, 1, 0, 1, 1])
    np.testing.assert_allclose(found.distances, [0.4, 1, 2, 3, 4])
    np.testing.assert_allclose(found.values, np.array([np.nan, 3, np.nan, -4, -12]) / (26 / 3))
    assert found.length == pytest.approx(1 + 2 * 3 / 7)
    assert np.isnan(dw.velocity_correlation(positions, velocities, reach=2).length)


def test_equal_velocities_have_no_correlation() -> None:
    found = dw.velocity_correlation(random.random((30, 3)), np.full((30, 3), 0.1))
    assert np.isnan(found.values).all() and np.isnan(found.length) and found.pairs.sum() == 30 * 29 / 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"positions": np.ones((3, 4))}, r"\(agents, 2\) or \(agents, 3\)"),
        ({"velocities": np.ones((2, 3))}, "the positions' shape"),
        ({"positions": np.diag([1, np.inf, 1])}, "row 1 of the positions"),
        ({"velocities": np.diag([1, np.nan, np.nan])}, "two agents or more, not 1"),
        ({"period": 0}, "must be positive"),
        ({"period": [1, 2]}, "one length or 3"),
        ({"bins": 10**9}, "`bins`"),
        ({"reach": np.nan}, "`reach`"),
    ],
)
def test_bad_input_is_refused(changes: dict[str, Any], cause: str) -> None:
    arguments: dict[str, Any] = {"positions": np.eye(3), "velocities": np.eye(3)} | changes
    with pytest.raises(dw.InputError, match=cause):
        dw.velocity_correlation(**arguments)
