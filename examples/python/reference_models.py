"""The models of Vicsek and of Couzin in plain NumPy, as the source of `driftwing validate`'s reference values.

    python examples/python/reference_models.py -o src/validate/reference.json

They are float64, follow the formulas in docs/scenarios.md, and share no code and no random numbers with the engine.
Their settings and the lengths of their runs are those of `validate`'s experiments, with five seeds each.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Vicsek: agents in a square that wraps, with a radius of 1. Noise is the full width of the random turn.
NOISES = [0.5, 1.0, 2.0, 3.0, 4.0, 5.0]
SCALING_SIDES = [4, 8, 16]
SCALING_DEGREES = [120, 140, 160, 180, 200, 220, 240]

# Couzin: 100 agents in open space, with a zone of repulsion of radius 1 and ten steps a second.
COUZIN_STEP = 0.3
MOST_TURN = np.radians(4.0)
COUZIN_NOISE = 0.05
HALF_VIEW = np.radians(135.0)
STATES = {"swarm": (1, 15), "torus": (2, 16), "parallel": (11, 25)}


def unit(vectors: Floats) -> Floats:
    """Zero stays zero."""
    lengths = np.sqrt(np.einsum("...k,...k->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def neighbor_pairs(x: Floats, y: Floats, side: float) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each pair within the radius, once. Only agents that follow within 1 in the order of x are examined."""
    order = np.argsort(x % side)
    x, y = np.concatenate([x[order] % side, x[order] % side + side]), np.tile(y[order], 2)
    firsts = np.arange(len(order))
    followers = np.searchsorted(x, x[firsts] + 1) - firsts - 1
    i = np.repeat(firsts, followers)
    j = np.arange(len(i)) + np.repeat(firsts + 1 - (np.cumsum(followers) - followers), followers)
    across = y[j] - y[i]
    near = np.flatnonzero((x[j] - x[i]) ** 2 + (across - side * np.rint(across / side)) ** 2 < 1)
    return order[i[near]], np.tile(order, 2)[j[near]]


def vicsek_angles(x: Floats, y: Floats, angles: Floats, side: float) -> Floats:
    """The direction of each agent's own heading plus those of its neighbors."""
    i, j = neighbor_pairs(x, y, side)
    parts = np.sin(angles), np.cos(angles)
    return np.arctan2(*(part + np.bincount(i, part[j], len(x)) + np.bincount(j, part[i], len(x)) for part in parts))


def vicsek(agents: int, side: float, speed: float, noise: float, seed: int, steps: int) -> Floats:
    """The polarization after each step of one run."""
    random = np.random.default_rng(seed)
    (x, y), angles = random.uniform(0, side, (2, agents)), random.uniform(-np.pi, np.pi, agents)
    orders = np.empty(steps)
    for step in range(steps):
        angles = vicsek_angles(x, y, angles, side) + random.uniform(-noise / 2, noise / 2, agents)
        cosines, sines = np.cos(angles), np.sin(angles)
        x, y = x + speed * cosines, y + speed * sines
        orders[step] = np.hypot(cosines.sum(), sines.sum()) / agents
    return orders


def couzin_wishes(positions: Floats, headings: Floats, orientation: float, attraction: float) -> Floats:
    """The direction that each agent wants, before noise and the limit on turning."""
    offsets = positions - positions[:, None]
    distances = np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets))
    np.fill_diagonal(distances, np.inf)
    directions = offsets / distances[..., None]
    too_close = distances < 1
    seen = ~too_close & (np.einsum("ijk,ik->ij", directions, headings) >= np.cos(HALF_VIEW))
    orienting = seen & (distances < orientation)
    attracting = seen & ~orienting & (distances < attraction)

    away = -unit(np.einsum("ij,ijk->ik", too_close, directions))
    along = unit(headings + orienting @ headings) * orienting.any(axis=1, keepdims=True)
    toward = unit(np.einsum("ij,ijk->ik", attracting, directions))
    wishes = np.where(too_close.any(axis=1, keepdims=True), away, unit(along + toward))
    return np.where(wishes.any(axis=1, keepdims=True), wishes, headings)


