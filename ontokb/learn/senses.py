"""YAPEK's basic hypothesis: patterns are as similar as their words are in a wordnet."""

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.triples import TripleSet
from ontokb.learn.framework import Study
from ontokb.learn.text import PAIR

_STEPS = 2
"""How far up the hypernyms to look."""


def senses(links: pl.DataFrame, study: Study) -> pl.DataFrame:
    """The synsets of a pattern's last content word and those above, weighted by their distance.

    The slot is the rest of the pattern, so that only patterns of one shape are compared.
    """
    if study.reference is None:
        raise OntokbError("this method reads a wordnet: name a stored one with --reference")
    patterns = links["pattern"].unique()
    content = study.text.content_words(patterns.str.split(" ").explode().drop_nulls())
    rows = []
    for pattern in patterns:
        words = pattern.split(" ")
        if places := [at for at, word in enumerate(words) if word in content]:
            word, words[places[-1]] = words[places[-1]], "_"
            rows.append((pattern, " ".join(words), word))
    keyed = pl.DataFrame(rows, dict.fromkeys(("pattern", "slot", "lemma"), pl.String), orient="row")
    members, above = _synsets(study.reference, study.text.lang)
    levels = [keyed.join(members, on="lemma").select("pattern", "slot", feature="synset", weight=0)]
    for step in range(1, _STEPS + 1):
        higher = levels[-1].join(above, left_on="feature", right_on="object")
        levels.append(higher.select("pattern", "slot", feature="subject", weight=step).unique())
    return pl.concat(levels).with_columns(count=1)


def path_similarity() -> pl.Expr:
    """`1 / (1 + the shortest path between two senses)` (Rada and others)."""
    return 1 / (1 + (pl.col("weight") + pl.col("probe_weight")).min())


def _synsets(reference: TripleSet, lang: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each `synset` and `lemma`, and the hypernym links. Plain triples' synonyms make synsets."""
    is_hypernymy = pl.col("relation") == "HYPERNYM_OF"
    if wordnet := reference.wordnet:
        return wordnet.senses.filter(lang=lang), wordnet.links.filter(is_hypernymy)
    synonyms = reference.edges.filter(relation="SYNONYM_OF", subject_lang=lang)
    named = synonyms.select(*PAIR, synset=pl.concat_str(PAIR, separator="\t"))
    members = named.unpivot(PAIR, index="synset", value_name="lemma")
    return members, reference.edges.select(PAIR).clear()
