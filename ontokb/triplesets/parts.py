"""What the reader of one file gives, before anything is checked."""

from typing import NamedTuple

import polars as pl

from ontokb.core.triples import LINKS, SENSES, SYNSETS


class Draft(NamedTuple):
    """A wordnet or a piece of one, which may point to synsets and senses in other pieces."""

    synsets: pl.DataFrame = pl.DataFrame(schema={**SYNSETS, "ili": pl.String()})
    """`ili` is the interlingual index, which synsets of different wordnets share."""
    senses: pl.DataFrame = pl.DataFrame(schema={"id": pl.String(), **SENSES})
    links: pl.DataFrame = pl.DataFrame(schema=LINKS)
    """Between synsets or between senses, under the names that wordnets use."""
    translation: bool = False
    """It puts its own words in place of those of Princeton WordNet."""


class Part(NamedTuple):
    """The content of a file."""

    rows: pl.DataFrame | None = None
    """`subject`, `relation` and `object` as written, and any of: the languages and properties of
    an edge, as values or as text; `lang`; the row's `line`, its `cells`, and its `fault`."""
    wordnet: Draft | None = None
    undefined: int = 0
    """Links left out because the file does not define their target."""
    implied_lang: str | None = None
    """For terms with no tag, if the user names no language."""


def draft(*tables: list[tuple[str | None, ...]]) -> Draft:
    """A draft from the rows of its synsets, senses and links."""
    synsets, senses, links = (
        pl.DataFrame(rows, empty.schema, orient="row")
        for rows, empty in zip(tables, Draft()[:3], strict=True)
    )
    return Draft(synsets, senses, links)
