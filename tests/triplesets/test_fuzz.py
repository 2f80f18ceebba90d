"""A damaged file gives sound triples or an `OntokbError`, and nothing else."""

import os
import random

import pytest

from ontokb.core.errors import OntokbError
from ontokb.core.properties import KEY
from ontokb.core.relations import EDGE_TYPE
from ontokb.core.terms import normalise
from ontokb.core.triples import EDGES
from ontokb.triplesets.reading import read_triples
from ontokb.triplesets.writing import write_triples
from tests.triplesets.test_references import LMF, OMW, PREFIXES, SKOS, WORDNET
from tests.triplesets.test_tables import CLEAN, VARIANTS

ROUNDS = int(os.environ.get("ONTOKB_FUZZ_ROUNDS", 25))
SEEDS = {
    "a.csv": CLEAN,
    "a.tsv": VARIANTS["quoted.csv"].replace(",", "\t"),
    "a.txt": "# lang: pt\na PARTE_DE b\t2\t0.5 :: x;;\nc SINONIMO_N_DE d\n",
    "a.jsonl": VARIANTS["own.jsonl"],
    "a.json": VARIANTS["array.json"],
    "data.noun": WORDNET["wn/data.noun"],
    "a.tab": OMW,
    "a.xml": LMF,
    "a.ttl": PREFIXES + SKOS,
    "a.graphml": None,
    "a.xlsx": None,
}
NOISE = [*(bytes([byte]) for byte in b"\"'\t\n\r ,;|#:<>&[]{}\\_-09f\0\x1c\xff"), b"null", b"1e999"]
NOISE += [b"\xef\xbb\xbf", "٣".encode(), b'sep="\n', b"::"]


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, other = (chance.randrange(len(content) + 1) for _ in range(2))
        piece = chance.choice(
            [b"", chance.choice(NOISE), chance.choice(NOISE), content[other:][:20]]
        )
        content[at : at + chance.choice([0, 0, 1, 1, 8, len(content)])] = piece
    return bytes(content)


@pytest.mark.parametrize("name", SEEDS)
def test_damage(tmp_path, inventory, read, name):
    path, chance = tmp_path / name, random.Random(name)
    if SEEDS[name]:
        path.write_text(SEEDS[name], encoding="utf-8")
    else:
        write_triples([read({"seed.csv": CLEAN}).triples.edges], path, inventory)
    seed = path.read_bytes()
    assert read_triples([path], "pt", inventory).triples.edges.height
    for turn in range(ROUNDS):
        path.write_bytes(damaged(seed, chance))
        try:
            edges = read_triples([path], "pt", inventory, skip_bad_rows=turn % 2 > 0).triples.edges
        except OntokbError as error:
            assert name in str(error)
            continue
        assert edges.schema == EDGES
        assert not edges.select(KEY).is_duplicated().any()
        assert edges["confidence"].is_between(0, 1).all(ignore_nulls=False)
        assert all(EDGE_TYPE.fullmatch(relation) for relation in edges["relation"])
        assert all(
            term and term == normalise(term) for term in (*edges["subject"], *edges["object"])
        )
