#!/usr/bin/env python3
"""Renders one frame of an export in Blender, and compares its creatures with those of the recorded frame.

usage: check_blender.py PROGRAM FOLDER [SCENARIO [OPTION...]]

It needs Blender's module, `pip install bpy`. The pictures stay in FOLDER. The options go to `record` and `export`.
"""

import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np

WIDTH, HEIGHT = 640, 360
FRAME = 17
# The camera flies, rolls and zooms, and the frames fall between steps.
SCENARIO = """
world = { size = [120, 60, 120], boundary = "wrap" }
actor = [{ name = "ball", position = [0, 45, 0], speed = 0 }]
camera.keyframe = [
  { time = 0, position = [0, 60, 150], look_at = [0, 30, 0] },
  { time = 1, position = [60, 80, 130], look_at = [0, 25, 0], roll = 20, fov = 40 },
]
[[species]]
name = "dragons"
count = 40
speed = 25
size = 8
turn_rate = 90
rule = [{ kind = "wander", interval = 1 }]
"""


def render_in_blender(export: Path, picture: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.wm.usd_import(filepath=str(export))
    scene = bpy.context.scene
    scene.camera = next(it for it in scene.objects if it.type == "CAMERA")
    scene.frame_set(FRAME)
    scene.world = bpy.data.worlds.new("White")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    scene.view_settings.view_transform = "Standard"
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 8, False, 1
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    scene.render.film_transparent = True
    scene.render.filepath = str(picture)
    bpy.ops.render.render(write_still=True)


def alpha_of(picture: Path) -> np.ndarray:
    return np.array(bpy.data.images.load(str(picture)).pixels).reshape(HEIGHT, WIDTH, 4)[:, :, 3]


def patches(covered: np.ndarray) -> list[np.ndarray]:
    """The row and column of each pixel, for each group of pixels that touch."""
    left = {(int(row), int(column)) for row, column in np.argwhere(covered)}
    found = []
    while left:
        patch = [left.pop()]
        for row, column in patch:
            touching = {(row + down, column + right) for down in (-1, 0, 1) for right in (-1, 0, 1)} & left
            left -= touching
            patch.extend(touching)
        found.append(np.array(patch))
    return found


def main(program: str, folder: Path, scenario: list[str]) -> bool:
    folder.mkdir(exist_ok=True)
    if not scenario:
        (folder / "flock.toml").write_text(SCENARIO)
        scenario = [str(folder / "flock.toml")]
    shared = [*scenario, "--seconds", "0.75", "--fps", "24", "--size", f"{WIDTH}x{HEIGHT}"]
    subprocess.run([program, "export", *shared, "-o", folder / "flock.usda"], check=True)
    subprocess.run([program, "record", *shared, "--transparent", "--full-detail", "-o", folder / "frames"], check=True)
    render_in_blender(folder / "flock.usda", folder / "blender.png")

    ours, theirs = alpha_of(folder / f"frames/frame_{FRAME:06}.png"), alpha_of(folder / "blender.png")
    overlap = np.minimum(ours, theirs).sum() / np.maximum(ours, theirs).sum()
    distances = []
    for patch in patches(np.maximum(ours, theirs) > 0):
        weights = [alpha[patch[:, 0], patch[:, 1]] for alpha in (ours, theirs)]
        # A stray sample at a wing's tip is no creature.
        if len(patch) >= 10:
            one, other = (weight @ patch / max(weight.sum(), 1e-9) for weight in weights)
            distances.append(np.linalg.norm(one - other))
    print(f"Blender {bpy.app.version_string}: the silhouettes overlap by {overlap:.1%}")
    print(f"The middles of {len(distances)} are {np.mean(distances):.2f} pixels apart, at most {max(distances):.2f}")
    return bool(overlap > 0.75 and max(distances) < 1)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(0 if main(sys.argv[1], Path(sys.argv[2]).resolve(), sys.argv[3:]) else 1)
