"""Annotators that tests share, and shards as plain values."""

from functools import cache
from itertools import pairwise

from ontokb.text.annotator import Annotator

MODELS = {"pt": "pt_core_news_md", "it": "it_core_news_md", "en": "en_core_web_md"}


@cache
def annotator(lang):
    return Annotator(lang, MODELS[lang])


def sentences(shard):
    """Each sentence, as its document writes it."""
    texts = shard.documents["text"].to_list()
    return [
        texts[doc][shard.start[first] : shard.end[last - 1]]
        for doc, (first, last) in zip(shard.doc, pairwise(shard.bounds), strict=True)
    ]


def contents(shard):
    """What `==` can compare."""
    arrays = (shard.word, shard.start, shard.end, shard.bounds, shard.doc)
    return shard.lang, shard.documents.rows(), shard.words.rows(), [a.tolist() for a in arrays]
