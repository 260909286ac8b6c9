"""The `driftwing` command."""

import signal
import sys

from . import _gpu, _native


def main() -> int:
    """Runs the command that the process was given, and returns its exit status."""
    # Python's handler would only take note of Ctrl-C, and act on it when the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    with _gpu.loading_drivers():
        return _native.command(["driftwing", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
