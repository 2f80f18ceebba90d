"""What a learner found, as a user takes it."""

from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.resources import shipped
from ontokb.extract.grammar import SUFFIX
from ontokb.files.output import writing
from ontokb.files.sheets import write_table
from ontokb.learn import spaces
from ontokb.learn.framework import Study
from ontokb.learn.grammars import grammar_text, stem
from ontokb.learn.links import Opening, is_forward, lowered
from ontokb.learn.strategies import best_pattern, rated
from ontokb.learn.text import PAIR

UNNAMED = "UNNAMED"
"""The relation of a study that names none."""
_EXAMPLES = 3


def harvested(study: Study) -> pl.DataFrame:
    """The commonest pairs around the prototypes (Benotto)."""
    patterns = pl.DataFrame({"pattern": study.prototypes, "opening": Opening.CLAUSE.value})
    counted = study.forms.around(patterns, study.relation.type).group_by(PAIR).len()
    if counted.is_empty():
        raise OntokbError(f"no pair stands around {' or '.join(map(repr, study.prototypes))}")
    commonest = counted.sort("len", *PAIR, descending=[True, False, False])
    return commonest.head(study.settings.harvest).select(PAIR)


class Learned:
    """Runs a study. Its tables are Polars frames, best first."""

    def __init__(self, study: Study, seeds: pl.DataFrame) -> None:
        self.relation = study.relation.type
        self.seeds = seeds.filter(lowered(seeds).select(PAIR).to_struct().is_first_distinct())
        """As they were given or harvested."""
        self.study = replace(study, seeds=lowered(self.seeds).select(PAIR))
        self._outcome = study.learner.rule(self.study)
        self._accepted = self._outcome.patterns.filter("accepted")

    def patterns(self, limit: int | None = None) -> pl.DataFrame:
        """The best patterns, and any accepted one beyond the limit."""
        table = self._outcome.patterns
        if limit is not None:
            table = table.filter((pl.int_range(pl.len()) < limit) | pl.col("accepted"))
        examples = [
            list(map(self.study.text.quote, s)) for s in table["sentences"].list.head(_EXAMPLES)
        ]
        return table.select(
            "pattern",
            "score",
            pl.when(is_forward())
            .then(pl.lit("forward"))
            .otherwise(pl.lit("backward"))
            .alias("direction"),
            *("seeds", "joint", "frequency", "reliability", "accepted"),
            examples=pl.Series(examples, dtype=pl.List(pl.String)),
        )

    @cached_property
    def missing(self) -> pl.DataFrame:
        """The seeds that no pattern joins, each with the `reason`."""
        seeds, text = self.study.seeds, self.study.text
        subject, object_ = (
            seeds[side].is_in(text.occurrences(seeds[side])["term"].implode()) for side in PAIR
        )
        links = self.study.forms.between(seeds).select(spaces.pair_feature())["feature"]
        reason = (
            pl.when(~subject & ~object_)
            .then(pl.lit("neither term occurs"))
            .when(~subject | ~object_)
            .then(pl.when(subject).then("object").otherwise("subject") + " does not occur")
            .otherwise(pl.lit("no pattern joins them"))
        )
        joined = spaces.pair_feature().str.to_lowercase().is_in(links.implode())
        return self.seeds.select(*PAIR, reason=reason).filter(~joined)

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """The new pairs that the accepted patterns find, as triples with their evidence."""
        pairs = self._outcome.pairs
        if pairs is None:
            plain = replace(self.study, learner=self.study.learner._replace(features=spaces.pairs))
            links = plain.forms.around(self._accepted, self.relation)
            pairs = rated(plain, links, self._accepted, best_pattern)
        examples = pl.Series(map(self.study.text.quote, pairs["sentence"]), dtype=pl.String)
        relation = pl.lit(self.relation).alias("relation")
        return pairs.select("subject", relation, "object", "score", "pattern", example=examples)

    @property
    def classes(self) -> pl.DataFrame:
        """`class`, `pattern`, `score`. What seeds teach is one class, named for their relation."""
        if self._outcome.classes is not None:
            return self._outcome.classes
        return self._accepted.select(pl.lit(self.relation).alias("class"), "pattern", "score")

    @property
    def is_clustering(self) -> bool:
        """Whether the learner made classes of its own."""
        return self._outcome.classes is not None

    def write_grammar(self, path: str | PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the accepted patterns to a `.grammar` file, or to one in a folder of grammars."""
        path, lang = Path(path), self.study.text.lang
        if path.suffix != SUFFIX:
            path = path / lang / f"{stem(self.relation)}{SUFFIX}"
        if self.relation == UNNAMED:
            raise OntokbError("a grammar's rules give a relation: name it with --relation")
        if self._accepted.is_empty():
            raise OntokbError("no pattern was accepted, so there is no grammar to write")
        if (shipped("grammars") / lang / path.name).exists():
            raise OntokbError(
                "this would switch off the shipped file of that name; rename it", path
            )
        if path.exists() and not overwrite:
            raise OntokbError("it exists, and may hold your edits. Replace it with --force", path)
        content = grammar_text(self.study.text, self._accepted, self.relation)
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path) as stream:
            stream.write(content.encode())
        return path

    def write_pairs(self, path: str | PathLike[str]) -> int:
        """As CSV, TSV or xlsx. Returns how many."""
        return write_table([self.pairs], Path(path), self.pairs.columns)

    def write_classes(self, path: str | PathLike[str]) -> int:
        return write_table([self.classes], Path(path), self.classes.columns)
