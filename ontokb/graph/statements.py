"""The files in `cypher/`."""

import json
import re
from functools import cache
from typing import NamedTuple

from ontokb.core.errors import OntokbError
from ontokb.core.resources import shipped
from ontokb.core.terms import normalise

_TERMS = ("term", "other")
_CURRENT = re.compile(r"\b(CHOSEN|HELD)\((\w+)\)")


@cache
def statements(file: str) -> dict[str, str]:
    """The statements of a file in `cypher/stores/`, each of which follows `// name: NAME`."""
    folder = shipped("cypher") / "stores"
    text = (folder / f"{file}.cypher").read_text(encoding="utf-8")
    if file != "chosen":
        chosen = statements("chosen")
        text = _CURRENT.sub(lambda use: chosen[use[1]].replace("edge.", f"{use[2]}."), text)
    _, *parts = re.split(r"^// name: (\w+)\n", text, flags=re.MULTILINE)
    bodies = (re.sub(r"(?m)^//.*\n", "", body).strip() for body in parts[1::2])
    return dict(zip(parts[::2], bodies, strict=True))


class NamedQuery(NamedTuple):
    """A documented query, whose file can be pasted into Neo4j Browser as it is."""

    name: str
    summary: str
    required: tuple[str, ...]
    defaults: dict[str, object]
    text: str

    def bind(self, given: dict[str, object]) -> dict[str, object]:
        """All its parameters. Text is converted to the type of the default."""
        usage = f"{self.name} takes {', '.join([*self.required, *self.defaults])}"
        for name in self.required:
            if name not in given:
                raise OntokbError(f"{name}=… is missing: {usage}")
        bound = dict(self.defaults)
        for name, value in given.items():
            if name in self.required:
                bound[name] = normalise(str(value))
            elif name not in self.defaults:
                raise OntokbError(f"there is no parameter {name!r}: {usage}")
            else:
                bound[name] = _like(self.defaults[name], name, str(value))
        return bound


def _like(default: object, name: str, text: str) -> object:
    if isinstance(default, str):
        return text
    if not re.fullmatch(r"[0-9]{1,9}" if isinstance(default, int) else r"[0-9]*\.?[0-9]+", text):
        raise OntokbError(f"{name} must be a number such as {default}, not {text!r}")
    return int(text) if isinstance(default, int) else float(text)


@cache
def named_queries() -> dict[str, NamedQuery]:
    queries = {}
    for file in sorted(shipped("cypher").glob("*.cypher")):
        head, rest = file.read_text(encoding="utf-8").split("\n:param ")
        parameters, text = rest.split(";\n", 1)
        defaults = json.loads(re.sub(r"(\w+):", r'"\1":', parameters))
        required = tuple(name for name in _TERMS if defaults.pop(name, None))
        summary = head.splitlines()[0].removeprefix("// ")
        queries[file.stem] = NamedQuery(file.stem, summary, required, defaults, text.strip())
    return queries
