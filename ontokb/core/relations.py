"""The relation inventory, which is data: `ontology/relations.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ontokb.core.errors import OntokbError
from ontokb.core.resources import shipped
from ontokb.core.terms import folded

EDGE_TYPE = re.compile(r"[A-Z][A-Z0-9_]{0,99}")
"""What a relation's type must match in full, since it is written into Cypher."""

_IRI = re.compile(r"[A-Za-z]+:[\w/#.:~-]+")
_POS_PAIR = re.compile("(NOUN|VERB|ADJ|ADV)-(NOUN|VERB|ADJ|ADV)")
_FIELDS: dict[str, type] = {
    **dict.fromkeys(("subject", "object", "family", "category"), str),
    **{"symmetric": bool, "names": list, "inverse_names": list, "papel": dict},
}
_KINDS = {str: "text in quotes", bool: "true or false", list: "a list of names", dict: "a table"}


class Relation(NamedTuple):
    """An edge type. `ontology/relations.toml` explains the fields."""

    type: str
    subject: str = "subject"
    object: str = "object"
    symmetric: bool = False
    family: str | None = None
    names: tuple[str, ...] = ()
    inverse_names: tuple[str, ...] = ()
    papel: Mapping[str, list[str]] = {}
    category: str | None = None


class Meaning(NamedTuple):
    """What a relation's name says. Only PAPEL's names tell the parts of speech."""

    type: str
    turned: bool = False
    subject_pos: str | None = None
    object_pos: str | None = None


class Inventory:
    """The shipped relations, with what a user's file in the same form adds or changes."""

    def __init__(self, own: Path | None = None) -> None:
        self.relations: dict[str, Relation] = {}
        self._own = own if own and own.is_file() else None
        for file in filter(None, (shipped("ontology") / "relations.toml", self._own)):
            for name, fields in _tables(file).items():
                self.relations[name] = _amended(self[name], fields, file)

    def __getitem__(self, edge_type: str) -> Relation:
        """A relation that the inventory lacks is kept under its own name."""
        return self.relations.get(edge_type) or Relation(edge_type)

    @property
    def symmetric(self) -> frozenset[str]:
        return frozenset(name for name, relation in self.relations.items() if relation.symmetric)

    def resolve(self, name: str) -> tuple[str, bool]:
        """The edge type that a name stands for, and whether its arguments are turned round."""
        meaning = self.meaning(name)
        if meaning is None:
            raise OntokbError(
                f"'{name}' cannot name a relation: start with a Latin letter, and use at most 100"
            )
        return meaning.type, meaning.turned

    def meaning(self, name: str) -> Meaning | None:
        """An unknown name means itself, in capitals, if an edge can have such a type."""
        if known := self.known(name):
            return known
        letters = "".join(
            c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
        )
        edge_type = re.sub(r"\W+", "_", letters.upper().strip(" _:<>/#"))
        if EDGE_TYPE.fullmatch(name):
            edge_type = name
        return Meaning(edge_type) if EDGE_TYPE.fullmatch(edge_type) else None

    def known(self, name: str) -> Meaning | None:
        return self._meanings.get(folded(name))

    @cached_property
    def _meanings(self) -> dict[str, Meaning]:
        meanings: dict[str, Meaning] = {}
        for relation in self.relations.values():
            for name, meaning in _names(relation):
                other = meanings.setdefault(folded(name), meaning)
                if other[:2] != meaning[:2]:
                    both = f"{other.type} and {'the inverse of ' * meaning.turned}{meaning.type}"
                    raise OntokbError(f"'{name}' names both {both}; keep one", self._own)
        return meanings


def _names(relation: Relation) -> Iterator[tuple[str, Meaning]]:
    for pair, names in relation.papel.items():
        for name, turned in zip(names, (False, True), strict=False):
            yield name, Meaning(relation.type, turned, *pair.split("-"))
    for name in (relation.type, *relation.names):
        yield name, Meaning(relation.type)
    for name in relation.inverse_names:
        yield name, Meaning(relation.type, turned=True)


def _tables(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise OntokbError(f"not TOML in UTF-8: {error}", file) from None


def _amended(relation: Relation, fields: object, file: Path) -> Relation:
    """Names add to those that the relation has; other fields replace."""
    if not EDGE_TYPE.fullmatch(relation.type) or not isinstance(fields, dict):
        expected = "a heading in capitals, digits and _, such as [PART_OF]"
        raise OntokbError(f"expected {expected}, not '{relation.type}'", file)
    for field, value in fields.items():
        if fault := _fault(field, value):
            raise OntokbError(f"[{relation.type}] {field} {fault}", file)
    added: dict[str, Any] = {
        "names": (*relation.names, *fields.get("names", ())),
        "inverse_names": (*relation.inverse_names, *fields.get("inverse_names", ())),
        "papel": {**relation.papel, **fields.get("papel", {})},
    }
    amended: dict[str, Any] = fields | added
    return relation._replace(**amended)


def _fault(field: str, value: Any) -> str | None:
    if field not in _FIELDS:
        return f"is no field; use one of {', '.join(_FIELDS)}"
    kind = _FIELDS[field]
    if not isinstance(value, kind) or (kind is list and not _are_names(value)):
        return f"must be {_KINDS[kind]}"
    if field == "category" and not _IRI.fullmatch(str(value)):
        return "must be an IRI or a prefixed name, such as lexinfo:antonym"
    if isinstance(value, dict) and not all(
        _POS_PAIR.fullmatch(pair) and _are_names(names) and 0 < len(names) < 3
        for pair, names in value.items()
    ):
        return 'must look like papel.VERB-NOUN = ["NAME", "INVERSE_NAME"]'
    return None


def _are_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(v, str) and folded(v) for v in value)
