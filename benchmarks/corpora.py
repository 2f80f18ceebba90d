"""The texts that the benchmarks of `build` and `extract` run on."""

import json
from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language

from benchmarks import harness
from ontokb import Document
from ontokb.readers.options import ReadOptions
from ontokb.readers.reader import Reader
from ontokb.text.tokens import clean

FILES = {
    "pt": ["wikipedia-pt.jsonl.gz"],
    "it": ["wikipedia-it.jsonl.gz", "wikipedia-it-sentences.jsonl.gz"],
    "en": ["wikipedia-en.jsonl.gz"],
}


def paths(data: Path, lang: str) -> list[Path]:
    return [data / "corpora" / name for name in FILES[lang]]


def documents(data: Path, lang: str, characters: float) -> list[Document]:
    """The first of a language's corpus."""
    chosen = []
    for document in Reader(paths(data, lang), ReadOptions(lang)):
        chosen.append(document)
        if (characters := characters - len(document.text)) <= 0:
            break
    return chosen


def paragraphs(documents: list[Document], characters: int) -> list[str]:
    """An even sample of about this size, cleaned as ontokb cleans them, for a peer."""
    texts = [" ".join(clean(text).split()) for d in documents for text in d.text.split("\n\n")]
    return list(filter(None, texts[:: max(1, sum(map(len, texts)) // characters)]))


def peer_cost(nlp: Language, documents: list[Document]) -> harness.Cost:
    """What `nlp.pipe` would take over the documents, from its time for a sample of them."""
    sample = paragraphs(documents, 500_000)
    cost = harness.call(lambda: sum(1 for _ in nlp.pipe(sample)))
    scale = sum(len(d.text) for d in documents) / sum(len(text) + 2 for text in sample)
    return harness.Cost(cost.seconds * scale, cost.cpu_seconds * scale)


def save(documents: Iterable[Document], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for d in documents:
            line = json.dumps({"id": d.id, "title": d.title, "text": d.text}, ensure_ascii=False)
            file.write(line + "\n")
    return path
