"""The features from which confidence is estimated.

Each is 0 where it is unknown. A model that was never fitted gives an ordinary edge about its rule's
stated reliability.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.score.evidence import INFERRED, SIDES
from ontokb.score.wordlists import WordLists, any_of, word_lists

type Values = NDArray[np.float32]

# Counts say nothing in a graph of 30 edges, and all that they can in one of 3,000.
_MATURITY = ((pl.col("graph_size") / 30).log10() / 2).clip(0, 1)
_STATED = ~INFERRED
_DEPTH = pl.min_horizontal("subject_depth", "object_depth")


class Feature(NamedTuple):
    name: str
    value: pl.Expr
    prior: float
    """Its weight, in log odds, before any judgement is seen."""
    high: str
    low: str = ""
    """What a value above 0 says of an edge, and what one below 0 says."""
    counted: bool = False
    """Whether it fades to 0 in a small graph."""


@cache
def feature_groups(lang: str = "") -> dict[str, list[Feature]]:
    """The same features for any language, over the columns that `evidence` adds."""
    lists = word_lists(lang)
    return {
        "rule": list(_rule()),
        "repetition": list(_repetition()),
        "shape": [*(f for side in SIDES for f in _shape(side, lists)), *_pair_shape()],
        "sentence": [*(f for side in SIDES for f in _edges(side, lists)), *_sentence(lists)],
        "metrics": [f._replace(counted=True) for f in _metrics()],
        "vectors": list(_vectors()),
        "graph": [*_conflicts(), *(f._replace(counted=True) for f in _degrees())],
    }


def features(lang: str = "") -> list[Feature]:
    return [feature for group in feature_groups(lang).values() for feature in group]


def feature_values(evidence: pl.DataFrame, lang: str) -> Values:
    """A row for each edge, and a column for each feature."""
    values = (
        (f.value * _MATURITY if f.counted else f.value).cast(pl.Float32).fill_null(0).alias(f.name)
        for f in features(lang)
    )
    return evidence.lazy().select(values).collect().to_numpy()


def as_in_small_graph(values: Values) -> Values:
    """What the same edges would show in a corpus of a few sentences."""
    small = np.where([f.counted for f in features()], np.float32(0), values)
    small[:, [f.name == "small_graph" for f in features()]] = 1
    return small


def _rule() -> Iterator[Feature]:
    stated = pl.coalesce("reliability", "confidence").clip(0.02, 0.98)
    yield Feature("constant", pl.lit(1), -0.3, "")
    yield Feature("small_graph", 1 - _MATURITY, 0, "")
    yield Feature("reliability", (stated / (1 - stated)).log(), 1, "")
    yield Feature("learned", pl.col("method") == "learned", -0.2, "found by a learned rule")


def _repetition() -> Iterator[Feature]:
    witnesses, rules = pl.col("witnesses").clip(1), pl.col("patterns").list.len().clip(1)
    repeated = witnesses.log().clip(0, 3)
    yield Feature("witnesses", repeated * _STATED, 0.9, "stated in several independent sentences")
    yield Feature(
        "recurrence", (repeated - 1.2) * INFERRED, 0.3, "the phrase recurs", "the phrase is rare"
    )
    yield Feature("rules", rules.log(), 0.6, "found by several rules")
    copies = (pl.col("mentions").clip(1) / witnesses).log().clip(0, 1)
    yield Feature("copies", copies * _STATED, 0, "its sentences repeat one wording")


def _shape(side: str, lists: WordLists) -> Iterator[Feature]:
    term, head, rank = pl.col(side), pl.col(f"{side}_head"), pl.col(f"{side}_rank")
    words = term.str.count_matches(" ", literal=True) + 1
    name = (pl.col(f"{side}_pos") == "PROPN").fill_null(False)
    common, single = ~name, words == 1
    linked = term.str.contains(f" {any_of(lists.linking)} ")
    vague = term.str.contains(f"(?:^| ){any_of(lists.vague)}(?: |$)") & ~single
    abstract = head.str.contains(f"{any_of(lists.abstract_endings)}$")
    dangling = term.str.contains(f" \\w+{any_of(lists.participle_endings)}$")
    inflected = pl.col(f"{side}_text").str.to_lowercase() != term.str.to_lowercase()
    commonness = pl.when(rank >= 0).then((8.5 - (rank + 200).log()) / 2) * common
    for label, value, prior, *says in (
        ("name", name, 0, "is a name"),
        ("multiword", ~single & common, -0.1, "has several words"),
        ("long", words.clip(3, 6) - 3, -0.3, "is a long phrase"),
        ("complement", linked & common, -0.1, "has a complement"),
        ("odd", term.str.contains(r"[^\p{L}\p{M} '-]|^.{1,2}$"), -0.5, "is no ordinary word"),
        ("mixed_case", term.str.contains(r"\p{Lu}") & common, -0.2, "holds a name"),
        ("lone_name", name & single, -0.1, "is a name of one word"),
        ("generic", _among(term, lists.generic), -0.8, "is a generic noun"),
        ("generic_head", _among(head, lists.generic) & ~single, -0.2, "has a generic head"),
        ("vague", vague & common, -0.9, "has a vague modifier"),
        ("abstract", abstract & common, -0.1, "is abstract"),
        ("dangling", dangling & common, -0.2, "may lack a complement"),
        ("inflected", inflected, 0, "is inflected in the text"),
        ("unknown", (rank < 0) & common, -0.2, "is not a known word"),
        ("common", commonness, 0, "is a common word", "is a rare word"),
    ):
        high, *low = (f"{{{side}}} {text}" for text in says)
        yield Feature(f"{side}_{label}", value, prior, high, "".join(low))


def _pair_shape() -> Iterator[Feature]:
    names = [pl.col(f"{side}_pos") == "PROPN" for side in SIDES]
    same_head = (
        pl.col("subject_head").str.to_lowercase() == pl.col("object_head").str.to_lowercase()
    )
    yield Feature("two_names", names[0] & names[1], 0, "both terms are names")
    yield Feature("one_name", names[0] ^ names[1], 0, "only one term is a name")
    miscited = pl.col("sigma").is_null() & pl.col("svd").is_not_null()
    yield Feature("miscited", miscited, -0.5, "the corpus lacks a term as it is cited")
    yield Feature("same_head", same_head & _STATED, 0.2, "the terms share their head")


def _edges(side: str, lists: WordLists) -> Iterator[Feature]:
    """Signs that a term was cut short, or belongs to another phrase."""
    following, previous = pl.col(f"{side}_next"), pl.col(f"{side}_previous")
    depth = pl.col(f"{side}_depth")
    is_first = depth == _DEPTH
    function_words = (*lists.linking, *lists.conjunctions, *lists.relatives, *lists.copulas)
    runs_on = following.str.contains(r"^\w") & ~_among(following, function_words)
    for label, value, prior, says in (
        ("closed", following.str.contains(r"^[.,;:!()]?$"), 0.15, "ends at a punctuation mark"),
        ("before_of", _among(following, lists.genitives), -0.3, "may be cut before a complement"),
        (
            "before_preposition",
            _among(following, lists.prepositions),
            -0.1,
            "has a preposition after it",
        ),
        ("before_conjunction", _among(following, lists.conjunctions), -0.1, "is coordinated"),
        ("before_relative", _among(following, lists.relatives), 0, "has a relative clause"),
        ("runs_on", runs_on & ~is_first, -0.1, "may be cut short"),
        (
            "in_name",
            following.str.contains(r"^[\p{Lu}\d-]") | previous.str.contains(r"^-"),
            -0.5,
            "may be part of a longer name",
        ),
        (
            "governed",
            _among(previous, lists.linking) & is_first,
            -0.5,
            "depends on an earlier word",
        ),
        ("listed", _among(previous, (",", *lists.conjunctions)), -0.1, "is in a list"),
        ("opens", depth <= 5, 0.15, "opens its sentence"),
        (
            "title",
            pl.col(side).str.to_lowercase() == pl.col("title"),
            0.5,
            "is the document's title",
        ),
    ):
        # An inferred edge's subject is inside its object, and has no bounds of its own.
        bounded = value & _STATED if side == "subject" else value
        yield Feature(f"{side}_{label}", bounded, prior, f"{{{side}}} {says}")


def _sentence(lists: WordLists) -> Iterator[Feature]:
    between, sentence = pl.col("between"), pl.col("sentence")
    gap = (between.str.len_chars().clip(12) / 12).log()
    length = (sentence.str.len_chars().clip(120) / 120).log()
    lead = sentence.str.starts_with(pl.col("opening"))
    clause = between.str.contains(f" {any_of(lists.relatives)} ")
    for name, value, prior, says in (
        ("lead", lead, 0.3, "stated in a document's first sentence"),
        ("plain", lead & (sentence.str.len_chars() <= 100), 1, "stated in a short, plain sentence"),
        ("gap", gap, -0.15, "the terms are far apart"),
        ("commas", between.str.count_matches("[,;]").clip(0, 3) / 2, -0.1, "commas part the terms"),
        ("clause", clause, -0.1, "a relative clause parts the terms"),
        ("depth", (_DEPTH.clip(20) / 20).log(), -0.15, "stated deep inside a sentence"),
        ("length", length, -0.1, "its sentence is long"),
        (
            "fragment",
            ~sentence.str.contains(r"""[.!]["”»)]?$"""),
            -0.1,
            "its sentence is a fragment",
        ),
    ):
        yield Feature(name, pl.when(_STATED).then(value), prior, says)


