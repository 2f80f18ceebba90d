"""Inference from multiword terms (Costa §3.2.3): the head is a hypernym of the whole.

Most phrases are chance meetings of words, so one must recur, and its words must attract each other.
A term that a pattern extracted (Costa's method a) needs less of this than any other (method b).
"""

import numpy as np
import polars as pl

from ontokb.extract.citation import Citer
from ontokb.extract.encoded import Encoded
from ontokb.extract.matcher import Capture
from ontokb.extract.rules import Rule, phrase_shape

PHRASES = pl.Schema(
    {
        **dict.fromkeys(("lang", "term", "head", "pattern"), pl.String()),
        "reliability": pl.Float64(),
        **dict.fromkeys(("mentions", "documents"), pl.Int64()),
        **dict.fromkeys(("doc", "sentence", "head_text", "text"), pl.String()),
        "start": pl.Int64(),
    }
)
"""One row for each phrase of a shard, with its first example. Shards merge by concatenation."""

_KEY = ("lang", "term")
LEAST_MENTIONS_IF_EXTRACTED = 2
LEAST_DOCUMENTS = 4
LEAST_ASSOCIATION = 3.0
"""Pointwise mutual information of head and modifier among all phrases, in bits."""


def count_phrases(text: Encoded, rules: list[Rule], citer: Citer) -> pl.DataFrame:
    tables = [PHRASES.to_frame(), *(_count(text, rule, citer) for rule in rules)]
    return pl.concat(tables)


def _count(text: Encoded, rule: Rule, citer: Citer) -> pl.DataFrame:
    shard, shape = text.shard, phrase_shape(rule.pattern)
    assert shape
    sentence, row = text.rows(shape.tests)
    first, length, head = row + shape.first, shape.last - shape.first, shape.head - shape.first
    tokens = first[:, None] + np.arange(length)
    glued = shard.start[tokens[:, 1:]] == shard.end[tokens[:, :-1]]
    found = pl.DataFrame({"s": sentence, "first": first, "d": shard.doc[sentence]})
    places = zip(sentence.tolist(), first.tolist(), strict=True)
    number = np.array(
        [(None, False, True).index(citer.plural_before(text, *at)) for at in places], int
    )
    spelling = pl.DataFrame(np.column_stack([shard.word[tokens], glued, number]), orient="row")
    found = found.with_columns(spelling=spelling.hash_rows())
    # Citing is slow, so each spelling is cited once.
    cited = []
    for key, s, at in found.unique("spelling").select("spelling", "s", "first").rows():
        term = citer.cite(text, s, Capture("", "noun", at, at + length, at + head))
        cited.append((key, term.lemma, term.head))
    schema = {"spelling": pl.UInt64, "term": pl.String, "head": pl.String}
    found = found.join(pl.DataFrame(cited, schema, orient="row"), "spelling")
    counted = (
        found.with_columns(doc=pl.lit(shard.documents["id"]).gather("d"))
        .sort("doc", "first")
        .group_by("term")
        .agg(
            pl.first("head", "doc", "d", "s", "first"),
            mentions=pl.len(),
            documents=pl.n_unique("d"),
        )
    )
    examples = []
    for d, s, at in counted.select("d", "s", "first").rows():
        document, (start, end) = text.texts[d], text.sentence_span(s)
        head_text = document[text.start[at + head] : text.end[at + head]]
        written = document[text.start[at] : text.end[at + length - 1]]
        examples.append((document[start:end], head_text, written, text.start[at]))
    columns = {name: PHRASES[name] for name in ("sentence", "head_text", "text", "start")}
    return (
        counted.hstack(pl.DataFrame(examples, columns, orient="row"))
        .with_columns(
            lang=pl.lit(shard.lang), pattern=pl.lit(rule.id), reliability=rule.reliability
        )
        .select(pl.col(name).cast(kind) for name, kind in PHRASES.items())
    )


def infer(phrases: pl.LazyFrame, edges: pl.DataFrame) -> pl.DataFrame:
    """The inferred edges, given those that patterns found."""
    extracted = pl.concat(
        edges.select(lang=f"{side}_lang", term=side) for side in ("subject", "object")
    ).unique()
    counts = (
        phrases.group_by(_KEY)
        .agg(pl.sum("mentions", "documents"), pl.min("head"))
        .collect(engine="streaming")
    )
    modifier = pl.col("term").str.strip_prefix(pl.col("head")).str.strip_suffix(pl.col("head"))
    total = pl.sum("mentions")
    chance = total.over("lang", "head") * total.over("lang", "modifier") / total.over("lang")
    associated = (pl.col("mentions") / chance).log(2) >= LEAST_ASSOCIATION
    terms = (
        counts.with_columns(modifier=modifier)
        .join(extracted.with_columns(extracted=True), _KEY, how="left")
        .filter(
            (pl.col("extracted") & (pl.col("mentions") >= LEAST_MENTIONS_IF_EXTRACTED))
            | ((pl.col("documents") >= LEAST_DOCUMENTS) & associated)
        )
    )
    terms = terms.join(_classed_otherwise(terms, edges), _KEY, how="anti")
    examples = (
        phrases.drop("mentions", "documents", "head")
        .join(terms.lazy().select(_KEY), _KEY, how="semi")
        .collect(engine="streaming")
        .sort("doc", "start", "pattern", "sentence")
        .unique(_KEY, keep="first")
    )
    return terms.join(examples, _KEY).select(
        "mentions",
        "documents",
        "reliability",
        "sentence",
        "doc",
        subject_lang="lang",
        subject="head",
        relation=pl.lit("HYPERNYM_OF"),
        object_lang="lang",
        object="term",
        method=pl.lit("multiword"),
        subject_pos=pl.lit("NOUN"),
        object_pos=pl.lit("NOUN"),
        witnesses="documents",
        patterns=pl.concat_list("pattern"),
        subject_text="head_text",
        object_text="text",
    )


def _classed_otherwise(terms: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    """Likely idioms: `pé de atleta` is said to be a `micose`, which no `pé` is said to be."""
    stated = edges.filter(relation="HYPERNYM_OF").select(
        lang="object_lang", term="object", hypernym="subject_head"
    )
    shared = stated.rename({"term": "head"}).unique().with_columns(shared=True)
    return (
        terms.join(stated, _KEY)
        .join(shared, ("lang", "head", "hypernym"), how="left")
        .group_by(_KEY)
        .agg(agrees=(pl.col("shared") | (pl.col("hypernym") == pl.col("head"))).any())
        .filter(~pl.col("agrees"))
    )
