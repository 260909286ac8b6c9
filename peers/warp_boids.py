"""The stress flocks on NVIDIA Warp's HashGrid: `warp_boids.py START.csv SIZE STEPS` prints JSON.

HashGrid does not know of a wrapped world, so an agent near a face also asks around its images beyond it.
"""

import json
import sys
import time

import numpy as np
import warp as wp

RADIUS = 5.0
INNER = 1.5


@wp.func
def image(along: float, size: float) -> float:
    """How far to move a point so that it sees across the face that it is near."""
    if along < RADIUS:
        return size
    if along > size - RADIUS:
        return -size
    return 0.0


@wp.kernel(enable_backward=False)
def steer(
    grid: wp.uint64,
    size: float,
    axes: wp.vec3,
    positions: wp.array[wp.vec3],
    headings: wp.array[wp.vec3],
    new_positions: wp.array[wp.vec3],
    new_headings: wp.array[wp.vec3],
    neighbors: wp.array[float],
) -> None:
    me = wp.hash_grid_point_id(grid, wp.tid())
    position = positions[me]
    jump = wp.cw_mul(axes, wp.vec3(image(position[0], size), image(position[1], size), image(position[2], size)))
    push, along, pull = wp.vec3(), wp.vec3(), wp.vec3()
    # Warp needs the constructors to know that a loop may change these.
    pushers, count, pullers = float(0), float(0), float(0)
    for corner in range(8):
        chosen = wp.vec3(float(corner & 1), float((corner >> 1) & 1), float(corner >> 2))
        shift = wp.cw_mul(jump, chosen)
        if wp.dot(shift, shift) < (wp.dot(chosen, chosen) - 0.5) * size * size:
            continue
        origin = position + shift
        for other in wp.hash_grid_query(grid, origin, RADIUS):
            offset = positions[other] - origin
            squared = wp.dot(offset, offset)
            if squared < RADIUS * RADIUS and other != me:
                distance = wp.max(wp.sqrt(squared), 1e-15)
                along += headings[other]
                count += 1.0
                if distance < INNER:
                    push += offset * ((distance / INNER - 1.0) / distance)
                    pushers += 1.0
                else:
                    pull += offset * ((1.0 - wp.abs(2.0 * distance - RADIUS - INNER) / (RADIUS - INNER)) / distance)
                    pullers += 1.0
    wish = push * (0.3 / wp.max(pushers, 1.0)) + along * (0.05 / wp.max(count, 1.0))
    heading = wp.normalize(headings[me] + wish + pull * (0.03 / wp.max(pullers, 1.0)))
    ahead = position + heading
    laps = wp.vec3(wp.floor(ahead[0] / size), wp.floor(ahead[1] / size), wp.floor(ahead[2] / size))
    new_positions[me] = ahead - laps * size
    new_headings[me] = heading
    neighbors[me] = count


def main() -> None:
    size, steps = float(sys.argv[2]), int(sys.argv[3])
    table = np.genfromtxt(sys.argv[1], delimiter=",", skip_header=1)[:, 2:]
    axes = table.shape[1] // 2
    # Warp's world starts at the origin.
    low = [-size / 2, 0, -size / 2] if axes == 3 else [-size / 2, -size / 2]
    start = [np.pad(part, ((0, 0), (0, 3 - axes))) for part in (table[:, :axes] - low, table[:, axes:])]

    wp.init()
    state = [wp.array(part, dtype=wp.vec3) for part in start]
    spare = [wp.empty_like(part) for part in state]
    neighbors = wp.zeros(len(table), dtype=float)
    # Two more cells than the world holds, so that the cells beyond its faces are empty.
    cells = int(size / RADIUS) + 2
    grid = wp.HashGrid(cells, cells, cells if axes == 3 else 1)
    times, first_count = [], 0.0
    for step in range(steps + 1):
        began = time.perf_counter()
        grid.build(state[0], RADIUS)
        wp.launch(steer, len(table), [grid.id, size, wp.vec3(1, 1, axes - 2), *state, *spare, neighbors])
        wp.synchronize()
        times.append((time.perf_counter() - began) * 1e3)
        state, spare = spare, state
        if step == 0:
            first_count = float(neighbors.numpy().mean(dtype=np.float64))
    device = wp.get_device()
    adapter = device.name if device.is_cuda else "one CPU thread"
    print(json.dumps({"ms_per_step": min(times[1:]), "neighbors": first_count, "adapter": adapter}))


if __name__ == "__main__":
    main()
