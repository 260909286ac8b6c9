"""A recording that a notebook can play."""

import base64
from dataclasses import dataclass, field
from pathlib import Path

_VIDEO_TYPES = {".mp4": "video/mp4", ".webm": "video/webm"}


@dataclass(frozen=True)
class Clip:
    """What `Simulation.record` filmed. A notebook plays it, and keeps a copy in its own file."""

    frames: int
    path: Path | None
    """The video or the folder of PNGs, if the recording was given a path."""
    _mp4: bytes = field(default=b"", repr=False)

    @property
    def data(self) -> bytes:
        """The bytes of the video."""
        return self.path.read_bytes() if self.path else self._mp4

    def _repr_html_(self) -> str | None:
        suffix = self.path.suffix.lower() if self.path else ".mp4"
        if suffix != ".gif" and suffix not in _VIDEO_TYPES:
            return None
        encoded = base64.b64encode(self.data).decode()
        if suffix == ".gif":
            return f'<img src="data:image/gif;base64,{encoded}">'
        return f'<video controls autoplay loop muted src="data:{_VIDEO_TYPES[suffix]};base64,{encoded}"></video>'
