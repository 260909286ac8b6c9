"""A whole flocking run in Driftwing and in the boids that ship with Mesa, Python's agent-based library.

    pip install . "mesa[network]~=3.3" && python peers/mesa_boids.py [--agents N] [--steps N]

Driftwing gets Mesa's steering as a custom rule, and starts from Mesa's agents. It fails unless both turn each agent
alike from that start. One difference stays: Mesa moves its agents one after another, and Driftwing all at once.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from mesa.examples.basic.boid_flockers.model import BoidFlockers
from numpy.typing import NDArray

import driftwing as dw

Floats = NDArray[np.float64]

# Mesa's own defaults, which also have one agent for 100 units of area.
VISION = 10
WEIGHTS = {"separation": 2, "cohere": 0.03, "separate": 0.015, "match": 0.05}
RULE = """
var<private> sum: vec3f;
var<private> count: f32;

fn neighbor(me: Agent, other: Neighbor) {
    let pull = params.cohere - select(0.0, params.separate, other.distance < params.separation);
    sum += other.offset * pull + other.heading * params.align;
    count += 1.0;
}

fn steer(me: Agent) -> Steering {
    return toward(sum / max(count, 1.0));
}
"""


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{name:10} {time.perf_counter() - wall:8.2f} s, {time.process_time() - cpu:8.2f} s of CPU time", end="")


def start_mesa(agents: int, side: float) -> BoidFlockers:
    model = BoidFlockers(agents, side, side, vision=VISION, seed=1, **WEIGHTS)
    # Its first directions are not unit vectors, though all later ones are.
    for boid in model.agents:
        boid.direction /= np.linalg.norm(boid.direction)
    return model


def state_of(model: BoidFlockers) -> tuple[Floats, Floats]:
    return np.array([boid.position for boid in model.agents]), np.array([boid.direction for boid in model.agents])


def start_driftwing(positions: Floats, directions: Floats, side: float) -> dw.Simulation:
    # `match` is a reserved word in WGSL.
    params = {"align" if name == "match" else name: value for name, value in WEIGHTS.items()}
    rule = {"kind": "custom", "wgsl": RULE, "radius": VISION, "params": params}
    boids = {"name": "boids", "count": len(positions), "speed": 1, "rule": [rule]}
    world = {"size": [side, side], "boundary": "wrap"}
    sim = dw.Simulation({"steps_per_second": 1, "world": world, "species": [boids]})
    sim.positions, sim.velocities = positions - side / 2, directions
    return sim


def turned_at_once(model: BoidFlockers) -> Floats:
    """Each agent's direction after Mesa's step, while the others have not moved."""
    directions = []
    for boid in model.agents:
        position, direction = boid.position.copy(), boid.direction.copy()
        boid.step()
        directions.append(boid.direction.copy())
        boid.position, boid.direction = position, direction
    return np.array(directions)


def describe(positions: Floats, side: float) -> None:
    print(f"; nearest neighbor at {dw.nearest_neighbor_distance(positions, period=side).mean():.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--agents", type=int, default=2000)
    parser.add_argument("--steps", type=int, default=100)
    arguments = parser.parse_args()
    side = 10 * arguments.agents**0.5
    start = state_of(start_mesa(arguments.agents, side))

    # A whole run: for Driftwing that includes opening the adapter and compiling.
    with timed("Driftwing"):
        sim = start_driftwing(*start, side)
        sim.step(arguments.steps)
        positions = sim.positions
    describe(positions.astype(float), side)
    with timed("Mesa"):
        model = start_mesa(arguments.agents, side)
        for _ in range(arguments.steps):
            model.step()
    describe(state_of(model)[0], side)

    sim = start_driftwing(*start, side)
    sim.step()
    agree = np.mean(np.linalg.norm(sim.velocities - turned_at_once(start_mesa(arguments.agents, side)), axis=1) < 1e-3)
    print(f"On {sim.adapter.name}, {agree:.1%} of the first turns agree to 0.001 radians.")
    # Float32 puts a few pairs at the very radius on either side.
    if agree < 0.99:
        sys.exit("The models differ, so the work was not the same.")


if __name__ == "__main__":
    main()
