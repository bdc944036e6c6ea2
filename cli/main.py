"""The `seedloft` program: its entry point, and the one place where errors become messages."""

import io
import os
import sys

from ..core.errors import NO_ROOM, SeedloftError, UsageError, no_room
from ..core.processes import collect_garbage_rarely
from .commands import app
from .display import log_to_standard_error, show


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_garbage_rarely()
    log_to_standard_error(debug := bool(os.environ.get("SEEDLOFT_DEBUG")))
    try:
        app()
    except SeedloftError as error:
        show(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in NO_ROOM:  # as for a redirected standard output
            show(f"Error: {no_room(error.errno, error.filename)}")
            sys.exit(1)
        if debug:
            raise
        show(
            f"Error: Seedloft met a fault of its own ({type(error).__name__}: {error}). What was stored is "
            "unharmed. Run the command again with SEEDLOFT_DEBUG=1 for details to report."
        )
        sys.exit(1)
