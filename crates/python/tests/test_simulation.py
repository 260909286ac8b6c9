"""Reading, changing, restarting and saving a simulation."""

import copy
import csv
import json
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import NOISE, command, straight

import driftwing as dw


@pytest.fixture(scope="module", params=[2, 3], ids=["flat", "box"])
def movers(request: pytest.FixtureRequest) -> dw.Simulation:
    return dw.Simulation(straight(request.param))


@pytest.fixture(scope="module")
def shared_vicsek() -> dw.Simulation:
    return dw.Simulation("vicsek")


@pytest.fixture
def vicsek(shared_vicsek: dw.Simulation) -> dw.Simulation:
    shared_vicsek.restart("vicsek")
    return shared_vicsek


def test_it_gives_the_commands_bits_tables_and_checkpoints() -> None:
    outputs = "--state state.csv --metrics metrics.csv --field trail=trail.npy --save command.ckpt --json"
    summary = json.loads(
        command(f"run flies --seed 3 --agents 50 --set world.size=[300,200] --steps 30 {outputs}").stdout
    )
    sim = dw.Simulation("flies", seed=3, agents=50, set={"world.size": (300, 200)})
    sim.step(29)
    sim.step()

    assert (sim.hash, sim.step_count, sim.time) == (summary["hash"], 30, 0.5)
    state = np.loadtxt("state.csv", delimiter=",", skiprows=1, usecols=range(2, 6), dtype=np.float32)
    np.testing.assert_array_equal(np.hstack([sim.positions, sim.velocities]), state, strict=True)
    np.testing.assert_array_equal(sim.field("trail"), np.load("trail.npy"), strict=True)
    assert sim.field("trail").any()
    *_, row = csv.DictReader(Path("metrics.csv").read_text().splitlines())
    assert sim.metrics() == {"flies": {key: cell if key == "species" else float(cell) for key, cell in row.items()}}

    sim.save("python.ckpt")
    resumed = dw.Simulation.load("command.ckpt")
    resumed.step(5)
    assert resumed.hash == json.loads(command("run --resume python.ckpt --steps 5 --json").stdout)["hash"] != sim.hash


@pytest.mark.parametrize("layout", ["float16", "float64", "longdouble", ">f4", "int32", "fortran", "strided", "list"])
def test_arrays_of_any_type_and_order_go_in(movers: dw.Simulation, layout: str) -> None:
    def convert(array: np.ndarray) -> Any:
        special = {"fortran": np.asfortranarray(array), "strided": np.repeat(array[::-1], 2, axis=1)[::-1, ::2]}
        return array.tolist() if layout == "list" else special[layout] if layout in special else array.astype(layout)

    movers.restart()
    axes = movers.positions.shape[1]
    positions = np.array([[1, 20, 3], [-40, 5, 6], [7, 8, -9], [10, 11, 12]], np.float32)[:, :axes]
    velocities = np.array([[4, 0, 0], [0, -8, 0], [0, 4, 4], [-4, 4, -4]], np.float32)[:, :axes]
    movers.positions, movers.velocities = convert(positions), convert(velocities)
    np.testing.assert_array_equal(movers.positions, positions, strict=True)
    movers.step(2)
    np.testing.assert_allclose(movers.positions, positions + velocities / 2, atol=1e-4)


@pytest.mark.parametrize("name", ["positions", "velocities"])
def test_a_bad_array_is_refused_and_changes_nothing(movers: dw.Simulation, name: str) -> None:
    before, good = movers.hash, np.ones(movers.positions.shape)

    def with_last(value: float) -> np.ndarray:
        return np.append(good.ravel()[1:], value).reshape(good.shape)

    cases = [
        (good[1:], r"must have the shape \(4, \d\), not \(3, \d\)"),
        (good.ravel(), "must have the shape"),
        (1.0, "must have the shape"),
        (with_last(np.nan), r"element \[3, \d\] is NaN"),
        (np.ma.masked_equal(with_last(7), 7), "is NaN"),
        (with_last(1e300), "too large for float32"),
        (with_last(1e20), "agent 3"),
        (good + 1j, "real numbers, not complex"),
        ([[1, 2], [3]], name),
        (None, "real numbers"),
    ]
    for value, cause in cases:
        with pytest.raises(dw.InputError, match=cause):
            setattr(movers, name, value)
    assert movers.hash == before


def test_what_is_read_is_a_read_only_copy(vicsek: dw.Simulation) -> None:
    for array in (vicsek.positions, vicsek.velocities, vicsek.alive, vicsek.species):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    positions = vicsek.positions
    kept = positions.copy()
    vicsek.step()
    assert (positions == kept).all() and (vicsek.positions != kept).any()
    with pytest.raises(AttributeError):
        vicsek.position = kept  # type: ignore[attr-defined]


