"""A sweep's settings as plain data, which can travel to other machines."""

import itertools
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _native, _scenario
from ._errors import InputError
from ._scenario import value_text

Axes = list[tuple[str, str | list[str]]]
Table = tuple[list[str], list[list[str]]]

# The plan refuses this many, so a huge range is not spelled out first.
_TOO_MANY_VALUES = 1_000_001


@dataclass(frozen=True)
class Settings:
    toml: str
    files: dict[str, bytes]
    axes: Axes
    table: Table | None
    seeds: int
    steps: int
    every: int
    burn_in: int | None
    stats: list[str]
    batch: int | None

    def plan(self) -> _native.Plan:
        scenario = _native.Scenario.parse(self.toml, self.files, _scenario.overrides(None, None, None))
        return _native.Plan(
            scenario, self.axes, self.table, self.seeds, self.steps, self.every, self.burn_in, self.stats, self.batch
        )


def axes_of(vary: Mapping[str, Iterable[Any]] | None) -> Axes:
    if not isinstance(vary, Mapping | None):
        raise InputError(f"`vary` takes a dict of keys and lists of their values, not {vary!r}")
    return [(key, values if isinstance(values, str) else _texts(key, values)) for key, values in (vary or {}).items()]


def table_of(table: Any, scenario: _native.Scenario) -> Table | None:
    """Reads a CSV's path, a DataFrame, or dicts that all have the same keys."""
    if table is None:
        return None
    if isinstance(table, str | os.PathLike):
        return _native.read_table(table, scenario)
    rows = table.to_dict("records") if hasattr(table, "to_dict") else list(table)
    if not all(isinstance(row, Mapping) and row.keys() == rows[0].keys() for row in rows):
        raise InputError("`table` takes a path, a DataFrame, or a list of dicts that all have the same keys")
    keys = list(rows[0]) if rows else []
    return [str(key) for key in keys], [[value_text(key, row[key]) for key in keys] for row in rows]


def _texts(key: str, values: Iterable[Any]) -> list[str]:
    if not isinstance(values, Iterable):
        raise InputError(f"`vary` {key}: it takes a list of values, not {values!r}")
    return [value_text(key, value) for value in itertools.islice(values, _TOO_MANY_VALUES)]
