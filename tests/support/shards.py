"""Shards and edges written out by hand, so that counting can be tested with no model."""

import numpy as np
import polars as pl

from ontokb.core.triples import as_edges
from ontokb.text import corpus
from ontokb.text.shard import DOCUMENTS, WORDS, Shard


def shard_of(documents, lang="pt"):
    """Each document is a list of sentences, whose tokens are `form[/lemma[/pos[/morph]]]`."""
    sentences = [(d, text.split()) for d, document in enumerate(documents) for text in document]
    tokens = [token for _, sentence in sentences for token in sentence]
    words = sorted(set(tokens))
    rows = [(*(p := word.split("/")), *(p[0], "NOUN", "")[len(p) - 1 :]) for word in words]
    texts = [(f"d{d}", None, " ".join(document)) for d, document in enumerate(documents)]
    nowhere = np.zeros(len(tokens), np.int32)
    return Shard(
        lang,
        pl.DataFrame(texts, DOCUMENTS, orient="row"),
        pl.DataFrame(rows, WORDS, orient="row"),
        np.array([words.index(token) for token in tokens], np.int32),
        nowhere,
        nowhere,
        np.cumsum([0, *(len(sentence) for _, sentence in sentences)], dtype=np.int32),
        np.array([d for d, _ in sentences], np.int32),
    )


def corpus_of(folder, *shards):
    names = [f"shard{number}" for number in range(len(shards))]
    for name, shard in zip(names, shards, strict=True):
        corpus.write(corpus.shard_file(folder, name), corpus.pack(shard, []))
    return corpus.Corpus(folder, {shard.lang: "none" for shard in shards}, 0, 0, names, [])


def edges_of(*triples, lang="pt", **properties):
    """Each triple is a subject, an object and perhaps a dictionary of its own properties."""
    usual = {
        **dict.fromkeys(("subject_lang", "object_lang"), lang),
        **dict.fromkeys(("mentions", "documents", "witnesses"), 1),
        **{"relation": "HYPERNYM_OF", "method": "pattern", "patterns": ["own-rule"]},
        **{"reliability": 0.9, "confidence": 0.9, **properties},
    }
    rows = [usual | {"subject": s, "object": o} | dict(*own) for s, o, *own in triples]
    return as_edges(pl.from_dicts(rows, infer_schema_length=None))
