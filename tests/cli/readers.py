"""Reads the files of one test in outputs.rs with the libraries that users have."""

import meshio
import numpy as np
import pandas as pd


def turned(cloud: meshio.Mesh, vector: list[int]) -> np.ndarray:
    """The vector as each point's quaternion turns it."""
    axis = np.stack([cloud.point_data[name] for name in ["qx", "qy", "qz"]], axis=1)
    return vector + 2 * np.cross(axis, np.cross(axis, vector) + np.outer(cloud.point_data["qw"], vector))


def check_flat_world() -> None:
    trajectory = np.load("t.npy")
    assert trajectory.dtype == np.float32
    assert trajectory[:, 0].tolist() == [[-10, 20], [-8, 20], [-6, 20]]
    field = np.load("f.npy")
    assert np.unravel_index(field.argmax(), field.shape) == (15, 2)
    assert pd.read_csv("m.csv")["time"].tolist() == [0, 1, 2]
    cloud = meshio.read("points/points_000002.ply")
    assert cloud.points.tolist() == [[-6, 20, 0], [30, -1, 0]]
    assert cloud.point_data["vy"].tolist() == [0, 2]
    assert np.allclose(turned(cloud, [0, 0, 1]), [[1, 0, 0], [0, 1, 0]], atol=1e-5)
    assert np.allclose(turned(cloud, [0, 1, 0]), [[0, 0, 1], [0, 0, 1]], atol=1e-5)


def check_lives() -> None:
    state, cloud = pd.read_csv("lives.csv"), meshio.read("lives/points_000009.ply")
    assert sorted(cloud.point_data["energy"]) == [0, 1, 2, 3, 4, 5]
    assert cloud.point_data["id"].tolist() == state["id"].tolist()
    assert cloud.point_data["energy"].tolist() == state["energy"].tolist()
    assert cloud.point_data["var_phase"].tolist() == [7] * 6


def check_box() -> None:
    state = pd.read_csv("box.csv")
    positions = state[["x", "y", "z"]].to_numpy(np.float32)
    assert np.array_equal(np.load("box.npy")[-1], positions)
    cloud = meshio.read("box/points_000003.ply")
    assert cloud.points.dtype == np.float32
    assert np.array_equal(cloud.points, positions)
    for name in ["vx", "vy", "vz"]:
        assert np.array_equal(cloud.point_data[name], state[name].to_numpy(np.float32))
    assert cloud.point_data["id"].tolist() == list(range(200))
    assert cloud.point_data["species"].tolist() == [0] * 150 + [1] * 50
    velocities = state[["vx", "vy", "vz"]].to_numpy()
    assert np.allclose(turned(cloud, [0, 0, 1]), velocities / np.linalg.norm(velocities, axis=1)[:, None], atol=1e-3)
    # The gnats are drawn as dragons. Those beat 1.25 times a second, give or take a tenth, or glide at phase 0.
    before, after = (meshio.read(f"box/points_00000{step}.ply").point_data["phase"][150:] for step in [2, 3])
    beating = (before > 0) & (after > before)
    assert beating.sum() > 15 and np.allclose((after - before)[beating] * 60, 1.25, atol=0.13)


def check_sweep() -> None:
    rows = pd.read_csv("sweep.csv")
    assert rows["world.size"].tolist() == ["[50,40,50]"] * 4 + ["[60,40,60]"] * 4
    assert rows["seed"].tolist() == [7, 7, 8, 8] * 2
    assert rows["polarization"].between(0, 1).all()


check_flat_world()
check_lives()
check_box()
check_sweep()