@pytest.mark.parametrize("axes", [2, 3])
def test_a_field_that_is_set_goes_on_from_there(axes: int) -> None:
    # The wind moves it by one cell along x in a step, in which it also halves.
    scent = {"name": "food", "cell": 20, "half_life": 0.25, "wind": [80, 0, 0][:axes]}
    sim = dw.Simulation(straight(axes) | {"scent": [scent]})
    densities = np.asfortranarray(np.random.default_rng(1).random((10, 5, 3)[:axes]))
    sim.set_field("food", densities)
    for bad, cause in [(densities.T, "the shape"), (densities * np.nan, "NaN"), (-densities, "food")]:
        with pytest.raises(dw.InputError, match=cause):
            sim.set_field("food", bad)
    np.testing.assert_array_equal(sim.field("food"), densities.astype(np.float32), strict=True)
    sim.step()
    np.testing.assert_allclose(sim.field("food"), np.roll(densities, 1, axis=0) / 2, atol=1e-5)


def test_ids_have_their_species() -> None:
    scenario = straight(count=2)
    scenario["species"].append({"name": "others", "count": 3, "speed": 1})
    scenario["world"]["boundary"] = ["bounce", "wrap"]
    sim = dw.Simulation(scenario)
    assert [sim.species_names[index] for index in sim.species] == ["movers"] * 2 + ["others"] * 3
    assert sim.alive.tolist() == [True] * 5
    assert {name: row["count"] for name, row in sim.metrics().items()} == {"movers": 2, "others": 3}
    assert sim.period == (np.inf, 100)


def test_other_numbers_compile_nothing(vicsek: dw.Simulation) -> None:
    vicsek.step(3)
    compiled, changes = vicsek.compilations, {NOISE: np.float64(40), "species.particles.rule.vicsek.radius": 0.7}
    vicsek.restart(seed=9, agents=300, set=changes)
    vicsek.step(10)
    vicsek.set(NOISE, 60)
    vicsek.step(10)
    assert vicsek.compilations == compiled > 0

    fresh = dw.Simulation("vicsek", seed=9, agents=300, set=changes)
    fresh.step(10)
    untuned = copy.copy(fresh)
    fresh.set({NOISE: 60})
    fresh.step(10)
    untuned.step(10)
    assert vicsek.hash == fresh.hash != untuned.hash
    vicsek.restart()
    assert (vicsek.step_count, vicsek.scenario["seed"], vicsek.scenario["species"][0]["noise"]) == (0, 9, 60)


def test_a_refused_call_changes_nothing(vicsek: dw.Simulation) -> None:
    vicsek.step(2)
    before = (vicsek.hash, vicsek.step_count, vicsek.scenario)
    cases: list[tuple[Any, str]] = [
        (lambda: vicsek.set("species.particles.nois", 1), "did you mean `noise`"),
        (lambda: vicsek.set({NOISE: 5, "species.particles.speed": np.nan}), "speed"),
        (lambda: vicsek.set("world.size", [5, 5]), "restart it instead"),
        (lambda: vicsek.set(NOISE), "a key and its value"),
        (lambda: vicsek.restart(set={NOISE: -1}), "noise"),
        (lambda: vicsek.restart(agents=2**40), "agents"),
        (lambda: vicsek.step(-1), "`steps` takes a whole number"),
        (lambda: vicsek.step(2**50), "`steps` takes a number from 0"),
        (lambda: vicsek.field("trail"), "trail"),
        (lambda: vicsek.save("missing/a.ckpt"), "missing"),
        (lambda: dw.Simulation.load("missing.ckpt"), "missing.ckpt"),
        (lambda: dw.Simulation("vicsek", adapter="abacus"), "no adapter matches `abacus`"),
    ]
    for call, cause in cases:
        with pytest.raises(dw.InputError, match=cause):
            call()
    assert (vicsek.hash, vicsek.step_count, vicsek.scenario) == before


def test_a_pickle_goes_on_with_the_same_bits(vicsek: dw.Simulation) -> None:
    vicsek.step(7)
    vicsek.set(NOISE, 10)
    vicsek.velocities = -vicsek.velocities
    twin = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(vicsek))))
    for sim in (vicsek, twin):
        sim.step(9)
    assert (twin.hash, twin.step_count) == (vicsek.hash, 16)
    assert repr(twin) == "<driftwing.Simulation of particles: 400 ids at step 16>"


def test_a_checkpoint_does_not_replace_its_scenario() -> None:
    text = 'world = { size = [10, 10], boundary = "wrap" }'
    Path("empty.toml").write_text(text)
    sim = dw.Simulation(Path("empty.toml"))
    assert sim.positions.shape == (0, 2)
    with pytest.raises(dw.InputError, match="the scenario"):
        sim.save("empty.toml")
    assert Path("empty.toml").read_text() == text


def test_sampled_neighbors_are_warned_of_once_at_the_callers_line(vicsek: dw.Simulation) -> None:
    vicsek.restart(set={"world.neighbor_budget": 2})
    with pytest.warns(dw.SimulationWarning, match="raise world.neighbor_budget") as caught:
        vicsek.step()
    assert [warning.filename for warning in caught] == [__file__]
    # Another warning would be an error here.
    vicsek.step()
