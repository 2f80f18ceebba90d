"""The exception that ontokb raises for anything a user can put right."""

from importlib.util import find_spec
from os import PathLike


class OntokbError(Exception):
    """Reads `file:line:column: cause`. The cause says what was expected and what to try."""

    def __init__(
        self,
        cause: str,
        file: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause, file, line, column)
        self.cause, self.file, self.line, self.column = cause, file, line, column

    def __str__(self) -> str:
        place = ":".join(str(p) for p in (self.file, self.line, self.column) if p is not None)
        return f"{place}: {self.cause}" if place else self.cause


class UnavailableError(OntokbError):
    """The store cannot be reached, which is no fault of the question."""


def require(module: str, extra: str, purpose: str) -> None:
    """Stop with the install command unless an extra's module is installed."""
    if find_spec(module) is None:
        raise OntokbError(
            f"{purpose} needs the '{extra}' extra. In ontokb's folder, run: "
            f'pip install ".[{extra}]"'
        )
