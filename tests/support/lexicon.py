"""A small knowledge base with awkward terms, cycles and evidence, for the RDF and HTTP tests."""

import polars as pl

from ontokb import Source
from ontokb.core.properties import KEY, PROPERTIES
from ontokb.core.triples import TripleSet, as_edges, oriented
from ontokb.evaluate.judgements import Judgements

MARKUP = '<img src=x onerror="window.hacked=1">'
AWKWARD = ["d'água", "C++", "a/b", "50%", "Peru", "peru", "..", "a#b?c", 'x"y\\z', "𝔘 😀", MARKUP]


def edge(subject, relation, object, confidence=0.9, **properties):
    key = dict(zip(KEY, ("pt", subject, relation, "pt", object), strict=True))
    nouns = {"subject_pos": "NOUN", "object_pos": "NOUN"}
    return key | nouns | {"confidence": confidence, "method": "pattern"} | properties


_SAMPLES = {float: 1 / 3, int: 2, str: "x", list: ["b, c", 'a "ç"']}
FULL = edge("animal", "HYPERNYM_OF", "cão") | {
    name: _SAMPLES[kind] for name, kind in PROPERTIES.items()
}
FULL |= edge("animal", "HYPERNYM_OF", "cão", 0.97, doc="https://example.org/a b?c", nwd=1e-7)
FULL |= {"subject_text": "animais", "object_text": "cães"}
FULL |= {"sentence": f'Os cães são animais {MARKUP} & "fiéis"\\.\r\n\tFim.'}

WIKI = [
    FULL,
    edge("animal", "HYPERNYM_OF", "gato", 0.93, sentence="O gato é um animal."),
    edge("ser vivo", "HYPERNYM_OF", "animal", 0.95),
    edge("cão", "HYPERNYM_OF", "ser vivo", 0.81),
    edge("coisa", "HYPERNYM_OF", "gato", 0.3),
    edge("país", "HYPERNYM_OF", "Portugal", object_pos="PROPN"),
    edge("județ", "HYPERNYM_OF", "Cluj", object_pos="PROPN", sentence="Cluj é um județ."),
    edge("Lisboa", "PART_OF", "Portugal", subject_pos="PROPN", object_pos="PROPN"),
    edge("cachorro", "SYNONYM_OF", "cão"),
    edge("cauda", "PART_OF", "cão", 0.99),
    edge("coleira", "PART_OF", "cão", 0.85),
    edge("gato", "MEMBER_OF", "ser vivo", 0.85),
    edge("gato", "LIKES_2", "peixe"),
    *(edge("símbolo", "HYPERNYM_OF", term) for term in AWKWARD),
]
REFERENCE = [
    edge("animal", "HYPERNYM_OF", "cão", 1.0, method="imported"),
    edge("animal", "HYPERNYM_OF", "peixe", 0.5, method="imported"),
    edge("bichano", "SYNONYM_OF", "gato", 1.0, method="imported"),
    edge(
        "animal", "HYPERNYM_OF", "dog", 1.0, method="imported", subject_lang="en", object_lang="en"
    ),
]


def store(kb, name, edges, kind="built"):
    table = as_edges(pl.DataFrame(edges, infer_schema_length=None))
    triples = TripleSet(oriented(table, kb.inventory.symmetric))
    with kb._writing():
        kb.store.replace(Source(name, "pt", kind), triples, kb.progress)
    return kb


def fill(kb):
    return store(store(kb, "wiki", WIKI), "reference", REFERENCE, "imported")


def reject(kb, wrong):
    judged = wrong | {"source": "wiki", "reviewer": "test", "label": 0, "scale": 3, "note": None}
    Judgements(kb.folder).add(pl.DataFrame([judged]))
