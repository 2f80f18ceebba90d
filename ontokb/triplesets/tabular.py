"""Triples in tables and in JSON Lines: a row or record each, with a column for each property."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs
lazy import pyarrow
lazy import pyarrow.json

from ontokb.core.errors import OntokbError
from ontokb.core.properties import PROPERTIES
from ontokb.core.terms import folded
from ontokb.files.output import writing
from ontokb.files.sheets import write_table
from ontokb.files.streams import as_text
from ontokb.files.tables import Columns, numbered_lines, read_rows
from ontokb.triplesets.checking import LIST_SEPARATOR
from ontokb.triplesets.parts import Part

_ALIASES = {
    "subject": "subj sujeito soggetto head word1 term1 arg1 entity1 e1 palavra1 termo1 parola1 "
    "termine1 from source origem",
    "relation": "predicate rel pred relação relazione predicado predicato relationship "
    "relation_type property type tipo label",
    "object": "obj objeto objecto oggetto tail word2 term2 arg2 entity2 e2 palavra2 termo2 parola2 "
    "termine2 to target destino",
    "confidence": "conf confiança confidenza confidence_score score probability",
    "lang": "language língua idioma lingua",
}
COLUMNS = Columns(
    required=("subject", "relation", "object"),
    optional=(*PROPERTIES, "subject_lang", "object_lang", "lang", "pattern"),
    aliases={name: aliases.split() for name, aliases in _ALIASES.items()}
    | {name: [*_ALIASES[name].split(), name[0]] for name in ("subject", "object")}
    | {"relation": [*_ALIASES["relation"].split(), "p", "r"]},
    unheaded=("subject", "relation", "object", "confidence"),
)
_RELATION_HEADING = re.compile("rel|link|relation(ship|type)?|relacao|relazione|predica(te|do|to)")
HEADER = tuple(
    dict.fromkeys((*COLUMNS.unheaded, "subject_lang", "object_lang", "source", *PROPERTIES))
)
"""The columns that are written. The first four are those of a plain triple file."""


def read_sheet(stream: BufferedReader, path: Path) -> Part:
    rows = read_rows(stream, COLUMNS, path)
    # A header in words of the user's own is told by what it calls the relation.
    if rows.height and _RELATION_HEADING.fullmatch(folded(rows["relation"][0] or "")):
        rows = rows.slice(1)
    return Part(rows.drop(name for name in COLUMNS.optional if not rows[name].count()))


def read_json(stream: BufferedReader, path: Path) -> Part:
    """JSON Lines, or one JSON array. A record is an object, or a list in the plain order."""
    text = as_text(stream, str(path)).read()
    lines = (
        numbered_lines(text).rename({"text": "cells"}).filter(pl.col("cells").str.contains(r"\S"))
    )
    if (regular := _regular(text, lines)) is not None:
        return Part(regular)
    if (items := _array(text, path)) is not None:
        cells = pl.Series("cells", [json.dumps(item) for item in items], pl.String)
        lines = cells.to_frame().with_columns(line=pl.lit(None, pl.UInt32))
    records = [_record(line) for line in lines["cells"]]
    names = dict.fromkeys([*COLUMNS.required, *set().union(*records)], pl.String)
    return Part(lines.hstack(pl.DataFrame(records, names)))


def _regular(text: str, lines: pl.DataFrame) -> pl.DataFrame | None:
    """The rows, many times faster, of a file whose keys and types are all ontokb's own."""
    types = {str: "string", float: "float64", int: "int64", list: pyarrow.list_(pyarrow.string())}
    names = (*COLUMNS.required, *COLUMNS.optional)
    schema = pyarrow.schema((name, types[PROPERTIES.get(name, str)]) for name in names)
    with suppress(pyarrow.ArrowException):
        options = pyarrow.json.ParseOptions(explicit_schema=schema)
        table = pyarrow.json.read_json(BytesIO(text.encode()), parse_options=options)
        table.validate(full=True)
        # Such as `score` in a file with no `confidence`.
        aliased = COLUMNS.find([name for name in table.column_names if name not in names])
        if table.num_rows == lines.height and not any(table[name].null_count for name in aliased):
            used = (n for n in names if n in COLUMNS.required or table[n].null_count < len(table))
            return lines.hstack(pl.DataFrame(table.select(list(used))))
    return None


def _array(text: str, path: Path) -> list[Any] | None:
    """The records of a file that is one JSON array."""
    first_line = text.lstrip().partition("\n")[0]
    if not first_line.startswith("[") or first_line[1:].lstrip().startswith('"'):
        return None
    try:
        return list(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise OntokbError(_json_fault(error), path, getattr(error, "lineno", None)) from None


def _record(line: str) -> dict[str, str | None]:
    try:
        record = json.loads(line)
        if isinstance(record, list) and len(record) <= len(COLUMNS.unheaded):
            record = dict(zip(COLUMNS.unheaded, record, strict=False))
        if not isinstance(record, dict):
            return {"fault": "expected an object with a subject, a relation and an object"}
        values = list(record.values())
        return {name: _cell(name, values[at]) for name, at in _keys(tuple(record)).items()}
    except (ValueError, RecursionError) as error:
        return {"fault": _json_fault(error)}
    except TypeError as error:
        return {"fault": str(error)}


def _json_fault(error: Exception) -> str:
    return f"not valid JSON: {getattr(error, 'msg', error)}"


@lru_cache(256)
def _keys(keys: tuple[str, ...]) -> dict[str, int]:
    return COLUMNS.find(keys)


def _cell(name: str, value: object) -> str | None:
    if isinstance(value, list) and PROPERTIES.get(name) is list:
        value = LIST_SEPARATOR.join(str(item).replace("|", r"\|") for item in value)
    if isinstance(value, list | dict | bool):
        raise TypeError(f"{name} must be text or a number")
    # Encoding refuses half a surrogate pair, which JSON can escape.
    return None if value is None else str(value).encode().decode().strip() or None


def with_lists_as_text(edges: pl.DataFrame) -> pl.DataFrame:
    items = pl.element().str.replace_all("|", r"\|", literal=True)
    return edges.with_columns(cs.list().list.eval(items).list.join(LIST_SEPARATOR))


def write_sheet(batches: Iterable[pl.DataFrame], path: Path) -> int:
    return write_table(map(with_lists_as_text, batches), path, HEADER)


def write_json_lines(batches: Iterable[pl.DataFrame], path: Path) -> int:
    """A property that an edge lacks is left out of its record."""
    count = 0
    with writing(path) as stream:
        for batch in batches:
            used = [name for name in HEADER if batch[name].null_count() < batch.height]
            # Within a string a quote has a backslash before it, so this matches no user's text.
            records = pl.struct(used).struct.json_encode().str.replace_all(r',"\w+":null', "")
            if used:
                stream.write(batch.select((records + "\n").str.join()).item().encode())
            count += batch.height
    return count
