"""The command line: the only code that prints."""

import io
import sys

from ontokb.cli.app import app
from ontokb.cli.terminal import say
from ontokb.core.errors import OntokbError


def main() -> None:
    """Run a command. What a user can put right ends in one line and status 1."""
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
