"""How long steps report, since the library never prints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """A silent progress handler. Subclass it to show steps and notes."""

    @contextmanager
    def step(
        self, description: str, total: int | None = None, unit: str = ""
    ) -> Iterator[Callable[[int], None]]:
        """Surround a long step, which calls the yielded function with each amount done."""
        yield lambda amount: None

    def note(self, message: str) -> None:
        """Tell the user something that is no result, such as a model's licence."""


SILENT = Progress()