def rotated(vectors: Floats, toward: Floats, angles: Floats) -> Floats:
    """Unit vectors, each turned by its angle in the plane that it shares with `toward`."""
    sides = unit(toward - vectors * (vectors * toward).sum(axis=1, keepdims=True))
    return unit(vectors * np.cos(angles)[:, None] + sides * np.sin(angles)[:, None])


def turned(headings: Floats, wishes: Floats) -> Floats:
    angles = np.arccos(np.clip((headings * wishes).sum(axis=1), -1, 1))
    return rotated(headings, wishes, np.minimum(angles, MOST_TURN))


def couzin(orientation: float, attraction: float, seed: int, steps: int) -> Floats:
    """The mean polarization and angular momentum over the second half of one run, which starts in a ball of radius 5."""
    random = np.random.default_rng(seed)
    positions = unit(random.normal(size=(100, 3))) * 5 * random.random((100, 1)) ** (1 / 3)
    headings = unit(random.normal(size=(100, 3)))
    samples = []
    for step in range(1, steps + 1):
        wishes = couzin_wishes(positions, headings, orientation, attraction)
        wishes = rotated(wishes, random.normal(size=wishes.shape), random.normal(0, COUZIN_NOISE, len(wishes)))
        headings = turned(headings, wishes)
        positions = positions + COUZIN_STEP * headings
        if step >= steps / 2 and step % 10 == 0:
            spins = np.cross(unit(positions - positions.mean(axis=0)), headings)
            samples.append([np.linalg.norm(headings.mean(axis=0)), np.linalg.norm(spins.mean(axis=0))])
    return np.mean(samples, axis=0)


def vicsek_curve(seeds: int, share: float) -> Iterator[dict[str, Any]]:
    for noise in NOISES:
        steps, burn_in = round(7000 * share), round(2000 * share)
        orders = [vicsek(400, 10, 0.03, noise, seed, steps)[burn_in:] for seed in range(seeds)]
        yield {"noise": noise, "polarization": round(np.mean(orders), 3)}


def vicsek_scaling(seeds: int, share: float) -> Iterator[dict[str, Any]]:
    for side in SCALING_SIDES:
        agents, steps, burn_in, moments = 2 * side**2, round(4000 * share), round(500 * share), []
        for noise in np.radians(SCALING_DEGREES):
            orders = np.array([vicsek(agents, side, 0.5, noise, seed, steps)[burn_in:] for seed in range(seeds)])
            moments.append([np.mean(orders**power) for power in (1, 2, 4)])
        first, second, fourth = np.transpose(moments)
        peak, binder = agents * np.max(second - first**2), 1 - fourth / (3 * second**2)
        yield {"side": side, "highest_susceptibility": round(peak, 3), "binder": binder.round(3).tolist()}


def couzin_states(seeds: int, share: float) -> Iterator[dict[str, Any]]:
    for state, (orientation, attraction) in STATES.items():
        runs = [couzin(orientation, attraction, seed, round(2000 * share)) for seed in range(seeds)]
        polarization, momentum = np.median(runs, axis=0).round(3).tolist()
        radii = {"state": state, "orientation": orientation, "attraction": attraction}
        yield radii | {"polarization": polarization, "angular_momentum": momentum}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-o", "--output", type=Path, help="a JSON file for the values")
    parser.add_argument("--small", action="store_true", help="one seed and a tenth of the steps")
    arguments = parser.parse_args()
    seeds, share = (1, 0.1) if arguments.small else (5, 1.0)
    values: dict[str, list[dict[str, Any]]] = {}
    for name, experiment in {"vicsek": vicsek_curve, "scaling": vicsek_scaling, "couzin": couzin_states}.items():
        for row in experiment(seeds, share):
            print(name, json.dumps(row), flush=True)
            values.setdefault(name, []).append(row)
    if arguments.output:
        arguments.output.write_text(json.dumps(values, indent=2) + "\n")


if __name__ == "__main__":
    main()
