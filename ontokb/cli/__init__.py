"""The command line: the only code that prints."""

import atexit
import gc
import io
import sys

from ontokb.cli.terminal import say
from ontokb.core.errors import OntokbError
lazy from ontokb.cli.app import app


def main() -> None:
    """Run a command. What a user can put right ends in one line and status 1."""
    # Searching libraries' objects for cycles, as they load and at exit, is much of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="ontokb")
    except OntokbError as error:
        say(f"error: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"error: {OntokbError(error.strerror or str(error), error.filename)}")
        sys.exit(1)