def _metrics() -> Iterator[Feature]:
    often, seldom = "the terms often occur together", "the terms seldom occur together"
    yield Feature(
        "npmi",
        (pl.col("npmi") - 0.5) * 3,
        0.1,
        "the terms are associated",
        "the terms are hardly associated",
    )
    yield Feature("cocitation", (pl.col("cocitation").sqrt() - 0.3) * 2, 0.05, often, seldom)
    yield Feature("lsa_count", (pl.col("lsa_count") - 0.3) * 2, 0, often, seldom)
    yield Feature("lsa_tfidf", (pl.col("lsa_tfidf") - 0.3) * 2, 0.05, often, seldom)
    yield Feature("lin", pl.col("lin") * 2, 0.2, "the terms share several contexts")
    yield Feature(
        "sigma", (pl.col("sigma") - 0.6) * 4, 0, "the terms are rare", "the terms are frequent"
    )
    yield Feature("hit", pl.col("web_dice") > 0, 0.2, "a typical phrase joins the terms")
    yield Feature(
        "web_pmi", pl.col("web_pmi") / 15, 0.1, "a typical phrase binds the terms closely"
    )
    yield Feature("svd", pl.col("svd").clip(0).log1p(), 0.2, "like terms are related alike")


def _vectors() -> Iterator[Feature]:
    similar = (pl.col("vector_similarity") - 0.4) * 4
    yield Feature(
        "vectors",
        similar * _STATED,
        0.25,
        "the terms are close in meaning",
        "the terms are far in meaning",
    )
    yield Feature(
        "modifier",
        (similar - 1.6) * INFERRED,
        0.1,
        "the phrase means much as its head does",
        "the phrase means little like its head",
    )


