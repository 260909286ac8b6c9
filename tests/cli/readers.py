"""Reads the files of one test in outputs.rs with the libraries that users have."""

import meshio
import numpy as np
import pandas as pd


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


def check_sweep() -> None:
    rows = pd.read_csv("sweep.csv")
    assert rows["world.size"].tolist() == ["[50,40,50]"] * 4 + ["[60,40,60]"] * 4
    assert rows["seed"].tolist() == [7, 7, 8, 8] * 2
    assert rows["polarization"].between(0, 1).all()


check_flat_world()
check_box()
check_sweep()
