"""Fits three parameters of a flocking model to tracks, with SciPy.

    python examples/python/fit_tracks.py              # a simulated flock, whose true parameters are known
    python examples/python/fit_tracks.py tracks.csv   # columns t, id, x, y, z, vx, vy, vz, with y up

A flock is chaotic, so whole tracks cannot be compared. Each frame instead starts the model, which predicts the
headings of the next frame, and least squares makes those predictions as good as they can be.
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import least_squares

import driftwing as dw

POSITION, VELOCITY = ["x", "y", "z"], ["vx", "vy", "vz"]
TRUTH = {"alignment": 0.25, "cohesion": 0.12, "spacing": 2.5}
GUESS = {"alignment": 0.1, "cohesion": 0.3, "spacing": 1.8}
# Measured flocks are moved to the middle of a world that is far larger than they are.
MIDDLE = np.array([0, 500, 0])


def model(birds: int, frame_rate: float, params: dict[str, float], noise: float = 0) -> dict[str, Any]:
    rules = [
        {"kind": "separation", "radius": "spacing", "weight": 0.5},
        {"kind": "alignment", "radius": 10, "nearest": 7, "weight": "alignment"},
        {"kind": "cohesion", "radius": 10, "weight": "cohesion"},
    ]
    species = {"name": "jackdaws", "count": birds, "speed": 10, "noise": noise, "rule": rules}
    return {
        "steps_per_second": frame_rate,
        "world": {"size": [1000, 1000, 1000], "boundary": "bounce"},
        "params": params,
        "species": [species | {"spawn": {"center": MIDDLE, "radius": 10}}],
    }


def simulated_tracks(frames: int) -> pd.DataFrame:
    """A flock that turns at random by 2° a frame, as a tracker with an error of 2 cm would see it."""
    flock, random, rows = dw.Simulation(model(150, 30, TRUTH, noise=2)), np.random.default_rng(1), []
    for _ in range(frames):
        seen = np.hstack([flock.positions, flock.velocities]) + random.normal(0, 0.02, (150, 6))
        rows.append(pd.DataFrame(seen, columns=POSITION + VELOCITY).assign(t=flock.time, id=range(150)))
        flock.step()
    return pd.concat(rows)


def arrays(tracks: pd.DataFrame, columns: list[str]) -> NDArray[np.float64]:
    """`[frame, bird, axis]`, of the birds that are seen in every frame."""
    return np.stack([tracks.pivot(index="t", columns="id", values=name).dropna(axis=1) for name in columns], axis=-1)


def fit(tracks: pd.DataFrame) -> dict[str, float]:
    tracks = tracks.dropna(subset=POSITION + VELOCITY)
    positions, velocities = arrays(tracks, POSITION), arrays(tracks, VELOCITY)
    positions += MIDDLE - positions.mean(axis=1, keepdims=True)
    speeds = np.linalg.norm(velocities, axis=2, keepdims=True)
    frame_rate = 1 / np.median(np.diff(np.unique(tracks["t"])))
    # The rules turn a bird alike at any speed, and at a speed of 1 its velocity is its heading.
    sim = dw.Simulation(model(positions.shape[1], frame_rate, GUESS), set={"species.jackdaws.speed": 1})

    def residuals(values: NDArray[np.float64]) -> NDArray[np.float64]:
        # Changing numbers compiles nothing, so a trial costs only its steps.
        sim.set({f"params.{name}": value for name, value in zip(GUESS, values)})
        headings = []
        for frame in range(len(positions) - 1):
            sim.positions, sim.velocities = positions[frame], velocities[frame]
            sim.step()
            headings.append(sim.velocities)
        return (np.array(headings) - velocities[1:] / speeds[1:]).ravel()

    # The state is float32, so SciPy's default differences would be lost in rounding. A bird that enters a radius
    # changes a prediction by a jump, and the robust loss keeps those few from leading the fit.
    found = least_squares(
        residuals,
        list(GUESS.values()),
        bounds=(0.01, 10),
        diff_step=0.03,
        x_scale="jac",
        loss="soft_l1",
        f_scale=0.03,
        xtol=1e-3,
    )
    return dict(zip(GUESS, found.x))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracks", nargs="?", help="a CSV of measured tracks")
    parser.add_argument("--small", action="store_true", help="simulate 8 frames instead of 60")
    arguments = parser.parse_args()
    tracks = pd.read_csv(arguments.tracks) if arguments.tracks else simulated_tracks(8 if arguments.small else 60)
    for name, value in fit(tracks).items():
        print(f"{name} {value:.3f}" + ("" if arguments.tracks else f" (truly {TRUTH[name]})"))


if __name__ == "__main__":
    main()
