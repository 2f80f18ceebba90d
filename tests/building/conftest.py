import json
from itertools import product

import pytest

from ontokb import Document

ANIMALS = {"lontra": "mamífero", "truta": "peixe", "cobra": "réptil", "garça": "ave"}
PLACES = ["nos rios", "nos lagos", "nas serras"]


@pytest.fixture
def documents():
    return [
        Document(f"{animal} {place}", f"A {animal} é {article} {kind}. Choveu {place}.", animal)
        for place, (animal, kind) in product(PLACES, ANIMALS.items())
        for article in ["uma" if kind == "ave" else "um"]
    ]


@pytest.fixture
def corpus_file(documents, tmp_path):
    lines = (json.dumps({"id": d.id, "title": d.title, "text": d.text}) for d in documents)
    (file := tmp_path / "fauna.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return file


@pytest.fixture
def small_shards(monkeypatch):
    """Of two documents each."""
    monkeypatch.setattr("ontokb.kb.mining.SHARD_SIZE", 60)


@pytest.fixture
def annotated(monkeypatch):
    """The ids of the documents that this process annotates. Its tests share one model."""
    from tests.support.annotation import annotator

    ids = []

    class Watched:
        def __init__(self, lang, model):
            self.own = annotator(lang)
            self.lexicon = self.own.lexicon

        def annotate(self, documents):
            ids.extend(document.id for document in documents)
            return self.own.annotate(documents)

    monkeypatch.setattr("ontokb.kb.mining.Annotator", Watched)
    return ids
