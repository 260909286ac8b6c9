"""The examples, in their small forms."""

import json
import re
import runpy
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from PIL import Image
from support import NOISE, ROOT, TIMEOUT, python

import driftwing as dw

EXAMPLES = ROOT / "examples" / "python"


def test_the_notebook_shows_a_picture_and_a_clip() -> None:
    notebook = nbformat.read(EXAMPLES / "first.ipynb", as_version=4)
    first, *_, last = (cell for cell in NotebookClient(notebook, timeout=TIMEOUT).execute().cells if "outputs" in cell)
    assert "image/png" in first.outputs[-1].data
    assert last.outputs[-1].data["text/html"].startswith("<video")


def test_the_fit_recovers_the_true_parameters() -> None:
    found = re.findall(r"(\S+) \(truly (\S+)\)", python(EXAMPLES / "fit_tracks.py", "--small").stdout)
    fitted, truth = np.array(found, dtype=float).T
    assert len(truth) == 3
    np.testing.assert_allclose(fitted, truth, rtol=0.15)


def test_finite_size_scaling_ends_in_a_plot() -> None:
    python(EXAMPLES / "finite_size.py", "--small", "-o", "scaling.png")
    assert Image.open("scaling.png").size == (1200, 360)
    disordered = pd.read_csv("scaling.csv").query(f"`{NOISE}` == 340").groupby("agents")["polarization_m2"].mean()
    # The mean of N random headings has a mean square of 1/N.
    np.testing.assert_allclose(disordered * disordered.index, [1, 1], rtol=0.75)


def test_the_reference_models_give_the_values_that_validate_has() -> None:
    python(EXAMPLES / "reference_models.py", "--small", "-o", "small.json")
    small, kept = (json.loads(path.read_text()) for path in (Path("small.json"), ROOT / "src/validate/reference.json"))
    assert {name: [list(row) for row in rows] for name, rows in small.items()} == {
        name: [list(row) for row in rows] for name, rows in kept.items()
    }
    for name, key, tolerance in [
        ("vicsek", "polarization", 0.05),
        ("scaling", "binder", 0.15),
        ("couzin", "polarization", 0.25),
    ]:
        np.testing.assert_allclose([row[key] for row in small[name]], [row[key] for row in kept[name]], atol=tolerance)


@pytest.mark.parametrize("name", ["vicsek", "couzin"])
def test_without_noise_a_reference_model_steps_as_the_engine_does(name: str) -> None:
    model = runpy.run_path(str(EXAMPLES / "reference_models.py"))
    sim = dw.Simulation(name, set={"species[0].noise": 0})
    sim.step(3)
    positions, headings = sim.positions.astype(float), model["unit"](sim.velocities.astype(float))
    if name == "vicsek":
        angles = model["vicsek_angles"](*positions.T, np.arctan2(headings[:, 1], headings[:, 0]), 10)
        expected = np.column_stack([np.cos(angles), np.sin(angles)])
    else:
        expected = model["turned"](headings, model["couzin_wishes"](positions, headings, 2, 16))
    sim.step()
    errors = np.linalg.norm(model["unit"](sim.velocities) - expected, axis=1)
    # Rounding decides about a neighbor on the very edge of a zone.
    assert np.mean(errors < 1e-3) > 0.97
