"""Results on standard output; progress, notes and errors on standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

lazy from rich import progress
lazy from rich.console import Console

from ontokb.core.progress import Progress

_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def out(text: str = "") -> None:
    sys.stdout.write(text + "\n")


def say(text: str = "") -> None:
    """Tell the user something that a pipe should not receive."""
    sys.stderr.write(text + "\n")


def out_json(value: object) -> None:
    out(json.dumps(value, ensure_ascii=False, indent=2, default=str))


def styled(text: str, code: int) -> str:
    """Bold (1) or dim (2) on a terminal."""
    return f"\x1b[{code}m{text}\x1b[0m" if sys.stdout.isatty() else text


def cell(value: object) -> str:
    """A value on one line, with no character that a terminal would obey."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return str(value).translate(_CONTROLS)


def out_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, numbers to the right. Rich's tables are too slow for long results."""
    rows = list(rows)
    lines = [[cell(value) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    pads = [
        str.rjust if any(isinstance(row[i], int | float) for row in rows) else str.ljust
        for i in range(len(header))
    ]
    head, *body = (
        "  ".join(pads[i](text, widths[i]) for i, text in enumerate(line)).rstrip()
        for line in lines
    )
    out("\n".join([styled(head, 1), *body]))


class TerminalProgress(Progress):
    """Progress bars, when standard error is a terminal."""

    @contextmanager
    def step(
        self, description: str, total: int | None = None, unit: str = ""
    ) -> Iterator[Callable[[int], None]]:
        if not sys.stderr.isatty():
            yield lambda amount: None
            return
        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn(f"{{task.completed:,.0f}} {unit}" if unit else ""),
            progress.TimeElapsedColumn(),
        )
        console = Console(stderr=True)
        with progress.Progress(
            *columns, console=console, transient=True, redirect_stdout=False
        ) as bars:
            task = bars.add_task(description, total=total)
            yield lambda amount: bars.advance(task, amount)

    def note(self, message: str) -> None:
        say(message)
