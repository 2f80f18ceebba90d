"""What is known of each edge beyond its own properties: the graph round it, and its wording."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ontokb.score.counting import term_codes
from ontokb.score.wordlists import any_of, word_lists
from ontokb.text.arrays import Integers
from ontokb.text.lexicon import Lexicon
from ontokb.text.shard import Shard

SIDES = ("subject", "object")
INFERRED = pl.col("method") == "multiword"
OPENINGS = pl.Schema(dict.fromkeys(("doc", "title", "opening"), pl.String()))
_OPENING = 24  # characters that tell a document's first sentence from its others
_OPENERS = " '’\"“«"
_MARKS = {"subject": "\x01", "object": "\x02"}


def openings(shards: Iterable[Shard]) -> pl.DataFrame:
    """Each document's title, without a bracketed qualifier, and how its text begins."""
    title = pl.col("title").str.replace(r"\s*\(.*\)$", "").str.to_lowercase()
    # A slice would keep the whole text in memory, so it is copied.
    opening = pl.col("text").str.strip_chars_start().str.head(_OPENING) + ""
    each = (shard.documents.select(doc="id", title=title, opening=opening) for shard in shards)
    return pl.concat([OPENINGS.to_frame(), *each]).unique("doc", keep="first", maintain_order=True)


def in_graph(edges: pl.DataFrame, symmetric: frozenset[str]) -> pl.DataFrame:
    """For each edge of one language, the facts that take all of them to know."""
    terms, subjects, objects = term_codes(edges["subject"], edges["object"])
    names, relations, _ = term_codes(edges["relation"], edges["relation"].clear())
    stated = edges.select(~INFERRED).to_series().to_numpy()
    directed = ~names.is_in(sorted(symmetric)).to_numpy()[relations]
    # A node is a term within one relation.
    ends = np.concatenate([subjects, objects]) * len(names) + np.tile(relations, 2)
    nodes, ends = np.unique(ends, return_inverse=True)
    tails, heads = np.split(ends, 2)
    as_subject, as_object = (
        np.bincount(end[stated], minlength=len(nodes)).astype(np.int32) for end in (tails, heads)
    )
    pairs = np.minimum(subjects, objects) * len(terms) + np.maximum(subjects, objects)
    facts = {
        "subject_as_subject": as_subject[tails] - stated,
        "subject_as_object": as_object[tails],
        "object_as_subject": as_subject[heads],
        "object_as_object": as_object[heads] - stated,
        "reversed": _how_many_like(pairs * len(names) + relations) > 1,
        "on_cycle": _on_cycle(tails, heads, directed),
        "pair_edges": _how_many_like(pairs),
    }
    return pl.DataFrame(facts).with_columns(graph_size=edges.height)


def in_documents(edges: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """For each edge, its example's document, and whether each term is some document's title."""
    titles = documents["title"].drop_nulls().implode()
    titled = {f"{side}_titles": pl.col(side).str.to_lowercase().is_in(titles) for side in SIDES}
    return (
        edges.select("doc", **titled)
        .join(documents, "doc", "left", maintain_order="left")
        .drop("doc")
    )


def _how_many_like(values: Integers) -> Integers:
    _, place, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts.astype(np.int32)[place]


def _on_cycle(tails: Integers, heads: Integers, directed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    size = int(max(tails.max(), heads.max())) + 1
    links = (np.ones(directed.sum()), (tails[directed], heads[directed]))
    _, component = connected_components(sparse.csr_array(links, (size, size)), connection="strong")
    on_cycle: NDArray[np.bool_] = directed & (component[tails] == component[heads])
    return on_cycle


def in_sentence(edges: pl.DataFrame, lang: str, lexicon: Lexicon | None) -> pl.DataFrame:
    """The edges, with each term's head and what stands round it in the example sentence."""
    lists = word_lists(lang)
    table = _marked(edges.lazy())
    for side in SIDES:
        phrase = pl.col(side).str.replace(f" {any_of(lists.linking)} .*", "")
        parts = pl.col("parts").struct
        before = pl.when(parts[1].is_not_null()).then(parts[0])
        near = before.str.tail(24).str.to_lowercase().str.strip_chars_end(_OPENERS)
        undetermined = near.str.replace(f" {any_of(lists.determiners)}$", "")
        table = table.with_columns(parts=pl.col("marked").str.splitn(_MARKS[side], 2)).with_columns(
            phrase.str.split(" ").list.get(-lists.head_last).alias(f"{side}_head"),
            before.str.len_chars().alias(f"{side}_depth"),
            undetermined.str.extract(r"(\w+|\S|^)$").alias(f"{side}_previous"),
            parts[1].str.extract(r"""^["”»]?\s*(\w+|\S|$)""").alias(f"{side}_next"),
        )
    between = pl.col("marked").str.extract("[\x01\x02]([^\x01\x02]*)[\x01\x02]")
    edges = table.with_columns(between=between).drop("marked", "parts").collect()
    heads, *codes = term_codes(edges["subject_head"], edges["object_head"])
    ranks = pl.Series([None] * len(heads), dtype=pl.Int64)
    if lexicon is not None and len(lexicon.table):
        ranks = pl.Series(lexicon.ranks(heads.to_list()))
    return edges.with_columns(
        subject_rank=ranks.gather(codes[0]), object_rank=ranks.gather(codes[1])
    )


def _marked(edges: pl.LazyFrame) -> pl.LazyFrame:
    """Adds `marked`: the sentence with a mark in each term's place, at a word's start if it can."""
    marked, size = (
        pl.col("marked"),
        {side: pl.col(f"{side}_text").str.len_bytes() for side in SIDES},
    )
    edges = edges.with_columns(marked=" " + pl.col("sentence"))
    # The longer term goes first, since it may hold the other.
    subject_is_longer = pl.when(size["subject"] > size["object"])
    for one, other in (SIDES, SIDES[::-1]):
        text = subject_is_longer.then(f"{one}_text").otherwise(f"{other}_text")
        mark = subject_is_longer.then(pl.lit(_MARKS[one])).otherwise(pl.lit(_MARKS[other]))
        starts_word = marked.str.contains(" " + text, literal=True)
        edges = edges.with_columns(
            parts=marked.str.splitn(pl.when(starts_word).then(" " + text).otherwise(text), 2)
        )
        before, after = (pl.col("parts").struct[part] for part in (0, 1))
        edges = edges.with_columns(marked=pl.coalesce(before + " " + mark + after, marked))
    return edges
