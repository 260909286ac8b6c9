import os
from pathlib import Path

import pytest

# A software adapter would otherwise get kernels that no real GPU runs.
os.environ.setdefault("DRIFTWING_TUNING", "gpu")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
