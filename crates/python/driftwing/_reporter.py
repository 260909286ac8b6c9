"""Progress bars and warnings."""

import contextlib
import inspect
import sys
import time
import warnings
from collections.abc import Iterable
from datetime import timedelta
from typing import Self

from ._errors import SimulationWarning

# A job that ends sooner shows no bar.
_DELAY = 1.0
_BAR_WIDTH = 24


def warn(messages: Iterable[str]) -> None:
    """Warns at the user's line that called the package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, SimulationWarning, stacklevel=level)


class Reporter:
    """Hears from one long job. As a context manager, it clears its bar at the end."""

    def __init__(self, progress: bool | None, warned: set[str] | None = None) -> None:
        """With `progress=None` the bar shows in a terminal or a notebook. What is in `warned` is not said again."""
        self._shows = progress
        self._warned = set() if warned is None else warned
        self._started = time.monotonic()
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def progress(self, done: int, total: int, unit: str) -> None:
        elapsed = time.monotonic() - self._started
        if self._shows is None and elapsed >= _DELAY:
            self._shows = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if self._shows:
            filled = _BAR_WIDTH * done // max(total, 1)
            left = f", {timedelta(seconds=min(round(elapsed * (total - done) / done), 10**9))} left" if done else ""
            line = f"[{'#' * filled:-<{_BAR_WIDTH}}] {done:,}/{total:,} {unit}{left}"
            self._width = max(self._width, len(line))
            _write(f"\r{line:{self._width}}")

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._clear()
            warn([message])

    def _clear(self) -> None:
        if self._width:
            _write(f"\r{'':{self._width}}\r")
            self._width = 0


def _write(text: str) -> None:
    # A terminal that has closed is no reason to lose a long job.
    with contextlib.suppress(OSError):
        print(text, end="", file=sys.stderr, flush=True)
