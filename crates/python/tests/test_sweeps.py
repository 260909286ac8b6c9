"""Sweeps in one process."""

import csv
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from support import NOISE, command, straight

import driftwing as dw


def test_a_sweep_is_the_commands_and_resumes_its_file() -> None:
    options = "--seeds 2 --steps 12 --burn-in 4 --every 2 --stats m2,final --seed 5 --agents 50"
    command(f"sweep vicsek --vary {NOISE}=20,200.5 --vary world.size=[4,4],[5,5] {options} -o command.csv")
    written = Path("command.csv").read_bytes()

    def sweep(**more: Any) -> pd.DataFrame:
        vary = {NOISE: [20, np.float32(200.5)], "world.size": np.array([[4, 4], [5, 5]])}
        settings: dict[str, Any] = {"seeds": 2, "steps": 12, "burn_in": 4, "every": 2, "seed": 5, "agents": 50}
        return dw.sweep("vicsek", vary, stats=["m2", "final"], **settings, **more)  # type: ignore[arg-type]

    table = sweep()
    pd.testing.assert_frame_equal(table, pd.read_csv("command.csv"), rtol=1e-12)
    assert table["polarization"].tolist() == [
        float(row["polarization"]) for row in csv.DictReader(written.decode().splitlines())
    ]
    assert table["seed"].tolist() == [5, 6] * 4

    # The first row is marked, to show that it is kept, and the fourth is cut off.
    marked = written.replace(b",particles,50,", b",particles,77,", 1)
    Path("resumed.csv").write_bytes(b"".join(marked.splitlines(keepends=True)[:5])[:-9])
    resumed = sweep(output="resumed.csv", batch=3)
    assert Path("resumed.csv").read_bytes() == marked
    assert resumed["count"].tolist() == [77] + [50] * 7
    # A finished sweep opens no adapter.
    pd.testing.assert_frame_equal(sweep(output=Path("command.csv"), adapter="abacus"), table)

    with pytest.raises(dw.InputError, match="different sweep"):
        dw.sweep("vicsek", steps=3, output="command.csv")
    assert Path("command.csv").read_bytes() == written


@pytest.mark.parametrize("name", ["NA", "=1+1"])
def test_a_table_and_a_range_give_their_combinations(name: str) -> None:
    rows = [{"agents": 2, "species[0].speed": 1.5}, {"agents": 3, "species[0].speed": 4.0}]
    pd.DataFrame(rows).to_csv("table.csv", index=False)
    for table in (rows, pd.DataFrame(rows), "table.csv"):
        found = dw.sweep(straight(name=name), {"species[0].noise": "0:20:10"}, table=table, steps=2)
        assert found["species"].tolist() == [name] * 6
        assert found["species[0].noise"].tolist() == [0, 10, 20] * 2
        assert found["count"].tolist() == [2] * 3 + [3] * 3
        np.testing.assert_allclose(found["mean_speed"], [1.5] * 3 + [4] * 3, rtol=1e-5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"vary": {NOISE: [1, -1]}}, "noise"),
        ({"vary": {NOISE: [1, 1.0]}}, "twice"),
        ({"vary": {NOISE: 3}}, "a list of values"),
        ({"vary": [NOISE]}, "a dict"),
        ({"table": [{"agents": 1}, {NOISE: 1}]}, "the same keys"),
        ({"seeds": 0}, "`seeds`"),
        ({"stats": ["median"]}, "median"),
    ],
)
def test_a_bad_sweep_is_refused_before_its_file_is_made(options: dict[str, Any], cause: str) -> None:
    with pytest.raises(dw.InputError, match=cause):
        dw.sweep("vicsek", steps=2, output="table.csv", **options)
    assert not Path("table.csv").exists()
