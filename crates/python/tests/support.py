"""Scenarios whose results are known, and other processes."""

import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
NOISE = "species.particles.noise"
# Only a failing test waits this long.
TIMEOUT = 300


def straight(axes: int = 2, count: int = 4, **species: Any) -> dict[str, Any]:
    """Agents without rules, which move by a quarter of their velocity in a step."""
    return {
        "steps_per_second": 4,
        "world": {"size": [200, 100, 60][:axes], "boundary": "wrap"},
        "species": [{"name": "movers", "count": count, "speed": [0, 10], **species}],
    }


def python(*arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
    words = [sys.executable, *map(str, arguments)]
    done = subprocess.run(words, capture_output=True, text=True, timeout=TIMEOUT, check=False)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def command(line: str, check: bool = True) -> subprocess.CompletedProcess[str]:
    return python("-m", "driftwing", *line.split(), check=check)
