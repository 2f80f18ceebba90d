"""RDF statements as columns of text, so that no Python object stands for one."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from ontokb.core.vocabulary import PREFIXES, expanded
from ontokb.rdf.sparql import NOT_IN_XML

_LANGUAGE_TAG = r"^[A-Za-z]{2,8}(-[A-Za-z0-9]{2,8})*$"


class Choice(NamedTuple):
    """One of several names, picked by each row's key. A key with no name gives no statement."""

    key: pl.Expr
    names: Mapping[str, str]


class Number(NamedTuple):
    value: pl.Expr
    datatype: str = "xsd:integer"


class Text(NamedTuple):
    value: pl.Expr
    lang: pl.Expr | None = None


type Node = str | pl.Expr | Choice | Number | Text
"""A string is a prefixed name or an IRI. An expression gives `<iri>` or `_:label`, ready made."""


class About(NamedTuple):
    """Predicates and objects for one subject. A null in any place leaves that statement out."""

    subject: Node
    facts: Sequence[tuple[Node, Node]]


class Block(NamedTuple):
    """What to state for each row of a table."""

    table: pl.DataFrame
    descriptions: Sequence[About]


def iri(*parts: str | pl.Expr) -> pl.Expr:
    """The parts, which must be escaped already, as one node."""
    return joined("<", *parts, ">")


def joined(*parts: str | pl.Expr) -> pl.Expr:
    """Null if any part is."""
    return pl.concat_str(pl.lit(part) if isinstance(part, str) else part for part in parts)


def as_json(value: pl.Expr) -> pl.Expr:
    """A string's JSON form is also its form in Turtle and N-Triples."""
    wrapped = pl.struct(value.alias("v")).struct.json_encode()
    return pl.when(value.is_not_null()).then(
        wrapped.str.strip_prefix('{"v":').str.strip_suffix("}")
    )


class Writer(NamedTuple):
    """Writes Turtle, or N-Triples if `flat`."""

    flat: bool = False
    for_xml: bool = False
    """Turn the control characters that XML cannot hold into spaces."""

    def text(self, blocks: Iterable[Block]) -> Iterator[bytes]:
        if not self.flat:
            yield "".join(f"@prefix {p}: <{space}> .\n" for p, space in PREFIXES.items()).encode()
        for table, descriptions in blocks:
            text = pl.concat_str(map(self._description, descriptions), ignore_nulls=True)
            written = table.lazy().with_columns(_text=text).select("_text").collect()
            output = io.BytesIO()
            written.write_csv(output, include_header=False, quote_style="never", line_terminator="")
            yield output.getvalue()

    def _description(self, about: About) -> pl.Expr:
        subject = self._parts(about.subject)
        facts = [(*self._verb(verb), " ", *self._parts(value)) for verb, value in about.facts]
        if self.flat:
            lines = (joined(*subject, " ", *fact, " .\n") for fact in facts)
            return pl.concat_str(lines, ignore_nulls=True)
        body = pl.concat_str((joined(*f) for f in facts), separator=" ;\n    ", ignore_nulls=True)
        return joined("\n", *subject, " ", body.replace("", None), " .\n")

    def _verb(self, node: Node) -> tuple[str | pl.Expr, ...]:
        short = not self.flat and isinstance(node, str) and node == "rdf:type"
        return ("a",) if short else self._parts(node)

    def _parts(self, node: Node) -> tuple[str | pl.Expr, ...]:
        match node:
            case str():
                return (self._name(node),)
            case Choice(key, names):
                written = {value: self._name(name) for value, name in names.items()}
                return (key.replace_strict(written, default=None, return_dtype=pl.String),)
            case Number(value, datatype):
                return ('"', value.cast(pl.String), f'"^^{self._name(datatype)}')
            case Text(value, lang):
                quoted = as_json(value.str.replace_all(NOT_IN_XML, " ") if self.for_xml else value)
                if lang is None:
                    return (quoted,)
                tag = pl.when(lang.str.contains(_LANGUAGE_TAG)).then(lang).otherwise(pl.lit("und"))
                return (quoted, "@", tag)
            case _:
                return (node,)

    def _name(self, name: str) -> str:
        return f"<{expanded(name)}>" if self.flat or expanded(name) == name else name