def _conflicts() -> Iterator[Feature]:
    reversed_ = pl.col("reversed")
    yield Feature("reversed", reversed_, -1.2, "the opposite is stated too")
    yield Feature("cycle", pl.col("on_cycle") & ~reversed_, -0.5, "it lies on a cycle")
    yield Feature(
        "other_relation",
        pl.col("pair_edges") > 1 + reversed_,
        -0.4,
        "the terms have another relation too",
    )


def _degrees() -> Iterator[Feature]:
    def degree(column: str, usual: float) -> pl.Expr:
        return (pl.col(column).log1p().clip(0, 4) - usual) / 2

    yield Feature(
        "subject_as_subject",
        degree("subject_as_subject", 1),
        0.3,
        "{subject} often has this role",
        "{subject} seldom has this role",
    )
    yield Feature(
        "subject_as_object",
        degree("subject_as_object", 0),
        0.1,
        "{subject} is elsewhere in the other role",
    )
    yield Feature(
        "object_as_subject",
        degree("object_as_subject", 0),
        -0.3,
        "{object} is elsewhere in the other role",
    )
    yield Feature(
        "object_as_object", degree("object_as_object", 0), -0.1, "{object} has other such relations"
    )
    for side in SIDES:
        has_document = pl.col(f"{side}_titles")
        yield Feature(f"{side}_has_document", has_document, 0.2, f"{{{side}}} has its own document")


def _among(words: pl.Expr, choices: Sequence[str]) -> pl.Expr:
    return words.is_in(pl.Series(choices, dtype=pl.String).implode())
