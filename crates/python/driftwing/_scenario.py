"""Scenarios as names, paths and dicts. A dict becomes TOML, so that one reader checks them all."""

import json
import numbers
import os
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._arguments import optional_whole
from ._errors import InputError

FilePath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = FilePath | Mapping[str, Any]

# Past the reader's own limit, which has the better message. This one stops a dict that holds itself.
_DEEPEST = 32


def scenarios() -> dict[str, str]:
    """The names of the built-in scenarios, each with a line that says what it shows."""
    return dict(_native.built_in_scenarios())


def scenario(
    source: Source, *, seed: int | None = None, agents: int | None = None, set: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Reads and checks a scenario as `Simulation` does, and returns it as a dict to edit. It needs no GPU.

    The dict has the keys of a scenario file. If the scenario names files, their contents are under `"files"`.
    """
    return to_dict(load(source, overrides(seed, agents, set)))


def to_dict(loaded: _native.Scenario) -> dict[str, Any]:
    files = loaded.files()
    return tomllib.loads(loaded.toml()) | ({"files": files} if files else {})


def overrides(seed: int | None, agents: int | None, changes: Mapping[str, Any] | None) -> _native.Overrides:
    if not isinstance(changes, Mapping | None):
        raise InputError(f"`set` takes a dict of keys and their values, not {changes!r}")
    sets = [f"{key}={value_text(key, value)}" for key, value in (changes or {}).items()]
    return _native.Overrides(optional_whole("seed", seed), optional_whole("agents", agents), sets)


def load(source: Source, changes: _native.Overrides) -> _native.Scenario:
    if isinstance(source, str | os.PathLike):
        return _native.Scenario.load(source, changes)
    if not isinstance(source, Mapping):
        raise InputError(f"a scenario is a name, a path or a dict, not {type(source).__name__}")
    keys = dict(source)
    given = keys.pop("files", {})
    if not isinstance(given, Mapping):
        raise InputError("files: it takes a dict of names and their contents")
    files = {str(name): _contents(f"files.{name}", contents) for name, contents in given.items()}
    toml = "\n".join(_entries("", keys, files, 0))
    return _native.Scenario.parse(toml, files, changes)


def file_of(source: Source) -> str | None:
    """The scenario's file, if it came from one."""
    return None if isinstance(source, Mapping) or not os.path.isfile(source) else os.path.abspath(source)


def value_text(key: str, value: Any) -> str:
    """A value as `--set` and `--vary` take it."""
    if value is None:
        return "none"
    return value if isinstance(value, str) else _toml(key, value, None, 0)


def _contents(key: str, contents: Any) -> bytes:
    if not isinstance(contents, str | bytes):
        raise InputError(f"{key}: it takes a string or bytes, not {type(contents).__name__}")
    return contents.encode() if isinstance(contents, str) else contents


def _quoted(text: object) -> str:
    # TOML's strings are JSON's, except that DEL must be escaped too.
    return json.dumps(str(text), ensure_ascii=False).replace("\x7f", "\\u007f")


def _entries(prefix: str, table: Mapping[str, Any], files: dict[str, bytes] | None, depth: int) -> list[str]:
    """A table's `key=value` texts. The `wgsl` of a custom rule is moved into `files`."""
    keys = {key: value for key, value in table.items() if value is not None}
    if files is not None and keys.get("kind") == "custom" and "wgsl" in keys:
        if "file" in keys:
            raise InputError(f"{prefix}wgsl: a rule takes `wgsl` or `file`, not both")
        keys["file"] = f"{prefix}wgsl"
        files[keys["file"]] = _contents(keys["file"], keys.pop("wgsl"))
    return [f"{_quoted(key)}={_toml(f'{prefix}{key}', value, files, depth + 1)}" for key, value in keys.items()]


def _toml(key: str, value: Any, files: dict[str, bytes] | None, depth: int) -> str:
    if depth > _DEEPEST:
        raise InputError(f"{key}: lists and dicts nest too deeply")
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        # TOML's integers end at 2**63, and seeds do not.
        return str(int(value)) if abs(int(value)) < 2**63 else _quoted(value)
    if isinstance(value, numbers.Real):
        return str(value if isinstance(value, np.floating) else float(value))
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fspath(value))
    if isinstance(value, Mapping):
        return "{" + ",".join(_entries(f"{key}.", value, files, depth)) + "}"
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        items = (_toml(f"{key}[{index}]", item, files, depth + 1) for index, item in enumerate(value))
        return "[" + ",".join(items) + "]"
    raise InputError(f"{key}: a scenario cannot hold a {type(value).__name__}")
